"""Whether classes or terms differ by more than chance: each from the others, and all among themselves."""

import numpy as np
import pandas as pd
from scipy import stats

LEVEL = 0.05
FEWEST = 5
"""A group with fewer students is shown, and not tested."""


def against_the_rest(values: pd.Series, groups: pd.Series, people: pd.Series) -> pd.DataFrame:
    """For each group that can be tested: its mean as `own`, the mean of all the `others`, and a p-value, `p`.

    That is the larger of two, so a difference must pass both tests. Welch's allows for a group with a spread of its
    own, but is fooled by a small one whose marks happen to be alike, or who all passed. The other asks how far a group
    of that size would stray if students were dealt at random.
    """
    rows = _rows(values, groups, people)
    own, others = _sides(rows)
    is_tested = (own["students"] >= FEWEST) & (others["students"] >= FEWEST)
    own, others = own[is_tested], others[is_tested]
    difference = (own["mean"] - others["mean"]).abs().round(9)
    effect = _effect_of_repeats(rows, own, others)

    dealt = rows["value"].var() * (1 / own["rows"] + 1 / others["rows"])
    by_dealing = 2 * stats.norm.sf(difference / np.sqrt(effect * dealt))
    ours, theirs = (side["squares"] / (side["rows"] - 1) / side["rows"] for side in (own, others))
    freedom = (ours + theirs) ** 2 / (ours**2 / (own["students"] - 1) + theirs**2 / (others["students"] - 1))
    by_welch = 2 * stats.t.sf(
        difference / np.sqrt(effect * (ours + theirs)), freedom.clip(upper=rows["person"].nunique() - 1)
    )
    p_values = np.where(difference > 0, np.fmax(by_dealing, by_welch), 1.0)
    return pd.DataFrame({"own": own["mean"], "others": others["mean"], "p": p_values})


def among_all(values: pd.Series, groups: pd.Series, people: pd.Series) -> float:
    """The p-value of the spread among three or more groups that can be tested; 1 where there are fewer.

    Again it is the larger of two: Brown and Forsythe's analysis of variance, and that of dealing students at random.
    """
    rows = _rows(values, groups, people)
    rows = rows[rows.groupby("group")["person"].transform("nunique") >= FEWEST]
    if rows["group"].nunique() < 3 or rows["value"].nunique() < 2:
        return 1.0
    own, others = _sides(rows)
    outside, freedom = 1 - own["rows"] / len(rows), len(own) - 1
    effect = np.average(_effect_of_repeats(rows, own, others), weights=outside)
    between = own["rows"] @ (own["mean"] - rows["value"].mean()) ** 2 / effect
    by_dealing = stats.chi2.sf(between / rows["value"].var(), freedom)
    within = outside * own["squares"] / (own["rows"] - 1)
    if within.sum() < 1e-12:
        return float(by_dealing)
    within_freedom = within.sum() ** 2 / (within**2 / (own["students"] - 1)).sum()
    return float(max(by_dealing, stats.f.sf(between / within.sum(), freedom, within_freedom)))


def _rows(values: pd.Series, groups: pd.Series, people: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"value": values, "group": groups.astype("str"), "person": people}).dropna()


def _sides(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Inside and outside each group: rows, students, the mean, and the sum of squares around it."""
    values, by_group = rows["value"], rows.groupby("group")
    sizes, means = by_group.size(), by_group["value"].mean()
    squares = by_group["value"].var(ddof=0) * sizes
    own = pd.DataFrame({"rows": sizes, "students": by_group["person"].nunique(), "mean": means, "squares": squares})

    rest = len(rows) - sizes
    rest_means = (values.sum() - means * sizes) / rest
    between = sizes * rest / max(len(rows), 1) * (means - rest_means) ** 2
    is_nowhere_else = rows.groupby("person")["group"].transform("nunique") == 1
    students = rows["person"].nunique() - rows["person"].where(is_nowhere_else).groupby(rows["group"]).nunique()
    rest_squares = (values.var(ddof=0) * len(rows) - squares - between).clip(lower=0)
    return own, pd.DataFrame({"rows": rest, "students": students, "mean": rest_means, "squares": rest_squares})


def _effect_of_repeats(rows: pd.DataFrame, own: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    """By how much students' repeats change the variance of each difference: up within a side, down across the two.

    It is the sum of squares of each student's pull on the difference, over that of each row's. Every student is
    first taken to be outside the group, and then those who have rows in it are put right.
    """
    if rows["person"].is_unique:
        return pd.Series(1.0, own.index)
    whole = rows.groupby("person")["value"].agg(["sum", "size"])
    sums, sizes, means = whole["sum"], whole["size"], others["mean"]
    as_outsiders = (sums @ sums - 2 * means * (sums @ sizes) + means**2 * (sizes @ sizes)) / others["rows"] ** 2

    inside = rows[rows["group"].isin(own.index)].groupby(["group", "person"])["value"].agg(["sum", "size"])
    groups = inside.index.get_level_values("group")
    everywhere = whole.loc[inside.index.get_level_values("person")].set_axis(inside.index)

    def pull(cells: pd.DataFrame, side: pd.DataFrame) -> pd.Series:
        mean, size = side.loc[groups, ["mean", "rows"]].to_numpy().T
        return (cells["sum"] - cells["size"] * mean) / size

    change = (pull(inside, own) - pull(everywhere - inside, others)) ** 2 - pull(everywhere, others) ** 2
    by_row = own["squares"] / own["rows"] ** 2 + others["squares"] / others["rows"] ** 2
    return ((as_outsiders + change.groupby(groups).sum()) / by_row.where(by_row > 1e-12)).fillna(1).clip(lower=1e-9)


def beyond_chance(p_values: np.ndarray) -> np.ndarray:
    """Holm's method: where no group differs, any is said to in at most one file in twenty.

    >>> beyond_chance(np.array([0.04, 0.001, 0.03])).tolist()
    [False, True, False]
    """
    order = np.argsort(p_values, kind="stable")
    passes = np.logical_and.accumulate(p_values[order] <= LEVEL / np.arange(len(order), 0, -1))
    return passes[np.argsort(order)]
