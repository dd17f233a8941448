"""What a reading of loans says of them as a whole."""

import numpy as np
import pandas as pd

from engine.ranking.histories import Histories
from engine.tables import Reading, Reason
from engine.wording import Message, say, say_count


def sum_up(reading: Reading, log: pd.DataFrame, people: Histories, hubs: np.ndarray) -> None:
    """Finish the reading: the headline, the repeats, and the accounts that are set aside."""
    of_hubs = int(hubs[log["reader"].cat.codes].sum())
    used = len(log) - of_hubs
    reading.headline = _headline(used, int((people.popularity > 0).sum()), int((people.lengths > 0).sum()))
    if repeats := used - len(people.events):
        reading.notes.append(
            say_count(
                "{count} loan repeats a reader's earlier loan of a book, and counts once for groups and suggestions.",
                "{count:,} loans repeat a reader's earlier loan of a book, and count once for groups and suggestions.",
                repeats,
            )
        )
    if of_hubs:
        reading.count(Reason("not-a-person", say("loans of accounts that are not one person")), of_hubs)
        who = Reason("not-a-person", say("Accounts that are not one person (anonymised or inter-library loans?)"))
        reading.people[who] = tuple(people.users[hubs])


def _headline(loans: int, books: int, readers: int) -> Message:
    if loans == 1:
        return say("1 loan of 1 book by 1 reader")
    if books == 1:
        return say_count(
            "{loans:,} loans of 1 book by {count} reader",
            "{loans:,} loans of 1 book by {count:,} readers",
            readers,
            loans=loans,
        )
    return say_count(
        "{loans:,} loans of {books:,} books by {count} reader",
        "{loans:,} loans of {books:,} books by {count:,} readers",
        readers,
        loans=loans,
        books=books,
    )
