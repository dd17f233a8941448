"""A simulated university library."""

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng

from sample_data import TERM_START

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
DESERTED = {"Shorthand": "653", "Telegraphy": "384.1"}
# Loans of these subjects are moved later or earlier in the year: the share of it that has passed is raised to a power.
FASHIONS = {"Machine learning": 0.5, "Tax law": 1.8}
MINUTES = 280 * 1440
TITLES = (
    *("{}: A First Course", "{} Explained", "{}: The Essentials", "{} by Example", "{}: A Workbook"),
    *("{} in Practice", "{}: Case Studies", "{}: A Handbook", "{}: Advanced Topics", "{}: Open Questions"),
)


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
        for minute in np.sort(rng.integers(0, MINUTES, 1 + int(rng.lognormal(2.3, 0.7)))):
            subject = interests[rng.choice(len(interests), p=weights)]
            place = places[subject] = (places[subject] + rng.geometric(0.22)) % len(titles)
            book = f"B{subjects.index(subject) * len(titles) + place + 1:04}"
            moved = MINUTES * (minute / MINUTES) ** FASHIONS[subject] if subject in FASHIONS else minute
            opening_hours = int(moved) // 1440 * 1440 + 9 * 60 + minute % 600
            about = titles[place].format(subject), subject, shelves[subject]
            rows.append((f"R{reader + 1:04}", faculty, book, *about, TERM_START + pd.Timedelta(minutes=opening_hours)))
    columns = ["reader_id", "department", "book_id", "title", "subject", "call_number", "loan_date"]
    return pd.DataFrame(rows, columns=columns).sort_values("loan_date", kind="stable")


def catalogue(lent: pd.DataFrame, rng: Generator) -> pd.DataFrame:
    """The books that were lent, shelves that nobody visits, and books that have only just come."""
    books = lent[["book_id", "title", "subject", "call_number"]].drop_duplicates().sort_values("book_id")
    shelves = dict(zip(books["subject"], books["call_number"], strict=True))
    idle = [
        (f"{subject}: Yearbook {1985 + year}", subject, mark)
        for subject, mark in (shelves | DESERTED).items()
        for year in range(rng.integers(20, 35) if subject in DESERTED else rng.geometric(0.2) - 1)
    ]
    new = [(f"{subject}: New Directions", subject, mark) for subject, mark in shelves.items()]
    unlent = pd.DataFrame([*idle, *new], columns=["title", "subject", "call_number"])
    books = pd.concat([books, unlent.assign(book_id=[f"B{2001 + number}" for number in unlent.index])])
    authors = 1 + 5 * pd.factorize(books["subject"])[0] + rng.integers(5, size=len(books))
    days_ago = np.append(rng.integers(800, 7_000, len(books) - len(new)), -rng.integers(180, 270, len(new)))
    books.insert(2, "author", [f"Author {number:03}" for number in authors])
    return books.assign(
        copies=rng.choice([1, 2, 3, 5], len(books), p=[0.5, 0.3, 0.15, 0.05]),
        acquired=TERM_START - pd.to_timedelta(days_ago, "D"),
    )


def readers(lent: pd.DataFrame, rng: Generator) -> pd.DataFrame:
    """Everybody who borrowed, of whom six have opted out."""
    listed = lent[["reader_id"]].drop_duplicates().sort_values("reader_id")
    numbers = listed["reader_id"].str[1:]
    opted_out = np.where(rng.permutation(len(listed)) < 6, "yes", "no")
    return listed.assign(name="Reader " + numbers, email="reader" + numbers + "@library.example", opt_out=opted_out)


def samples() -> dict[str, pd.DataFrame]:
    lent = loans(default_rng(3))
    return {"loans": lent, "catalogue": catalogue(lent, default_rng(7)), "readers": readers(lent, default_rng(8))}
