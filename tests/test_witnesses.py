"""A witness refutes a statement only if its values are ones that the kernel's types have."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import count, cycle

import pytest
from sympy import Rational, exp, sqrt

from numeric.exact.algorithms import Batch, Batched, Round, Sequential, in_turn
from numeric.exact.mdp import MDP
from numeric.inputs import InputError
from proofs.definitions.hard_class import A, estimate, loop, mean_on
from proofs.definitions.symbols import P, P_hat, a, b, between, f, n, omega, r, x, z
from proofs.instances.hard_class import on_class
from qvi_audit import search
from qvi_audit.verdicts import registry
from qvi_engine.evaluation import semantics
from qvi_engine.evaluation.refutation import NotConfirmed, Witness, confirm
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Enclosure, Undecided
from qvi_engine.kernel.signature import MODEL, REAL, STATE, fn, law
from qvi_engine.statements.notation import as_written, to_term, variable
from qvi_engine.statements.operators import (
    all_of,
    any_of,
    coin,
    expected,
    for_all,
    implies,
    sampled,
    state_of,
)
from qvi_engine.statements.statement import Certified, Statement
from qvi_engine.tactics.lemma import lemma

HALF, ONE = Fraction(1, 2), Fraction(1)
TWO_STATES = MDP.of([0, 1], [["1/2", "1/2"], [0, 1]], [1, 0], "1/2")


def stated(write):
    with as_written():
        return Statement(*write())


def refute_lemma_8(**values):
    """Lemma 8 is proved, so nothing may refute it."""
    claim = registry.claim("lemma-8")
    point = claim.example()
    changes = {{"A": A, "estimate": estimate}[name]: value for name, value in values.items()}
    confirm(claim.stated(), Witness(replace(point, values=point.values | changes)))


def anything(_):
    return 0, 0, 0


class Peeking:
    def runs(self, rows, state_of):
        yield ONE, (Round(None, 0, rows[1][0][0] > HALF),)


class PeekingSequential(Peeking, Sequential):
    pass


ALGORITHMS = {
    "no choice at all": Sequential(lambda run: []),
    "chances that fall short": Sequential(lambda run: [(HALF, None)]),
    "chances that exceed 1": Sequential(lambda run: [(ONE, None), (HALF, None)]),
    "a negative chance": Sequential(lambda run: [(Fraction(2), None), (-ONE, None)]),
    "no choice in a later round": Sequential(lambda run: [] if run else [(ONE, 1)]),
    "a float for a chance": Sequential(lambda run: [(1.0, None)]),
    "a negative pair": Sequential(lambda run: [(ONE, None if run else -2)]),
    "a pair past the last": Sequential(lambda run: [(ONE, None if run else 3)]),
    "a batch from a negative pair": in_turn([Batch(-2, 500, bool)]),
    "a negative number of draws": in_turn([Batch(1, -1, bool)]),
    "a fraction of a draw": in_turn([Batch(1, HALF, bool)]),
    "a summary that is no plain value": in_turn([Batch(1, 2, lambda stays: object())]),
    "its own law of runs": Peeking(),
    "a subclass with its own law of runs": PeekingSequential(lambda run: [(ONE, None)]),
}


@pytest.mark.parametrize("name", ALGORITHMS)
def test_an_ill_formed_algorithm_is_refused(name):
    with pytest.raises(NotConfirmed, match="not well formed"):
        refute_lemma_8(A=ALGORITHMS[name], estimate=anything)


def test_an_algorithm_with_no_law_does_not_refute_theorem_2():
    claim = registry.claim("theorem-2")
    point = claim.example()
    with pytest.raises(NotConfirmed, match="add up to 1"):
        confirm(claim.stated(), Witness(replace(point, values=point.values | {A: ALGORITHMS["no choice at all"]})))


def test_an_algorithm_must_stop():
    with pytest.raises(NotConfirmed, match="has not stopped"):
        refute_lemma_8(A=Sequential(lambda run: [(ONE, 0)]), estimate=anything)


def on_two_models(algorithm, guess):
    """The mean estimate on each of two models."""
    evaluator = Evaluator(on_class(HALF, {A: algorithm, estimate: guess, z: 0}))
    with as_written():
        return [evaluator(mean_on(Rational(staying), estimate)) for staying in ("1/3", "2/3")]


def test_an_estimate_cannot_tell_models_apart_by_counting_its_calls():
    calls = count()
    assert on_two_models(in_turn([]), lambda run: (next(calls),) * 3) == [0, 0]


@pytest.mark.parametrize(
    "build",
    [
        lambda flips: Sequential(lambda run: [(ONE, None)] if next(flips) else [(Fraction(0), None), (ONE, None)]),
        lambda flips: Batched(lambda run: None if run else Batch(0, 0, {0: next(flips)}.get)),
        lambda flips: in_turn([Batch(0, 0, lambda _: next(flips))]),
    ],
    ids=["a choice", "a plan", "a summary"],
)
def test_an_algorithm_cannot_tell_models_apart_by_counting_its_calls(build):
    first, second = on_two_models(build(cycle([True, False])), lambda run: (int(run[0].kept),) * 3)
    assert first == second


def test_a_summary_is_not_remembered_from_another_point():
    threshold = [1]
    algorithm = in_turn([Batch(1, 2, lambda stays: stays >= threshold[0])])
    before = on_two_models(algorithm, lambda run: (int(run[0].kept),) * 3)
    threshold[0] = 2
    after = on_two_models(algorithm, lambda run: (int(run[0].kept),) * 3)
    assert (before, after) == ([Fraction(5, 9), Fraction(8, 9)], [Fraction(1, 9), Fraction(4, 9)])


def test_a_function_sees_equal_laws_as_equal():
    of_law = variable("of_law", kind=fn(law(STATE), REAL)).variable
    evaluator = Evaluator(Instance({variable("of_law", kind=of_law.type): len, z: 0}, TWO_STATES))
    with as_written():
        same = [to_term(coin(chance, state_of(z), state_of(z))) for chance in (Rational(1, 3), 1)]
    assert [evaluator(of_law(written)) for written in same] == [1, 1]


def test_a_function_is_not_asked_about_an_enclosure():
    function = variable("function", kind=fn(REAL, REAL))
    with pytest.raises(Undecided), as_written():
        Evaluator(Instance({function: lambda _: 0}))(function.variable(to_term(sqrt(2))))


BACKWARDS = Enclosure((Decimal(1), Decimal(-1)))
VALUES = {
    "a float": {a: 0.5},
    "a truth value for a number": {a: True},
    "an enclosure with its ends swapped": {a: BACKWARDS},
    "a float in a table": {f: (0.5, 1)},
    "a float from a function": {f: lambda pair: 0.5},
    "a short table": {f: (1,)},
    "a number for a truth value": {loop: (2, 0)},
    "a negative pair": {z: -1},
    "a state past the last": {x: 2},
    "an empty law": {P: ((), ((1, 1),))},
    "a law of mass 1/2": {P: (((HALF, 0),), ((1, 1),))},
    "a negative probability": {P_hat: (((2, 0), (-1, 1)), ((1, 1),))},
    "an outcome that is no state": {P: (((1, 2),), ((1, 1),))},
    "a run with a negative count": {omega: (Round(0, -1, None),)},
    "a run that draws from no pair": {omega: (Round(None, 3, None),)},
    "a run with one state for many draws": {omega: (Round(0, 3, None, 1),)},
}


@pytest.mark.parametrize("name", VALUES)
def test_an_ill_formed_value_is_refused(name):
    with pytest.raises(NotConfirmed, match="not well formed"):
        confirm(stated(lambda: ([], [r < 0])), Witness(Instance(VALUES[name], TWO_STATES)))


def test_a_variable_needs_a_value():
    with pytest.raises(NotConfirmed, match="has no value"):
        confirm(stated(lambda: ([], [a < b])), Witness(Instance({a: 1})))


@pytest.mark.parametrize(
    "point",
    [
        Instance({}, MDP((0, 1), ((0.5, 0.5), (0, 1)), (ONE, ONE), HALF)),
        Instance({}, replace(TWO_STATES, gamma=0.5)),
        Instance({}, replace(TWO_STATES, state_of=(0.0, 1.0))),
        Instance({}, TWO_STATES, replace(TWO_STATES, state_of=(1, 0))),
        Instance({}, TWO_STATES, MDP.of([0, 0], [[1], [1]], [1, 0], "1/2")),
    ],
    ids=["float rows", "a float discount", "float states", "other pairs in the sample", "fewer states in the sample"],
)
def test_an_ill_formed_model_is_refused(point):
    with pytest.raises(NotConfirmed, match="not well formed"):
        confirm(stated(lambda: ([], [r < 0])), Witness(point))


def test_every_state_has_a_pair():
    with pytest.raises(InputError, match="needs an action"):
        replace(TWO_STATES, state_of=(0, 0))


def test_a_computed_law_is_checked_too(monkeypatch):
    monkeypatch.setattr(semantics, "all_empirical_models", lambda mdp, samples: [(HALF, mdp)])
    with pytest.raises(NotConfirmed, match="add up to 1"):
        confirm(stated(lambda: ([], [expected(sampled(P, n), 1) >= 1])), Witness(Instance({n: 1}, TWO_STATES)))


def test_remembered_values_do_not_mix_up_short_lived_outcomes():
    statistic = variable("statistic", on=MODEL)
    evaluator = Evaluator(Instance({statistic: lambda rows: rows[0][0][0] * (rows[0][0][1] == 0)}, TWO_STATES))
    with as_written():
        squares = [evaluator(expected(sampled(P, size), statistic**2)) for size in range(1, 30)]
    assert squares == [Fraction(1, 4) + Fraction(1, 4 * size) for size in range(1, 30)]


# Hypotheses that a theorem grants


@lemma("A test")
def _exponentials_exceed(proof):
    proof.assume(a <= 0)
    proof.show(for_all(b, exp(b) > a))
    return proof.step(exp(b) > a, proof.step(exp(b) > 0), proof.given(a <= 0)).for_every(b)


def needs_a_theorem():
    return stated(lambda: ([for_all(b, exp(b) > a)], [a > 5]))


def test_a_theorem_grants_a_hypothesis_that_cannot_be_evaluated():
    refutation = confirm(needs_a_theorem(), Witness(Instance({a: -1}, theorems=(_exponentials_exceed.derived(),))))
    assert refutation.granted == list(refutation.statement.given)
    assert "exp-log" in refutation.axioms


def test_it_grants_nothing_where_its_own_hypotheses_fail():
    with pytest.raises(NotConfirmed, match="infinite"):
        confirm(needs_a_theorem(), Witness(Instance({a: 1}, theorems=(_exponentials_exceed.derived(),))))


def test_it_must_prove_what_it_says():
    forged = Certified(Statement([], needs_a_theorem().given), _exponentials_exceed.derived().theorem)
    with pytest.raises(NotConfirmed, match="infinite"):
        confirm(needs_a_theorem(), Witness(Instance({a: 1}, theorems=(forged,))))


# The values of the sides


def sides(comparisons):
    return [(found.left, found.right, found.holds) for found in comparisons]


@pytest.mark.parametrize(
    ("conclusion", "found"),
    [
        (lambda: a + 1 < b, [(3, 3, False)]),
        (lambda: any_of(a > b, a > 7), [(2, 3, False), (2, 7, False)]),
        (lambda: all_of(a < b, a > 7, a > 8), [(2, 7, False)]),
        (lambda: implies(a < b, between(b, 4, 5)), [(2, 3, True), (4, 3, False)]),
    ],
    ids=["a relation", "or", "and", "a shorthand under a condition"],
)
def test_a_refutation_has_the_sides_that_make_it_fail(conclusion, found):
    refutation = confirm(stated(lambda: ([a > 0, a * b < 7], [conclusion()])), Witness(Instance({a: 2, b: 3})))
    assert sides(refutation.failing) == found
    assert sides(refutation.hypotheses) == [(6, 7, True)]


def test_close_sides_are_printed_with_their_difference():
    point = Instance({a: 1 - Fraction(146, 10**11), b: 1 - Fraction(1, 10**9)})
    assert confirm(stated(lambda: ([], [a > b])), Witness(point)).sides == ("0.99999999854", "0.999999999")


def test_a_componentwise_failure_names_its_pair():
    (found,) = confirm(stated(lambda: ([], [r > HALF])), Witness(Instance({}, TWO_STATES))).failing
    assert (found.left, found.right, found.where) == (0, HALF, {z: 1})


def test_a_disproof_has_the_sides_of_its_conditions():
    claim = registry.claim("lemma-3")
    with as_written():
        refutation = confirm(claim.stated(), claim.find_witness(**claim.settings()))
    assert refutation.conditions
    assert all(found.holds for found in refutation.conditions)


@pytest.mark.parametrize("identifier", ["lemma-9", "lemma-8", "lemma-9-repaired"])
def test_a_search_that_finds_nothing_reports_no_negative_room(identifier):
    searches = [search(identifier, examples=5, seed=seed) for seed in range(3)]
    rooms = [found.tightest for found in searches if found.counterexample is None]
    assert rooms
    assert min(rooms) >= 0
