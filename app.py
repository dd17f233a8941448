"""CampusLens: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from campuslens import warmup
from campuslens.views import cards
from campuslens.widgets import visitors
from engine.wording import say

PAGES = Path(__file__).parent / "pages"


def main() -> None:
    st.set_page_config("CampusLens", "🎓", layout="wide")  # a Material icon here would be fetched from Google
    pages = [
        st.Page(PAGES / "home.py", title=say("Home"), icon=":material/home:", default=True),
        *(st.Page(PAGES / f"{card.id}.py", title=card.name, icon=card.icon) for card in cards().values()),
    ]
    page = st.navigation(pages, position="top")
    st.html(PAGES / "style.css")
    visitors.greet()
    try:
        page.run()
    finally:
        warmup.start()  # after the page, whose own compiling should not have to queue


# An App, unlike a plain script, is also run for a deep link to a cold server.
app = st.App(main, lifespan=visitors.freeing_by_timer)

if __name__ == "__main__":
    main()
