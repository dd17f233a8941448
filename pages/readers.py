"""Who reads alike: loans in, communities and books to suggest out."""

from functools import partial

import streamlit as st

from campuslens.report import readers as words
from campuslens.snippets import Code, call, script
from campuslens.widgets import readers, results, text
from campuslens.widgets.intake import take
from engine import InputError

st.title(words.TITLE, anchor=False)
loaded = take(readers.INTAKE)
with st.sidebar:
    settings = readers.settings_controls()

try:
    study = readers.find_groups(loaded, settings)
except InputError as error:
    text.finding([str(error), "Readers can still be given suggestions, though with so little to go on they are weak."])
    results.tabs("readers", {"A reader": partial(readers.a_reader, loaded, None)})
    st.stop()

text.finding(words.finding(*study))
code = script(
    "from engine import library",
    loans=loaded.code("library.read_loans"),
    found=call("library.communities", Code("loans"), **settings),
    groups=call("library.describe", Code("found")),
    recommendations=call("library.recommend", Code("loans"), communities=Code("found")),
)
results.take_away("readers", loaded, partial(words.report, *study), code)

tabs = {
    "Map": readers.the_map,
    "A group": readers.a_group,
    "A reader": readers.a_reader,
    "Watch it form": readers.watch,
    "Compare methods": readers.compare_methods,
}
results.tabs("readers", {name: partial(draw, loaded, study) for name, draw in tabs.items()})
