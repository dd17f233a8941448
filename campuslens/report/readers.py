"""What is said about a library's loans, on the page and in the report."""

from dataclasses import asdict

import pandas as pd

from campuslens.figures.layout import by_taste
from campuslens.figures.network import reader_map
from campuslens.report.document import Report, Section
from engine import library
from engine.library.evaluation import RealityCheck
from engine.library.network import LEAST_LOANS
from engine.wording import counted

TITLE = "Who reads alike?"
MAP_NOTE = "Each dot is a reader. Pale dots are borderline: many of those nearest in taste are in another group."
METHOD = (
    "Readers are described by the books, subjects, authors and title words that they borrow. The nearest in taste "
    "are joined as friends, and unlike readers who share no book as enemies. A particle swarm then finds the groups "
    "that go against the fewest of these ties, after Bai Xiaoyan's paper. Departments only describe the groups."
)


def finding(found: library.Communities, groups: pd.DataFrame, check: RealityCheck) -> list[str]:
    placed, everybody = len(found.labels), len(found.of_readers)
    ties = (
        f"The grouping goes against {check.real:.1%} of the ties between readers; with the same loans dealt out at "
        f"random, {min(check.shuffled):.1%}."
    )
    unplaced = (
        f"Not placed, but still given suggestions: {counted(everybody - placed, 'reader')} with fewer than "
        f"{LEAST_LOANS} books or nothing in common with others."
    )
    if not check.groups_are_real or found.count < 2:
        answer = f"No real groups were found among these {placed:,} readers: shuffled loans divide about as cleanly."
        ties += " So read nothing into the groups below."
    else:
        size, name = groups.loc[0, ["readers", "name"]]
        answer = f"{placed:,} readers fall into {found.count} groups. The largest, with {size:,}, is “{name}”."
        ties = f"The groups are real. {ties}"
    return [answer, f"{ties} {unplaced}" if placed < everybody else ties]


def report(found: library.Communities, groups: pd.DataFrame, check: RealityCheck) -> Report:
    layout = by_taste(found.placed.tastes, found.partition.communities, columns=4)
    chart = reader_map(found.partition, layout, groups["name"].tolist(), found.borderline, named=False)
    table = groups.drop(columns=["community", "borderline"])
    sections = [
        Section("The map", MAP_NOTE, chart),
        Section("The groups", table=table.loc[:, (table != "").any()]),
    ]
    members = library.membership(found).merge(groups[["community", "name"]], how="left")
    individuals = [Section("Each reader's group", table=members)]
    return Report(
        TITLE,
        finding(found, groups, check),
        sections,
        METHOD,
        asdict(found.settings),
        found.loans.reading,
        individuals,
    )
