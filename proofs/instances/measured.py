"""Quantities for the claims' numeric checks, computed with numeric/ and mpmath and not from any statement."""

from bisect import bisect
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from mpmath import mp

from numeric.exact.binomial import probability
from numeric.exact.generative import from_counts
from numeric.exact.mdp import MDP, Policy, subtract, sup_norm
from numeric.exact.values import optimal_q, optimal_v
from numeric.exact.variances import step_variance
from qvi_engine.evaluation.refutation import require

# One random row, so that probabilities are exact binomial tails.
LEAKY = MDP.of([0, 1], [["2/3", "1/3"], [0, 1]], [1, 0], "1/2")
LEAKY_SAMPLES = 8000  # enough for the paper's loosest bound to exclude some sample


def real(value: Fraction | int) -> Any:
    return mp.mpf(value.numerator) / value.denominator


def accumulated_deviation(mdp: MDP, policy: Policy) -> Any:
    """The left side of (10), by a linear solve in mpmath."""
    system = mp.eye(mdp.pairs)
    for pair, row in enumerate(mdp.rows):
        for state, chance in enumerate(row):
            system[pair, policy[state]] -= real(mdp.gamma * chance)
    return max(mp.lu_solve(system, [mp.sqrt(real(value)) for value in step_variance(mdp, policy)]))


def require_rare(fails: Callable[[MDP], bool], samples: int = LEAKY_SAMPLES) -> None:
    """A bound fails on some of LEAKY's samples, and the exact probability of that is at most 1/10.

    It must hold at the mean, and fail only on the two tails of the count of stays.
    """

    def fails_at(stays: int) -> bool:
        return bool(fails(from_counts(LEAKY, [[stays, samples - stays], [0, 1]])))

    p = LEAKY.rows[0][0]
    middle = round(samples * p)
    require(not fails_at(middle), "the bound holds at the mean")
    first = bisect(range(middle), False, key=lambda stays: not fails_at(stays))
    last = middle + bisect(range(middle, samples + 1), False, key=fails_at)
    chance = probability(samples, p, lambda stays: not first <= stays < last)
    require(0 < chance <= Fraction(1, 10), "the bound can fail, but rarely enough")


def leaky_error(model: MDP) -> Any:
    return real(sup_norm(subtract(optimal_q(LEAKY), optimal_q(model))))


def leaky_noise(model: MDP) -> Any:
    """gamma (P - P_hat) V* at LEAKY's random row."""
    values = optimal_v(LEAKY)
    return real(LEAKY.gamma * (LEAKY.expect(values)[0] - model.expect(values)[0]))
