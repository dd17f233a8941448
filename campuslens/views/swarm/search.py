"""The tabs about one search."""

from functools import partial

import numpy as np

from campuslens.canvas import Canvas, Columns
from campuslens.figures.animation import animation
from campuslens.figures.gexf import to_gexf
from campuslens.figures.network import MOST_DISCS, Drawable, overview, still
from engine.study import step
from engine.swarm import Partition, SwarmStudy
from engine.wording import say, say_count

_MOST_CHOICES = 200
_COMMUNITIES: Columns = {
    "community": say("Community"),
    "nodes": say("Nodes"),
    "friends_inside": say("Friends inside"),
    "enemies_inside": say("Enemies inside"),
    "friends_outside": say("Friends outside"),
}
_MEMBERS: Columns = {"node": say("Node"), "community": say("Community")}
_FLIPS: Columns = {"source": say("Source"), "target": say("Target"), "sign": say("Sign"), "new_sign": say("New sign")}


class DrawnSwarm(SwarmStudy):
    @step(say("Laying out the network"))
    @staticmethod
    def drawable(result: Partition) -> Drawable:
        return Drawable.of(result)


def the_search(study: DrawnSwarm, out: Canvas) -> None:
    drawable, energy, bound = study.drawable(), study.result().energy, study.quick_bound.known()
    out.chart(animation(drawable, out.named), "animation")
    out.caption(drawable.omissions)
    if not bound or bound.lower_bound == energy:
        return
    with out.row():
        out.setting("proof_rounds", width=150)
        with out.part(start=say("Try to prove it optimal")):
            proof = study.proof()
            if proof.energy < energy:
                out.write(
                    say(
                        "The solver found a partition with H = {energy:,}. Try more particles or rounds.",
                        energy=proof.energy,
                    )
                )
            else:
                out.write(say("The solver showed that H cannot be below {bound:,}.", bound=proof.lower_bound))


def communities(study: DrawnSwarm, out: Canvas) -> None:
    result, table = study.result(), study.communities()
    names = [say("Community {number}", number=number) for number in table["community"]]
    labels = {
        number: say_count("{name} ({count} node)", "{name} ({count:,} nodes)", size, name=names[number])
        for number, size in enumerate(table["nodes"][:_MOST_CHOICES])
    }
    opened = out.select(say("Open a community"), "community", labels, placeholder=say("Overview"), width=320)
    if opened is None or out.printed:
        out.chart(overview(result, names), "overview")
        out.caption(say("The thicker a line, the more edges run between two communities. Most of those are negative."))
        if len(rest := table.iloc[MOST_DISCS:]):
            facts = {"count": len(rest), "nodes": rest["nodes"].sum()}
            out.caption(say("Smaller communities that are not drawn: {count:,}, with {nodes:,} nodes in all.", **facts))
        out.table(table, _COMMUNITIES)
    else:
        members = np.flatnonzero(result.communities == opened)
        drawable = Drawable.of(result, members)
        out.chart(still(drawable), "community")
        out.caption(drawable.omissions)
        out.table(result.labels.iloc[members].reset_index(), _MEMBERS)
    if out.printed and out.named:
        out.table(result.labels.reset_index(), _MEMBERS, whole=True)
    with out.row("large"):
        out.table_download(say("Membership"), "membership", result.labels.reset_index)
        out.download(
            say("Network for Gephi (GEXF)"), "network.gexf", partial(to_gexf, result, names), "application/xml"
        )


def flips(study: DrawnSwarm, out: Canvas) -> None:
    result, drawable = study.result(), study.drawable()
    titles = (
        say("Before: H = {energy:,}", energy=result.energy),
        say_count("After flipping {count} edge: H = 0", "After flipping {count:,} edges: H = 0", result.energy),
    )
    for column, title, flipped in zip(out.columns(1, 1), titles, (False, True), strict=True):
        with column:
            out.heading(title)
            out.chart(still(drawable, flipped, out.named, height=440), f"flipped {flipped}")
    out.caption(drawable.omissions)
    edges = result.flips.assign(new_sign=lambda frame: -frame["sign"])
    if out.named:
        out.table(edges, _FLIPS, whole=True)
    with out.row("large"):
        out.table_download(say("Edges to flip"), "flips", lambda: edges)
        out.table_download(say("The balanced network"), "balanced", lambda: result.balanced.edges)
