"""From a book or a subject to its groups, a display and a reading group."""

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures import charts
from campuslens.views.readers.books import BOOK, READER
from engine.library import FEWEST_READERS, Around, Finder, ReaderStudy, can_be_told, numbered
from engine.wording import quoted, say, say_count, together

_BARS = 8
_INVITED: Columns = {**READER, "borrowed": say("Has borrowed"), "related": say("Related books")}


def show(study: ReaderStudy, out: Canvas) -> None:
    if not out.printed:
        _choose(study, out)
    found = study.around()
    if out.printed and found.readers < FEWEST_READERS:
        return
    groups = numbered(found.groups, study.groups()) if len(found.groups) else found.groups
    if out.printed:
        groups = groups[can_be_told(groups["readers"].to_numpy(), groups["members"].to_numpy())]
    out.finding([_answer(found, groups)])
    if len(top := groups.head(_BARS)):
        labels = [
            say("{name} (of {count:,})", name=name, count=size) for name, size in top[["group", "members"]].values
        ]
        out.chart(charts.bars(labels, top["readers"], say("Members who borrowed it")), "groups around")
        if not out.printed and (rest := _beyond_the_bars(found, top)):
            out.caption(rest)
    _display(found.display, out)
    if out.named:
        _reading_group(found.invited, out)


def _beyond_the_bars(found: Around, bars: pd.DataFrame) -> str:
    placed = int(found.groups["readers"].sum())
    rest = [
        say_count(
            "{count} more is in another group.",
            "{count:,} more are in other groups.",
            placed - int(bars["readers"].sum()),
        ),
        say_count(
            "{count} of its readers is in no group.",
            "{count:,} of its readers are in no group.",
            found.readers - placed,
        ),
    ]
    return together(sentence for sentence in rest if sentence.parameters["count"])


def _choose(study: ReaderStudy, out: Canvas) -> None:
    """A list holds only the best matches of what is typed, so it is as quick for any catalogue."""
    finders, kinds = study.finders(), {"book": say("A book"), "subject": say("A subject")}
    with out.row():
        kind = out.setting("start_kind", labels=kinds, kind="switch", resets=["start", "start words"])
        finder = finders[kind]
        typed = out.typed(say("Search"), "start words", width=220, resets=lambda words: _first(finder, words))
        matches, chosen = finder.matches(typed), study.start_id()
        if chosen:
            out.setting("start", chosen, labels={chosen: finder.labels.get(chosen, chosen), **matches})
    if typed and not matches:
        out.write(say("Nothing has the words {words}.", words=quoted([typed])), "warning")


def _first(finder: Finder, typed: str) -> dict[str, str]:
    return {"start": next(iter(matches))} if (matches := finder.matches(typed)) else {}


def _answer(found: Around, groups: pd.DataFrame) -> str:
    name = quoted([found.name])
    if not found.readers:
        return say("Nobody has borrowed {name}.", name=name)
    if groups.empty:
        return say_count(
            "{count} reader borrowed {name}.", "{count:,} readers borrowed {name}.", found.readers, name=name
        )
    return say_count(
        "{count} reader borrowed {name}, from the group {group}.",
        "{count:,} readers borrowed {name}, {members:,} of them from the group {group}.",
        found.readers,
        name=name,
        members=groups["readers"].iloc[0],
        group=quoted([groups["group"].iloc[0]]),
    )


def _display(books: pd.DataFrame, out: Canvas) -> None:
    out.heading(say("For a display"))
    shown = books[~books["rests_on_few"]] if out.printed else books
    if shown.empty:
        out.write(say("No other book shares enough readers with it, or a subject or an author."))
        return
    out.table(shown, {"title": say("Title"), "reason": Column(say("Why")), **BOOK})
    out.table_download(say("List for the display"), "display", lambda: books.drop(columns="rests_on_few"))


def _reading_group(invited: pd.DataFrame, out: Canvas) -> None:
    if len(invited):
        out.heading(say("Who might join a reading group"))
        out.table(invited, _INVITED)
        out.caption(
            say("First come those who have borrowed the book, or most books on the subject, and most related ones.")
        )
        out.table_download(say("List of readers"), "reading-group", lambda: invited)
