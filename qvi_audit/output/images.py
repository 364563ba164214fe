"""Figures as files. The same figure gives the same bytes."""

from io import BytesIO
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from numeric.inputs import InputError

_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def figure_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in _UNDATED:
        raise InputError(f"a figure's name must end in .svg, .pdf or .png, not {path}")
    return suffix


def image(figure: Figure, kind: str) -> bytes:
    buffer = BytesIO()
    for axes in figure.axes:
        axes.minorticks_off()  # on logarithmic axes they are slow to draw
    with rc_context({"svg.hashsalt": "report", "pdf.fonttype": 42}):
        figure.savefig(buffer, format=kind, metadata=_UNDATED[kind], dpi=150)
    figure.set_layout_engine("none")  # the first layout serves for every format
    return buffer.getvalue()
