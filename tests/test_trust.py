"""No verdict trusts the tactics, the provers, the searches or a claim's own evidence: each is made to lie here."""

from dataclasses import replace

import pytest

from proofs.prelude import Claim, Instance, Statement, Witness, a
from qvi_audit.verdicts.verdict import judge
from qvi_engine.claims import searching
from qvi_engine.kernel import rules
from qvi_engine.tactics import proof as tactics


def claim_that(write):
    claim = Claim("trial", "", example=lambda: Instance({a: 1}), search_budget=5)
    claim.statement(write)
    return claim


def true_claim():
    return claim_that(lambda: Statement([a >= 1], [a >= 0]))


def false_claim():
    claim = claim_that(lambda: Statement([a >= 1], [a >= 2]))
    claim.derivation(lambda proof: proof.given(a >= 1))
    return claim


def honest_derivation():
    claim = true_claim()
    claim.derivation(lambda proof: proof.given(a >= 1))
    return claim.derived()


class Forged:
    hypotheses = axioms = frozenset()
    conclusion = false_claim().stated().term


@pytest.mark.parametrize(
    "theorem", [lambda: honest_derivation().theorem, lambda: rules.assume(Forged.conclusion), Forged]
)
def test_tactics_that_offer_the_wrong_theorem_prove_nothing(theorem):
    claim = false_claim()
    offered = replace(honest_derivation(), statement=claim.stated(), theorem=theorem())
    claim.derived = lambda changes=None: offered
    assert judge(claim, {}).statement == "refuted"


def test_a_prover_that_assumes_its_goal_proves_nothing(monkeypatch):
    monkeypatch.setattr(tactics, "establish", lambda goal, facts, signs: rules.assume(goal))
    monkeypatch.setattr(tactics, "proves", lambda theorem, statement: True)
    assert judge(false_claim(), {}).statement == "refuted"


@pytest.mark.parametrize("point", [1, -1])
def test_a_search_that_reports_a_false_counterexample_refutes_nothing(point, monkeypatch):
    found = searching.SearchResult(1, 1, counterexample=Instance({a: point}))
    monkeypatch.setattr(searching, "search", lambda *arguments, **options: found)
    assert judge(true_claim(), {}).statement == "open"


@pytest.mark.parametrize("disproof", [lambda: None, honest_derivation])
def test_a_false_witness_refutes_nothing(disproof):
    claim = true_claim()
    claim.refutation(lambda: Witness(Instance({a: 1}), disproof=disproof()))
    assert judge(claim, {}).statement == "tested"


@pytest.mark.parametrize("pinned", ["proved", "refuted"])
def test_no_verdict_is_read_from_what_a_claim_expects(pinned):
    claim = true_claim()
    claim.expected = pinned, None
    assert judge(claim, {}).statement == "tested"
