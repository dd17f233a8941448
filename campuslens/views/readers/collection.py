"""The tab about the collection: its use over time, what to buy, what to weed, and what goes with a book."""

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns, Tab
from campuslens.figures import charts
from campuslens.views.readers import over_time, starting
from campuslens.views.readers.books import BOOK
from engine.library import FEWEST_READERS, ReaderStudy
from engine.wording import quoted, say, say_count, together

_BARS, _OFFERED = 10, 500
_SOUGHT: Columns = {
    "title": say("Title"),
    "loans_per_copy": Column(say("Loans a copy"), ".1f"),
    "copies": say("Copies"),
    "loans": say("Loans"),
    "recent_loans": say("In the last year"),
    "readers": say("Readers"),
}
_IDLE: Columns = {
    "subject": say("Subject"),
    "to_weed": say("To weed"),
    "new": say("Too new"),
    "titles": say("All titles"),
    "share": Column(say("Never lent"), as_bar=True),
}


def show(study: ReaderStudy, out: Canvas) -> None:
    tabs = [
        Tab("time", say("Over time"), over_time.show),
        Tab("buy", say("To buy"), _to_buy),
        Tab("weed", say("To weed"), _to_weed),
        Tab("start", say("Start from a book or subject"), starting.show),
    ]
    out.subtabs("collection", study, tabs)


def _to_buy(study: ReaderStudy, out: Canvas) -> None:
    titles = study.pressure()
    shown = titles[titles["readers"] >= FEWEST_READERS] if out.printed else titles
    if shown.empty:
        return
    by_copy = "copies" in titles and pd.notna(shown["copies"].iloc[0])
    measure, label = ("loans_per_copy", say("Loans a copy")) if by_copy else ("loans", say("Loans"))
    top = shown.dropna(subset=measure).head(_BARS)
    names = top.get("title", top["book"]).fillna(top["book"])
    out.finding(_pressure(titles, top.iloc[0], names.iloc[0], by_copy))
    out.chart(charts.bars(names, top[measure], label, ".1f" if by_copy else ","), "pressure")
    out.table(shown, {**_SOUGHT, **BOOK, "title": say("Title")})
    if out.printed:
        out.caption(say("Titles with fewer than {fewest} readers are left out.", fewest=FEWEST_READERS))
    out.table_download(say("List for buying"), "to-buy", lambda: titles)


def _pressure(titles: pd.DataFrame, first: pd.Series, name: str, by_copy: bool) -> list[str]:
    facts = {"title": quoted([name]), "loans": first["loans"]}
    counted = say("Repeat loans count, so look at the readers too.")
    if not by_copy:
        unknown = say(
            "Copies are not known, so these are the titles lent most. For loans a copy, add a catalogue with a column "
            "of copies, or with a barcode for each copy."
        )
        answer = say_count(
            "{title} is lent most: {count} time.", "{title} is lent most: {count:,} times.", first["loans"], **facts
        )
        return [answer, together([unknown, counted])]
    answer = say_count(
        "{title} is under most pressure: {loans:,} loans of its {count} copy.",
        "{title} is under most pressure: {loans:,} loans of its {count:,} copies.",
        first["copies"],
        **facts,
    )
    usual = say(
        "The middle title of those lent has {middle:.1f} loans a copy.", middle=titles["loans_per_copy"].median()
    )
    missing = say_count(
        "The copies of {count} title are not known, and it comes last.",
        "The copies of {count:,} titles are not known, and they come last.",
        int(titles["copies"].isna().sum()),
    )
    return [answer, together([usual, counted, missing if titles["copies"].hasnans else None])]


def _to_weed(study: ReaderStudy, out: Canvas) -> None:
    books = study.never_lent()
    out.finding(_idleness(books, len(study.loans().catalogue)))
    subjects = study.never_lent_by_subject()
    if len(top := subjects[subjects["to_weed"] > 0].head(_BARS)):
        out.chart(charts.bars(top["subject"], top["to_weed"], say("Titles to weed")), "idle subjects")
        out.table(subjects, _IDLE)
        out.caption(say("A book counts under each of its subjects."))
    if out.printed:
        return
    out.heading(say("Along the shelves"))
    with out.row():
        offered = dict.fromkeys([*subjects["subject"].head(_OFFERED), study.spec.weed_subject])
        labels = {name: name for name in offered if name}
        out.setting("weed_subject", labels={"": say("Every subject"), **labels}, width=320)
        if "acquired" in books or "published" in books:
            out.setting("new_for", width=200)
    listed = study.to_weed()
    out.table(listed, {**BOOK, "copies": say("Copies"), "acquired": say("Acquired"), "published": say("Published")})
    out.table_download(say("List for weeding"), "to-weed", lambda: listed)


def _idleness(books: pd.DataFrame, titles: int) -> list[str]:
    answer = say_count(
        "{count} of the {titles:,} titles ({share:.0%}) was never lent.",
        "{count:,} of the {titles:,} titles ({share:.0%}) were never lent.",
        len(books),
        titles=titles,
        share=len(books) / titles,
    )
    new = int(books["is_new"].sum())
    undated = int(books.filter(["acquired", "published"]).isna().all(axis="columns").sum())
    notes = [
        say_count("{count} is too new to judge.", "{count:,} are too new to judge.", new),
        say_count("{count} could be weeded.", "{count:,} could be weeded.", len(books) - new),
        say_count(
            "{count} of those has no date acquired or published, so may be new.",
            "{count:,} of those have no date acquired or published, so may be new.",
            undated,
        ),
    ]
    counted = [note for note in notes if note.parameters["count"]]
    return [answer, together([say("“Never” means not in these loans."), *counted])]
