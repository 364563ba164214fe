"""The schemas for numbers, probability and MDPs hold on exact random models, and stronger ones do not."""

from fractions import Fraction
from random import Random

import pytest

from numeric.exact.mdp import MDP
from proofs.definitions import symbols
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Undecided
from qvi_engine.kernel.axioms import SCHEMAS, mdp, probability, reals
from qvi_engine.kernel.signature import MODEL, PAIR, STATE, TABLE, law
from qvi_engine.kernel.terms import eq, exp, lam, make, num, var

SEEDS = range(60)
NAMES = ["a", "b", "c", "k", "n", "L", "gamma", "z", "x", "P", "r", "pi", "f", "V"]
a, b, c, k, n, L, gamma, z, x, P, r, pi, f, V = (getattr(symbols, name).variable for name in NAMES)
t, table, other, y = var("t"), var("table", TABLE), var("other", PAIR), var("y", STATE)
UPDATE = lam(table, lam(other, r(other) + c * make("mean", P(other), lam(y, table(pi(y))))))

ARGUMENTS = {
    "reflexive": [z],
    "congruence": [lam(t, t * t + c), a, b],
    "trichotomy": [a, b],
    "square": [a],
    "root": [a * a * a, num(Fraction(2, 3))],
    "absolute": [a],
    "maximum": [a, b],
    "minimum": [a, b],
    "whole_number": [num(-7)],
    "integer_ring": [a, b],
    "integer_gap": [a, b],
    "floor": [a],
    "ceiling": [a],
    "series": [lam(t, a * t + b), k],
    "exp_sum": [a, b],
    "exp_tangent": [a],
    "exp_log": [a],
    "power": [a, b],
    "largest": [f, z],
    "summand": [f, z],
    "cardinality": [z],
    "indicator": [a < b],
    "mean_monotone": [P(z), V, lam(y, f(pi(y)))],
    "mean_of_total": [P(z), lam(y, lam(other, V(y) * f(other) + r(other)))],
    "coin": [c, x, make("state", z), V],
    "independent_draws": [P, n, z, V],
    "hoeffding_lemma": [P(z), V, num(-2), num(2)],
    "bernstein": [P, n, z, V, num(4), L],
    "tosses": [lam(other, make("coin", c, x, make("state", other))), n, z, c, x, make("state", z)],
    "greedy": [f, x, z],
    "iterate": [f, UPDATE, k, z],
    "bellman": [P, r, gamma, z],
    "first_step": [P, pi, f, c, z],
}
TESTED_APART = {"independent_rows", "induction", "nondecreasing", "increasing"}


def world(seed):
    random = Random(seed)

    def number():
        return Fraction(random.randint(-4, 4), random.choice([2, 2, 3]))

    def row():
        share = Fraction(random.randint(0, 4), 4)
        return share, 1 - share

    model = MDP((0, 0, 1), (row(), row(), row()), (number(), number(), number()), Fraction(random.randrange(10), 10))
    values = {"a": number(), "b": number(), "c": Fraction(random.randrange(5), 5), "k": random.randrange(4)}
    values |= {"n": random.randint(1, 3), "L": Fraction(random.randint(1, 20), 10), "pi": (random.randrange(2), 2)}
    values |= {"z": random.randrange(3), "x": random.randrange(2), "V": (number(), number())}
    values["f"] = tuple(abs(number()) if seed % 2 else number() for _ in range(3))
    return Evaluator(Instance({getattr(symbols, name): value for name, value in values.items()}, model))


def holds(evaluator, claim):
    """Equal irrational numbers cannot be told apart by enclosures, so theirs must merely be very close."""
    if claim.op == "and":
        return all(holds(evaluator, part) for part in claim.args)
    if claim.op == "implies":
        return not evaluator(claim.args[0]) or holds(evaluator, claim.args[1])
    try:
        return evaluator(claim)
    except Undecided:
        assert claim.op in ("eq", "le")
        return abs(float(evaluator(claim.args[0] - claim.args[1]))) < 1e-50


def test_every_schema_of_the_three_files_is_covered():
    files = {module.__name__ for module in (reals, probability, mdp)}
    assert ARGUMENTS.keys() | TESTED_APART == {name for name, s in SCHEMAS.items() if s.instance.__module__ in files}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_schema_holds(name):
    claim = SCHEMAS[name].instance(*ARGUMENTS[name])
    evaluators = [world(seed) for seed in SEEDS]
    assert all(holds(evaluator, claim) for evaluator in evaluators)
    if claim.op == "implies":
        assert any(evaluator(claim.args[0]) for evaluator in evaluators), "its premise was never met"


