"""Finding for each row of our table its row in theirs."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from engine.errors import InputError, Question, blamed_on
from engine.tables.account import Decision, Reading
from engine.tables.columns import ids
from engine.tables.headers import column_choices, find_column, role_rank
from engine.tables.keys import Key, keys_of
from engine.tables.kinds import kind_of
from engine.tables.pairing import Pair, Trust, ranked_pairs
from engine.tables.table import Table
from engine.tables.words import plain, words
from engine.wording import quoted, say, say_count

JoinOn: TypeAlias = Mapping[str, Mapping[str, str]]
"""For a file's name, the key column in "ours" and that in "theirs". Either may be absent."""


class NoMatch(InputError):
    """No column of one table has the values of a column of the other."""


class ChanceMatch(InputError):
    """The tables share only values that any two may share, so the user is asked for the key."""


@dataclass(frozen=True, eq=False)
class Join:
    """`rows` has their row for each of ours, or -1. `strangers` and `repeated` have a row of theirs for each key
    that we lack, and for each that they have more than once.
    """

    ours: str
    theirs: str
    rows: np.ndarray
    strangers: np.ndarray
    repeated: np.ndarray
    table: Table
    decisions: tuple[Decision, ...]
    notes: tuple[str, ...]

    @property
    def cells(self) -> pd.DataFrame:
        """Their other columns, with a row for each of ours."""
        others = self.table.cells.drop(columns=[self.theirs, *filter(None, [self.table.origin])])
        return others.reset_index(drop=True).reindex(self.rows).reset_index(drop=True)

    def record(self, reading: Reading) -> None:
        """Record how their table was opened, and the keys."""
        reading.include(replace(self.table, decisions=self.table.decisions + self.decisions))
        reading.notes += self.notes


def join(
    ours: Table,
    theirs: Table,
    join_on: JoinOn | None = None,
    *,
    among: Collection[str] | None = None,
    order: np.ndarray | None = None,
) -> Join:
    """Join on the keys that `join_on` gives, or else on those that fit best. Where two pairs fit, it asks.

    `among` lists the columns of ours that may be the key. Of their rows with one key, the last in `order` counts.
    """
    given = _given_keys(ours, theirs, join_on)
    our_keys, their_keys = keys_of(ours), keys_of(theirs)
    our_side = [Key(ours.cells[name]) for name in ([given["ours"]] if "ours" in given else among or [])]
    their_side = [Key(theirs.cells[given["theirs"]])] if "theirs" in given else []
    pairs = ranked_pairs(our_keys, their_keys, our_side, their_side)
    pairs = [pair for pair in pairs if _is_a_reference(pair, ours, theirs)] or pairs
    if not pairs:
        for key in (*our_side, *their_side, *(key for key in their_keys.values() if key.is_named)):
            ids(key.column)  # Ids that a spreadsheet has rounded may be the cause.
        raise _no_match(ours, theirs, given)
    if len(given) < 2:
        _check_sure(ours, theirs, pairs, given)
    return _joined(ours, theirs, pairs[0], order)


def _is_a_reference(pair: Pair, ours: Table, theirs: Table) -> bool:
    """Every table of a database has an "id", and others refer to that of "books" as "book_id"."""
    return pair.trust > Trust.CHANCE and (
        _refers(pair.ours, theirs, pair.theirs) or _refers(pair.theirs, ours, pair.ours)
    )


def _refers(key: Key, table: Table, own_id: Key) -> bool:
    if plain(own_id.header) not in words("bare_ids"):
        return False
    thing = plain(key.header).removesuffix("id")
    is_of_the_log = bool(role_rank(key.header, "event_number")) and kind_of(table) == "log"
    return is_of_the_log or (len(thing) > 2 and thing in plain(table.sheet or table.file))


def find_join(
    ours: Table,
    theirs: Table,
    join_on: JoinOn | None = None,
    *,
    among: Collection[str] | None = None,
    order: np.ndarray | None = None,
) -> Join | None:
    """Like `join`, but None where nothing fits, unless the user gave the keys."""
    try:
        return join(ours, theirs, join_on, among=among, order=order)
    except NoMatch as error:
        if error.culprit:
            raise
        return None


