"""From files to an answer, without a browser."""

import gc

import pandas as pd
import pytest

from campuslens.site import sample_bytes
from engine.judge import research as problem_steps
from engine.swarm import SignedNetwork
from tests.app.driving import PAGES, Page
from tests.support import FILES, fault, sample


def edges(count):
    return "source,target,sign\n" + "".join(f"n{each},n{each + 1},-1\n" for each in range(count))


@pytest.mark.parametrize("name", PAGES)
def test_every_tab_of_the_sample_draws(name):
    page = Page(name)
    assert "Simulated sample" in page.app.main.expander[0].label
    for tab in page.tabs():
        drawn = next(each for each in page.open_tab(tab.id).app.tabs if each.label == tab.label)
        assert len(drawn.children) > 0
        assert not (page.app.exception or page.app.error or page.app.warning)


@pytest.mark.parametrize(
    ("name", "folder"), [("problems", "logs"), ("exams", "marks"), ("readers", "loans"), ("swarm", "networks")]
)
def test_every_awkward_file_gets_an_answer_a_question_or_a_sentence(name, folder):
    page = Page(name)
    for path in sorted(fault(folder).iterdir()):
        page.workspace.forget()
        page.workspace.take([(path.name, path.read_bytes())], lambda files: page.desk.trays["inputs"].hold(files, []))
        page.app.run()
        assert page.finding or page.app.error or page.app.info, path.name


@pytest.mark.parametrize(
    ("name", "path", "answer"),
    [
        ("problems", "submissions/hustoj.csv", "No problem holds"),
        ("exams", "grades/canvas.csv", "2 of 5"),
        ("readers", "loans/huiwen.txt", "No groups"),
    ],
)
def test_a_tiny_file_gets_an_explanation_on_every_tab(name, path, answer):
    page = Page(name).upload(FILES / path)
    for tab in page.tabs():
        assert page.open_tab(tab.id).finding.startswith(answer)
    assert answer in page.report()


def test_hidden_tabs_compute_nothing_and_nothing_is_computed_twice(monkeypatch):
    calls, evaluate = [], problem_steps.evaluate_rules
    monkeypatch.setattr(problem_steps, "evaluate_rules", lambda *a, **k: calls.append(1) or evaluate(*a, **k))
    page = Page("problems")
    assert calls == []
    for tab in ("heatmap", "student", "heatmap"):
        page.open_tab(tab)
    page.set("number_input", "minConf", 0.5).open_tab("rules").report()
    assert calls == [1]


def test_a_wrong_file_names_its_page_and_the_earlier_result_stays():
    page = Page("exams").upload(("loans.csv", sample_bytes("loans")))
    assert "looks like a list of loans" in page.text
    assert [link.label for link in page.app.get("page_link")] == ["Go to Readers"]
    assert page.press("Remove loans.csv").finding.startswith("93 of 541")


def test_a_file_that_does_not_belong_can_take_the_place_of_the_others():
    page = Page("exams").upload(fault("marks/four-classes.xlsx")).set("number_input", "Pass mark", 70)
    earlier = page.finding
    assert page.upload(fault("marks/moodle-80-points.csv")).finding == earlier
    assert "Still showing the result for “four-classes.xlsx”" in page.text
    assert page.press("Use “moodle-80-points.csv” instead").finding.startswith("17 of")
    assert page.desk.trays["inputs"].wanted.options == {}


def test_a_new_file_or_answer_never_shows_the_old_result():
    page, scores = Page("exams").set("selectbox", "Sample", "scores"), pd.read_csv(sample("scores"))
    assert page.set("number_input", "Pass mark", 50).finding.startswith(f"{(scores['Score'] < 50).sum()} of 550")
    assert page.set("number_input", "Pass mark", 500).finding is None
    assert "nobody passes" in page.text
    assert page.set("number_input", "Pass mark", 60).finding.startswith("379 of 550")
    for failing in (100, 101):  # the same name and size, and one cell apart
        table = scores[["Student ID", "Major"]].assign(Score=[40] * failing + [70] * (550 - failing))
        assert page.upload(("marks.csv", table.to_csv(index=False))).finding.startswith(f"{failing} of 550")


def test_several_files_are_one_table_and_each_has_its_preview():
    scores = pd.read_csv(sample("scores"), dtype=str)
    parts = [
        (f"part{number}.csv", part.to_csv(index=False)) for number, part in enumerate((scores[:200], scores[200:]))
    ]
    page = Page("exams").upload(*parts).add(("survey.csv", sample_bytes("survey")))
    assert page.finding.startswith("379 of 550")
    assert "“Interested in the subject” is no" in page.finding
    assert len(page.app.main.expander[0].dataframe) == 3
    assert " of 200 students" in page.press("Remove part1.csv").finding


