"""The marks of everybody and of each class, recounted with pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from engine import InputError, exams
from engine.exams.overview import sentences
from engine.exams.overview.differences import against_the_rest, beyond_chance
from tests.support import sample

GRADEBOOK = pd.read_csv(sample("gradebook"))
MARKS = pd.to_numeric(GRADEBOOK["Final exam"], errors="coerce")


def overview_of(table, scope=None, **options):
    sitting = exams.prepare(pd.DataFrame(table), **options).sitting
    return exams.Overview.of(sitting.within(scope or exams.Scope()))


@pytest.fixture(scope="module")
def sitting():
    return exams.prepare(sample("gradebook")).sitting


def test_every_figure_can_be_recounted(sitting):
    table = exams.Overview.of(sitting).marks
    groups = [("Everybody", MARKS), *MARKS.groupby(GRADEBOOK["Class"])]
    assert table["class"].tolist() == [name for name, _ in groups]
    for (_, row), (_, listed) in zip(table.iterrows(), groups, strict=True):
        sat = listed.dropna()
        passed = stats.binomtest(int((sat >= 60).sum()), len(sat))
        recounted = {
            ("students", "absent", "passed", "excellent"): [len(sat), listed.isna().sum(), passed.k, (sat >= 90).sum()],
            ("mean", "median", "sd", "lowest", "highest"): sat.agg(["mean", "median", "std", "min", "max"]),
            ("mean_low", "mean_high"): stats.ttest_1samp(sat, 0).confidence_interval(),
            ("pass_rate", "excellent_rate"): [passed.statistic, (sat >= 90).mean()],
            ("pass_rate_low", "pass_rate_high"): passed.proportion_ci(method="wilson"),
        }
        for columns, values in recounted.items():
            assert row[list(columns)].tolist() == pytest.approx(list(values), abs=1e-4)


def test_the_sample_in_sentences(sitting):
    overview = exams.Overview.of(sitting)
    assert sentences.summary(overview) == (
        "541 of 550 students sat, and 9 were absent. 448 passed (82.8%). The mean was 72.7 out of 100."
    )
    assert overview.absent["name"].tolist() == GRADEBOOK.loc[MARKS.isna(), "Name"].tolist()
    weakest, others = (MARKS[(GRADEBOOK["Class"] == "Class E") == side].mean() for side in (True, False))
    said = f"“Class E” differs from the others by more than chance. Its mean is {weakest:.1f}, against {others:.1f}."
    assert sentences.differences(overview, "group").startswith(said)
    assert sentences.differences(overview, "term") == "The differences between the terms could be chance."


def test_one_term_can_be_described_alone(sitting):
    spring = exams.Overview.of(sitting.within(exams.Scope(term="2026 SPRING"))).marks
    assert spring["class"].tolist() == ["Everybody", "Class D", "Class E", "Class F"]
    assert spring["mean"][0] == pytest.approx(MARKS[GRADEBOOK["Term"] == "2026 spring"].mean())
    for scope in (exams.Scope(group="Class A", term="2026 spring"), exams.Scope(course="Law")):
        with pytest.raises(InputError, match="Choose another"):
            sitting.within(scope)


@pytest.mark.parametrize(
    ("header", "marks", "bands", "excellent"),
    [
        ("score", [59, 60, 89, 90, 100], {"50 to 59": 1, "60 to 69": 1, "80 to 89": 1, "90 to 100": 2}, 2),
        ("score", [59.5, 60, 103], {"50 to under 60": 1, "60 to under 70": 1, "90 and over": 1}, 1),
        ("数学", [89, 90, 134, 135], {"75 to 89": 1, "90 to 104": 1, "120 to 134": 1, "135 to 150": 1}, 1),
        ("grade", [9, 10, 17, 20], {"8 to 9": 1, "10 to 11": 1, "16 to 17": 1, "18 to 20": 1}, 1),
        ("GPA", [1.9, 2, 3.5, 4], {"1.5 to under 2": 1, "2 to under 2.5": 1, "3.5 to 4": 2}, 1),
        (
            "成绩",
            ["及格", "优秀", "不及格", "缺考", "良好", "优秀"],
            {"优秀": 2, "良好": 1, "及格": 1, "不及格": 1},
            np.nan,
        ),
        ("grade", ["F", "A-", "B", "A+", "A"], {"A+": 1, "A": 1, "A-": 1, "B": 1, "F": 1}, np.nan),
    ],
)
def test_bands_fit_the_scale_even_of_a_handful(header, marks, bands, excellent):
    overview = overview_of({header: marks})
    filled = overview.bands.query("students > 0")
    assert list(zip(filled["band"], filled["students"], strict=True)) == list(bands.items())
    assert overview.everybody["excellent"] == pytest.approx(excellent, nan_ok=True)


def test_the_scale_can_be_given():
    marks = {"总分": [400, 480, 520, 674, 675]}
    assert np.isnan(overview_of(marks, pass_mark=450).everybody["excellent"])
    assert overview_of(marks, exams.Scope(out_of=750), pass_mark=450).everybody["excellent"] == 1


def test_a_zero_with_a_remark_of_absence_is_no_mark():
    overview = overview_of({"成绩": [0, 0, 55, 70, 80, 95], "备注": ["缺考", None, None, None, None, None]})
    assert overview.everybody[["students", "absent", "mean"]].tolist() == [5, 1, 60]
    assert sentences.small_print(overview) == "1 mark of 0 is counted."


def test_this_terms_file_among_the_marks_is_not_counted_as_absent():
    next_term = GRADEBOOK.head(50).drop(columns="Final exam").assign(**{"Student ID": range(900_000, 900_050)})
    sitting = exams.prepare([GRADEBOOK, next_term]).sitting
    assert (len(sitting.rows), sitting.sat.sum()) == (len(MARKS), MARKS.count())


def test_the_order_of_the_rows_changes_nothing(sitting):
    shuffled = overview_of(GRADEBOOK.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(shuffled.marks, exams.Overview.of(sitting).marks)


def p_values(marks, groups, people):
    return against_the_rest(pd.Series(marks, dtype=float), pd.Series(groups), pd.Series(people))["p"]


def test_a_difference_passes_welch_s_test_or_for_the_same_students_the_paired_one():
    rng = np.random.default_rng(0)
    wide, narrow = rng.normal(55, 20, 8), rng.normal(70, 5, 60)
    found = p_values([*wide, *narrow], ["a"] * 8 + ["b"] * 60, range(68))
    assert found.tolist() == pytest.approx([stats.ttest_ind(wide, narrow, equal_var=False).pvalue] * 2)
    later = narrow + rng.normal(0.6, 3, 60)
    found = p_values([*narrow, *later], ["a"] * 60 + ["b"] * 60, [*range(60)] * 2)
    assert found["a"] == pytest.approx(stats.ttest_rel(narrow, later).pvalue, rel=0.02)


@pytest.mark.parametrize("rows_each", [1, 6])
def test_noise_seldom_gives_a_difference(rows_each):
    """Skewed marks in twelve classes, some tiny. A plain test of each class finds a difference far more often."""
    rng = np.random.default_rng(1)
    classes = np.repeat(np.arange(12), np.array([5, 5, 6, 8, 10, 15, 20, 30, 30, 40, 40, 60]) * rows_each)
    people, alarms, plain_alarms = np.arange(len(classes)) // rows_each, 0, 0
    for _ in range(40):
        marks = 100 - rng.gamma(2, 12, people.max() + 1)[people] + rng.normal(0, 3, len(people))
        alarms += beyond_chance(p_values(marks, classes, people).to_numpy()).any()
        by_class = pd.Series(marks).groupby(classes).agg(["mean", "size"])
        plain_alarms += (abs(by_class["mean"] - marks.mean()) > 1.96 * marks.std() / np.sqrt(by_class["size"])).any()
    assert alarms <= 3 < 12 <= plain_alarms


def test_classes_may_differ_with_none_standing_out():
    classes = np.repeat(np.arange(12), 30)
    marks = 70 + 3 * (-1) ** classes + np.tile(stats.norm.ppf(np.linspace(0.02, 0.98, 30)) * 12, 12).round()
    by_class = [marks[classes == each] for each in range(12)]
    overview = overview_of({"class": [f"C{each}" for each in classes], "score": marks})
    assert overview.comparisons["group"].overall["mean"] == pytest.approx(stats.f_oneway(*by_class).pvalue, rel=0.3)
    assert sentences.differences(overview, "group") == (
        "The classes differ by more than chance, though none stands out alone. Mean: from 67.0 in “C1” to 73.0 in “C8”."
    )


@pytest.mark.parametrize("classes", ["AAAAAA", "ABCDEF", "123123"])
def test_a_last_column_called_class_is_the_class_beside_a_mark(classes):
    overview = overview_of({"id": range(24), "score": range(50, 98, 2), "class": list(classes) * 4})
    assert overview.marks["class"].tolist() == ["Everybody", *sorted(set(classes))]


def test_classes_are_found_as_groups_and_as_files_named_for_a_subject_and_a_year(tmp_path):
    table = {"Lab group": list("xy") * 6, "Class": list("aab") * 4, "score": range(50, 98, 4)}
    assert overview_of(table).sitting.headers == {"group": "Class"}
    assert overview_of(pd.DataFrame(table).drop(columns="Class")).sitting.headers == {"group": "Lab group"}
    for names, kind in ((["计科2401", "软工2402"], "group"), (["成绩2024", "成绩2025"], "term")):
        files = [tmp_path / f"{name}.csv" for name in names]
        for each, path in enumerate(files, 1):
            path.write_text(f"学号,成绩\n{each}01,55\n{each}02,70\n{each}03,8{each}", encoding="utf-8")
        assert list(exams.prepare(files).sitting.headers) == [kind]


def test_a_small_class_that_all_passed_is_not_singled_out():
    overview = overview_of({"class": ["a"] * 6 + ["b"] * 100, "result": ["pass"] * 76 + ["fail"] * 30})
    assert sentences.differences(overview, "group") == "The differences between the classes could be chance."


@pytest.mark.parametrize(("header", "label"), [("school", "School {}"), ("School ID", "1{:05}"), ("area", "A{:04}")])
def test_hundreds_of_schools_are_no_id(header, label):
    rng = np.random.default_rng(0)
    schools = [label.format(each) for each in rng.integers(300, size=6_000)]
    comments = np.where(rng.random(6_000) < 0.9, "none", [f"said {number} things" for number in range(6_000)])
    table = {"student id": range(6_000), header: schools, "comment": comments, "score": rng.integers(30, 99, 6_000)}
    cohort = exams.prepare(pd.DataFrame(table))
    assert (list(cohort.factors), len(cohort.factors[header].answers)) == ([header], 300)


def test_a_mark_from_school_stays_an_amount():
    cohort = exams.prepare(pd.DataFrame({"High school": 60 + np.arange(300) % 31, "score": 30 + np.arange(300) % 67}))
    assert cohort.values["High school"].max() == 90


def test_schools_are_not_taken_for_students_where_no_id_is_given():
    table = {"School ID": [f"S{number % 300:04}" for number in range(6_000)], "score": 30 + np.arange(6_000) % 67}
    assert exams.prepare(pd.DataFrame(table)).reading.headline == "6,000 students"
