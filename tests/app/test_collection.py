"""The collection and sending on the page, and who must be in nothing that it shows or hands out."""

import io
import re

import pandas as pd
import pytest

from campuslens.saving import save_settings
from campuslens.widgets import screen, transfer
from tests.app.driving import Page
from tests.support import sample

VIEWS = [
    {"tab": "map", "map": "groups"},
    {"map": "search"},
    {"tab": "group"},
    {"tab": "reader"},
    {"tab": "collection", "collection": "time", "over time": "group"},
    {"collection": "buy"},
    {"collection": "weed"},
    {"collection": "start"},
    {"tab": "send"},
]


@pytest.fixture
def downloads(monkeypatch):
    """What each download that was on offer would hold, by its name."""
    files = {}

    def offered(label, name, build, *_, **options):
        if not name.endswith((".xlsx", ".html", ".zip", ".json")):
            files[name] = content.decode() if isinstance(content := build(), bytes) else content

    monkeypatch.setattr(transfer, "download", offered)
    monkeypatch.setattr(screen.Screen, "hand_over", lambda _, label, page, name, build: offered(label, name, build))
    return files


def marked_page():
    """Ids, names and emails hold "marker", and those of the first reader, who has opted out, "refuser" too."""
    loans = pd.read_csv(sample("loans"), dtype=str).query("reader_id < 'R0150'")
    first = loans["reader_id"].iloc[0]
    loans["reader_id"] = "marker" + loans["reader_id"].replace(first, "refuser")
    ids = loans["reader_id"].drop_duplicates()
    readers = pd.DataFrame({"reader_id": ids, "name": "Name " + ids, "email": ids + "@library.example"})
    readers["consent"] = ["no"] + ["yes"] * (len(ids) - 1)
    busy = loans.drop_duplicates("book_id").assign(reader_id="markerdesk")
    readers.loc[-1] = "markerdesk", None, None, "yes"
    page = Page("readers").upload(("loans.csv", pd.concat([loans, busy]).to_csv(index=False)))
    return page.add(("readers.csv", readers.to_csv(index=False)), sample("catalogue"))


def everything(page):
    """All that the browser is sent for each view, the named report and the saved settings."""
    sent = []
    for choices in VIEWS:
        page.desk.choices.update(choices)
        assert not page.app.run().exception
        sent += [str(each.proto) for each in page.app._tree if getattr(each, "proto", None)]
    return " ".join([*sent, page.report(named=True), save_settings(page.workspace).decode()])


def test_opt_outs_and_true_ids_are_nowhere(downloads):
    page = marked_page()
    downloads.clear()  # of the samples, which the home page offers
    shown = everything(page) + " ".join(downloads.values())
    assert "markerR" in shown
    assert "refuser" not in shown
    assert "marker" not in downloads["readers.gexf"]
    named = page.study.mailing()

    page.set("toggle", "Pseudonyms", True)
    page.desk.choices["reader"] = "anon-001"
    shown = everything(page) + " ".join(downloads.values())
    assert len(downloads) > 10
    assert re.findall(r"marker(?:R\d|desk|refuser)|library\.example", shown) == []
    hidden = page.study.mailing().set_index("reader")
    assert hidden.index.is_monotonic_increasing
    same = hidden.loc[page.study.pseudonyms()[named["reader"]]].reset_index(drop=True)
    pd.testing.assert_frame_equal(same, named.drop(columns=["reader", "name", "email"]))

    page.set("multiselect", "Groups", [2])
    members = page.study.membership().query("community == 1")["reader"]
    assert pd.read_csv(io.StringIO(downloads["to-send.csv"]))["reader"].tolist() == members.tolist()


def test_loans_too_thin_for_groups_still_have_a_collection():
    page = Page("readers").upload(("loans.csv", "reader,book\nann,B1\nbo,B1\nbo,B2\n"))
    assert [tab.id for tab in page.tabs()] == ["reader", "collection", "send"]
    said = {"time": "have no dates", "buy": "Copies are not known", "weed": "add the whole", "start": "2 readers borr"}
    for part, words in said.items():
        page.desk.choices["collection"] = part
        assert words in page.open_tab("collection").text
    assert "ready for" in page.open_tab("send").text
    assert "B1" not in page.report()
