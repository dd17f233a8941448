"""Choosing which columns are factors, and regrouping their values."""

from campuslens.canvas import Canvas
from engine.exams import Cohort
from engine.exams.coding import Factor
from engine.wording import quoted, say

_MOST_REASONS = 12
_NEVER_FACTORS = ("student", "name", "empty")


def factor_controls(cohort: Cohort, out: Canvas) -> None:
    dropped, kept = out.get(("drop",), ()), out.get(("keep",), ())
    automatic = {name: reason for name, reason in cohort.set_aside.items() if name not in dropped}
    with out.fold(say("Factors"), "factors"):
        out.caption(say("{used:,} used, {aside:,} set aside.", used=len(cohort.factors), aside=len(cohort.set_aside)))
        for reason in list(dict.fromkeys(automatic.values()))[:_MOST_REASONS]:
            names = quoted(name for name, own in automatic.items() if own == reason)
            out.caption(say("{columns}: {reason}.", columns=names, reason=reason))
        if optional := [*kept, *(name for name in automatic if cohort.reasons[name].id not in _NEVER_FACTORS)]:
            out.several(say("Use after all"), ("keep",), optional)
        usable = [*dropped, *(name for name in (*cohort.factors, *cohort.parts) if name not in kept)]
        note = say("For example, marks that are not known early enough to act on.")
        out.several(say("Leave out"), ("drop",), usable, help=note)
        note = say("Cut numbers into bands, or merge answers.")
        if name := out.select(say("Regroup a factor"), "regroup", list(cohort.factors), placeholder="", help=note):
            factor = cohort.factors[name]
            _bands(factor, out) if factor.answers is None else _merges(factor, list(factor.answers), out)


def _bands(factor: Factor, out: Canvas) -> None:
    if not out.numbers(say("Cut into bands at"), ("bands", factor.name), placeholder="4, 8"):
        out.button(say("These numbers are codes"), {("categories", factor.name): True})


def _merges(factor: Factor, answers: list[str], out: Canvas) -> None:
    picks = f"merging {factor.name}"
    chosen = out.several(say("Answers to merge"), picks, answers)
    merged = {**factor.merged, **dict.fromkeys(chosen, " / ".join(chosen))}
    out.button(say("Merge"), {("merge", factor.name): merged, picks: None}, disabled=len(chosen) < 2)
    if factor.merged:
        out.button(say("Separate them again"), {("merge", factor.name): None})
    elif any(answer.strip("-.,").replace(".", "").isdigit() for answer in answers):
        out.button(say("These numbers are amounts"), {("categories", factor.name): False})
