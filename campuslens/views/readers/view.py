"""The Readers page's files, settings, answer and tabs."""

from campuslens.canvas import Canvas, Intake, Slot, Tab, View
from campuslens.views.readers import CARD, books, collection, groups, methods, sending
from campuslens.views.readers.groups import DrawnReaders
from engine import library
from engine.wording import say

_METHOD = say(
    "Readers are described by the books, subjects, authors and title words that they borrow. The nearest in taste "
    "are joined as friends, and unlike readers who share no book as enemies. A particle swarm then finds the groups "
    "that go against the fewest of these ties, after Bai Xiaoyan's paper. Departments only describe the groups. "
    "A subject is rising or falling if its share of the loans differs between two windows by more than its readers' "
    "own variation explains, throughout them, and allowing for the number of subjects. "
    "A report says nothing of a group or a title that rests on fewer than {fewest} readers.",
    fewest=library.FEWEST_READERS,
)
_TABS = (
    Tab("map", say("Map"), groups.the_map),
    Tab("group", say("A group"), books.a_group),
    Tab("reader", say("A reader"), books.a_reader),
    Tab("collection", say("The collection"), collection.show),
    Tab("send", say("To send"), sending.show),
    Tab("comparison", say("Compare methods"), methods.compare_methods),
)
_WITHOUT_GROUPS = [tab for tab in _TABS if tab.id in ("reader", "collection", "send")]


def _controls(loans: library.Loans | None, out: Canvas) -> None:
    by_number = ["sending.group_numbers", "lines group"]
    out.setting("grouping.groups", labels=library.GROUP_CHOICES, kind="slider", resets=by_number)
    out.setting("hide_ids", resets=["reader", "find"])
    subjects = [*out.get("without_subjects", ()), *(loans.common_subjects if loans else ())]
    declared = out.declared["without_subjects"]
    out.several(
        declared.label,
        "without_subjects",
        list(dict.fromkeys(subjects)),
        help=declared.help,
        placeholder=say("None"),
        accept_new_options=True,
    )
    with out.fold(say("Expert settings"), "expert"):
        out.setting("grouping.seed", resets=by_number)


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
            say("Titles, subjects and copies by book id; or departments, names, emails and opt-outs by reader id."),
        ),
        hidden_by="hide_ids",
    ),
    _controls,
    _answer,
    tabs=lambda study: _TABS if study.attempt().found else _WITHOUT_GROUPS,
    method=lambda study: _METHOD,
)
