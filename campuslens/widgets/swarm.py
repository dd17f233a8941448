"""The Swarm page's settings, and its tabs about one search."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from campuslens.figures.animation import animation
from campuslens.figures.gexf import to_gexf
from campuslens.figures.network import MOST_DISCS, View, overview, still
from campuslens.report.swarm import METHOD_NAMES, community_table
from campuslens.widgets import results
from campuslens.widgets.controls import Choices, page_choices
from campuslens.widgets.intake import Intake, Loaded, Upload
from campuslens.widgets.text import caption
from campuslens.widgets.upload import File, put_file
from engine.swarm import Partition, Proof, SignedNetwork, SwarmSettings, prove
from engine.swarm.bounds import PROOF_ROUNDS
from engine.swarm.settings import USUAL_SIZES
from engine.tables import Table

NO_ENEMIES = [
    "This network has no negative edge, so there is nothing to balance: one community of everybody frustrates no edge.",
    "If the signs are ratings, such as 1 to 5, set the neutral rating on the left: lower ones count as negative.",
]
_OVERVIEW = -1
_SAMPLES = {"clubs": "Five clubs", "two-camps": "Two camps", "campus": "A whole campus"}


def _neutral_control(choices: Choices, table: Table, network: SignedNetwork | None) -> None:
    if "neutral" in choices or (network is not None and (network.signs > 0).all()):
        note = "Ratings above it are positive, and those below it negative."
        choices.widget(st.number_input, "Neutral rating", "neutral", 0.0, step=0.5, format="%g", help=note)


def intake() -> Intake[SignedNetwork]:
    sample = page_choices("swarm").get("sample", next(iter(_SAMPLES)))
    upload = Upload(
        "network",
        "Signed network",
        "An edge list (source, target, sign or rating) or an adjacency matrix.",
        sample,
    )
    roles = {"source": "Source", "target": "Target", "sign": "Sign"}
    return Intake("swarm", SignedNetwork.from_edges, roles, upload, controls=_neutral_control)


def open_network(name: str, network: SignedNetwork, simulated: bool) -> None:
    put_file("swarm.network", File("swarm.network", name, network.edges.to_csv(index=False).encode(), simulated))
    st.switch_page("pages/swarm.py")


def sample_control(loaded: Loaded[SignedNetwork]) -> None:
    if loaded.simulated:
        page_choices("swarm").select("Sample", "sample", list(_SAMPLES), format_func=_SAMPLES.get)


def settings_controls() -> dict[str, Any]:
    choices, specs = page_choices("swarm"), SwarmSettings.declared()
    method = choices.setting(
        specs["method"], "method", format_func=METHOD_NAMES.get, resets=["particles", "iterations"]
    )
    with st.expander("Expert settings"):
        sizes = zip(("particles", "iterations"), USUAL_SIZES[method], strict=True)
        settings = {"method": method} | {name: choices.setting(specs[name], name, usual) for name, usual in sizes}
        own = ["crossover", "mutation"] if method == "memesb" else ["inertia", "own_pull", "swarm_pull"]
        return settings | choices.settings(SwarmSettings, [*own, "seed"])


def best_proof(loaded: Loaded[SignedNetwork], result: Partition) -> Proof:
    """The quick bound, or the solver's if it was asked for."""
    if rounds := loaded.choices.get(f"proof of {result.settings}"):
        return loaded.memory.get(
            "Proving", (result.settings, rounds), partial(prove, result.network, result.communities, rounds)
        )
    bound = loaded.memory.get("Bounding the optimum", result.settings, lambda _: result.lower_bound)
    return Proof(bound, result.energy, result.communities)


def _view(loaded: Loaded[Any], result: Partition) -> View:
    key = result.settings, len(result.network.signs), result.energy
    return loaded.memory.get("Laying out the network", key, lambda _: View.of(result))


def play(loaded: Loaded[Any], result: Partition) -> None:
    """The animation, for this page and for the Readers page."""
    view = _view(loaded, result)
    results.chart(animation(view), "animation")
    caption(view.omissions)


def the_search(loaded: Loaded[SignedNetwork], result: Partition, proof: Proof) -> None:
    play(loaded, result)
    asked = f"proof of {result.settings}"
    if proof.energy < result.energy:
        st.text(f"The solver found a partition with H = {proof.energy:,}. Try more particles or rounds.")
    elif proof.lower_bound < result.energy:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            rounds = loaded.choices.setting(PROOF_ROUNDS, "rounds", width=150)
            st.button("Try to prove it optimal", on_click=loaded.choices.update, args=({asked: rounds},))
            if asked in loaded.choices:
                st.text(f"Within its budget, the solver showed that H cannot be below {proof.lower_bound:,}.")


def communities(loaded: Loaded[SignedNetwork], result: Partition) -> None:
    table = community_table(result)
    names = [f"Community {number}" for number in table["community"]]
    opened = loaded.choices.select(
        "Open a community",
        "community",
        [_OVERVIEW, *range(min(len(table), 200))],
        format_func=lambda each: "Overview" if each == _OVERVIEW else f"{names[each]} ({table['nodes'][each]:,} nodes)",
        width=320,
    )
    if opened == _OVERVIEW:
        results.chart(overview(result, names), "overview")
        rest = table.iloc[MOST_DISCS:]
        st.caption("The thicker a line, the more edges run between two communities. Most of those are negative.")
        if len(rest):
            st.caption(f"Not drawn: {len(rest):,} smaller communities, with {rest['nodes'].sum():,} nodes in all.")
        results.table(table)
    else:
        members = np.flatnonzero(result.communities == opened)
        view = loaded.memory.get("Opening the community", (result.settings, opened), lambda _: View.of(result, members))
        results.chart(still(view), "community")
        caption(view.omissions)
        results.table(result.labels.iloc[members].reset_index())
    with st.container(horizontal=True, gap="large"):
        results.table_download("Membership", "membership", result.labels.reset_index)
        results.download("Network for Gephi (GEXF)", "network.gexf", partial(to_gexf, result, names), "application/xml")


def flips(loaded: Loaded[SignedNetwork], result: Partition) -> None:
    view = _view(loaded, result)
    titles = f"Before: H = {result.energy:,}", f"After flipping {result.energy:,} edges: H = 0"
    for column, title, flipped in zip(st.columns(2), titles, (False, True), strict=True):
        with column:
            st.subheader(title, anchor=False)
            results.chart(still(view, flipped, height=440), f"flipped {flipped}")
    caption(view.omissions)
    edges = result.flips.assign(new_sign=lambda frame: -frame["sign"])
    results.table(edges)
    with st.container(horizontal=True, gap="large"):
        results.table_download("Edges to flip", "flips", lambda: edges)
        results.table_download("The balanced network", "balanced", lambda: result.balanced.edges)