def check_files(join_on: JoinOn | None, reading: Reading) -> None:
    """Refuse keys for a file that was not joined."""
    used = {each.question.within[0] for each in reading.decisions if each.question.option == "join_on"}
    for file in join_on or {}:
        if file not in used:
            message = say("join_on names {file}, but no such file is joined.", file=quoted([file]))
            raise InputError(message, culprit=("join_on", file))


def _given_keys(ours: Table, theirs: Table, join_on: JoinOn | None) -> dict[str, str]:
    tables, given = {"ours": ours, "theirs": theirs}, {}
    for side, name in (join_on or {}).get(theirs.file, {}).items():
        with blamed_on("join_on", theirs.file, side):
            if side not in tables:
                raise InputError(say("A join has the sides “ours” and “theirs”, not {side}.", side=quoted([side])))
            if name:
                given[side] = find_column(tables[side], name)
    return given


def key_question(side: str, ours: Table, theirs: Table, likeliest: str | None = None) -> Question:
    """Which column is the key on one side, "ours" or "theirs"."""
    if side == "ours":
        prompt, choices = say("Join {file} to", file=theirs.file), column_choices(ours)
    else:
        prompt, choices = say("Key in {file}", file=theirs.file), column_choices(theirs)
    return Question("join_on", prompt, choices, likeliest=likeliest, within=(theirs.file, side), file=theirs.file)


def _no_match(ours: Table, theirs: Table, given: Mapping[str, str]) -> NoMatch:
    message = say(
        "The join matches nobody: no id in {ours} occurs in {theirs}. "
        "Both need a column with the same numbers, names or email addresses. If they are about others, remove one.",
        ours=ours.name,
        theirs=theirs.name,
    )
    return NoMatch(message, culprit=("join_on", theirs.file) if given else ())


def _check_sure(ours: Table, theirs: Table, pairs: list[Pair], given: Mapping[str, str]) -> None:
    best = pairs[0]
    tables = {"ours": ours.name, "theirs": theirs.name}
    if best.trust <= Trust.CHANCE and "theirs" not in given:
        message = say(
            "No column of {theirs} is sure to hold the ids of {ours}: the values that they share may be chance, "
            "or stand for different records. Choose the key.",
            **tables,
        )
        raise ChanceMatch(message, key_question("theirs", ours, theirs, best.theirs.header))
    if rival := next((pair for pair in pairs[1:] if best.is_rivalled_by(pair)), None):
        side = "theirs" if rival.theirs.header != best.theirs.header else "ours"
        message = say("There is more than one way to join {theirs} to {ours}. Choose the key.", **tables)
        raise InputError(message, key_question(side, ours, theirs, getattr(best, side).header))


def _joined(ours: Table, theirs: Table, pair: Pair, order: np.ndarray | None) -> Join:
    for key in (pair.ours, pair.theirs):
        ids(key.column)  # It refuses ids that a spreadsheet has rounded.
    our_codes, their_codes = pair.codes
    latest = pair.latest(order)
    counts = np.bincount(their_codes[their_codes >= 0], minlength=len(latest))
    is_stranger = (latest >= 0) & ~np.isin(np.arange(len(latest)), our_codes)
    first, second = pair.ours.header, pair.theirs.header
    summary = say("{file} joined on {key}", file=theirs.file, key=first if first == second else f"{first} = {second}")
    decisions = (
        Decision(key_question("ours", ours, theirs), first),
        Decision(key_question("theirs", ours, theirs), second, summary),
    )
    strangers, repeated = np.sort(latest[is_stranger]), np.sort(latest[counts > 1])
    return Join(first, second, latest[our_codes], strangers, repeated, theirs, decisions, _warnings(pair, theirs))


def _warnings(pair: Pair, theirs: Table) -> tuple[str, ...]:
    notes = []
    if pair.agreement is False:
        notes.append(
            say("Rows that are joined from {file} differ in a column that both tables have.", file=theirs.name)
        )
    ours = pair.codes[0][pair.rows >= 0]
    if pair.ours.is_in_words and 0.9 < pair.ours.uniqueness < 1 and (namesakes := len(ours) - len(np.unique(ours))):
        notes.append(
            say_count(
                "{count} row has the name of an earlier one, and gets the same row of {file}. Ids join better.",
                "{count:,} rows have the names of earlier ones, and get the same rows of {file}. Ids join better.",
                namesakes,
                file=theirs.name,
            )
        )
    return tuple(notes)
