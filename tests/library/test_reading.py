"""Loans and further files, as libraries export them."""

import json

import numpy as np
import pandas as pd
import pytest

from benchmarks import synthetic
from engine import InputError, library
from tests.support import FILES, expected, fault, file, sample

KOHA = [fault(f"loans/koha-{name}.csv") for name in ("loans", "items", "patrons")]


def named(name, table):
    stream = file(table if isinstance(table, str) else table.to_csv(index=False))
    stream.name = name
    return stream


def decided(loans):
    return {decision.question.path: decision.value for decision in loans.reading.decisions}


def option(question, answer):
    for key in reversed(question.path):
        answer = {key: answer}
    return answer


@pytest.fixture(scope="module")
def numbered():
    """Loans, a catalogue and a list of readers, all numbered from 1."""
    rng = np.random.default_rng(0)
    log = {"reader_id": rng.integers(1, 61, 600), "book_id": rng.integers(1, 81, 600)}
    loans = pd.DataFrame(log).assign(date=pd.date_range("2024-01-01", periods=600, freq="D"))
    books, readers = rng.permutation(np.arange(1, 91)), rng.permutation(np.arange(1, 61))
    catalogue = pd.DataFrame({"No.": range(1, 91), "book_id": books, "title": [f"Book {n}" for n in books]})
    people = pd.DataFrame({"No.": range(1, 61), "reader_id": readers, "department": [f"D{n % 4}" for n in readers]})
    return loans, catalogue, people


def is_right(frame):
    titles, departments = "Book " + frame["book"], "D" + (frame["reader"].astype(int) % 4).astype(str)
    return frame["title"].equals(titles) and frame["department"].equals(departments) and "subject" not in frame


@pytest.mark.parametrize("path", sorted((FILES / "loans").iterdir()), ids=lambda path: path.name)
def test_each_export_gives_the_expected_loans(path):
    assert library.load_loans(path).iloc[:, :3].astype(str).equals(expected("loans"))


def test_alma():
    header = "Primary Identifier,Barcode,MMS Id,Loan Date,Loan Time,In House Loan Indicator\n"
    loans = library.load_loans(
        file(f"{header}u1,c1,991234567890123456,25/03/2024,09:05,N\nu1,c2,99,26/03/2024,10:00,Y\n")
    )
    assert loans.to_numpy().tolist() == [["u1", "991234567890123456", pd.Timestamp("2024-03-25 09:05")]]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("huiwen-lend-hist.csv", 3),
        ("alma-user-primary-identifier.csv", 2),
        ("alma-none.csv", 40),
        ("koha-cardnumber.csv", 1),
        ("koha-type-is-item-type.csv", 2),
        ("mysql-batch.tsv", 5),
        ("renewal-date.csv", 40),
    ],
)
def test_the_loans_in_an_export(name, count):
    loans = library.read_loans(fault(f"loans/{name}"))
    assert len(loans.frame) == loans.frame["time"].count() == count
    assert loans.reading.headline.startswith(f"{count} loan")
    assert loans.reading.rows == count + loans.reading.unused.total()


def test_returns_are_no_loans_in_any_system_but_a_returned_loan_is_one():
    events = "证件号,题名,操作类型\na,潮,借书\na,潮,还书\nb,潮,续借\n"
    assert len(library.load_loans(file(events))) == 1
    assert len(library.load_loans(file(events), event="")) == 3
    assert len(library.load_loans(file("reader,book,status\na,x,Returned\nb,x,On loan\n"))) == 2


def test_ids_stay_as_written():
    loans = library.load_loans(file("reader,book\n007,①\n7,1\nNone,01\nNA,1\n"))
    assert loans[["reader", "book"]].to_numpy().tolist() == [["007", "①"], ["7", "1"], ["None", "01"], ["NA", "1"]]


def test_without_a_header_one_answer_is_enough():
    with pytest.raises(InputError) as raised:
        library.read_loans(fault("loans/no-header.csv"))
    question = raised.value.question
    loans = library.read_loans(fault("loans/no-header.csv"), **option(question, question.likeliest))
    assert len(loans.frame) == 200
    assert loans.frame.iloc[0, :2].str[0].tolist() == ["R", "B"]


def test_the_time_is_that_of_the_loan(numbered):
    assert library.read_loans(fault("loans/renewal-date.csv")).reading.columns["time"] == "data_emprestimo"
    loans = numbered[0].rename(columns={"date": "Ausleihe"})
    loans.insert(2, "Frist", loans["Ausleihe"] + pd.Timedelta("28D"))
    loans.insert(2, "Geboren", pd.Timestamp("2000-01-01") + pd.to_timedelta(loans["reader_id"], "D"))
    assert library.read_loans(named("loans.csv", loans)).reading.columns["time"] == "Ausleihe"


