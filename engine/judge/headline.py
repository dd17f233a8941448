"""What a teacher is told of the class, in sentences whose counts can be made again from the file."""

from engine.judge.catalogue import labels
from engine.judge.classroom import BREAK_DAYS, Classroom
from engine.wording import say, say_count, together

_NAMED = 3
_FEWEST_HELD_UP = 2


def finding(classroom: Classroom) -> list[str]:
    """The problems that hold the class up; who is stuck and who is quiet; and what the log cannot show."""
    if not len(classroom.standing.attempts):
        return [_nobody(classroom)]
    people = together([_stuck(classroom), _quiet(classroom), _absent(classroom)])
    return list(filter(None, [_obstacles(classroom), people, together(classroom.standing.limits)]))


def _nobody(classroom: Classroom) -> str:
    if len(classroom.standing.log.attempts.of(classroom.standing.members)) or classroom.students.empty:
        return say("None of these students had submitted anything by then.")
    return say_count(
        "The {count} student on the roster is not in the log, and gets the problems that others started with. If the "
        "student should be there, check the id.",
        "None of the {count:,} students on the roster is in the log, so they get the problems that others started "
        "with. If they should be there, check their ids.",
        len(classroom.students),
    )


def _obstacles(classroom: Classroom) -> str:
    log, students = classroom.standing.log, len(classroom.students)
    top = classroom.obstacles.query("unfinished >= @_FEWEST_HELD_UP").head(_NAMED)
    if not log.attempts.has_failures:
        return say_count(
            "{count} student has solved {problems:,} of the problems.",
            "Between them, {count:,} students have solved {problems:,} of the problems.",
            int((classroom.students["solved"] > 0).sum()),
            problems=len(classroom.problems),
        )
    if top.empty:
        return say("No problem holds the class up: none has two students who tried it and have not solved it.")
    names = labels(log.problems, top["problem"]).values()
    listed = [
        say("{problem} ({count:,})", problem=name, count=count)
        for name, count in zip(names, top["unfinished"], strict=True)
    ]
    return say(
        "Of {students:,} students, the most have tried and not solved {problems}.",
        students=students,
        problems=together(listed, ", "),
    )


def _stuck(classroom: Classroom) -> str | None:
    attempts, since = classroom.standing.log.attempts, classroom.lately.since
    if not (attempts.has_failures and attempts.has_repeats):
        return None
    facts = {"count": len(classroom.in_state("stuck")), "times": classroom.stuck_attempts}
    if since is None:
        return say_count(
            "{count} is stuck: {times} or more failures on an unsolved problem.",
            "{count:,} are stuck: {times} or more failures on an unsolved problem.",
            **facts,
        )
    return say_count(
        "{count} is stuck: {times} or more failures on an unsolved problem, the latest on {day} or after.",
        "{count:,} are stuck: {times} or more failures on an unsolved problem, the latest on {day} or after.",
        day=attempts.clock.in_words(since),
        **facts,
    )


def _quiet(classroom: Classroom) -> str | None:
    clock, since = classroom.standing.attempts.clock, classroom.lately.since
    if not clock.has_days:
        return None
    if since is None:
        return say("The class has been at work too few days to tell who has gone quiet.")
    return say_count(
        "{count} has gone quiet: nothing after {day}.",
        "{count:,} have gone quiet: nothing after {day}.",
        len(classroom.in_state("quiet")),
        day=clock.in_words(since - 1),
    )


def _absent(classroom: Classroom) -> str | None:
    absent = len(classroom.in_state("absent"))
    return say_count("{count} has submitted nothing.", "{count:,} have submitted nothing.", absent) if absent else None


def on_breaks(classroom: Classroom) -> str | None:
    """Why the latest days start earlier than the calendar says."""
    if not classroom.lately.days_skipped:
        return None
    return say(
        "Breaks make nobody quiet, so {skipped:,} days are not counted. A break is {days} or more days in a row on "
        "which under {fewest:,} of these students submitted.",
        skipped=classroom.lately.days_skipped,
        days=BREAK_DAYS,
        fewest=classroom.lately.fewest,
    )
