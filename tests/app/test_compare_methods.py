"""The Readers page leads with the test that is like real use, if the loans allow it."""

from benchmarks import synthetic
from tests.app.driving import Page


def test_the_cut_off_leads_and_loans_without_dates_say_why_it_cannot():
    loans = synthetic.loans(80, 900, groups=3)
    page = Page("readers").upload(("dated.csv", loans.to_csv(index=False))).open_tab("comparison")
    scores = page.study.comparison().set_index("id").loc["default"]
    assert f"went on to borrow {1000 * scores['cut_off_precision']:.0f} unprompted" in page.text
    assert scores["cut_off"] in page.text
    page.start_over().upload(("undated.csv", loans.drop(columns="time").to_csv(index=False))).open_tab("comparison")
    assert "these loans have no dates" in page.text
