"""Balancing a signed network: an edge list in, the swarm's search and its communities out."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from campuslens.report import swarm as words
from campuslens.snippets import Code, call, script
from campuslens.widgets import experiments, results, swarm, text
from campuslens.widgets.intake import take
from engine import InputError
from engine.swarm import partition

st.title(words.TITLE, anchor=False)
loaded = take(swarm.intake())
network = loaded.value
with st.sidebar:
    swarm.sample_control(loaded)
    settings = swarm.settings_controls()

if (network.signs > 0).all():
    text.finding(swarm.NO_ENEMIES)
    st.stop()
try:
    search = partial(partition, network, **settings)
    result = loaded.memory.get("Searching", settings, lambda progress: search(progress=progress))
except InputError as error:
    st.error(text.markdown(error))
    st.stop()

proof = swarm.best_proof(loaded, result)
text.finding(words.finding(result, proof))
code = script(
    "from engine.swarm import SignedNetwork, partition",
    network=loaded.code("SignedNetwork.from_edges"),
    result=call("partition", Code("network"), **settings),
)
results.take_away("swarm", loaded, partial(words.report, result, proof), code)

tabs: dict[str, Callable[..., None]] = {
    "The search": partial(swarm.the_search, proof=proof),
    "Communities": swarm.communities,
    "Flip to balance": swarm.flips,
    "Repeated runs": experiments.repeated_runs,
    "Parameter sweep": experiments.parameter_sweep,
}
results.tabs("swarm", {name: partial(draw, loaded, result) for name, draw in tabs.items()})
