from dataclasses import replace

from campuslens.views.exams.slips import slips
from tests.app.driving import Page


def test_the_list_its_slips_and_its_report():
    page = Page("exams").open_tab("term").set("number_input", "Students I can see", 4)
    calls = page.study.call_list()
    names, everybody = calls.table["name"].tolist(), page.study.outlook().table["name"]
    assert [name for name in everybody if name in page.text] == sorted(names)
    assert all(reasons in page.text for reasons in calls.table["reasons"])
    assert calls.record.text in page.text

    sheets = slips(calls).split("<section>")[1:]
    assert [[name for name in everybody if name in sheet] for sheet in sheets] == [[name] for name in sorted(names)]
    assert not any(word in sheet.lower() for sheet in sheets for word in ("risk", "rank", "fail"))
    assert "<b>" not in slips(replace(calls, table=calls.table.assign(name="<b>")))

    assert all(name in page.report(named=True) for name in names)
    shared = page.report()
    assert "Flagged" in shared
    assert not any(name in shared for name in everybody)


def test_without_this_terms_file_it_says_how_a_list_would_have_done_and_what_to_upload():
    rows = (
        f"{number},{number % 2 * 'fe'}male,{number % 9},{40 + 5 * (number % 9) + number % 7}" for number in range(90)
    )
    page = Page("exams").upload(("past.csv", "\n".join(["Student ID,Sex,Hours,Score", *rows]))).open_tab("term")
    assert "of the top 15 in a class of 90 failed" in page.text
    assert "if you know “Hours” in time" in page.text
    assert "upload this term's students below" in page.text
    assert "given no part: “Sex”" in page.text
    assert "brought in on request: “Sex”" in page.set("multiselect", "Let these play a part", ["Sex"]).text
