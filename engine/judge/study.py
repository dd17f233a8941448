"""The Problems study: the teacher's settings and steps, on top of the researcher's."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from engine.judge.catalogue import catalogue
from engine.judge.classroom import Classroom
from engine.judge.lists import CHALLENGE, Wishes, described, wishes
from engine.judge.messages import MESSAGE, messages
from engine.judge.picture import Picture, picture
from engine.judge.recommender import Recommender, fit
from engine.judge.research import Research, ResearchSpec
from engine.judge.roster import members
from engine.judge.sent import Sent, read_sent
from engine.judge.standing import Standing
from engine.judge.submissions import Submissions, read_submissions
from engine.progress import Progress
from engine.ranking.tables import LIST_LENGTH
from engine.settings import setting
from engine.spec import Inputs
from engine.study import Opened, step
from engine.wording import say


@dataclass(frozen=True)
class ProblemSpec(ResearchSpec):
    class_name: str = setting("", say("Which class"), say("Only the students of this class."), of_files=True)
    whole_log: bool = setting(
        False,
        say("Also those who are not on the roster"),
        say("Difficulty and lists are learnt from the whole log either way."),
        choices=(True, False),
        of_files=True,
    )
    as_of: str | float | None = setting(
        None, say("As of"), say("The class as it stood at the end of that day. Lists use the whole log."), of_files=True
    )
    stuck_attempts: int = setting(
        5, say("Failures that mean stuck"), say("On one problem that is still unsolved."), low=2, high=1_000
    )
    quiet_days: int = setting(
        14, say("Days that mean quiet"), say("Days without a submission. Breaks are not counted."), low=1, high=3_650
    )
    picture_problems: int = setting(150, say("Problems drawn"), say("The most tried come first."), low=1, high=1_000)

    list_length: int = LIST_LENGTH.field()
    challenge: str = replace(CHALLENGE, of_files=True).field()
    topics: Sequence[str] = setting((), say("Topics"), say("Only problems with one of these tags."), of_files=True)
    leave_out: Sequence[str] = setting((), say("Pick them"), say("Such as exam problems."), of_files=True)
    leave_out_typed: str = setting("", say("Or paste them"), say("Ids or titles, with commas between."), of_files=True)
    sent: Inputs = field(default_factory=Inputs)
    link_pattern: str = setting(
        "",
        say("Link pattern"),
        say(
            "A problem's address, with {problem} for its id; or {contest} and {index} for the parts of one like 1907G.",
            problem="{problem}",
            contest="{contest}",
            index="{index}",
        ),
    )
    message: str = setting(
        str(MESSAGE),
        say("Message"),
        say("In your own words, with {name} and {problems} where those go.", name="{name}", problems="{problems}"),
    )


class ProblemStudy(Research[ProblemSpec]):
    @step(say("Recognising the columns"))
    @staticmethod
    def submissions(inputs: Opened) -> Submissions:
        return inputs.load(read_submissions, "details")

    @step(say("Naming the problems"))
    @staticmethod
    def catalogue(submissions: Submissions, link_pattern: str) -> pd.DataFrame:
        return catalogue(submissions, link_pattern)

    @step()
    @staticmethod
    def members(submissions: Submissions, class_name: str, whole_log: bool) -> pd.Index:
        return members(submissions, class_name, whole_log)

    @step(say("Weighing the problems' difficulty"))
    @staticmethod
    def standing(submissions: Submissions, as_of: str | float | None, progress: Progress) -> Standing:
        return Standing.of(submissions, as_of, progress)

    @step(say("Looking for who is stuck"))
    @staticmethod
    def classroom(standing: Standing, members: pd.Index, stuck_attempts: int, quiet_days: int) -> Classroom:
        return Classroom.of(standing, members, stuck_attempts, quiet_days)

    @step(say("Drawing the class"))
    @staticmethod
    def picture(classroom: Classroom, picture_problems: int) -> Picture:
        return picture(classroom, picture_problems)

    @step(say("Learning from the log"))
    @staticmethod
    def recommender(submissions: Submissions, progress: Progress) -> Recommender:
        return fit(submissions, progress)

    @step(say("Reading the earlier lists"))
    @staticmethod
    def sent_before(submissions: Submissions, sent: Opened | None = None) -> Sent | None:
        return sent and sent.load(read_sent, log=submissions)

    @step(say("Matching your choices"))
    @staticmethod
    def wishes(
        submissions: Submissions,
        list_length: int,
        topics: Sequence[str],
        challenge: str,
        leave_out: Sequence[str],
        leave_out_typed: str,
        sent_before: Sent | None,
        progress: Progress,
    ) -> Wishes:
        sent = sent_before.pairs if sent_before else None
        return wishes(submissions, list_length, topics, challenge, [*leave_out, leave_out_typed], sent, progress)

    @step(say("Choosing problems"))
    @staticmethod
    def lists(wishes: Wishes, recommender: Recommender, members: pd.Index, progress: Progress) -> pd.DataFrame:
        return wishes.for_students(recommender, members, progress)

    @step(say("Adding titles and links"))
    @staticmethod
    def recommendations(lists: pd.DataFrame, catalogue: pd.DataFrame, submissions: Submissions) -> pd.DataFrame:
        return described(lists, catalogue, submissions.students)

    @step(say("Writing the messages"))
    @staticmethod
    def messages(recommendations: pd.DataFrame, message: str) -> pd.DataFrame:
        return messages(recommendations, message)
