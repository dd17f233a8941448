"""The names of groups: ours, and those that a user gives."""

from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from engine.errors import InputError
from engine.library.likeness import same_groups
from engine.tables.words import plain
from engine.wording import quoted, say, together

_LONGEST = 44


def default_names(labels: Sequence[Sequence[str]], mixed: Collection[int] = ()) -> list[str]:
    """A different name for each group, from the labels that describe it, best first.

    The `mixed` groups are those whose best labels fit only a few of the members, or a small part of their loans.

    >>> default_names([["law", "Tax"], ["Tax", "Law", "Trusts"], [], ["Art"]], mixed=[3])
    ['Law · Tax', 'Tax · Trusts', 'Group 3', 'Mixed: Art']
    """
    names: list[str] = []
    taken = set()
    for number, own in enumerate(labels, 1):
        own = [_capitalised(label) for label in own]
        choices = [_fitted(own[0], second) for second in own[1:] or own]
        unused = [parts for parts in choices if frozenset(map(plain, parts)) not in taken]
        parts = (unused or choices or [[say("Group {number}", number=number)]])[0]
        taken.add(frozenset(map(plain, parts)))
        name = together(parts, " · ")
        names.append(say("Mixed: {subjects}", subjects=name) if number - 1 in mixed else name)
    return _distinct(names)


def _capitalised(label: str) -> str:
    """Some catalogues shout. A short word in capitals may be an acronym."""
    is_shouted = label.isupper() and label.isascii() and label.replace(" ", "").isalpha() and len(label) > 4
    return label.capitalize() if is_shouted else label[:1].upper() + label[1:]


def _fitted(first: str, second: str) -> list[str]:
    if first != second and len(first) + len(second) + 3 <= _LONGEST:
        return [first, second]
    return [first if len(first) <= _LONGEST else first[: _LONGEST - 1] + "…"]


def _distinct(names: Sequence[str]) -> list[str]:
    """A name that an earlier group has gets its own group's number."""
    kept: list[str] = []
    for number, name in enumerate(names, 1):
        while name in kept:
            name = say("{name} ({number})", name=name, number=number)
        kept.append(name)
    return kept


def renamed(groups: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """`describe`'s table with other names, each under a group's `key`, from these loans or from earlier ones.

    A name goes to the group that is plainly the one that it was given to, and is passed over if there is none.
    """
    if wrong := [name for name in names.values() if not isinstance(name, str)]:
        raise InputError(say("A group's name must be text, not {names}.", names=quoted(wrong)))
    given = [" ".join(names.get(key, "").split()) for key in same_groups(groups["key"], names)]
    return groups.assign(name=_distinct([own or ours for own, ours in zip(given, groups["name"], strict=True)]))


def numbered(table: pd.DataFrame, groups: pd.DataFrame) -> pd.DataFrame:
    """A table for people: in place of `community`, the `group_number` from 1 and the `group`'s name."""
    community = table["community"].astype("Int64")
    shown = table.drop(columns=["group_number", "group"], errors="ignore")
    place = shown.columns.tolist().index("community")
    shown.insert(place, "group", community.map(groups["name"]).astype("str"))
    shown.insert(place, "group_number", community + 1)
    return shown.drop(columns="community")
