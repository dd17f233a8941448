"""Each feature through the page and through the API; reading files; and starting up."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from benchmarks import synthetic
from benchmarks.browser import Visitor, chromium, serve
from benchmarks.harness import Rows, isolated, peak_megabytes, seconds, timed, times
from engine import exams, judge, library, swarm
from engine.ranking.metrics import DEFAULT, POPULAR
from engine.tables import open_table, to_workbook

UPLOAD = "Upload to first answer"
Steps = Iterator[str]
"""Does a page's work through the API, yielding the name of each feature once it is done."""


def _problems(path: Path) -> Steps:
    log = judge.read_submissions(path)
    judge.recommend(log)
    judge.compare(log, only=[POPULAR, DEFAULT])
    yield UPLOAD
    grid = judge.suggest_grid(log)
    tuned = judge.tune(log, *grid)
    judge.sweep(log, *grid, max_antecedent=2)
    yield "F1 heatmap"
    judge.rules(log, **vars(tuned))
    yield "Rules"
    for hide in ("last 3", "cut-off date"):
        judge.compare(log, judge.Protocol(hide))
    yield "Compare methods"


def _exams(path: Path) -> Steps:
    study = exams.analyse(path)
    study.students_of(1)
    yield UPLOAD
    study.pass_rates(study.factors["factor"][0])
    yield "Factors"
    study.working()
    yield "Why this split"


def _readers(path: Path) -> Steps:
    found = library.communities(path)
    library.reality_check(found)
    library.describe(found)
    yield UPLOAD
    library.reading_lists(found, library.recommend(found.loans, communities=found))
    yield "A group"
    library.compare(found.loans)
    yield "Compare methods"


def _swarm(path: Path) -> Steps:
    result = swarm.partition(swarm.SignedNetwork.from_edges(path))
    swarm.lower_bound(result.network, result.communities)
    yield UPLOAD
    result.flips.copy()
    yield "Flip to balance"


# Each page's steps, and its input at so many times the usual size.
_PAGES: dict[str, tuple[Callable[[Path], Steps], Callable[[int], pd.DataFrame]]] = {
    "problems": (_problems, lambda size: synthetic.submissions(395 * size, 2_317, 65_000 * size)),
    "exams": (_exams, lambda size: synthetic.marks(550 * size)),
    "readers": (_readers, lambda size: synthetic.loans(1_000 * size, 12_000 * size)),
    "swarm": (_swarm, lambda size: synthetic.network(10_000 * size)),
}


def _through_the_api(page: str, path: Path, small: Path) -> dict[str, tuple[float, float]]:
    list(_PAGES[page][0](small))
    steps, measured = _PAGES[page][0](path), {}
    peak_megabytes()
    while (step := timed(next, steps, None))[1]:
        measured[str(step[1])] = step[0], peak_megabytes()
    return measured


def features() -> Rows:
    with TemporaryDirectory() as folder, chromium() as browser:
        for page, (_, build) in _PAGES.items():
            paths = {size: Path(folder) / f"{page}-{size}.csv" for size in (1, 10)}
            columns: dict[str, dict[str, str]] = {}
            for size, path in paths.items():
                build(size).to_csv(path, index=False)
                engine = isolated(_through_the_api, page, path, paths[1])
                with serve(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1") as server:
                    visitor = Visitor(browser, server, page)
                    for tab in [*visitor.tabs[1:], visitor.tabs[0]]:  # the sample warms the server and the browser
                        visitor.open_tab(tab)
                    actions: dict[str, tuple[Callable[..., object], Any]] = {UPLOAD: (visitor.upload, path)}
                    actions |= {tab: (visitor.open_tab, tab) for tab in visitor.tabs[1:]}
                    actions["Download report"] = visitor.download, "Download report"
                    peak_megabytes(server.process)
                    for feature, (act, argument) in actions.items():
                        shown = {"page": (timed(act, argument)[0], peak_megabytes(server.process))}
                        shown |= {"API": engine[feature]} if feature in engine else {}
                        for way, (time, peak) in shown.items():
                            columns.setdefault(feature, {})[f"{way}, {size}×"] = f"{seconds(time)}, {peak:.0f} MB"
                    visitor.context.close()
            yield from ({"Feature": f"{page.title()}: {feature}", **cells} for feature, cells in columns.items())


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
            (cells, solves), peak = isolated(_read, path)
            yield {
                "File": f"{rows:,} submissions, {suffix}",
                "Cells as text": seconds(cells),
                "Time over pandas'": times(cells / timed(read, path, dtype="str")[0]),
                "First solves": seconds(solves),
                "Peak": f"{peak:,.0f} MB",
            }


def _read(path: Path) -> tuple[list[float], float]:
    judge.load_submissions(synthetic.submissions(5, 5, 100))
    return [timed(read, path)[0] for read in (open_table, judge.load_submissions)], peak_megabytes()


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
