"""The enclosed law of a large batch contains the exact law, and stays undecided where it knows too little."""

from bisect import bisect
from fractions import Fraction
from math import exp
from random import Random

import pytest

from numeric.exact.algorithms import Batch, Binned, in_turn
from numeric.exact.binomial import chance_at_least, chance_at_most, tail_exponent
from proofs.definitions.hard_class import A, all_draws, chance_on, estimate, mean_on, stay
from proofs.definitions.symbols import c, z
from proofs.instances.hard_class import on_class
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.evaluation.values import Undecided, rational_ends
from qvi_engine.evaluation.wellformed import IllFormed
from qvi_engine.statements.notation import as_written

EDGES = tuple(Fraction(k, 7) for k in range(1, 7))
DRAWS = 140
LOOPS = (2, 3)


def evaluator(algorithm, staying, scores):
    values = {
        A: algorithm,
        stay: (0, 0, *staying, 0, 0),
        estimate: lambda run: (scores[run[0].kept][run[1].kept],) * 6,
        c: Fraction(1, 2),
        z: 0,
    }
    return Evaluator(on_class(Fraction(1, 2), values, chains=2))


def test_the_tail_exponent_bounds_both_exact_tails():
    for p in (Fraction(k, 10) for k in range(11)):
        for edge in EDGES:
            tail = chance_at_least(DRAWS, p, DRAWS * edge) if edge >= p else chance_at_most(DRAWS, p, DRAWS * edge)
            assert tail <= exp(-DRAWS * tail_exponent(p, edge))


@pytest.mark.parametrize("seed", range(25))
def test_the_enclosure_contains_the_exact_probability(seed):
    random = Random(seed)
    staying = [Fraction(random.randint(0, 14), 14) for _ in LOOPS]  # on an edge, in the middle of a bin, or at an end
    homes = [bisect(EDGES, p) for p in staying]
    reach = random.randrange(3)
    scores = [[int(max(abs(a - homes[0]), abs(b - homes[1])) > reach) for b in range(7)] for a in range(7)]
    exact = in_turn([Batch(pair, DRAWS, lambda stays: bisect(EDGES, Fraction(stays, DRAWS))) for pair in LOOPS])
    with as_written():
        for event in (estimate > c, estimate < c):
            low, high = rational_ends(evaluator(Binned(LOOPS, DRAWS, EDGES), staying, scores)(chance_on(stay, event)))
            assert low <= evaluator(exact, staying, scores)(chance_on(stay, event)) <= high


def test_the_enclosure_is_narrow_and_the_draws_are_exact():
    scores = [[int((a, b) != (3, 3)) for b in range(7)] for a in range(7)]
    value = evaluator(Binned(LOOPS, 10**9, EDGES), [Fraction(1, 2)] * 2, scores)
    with as_written():
        assert value(mean_on(stay, all_draws)) == 2 * 10**9
        assert rational_ends(value(chance_on(stay, estimate > c)))[1] < Fraction(1, 10**1000)
        with pytest.raises(Undecided):  # an estimate could be huge on the rare runs
            value(mean_on(stay, estimate))


@pytest.mark.parametrize(
    "algorithm",
    [Binned(LOOPS, 0, EDGES), Binned(LOOPS, 9, EDGES[::-1]), Binned(LOOPS, 9, (Fraction(1),)), Binned((6,), 9, EDGES)],
)
def test_a_malformed_batch_is_refused(algorithm):
    with pytest.raises(IllFormed):
        evaluator(algorithm, [0, 0], [])
