"""What a table's headers say."""

import re
from collections.abc import Collection

from engine.errors import InputError
from engine.tables.table import Table
from engine.tables.words import ROLE_HEADERS, plain, vocabulary
from engine.wording import quoted, say

_ROLE_PATTERNS = vocabulary("role_patterns")


def find_column(table: Table, name: str) -> str:
    """The header that a user means, in any case or spacing."""
    headers = list(table.cells.columns)
    matches = [name] if name in headers else [header for header in headers if plain(header) == plain(name)]
    if not matches:
        raise InputError(
            say(
                "There is no column {column} in {table}. It has {headers}.",
                column=quoted([name]),
                table=table.name,
                headers=quoted(headers),
            )
        )
    return matches[0]


def role_rank(header: str, role: str) -> tuple[bool, int, int] | None:
    """How well a header names a role, the lower the better; None if it does not."""
    # "User (id)", "2、学号" and "submission.user" all name a role.
    unadorned = re.sub(r"^\d+\s*[、.]|[(（\[].*", "", header)
    forms = map(plain, [header, unadorned, header.rpartition(".")[2], header.partition(".")[0]])
    words = ROLE_HEADERS[role]
    ranks = [(loose > 0, words.index(form), loose) for loose, form in enumerate(forms) if form in words]
    if not ranks and role in _ROLE_PATTERNS and re.search(_ROLE_PATTERNS[role], plain(header)):
        return True, len(words), 0
    return min(ranks, default=None)


def candidates(table: Table, role: str, taken: Collection[str] = ()) -> list[str]:
    """The columns that a role's headers point to, likeliest first, without empty ones."""
    ranks = {header: rank for header in table.cells if header not in taken and (rank := role_rank(header, role))}
    return [header for header in sorted(ranks, key=ranks.__getitem__) if table.cells[header].notna().any()]


def column_choices(table: Table) -> dict[str, str]:
    """The columns as a question offers them."""
    return {header: header for header in table.cells}
