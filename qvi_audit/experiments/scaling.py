"""How QVI's error on the hard class grows with the horizon β and falls with the samples n."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, sqrt

import numpy as np
from scipy.special import stdtrit

from numeric.floating.discount import Discount
from numeric.inputs import InputError, Number, read_integer, read_unit
from numeric.readers.hard import hard_model
from qvi_audit.experiments.simulation import CONFIDENCE, DEFAULT_DELTA, quantile, read_samples, read_trials
from qvi_audit.experiments.trials import Progress, run_trials

DEFAULT_GAMMAS = ("0.9", "0.97", "0.99", "0.997", "0.999", "0.9997", "0.9999")
DEFAULT_SAMPLE_SIZES = ("1e6", "1e8", "1e10", "1e12", "1e14", "1e16", "1e18")
DEFAULT_CHAINS = 4
DEFAULT_TRIALS = 2000


@dataclass(frozen=True)
class Measurement:
    """The 1 − δ quantile of ‖Q* − Q̂*‖, and the proved bounds at the same γ, n and δ."""

    beta: float
    samples: int
    error: float
    paper: float
    sharp: float
    crude: float
    lower: float | None  # no algorithm is this accurate on every MDP with N pairs; None outside the theorem's range
    lower_note: str  # where `lower` is None, why


@dataclass(frozen=True)
class PowerLaw:
    """The slope of log error, by least squares, with Student's 95% interval."""

    points: tuple[Measurement, ...]
    exponent: float
    low: float
    high: float


@dataclass(frozen=True)
class Scaling:
    pairs: int
    delta: Fraction
    trials: int  # a point
    by_horizon: PowerLaw
    by_samples: PowerLaw


def measure_scaling(
    gammas: Sequence[Number] = DEFAULT_GAMMAS,
    sample_sizes: Sequence[Number] = DEFAULT_SAMPLE_SIZES,
    *,
    chains: Number = DEFAULT_CHAINS,
    delta: Number = DEFAULT_DELTA,
    trials: Number = DEFAULT_TRIALS,
    seed: Number = 0,
    jobs: Number = 1,
    progress: Progress | None = None,
) -> Scaling:
    """Vary γ at the median n, and n at the median γ, with the paper's p. Each point has its own random stream."""
    from qvi_audit.bounds.accuracies import accuracy

    discounts = {gamma: Discount.of(gamma) for gamma in sorted(read_unit(value, "gamma") for value in gammas)}
    sizes = sorted(set(map(read_samples, sample_sizes)))
    if min(len(discounts), len(sizes)) < 3:
        raise InputError("a fit with an interval needs at least three different gammas and three sample sizes")
    models = {gamma: hard_model(gamma, chains=chains) for gamma in discounts}
    risk = read_unit(delta, "delta")
    count = read_trials(trials, least=ceil(1 / risk))  # fewer cannot show the 1 − δ quantile
    entropy = read_integer(seed, "seed", 0)
    threads = read_integer(jobs, "jobs", 1)

    def measure(gamma: Fraction, samples: int, *stream: int) -> Measurement:
        model = models[gamma]
        errors, _, resolution = run_trials(
            model, discounts[gamma], samples, None, count, (*stream, entropy), threads, progress
        )
        error = quantile(errors, float(1 - risk))
        if error < 100 * resolution:
            raise InputError(f"at gamma = {float(gamma)} and n = {samples:.3g} the error is too near rounding to fit")
        proved = accuracy(model.pairs, gamma, samples, risk)
        lower = None if proved.lower is None else float(proved.lower)
        paper, sharp, crude = (float(getattr(proved, name)) for name in ("paper", "sharp", "crude"))
        return Measurement(float(1 / (1 - gamma)), samples, error, paper, sharp, crude, lower, proved.lower_note)

    middle_gamma, middle_size = list(models)[len(models) // 2], sizes[len(sizes) // 2]
    by_horizon = [measure(gamma, middle_size, 0, index) for index, gamma in enumerate(models)]
    by_samples = [measure(middle_gamma, size, 1, index) for index, size in enumerate(sizes)]
    horizons = [point.beta for point in by_horizon]
    return Scaling(models[middle_gamma].pairs, risk, count, _fit(by_horizon, horizons), _fit(by_samples, sizes))


def _fit(points: Sequence[Measurement], sizes: Sequence[float]) -> PowerLaw:
    x, y = np.log(np.array(sizes, dtype=float)), np.log([point.error for point in points])
    (slope, _), covariance = np.polyfit(x, y, 1, cov=True)
    margin = stdtrit(len(points) - 2, (1 + CONFIDENCE) / 2) * sqrt(covariance[0, 0])
    return PowerLaw(tuple(points), float(slope), float(slope - margin), float(slope + margin))
