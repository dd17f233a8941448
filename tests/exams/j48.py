"""Weka's J48 as an oracle."""

import re
import shutil
import subprocess

import pytest

from benchmarks.weka import JAR, arff
from engine.tree.export import to_text
from tests.support import need

_COUNTS = re.compile(r" \(([\d.]+)(?:/([\d.]+))?\)$", re.MULTILINE)


def assert_same_tree(tree, text):
    """The same tests and classes, and the same weights but for the rounding of a last digit."""
    ours = to_text(tree)
    assert _COUNTS.sub("", ours) == _COUNTS.sub("", text)
    weights = [[float(each or 0) for pair in _COUNTS.findall(tree) for each in pair] for tree in (ours, text)]
    assert weights[0] == pytest.approx(weights[1], abs=0.0101)


def run_j48(table, folder, confidence, min_leaf):
    """J48's tree as text, and its prediction for each training row."""
    need(JAR.exists() and shutil.which("java"), "Weka is not installed")
    path = folder / "table.arff"
    path.write_text(arff(table))
    command = [
        "java",
        "-cp",
        JAR,
        "weka.classifiers.trees.J48",
        "-C",
        str(confidence),
        "-M",
        str(min_leaf),
        "-t",
        path,
        "-T",
        path,
    ]
    text, listing = (
        subprocess.run([*command, *more], capture_output=True, text=True, check=True).stdout
        for more in ([], ["-p", "0"])
    )
    tree = text.split("------------------")[1].split("Number of Leaves")[0].strip()
    return tree, re.findall(r"^\s*\d+\s+\d+:\S+\s+\d+:(\S+)", listing, re.MULTILINE)
