"""What the exam analysis says, in sentences that can be recounted from the file."""

import pandas as pd

from engine.exams.coding import ENOUGH_TO_JUDGE, number_text
from engine.exams.overview.differences import FEWEST
from engine.exams.overview.marks import Overview
from engine.exams.overview.paper import Paper
from engine.exams.phrases import decimals_apart, percent
from engine.tables.words import plain, words
from engine.wording import quoted, say, say_count, together

_MOST_NAMED = 3
_GOOD_RELIABILITY, _FAIR_RELIABILITY = 0.8, 0.7


def mark_text(overview: Overview, value: float) -> str:
    """A mean or a spread, with as many decimals as its scale needs."""
    return f"{value:.{overview.decimals}f}"


def rate_name(overview: Overview) -> str:
    if overview.sitting.outcome.is_pass_or_fail:
        return say("Pass rate")
    return say("Share not {concerns}", concerns=_concerns(overview))


def _concerns(overview: Overview) -> str:
    return together((quoted([each]) for each in overview.sitting.outcome.concerns), say(" or "))


def summary(overview: Overview) -> str:
    return together([_attendance(overview), _passes(overview), _mean(overview)])


def _attendance(overview: Overview) -> str:
    rows, sat, absent = overview.sitting.rows, overview.everybody["students"], overview.everybody["absent"]
    if not rows["person"].is_unique:
        students = rows.loc[overview.sitting.sat, "person"].nunique()
        results = say_count(
            "There are {results:,} results of {count} student.",
            "There are {results:,} results of {count:,} students.",
            students,
            results=sat,
        )
        others = say_count("{count} more row has no result.", "{count:,} more rows have no result.", absent)
        return together([results, others if absent else None])
    if not absent:
        return say_count("{count} student sat.", "All {count:,} students have a result.", sat)
    facts = {"sat": sat, "listed": sat + absent}
    if rows["noted"].dropna().map(plain).isin(words("result_absent")).sum() == absent:
        return say_count(
            "{sat:,} of {listed:,} students sat, and {count} was absent.",
            "{sat:,} of {listed:,} students sat, and {count:,} were absent.",
            absent,
            **facts,
        )
    return say_count(
        "{sat:,} of {listed:,} students sat, and {count} was absent or has no result.",
        "{sat:,} of {listed:,} students sat, and {count:,} were absent or have no result.",
        absent,
        **facts,
    )


def _mean(overview: Overview) -> str | None:
    if not overview.has_marks:
        return None
    mean, out_of = mark_text(overview, overview.everybody["mean"]), overview.sitting.outcome.out_of
    if out_of:
        return say("The mean was {mean} out of {most}.", mean=mean, most=number_text(out_of))
    return say("The mean was {mean}.", mean=mean)


def _passes(overview: Overview) -> str:
    everybody = overview.everybody
    facts = {"passed": everybody["passed"], "rate": percent(everybody["pass_rate"], 1)}
    if overview.sitting.outcome.is_pass_or_fail:
        return say("{passed:,} passed ({rate}).", **facts)
    return say("{passed:,} had a result other than {concerns} ({rate}).", concerns=_concerns(overview), **facts)


def small_print(overview: Overview) -> str:
    """What could make a reader's own count differ."""
    rows, outcome = overview.sitting.rows[overview.sitting.sat], overview.sitting.outcome
    if not overview.has_marks:
        return ""
    in_words, zeros = int(rows["mark"].isna().sum()), int((rows["mark"] == 0).sum())
    above = int((rows["mark"] > outcome.out_of).sum()) if outcome.out_of else 0
    notes = {
        say_count(
            "{count} result in words counts in the pass rate only.",
            "{count:,} results in words count in the pass rate only.",
            in_words,
        ): in_words,
        say_count("{count} mark of 0 is counted.", "{count:,} marks of 0 are counted.", zeros): zeros,
        say_count("{count} mark is above the maximum.", "{count:,} marks are above the maximum.", above): above,
    }
    return together(note for note, count in notes.items() if count)


def differences(overview: Overview, kind: str) -> str:
    """Whether any class, term or course differs from the others by more than chance."""
    comparison = overview.comparisons[kind]
    if comparison.tests.empty:
        return say("There are too few students to compare: it takes {least} on each side.", least=FEWEST)
    found = comparison.differences
    if found.empty and comparison.spread:
        return _spread(overview, kind)
    if found.empty:
        return {
            "group": say("The differences between the classes could be chance."),
            "term": say("The differences between the terms could be chance."),
            "course": say("The differences between the courses could be chance."),
        }[kind]
    names = found["group"].unique()
    sat = comparison.table.loc[comparison.table["students"] > 0, "group"]
    sentences: list[str] = []
    for name in names[:_MOST_NAMED]:
        facts = {"name": quoted([name]), "other": quoted(sat[sat != name])}
        sentences.append(
            say("{name} differs from {other} by more than chance.", **facts)
            if len(sat) == 2
            else say("{name} differs from the others by more than chance.", **facts)
        )
        sentences += [_gap(overview, test) for _, test in found[found["group"] == name].sort_index().iterrows()]
    more = names[_MOST_NAMED:]
    others = say_count("So does {names}.", "So do {count:,} more: {names}.", len(more), names=quoted(more, 5))
    return together([*sentences, others if len(more) else None])


