"""The tabs that draw the groups."""

from functools import partial

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures.animation import animation
from campuslens.figures.gexf import to_gexf
from campuslens.figures.layout import Layout, by_taste
from campuslens.figures.network import MOST_READERS, Drawable, reader_map
from engine.library import Communities, ReaderStudy
from engine.study import step
from engine.wording import quoted, say, together

_GROUPS: Columns = {
    "name": say("Name"),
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


class DrawnReaders(ReaderStudy):
    @step(say("Drawing the map"))
    @staticmethod
    def layout(communities: Communities) -> Layout:
        return by_taste(communities.placed.tastes, communities.partition.communities, columns=5)

    @step(say("Laying out the network"))
    @staticmethod
    def drawable(communities: Communities) -> Drawable:
        return Drawable.of(communities.partition)


def the_map(study: DrawnReaders, out: Canvas) -> None:
    found, groups, members = study.communities(), study.groups(), study.membership()
    names, readers = groups["name"].tolist(), len(found.borderline)
    place = None if out.printed else _find(found, names, out)
    out.chart(reader_map(found.partition, study.layout(), names, found.borderline, place, out.named), "map")
    note = say("Each dot is a reader. Pale dots are borderline: many of those nearest in taste are in another group.")
    sampled = say(
        "{drawn:,} of the {readers:,} readers are drawn, chosen at random.", drawn=MOST_READERS, readers=readers
    )
    out.caption(together([note, sampled if readers > MOST_READERS else None]))
    out.table(groups.loc[:, (groups != "").any()], _GROUPS, whole=True)
    if out.printed and out.named:
        out.table(members, MEMBERS, whole=True)
    with out.row("large"):
        out.table_download(say("Every reader's group"), "membership", lambda: members)
        gexf = partial(to_gexf, found.partition, names)
        out.download(say("Network for Gephi (GEXF)"), "readers.gexf", gexf, "application/xml")


def _find(found: Communities, names: list[str], out: Canvas) -> int | None:
    readers = found.partition.network.nodes
    with out.row():
        wanted = out.typed(say("Find a reader by id"), "find", width=220)
        if wanted in readers:
            place = readers.get_loc(wanted)
            facts = {"reader": wanted, "group": quoted([names[found.partition.communities[place]]])}
            borderline = say("{reader} is a borderline member of {group}.", **facts)
            out.write(borderline if found.borderline[place] else say("{reader} is in {group}.", **facts))
            return place
        if wanted in found.loans.histories.users:
            out.write(say("{reader} could not be placed in a group.", reader=wanted))
        elif wanted:
            out.write(say("{reader} is not in these loans.", reader=wanted))
    return None


def watch(study: DrawnReaders, out: Canvas) -> None:
    drawable, network = study.drawable(), study.communities().partition.network
    out.write(
        say("Alike readers are friends, and unlike ones enemies. Press Play to watch the swarm sort them into groups.")
    )
    out.chart(animation(drawable, out.named), "animation")
    out.caption(drawable.omissions)
    label = say("Open this network on the Swarm page")
    out.hand_over(label, "swarm", "readers-network.csv", lambda: network.edges.to_csv(index=False).encode())