@pytest.mark.parametrize("name", ["congruence", "integer_ring", "integer_gap", "summand", "mean_monotone"])
def test_the_premise_is_needed(name):
    conclusion = SCHEMAS[name].instance(*ARGUMENTS[name]).args[1]
    assert not all(holds(world(seed), conclusion) for seed in SEEDS)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("hoeffding_lemma", [P(z), V, num(-1), num(1)]), ("bernstein", [P, n, z, V, num(-1), L])],
)
def test_a_concentration_bound_fails_with_too_small_a_range(name, arguments):
    conclusion = SCHEMAS[name].instance(*arguments).args[1]
    assert not all(holds(world(seed), conclusion) for seed in SEEDS)


def test_the_moment_of_the_draws_is_not_that_of_one_draw():
    joint = SCHEMAS["independent_draws"].instance(P, n, z, V).args[1].args[0]
    single = make("mean", P(z), lam(y, exp(n * V(y))))
    assert not all(holds(world(seed), eq(joint, single)) for seed in SEEDS)


def _with_rows(seed, term):
    """The premise and the conclusion of `independent_rows`; a model ranges over all that the sample can be.

    f is the product of two rows' means. In g, `term(kept, row)` stands for the first of them.
    """
    kept, row, evaluator = var("kept", MODEL), var("row", law(STATE)), world(seed)
    second = make("mean", kept(pi(x)), V)
    whole, split = lam(kept, make("mean", kept(z), V) * second), lam(kept, lam(row, term(kept, row) * second))
    models, points = [model for _, model in evaluator(make("sampled", P, 2))], evaluator.points
    evaluator.points = lambda kind: models if kind == MODEL else points(kind)
    premise, conclusion = SCHEMAS["independent_rows"].instance(P, num(2), z, whole, split).args
    return evaluator(premise), evaluator(conclusion), evaluator(eq(pi(x), z))


def test_a_row_is_independent_of_the_others_and_not_of_itself():
    def lowered(kept, row):  # by so much that, within one row, g has the larger mean
        return make("mean", row, V) + 2 * (make("mean", kept(z), V) - make("mean", row, V))

    fresh_row = {_with_rows(seed, lambda kept, row: make("mean", row, V)) for seed in range(20)}
    assert (True, True, False) in fresh_row
    assert (False, True, True) in fresh_row
    old_row = {_with_rows(seed, lowered) for seed in range(20)}
    assert (False, False, True) in old_row
    assert not any(premise and not conclusion for premise, conclusion, _ in fresh_row | old_row)


def test_the_first_step_equations_match_the_sums_over_paths():
    """Two steps, then an absorbing state that pays nothing: the return's law can be listed."""
    model = MDP.of(range(4), [[0, "1/3", "2/3", 0], [0, 0, 0, 1], [0, 0, 0, 1], [0, 0, 0, 1]], [1, 2, 5, 0], "1/2")
    evaluator = Evaluator(Instance({symbols.pi: (0, 1, 2, 3), symbols.z: 0}, model))
    returns = {1 + Fraction(2, 2): Fraction(1, 3), 1 + Fraction(5, 2): Fraction(2, 3)}
    for symbol, order in (("discounted", 1), ("second_moment", 2)):
        assert evaluator(make(symbol, P, pi, r, gamma, z)) == sum(p * g**order for g, p in returns.items())


def _on_a_grid(evaluator, claim):
    """A real quantifier, tried at the multiples of 1/12 between -6 and 6."""
    if claim.op == "forall":
        return all(evaluator(claim.args[0](Fraction(step, 12))) for step in range(-72, 73))
    if claim.op == "and":
        return all(_on_a_grid(evaluator, part) for part in claim.args)
    return evaluator(claim)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("induction", [lam(t, t * a <= b + t * t), k]),
        ("nondecreasing", [lam(t, t**3 - c * t), a, b]),
        ("nondecreasing", [lam(t, -1 / t), a, b]),
        ("increasing", [lam(t, c * t * t), a, b]),
    ],
)
def test_a_schema_that_ranges_over_the_reals_holds_on_a_grid(name, arguments):
    premise, conclusion = SCHEMAS[name].instance(*arguments).args
    outcomes = {(_on_a_grid(evaluator, premise), evaluator(conclusion)) for evaluator in map(world, SEEDS)}
    assert (True, False) not in outcomes
    assert {(True, True), (False, False)} <= outcomes
