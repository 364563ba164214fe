"""The schemas of kernel/axioms/interaction.py hold on exact random models, and slightly stronger ones do not."""

from fractions import Fraction
from functools import cache
from random import Random

import pytest

from numeric.exact.algorithms import Batch, Sequential, in_turn
from numeric.exact.mdp import MDP
from proofs.definitions import symbols
from qvi_engine.evaluation.semantics import Evaluator, Instance, laws
from qvi_engine.evaluation.values import Undecided
from qvi_engine.kernel.axioms import SCHEMAS, interaction
from qvi_engine.kernel.axioms.probability import chance, mean, total
from qvi_engine.kernel.signature import ALGORITHM, MODEL, PAIR, PROP, REAL, RUN, STATE, TABLE, fn
from qvi_engine.kernel.terms import eq, forall, lam, log, make, num, var
from qvi_engine.statements.notation import variable

SEEDS = range(40)
SUBSET = fn(PAIR, PROP)
KINDS = {
    "A": ALGORITHM,
    "other": MODEL,
    "score": fn(RUN, REAL),
    "table": TABLE,
    "value": fn(STATE, REAL),
    "grid": fn(SUBSET, TABLE),
    "link": fn(SUBSET, fn(SUBSET, REAL)),
    "i": PAIR,
}
NAMES = {name: variable(name, kind=kind) for name, kind in KINDS.items()}
A, other, score, table, value, grid, link, i = (name.variable for name in NAMES.values())
P = symbols.P.variable
z, x, y, run, u = var("z", PAIR), var("x", STATE), var("y", STATE), var("run", RUN), var("u", SUBSET)


def distribution(random, size, least=0):
    weights = [random.randint(least, 4) for _ in range(size)]
    weights[random.randrange(size)] += 1
    return tuple(Fraction(weight, sum(weights)) for weight in weights)


def random_model(random, least):
    return MDP((0, 0, 1), tuple(distribution(random, 2, least) for _ in range(3)), (Fraction(0),) * 3, Fraction(1, 2))


def random_algorithm(random):
    """What it draws next, and whether it stops, are random functions of the whole past."""

    @cache
    def choose(past):
        moves = [None, None] if len(past) == 3 else [random.choice([None, 0, 1, 2]), random.randrange(3)]
        return tuple(zip(distribution(random, 2), moves, strict=True))

    return Sequential(choose)


def world(seed, other_least=1):
    """An evaluator with random values for all the variables. Its score is close to the best one for the models."""
    random = Random(seed)
    model, second, algorithm = random_model(random, 0), random_model(random, other_least), random_algorithm(random)

    def number(*_):
        return Fraction(random.randint(-9, 9), 5)

    @cache
    def near_log_ratio(steps):
        drawn = [(model.rows[s.pair][s.state], second.rows[s.pair][s.state]) for s in steps if s.draws]
        terms = (evaluator(log(p / q)) if p and q else Fraction(20 if p else -20) for p, q in drawn)
        return sum(terms, number() / 1000 + Fraction(1, 10**4))

    values = {
        "A": algorithm,
        "other": laws(second),
        "score": near_log_ratio if seed % 2 else cache(number),
        "table": tuple(number() for _ in range(3)),
        "value": (number(), number()),
        "grid": cache(lambda _: tuple(number() for _ in range(3))),
        "link": cache(lambda _: cache(number)),
        "i": random.randrange(3),
    }
    evaluator = Evaluator(Instance({NAMES[name]: chosen for name, chosen in values.items()}, model))
    return evaluator


def instance(name, *terms):
    return SCHEMAS[name].instance(*terms)


def log_ratio(shift):
    """Exact but for the shift, wherever both masses are positive."""
    mass, other_mass = (chance(rows(z), y, eq(y, x)) for rows in (P, other))
    return lam(z, lam(x, log(mass / other_mass) + shift))


def change_of_measure(shift=Fraction(1, 10**9)):
    return instance("change_of_measure", A, P, other, log_ratio(shift), score)


def likelihood_ratio(shift=Fraction(1, 10**9)):
    return instance("likelihood_ratio", A, P, other, log_ratio(shift), lam(run, score(run) ** 2 + 1))


def on_runs(claim):
    """Without the premise that the weight is not negative: it is a square, and runs cannot be listed."""
    (dominated, _), bound = claim.args[0].args, claim.args[1]
    return dominated >> (bound.args[0] <= bound.args[1] + Fraction(1, 10**50))  # a run with no draw gives a tie


def wald():
    return instance("wald", A, P, i, lam(x, value(x) - make("mean", P(i), value)))


