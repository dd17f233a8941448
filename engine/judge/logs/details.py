"""What is known of the problems and the students: from the log itself, from lists of problems, and from rosters."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError, Question
from engine.judge.logs.entries import Entries
from engine.tables import Decision, Reading, Reason, Table
from engine.tables.columns import id_text, is_numeric, numbers
from engine.tables.headers import candidates, find_column
from engine.tables.joins import Join, JoinOn, NoMatch, find_join, join, key_question
from engine.tables.keys import keys_of
from engine.tables.roles import recognise
from engine.tables.systems import system_of
from engine.tables.words import pattern, plain, vocabulary, words
from engine.wording import quoted, say, say_count

LISTS = {"problems": say("A list of problems"), "students": say("A roster of students")}
_ROLES = {"problems": "problem", "students": "user"}
_OUR_LISTS = ({"user", "problems", "message"}, {"user", "rank", "problem", "reason"})
_FACTS = {
    "problems": {"title": say("Title"), "tags": say("Tags"), "rating": say("Rating"), "link": say("Link")},
    "students": {"name": say("Name"), "surname": say("Surname"), "class": say("Class"), "email": say("Email")},
}


class Choices(NamedTuple):
    """What the user has said of the further files, each by its name."""

    kinds: Mapping[str, str]
    columns: Mapping[str, Mapping[str, str]]
    join_on: JoinOn | None


class Details(NamedTuple):
    """Frames by id, with the facts that any file has; and the students whom a roster lists."""

    problems: pd.DataFrame
    students: pd.DataFrame
    roster: pd.Index


class _Side(NamedTuple):
    """The log's problems or students: their ids, a row of the log for each, and the columns that may be its key."""

    ids: pd.Index
    table: Table
    keys: list[str]


def read_details(table: Table, entries: Entries, lists: list[Table], choices: Choices) -> Details:
    """A list overrides what the log itself says."""
    _check_files(lists, choices)
    sides = {kind: _side(table, entries, role) for kind, role in _ROLES.items()}
    frames = {kind: _own_facts(side, kind) for kind, side in sides.items()}
    roster = pd.Index([], dtype="str")
    for each in lists:
        kind = _kind_of(each, sides, choices, entries.reading)
        listed = _with_whole_ids(each, table) if kind == "problems" else each
        joined = _joined(sides[kind], listed, kind, choices.join_on)
        joined.record(entries.reading)
        _report(joined, kind, sides[kind], entries.reading)
        columns = _columns(listed, kind, joined, choices, entries.reading)
        facts = _listed_facts(joined, sides[kind], columns)
        frames[kind] = facts.combine_first(frames[kind])
        if kind == "students":
            roster = roster.append(facts.index).unique()
    return Details(_finished(frames["problems"], "problems"), _finished(frames["students"], "students"), roster)


def _check_files(lists: list[Table], choices: Choices) -> None:
    for option, given in (("detail_kinds", choices.kinds), ("detail_columns", choices.columns)):
        for file in given.keys() - {each.file for each in lists}:
            message = say("{option} names {file}, which is not among the details.", option=option, file=quoted([file]))
            raise InputError(message, culprit=(option, file))


def _side(table: Table, entries: Entries, role: str) -> _Side:
    ids, columns = entries.users if role == "user" else entries.problems, entries.reading.columns
    latest = np.full(len(ids.categories) + 1, -1)
    latest[ids.codes[entries.rows]] = entries.rows
    found, key = ids.categories[latest[:-1] >= 0], columns.get(role, role)
    # A scoreboard's entries are cells, and have no rows of their own.
    if "problem" in columns:
        cells = table.cells.iloc[latest[:-1][latest[:-1] >= 0]]
    elif role == "user":
        cells = table.cells.groupby(id_text(table.cells[key]).to_numpy()).last().reindex(found)
    else:
        cells = pd.DataFrame(index=found)
    ours = replace(table, cells=cells.reset_index(drop=True).assign(**{key: found}), origin=None)
    return _Side(found, ours, list(dict.fromkeys([key, *candidates(ours, role)])))


