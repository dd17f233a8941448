"""The Readers page."""

from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from campuslens.figures import charts
from campuslens.figures.gexf import to_gexf
from campuslens.figures.layout import by_taste
from campuslens.figures.network import MOST_READERS, reader_map
from campuslens.report.readers import MAP_NOTE
from campuslens.widgets import results
from campuslens.widgets.comparison import comparison_chart, comparison_table
from campuslens.widgets.controls import page_choices
from campuslens.widgets.intake import Intake, Loaded, Upload
from campuslens.widgets.swarm import open_network, play
from campuslens.widgets.text import markdown
from engine import library
from engine.library.evaluation import RealityCheck

INTAKE = Intake(
    "readers",
    library.read_loans,
    {
        "reader": "Reader",
        "book": "Book",
        "time": "Date",
        "title": "Title",
        "author": "Author",
        "subject": "Subject",
        "call_number": "Call number",
        "department": "Department",
    },
    Upload(
        "loans",
        "Loans",
        "A row for each loan: reader and book, and if you have them date, title and subject.",
        "loans",
    ),
    Upload(
        "details",
        "Catalogue or reader list (optional)",
        "Titles and subjects by book id, or departments by reader id.",
    ),
)
_MEASURES = {
    "precision": "Precision",
    "recall": "Recall",
    "hit_rate": "Hit rate",
    "items_covered": "Coverage",
}
_WIDE = st.column_config.TextColumn(width="large")


class Groups(NamedTuple):
    found: library.Communities
    table: pd.DataFrame
    check: RealityCheck


def settings_controls() -> dict[str, Any]:
    choices, spec = page_choices("readers"), library.CommunitySettings.declared()["groups"]
    groups = choices.widget(st.select_slider, spec.label, "groups", spec.default, options=spec.choices, help=spec.help)
    with st.expander("Expert settings"):
        return {"groups": groups, **choices.settings(library.CommunitySettings, ["seed"])}


def find_groups(loaded: Loaded[library.Loans], settings: dict[str, Any]) -> Groups:
    find = partial(library.communities, loaded.value, **settings)
    found = loaded.memory.get("Finding groups", settings, lambda progress: find(progress=progress))
    check = loaded.memory.get("Checking that the groups are real", settings, partial(library.reality_check, found))
    return Groups(found, loaded.memory.get("Naming the groups", settings, lambda _: library.describe(found)), check)


def _suggestions(loaded: Loaded[library.Loans], groups: Groups | None) -> pd.DataFrame:
    found = groups.found if groups else None
    recommend = partial(library.recommend, loaded.value, communities=found)
    return loaded.memory.get("Choosing books", found and found.settings, lambda progress: recommend(progress=progress))


def _members(groups: Groups) -> pd.DataFrame:
    return library.membership(groups.found).merge(groups.table[["community", "name"]], how="left")


