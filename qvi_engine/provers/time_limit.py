"""A limit on wall time that holds even inside one long computation."""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from traceback import walk_stack

from numeric.inputs import InputError, Number, read_number

RETRY = 0.1  # seconds; Python drops an exception that is raised inside a finaliser
DEFAULT_SECONDS, MAX_SECONDS = 5, 10**6


class OutOfTime(BaseException):
    """Like KeyboardInterrupt, it passes through handlers of ordinary errors."""


def _imports_under_way(thread: int) -> int:
    return sum(
        "importlib._bootstrap" in frame.f_code.co_filename for frame, _ in walk_stack(sys._current_frames()[thread])
    )


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise OutOfTime in this thread once the time is up. Unlike a signal, this works in every thread and system."""
    if seconds is None:
        yield
        return
    thread, lock, finished = threading.get_ident(), threading.Lock(), threading.Event()
    imports = _imports_under_way(thread)

    def interrupt() -> None:
        wait = max(seconds, 0)
        while not finished.wait(wait):
            wait = RETRY
            with lock:
                if not finished.is_set() and _imports_under_way(thread) <= imports:  # half an import cannot be redone
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(OutOfTime))

    try:
        threading.Thread(target=interrupt, daemon=True).start()
        yield
    finally:
        while not finished.is_set():
            with suppress(OutOfTime), lock:  # one that is already on its way arrives here
                finished.set()


def read_seconds(value: Number) -> float:
    seconds = read_number(value, "the time limit")
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"the time limit must be above 0 and at most {MAX_SECONDS} seconds, not {value}")
    return float(seconds)
