"""The Problems study: its spec and its steps."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

import pandas as pd

from engine.errors import InputError
from engine.judge.catalogue import catalogue
from engine.judge.classroom import Classroom
from engine.judge.evaluation import METHODS, RuleEvaluation, compare, compare_periods, evaluate_rules
from engine.judge.lists import CHALLENGE, Wishes, described, wishes
from engine.judge.messages import MESSAGE, Sent, messages, read_sent
from engine.judge.paper import Period, RuleSettings, recommend_by_rules, rules
from engine.judge.picture import Picture, picture
from engine.judge.protocol import Protocol
from engine.judge.recommender import Recommender, fit
from engine.judge.roster import members
from engine.judge.standing import Standing
from engine.judge.submissions import Submissions, read_submissions
from engine.judge.thresholds import Axes
from engine.progress import Progress
from engine.ranking.metrics import DEFAULT, POPULAR
from engine.ranking.tables import LIST_LENGTH
from engine.settings import setting
from engine.spec import Inputs, Spec
from engine.study import Opened, Study, step
from engine.wording import say

_RULES, _PROTOCOL = RuleSettings.declared(), Protocol.declared()
_REAL_USE = Protocol("cut-off date")
_FROM_THE_DATA = say("Empty means values that suit this log.")


@dataclass(frozen=True)
class ProblemSpec(Spec):
    """First come the settings of the paper's method and its tests, then those of the class and of its lists."""

    period_unit: str = setting(
        "solves", say("Period"), say("Each period of a history is one basket."), choices=("solves", "days", "uncut")
    )
    period_length: int = setting(10, say("Length of a period"), say("In solves or in days."), low=1, high=100_000)
    max_antecedent: int | None = _RULES["max_antecedent"].field()
    recent: int | None = _RULES["recent"].field()
    support_weight: float = _RULES["support_weight"].field()
    learn_weight: bool = setting(
        False, say("Learn RD's weights"), say("Choose ω1 on validation."), choices=(True, False)
    )
    hide: str = _PROTOCOL["hide"].field()
    min_solves: int | None = _PROTOCOL["min_solves"].field()
    max_solves: int | None = _PROTOCOL["max_solves"].field()
    supports: Sequence[float] = setting((), say("minSupp values"), _FROM_THE_DATA, of_files=True)
    confidences: Sequence[float] = setting((), say("minConf values"), _FROM_THE_DATA, of_files=True)
    min_support: float | None = replace(_RULES["min_support"].or_none(), of_files=True).field()
    min_confidence: float | None = replace(_RULES["min_confidence"].or_none(), of_files=True).field()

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
        "", say("Link pattern"), say("A problem's address, with {place} for its id.", place="{problem}")
    )
    message: str = setting(
        str(MESSAGE),
        say("Message"),
        say("In your own words, with {name} and {problems} where those go.", name="{name}", problems="{problems}"),
    )


class ProblemStudy(Study[ProblemSpec]):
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

    @step(say("Testing the recommendations on earlier dates"))
    @staticmethod
    def real_use(submissions: Submissions, progress: Progress) -> pd.DataFrame | None:
        """The default beside its baseline, over several cut-offs. None if the log is too short to hide anything."""
        with suppress(InputError):
            return compare(submissions, _REAL_USE, [POPULAR.id, DEFAULT.id], progress=progress)
        return None

    @step()
    @staticmethod
    def method(
        period_unit: str, period_length: int, max_antecedent: int | None, recent: int | None, support_weight: float
    ) -> RuleSettings:
        """The paper's settings, but for its thresholds."""
        periods: dict[str, Period] = {"solves": period_length, "days": f"{period_length}D", "uncut": None}
        return RuleSettings(
            period=periods[period_unit], max_antecedent=max_antecedent, recent=recent, support_weight=support_weight
        )

    @step()
    @staticmethod
    def protocol(hide: str, min_solves: int | None, max_solves: int | None) -> Protocol:
        return Protocol(hide, min_solves, max_solves)

    @step()
    @staticmethod
    def grid(supports: Sequence[float], confidences: Sequence[float]) -> Axes:
        return supports or None, confidences or None

    @step(say("Sweeping the thresholds"))
    @staticmethod
    def evaluation(
        submissions: Submissions,
        method: RuleSettings,
        grid: Axes,
        protocol: Protocol,
        learn_weight: bool,
        progress: Progress,
    ) -> RuleEvaluation | None:
        """The sweep, and the thresholds that validation chose. None if too few solves are left to validate on."""
        try:
            protocol.validation(protocol.splits(submissions.histories))
        except InputError:
            return None
        return evaluate_rules(submissions, method, grid, protocol, learn_weight, progress=progress)

    @step(say("Scoring the baseline"))
    @staticmethod
    def baseline(submissions: Submissions, protocol: Protocol) -> pd.DataFrame:
        return compare(submissions, protocol, [POPULAR.id])

    @step()
    @staticmethod
    def applied(
        method: RuleSettings, evaluation: RuleEvaluation | None, min_support: float | None, min_confidence: float | None
    ) -> RuleSettings:
        """The thresholds that the user chose, or else those that validation chose."""
        tuned = evaluation.settings if evaluation else method
        return replace(
            tuned,
            min_support=tuned.min_support if min_support is None else min_support,
            min_confidence=tuned.min_confidence if min_confidence is None else min_confidence,
        )

    @step(say("Mining rules"))
    @staticmethod
    def rules(submissions: Submissions, applied: RuleSettings) -> pd.DataFrame:
        return rules(submissions, **asdict(applied))

    @step(say("Firing the rules"))
    @staticmethod
    def rule_recommendations(submissions: Submissions, applied: RuleSettings) -> pd.DataFrame:
        return recommend_by_rules(submissions, **asdict(applied))

    @step(say("Comparing periods"))
    @staticmethod
    def periods(
        submissions: Submissions,
        method: RuleSettings,
        grid: Axes,
        protocol: Protocol,
        learn_weight: bool,
        progress: Progress,
    ) -> pd.DataFrame:
        return compare_periods(
            submissions, settings=method, grid=grid, learn_weight=learn_weight, protocol=protocol, progress=progress
        )

    @step(say("Comparing methods on earlier dates"))
    @staticmethod
    def compared_by_date(
        submissions: Submissions,
        real_use: pd.DataFrame | None,
        method: RuleSettings,
        grid: Axes,
        learn_weight: bool,
        min_solves: int | None,
        max_solves: int | None,
        progress: Progress,
    ) -> pd.DataFrame:
        protocol = replace(_REAL_USE, min_solves=min_solves, max_solves=max_solves)
        scored = [real_use] if real_use is not None and protocol == _REAL_USE else []
        rest = [each for each in METHODS if not any(each in set(table["id"]) for table in scored)]
        scored.append(
            compare(
                submissions, protocol, rest, progress=progress, settings=method, grid=grid, learn_weight=learn_weight
            )
        )
        return pd.concat(scored).set_index("id", drop=False).loc[list(METHODS)].reset_index(drop=True)

    @step(say("Comparing methods on the last three solves"))
    @staticmethod
    def compared_on_last_three(
        submissions: Submissions,
        method: RuleSettings,
        grid: Axes,
        learn_weight: bool,
        min_solves: int | None,
        max_solves: int | None,
        progress: Progress,
    ) -> pd.DataFrame:
        protocol = Protocol("last 3", min_solves, max_solves)
        return compare(submissions, protocol, progress=progress, settings=method, grid=grid, learn_weight=learn_weight)