def the_map(loaded: Loaded[library.Loans], groups: Groups) -> None:
    found, names = groups.found, groups.table["name"].tolist()
    readers = found.partition.network.nodes
    layout = loaded.memory.get(
        "Drawing the map",
        found.settings,
        lambda _: by_taste(found.placed.tastes, found.partition.communities, columns=5),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = loaded.choices.widget(
            st.text_input, "Find a reader by id", "find", "", placeholder=readers[0], width=220
        ).strip()
        place = readers.get_loc(wanted) if wanted in readers else None
        if place is not None:
            standing = "a borderline member of" if found.borderline[place] else "in"
            st.text(f"{wanted} is {standing} “{names[found.partition.communities[place]]}”.")
        elif wanted:
            known = wanted in loaded.value.histories.users
            st.text(f"{wanted} could not be placed in a group." if known else f"{wanted} is not in these loans.")
    results.chart(reader_map(found.partition, layout, names, found.borderline, place), "map")
    sampled = f" {MOST_READERS:,} of the {len(readers):,} readers are drawn, chosen at random."
    st.caption(MAP_NOTE + sampled if len(readers) > MOST_READERS else MAP_NOTE)
    table = groups.table.drop(columns="community")
    results.table(table.loc[:, (table != "").any()])
    with st.container(horizontal=True, gap="large"):
        results.table_download("Every reader's group", "membership", partial(_members, groups))
        results.download(
            "Network for Gephi (GEXF)",
            "readers.gexf",
            partial(to_gexf, found.partition, names),
            "application/xml",
        )


def a_group(loaded: Loaded[library.Loans], groups: Groups) -> None:
    table = groups.table
    number = loaded.choices.select(
        "Group",
        "group",
        range(len(table)),
        format_func=lambda each: f"{table['name'][each]} ({table['readers'][each]:,} readers)",
        width=480,
    )
    profile = {"Reads about": "topics", "Signature books": "signature_books", "Departments": "departments"}
    st.text(
        "\n".join(f"{label}: {table[column][number]}" for label, column in profile.items() if table[column][number])
    )
    suggestions = _suggestions(loaded, groups)
    lists = loaded.memory.get(
        "Making reading lists",
        groups.found.settings,
        lambda _: library.reading_lists(groups.found, suggestions),
    )
    own = lists[lists["community"] == number]
    favourites = own[own["list"] == "favourite"].head(10).sort_values("members_who_borrowed", ascending=False)
    st.subheader("Its favourites", anchor=False)
    titles = favourites.get("title", favourites["book"]).fillna(favourites["book"])
    results.chart(charts.bars(titles, favourites["members_who_borrowed"], "Members who borrowed it"), "favourites")
    st.subheader("Seldom lent, but likely to suit its members", anchor=False)
    results.table(own[own["list"] == "seldom lent"].drop(columns=["community", "list", "rank"]), title=_WIDE)
    st.subheader("Members", anchor=False)
    members = library.membership(groups.found)
    results.table(members[members["community"].isin([number])].drop(columns="community"))
    results.table_download("All reading lists", "reading-lists", lambda: table[["community", "name"]].merge(lists))


def a_reader(loaded: Loaded[library.Loans], groups: Groups | None) -> None:
    loans, histories = loaded.value, loaded.value.histories
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reader = loaded.choices.select("Reader", "reader", histories.users.tolist(), width=260, help="Type to search.")
        place = histories.users.get_loc(reader)
        community = groups.found.of_readers[place] if groups else -1
        st.text(
            f"In the group “{groups.table['name'][community]}”"
            if groups and community >= 0
            else "Not placed in a group"
        )
    suggestions = _suggestions(loaded, groups)
    st.subheader("Books to suggest", anchor=False)
    own = suggestions[suggestions["reader"] == reader]
    entries = zip(own["title" if "title" in own else "book"], own["book"], own["reason"], strict=True)
    lines = [f"1. **{markdown(title)}** ({markdown(book)})  \n{markdown(reason)}" for title, book, reason in entries]
    st.markdown("\n".join(lines) or "This reader has borrowed every book there is.")
    events = histories.of(place)
    st.subheader(f"Borrowed so far: {histories.lengths[place]:,}", anchor=False)
    history = loans.books.iloc[histories.events[events]].reset_index(names="book").assign(time=histories.times[events])
    results.table(history.iloc[::-1], title=_WIDE)
    results.table_download("Every reader's books", "recommendations", lambda: suggestions)


def watch(loaded: Loaded[library.Loans], groups: Groups) -> None:
    st.text("Alike readers are friends, and unlike ones enemies. Press Play to watch the swarm sort them into groups.")
    play(loaded, groups.found.partition)
    if st.button("Open this network on the Swarm page", icon=":material/hub:"):
        open_network("readers-network.csv", groups.found.partition.network, loaded.simulated)


def compare_methods(loaded: Loaded[library.Loans], groups: Groups) -> None:
    seed = groups.found.settings.seed
    st.text(
        "Each reader's last fifth of loans is hidden, and each method suggests ten books. Precision is the share "
        "of those that the reader did borrow. Coverage is the share of the catalogue that is suggested to anyone."
    )
    measure = loaded.choices.switch("Measure", "measure", _MEASURES, label_visibility="collapsed")
    scores = loaded.memory.get("Comparing methods", seed, partial(library.compare, loaded.value, seed))
    comparison_chart(scores, measure, _MEASURES, "compare")
    st.caption(
        "Whiskers are 95% intervals. Where the default is within them of the default without communities, the groups "
        "help to show and explain, and the gain comes from order and content."
    )
    comparison_table(scores, _MEASURES)
