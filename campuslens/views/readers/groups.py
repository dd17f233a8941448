"""The Map tab: the groups on a map, how they form, and how they overlap with departments."""

from typing import Any

import numpy as np
import pandas as pd

from campuslens.canvas import Canvas, Changes, Column, Columns, Tab
from campuslens.figures.atlas import COLOURS, Atlas
from campuslens.figures.gexf import to_gexf
from campuslens.figures.overlap import parts_of_wholes
from campuslens.figures.reader_map import department_styles, forming, point_out, reader_map
from campuslens.views.readers.renaming import rename_all
from engine.library import FEWEST_READERS, Communities, ReaderStudy, numbered
from engine.library.departments import Overlap, departments_of_members, overlap
from engine.library.description import reader_called
from engine.library.ties import network_under, strongest_ties
from engine.study import step
from engine.wording import quoted, say, together

_GROUPS: Columns = {
    "group_number": say("No."),
    "group": say("Name"),
    "readers": say("Readers"),
    "borderline": say("Borderline"),
    "topics": say("Topics"),
    "signature_books": say("Signature books"),
    "departments": say("Departments"),
}
MEMBERS: Columns = {
    "reader": say("Reader"),
    "books": say("Books"),
    "group": say("Group"),
    "borderline": say("Borderline"),
    "department": say("Department"),
    "why_unplaced": Column(say("Why not placed")),
}
_CELLS: Columns = {
    "group": say("Group"),
    "department": say("Department"),
    "readers": say("Readers"),
    "of_group": Column(say("Share of the group"), ".0%"),
    "of_department": Column(say("Share of the department"), ".0%"),
}
_BY = {"group": say("Group"), "department": say("Department")}
_MOST_BARS = 40


class DrawnReaders(ReaderStudy):
    @step(say("Colouring the map"))
    @staticmethod
    def atlas(communities: Communities, reader_map: pd.DataFrame) -> Atlas:
        places, labels = reader_map[["x", "y"]].to_numpy(), communities.partition.communities
        return Atlas.of(places, labels, communities.borderline, strongest_ties(communities))

    @step(say("Replaying the search"))
    @staticmethod
    def rounds(communities: Communities, atlas: Atlas) -> dict[int, np.ndarray]:
        """The groups of the drawn readers at the start, and after each round that changed them."""
        search = communities.partition
        shown = [search.labels_at(number)[atlas.drawn] for number in range(len(search.snapshots))]
        return {number: now for number, now in enumerate(shown) if not number or (now != shown[number - 1]).any()}

    @step()
    @staticmethod
    def overlap(communities: Communities) -> Overlap:
        return overlap(communities)


def the_map(study: DrawnReaders, out: Canvas) -> None:
    tabs = [
        Tab("groups", say("The groups"), _groups),
        Tab("search", say("Watch it form"), _watch),
        Tab("departments", say("Groups and departments"), _departments),
    ]
    out.subtabs("map", study, tabs)


def _groups(study: DrawnReaders, out: Canvas) -> None:
    groups = study.groups()
    with out.part():
        _map(study, out)
    if not out.printed:
        rename_all(study, out)
    if groups["topics"].eq("").all():
        out.hint(say("Add a catalogue with subjects or call numbers, and groups are named after what they read."))
    table = numbered(groups, groups)
    out.table(table.loc[:, (table != "").any()], _GROUPS, whole=True)
    if out.printed and out.named:
        out.table(study.membership(), MEMBERS, whole=True)
    if not out.printed:
        _downloads(study, out)


def _map(study: DrawnReaders, out: Canvas) -> None:
    found, names = study.communities(), study.groups()["name"].tolist()
    readers = pd.Index(study.shown_ids()[found.labels.index]) if out.named else None
    departments = departments_of_members(found, discreet=not out.named)
    with out.row():
        by = out.switch(say("Colour by"), "colour", _BY) if departments.notna().any() else "group"
        choose = {"placeholder": say("Choose one"), "resets": lambda group: _opened(("group", group)), "width": 280}
        out.control("select", say("Open a group"), "opened", None, among=dict(enumerate(names)), **choose)
        reader = None if out.printed else _find(study, out)
    atlas = study.atlas()
    drawn = reader_map(atlas, names, readers, departments if by == "department" else None)
    if readers is not None and reader is not None and reader in readers:
        point_out(drawn, atlas, readers.get_indexer([reader])[0], reader)
    out.chart(drawn, "map", clicked=_opened)
    use = say("Click a name or a dot to open it. Drag to zoom in; the house above the map zooms out.")
    out.caption(together([_legend(atlas), None if out.printed else use]))


