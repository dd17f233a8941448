"""The frame from `load_loans` stands for all the files that it was read from."""

import pickle

import numpy as np
import pandas as pd
import pytest

from engine import library

READERS = [f"R{number:02}" for number in range(60)]
SUBJECTS = ["Law", "Addiction", "Birds"]
CATALOGUE = pd.DataFrame(
    {
        "book": [f"B{number:02}" for number in range(45)],
        "title": [f"Title {number}" for number in range(45)],
        "subject": SUBJECTS * 15,
        "copies": 2,
        "acquired": "2015-03-01",
    }
)
LISTED = pd.DataFrame({"reader": READERS, "email": [f"{each}@a.example" for each in READERS], "opt out": "no"})
LISTED.loc[0, "opt out"] = "yes"
BOOKS = 3 * np.random.default_rng(0).integers(12, size=480) + np.arange(480) % 3
LOANS = pd.DataFrame(
    {"reader": READERS * 8, "book": CATALOGUE["book"][BOOKS].array, "time": pd.date_range("2024-01-01", periods=480)}
)


@pytest.fixture
def frame():
    return library.load_loans(LOANS, details=[CATALOGUE, LISTED])


@pytest.mark.parametrize(
    "passed_on",
    [
        lambda frame: frame,
        lambda frame: pickle.loads(pickle.dumps(frame)),
        lambda frame: frame[frame["time"] < "2025"].sort_values("reader"),
        lambda frame: [frame[:200], frame[200:]],
        lambda frame: pd.concat([frame, LOANS.head(3)]),
    ],
)
def test_the_further_files_go_with_the_frame(frame, passed_on):
    loans = passed_on(frame)
    unlent = library.never_lent(loans)
    assert sorted(unlent["book"]) == CATALOGUE["book"][36:].tolist()
    assert unlent["acquired"].astype("str").eq("2015-03-01").all()
    assert library.pressure(loans)["copies"].eq(2).all()
    letters = library.mailing(loans, pd.DataFrame({"reader": READERS, "rank": 1, "book": "B44", "reason": "New"}))
    assert letters["email"].tolist() == LISTED["email"][1:].tolist()


def test_a_changed_frame_is_read_as_it_is(frame):
    frame.loc[frame["reader"] == "R01", "reader"] = "New"
    assert "New" in library.pseudonyms(frame).index
    plain = library.load_loans(LOANS)
    assert library.read_loans(plain[plain["book"] != "B00"]).never_lent.empty


def test_a_subject_that_is_kept_out_describes_no_group(frame):
    found = library.communities(frame, groups="far fewer")
    assert "Addiction" in library.describe(found)["name"].tolist()
    groups = library.describe(found, without_subjects=["addiction"])
    told = {part for cell in groups[["name", "topics", "signature_books"]].stack() for part in cell.split("; ")}
    assert told.isdisjoint(["Addiction", *CATALOGUE.query("subject == 'Addiction'")["title"]])
    assert {"Law", "Birds"} <= told
    assert groups["key"].equals(library.describe(found)["key"])
