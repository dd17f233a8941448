"""What is shown beside a problem's id: its title, tags, rating and link."""

from collections.abc import Iterable
from urllib.parse import quote

import pandas as pd

from engine.errors import InputError
from engine.judge.submissions import Submissions
from engine.tables.words import pattern
from engine.wording import quoted, say

_PLACE = "{problem}"
EXAMPLE_PATTERN = "https://judge.example/p/{problem}"


def problem_ids(log: Submissions) -> pd.Index:
    """Those that were tried, and those that a list of problems adds."""
    return log.problems.index.union(log.attempts.problems.categories)


def catalogue(log: Submissions, link_pattern: str = "") -> pd.DataFrame:
    """By id, the facts that some file gives. The pattern makes a link for each problem that has none."""
    facts = log.problems.reindex(problem_ids(log)).rename_axis("problem")
    if not (link_pattern := link_pattern.strip()):
        return facts
    if _PLACE not in link_pattern or not pattern("link").fullmatch(link_pattern.replace(_PLACE, "1")):
        message = say(
            "A link pattern starts with http:// or https:// and holds {place}, as in {example}.",
            place=_PLACE,
            example=EXAMPLE_PATTERN,
        )
        raise InputError(message, culprit=("link_pattern",))
    links = pd.Series([link_pattern.replace(_PLACE, quote(each, safe="")) for each in facts.index], facts.index, "str")
    return facts.assign(link=facts["link"].fillna(links) if "link" in facts else links)


def labels(facts: pd.DataFrame, ids: Iterable[str], column: str = "title") -> dict[str, str]:
    """Each id with its title, or with another `column` such as a student's name.

    >>> labels(pd.DataFrame({"title": {"P1": "Sums"}}), ["P1", "P2"])
    {'P1': 'P1 Sums', 'P2': 'P2'}
    """
    known = facts[column].dropna().to_dict() if column in facts else {}
    return {each: each if known.get(each, each) == each else f"{each} {known[each]}" for each in ids}


def in_a_sentence(facts: pd.DataFrame, problem: str) -> str:
    """With its title in quotes, which keep it apart from the words around it.

    >>> in_a_sentence(pd.DataFrame({"title": {"P1": "Sums"}}), "P1")
    'P1 “Sums”'
    """
    title = facts["title"].get(problem) if "title" in facts else None
    if pd.isna(title) or title == problem:
        return problem
    return say("{problem} {title}", problem=problem, title=quoted([title]))
