"""Nothing that a visitor does by the way loses their work. In Chromium, for much of it depends on its timing."""

import io
import re
import sys
import time
from urllib.error import HTTPError
from urllib.request import urlopen

import numpy as np
import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from benchmarks import synthetic
from benchmarks.browser import Visitor, serve
from campuslens.site import sample_bytes
from tests.support import FILES, fault

expect.set_options(timeout=120_000)


def written(folder, name, content):
    (path := folder / name).write_bytes(content if isinstance(content, bytes) else content.to_csv(index=False).encode())
    return path


def set_pass_mark(visitor, mark):
    visitor.button("pass at").click()
    visitor.type("Pass mark", str(mark))
    visitor.page.keyboard.press("Escape")


def test_a_wrong_file_costs_nothing_and_no_choice_reaches_another_file(visit, tmp_path):
    teacher = visit("exams")
    teacher.upload(fault("marks/four-classes.xlsx"))
    set_pass_mark(teacher, 70)
    finding = teacher.finding
    wrong_files = [written(tmp_path, "notes.pdf", b"%PDF-1.7\n\xe2\xe3\0"), FILES / "submissions" / "hustoj.csv"]
    for wrong in wrong_files * 2:
        teacher.upload(wrong)
        expect(teacher.page.get_by_test_id("stAlert")).to_contain_text(wrong.name)
        assert teacher.finding == finding
        teacher.press(f"Remove {wrong.name}")
        expect(teacher.page.get_by_test_id("stAlert")).to_have_count(0)
        expect(teacher.button("pass at 70")).to_be_visible()
        assert teacher.finding == finding
    teacher.press("Remove four-classes.xlsx")
    expect(teacher.button("pass at 60")).to_be_visible()
    assert teacher.finding.startswith("93 of 541")


def runs_done(visitor):
    progress = visitor.page.get_by_text(re.compile(r"[1-9]\d* of 180 runs"))
    return int(re.search(r"(\d+) of 180", progress.inner_text())[1])


def test_runs_carry_on_through_clicks_and_a_reload_and_can_be_stopped_and_gone_on_with(visit, tmp_path):
    researcher = visit("swarm")
    page = researcher.page
    researcher.upload(written(tmp_path, "private.csv", synthetic.network(10_000)))
    finding = researcher.finding
    researcher.open_tab("Repeated runs")
    researcher.type("Runs", "60")
    page.get_by_role("button", name="Run", exact=True).click()
    while (done := runs_done(researcher)) < 6:
        page.wait_for_timeout(100)

    page.get_by_text("List individuals in it").click()
    researcher.tab("Communities").click()
    expect(page.get_by_text("Carrying on meanwhile")).to_be_visible()
    researcher.tab("Repeated runs").click()
    assert runs_done(researcher) >= done
    page.reload()
    assert runs_done(researcher) >= done
    assert researcher.finding == finding
    expect(page.get_by_role("checkbox", name="List individuals")).to_be_checked()

    other = visit("swarm", context=researcher.context)  # a new tab, which the long job does not hold up
    assert other.finding.startswith("240 nodes")
    assert "private" not in other.page.content() + page.url

    researcher.click(page.get_by_test_id("stMain").get_by_role("button", name="Stop"))
    finished = int(re.search(r"These are the (\d+) runs that finished", researcher.text)[1])
    assert done <= finished < 180
    expect(page.locator(".st-key-boxes")).to_be_visible()
    researcher.button("Go on").click()
    assert runs_done(researcher) >= finished
    researcher.click(page.get_by_test_id("stMain").get_by_role("button", name="Stop"))  # the server is shared


def busy_seconds(server):
    process = psutil.Process(server.process)
    return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])


def test_a_stopped_proof_leaves_the_partition_and_its_work_ends(visit, server, tmp_path):
    rng = np.random.default_rng(0)
    edges = {"source": rng.integers(0, 1_000, 10_000), "target": rng.integers(0, 1_000, 10_000)}
    researcher = visit("swarm")
    researcher.upload(written(tmp_path, "hard.csv", pd.DataFrame({**edges, "sign": rng.choice([-1, 1], 10_000)})))
    finding = researcher.finding
    researcher.button("Try to prove it optimal").click()
    expect(researcher.page.get_by_text("The optimum is between")).to_be_visible()
    researcher.page.wait_for_timeout(3_000)
    researcher.click(researcher.page.get_by_test_id("stMain").get_by_role("button", name="Stop"))
    assert researcher.finding == finding
    researcher.page.wait_for_timeout(2_000)
    before = busy_seconds(server)
    researcher.page.wait_for_timeout(2_000)
    assert busy_seconds(server) - before < 0.5
    researcher.open_tab("Communities")
    assert len(pd.read_csv(researcher.download("CSV"))) == 1_000


