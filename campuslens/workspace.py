"""One visitor's files, choices, pinned results and jobs. It lives in memory only."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any

import pandas as pd

from campuslens.jobs import Pool
from campuslens.results import Results
from campuslens.tray import Tray
from engine.spec import File, Spec

Upload = tuple[str, bytes]
"""A file's name and content."""


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Pin:
    """A tab's sentences and tables as they once read, with the spec that gave them. It names nobody.

    `grids` holds the numbers of each heatmap, by its key and then by column.
    """

    name: str
    tab: str
    spec: Mapping[str, Any]
    sentences: tuple[str, ...]
    tables: tuple[tuple[tuple[str, ...], ...], ...]
    grids: Mapping[str, Mapping[str, Sequence[float]]] = field(default_factory=dict)

    def grid(self, key: str) -> pd.DataFrame:
        return pd.DataFrame(self.grids[key], dtype=float)


@dataclass
class Desk:
    """One page. `choices` holds what the user has set or picked, by name; what they have not touched is absent.

    `carried` are the choices that came from saved settings, and so outlast the files.
    """

    page: str
    results: Results
    trays: defaultdict[str, Tray] = field(default_factory=lambda: defaultdict(Tray))
    choices: dict[str, Any] = field(default_factory=dict)
    carried: Mapping[str, Any] = field(default_factory=dict)
    pins: list[Pin] = field(default_factory=list)
    open_folds: dict[str, bool] = field(default_factory=dict)

    @property
    def checksums(self) -> frozenset[str]:
        return frozenset().union(*(tray.checksums for tray in self.trays.values()))

    def spec(self, kind: type[Spec]) -> Spec:
        """The choices so far, with the files whose results are shown."""
        inputs: dict[str, Any] = {name: tray.settled or tray.wanted for name, tray in self.trays.items()}
        return replace(kind.from_choices(self.choices), **inputs)

    def forget_choices_about_files(self, kind: type[Spec]) -> None:
        lasting = {name for name, declared, _ in kind().settings() if not declared.of_files} | {"tab"}
        self.choices = {**self.carried, **{name: value for name, value in self.choices.items() if name in lasting}}


class Workspace:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._lock = pool, Lock()
        self.contents: dict[str, bytes] = {}
        self.desks: dict[str, Desk] = {}

    def desk(self, page: str) -> Desk:
        return self.desks.setdefault(page, Desk(page, Results(self._pool, visitor=id(self))))

    def take(self, uploads: Sequence[Upload], place: Callable[[list[File]], None], simulated: bool = False) -> None:
        """Keep some files, which `place` puts in a tray."""
        files = [File(name, sha256=checksum_of(content), simulated=simulated) for name, content in uploads]
        with self._lock:  # or an overtaken run of the page could tidy them away in between
            self.contents.update({file.sha256: content for file, (_, content) in zip(files, uploads, strict=True)})
            place(files)

    def open(self, file: File) -> io.BytesIO:
        stream = io.BytesIO(self.contents[file.sha256])
        stream.name = file.name
        return stream

    def tidy(self) -> None:
        """Let go of the files that no page holds any more, and of all that came from them."""
        with self._lock:
            held = set[str]()
            for desk in list(self.desks.values()):
                desk.results.keep_only(desk.checksums)
                held |= desk.checksums
            for checksum in self.contents.keys() - held:
                del self.contents[checksum]

    def forget(self) -> None:
        for desk in self.desks.values():
            desk.results.keep_only(())
        self.desks.clear()
        self.contents.clear()
