"""The pages without a browser."""

import ast
import gc
import gzip

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from campuslens.site import sample_bytes, sample_name
from campuslens.widgets.intake import Loaded
from engine import judge, library
from tests.support import FILES, ROOT, sample

PAGES = ["problems", "exams", "readers", "swarm"]


def open_page(page):
    return AppTest.from_file(ROOT / "app.py", default_timeout=240).run().switch_page(f"pages/{page}.py").run()


def upload(app, name, data, uploader=0):
    app.sidebar.file_uploader[uploader].set_value(
        (name, data if isinstance(data, bytes) else data.encode(), "text/csv")
    )
    return app.run()


def open_tab(app, page, name):
    app.session_state[f"{page} tab"] = name
    return app.run()


def finding(app):
    assert not app.exception
    return app.main.markdown[0].value if app.main.markdown else None


def edges(count):
    return "source,target,sign\n" + "".join(f"n{each},n{each + 1},-1\n" for each in range(count))


@pytest.mark.parametrize("page", PAGES)
def test_every_tab_of_the_sample_draws(page):
    app = open_page(page)
    assert "Simulated sample" in app.main.expander[0].label
    for name in [tab.label for tab in app.tabs]:
        tab = next(tab for tab in open_tab(app, page, name).tabs if tab.label == name)
        assert len(tab.children) > 0
        assert not (app.exception or app.error or app.warning)


@pytest.mark.parametrize(("page", "folder"), [("problems", "submissions"), ("exams", "grades"), ("readers", "loans")])
def test_tiny_files_get_an_explanation_on_every_tab(page, folder):
    app = open_page(page)
    for path in sorted(
        set((FILES / folder).iterdir()) - {FILES / "grades" / name for name in ("survey.csv", "expected.csv")}
    ):
        assert finding(upload(app, path.name, path.read_bytes())).startswith(("Each of 3", "2 of 5", "No groups"))
        assert not app.error
    for name in [tab.label for tab in app.tabs]:
        assert not open_tab(app, page, name).exception


def test_hidden_tabs_compute_nothing_and_nothing_is_computed_twice(monkeypatch):
    calls, sweep = [], judge.sweep
    monkeypatch.setattr(judge, "sweep", lambda *given, **options: calls.append(1) or sweep(*given, **options))
    app = open_page("problems")
    assert calls == []
    for name in ("F1 heatmap", "A student", "F1 heatmap"):
        open_tab(app, "problems", name)
    assert calls == [1]


def test_a_wrong_file_gets_a_sentence_and_the_earlier_result_stays():
    app = upload(open_page("swarm"), "good.csv", edges(4))
    earlier = finding(app)
    upload(app, "loans.csv", sample_bytes("loans"))
    assert "for the Readers page" in app.error[0].value
    assert finding(app) == earlier
    assert "good.csv" in app.main.caption[0].value


def test_a_new_file_or_setting_never_shows_the_old_result():
    app = open_page("exams")
    assert finding(app).startswith("379 of 550")
    scores = pd.read_csv(sample("scores"))
    assert finding(app.number_input(key="exams.marks.pass_mark").set_value(50).run()).startswith(
        f"{(scores['Score'] < 50).sum()} of 550"
    )
    assert finding(app.number_input(key="exams.marks.pass_mark").set_value(500).run()) is None
    assert "nobody passes" in app.error[0].value
    for failing in (100, 101):  # the same name and size, and one cell apart
        table = scores[["Student ID", "Major"]].assign(Score=[40] * failing + [70] * (550 - failing))
        assert finding(upload(app, "marks.csv", table.to_csv(index=False))).startswith(f"{failing} of 550")


def test_it_asks_what_it_cannot_know():
    app = upload(
        open_page("problems"),
        "log.csv",
        "user,problem,when,status\na,p,03/04/2024,7\nb,q,04/03/2024,7\nb,p,05/03/2024,2\n",
    )
    assert finding(app) is None
    app.multiselect(key="problems.log.accepted").set_value(["7"]).run()
    assert finding(app.selectbox(key="problems.log.date_order").set_value("day-first").run()).startswith("Each of 2")
    assert app.session_state["problems loaded"].value.frame["user"].tolist() == ["b", "a"]


def test_columns_can_be_corrected():
    app = upload(open_page("problems"), "log.csv", "a,b\nx,p\ny,q\nz,r\n")
    assert "No user column" in app.error[0].value
    app.selectbox(key="problems.log.user").set_value("a").run()
    assert finding(app.selectbox(key="problems.log.problem").set_value("b").run()).startswith("Each of 3")


def test_a_network_without_enemies_is_explained():
    app = upload(open_page("swarm"), "ratings.csv", "source,target,rating\na,b,5\nb,c,1\n")
    assert "no negative edge" in finding(app)
    assert "0 of 2 edges" in finding(app.number_input(key="swarm.network.neutral").set_value(3).run())


def test_fifty_uploads_leave_only_the_latest_in_memory():
    app = open_page("swarm")
    for count in range(2, 52):
        assert f"0 of {count} edges" in finding(upload(app, "many.csv", edges(count)))
    gc.collect()
    assert sum("many.csv" in each.names for each in gc.get_objects() if type(each) is Loaded) <= 2


def run_snippet(app, folder, monkeypatch):
    for name in ("submissions", "scores", "survey", "loans", "clubs"):
        (folder / sample_name(name)).write_bytes(gzip.decompress(sample(name).read_bytes()))
    monkeypatch.chdir(folder)
    names = {}
    exec(compile(ast.parse(app.code[0].value), "snippet", "exec"), names)
    return names


def shown(app, column):
    return next(table.value for table in app.dataframe if column in table.value)


def test_the_python_for_problems(tmp_path, monkeypatch):
    app = open_page("problems")
    lists = shown(app, "reason")
    app.number_input(key="problems.settings.recent").set_value(2)
    summary = open_tab(app, "problems", "F1 heatmap").tabs[2].text[0].value
    names = run_snippet(app, tmp_path, monkeypatch)
    assert names["recommendations"].drop(columns="score").equals(lists)
    assert any(
        f"minSupp {support:g} and minConf {confidence:g}. There, F1 on the hidden solves is {f1:.3f}" in summary
        for support, confidence, f1 in names["grid"][["min_support", "min_confidence", "f1"]].to_numpy()
    )


def test_the_python_for_exams(tmp_path, monkeypatch):
    app = open_page("exams")
    app.multiselect(key="exams.marks.drop").set_value(["Interested in the subject"]).run()
    app.toggle(key="exams.settings.paper").set_value(True).run()
    assert run_snippet(app, tmp_path, monkeypatch)["study"].finding == finding(app)
    assert "Interested" not in finding(app)


def test_the_python_for_readers(tmp_path, monkeypatch):
    app = open_page("readers").select_slider(key="readers.settings.groups").set_value("far fewer").run()
    groups = run_snippet(app, tmp_path, monkeypatch)["groups"]
    assert groups[["name", "readers"]].equals(shown(app, "readers")[["name", "readers"]])
    assert len(groups) < library.communities(sample("loans")).count


def test_the_python_for_swarm(tmp_path, monkeypatch):
    app = open_page("swarm").selectbox(key="swarm.settings.method").set_value("memesb").run()
    app.selectbox(key="swarm.network.encoding").set_value("cp1252").run()
    flips = shown(open_tab(app, "swarm", "Flip to balance"), "new_sign").drop(columns="new_sign")
    assert run_snippet(app, tmp_path, monkeypatch)["result"].flips.equals(flips)
