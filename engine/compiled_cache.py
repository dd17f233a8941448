"""Keeping machine code between runs, under a name that changes with whatever is compiled into it.

Numba's own cache watches only a function's own file, and takes its folder from a setting that all threads share.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, get_args

import numba
import numpy as np
from numba.core import caching, config
from numba.extending import is_jitted
from platformdirs import user_cache_path

from engine import __version__
from engine.lazy import cached_property


@cache
def cache_folder() -> Path:
    """Where this install's machine code is kept: outside its own folder, which may be read-only."""
    primitives = Path(__file__).with_name("compiled.py")
    digest = hashlib.sha256(f"{__version__} {numba.__version__} {primitives}".encode() + primitives.read_bytes())
    return Path(getattr(config, "CACHE_DIR", "") or user_cache_path("campuslens")) / digest.hexdigest()[:16]


def fingerprint(function: Callable[..., Any]) -> str:
    """A digest of a function's code, and of every function, constant and tuple type that it reaches in any file."""
    return hashlib.sha256("\n".join(_function_facts(function, set())).encode()).hexdigest()[:16]


def _function_facts(function: Any, seen: set[object]) -> Iterator[str]:
    codes = list(_nested(function.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    for code in codes:
        constants = [each for each in code.co_consts if not isinstance(each, CodeType) and each is not function.__doc__]
        yield repr((code.co_code, code.co_names, code.co_varnames, constants))
    # Numba knows a NamedTuple argument by its class, and would miss that the fields have moved.
    used = [*function.__annotations__.values(), function.__defaults__]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    used += [function.__globals__[name] for name in names if name in function.__globals__]
    for value in used:
        yield from _facts(value, names, seen)


def _facts(value: Any, names: list[str], seen: set[object]) -> Iterator[str]:
    """What a value brings into the code. `names` are the attributes that the code may take from a module."""
    if isinstance(value, np.ndarray):
        yield repr((value.dtype, value.shape, value.tobytes()))
    elif isinstance(value, int | float | complex | str | bytes | np.generic | None):
        yield repr(value)
    elif isinstance(value, tuple):
        yield repr((getattr(value, "_fields", ()), len(value)))
        for item in value:
            yield from _facts(item, names, seen)
    elif (visit := (id(value), *names) if isinstance(value, ModuleType) else id(value)) not in seen:
        seen.add(visit)
        yield from _definition_facts(value, names, seen)


def _definition_facts(value: Any, names: list[str], seen: set[object]) -> Iterator[str]:
    if is_jitted(value):
        yield repr(sorted(value.targetoptions.items()))
        yield from _function_facts(value.py_func, seen)
        return
    yield repr([getattr(value, trait, None) for trait in ("__module__", "__name__", "_fields")])
    if isinstance(value, ModuleType):
        parts = [vars(value)[name] for name in names if name in vars(value)]
    elif hasattr(value, "_fields"):
        parts = list(inspect.get_annotations(value).values())
    else:
        parts = list(get_args(value))
    for part in parts:
        yield from _facts(part, names, seen)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


class _BesideSource(caching.InTreeCacheLocator):
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._fingerprint = fingerprint(function)

    def get_disambiguator(self) -> str:
        return self._fingerprint

    def get_source_stamp(self) -> str:
        return self._fingerprint


class _InCacheFolder(_BesideSource):
    def get_cache_path(self) -> str:
        return str(cache_folder())


class _Files(caching.CompileResultCacheImpl):
    """Kept in the first of two places that can be written to."""

    _locator_classes = [_InCacheFolder, _BesideSource]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    _impl_class = _Files


class LateCache:
    """A function's cache, opened at its first call: until its module has been read, its callees may not exist."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @cached_property
    def _opened(self) -> _Cache:
        return _Cache(self._function)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._opened, name)
