"""Headers, and the rows under them that are no records."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.tables import open_table, read_table
from engine.tables.roles import recognise
from tests.support import fault, file
from tests.tables.builders import as_csv, marks, ods, xls, xlsx

CHINESE = ["王子明", "李娜", "张伟", "欧阳雪", "陈静", "刘洋洋", "买买提", "赵磊"]
ENGLISH = ["Ann Lee", "Bob Ray", "Cy O'Neil", "Di Park", "Ed van Dam", "Flo Best", "Gus Hart", "Hal Ford"]
LOGINS = ["alice", "bob_7", "carol", "dave99", "erin", "Frank", "grace", "heidi"]
COLUMNS = {
    "numbers": [str(20310001 + 7 * place) for place in range(8)],
    "codes": [f"S{place}" for place in range(8)],
    "emails": [f"{login}@example.org" for login in LOGINS],
    "Chinese names": CHINESE,
    "English names": ENGLISH,
    "logins": LOGINS,
    "marks": ["34", "71.5", "88", "60", "45", "93", "52", "67"],
    "marks or absent": ["缺考", "71", "88", "60", "45", "93", "52", "67"],
    "blank first": ["", "71", "88", "60", "45", "93", "52", "67"],
    "results": ["Pass", "Fail", "Pass", "Pass", "Fail", "Pass", "Pass", "Fail"],
    "verdicts": ["Accepted", "WA", "WA", "Accepted", "TLE", "WA", "WA", "WA"],
    "titles": ["Book of Days", "Emma", "Dune", "The Waves", "Ulysses", "Kim", "Middlemarch", "On Liberty"],
    "dates": [f"2031-03-{day} 09:00" for day in range(11, 19)],
}
PEOPLE = list(COLUMNS)[:6]


@pytest.mark.parametrize("other", list(COLUMNS)[6:])
@pytest.mark.parametrize("person", PEOPLE[:5])
def test_a_first_record_is_never_taken_for_a_header(person, other):
    rows = list(zip(COLUMNS[person], COLUMNS[other], COLUMNS["marks"][::-1], strict=True))
    table = open_table(as_csv(rows))
    assert (table.has_header, len(table.cells)) == (False, 8)


@given(
    st.sampled_from(PEOPLE),
    st.lists(st.sampled_from(list(COLUMNS)), max_size=4, unique=True),
    st.integers(0, 7),
    st.data(),
)
def test_nobody_is_named_in_the_account_of_a_file_without_a_header(person, others, first, data):
    kinds = data.draw(st.permutations([person, *others]))
    rows = list(zip(*(COLUMNS[kind] for kind in kinds), strict=True))
    rows = data.draw(st.sampled_from([[], [["期末成绩表"], []]])) + rows[first:] + rows[:first]
    source = data.draw(st.sampled_from([as_csv, lambda rows: xlsx({"Sheet1": rows})]))(rows)
    try:
        table = open_table(source)
    except InputError as error:
        assert error.question.option == "header_row"
        table = open_table(source, header_row=0)
    reading = recognise(table, {"student": None}, prompts={"student": "Student"})
    assert COLUMNS[person][first] not in repr([list(table.cells), reading])


@pytest.mark.parametrize(("name", "rows"), [("logs/no-header.txt", 105), ("loans/no-header.csv", 200)])
def test_files_without_a_header(name, rows):
    table = open_table(fault(name))
    assert (table.has_header, len(table.cells)) == (False, rows)


@pytest.mark.parametrize(
    "header",
    [
        ["Élève", "Devoir", "Moyenne"],
        ["考生", "高数", "线代"],
        ["x", "2030", "2031"],
        ["Kid", "Q1", "Q2"],
        ["", "A", "B"],
    ],
)
def test_unknown_headers_are_headers(header):
    rows = zip(CHINESE, COLUMNS["marks"], COLUMNS["marks or absent"][::-1], strict=True)
    assert open_table(as_csv([header, *rows])).header_row == 1


def test_questions_may_be_numbered():
    rows = [["Kid", 1, 2, 3, 4], *([name, 1, 2, 0, place % 5] for place, name in enumerate(LOGINS))]
    assert open_table(as_csv(rows)).header_row == 1


@pytest.mark.parametrize("build", [as_csv, lambda rows: xlsx({"A": rows})])
def test_where_it_cannot_be_known_it_asks(build):
    source = build([["Ann", "Emma"], ["Bob", "Dune"], ["Cy", "Kim"]])
    with pytest.raises(InputError) as asked:
        open_table(source)
    assert (asked.value.question.option, asked.value.question.file) == ("header_row", source.name)
    assert [len(open_table(source, header_row=row).cells) for row in (0, 1)] == [3, 2]


TIERS = [["考号", "姓名", "语文", "", "数学", ""], ["", "", "得分", "班名", "得分", "班名"]]
TIERED = ["考号", "姓名", "语文 得分", "语文 班名", "数学 得分", "数学 班名"]
BODY = marks(range(6), TIERED)[1:]


@pytest.mark.parametrize(
    "top",
    [
        TIERS,
        [["高一期中考试成绩"], *TIERS],
        [["", "", "语文", "", "数学", ""], ["考号", "姓名", "得分", "班名", "得分", "班名"]],
        [["考号", "姓名", "语文", "语文", "数学", "数学"], ["考号", "姓名", "得分", "班名", "得分", "班名"]],
    ],
)
def test_two_tiers_keep_their_subject(top):
    table = open_table(as_csv(top + BODY))
    assert (list(table.cells), len(table.cells)) == (TIERED, 6)
    assert open_table(as_csv(top + BODY), header_row=table.header_row).cells.equals(table.cells)


def test_three_tiers():
    top = [
        ["考号", "姓名", "期中", "", "", "", "期末", "", "", ""],
        ["", ""] + TIERS[0][2:] * 2,
        ["", ""] + TIERS[1][2:] * 2,
    ]
    table = open_table(as_csv(top + marks(range(6), top[0])[1:]))
    assert list(table.cells)[2:] == [f"{exam} {name}" for exam in ("期中", "期末") for name in TIERED[2:]]


@pytest.mark.parametrize("build", [xlsx, xls, ods])
def test_merged_cells(build):
    top = [["班级", *TIERS[0]], ["", *TIERS[1]]]
    rows = [[{0: "一班", 3: "二班"}.get(place, ""), *row] for place, row in enumerate(BODY)]
    merged = [(0, 0, 1, 0), (0, 1, 1, 1), (0, 2, 1, 2), (0, 3, 0, 4), (0, 5, 0, 6), (2, 0, 4, 0), (5, 0, 6, 0)]
    table = read_table(build({"A": top + rows}, merged))
    assert list(table) == ["班级", *TIERED]
    assert table["班级"].fillna("").tolist() == ["一班"] * 3 + ["二班"] * 2 + [""]


def test_the_files_of_marks():
    assert list(open_table(fault("marks/two-tier-subjects.csv")).cells)[2:6] == [
        "总分 得分",
        "总分 班名",
        "语文 得分",
        "语文 班名",
    ]
    assert read_table(fault("marks/class-merged-down.xlsx"))["班级"].count() == 30
    assert len(read_table(fault("marks/score-slips.csv"))) == 15
    assert len(read_table(fault("marks/moodle-quiz.csv"))) == 59
    assert (read_table(fault("marks/weighted-total.xlsx"))["总评"] < 60).sum() == 2
    assert read_table(fault("marks/slash-is-blank.csv"))["地理"].count() == 24
    assert read_table(fault("marks/forms-quiz-sheet.csv"))["Score"][0] == 17


@pytest.mark.parametrize("top", [[TIERED], TIERS, [["期中成绩条"], *TIERS]])
@pytest.mark.parametrize("after", [[], [[]], [["", "班级平均", 61, "", 70, ""], ["", "年级排名", 3, "", 9, ""]]])
def test_score_slips(top, after):
    table = read_table(as_csv([line for row in BODY for line in (*top, row, *after)]))
    assert (list(table), table.to_numpy().tolist()) == (TIERED, BODY)


def test_subtotals_statistics_and_signatures():
    header, *rows = [
        ["班级", *row] if not place else [f"{place // 5}班", *row] for place, row in enumerate(marks(range(14)))
    ]
    ending = [
        ["", "", "平均分", 1, 2],
        ["及格率", "", "", "50%", "60%"],
        ["注：缺考记零分"],
        ["任课教师签字：", "", "", "日期："],
    ]
    table = read_table(as_csv([header, *rows[:4], ["0班", "", "小计", 1, 2], *rows[4:], *ending]))
    assert table.to_numpy().tolist() == rows


@pytest.mark.parametrize(
    "text",
    [
        "user,problem,time\n1,A,2031-01-01\n1,B,2031-01-02\n1,Sum,2031-01-03\n",
        "id,effort,hours,score\n1,Average,,50\n2,Good,3,70\n3,Average,,60\n",
        "effort,hours,score\nAverage,2,50\nAverage,,70\nAverage,1,60\n",
    ],
)
def test_a_record_may_hold_a_word_of_summary(text):
    assert len(read_table(file(text))) == 3


def test_a_list_that_goes_on_beside_itself():
    header, *rows = marks(range(9))
    folded = [
        [*header, "", *header],
        *([*left, "", *right] for left, right in zip(rows[:5], [*rows[5:], []], strict=True)),
    ]
    assert read_table(as_csv(folded)).to_numpy().tolist() == rows


def test_ids_that_lead_to_records_in_json_are_no_headers():
    table = read_table(file('{"ann": {"score": 5, "town": "Ely"}, "bob": {"score": 7, "town": "Rye"}}'))
    assert table.to_numpy().tolist() == [["ann", 5, "Ely"], ["bob", 7, "Rye"]]
