"""Marks by question: finding them as files hold them, and their statistics."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from engine import InputError, exams
from engine.exams.overview import sentences
from engine.exams.overview.paper import top_weights
from tests.support import fault, file, sample

N, MAXIMA = 40, [10, 20, 30, 15, 25]
RNG = np.random.default_rng(0)
ABILITY = RNG.normal(size=N)


def marks(most, slope=1.0, ease=0.3):
    return RNG.binomial(most, expit(ease + slope * ABILITY + RNG.normal(0, 0.4, N)))


MARKS = [marks(most) for most in MAXIMA]
TOTAL, HOMEWORK = sum(MARKS), marks(100, 0.3, 1)
PLAIN = ["Q1", "Q2", "Q3", "Q4", "Q5"]
BY_QUESTION = dict(zip(PLAIN, MARKS, strict=True))


def cohort_of(columns, first="", last="", **options):
    table = pd.DataFrame({"学号": 20230000 + np.arange(N), "姓名": [f"虚构{each}" for each in range(N)], **columns})
    header, rows = table.to_csv(index=False).split("\n", 1)
    return exams.prepare(file(f"{header}\n{first}{rows}{last}"), **options)


def paper_of(cohort, maxima=None):
    return exams.Paper.of(cohort.sitting, maxima or {})


def test_shrout_and_fleiss_s_table():
    """As in the help for `ICC` in R's psych 2.6.1, whose ICC3k for it is 0.9093155. That is alpha."""
    ratings = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    study = exams.analyse(pd.DataFrame(ratings, columns=PLAIN[:4]), pass_mark=18)
    paper = study.paper(dict.fromkeys(PLAIN[:4], 10))
    assert paper.reliability == pytest.approx(0.9093155)
    # The totals are 24, 12, 26, 16, 30 and 19, so rows 5 and 3 are the top, and rows 2 and 4 the bottom.
    assert paper.questions["discrimination"].tolist() == pytest.approx([0.25, 0.35, 0.35, 0.45])
    assert paper.questions["difficulty"].tolist() == pytest.approx([46 / 60, 15 / 60, 26 / 60, 40 / 60])
    assert study.questions["maximum"].tolist() == [10, 5, 6, 9]
    assert study.marks[["class", "students", "passed"]].to_numpy().tolist() == [["Everybody", 6, 4]]


def test_section_6_of_the_lsat():
    """Bock and Lieberman (1970), as `lsat6` in R's psych 2.6.1. The figures are those of its function `alpha`."""
    by_pattern = [3, 6, 2, 11, 1, 1, 3, 4, 1, 8, 0, 16, 0, 3, 2, 15]
    by_pattern += [10, 29, 14, 81, 3, 28, 15, 80, 16, 56, 21, 173, 11, 61, 28, 298]
    answers = pd.DataFrame(np.repeat(list(product([0, 1], repeat=5)), by_pattern, axis=0), columns=PLAIN)
    paper = paper_of(exams.prepare(answers))
    assert paper.questions["difficulty"].tolist() == pytest.approx([0.924, 0.709, 0.553, 0.763, 0.870])
    with_rest = [0.112833, 0.153178, 0.172779, 0.144428, 0.121596]
    assert paper.questions["correlation"].tolist() == pytest.approx(with_rest, abs=1e-6)
    assert paper.reliability == pytest.approx(0.294997, abs=1e-6)


def test_the_sample_by_an_independent_recount():
    given = pd.read_csv(sample("gradebook")).filter(regex=r"^Q\d").dropna()
    maxima, total = given.columns.str.extract(r"(\d+) marks")[0].astype(int).to_numpy(), given.sum(axis="columns")
    paper = paper_of(exams.prepare(sample("gradebook")))
    table, ranked, covariances = paper.questions, given.loc[total.sort_values().index], given.cov().to_numpy()
    assert table["difficulty"].tolist() == pytest.approx(list(given.mean() / maxima))
    by_sorting = (ranked.tail(146).mean() - ranked.head(146).mean()) / maxima
    assert table["discrimination"].tolist() == pytest.approx(list(by_sorting), abs=0.015)
    with_rest = [stats.pearsonr(given[each], total - given[each]).statistic for each in given]
    assert table["correlation"].tolist() == pytest.approx(with_rest)
    between = covariances[np.triu_indices(10, 1)].mean()
    assert paper.reliability == pytest.approx(100 * between / covariances.sum())
    assert {name: why.id for name, why in paper.doubts.items()} == {"Q4 (5 marks)": "weak", "Q10 (5 marks)": "hard"}


