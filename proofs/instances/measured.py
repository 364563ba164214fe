"""Quantities for the claims' numeric checks, computed with numeric/ and mpmath and not from any statement."""

import operator as _operator
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from mpmath import mp

from numeric.exact import values as _values
from numeric.exact import variances as _variances
from numeric.exact.binomial import probability
from numeric.exact.generative import from_counts
from numeric.exact.mdp import MDP, Policy, subtract, sup_norm
from proofs.definitions.symbols import delta, n
from proofs.instances.mdps import SMALL, SMALL_SAMPLE, computed_at, small_instance
from qvi_engine.claims.comparing import Computed, Sides
from qvi_engine.evaluation.refutation import require

# One random row, so that probabilities are exact binomial tails.
LEAKY = MDP.of([0, 1], [["2/3", "1/3"], [0, 1]], [1, 0], "1/2")
LEAKY_SAMPLES = 8000  # enough for the paper's loosest bound to exclude some sample

_FAILURE = Fraction(1, 10)  # delta, in the checks of bounds that hold with high probability
_RELATIONS = {"<=": _operator.le, ">=": _operator.ge}


def real(value: Fraction | int) -> Any:
    return mp.mpf(value.numerator) / value.denominator


def reals(values: Sequence[Fraction | int]) -> list[Any]:
    return [real(value) for value in values]


def _transitions(mdp: MDP, policy: Policy) -> Any:
    """The matrix of gamma P^pi."""
    matrix = mp.zeros(mdp.pairs)
    for pair, row in enumerate(mdp.rows):
        for state, chance in enumerate(row):
            matrix[pair, policy[state]] = real(mdp.gamma * chance)
    return matrix


def _step_deviations(mdp: MDP, policy: Policy) -> Any:
    return mp.matrix([mp.sqrt(value) for value in reals(_variances.step_variance(mdp, policy))])


def accumulated_deviation(mdp: MDP, policy: Policy) -> Any:
    """The left side of (10), by a linear solve."""
    return max(mp.lu_solve(mp.eye(mdp.pairs) - _transitions(mdp, policy), _step_deviations(mdp, policy)))


def truncated_deviation(mdp: MDP, policy: Policy, terms: int) -> Any:
    """The left side of (12), by powers of a matrix."""
    powers = sum((_transitions(mdp, policy) ** power for power in range(terms)), mp.zeros(mdp.pairs))
    return max(powers * _step_deviations(mdp, policy))


def accumulated_variance(mdp: MDP, policy: Policy) -> Fraction:
    """The left side of (9)."""
    return max(_values.resolvent(mdp, policy, mdp.gamma**2, _variances.step_variance(mdp, policy)))


def exact_noise(true: MDP, empirical: MDP) -> list[Fraction]:
    """xi, at each pair."""
    value = _values.optimal_v(true)
    return [true.gamma * gap for gap in subtract(true.expect(value), empirical.expect(value))]


@dataclass(frozen=True)
class Sample:
    """An empirical model from n draws a pair, with the paper's quantities as numbers of mpmath, or lists by pair."""

    true: MDP
    empirical: MDP
    n: int

    @property
    def gamma(self) -> Any:
        return real(self.true.gamma)

    @property
    def beta(self) -> Any:
        return real(self.true.beta)

    def level(self, events: int) -> Any:
        """log(events N/delta)."""
        return mp.log(events * self.true.pairs / real(_FAILURE))

    @property
    def error(self) -> Any:
        """The sup norm of Q* - Q_hat*."""
        return real(sup_norm(subtract(_values.optimal_q(self.true), _values.optimal_q(self.empirical))))

    @property
    def xi(self) -> list[Any]:
        return reals(exact_noise(self.true, self.empirical))

    @property
    def v_star(self) -> list[Any]:
        return reals(_variances.optimal_step_variance(self.true))

    @property
    def sigma_hat_pi(self) -> list[Any]:
        return reals(_variances.step_variance(self.empirical, _values.optimal_policy(self.true)))

    @property
    def sigma_hat_star(self) -> list[Any]:
        return reals(_variances.optimal_step_variance(self.empirical))

    def noise_within(self, factor: Any, remainder: Any) -> list[Sides]:
        """The comparisons of (5) and (6)."""
        above = [mp.sqrt(factor * variance / self.n) + remainder for variance in self.sigma_hat_pi]
        below = [-mp.sqrt(factor * variance / self.n) - remainder for variance in self.sigma_hat_star]
        return [Sides(self.xi, "<=", above), Sides(self.xi, ">=", below)]


SMALL_DRAWS = Sample(SMALL, SMALL_SAMPLE, 20)  # too many outcomes for a probability to be evaluated


def all_hold(comparisons: Sequence[Sides]) -> bool:
    """Each compares two numbers, or two lists of them."""
    for left, relation, right in comparisons:
        compared = zip(left, right, strict=True) if isinstance(left, Sequence) else [(left, right)]
        if not all(_RELATIONS[relation](*sides) for sides in compared):
            return False
    return True


def computed_on_sample(event: Callable[[Sample], Sequence[Sides]], *others: Sides) -> Computed:
    """The check of a statement Pr(event) >= 1 - delta, from the event's comparisons on a sample."""
    instance = small_instance()
    instance = replace(instance, values=instance.values | {n: SMALL_DRAWS.n, delta: _FAILURE})
    return computed_at(instance, *event(SMALL_DRAWS), Sides(None, ">=", 1 - _FAILURE), *others)


def computed_as_likely(event: Callable[[Sample], Sequence[Sides]], *others: Sides) -> Computed:
    """The same, once the event's exact probability on LEAKY is found to be as high as stated."""
    require_rare(lambda model: not all_hold(event(Sample(LEAKY, model, LEAKY_SAMPLES))))
    return computed_on_sample(event, *others)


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
    require(0 < chance <= _FAILURE, "the bound can fail, but rarely enough")
