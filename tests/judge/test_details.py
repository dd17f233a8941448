import json

import pytest

from engine import InputError, judge
from tests.judge.logs import csv, made_up_log, named, words
from tests.support import FILES, fault, file, real

LOG = made_up_log()
TEXT = csv(username=LOG["user"], problem_id=LOG["problem"], verdict=words(LOG, "AC", "WA"))
ROSTER = "序号,学号,姓名,班级\n" + "".join(
    f"{row},{2023001000 + row},张{row},{row % 2 + 1}班\n" for row in range(1, 14)
)
PROBLEMS = "id,name,tags,rating\n" + "".join(f"{1000 + row},Sum {row},math,{100 * row}\n" for row in range(1, 12))


def test_each_further_file_is_known_by_what_it_holds():
    read = judge.read_submissions(file(TEXT), details=[named(PROBLEMS, "a.csv"), named(ROSTER, "b.csv")])
    assert read.problems.loc["1003"].to_dict() == {"title": "Sum 3", "tags": "math", "rating": 300}
    assert read.students.loc["2023001005"].to_dict() == {"name": "张5", "class": "2班"}
    assert read.students.loc["2023001000"].isna().all()
    assert "“b.csv” has 11 of the log's 12 students." in read.reading.notes
    assert {each.question.file for each in read.reading.decisions} >= {"a.csv", "b.csv"}
    shared = [
        read.reading.headline,
        *read.reading.notes,
        *((each.value, each.summary) for each in read.reading.decisions),
    ]
    assert not any(mark in str(shared) for mark in ("2023", "张"))


def test_students_who_are_only_on_the_roster_get_a_list():
    log = judge.load_submissions(file(TEXT), details=file(ROSTER))
    assert log.without_a_solve == ("2023001012", "2023001013")
    lists = judge.recommend(log)
    assert lists.loc[lists["user"] == "2023001013", "problem"].tolist()[0] == "1001"


def test_numbers_that_could_be_either_are_asked_about():
    log = "user,problem\n" + "".join(f"{user},{problem}\n" for user in range(1, 7) for problem in range(1, user + 1))
    people = named("id,name\n" + "".join(f"{row},{name}\n" for row, name in enumerate("abcdef", 1)), "x.csv")
    with pytest.raises(InputError) as asked:
        judge.read_submissions(file(log), details=people)
    assert asked.value.question.path == ("detail_kinds", "x.csv")
    read = judge.read_submissions(file(log), details=people, detail_kinds={"x.csv": "students"})
    assert ("".join(read.students["name"]), list(read.problems)) == ("abcdef", [])


def test_columns_can_be_corrected():
    options = {"details": named(PROBLEMS, "a.csv"), "detail_columns": {"a.csv": {"title": "tags", "tags": ""}}}
    assert judge.read_submissions(file(TEXT), **options).problems.loc["1001"].to_dict() == {
        "title": "math",
        "rating": 100,
    }


def test_a_roster_joins_on_another_column_of_the_log():
    log = "username,学号,problem\nana,2023001001,p\nbo,2023001002,q\nana,2023001001,q\n"
    assert judge.read_submissions(file(log), details=file(ROSTER)).students.loc["bo", "name"] == "张2"


def test_codeforces_lists_problems_by_contest_and_index():
    problems = [{"contestId": 100, "index": index, "name": f"T{index}", "tags": ["dp", "math"]} for index in "ABCD"]
    details = file(json.dumps({"result": {"problems": problems}}))
    read = judge.read_submissions(FILES / "submissions" / "codeforces.json", details=details)
    assert read.problems.loc["100B"].to_dict() == {"title": "TB", "tags": "dp; math"}


def test_a_real_list_of_problems():
    read = judge.read_submissions(real("judge/codeforces.csv.gz"), details=real("judge/codeforces-problems.csv.gz"))
    assert (len(read.problems), read.problems["rating"].isna().sum()) == (14_170, 3_927)


def test_files_that_are_neither_are_refused():
    with pytest.raises(InputError, match="main files"):
        judge.read_submissions(file(TEXT), details=file(TEXT))
    with pytest.raises(InputError, match="neither"):
        judge.read_submissions(file(TEXT), details=fault("networks/weather.csv"))
