"""Loans over time, and the subjects that are rising or falling."""

from functools import partial
from typing import Any

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns, Tab
from campuslens.figures import timeline
from engine.library import FEWEST_READERS, LEAST_TESTED, ReaderStudy, Trends, numbered
from engine.wording import quoted, say, say_count, together

_LINES, _OFFERED = 4, 500
_MEASURES = {"loans": say("Loans"), "share": say("Share")}
_TRENDS = {"rising": say("Rising"), "falling": say("Falling")}
_CHANGES: Columns = {
    "subject": say("Subject"),
    "trend": say("Trend"),
    "earlier_share": Column(say("% before"), ".2f"),
    "later_share": Column(say("% after"), ".2f"),
    "earlier_loans": say("Loans before"),
    "later_loans": say("Loans after"),
    "readers": say("Readers"),
}


def show(study: ReaderStudy, out: Canvas) -> None:
    periods, found = study.over_time(), None
    answer = out.block()
    with out.part():
        found = study.trends()
    with answer:
        out.finding(_verdict(found) if found else _busiest(periods))
    out.subtabs("over time", study, _splits(study, found))
    out.caption(_small_print(periods, len(study.loans().log)))
    if found:
        _changes(found, out)


def _splits(study: ReaderStudy, found: Trends | None) -> list[Tab]:
    """Those that the files allow. Subjects come first if any is changing."""
    loans = study.loans()
    splits = [
        ("subject", say("By subject"), "subject" in loans.books or loans.shelves not in (None, "other")),
        ("group", say("By group"), study.attempt().found is not None),
        ("department", say("By department"), loans.departments is not None),
    ]
    changing = found.changing["subject"].tolist() if found else []
    tabs = [
        Tab(by, label, partial(_split, by, changing if by == "subject" else [])) for by, label, fits in splits if fits
    ]
    tabs.insert(1 if changing else 0, Tab("all", say("All loans"), _all_loans))
    return tabs


def _busiest(periods: pd.DataFrame) -> list[str]:
    peak = periods.loc[periods["loans"].idxmax()]
    days = {"first": peak["first_day"], "last": peak["last_day"], "loans": peak["loans"]}
    answer = say("Lending was busiest from {first:%Y-%m-%d} to {last:%Y-%m-%d}, with {loans:,} loans.", **days)
    return [answer] if len(periods) > 1 and peak["readers"] >= FEWEST_READERS else []


def _verdict(found: Trends) -> list[str]:
    tested, changing = len(found.subjects), found.changing
    if not tested:
        return [say("No subject has the {least} readers that it takes to show a trend.", least=LEAST_TESTED)]
    answer = together(_clearest(row) for _, row in changing.drop_duplicates("trend").iterrows())
    evidence = say_count(
        "{count} subject has the {least} readers that it takes to tell.",
        "{count:,} subjects have the {least} readers that it takes to tell.",
        tested,
        least=LEAST_TESTED,
    )
    changed = say_count(
        "{count} has changed by more than chance.", "{count:,} have changed by more than chance.", len(changing)
    )
    windows = say(
        "This compares {earlier.first:%Y-%m-%d} to {earlier.last:%Y-%m-%d} with {later.first:%Y-%m-%d} to "
        "{later.last:%Y-%m-%d}.",
        **found._asdict(),
    )
    seasons = None if found.like_seasons else say("With under 15 months of loans, a change may only be the season.")
    return [
        answer or say("No subject is rising or falling by more than chance."),
        together([evidence, changed if len(changing) else None, windows, seasons]),
    ]


def _clearest(row: pd.Series) -> str:
    facts = {"subject": quoted([row["subject"]]), "before": row["earlier_share"], "after": row["later_share"]}
    facts["digits"] = 1 if min(facts["before"], facts["after"]) >= 0.005 else 2
    if row["trend"] == "rising":
        return say("{subject} is rising: from {before:.{digits}%} to {after:.{digits}%} of the loans.", **facts)
    return say("{subject} is falling: from {before:.{digits}%} to {after:.{digits}%} of the loans.", **facts)


def _all_loans(study: ReaderStudy, out: Canvas) -> None:
    periods = study.over_time()
    out.chart(timeline.totals(periods.assign(loans=_safe(periods, "loans", out))), "loans over time")
    out.table_download(say("Loans over time"), "loans-over-time", lambda: periods)


def _split(by: str, changing: list[str], study: ReaderStudy, out: Canvas) -> None:
    periods = study.over_time()
    steps = {"subject": study.subjects_over_time, "group": study.groups_over_time}
    table, key = steps.get(by, study.departments_over_time)(), "community" if by == "group" else by
    largest = table.groupby(key)["loans"].sum().nlargest(_OFFERED).index.tolist()
    names: dict[Any, str] = {each: each for each in (*changing, *largest)}
    if by == "group":
        names = study.groups()["name"][largest].to_dict()
    with out.row():
        chosen = out.several(say("Lines to draw"), f"lines {by}", names, (changing or largest)[:_LINES])
        as_share = (
            out.switch(say("Measure"), f"measure {by}", _MEASURES, default="share" if changing else "loans") == "share"
        )
    rows = table[table[key].isin(chosen)]
    values = rows.assign(value=_safe(rows, "share" if as_share else "loans", out)).set_index(["period", key])["value"]
    grid = values.unstack(fill_value=0).reindex(index=periods["period"], columns=list(chosen), fill_value=0)
    if as_share:
        grid = grid.mask(~grid.index.to_series().isin(table["period"]), axis="index")
    out.chart(timeline.lines(periods, grid, names, as_share), f"{by} over time")
    if rows["readers"].lt(FEWEST_READERS).any():
        out.caption(say("A report leaves out points that rest on fewer than {fewest} readers.", fewest=FEWEST_READERS))
    whole = numbered(table, study.groups()) if by == "group" else table
    out.table_download(say("Loans over time"), f"loans-by-{by}", lambda: whole)


def _safe(rows: pd.DataFrame, measure: str, out: Canvas) -> pd.Series:
    """A report leaves out what only a few readers did."""
    return rows[measure].mask(rows["readers"].between(1, FEWEST_READERS - 1) & out.printed)


def _small_print(periods: pd.DataFrame, loans: int) -> str:
    drawn = int(periods["loans"].sum())
    counted = say(
        "{drawn:,} loans from {first:%Y-%m-%d} to {last:%Y-%m-%d}, with repeats and those of accounts set aside.",
        drawn=drawn,
        first=periods["first_day"].iloc[0],
        last=periods["last_day"].iloc[-1],
    )
    undated = say_count(
        "{count} more has no date, or one far from the rest.",
        "{count:,} more have no date, or one far from the rest.",
        loans - drawn,
    )
    partly = say("A ring or a hatched bar is a period that the loans cover only in part.")
    return together([counted, undated if loans > drawn else None, None if periods["whole"].all() else partly])


def _changes(found: Trends, out: Canvas) -> None:
    if len(changing := found.changing):
        out.heading(say("Rising and falling"))
        percentages = 100 * changing[["earlier_share", "later_share"]]
        out.table(changing.assign(trend=changing["trend"].map(_TRENDS), **percentages), _CHANGES)
        out.caption(say("Shares are of the loans whose subject is known. A book counts under each of its subjects."))
    if len(found.subjects):
        out.table_download(say("Every subject's trend"), "trends", lambda: found.subjects)
