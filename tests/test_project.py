"""The samples, the manual's examples, pure Python, and the installed command."""

import doctest
import gzip
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.browser import Visitor, serve
from sample_data.generate import samples
from tests.support import ROOT, need, sample


def test_the_samples_are_what_their_script_writes():
    for name, table in samples().items():
        assert gzip.decompress(sample(name).read_bytes()).decode() == table.to_csv(index=False, lineterminator="\n")


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    for packed in (ROOT / "sample_data").glob("*.gz"):
        (tmp_path / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    monkeypatch.chdir(tmp_path)
    manual = re.sub(r"^```.*", "", (ROOT / "docs" / "api.md").read_text(encoding="utf-8"), flags=re.MULTILINE)
    failed, attempted = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(manual, {}, "api.md", None, 0))
    assert failed == 0 < attempted


OPEN_THE_CENSUS = """
from streamlit.testing.v1 import AppTest
app = AppTest.from_file("app.py", default_timeout=120).run()
print([button.label for button in app.button])
app.switch_page("pages/census.py").run()
print(app.main.markdown[-1].value, len(app.get("plotly_chart")), app.code[0].value)
"""


def test_the_manuals_fifth_study_needs_no_other_change(tmp_path):
    for folder in ("engine", "campuslens", "pages", "sample_data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "app.py").write_text((ROOT / "app.py").read_text("utf-8").replace("warmup.start()", "pass"), "utf-8")
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", manual, re.DOTALL):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code, encoding="utf-8")
    shown = subprocess.check_output([sys.executable, "-c", OPEN_THE_CENSUS], cwd=tmp_path, text=True)
    assert "Open Census" in shown
    assert f"The largest has {pd.read_csv(sample('scores'))['Major'].value_counts().max()} students. 1" in shown
    assert "sizes = study.sizes()" in shown


EVERYTHING = """
import pandas as pd
from engine import exams, judge, library, swarm

def head(name, rows):
    return pd.read_csv(f"sample_data/simulated-{name}.csv.gz", dtype=str, nrows=rows)

log = head("submissions", None).query("student_id < '20250010'")
print(judge.recommend(log).round(6).to_csv(), judge.sweep(log, [0.03, 0.1], [0.3, 0.6]).to_csv())
survey = head("survey", 120)
print(exams.analyse(head("scores", 150), survey=survey, method="paper", missing="spread").rules.to_csv())
network = swarm.SignedNetwork.from_edges(head("clubs", 300))
for method in swarm.METHODS:
    result = swarm.partition(network, method, particles=3, iterations=5)
    print(result.labels.tolist(), result.curve.to_csv(), result.lower_bound)
print(library.recommend(head("loans", None).query("reader_id < 'R0020'"), k=2).round(6).to_csv())
"""


def test_the_results_are_the_same_without_compiling():
    command = [sys.executable, "-X", "utf8", "-c", EVERYTHING]
    compiled, plain = (
        subprocess.check_output(command, cwd=ROOT, env=os.environ | {"NUMBA_DISABLE_JIT": off}) for off in "01"
    )
    assert compiled.decode().splitlines() == plain.decode().splitlines()
    assert b"went on to this" in plain


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_serves_from_any_folder_on_loopback_only(origin, tmp_path, browser):
    need((ROOT / ".git").exists(), "this is not a git checkout")
    pip, site = [sys.executable, "-m", "pip", "--quiet"], tmp_path / "site"
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*-py3-none-any.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", site, package], check=True)
    with serve([site / "bin" / "campuslens"], tmp_path, PYTHONPATH=str(site)) as server:
        visitor = Visitor(browser, server, "swarm")
        expect(visitor.page.get_by_text("240 nodes form")).to_be_visible(timeout=120_000)
        assert "simulated" in visitor.download("Download report").read_text(encoding="utf-8")
        visitor.context.close()
        sockets = psutil.Process(server.process).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert list(site.rglob("*.nbi")) == []  # the machine code is cached elsewhere
