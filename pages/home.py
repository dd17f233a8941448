"""The three questions, and the file that each needs."""

from functools import partial

import streamlit as st

from campuslens.site import sample_bytes, sample_name

QUESTIONS = [
    (
        "problems",
        "Which problem should each student try next?",
        "For teachers who run an online judge. Every student gets three problems, each with its reason.",
        "**You need** the judge's submission log: who submitted which problem, when, and with what verdict.",
        ["submissions"],
    ),
    (
        "exams",
        "What goes with passing, and who needs help?",
        "For teachers. See what sets passing and failing students apart, and which of this term's are at risk.",
        "**You need** a table of marks with a row for each student. A survey of the same students is optional.",
        ["scores", "survey"],
    ),
    (
        "readers",
        "Who reads alike, and what should we suggest?",
        "For librarians. See the groups among your readers, what each reads, and ten books for every reader.",
        "**You need** an export of loans: who borrowed which book. Dates, titles and subjects help.",
        ["loans"],
    ),
]


def sample_button(sample: str) -> None:
    build = partial(sample_bytes, sample)
    options = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"}
    st.download_button(f"Sample {sample}", build, sample_name(sample), "text/csv", **options)  # type: ignore[arg-type]


st.title("CampusLens")
st.markdown("Upload the files you already have, and get an answer you can act on.")

for column, (page, question, answer, needs, samples) in zip(st.columns(3, border=True), QUESTIONS, strict=True):
    with column:
        st.subheader(question, anchor=False)
        st.markdown(answer)
        st.markdown(needs)
        if st.button(f"Open {page.title()}", type="primary", width="stretch"):
            st.switch_page(f"pages/{page}.py")
        with st.container(horizontal=True):
            for sample in samples:
                sample_button(sample)

with st.container(border=True, horizontal=True, vertical_alignment="center"):
    st.markdown(
        "**For researchers:** watch a particle swarm balance a signed network, and learn whether it is optimal."
    )
    if st.button("Open Swarm"):
        st.switch_page("pages/swarm.py")
    sample_button("clubs")

st.caption(
    "The samples are simulated, and serve as templates. Your files need no cleaning: CSV, Excel and JSON are read as "
    "they come, in English or Chinese. They stay in this app's memory, and are never saved or sent anywhere."
)
