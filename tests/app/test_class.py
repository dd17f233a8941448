"""The teacher's tabs of the Problems page."""

from campuslens.saving import save_workspace
from engine.tables import to_csv
from tests.app.driving import Page
from tests.judge.course import course

LOG = course(20)
ROSTER = "student id,name,class\ns01,Zq One,A\ns02,Zq Two,A\ns03,Zq Three,B\nnew,Zq Four,A\n"


def opened(log=LOG):
    return Page("problems").upload(("log.csv", log.to_csv(index=False)))


def draw_every_part(page):
    parts = [("class", "class view", each) for each in ("problems", "students", "picture")]
    for tab, name, part in [*parts, ("student", "who", "member"), ("student", "who", "newcomer")]:
        page.desk.choices[name] = part
        assert not (page.open_tab(tab).app.exception or page.app.warning)


def test_a_teacher_narrows_the_class_and_sends_two_weeks_of_lists():
    page = (
        opened().add(("roster.csv", ROSTER)).set("selectbox", "Which class", "A").set("number_input", "As of day", 30)
    )
    assert "of 3 " in page.text
    assert "1 has submitted nothing." in page.text
    draw_every_part(page)
    page.open_tab("recommendations").set("text_input", "Link pattern", "https://judge.example/{problem}")
    first, download = page.study.recommendations(), page.study.messages()
    assert download["name"].tolist() == ["Zq One", "Zq Two", "Zq Four"]
    assert download["message"].str.count("https://judge.example/P").tolist() == [3, 3, 3]
    assert "Zq" not in page.report()
    assert "Zq" in page.report(named=True)
    page.upload(("lists.csv", to_csv(download)), to="Earlier lists")
    assert "Earlier lists of 3 students" in page.text
    assert page.study.recommendations().merge(first, on=["user", "problem"]).empty
    assert page.study.messages()["message"][0].split()[-1] in page.text
    again = Page("problems").upload(("saved", save_workspace(page.workspace)), to="Open a workspace")
    assert again.study.messages().equals(page.study.messages())


def test_a_log_of_solves_in_order_and_a_roster_of_strangers_draw_every_part():
    page = opened(LOG.query("verdict == 'AC'").drop(columns="time"))
    assert "only accepted" in page.text
    draw_every_part(page)
    assert page.add(("roster.csv", "student id,name\nx1,Ana\nx2,Bo\n")).finding.startswith("None of the 2 students")
    draw_every_part(page)
    assert "Each of 2 students" in page.open_tab("recommendations").text


def test_an_error_leaves_the_control_that_mends_it():
    page = opened().set("number_input", "As of day", -5)
    assert "Choose a later day" in page.text
    assert not page.set("number_input", "As of day", 5).app.warning
    page.desk.choices.update(as_of="2025-03-05", class_name="gone", topics=("gone",))
    assert not page.open_tab("class").press("Show the whole log").set("selectbox", "Which class", "").app.warning
    assert "no topics" in page.open_tab("recommendations").text
    assert not page.set("multiselect", "Topics", []).app.warning
