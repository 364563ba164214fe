"""A way for a caller to stop a long computation. A watcher can only raise, so it bears on no theorem."""

from collections.abc import Callable
from contextvars import ContextVar

WATCHER: ContextVar[Callable[[], None] | None] = ContextVar("watcher", default=None)


def checkpoint() -> None:
    """Every loop that can run long calls this."""
    if (watcher := WATCHER.get()) is not None:
        watcher()
