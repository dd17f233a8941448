import numpy as np
import pandas as pd
import pytest

from engine import InputError, exams
from engine.tables import read_table
from tests.exams import recount
from tests.exams.test_truth import METHODS, analysed, random_course
from tests.support import fault


@pytest.fixture(scope="module")
def past():
    rng = np.random.default_rng(0)
    hours = rng.integers(0, 12, 240)
    columns = {
        "student id": [f"{number:04}" for number in range(240)],
        "hours": hours,
        "sleep": (hours / 3 + rng.normal(5, 1, 240)).round(1),
        "club": rng.choice(list("abc"), 240),
    }
    return pd.DataFrame({**columns, "score": (35 + 5 * hours + rng.normal(0, 5, 240)).round()})


@pytest.fixture(scope="module")
def study(past):
    return exams.analyse(past, pass_mark=60)


@pytest.fixture
def term(past):
    return past.drop(columns="score").iloc[::-4].reset_index(drop=True)


def test_students_are_in_file_order_with_their_risk_and_rank(study, term):
    outlook = study.this_term(term)
    table = outlook.table
    assert table.columns[:6].tolist() == ["student", "name", "risk", "rank", "reasons", "class"]
    assert table["student"].tolist() == term["student id"].tolist()
    assert table["risk"].nunique() > 55
    assert table["rank"].tolist() == [1 + (table["risk"] > risk).sum() for risk in table["risk"]]
    assert (table["flagged"] == (table["risk"] > (study.table["score"] < 60).mean())).all()
    assert outlook.finding.startswith(f"{table['flagged'].sum()} of 60 students may need help.")
    pd.testing.assert_frame_equal(study.risk(term), table)


@pytest.mark.parametrize("seed", range(0, 28, 8))
def test_each_student_meets_the_rule_that_they_are_given(seed):
    study = analysed(random_course(seed), **METHODS[seed % len(METHODS)])
    term = random_course(seed + 50).drop(columns="result")
    term["effort"] *= 1.5
    outlook = study.this_term(term)
    risks, study = outlook.table, outlook.study
    for wording, students in risks.groupby("if").groups.items():
        assert recount.meets(term.loc[students], wording).all()
    for wording in study.rules["if"] if study.has_finding else ():
        assert risks["rule"][recount.meets(term, wording) & risks["risk"].notna()].notna().all()


def test_a_student_who_lacks_most_of_what_tells_cannot_be_judged(study, term):
    lacking = {"hours": term["hours"].mask(term.index < 3), "sleep": term["sleep"].mask(term.index < 6)}
    outlook = study.this_term(term.assign(**lacking))
    unjudged = outlook.table.head(3)
    assert unjudged[["risk", "rank", "prediction", "rule", "if"]].isna().all(axis=None)
    assert (set(unjudged["verdict"]), set(unjudged["needs"])) == ({"cannot be judged"}, {"hours"})
    assert "of the 57 students who can be judged" in outlook.finding
    assert "3 students cannot be judged" in outlook.finding


def test_an_answer_that_nobody_gave_before_cannot_be_judged(past):
    study = exams.analyse(past[["score"]].assign(keen=np.where(past["hours"] > 4, "yes", "no")), pass_mark=60)
    risks = study.risk(pd.DataFrame({"student id": ["a", "b", "c"], "keen": [" YES", "no", "maybe"]}))
    assert risks["verdict"].tolist() == ["better than the class", "at risk", "cannot be judged"]


def test_an_empty_column_that_nothing_can_replace_leaves_everybody_unjudged(past, term):
    outlook = exams.analyse(past.drop(columns="sleep"), pass_mark=60).this_term(term.assign(hours=None))
    assert outlook.table["risk"].isna().all()
    assert outlook.finding.startswith("None of the 60 students can be judged.")
    assert "“hours”" in outlook.finding


@pytest.mark.parametrize(
    "change",
    [
        lambda term: term.drop(columns="hours"),
        lambda term: term.assign(hours=None),
        lambda term: term.assign(hours=[7] + [0] * 59),
    ],
)
def test_it_learns_again_from_the_columns_that_this_term_has(study, term, change):
    outlook = study.this_term(change(term))
    assert outlook.table["risk"].notna().all()
    assert "sleep" in outlook.study.tested_factors
    assert "no usable “hours”, so the list rests on the other columns" in outlook.finding


def test_it_asks_about_a_spare_column_that_could_be_the_lacking_one(study, term):
    renamed = term.rename(columns={"hours": "lab time"}).assign(postcode=np.arange(60) + 5000, mood="fine")
    with pytest.raises(InputError) as asked:
        study.this_term(renamed)
    question = asked.value.question
    assert (question.path, list(question.choices)) == (("columns", "hours"), ["lab time", ""])
    outlook = study.this_term(renamed, columns={"hours": question.likeliest})
    pd.testing.assert_frame_equal(outlook.table, study.risk(term))
    assert [each.value for each in outlook.reading.decisions if each.question.path == question.path] == ["lab time"]
    assert "rests on the other columns" in study.this_term(renamed, columns={"hours": ""}).finding


def test_the_id_column_that_the_user_chose_is_kept(past, term):
    def with_seats(table):
        return table.assign(seat=[f"seat {number}" for number in range(len(table))])

    risks = exams.analyse(with_seats(past), "score", 60, student="seat").risk(with_seats(term))
    assert risks["student"].tolist() == with_seats(term)["seat"].tolist()


@pytest.mark.parametrize("method", ["tuned", "paper"])
def test_without_a_finding_nobody_is_flagged(past, term, method):
    noise = past.assign(score=np.random.default_rng(1).permutation(past["score"]))
    outlook = exams.analyse(noise, pass_mark=60, method=method).this_term(term)
    assert not outlook.table["flagged"].any()
    assert outlook.table[["prediction", "rule", "rank"]].isna().all(axis=None)
    assert outlook.table["risk"].tolist() == pytest.approx([(noise["score"] < 60).mean()] * 60)
    assert outlook.finding.startswith("Nobody is flagged")


def test_week_six_is_ranked_by_the_marks_so_far():
    outlook = exams.analyse(fault("marks/four-classes.xlsx")).this_term(fault("marks/four-classes-week-6.csv"))
    table = outlook.table
    assert (table["rank"].count(), table["risk"].isna().sum(), table["name"].count()) == (38, 2, 40)
    assert "2 students cannot be judged" in outlook.finding


def test_canvas_next_term_has_other_assignment_ids_and_a_test_student():
    risks = exams.analyse(fault("marks/canvas-default.csv")).risk(fault("marks/canvas-next-term.csv"))
    assert len(risks) == risks["risk"].count() == 60


def test_marks_that_few_have_yet_are_left_out_unless_they_are_all_there_is():
    study, term = exams.analyse(fault("marks/four-classes.xlsx")), read_table(fault("marks/four-classes-week-6.csv"))
    assert study.risk(term.assign(期末成绩=[50, 90] + [None] * 38))["rank"].count() == 38
    term.loc[15:, ["作业", "测验"]] = None
    assert study.risk(term)["rank"].count() == term["测验"].count()
