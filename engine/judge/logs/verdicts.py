"""Which verdicts mean that a problem was solved. A number alone never does."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.judge.logs.entries import Entries
from engine.ranking.histories import oldest_first
from engine.tables.columns import answers
from engine.tables.systems import code_word
from engine.tables.words import pattern, plain, words
from engine.wording import quoted, say, say_count, together

_TELLING_GAP = 0.3
"""A difference in `finality` that sets the verdict of a solve apart."""
_FULL_SCORES = ("best", "100", "1")
_FREQUENT = 0.02
_SAMPLE = 100_000
_MOST_CHOICES = 200


def verdicts_in(column: pd.Series) -> pd.Categorical:
    """Without the time or the line that some judges add to each."""
    written = pd.Categorical(answers(column))
    codes, verdicts = pd.factorize(written.categories.str.replace(pattern("verdict_details"), "", regex=True))
    return pd.Categorical.from_codes(np.append(codes, -1)[written.codes], verdicts)


def meaning(verdict: str, loosely: bool = True) -> bool | None:
    """Whether a word means solved; None if it is not known. `loosely` also takes words such as "yes" and "OK"."""
    word = plain(verdict) or verdict
    if pattern("accepted_verdict").fullmatch(word) or (loosely and word in words("loosely_accepted")):
        return True
    if pattern("rejected_verdict").fullmatch(word) or (loosely and word in words("loosely_rejected")):
        return False
    return None


def meanings(entries: Entries, system: Mapping[str, Any]) -> dict[str, bool | None]:
    """What the commonest verdicts mean. A number has a meaning only as a flag, or in a known system's own column."""
    if entries.verdicts is None:
        return {}
    found, header = list(_counts(entries.verdicts).index), plain(entries.reading.columns["verdict"])
    codes = []
    if header in words("solved_flags") and set(map(_key, found)) <= {"0", "1"}:
        codes = ["1"]
    elif "accepted" in system and header == plain(system["columns"]["verdict"]):
        shares = finality(entries, fewest=10)
        theirs = shares[[_key(each) in system["accepted"] for each in shares.index]]
        # Another judge may use the same headers, and end its attempts with another code.
        codes = [] if shares.max() - theirs.max() > _TELLING_GAP else system["accepted"]
    return {each: _key(each) in codes if codes and _is_number(each) else meaning(each) for each in found}


def solved(
    entries: Entries,
    known: Mapping[str, bool | None],
    accepted: Collection[object] | None,
    labels: Mapping[str, str] | None = None,
) -> np.ndarray:
    """Which entries are solves, by the verdicts that the user `accepted` or else by those that are `known`."""
    verdicts = entries.verdicts
    if verdicts is None:
        if accepted is not None:
            raise InputError(say("accepted cannot apply, for the log has no verdicts."), culprit=("accepted",))
        return np.ones(len(entries.users), bool)
    counts, labels = _counts(verdicts[entries.rows]), labels or {}
    choices = {
        each: say("{verdict} ({rows:,})", verdict=quoted([labels.get(each, each)]), rows=rows)
        for each, rows in counts.items()
    }
    question = Question("accepted", say("Verdicts that mean solved"), choices, several=True)
    chosen = _evident(entries, known, counts, question) if accepted is None else _given(accepted, verdicts, question)
    summary = say("solved means {verdicts}", verdicts=quoted([labels.get(each, each) for each in chosen], 3))
    entries.reading.decide(question, chosen, summary)
    return verdicts.isin(chosen)


def failures(entries: Entries, system: Mapping[str, Any], is_partial: np.ndarray) -> pd.Categorical | None:
    """The verdicts as a teacher is told them: a known judge's codes in words, and a partial score as such."""
    if entries.verdicts is None:
        return None
    known = system.get("failures", {})
    if known and plain(entries.reading.columns["verdict"]) != plain(system["columns"]["verdict"]):
        known = {}
    written = [known.get(_key(each), pattern("verdict_share").sub("", each)) for each in entries.verdicts.categories]
    told = pd.Categorical([*written, say("Partial score"), None])
    return told[np.where(is_partial, len(written), entries.verdicts.codes)]


def are_unjudged(verdicts: pd.Categorical) -> np.ndarray:
    """A submission that still waits for its verdict has not failed."""
    return verdicts.isin([each for each in verdicts.categories if pattern("unjudged_verdict").fullmatch(plain(each))])


