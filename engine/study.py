"""The shape of every study: a spec, and named steps that are each computed once for the settings that they use."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from inspect import signature
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from engine.errors import InputError
from engine.progress import Progress, silent
from engine.spec import File, Inputs, Spec
from engine.tables import Source, Table, open_table
from engine.wording import quoted, say

Result = TypeVar("Result")
OwnSpec = TypeVar("OwnSpec", bound=Spec)
Computation = Callable[[Progress, dict[Any, Any]], Any]
"""Takes a progress callback, and the dictionary in which work that is stopped keeps what it has finished."""


class Work(NamedTuple):
    """One step with one set of settings. `prepare` gets the results that it needs, and returns its own computation."""

    step: str
    key: str
    checksums: frozenset[str]
    doing: str | None
    on_request: bool
    prepare: Callable[[], Computation]


class Runner(Protocol):
    """Where results are computed and kept."""

    def result(self, work: Work) -> Any: ...

    def known(self, work: Work) -> Any:
        """The result if it is there already, else None."""


class InPlace:
    """Computes on the caller's thread, and keeps every result. Studies that share one share their results."""

    def __init__(self, progress: Progress = silent) -> None:
        self._progress = progress
        self._results: dict[tuple[str, str], Any] = {}

    def result(self, work: Work) -> Any:
        if (work.step, work.key) not in self._results:
            self._results[work.step, work.key] = work.prepare()(self._progress, {})
        return self.known(work)

    def known(self, work: Work) -> Any:
        return self._results.get((work.step, work.key))


class Opened(NamedTuple):
    """What a step gets for an `Inputs` of the spec."""

    tables: list[Table]
    further: list[Table]
    options: Mapping[str, Any]

    def load(self, loader: Callable[..., Result], further_as: str | None = None, **given: Any) -> Result:
        """Call a loader with the tables and options, and with the further files as its keyword `further_as`."""
        for name in self.options.keys() - signature(loader).parameters.keys():
            raise InputError(say("There is no option {name}.", name=quoted([name])), culprit=(name,))
        further = {further_as: self.further} if further_as and self.further else {}
        return loader(self.tables, **further, **given, **self.options)


class Step(Generic[Result]):
    """See `step`."""

    def __init__(self, compute: Callable[..., Result], doing: str | None, on_request: bool) -> None:
        self.name, self.__doc__ = compute.__name__, compute.__doc__
        self.compute, self.doing, self.on_request = compute, doing, on_request
        self.parameters = list(signature(compute).parameters)
        self.optional = {name for name, each in signature(compute).parameters.items() if each.default is None}

    def __get__(self, study: "Study[Any]", owner: type) -> "BoundStep[Result]":
        return BoundStep(study, self.name)


def step(doing: str | None = None, on_request: bool = False) -> Callable[[Callable[..., Result]], Step[Result]]:
    """Make a static method a step. Its parameters are named after the spec's fields and the other steps that it uses.

    It cannot reach anything else, so it is never stale. It may also take `progress`, and `finished` if it can go on
    where it was stopped. `doing` names the work to users; a step without it is instant. One that may take minutes is
    `on_request`: a page starts it on a click. An `Inputs` whose parameter defaults to None may have no file.
    """
    return partial(Step, doing=doing, on_request=on_request)


@dataclass(frozen=True)
class BoundStep(Generic[Result]):
    study: "Study[Any]"
    name: str

    def __call__(self) -> Result:
        self.study.asked.setdefault(self.name, False)
        result = self.study.runner.result(self.study.work(self.name))
        self.study.asked[self.name] = True
        return result

    def known(self) -> Result | None:
        """The result if it has been computed; this starts no work."""
        return None if self.study.runner.known(self.study.work(self.name)) is None else self()


class Study(Generic[OwnSpec]):
    """`source_of` finds a file's content; by default its name is a path.

    `asked` holds the steps that were called, and whether each gave its result.
    """

    steps: ClassVar[dict[str, Step[Any]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.steps = cls.steps | {name: each for name, each in vars(cls).items() if isinstance(each, Step)}

    def __init__(
        self, spec: OwnSpec, runner: Runner | None = None, source_of: Callable[[File], Source] = lambda file: file.name
    ) -> None:
        self.spec, self.runner, self.source_of = spec, runner or InPlace(), source_of
        self.asked: dict[str, bool] = {}

    def changed(self, **fields: Any) -> Self:
        """The same study with other settings. Steps that do not use them are not computed again."""
        other = copy(self)
        other.spec = replace(self.spec, **fields)
        return other

    def work(self, name: str) -> Work:
        wanted = self.steps[name]
        used = {field: getattr(self.spec, field) for field in sorted(self._fields_under(name))}
        checksums = frozenset().union(*(each.checksums for each in used.values() if isinstance(each, Inputs)))

        def prepare() -> Computation:
            names = [need for need in wanted.parameters if need not in ("progress", "finished")]
            needs = {need: self._value(need, need in wanted.optional) for need in names}

            def compute(progress: Progress, finished: dict[Any, Any]) -> Any:
                offered = {"progress": progress, "finished": finished, **needs}
                return wanted.compute(**{need: offered[need] for need in wanted.parameters})

            return compute

        key = repr([(field, _identity(value)) for field, value in used.items()])
        return Work(name, key, checksums, wanted.doing, wanted.on_request, prepare)

    def table(self, file: File) -> Table:
        """One file's cells. Each is read once, whatever other files come and go."""

        def read(progress: Progress, finished: object) -> Table:
            return open_table(
                self.source_of(file), sheet=file.sheet, encoding=file.encoding, header_row=file.header_row
            )

        doing = say("Reading {file}", file=quoted([file.name]))
        slot = f"table {file.sha256} {file.name}"
        return self.runner.result(Work(slot, repr(file), frozenset([file.sha256]), doing, False, lambda: read))

    def _fields_under(self, name: str) -> set[str]:
        if name in self.steps:
            return set().union(*map(self._fields_under, self.steps[name].parameters))
        return {name} - {"progress", "finished"}

    def _value(self, name: str, is_optional: bool) -> Any:
        if name in self.steps:
            return self.runner.result(self.work(name))
        value = getattr(self.spec, name)
        if not isinstance(value, Inputs):
            return value
        if is_optional and not value.files:
            return None
        if not value.files:
            raise InputError(say("The spec's {name} has no file.", name=name))
        return Opened([*map(self.table, value.files)], [*map(self.table, value.further)], value.options)


def _identity(value: Any) -> Any:
    return (value, [file.sha256 for file in value.all_files]) if isinstance(value, Inputs) else value
