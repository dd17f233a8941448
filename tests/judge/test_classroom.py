import pickle
from datetime import date

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from engine import InputError, judge
from engine.judge import headline
from engine.judge.picture import SOLVED, TRIED
from engine.judge.rasch import PRIOR_VARIANCE
from tests.judge.course import DIFFICULTIES, course, dated, study_of
from tests.support import FILES, file

LOG = course()


def pairs_of(log):
    by_pair = log.assign(solved=log["verdict"] == "AC").groupby(["user", "problem"], as_index=False)
    return by_pair.agg(solved=("solved", "any"), attempts=("solved", "size"), last=("time", "max"))


@pytest.mark.parametrize(("table", "side"), [(judge.difficulty, "problem"), (judge.activity, "user")])
def test_counts_are_those_of_the_file(table, side):
    counts = (
        pairs_of(LOG)
        .groupby(side)
        .agg(tried=("solved", "size"), solved=("solved", "sum"), attempts=("attempts", "sum"))
    )
    assert table(LOG).set_index(side)[list(counts)].equals(counts)


def test_the_commonest_failures_and_the_days():
    failed = LOG.query("problem == 'P39' and verdict != 'AC'")["verdict"].value_counts()
    assert judge.difficulty(LOG)["verdicts"].iloc[-1] == ", ".join(f"{name} {rows}" for name, rows in failed.items())
    days, students = LOG.groupby("user")["time"], judge.activity(dated(LOG)).set_index("user")
    assert (students["days_since_seen"] == 39 - days.max()).all()
    assert (students["active_days"] == days.nunique()).all()


def test_a_known_judges_codes_are_named():
    assert "WA" in " ".join(judge.difficulty(FILES / "submissions" / "hustoj.csv")["verdicts"].dropna())


def test_the_model_is_scikit_learns_logistic_regression():
    pairs = pairs_of(LOG)
    design = pd.get_dummies(pairs[["user", "problem"]], dtype=float)
    theirs = LogisticRegression(C=PRIOR_VARIANCE, tol=1e-8, max_iter=1_000).fit(design, pairs["solved"])
    levels = judge.activity(LOG).set_index("user")["level"]
    difficulties = judge.difficulty(LOG).set_index("problem")["difficulty"]
    ours = pairs["user"].map(levels) - pairs["problem"].map(difficulties)
    assert np.allclose(ours, theirs.decision_function(design), atol=0.01)
    assert difficulties.corr(DIFFICULTIES) > 0.9


@pytest.mark.parametrize("table", [judge.difficulty, judge.activity])
def test_until_is_the_log_cut_after_that_whole_day(table):
    cut = table(LOG[LOG["time"] <= 2])
    for log, until in [(LOG, 2), (LOG, "2"), (dated(LOG), "2025-03-05"), (dated(LOG), date(2025, 3, 5))]:
        pd.testing.assert_frame_equal(table(log, until=until), cut)
    pd.testing.assert_frame_equal(table(LOG.sample(frac=1, random_state=0), until=2), cut)


@pytest.mark.parametrize(
    ("log", "until", "cause"),
    [(LOG, "2025-03-05", "plain numbers"), (dated(LOG), 2, "has dates"), (LOG, "soon", "a date"), (LOG, -1, "later")],
)
def test_a_day_that_does_not_fit_is_refused(log, until, cause):
    with pytest.raises(InputError, match=cause):
        judge.activity(log, until=until)


def test_a_loaded_frame_stands_for_its_log_until_it_is_altered():
    frame, whole = judge.load_submissions(LOG), judge.difficulty(LOG)
    halves = [judge.load_submissions(part) for _, part in LOG.groupby(LOG["user"] < "s30")]
    for same in (frame, frame.sort_values("problem"), pickle.loads(pickle.dumps(frame)), halves, pd.concat(halves)):
        assert judge.difficulty(same).equals(whole)
    filtered = frame.head(300)
    for altered in (filtered, frame.assign(user="x" + frame["user"]), judge.load_submissions(filtered), [frame, LOG]):
        with pytest.raises(InputError, match="left the failed attempts behind"):
            judge.difficulty(altered)
    assert len(judge.recommend(filtered))
    assert judge.difficulty(judge.load_submissions(LOG.query("verdict == 'AC'")).head(300))["solved"].sum() == 300


def test_a_log_in_which_everything_was_solved_in_the_end_says_why_it_has_no_difficulty():
    solved = LOG.merge(LOG.loc[LOG["verdict"] == "AC", ["user", "problem"]])
    assert "solved in the end" in judge.difficulty(solved).attrs["limits"][0]


def test_a_few_among_many_hold_no_class_up():
    rows = [(f"s{number}", "P1", "WA" if number < 2 else "AC") for number in range(30)]
    log = pd.DataFrame(rows, columns=["user", "problem", "verdict"])
    lead = headline.finding(study_of(log, pd.DataFrame({"problem": ["P1"], "title": ["Sums"]})).classroom())[0]
    assert lead.startswith("No problem holds up much of the class. At worst, 2 of the 30 students who tried P1 “Sums”")