COUNTING_READS = """
import sys, time
from engine import study
read, reads = study.open_table, sys.argv[1]

def slowly(source, **layout):
    if source.name == "large.csv":
        print("read", file=open(reads, "a"), flush=True)
        time.sleep(10)
    return read(source, **layout)

study.open_table = slowly
from streamlit.web import cli
cli.main(["run", "app.py", *sys.argv[2:]])
"""


def test_stopping_leaving_and_coming_back_reads_a_file_once(visit, tmp_path):
    with serve([sys.executable, "-c", COUNTING_READS, tmp_path / "reads"]) as slow:
        visitor = visit("swarm", at=slow)
        visitor.pick(written(tmp_path, "large.csv", sample_bytes("two-camps")))
        for _ in range(2):
            expect(visitor.page.get_by_text("Reading “large.csv”")).to_be_visible()
            visitor.page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
            visitor.button("Go on").click()
            visitor.page.get_by_role("link", name="Home").click()
            visitor.button("Open Swarm").click()
        expect(visitor.page.get_by_text("nodes form")).to_be_visible()
    assert (tmp_path / "reads").read_text().split() == ["read"]


def test_an_error_never_hides_the_control_that_mends_it(visit, tmp_path):
    survey = pd.read_csv(io.BytesIO(sample_bytes("survey")))
    teacher = visit("exams")
    teacher.upload(written(tmp_path, "marks.csv", sample_bytes("scores")))
    teacher.upload(written(tmp_path, "survey.csv", survey.assign(sleep=np.arange(len(survey)) % 9 + 0.5)), uploader=1)
    teacher.click(teacher.page.get_by_test_id("stSidebar").get_by_text("Factors", exact=True))
    teacher.choose("Regroup a factor", "sleep")
    teacher.type("Cut into bands at", "4")
    teacher.press("Remove survey.csv")
    assert "no longer applies" in teacher.text
    assert teacher.finding.startswith("379 of 550")
    expect(teacher.page.get_by_role("combobox", name="Regroup a factor")).to_be_visible()

    teacher.open_tab("Accuracy")
    teacher.click(teacher.page.get_by_text("Sweep confidence"))
    teacher.type("Confidences", "")
    assert "needs at least one confidence" in teacher.text
    teacher.type("Confidences", "0.2")
    expect(teacher.page.locator(".st-key-tree-sweep")).to_be_visible()


def test_saving_forgetting_and_opening_in_another_browser(visit, tmp_path):
    teacher = visit("exams")
    teacher.upload(fault("marks/four-classes.xlsx"))
    set_pass_mark(teacher, 70)
    finding = teacher.finding
    teacher.page.get_by_text("Save or open your work").click()
    expect(teacher.page.get_by_text("personal records")).to_be_visible()
    saved = written(tmp_path, "saved.zip", teacher.download("Save workspace").read_bytes())
    teacher.press("Forget my files")
    teacher.reload()
    assert teacher.finding.startswith("93 of 541")

    colleague = visit("exams")
    assert "four-classes" not in colleague.page.content()
    colleague.page.get_by_text("Save or open your work").click()
    colleague.upload(saved, uploader=2)
    assert colleague.finding == finding


def test_a_closed_tabs_files_and_downloads_are_freed_by_the_timer(browser, tmp_path):
    with serve(CAMPUSLENS_KEEP_MINUTES="0.04") as server:
        visitor = Visitor(browser, server, "swarm")
        visitor.upload(written(tmp_path, "private.csv", sample_bytes("two-camps")))
        visitor.page.wait_for_timeout(4_000)  # an open tab keeps its files, however idle
        visitor.reload()
        assert "private.csv" in visitor.text
        with visitor.page.expect_download() as download:
            visitor.button("Download report").click()
        assert b"private.csv" in urlopen(download.value.url).read()
        visitor.page.goto("about:blank")
        time.sleep(5)
        with pytest.raises(HTTPError, match="404"):
            urlopen(download.value.url)
        visitor.page.goto(f"{server.address}/swarm")
        expect(visitor.page.get_by_text("240 nodes form")).to_be_visible()
        visitor.context.close()