def _header_for(table: Table, fact: str, sources: tuple[str, ...], taken: list[str]) -> str:
    headers = {plain(header): header for header in table.cells if header not in taken}
    wanted = [plain(word) for source in sources for word in vocabulary("words").get(f"{source}_{fact}", [])]
    return next((headers[word] for word in wanted if word in headers), "")


def _own_facts(side: _Side, kind: str) -> pd.DataFrame:
    headers = {fact: _header_for(side.table, fact, ("own",), side.keys[:1]) for fact in _FACTS[kind]}
    facts = {fact: id_text(side.table.cells[header]).array for fact, header in headers.items() if header}
    return pd.DataFrame(facts, index=side.ids)


def _kind_of(table: Table, sides: Mapping[str, _Side], choices: Choices, reading: Reading) -> str:
    question = Question(
        "detail_kinds", say("What {file} is", file=table.file), LISTS, within=(table.file,), file=table.file
    )
    kind = choices.kinds.get(table.file)
    if kind is None:
        _refuse_our_lists(table)
        kinds = _by_headers(table)
        if len(kinds) != 1:
            kinds = [each for each, side in sides.items() if _shares_ids(side, table)]
        if not kinds:
            message = say("{file} has neither the problems nor the students of the log. Remove it.", file=table.name)
            raise InputError(message)
        if len(kinds) > 1:
            message = say("{file} may be a list of problems or a roster. Say which.", file=table.name)
            raise InputError(message, replace(question, likeliest=kinds[0]))
        kind = kinds[0]
    elif kind not in LISTS:
        raise InputError(say("A further file is one of {kinds}.", kinds=quoted(LISTS)), culprit=question.path)
    reading.decide(question, kind)
    return kind


def _refuse_our_lists(table: Table) -> None:
    if any(headers <= set(table.cells) for headers in _OUR_LISTS):
        message = say(
            "{file} holds earlier lists. Remove it here, and give it under “Lists to send”, as problems to leave out.",
            file=table.name,
        )
        raise InputError(message)


def is_a_list(table: Table) -> bool:
    """Whether it says anything of problems or students that is used."""
    kinds = _by_headers(table)
    return len(kinds) == 1 and any(_header_for(table, fact, ("own", "listed"), []) for fact in _FACTS[kinds[0]])


def _by_headers(table: Table) -> list[str]:
    """A name, a title and a rating are no evidence: people have them, and so have problems."""
    problems, users = candidates(table, "problem"), candidates(table, "user")
    users = [header for header in users if plain(header) not in words("listed_title")]
    if problems and users and not any(table.cells[each[0]].duplicated().mean() < 0.3 for each in (problems, users)):
        raise InputError(say("{file} is a log of submissions. Put it with the main files.", file=table.name))
    marks = {
        "problems": problems or _header_for(table, "tags", ("own",), []),
        "students": users or _header_for(table, "class", ("own",), []),
    }
    called = [kind for kind in marks if pattern(f"{kind}_file").search(table.file.rpartition(": ")[2])]
    return [kind for kind, mark in marks.items() if mark] or called


def _shares_ids(side: _Side, table: Table) -> bool:
    try:
        return find_join(side.table, table, among=side.keys) is not None
    except InputError as error:
        if error.question is None:
            raise
        return True


def _joined(side: _Side, listed: Table, kind: str, join_on: JoinOn | None) -> Join:
    """A roster may match nobody, as this year's does in last year's log."""
    try:
        return join(side.table, listed, join_on, among=side.keys)
    except NoMatch:
        if kind != "students":
            raise
    given = (join_on or {}).get(listed.file, {}).get("theirs")
    key = find_column(listed, given) if given else _own_key(listed)
    decision = Decision(key_question("theirs", side.table, listed), key)
    nobody, strangers = np.full(len(side.ids), -1), np.flatnonzero(id_text(listed.cells[key]).notna())
    return Join(side.keys[0], key, nobody, strangers, nobody[:0], listed, (decision,), ())


