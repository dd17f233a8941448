"""The tables of a judge or a library, all given at once, whose ids are all numbers from 1."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from engine import InputError, judge, library
from engine.tables import open_table
from tests.tables.builders import named, xlsx

RANDOM = np.random.default_rng(0)
PEOPLE, THINGS = RANDOM.integers(1, 21, 200), RANDOM.integers(1, 31, 200)
DATES = pd.date_range("2031-03-01", periods=200, freq="7h").astype(str)
IS_SOLVED = RANDOM.random(200) < 0.5
SOLVES = {(str(person), str(thing)) for person, thing in zip(PEOPLE[IS_SOLVED], THINGS[IS_SOLVED], strict=True)}
EVENTS, IDS = np.arange(1, 201), np.arange(1, 36)
TITLES = [f"Tides {number}" for number in IDS]
LIBRARY = {
    "loans": pd.DataFrame({"id": EVENTS, "member_id": PEOPLE, "book_id": THINGS, "issue_date": DATES}),
    "books": pd.DataFrame({"id": IDS, "title": TITLES}),
    "members": pd.DataFrame({"id": IDS, "department": [f"School {number % 3}" for number in IDS]}),
}


def as_files(tables):
    return [named(f"{name}.csv", table.to_csv(index=False).encode()) for name, table in tables.items()]


def as_workbook(tables):
    return xlsx({name: [list(table), *table.astype(str).to_numpy().tolist()] for name, table in tables.items()})


def solves(log):
    return set(zip(log.frame["user"], log.frame["problem"], strict=True))


def answers(reading):
    options = {}
    for question, value, _ in reading.decisions:
        entry = options
        for step in question.path[:-1]:
            entry = entry.setdefault(step, {})
        entry[question.path[-1]] = value
    return {option: value for option, value in options.items() if option not in ("sheet", "encoding", "header_row")}


@pytest.mark.parametrize("packed", [as_files, as_workbook])
@pytest.mark.parametrize("order", list(permutations(LIBRARY))[::2])
def test_lists_among_the_loans_are_further_files(packed, order):
    files = packed({name: LIBRARY[name] for name in order})
    loans = library.read_loans(files)
    assert (loans.frame["title"] == "Tides " + loans.frame["book"]).all()
    assert loans.frame["department"].tolist() == [f"School {number % 3}" for number in PEOPLE]
    assert set(loans.never_lent.index) == set(map(str, set(IDS) - set(THINGS)))
    assert library.read_loans(files, **answers(loans.reading)).frame.equals(loans.frame)


def test_a_join_follows_the_column_that_is_named_after_the_other_table():
    cells = open_table(as_files(LIBRARY)).cells
    assert (cells["title"] == "Tides " + cells["book_id"]).all()


@pytest.mark.parametrize("packed", [as_files, as_workbook])
def test_lists_among_the_submissions_are_further_files(packed):
    submissions = {"id": EVENTS, "user_id": PEOPLE, "problem_id": THINGS, "status": np.where(IS_SOLVED, "AC", "WA")}
    tables = {
        "users": pd.DataFrame({"id": IDS, "name": [f"Ann {number}" for number in IDS]}),
        "problems": LIBRARY["books"],
        "submissions": pd.DataFrame(submissions),
    }
    log = judge.read_submissions(packed(tables))
    assert solves(log) == SOLVES
    assert (log.problems["title"]["7"], log.students["name"]["35"]) == ("Tides 7", "Ann 35")


def test_a_superseded_judging_does_not_count_wherever_it_stands():
    submissions = pd.DataFrame(
        {"submitid": EVENTS, "teamid": PEOPLE, "probid": THINGS, "submittime": DATES, "valid": 1}
    )
    results = np.where(IS_SOLVED, "correct", "wrong-answer")
    judgings = pd.DataFrame({"judgingid": EVENTS + 1, "submitid": EVENTS, "result": results, "valid": 1})
    superseded = judgings[~IS_SOLVED][:9].assign(judgingid=range(300, 309), result="correct", valid=0)
    files = as_files({"a": pd.concat([judgings, superseded]), "b": submissions})
    assert solves(judge.read_submissions(files)) == solves(judge.read_submissions(files[::-1])) == SOLVES


@pytest.mark.parametrize(
    ("scope", "header", "problems", "count"),
    [("contest", "problem", ["A", "B"], 4), ("OJ", "problem", [1000, 1001], 4), ("contest", "problem_id", [1, 2], 2)],
)
def test_problems_that_are_numbered_within_a_contest_or_a_judge(scope, header, problems, count):
    log = pd.DataFrame({"user": "ann", scope: ["x", "x", "y", "y"], header: problems * 2, "verdict": "AC"})
    assert judge.load_submissions(log)["problem"].nunique() == count


def test_files_are_contests_if_the_same_students_meet_the_same_letters():
    log = pd.DataFrame({"user": PEOPLE, "problem": np.array(list("ABC"))[THINGS % 3], "verdict": "AC (2ms, 1KB)"})
    log = log.assign(time=DATES)
    assert judge.load_submissions(as_files({"x": log[:100], "y": log[100:]}))["problem"].nunique() == 6
    pages = log.drop_duplicates(["user", "problem"])
    assert judge.load_submissions(as_files({"x": pages[:30], "y": pages[30:]}))["problem"].nunique() == 3


def test_headers_are_known_among_the_words_that_a_system_adds():
    columns = {
        "PatronID": PEOPLE,
        "Job Title": "Nurse",
        "Barcode": EVENTS,
        "BrowseTitle": THINGS,
        "Z_LOAN_DATE": 20310301,
    }
    found = library.read_loans(pd.DataFrame(columns)).reading.columns
    assert (found["book"], found["title"], found["time"]) == ("BrowseTitle", "BrowseTitle", "Z_LOAN_DATE")


def test_numbers_that_only_look_like_isbns_are_different_books():
    loans = pd.DataFrame({"reader": PEOPLE, "ISBN": THINGS + 9781234567000})
    assert library.load_loans(loans)["book"].nunique() == len(set(THINGS))


def test_a_row_a_student_with_columns_of_points_may_be_a_scoreboard():
    points = pd.DataFrame(THINGS.reshape(50, 4) % 3 * 50, columns=["tree", "road", "game", "walk"])
    with pytest.raises(InputError) as raised:
        judge.load_submissions(points.assign(Contestant=range(50)))
    assert (raised.value.question.option, raised.value.question.likeliest) == ("problem_columns", list(points))


def test_a_known_judge_does_not_have_most_submissions_pending():
    log = {"user_id": PEOPLE, "problem_id": THINGS, "in_date": DATES, "result": np.where(IS_SOLVED, 1, 2 + EVENTS % 3)}
    with pytest.raises(InputError) as raised:
        judge.load_submissions(pd.DataFrame(log))
    assert raised.value.question.option == "accepted"


@pytest.mark.parametrize("header", ["x", "CorrectEventually"])
def test_a_column_that_may_hold_verdicts_is_asked_about(header):
    log = pd.DataFrame({"user": PEOPLE % 8, "problem": THINGS % 9, "class": PEOPLE % 2, header: IS_SOLVED * 7})
    with pytest.raises(InputError) as raised:
        judge.load_submissions(log if header == "x" else log.drop_duplicates(["user", "problem"]))
    assert (raised.value.question.option, raised.value.question.likeliest) == ("verdict", header)


@pytest.mark.parametrize(("totals", "solves"), [([2, 1, 0], 3), ([2, 2, 1], 5)])
def test_the_totals_of_a_scoreboard_tell_points_from_minutes(totals, solves):
    board = pd.DataFrame({"Team": ["a", "b", "c"], "Solved": totals, "A": [100, 100, 30], "B": [100, 45, None]})
    assert len(judge.load_submissions(board)) == solves


def test_an_accent_in_a_header_is_not_read_as_chinese():
    text = "Leser;Verlängerung;Rückgabe\n" + "1;2;3\n" * 500
    assert list(open_table(named("loans.csv", text.encode("cp1252"))).cells) == ["Leser", "Verlängerung", "Rückgabe"]


def test_events_show_under_any_header_but_a_status_is_none():
    loans = pd.DataFrame({"UniqueBorrowerID": PEOPLE, "book": THINGS, "what": "Charge Item Part B"})
    assert len(library.load_loans(pd.concat([loans, loans.assign(what="Discharge Item")]))) == 200
    assert len(library.load_loans(loans.assign(what=np.where(IS_SOLVED, "Borrowed", "Returned")))) == 200


@pytest.mark.parametrize("packed", [as_files, as_workbook])
@pytest.mark.parametrize("has_readers", [True, False])
def test_parts_that_are_called_after_people_are_counted_and_not_named(packed, has_readers):
    parts = {f"Zq{chr(96 + person)}": rows for person, rows in LIBRARY["loans"].drop(columns="id").groupby("member_id")}
    table = open_table(packed({name: rows.iloc[:, 1 - has_readers :] for name, rows in parts.items()}))
    reading = library.read_loans(table, reader=None if has_readers else table.origin).reading
    shared = [each for each in reading.decisions if not each.question.is_private]
    assert "Zq" not in str([reading.notes, shared, [each.summary for each in reading.decisions]])
    assert [len(names) for names in reading.people.values()] == [20]


def test_years_and_catalogues_are_not_people():
    years = {f"loans-{2020 + year}": LIBRARY["loans"][year::5].rename(columns={"member_id": "x"}) for year in range(5)}
    shelves = {name: LIBRARY["books"][place::5] for place, name in enumerate(["art", "law", "maps", "music", "verse"])}
    assert open_table(as_files(years)).people == open_table(as_files(shelves)).people == ()


def test_a_question_about_the_layout_tells_a_program_where_to_answer():
    with pytest.raises(InputError, match=r"open_table\(path, header_row=\.\.\.\)"):
        library.load_loans(named("loans.csv", b"ann,moss\nbob,fern\ncy,tide\ndi,star\n"))
