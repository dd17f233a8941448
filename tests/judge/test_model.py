"""What the default sees, and that the lists which it sends are the lists that are scored."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from engine import judge
from engine.judge.background import with_background
from engine.judge.evaluation import fit_default
from engine.progress import silent
from engine.ranking.softmax import Choices, fit_softmax
from tests.support import log_of

BY_DATE = judge.Protocol("cut-off date")
FACTS = pd.DataFrame({"problem": np.random.default_rng(0).permutation(300).astype(str), "rating": np.arange(300) // 30})


@pytest.fixture(scope="module")
def rows():
    """Each student keeps to one rating. A failed attempt is put right at their next sitting."""
    rng, made = np.random.default_rng(0), []
    for student in range(40):
        problems = rng.permutation(FACTS["problem"][FACTS["rating"] == student % 10])[:14]
        for step, day in enumerate(np.sort(rng.choice(60, 13, replace=False))):
            made.append((f"u{student}", problems[step], day, "AC"))
            if rng.random() < 0.5:
                made.append((f"u{student}", problems[step + 1], day, "WA"))
    return pd.DataFrame(made, columns=["user", "problem", "day", "verdict"]).sort_values("day", kind="stable")


@pytest.fixture(scope="module")
def recommender(rows):
    return judge.fit(judge.read_submissions(rows, time="day", details=FACTS))


def precision(rows, details, protocol=BY_DATE):
    return judge.compare(judge.read_submissions(rows, time="day", details=details), protocol, ["default"])["precision"][
        0
    ]


def test_the_scored_lists_are_those_that_the_log_gave_on_that_day(rows):
    solves, background = with_background(judge.read_submissions(rows, time="day", details=FACTS))
    train, scored, _ = BY_DATE.splits(solves)[1]
    lists = fit_default(background, BY_DATE, train, silent)(train.take(scored), 3)
    then = judge.read_submissions(rows[rows["day"] <= train.times.max()], time="day", details=FACTS)
    sent = judge.recommend(then, users=train.users[scored])
    assert sent["problem"].tolist() == train.items[lists.items.ravel()].tolist()


def test_unfinished_attempts_help_after_a_cut_off_but_never_give_the_last_three_away(rows):
    accepted = rows[rows["verdict"] == "AC"]
    assert precision(rows, None) > precision(accepted, None) + 0.02
    assert precision(rows, None, judge.Protocol()) == precision(accepted, None, judge.Protocol())


def test_ratings_keep_a_list_at_the_students_level(recommender):
    lists = recommender.for_everyone(10).merge(FACTS)
    assert (lists["rating"] == lists["user"].str[1:].astype(int) % 10).mean() > 0.95


def test_a_longer_list_only_grows_at_its_end(recommender):
    short, long = recommender.for_everyone(3), recommender.for_everyone(100)
    assert set(long.groupby("user")["problem"].nunique()) == {100}
    assert long[long["rank"] <= 3].reset_index(drop=True).equals(short)


def test_a_list_is_filled_from_whatever_is_allowed_even_if_nobody_solved_it(rows, recommender):
    untouched = sorted(set(FACTS["problem"]) - set(rows["problem"]))[:4]
    lists = recommender.for_students(["u3", "stranger"], 5, lambda _: recommender.problems.isin(untouched))
    assert lists.groupby("user", sort=False)["problem"].agg(sorted).to_dict() == {
        "u3": untouched,
        "stranger": untouched,
    }
    assert recommender.for_students(["u3"], 5, lambda _: np.zeros(len(recommender.problems))).empty
    assert recommender.for_students([]).empty


@pytest.mark.parametrize("ratings", [["Easy", "Hard", "Easy"], [5, 5, 5], [1.5, None, None]])
def test_odd_ratings_and_the_smallest_log(ratings):
    facts = pd.DataFrame({"problem": list("pqr"), "rating": ratings})
    assert set(judge.recommend(log_of({"a": "p"}), problems=facts)["problem"]) == {"q", "r"}


def test_a_softmax_over_two_candidates_is_logistic_regression():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(400, 3)).astype(np.float32)
    differences = features[::2] - features[1::2]
    is_first = differences @ [1, -2, 0] + rng.logistic(size=200) > 0
    choices = Choices(np.arange(0, 401, 2), features, np.column_stack([is_first, ~is_first]).ravel().astype(float))
    theirs = LogisticRegression(C=0.5, fit_intercept=False).fit(differences, is_first).coef_[0]
    assert fit_softmax([choices], np.zeros(3), pull=2) == pytest.approx(theirs, abs=0.05)