def _own_key(roster: Table) -> str:
    """The column that tells its students apart: ids before names, and never the numbers of the rows."""
    keys = keys_of(roster)
    headers = [header for header in [*candidates(roster, "user"), *keys] if keys[header].identifies] or list(keys)
    return min(headers, key=lambda header: plain(header) in words("own_name") | words("listed_surname"))


def _with_whole_ids(listed: Table, log: Table) -> Table:
    """Where the judge writes a problem's id in two columns, its list of problems does too."""
    system = system_of(log)
    if "suffix" not in system:
        return listed
    first, second = (name.rpartition(".")[2] for name in (system["columns"]["problem"], system["suffix"]))
    if not {first, second} <= set(listed.cells):
        return listed
    whole = id_text(listed.cells[first]) + id_text(listed.cells[second])
    return replace(listed, cells=listed.cells.assign(**{first: whole}))


def _columns(table: Table, kind: str, joined: Join, choices: Choices, reading: Reading) -> dict[str, str]:
    given, prompts = choices.columns.get(table.file, {}), _FACTS[kind]
    for fact in given.keys() - prompts.keys():
        message = say("The columns of {file} are {facts}.", file=table.name, facts=quoted(prompts))
        raise InputError(message, culprit=("detail_columns", table.file, fact))
    found = {fact: _header_for(table, fact, ("own", "listed"), [joined.theirs]) for fact in prompts}
    named = {fact: given.get(fact) for fact in prompts}
    own = recognise(table, named, prompts=prompts, found=found, option=("detail_columns", table.file))
    for decision in own.decisions:
        reading.decide(*decision)
    return own.columns


def _listed_facts(joined: Join, side: _Side, columns: Mapping[str, str]) -> pd.DataFrame:
    """The facts for each of our ids that the list has, and for each of its own that the log lacks, in its order."""
    is_listed, cells = joined.rows >= 0, joined.table.cells
    ids = side.ids[is_listed].append(pd.Index(id_text(cells[joined.theirs]).iloc[joined.strangers]))
    rows = np.concatenate([joined.rows[is_listed], joined.strangers])
    facts = pd.DataFrame({fact: id_text(cells[header]).array[rows] for fact, header in columns.items()}, index=ids)
    facts = facts.iloc[np.argsort(rows, kind="stable")]
    return facts[~facts.index.duplicated()]


def _report(joined: Join, kind: str, side: _Side, reading: Reading) -> None:
    facts = {"found": int(np.count_nonzero(joined.rows >= 0)), "count": len(side.ids), "file": joined.table.name}
    if kind == "problems":
        note = say_count(
            "{file} has the log's {count} problem.", "{file} has {found:,} of the log's {count:,} problems.", **facts
        )
    else:
        note = say_count(
            "{file} has the log's {count} student.", "{file} has {found:,} of the log's {count:,} students.", **facts
        )
        if len(unlisted := side.ids[joined.rows < 0]):
            reason = Reason(f"not-on-roster/{joined.table.file}", say("not in {file}", file=joined.table.name))
            reading.people[reason] = tuple(unlisted)
    reading.notes.append(note)


def _finished(frame: pd.DataFrame, kind: str) -> pd.DataFrame:
    frame = frame.reindex(columns=list(_FACTS[kind])).astype("str")
    if kind == "students":
        surnames = frame.pop("surname")
        frame["name"] = (frame["name"] + " " + surnames).fillna(frame["name"]).fillna(surnames)
    else:
        frame["rating"] = numbers(frame["rating"]) if is_numeric(frame["rating"], share=0.5) else frame["rating"]
        frame["link"] = frame["link"].where(frame["link"].str.fullmatch(pattern("link").pattern))
    return frame.dropna(axis="columns", how="all").sort_index().rename_axis(_ROLES[kind])
