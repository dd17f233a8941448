"""The tabs that a teacher reads: the tree's rules, and the factors."""

from collections.abc import Iterable

import pandas as pd

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures import charts
from engine.exams import Analysis, ExamStudy
from engine.exams.records import HANDFUL
from engine.wording import say

_MOST_RULES, _MOST_BARS = 100, 15
MAY_BE_NOISE = say("These rules have not been shown to beat guessing, and may be noise. Do not act on them.")


def _rates(
    analysis: Analysis, names: Iterable[object], rates: pd.DataFrame, overall: float, key: str, out: Canvas
) -> None:
    counts = map(analysis.phrases.count, rates["students"])
    labels = [say("{name} ({count})", name=name, count=count) for name, count in zip(names, counts, strict=True)]
    title = say("{rate}, with its 95% interval", rate=analysis.rate_name)
    interval, baseline = (rates["low"], rates["high"]), (overall, say("overall"))
    out.chart(charts.bars(labels, rates["pass_rate"], title, ".0%", interval=interval, baseline=baseline), key)


def rules(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    if len(analysis.outline.branches) == 1:
        out.write(say("The tree has no split, so there are no rules."))
        return
    if not analysis.has_finding:
        out.write(MAY_BE_NOISE, "warning")
    table, sentences = analysis.rules, analysis.rule_sentences
    with out.block(430 if len(table) > 5 else None):
        for rule in sentences if out.printed else sentences[:_MOST_RULES]:
            out.write(f"{rule.rule}.  {rule.condition}\n{rule.outcome}")
    out.caption(analysis.rules_note)
    shown = table.head(_MOST_BARS)
    names = [say("Rule {number}", number=number) for number in shown["rule"]]
    _rates(analysis, names, shown, analysis.outline.everybody.pass_rate, "rules", out)
    if not out.printed:
        wording = {
            number: f"{number}. {condition}" for number, condition in zip(table["rule"], table["if"], strict=True)
        }
        number = out.select(say("List the students of a rule"), "rule", wording)
        students = analysis.cohort.listing(analysis.places_of(number))
        out.table(students)
        out.table_download(say("This rule's students"), f"rule-{number}-students", lambda: students)
    elif out.named:
        covered = [analysis.students_of(number).iloc[:, -1:].assign(rule=number) for number in table["rule"]]
        out.table(pd.concat(covered).reset_index(allow_duplicates=True), whole=True)
    out.table_download(say("All rules"), "rules", lambda: table.assign(then=[rule.outcome for rule in sentences]))


def factors(study: ExamStudy, out: Canvas) -> None:
    analysis = study.analysis()
    if analysis.factors.empty:
        out.write(say("No column is left to explain the result."))
    elif analysis.has_too_few:
        out.write(say("There are too few students to rank the factors."))
    else:
        _ranking(analysis, out)
    if set_aside := analysis.cohort.set_aside:
        out.heading(say("Columns that are no factors"))
        columns = pd.Series(list(set_aside)).groupby(list(set_aside.values()), sort=False).agg(", ".join)
        labels: Columns = {"columns": Column(say("Columns"), wide=True), "why": say("Why")}
        out.table(columns.rename_axis("why").reset_index(name="columns"), labels, whole=True)


def _ranking(analysis: Analysis, out: Canvas) -> None:
    top, title = analysis.factors.head(12), say("Share of the uncertainty about the result that it removes")
    out.heading(say("Each factor on its own, strongest first"))
    interval = top["low"], top["high"]
    out.chart(
        charts.bars(top["factor"], top["strength"], title, ".1%", interval=interval, strong=top["beats_chance"]),
        "factors",
    )
    out.caption(say("Grey factors do no better than shuffled results. Whiskers are 95% intervals."))
    name = out.select(say("Look inside a factor"), "factor", analysis.factors["factor"].tolist(), width=420)
    rates = analysis.pass_rates(name)
    rates = rates.loc[rates["students"].nlargest(25).index.sort_values()]
    if out.printed:
        out.heading(name)
    if not out.named:  # the rate of one or two students is their own result
        rates = rates[rates["students"] >= HANDFUL]
    _rates(analysis, rates["value"], rates, 1 - analysis.cohort.concerned.mean(), "rates", out)
    out.table_download(say("All factors"), "factors", lambda: analysis.factors)
