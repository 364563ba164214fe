"""`qvi-audit scaling`: the measured exponents of β and n on the hard class."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from numeric.inputs import InputError
from qvi_audit.cli.commands.results import add_output_options, deliver, progress_bar, short
from qvi_audit.experiments.scaling import (
    DEFAULT_CHAINS,
    DEFAULT_GAMMAS,
    DEFAULT_SAMPLE_SIZES,
    DEFAULT_TRIALS,
    Scaling,
    measure_scaling,
)
from qvi_audit.experiments.simulation import CONFIDENCE, DEFAULT_DELTA, read_trials
from qvi_audit.output.tables import aligned

_MANY = 100  # samples for each step of the horizon; with fewer, a chain's exit is seldom seen


def add_arguments(parser: ArgumentParser) -> None:
    for option, default, metavar, meaning in (
        ("--gammas", ",".join(DEFAULT_GAMMAS), "G,G,…", "swept at the median n"),
        ("--samples", ",".join(DEFAULT_SAMPLE_SIZES), "n,n,…", "swept at the median gamma"),
        ("--chains", DEFAULT_CHAINS, "M", "chains of the hard class, N/3"),
        ("--delta", DEFAULT_DELTA, "D", "the 1 − D quantile of the error is measured"),
        ("--trials", DEFAULT_TRIALS, "M", "sampled models a point"),
        ("--seed", 0, "S", "fixes the results"),
        ("--jobs", 1, "J", "threads; they never change a result"),
    ):
        parser.add_argument(option, default=default, metavar=metavar, help=f"{meaning} (default: %(default)s)")
    parser.add_argument("--figure", type=Path, metavar="FILE", help="plot the results as .svg, .pdf or .png")
    add_output_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.figure:
        from qvi_audit.experiments.scaling_figure import save_scaling_figure
        from qvi_audit.output.images import figure_format

        figure_format(arguments.figure)
        if not arguments.figure.parent.is_dir():
            raise InputError(f"cannot write {arguments.figure}: its folder does not exist")

    def compute() -> Scaling:
        gammas, sizes = arguments.gammas.split(","), arguments.samples.split(",")
        options = {name: getattr(arguments, name) for name in ("chains", "delta", "trials", "seed", "jobs")}
        with progress_bar(read_trials(arguments.trials) * (len(gammas) + len(sizes))) as progress:
            scaling = measure_scaling(gammas, sizes, progress=progress, **options)
        if arguments.figure:
            save_scaling_figure(scaling, arguments.figure)
        return scaling

    return deliver(arguments, compute, _as_json, _as_text)


def _as_json(scaling: Scaling) -> dict[str, Any]:
    return asdict(scaling) | {"delta": float(scaling.delta)}


def _as_text(scaling: Scaling) -> Iterator[str]:
    yield f"The hard class with N = {scaling.pairs} pairs, {scaling.trials:,} trials a point."
    yield f"Measured: the {short(1 - scaling.delta)} quantile of ‖Q* − Q̂*‖."
    yield "The other columns are proved bounds, for the worst MDP with N pairs."
    for name, law, theory in (("β", scaling.by_horizon, 1.5), ("n", scaling.by_samples, -0.5)):
        rows = [(p.beta, p.samples, p.lower, p.error, p.sharp, p.paper, p.crude) for p in law.points]
        cells = [["-" if number is None else f"{number:.3g}" for number in row] for row in rows]
        yield ""
        yield from aligned([["β", "n", "lower", "measured", "sharp", "paper", "crude"], *cells])
        interval = f"{CONFIDENCE:.0%} interval {law.low:.3f} to {law.high:.3f}"
        yield f"Exponent of {name}: {law.exponent:.3f} ({interval}); the theorems have {theory} in the limit."
        if any(point.samples < _MANY * point.beta for point in law.points):
            yield f"That limit needs n far above β, and some of these points have n < {_MANY}β."
    if note := scaling.by_horizon.points[0].lower_note:
        yield ""
        yield f"There is no lower bound: {note}."
