"""The schemas of kernel/axioms/entropy.py and expansions.py hold on random models; slightly stronger ones do not."""

from fractions import Fraction
from itertools import product
from math import log as ln
from random import Random

import pytest

from numeric.exact.mdp import MDP
from proofs.definitions import symbols
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Undecided
from qvi_engine.kernel.axioms import SCHEMAS, entropy, expansions
from qvi_engine.kernel.signature import STATE
from qvi_engine.kernel.terms import exp, lam, make, num, var

NAMES = [symbols.P, symbols.z, symbols.V, symbols.W, symbols.a, symbols.b, symbols.c, symbols.k, symbols.n]
P, z, f, g, a, x, rho, k, n = (name.variable for name in NAMES)
y = var("y", STATE)
GRID = 60

SCHEMA_INSTANCES = {
    "wallis": expansions.wallis(k),
    "binomial_series": expansions.binomial_series(a, x, k),
    "extremal_is_best": entropy.extremal_is_best(P(z), f, g, rho),
    "extremal_is_near": entropy.extremal_is_near(P(z), f, g, rho),
    "chernoff_kl": entropy.chernoff_kl(P, n, z, f, rho),
}


def random_instance(seed):
    """The parameters stray outside their ranges now and then, which tests each schema's conditions."""
    random = Random(seed)
    weights = [random.randint(0, 4) for _ in range(3)]
    weights[random.randrange(3)] += 1
    row, stay = tuple(Fraction(weight, sum(weights)) for weight in weights), (Fraction(1), Fraction(0), Fraction(0))
    aim = tuple(Fraction(random.randint(-4, 4), 2) for _ in range(3))
    nearby = tuple(value * random.randint(1, 4) / 2 + Fraction(random.randint(-1, 1), 8) for value in aim)
    values = {
        symbols.z: 0,
        symbols.V: aim,
        symbols.W: nearby,
        symbols.a: Fraction(random.randint(-2, 12), 4),
        symbols.b: Fraction(random.randint(-1, 11), 10),
        symbols.c: Fraction(random.randint(-2, 30), 20),
        symbols.k: random.choice([-1, Fraction(1, 2), 0, 1, 2, 5, 12, 30]),
        symbols.n: random.randint(0, 5),
    }
    return Instance(values, MDP((0, 1, 2), (row, stay, stay), (Fraction(0),) * 3, Fraction(1, 2)))


def outcomes(claim, seeds=range(60)):
    for seed in seeds:
        try:
            yield Evaluator(random_instance(seed))(claim)
        except Undecided:  # the two sides are equal, or nearly
            continue


def test_every_schema_of_the_two_files_is_tested():
    files = (entropy.__name__, expansions.__name__)
    assert {name for name, schema in SCHEMAS.items() if schema.instance.__module__ in files} == set(SCHEMA_INSTANCES)


@pytest.mark.parametrize("name", SCHEMA_INSTANCES)
def test_the_schema_holds(name):
    decided = list(outcomes(SCHEMA_INSTANCES[name]))
    assert all(decided)
    assert len(decided) >= 40


def with_less_room(name, change):
    condition, relation = SCHEMA_INSTANCES[name].args
    return condition >> change(*relation.args)


STRONGER = {
    "Wallis's product, 1% smaller": with_less_room("wallis", lambda part, limit: part <= limit * Fraction(99, 100)),
    "the binomial series, 0.1% smaller": with_less_room(
        "binomial_series", lambda part, limit: part <= limit * Fraction(999, 1000)
    ),
    "the best law of a ball 1% smaller": with_less_room(
        "extremal_is_best",
        lambda other, _: other <= make("mean", make("extremal", P(z), f, rho * Fraction(99, 100)), f),
    ),
    "a divergence 10% smaller": with_less_room("extremal_is_near", lambda mean, bound: mean <= bound - rho / 10),
    "a tail 20% smaller": with_less_room("chernoff_kl", lambda _, chance: chance >= 1 - exp(-rho) * Fraction(4, 5)),
}


@pytest.mark.parametrize("name", STRONGER)
def test_a_stronger_schema_fails(name):
    assert not all(outcomes(STRONGER[name], range(400)))


@pytest.mark.parametrize("seed", range(12))
def test_the_extremal_law_is_the_best_of_the_ball_on_a_grid(seed):
    instance = random_instance(seed)
    row, aim, radius = instance.mdp.rows[0], instance.values[symbols.V], Fraction(seed, 12)

    def divergence(law):
        return sum(q * ln(q / p) if p else float("inf") for q, p in zip(law, row, strict=True) if q)

    def mean(law):
        return sum(q * value for q, value in zip(law, aim, strict=True))

    law = make("extremal", P(z), f, num(radius))
    evaluator, found = Evaluator(instance), [0.0] * 3
    for probability, state in evaluator(law):
        found[state] = float(probability)
    grid = [(i / GRID, j / GRID, (GRID - i - j) / GRID) for i, j in product(range(GRID + 1), repeat=2) if i + j <= GRID]
    assert float(evaluator(make("mean", law, lam(y, 1)))) == pytest.approx(1)
    assert divergence(found) <= radius + 1e-9
    assert all(mean(other) <= mean(found) + 1e-9 for other in grid if divergence(other) <= radius)
