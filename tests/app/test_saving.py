"""The workspace and settings files."""

import io
import json
import zipfile

import pandas as pd
import pytest

from campuslens import saving
from campuslens.site import sample_bytes
from engine import limits
from engine.wording import say
from tests.app.driving import Page
from tests.support import FILES, fault, sample

OPEN = "Open a workspace"


def opened(page, content):
    return Page(page).upload(("saved", content), to=OPEN)


@pytest.fixture(scope="module")
def worked():
    page = Page("exams").upload(("marks.csv", sample_bytes("scores"))).add(("survey.csv", sample_bytes("survey")))
    page.set("number_input", "Pass mark", 55).set("multiselect", "Leave out", ["Homework on time"])
    page.set("number_input", "Seed", 4).open_tab("rules")
    page.control("text_input", "Name").set_value("At 55")
    return page.press("Pin this result")


def test_a_workspace_opens_to_the_same_results(worked):
    again = opened("exams", saving.save_workspace(worked.workspace))
    assert again.study.spec == worked.study.spec
    assert again.finding == worked.finding
    assert (again.desk.pins, again.desk.choices["tab"]) == (worked.desk.pins, "rules")
    assert worked.desk.pins[0].sentences[0] == worked.finding
    assert "Pinned: At 55" in again.report()


def test_a_version_1_workspace_opens_for_ever():
    """Never write these files again: they stand for what users have saved."""
    content = (FILES / "saved" / "version-1.zip").read_bytes()
    exams = opened("exams", content)
    marks = pd.concat(pd.read_excel(fault("marks/four-classes.xlsx"), ["1班", "2班", "3班"], engine="calamine"))
    assert exams.finding.startswith(f"{(marks['总评成绩'] < 65).sum()} of 120 students failed")
    assert (exams.study.spec.tree.seed, len(exams.study.outlook().table)) == (4, 40)
    assert [(pin.name, pin.sentences[0][:9]) for pin in exams.desk.pins] == [("At 65", exams.finding[:9])]

    problems = opened("problems", content).study
    assert (len(problems.submissions().frame), problems.spec.supports, problems.spec.recent) == (69, (0.1, 0.2), 2)
    loans = opened("readers", content).study.loans()
    assert (loans.titles[loans.books.index.get_loc("19")], loans.departments["1"]) == ("Moss 19", "Botany")
    runs = opened("swarm", content).study.repeated_runs()
    assert runs[["method", "seed"]].to_numpy().tolist() == [["memesb", 7], ["memesb", 8]]

    settings = opened("exams", (FILES / "saved" / "version-1.json").read_bytes()).study
    assert (settings.cohort().outcome.pass_mark, settings.spec.tree.seed) == (65, 4)


def test_a_version_2_workspace_opens_for_ever():
    content = (FILES / "saved" / "version-2.zip").read_bytes()
    problems = opened("problems", content)
    lists = problems.study.recommendations()
    assert (lists["rank"].max(), problems.study.spec.as_of) == (2, "2025-03-20")
    assert {"P00", "P01", "P02"}.isdisjoint(lists["problem"])
    assert (lists["link"] == "https://judge.example/p/" + lists["problem"]).all()
    assert {"min_support", "min_confidence", "f1"} < set(problems.desk.pins[0].grid("heatmap"))

    exams = opened("exams", content)
    assert exams.finding.startswith("9 of 59 students failed")
    spec = exams.study.spec
    assert (spec.scope.group, spec.title, spec.capacity, spec.bring_in) == ("Class A", "Databases", 5, ("Sex",))
    assert spec.maxima == {"Q1 (5 marks)": 6}

    readers = opened("readers", content).study
    assert readers.groups().set_index("name")["readers"]["Botanists"] == 19
    letters = readers.mailing()
    assert (len(letters), letters["reader"][0], "book_3" in letters) == (59, "anon-01", False)
    assert "Opera" not in letters.to_csv()


def rewritten(content, change):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(output, "w") as target:
        parts = {name: source.read(name) for name in source.namelist()}
        manifest = json.loads(parts.pop("workspace.json"))
        change(manifest, parts)
        for name, part in {"workspace.json": json.dumps(manifest), **parts}.items():
            target.writestr(name, part)
    return output.getvalue()


def spec_of(manifest):
    return manifest["pages"]["exams"]["spec"]


DAMAGE = {
    "cut off": (lambda good: good[: len(good) // 2], "damaged"),
    "a flipped byte": (lambda good: good[:900] + bytes([good[900] ^ 255]) + good[901:], "damaged"),
    "a workbook": (lambda good: fault("marks/four-classes.xlsx").read_bytes(), "no CampusLens workspace"),
    "a table": (lambda good: b"a,b\n1,2\n", "no CampusLens workspace"),
    "other JSON": (lambda good: b"[1]", "no CampusLens workspace"),
    "newer": (lambda good: rewritten(good, lambda manifest, _: manifest.update(version=99, pages=0)), "newer"),
    "a lost file": (lambda good: rewritten(good, lambda _, parts: parts.popitem()), "damaged"),
    "an edited file": (
        lambda good: rewritten(good, lambda _, parts: parts.update(dict.fromkeys(parts, b"x"))),
        "damaged",
    ),
    "a bad setting": (lambda good: rewritten(good, lambda each, _: spec_of(each)["tree"].update(seed="x")), "damaged"),
    "an unknown setting": (lambda good: rewritten(good, lambda each, _: spec_of(each).update(x=1)), "damaged"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_or_newer_file_gets_a_sentence_and_changes_nothing(worked, kind):
    damage, cause = DAMAGE[kind]
    spec, finding = worked.study.spec, worked.finding
    worked.upload(("saved", damage(saving.save_workspace(worked.workspace))), to=OPEN)
    assert cause in worked.app.error[0].value
    assert (worked.study.spec, worked.finding, len(worked.desk.pins)) == (spec, finding, 1)


def test_what_could_not_be_opened_again_is_not_offered_for_saving(worked, monkeypatch):
    content = saving.save_workspace(worked.workspace)
    monkeypatch.setattr(limits, "UNPACKED_MEGABYTES", limits.Limit(say("This passes the limit of {most}.", most=0)))
    assert "passes the limit" in worked.upload(("saved", content), to=OPEN).text
    assert "too large for one workspace" in worked.text


def test_settings_hold_no_records_and_carry_over_where_they_apply(worked):
    content = saving.save_settings(worked.workspace)
    assert b"2025" not in content
    assert b"marks.csv" not in content
    next_week = pd.read_csv(sample("scores")).head(300)
    page = opened("exams", content).upload(("next.csv", next_week.to_csv(index=False)))
    assert page.finding.startswith(f"{(next_week['Score'] < 55).sum()} of 300")
    assert page.study.spec.tree.seed == 4
    assert "no longer applies" in page.text
    assert "Homework on time" in page.add(("survey.csv", sample_bytes("survey"))).study.cohort().set_aside
