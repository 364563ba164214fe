"""Figures as files. The same figure gives the same bytes, whatever the user's settings of matplotlib.

Import matplotlib's classes from here, and build each figure under `own_style`.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from numeric.inputs import InputError

__all__ = ["Axes", "Figure", "Line2D", "figure_format", "image", "own_style"]

_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@contextmanager
def _backend_postponed() -> Iterator[None]:
    """matplotlib fails to import if MPLBACKEND names one that is not installed, as Jupyter's may. Files need none."""
    if "matplotlib" in sys.modules or "MPLBACKEND" not in os.environ:
        yield
        return
    backend = os.environ.pop("MPLBACKEND")
    try:
        yield
    finally:
        os.environ["MPLBACKEND"] = backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = backend  # for the user's own plots


with _backend_postponed():
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D


@contextmanager
def own_style() -> Iterator[None]:
    """matplotlib's defaults in place of the user's settings, which return afterwards. It also serves as a decorator."""
    defaults = matplotlib.rcParamsDefault
    style: dict[Any, Any] = {name: defaults[name] for name in defaults if name != "backend"}
    with matplotlib.rc_context(style | {"svg.hashsalt": "report", "pdf.fonttype": 42}):
        yield


def figure_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in _UNDATED:
        raise InputError(f"a figure's name must end in .svg, .pdf or .png, not {path}")
    return suffix


@own_style()
def image(figure: Figure, kind: str) -> bytes:
    buffer = BytesIO()
    for axes in figure.axes:
        axes.minorticks_off()  # on logarithmic axes they are slow to draw
    figure.savefig(buffer, format=kind, metadata=_UNDATED[kind], dpi=150)
    figure.set_layout_engine("none")  # the first layout serves for every format
    return buffer.getvalue()
