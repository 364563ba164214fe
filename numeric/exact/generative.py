"""The generative model in exact arithmetic: draws of next states, and the empirical model that they give."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, product
from math import lcm, prod
from random import Random

from numeric.exact.binomial import pmf
from numeric.exact.mdp import MDP, Vector
from numeric.inputs import InputError


def draw(mdp: MDP, pair: int, samples: int, random: Random) -> list[int]:
    """Independent next states of one pair, with exactly the probabilities of its row."""
    row = mdp.rows[pair]
    denominator = lcm(*(probability.denominator for probability in row))
    running_totals = list(accumulate(int(probability * denominator) for probability in row))
    return [bisect(running_totals, random.randrange(denominator)) for _ in range(samples)]


def from_counts(mdp: MDP, counts: Sequence[Sequence[int]]) -> MDP:
    """The empirical model in which pair z led `counts[z][y]` times to the state y."""
    if not all(sum(row) > 0 for row in counts):
        raise InputError("an empirical model needs at least one sample of each pair")
    return replace(mdp, rows=tuple(tuple(Fraction(count, sum(row)) for count in row) for row in counts))


def from_draws(mdp: MDP, draws: Sequence[Sequence[int]]) -> MDP:
    """The empirical model in which pair z led to the states `draws[z]`."""
    return from_counts(mdp, [[list(states).count(y) for y in range(mdp.states)] for states in draws])


def sample_model(mdp: MDP, samples: int, random: Random) -> MDP:
    """The paper's P̂, from `samples` single draws a pair."""
    return from_draws(mdp, [draw(mdp, pair, samples, random) for pair in range(mdp.pairs)])


def all_empirical_models(mdp: MDP, samples: int) -> Iterator[tuple[Fraction, MDP]]:
    """Every empirical model from `samples` draws a pair, after its probability. For tiny cases only."""
    for outcomes in product(*(_multinomial(row, samples) for row in mdp.rows)):
        chances, counts = zip(*outcomes, strict=True)
        yield prod(chances, start=Fraction(1)), from_counts(mdp, counts)


def _multinomial(row: Vector, samples: int) -> Iterator[tuple[Fraction, tuple[int, ...]]]:
    """The counts that can occur, after their probability. The row need not be normalised."""
    if not any(row[1:]):
        yield Fraction(1), (samples,) + (0,) * (len(row) - 1)
        return
    share = row[0] / sum(row)
    possible = range(samples + 1) if share else [0]
    for count in possible:
        first = pmf(samples, share, count) if share else Fraction(1)
        for chance, others in _multinomial(row[1:], samples - count):
            yield first * chance, (count, *others)
