"""What is offered, what is not, and why."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import synthetic
from engine import InputError, library
from engine.library.content import terms_of
from tests.support import file, log_of, real


@pytest.fixture(scope="module")
def crowd():
    """Loans of books that have nothing to do with those that a test adds."""
    loans = synthetic.loans(60, 700, groups=3).drop(columns=["time", "department"])
    return loans.assign(title=loans["book"])


def offered(crowd, books, histories, **options):
    """The suggestions for "me". `books` are titles, or a frame; `histories` have their numbers."""
    books = pd.DataFrame(books if isinstance(books, dict) else {"title": books}).rename(index=str)
    loans = log_of(histories, "reader", "book").drop(columns="time").join(books, on="book")
    lists = library.recommend(pd.concat([crowd, loans], ignore_index=True), **options)
    assert set(lists.groupby("reader").size()) == {10}
    return lists[lists["reader"] == "me"].set_index("book")


def fans(*books):
    return {f"fan{number}": books for number in range(8)}


def test_no_swiss_reader_is_offered_a_title_that_they_know_or_one_title_twice():
    loans = pd.read_csv(real("loans/swiss-university.csv.gz"))
    books = loans.drop_duplicates("book").set_index("book")[["title", "author"]].fillna("")
    books = books.apply(lambda cells: cells.str.normalize("NFKD").str.lower().str.replace("[^a-z0-9]", "", regex=True))
    books = books.assign(author=books["author"].str[:4])[books["title"] != ""]
    lists = library.recommend(loans)
    assert set(lists.groupby("reader").size()) == {10}
    assert not lists["title"].str.endswith("/").any()
    offers, read = (each[["reader", "book"]].join(books, on="book", how="inner") for each in (lists, loans))
    others = offers.merge(offers, on=["reader", "title"]).query("book_x != book_y")
    alike = pd.concat([offers.merge(read, on=["reader", "title"]), others])
    assert alike.query("author_x == author_y or author_x == '' or author_y == ''").empty
    assert "La honte" not in lists.loc[lists["reader"] == "R1008", "title"].tolist()
    assert not lists.loc[lists["reader"] == "R4582", "title"].str.contains("Petit Robert.*alphabétique").any()


def test_a_look_alike_is_not_offered_but_a_namesake_by_another_author_is(crowd):
    titles = ["Physics", "Physics", "Physics", "Sicily : 2019/20", "Sicily : 2023/24", "Tides", "Tides : a history"]
    books = {"title": titles, "author": ["Ng", "Wu", None, None, None, "Li", "Li"]}
    mine = offered(crowd, books, {"me": [0, 5], **fans(*range(7))})
    assert [book in mine.index for book in "126"] == [True, False, False]
    assert mine["title"].str.startswith("Sicily").sum() == 1


@pytest.mark.parametrize(
    "books",
    [
        {"title": ["Tides, vol. 1", "Tides, vol. 2", "Tides, vol. 3"]},
        {"title": ["潮汐（上）", "潮汐（中）", "潮汐（下）"], "author": ["王明"] * 3},
        {"title": ["Tides"] * 3, "author": ["Ng"] * 3, "volume": ["1", "2", "3"]},
    ],
)
def test_the_next_volume_comes_first(crowd, books):
    mine = offered(crowd, books, {"me": [0], "you": [1], "they": [2]})
    assert mine.index[0] == "1"
    assert mine["reason"].iloc[0].startswith("The next volume after")


@pytest.mark.parametrize(
    "word", ["The", "because", "avec", "Être", "zwischen", "sobre", "della", "voor", "não", "для", "我们的", "2019"]
)
def test_a_stop_word_is_no_reason(word):
    loans = log_of({"me": [f"{word} alpha"], "you": [f"{word} omega"]}, "reader", "title")
    assert not library.recommend(loans)["reason"].str.contains("Shares").any()


@pytest.mark.parametrize(
    ("titles", "word"),
    [(["The tides", "The tides and moons"], "tides"), (["高等数学的方法", "高等数学的习题"], "高等数学")],
)
def test_a_telling_word_is_quoted_whole(titles, word):
    lists = library.recommend(log_of({"me": titles[:1], "you": titles[1:]}, "reader", "title"))
    assert lists["reason"][0] == f"Shares the word “{word}” with “{titles[0]}”"


@pytest.fixture(scope="module")
def with_catalogue(crowd):
    new = pd.DataFrame(
        [
            ("moss", "Moss", "Ng, Ann", "Botany"),
            ("ferns", "Ferns", "Wu, Bo", "Botany"),
            ("sonnets", "Sonnets", "Ann Ng", "Verse"),
            ("moss again", "Moss /", "Ann Ng", "Botany"),
            ("unrelated", "Engines", "Li, Po", "Machinery"),
            *((f"new{number}", f"new{number}", None, f"topic {number % 21}") for number in range(63)),
        ],
        columns=["book", "title", "author", "subject"],
    )
    loans = pd.concat([crowd[["reader", "book"]], pd.DataFrame({"reader": ["me"], "book": ["moss"]})])
    return library.read_loans(loans, details=pd.concat([crowd.drop(columns="reader").drop_duplicates(), new]))


def test_books_that_were_never_lent_are_offered_by_subject_and_author(with_catalogue):
    lists = library.recommend(with_catalogue)
    unlent = lists[lists["book"].isin(with_catalogue.never_lent.index)]
    assert unlent[unlent["reader"] == "me"].set_index("title")["reason"].to_dict() == {
        "Sonnets": "Shares the author “Ng, Ann” with “Moss”",
        "Ferns": "Shares the subject “Botany” with “Moss”",
    }
    assert unlent["reader"].nunique() == lists["reader"].nunique()
    assert unlent.groupby("reader").size().max() <= 5
    assert unlent["book"].nunique() > 30
    assert "unrelated" not in set(lists["book"])
    assert set(lists.groupby("reader")["book"].nunique()) == {10}
    assert lists.groupby("reader")["score"].is_monotonic_decreasing.all()


def test_chosen_subjects_are_in_no_suggestion_and_no_reason(with_catalogue):
    subjects, books = ["topic 3", "topic 4", "Botany", "Machinery"], with_catalogue.catalogue
    lists = library.recommend(with_catalogue, without_subjects=[subject.upper() for subject in subjects])
    secret = books[books["subject"].isin(subjects)]
    assert not lists["book"].isin(secret.index).any()
    assert not lists["reason"].str.extractall("“(.*?)”")[0].isin([*subjects, *secret["title"]]).any()
    assert lists.groupby("reader").size().to_dict() == dict.fromkeys(with_catalogue.people.users, 10)
    with pytest.raises(InputError, match="No book is about “Botanny”"):
        library.recommend(with_catalogue, without_subjects=["Botanny"])


def test_a_catalogue_of_hundreds_of_subjects_a_book_is_read_and_gives_a_bounded_number_of_terms():
    rows = np.random.default_rng(0).integers(300, size=(50, 200))
    lines = [f"b{book}," + "; ".join(f"heading{number}" for number in row) for book, row in enumerate(rows)]
    loans = library.read_loans(
        log_of({"me": ["b0", "b1"]}, "reader", "book"), details=file("\n".join(["book,subject", *lines]))
    )
    assert 30 < terms_of(loans.catalogue).matrix.sum(axis=1).max() <= 100


def test_few_reasons_are_empty_where_books_have_no_titles():
    reasons = library.recommend(real("loans/chinese-university.csv.gz"))["reason"]
    assert reasons.str.contains("as a whole").mean() < 0.05
