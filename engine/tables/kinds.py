"""What kind of table a file holds, so that a refusal can say so."""

from engine.errors import InputError, Question
from engine.tables.headers import candidates
from engine.tables.table import Table
from engine.tables.words import stock_message, vocabulary
from engine.wording import together

KINDS = vocabulary("kinds")
_LONG = 20


class OtherKind(InputError):
    """The file looks like another kind of table than was wanted. `kind` is that kind's id."""

    kind: str


def kind_of(table: Table) -> str | None:
    """One of "log", "loans", "network" and "marks", if the table tells."""
    return next((kind for kind in KINDS if _is_of(table, kind)), None)


def refusal(table: Table, expected: str | None, message: str, question: Question | None = None) -> InputError:
    """An error that also says what the table looks like, unless it may be of the expected kind."""
    kind = kind_of(table)
    if kind is None or kind == expected:
        return InputError(message, question)
    error = OtherKind(together([message, stock_message(KINDS[kind]["looks"])]), question)
    error.kind = kind
    return error


def _is_of(table: Table, kind: str) -> bool:
    headers = {role: candidates(table, role) for role in KINDS[kind]["roles"]}
    if not all(headers.values()):
        return False
    repeated = KINDS[kind].get("repeats")
    return not repeated or len(table.cells) < _LONG or not table.cells[headers[repeated][0]].is_unique
