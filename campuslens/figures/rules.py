"""Pictures of association rules."""

import graphviz
import pandas as pd
import plotly.graph_objects as go

from campuslens.figures.dot import dot_text, left_to_right
from campuslens.figures.style import GREY, figure, plotly_text, wrapped
from engine.wording import say

MOST_POINTS = 3_000
_EACH_WAY = 7


def rule_scatter(rules: pd.DataFrame) -> go.Figure:
    """Support against confidence. Of very many rules, an even sample is drawn."""
    shown = rules.iloc[:: -(-len(rules) // MOST_POINTS)]
    names = [
        plotly_text(f"{' + '.join(left)} → {right}") for left, right in zip(shown["left"], shown["right"], strict=True)
    ]
    marker = {"color": shown["lift"], "colorscale": "Cividis", "colorbar": {"title": say("Lift"), "thickness": 12}}
    marker |= {"size": 7, "opacity": 0.8, "line": {"width": 0.5, "color": GREY}}
    points = go.Scatter(
        x=shown["support"],
        y=shown["confidence"],
        mode="markers",
        marker=marker,
        hovertext=names,
        hoverinfo="text",
    )
    return figure(points, xaxis_title=say("Support"), yaxis_title=say("Confidence"))


def rule_graph(rules: pd.DataFrame, problem: str) -> graphviz.Digraph:
    """The strongest rules that lead to a problem, and those that lead on from it, with their confidence."""
    graph = left_to_right()
    graph.node("centre", dot_text(wrapped(problem, 24)), fillcolor="#F5D58F")
    single = rules[rules["left"].map(len) == 1]
    into = single if (single["right"] == problem).any() else rules
    for number, rule in enumerate(into[into["right"] == problem].head(_EACH_WAY).itertuples()):
        graph.node(f"in{number}", dot_text(wrapped(" + ".join(rule.left), 24)), fillcolor="#DCEBF7")
        graph.edge(f"in{number}", "centre", f" {rule.confidence:.0%} ")
    for number, rule in enumerate(single[single["left"].str[0] == problem].head(_EACH_WAY).itertuples()):
        graph.node(f"out{number}", dot_text(wrapped(rule.right, 24)), fillcolor="#DCEBF7")
        graph.edge("centre", f"out{number}", f" {rule.confidence:.0%} ")
    return graph
