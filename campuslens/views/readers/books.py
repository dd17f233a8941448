"""The tabs about what to suggest: to a group, and to a reader."""

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures import charts
from campuslens.views.readers.groups import MEMBERS
from campuslens.views.readers.renaming import rename
from engine.library import READING_LISTS, ReaderStudy, numbered
from engine.wording import quoted, say

BOOK: Columns = {
    "title": say("Title"),
    "volume": say("Volume"),
    "author": say("Author"),
    "call_number": say("Shelf mark"),
    "book": say("Book"),
}
READER: Columns = {
    "reader": say("Reader"),
    "name": say("Name"),
    "email": say("Email"),
    "department": say("Department"),
    "last_loan": say("Last loan"),
}
_LISTED: Columns = {
    **BOOK,
    "members_who_borrowed": say("Members who borrowed it"),
    "all_who_borrowed": say("All who did"),
}
_SUGGESTED: Columns = {
    "rank": say("Rank"),
    "title": say("Title"),
    "book": say("Book"),
    "reason": Column(say("Why"), wide=True),
}


def a_group(study: ReaderStudy, out: Canvas) -> None:
    groups = study.groups()
    if out.printed:
        lists = groups[["community", "name"]].merge(study.reading_lists().query("rank <= 5"))
        named = {"name": say("Group"), "list": say("List"), **BOOK}
        out.table(lists.assign(list=lists["list"].map(READING_LISTS)), named, whole=True)
        return
    sizes = enumerate(zip(groups["name"], groups["readers"], strict=True))
    labels = {number: say("{name} ({count:,} readers)", name=name, count=count) for number, (name, count) in sizes}
    with out.row():
        community = out.select(say("Group"), "group", labels, width=480)
        rename(study, out, community, width=320)
    group = groups.iloc[community]
    profile = {
        "topics": say("Reads about"),
        "signature_books": say("Signature books"),
        "departments": say("Departments"),
    }
    out.write(
        "\n".join(
            say("{label}: {text}", label=label, text=group[name]) for name, label in profile.items() if group[name]
        )
    )
    with out.part():
        lists = study.reading_lists()
        _reading_lists(lists[lists["community"] == community], out)
        out.table_download(say("All reading lists"), "reading-lists", lambda: numbered(lists, groups))
    members = study.membership()
    out.heading(say("Members"))
    out.table(members[members["community"].isin([community])].drop(columns=["group", "why_unplaced"]), MEMBERS)


def _reading_lists(lists: pd.DataFrame, out: Canvas) -> None:
    favourites = lists[lists["list"] == "favourite"].head(10).sort_values("members_who_borrowed", ascending=False)
    if len(favourites):
        out.heading(say("Its favourites"))
        titles = favourites.get("title", favourites["book"]).fillna(favourites["book"])
        out.chart(charts.bars(titles, favourites["members_who_borrowed"], say("Members who borrowed it")), "favourites")
    if len(overlooked := lists[lists["list"] == "seldom lent"]):
        out.heading(say("Seldom lent, but likely to suit its members"))
        out.table(overlooked.dropna(axis="columns", how="all"), _LISTED)


def a_reader(study: ReaderStudy, out: Canvas) -> None:
    if out.printed:
        if out.named:
            out.table(study.recommendations(), {"reader": say("Reader"), **_SUGGESTED}, whole=True)
        return
    readers = sorted(study.shown_ids()[~study.loans().hubs])
    first = readers[0] if all(file.simulated for file in study.spec.inputs.all_files) else None
    reader = out.select(
        say("Reader to show"), "reader", readers, first, placeholder=say("Type or choose an id"), width=260
    )
    suggestions = study.recommendations()
    if reader is None:
        out.hint(say("A reader's loans are private, so nobody is shown until you choose."))
    else:
        _one_reader(study, reader, suggestions[suggestions["reader"] == reader], out)
    out.table_download(say("Every reader's books"), "recommendations", lambda: suggestions)


def _one_reader(study: ReaderStudy, reader: str, suggestions: pd.DataFrame, out: Canvas) -> None:
    loans, found = study.loans(), study.attempt().found
    histories = loans.histories
    place = pd.Index(study.shown_ids()).get_loc(reader)
    if found and (community := found.of_readers[place]) >= 0:
        out.write(say("In the group {name}.", name=quoted([study.groups()["name"][community]])))
    else:
        out.write(say("Not placed in a group."))
    out.heading(say("Books to suggest"))
    if suggestions.empty:
        out.write(say("No book is left to suggest to this reader."))
    titles = suggestions.get("title", suggestions["book"])
    out.entries(
        [
            (say("{title} ({book})", title=title, book=book) if title != book else book, reason)
            for title, book, reason in zip(titles, suggestions["book"], suggestions["reason"], strict=True)
        ]
    )
    events = histories.of(place)
    out.heading(say("Borrowed so far: {count:,}", count=histories.lengths[place]))
    history = loans.books.iloc[histories.events[events]].reset_index(names="book").assign(time=histories.times[events])
    out.table(history.iloc[::-1], {**BOOK, "subject": say("Subject"), "time": say("Date")})