def _evident(entries: Entries, known: Mapping[str, bool | None], counts: pd.Series, question: Question) -> list[str]:
    """The verdicts that are known to mean solved. It asks if a frequent one may mean that too."""
    chosen = [each for each in counts.index if known.get(each)]
    unknown = counts[[known.get(each) is None for each in counts.index]]
    doubtful = unknown.drop(_mended(entries, chosen), errors="ignore") if len(unknown) else unknown
    if doubtful.sum() > _FREQUENT * counts[chosen].sum():
        likeliest = _likeliest(entries, chosen, doubtful.index[doubtful >= doubtful.max() / 10])
        message = say(
            "It is not known whether these mean solved: {verdicts}. Say which do.",
            verdicts=together((question.choices[each] for each in doubtful.index[:30]), ", "),
        )
        raise InputError(message, replace(question, likeliest=likeliest))
    if not chosen:
        message = say("No submission was accepted, so there is no solve. Check the verdicts, or use a longer log.")
        raise InputError(message, question if question.choices else None)
    if len(unknown):
        entries.reading.notes.append(_unknown_note(int(unknown.sum())))
    return chosen


def _likeliest(entries: Entries, chosen: list[str], doubtful: pd.Index) -> list[str]:
    """The verdicts that end a student's attempts. Among those that do about as often, a full score."""
    shares = finality(entries).reindex(doubtful).fillna(0)
    if chosen:
        return [*chosen, *shares.index[shares > 0.7]]
    top = max(filter(_is_number, doubtful), key=float, default="best")
    is_full_score = _key(top) in _FULL_SCORES and shares.get(top, -1) >= shares.max() - _TELLING_GAP / 2
    return [top if is_full_score else shares.idxmax()]


def _attempts(entries: Entries) -> pd.DataFrame:
    """The submissions of enough students to judge by, oldest first, with a number for each student and problem."""
    assert entries.verdicts is not None
    is_sampled = entries.users.codes[entries.rows].astype(int) % (len(entries.rows) // _SAMPLE + 1) == 0
    rows = entries.rows[oldest_first(entries.times[entries.rows], is_sampled)]
    pairs = (
        entries.users.codes[rows].astype(int) * (len(entries.problems.categories) + 1) + entries.problems.codes[rows]
    )
    return pd.DataFrame({"pair": pairs, "verdict": entries.verdicts[rows]})


def finality(entries: Entries, fewest: int = 1) -> pd.Series:
    """For each verdict, the share of its submissions that were a student's last at the problem.

    Students stop once they have solved a problem, which gives the verdict of a solve away.
    """
    attempts = _attempts(entries)
    by_verdict = (~attempts["pair"].duplicated(keep="last")).groupby(attempts["verdict"], observed=True)
    return by_verdict.mean()[by_verdict.size() >= fewest]


def some_end_attempts(entries: Entries) -> bool:
    shares = finality(entries, fewest=int(np.clip(len(entries.rows) / 20, 10, 1_000)))
    return shares.max() - shares.min() > _TELLING_GAP


def change_between_attempts(entries: Entries) -> bool:
    """Whether problems are often tried again, with another verdict. A class or a topic would stay the same."""
    attempts = _attempts(entries)
    changes = len(attempts.drop_duplicates()) - attempts["pair"].nunique()
    return changes > max(5, len(attempts) / 20)


def _mended(entries: Entries, accepted: list[str]) -> pd.Index:
    """The verdicts that mostly fall on problems which the student also got accepted, as failed attempts do."""
    attempts = _attempts(entries)
    is_solved = attempts["pair"].isin(attempts.loc[attempts["verdict"].isin(accepted), "pair"])
    shares = is_solved.groupby(attempts["verdict"], observed=True).mean()
    return shares.index[shares > 0.5]


def _given(accepted: Collection[object], verdicts: pd.Categorical, question: Question) -> list[str]:
    wanted = [accepted] if isinstance(accepted, str | int) else list(accepted)
    keys = set(map(_key, wanted))
    if chosen := [each for each in verdicts.categories if _key(each) in keys]:
        return chosen
    message = say("No verdict is among those accepted. The log has {verdicts}.", verdicts=quoted(question.choices))
    raise InputError(message, question, ("accepted",))


def _unknown_note(rows: int) -> str:
    return say_count(
        "{count} submission has a verdict that is not known, and is taken as not solved.",
        "{count:,} submissions have verdicts that are not known, and are taken as not solved.",
        rows,
    )


def _counts(verdicts: pd.Categorical) -> pd.Series:
    counts = verdicts.value_counts().set_axis(verdicts.categories)
    return counts[counts > 0].sort_index().sort_values(ascending=False, kind="stable").head(_MOST_CHOICES)


def _is_number(verdict: str) -> bool:
    return verdict.removeprefix("-").replace(".", "", 1).isdecimal()


def _key(verdict: object) -> str:
    word = code_word(verdict)
    return f"{float(word):.15g}" if _is_number(word) else word
