"""What a table that was put together says of the files and sheets that went into it, or did not."""

from collections.abc import Sequence
from dataclasses import replace

from engine.errors import InputError, Question
from engine.tables.account import Decision
from engine.tables.joins import Join
from engine.tables.kinds import kind_of, refusal
from engine.tables.layout import header_decision, header_doubt
from engine.tables.personal import without_names
from engine.tables.table import Book, Table
from engine.wording import say, together


def odd_one_out(odd: Sequence[Table], rest: Sequence[Table]) -> InputError:
    """The later of two kinds of table is the odd one, unless more files are of that kind."""
    if len(odd) > len(rest):
        odd, rest = rest, odd
    message = say(
        "Remove {odd}, which does not belong with {rest}: "
        "it is neither more of the same table, nor a table with one row for each of the same people.",
        odd=together((table.name for table in odd), ", "),
        rest=together((table.name for table in rest[:8]), ", "),
    )
    return refusal(odd[0], kind_of(rest[0]), message)


def left_out(table: Table) -> str:
    return say("Left out, as it holds notes, statistics or another kind of table: {table}.", table=table.name)


def of_files(whole: Table, tables: Sequence[Table], members: Sequence[Table], joins: Sequence[Join]) -> Table:
    """The whole, with the decisions about all `tables`, and named after the `members` that it needs."""
    decisions = [each for table in tables for each in table.decisions] + [
        each for join in joins for each in join.decisions
    ]
    name = together((table.name for table in members[:4]), ", ") if len(members) <= 4 else _many_files(members)
    people = tuple(person for table in tables for person in table.people)
    whole = replace(whole, name=name, decisions=tuple(decisions), book=None, people=people)
    return without_names(whole, tables, [table.file for table in tables])


def _many_files(tables: Sequence[Table]) -> str:
    return say("{first} and {count:,} more files", first=tables[0].name, count=len(tables) - 1)


def of_sheets(
    whole: Table, file: Table, book: Book, members: Sequence[Table], joins: Sequence[Join], notes: Sequence[str]
) -> Table:
    """The whole, under the workbook's name, with the decisions about its sheets."""
    used = [name for name in book.names if any(name == member.sheet for member in members)]
    read = [name for name in book.names if name in (*used, *book.apart)]
    if row := book.doubts.get(str(whole.sheet)):
        raise header_doubt(whole.cells.iloc[0].dropna(), row, file.file)
    decisions = [header_decision(whole.header_row or 0, file.file)]
    if len(book.names) > 1:
        question = Question("sheet", say("Sheets"), {name: name for name in book.names}, several=True, file=file.file)
        summary = say("{used} of {all} sheets", used=len(read), all=len(book.names))
        decisions.insert(0, Decision(question, read, summary))
    keys = (each for join in joins for each in join.decisions)
    decisions += [each._replace(question=replace(each.question, file=file.file)) for each in keys]
    whole = replace(
        whole,
        name=file.name,
        file=file.file,
        sheet=used[0],
        sheets=book.names,
        decisions=tuple(decisions),
        notes=(*whole.notes, *notes, *book.notes),
        book=book,
    )
    return without_names(whole, members, [str(member.sheet) for member in members], book.names)
