"""The report's figures, drawn from the verdicts. The same verdicts give the same bytes.

`python -m qvi_audit.reporting.figures > docs/constants.svg` writes the one that the README shows.
"""

import sys
from dataclasses import replace
from fractions import Fraction
from math import isqrt
from statistics import NormalDist
from typing import Any

from numeric.exact import binomial
from numeric.exact.generative import from_counts
from proofs.definitions import symbols
from proofs.definitions.hard_class import p
from proofs.definitions.two_models import typical
from proofs.definitions.upper_bounds import lemma_3_remainder
from qvi_audit.experiments.scaling import measure_scaling
from qvi_audit.experiments.scaling_figure import scaling_figure
from qvi_audit.output.images import Axes, Figure, Line2D, image, own_style
from qvi_audit.reporting.constants import marks
from qvi_audit.reporting.plots import Mark, Plot
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import Verdict, judge
from qvi_engine.evaluation.refutation import NotConfirmed
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import rounded_down
from qvi_engine.statements.notation import as_written

TRIALS = 1000  # sampled models for each measured point
_STRIDE = 7  # between the values of t at which Lemma 9 is tried

_PRINTED, _PROVED, _FAILS, _QUIET = "#D55E00", "#0072B2", "#C0271C", "#777777"
_BESIDE: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "fontsize": "small"}
_MARKS: dict[str, dict[str, Any]] = {
    "printed": {"marker": "s", "color": _PRINTED, "linestyle": ""},
    "its step needs (false steps granted)": {
        "marker": "|",
        "color": "black",
        "linestyle": "",
        "markersize": 13,
    },
    "best proved": {"marker": "o", "color": _PROVED, "linestyle": ""},
    "refuted (Theorem 2: on one class)": {"marker": "x", "color": _FAILS, "linestyle": ""},
}


@own_style()
def measured_plots() -> list[Plot]:
    """The error of the solver against the bounds, and two counterexamples."""
    lemma_3, lemma_9 = (judge(registry.claim(lemma), {}) for lemma in ("lemma-3", "lemma-9"))
    return [_scaling(), _lemma_3(lemma_3), _lemma_9(lemma_9)]


