import numpy as np
import pandas as pd
import pytest

from engine import InputError, exams, judge

STUDENTS, EXAM_DAY = 120, 60


def term_of(prefix, start):
    """Marks and a log, in which the first five students never appear and only those who pass solve on the last day."""
    rng = np.random.default_rng(len(start + prefix))
    ids, keenness = np.array([f"{prefix}{number:03}" for number in range(STUDENTS)]), rng.uniform(0.05, 0.9, STUDENTS)
    passed = keenness + rng.normal(0, 0.15, STUDENTS) > 0.35
    is_active = rng.random((STUDENTS, EXAM_DAY + 1)) < keenness[:, None]
    is_active[:, -1], is_active[:5] = passed, False
    who, day = np.nonzero(is_active)
    log = pd.DataFrame(
        {"user": ids[who], "problem": day + 1000, "time": pd.Timestamp(start) + pd.to_timedelta(day, "D")}
    )
    log["verdict"] = np.where(rng.random(len(log)) < 0.8, "AC", "WA")
    return pd.DataFrame({"Student ID": ids, "Result": np.where(passed, "pass", "fail")}), log


MARKS, LOG = term_of("past", "2024-02-26")
ROSTER, NEW_LOG = term_of("n", "2025-09-01")


def solved_by(log, last_day, students):
    solves = log[(log["verdict"] == "AC") & (log["time"] <= last_day)]
    return solves["user"].value_counts().reindex(students, fill_value=0).tolist()


def test_a_log_counts_up_to_a_day_and_the_absent_have_solved_nothing():
    expected = solved_by(LOG, "2024-03-15", MARKS["Student ID"])
    assert exams.prepare(MARKS, survey=LOG, log_day=18).values["solved"].tolist() == expected
    activity = judge.activity(LOG, until="2024-03-15")
    assert exams.prepare(MARKS, survey=activity).values["solved"].tolist() == expected
    assert exams.prepare(MARKS, survey=LOG).log.day == EXAM_DAY / 2


def test_a_log_may_come_among_the_marks():
    pd.testing.assert_frame_equal(exams.prepare([LOG, MARKS]).values, exams.prepare(MARKS, survey=LOG).values)


def test_practice_long_before_the_term_does_not_move_its_start():
    early = pd.concat([LOG.head(2).assign(time=pd.Timestamp("2024-01-02"), problem=[1, 2]), LOG])
    pd.testing.assert_frame_equal(*(exams.prepare(MARKS, survey=log).values for log in (early, LOG)))
    later = exams.prepare(MARKS, survey=LOG, log_day=4, log_reading={"start": "2024-03-04"})
    assert later.values["solved"].tolist() == solved_by(
        LOG[LOG["time"] >= "2024-03-04"], "2024-03-08", MARKS["Student ID"]
    )


def test_both_terms_are_taken_as_far_as_this_one_has_got_and_nothing_later_counts():
    roster = ROSTER[["Student ID"]]
    outlook = exams.analyse(MARKS, survey=LOG).this_term(roster, NEW_LOG[NEW_LOG["time"] <= "2025-09-15"])
    assert outlook.study.table["solved"].tolist() == solved_by(LOG, "2024-03-11", MARKS["Student ID"])
    assert "up to 14 days into the term" in outlook.basis
    assert outlook.table["risk"].notna().all()
    assert outlook.table["reasons"].head(5).str.contains("Problems solved 0,").all()
    cut_short = exams.analyse(MARKS, survey=LOG[LOG["time"] <= "2024-03-11"])
    pd.testing.assert_frame_equal(cut_short.risk(roster, NEW_LOG, log_day=14), outlook.table)


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        ({"survey": LOG, "log_day": 61}, ("log_day",)),
        ({"log_day": 3}, ("log_day",)),
        ({"survey": LOG, "log_reading": {"start": "soon"}}, ("log_reading", "start")),
        ({"survey": LOG, "log_reading": {"colour": "red"}}, ("log_reading", "colour")),
        ({"survey": LOG.drop(columns="time")}, ()),
    ],
)
def test_what_cannot_be_dated_is_refused(options, culprit):
    with pytest.raises(InputError) as raised:
        exams.prepare(MARKS, **options)
    assert raised.value.culprit == culprit


def test_a_question_about_the_log_can_be_answered():
    coded = LOG.assign(verdict=np.where(LOG["verdict"] == "AC", 7, 9))
    with pytest.raises(InputError) as asked:
        exams.prepare(MARKS, survey=coded)
    assert asked.value.question.path == ("log_reading", "accepted")
    answered = exams.prepare(MARKS, survey=coded, log_reading={"accepted": [7]})
    pd.testing.assert_frame_equal(answered.values, exams.prepare(MARKS, survey=LOG).values)


def test_a_log_alone_stands_for_this_terms_students_and_a_roster_alone_asks_for_it():
    study, so_far = exams.analyse(MARKS, survey=LOG), NEW_LOG[NEW_LOG["time"] <= "2025-09-15"]
    assert study.risk(so_far).dropna(subset="rank")["student"].tolist() == so_far["user"].unique().tolist()
    assert study.this_term(ROSTER[["Student ID"]]).finding.endswith("Add this term's.")
