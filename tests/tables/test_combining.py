"""Several files and sheets as one table."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.tables import open_each, open_table, read_table
from tests.support import fault, file
from tests.tables.builders import as_csv, marks, named, ods, xls, xlsx

FIRST, SECOND = marks(range(20)), marks(range(20, 45))
EVERYBODY = FIRST + SECOND[1:]
NOTES = [["说明"], ["成绩以教务处为准"]]
STATISTICS = [["班级", "平时", "成绩"], ["1班", 64.5, 61.2], ["2班", 66.1, 70.4]]


def loans(days):
    rows = [[f"R{day % 7}", f"B{day % 11}", str(pd.Timestamp("2031-01-01") + pd.Timedelta(days=day))] for day in days]
    return [["reader", "book", "date"], *rows]


def decided(table, option):
    return [each.value for each in table.decisions if each.question.option == option]


def mentions(table, name):
    return [note for note in table.notes if f"“{name}”" in note]


def test_four_classes():
    table = open_table(fault("marks/four-classes.xlsx"))
    assert table.cells[table.origin].value_counts().to_dict() == {"1班": 40, "2班": 40, "3班": 40, "4班": 40}
    assert [len(rows) for rows in table.parts] == [40] * 4
    assert decided(table, "sheet") == [["1班", "2班", "3班", "4班"]]


@pytest.mark.parametrize("build", [xlsx, xls, ods])
def test_classes_are_stacked_and_every_other_sheet_is_mentioned(build):
    table = open_table(build({"说明": NOTES, "1班": FIRST, "2班": SECOND, "统计": STATISTICS, "Sheet3": []}))
    assert table.cells.iloc[:, :4].to_numpy().tolist() == [list(map(str, row)) for row in EVERYBODY[1:]]
    assert all(mentions(table, sheet) for sheet in table.sheets)


def test_a_hidden_sheet_is_mentioned_and_can_be_chosen():
    book = xlsx({"1班": FIRST, "old": SECOND}, hidden=["old"])
    table = open_table(book)
    assert (len(table.cells), table.origin) == (20, None)
    assert "hidden" in mentions(table, "old")[0]
    assert len(open_table(book, sheet=["1班", "old"]).cells) == 45


def test_one_real_table_among_other_sheets_is_read_as_it_is():
    bands = [["等级", "下限"], ["A", 90], ["B", 80], ["C", 60]]
    totals = [FIRST[0], ["", "平均分", 60, 61], ["", "最高分", 99, 98], ["", "及格率", 0.5, 0.6]]
    words = [["Read me", "First"], ["Ask Ann", "Second"]]
    book = xlsx({"words": words, "等级": bands, "成绩": FIRST, "统计": totals})
    pd.testing.assert_frame_equal(read_table(book), read_table(as_csv(FIRST)))


def test_averages_are_no_students_where_nobody_has_an_id():
    rows = [STATISTICS[0], *(["1班", *row[2:]] for row in FIRST[1:])]
    assert len(open_table(xlsx({"成绩": rows, "成绩统计": STATISTICS})).cells) == 20


def test_pages_that_part_in_the_middle_of_a_day_keep_equal_submissions():
    header, draws = ["user", "problem", "date"], np.random.default_rng(0).integers(4, size=(80, 2))
    rows = [[f"u{user}", f"p{problem}", f"2031-03-{10 + n // 35}"] for n, (user, problem) in enumerate(draws)]
    assert len(open_table([as_csv([header, *rows[:50]]), as_csv([header, *rows[50:]])]).cells) == 80
    assert len(open_table([as_csv([header, *rows[:50]]), as_csv([header, *rows[40:]])]).cells) == 80


def test_columns_may_differ_a_little():
    first = marks(range(5), ["Student ID", "Name", "Quiz (501)", "Score"])
    second = [row[:2] + row[:1:-1] for row in marks(range(5, 9), ["Student No", "NAME ", "Quiz (902)", "score", "Lab"])]
    table = read_table([as_csv(first, "a.csv"), as_csv(second, "b.csv")])
    assert list(table) == ["Student ID", "Name", "Quiz (501)", "Score", "Lab", "file"]
    assert table.count().tolist() == [9, 9, 9, 9, 4, 9]
    assert table["Score"].tolist()[5:] == [row[3] for row in second[1:]]


@pytest.mark.parametrize("everybody_first", [True, False])
def test_everybody_and_then_each_class_again(everybody_first):
    def ranked(rows):
        return [["序号", *rows[0], "名次"], *([place, *row, place] for place, row in enumerate(rows[1:], 1))]

    classes, everybody = {"1班": ranked(FIRST), "2班": ranked(SECOND)}, {"全年级": ranked(EVERYBODY)}
    table = open_table(xlsx(everybody | classes if everybody_first else classes | everybody))
    assert len(table.cells) == 45
    assert decided(table, "sheet") == [["全年级"]]
    assert "repeats" in mentions(table, "2班")[0]


def test_a_corrected_mark_does_not_make_a_second_record():
    corrected = [list(row) for row in FIRST]
    corrected[3][3] = 100
    table = open_table(xlsx({"all": EVERYBODY, "1班": corrected}))
    assert len(table.cells) == 45
    assert any("differs" in note for note in table.notes)


def test_a_sheet_a_subject_is_joined():
    headers = ["学号", "姓名", "成绩"]
    sheets = {"语文": range(20), "数学": range(21, 0, -1), "物理": range(0, 20, 2)}
    book = {name: marks(students, headers, seed) for seed, (name, students) in enumerate(sheets.items())}
    table = read_table(xlsx(book)).set_index("学号")
    assert list(table) == ["姓名", "语文 成绩", "数学 成绩", "物理 成绩"]
    assert table["姓名"].count() == 22
    for name, rows in book.items():
        assert table[f"{name} 成绩"].dropna().to_dict() == {row[0]: row[2] for row in rows[1:]}


def test_sheets_with_columns_of_their_own_are_joined_class_by_class():
    book = {
        f"{subject}{place}": marks(students, ["学号", "姓名", subject], seed)
        for place, students in enumerate([range(10), range(10, 25)])
        for seed, subject in enumerate(["Essay", "Lab"])
    }
    table = read_table(xlsx(book))
    assert table[["学号", "Essay", "Lab"]].count().tolist() == [25] * 3
    assert len(table) == 25


def test_subject_sheets_that_a_summary_holds_are_left_out():
    summary = marks(range(20), ["学号", "姓名", "语文", "数学", "总分"])
    subjects = {
        summary[0][at]: [["学号", "姓名", "成绩"], *([*row[:2], row[at]] for row in summary[1:])] for at in (2, 3)
    }
    pd.testing.assert_frame_equal(read_table(xlsx({"总表": summary, **subjects})), read_table(as_csv(summary)))


def test_classes_that_each_number_their_students_from_one_are_not_joined():
    book = {
        name: [["学号", "姓名", "成绩"], *([n, f"{name}{n}", 50 + n] for n in range(1, 30))]
        for name in ("物理班", "历史班")
    }
    assert open_table(xlsx(book)).cells.shape == (58, 4)


def test_a_long_register_does_not_multiply_the_marks():
    register = [
        ["学号", "日期", "状态"],
        *([row[0], f"2031-03-{day}", "到"] for row in FIRST[1:] for day in range(10, 30)),
    ]
    assert open_table(xlsx({"考勤": register, "成绩": FIRST})).cells.shape == (20, 4)
    with pytest.raises(InputError, match="Remove “register”"):
        open_table([as_csv(FIRST), as_csv(register, "register")])


def test_matrices_are_not_stacked():
    matrix = [["", *"ABC"], ["A", 0, 1, -1], ["B", 1, 0, 1], ["C", -1, 1, 0]]
    table = open_table(xlsx({"2030": matrix, "2031": [*matrix[:3], ["C", 1, -1, 0]]}))
    assert table.cells.shape == (3, 4)
    assert mentions(table, "2031")


def test_a_copy_that_has_lost_its_leading_zeros_is_a_repeat():
    padded = [FIRST[0], *([f"00{row[0]}", *row[1:]] for row in FIRST[1:])]
    assert len(open_table([as_csv(padded), xlsx({"A": FIRST})]).cells) == 20


def test_two_terms_of_the_same_students_stay_even_where_a_mark_is_the_same():
    spring = marks(range(20), seed=1)
    spring[1:4] = FIRST[1:4]
    assert len(open_table(xlsx({"Autumn": FIRST, "Spring": spring})).cells) == 40
    assert len(open_table([as_csv(FIRST), as_csv(spring)]).cells) == 40


def test_rows_without_ids_are_not_taken_for_repeats():
    random = np.random.default_rng(0)
    classes = [
        pd.DataFrame({"sex": random.choice(["F", "M"], size), "passed": random.choice(2, size)})
        for size in range(15, 25)
    ]
    assert len(open_table(classes).cells) == sum(map(len, classes))


def test_the_same_file_twice_counts_once_and_its_own_equal_rows_stay():
    path = fault("logs/no-header.txt")
    table = open_table([path, path])
    assert table.cells.equals(open_table(path).cells)
    assert table.cells.duplicated().any()


def test_overlapping_exports():
    table = open_table([as_csv(loans(range(30)), "a.csv"), as_csv(loans(range(20, 50)), "b.csv")])
    assert [len(rows) for rows in table.parts] == [30, 20]
    assert {reason.id: rows for reason, rows in table.unused.items()} == {"repeated-record": 10}


def test_a_loan_that_was_returned_between_two_exports_counts_once():
    early = [[*row, "" if place else "return date"] for place, row in enumerate(loans(range(30)))]
    late = [[*row, "2031-06-01" if place else "return date"] for place, row in enumerate(loans(range(20, 50)))]
    assert len(open_table([as_csv(early), as_csv(late)]).cells) == 50


def test_pages_without_times_overlap_where_one_ends_as_the_next_starts():
    header, *rows = [["user", "problem"], *([f"u{n % 4}", f"p{n % 5}"] for n in range(33))]
    assert len(open_table([as_csv([header, *rows[:10]]), as_csv([header, *rows[6:15]])]).cells) == 15


def test_a_later_page_without_a_header_takes_the_first_one():
    table = open_table([as_csv(loans(range(30))), as_csv(loans(range(30, 50))[1:])])
    assert table.cells.count().to_dict() == {"reader": 50, "book": 50, "date": 50, "file": 50}


@pytest.mark.parametrize("step", [1, -1])
def test_a_list_of_students_is_joined_to_their_results_in_either_order(step):
    table = open_table([fault("marks/tasks.csv"), fault("marks/tasks-students.csv")][::step])
    assert table.cells.count().to_dict() == {"id_task": 60, "id_student": 60, "score": 60, "campus": 60}
    assert table.joined == {"campus": "id_student"}


def test_a_table_is_joined_on_a_key_that_another_brings():
    issues = [["borrowernumber", "itemnumber"], *([n % 5, n % 12 + 1] for n in range(40))]
    biblio = [["biblionumber", "title"], *([n, f"Moss {n}"] for n in range(1, 7))]
    items = [["itemnumber", "biblionumber"], *([n, (14 - n) // 2] for n in range(1, 13))]
    table = open_table([as_csv(issues, "issues"), as_csv(biblio, "biblio"), as_csv(items, "items")])
    assert table.cells.iloc[0].tolist() == ["0", "1", "6", "Moss 6"]


def test_submissions_and_their_judgings_are_joined():
    submissions = [["submitid", "teamid", "probid"], *([n, n % 2, n % 3] for n in range(1, 5))]
    judgings = [
        ["judgingid", "submitid", "result"],
        *([n, 5 - n, "correct" if n == 1 else "wrong"] for n in range(1, 5)),
    ]
    table = open_table([as_csv(submissions, "submissions"), as_csv(judgings, "judgings")])
    assert table.cells["result"].tolist() == ["wrong", "wrong", "wrong", "correct"]


def test_the_odd_file_is_named():
    files = [as_csv(loans(range(30)), "loans.csv"), as_csv(FIRST, "a.csv"), as_csv(SECOND, "b.csv")]
    with pytest.raises(InputError, match=r"Remove “loans\.csv”.*list of loans"):
        open_table(files)


def test_of_two_files_the_later_is_the_odd_one_whatever_their_sizes():
    with pytest.raises(InputError, match=r"Remove “loans\.csv”") as refused:
        open_table([as_csv(FIRST), as_csv(loans(range(900)), "loans.csv")])
    assert refused.value.kind == "loans"


def test_chosen_sheets_must_belong_together():
    with pytest.raises(InputError, match="统计") as refused:
        open_table(xlsx({"1班": FIRST, "统计": STATISTICS}), sheet=["1班", "统计"])
    assert refused.value.culprit == ("sheet",)


def test_unnamed_sources_get_distinct_names():
    frames = [pd.DataFrame(rows[1:], columns=rows[0]) for rows in (FIRST, SECOND)]
    assert open_table(frames).cells["file"].unique().tolist() == ["table 1", "table 2"]


def test_a_typed_frame_joins_a_file():
    frame = pd.DataFrame(
        {"学号": range(20310000, 20310015), "姓名": pd.Categorical(row[1] for row in FIRST[1:16]), "Lab": 5}
    )
    table = read_table([frame, as_csv(FIRST)])
    assert table.count().to_dict() == {"学号": 20, "姓名": 20, "Lab": 15, "平时": 20, "成绩": 20}


def test_open_tables_give_what_their_files_give():
    book = {"A": marks(range(9), ["学号", "姓名", "Essay"]), "B": marks(range(9), ["学号", "姓名", "Lab"], 1)}
    files = [
        xlsx(book),
        as_csv(marks(range(9, 20), ["学号", "姓名", "Essay", "Lab"])),
        as_csv(marks(range(20, 30), ["学号", "姓名", "Essay", "Lab"])),
    ]
    keys = {"book.xlsx: B": {"ours": "姓名", "theirs": "姓名"}}
    direct, opened = (open_table(each, join_on=keys) for each in (files, [open_table(each) for each in files]))
    assert direct.cells.equals(opened.cells)
    assert (direct.decisions, direct.notes) == (opened.decisions, opened.notes)
    assert decided(opened, "join_on") == ["姓名", "姓名"]


def test_further_files_are_stacked_but_not_joined():
    readers = [["reader", "department"], *([f"R{n}", "Botany"] for n in range(7))]
    catalogue = [["book", "title"], *([f"B{n}", f"Moss {n}"] for n in range(11))]
    book = xlsx({"Readers": readers, "Books": catalogue, "说明": NOTES})
    tables = open_each([as_csv(FIRST, "a.csv"), book, as_csv(SECOND, "b.csv")])
    assert {table.file: len(table.cells) for table in tables} == {
        "a.csv": 45,
        "book.xlsx: Readers": 7,
        "book.xlsx: Books": 11,
    }


def test_replies_are_parts_and_keep_what_they_say_of_themselves():
    def reply(first, last, more):
        rows = [{"id": n, "user": f"u{n % 3}", "problem": f"p{n}"} for n in range(first, last)]
        return json.dumps({"data": {"has_more": more, "objects": rows}})

    table = open_table(file("\n".join([reply(0, 5, True), reply(4, 9, True), reply(9, 9, False)])))
    assert [len(rows) for rows in table.parts] == [5, 4]
    assert [each["data.has_more"] for each in table.envelope] == ["True", "True", "False"]
    assert len(open_table(fault("logs/codeforces-two-replies.jsonl")).cells) == 10


@pytest.mark.parametrize(
    ("source", "option"),
    [
        (as_csv(FIRST), {"sheet": "A"}),
        (xlsx({"A": FIRST}), {"encoding": "utf-8"}),
        (named("a", '[{"a": 1}]'), {"header_row": 1}),
    ],
)
def test_an_option_that_cannot_apply_is_an_error(source, option):
    with pytest.raises(InputError) as refused:
        open_table(source, **option)
    assert refused.value.culprit == tuple(option)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(2, 15), st.booleans()), min_size=1, max_size=5), st.data())
def test_however_a_table_is_cut_into_files_and_sheets_each_record_is_read_once(cuts, data):
    parts = []
    for start, length, _ in cuts:
        order = data.draw(st.permutations(range(4)))
        parts.append([[row[place] for place in order] for row in marks(range(start, start + length))])
    sheets = {f"S{place}": rows for place, rows in enumerate(parts) if cuts[place][2]}
    files = [as_csv(rows) for place, rows in enumerate(parts) if not cuts[place][2]]
    table = read_table(files + ([xlsx({**sheets, "notes": NOTES})] if sheets else []))
    wanted = marks(sorted({student for start, length, _ in cuts for student in range(start, start + length)}))
    assert table[wanted[0]].sort_values("学号").to_numpy().tolist() == wanted[1:]


@settings(max_examples=25)
@given(st.lists(st.sets(st.integers(0, 19), max_size=4), min_size=2, max_size=4), st.booleans(), st.randoms())
def test_however_columns_are_spread_over_files_each_mark_stays_with_its_student(absences, in_one_book, random):
    parts = {}
    for seed, absent in enumerate(absences):
        students = random.sample(sorted(set(range(20)) - absent), 20 - len(absent))
        parts[f"Test {seed}"] = marks(students, ["学号", "姓名", f"Test {seed}"], seed)
    table = read_table(xlsx(parts) if in_one_book else [as_csv(rows) for rows in parts.values()])
    assert table["学号"].is_unique
    for name, rows in parts.items():
        assert table.set_index("学号")[name].dropna().to_dict() == {row[0]: row[2] for row in rows[1:]}
