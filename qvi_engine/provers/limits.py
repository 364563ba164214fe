"""Limits on time and memory, which the kernel's checkpoints enforce, and caches that can all be emptied."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from math import inf
from time import monotonic
from typing import Any, TypeVar, cast

from numeric.inputs import InputError, Number, read_number
from qvi_engine.kernel import calculus, polynomials
from qvi_engine.kernel.limits import WATCHER

DEFAULT_SECONDS, MAX_SECONDS = 5, 10**6
MAX_BLOCKS, MAX_BYTES = 2_400_000, 320 * 2**20  # that may be added under one limit; the two are about equal
FIRST_WEIGHING, WEIGHING_INTERVAL = 0.3, 0.05  # seconds

Function = TypeVar("Function", bound=Callable[..., Any])


class LimitReached(BaseException):
    """Like KeyboardInterrupt, it passes through handlers of ordinary errors."""


class OutOfTime(LimitReached):
    pass


class OutOfMemory(LimitReached):
    pass


class _Scales:
    """Weighs what is allocated from now on, as Python's count of objects and as the system's count of bytes.

    The first alone misses large objects. The second alone would let each search start from the height of the last.
    """

    def __init__(self) -> None:
        self.blocks = sys.getallocatedblocks()
        self.resident: int | None = None

    def is_over(self) -> bool:
        import psutil  # most work ends before it is first weighed

        resident = int(psutil.Process().memory_info().rss)
        self.resident = self.resident or resident
        return sys.getallocatedblocks() > self.blocks + MAX_BLOCKS or resident > self.resident + MAX_BYTES


@contextmanager
def limited(seconds: float | None) -> Iterator[None]:
    """Raise LimitReached at the first checkpoint, in this thread, after the time or the memory is used up."""
    outer = WATCHER.get()
    deadline = inf if seconds is None else monotonic() + seconds
    scales = _Scales()
    next_weighing = monotonic() + FIRST_WEIGHING

    def watch() -> None:
        nonlocal next_weighing
        now = monotonic()
        if now > deadline:
            raise OutOfTime
        if now > next_weighing:
            next_weighing = now + WEIGHING_INTERVAL
            if scales.is_over():
                raise OutOfMemory
        if outer is not None:
            outer()

    token = WATCHER.set(watch)
    try:
        yield
    finally:
        WATCHER.reset(token)


def read_seconds(value: Number) -> float:
    seconds = read_number(value, "the time limit")
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"the time limit must be above 0 and at most {MAX_SECONDS} seconds, not {value}")
    return float(seconds)


_caches: list[Any] = [*polynomials.CACHED, calculus.derivative]
_litter = 0  # blocks that finished problems may have left to the garbage collector


def remembered(function: Function) -> Function:
    """Cache a function of terms until `leaving_nothing` empties the cache."""
    _caches.append(cache(function))
    return cast(Function, _caches[-1])


@contextmanager
def leaving_nothing() -> Iterator[None]:
    """Empty the caches afterwards, so that the terms of a finished problem are freed."""
    global _litter
    if _litter > MAX_BLOCKS // 10:  # a large search must be gone before the next one starts
        gc.collect()
        _litter = 0
    blocks = sys.getallocatedblocks()
    try:
        yield
    finally:
        for cached in _caches:
            cached.cache_clear()
        _litter += max(0, sys.getallocatedblocks() - blocks)
