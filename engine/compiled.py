"""Compiling the loops that cannot be vectorised, and the few primitives that they share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic, overload

from engine.compiled_cache import LateCache
from engine.compiled_cache import cache_folder as cache_folder

_numba: Any = numba  # its stubs do not know all its options
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, **options: bool) -> Function:
    """Use as `@compiled`: compile on first call, cache the result, and let other threads run."""
    dispatcher = _numba.njit(nogil=True, error_model="numpy", **options)(function)
    dispatcher._cache = LateCache(function)  # what `cache=True` would set
    return cast(Function, dispatcher)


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
