"""Compiling the loops that cannot be vectorised, and the few primitives that they share."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic, overload
from platformdirs import user_cache_path

_numba: Any = numba  # its stubs know neither its settings nor all its options
Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def cache_folder(package: Path = Path(__file__).parent) -> Path:
    """Where a package's machine code is kept: outside the install folder, which may be read-only.

    Numba notices a change to a function's own file, but not to the files of the functions that it
    calls. So the folder is named after all the package's compiled source.
    """
    sources = (path.read_bytes() for path in sorted({*package.rglob("*.py"), Path(__file__)}))
    digest = hashlib.sha256(b"".join(source for source in sources if b"@compiled" in source))
    digest.update(f"{numba.__version__} {package}".encode())
    return Path(_numba.config.CACHE_DIR or user_cache_path("campuslens")) / digest.hexdigest()[:16]


def compiled(function: Function, **options: bool) -> Function:
    """Use as `@compiled`: compile on first call, cache the result, and let other threads run."""
    configured = _numba.config.CACHE_DIR
    _numba.config.CACHE_DIR = str(cache_folder(Path(inspect.getfile(function)).parent))
    try:
        return cast(Function, _numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))
    finally:
        _numba.config.CACHE_DIR = configured


def compiled_lean(function: Function) -> Function:
    """For hot helpers that neither make nor return an array: they are inlined, and count no references."""
    return compiled(function, _nrt=False, forceinline=True)


def count_bits(word: Any) -> int:
    """The number of ones in an unsigned 64-bit word."""
    return int(word).bit_count()


@intrinsic
def _count_bits_instruction(context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda context, builder, signature, words: builder.ctpop(words[0])


@overload(count_bits, strict=False)
def _compile_count_bits(word: Any) -> Any:
    return lambda word: _count_bits_instruction(word)  # type: ignore[call-arg]


ONE = np.uint64(1)


@compiled_lean
def set_bit(words: np.ndarray, position: int | np.integer) -> None:
    words[position >> 6] |= ONE << np.uint64(position & 63)


@compiled_lean
def lowest_bit(word: np.uint64) -> int:
    """The position of the lowest one in a word that is not zero."""
    return count_bits(~word & (word - ONE))
