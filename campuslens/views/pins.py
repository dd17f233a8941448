"""A pinned heatmap beside the present one."""

from collections.abc import Callable, Sequence

import pandas as pd
import plotly.graph_objects as go

from campuslens.canvas import Canvas
from campuslens.report.account import in_words
from campuslens.workspace import Pin
from engine.spec import Spec
from engine.wording import quoted, say, together

_NONE = -1


def beside_a_pin(
    out: Canvas, key: str, cells: pd.DataFrame, measure: str, draw: Callable[..., go.Figure], sets: Sequence[str]
) -> bool:
    """Returns whether the pair was drawn. `draw` takes cells, and the `scale` that their colours span."""
    grids = {number: pin.grid(key) for number, pin in enumerate(out.desk.pins) if key in pin.grids}
    grids = {number: grid for number, grid in grids.items() if list(grid) == list(cells)}
    if not grids:
        return False
    latest = max((number for number, grid in grids.items() if not grid.equals(cells.astype(float))), default=_NONE)
    names = {_NONE: say("Nothing"), **{number: out.desk.pins[number].name for number in grids}}
    chosen = out.select(say("Set beside"), f"beside {key}", names, latest, width=300)
    if chosen == _NONE:
        return False
    pin, pinned = out.desk.pins[chosen], grids[chosen]
    both = pd.concat([pinned[measure], cells[measure]])
    scale = both.min(), both.max()
    then, now = out.columns(1, 1)
    with then:
        out.heading(say("Pinned: {name}", name=pin.name))
        out.chart(draw(pinned, scale=scale, marks=()), f"pinned {key}")
    with now:
        out.heading(say("Now"))
        out.heatmap(draw(cells, scale=scale), key, cells, sets)
    out.caption(together([say("Both are coloured on one scale."), *_changes(pin, out.desk.spec(out.view.spec))]))
    return True


def _changes(pin: Pin, now: Spec) -> list[str]:
    then = type(now).from_data(pin.spec)
    changes: list[str] = [
        say(
            "{setting} was {then}, and is {now}.",
            setting=quoted([declared.label]),
            then=in_words(old),
            now=in_words(new),
        )
        for (_, declared, old), (_, _, new) in zip(then.settings(), now.settings(), strict=True)
        if old != new
    ]
    return changes if then.inputs == now.inputs else [say("The files, or how they are read, differ."), *changes]
