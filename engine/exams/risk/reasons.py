"""Why a student is at risk: their own values beside those of students who passed."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.exams.gradebook.activity import LABELS, NO_REASONS, is_activity
from engine.exams.gradebook.headers import says
from engine.exams.phrases import percent
from engine.exams.risk.model import RiskModel
from engine.progress import Progress, portion
from engine.wording import say

_MOST_REASONS, _FEWEST_REASONS = 3, 2
_TRIED_COLUMNS, _TRIED_STUDENTS = 8, 2_000
CHANGEABLE, OTHER, BACKGROUND = range(3)


class Gap(NamedTuple):
    """One reason. `usual` is the median of those who passed; or the answer that marks them out, with its `share`."""

    column: str
    label: str
    kind: int
    own: Any
    usual: Any
    share: float | None

    @property
    def values(self) -> tuple[str, str]:
        """The student's own and the usual one, as they are written."""
        if self.share is not None:
            return str(self.own), say("{usual}, for {share} of them", usual=self.usual, share=percent(self.share))
        if np.isnan(self.own):
            return say("none recorded"), _rounded(self.usual, 2)
        places = next((places for places in (2, 4) if round(self.own, places) != round(self.usual, places)), 8)
        return _rounded(self.own, places), _rounded(self.usual, places)

    @property
    def text(self) -> str:
        """
        >>> Gap("Homework", "Homework", CHANGEABLE, 55.0, 82.0, None).text
        'Homework 55, against 82'
        """
        own, usual = self.values
        if self.share is not None:
            facts = {"column": self.label, "own": own, "usual": self.usual, "share": percent(self.share)}
            if self.label.endswith(("?", "？")):
                return say("{column} {own}, against {usual} for {share} of those who passed", **facts)
            return say("{column}: {own}, against {usual} for {share} of those who passed", **facts)
        if np.isnan(self.own):
            return say("{column}: none recorded, against {usual}", column=self.label, usual=usual)
        return say("{column} {own}, against {usual}", column=self.label, own=own, usual=usual)


def _rounded(value: float, places: int) -> str:
    return np.format_float_positional(round(value, places) + 0.0, trim="-")


def reasons_for(
    model: RiskModel, values: pd.DataFrame, risks: np.ndarray, silent_on: list[str], progress: Progress
) -> Iterator[tuple[Gap, ...]]:
    """Up to three for each student, among the columns in which they stand worse than those who passed.

    Those at most risk have each such column put right in turn, and keep the ones that lower their risk most.
    For the rest of a very large class, what each column says by itself stands in for that.
    """
    templates = _templates(model, silent_on)
    if not templates:
        yield from [()] * len(values)
        return
    gains = np.column_stack([_worse_by(model, gap, values[gap.column]) for gap in templates])
    clear = model.evidence.clear(0.05)
    is_clear = np.column_stack(
        [_sets_apart(model, gap, values[gap.column]) & (gap.column in clear) for gap in templates]
    )
    kinds = np.array([gap.kind for gap in templates])
    tried = np.flatnonzero(risks >= np.sort(risks)[-_TRIED_STUDENTS:].min(initial=1))[: 5 * _TRIED_STUDENTS]
    gains[tried] = _put_right(
        model, templates, values.iloc[tried], risks[tried], gains[tried], portion(progress, 0, 0.3)
    )

    own = [values[gap.column].to_numpy() for gap in templates]
    for row in range(len(values)):
        if row % 5_000 == 0:
            progress(0.3 + 0.7 * row / len(values), say("Finding each student's reasons"))
        places = _chosen(gains[row], is_clear[row], kinds)
        yield tuple(templates[place]._replace(own=own[place][row]) for place in places)


def _templates(model: RiskModel, silent_on: list[str]) -> list[Gap]:
    """For each column that can be a reason, all but the student's own value."""
    records = model.evidence.records
    labels, skipped = (LABELS, [*silent_on, *NO_REASONS]) if is_activity(records.values) else ({}, silent_on)
    templates = []
    for name in model.columns:
        passed, others = (records.values[name][side].dropna() for side in (~records.concerned, records.concerned))
        if name in skipped or passed.empty:
            continue
        if passed.dtype == "category":
            shares = passed.value_counts(normalize=True, sort=False)
            usual = (shares - others.value_counts(normalize=True, sort=False).fillna(0)).idxmax()
            templates.append(Gap(name, labels.get(name, name), _kind(name), None, usual, shares[usual]))
        else:
            templates.append(Gap(name, labels.get(name, name), _kind(name), None, float(passed.median()), None))
    return templates


def _kind(name: str) -> int:
    if says(name, "protected", "earlier"):
        return BACKGROUND
    if says(name, "coursework", "effort", "weekly", "changeable"):
        return CHANGEABLE
    return BACKGROUND if says(name, "background", "birth", "codes", "course", "term") else OTHER


def _worse_by(model: RiskModel, gap: Gap, values: pd.Series) -> np.ndarray:
    """How far each student's value raises risk above the usual one, by this column alone."""
    signal = model.evidence.signals[gap.column]
    excess = signal.risks(values) - signal.risks(pd.Series([gap.usual], dtype=values.dtype))
    # A blank among answers may be an answer that no past student gave, and a rare blank has no known meaning.
    is_telling = gap.share is None and gap.column in model.often_blank
    return np.where(values.notna() | is_telling, excess.clip(0), 0)


def _sets_apart(model: RiskModel, gap: Gap, values: pd.Series) -> np.ndarray:
    """An answer is a poor reason if more of those who passed gave it than gave the one that it is set against."""
    if gap.share is None:
        return np.ones(len(values), bool)
    records = model.evidence.records
    shares = records.values[gap.column][~records.concerned].value_counts(normalize=True)
    return ~values.isin(shares.index[shares > gap.share]).to_numpy()


def _put_right(
    model: RiskModel, gaps: list[Gap], values: pd.DataFrame, risks: np.ndarray, worse: np.ndarray, progress: Progress
) -> np.ndarray:
    """How far risk falls when one value becomes the usual one. Where it does not, minus `worse`."""
    ranks = np.argsort(np.argsort(-worse, axis=1, kind="stable"), axis=1)
    rows, places = np.nonzero((worse > 0) & (ranks < _TRIED_COLUMNS))
    changed = values.iloc[rows].reset_index(drop=True)
    for place, gap in enumerate(gaps):
        changed.loc[places == place, gap.column] = gap.usual
    gains = -worse
    falls = risks[rows] - model.risks(changed, progress)
    gains[rows, places] = np.where(falls > 0, falls, gains[rows, places])
    return gains


def _chosen(gains: np.ndarray, is_clear: np.ndarray, kinds: np.ndarray) -> list[int]:
    """The greatest gains, with one that can be put right if there is any, and those first.

    One that is not clear, or that alone lowers nothing, only makes up the number.
    """
    order = np.lexsort((-np.abs(gains), ~is_clear, gains < 0))
    order = order[gains[order] != 0].tolist()
    sound = [place for place in order if gains[place] > 0 and is_clear[place]]
    chosen = sound[:_MOST_REASONS]
    mendable = min(sound, key=kinds.__getitem__, default=None)
    if mendable is not None and mendable not in chosen:
        chosen[-1] = mendable
    chosen.sort(key=kinds.__getitem__)
    return chosen if len(chosen) >= _FEWEST_REASONS else order[:_FEWEST_REASONS]
