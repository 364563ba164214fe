"""The lower bound speaks of the paper's MDPs, and each constant of Section 4.2 turns at its threshold."""

from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import Rational

from numeric.exact.hard_class import hard_mdp
from numeric.exact.values import optimal_q
from proofs.definitions.hard_class import hard_class, loop, model, onward, stay, values_of
from proofs.definitions.symbols import P, f
from proofs.instances.hard_class import on_class
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import verdict
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.statements.notation import as_written, closed, to_term

GAMMA = Fraction(9, 10)


def in_class(point):
    with as_written():
        return all(Evaluator(point)(closed(to_term(hypothesis))) for hypothesis in hard_class())


@pytest.mark.parametrize(("starts", "actions"), [(1, 1), (1, 3), (3, 1), (2, 2)])
def test_the_statements_model_is_the_papers_mdp(starts, actions):
    chains = starts * actions
    staying = [Fraction(place + 1, chains + 2) for place in range(chains)]
    point = on_class(GAMMA, {stay: tuple(staying) * 3}, chains, actions)
    evaluator, expected = Evaluator(point), hard_mdp(GAMMA, staying, actions)
    assert in_class(point)
    assert evaluator.mdp(evaluator(P.binding(model(stay))[1])).rows == expected.rows
    assert evaluator(f.binding(values_of(stay))[1]) == optimal_q(expected)


@pytest.mark.parametrize(
    "change",
    [{loop: (True, True, False)}, {loop: (False,) * 3}, {onward: (1, 1, 2)}, {onward: (1, 2, 0)}],
    ids=["two loops", "no loop", "a loop that never leaves", "a sink that does not absorb"],
)
def test_other_graphs_are_not_in_the_class(change):
    point = on_class(GAMMA, {})
    assert not in_class(replace(point, values=point.values | change))


def test_theorem_2_ranges_over_algorithms_estimates_and_graphs():
    free = {variable.data for variable in verdict(registry.claim("theorem-2")).derivation.theorem.conclusion.free}
    assert free == {"A", "Q_T", "T", "loop", "onward", "gamma", "epsilon", "delta"}


@pytest.mark.parametrize(
    ("claim", "constant", "holds", "fails"),
    [
        ("choice-of-p", "c1", "64000/9", "7111.111111"),
        ("choice-of-p", "gamma0", "0.38914", "0.389139"),
        ("choice-of-p", "gamma0", "0.999", "0.1"),
        ("choice-of-c2", "c2", "72", "71.999999999"),
        ("choice-of-c2-prime", "c2_prime", "6", "5.999999999"),
        ("epsilon-range", "epsilon_max", "1/16", "0.062500001"),
        ("some-pair-errs", "divisor", "9.491860242", "9.491860241"),
        ("theorem-2", "c1", "66.2", "55"),
        ("theorem-2", "c1", "225.69", "25"),
        ("theorem-2-22", "c1", "22.07", "18.3"),
        ("theorem-2-226", "c2", "9", "6"),
    ],
)
def test_a_constant_is_proved_on_one_side_and_refuted_on_the_other(claim, constant, holds, fails):
    verdicts = [verdict(registry.claim(claim), {constant: Rational(value)}).statement for value in (holds, fails)]
    assert verdicts == ["proved", "refuted"]


@pytest.mark.parametrize("change", [{"c1": 66}, {"c2": 7}, {"c1": 300, "c2": 8}])
def test_theorem_2_is_not_proved_beyond_its_proof(change):
    result = verdict(registry.claim("theorem-2"), {name: Rational(value) for name, value in change.items()})
    assert result.statement == "tested"


def test_a_better_c1_holds_but_not_by_the_printed_argument():
    result = verdict(registry.claim("theorem-2"), {"c1": Rational(300)})
    assert (result.statement, result.argument_reaches_constants) == ("proved", False)
    assert verdict(registry.claim("theorem-2")).argument_reaches_constants is True