def test_a_question_stays_until_it_is_fully_answered():
    log = "user,problem,when,status\na,p,03/04/2024,7\nb,q,04/03/2024,8\nb,p,05/03/2024,2\n"
    page = Page("problems").upload(("log.csv", log))
    assert page.finding is None
    page.control("selectbox", "How dates are").set_value("day-first")
    assert page.press("Continue").finding is None
    assert page.control("selectbox", "How dates are").value == "day-first"
    page.control("multiselect", "Verdicts").set_value(["7", "8"])
    assert page.press("Continue").finding.startswith("No problem holds")
    assert page.study.submissions().frame["user"].tolist() == ["b", "a"]


def test_a_network_of_ratings_can_be_given_its_neutral_rating():
    page = Page("swarm").upload(("ratings.csv", "source,target,rating\na,b,5\nb,c,1\n"))
    assert "no negative edge" in page.finding
    assert "0 of 2 edges" in page.set("number_input", "Neutral", 3).finding


def test_what_is_no_list_of_numbers_changes_nothing():
    page = Page("swarm").open_tab("sweep").set("text_input", "Values of the rows", "1, two")
    assert "“1, two” is not a list of numbers" in page.text
    assert page.study.spec.row_values == (1, 2, 4, 8)


def test_a_real_reader_is_shown_only_once_chosen():
    page = Page("readers").open_tab("reader")
    assert "Borrowed so far" in page.text
    loans = "reader,book\n" + "".join(f"R{number % 9},B{number % 7}\n" for number in range(30))
    assert "Borrowed so far" not in page.upload(("loans.csv", loans)).open_tab("reader").text
    assert "Borrowed so far" in page.set("selectbox", "Reader to show", "R7").text


def test_fifty_uploads_leave_only_the_latest_in_memory():
    page = Page("swarm")
    for count in range(2, 52):
        assert f"0 of {count} edges" in page.upload(("many.csv", edges(count))).finding
    gc.collect()
    assert len(page.workspace.contents) == 2  # the one before can still be kept too
    assert (
        sum(
            type(each) is SignedNetwork and each.reading is not None and "n1" in each.nodes for each in gc.get_objects()
        )
        <= 2
    )


def test_a_column_of_this_term_that_has_another_name_is_matched_on_the_page():
    survey = pd.read_csv(sample("survey")).rename(columns={"Interested in the subject": "Keen?"})
    page = Page("exams").set("selectbox", "Sample", "scores").open_tab("term")
    assert "may need help" not in page.upload(("term.csv", survey.to_csv(index=False)), to="This term's students").text
    page.control("selectbox", list(page.desk.trays["term"].questions.values())[-1].prompt).set_value("Keen?")
    outlook = page.press("Continue").study.outlook()
    assert outlook.table["risk"].equals(page.study.analysis().risk(sample("survey"))["risk"])


def test_a_course_can_be_picked_as_the_result():
    page = Page("exams").upload(fault("marks/row-per-course.csv"))
    assert page.finding.startswith("17 of 60 results")
    (question,) = (each.question for each in page.study.cohort().reading.decisions if each.question.option == "course")
    assert " of 10 students" in page.set("selectbox", question.prompt, list(question.choices)[-1]).finding


def test_a_file_of_the_same_name_replaces_the_earlier_one_unless_both_are_kept():
    scores = pd.read_csv(sample("scores"), dtype=str)
    first, second = (("marks.csv", part.to_csv(index=False)) for part in (scores[:200], scores[200:]))
    page = Page("exams").upload(first).upload(second)
    assert " of 350 students" in page.finding
    assert page.press("Keep both").finding.startswith("379 of 550")
    assert page.add(first).upload(second).finding.startswith("379 of 550")  # nothing counts twice, or moves
    assert [file.name for file in page.study.spec.inputs.all_files] == ["marks (2).csv", "marks.csv"]


def test_the_samples_next_term_goes_with_the_sample():
    page = Page("exams").open_tab("term")
    assert len(page.study.outlook().table) == len(pd.read_csv(sample("next-term")))
    assert page.upload(fault("marks/four-classes.xlsx")).study.spec.term.files == ()
    assert len(page.press("Remove four-classes.xlsx").study.spec.term.files) == 1