def higher_moments(draws):
    """The schema's two equations, for that many draws."""
    return instance("higher_sample_moments", P, num(draws), i, value).args[1]


TRUE = {
    "single_term": lambda: instance("single_term", table, i),
    "exchange_sums": lambda: instance("exchange_sums", grid),
    "toggle_sum": lambda: instance("toggle_sum", link, i),
    "sample_moments": lambda: instance("sample_moments", P, num(3), i, value),
    "higher_sample_moments": lambda: make("and", *(higher_moments(draws) for draws in (1, 2, 3))),
    "visit_count": lambda: eq(chance(make("interact", A, P), run, instance("visit_count", run, i)), 1),
    "change_of_measure": change_of_measure,
    "transition_count": lambda: eq(chance(make("interact", A, P), run, instance("transition_count", run, i)), 1),
    "likelihood_ratio": lambda: on_runs(likelihood_ratio()),
    "wald": wald,
}


def test_every_schema_is_covered():
    assert set(TRUE) == {name for name, s in SCHEMAS.items() if s.instance.__module__ == interaction.__name__}


@pytest.mark.parametrize("name", TRUE)
def test_the_schema_holds(name):
    claim = TRUE[name]()
    premise, conclusion = claim.args if claim.op == "implies" else (make("and"), claim)
    for seed in SEEDS:
        evaluator = world(seed)
        assert evaluator(premise) is True
        assert evaluator(conclusion) is True


def smaller_divergence():
    left, right = change_of_measure().args[1].args
    return left <= right - right.args[0].args[0] / 100


def visits_under_the_other_model():
    left, right = change_of_measure().args[1].args
    visits = mean(make("interact", A, other), run, make("visits", run, z))
    return left <= right - right.args[0].args[0] + total(z, visits * make("mean", P(z), log_ratio(0)(z)))


STRONGER = {
    "a divergence smaller by 1%": smaller_divergence,
    "visits counted under the other model": visits_under_the_other_model,
    "a likelihood ratio smaller by 1%": lambda: on_runs(likelihood_ratio(Fraction(-1, 100))).args[1],
    "Wald's identity without centring": lambda: instance("wald", A, P, i, value).args[1],
    "every pair is visited": lambda: eq(chance(make("interact", A, P), run, make("visits", run, i) >= 1), 1),
    "any one term": lambda: forall(z, eq(instance("single_term", table, i).args[0], table(z))),
    "one sum dropped": lambda: eq(instance("exchange_sums", grid).args[0], 3 * total(u, grid(u, i))),
    "insertion permutes the sets": lambda: eq(
        total(u, link(u, lam(z, eq(z, i) | u(z)))), total(u, link(lam(z, eq(z, i) | u(z)), u))
    ),
    "no third moment": lambda: eq(higher_moments(3).args[0].args[0], 0),
    "a fourth moment without its cross terms": lambda: eq(
        higher_moments(3).args[1].args[0], higher_moments(1).args[1].args[0]
    ),
    "the variance of one more draw": lambda: eq(
        instance("sample_moments", P, num(3), i, value).args[1].args[1].args[0] * 4,
        instance("sample_moments", P, num(3), i, value).args[1].args[1].args[1] * 3,
    ),
}


@pytest.mark.parametrize("name", STRONGER)
def test_a_stronger_schema_fails(name):
    claim = STRONGER[name]()
    assert not all(world(seed)(claim) for seed in SEEDS)


def test_absolute_continuity_is_needed_and_demanded():
    claim = change_of_measure()
    worlds = [world(seed, other_least=0) for seed in range(1, 80, 2)]
    assert not all(evaluator(claim.args[1]) for evaluator in worlds)
    assert all(evaluator(claim) for evaluator in worlds)


def test_a_batch_summarises_single_draws():
    model = random_model(Random(1), 1)
    single = Sequential(lambda past: [(Fraction(1), 2 if len(past) < 4 else None)])
    batched = in_turn([Batch(2, 4, lambda stays: stays >= 3)])
    often = sum(p for p, steps in single.runs(laws(model), model.state_of) if [s.state for s in steps].count(1) >= 3)
    kept = {steps[0].kept: p for p, steps in batched.runs(laws(model), model.state_of)}
    assert kept == {True: often, False: 1 - often}
    with pytest.raises(Undecided):
        Evaluator(Instance({NAMES["A"]: batched, NAMES["i"]: 2}, model))(
            mean(make("interact", A, P), run, make("transitions", run, i, make("state", i)))
        )
