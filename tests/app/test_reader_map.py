"""The Map tab of the Readers page."""

import json
import re

import pytest

from campuslens.saving import open_saved, save_workspace
from tests.app.driving import Page


@pytest.fixture
def page():
    return Page("readers")


def chart(page):
    return json.loads(page.app.get("plotly_chart")[0].proto.spec)


def test_a_new_name_is_used_everywhere_and_computes_nothing_again(page):
    found, atlas = page.study.communities(), page.study.atlas()
    page.set("text_input", "Group 1", "Night <owls>")
    assert "Night <owls>" in page.finding
    assert chart(page)["layout"]["annotations"][0]["text"] == "<b>Night &lt;owls&gt;</b>"
    assert page.study.communities() is found
    assert page.study.atlas() is atlas
    report = page.report()
    assert "Night &lt;owls&gt;" in report
    assert not re.search(r"R0\d{3}\b", report)
    saved = save_workspace(page.workspace)
    page.set("select_slider", "Number of groups", "far more")
    assert "Night" not in page.finding
    assert "No group is now like those" in page.text
    assert "Night" not in page.press("Forget those names").text
    open_saved(page.workspace, saved)
    assert "Night <owls>" in page.open_tab("map").finding


def test_a_reader_is_found_in_any_case_and_carried_along(page):
    page.set("text_input", "Find a reader", " r0007")
    assert "R0007 is " in page.text
    assert chart(page)["layout"]["annotations"][-1]["text"] == "R0007"
    assert "R0007" in [box.value for box in page.press("Open this reader").app.selectbox]
    page.open_tab("map").set("selectbox", "Open a group", 2)
    assert page.control("selectbox", "Group").value == 2


def test_the_search_ends_on_the_map(page):
    still = chart(page)
    page.desk.choices["map"] = "search"
    played = chart(page.open_tab("map"))
    assert played["data"][0] == still["data"][0]
    first, *_, last = (frame["data"][0]["marker"]["color"] for frame in played["frames"])
    assert first != last == still["data"][0]["marker"]["color"]
