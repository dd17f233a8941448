"""The names that a user gives to groups."""

from collections.abc import Mapping

import pandas as pd


def renamed(groups: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """`describe`'s table with other names, each given under its group's `key`."""
    return groups.assign(name=groups["key"].map(dict(names)).fillna(groups["name"]))


def numbered(table: pd.DataFrame, groups: pd.DataFrame) -> pd.DataFrame:
    """A table for people: in place of `community`, the `group_number` from 1 and the `group`'s name."""
    community = table["community"].astype("Int64")
    shown = table.drop(columns=["group_number", "group"], errors="ignore")
    place = shown.columns.tolist().index("community")
    shown.insert(place, "group", community.map(groups["name"]).astype("str"))
    shown.insert(place, "group_number", community + 1)
    return shown.drop(columns="community")
