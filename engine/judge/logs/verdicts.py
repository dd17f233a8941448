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
from engine.wording import quoted, say, say_count

_FREQUENT = 0.02
_MOST_CHOICES = 200


def verdicts_in(column: pd.Series) -> pd.Categorical:
    return pd.Categorical(answers(column))


def meaning(verdict: str, loosely: bool = True) -> bool | None:
    """Whether a word means solved; None if it is not known. `loosely` also takes words such as "yes" and "OK"."""
    word = plain(verdict) or verdict
    if pattern("accepted_verdict").fullmatch(word) or (loosely and word in words("loosely_accepted")):
        return True
    if pattern("rejected_verdict").fullmatch(word) or (loosely and word in words("loosely_rejected")):
        return False
    return None


def meanings(verdicts: pd.Categorical, header: str, system: Mapping[str, Any]) -> dict[str, bool | None]:
    """What the commonest verdicts mean. A number means something only in a known system's own column, or as a flag."""
    found, codes = list(_counts(verdicts).index), []
    if plain(header) == plain(system.get("columns", {}).get("verdict", "")):
        codes = system.get("accepted", [])
    if plain(header) in words("solved_flags") and set(map(_key, found)) <= {"0", "1"}:
        codes = ["1"]
    return {each: _key(each) in codes if codes and _is_number(each) else meaning(each) for each in found}


def solved(
    entries: Entries,
    known: Mapping[str, bool | None],
    accepted: Collection[object] | None,
    labels: Mapping[str, str] | None = None,
    likeliest: list[str] | None = None,
) -> np.ndarray:
    """Which entries are solves. It asks if a frequent verdict is not `known`, and records the decision."""
    if entries.verdicts is None:
        if accepted is not None:
            raise InputError(say("accepted cannot apply, for the log has no verdicts."), culprit=("accepted",))
        return np.ones(len(entries.users), bool)
    counts = _counts(entries.verdicts[entries.rows])
    label_of = {each: (labels or {}).get(each, each) for each in entries.verdicts.categories}
    choices = {each: say("{verdict} ({rows:,})", verdict=label_of[each], rows=rows) for each, rows in counts.items()}
    question = Question("accepted", say("Verdicts that mean solved"), choices, several=True)
    if accepted is not None:
        chosen = _given(accepted, entries.verdicts, question)
    else:
        chosen = [each for each in counts.index if known.get(each)]
        unknown = counts[[known.get(each) is None for each in counts.index]]
        if unknown.sum() > _FREQUENT * counts.sum() or (len(unknown) and not chosen):
            guess = [each for each in likeliest or () if each in choices] or [
                *chosen,
                *_ending_attempts(entries, unknown, alone=not chosen),
            ]
            listed = ", ".join(f"{quoted([label_of[each]])} ({rows:,})" for each, rows in unknown.head(30).items())
            message = say(
                "These verdicts are not known: {verdicts}. Say which mean solved, with the option accepted.",
                verdicts=listed,
            )
            raise InputError(message, replace(question, likeliest=guess))
        if len(unknown):
            entries.reading.notes.append(_unknown_note(int(unknown.sum())))
        if not chosen:
            message = say("No submission was accepted, so there is no solve. Check the verdicts, or use a longer log.")
            raise InputError(message, question if choices else None)
    summary = say("solved means {verdicts}", verdicts=quoted([label_of[each] for each in chosen], 3))
    entries.reading.decide(question, chosen, summary)
    return entries.verdicts.isin(chosen)


def finality(entries: Entries) -> pd.Series:
    """For each verdict, the share of its submissions after which the student left the problem alone."""
    assert entries.verdicts is not None
    rows = entries.rows[oldest_first(entries.times[entries.rows], np.ones(len(entries.rows), bool))]
    pairs = entries.users.codes[rows].astype(np.int64) * (len(entries.problems.categories) + 1)
    is_last = ~pd.Index(pairs + entries.problems.codes[rows]).duplicated(keep="last")
    return pd.Series(is_last).groupby(entries.verdicts[rows], observed=True).mean()


def _ending_attempts(entries: Entries, unknown: pd.Series, alone: bool) -> list[str]:
    """Students stop once they have solved a problem, which gives a solve's verdict away."""
    shares = finality(entries).reindex(unknown.index[unknown >= unknown.max() / 10])
    return [shares.idxmax()] if alone else list(shares.index[shares > 0.7])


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
