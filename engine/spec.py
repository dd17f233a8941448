"""All of a user's choices for one study: frozen, plain data that round-trips through JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from engine.errors import InputError
from engine.settings import Setting, Settings, frozen
from engine.wording import quoted, say


@dataclass(frozen=True)
class File:
    """A file, and its layout where that is not left to be found. `sha256` stands for its content, if known."""

    name: str
    sheet: str | Sequence[str] | None = None
    encoding: str | None = None
    header_row: int | None = None
    sha256: str = field(default="", repr=False)
    simulated: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sheet", frozen(self.sheet))


@dataclass(frozen=True, init=False)
class Inputs:
    """The parts of one table, the files that go with it, and the loader's options. A path may stand for a `File`."""

    files: tuple[File, ...]
    further: tuple[File, ...]
    options: Mapping[str, Any]

    def __init__(
        self,
        files: Sequence[File | str] = (),
        further: Sequence[File | str] = (),
        options: Mapping[str, Any] | None = None,
    ) -> None:
        for name, listed in (("files", files), ("further", further)):
            object.__setattr__(
                self, name, tuple(each if isinstance(each, File) else File(str(each)) for each in listed)
            )
        object.__setattr__(self, "options", frozen(options or {}))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        files, further = ([File(**each) for each in data[name]] for name in ("files", "further"))
        return cls(files, further, dict(data["options"]))

    @property
    def all_files(self) -> tuple[File, ...]:
        return self.files + self.further

    @property
    def checksums(self) -> frozenset[str]:
        return frozenset(file.sha256 for file in self.all_files)


@dataclass(frozen=True)
class Spec(Settings):
    """A study's own spec adds settings, and groups of them. A setting in a group is named as in "search.seed"."""

    inputs: Inputs = field(default_factory=Inputs)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """What `data` leaves out takes its default."""
        defaults = vars(cls())
        if unknown := data.keys() - defaults.keys():
            raise InputError(say("There is no setting {names}.", names=quoted(sorted(unknown))))
        values = dict(data)
        for name, value in data.items():
            if isinstance(defaults[name], Inputs):
                values[name] = Inputs.from_data(value)
            elif isinstance(defaults[name], Settings):
                values[name] = replace(defaults[name], **value)
        return cls(**values)

    @classmethod
    def from_choices(cls, choices: Mapping[str, Any]) -> Self:
        """The spec with these settings, by their full names. Other names are passed over."""
        data: dict[str, Any] = {}
        for name in choices.keys() & {name for name, _, _ in cls().settings()}:
            group, _, inner = name.rpartition(".")
            (data.setdefault(group, {}) if group else data)[inner] = choices[name]
        return cls.from_data(data)

    def settings(self) -> Iterator[tuple[str, Setting, Any]]:
        """Every setting's full name, declaration and value."""
        for name, value in vars(self).items():
            if isinstance(value, Settings):
                yield from (
                    (f"{name}.{inner}", each, getattr(value, inner)) for inner, each in value.declared().items()
                )
            elif name in self.declared():
                yield name, self.declared()[name], value

    def all_inputs(self) -> dict[str, Inputs]:
        return {name: value for name, value in vars(self).items() if isinstance(value, Inputs)}
