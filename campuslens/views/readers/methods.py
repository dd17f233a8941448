"""The tab about how well the suggestions work, beside simpler methods."""

from campuslens.canvas import Canvas
from campuslens.views.comparison import MEASURES, compared
from engine.library import ReaderStudy
from engine.wording import say

_MEASURES = {**MEASURES, "items_covered": say("Coverage")}


def compare_methods(study: ReaderStudy, out: Canvas) -> None:
    out.write(
        say(
            "Each reader's last fifth of loans is hidden, and each method suggests ten books. Precision is the share "
            "of those that the reader did borrow. Coverage is the share of the catalogue that is suggested to anyone."
        )
    )
    measure = out.switch(say("Measure"), "measure", _MEASURES, label_visibility="collapsed")
    compared(out, study.comparison(), measure, _MEASURES, "comparison")
    out.caption(
        say(
            "Whiskers are 95% intervals. Where the default is within them of the default without communities, the "
            "groups help to show and explain, and the gain comes from order and content."
        )
    )
