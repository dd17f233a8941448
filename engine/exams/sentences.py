"""What an analysis says about the class: its finding or why there is none, the evidence, and the rules."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.exams.columns import label_of, log_extent
from engine.exams.conditions import described
from engine.exams.headline import LEAST_STUDENTS
from engine.exams.outline import Branch
from engine.exams.phrases import decimals_apart, percent
from engine.exams.records import HANDFUL
from engine.exams.timing import just_before, late_columns
from engine.wording import quoted, say, say_count, together

if TYPE_CHECKING:
    from engine.exams.explanation import Explanation


class RuleSentence(NamedTuple):
    """A rule in two lines, each ready to print. `verdict` is an id."""

    rule: int
    condition: str
    outcome: str
    verdict: str


def finding(study: "Explanation") -> str:
    concerned = study.records.concerned
    if not concerned.any():
        return _all_passed(study)
    overall = study.phrases.tally(int(concerned.sum()), len(concerned))
    people = say_count(
        "The results are from {count} student.", "The results are from {count:,} students.", study.students
    )
    answer = _pattern(study, study.headline) if study.headline else _why_none(study)
    return together(
        [
            overall,
            None if study.cohort.rows_are_students else people,
            answer,
            _parts(study),
            _late(study),
            _nearly_late(study),
            log_extent(study.cohort),
        ]
    )


def _all_passed(study: "Explanation") -> str:
    passed = say_count("The {count} student passed.", "All {count:,} students passed.", study.students)
    if study.pass_mark is None:
        return together(
            [passed, say("To see what goes with doing well, choose the lower results as those of concern.")]
        )
    return together([passed, say("To see what goes with doing well, set a stricter pass mark.")])


def _pattern(study: "Explanation", group: Branch) -> str:
    everybody = study.outline.everybody
    others_rate = (everybody.concerned - group.concerned) / (everybody.students - group.students)
    where = described(each._replace(factor=label_of(study.cohort, name)) for name, each in group.conditions.items())
    contrast = study.phrases.contrast(where, group.concerned, group.students, others_rate)
    values = study.records.values[list(group.conditions)].iloc[study.trainer.rows]
    blanks = int(values.isna().any(axis="columns").sum())
    among_others = say("The others include {blanks:,} with a blank there.", blanks=blanks)
    return together([_training_set(study), contrast, among_others if blanks else None])


def _training_set(study: "Explanation") -> str | None:
    if not study.has_training_set:
        return None
    everybody = study.outline.everybody
    return together(
        [
            say("The counts that follow are of the training set."),
            study.phrases.tally(everybody.concerned, everybody.students),
        ]
    )


def _why_none(study: "Explanation") -> str:
    if not len(study.cohort.values.columns):
        return say("No column is left to explain that. Add a survey, or columns such as attendance or earlier marks.")
    if study.has_too_few:
        return _too_few(study)
    if study.scores is None:
        return say("No student was held out, so the tree is untested and no finding is claimed.")
    if study.beats_guessing:
        return say(
            "No pattern is claimed: no group of more than a handful of students clearly did worse than the others. "
            "More students may show one."
        )
    return say(
        "No pattern is claimed: any success that the tree had on students it had not seen could be chance. "
        "More students, or other factors, may show one."
    )


def _too_few(study: "Explanation") -> str:
    if study.students < LEAST_STUDENTS:
        lack = say("That is too few students to find a pattern: it takes at least {least}.", least=LEAST_STUDENTS)
    elif study.phrases.concerns:
        lack = say(
            "That leaves too few students to find a pattern: "
            "it takes {each} or more with such a result, and as many without.",
            each=HANDFUL + 1,
        )
    else:
        lack = say(
            "That leaves too few students to find a pattern: "
            "it takes {each} or more who failed, and as many who passed.",
            each=HANDFUL + 1,
        )
    other = say("If other results are of concern, choose them.") if study.phrases.concerns else None
    return together([lack, say("Add other classes or earlier terms."), other])


def _parts(study: "Explanation") -> str | None:
    if used := [name for name in study.early_parts if study.headline and name in study.headline.conditions]:
        return say_count(
            "{parts} counts towards the result, so this is an early warning, not an explanation.",
            "{parts} count towards the result, so this is an early warning, not an explanation.",
            len(used),
            parts=quoted(used),
        )
    late = late_columns(study.cohort.reasons)
    if study.has_finding or not (parts := [name for name in study.cohort.parts if name not in late]):
        return None
    return say("Parts of the result are not taken to explain it: {parts}.", parts=quoted(parts, 4))


def _late(study: "Explanation") -> str | None:
    if study.has_too_few or not (late := late_columns(study.cohort.reasons)):
        return None
    return say("Left out, as known too late to act on: {columns}.", columns=quoted(late, 4))


def _nearly_late(study: "Explanation") -> str | None:
    if not (study.headline and (name := just_before(study.target, study.headline.conditions))):
        return None
    return say(
        "{column} is the last mark before the result: leave it out for an earlier warning.", column=quoted([name])
    )


def evidence(study: "Explanation") -> str:
    scores, flags = study.trial
    if scores is None or flags is None:
        return ""
    counts = flags.confusion.to_numpy()
    judged, flagged, concerned, caught = map(int, (counts.sum(), counts[:, 1].sum(), counts[1].sum(), counts[1, 1]))
    left_out = int(scores.students.sum()) - judged
    unjudged = say("It could not judge another {left_out:,}, for a blank or a rare answer.", left_out=left_out)
    return together(
        [
            say("These go together; that does not show a cause.") if study.has_finding else None,
            study.phrases.flagging(flagged, judged, caught, concerned),
            say("Flagging as many at random would catch about {luck:,.0f}.", luck=flagged * concerned / judged),
            None if study.beats_guessing else say("The difference could be chance."),
            unjudged if left_out else None,
        ]
    )


def conclusion(study: "Explanation", branch: Branch) -> str:
    """A branch's verdict in words. The paper's rules also name the result that they predict."""
    verdict = study.verdict(branch).text
    if study.settings.is_tuned or not branch.is_rule:
        return verdict
    return say("{result} ({verdict})", result=branch.prediction, verdict=verdict)


def rule_sentence(study: "Explanation", rule: int, leaf: Branch) -> RuleSentence:
    overall = study.outline.everybody.risk
    decimals = decimals_apart(leaf.risk, overall)
    if study.has_training_set:
        baseline = say("The training set's rate is {rate}.", rate=percent(overall, decimals))
    else:
        baseline = say("The class's rate is {rate}.", rate=percent(overall, decimals))
    is_thin = study.records.students(study.outline.rows_of(leaf)) <= HANDFUL
    outcome = [
        say("THEN {conclusion}:", conclusion=conclusion(study, leaf)),
        study.phrases.tally(leaf.concerned, leaf.students, decimals),
        baseline,
        say("That is too few students to rely on.") if is_thin else None,
    ]
    condition = say("IF {conditions}", conditions=leaf.description)
    return RuleSentence(rule, condition, together(outcome), study.verdict(leaf).id)


def rules_note(study: "Explanation") -> str:
    blanks = np.array([(each.concerned, each.students) for each in study.outline.branches if each.is_blank])
    if not len(blanks):
        return _training_set(study) or ""
    apart = say("Where the tree asks for something that is blank, no rule applies. Those are counted apart:")
    return together([_training_set(study), apart, study.phrases.tally(*blanks.sum(axis=0).tolist())])
