import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from engine import InputError, judge
from engine.ranking.top import top_products
from tests.support import file, log_of, sample


@pytest.fixture(scope="module")
def log():
    return judge.load_submissions(sample("submissions"))


@given(st.integers(0, 999), st.integers(1, 9))
def test_top_products_equal_a_dense_sort(seed, k):
    rng = np.random.default_rng(seed)
    left, right = (rng.integers(0, 4, shape) * (rng.random(shape) < 0.4) for shape in ((5, 6), (6, 12)))
    items, scores = top_products(csr_array(left), csr_array(right), k)
    for row, product in enumerate(left @ right):
        best = [item for item in np.argsort(-product, kind="stable")[:k] if product[item]]
        assert items[row].tolist() == best + [-1] * (k - len(best))
        assert scores[row, : len(best)].tolist() == product[best].tolist()


def test_everybody_gets_three_unsolved_problems(log):
    lists = judge.recommend(log)
    assert lists.groupby("user")["problem"].nunique().to_dict() == dict.fromkeys(log["user"], 3)
    assert lists.merge(log, on=["user", "problem"]).empty


def test_a_class_on_the_same_sixty_problems_gets_the_next_ones():
    rng = np.random.default_rng(0)
    order, paces = rng.permutation(60).astype(str).tolist(), [60, *rng.integers(1, 58, 39)]
    lists = judge.recommend(log_of({student: order[:pace] for student, pace in enumerate(paces)}))
    for student, pace in enumerate(paces):
        assert set(lists.loc[lists["user"] == str(student), "problem"]) == set(order[pace : pace + 3])


def test_a_student_with_no_accepted_solve_gets_first_steps():
    log = judge.load_submissions(file("user,problem,verdict\na,p,AC\na,q,AC\nb,p,AC\nb,r,AC\nc,q,WA\n"))
    assert judge.recommend(log, k=1).set_index("user")["problem"].to_dict() == {"a": "r", "b": "q", "c": "p"}


def test_somebody_new(log):
    recommender = judge.fit(log)
    assert recommender.for_newcomer(["hw02-A", "hw02-B"])["problem"].tolist()[:2] == ["hw02-C", "hw02-D"]
    with pytest.raises(InputError, match="hw99"):
        recommender.for_newcomer(["hw99"])


def test_fitting_can_be_stopped_after_each_signal(log):
    reports = []
    blend = judge.fit(log, lambda done, doing: reports.append(done)).blend
    assert len(reports) > 3 * len(blend.signals)
    assert reports == sorted(reports)