def _spread(overview: Overview, kind: str) -> str:
    comparison = overview.comparisons[kind]
    measure = comparison.spread[0]
    ranked = comparison.tests[comparison.tests["measure"] == measure].sort_values("own", kind="stable")
    ends = ranked.iloc[[0, -1]]
    low, high = (mark_text(overview, own) if measure == "mean" else percent(own) for own in ends["own"])
    lowest, highest = (quoted([name]) for name in ends["group"])
    differ = {
        "group": say("The classes differ by more than chance, though none stands out alone."),
        "term": say("The terms differ by more than chance, though none stands out alone."),
        "course": say("The courses differ by more than chance, though none stands out alone."),
    }
    extent = say(
        "{measure}: from {low} in {lowest} to {high} in {highest}.",
        measure=say("Mean") if measure == "mean" else rate_name(overview),
        low=low,
        lowest=lowest,
        high=high,
        highest=highest,
    )
    return together([differ[kind], extent])


def unplaced(overview: Overview, kind: str) -> str | None:
    """Why the groups do not add up to everybody."""
    sitting = overview.sitting
    if not (count := int(sitting.groups.loc[sitting.sat, kind].isna().sum())):
        return None
    return say_count(
        "{count} result has a blank for {column}, and counts only under Everybody.",
        "{count:,} results have a blank for {column}, and count only under Everybody.",
        count,
        column=quoted([sitting.headers[kind]]),
    )


def _gap(overview: Overview, test: pd.Series) -> str:
    if test["measure"] == "mean":
        own, others = (mark_text(overview, test[side]) for side in ("own", "others"))
        return say("Its mean is {own}, against {others}.", own=own, others=others)
    own, others = (percent(test[side], decimals_apart(test["own"], test["others"])) for side in ("own", "others"))
    if overview.sitting.outcome.is_pass_or_fail:
        return say("Its pass rate is {own}, against {others}.", own=own, others=others)
    return say(
        "Its share not {concerns} is {own}, against {others}.", concerns=_concerns(overview), own=own, others=others
    )


def paper_summary(paper: Paper) -> str:
    if paper.students < ENOUGH_TO_JUDGE:
        verdict = say(
            "With fewer than {least} students these figures are rough, so no question is singled out.",
            least=ENOUGH_TO_JUDGE,
        )
    elif paper.doubts:
        verdict = say_count(
            "{count} of {questions:,} questions is worth a second look.",
            "{count:,} of {questions:,} questions are worth a second look.",
            len(paper.doubts),
            questions=len(paper.questions),
        )
    else:
        verdict = say("No question needs a second look.")
    return together([verdict, _reliability(paper)])


def _reliability(paper: Paper) -> str:
    if paper.reliability is None or paper.students < FEWEST:
        return say("Reliability takes two questions, and {least} students whose totals differ.", least=FEWEST)
    alpha = round(paper.reliability, 2)
    if paper.students < ENOUGH_TO_JUDGE:
        return say("The paper's reliability (Cronbach's alpha) is {alpha:.2f}.", alpha=alpha)
    if alpha >= _GOOD_RELIABILITY:
        return say("The paper's reliability is good: Cronbach's alpha is {alpha:.2f}.", alpha=alpha)
    if alpha >= _FAIR_RELIABILITY:
        return say("The paper's reliability is acceptable: Cronbach's alpha is {alpha:.2f}.", alpha=alpha)
    return say(
        "The paper's reliability is low: Cronbach's alpha is {alpha:.2f}, where {fair} is usually asked for.",
        alpha=alpha,
        fair=_FAIR_RELIABILITY,
    )


def paper_basis(paper: Paper) -> str:
    counted = say_count(
        "That is for {count} student, with a blank taken as 0.",
        "That is for {count:,} students, with a blank taken as 0.",
        paper.students,
    )
    overall = say(
        "The whole paper has a difficulty of {difficulty:.2f} and a discrimination of {discrimination:.2f}.",
        difficulty=paper.overall("difficulty"),
        discrimination=paper.overall("discrimination"),
    )
    left_out = say_count(
        "{count} more has a result and no marks by question.",
        "{count:,} more have a result and no marks by question.",
        paper.left_out,
    )
    return together([overall, counted, left_out if paper.left_out else None])


def assumption(paper: Paper) -> str:
    if not paper.assumed:
        return ""
    return say(
        "The file gives no maximum for {questions}, so the best mark stands for it. The paper is then out of {total}.",
        questions=quoted(paper.assumed, 4),
        total=number_text(paper.out_of),
    )
