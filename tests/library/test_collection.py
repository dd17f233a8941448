"""What to buy, weed, display and send, recounted from the files."""

import pandas as pd
import pytest

from engine import library
from engine.errors import InputError
from engine.spec import Inputs
from tests.support import sample

LOG, CATALOGUE, READERS = (
    pd.read_csv(sample(name), dtype={"call_number": str}) for name in ("loans", "catalogue", "readers")
)
LOG = LOG[LOG["reader_id"].isin(READERS.query("opt_out == 'no'")["reader_id"].head(250))]
ITEMS = pd.DataFrame({"biblionumber": [1, 1, 1, 2, 3, 3], "barcode": [f"C{number}" for number in range(6)]})
ITEMS["title"] = ITEMS["biblionumber"].map({1: "Moss", 2: "Fern", 3: "Pine"})
DESK = pd.DataFrame(
    {"reader": list("abacd"), "biblionumber": [1, 1, 1, 2, 2], "barcode": ["C0", "C1", "C0", "C3", "C3"]}
)


@pytest.fixture(scope="module")
def loans():
    return library.read_loans(LOG, details=[CATALOGUE, READERS])


def test_pressure_is_loans_over_copies(loans):
    expected = (LOG["book_id"].value_counts() / CATALOGUE.set_index("book_id")["copies"]).dropna()
    table = library.pressure(loans).set_index("book")
    assert table["loans_per_copy"].to_dict() == expected.to_dict()
    assert table["loans_per_copy"].is_monotonic_decreasing
    assert library.pressure(loans.frame)["copies"].tolist() == table["copies"].tolist()
    assert "copies" not in library.pressure(LOG)


@pytest.mark.parametrize(
    ("desk", "catalogue"),
    [
        (DESK.drop(columns="barcode"), ITEMS),
        (DESK.drop(columns="biblionumber"), ITEMS),
        (DESK, ITEMS),
        (DESK, ITEMS.groupby(["biblionumber", "title"])["barcode"].agg("; ".join).rename("barcodes").reset_index()),
        (DESK, ITEMS.groupby(["biblionumber", "title"]).size().rename("复本数").reset_index()),
        (DESK.drop(columns="biblionumber"), ITEMS.assign(copies=[3, 3, 3, 1, 2, 2])),
    ],
)
def test_copies_are_counted_from_a_column_or_from_items(desk, catalogue):
    read = library.read_loans(desk, details=[catalogue])
    table = library.pressure(read)[["title", "loans", "copies"]]
    assert table.to_numpy().tolist() == [["Fern", 2, 1], ["Moss", 3, 3]]
    assert library.never_lent(read)[["title", "copies"]].to_numpy().tolist() == [["Pine", 2]]


def test_what_was_never_lent_by_subject(loans):
    idle = CATALOGUE[~CATALOGUE["book_id"].isin(LOG["book_id"])]
    old = idle[idle["acquired"] < "2024-06"]
    table = library.never_lent_by_subject(loans).set_index("subject")
    assert table["never_lent"].to_dict() == idle["subject"].value_counts().to_dict()
    assert table.query("to_weed > 0")["to_weed"].to_dict() == old["subject"].value_counts().to_dict()
    listed = library.never_lent(loans, subject="CHESS").query("not is_new")
    assert set(listed["book"]) == set(old.query("subject == 'Chess'")["book_id"])
    with pytest.raises(InputError, match="add the whole catalogue"):
        library.never_lent(LOG)


@pytest.mark.parametrize(
    "dates",
    [
        {"入藏日期": ["2001年5月2日", "2003年5月2日", "2023年1月9日"]},
        {"acquired": ["2001", "2003", "2023"]},
        {"date added": ["01/02/2001", "03/04/2003", "05/06/2023"]},
        {"publication year": ["1999", "[1987?]", "c2023"]},
    ],
)
def test_a_new_book_is_not_one_to_weed(dates):
    catalogue = pd.DataFrame({"book": ["B1", "B2", "B3"], "title": list("xyz"), **dates})
    read = library.read_loans(pd.DataFrame({"reader": ["a"], "book": "B1", "date": "2024-06-01"}), details=[catalogue])
    assert library.never_lent(read)["is_new"].tolist() == [False, True]


