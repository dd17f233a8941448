"""The tab about how well the suggestions work, beside simpler methods."""

import pandas as pd

from campuslens.canvas import Canvas, Tab
from campuslens.views.comparison import MEASURES, compared
from engine.library import ReaderStudy
from engine.library.evaluation import at_cut_off, verdict
from engine.wording import say, say_count, together

_MEASURES = {**MEASURES, "items_covered": say("Coverage")}


def compare_methods(study: ReaderStudy, out: Canvas) -> None:
    comparison = study.comparison()
    if at_cut_off(comparison) is None:
        _by_last_fifth(study, out)
        out.caption(comparison["cut_off"].iloc[0])
    else:
        tests = [
            Tab("cut-off", say("After a date"), _by_date),
            Tab("fifth", say("Each reader's last loans"), _by_last_fifth),
        ]
        out.subtabs("test", study, tests)
    out.caption(
        say(
            "Precision is the share of suggestions that were borrowed, and coverage the share of the lent books that "
            "were suggested to anyone. Whiskers are 95% intervals. Books that were never lent cannot be tested. "
            "Where the default is no better than it is without communities, groups serve to show and explain."
        )
    )


def _by_date(study: ReaderStudy, out: Canvas) -> None:
    comparison = study.comparison()
    how = say_count(
        "As in real use, each method knew only the loans up to a date ({dates}), and suggested ten books to the "
        "{count} reader who came back.",
        "As in real use, each method knew only the loans up to a date ({dates}), and suggested ten books to each of "
        "the {count:,} readers who came back.",
        int(comparison["cut_off_users"].iloc[0]),
        dates=comparison["cut_off"].iloc[0],
    )
    _scores(at_cut_off(comparison), how, "cut-off", out)


def _by_last_fifth(study: ReaderStudy, out: Canvas) -> None:
    how = say(
        "Each reader's last fifth of loans was hidden, and each method suggested ten books. Unlike in real use, "
        "the methods saw what other readers borrowed later."
    )
    _scores(study.comparison(), how, "comparison", out)


def _scores(scores: pd.DataFrame, how: str, key: str, out: Canvas) -> None:
    out.write(together(verdict(scores)))
    out.caption(how)
    measure = out.switch(say("Measure"), "measure", _MEASURES, label_visibility="collapsed")
    compared(out, scores, measure, _MEASURES, key)
