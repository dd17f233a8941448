import io

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from engine import InputError, judge
from engine.judge.names import find_problems
from engine.tables import to_csv, to_workbook
from tests.judge.course import DIFFICULTIES, course, study_of
from tests.judge.logs import named

LOG = course()
SOLVES = LOG[LOG["verdict"] == "AC"]
PROBLEMS = pd.DataFrame(
    {
        "problem": DIFFICULTIES.index,
        "title": [f"Sum, part {number}" for number in range(40)],
        "tags": ["dp; number theory", "graphs"] * 20,
        "rating": (1_500 + 200 * DIFFICULTIES).round().to_numpy(),
    }
)


@pytest.fixture(scope="module")
def study():
    return study_of(LOG, PROBLEMS)


@pytest.mark.parametrize(
    "users",
    [
        ["S07 ", "s02"],
        pd.Series(["s07", "s02"]),
        pd.DataFrame({"学号": ["s07", "s02"], "姓名": ["甲", "乙"]}),
        named("username\ns07\ns02\n", "team.csv"),
    ],
)
def test_a_roster_gets_the_lists_that_the_whole_log_gives(study, users):
    lists = judge.recommend(study.submissions(), users=users)
    everybody = study.recommendations().set_index("user")
    assert lists["user"].unique().tolist() == ["s07", "s02"]
    assert lists["problem"].tolist() == everybody.loc[["s07", "s02"], "problem"].tolist()
    assert lists["title"].notna().all()


def test_this_years_class_starts_from_last_years_log():
    roster = named("序号,姓名,学号\n1,甲,2026001\n2,乙,2026002\n", "new.csv")
    lists = judge.recommend(LOG, users=roster)
    assert lists[["user", "name"]].value_counts().to_dict() == {("2026001", "甲"): 3, ("2026002", "乙"): 3}
    assert lists["problem"].map(DIFFICULTIES).mean() < DIFFICULTIES.mean()


def test_topics_length_and_problems_to_leave_out(study):
    chosen = study.changed(
        list_length=4, topics=["Number Theory"], leave_out=["P00"], leave_out_typed="p02; sum, part 4"
    )
    lists = chosen.recommendations()
    assert set(lists["problem"]) <= set(DIFFICULTIES.index[6::2])
    assert (lists["user"].value_counts() == 4).sum() == 60
    assert lists.merge(SOLVES, on=["user", "problem"]).empty
    assert study.changed(leave_out=list(DIFFICULTIES.index), challenge="harder").recommendations().empty


def test_easier_and_harder_go_by_each_students_chance(study):
    levels = judge.activity(LOG).set_index("user")["level"]
    difficulties = judge.difficulty(LOG).set_index("problem")["difficulty"]
    means = []
    for challenge in ("easier", "usual", "harder"):
        lists = study.changed(challenge=challenge).recommendations()
        odds = lists["user"].map(levels) - lists["problem"].map(difficulties)
        assert challenge == "usual" or np.allclose(lists["chance"], expit(odds))
        means.append(odds.groupby(lists["user"]).mean())
    assert (np.diff(means, axis=0) <= 1e-9).all()
    assert (np.diff(means, axis=0).mean(axis=1) < -0.3).all()


@pytest.mark.parametrize(
    "ratings", [PROBLEMS["rating"], pd.cut(PROBLEMS["rating"], 3, labels=["简单", "中等", "困难"])]
)
def test_ratings_stand_in_where_nobody_failed(ratings):
    study = study_of(SOLVES, PROBLEMS.assign(rating=ratings))
    easier, harder = (study.changed(challenge=each).recommendations() for each in ("easier", "harder"))
    assert easier["problem"].map(DIFFICULTIES).mean() + 1 < harder["problem"].map(DIFFICULTIES).mean()
    assert "chance" not in easier


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"challenge": "harder"}, "no ratings"),
        ({"challenge": "brutal"}, "must be one of"),
        ({"topics": ["dp"]}, "no topics"),
        ({"topics": ["flows"], "problems": PROBLEMS}, "“flows”"),
        ({"leave_out": ["P99"]}, "“P99”"),
        ({"users": []}, "nobody"),
        ({"users": "absent.csv"}, "Cannot read"),
        ({"sent": pd.DataFrame({"problem": ["Q1"]})}, "no problem of this log"),
        ({"link_pattern": "javascript:open({problem})"}, "https://"),
        ({"link_pattern": "https://judge.example/p/"}, "{problem}"),
    ],
)
def test_a_wish_that_cannot_be_met_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        judge.recommend(SOLVES, **options)