def test_starting_from_a_subject_or_a_book(loans):
    found = library.communities(loans)
    chess = library.around(loans, subject="chess", communities=found)
    borrowed = LOG.query("subject == 'Chess'").groupby("reader_id")["book_id"].nunique()
    assert chess.readers == len(borrowed)
    assert (
        chess.groups.set_index("community")["readers"].to_dict()
        == found.labels.reindex(borrowed.index).value_counts().to_dict()
    )
    assert chess.invited["borrowed"].tolist() == borrowed.reindex(chess.invited["reader"], fill_value=0).tolist()
    assert chess.invited["borrowed"].iloc[0] >= borrowed.max() - 1

    book = library.around(loans, book="chess: a first course")
    assert book.display["title"].str.startswith("Chess").mean() > 0.7
    assert book.name not in set(book.display["title"])


def test_subjects_are_kept_out_of_displays_and_reading_groups(loans):
    assert library.around(loans, subject="Algorithms").display["title"].str.contains("Databases").any()
    found = library.around(loans, subject="Algorithms", without_subjects=["databases"])
    assert "Databases" not in found.display.to_csv()
    erased = library.read_loans(LOG.query("subject != 'Databases'"), details=[CATALOGUE, READERS])
    assert (
        found.invited["reader"].tolist()
        == library.around(erased, subject="Algorithms", without_subjects=["databases"]).invited["reader"].tolist()
    )
    with pytest.raises(InputError, match="is kept out"):
        library.around(loans, subject="Databases", without_subjects=["databases"])


def test_a_finder_offers_a_few_of_many(loans):
    finder = library.Finder.of_books(loans)
    assert len(finder.matches()) == 50
    assert (
        list(finder.matches("DIRECTIONS chéss"))
        == CATALOGUE.query("title == 'Chess: New Directions'")["book_id"].tolist()
    )
    assert finder.matches("(.*zz") == {}


def test_a_row_for_each_reader_who_passes_the_filters(loans):
    readers = sorted(set(LOG["reader_id"]))
    suggested = pd.DataFrame({"reader": readers * 2, "rank": [1] * 250 + [2] * 250, "reason": "Why not"})
    suggested["book"] = CATALOGUE["book_id"].tail(500).to_numpy()
    letters = library.mailing(loans, suggested, active_since="2026-06-01", departments=["law"])
    assert set(letters["reader"]) == set(LOG.query("loan_date >= '2026-06-01' and department == 'Law'")["reader_id"])
    expected = suggested.query("rank == 2").merge(CATALOGUE, left_on="book", right_on="book_id").set_index("reader")
    for fact in ("title", "author", "call_number"):
        assert letters[f"{fact}_2"].tolist() == expected.loc[letters["reader"], fact].tolist()
    assert letters["email"].tolist() == READERS.set_index("reader_id").loc[letters["reader"], "email"].tolist()
    for wrong in ({"departments": ["Lw"]}, {"active_since": "June"}, {"groups": [0]}):
        with pytest.raises(InputError):
            library.mailing(loans, suggested, **wrong)


def test_a_name_may_come_in_two_halves():
    listed = pd.DataFrame({"borrowernumber": ["P1", "P2"], "firstname": ["Reader", None], "surname": ["One", "Two"]})
    frame = library.load_loans(pd.DataFrame({"borrowernumber": ["P1", "P2"], "book": "B"}), details=[listed])
    assert frame["name"].tolist() == ["Reader One", "Two"]


def test_a_study_keeps_subjects_out_of_all_that_it_sends():
    files = {"loans": LOG, "catalogue": CATALOGUE}
    spec = library.ReaderSpec(Inputs(["loans"], ["catalogue"]))
    study = library.ReaderStudy(spec, source_of=lambda file: files[file.name])
    for step in ("mailing", "reading_lists"):
        assert "Algebra" in getattr(study, step)().to_csv()
        assert "Algebra" not in getattr(study.changed(without_subjects=["algebra"]), step)().to_csv()