def test_a_failure_is_counted_without_its_share_of_the_tests():
    log = LOG.assign(verdict=LOG["verdict"].mask(LOG["verdict"] == "WA", "答案错误" + LOG["time"].astype(str) + "%"))
    assert judge.difficulty(log)["verdicts"].iloc[-1] == judge.difficulty(LOG)["verdicts"].iloc[-1].replace(
        "WA", "答案错误"
    )


def test_a_log_of_solves_gives_no_difficulty_and_says_so():
    solves = LOG[LOG["verdict"] == "AC"]
    problems = judge.difficulty(solves)
    assert problems["difficulty"].isna().all()
    assert judge.activity(solves)["level"].isna().all()
    assert "only accepted" in problems.attrs["limits"][0]
    said = " ".join(headline.finding(study_of(solves).classroom()))
    assert "only accepted" in said
    assert "are stuck" not in said


def test_the_headline_can_be_recounted():
    pairs = pairs_of(LOG[LOG["time"] <= 35])
    unsolved = pairs[~pairs["solved"]]
    stuck = unsolved.query("attempts >= 5 and last > 21")["user"].nunique()
    quiet = (pairs.groupby("user")["last"].max() <= 21).sum()
    worst = unsolved["problem"].value_counts()
    lead, *people = headline.finding(study_of(dated(LOG), as_of="2025-04-07").classroom())
    tried = (pairs["problem"] == worst.index[0]).sum()
    assert f"most by {worst.index[0]}: {worst.iloc[0]} of the {tried} students who tried it" in lead
    assert people[0].startswith(f"{stuck} of 60 students are stuck")
    assert f"{quiet} have gone quiet, with no submission in the last 14 days." in people
    assert min(stuck, quiet) > 5


def test_neither_a_holiday_nor_the_end_of_term_makes_anybody_quiet():
    def quiet(log):
        return set(study_of(log).classroom().in_state("quiet")["user"])

    straggler = pd.DataFrame({"user": "late", "problem": "P00", "time": range(45, 100, 3), "verdict": "WA"})
    with_a_holiday = LOG.assign(time=LOG["time"] + 21 * (LOG["time"] > 37))
    assert quiet(LOG) == quiet(pd.concat([LOG, straggler])) == quiet(with_a_holiday) != set()
    assert "21 days are not counted" in headline.on_breaks(study_of(with_a_holiday).classroom())


def test_the_days_between_weekly_lessons_are_no_break():
    assert study_of(LOG.assign(time=LOG["time"] // 7 * 7)).classroom().lately.since == 22


@pytest.mark.parametrize(
    "log", [LOG.drop(columns="time"), LOG.assign(time=range(len(LOG))), LOG.rename(columns={"time": "week"})]
)
def test_an_order_gives_no_days(log):
    room = study_of(log).classroom()
    assert room.students["days_since_seen"].isna().all()
    assert "only an order" in headline.finding(room)[-1]
    assert len(room.stuck) == pairs_of(LOG).query("~solved and attempts >= 5")["user"].nunique()


def test_what_plain_numbers_are_can_be_corrected():
    assert judge.activity(judge.read_submissions(LOG, time_unit="order"))["days_since_seen"].isna().all()
    with pytest.raises(InputError, match="plain numbers"):
        judge.read_submissions(dated(LOG), time_unit="days")


def test_a_scoreboard_of_ticks_cannot_show_who_is_stuck():
    room = study_of(file("Student,A,B,C\nana,✓,✓,✗\nbo,AC,,WA\n")).classroom()
    assert "cannot show who is stuck" in headline.finding(room)[-1]


def test_a_roster_narrows_the_counts_but_not_the_difficulty():
    roster = pd.DataFrame({"student id": ["s03", "s01", "s02", "new"], "class": list("AABA")})
    room, everybody = study_of(LOG, roster, class_name="A").classroom(), judge.difficulty(LOG).set_index("problem")
    assert room.students["user"].tolist() == ["s03", "s01", "new"]
    assert room.in_state("absent")["user"].tolist() == ["new"]
    assert room.problems["attempts"].sum() == LOG["user"].isin(["s01", "s03"]).sum()
    assert (room.problems["difficulty"] == room.problems["problem"].map(everybody["difficulty"])).all()
    assert len(study_of(LOG, roster, whole_log=True).classroom().students) == 61


def test_the_picture_is_ordered_and_true():
    picture = study_of(LOG, picture_problems=25).picture()
    solved = (
        pairs_of(LOG).pivot(index="user", columns="problem", values="solved").loc[picture.students, picture.problems]
    )
    assert picture.cells.shape == (60, 25)
    assert ((picture.cells == SOLVED) == solved.isin([True])).all(axis=None)
    assert ((picture.cells == TRIED) == solved.isin([False])).all(axis=None)
    assert all((np.diff((picture.cells == SOLVED).sum(axis)) <= 0).all() for axis in (0, 1))


@pytest.mark.parametrize("waiting", ["Pending", "In queue", "Running on test 4", "等待评测", "编译中"])
def test_a_submission_that_is_not_judged_yet_is_no_failure(waiting):
    queued = LOG.tail(30).assign(verdict=waiting)
    pd.testing.assert_frame_equal(judge.difficulty(pd.concat([LOG, queued])), judge.difficulty(LOG))
