"""Recommenders side by side."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from campuslens.figures import charts
from campuslens.widgets import results
from engine.ranking.metrics import DEFAULT


def comparison_chart(scores: pd.DataFrame, measure: str, measures: Mapping[str, str], key: str) -> None:
    results.chart(charts.comparison(scores, "method", measure, measures[measure], scores["method"] == DEFAULT), key)


def comparison_table(scores: pd.DataFrame, measures: Mapping[str, str]) -> None:
    columns = {name: st.column_config.NumberColumn(label, format="%.3f") for name, label in measures.items()}
    results.table(scores[["method", *measures]], **columns)
