"""Each feature through the page and through the API; reading files; and starting up."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd

from benchmarks import synthetic
from benchmarks.browser import Visitor, chromium, serve
from benchmarks.harness import Rows, isolated, peak_megabytes, seconds, timed, times
from campuslens.warmup import warm_up
from engine import exams, judge, library, swarm
from engine.spec import Inputs, Spec
from engine.study import Study
from engine.tables import open_table, to_workbook

UPLOAD, REPORT = "Upload to first answer", "Download report"
# The tabs that wait for Run: the control for their number of runs, and what it is set to on both sides.
_RUN_TABS = {"Repeated runs": ("Runs", 2), "Parameter sweep": ("Runs a cell", 1)}


class _Page(NamedTuple):
    """A study, its input at so many times the usual size, and the steps behind each feature that computes.

    A feature is a tab, or a part of one, as in "Tab > Part".
    """

    study: type[Study[Any]]
    spec: Spec
    build: Callable[[int], pd.DataFrame]
    steps: dict[str, tuple[str, ...]]


_PAGES = {
    "problems": _Page(
        judge.ProblemStudy,
        judge.ProblemSpec(),
        lambda size: synthetic.submissions(395 * size, 2_317, 65_000 * size),
        {
            UPLOAD: ("classroom", "catalogue"),
            "The class > The whole class": ("picture",),
            "Lists to send": ("messages", "real_use"),
            "F1 heatmap": ("evaluation", "baseline"),
            "Rules": ("rules", "rule_recommendations"),
            "Compare methods": ("compared_by_date", "compared_on_last_three"),
        },
    ),
    "exams": _Page(
        exams.ExamStudy,
        exams.ExamSpec(),
        lambda size: synthetic.marks(550 * size),
        {UPLOAD: ("analysis", "overview"), "Call list": ("rehearsal",), "Tree > Why this split": ("working",)},
    ),
    "readers": _Page(
        library.ReaderStudy,
        library.ReaderSpec(),
        lambda size: synthetic.loans(1_000 * size, 12_000 * size),
        {
            UPLOAD: ("check", "groups", "membership", "reader_map"),
            "A group": ("reading_lists",),
            "The collection": ("trends", "over_time"),
            "The collection > To buy": ("pressure",),
            "The collection > Start from a book or subject": ("around",),
            "To send": ("mailing",),
            "Compare methods": ("comparison",),
        },
    ),
    "swarm": _Page(
        swarm.SwarmStudy,
        swarm.SwarmSpec(runs=2, cell_runs=1),
        lambda size: synthetic.network(10_000 * size),
        {UPLOAD: ("quick_bound",), "Repeated runs": ("repeated_runs",), "Parameter sweep": ("sweep",)},
    ),
}
Measured = dict[str, tuple[float, float]]
"""Each feature's seconds and peak megabytes."""


def _through_the_api(name: str, path: Path, small: Path) -> Measured:
    page, measured = _PAGES[name], {}
    for file in (small, path):  # the first warms the process, as the sample does the server
        study = page.study(replace(page.spec, inputs=Inputs([str(file)])))
        peak_megabytes()
        for feature, steps in page.steps.items():
            measured[feature] = sum(timed(getattr(study, step))[0] for step in steps), peak_megabytes()
    return measured


def _through_the_page(browser: Any, name: str, path: Path) -> Measured:
    with serve(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1") as server:
        visitor = Visitor(browser, server, name)
        first, *others = visitor.tabs
        for tab in others:  # the sample warms the server and the browser
            _action(visitor, tab)()
        visitor.open_tab(first)
        peak_megabytes(server.process)
        measured = {UPLOAD: (timed(visitor.upload, path)[0], peak_megabytes(server.process))}
        for tab in visitor.tabs:
            if tab != first:
                measured[tab] = timed(_action(visitor, tab))[0], peak_megabytes(server.process)
            for feature in _PAGES[name].steps:
                if (part := feature.removeprefix(f"{tab} > ")) != feature:
                    measured[feature] = timed(visitor.open_part, part)[0], peak_megabytes(server.process)
        measured[REPORT] = timed(visitor.download, REPORT)[0], peak_megabytes(server.process)
        visitor.context.close()
    return measured


def _action(visitor: Visitor, tab: str) -> Callable[[], None]:
    """The click that makes a tab compute."""
    if tab not in _RUN_TABS:
        return partial(visitor.open_tab, tab)
    visitor.open_tab(tab)
    label, runs = _RUN_TABS[tab]
    if visitor.page.get_by_label(label, exact=True).input_value() != str(runs):
        visitor.type(label, str(runs))
    return partial(visitor.click, visitor.page.get_by_role("button", name="Run", exact=True))


def features() -> Rows:
    isolated(warm_up)  # or the first server would compile in the background while it is timed
    with TemporaryDirectory() as folder, chromium() as browser:
        for name, page in _PAGES.items():
            paths = {size: Path(folder) / f"{name}-{size}.csv" for size in (1, 10)}
            columns: dict[str, dict[str, str]] = {}
            for size, path in paths.items():
                page.build(size).to_csv(path, index=False)
                engine = isolated(_through_the_api, name, path, paths[1])
                for way, measured in (("page", _through_the_page(browser, name, path)), ("API", engine)):
                    for feature, (time, peak) in measured.items():
                        columns.setdefault(feature, {})[f"{way}, {size}×"] = f"{seconds(time)}, {peak:.0f} MB"
            yield from ({"Feature": f"{name.title()}: {feature}", **cells} for feature, cells in columns.items())


def reading() -> Rows:
    formats: dict[str, tuple[Callable[[pd.DataFrame], bytes], Callable[..., object]]] = {
        "csv": (lambda log: log.to_csv(index=False).encode(), pd.read_csv),
        "xlsx": (to_workbook, partial(pd.read_excel, engine="calamine")),
        "json": (lambda log: log.astype("str").to_json(orient="records").encode(), pd.read_json),
    }
    with TemporaryDirectory() as folder:
        for rows, suffix in ((65_000, "csv"), (650_000, "csv"), (5_000_000, "csv"), (65_000, "xlsx"), (65_000, "json")):
            path, (write, read) = Path(folder) / f"log.{suffix}", formats[suffix]
            path.write_bytes(write(synthetic.submissions(rows // 100, 2_317, rows)))
            cells, solves, peak, by_pandas = isolated(_read, path, read)
            yield {
                "File": f"{rows:,} submissions, {suffix}",
                "Cells as text": seconds(cells),
                "Time over pandas'": times(cells / by_pandas),
                "First solves": seconds(solves),
                "Peak": f"{peak:,.0f} MB",
            }


def _read(path: Path, peer: Callable[..., object]) -> tuple[float, float, float, float]:
    """Both sides run in this one process, and take the best of three. Our peak is read before the peer's turn."""

    def best(read: Callable[..., object], **options: Any) -> float:
        return timed(read, path, repeats=3, **options)[0]

    return best(open_table), best(judge.load_submissions), peak_megabytes(), best(peer, dtype="str")


def start() -> Rows:
    with chromium() as browser:
        for page in ("", *_PAGES):
            row = {"From the command to the finished page": page.title() or "Home"}
            with TemporaryDirectory() as empty:
                for label, cache in (("First ever", {"NUMBA_CACHE_DIR": empty}), ("Cached", {})):
                    row[label] = seconds(timed(_visit, browser, page, cache)[0])
            yield row


def _visit(browser: Any, page: str, environment: dict[str, Any]) -> None:
    with serve(**environment) as server:
        Visitor(browser, server, page).context.close()
