"""The figure of the measured error between the proved bounds. The same measurements give the same bytes."""

from os import PathLike
from pathlib import Path

from qvi_audit.experiments.scaling import PowerLaw, Scaling
from qvi_audit.output.atomic import replacing
from qvi_audit.output.images import Axes, Figure, figure_format, image, own_style

_BOUNDS = {  # label, colour and dashes, which stay distinct in greyscale and to the colour-blind
    "crude": (r"crude $\beta^2$ bound", "#999999", ":"),
    "paper": ("paper's bound (Lemma 7)", "#D55E00", "--"),
    "sharp": ("sharp bound", "#0072B2", "-"),
    "lower": ("lower bound, any algorithm", "#009E73", "-."),
}


def save_scaling_figure(scaling: Scaling, path: str | PathLike[str]) -> None:
    """Write an .svg, .pdf or .png."""
    kind = figure_format(Path(path))
    with replacing(Path(path)) as file:
        file.write(image(scaling_figure(scaling), kind))


@own_style()
def scaling_figure(scaling: Scaling) -> Figure:
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    horizons, sizes = scaling.by_horizon.points, scaling.by_samples.points
    _panel(left, scaling.by_horizon, [point.beta for point in horizons], f"$n$ = {horizons[0].samples:.3g}")
    _panel(right, scaling.by_samples, [float(point.samples) for point in sizes], rf"$\beta$ = {sizes[0].beta:.4g}")
    left.set_xlabel(r"horizon $\beta = 1/(1-\gamma)$")
    right.set_xlabel("samples a pair, $n$")
    left.set_ylabel(rf"$\|Q^* - \hat Q^*\|$ at confidence {float(1 - scaling.delta):g}, $N$ = {scaling.pairs}")
    lines = {line.get_label(): line for axes in (left, right) for line in axes.get_lines()}
    figure.legend(handles=lines.values(), loc="outside lower center", ncols=5, frameon=False, fontsize="small")
    return figure


def _panel(axes: Axes, law: PowerLaw, x: list[float], fixed: str) -> None:
    for name, (label, colour, dashes) in _BOUNDS.items():
        bounds = [getattr(point, name) for point in law.points]
        if any(bounds):
            axes.loglog(x, [bound or float("nan") for bound in bounds], dashes, color=colour, label=label)
    axes.loglog(x, [point.error for point in law.points], "o", color="black", markersize=4, label="measured")
    axes.set_title(f"{fixed}: exponent {law.exponent:.3f} ({law.low:.3f} to {law.high:.3f})", fontsize="medium")
    axes.grid(color="#e8e8e8")
