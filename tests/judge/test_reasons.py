"""Every reason is counted again from the rows of the log."""

import re

import numpy as np
import pandas as pd
import pytest

from engine import judge
from tests.support import log_of, sample


class Recount:
    """Checks a reason against a log and a list of problems, by pandas alone."""

    def __init__(self, rows, facts):
        self.rows, self.facts = rows, facts
        self.solves = rows[rows["verdict"] == "AC"].drop_duplicates(["user", "problem"]).reset_index(drop=True)
        self.when = self.solves.reset_index().pivot(index="user", columns="problem", values="index")
        self.when = self.when.reindex(index=[*rows["user"].unique(), "new"], columns=facts.index)
        self.ids = dict(zip(facts.index + " “" + facts["title"] + "”", facts.index, strict=True))

    def kind(self, row):
        for name, pattern in self.PATTERNS.items():
            if found := re.fullmatch(pattern, row.reason):
                told = {key: int(text) if text.isdigit() else text for key, text in found.groupdict().items()}
                if "source" in told:
                    told["source"] = self.ids[told["source"]]
                    assert pd.notna(self.when.loc[row.user, told["source"]])
                assert getattr(self, name)(row, **told), row
                return name
        raise AssertionError(row.reason)

    PATTERNS = {  # noqa: RUF012
        "unfinished": r"Already tried, and not yet solved",
        "first": r"Among the first five solves of (?P<some>\d+) students",
        "went_on": r"(?P<some>\d+) of the (?P<among>\d+) students who solved (?P<source>.+) went on to this",
        "also": r"(?P<some>\d+) of the (?P<among>\d+) students who solved (?P<source>.+) also solved this",
        "week": r"Solved by (?P<some>\d+) students in the log's last 7 days",
        "step": r"Same topic as (?P<source>.+) \((?P<topic>.+)\), and a step up from (?P<low>\d+) to (?P<high>\d+)",
        "twin": r"Same topic \((?P<topic>.+)\) and rating \((?P<rating>\d+)\) as (?P<source>.+)",
        "topic": r"Same topic as (?P<source>.+) \((?P<topic>.+)\)",
        "rating": r"Same rating as (?P<source>.+) \((?P<rating>\d+)\)",
        "near": r"Numbered just (?P<side>after|before) (?P<source>.+)",
        "solved": r"Solved by (?P<some>\d+) students so far",
        "practice": r"Practice in (?P<topic>.+)",
    }

    def unfinished(self, row):
        mine = self.rows[(self.rows["user"] == row.user) & (self.rows["problem"] == row.problem)]
        return len(mine) and "AC" not in set(mine["verdict"])

    def first(self, row, some):
        return some == (self.solves.groupby("user").head(5)["problem"] == row.problem).sum() >= 3

    def went_on(self, row, some, among, source):
        later = self.when[row.problem] > self.when[source]
        return (some, among) == (later.sum(), self.when[source].count()) and some >= max(3, 0.15 * among)

    def also(self, row, some, among, source):
        both = self.when[[row.problem, source]].dropna()
        return (some, among) == (len(both), self.when[source].count()) and some >= max(3, 0.3 * among)

    def week(self, row, some):
        first_day = self.rows["time"].max().normalize() - pd.Timedelta(days=6)
        return some == (self.solves.loc[self.solves["time"] >= first_day, "problem"] == row.problem).sum() >= 3

    def step(self, row, source, topic, low, high):
        ratings = self.facts["rating"][[source, row.problem]].tolist()
        return self.topic(row, source, topic) and ratings == [low, high] and low < high

    def twin(self, row, source, topic, rating):
        return self.topic(row, source, topic) and self.rating(row, source, rating)

    def topic(self, row, source, topic):
        return topic in self.facts["tags"][source].split("; ") and self.practice(row, topic)

    def rating(self, row, source, rating):
        return self.facts["rating"][[source, row.problem]].tolist() == [rating, rating]

    def near(self, row, side, source):
        ahead = self.facts.index.get_loc(row.problem) - self.facts.index.get_loc(source)
        return 0 < (ahead if side == "after" else -ahead) <= 4

    def solved(self, row, some):
        return some == self.when[row.problem].count() >= 3

    def practice(self, row, topic):
        return topic in self.facts["tags"][row.problem].split("; ")


@pytest.fixture(scope="module")
def rows():
    attempts = judge.read_submissions(sample("submissions")).attempts
    columns = {"user": attempts.users, "problem": attempts.problems, "time": attempts.times}
    whole = pd.DataFrame(columns).astype({"user": "str", "problem": "str"})
    whole["verdict"] = np.where(attempts.accepted, "AC", "WA")
    return whole[whole["user"].isin(attempts.users.categories[::4])].reset_index(drop=True)


def test_every_kind_of_reason_is_true_and_rests_on_three_students_or_on_none(rows):
    rng, ids = np.random.default_rng(0), pd.Index(sorted({*rows["problem"], "zz-1"}), name="problem")
    tags = ["; ".join(rng.choice(list("abcdefghijkl"), 2, replace=False)) for _ in ids]
    facts = pd.DataFrame(
        {"title": "Task, " + ids.str.upper(), "tags": tags, "rating": rng.integers(8, 20, len(ids)) * 100}, ids
    )
    recommender = judge.fit(judge.read_submissions(rows, details=facts.reset_index()))
    students = [*rows["user"].unique()[:60], "new"]
    usual = recommender.for_students(students)
    unusual = recommender.for_students(students, 4, lambda some: rng.random((len(some), len(ids))) < 0.01)
    recount = Recount(rows, facts)
    assert {recount.kind(row) for row in pd.concat([usual, unusual]).itertuples()} == set(Recount.PATTERNS)


def test_one_follower_in_many_is_no_reason():
    log = log_of({**dict.fromkeys(range(30), "mp"), "keen": "mpz"})
    assert set(judge.recommend(log, k=1)["reason"]) == {"Numbered just after p"}


def test_without_dates_lately_means_the_last_solves():
    early = [(f"u{each}", f"p{each}-{step}") for each in range(40) for step in range(3)]
    log = pd.DataFrame([*early, *((f"u{each}", "hot") for each in range(12))], columns=["user", "problem"])
    recommender = judge.fit(log)
    (reason,) = recommender.for_students(["u39"], 1, lambda _: recommender.problems == "hot")["reason"]
    assert reason == "Solved by 12 students in the log's last 26 solves"
