"""Pictures of association rules."""

from collections.abc import Iterable, Mapping

import graphviz
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from campuslens.figures.dot import dot_text, left_to_right
from campuslens.figures.style import GREY, figure, plotly_text, wrapped
from engine.wording import say

MOST_POINTS = 3_000
_EACH_WAY = 7
_MATRIX_SIDE = 24


def left_side(problems: Iterable[str], labels: Mapping[str, str]) -> str:
    return " + ".join(labels[problem] for problem in problems)


def rule_scatter(rules: pd.DataFrame, labels: Mapping[str, str]) -> go.Figure:
    """Support against confidence. Of very many rules, an even sample is drawn."""
    shown = rules.iloc[:: -(-len(rules) // MOST_POINTS)]
    marker = {"color": shown["lift"], "colorscale": "Cividis", "colorbar": {"title": say("Lift"), "thickness": 12}}
    marker |= {"size": 7, "opacity": 0.8, "line": {"width": 0.5, "color": GREY}}
    points = go.Scatter(
        x=shown["support"],
        y=shown["confidence"],
        mode="markers",
        marker=marker,
        hovertext=_written(shown, labels),
        hoverinfo="text",
    )
    return figure(points, xaxis_title=say("Support"), yaxis_title=say("Confidence"))


def _written(rules: pd.DataFrame, labels: Mapping[str, str]) -> list[str]:
    sides = zip(rules["left"], rules["right"], strict=True)
    return [plotly_text(f"{left_side(left, labels)} → {labels[right]}", 70) for left, right in sides]


def strongest_block(rules: pd.DataFrame) -> pd.DataFrame:
    """The rules between the first right sides to appear, and the first left sides that lead to those."""
    rules = rules[rules["right"].isin(rules["right"].unique()[:_MATRIX_SIDE])]
    return rules[pd.factorize(rules["left"])[0] < _MATRIX_SIDE]


def rule_matrix(rules: pd.DataFrame, measure: str, title: str, labels: Mapping[str, str]) -> go.Figure:
    """Left sides by right sides, ordered so that problems that go together show as a block."""
    (rows, lefts), (columns, rights) = pd.factorize(rules["left"]), pd.factorize(rules["right"])
    links = csr_array((np.ones(len(rules)), (rows, len(lefts) + columns)), shape=(len(lefts) + len(rights),) * 2)
    order = reverse_cuthill_mckee(links)
    lefts, rights = lefts[order[order < len(lefts)]], rights[order[order >= len(lefts)] - len(lefts)]
    rows, columns = lefts.get_indexer(rules["left"]), rights.get_indexer(rules["right"])
    values, names = np.full((len(lefts), len(rights)), np.nan), np.full((len(lefts), len(rights)), "", object)
    values[rows, columns], names[rows, columns] = rules[measure], _written(rules, labels)
    squares = go.Heatmap(z=values, text=names, colorscale="Cividis", xgap=1, ygap=1, hoverongaps=False)
    squares.update(
        colorbar={"title": title, "thickness": 12}, hovertemplate="%{text}<br><b>%{z:.3~g}</b><extra></extra>"
    )
    drawn = figure(squares, height=220 + 20 * len(lefts))
    for update, sides, name in (
        (drawn.update_yaxes, [left_side(left, labels) for left in lefts], say("If solved")),
        (drawn.update_xaxes, [labels[right] for right in rights], say("Then")),
    ):
        ticks = [plotly_text(wrapped(side, 44, most_lines=1)[0]) for side in sides]
        update(title=name, tickvals=np.arange(len(sides)), ticktext=ticks, showgrid=False, zeroline=False)
    return drawn.update_yaxes(autorange="reversed").update_xaxes(tickangle=-45)


def rule_graph(rules: pd.DataFrame, problem: str, labels: Mapping[str, str]) -> graphviz.Digraph:
    """The strongest rules that lead to a problem, and those that lead on from it, with their confidence."""
    graph = left_to_right()
    graph.node("centre", dot_text(wrapped(labels[problem], 24)), fillcolor="#F5D58F")
    single = rules[rules["left"].map(len) == 1]
    into = single if (single["right"] == problem).any() else rules
    for number, rule in enumerate(into[into["right"] == problem].head(_EACH_WAY).itertuples()):
        graph.node(f"in{number}", dot_text(wrapped(left_side(rule.left, labels), 24)), fillcolor="#DCEBF7")
        graph.edge(f"in{number}", "centre", f" {rule.confidence:.0%} ")
    for number, rule in enumerate(single[single["left"].str[0] == problem].head(_EACH_WAY).itertuples()):
        graph.node(f"out{number}", dot_text(wrapped(labels[rule.right], 24)), fillcolor="#DCEBF7")
        graph.edge("centre", f"out{number}", f" {rule.confidence:.0%} ")
    return graph
