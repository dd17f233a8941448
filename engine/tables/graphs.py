"""Pajek, GraphML, GML, GEXF and networkx's own edge lists, as a row for each edge."""

import io
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import ParseError

import pandas as pd

from engine import limits
from engine.errors import InputError
from engine.tables.headers import role_rank
from engine.tables.layout import unique_names
from engine.tables.strings import as_series, trimmed
from engine.wording import say

if TYPE_CHECKING:
    import networkx as nx

_SIGNATURES = {
    "Pajek": rb"(?i)(%[^\n]*\s+)*+\*(network|vertices)\b",
    "GraphML": rb"(?s)(<[?!].*)?<graphml\b",
    "GEXF": rb"(?s)(<[?!].*)?<gexf\b",
    "GML": rb"((#|Creator\b|Version\b)[^\n]*\s+)*+graph\s*\[",
    "networkx": rb"(#[^\n]*\s+)*+[^\n{\",;\t]+[ ,;\t][^\n{\",;\t]+[ ,;\t]\{('[^\n]*)?\}\r?(\n|$)",
}
_OUT_OF_SHAPE = (ParseError, ValueError, TypeError, LookupError, AttributeError, StopIteration, RecursionError)


def graph_format(text: bytes) -> str | None:
    return next((name for name, start in _SIGNATURES.items() if re.match(start, text[:4000].lstrip())), None)


def read_graph(text: bytes, form: str) -> pd.DataFrame:
    """Source, target, sign and whatever else the edges carry. A node without edges is a row without a target."""
    import networkx as nx  # Slow to import, and seldom needed.

    limits.GRAPH_MEGABYTES.check(len(text) / limits.MEGABYTE)
    readers: dict[str, Callable[[str], nx.Graph]] = {
        "Pajek": lambda text: nx.parse_pajek(_pajek_lines(text)),
        "GraphML": nx.parse_graphml,
        "networkx": _with_attributes,
        "GEXF": lambda text: nx.read_gexf(io.StringIO(text)),
        # A pair may be listed twice, and that is for the loader to settle.
        "GML": lambda text: nx.parse_gml(re.sub(r"(?<=\bgraph)\s*\[", " [ multigraph 1 ", text, count=1), label=None),
    }
    try:
        graph = readers[form](text.decode().lstrip())
    except InputError:
        raise
    except (nx.NetworkXException, *_OUT_OF_SHAPE) as error:
        message = say(
            "This {form} file is cut off or damaged. Export it again, or as a list of edges in CSV.", form=form
        )
        raise InputError(message) from error
    return _edge_list(graph)


def _with_attributes(text: str) -> "nx.Graph":
    """Lines such as `a b {'weight': 1}`, where NumPy may have written the 1 as `np.int64(1)`."""
    import networkx as nx

    lines = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", text).splitlines()
    separator = next(line for line in lines if "{" in line and not line.startswith("#")).partition("{")[0][-1]
    if any(line.count(separator, 0, line.find("{")) != 2 for line in lines if line.strip() and line[0] != "#"):
        raise InputError(say("Its nodes cannot be told apart. Write it again with a tab as the delimiter."))
    return nx.parse_edgelist(lines, delimiter=separator, create_using=nx.MultiGraph)


def _pajek_lines(text: str) -> list[str]:
    """The file as networkx needs it: every vertex listed, one section of edges, and no comments."""
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.lstrip().startswith("%")]
    sections: list[tuple[list[str], list[str]]] = []
    for line in lines:
        if line.startswith("*"):
            sections.append((line.lower().split(), []))
        else:
            sections[-1][1].append(line)
    words, listed = next(section for section in sections if section[0][0] == "*vertices")
    limits.ROWS.check(count := int(words[1]))
    labelled = {line.split()[0]: line for line in listed if len(line.split()) > 1}
    vertices = [labelled.get(str(number), f"{number} {number}") for number in range(1, count + 1)]
    edges = [edge for words, rows in sections for edge in _pajek_edges(words[0], rows)]
    return [f"*vertices {count}", *vertices, "*arcs", *edges]


def _pajek_edges(section: str, rows: list[str]) -> list[str]:
    cells = [row.split() for row in rows]
    if section in ("*edges", "*arcs"):
        # networkx would pass over a weight that it cannot read.
        return [f"{row[0]} {row[1]} {float(row[2]) if row[2:] else 1}" for row in cells]
    if section in ("*edgeslist", "*arcslist"):
        return [f"{row[0]} {other} 1" for row in cells for other in row[1:]]
    if section == "*matrix":
        entries = ((first, second, cell) for first, row in enumerate(cells, 1) for second, cell in enumerate(row, 1))
        return [f"{first} {second} {cell}" for first, second, cell in entries if float(cell)]
    return []


def _edge_list(graph: "nx.Graph") -> pd.DataFrame:
    labels = {node: str(facts.get("label") or facts.get("name") or node) for node, facts in graph.nodes(data=True)}
    names = labels if len(set(labels.values())) == len(labels) else {node: str(node) for node in graph}
    edges = list(graph.edges(data=True))
    facts = pd.DataFrame([_scalars(graph.graph.get("edge_default", {}) | facts) for *_, facts in edges], dtype=object)
    if "weight" in facts:
        facts["weight"] = facts["weight"].fillna(1)  # These formats leave out a weight of 1.
    ranks = {header: rank for header in facts if (rank := role_rank(header, "sign"))}
    facts = facts[sorted(facts, key=lambda header: (header not in ranks, ranks.get(header, ())))]
    headers = ["source", "target", *(["sign", *facts.columns[1:]] if ranks else facts.columns)]
    ends: list[tuple[str, str | None]] = [(names[first], names[second]) for first, second, _ in edges]
    ends += [(names[node], None) for node, degree in graph.degree if not degree]
    cells = pd.concat([pd.DataFrame(ends, columns=["source", "target"], dtype=object), facts], axis="columns")
    return cells.set_axis(unique_names(headers), axis="columns").apply(lambda column: as_series(trimmed(column)))


def _scalars(facts: dict[Any, Any]) -> dict[str, Any]:
    return {str(name): value for name, value in facts.items() if name != "id" and not isinstance(value, dict | list)}