def test_links_are_web_addresses_with_quoted_ids():
    log = pd.DataFrame({"user": list("aaab"), "problem": ["p/1 ?", "q", "r", "s"]})
    given = pd.DataFrame({"problem": ["q", "r"], "url": ["https://own.example/q", "javascript:open()"]})
    lists = judge.recommend(log, users=["b"], problems=given, link_pattern="https://judge.example/{problem}")
    assert set(lists["link"]) == {
        "https://judge.example/p%2F1%20%3F",
        "https://own.example/q",
        "https://judge.example/r",
    }


def test_a_row_for_each_student():
    lists = pd.DataFrame({"user": list("bba"), "rank": [1, 2, 1], "problem": ["P1", "P2", "P1"]})
    lists = lists.assign(
        name=["{problems}"] * 2 + [None], title=["Sums", None, "Sums"], link=["http://j.example/1", None, None]
    )
    table = judge.messages(lists, "{name}你好 {x}: {problems}").fillna("")
    assert table.to_numpy().tolist() == [
        [
            "b",
            "{problems}",
            "P1; P2",
            "http://j.example/1",
            "{problems}你好 {x}: (1) P1 Sums http://j.example/1  (2) P2",
        ],
        ["a", "", "P1", "", "a你好 {x}: (1) P1 Sums"],
    ]
    with pytest.raises(InputError, match="needs"):
        judge.messages(lists, "Hello")


@pytest.mark.parametrize(
    ("step", "save"), [("messages", to_workbook), ("messages", to_csv), ("recommendations", to_csv)]
)
def test_last_weeks_download_is_left_out_student_by_student(study, step, save):
    before = study.recommendations()
    lists = judge.recommend(study.submissions(), sent=io.BytesIO(save(getattr(study, step)())))
    assert len(lists) == len(before)
    assert lists.merge(before, on=["user", "problem"]).empty
    assert lists["problem"].isin(before["problem"]).any()
    with pytest.raises(InputError, match="earlier lists"):
        judge.read_submissions(LOG, details=getattr(study, step)())


def test_earlier_files_of_every_form_are_left_out_together(study):
    first = study.recommendations()
    second = judge.recommend(study.submissions(), sent=first)
    exam = pd.DataFrame({"题号": DIFFICULTIES.index[:5]})
    third = judge.recommend(study.submissions(), sent=[study.messages(), second, exam])
    assert third.merge(pd.concat([first, second]), on=["user", "problem"]).empty
    assert len(third) and not third["problem"].isin(exam["题号"]).any()


def test_students_are_typed_by_id_or_name_and_problems_come_as_python_keeps_them():
    problems = pd.DataFrame({"tags": [["dp", "all"], ["all"]] * 20}, DIFFICULTIES.index.rename("problem"))
    log = LOG.assign(name="Zq " + LOG["user"])
    lists = judge.recommend(log, users="S01, zq s02", problems=problems, topics="dp")
    assert (set(lists["user"]), set(lists["tags"])) == ({"s01", "s02"}, {"dp; all"})
    with pytest.raises(InputError, match="list of problems"):
        judge.recommend(LOG, users=problems)


def test_problems_are_found_as_they_are_typed():
    ids, titles = pd.Index(["P1", "P2", "a", "A", "007"]), pd.Series({"P1": "Hello, world", "P2": "Twin", "a": "Twin"})
    assert find_problems(["hello,  World，ｐ2", 7, "a A"], ids, titles) == ["P1", "P2", "007", "a", "A"]
    with pytest.raises(InputError, match="may be any of"):
        find_problems("twin", ids, titles)


def test_somebody_new_is_given_by_titles_or_by_ids_in_any_case(study):
    recommender = study.recommender()
    assert recommender.for_newcomer(["Sum, part 3", "p05"]).equals(recommender.for_newcomer(["P03", "P05"]))
    usual, harder = (
        study.changed(challenge=each, topics=["graphs"]).wishes().for_newcomer(recommender, ["P39"])["problem"]
        for each in ("usual", "harder")
    )
    assert len(set(harder) & set(DIFFICULTIES.index[1:39:2])) == 3
    assert harder.map(DIFFICULTIES).mean() > usual.map(DIFFICULTIES).mean() + 0.5
