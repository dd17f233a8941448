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
    away, limits = together([_quiet(classroom), _absent(classroom)]), together(classroom.standing.limits)
    return list(filter(None, [_obstacles(classroom), _stuck(classroom), away, limits]))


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
    log, top = classroom.standing.log, classroom.obstacles.head(_NAMED)
    if not log.attempts.has_failures:
        most = classroom.problems.nlargest(1, "solved")
        return say_count(
            "The one student has solved {problems:,} of the problems.",
            "The most solved problem is {problem}, by {solved:,} of the {count:,} students.",
            len(classroom.students),
            problem=together(labels(log.problems, most["problem"]).values()),
            solved=most["solved"].iloc[0],
            problems=len(classroom.problems),
        )
    top = top[top["unfinished"] >= _FEWEST_HELD_UP]
    if top.empty:
        return say("No problem holds the class up: none has two students who tried it and have not solved it.")
    first, *rest = zip(labels(log.problems, top["problem"]).values(), top["unfinished"], strict=True)
    worst = say(
        "{problem} holds up the most students: {count:,} have tried it and not solved it.",
        problem=first[0],
        count=first[1],
    )
    others = together((say("{problem} ({count:,})", problem=name, count=count) for name, count in rest), ", ")
    following = say_count("Next comes {problems}.", "Next come {problems}.", len(rest), problems=others)
    return together([worst, following if rest else None])


def _stuck(classroom: Classroom) -> str | None:
    attempts, since = classroom.standing.log.attempts, classroom.lately.since
    if not (attempts.has_failures and attempts.has_repeats):
        return None
    if (stuck := classroom.stuck).empty:
        return say(
            "Nobody is stuck now, with {times} or more failures on an unsolved problem.", times=classroom.stuck_attempts
        )
    facts = {"count": len(stuck), "all": len(classroom.students), "times": classroom.stuck_attempts}
    if since is None:
        told = say_count(
            "{count} of {all:,} is stuck: {times} or more failures on an unsolved problem.",
            "{count:,} of {all:,} are stuck: {times} or more failures on an unsolved problem.",
            **facts,
        )
    else:
        told = say_count(
            "{count} of {all:,} is stuck: {times} or more failures on an unsolved problem, the last after {day}.",
            "{count:,} of {all:,} are stuck: {times} or more failures on an unsolved problem, the last after {day}.",
            day=attempts.clock.in_words(since - 1),
            **facts,
        )
    returned = int(stuck["came_back"].sum())
    came_back = say("{count:,} of them tried it on more than one day.", count=returned)
    return together([told, came_back if 0 < returned < len(stuck) else None])


def _quiet(classroom: Classroom) -> str | None:
    clock, since = classroom.standing.attempts.clock, classroom.lately.since
    if not clock.has_days:
        return None
    if since is None:
        return say("The class has been at work too few days to tell who has gone quiet.")
    if not (quiet := len(classroom.in_state("quiet"))):
        return say("Nobody has gone quiet.")
    return say_count(
        "{count} has gone quiet: nothing after {day}.",
        "{count:,} have gone quiet: nothing after {day}.",
        quiet,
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
