"""Solving a model: Q* or the k-th iterate, in floating point with an error bound or exactly."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q
from numeric.floating.action_sets import Array
from numeric.floating.discount import Discount, read_gamma
from numeric.floating.dynamics import Dynamics, Estimate
from numeric.floating.iterates import iterate
from numeric.floating.model import Model
from numeric.floating.optimum import optimise
from numeric.inputs import InputError, Number, read_integer, read_number
from numeric.readers.loading import ModelSource, load_model
from numeric.readers.rational import rational_mdp

DEFAULT_TOLERANCE = 1e-10  # times the largest |r|, where that is below 1
MAX_ITERATIONS = 10**30
_FINEST_TOLERANCE = 1e-15  # times the largest |r|
_MAX_PAIRS_SOLVED_TWICE = 20_000


@dataclass(frozen=True, eq=False)
class Solution:
    """Arrays in the order of `model.states` and `model.actions`. An exact solution holds Fractions."""

    model: Model
    gamma: Fraction
    iterations: int | None  # None for Q*
    pair_values: Array  # Q at each pair, state by state
    values: Array
    policy: Array  # the action of largest computed Q in each state, as an index into `model.actions`; see `undecided`
    error_bound: float

    @cached_property
    def may_be_greedy(self) -> Array:
        """For each pair, whether its Q is too near its state's value for the error bound to rule it out."""
        dynamics, q = self.model.dynamics, self.pair_values
        margin = 2 * (self.error_bound + dynamics.precision * abs(dynamics.rewards)) if self.error_bound else 0
        return np.asarray(dynamics.sets.spread(dynamics.sets.maximum(q)) - q <= margin)

    @cached_property
    def undecided(self) -> Array:
        """For each state, whether the error bound leaves it open that `policy` is not greedy there."""
        if not self.error_bound:
            return np.zeros(len(self.values), dtype=bool)
        rivals = np.bincount(self.model.labels.sets.state_of, weights=self.may_be_greedy)
        return rivals[: len(self.values)] > 1

    @cached_property
    def q_values(self) -> Array:
        """Q by state and action, with −inf where a state lacks the action."""
        labels = self.model.labels
        table = np.full((labels.sets.states, len(labels.actions)), -np.inf, dtype=self.pair_values.dtype)
        table[labels.sets.state_of, labels.action_of] = self.pair_values
        return table[: len(labels.states)]


def solve(
    model: ModelSource,
    gamma: Number,
    *,
    iterations: Number | None = None,
    tolerance: Number | None = None,
    exact: bool = False,
) -> Solution:
    """Q*, V* and a greedy policy; or, with `iterations`, the same for that iterate of QVI from 0.

    `error_bound` bounds the error of the values. It exceeds `tolerance` only where rounding allows no better.
    """
    gamma = read_gamma(gamma)
    iterations = read_iterations(iterations)
    model = load_model(model)
    if exact:
        mdp = rational_mdp(model, gamma, iterations)
        q = optimal_q(mdp) if iterations is None else qvi(mdp, iterations)
        return _solution(model, gamma, iterations, Estimate(np.array(q), 0.0))
    solution = _solve_in_floats(model, gamma, iterations, _read_tolerance(tolerance, model))
    if tolerance is None and model.pairs <= _MAX_PAIRS_SOLVED_TWICE and solution.undecided.any():
        with suppress(InputError):  # the finer tolerance may be beyond the solver's limits
            finer = _solve_in_floats(model, gamma, iterations, _FINEST_TOLERANCE * model.reward_scale)
            return min(solution, finer, key=lambda candidate: candidate.error_bound)
    return solution


def _solve_in_floats(model: Model, gamma: Fraction, iterations: int | None, tolerance: float) -> Solution:
    discount = Discount.of(gamma)
    q, error = run_qvi(model.dynamics, discount, iterations, tolerance)
    return _solution(model, gamma, iterations, Estimate(q, error + model.reward_error / discount.complement))


def _solution(model: Model, gamma: Fraction, iterations: int | None, estimate: Estimate) -> Solution:
    sets = model.labels.sets
    values = sets.maximum(estimate.q)
    policy = model.labels.action_of.take(sets.greedy(estimate.q, values))
    named = len(model.states)  # an added sink is left out
    return Solution(model, gamma, iterations, estimate.q, values[:named], policy[:named], estimate.error)


def run_qvi(
    dynamics: Dynamics, discount: Discount, iterations: int | None, tolerance: float, guess: Array | None = None
) -> Estimate:
    """Q_k, or its limit if `iterations` is None. A `guess` of V* speeds up the limit."""
    if iterations is None:
        return optimise(dynamics, discount, tolerance, guess)
    return iterate(dynamics, discount, iterations, tolerance)


def read_iterations(value: Number | None) -> int | None:
    iterations = None if value is None else read_integer(value, "iterations", 0)
    if iterations and iterations > MAX_ITERATIONS:
        raise InputError("iterations may be at most 1e30; leave it out to get the limit")
    return iterations


def default_tolerance(model: Model) -> float:
    return DEFAULT_TOLERANCE * min(model.reward_scale, 1.0)


def _read_tolerance(value: Number | None, model: Model) -> float:
    if value is None:
        return default_tolerance(model)
    tolerance = value if isinstance(value, float) else read_number(value, "tolerance")
    if not 0 < tolerance < 1e100:
        raise InputError(f"tolerance must be positive and below 1e100, not {value}")
    return float(tolerance)
