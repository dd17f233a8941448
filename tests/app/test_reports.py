"""A report names nobody unless asked, and its counts are true."""

import html
import io
import re
from itertools import islice, product

import numpy as np
import pandas as pd
import pytest

from engine.tables import to_workbook
from tests.app.driving import Page
from tests.exams.recount import check_finding, check_rule
from tests.support import sample

MARKER = "Zq_"  # which the base64 of a chart cannot hold by chance
# Each page's sample, cut down; its columns that tell who somebody is; and the true answers to its questions.
RECORDS = {
    "problems": ("submissions", 4_000, ["student_id"], {"user": "student_id", "problem": "problem"}),
    "exams": ("scores", 200, ["Student ID", "Name"], {"target": "Score"}),
    "readers": ("loans", 2_500, ["reader_id"], {"reader": "reader_id", "book": "book_id"}),
    "swarm": ("two-camps", None, ["source", "target"], {"source": "source", "target": "target", "sign": "sign"}),
}
LAYOUTS = {
    "clean": lambda table: table.to_csv(index=False),
    "no header": lambda table: table.to_csv(index=False, header=False),
    "no header, tabs, reversed columns": lambda table: table.iloc[:, ::-1].to_csv(index=False, header=False, sep="\t"),
    "a title and no header": lambda table: "Export 2026\n\n" + table.to_csv(index=False, header=False),
    "unknown headers": lambda table: table.to_csv(
        index=False, header=[f"v{each}" for each in "abcdefgh"[: table.shape[1]]]
    ),
    "a workbook with no header": lambda table: to_workbook(table[1:].set_axis(table.iloc[0].fillna(""), axis=1)),
}


def answered(page, table, truth):
    """Point to the right column whenever one is asked for, and take the likeliest answer to anything else."""
    tray = page.desk.trays["inputs"]
    for _ in range(6):
        if not any(button.label == "Continue" for button in page.app.button):
            break
        question = list(tray.questions.values())[-1]
        if question.option in truth:
            cells, wanted = page.study.table(tray.wanted.files[0]).cells, table[truth[question.option]].iloc[-1]
            page.control("selectbox", question.prompt).set_value(
                next(each for each in cells if cells[each].iloc[-1] == wanted)
            )
        page.press("Continue")
    return page


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", RECORDS)
def test_no_id_or_name_reaches_a_shared_report(name, layout):
    source, rows, people, truth = RECORDS[name]
    table = pd.read_csv(sample(source), dtype=str, nrows=rows)
    if "Name" in people:
        table.insert(1, "Name", ["".join(letters) for letters in islice(product("王李张刘陈杨", repeat=3), rows)])
    table[people] = MARKER + table[people]
    page = answered(Page(name).upload(("records.dat", LAYOUTS[layout](table))), table, truth)
    assert [file.name for file in page.study.spec.inputs.files] == ["records.dat"], page.text
    if name == "readers":
        page.open_tab("group")
    assert MARKER not in page.report()
    assert MARKER in page.report(named=True)


@pytest.mark.parametrize("as_sheets", [False, True])
@pytest.mark.parametrize("name", ["problems", "readers"])
def test_nor_do_files_or_sheets_that_are_called_after_people(name, as_sheets):
    source, _, (person,), _ = RECORDS[name]
    table = pd.read_csv(sample(source), dtype=str)
    parts = {MARKER + who: rows for who, rows in islice(table.groupby(person), 15)}
    files = [(f"{who}.csv", rows.to_csv(index=False)) for who, rows in parts.items()]
    if as_sheets:
        with pd.ExcelWriter(workbook := io.BytesIO(), engine="xlsxwriter") as writer:
            for who, rows in parts.items():
                rows.to_excel(writer, sheet_name=who, index=False)
        files = [("records.xlsx", workbook.getvalue())]
    page = Page(name).upload(*files)
    assert MARKER not in page.report()
    assert MARKER in page.report(named=True)


def test_a_report_does_not_list_who_missed_the_survey():
    survey = pd.read_csv(sample("survey")).query("`Your student number` != 20250007")
    page = Page("exams").add(("survey.csv", survey.to_csv(index=False)))
    assert "20250007" in page.text
    assert "20250007" not in page.report()


@pytest.mark.parametrize("seed", range(3))
def test_every_count_in_an_exam_report_can_be_recounted(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"hours": rng.integers(0, 20, 400) / 2, "club": rng.choice(list("abc"), 400)})
    merit = table["hours"] + 3 * (table["club"] == "a") + rng.normal(0, 1.5, 400)
    results = pd.cut(merit, [-99, 3, 5, 9, 99], labels=["Withdrawn", "Fail", "Pass", "Distinction"])
    table = table.mask(rng.random(table.shape) < 0.2).assign(result=results)
    page = Page("exams").upload(("marks.csv", table.to_csv(index=False)))
    report, analysis = html.unescape(page.report()), page.study.analysis()
    check_finding(re.search(r'class="lead">(.*?)</p>', report)[1], analysis)
    rules = re.findall(r"(IF .*)\n(THEN .*?)</p>", report)
    assert len(rules) == len(analysis.rules) > 1
    for condition, outcome in rules:
        check_rule(condition, outcome, analysis)
