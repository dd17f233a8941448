"""The files that a page has been given, and the answers about them. Nothing is lost to a file that cannot be read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import PurePath
from typing import Any

from engine.errors import LAYOUT_OPTIONS, InputError, Question
from engine.spec import File, Inputs

Path = Sequence[str]
"""An option's name, and the keys that lead into it."""


@dataclass
class Tray:
    """`wanted` is what the user has now, and `settled` the last that could be read, whose results stay meanwhile.

    Options belong to the files that they were `chosen_for`. Other files start from those `carried` in saved settings.
    `questions`, `undone` and `replaced` are what the page has to say about the latest change.
    """

    wanted: Inputs = field(default_factory=Inputs)
    settled: Inputs | None = None
    chosen_for: frozenset[str] = frozenset()
    carried: Mapping[str, Any] = field(default_factory=dict)
    questions: dict[Path, Question] = field(default_factory=dict)
    undone: list[str] = field(default_factory=list)
    replaced: Inputs = field(default_factory=Inputs)
    _latest: Path = ()

    @property
    def checksums(self) -> frozenset[str]:
        return self.wanted.checksums | (self.settled or self.wanted).checksums | self.replaced.checksums

    @property
    def has_new_files(self) -> bool:
        return self.settled is None or self.settled.checksums != self.wanted.checksums

    @property
    def has_corrections(self) -> bool:
        laid_out = any(getattr(file, option) is not None for file in self.wanted.all_files for option in LAYOUT_OPTIONS)
        return laid_out or bool(self.wanted.options)

    @property
    def stamp(self) -> str:
        """A few letters that differ for other files."""
        return f"{hash(self.wanted.checksums) & 0xFFFFFFFF:x}"

    def settle(self, inputs: Inputs) -> bool:
        """Note that these could be read. Returns whether they replace all the earlier main files."""
        earlier, self.settled = self.settled, inputs
        return earlier is not None and inputs.checksums.isdisjoint(file.sha256 for file in earlier.files)

    def add(self, new: Sequence[File], further: bool) -> None:
        """New files take the place of the sample. One with the name of an earlier one is taken for its next version."""
        main = [file for file in self.wanted.files if further or not file.simulated]
        rest = [file for file in self.wanted.further if not file.simulated]
        held = {file.sha256 for file in (main + rest if further else main)}
        if not (fresh := {file.sha256: file for file in new if file.sha256 not in held}):
            return
        rest = [file for file in rest if file.sha256 not in fresh]  # it had gone into the wrong uploader
        joined, names = rest if further else main, {file.name for file in fresh.values()}
        replaced = [file for file in joined if file.name in names]
        joined[:] = [file for file in joined if file not in replaced]
        joined += _named_apart(fresh.values(), main + rest)
        self.hold(main, rest)
        self.replaced = Inputs((), replaced) if further else Inputs(replaced)

    def keep_both(self) -> None:
        """Bring back the files that others of the same name have replaced."""
        wanted, replaced = self.wanted, self.replaced
        files = [*_named_apart(replaced.files, wanted.all_files), *wanted.files]
        self.hold(files, [*_named_apart(replaced.further, wanted.all_files), *wanted.further])

    def remove(self, file: File) -> None:
        files, further = ([each for each in part if each != file] for part in (self.wanted.files, self.wanted.further))
        earlier = self.settled.checksums if self.settled else frozenset()
        if earlier and file.sha256 not in earlier and Inputs(files, further).checksums <= earlier:
            self.go_back()  # which also brings back whatever that file had taken the place of
        else:
            self.hold(files, further)

    def hold(self, files: Sequence[File], further: Sequence[File]) -> None:
        inputs = Inputs(files, further)
        self._begin_afresh()
        if self.chosen_for & {file.sha256 for file in files}:
            self.wanted = replace(inputs, options=self.wanted.options)
        else:
            self.wanted, self.chosen_for = replace(inputs, options=self.carried), frozenset()

    def go_back(self) -> None:
        self.restore(self.settled or Inputs())

    def answer(self, path: Path, value: Any) -> None:
        """Set an option, or with None leave it to the loader again."""
        self.wanted = replace(self.wanted, options=_with(self.wanted.options, path, value))
        self.chosen_for, self.undone, self._latest = self.wanted.checksums, [], path

    def answer_to(self, path: Path) -> Any:
        value: Any = self.wanted.options
        for key in path:
            value = value.get(key) if isinstance(value, Mapping) else None
        return value

    def lay_out(self, file: File, option: str, value: Any) -> None:
        changed = replace(file, **{option: value})
        files, further = (
            [changed if each == file else each for each in part] for part in (self.wanted.files, self.wanted.further)
        )
        self.wanted, self._latest = Inputs(files, further, self.wanted.options), ()

    def start_over(self) -> None:
        """Undo every correction."""
        files, further = (
            [File(file.name, sha256=file.sha256, simulated=file.simulated) for file in part]
            for part in (self.wanted.files, self.wanted.further)
        )
        self.carried = {}
        self.restore(Inputs(files, further))

    def restore(self, inputs: Inputs) -> None:
        self.wanted, self.chosen_for = inputs, inputs.checksums
        self._begin_afresh()

    def carry(self, options: Mapping[str, Any]) -> None:
        self.carried, self.chosen_for, self._latest = options, frozenset(), ()
        self.wanted = replace(self.wanted, options=options)

    def drop(self, error: InputError) -> bool:
        """Give up an option that no longer applies, unless it is the user's latest answer, which is theirs to mend."""
        culprit = error.culprit
        options = _with(self.wanted.options, culprit, None) if culprit else self.wanted.options
        if options == self.wanted.options or self._latest[:1] == culprit[:1]:
            return False
        self.wanted = replace(self.wanted, options=options)
        self.undone.append(error.message)
        return True

    def _begin_afresh(self) -> None:
        self.questions, self.undone, self.replaced, self._latest = {}, [], Inputs(), ()


def _with(options: Mapping[str, Any], path: Path, value: Any) -> dict[str, Any]:
    """A copy with one entry set, or without it if the value is None. An entry of a list is named by itself."""
    name, *inside = path
    inner = options.get(name, {})
    if inside and isinstance(inner, Mapping):
        value = _with(inner, inside, value) or None
    elif inside and isinstance(inner, tuple):
        value = tuple(each for each in inner if each != inside[0]) or None
    changed = {**options, name: value}
    return {key: each for key, each in changed.items() if each is not None}


def _named_apart(files: Iterable[File], others: Iterable[File]) -> list[File]:
    """Files from different folders may share a name, and joins and notes go by it."""
    taken, named = {file.name for file in others}, []
    for file in files:
        path = PurePath(file.name)
        names = chain([file.name], (f"{path.stem} ({number}){path.suffix}" for number in count(2)))
        named.append(replace(file, name=next(name for name in names if name not in taken)))
        taken.add(named[-1].name)
    return named
