"""A small model in exact rational numbers."""

from fractions import Fraction
from itertools import pairwise
from math import lcm, log10, ulp
from typing import Any

from numeric.exact.mdp import MDP
from numeric.floating.model import MAX_EXACT_TRANSITIONS, Model
from numeric.inputs import InputError, read_number

MAX_STATES = 600
MAX_RANDOM_STATES = 100  # those with an action of uncertain outcome, which make elimination dear
MAX_PRODUCTS = 200_000  # iterations × transitions
MAX_RESULT_DIGITS = 4000  # Python prints no integer of more than 4,300


def rational_mdp(model: Model, gamma: Fraction, iterations: int | None = None) -> MDP:
    """The model with its numbers as the user wrote them, unless its Q* or that iterate would be too long."""
    sets = model.labels.sets
    if model.as_given is None or sets.states > MAX_STATES:
        raise InputError(f"exact arithmetic takes at most {MAX_STATES} states and {MAX_EXACT_TRANSITIONS} transitions")
    if iterations and iterations > (most := MAX_PRODUCTS // len(model.as_given)):
        raise InputError(f"exact arithmetic takes at most {most:,} iterations of this model")
    weights: list[dict[int, Fraction]] = [{} for _ in range(sets.pairs)]
    payoffs = [Fraction(0)] * sets.pairs
    for pair, next_state, probability, reward in model.as_given:
        if weight := _rational(probability):
            weights[pair][next_state] = weights[pair].get(next_state, 0) + weight
            payoffs[pair] += weight * _rational(reward)
    sums = [sum(row.values()) for row in weights]
    rows = [{y: weight / total for y, weight in row.items()} for row, total in zip(weights, sums, strict=True)]
    rewards = tuple(payoff / total for payoff, total in zip(payoffs, sums, strict=True))

    denominators = [lcm(*(p.denominator for p in row.values())) * gamma.denominator for row in rows]
    if iterations is None:  # Cramer's rule
        if len({sets.state_of[pair] for pair, row in enumerate(rows) if len(row) > 1}) > MAX_RANDOM_STATES:
            raise InputError(f"exact arithmetic takes at most {MAX_RANDOM_STATES} states with random transitions")
        digits = sum(log10(max(denominators[a:b])) for a, b in pairwise(sets.first_pair))
    else:
        digits = iterations * log10(lcm(*denominators))
    if digits + log10(lcm(*(reward.denominator for reward in rewards))) > MAX_RESULT_DIGITS:
        raise InputError(
            f"the exact values could have more than the limit of {MAX_RESULT_DIGITS} digits; use floating point"
        )
    zero = Fraction(0)
    dense = tuple(tuple(row.get(y, zero) for y in range(sets.states)) for row in rows)
    return MDP(tuple(sets.state_of.tolist()), dense, rewards, gamma)


def _rational(value: Any) -> Fraction:
    """A float counts as the decimal that it prints as, unless that is long and a simple fraction is as close."""
    if not isinstance(value, float):
        return read_number(int(value) if isinstance(value, bool) else value, "an entry")
    printed = read_number(value, "an entry")
    simple = printed.limit_denominator(10**6)
    return simple if float(f"{value:.15g}") != value and abs(simple - Fraction(value)) <= ulp(value) else printed
