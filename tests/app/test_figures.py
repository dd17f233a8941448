"""Figures, as plain functions."""

import io
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd

from benchmarks import synthetic
from campuslens.figures.animation import animation
from campuslens.figures.charts import bars
from campuslens.figures.dot import dot_text
from campuslens.figures.gexf import to_gexf
from campuslens.figures.network import Drawable
from campuslens.figures.tree import boxes, tree_svg
from engine import exams
from engine.swarm import SignedNetwork, partition
from tests.support import sample

AWKWARD = '<b>"a" & \\N</b>\x07'


def test_gexf_holds_names_signs_and_communities():
    edges = pd.DataFrame({"source": [AWKWARD, AWKWARD], "target": ["张", "c"], "sign": [1, -1]})
    graph = nx.read_gexf(io.BytesIO(to_gexf(partition(SignedNetwork.from_edges(edges)), ["<x>", "y"])), relabel=True)
    name = AWKWARD[:-1]
    assert dict(graph.nodes(data="community name")) == {name: "<x>", "张": "<x>", "c": "y"}
    assert [graph.edges[name, other]["sign"] for other in ("张", "c")] == [1, -1]


def test_dot_and_svg_keep_text_as_text():
    assert dot_text([AWKWARD, "<4 or >"]) == '<b>"a" &amp; \\\\N</b>\\n<4 or >'
    table = pd.DataFrame({"x": [AWKWARD, "是"] * 30, "y": [1, 1, 1, 2] * 15, "score": [30, 90, 35, 80] * 15})
    study = exams.analyse(table, keep=["x"])
    svg = ElementTree.fromstring(tree_svg(boxes(study, study.outline.branches[0])))
    assert {f"x: {AWKWARD[:-1]}", "x: 是"} <= {text.text for text in svg.findall("{*}text")}


def test_frames_are_real_rounds_and_nodes_do_not_move():
    result = partition(SignedNetwork.from_edges(sample("clubs")))
    frames = animation(Drawable.of(result)).frames
    assert [np.isnan(frame.data[0].x).sum() for frame in frames] == result.curve["best"].tolist()
    assert all(frame.data[1].x is None for frame in frames)


def test_a_large_network_is_drawn_in_under_five_megabytes_and_says_what_it_leaves_out():
    view = Drawable.of(partition(SignedNetwork.from_edges(synthetic.network(60_000)), "memesb", particles=2))
    assert len(animation(view).to_json()) < 5e6
    assert "of the 6,000 nodes" in view.omissions


def test_the_ticks_of_small_shares_differ():
    assert bars(["a"], [0.02], "share", ".1%").layout.xaxis.tickformat == ".2~%"
