"""A few empirical models that stand for the whole law of the empirical model, at any sample size.

They give estimates for searches, never evidence for a verdict.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import comb, exp, isqrt, log1p, prod
from random import Random
from statistics import NormalDist

from numeric.exact.generative import from_counts
from numeric.exact.mdp import MDP

TYPICAL_MODELS = 10
NORMAL_FROM = 200  # the mean count above which a binomial is taken as normal


def outcome_count(mdp: MDP, samples: int) -> int:
    """How many empirical models can occur."""
    return prod(comb(samples + others, others) for others in (sum(map(bool, row)) - 1 for row in mdp.rows))


def binomial_quantile(n: int, p: Fraction, level: float) -> int:
    if p > Fraction(1, 2):
        return n - binomial_quantile(n, 1 - p, 1 - level)
    if n * p > NORMAL_FROM:
        return round(n * p + Fraction(NormalDist().inv_cdf(level)) * isqrt(int(n * p * (1 - p))))
    count = 0
    mass = exp(n * log1p(-float(p)))  # P(K = count)
    level -= mass
    while level > 0 and count < n:
        mass *= float((n - count) * p / ((count + 1) * (1 - p)))
        count += 1
        level -= mass
    return count


def typical_empirical_models(mdp: MDP, samples: int) -> Iterator[tuple[Fraction, MDP]]:
    """A Latin hypercube: over the models, each count runs once through evenly spaced quantiles."""
    random = Random(0)
    levels = [(place + 0.5) / TYPICAL_MODELS for place in range(TYPICAL_MODELS)]
    shuffled = [[random.sample(levels, len(levels)) for _ in row] for row in mdp.rows]
    for place in range(TYPICAL_MODELS):
        counts = []
        for row, row_levels in zip(mdp.rows, shuffled, strict=True):
            left = samples
            mass = Fraction(1)
            row_counts = []
            for p, cell_levels in zip(row, row_levels, strict=True):
                row_counts.append(binomial_quantile(left, p / mass, cell_levels[place]) if p else 0)
                left -= row_counts[-1]
                mass -= p
            counts.append(row_counts)
        yield Fraction(1, TYPICAL_MODELS), from_counts(mdp, counts)
