"""A class on a judge: its problems, its days, its grid, and one student's solves."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from campuslens.figures.charts import translucent
from campuslens.figures.style import BLUE, GREY, ORANGE, figure, plotly_text, wrapped
from engine.judge.classroom import Classroom
from engine.judge.picture import SOLVED, TRIED, UNTOUCHED, Picture
from engine.wording import say

_STATES = {
    SOLVED: (say("Solved"), BLUE),
    TRIED: (say("Tried, not solved"), ORANGE),
    UNTOUCHED: (say("Untouched"), translucent(GREY, 0.15)),
}
_FEW = 60


def _short(label: str, width: int) -> str:
    return plotly_text(wrapped(label, width, most_lines=1)[0])


def obstacles(problems: pd.DataFrame, labels: Mapping[str, str], state: int = TRIED) -> go.Figure:
    """Those who tried each problem, starting from those in one `state`. A click gives the problem's place."""
    places, counts = np.arange(len(problems)), {TRIED: problems["unfinished"], SOLVED: problems["solved"]}
    drawn = figure(height=120 + 28 * len(problems), barmode="stack", bargap=0.3, legend_traceorder="normal")
    for each in (TRIED, SOLVED) if state == TRIED else (SOLVED,):
        name, colour = _STATES[each]
        drawn.add_bar(x=counts[each], y=places, orientation="h", name=name, marker_color=colour, hoverinfo="none")
        drawn.data[-1].update(customdata=places[:, None].tolist(), texttemplate="%{x:,}", textangle=0)
    drawn.update_traces(
        insidetextfont_color="black", constraintext="none", cliponaxis=False, unselected_marker_opacity=0.6
    )
    names = [_short(labels[each], 44) for each in problems["problem"]]
    drawn.update_yaxes(tickvals=places, ticktext=names, range=[len(places) - 0.5, -0.5], showgrid=False, zeroline=False)
    return drawn.update_xaxes(title=say("Students"))


def days(classroom: Classroom) -> go.Figure:
    """The students who submitted on each day, with the latest days set apart."""
    daily, clock, since = classroom.daily, classroom.standing.attempts.clock, classroom.lately.since
    is_late = daily.index >= (-np.inf if since is None else since)
    drawn = figure(height=230, barmode="overlay", bargap=0.1, showlegend=since is not None)
    for name, colour, part in ((say("Earlier"), GREY, daily[~is_late]), (say("Lately"), BLUE, daily[is_late])):
        marker = {"color": colour, "line": {"color": colour, "width": 0.5}}
        drawn.add_bar(x=clock.shown(part.index.to_numpy()), y=part, name=name, marker=marker)
    return drawn.update_layout(
        yaxis_title=say("Students a day"), xaxis_title=None if clock.unit == "dates" else say("Day")
    )


def grid(
    picture: Picture, problems: Mapping[str, str], students: Mapping[str, str] | None, has_failures: bool
) -> go.Figure:
    """Without `students`, rows are only numbered. An axis has as many labels as fit, and more once it is zoomed."""
    rows, columns = picture.cells.shape
    across = _distinct([_short(problems[each], 28) for each in picture.problems])
    down = _distinct([_short(students[each], 28) for each in picture.students]) if students else [*range(1, rows + 1)]
    scale = [((state + edge) / len(_STATES), _STATES[state][1]) for state in sorted(_STATES) for edge in (0, 1)]
    cells = go.Heatmap(z=picture.cells, x=across, y=down, zmin=UNTOUCHED, zmax=SOLVED, colorscale=scale)
    cells.update(showscale=False, hovertemplate="%{y}<br>%{x}<extra></extra>")
    cells.update(xgap=int(columns <= _FEW), ygap=int(rows <= _FEW))
    shown = _STATES.values() if has_failures else [_STATES[SOLVED], (say("Not solved"), _STATES[UNTOUCHED][1])]
    key = [
        go.Scatter(
            x=[None], y=[None], mode="markers", name=name, marker={"symbol": "square", "color": colour, "size": 12}
        )
        for name, colour in shown
    ]
    drawn = figure(cells, *key, height=260 + (18 * rows if rows <= _FEW else 520))
    axis = {"type": "category", "showgrid": False, "zeroline": False, "tickfont_size": 11}
    drawn.update_xaxes(**axis, title=say("Problems, from most solved to least"), tickangle=-60, nticks=45)
    drawn.update_yaxes(
        **axis, title=say("Students, from most solves to fewest"), nticks=_FEW + 1 if rows <= _FEW else 25
    )
    return drawn.update_xaxes(range=[-0.5, columns - 0.5]).update_yaxes(range=[rows - 0.5, -0.5])


def _distinct(labels: Sequence[str]) -> list[str]:
    """Plotly merges categories that read alike."""
    repeats = pd.Series(labels).groupby(labels).cumcount()
    return [label + " " * repeat for label, repeat in zip(labels, repeats, strict=True)]


def solves_over_time(solves: pd.DataFrame, labels: Mapping[str, str], classroom: Classroom) -> go.Figure:
    """The line runs on to the day of the view, so that a silence shows."""
    attempts, counts = classroom.standing.attempts, np.arange(1, len(solves) + 1)
    line = go.Scatter(
        x=np.append(solves["time"], attempts.times[-1]), y=np.append(counts, len(solves)), hoverinfo="skip"
    )
    line.update(mode="lines", line={"color": BLUE, "shape": "hv"})
    points = go.Scatter(x=solves["time"], y=counts, mode="markers", marker={"color": BLUE, "size": 5})
    points.update(
        text=[plotly_text(labels[each]) for each in solves["problem"]], hovertemplate="%{text}<br>%{x}<extra></extra>"
    )
    title = {"dates": None, "days": say("Day"), "order": say("Place in the log")}[attempts.clock.unit]
    return figure(
        line,
        points,
        height=260,
        showlegend=False,
        xaxis_title=title,
        yaxis={"title": say("Problems solved"), "rangemode": "tozero"},
    )
