"""Each study's question, and the files that it needs."""

from functools import partial

import streamlit as st

from campuslens.site import sample_bytes, sample_name
from campuslens.views import Card, cards
from campuslens.widgets import transfer, visitors
from campuslens.widgets.menu import workspace_menu
from engine.wording import say

_A_ROW = 2


def offer(card: Card) -> None:
    st.subheader(card.question, anchor=False)
    st.markdown(card.answer)
    st.caption(card.needs)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(say("Open {page}", page=card.name), type="primary", icon=card.icon):
            st.switch_page(f"pages/{card.id}.py")
        for sample, label in card.samples[0].files.items():
            transfer.download(label, sample_name(sample), partial(sample_bytes, sample), "text/csv", type="tertiary")


st.title("CampusLens", anchor=False)
st.markdown(say("Upload the files you already have, and get an answer you can act on."))
studies = list(cards().values())
for first in range(0, len(studies), _A_ROW):
    for column, study in zip(st.columns(_A_ROW, border=True), studies[first : first + _A_ROW], strict=False):
        with column:
            offer(study)
workspace_menu(visitors.workspace())
st.caption(
    say(
        "The samples are simulated, and serve as templates. Your files need no cleaning: CSV, Excel and JSON are read "
        "as they come, in English or Chinese. They stay in this app's memory, and are never saved or sent anywhere."
    )
)
