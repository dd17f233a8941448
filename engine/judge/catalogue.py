"""What is shown beside a problem's id: its title, tags, rating and link."""

import re
from collections.abc import Iterable
from urllib.parse import quote

import pandas as pd

from engine.errors import InputError
from engine.judge.submissions import Submissions
from engine.tables.words import pattern
from engine.wording import quoted, say

_PLACES = re.compile(r"\{(problem|contest|index)\}")
EXAMPLE_PATTERN = "https://judge.example/p/{problem}"


def problem_ids(log: Submissions) -> pd.Index:
    """Those that were tried, and those that a list of problems adds."""
    return log.problems.index.union(log.attempts.problems.categories)


def catalogue(log: Submissions, link_pattern: str = "") -> pd.DataFrame:
    """By id, the facts that some file gives. The pattern makes a link for each problem that has none."""
    facts = log.problems.reindex(problem_ids(log)).rename_axis("problem")
    if not (link_pattern := link_pattern.strip()):
        return facts
    links = _links(facts.index, link_pattern)
    return facts.assign(link=facts["link"].fillna(links) if "link" in facts else links)


def _links(ids: pd.Index, link_pattern: str) -> pd.Series:
    """Missing where the pattern asks for the parts of an id that has none.

    >>> _links(pd.Index(["4:A", "1907G2", "sums"]), "https://judge.example/{contest}/{index}").tolist()
    ['https://judge.example/4/A', 'https://judge.example/1907/G2', nan]
    """
    wanted = set(_PLACES.findall(link_pattern))
    if not (wanted and pattern("link").fullmatch(_PLACES.sub("1", link_pattern))):
        message = say(
            "A link pattern starts with http:// or https:// and holds {place}, as in {example}.",
            place="{problem}",
            example=EXAMPLE_PATTERN,
        )
        raise InputError(message, culprit=("link_pattern",))

    def link(problem: str) -> str | None:
        parts = pattern("contest_and_index").fullmatch(problem)
        places = {"problem": quote(problem, safe=":")} | (parts.groupdict() if parts else {})
        return link_pattern.format_map(places) if wanted <= places.keys() else None

    return pd.Series(map(link, ids), ids, "str")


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
