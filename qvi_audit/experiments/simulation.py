"""QVI on sampled models, with its measured errors beside the proved bounds."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from numeric.floating.action_sets import Array
from numeric.floating.discount import Discount, read_gamma
from numeric.floating.model import Model
from numeric.floating.sampling import MAX_SAMPLES
from numeric.inputs import InputError, Number, read_integer, read_number, read_unit
from numeric.readers.loading import ModelSource, load_model
from qvi_audit.bounds.scenario import Scenario, read_scenario
from qvi_audit.experiments.solving import read_iterations
from qvi_audit.experiments.trials import Progress, run_trials

BUDGETS = ("paper", "sharp", "longer")
CONFIDENCE = 0.95
DEFAULT_DELTA = "0.05"
DEFAULT_TRIALS = 200
MAX_TRIALS = 10**7


@dataclass(frozen=True)
class FailureRate:
    """How often a measurement exceeded `threshold`, with the Clopper-Pearson 95% interval for that probability."""

    threshold: float
    failures: int
    rate: float
    low: float
    high: float
    undecided: int  # trials too near the threshold to tell; they count towards `high` alone


@dataclass(frozen=True, eq=False)
class Simulation:
    model: Model
    gamma: Fraction
    samples: int  # a pair
    iterations: int | None  # None if QVI ran to its limit
    epsilon: Fraction | None
    delta: Fraction
    errors: Array  # ‖Q* − Q_k‖ in each trial
    policy_losses: Array  # max(V* − V^π) in each trial, where π is greedy for the computed Q_k
    resolution: float  # floating point has moved no error or loss by more than this

    def quantile(self, level: float) -> float:
        return quantile(self.errors, level)

    def policy_quantile(self, level: float) -> float:
        return quantile(self.policy_losses, level)

    def failure_rate(self, threshold: float) -> FailureRate:
        return _failure_rate(self.errors, threshold, self.resolution)

    def policy_failure_rate(self, threshold: float) -> FailureRate:
        return _failure_rate(self.policy_losses, threshold, self.resolution)

    @cached_property
    def bounds(self) -> dict[str, float]:
        """The proved `paper`, `sharp` and `crude` bounds, each of which an error exceeds with probability ≤ δ."""
        if self.gamma == 0:
            return {}  # the theorems are stated for γ > 0
        from qvi_audit.bounds.accuracies import error_bounds

        proved = error_bounds(self._scenario, self.samples)
        return {name: float(bound) + self._unfinished for name, bound in proved.items()}

    @cached_property
    def policy_bound(self) -> float | None:
        """The proved bound, which the policy's loss exceeds with probability ≤ δ; None at γ = 0."""
        if self.gamma == 0:
            return None
        from qvi_audit.bounds.accuracies import policy_bound

        return float(policy_bound(self._scenario, self.samples)) + 2 * self._unfinished / float(1 - self.gamma)

    @property
    def _scenario(self) -> Scenario:
        return read_scenario(self.model.pairs, self.gamma, self.delta, reward_range(self.model))

    @property
    def _unfinished(self) -> float:
        """Lemma 1's bound on the distance of Q_k from the empirical solution."""
        if self.iterations is None:
            return 0.0
        return Discount.of(self.gamma).power(self.iterations) * float(self._scenario.trivial_bound)


