"""Users' text stays text, and uploads stay off the disk."""

import shutil
import sys
from itertools import takewhile

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from campuslens import warmup
from tests.support import need, sample

# Every address in these is the app's own, so a leak shows as a request and goes nowhere.
MARKUP = "![i](/leak) <img src=/leak> <a href='/leak'>a</a> **b** :red[c] ~d~ \\N %{x} </script>"


def marked(name, folder, cells, headers=()):
    table = pd.read_csv(sample(name), dtype=str, nrows=4_000)
    table[cells] = MARKUP + table[cells]
    path = folder / f"![f](leak) {name}.csv"
    table.rename(columns={header: MARKUP + header for header in headers}).to_csv(path, index=False)
    return path


def assert_inert(visitor):
    visitor.page.wait_for_timeout(400)  # charts are drawn after the run ends
    expect(visitor.page.get_by_test_id("stException")).to_have_count(0)
    assert visitor.page.locator("[src*=leak], [*|href*=leak], del").count() == 0
    assert [url for url in visitor.requests if "leak" in url] == []


@pytest.mark.parametrize(
    ("page", "files"),
    [
        ("problems", [("course", ["student_id"]), ("problems", ["title", "tags"])]),
        ("exams", [("gradebook", ["Name", "Class", "Term"], ["Homework"]), ("survey", ["Lab hours a week"])]),
        ("readers", [("loans", ["reader_id", "title", "subject", "department"])]),
        ("swarm", [("two-camps", ["source", "target"])]),
    ],
)
def test_markup_stays_text_on_every_tab_and_in_the_report(visit, tmp_path, page, files):
    visitor = visit(page)
    for uploader, (name, *columns) in enumerate(files):
        visitor.upload(marked(name, tmp_path, *columns), uploader)
    expect(visitor.page.get_by_test_id("stMain").get_by_text("![i](/leak)").first).to_be_visible()
    for tab in visitor.tabs:
        visitor.open_tab(tab)
        assert_inert(visitor)
        for part in visitor.parts[1:]:
            visitor.open_part(part)
            assert_inert(visitor)
    visitor.click(visitor.page.get_by_text("List individuals in it"))
    report = shutil.copy(visitor.download("Download report"), tmp_path / "report.html")
    visitor.requests.clear()
    visitor.page.goto(report.as_uri())
    expect(visitor.page.locator(".js-plotly-plot .main-svg").first).to_be_visible()
    expect(visitor.page.locator("td").get_by_text(MARKUP).first).to_be_visible()
    assert_inert(visitor)
    assert visitor.requests == [report.as_uri()]


def test_an_address_in_a_message_does_not_become_a_link(visit, tmp_path):
    path = tmp_path / "wrong.csv"
    path.write_text("http://localhost/leak,www.localhost.test,a@localhost.test,:smile: x<=1\n1,2,3,4\n")
    visitor = visit("problems")
    visitor.upload(path)
    message = visitor.page.get_by_test_id("stAlert")
    assert (
        "“http://localhost/leak”, “www.localhost.test”, “a@localhost.test”, “:smile: x<=1”"
        in message.inner_text().replace("\u2060", "")
    )
    expect(message.locator("a")).to_have_count(0)


def test_an_upload_is_not_written_to_disk(visit, server, tmp_path):
    need(sys.platform == "linux", "counting what a process writes needs Linux")
    path = tmp_path / "large.csv"
    path.write_text("source,target,sign\n" + "a,b,-1\n" * 1_000_000)
    visitor, process = visit("swarm"), psutil.Process(server.process)
    for _ in takewhile(lambda _: not warmup.is_done(), range(300)):  # compiling does write
        visitor.page.wait_for_timeout(500)
    assert warmup.is_done()
    before = process.io_counters().write_chars
    visitor.upload(path)
    assert process.io_counters().write_chars - before < path.stat().st_size / 10
