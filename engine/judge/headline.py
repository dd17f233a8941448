"""What a teacher is told of the class, in sentences whose counts can be made again from the file."""

from engine.judge.catalogue import in_a_sentence
from engine.judge.classroom import BREAK_DAYS, Classroom
from engine.wording import say, say_count, together

_NAMED = 3
_FEWEST_HELD_UP = 2
_SMALL_SHARE = 0.1


def finding(classroom: Classroom) -> list[str]:
    """The problems that hold the class up; who is stuck and who is quiet; and what the log cannot show."""
    if not len(classroom.standing.attempts):
        return [_nobody(classroom)]
    lead = _obstacles(classroom) if classroom.standing.log.attempts.has_failures else _most_solved(classroom)
    away, limits = together([_quiet(classroom), _absent(classroom)]), together(classroom.standing.limits)
    return list(filter(None, [lead, _stuck(classroom), away, limits]))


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


def _most_solved(classroom: Classroom) -> str:
    most = classroom.problems.nlargest(1, "solved").iloc[0]
    return say_count(
        "The one student has solved {problems:,} of the problems.",
        "The most solved problem is {problem}, by {solved:,} of the {count:,} students.",
        len(classroom.students),
        problem=in_a_sentence(classroom.standing.log.problems, most["problem"]),
        solved=most["solved"],
        problems=len(classroom.problems),
    )


def _obstacles(classroom: Classroom) -> str:
    facts, top = classroom.standing.log.problems, classroom.obstacles.head(_NAMED)
    held_up = [
        {"problem": in_a_sentence(facts, problem), "count": count, "tried": tried}
        for problem, count, tried in zip(top["problem"], top["unfinished"], top["tried"], strict=True)
        if count >= _FEWEST_HELD_UP
    ]
    if not held_up:
        return say("No problem holds the class up: none has two students who tried it and have not solved it.")
    worst, *rest = held_up
    if worst["count"] < _SMALL_SHARE * worst["tried"]:
        return say(
            "No problem holds up much of the class. At worst, {count:,} of the {tried:,} students who tried {problem} "
            "have not solved it.",
            **worst,
        )
    lead = say(
        "The class is held up most by {problem}: {count:,} of the {tried:,} students who tried it have not solved it.",
        **worst,
    )
    others = [say("{problem} ({count:,} of {tried:,})", **each) for each in rest]
    if len(others) == 2:
        return together([lead, say("Next come {second} and {third}.", second=others[0], third=others[1])])
    return together([lead, *(say("Next comes {second}.", second=each) for each in others)])


def _stuck(classroom: Classroom) -> str | None:
    attempts, stuck = classroom.standing.log.attempts, classroom.stuck
    if not (attempts.has_failures and attempts.has_repeats):
        return None
    if stuck.empty:
        return say("Nobody is stuck now.")
    facts = {"count": len(stuck), "all": len(classroom.students), "times": classroom.stuck_attempts}
    if classroom.lately.since is None:
        told = say_count(
            "{count} of {all:,} students is stuck: they have failed a problem {times} times or more, and still not "
            "solved it.",
            "{count:,} of {all:,} students are stuck: they have failed a problem {times} times or more, and still not "
            "solved it.",
            **facts,
        )
    else:
        told = say_count(
            "{count} of {all:,} students is stuck: they have failed a problem {times} times or more, tried it in "
            "{lately}, and still not solved it.",
            "{count:,} of {all:,} students are stuck: they have failed a problem {times} times or more, tried it in "
            "{lately}, and still not solved it.",
            lately=_lately(classroom),
            **facts,
        )
    returned = int(stuck["came_back"].sum())
    came_back = say("{count:,} of them tried it on more than one day.", count=returned)
    return together([told, came_back if 0 < returned < len(stuck) else None])


def _quiet(classroom: Classroom) -> str | None:
    if not classroom.standing.attempts.clock.has_days:
        return None
    if classroom.lately.since is None:
        return say("It is too early to tell who has gone quiet.")
    if not (quiet := len(classroom.in_state("quiet"))):
        return say("Nobody has gone quiet.")
    return say_count(
        "{count} has gone quiet, with no submission in {lately}.",
        "{count:,} have gone quiet, with no submission in {lately}.",
        quiet,
        lately=_lately(classroom),
    )


def _lately(classroom: Classroom) -> str:
    """In days of the calendar, so that it can be counted in the file."""
    days, skipped = classroom.lately.days, classroom.lately.days_skipped
    if skipped:
        return say("the last {days:,} days ({working:,} without breaks)", days=days + skipped, working=days)
    return say_count("the last day", "the last {count:,} days", days)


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
