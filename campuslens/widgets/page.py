"""The one page runner: a study's files, settings, answer, tabs and things to take away."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from campuslens.canvas import Tab, View
from campuslens.report.document import Report
from campuslens.results import OnlyKnown
from campuslens.snippets import script
from campuslens.widgets import samples, transfer, visitors
from campuslens.widgets.intake import Reception
from campuslens.widgets.menu import workspace_menu
from campuslens.widgets.screen import Screen
from campuslens.widgets.text import markdown
from engine.study import Study
from engine.wording import say


def run(view: View) -> None:
    workspace = visitors.workspace()
    screen = Screen(view, workspace)
    desk = screen.desk
    st.title(view.card.question, anchor=False)

    study_of = partial(view.study, runner=desk.results, source_of=workspace.open)
    reception = Reception(view.intake, study_of(view.spec()), workspace, desk, screen.waiting)
    with st.sidebar:
        reception.uploaders([st.container(), st.container()])
        samples.offer(screen)
        settings = st.container()
        workspace_menu(workspace)
    can_show = reception.read()
    samples.withdraw(screen)
    workspace.tidy()
    with settings:
        view.controls(reception.loaded(), screen)
    if can_show:
        with screen.part():
            _results(screen, study_of(desk.spec(view.spec)))
    screen.waiting.wait()


def _results(screen: Screen, study: Study[Any]) -> None:
    with st.container(key="finding"):
        screen.view.answer(study, screen)
    take_away, meanwhile = st.container(horizontal=True, vertical_alignment="center"), st.container()
    tab = _open_tab(screen, study, screen.view.tabs(study))
    with take_away:
        _take_away(screen, study, tab)
    with meanwhile:
        screen.waiting.show_others()
    _pins(screen)


def _open_tab(screen: Screen, study: Study[Any], tabs: Sequence[Tab]) -> Tab | None:
    """Only the open tab is computed."""
    if not tabs:
        return None
    opened = next((tab for tab in tabs if tab.id == screen.get("tab")), tabs[0])
    key, ids = screen.key("tab"), {tab.label: tab.id for tab in tabs}
    st.session_state[key] = opened.label
    places = st.tabs(list(ids), key=key, on_change=lambda: screen.change("tab", ids[st.session_state[key]]))
    with places[tabs.index(opened)], screen.part():
        opened.draw(study, screen)
    return opened


def _take_away(screen: Screen, study: Study[Any], tab: Tab | None) -> None:
    """The report, a pin, and the Python that reproduces the answer and the open tab."""
    view, desk = screen.view, screen.desk

    def report(named: bool) -> Report:
        return Report(view, view.study(desk.spec(view.spec), OnlyKnown(desk.results), study.source_of), desk, named)

    named = screen.get("individuals", False)
    transfer.download(say("Download report"), f"{view.card.id}-report.html", lambda: report(named).html(), "text/html")
    note = say("A report is for sharing, so it names nobody unless this is ticked.")
    screen.control("tick", say("List individuals in it"), "individuals", named, help=note)
    st.space("stretch")
    if tab:
        _pin_button(screen, lambda name: desk.pins.append(report(False).pin(name or tab.label, tab)))
    with st.popover(say("Python"), icon=":material/code:", type="tertiary"):
        st.code(script(view.study, desk.spec(view.spec), study.asked), language="python")


def _pin_button(screen: Screen, pin: Callable[[str], None]) -> None:
    key = screen.key("pin name")
    with (
        st.popover(say("Pin"), icon=":material/push_pin:", type="tertiary"),
        st.form(f"{key} form", True, border=False),
    ):
        st.caption(say("Keep this tab's sentences, tables and heatmap, to set beside later results."))
        st.text_input(say("Name"), key=key)
        st.form_submit_button(say("Pin this result"), on_click=lambda: pin(st.session_state[key].strip()))


def _pins(screen: Screen) -> None:
    pins = screen.desk.pins
    for number, pin in enumerate(pins):
        with st.expander(markdown(say("Pinned: {name}", name=pin.name)), icon=":material/push_pin:"):
            for sentence in pin.sentences:
                screen.write(sentence)
            for header, *rows in pin.tables:
                columns = {str(place): label for place, label in enumerate(header)}
                screen.table(pd.DataFrame(rows, columns=list(columns)), columns)
            st.button(say("Unpin"), screen.key(f"unpin {number}"), on_click=pins.remove, args=(pin,))
