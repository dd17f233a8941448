"""A cohort in an order of its own, so that sorting the file changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from engine.exams.cohort import Cohort
from engine.exams.repeats import design_effect, likeness
from engine.lazy import cached_property

HANDFUL = 5
"""Nothing is claimed on the word of so few students."""


@dataclass(frozen=True, eq=False)
class Records:
    """Rows by student id, and by what they hold where that does not decide. `places` are their places in the file."""

    places: np.ndarray
    values: pd.DataFrame
    results: pd.Categorical
    concerns: np.ndarray
    people: np.ndarray

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        values = cohort.values.reset_index(drop=True)
        for name, column in values.select_dtypes("category").items():
            if not column.cat.ordered:
                values[name] = column.cat.reorder_categories(sorted(column.cat.categories, key=str))
        results, concerns = cohort.results.array, cohort.outcome.concerns
        results = results.reorder_categories(sorted(results.categories, key=lambda each: (each in concerns, each)))

        content = pd.util.hash_pandas_object(values.set_axis(results), index=True).to_numpy()
        ids = cohort.values.index
        has_id = ids.notna() & (ids.name == "student")
        places = np.lexsort((content, np.where(has_id, cohort.people, len(ids))))
        people, _ = pd.factorize(cohort.people[places])
        return cls(places, values.iloc[places], results[places], results.categories.isin(concerns), people)

    @cached_property
    def everyone(self) -> np.ndarray:
        return np.arange(len(self.places))

    @cached_property
    def concerned(self) -> np.ndarray:
        return self.concerns[self.results.codes]

    def students(self, rows: np.ndarray) -> int:
        """How many different people the rows are of."""
        return len(pd.unique(self.people[rows]))

    def design_effect(self, rows: np.ndarray) -> float:
        """By how much students' repeats widen the variance of these rows' pass rate."""
        return design_effect(self.people[rows], self._likeness)

    @cached_property
    def _likeness(self) -> float:
        return likeness(self.concerned.astype(int), self.people)

    @cached_property
    def classes(self) -> np.ndarray:
        """The results that a tree learns. One that only a handful have counts as the commonest on its side.

        Weighed equally with the others, it would have the tree chase single students.
        """
        codes, labels = self.results.codes, np.arange(len(self.concerns))
        students = np.array([self.students(codes == label) for label in labels])
        commonest = np.array([np.argmax(students * (self.concerns == side)) for side in self.concerns])
        return np.where(students > HANDFUL, labels, commonest)[codes]

    def folds(self, rows: np.ndarray, most: int, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Training and test rows, with each student wholly on one side, and rare results in every fold.

        Students are dealt as units, since `StratifiedGroupKFold` weighs each one against every fold in Python.
        """
        person, _ = pd.factorize(self.people[rows])
        strata = _strata(self.classes[rows], person)
        dealer = StratifiedKFold(min(most, np.unique_counts(strata).counts.min()), shuffle=True, random_state=seed)
        for _, students in dealer.split(strata, strata):
            tested = np.isin(person, students)
            yield rows[~tested], rows[tested]


def _strata(classes: np.ndarray, person: np.ndarray) -> np.ndarray:
    """For each student, the rarest of their results. A stratum too small to deal joins the largest."""
    rarity = np.argsort(np.argsort(-np.bincount(classes), kind="stable"))
    strata = np.zeros(person.max() + 1, int)
    np.maximum.at(strata, person, rarity[classes])
    sizes = np.bincount(strata)
    return np.where(sizes[strata] < HANDFUL, sizes.argmax(), strata)
