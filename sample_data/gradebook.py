"""A course's gradebook over two terms, with marks by question, and the first weeks of the term after."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

# Each answer of the survey that goes with doing well, and by how much.
HELPS = {
    "Interested in the subject": ("yes", 0.55),
    "Homework on time": ("yes", 0.5),
    "Lab hours a week": (">4", 0.45),
    "Rating of the teaching": ("excellent", 0.0),
}
# Each class's term, and how far it is ahead of the others.
CLASSES = {
    "Class A": ("2025 autumn", 0.05),
    "Class B": ("2025 autumn", 0.15),
    "Class C": ("2025 autumn", 0.0),
    "Class D": ("2026 spring", 0.3),
    "Class E": ("2026 spring", -0.45),
    "Class F": ("2026 spring", 0.25),
}
NEXT_CLASSES, NEXT_STUDENTS = ("Class G", "Class H"), 120
# Each question's maximum, ease, and dependence on ability. Q4 tells little about anybody, and Q10 is too hard.
QUESTIONS = (
    *((5, 2.0, 1.0), (5, 1.6, 1.0), (10, 1.8, 1.0), (5, 0.7, 0.0), (10, 1.5, 0.9)),
    *((10, 1.3, 0.9), (15, 1.5, 0.8), (15, 1.1, 0.8), (20, 1.1, 0.8), (5, -1.5, 0.8)),
)
ABSENT = 9


def gradebook(rng: Generator, survey: pd.DataFrame) -> pd.DataFrame:
    """The students of the survey, whose answers go with their marks."""
    survey = survey.sort_values("Your student number")
    classes = np.sort(rng.choice(list(CLASSES), len(survey)))
    terms, leads = zip(*map(CLASSES.get, classes), strict=True)
    ability = _ability(rng, survey) + leads
    table = _first_weeks(rng, survey, classes, ability, first=1)
    table.insert(table.columns.get_loc("Class"), "Term", terms)
    paper = pd.DataFrame(
        {
            f"Q{number} ({most} marks)": rng.binomial(most, expit(ease + slope * rng.normal(ability, 0.6)))
            for number, (most, ease, slope) in enumerate(QUESTIONS, 1)
        }
    )
    paper = paper.assign(**{"Final exam": paper.sum(axis="columns")}).astype(object)
    paper.iloc[rng.choice(len(paper), ABSENT, replace=False)] = [*[None] * len(QUESTIONS), "absent"]
    return table.join(paper)


def next_term(rng: Generator, past_survey: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What is known by week six, and the survey, which a few have not answered."""
    survey = past_survey.sample(NEXT_STUDENTS, random_state=rng, ignore_index=True)
    survey["Your student number"] = [f"2026{number + 1:04}" for number in range(NEXT_STUDENTS)]
    survey["Timestamp"] += pd.Timedelta(weeks=42)
    classes = np.sort(rng.choice(NEXT_CLASSES, NEXT_STUDENTS))
    table = _first_weeks(rng, survey, classes, _ability(rng, survey), first=len(past_survey) + 1)
    return table, survey.sample(NEXT_STUDENTS - 4, random_state=rng).sort_values("Timestamp", kind="stable")


def _ability(rng: Generator, survey: pd.DataFrame) -> np.ndarray:
    helped = sum(weight * (survey[question] == answer).to_numpy() for question, (answer, weight) in HELPS.items())
    return rng.normal(helped - np.mean(helped), 0.75)


def _first_weeks(
    rng: Generator, survey: pd.DataFrame, classes: np.ndarray, ability: np.ndarray, first: int
) -> pd.DataFrame:
    def early_mark(most: int, ease: float, noise: float) -> np.ndarray:
        return rng.binomial(most, expit(ease + 0.7 * rng.normal(ability, noise)))

    return pd.DataFrame(
        {
            "Student ID": survey["Your student number"].to_numpy(),
            "Name": [f"Student {number:03}" for number in range(first, first + len(survey))],
            "Sex": rng.choice(["F", "M"], len(survey)),
            "Class": classes,
            "Major": rng.choice(["Law", "Management"], len(survey)),
            "Attendance": 5 * early_mark(20, 2.0, 1.1),
            "Homework": early_mark(100, 1.2, 0.75),
            "Quiz": early_mark(20, 0.8, 0.7),
        }
    )