def test_a_file_that_runs_newest_first_is_turned_round():
    log = pd.DataFrame({"reader": "a", "book": list("uvwxyz"), "date": np.repeat(["2024-03-01", "2024-03-02"], 3)})
    assert "".join(library.load_loans(log[::-1])["book"]) == "uvwxyz"
    assert "".join(library.load_loans(log[["reader", "book"]], order="newest-first")["book"]) == "zyxwvu"


def test_years_that_overlap_are_one_table(numbered):
    loans = numbered[0]
    years = library.read_loans([named("2025.csv", loans[300:]), named("2024.csv", loans[:366])])
    assert years.frame.equals(library.load_loans(named("all.csv", loans)))
    assert years.reading.headline == "600 loans of 80 books by 60 readers"
    assert [each.summary for each in years.reading.decisions if each.summary] == [
        "readers in “reader_id”",
        "books in “book_id”",
        "dates in “date”",
    ]


def test_any_row_order_gives_the_same_books():
    loans = synthetic.loans(100, 2_000).drop_duplicates(["reader", "time"])
    assert library.recommend(loans).equals(library.recommend(loans.sample(frac=1, random_state=0)))


@pytest.mark.parametrize("details", [KOHA[1:], KOHA[:0:-1]])
def test_koha_with_its_items_and_patrons(details):
    loans = library.read_loans(KOHA[0], details=details)
    assert (loans.books["title"]["19"], loans.departments["1"]) == ("Moss 19", "Botany")
    assert loans.books["title"]["1"] == "Tides 1"
    assert "2" not in set(loans.frame["book"])
    assert loans.never_lent.loc["41"].tolist() == ["Tides 41", "Author 41", "Tides"]
    assert len(loans.frame) == 200
    assert decided(loans)["join_on", "koha-items.csv", "theirs"] == "biblionumber"
    assert decided(loans)["detail_columns", "koha-patrons.csv", "department"] == "department"
    assert "2" in library.read_loans(KOHA[0], details=details, works=False).books.index


def test_further_files_may_come_with_the_loans():
    assert library.load_loans(KOHA[::-1]).equals(library.load_loans(KOHA[0], details=KOHA[1:]))


def test_every_decision_can_be_given_back():
    loans = library.read_loans(KOHA[0], details=KOHA[1:])
    for question, value, _ in loans.reading.decisions:
        if question.option not in ("encoding", "header_row"):
            again = library.read_loans(KOHA[0], details=KOHA[1:], **json.loads(json.dumps(option(question, value))))
            assert again.frame.equals(loans.frame)
            assert decided(again) == decided(loans)


@pytest.mark.parametrize("titles", [["Mr", "Ms", "Dr"], ["Lecturer", "Technician", "Student"]])
def test_numbered_files_are_joined_on_their_own_ids(numbered, titles):
    loans, catalogue, people = numbered
    people = people.assign(title=titles * 20, category=["Staff", "Student"] * 30)
    found = library.read_loans(loans, details=[named("readers.csv", people), named("books.csv", catalogue)])
    assert is_right(found.frame)
    assert sorted(found.never_lent.index) == [str(book) for book in range(81, 91)]
    wide = loans.merge(people.drop(columns="No."))
    assert list(library.load_loans(wide)) == ["reader", "book", "time", "department"]


def test_a_key_called_id_is_joined_by_what_the_file_holds(numbered):
    loans, *files = numbered
    files = [each.drop(columns="No.").rename(columns={"book_id": "id", "reader_id": "id"}) for each in files]
    assert is_right(library.load_loans(loans, details=files))


def test_copies_lead_to_the_catalogue(numbered):
    loans, catalogue, _ = numbered
    copies = pd.DataFrame({"itemnumber": range(1, 181), "biblionumber": [*range(90, 0, -1)] * 2})
    lent = loans.assign(itemnumber=91 - loans["book_id"] + 90 * (loans.index % 2))
    biblio = catalogue.rename(columns={"book_id": "biblionumber"})
    found = library.read_loans(lent.drop(columns="book_id"), details=[biblio, copies])
    assert found.frame["title"].tolist() == [f"Book {book}" for book in loans["book_id"]]
    assert (len(found.books), len(found.never_lent)) == (80, 10)
    assert found.never_lent["title"].tolist() == [f"Book {book.rstrip('*')}" for book in found.never_lent.index]
    assert found.catalogue.index.is_unique
    with pytest.raises(InputError, match="list of items"):
        library.read_loans(lent.drop(columns="book_id"), details=biblio)


