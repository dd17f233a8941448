"""The tab from which suggestions are sent."""

import pandas as pd

from campuslens.canvas import Canvas, Columns
from campuslens.views.readers.books import READER
from engine.library import FEWEST_READERS, ReaderStudy
from engine.wording import quoted, say, say_count, together

_SHOWN_BOOKS = 3


def show(study: ReaderStudy, out: Canvas) -> None:
    answer = out.block()
    _filters(study, out)
    letters = study.mailing()
    if out.printed and len(letters) < FEWEST_READERS:
        return
    with answer:
        out.finding(_answer(study, letters))
    if out.named and len(letters):
        out.table_download(say("List to send"), "to-send", lambda: letters)
        out.table(letters, _columns(letters))
        out.hint(say("The download has a row for each reader, with every book's title, author, shelf mark and reason."))


def _filters(study: ReaderStudy, out: Canvas) -> None:
    """A choice that no longer applies stays in its list, where it can be taken out."""
    loans, chosen = study.loans(), study.spec.sending
    with out.row():
        if loans.is_dated or chosen.active_since:
            times = loans.log["time"] if loans.is_dated else pd.to_datetime(pd.Series([chosen.active_since]))
            declared = out.declared["sending.active_since"]
            out.date(declared.label, "sending.active_since", times.min(), times.max(), help=declared.help, width=160)
        names = study.groups()["name"].tolist() if study.attempt().found else []
        groups = {number: str(number) for number in chosen.group_numbers} | dict(enumerate(names, 1))
        known = [] if loans.departments is None else sorted(loans.departments.dropna().unique())
        departments = {name: name for name in (*known, *chosen.departments)}
        for name, labels in (("sending.group_numbers", groups), ("sending.departments", departments)):
            if labels:
                out.setting(name, labels=labels, placeholder=say("All"))
        out.setting("sending.books", width=140)


def _answer(study: ReaderStudy, letters: pd.DataFrame) -> list[str]:
    if letters.empty:
        return [say("No reader passes all these filters.")]
    answer = say_count(
        "Suggestions are ready for {count} reader.", "Suggestions are ready for {count:,} readers.", len(letters)
    )
    if study.spec.hide_ids:
        addresses = say("Names and emails are left out while pseudonyms are on.")
    elif "email" in letters:
        addresses = say_count(
            "{count} has an email address.", "{count:,} have an email address.", int(letters["email"].count())
        )
    else:
        addresses = say("For their email addresses, add a list of readers as a further file.")
    kept_out = study.spec.without_subjects
    subjects = say("Books about {subjects} are kept out.", subjects=quoted(kept_out)) if kept_out else None
    has_opt_outs = any(reason.id == "opted-out" for reason in study.loans().reading.unused)
    opted_out = say("Readers who opted out are not listed.") if has_opt_outs else None
    return [answer, together([addresses, opted_out, subjects])]


def _columns(letters: pd.DataFrame) -> Columns:
    called = "title" if "title_1" in letters else "book"
    books = {f"{called}_{rank}": say("Book {rank}", rank=rank) for rank in range(1, _SHOWN_BOOKS + 1)}
    return {**{name: label for name, label in READER.items() if name != "department"}, **books}
