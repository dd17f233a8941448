"""Each kind of user, in Chromium, on real files."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import serve
from tests.support import FILES, real

expect.set_options(timeout=60_000)


def look_at_every_tab(visitor):
    """But for the comparison of methods, which takes long on real files."""
    for tab in [tab for tab in visitor.tabs[::-1] if tab != "Compare methods"]:
        visitor.open_tab(tab)
        panel = visitor.page.get_by_role("tabpanel").locator("visible=true")
        expect(panel.get_by_test_id("stElementContainer").locator("visible=true").first).to_be_visible()
        expect(visitor.page.get_by_test_id("stAlert").or_(visitor.page.get_by_test_id("stException"))).to_have_count(0)


def workbook(visitor, label):
    return pd.read_excel(visitor.download(f"{label} (Excel, ids exact)"), engine="calamine")


@pytest.mark.parametrize(
    ("page", "of_the_sample", "name", "of_the_file"),
    [
        ("problems", "17 of 120 students are stuck", "judge/accoding.csv.gz", "607 of 1,236 students are stuck"),
        ("exams", "93 of 541 students failed", "exams/student-por.csv", "100 of 649 students failed"),
        ("readers", "readers fall into", "loans/shakespeare-and-company.csv.gz", "466 readers fall into"),
        ("swarm", "240 nodes form", "networks/gahuku.csv.gz", "2 of 58 edges are frustrated, which is optimal"),
    ],
)
def test_a_deep_link_to_a_cold_server(visit, page, of_the_sample, name, of_the_file):
    with serve() as cold:
        visitor = visit(page, at=cold)
        assert of_the_sample in visitor.finding
        expect(visitor.page.get_by_text("Simulated sample")).to_be_visible()
        visitor.upload(real(name))
        assert of_the_file in visitor.finding


def test_a_teacher(visit):
    teacher = visit("", dark=True)
    assert teacher.download("Sample survey").read_text().startswith("Timestamp,")
    teacher.page.get_by_role("button", name="Open Exams").click()
    expect(teacher.page.get_by_text("93 of 541").first).to_be_visible()
    teacher.upload(real("exams/dropout.csv"))
    assert "1,421 of 4,424 students had the result “Dropout”" in teacher.finding
    look_at_every_tab(teacher)
    teacher.open_tab("Tree")
    expect(teacher.page.get_by_test_id("stGraphVizChart")).to_contain_text("4,424 students")
    assert teacher.download("Graphviz (DOT)").read_text().startswith("digraph")
    assert "4,424 students" in teacher.download("Image (SVG)").read_text(encoding="utf-8")
    teacher.open_tab("Call list")
    teacher.upload(real("exams/dropout.csv"), uploader=2)
    assert len(workbook(teacher, "This list")) == 15
    assert teacher.download("Slips to print").read_text(encoding="utf-8").count("<section") == 15

    teacher.upload(FILES / "grades" / "chinese-workbook.xlsx")
    teacher.press("Use “chinese-workbook.xlsx” instead")
    teacher.upload(FILES / "grades" / "survey.csv", uploader=1)
    assert "too few students" in teacher.finding
    teacher.page.get_by_text("See what was understood").first.click()
    expect(teacher.page.get_by_text("match no student: 1 (“299”)")).to_be_visible()


def test_a_librarian(visit):
    librarian = visit("readers")
    librarian.upload(real("loans/swiss-university.csv.gz"))
    assert "The groups are real" in librarian.finding
    placed = librarian.finding.partition(" readers fall into")[0]
    look_at_every_tab(librarian)
    librarian.type("Find a reader by id", "R0")
    expect(librarian.page.locator(".annotation-text").last).to_have_text("R0")
    librarian.open_tab("A reader")
    assert len(workbook(librarian, "Every reader's books")) == 3_919 * 10
    librarian.open_tab("Map")
    librarian.open_part("Watch it form")
    librarian.page.get_by_role("button", name="Open this network").click()
    expect(librarian.page.get_by_text(f"{placed} nodes form")).to_be_visible()
    librarian.page.get_by_role("link", name="Readers").click()
    expect(librarian.page.get_by_text(f"{placed} readers fall into")).to_be_visible()


def test_a_researcher(visit):
    researcher = visit("problems", dark=True)
    page = researcher.page
    researcher.upload(real("judge/codeforces.csv.gz"))
    look_at_every_tab(researcher)
    researcher.open_tab("F1 heatmap")
    researcher.click(page.locator(".st-key-heatmap .point").nth(2), force=True)
    expect(page.get_by_label("minConf", exact=True)).to_have_value("0.2")
    researcher.click(page.get_by_role("button", name="The paper's 55 cells"))
    expect(page.get_by_text("No cell of this grid leaves a rule")).to_be_visible()
    researcher.click(page.get_by_role("button", name="Suggest from the data"))
    researcher.open_tab("Rules")
    rules = workbook(researcher, "All rules")
    assert len(rules) > 2_000
    assert rules["confidence"].min() == 0.2

    page.get_by_role("link", name="Swarm").click()
    expect(page.get_by_text("240 nodes form")).to_be_visible()
    researcher.upload(real("networks/wiki-elections.csv.gz"))
    assert "14,469 of 100,693 edges" in researcher.finding
    look_at_every_tab(researcher)
    expect(page.get_by_text("H = 14,469")).to_be_visible()
    page.get_by_text("Play").click()
    expect(page.get_by_text("H = 14,469")).to_be_hidden()
    expect(page.get_by_text("H = 14,469")).to_be_visible()
