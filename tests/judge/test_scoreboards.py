import pandas as pd
import pytest

from engine import InputError, judge
from tests.judge.logs import answered, named
from tests.support import FILES, fault, file

# In each, ana solves B and then A, and fails at C; bo solves A; cy submits nothing.
CELLS = {
    "times": ("0:40:00(-1)", "0:20:00", "(-2)", "0:05:00"),
    "days": ("1:02:03:04", "23:00:00", "-1", "0:05:00"),
    "Codeforces": ("+2 00:40", "+ 00:10", "-3", "+ 00:05"),
    "DOMjudge": ("1/140", "2/20", "3/--", "1/5"),
    "DOMjudge's page": ("140 1 try", "20 2 tries", "3 tries", "5 1 try"),
    "points and times": ("100 0:40", "100 (1) 0:20", "30 0:50", "100 0:05"),
    "dates": ("2024-03-02 10:00", "2024-03-01 19:00", "-1", "2024-03-05 10:00"),
}


def solves(log):
    return log.groupby("user")["problem"].sum().to_dict()


@pytest.mark.parametrize("kind", CELLS)
def test_a_time_in_a_cell_is_a_solve(kind):
    text = "Rank,Team,Solved,Penalty,A,B,C\n1,ana,2,1:00:00,{},{},{}\n2,bo,1,0:05:00,{},,\n3,cy,0,0,,,\n"
    read = judge.read_submissions(file(text.format(*CELLS[kind])))
    assert solves(read.frame) == {"ana": "BA", "bo": "A"}
    assert list(read.students.index) == ["ana", "bo", "cy"]
    assert not any("differ" in note for note in read.reading.notes)


@pytest.mark.parametrize(
    ("cell", "solved", "attempts"),
    [
        ("+", 1, 1),
        ("+3", 1, 4),
        ("+2 (45)", 1, 3),
        ("+ (45)", 1, 1),
        ("0:40:00(-1)", 1, 2),
        ("100 (2) 0:20", 1, 3),
        ("140/2", 1, 2),
        ("20 2 tries", 1, 2),
        ("-5", 0, 5),
        ("(-2)", 0, 2),
        ("3/--", 0, 3),
        ("-9999999", 0, 1),
    ],
)
def test_a_cell_counts_for_the_attempts_that_it_states(cell, solved, attempts):
    last = judge.difficulty(file(f"Team,A,B,C\nana,+,-1,{cell}\nbo,+1,+,\n")).iloc[-1]
    assert last[["tried", "solved", "attempts"]].tolist() == [1, solved, attempts]


def test_ticks_under_titles():
    text = "Student,Two Sum,Primes,Knapsack\nana,✓,✓,✗\nbo,AC,,WA\n"
    assert solves(judge.load_submissions(file(text))) == {"ana": "Two SumPrimes", "bo": "Two Sum"}


def test_bare_numbers_are_asked_about():
    read, asked = answered(file("排名,学号,姓名,总分,P1,P2,P3\n1,001,张三,230,100,100,30\n2,002,李四,100,100,0,\n"))
    assert (solves(read.frame), asked) == ({"001": "P1P2", "002": "P1"}, ["accepted"])
    assert read.students["name"].tolist() == ["张三", "李四"]


def test_a_reading_that_disagrees_with_the_boards_own_count_says_so():
    notes = judge.read_submissions(file("Team,Solved,A,B\nana,2,0:10,\nbo,1,,0:20\n")).reading.notes
    assert "In 1 row the solves that were read differ from the column Solved." in notes


@pytest.mark.parametrize(("teams", "problems"), [("ab", ["1.csv/A", "1.csv/B", "2.csv/A"]), ("xy", ["A", "B"])])
def test_boards_of_the_same_students_are_different_contests(teams, problems):
    first, second = "Team,A,B\na,0:10,0:40\nb,0:05,\n", "Team,A,B\n{},0:15,-1\n{},0:07,\n".format(*teams)
    log = judge.load_submissions([named(first, "1.csv"), named(second, "2.csv")])
    assert sorted(set(log["problem"])) == problems


@pytest.mark.parametrize(
    "path", [FILES / "grades" / "canvas.csv", fault("marks/gradescope.csv"), fault("marks/moodle-quiz.csv")]
)
def test_marks_are_no_scoreboard(path):
    with pytest.raises(InputError) as refused:
        judge.read_submissions(path)
    assert refused.value.question.option in ("user", "problem")


def test_marks_out_of_ten_are_no_attempts_and_minutes():
    with pytest.raises(InputError, match="Problem"):
        judge.read_submissions(file("Student,Q1,Q2\nana,8/10,3/5\nbo,7/10,5/5\ncy,2/10,1/5\n"))


def test_the_order_of_the_rows_plays_no_part():
    board = pd.read_csv(fault("logs/scoreboard.csv"), dtype=str).replace(r"\d+:.*", "+", regex=True)
    assert judge.recommend(board).equals(judge.recommend(board[::-1]))