def test_ties_count_as_the_mean_of_every_way_to_break_them():
    totals, question = np.array([9, 7, 7, 7, 7, 5, 4, 3, 2, 1, 0]), np.array([3, 0, 1, 3, 2, 1, 1, 0, 0, 1, 0])
    every_way = [question[[0, *tied]].mean() for tied in combinations(range(1, 5), 2)]
    assert top_weights(totals) @ question == pytest.approx(np.mean(every_way))


@pytest.mark.parametrize(
    ("headers", "are_stated"),
    [
        ("Question 1|Question 2|Question 3|Question 4|Essay", False),
        ("第1题|第2题|第3题|第4题|第5题", False),
        ("一|二|三|四|五", False),
        ("1|2a|2b|3(1)|3(2)", False),
        ("选择题(10分)|填空题(20分)|计算题(30分)|四、证明(15分)|五(25分)", True),
        ("Q1 (10)|Q2 [20]|Q3/30|Q4 (max 15)|5: Running time (25.0 pts)", True),
    ],
)
def test_questions_are_found_and_are_never_early(headers, are_stated):
    weighted = (0.3 * HOMEWORK + 0.7 * TOTAL).round()
    by_question = dict(zip(headers.split("|"), MARKS, strict=True))
    cohort = cohort_of({"平时成绩": HOMEWORK, **by_question, "期末成绩": TOTAL, "总评": weighted})
    paper = paper_of(cohort)
    assert (list(paper.questions["question"]), list(cohort.known_early)) == (list(by_question), ["平时成绩"])
    assert paper.questions["maximum"].tolist() == (MAXIMA if are_stated else [each.max() for each in MARKS])
    assert ("the best mark stands for it" in sentences.assumption(paper)) != are_stated


@pytest.mark.parametrize(("label", "end"), [("满分", "first"), ("Points Possible", "last"), ("Max marks", "last")])
def test_a_row_of_maxima_gives_the_scale_too(label, end):
    cohort = cohort_of({**BY_QUESTION, "Total": TOTAL}, **{end: f"{label},,10,20,30,15,45,120\n"})
    assert (len(cohort.results), cohort.outcome.out_of, cohort.outcome.pass_mark) == (N, 120, 72)
    assert paper_of(cohort).questions["maximum"].tolist() == [10, 20, 30, 15, 45]


def test_a_row_of_the_best_marks_gives_no_maxima():
    best = ",".join(str(each.max()) for each in (*MARKS, TOTAL))
    cohort = cohort_of({**BY_QUESTION, "Total": TOTAL}, last=f"Max,,{best}\n")
    assert (cohort.outcome.pass_mark, paper_of(cohort).assumed) == (60, PLAIN)


def test_moodle_s_dashes_are_unanswered():
    table = pd.read_csv(fault("marks/moodle-quiz.csv"), dtype=str).replace({"Q. 8 /1.00": {"0.0": "-"}})
    last = paper_of(exams.prepare(file(table.to_csv(index=False)))).questions.iloc[-1]
    given = table.loc[table["Surname"] != "Overall average", "Q. 8 /1.00"]
    assert last[["unanswered", "difficulty"]].tolist() == pytest.approx([(given == "-").sum(), (given == "1.0").mean()])