def _canvas(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _images(figure: Figure) -> dict[str, bytes]:
    return {kind: image(figure, kind) for kind in ("svg", "pdf")}


def _scaling() -> Plot:
    scaling = measure_scaling(trials=TRIALS)
    caption = (
        rf"The proved bounds on $\lVert Q^* - \widehat{{Q}}^* \rVert$, and its measured {float(1 - scaling.delta):g} "
        f"quantile on the paper's hard class with $N = {scaling.pairs}$, from {scaling.trials} sampled models a point. "
        "Each title gives the fitted exponent, with its confidence interval."
    )
    return Plot("audit-bounds", "measured", caption, _images(scaling_figure(scaling)))


def _witness(verdict: Verdict) -> Instance:
    if verdict.refutation is None:
        raise NotConfirmed(f"{verdict.id} has no counterexample to draw")
    return verdict.refutation.witness.instance


def _lemma_3(verdict: Verdict) -> Plot:
    """The two sides of (3), on samples of the counterexample in which the paying state is left more or less often."""
    point = _witness(verdict)
    if (model := point.mdp) is None:
        raise NotConfirmed("the counterexample to Lemma 3 has no MDP")
    with as_written():
        excess = (symbols.v_star - symbols.sigma_hat_pi) / lemma_3_remainder(**verdict.constants)
    samples, rate = point.values[symbols.n], model.rows[1][2]
    deviation = isqrt(int(samples * rate * (1 - rate)))
    shifts = [Fraction(tenths, 10) for tenths in range(-25, 26, 5)]
    ratios = []
    for shift in shifts:
        exits = int(samples * rate + shift * deviation)
        sample = from_counts(model, [[0, 1, 1], [0, samples - exits, exits], [0, 0, 1]])
        ratios.append(float(Evaluator(replace(point, values=point.values | {symbols.z: 0}, empirical=sample))(excess)))
    risk = float(point.values[symbols.delta])
    figure, axes = _canvas(2.7)
    x = [float(shift) for shift in shifts]
    axes.plot(x, ratios, color="black", label="exact value")
    axes.axhline(1, color=_PRINTED, linestyle="--", label="Lemma 3's bound")
    axes.fill_between(x, 1, ratios, [ratio > 1 for ratio in ratios], True, color=_FAILS, alpha=0.25, label="(3) fails")
    axes.axvline(NormalDist().inv_cdf(1 - risk), color=_QUIET, linestyle=":", label=f"{risk:.0%} of samples lie beyond")
    axes.set(xlabel="how far the sample overstates $q$, in standard deviations", ylabel=r"$(v^* - \hat\sigma)/b_v$")
    axes.legend(frameon=False, fontsize="small")
    caption = (
        r"[[lemma-3]] at its counterexample. The lemma lets (3) fail on a share $\delta$ of the samples, as many as "
        "lie to the right of the dotted line. It fails on all those in the shaded range."
    )
    return Plot("audit-lemma-3", verdict.id, caption, _images(figure))


def lemma_9_sides(verdict: Verdict, count: int) -> tuple[float, float]:
    """At the witness with another t: the chance that the lemma's event fails, and the most that it allows."""
    point = _witness(verdict)
    run = Evaluator(replace(point, values=point.values | {symbols.t: count}))
    with as_written():
        most = run(p * symbols.t - typical(**verdict.constants).rhs)
    return float(binomial.chance_at_most(count, run(p), -rounded_down(-most) - 1)), float(
        1 - run(verdict.checked.then[0].rhs)
    )


def _lemma_9(verdict: Verdict) -> Plot:
    found = _witness(verdict).values[symbols.t]
    counts = range(found % _STRIDE + _STRIDE, 2 * found, _STRIDE)
    tail, allowed = zip(*(lemma_9_sides(verdict, count) for count in counts), strict=True)
    figure, axes = _canvas(2.7)
    axes.semilogy(counts, tail, ".-", color="black", linewidth=0.6, markersize=3, label="exact probability")
    axes.semilogy(counts, allowed, "--", color=_PRINTED, label="Lemma 9's bound")
    over = [(count, actual) for count, actual, bound in zip(counts, tail, allowed, strict=True) if actual >= bound]
    axes.semilogy(*zip(*over, strict=True), "o", color=_FAILS, markersize=4, label="the lemma fails")
    axes.set(xlabel="draws, $t$", ylabel="chance that $k$ is too small")
    axes.legend(frameon=False, fontsize="small")
    caption = (
        f"[[lemma-9]] as $t$ varies from its counterexample. It fails at {len(over)} of these {len(counts)} values."
    )
    return Plot("audit-lemma-9", verdict.id, caption, _images(figure))


@own_style()
def constants_plot(rows: list[Mark]) -> Plot:
    figure, axes = _canvas(0.8 + 0.55 * len(rows))
    for place, row in enumerate(rows):
        axes.plot([row.proved, row.printed], [place] * 2, color="#ccc", linewidth=3, zorder=1)
        values = row.printed, row.needed, row.proved, row.refuted
        for value, style, shift in zip(values, _MARKS.values(), ((0, 8), None, (0, 8), (0, -14)), strict=True):
            if value is not None:
                axes.plot(value, place, **style)
            if value is not None and shift is not None:
                axes.annotate(f"{value:g}", (value, place), shift, color=style["color"], **_BESIDE)
    axes.set_yticks(range(len(rows)), [row.label for row in rows])
    axes.set(xscale="log", ylim=(len(rows) - 0.5, -0.5), xlabel="value of the constant; smaller is stronger")
    axes.margins(x=0.06)
    keys = [Line2D([], [], **style) for style in _MARKS.values()]
    axes.legend(keys, _MARKS, loc="upper right", frameon=False, fontsize="small")
    caption = "The main constants, as printed and as proved here. Each best value has its own conditions."
    return Plot("audit-constants", "constants", caption, _images(figure))


if __name__ == "__main__":
    sys.stdout.buffer.write(constants_plot(marks()).images["svg"])
