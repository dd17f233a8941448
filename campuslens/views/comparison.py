"""Recommenders side by side, for the studies that have some."""

from collections.abc import Mapping

import pandas as pd

from campuslens.canvas import Canvas, Column
from campuslens.figures import charts
from engine.ranking.metrics import DEFAULT
from engine.wording import say

MEASURES = {"precision": say("Precision"), "recall": say("Recall"), "hit_rate": say("Hit rate")}


def compared(out: Canvas, scores: pd.DataFrame, measure: str, measures: Mapping[str, str], key: str) -> None:
    out.chart(charts.comparison(scores, "method", measure, measures[measure], scores["id"] == DEFAULT.id), key)
    columns = {name: Column(label, ".3f" if name == "f1" else ".1%") for name, label in measures.items()}
    out.table(scores, {"method": say("Method"), **columns})
