"""CampusLens: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from campuslens import warmup

PAGES = Path(__file__).parent / "pages"


def main() -> None:
    st.set_page_config("CampusLens", "🎓", layout="wide")  # a Material icon here would be fetched from Google
    pages = [
        st.Page(PAGES / "home.py", title="Home", icon=":material/home:", default=True),
        st.Page(PAGES / "problems.py", title="Problems", icon=":material/code:"),
        st.Page(PAGES / "exams.py", title="Exams", icon=":material/account_tree:"),
        st.Page(PAGES / "readers.py", title="Readers", icon=":material/local_library:"),
        st.Page(PAGES / "swarm.py", title="Swarm", icon=":material/hub:"),
    ]
    page = st.navigation(pages, position="top")
    st.html(PAGES / "style.css")
    try:
        page.run()
    finally:
        warmup.start()  # after the page, whose own compiling should not have to queue


# An App, unlike a plain script, is also run for a deep link to a cold server.
app = st.App(main)

if __name__ == "__main__":
    main()
