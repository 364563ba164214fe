"""The schemas of kernel/axioms/uniform.py hold on exact random boxes, and slightly different ones do not."""

from fractions import Fraction
from functools import cache
from random import Random

import pytest

from numeric.exact.mdp import MDP
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Undecided
from qvi_engine.kernel.axioms import SCHEMAS, uniform
from qvi_engine.kernel.axioms.probability import chance, mean
from qvi_engine.kernel.signature import PAIR, REAL, TABLE, fn
from qvi_engine.kernel.terms import eq, lam, make, var
from qvi_engine.statements.notation import variable

SEEDS = range(30)
KINDS = {"sizes": TABLE, "i": PAIR, "k": REAL, "f": fn(TABLE, REAL)}
NAMES = {name: variable(name, kind=kind) for name, kind in KINDS.items()}
sizes, i, k, f = (name.variable for name in NAMES.values())
u, box = var("u", TABLE), make("uniform", sizes)
THREE_PAIRS = MDP.of([0, 0, 0], [[1]] * 3, [0] * 3, "1/2")


def world(seed, counts=None):
    random = Random(seed)
    counts = counts or tuple(random.randint(1, 4) for _ in range(3))
    pair = random.randrange(3)
    values = {
        "sizes": counts,
        "i": pair,
        "k": random.randint(0, int(counts[pair])),
        "f": cache(lambda _: Fraction(random.randint(-9, 9), 5)),
    }
    return Evaluator(Instance({NAMES[name]: value for name, value in values.items()}, THREE_PAIRS))


ARGUMENTS = {
    "almost_surely": (box, lam(u, u(i) < sizes(i)), f),
    "uniform_range": (sizes,),
    "uniform_marginal": (sizes, i, k),
    "uniform_shift": (sizes, i, f),
}


def test_every_schema_is_covered():
    assert set(ARGUMENTS) == {name for name, s in SCHEMAS.items() if s.instance.__module__ == uniform.__name__}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_schema_holds(name):
    premise, conclusion = SCHEMAS[name].instance(*ARGUMENTS[name]).args
    for seed in SEEDS:
        assert (world(seed)(premise), world(seed)(conclusion)) == (True, True)


FALSE = {
    "an event that can fail": lambda: uniform.almost_surely(box, lam(u, u(i) >= 1), f).args[1],
    "a smaller box": lambda: eq(chance(box, u, u(i) <= sizes(i) - 2), 1),
    "a count beyond the size": lambda: uniform.uniform_marginal(sizes, i, k + 1).args[1],
    "a shift that forgets the end": lambda: eq(uniform.uniform_shift(sizes, i, f).args[1].args[0], mean(box, u, f(u))),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_nearby_schema_fails(name):
    assert not all(world(seed)(FALSE[name]()) for seed in SEEDS)


@pytest.mark.parametrize("counts", [(2, 0, 2), (2, Fraction(3, 2), 2), (100, 100, 100)])
def test_only_a_small_box_of_whole_sizes_is_evaluated(counts):
    with pytest.raises(Undecided):
        world(0, counts)(make("mean", box, f))
