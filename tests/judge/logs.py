"""Made-up logs, and reading one as a user who takes every suggestion."""

import numpy as np
import pandas as pd

from engine import InputError, judge
from tests.support import file


def made_up_log():
    """Twelve students fail a few times at most of ten problems, and then solve them."""
    rng = np.random.default_rng(0)
    rows = [
        (str(2023001000 + user), str(1001 + problem), attempt == 0)
        for problem in range(10)
        for user in range(12)
        if rng.random() < 0.8
        for attempt in range(rng.integers(0, 3), -1, -1)
    ]
    log = pd.DataFrame(rows, columns=["user", "problem", "solved"])
    return log.assign(time=pd.date_range("2024-03-01", periods=len(log), freq="61min"))


def words(log, solved, failed):
    return log["solved"].map({True: solved, False: failed})


def csv(header=True, **columns):
    return pd.DataFrame(columns).to_csv(index=False, header=header)


def named(text, name):
    upload = file(text)
    upload.name = name
    return upload


def answered(source, **options):
    """The log, and the options that were asked for."""
    asked = []
    while True:
        try:
            return judge.read_submissions(source, **options), asked
        except InputError as error:
            if error.question is None or error.question.option in asked:
                raise
            asked.append(error.question.option)
            options[error.question.option] = error.question.likeliest