def _opened(point: Any) -> Changes:
    kind, which = point
    return {"tab": kind, kind: which} | ({"find": which} if kind == "reader" else {})


def _legend(atlas: Atlas) -> str:
    dots = say("Each dot is a reader, near those who borrow alike. Pale dots are borderline between groups.")
    ties = say("The thicker a line, the more members of two groups are close in taste.")
    sampled = say(
        "{drawn:,} of the {readers:,} readers are drawn, chosen at random.",
        drawn=len(atlas.drawn),
        readers=len(atlas.labels),
    )
    return together(
        [dots, ties if len(atlas.ties) else None, sampled if len(atlas.drawn) < len(atlas.labels) else None]
    )


def _find(study: DrawnReaders, out: Canvas) -> str | None:
    """Whoever is found is also the one whom the tab about a reader shows."""
    ids = study.shown_ids()

    def carried(typed: str) -> Changes:
        return {"reader": reader_called(typed.strip(), ids)}

    typed = out.typed(say("Find a reader by id"), "find", width=180, resets=carried)
    if not typed:
        return None
    reader = reader_called(typed, ids)
    if reader is None:
        out.write(say("No reader in these loans has the id {reader}.", reader=quoted([typed])))
        return None
    member = study.membership().set_index("reader").loc[reader]
    if member["unplaced"] != "not-a-person":
        out.button(say("Open this reader"), _opened(("reader", reader)))
    out.write(_whereabouts(reader, member))
    return reader


def _whereabouts(reader: str, member: Any) -> str:
    if pd.isna(member["group"]):
        return say("{reader} is not on the map. {why}.", reader=reader, why=member["why_unplaced"])
    facts = {"reader": reader, "group": quoted([member["group"]])}
    if member["borderline"]:
        return say("{reader} is a borderline member of {group}.", **facts)
    return say("{reader} is in {group}.", **facts)


def _downloads(study: DrawnReaders, out: Canvas) -> None:
    found, groups, members = study.communities(), study.groups(), study.membership()
    with out.row("large"):
        out.table_download(say("Every reader's group"), "membership", lambda: numbered(members, groups))
        gephi = out.block()
        with_ids = not study.spec.hide_ids and out.toggle(
            say("With readers' ids"), "gexf_ids", help=say("Otherwise the network for Gephi has pseudonyms.")
        )
    ids = study.shown_ids() if with_ids else study.pseudonyms()
    with gephi:
        out.download(
            say("Network for Gephi (GEXF)"),
            "readers.gexf",
            lambda: to_gexf(network_under(found, ids), groups["name"].tolist(), first=1),
            "application/xml",
        )


def _watch(study: DrawnReaders, out: Canvas) -> None:
    found, ids, rounds = study.communities(), study.shown_ids(), study.rounds()
    out.write(
        say("Press Play to watch small circles of readers merge into the groups, a round of the search at a time.")
    )
    out.chart(forming(study.atlas(), study.groups()["name"].tolist(), rounds), "animation")
    out.hand_over(
        say("Open this network on the Swarm page"),
        "swarm",
        "readers-network.csv",
        lambda: network_under(found, ids).network.edges.to_csv(index=False).encode(),
    )


def _departments(study: DrawnReaders, out: Canvas) -> None:
    if study.loans().departments is None:
        out.hint(say("These loans name no departments. Add a list of readers with theirs, to see how the two overlap."))
        return
    groups, (cells, known, finding) = study.groups(), study.overlap()
    out.write(together(finding))
    if cells.empty:
        return
    table = numbered(cells, groups)
    parts = table.assign(community=cells["community"])
    if out.switch(say("A bar for each"), "overlap", _BY) == "group":
        parts = parts.rename(columns={"group": "whole", "department": "part", "of_group": "share"})
        wholes = known.dropna().rename(groups["name"])
        styles = department_styles(departments_of_members(study.communities(), discreet=not out.named))
        colours, others = {name: colour for name, (colour, _) in styles.items()}, say("Other departments")
    else:
        parts = parts.rename(columns={"department": "whole", "group": "part", "of_department": "share"})
        wholes = pd.Series(1.0, parts.groupby("whole")["readers"].sum().sort_values(ascending=False).index)
        shades = [COLOURS[colour] for colour in study.atlas().colours]
        colours, others = dict(zip(groups["name"], shades, strict=True)), say("Other groups")
    out.chart(parts_of_wholes(parts, wholes.head(_MOST_BARS), colours, others), "overlap", clicked=_opened)
    out.caption(say("Fewer than {fewest} readers are never shown on their own.", fewest=FEWEST_READERS))
    out.table(table, _CELLS)
    out.table_download(say("Groups by department"), "groups-by-department", lambda: table)
