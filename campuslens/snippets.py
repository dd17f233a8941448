"""The Python that reproduces a result: the study's spec, and a call of each step that it rests on."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import MISSING, Field, fields, is_dataclass
from typing import Any

from engine.spec import File, Spec
from engine.study import Study

_WIDTH = 80


def script(study: type[Study[Any]], spec: Spec, steps: Iterable[str]) -> str:
    # A view may add steps of its own to the engine's study, for laying out its pictures.
    engine_study = next(kind for kind in study.__mro__ if kind.__module__.startswith("engine."))
    used: set[type] = {engine_study}
    written = _written(spec, used)
    modules = defaultdict(list)
    for kind in sorted(used, key=lambda kind: kind.__name__):
        modules[".".join(kind.__module__.split(".")[:2])].append(kind.__name__)
    imports = [f"from {module} import {', '.join(names)}" for module, names in sorted(modules.items())]
    calls = [f"{name} = study.{name}()" for name in steps if hasattr(engine_study, name)]
    return "\n".join([*imports, "", f"spec = {written}", f"study = {engine_study.__name__}(spec)", *calls, ""])


def _written(value: Any, used: set[type]) -> str:
    """A value as Python, without the fields that have their defaults. The classes that it needs are added to `used`."""
    if isinstance(value, tuple):
        return _enclosed("[", [_written(each, used) for each in value], "]")
    if isinstance(value, dict):
        return _enclosed("{", [f"{name!r}: {_written(each, used)}" for name, each in value.items()], "}")
    if not is_dataclass(value):
        return repr(value)
    given = {each.name: getattr(value, each.name) for each in fields(value) if _is_given(value, each)}
    if isinstance(value, File) and len(given) == 1:
        return repr(value.name)
    used.add(type(value))
    arguments = [f"{name}={_written(each, used)}" for name, each in given.items()]
    return _enclosed(f"{type(value).__name__}(", arguments, ")")


def _is_given(owner: Any, field: Field[Any]) -> bool:
    value = getattr(owner, field.name)
    if field.default_factory is not MISSING:
        return value != field.default_factory()
    return field.repr and (bool(value) if field.default is MISSING else value != field.default)


def _enclosed(opening: str, parts: list[str], closing: str) -> str:
    """
    >>> _enclosed("f(", ["a", "b=1"], ")")
    'f(a, b=1)'
    """
    if len(line := ", ".join(parts)) <= _WIDTH - 20 and "\n" not in line:
        return opening + line + closing
    lines = "".join("\n    " + part.replace("\n", "\n    ") + "," for part in parts)
    return f"{opening}{lines}\n{closing}"