def test_a_further_file_can_be_corrected(numbered):
    loans, catalogue, people = numbered
    details = [named("books.csv", catalogue), named("p.csv", people.set_axis(["Lfd", "Nummer", "Fach"], axis=1))]
    join_on = {"p.csv": {"ours": "reader_id", "theirs": "Nummer"}}
    with pytest.raises(InputError) as raised:
        library.read_loans(loans, details=details)
    assert raised.value.question.file == "p.csv"
    columns = {"p.csv": {"department": "Fach"}}
    assert is_right(library.load_loans(loans, details=details, join_on=join_on, detail_columns=columns))


@pytest.mark.parametrize(("columns", "key"), [(["title", "subject"], "book"), (["department"], "reader")])
def test_a_further_file_must_fit_the_loans(columns, key):
    loans = library.load_loans(sample("loans"))
    bare, details = loans[["reader", "book", "time"]], loans[[key, *columns]].drop_duplicates()
    assert library.load_loans(bare, details=details)[columns].equals(loans[columns])
    with pytest.raises(InputError, match="fits the loans"):
        library.load_loans(bare, details=details.assign(**{key: "other"}))
    with pytest.raises(InputError, match="holds loans"):
        library.load_loans(bare, details=bare)


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        ({"reader": "nothing"}, ("reader",)),
        ({"shelves": "dewey"}, ("shelves",)),
        ({"works": "yes"}, ("works",)),
        ({"busy_accounts": "drop"}, ("busy_accounts",)),
        ({"join_on": {"x.csv": {"ours": "title"}}}, ("join_on", "x.csv")),
        ({"detail_columns": {"x.csv": {}}}, ("detail_columns", "x.csv")),
        ({"detail_columns": {"koha-items.csv": {"title": "x"}}}, ("detail_columns", "koha-items.csv", "title")),
        ({"detail_columns": {"koha-patrons.csv": {"title": "title"}}}, ("detail_columns", "koha-patrons.csv", "title")),
    ],
)
def test_an_option_that_does_not_apply_is_named(options, culprit):
    with pytest.raises(InputError) as raised:
        library.read_loans(KOHA[0], details=KOHA[1:], **options)
    assert raised.value.culprit == culprit


def test_books_that_are_known_only_by_title():
    titles, authors = ["Poems", "Poems", "Tides /", "Tides"], ["Heine", "Donne", None, None]
    loans = library.load_loans(pd.DataFrame({"reader": "a", "title": titles, "author": authors}))
    assert loans["book"].tolist() == ["Poems / Heine", "Poems / Donne", "Tides", "Tides"]
    assert loans["title"].tolist() == ["Poems", "Poems", "Tides", "Tides"]


def test_an_isbn_that_many_books_lack_is_not_the_book():
    loans = library.read_loans(file("reader,isbn,title\na,0306406152,Tides\nb,,Moss\n"))
    assert loans.frame["book"].tolist() == ["Tides", "Moss"]


@pytest.mark.parametrize(
    ("name", "scheme", "shelves"),
    [
        ("dewey-prefix", "dewey", {"Fiction", "Computing and general works", "Science"}),
        ("lc-class-only", "congress", {"Language and literature", "American history", "Social sciences"}),
        ("clc-with-author-mark", "chinese", {"文学", "经济", "语言、文字", "计算机、自动化", "历史、地理"}),
    ],
)
def test_the_scheme_is_decided_for_the_column(name, scheme, shelves):
    loans = library.read_loans(fault(f"loans/shelves-{name}.csv"))
    assert decided(loans)["shelves",] == scheme
    assert set(loans.terms.labels[loans.terms.kinds == "shelf"]) == shelves


@pytest.mark.parametrize(
    ("calls", "scheme"),
    [
        (["F830/12", "H319.4/7"], "chinese"),
        (["F830 .B2", "H319.4 .C77 2001"], "congress"),
        (["QA 303 .S65", "REF PR 403 .P7"], "congress"),
        (["J 599 MAM", "J 598 BIR"], "dewey"),
        (["F830", "E185"], "other"),
        (["100234", "100871"], "other"),
        (["Stack 4", "Basement"], "other"),
    ],
)
def test_a_scheme_is_named_only_on_evidence(calls, scheme):
    loans = pd.DataFrame({"reader": "a", "book": ["p", "q"], "call number": calls})
    assert library.read_loans(loans).shelves == scheme
    assert library.read_loans(loans, shelves="chinese").shelves == "chinese"


@pytest.mark.parametrize(("source", "kind"), [(KOHA[1], "a catalogue"), (KOHA[2], "a list of readers")])
def test_a_list_given_as_the_loans_is_told_where_it_goes(source, kind):
    with pytest.raises(InputError, match=f"looks like {kind}.*further file"):
        library.read_loans(source)


def test_a_reservation_is_no_loan():
    text = "读者证号,书名,操作类型\nR1,围城,借书\nR2,围城,预约借书\nR1,围城,还书\nR3,边城,借书\n"
    assert list(library.read_loans(named("loans.csv", text)).frame["reader"]) == ["R1", "R3"]
