"""C4.5 as a scikit-learn estimator."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from engine.errors import InputError
from engine.settings import Settings, setting
from engine.tree.encoding import Attributes, in_order, sample_of
from engine.tree.growth import grow
from engine.tree.nodes import LEAF, Nodes, descend, distributions, first_best
from engine.tree.pruning import prune
from engine.wording import quoted, say


@dataclass(frozen=True)
class TreeSettings(Settings):
    confidence: float = setting(0.25, say("Confidence (CF)"), say("Lower values prune more."), low=0.0001, high=0.5)
    min_leaf: float = setting(
        2, say("Minimum leaf (M)"), say("A test needs two branches with at least this many rows."), low=1e-3, high=1e9
    )
    pruned: bool = setting(True, say("Prune"), say("Off keeps the tree as grown."), choices=(True, False))
    missing: str = setting(
        "spread",
        say("Missing values"),
        say("C4.5 spreads such a row over all branches. The paper drops it, or gives it the node's commonest value."),
        choices=("spread", "drop", "commonest"),
    )


class C45Classifier(ClassifierMixin, BaseEstimator):
    """A C4.5 tree with J48's defaults. The parameters are those of `TreeSettings`.

    Numeric columns are cut; all others are nominal. After fitting, `n_leaves_` and `n_nodes_` count
    empty branches too, as J48 does. `classes_` is sorted, as scikit-learn expects, but a tie goes to the
    class that was declared or seen first, which is the order of `labels_` and of `nodes_.counts`.
    """

    def __init__(
        self,
        confidence: float = TreeSettings.confidence,
        min_leaf: float = TreeSettings.min_leaf,
        pruned: bool = TreeSettings.pruned,
        missing: str = TreeSettings.missing,
    ) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.pruned = pruned
        self.missing = missing

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        settings = TreeSettings(**self.get_params())
        frame = self._frame(X, reset=True)
        classes, self.labels_ = in_order(_labels(y))
        weights = _weights(sample_weight, len(frame))
        check_consistent_length(frame, classes, weights)
        self.attributes_, values = Attributes.learn(frame)
        usable = (classes >= 0) & (weights > 0)
        if settings.missing == "drop":
            usable &= ~np.isnan(values).any(axis=0)
        if not usable.any():
            raise InputError(
                say("No row is left to train on: each lacks a class, has a weight of zero, or was dropped for a blank.")
            )
        if not usable.all():
            values, classes, weights = values[:, usable], classes[usable], weights[usable]

        sample = sample_of(self.attributes_, values, classes, len(self.labels_))
        self.grown_ = grow(sample, weights, settings.min_leaf, settings.missing == "commonest")
        self.nodes_: Nodes = prune(self.grown_, sample, weights, settings.confidence) if self.pruned else self.grown_
        self.n_nodes_ = len(self.nodes_.attribute)
        self.n_leaves_ = int(np.count_nonzero(self.nodes_.attribute == LEAF))
        self.classes_ = np.sort(self.labels_.to_numpy())
        return self

    def predict(self, X: Any) -> np.ndarray:
        shares, _ = self._descend(X)
        return self.labels_.to_numpy()[first_best(shares)]

    def predict_proba(self, X: Any) -> np.ndarray:
        shares, _ = self._descend(X)
        return shares[:, self.labels_.get_indexer(self.classes_)]

    def apply(self, X: Any) -> np.ndarray:
        """Each row's leaf. With missing values, the leaf that most of the row reaches."""
        return self._descend(X)[1]

    def encode(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        if isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            if absent := [name for name in self.feature_names_in_ if name not in X]:
                raise InputError(
                    say("The tree was trained with {columns}, which this table lacks.", columns=quoted(absent))
                )
            X = X[self.feature_names_in_]
        return self.attributes_.encode(self._frame(X, reset=False))

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """Each column keeps its own type, which one array could not give it."""
        if isinstance(X, pd.DataFrame):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
        return pd.DataFrame(validate_data(self, cells, reset=reset, dtype=None, ensure_all_finite=False))

    def _descend(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        values = self.encode(X)
        return descend(self.nodes_, values, distributions(self.nodes_))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags


def _labels(y: Any) -> pd.Series:
    """A Series may have rows without a class, which C4.5 drops. An array is held to scikit-learn's rules."""
    if not isinstance(y, pd.Series):
        y = pd.Series(column_or_1d(y, warn=True))
        if is_float_dtype(y):
            assert_all_finite(y, input_name="y")
    if is_float_dtype(y):
        check_classification_targets(y.dropna())
    return y


def _weights(sample_weight: Any, rows: int) -> np.ndarray:
    weights = np.ones(rows) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    if weights.ndim != 1 or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(say("Each row needs one sample weight, which is a number and not negative."))
    return weights
