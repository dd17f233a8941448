"""Lists for a roster, as the teacher wishes them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from engine.errors import InputError, blamed_on
from engine.judge.catalogue import catalogue, problem_ids
from engine.judge.challenge import CHALLENGES, Hardness
from engine.judge.names import Names, as_texts, find_problems
from engine.judge.recommender import Recommender, fit
from engine.judge.roster import Users, are_files, students_called
from engine.judge.sent import read_sent
from engine.judge.submissions import Submissions, read_submissions, submissions_of
from engine.judge.topics import topics_of
from engine.progress import Progress, portion, silent
from engine.ranking.tables import LIST_LENGTH
from engine.settings import Setting
from engine.tables import Sources, open_each
from engine.tables.headers import candidates
from engine.wording import quoted, say, together

CHALLENGE = Setting(
    "usual",
    say("Challenge"),
    say("Easier or harder than the problems that each student would usually get."),
    choices=tuple(CHALLENGES),
)
_LAST_RESORT = 1e-15
_NEWCOMER = pd.Index([""])


@dataclass(frozen=True, eq=False)
class Wishes:
    """Lists of `k` problems from those that are `allowed`, less those that were `sent` to a student before."""

    log: Submissions
    k: int
    allowed: pd.Index
    challenge: str = "usual"
    hardness: Hardness | None = None
    sent: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["user", "problem"]))

    @property
    def note(self) -> str:
        """What is left out, and what easier or harder means here."""
        everything = len(problem_ids(self.log))
        narrowed = say("They come from {some:,} of the {all:,} problems.", some=len(self.allowed), all=everything)
        return together(
            [
                narrowed if len(self.allowed) < everything else None,
                say("Nobody gets a problem of their earlier lists again.") if len(self.sent) else None,
                self.hardness.meaning(self.challenge) if self.hardness else None,
            ]
        )

    def for_students(self, recommender: Recommender, students: pd.Index, progress: Progress = silent) -> pd.DataFrame:
        usual_share = 0.5 if self.hardness else 1

        def is_open(some: pd.Index) -> np.ndarray:
            return self._is_open(some, recommender.problems)

        lists = recommender.for_students(students, self.k, is_open, portion(progress, 0, usual_share))
        if self.hardness is None:
            return lists
        usual = self.hardness.usual(lists, students)

        def weigh(some: pd.Index) -> np.ndarray:
            return self._weights(usual[some], recommender.problems, is_open(some))

        lists = recommender.for_students(students, self.k, weigh, portion(progress, usual_share, 1))
        return self.hardness.with_chances(lists)

    def for_newcomer(self, recommender: Recommender, solved: Iterable[str]) -> pd.DataFrame:
        problems, solved = recommender.problems, list(solved)
        is_open = (problems.isin(self.allowed) & ~problems.isin(solved))[None, :]
        lists = recommender.for_newcomer(solved, self.k, lambda _: is_open)
        if self.hardness is None:
            return lists
        usual = self.hardness.usual(lists.assign(user=""), _NEWCOMER)
        return recommender.for_newcomer(solved, self.k, lambda _: self._weights(usual, problems, is_open))

    def _is_open(self, students: pd.Index, problems: pd.Index) -> np.ndarray:
        is_allowed = problems.isin(self.allowed)
        if self.hardness is None and self.sent.empty:
            return is_allowed
        is_open, solves = np.tile(is_allowed, (len(students), 1)), self.log.histories.named(students)
        is_open[solves.owners, problems.get_indexer(solves.items)[solves.events]] = False
        rows, columns = students.get_indexer(self.sent["user"]), problems.get_indexer(self.sent["problem"])
        is_ours = (rows >= 0) & (columns >= 0)
        is_open[rows[is_ours], columns[is_ours]] = False
        return is_open

    def _weights(self, usual: pd.Series, problems: pd.Index, is_open: np.ndarray) -> np.ndarray:
        assert self.hardness is not None
        band = self.hardness.band(self.challenge, usual.to_numpy(), problems, is_open, self.k)
        return np.where(band, 1, _LAST_RESORT * is_open)


def wishes(
    log: Submissions,
    k: int,
    topics: Iterable[str] = (),
    challenge: str = "usual",
    leave_out: Iterable[str] = (),
    sent: pd.DataFrame | None = None,
    progress: Progress = silent,
) -> Wishes:
    """What is typed is matched with the log here. A row of `sent` with no user is left out for everybody."""
    LIST_LENGTH.check("k", k)
    CHALLENGE.check("challenge", challenge)
    ids = problem_ids(log)
    with blamed_on("leave_out"):
        allowed = _on_topics(log, ids, topics).difference(find_problems(leave_out, ids, log.problems.get("title")))
    hardness = None if challenge == "usual" else Hardness.of(log, progress)
    if sent is None:
        return Wishes(log, k, allowed, challenge, hardness)
    return Wishes(log, k, allowed.difference(sent["problem"][sent["user"].isna()]), challenge, hardness, sent.dropna())


def _on_topics(log: Submissions, ids: pd.Index, typed: Iterable[str]) -> pd.Index:
    if not (wanted := as_texts(typed)):
        return ids
    topics = topics_of(log.problems)
    if topics.empty:
        raise InputError(say("The problems have no topics. Add a list of problems with tags."), culprit=("topics",))
    known = topics.value_counts().index
    names = Names(known)
    if unknown := [name for name in wanted if not names.candidates(name)]:
        message = say(
            "No problem has the topic {names}. There are {known}.", names=quoted(unknown), known=quoted(known)
        )
        raise InputError(message, culprit=("topics",))
    return topics.index[topics.isin([each for name in wanted for each in names.candidates(name)])].unique()


def described(lists: pd.DataFrame, problems: pd.DataFrame, students: pd.DataFrame) -> pd.DataFrame:
    """With what is known of each problem and student."""
    return lists.join(problems, on="problem").join(students, on="user")


def recommend(
    source: Sources | Submissions,
    k: int = LIST_LENGTH.default,
    users: Users | None = None,
    problems: Sources | None = None,
    *,
    topics: Iterable[str] = (),
    challenge: str = CHALLENGE.default,
    leave_out: Iterable[str] = (),
    sent: Sources | None = None,
    link_pattern: str = "",
    progress: Progress = silent,
) -> pd.DataFrame:
    """Each student's `k` next problems: user, rank, problem, score and reason, with any titles, links and names.

    It learns from the whole log, and lists for `users`: ids, or a roster. `problems` is a table of titles, tags,
    ratings and links. `challenge` is "easier", "usual" or "harder". Nobody gets a problem in `leave_out`, or one that
    earlier lists have `sent` them.
    """
    roster = users if are_files(users) else None
    log = _with_lists(source, {"students": roster, "problems": problems})
    if roster is not None:
        students = log.roster
    elif users is not None:
        students = students_called(users, log)
    else:
        students = log.histories.users
    earlier = None if sent is None or (isinstance(sent, list | tuple) and not sent) else read_sent(sent, log).pairs
    wished = wishes(log, k, topics, challenge, leave_out, earlier, portion(progress, 0, 0.1))
    facts = catalogue(log, link_pattern)
    lists = wished.for_students(fit(log, portion(progress, 0.1, 0.4)), students, portion(progress, 0.4, 1))
    return described(lists, facts, log.students)


def _with_lists(source: Sources | Submissions, lists: dict[str, Sources | None]) -> Submissions:
    """The log, read with further files whose kinds are known."""
    tables = {
        replace(table, file=f"{kind} {place}"): kind
        for kind, given in lists.items()
        for place, table in enumerate([] if given is None else open_each(given), 1)
    }
    for table, kind in tables.items():
        if kind == "students" and candidates(table, "problem") and not candidates(table, "user"):
            raise InputError(say("users is a list of problems. Give a roster of students."), culprit=("users",))
    if not tables:
        return submissions_of(source)
    main = source.frame if isinstance(source, Submissions) else source
    return read_submissions(main, details=list(tables), detail_kinds={each.file: kind for each, kind in tables.items()})