def simulate(
    model: ModelSource,
    gamma: Number,
    *,
    samples: Number | None = None,
    epsilon: Number | None = None,
    delta: Number = DEFAULT_DELTA,
    budget: str | None = None,
    iterations: Number | None = None,
    trials: Number = DEFAULT_TRIALS,
    seed: Number = 0,
    jobs: Number = 1,
    progress: Progress | None = None,
) -> Simulation:
    """Draw `samples` next states of each pair, run QVI from 0 on the empirical model, and repeat `trials` times.

    Without `samples`, the "paper" (default), "sharp" or "longer" `budget` for `epsilon` and `delta` gives n and,
    unless `iterations` is given, k. With `samples` and no `iterations`, QVI runs to its limit. `jobs` never changes a
    result.
    """
    gamma = read_gamma(gamma)
    discount = Discount.of(gamma)
    epsilon = _read_epsilon(epsilon)
    delta = read_unit(delta, "delta")
    iterations = read_iterations(iterations)
    trials = read_trials(trials)
    seed = read_integer(seed, "seed", 0)
    jobs = read_integer(jobs, "jobs", 1)
    if budget not in (None, *BUDGETS):
        raise InputError(f"the budget must be one of {', '.join(BUDGETS)}, not {budget!r}")
    if samples is not None and budget is not None:
        raise InputError("a budget chooses the samples, so give only one of the two")
    model = load_model(model)
    if samples is None:
        if epsilon is None:
            raise InputError("give the samples a pair, or an epsilon to take them from a proved budget")
        low, high = reward_range(model)
        from qvi_audit.bounds import budgets

        plan = getattr(budgets.samples(model.pairs, gamma, epsilon, delta, (low, high)), budget or "paper")
        if plan is None:
            raise InputError(
                f"the paper's budget needs an epsilon below {float(high - low):g}, the width of the reward range; "
                "the budgets sharp and longer take any"
            )
        samples = plan.per_pair
        if iterations is None:
            iterations = plan.iterations
    samples = read_samples(samples)
    errors, losses, resolution = run_trials(model, discount, samples, iterations, trials, (seed,), jobs, progress)
    return Simulation(model, gamma, samples, iterations, epsilon, delta, errors, losses, resolution)


def reward_range(model: Model) -> tuple[Fraction, Fraction]:
    """The paper's [0, 1] if the rewards lie there; else the least interval that holds them and 0, where QVI starts."""
    low, high = Fraction(model.dynamics.rewards.min()), Fraction(model.dynamics.rewards.max())
    if low >= 0:
        return Fraction(0), max(high, Fraction(1))
    return low, max(high, Fraction(0))


def _read_epsilon(value: Number | None) -> Fraction | None:
    if value is None:
        return None
    epsilon = read_number(value, "epsilon")
    if not 1e-200 < epsilon < 1e200:
        raise InputError("epsilon must be positive, and between 1e-200 and 1e200")
    return epsilon


def read_samples(value: Number) -> int:
    samples = read_integer(value, "samples", 1)
    if samples > MAX_SAMPLES:
        raise InputError(f"a simulation takes at most 1e24 samples a pair, and this n has {len(str(samples))} digits")
    return samples


def read_trials(value: Number, least: int = 1) -> int:
    trials = read_integer(value, "trials", least)
    if trials > MAX_TRIALS:
        raise InputError(f"trials may be at most {MAX_TRIALS:,}")
    return trials


def quantile(measured: Array, level: float) -> float:
    """The least measured value that at least this share of them do not exceed."""
    return float(np.quantile(measured, level, method="inverted_cdf"))


def _failure_rate(measured: Array, threshold: float, resolution: float) -> FailureRate:
    trials = len(measured)
    is_near = abs(measured - threshold) < resolution
    undecided = int(np.count_nonzero(is_near))
    failures = int(np.count_nonzero((measured > threshold) & ~is_near))
    low = 1 - _upper_limit(trials - failures, trials)
    high = _upper_limit(failures + undecided, trials)
    return FailureRate(threshold, failures, failures / trials, low, high, undecided)


def _upper_limit(failures: int, trials: int) -> float:
    """The probability at which so few failures have the chance (1 − CONFIDENCE)/2."""
    tail = (1 - CONFIDENCE) / 2
    if failures == trials:
        return 1.0
    if failures == 0:
        return 1 - float(tail ** (1 / trials))
    from scipy.special import betaincinv

    return float(betaincinv(failures + 1, trials - failures, 1 - tail))
