"""Counts in words. Each sentence is there for students and for results, and for failing and for other concerns."""

from dataclasses import dataclass
from typing import Self

from engine.exams.cohort import Cohort
from engine.wording import quoted, say, say_count, together


@dataclass(frozen=True)
class Phrases:
    """`concerns` names the results to watch for, and is None where that is simply failing."""

    of_students: bool
    concerns: str | None

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        concerns = together((quoted([each]) for each in sorted(cohort.outcome.concerns)), say(" or "))
        return cls(cohort.rows_are_students, None if cohort.is_pass_or_fail else concerns)

    def count(self, rows: int) -> str:
        """
        >>> Phrases(of_students=False, concerns=None).count(1200)
        '1,200 results'
        """
        if self.of_students:
            return say_count("{count} student", "{count:,} students", rows)
        return say_count("{count} result", "{count:,} results", rows)

    def everybody(self) -> str:
        return say("All students") if self.of_students else say("All results")

    def rate_name(self) -> str:
        if self.concerns:
            return say("Share with a result other than {concerns}", concerns=self.concerns)
        return say("Pass rate")

    def share(self, concerned: int, rows: int) -> str:
        """For a box of the tree, under its count."""
        facts = {"concerned": concerned, "rate": percent(concerned / rows)}
        if self.concerns:
            return say("{concerned:,} ({rate}) {concerns}", concerns=self.concerns, **facts)
        return say("{concerned:,} ({rate}) failed", **facts)

    def tally(self, concerned: int, rows: int, decimals: int = 0) -> str:
        """
        >>> Phrases(of_students=True, concerns=None).tally(23, 26)
        '23 of 26 students failed (88%).'
        """
        facts = {"concerned": concerned, "rate": percent(concerned / rows, decimals), "concerns": self.concerns}
        if self.of_students and self.concerns:
            return say_count(
                "{concerned} of {count} student had the result {concerns} ({rate}).",
                "{concerned:,} of {count:,} students had the result {concerns} ({rate}).",
                rows,
                **facts,
            )
        if self.of_students:
            return say_count(
                "{concerned} of {count} student failed ({rate}).",
                "{concerned:,} of {count:,} students failed ({rate}).",
                rows,
                **facts,
            )
        if self.concerns:
            return say_count(
                "{concerned} of {count} result was {concerns} ({rate}).",
                "{concerned:,} of {count:,} results were {concerns} ({rate}).",
                rows,
                **facts,
            )
        return say_count(
            "{concerned} of {count} result was a fail ({rate}).",
            "{concerned:,} of {count:,} results were fails ({rate}).",
            rows,
            **facts,
        )

    def contrast(self, condition: str, concerned: int, rows: int, others_rate: float) -> str:
        decimals = decimals_apart(concerned / rows, others_rate)
        rate, others = percent(concerned / rows, decimals), percent(others_rate, decimals)
        facts = {"condition": condition, "concerned": concerned, "rows": rows, "rate": rate, "others": others}
        if self.of_students:
            return say(
                "This was more common where {condition}: {concerned:,} of those {rows:,} students ({rate}), "
                "against {others} of the others.",
                **facts,
            )
        return say(
            "This was more common where {condition}: {concerned:,} of those {rows:,} results ({rate}), "
            "against {others} of the others.",
            **facts,
        )

    def flagging(self, flagged: int, rows: int, caught: int, concerned: int) -> str:
        """How the tree did on unseen students."""
        facts = {"flagged": flagged, "rows": rows, "caught": caught, "concerned": concerned, "concerns": self.concerns}
        if self.of_students and self.concerns:
            return say(
                "Tested on students it had not seen, the tree flagged {flagged:,} of {rows:,}, among them "
                "{caught:,} of the {concerned:,} who had the result {concerns}.",
                **facts,
            )
        if self.of_students:
            return say(
                "Tested on students it had not seen, the tree flagged {flagged:,} of {rows:,}, among them "
                "{caught:,} of the {concerned:,} who failed.",
                **facts,
            )
        if self.concerns:
            return say(
                "Tested on students it had not seen, the tree flagged {flagged:,} of {rows:,} results, among them "
                "{caught:,} of the {concerned:,} that were {concerns}.",
                **facts,
            )
        return say(
            "Tested on students it had not seen, the tree flagged {flagged:,} of {rows:,} results, among them "
            "{caught:,} of the {concerned:,} fails.",
            **facts,
        )

    def risk(self, rate: float) -> str:
        """What a student's risk is, and from where it is flagged."""
        if self.concerns:
            return say(
                "Risk is the chance of the result {concerns}, and is flagged above the past rate of {rate}.",
                concerns=self.concerns,
                rate=percent(rate),
            )
        return say("Risk is the chance of failing, and is flagged above the past rate of {rate}.", rate=percent(rate))


def percent(share: float, decimals: int = 0) -> str:
    """With more decimals where rounding would say "none" or "all" of some.

    >>> percent(0.25), percent(399 / 400), percent(1.0)
    ('25%', '99.8%', '100%')
    """
    while 0 < share < 1 and round(100 * share, decimals) in (0, 100):
        decimals += 1
    return f"{share:.{decimals}%}"


def decimals_apart(first: float, second: float) -> int:
    """How many decimals it takes for two shares that differ to read differently.

    >>> decimals_apart(0.223, 0.218), decimals_apart(0.5, 0.5)
    (1, 0)
    """
    return next((places for places in range(6) if f"{first:.{places}%}" != f"{second:.{places}%}"), 0)
