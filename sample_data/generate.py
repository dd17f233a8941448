"""Write the simulated samples: `python -m sample_data.generate`."""

import gzip
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng

from engine.exams import ExamSettings
from engine.exams.modelling import paper_split

TERM_START = pd.Timestamp("2025-09-01")
TRACKS = ("arrays", "strings", "sorting", "search", "greedy", "dp", "graphs", "trees", "maths", "geometry")
FAILURES = ("Wrong Answer", "Time Limit Exceeded", "Runtime Error", "Compile Error")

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

# Each faculty's subjects, with their Dewey numbers.
FACULTIES = {
    "Computing": {
        "Algorithms": "005.1",
        "Databases": "005.7",
        "Machine learning": "006.3",
        "Networks": "004.6",
    },
    "Mathematics": {"Algebra": "512", "Calculus": "515", "Probability": "519.2", "Topology": "514"},
    "Medicine": {"Anatomy": "611", "Nursing": "610.7", "Pharmacology": "615", "Public health": "614"},
    "Law": {"Contract law": "346.02", "Criminal law": "345", "Human rights": "341.4", "Tax law": "343.04"},
    "Business": {"Accounting": "657", "Marketing": "658.8", "Finance": "332", "Logistics": "658.7"},
    "Engineering": {"Mechanics": "620.1", "Circuits": "621.3", "Robotics": "629.8", "Bridges": "624.2"},
    "History": {
        "Ancient Rome": "937",
        "The Silk Road": "950",
        "The Middle Ages": "940.1",
        "Archaeology": "930.1",
    },
    "Arts": {"Painting": "750", "Photography": "770", "Architecture": "720", "Music theory": "781"},
}
LEISURE = {"Travel": "910", "Cooking": "641.5", "Poetry": "808.1", "Chess": "794.1"}
TITLES = (
    *("{}: A First Course", "{} Explained", "{}: The Essentials", "{} by Example", "{}: A Workbook"),
    *("{} in Practice", "{}: Case Studies", "{}: A Handbook", "{}: Advanced Topics", "{}: Open Questions"),
)


def submissions(rng: Generator) -> pd.DataFrame:
    """Students do most of the weekly homework, and practise along their favourite tracks in between."""
    homework = [[f"hw{week:02}-{letter}" for letter in "ABCD"] for week in range(1, 13)]
    sizes = np.diff(np.linspace(0, 2317 - 48, len(TRACKS) + 1).astype(int))
    tracks = [
        [f"{name}-{number:03}" for number in range(1, size + 1)] for name, size in zip(TRACKS, sizes, strict=True)
    ]
    rows = []
    for student in range(395):
        skill, keenness = rng.beta(4, 3), rng.lognormal(1.15, 0.75)
        tastes = rng.dirichlet(np.full(len(TRACKS), 0.25))
        # Those who come with experience start further along.
        places = (rng.random(len(TRACKS)) * sizes * (rng.random() < 0.5)).astype(int)
        for week in range(min(12, int(rng.integers(5, 17)))):
            todo = []
            track = rng.choice(len(TRACKS), p=tastes)
            for _ in range(rng.poisson(keenness)):
                todo.append(tracks[track][places[track] % sizes[track]])
                places[track] += rng.geometric(0.7)
            due = [problem for problem in homework[week] if rng.random() < 0.9 + skill / 10]
            todo = [*todo, *due] if rng.random() < 0.6 else [*due, *todo]
            moment = week * 7 * 1440 + rng.integers(5) * 1440 + rng.integers(9 * 60, 19 * 60)
            for problem in todo:
                failures = rng.choice(FAILURES, rng.geometric(0.27 + skill / 3) - 1, p=[0.6, 0.15, 0.15, 0.1])
                for verdict in [*failures, "Accepted"] if rng.random() < 0.98 else failures:
                    moment += rng.integers(3, 25)
                    rows.append((f"2025{student + 1:04}", problem, moment, verdict))
    log = pd.DataFrame(rows, columns=["student_id", "problem", "submitted", "verdict"])
    log["submitted"] = TERM_START + pd.to_timedelta(log["submitted"], "min")
    return log.sort_values("submitted", kind="stable")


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


def loans(rng: Generator) -> pd.DataFrame:
    """Readers work up the shelves of their faculty's subjects, stray into another, and read for leisure."""
    shelves = {subject: mark for subjects in (*FACULTIES.values(), LEISURE) for subject, mark in subjects.items()}
    subjects = list(shelves)
    titles = [title + volume for title in TITLES for volume in ("", ", Volume 2", ", Volume 3", ", Volume 4")]
    rows = []
    for reader in range(900):
        faculty = rng.choice(list(FACULTIES), p=np.arange(13, 5, -1) / 76)
        interests = [*FACULTIES[faculty], rng.choice(subjects), rng.choice(list(LEISURE))]
        weights = rng.dirichlet([0.4, 0.4, 0.4, 0.4, 0.3, 0.3])
        places = dict.fromkeys(interests, -1)
        for minute in np.sort(rng.integers(0, 280 * 1440, 1 + int(rng.lognormal(2.3, 0.7)))):
            subject = interests[rng.choice(len(interests), p=weights)]
            place = places[subject] = (places[subject] + rng.geometric(0.22)) % len(titles)
            book = f"B{subjects.index(subject) * len(titles) + place + 1:04}"
            opening_hours = minute // 1440 * 1440 + 9 * 60 + minute % 600
            about = titles[place].format(subject), subject, shelves[subject]
            rows.append((f"R{reader + 1:04}", faculty, book, *about, TERM_START + pd.Timedelta(minutes=opening_hours)))
    columns = ["reader_id", "department", "book_id", "title", "subject", "call_number", "loan_date"]
    return pd.DataFrame(rows, columns=columns).sort_values("loan_date", kind="stable")


def planted_network(rng: Generator, sizes: list[int], edges: int, noise: float) -> pd.DataFrame:
    """Friends inside groups and enemies between them, with a share `noise` of the signs flipped."""
    groups, firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes])
    sources, targets = rng.integers(len(groups), size=(2, edges))
    insiders = firsts[groups[sources]] + targets % np.array(sizes)[groups[sources]]
    targets = np.where(rng.random(edges) < 0.55, insiders, targets)
    names = np.char.add("N", np.char.zfill((rng.permutation(len(groups)) + 1).astype(str), len(str(len(groups)))))
    signs = np.where((groups[sources] == groups[targets]) ^ (rng.random(edges) < noise), 1, -1)
    pairs = pd.Index(np.minimum(sources, targets) * len(groups) + np.maximum(sources, targets))
    network = pd.DataFrame({"source": names[sources], "target": names[targets], "sign": signs})
    return network[(sources != targets) & ~pairs.duplicated()]


def samples() -> dict[str, pd.DataFrame]:
    scores, survey = exams(default_rng(2))
    return {
        "submissions": submissions(default_rng(1)),
        "scores": scores,
        "survey": survey,
        "loans": loans(default_rng(3)),
        "clubs": planted_network(default_rng(4), [70, 55, 45, 40, 30], 1_050, 0.12),
        "two-camps": planted_network(default_rng(5), [22, 18], 170, 0.06),
        "campus": planted_network(default_rng(6), [700, 600, 500, 400, 300, 250, 150, 100], 24_000, 0.08),
    }


if __name__ == "__main__":
    for name, table in samples().items():
        text = table.to_csv(index=False, lineterminator="\n")
        Path(__file__).with_name(f"simulated-{name}.csv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
