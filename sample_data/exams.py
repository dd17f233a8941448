"""Simulated marks and surveys."""

from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng

from engine.exams import ExamSettings
from engine.exams.modelling import paper_split
from sample_data import TERM_START
from sample_data.gradebook import gradebook, next_term

# Passes and fails for each mix of answers, in the order of `product(*ANSWERS.values())`. They are invented
# to agree with the exam paper's totals and to give its nine rules.
ANSWERS = {
    "Interested in the subject": ("yes", "no"),
    "Homework on time": ("yes", "no"),
    "Lab hours a week": (">4", "<4"),
    "Rating of the teaching": ("excellent", "average"),
}
PASSES = (63, 28, 0, 1, 2, 1, 0, 0, 23, 2, 1, 1, 1, 0, 2, 0)
FAILS = (0, 0, 2, 0, 0, 5, 2, 1, 3, 33, 27, 21, 16, 48, 51, 66)


def exams(rng: Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The paper's 400 clean rows and 10 with a blank stand where its method trains; 140 like them test."""
    mixes = list(product(*ANSWERS.values()))
    cells = [(*mix, passed) for passed in (True, False) for mix in mixes]
    paper = pd.DataFrame(cells, columns=[*ANSWERS, "passed"]).iloc[np.repeat(np.arange(len(cells)), PASSES + FAILS)]
    incomplete = paper.sample(10, random_state=rng).assign(**{"Lab hours a week": None})
    training = pd.concat([paper, incomplete]).sample(frac=1, random_state=rng)
    students = pd.concat([training, paper.sample(140, replace=True, random_state=rng)])
    places = np.argsort(~paper_split(len(students), ExamSettings()), kind="stable")
    students = students.set_axis(places).sort_index()

    ids = [f"2025{number + 1:04}" for number in range(len(students))]
    distance = np.abs(rng.normal(0, 15, len(students))).round().clip(0, 39).astype(int)
    scores = pd.DataFrame({"Student ID": ids, "Major": rng.choice(["Law", "Management"], len(students))})
    scores["Score"] = np.where(students["passed"], 60 + distance, 59 - distance)
    scores["Passed"] = np.where(students["passed"], "yes", "no")
    answered = TERM_START + pd.to_timedelta(rng.integers(100 * 1440, 107 * 1440, len(students)), "min")
    survey = pd.DataFrame({"Timestamp": answered, "Your student number": ids}).join(students[list(ANSWERS)])
    return scores, survey.sort_values("Timestamp", kind="stable")


def samples() -> dict[str, pd.DataFrame]:
    scores, survey = exams(default_rng(2))
    first_weeks, next_survey = next_term(default_rng(8), survey)
    return {
        "scores": scores,
        "survey": survey,
        "gradebook": gradebook(default_rng(7), survey),
        "next-term": first_weeks,
        "next-survey": next_survey,
    }
