"""Opt-outs, pseudonyms, and accounts that were wrongly set aside."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from engine import library
from engine.errors import InputError

READERS = [f"R{number:02}" for number in range(12)]
LOANS = pd.DataFrame({"reader": np.repeat(READERS, 3), "book": [f"B{number % 7}" for number in range(36)]})


def file(name, table):
    stream = io.BytesIO(table.to_csv(index=False).encode())
    stream.name = name
    return stream


def left_out(loans=LOANS, **options):
    return sorted(set(loans["reader"]) - set(library.load_loans(loans, **options)["reader"]))


@pytest.mark.parametrize("in_the_loans", [True, False])
@pytest.mark.parametrize(
    ("header", "out", "staying"),
    [
        ("Opt out", "Yes", "no"),
        ("opted_out", True, False),
        ("optout", "1", None),
        ("Do not contact", "✓", None),
        ("Opt-out date", "2024-03-01", None),
        ("No consent", "y", "n"),
        ("consent", "No", "yes"),
        ("Opt in", 0, 1),
        ("gdpr_proc_consent", None, "2023-05-02 10:00"),
        ("Privacy", "opted out", "opted in"),
        ("是否退出推荐", "是", "否"),
        ("退订", "是", None),
        ("是否同意", "否", "是"),
        ("授权状态", "不同意", "同意"),
        ("No newsletter", "x", "-"),
        ("Wants recommendations", "✗", "✓"),
        ("不希望接收推荐", "是", "否"),
        ("Status", "Opted out", "Active"),
    ],
)
def test_an_opt_out_is_read_either_way_round(header, out, staying, in_the_loans):
    listed = pd.DataFrame({"reader": READERS, header: [out] * 2 + [staying] * 10})
    found = left_out(LOANS.merge(listed)) if in_the_loans else left_out(details=[listed])
    assert found == READERS[:2]


@pytest.mark.parametrize(
    ("header", "out", "staying"),
    [
        ("privacy", "Y", "N"),
        ("隐私", "1", "0"),
        ("opt out", "later", "no"),
        ("consent", "no", None),
        ("consent", "x", "y"),
        ("Email marketing", "N", "Y"),
        ("Notes", "Do not contact at home", "Staff"),
    ],
)
def test_a_doubtful_column_is_asked_about(header, out, staying):
    listed = pd.DataFrame({"reader": READERS, header: [out] * 2 + [staying] * 10})
    with pytest.raises(InputError) as asked:
        left_out(details=[listed])
    assert asked.value.question.path == ("opt_out_values", header)
    assert asked.value.question.likeliest == [out.lower()]
    assert left_out(details=[listed], opt_out_values={header: [out]}) == READERS[:2]
    with pytest.raises(InputError, match="No reader has"):
        left_out(details=[listed], opt_out_values={header: ["typo"]})


def test_one_refusal_is_enough_however_it_is_recorded():
    twice = pd.DataFrame({"reader": [" r00", *READERS], "opt out": ["yes", *["no"] * 12]})
    assert left_out(details=[twice]) == ["R00"]
    assert left_out(LOANS.assign(opt_out=np.where(LOANS.index == 4, "yes", "no"))) == ["R01"]
    assert left_out(details=[pd.DataFrame({"reader": READERS[1:], "consent": "yes"})]) == ["R00"]
    assert left_out(details=[pd.DataFrame({"reader": ["R03"], "opt out": "yes"})]) == ["R03"]
    assert left_out(details=[file("opt-outs.csv", pd.DataFrame({"reader": ["R03", "R05"]}))]) == ["R03", "R05"]
    two = pd.DataFrame({"reader": READERS, "opt out": ["y"] + ["n"] * 11, "consent": ["y"] * 11 + ["n"]})
    assert left_out(details=[two]) == ["R00", "R11"]
    flagged = LOANS.assign(flag=np.where(LOANS["reader"] == "R02", "Z", "A"))
    assert left_out(flagged, opt_out="flag", opt_out_values={"flag": ["Z"]}) == ["R02"]
    with pytest.raises(InputError, match="Every reader seems to have opted out"):
        left_out(LOANS.assign(consent="no"))


def test_a_refusal_outlasts_another_list_and_another_spelling():
    listed = pd.DataFrame({"reader": READERS, "email": [f"{each}@a.example" for each in READERS], "opt out": "no"})
    refusing = listed.assign(**{"opt out": ["yes"] + ["no"] * 11})
    assert left_out(details=[refusing, listed]) == left_out(details=[listed, refusing]) == ["R00"]
    assert left_out(details=[refusing.replace({"R00": "r-0"})]) == ["R00"]
    assert left_out(details=[listed, file("unsubscribed.csv", listed.loc[:1, ["email"]])]) == ["R00", "R01"]


def test_other_ticks_and_remarks_leave_nobody_out():
    others = {"Email verified": "no", "Staff": "yes", "Contact": "Dr Example", "Status": "Expired"}
    assert left_out(details=[pd.DataFrame({"reader": READERS, "department": "Law", **others})]) == []


def test_a_sheet_of_opt_outs_is_honoured_though_ids_repeat():
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook, engine="xlsxwriter") as sheets:
        LOANS.to_excel(sheets, sheet_name="Loans", index=False)
        wishes = pd.DataFrame({"reader": ["R00", "R00", "R01"], "opt out": ["yes", "no", "no"]})
        wishes.to_excel(sheets, sheet_name="Wishes", index=False)
    assert "R00" not in library.read_loans(io.BytesIO(workbook.getvalue())).readers.index


def test_an_opt_out_is_counted_and_their_book_is_not_weeded():
    loans = pd.concat([LOANS, pd.DataFrame({"reader": ["R00"], "book": ["B7"]})])
    catalogue = pd.DataFrame({"book": [f"B{number}" for number in range(9)], "title": list("abcdefghi")})
    listed = pd.DataFrame({"reader": READERS, "opt out": ["yes"] + ["no"] * 11})
    read = library.read_loans(loans, details=[catalogue, listed])
    assert read.reading.set_aside == {"loans of readers who opted out": 4}
    assert "1 reader has opted out" in " ".join(read.reading.notes)
    assert "R00" not in repr(read.reading)
    assert library.never_lent(read)["book"].tolist() == ["B8"]


def test_pseudonyms_tell_nothing_of_the_ids():
    loans = pd.DataFrame({"reader": [f"{number:03}" for number in range(400)], "book": np.arange(400) % 9})
    given = library.pseudonyms(loans)
    assert given.is_unique
    assert abs(spearmanr(given.index, given).statistic) < 0.15
    assert given.equals(library.pseudonyms(loans.iloc[::-1]))
    # Whoever knows every id, but not every loan, gets other pseudonyms.
    assert (library.pseudonyms(loans.replace({"book": {0: 1}})) == given).mean() < 0.05
    table = library.relabelled(loans.assign(name="A", email="a@b.example"), given)
    assert (list(table), table["reader"].is_monotonic_increasing) == (["reader", "book"], True)


def test_one_account_can_be_restored():
    busy = pd.DataFrame({"reader": np.repeat(["Anonymous", "keen"], 150), "book": [*range(150)] * 2})
    loans = pd.concat([LOANS, LOANS.assign(reader="S" + LOANS["reader"]), busy.astype("str")])

    def set_aside(**options):
        read = library.read_loans(loans, **options)
        return read.histories.users[read.hubs].tolist()

    assert set_aside() == ["Anonymous", "keen"]
    assert set_aside(restore=["anonymous"]) == ["keen"]
    assert set_aside(restore=[library.pseudonyms(loans)["keen"]]) == ["Anonymous"]
    with pytest.raises(InputError, match="is not set aside"):
        set_aside(restore=["R00"])