def test_right_and_wrong_without_a_total():
    items = {f"Q{number}": (cut < ABILITY) * 1 for number, cut in enumerate(np.linspace(-0.7, 0.1, 12), 1)}
    items |= {"Q13": 1 - items["Q6"], "Q14": np.ones(N, int), "Q15": np.zeros(N, int)}
    cohort = cohort_of(items)
    assert (cohort.outcome.scores.tolist(), cohort.outcome.out_of) == (list(sum(items.values())), 15)
    doubts = {name: why.id for name, why in paper_of(cohort).doubts.items()}
    assert doubts == {"Q13": "backwards", "Q14": "easy", "Q15": "hard"}


@pytest.mark.parametrize(
    "columns",
    [dict(zip("一二三四五", MARKS, strict=True)), {name: 1 + each % 5 for name, each in BY_QUESTION.items()}],
    ids=["only numbered", "like ratings"],
)
def test_a_sum_that_may_be_a_survey_s_is_offered(columns):
    with pytest.raises(InputError, match="Is the result the sum of") as asked:
        cohort_of(columns)
    cohort = cohort_of(columns, target=asked.value.question.likeliest, pass_mark=15)
    assert (cohort.outcome.scores.tolist(), list(cohort.sitting.questions.marks)) == (
        list(sum(columns.values())),
        [*columns],
    )


def test_named_questions_are_added_up_and_equal_best_marks_give_the_scale():
    topics = {name: each % 6 for name, each in zip(["Sets", "Logic", "Graphs", "Proof"], MARKS, strict=False)}
    cohort = cohort_of({**topics, "Class": ["A", "B"] * (N // 2)}, questions=list(topics))
    assert (cohort.outcome.scores.tolist(), cohort.outcome.out_of) == (list(sum(topics.values())), 20)


def test_subtotals_do_not_count_twice():
    parts = {"1a": MARKS[0], "1b": MARKS[1], "1": MARKS[0] + MARKS[1], "2": MARKS[2], "3": MARKS[3], "4": MARKS[4]}
    cohort = cohort_of({**parts, "主观题": sum(MARKS[2:]), "Total": TOTAL})
    assert (list(paper_of(cohort).questions["question"]), list(cohort.known_early)) == (["1a", "1b", "2", "3", "4"], [])


QUARTERS = {name: marks(100, 0.5, 1) for name in PLAIN[:4]}


@pytest.mark.parametrize(
    "columns",
    [
        {**{name: 1 + marks(4) for name in PLAIN}, "Score": TOTAL},
        {**QUARTERS, "Final grade": sum(QUARTERS.values()) / 4},
        {**BY_QUESTION, "Midterm": TOTAL, "Final": HOMEWORK},
        {**{f"Quiz {number}": each for number, each in enumerate(MARKS)}, "Total": TOTAL},
    ],
    ids=["a survey", "quarters", "an earlier exam", "coursework"],
)
def test_what_is_not_the_exam_s_questions_stays_early(columns):
    cohort = cohort_of(columns)
    assert paper_of(cohort).questions.empty
    assert next(iter(columns)) in cohort.known_early


def test_the_user_may_name_the_questions_and_their_maxima():
    topics = dict(zip(["Sets", "Logic", "Graphs", "Proof", "Counting"], MARKS, strict=True)) | {"Total": TOTAL}
    cohort = cohort_of(topics, questions=["logic", "Sets"])
    table = paper_of(cohort, {"logic": 40}).questions
    assert (list(table["question"]), list(table["is_assumed"])) == (["Sets", "Logic"], [True, False])
    assert table["difficulty"][1] == pytest.approx(MARKS[1].mean() / 40)
    assert list(cohort_of({**BY_QUESTION, "Total": TOTAL}, questions=[]).parts) == PLAIN
    for maxima, cause in (({"Logic": 3}, "at least its best mark"), ({"Proof": 15}, "no column “Proof”")):
        with pytest.raises(InputError, match=cause):
            paper_of(cohort, maxima)
    with pytest.raises(InputError, match="no marks of a question in “姓名”"):
        cohort_of(topics, questions=["姓名"])
