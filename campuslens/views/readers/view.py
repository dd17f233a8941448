"""The Readers page's files, settings, answer and tabs."""

from campuslens.canvas import Canvas, Intake, Slot, Tab, View
from campuslens.views.readers import CARD, books, groups, methods
from campuslens.views.readers.groups import DrawnReaders
from engine import library
from engine.wording import say

_METHOD = say(
    "Readers are described by the books, subjects, authors and title words that they borrow. The nearest in taste "
    "are joined as friends, and unlike readers who share no book as enemies. A particle swarm then finds the groups "
    "that go against the fewest of these ties, after Bai Xiaoyan's paper. Departments only describe the groups. "
    "Nothing is said of a group that rests on fewer than {fewest} readers.",
    fewest=library.FEWEST_READERS,
)
_A_READER = Tab("reader", say("A reader"), books.a_reader)
_TABS = (
    Tab("map", say("Map"), groups.the_map),
    Tab("group", say("A group"), books.a_group),
    _A_READER,
    Tab("comparison", say("Compare methods"), methods.compare_methods),
)


def _controls(loans: object, out: Canvas) -> None:
    out.setting("grouping.groups", labels=library.GROUP_CHOICES, kind="slider")
    with out.fold(say("Expert settings"), "expert"):
        out.setting("grouping.seed")


def _answer(study: DrawnReaders, out: Canvas) -> None:
    found, why_not = study.attempt()
    if found:
        out.finding(library.finding(found, study.groups(), study.check()))
    else:
        out.finding(
            [why_not, say("Readers can still be given suggestions, though with so little to go on they are weak.")]
        )


VIEW = View(
    CARD,
    DrawnReaders,
    library.ReaderSpec,
    Intake(
        "inputs",
        "loans",
        Slot(say("Loans"), say("A row for each loan: reader and book, and if you have them date, title and subject.")),
        Slot(
            say("Catalogue or reader list (optional)"),
            say("Titles and subjects by book id, or departments by reader id."),
        ),
    ),
    _controls,
    _answer,
    tabs=lambda study: _TABS if study.attempt().found else [_A_READER],
    method=lambda study: _METHOD,
)
