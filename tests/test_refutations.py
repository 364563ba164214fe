"""The counterexamples of Section 4.2 are ones that the paper's authors could not call degenerate."""

from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import Rational

from numeric.exact.hard_class import paper_alpha, paper_p
from proofs.definitions.symbols import epsilon, gamma
from qvi_audit import search
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import is_refuted, judge
from qvi_engine.evaluation.refutation import NotConfirmed, confirm

WITH_TWO_MODELS = ["lemma-9", "eq-16", "conditional-independence", "lemma-11", "theorem-2-printed-class"]


def refutation(identifier):
    return judge(registry.claim(identifier), {}).refutation


@pytest.mark.parametrize("identifier", WITH_TWO_MODELS)
def test_the_witness_is_strictly_inside_the_papers_ranges(identifier):
    point = refutation(identifier).point
    discount, accuracy = (Fraction(point[name].p, point[name].q) for name in (gamma, epsilon))
    staying = paper_p(discount)
    assert discount > Fraction(2, 5)
    assert staying > Fraction(1, 2)
    assert 0 < paper_alpha(discount, staying, accuracy) < (1 - staying) / 2
    assert accuracy < (1 - staying) / (4 * discount**2 * (1 - discount * staying) ** 2)  # Lemma 10, as printed


@pytest.mark.parametrize("identifier", [*WITH_TWO_MODELS, "epsilon-range", "per-pair-bound"])
def test_the_printed_sides_differ(identifier):
    failing = refutation(identifier).failing
    assert failing
    assert all(not found.holds and len(set(found.printed())) == 2 for found in failing)


@pytest.mark.parametrize("constant", ["1/2", "2", "8100", "1000000"])
def test_lemma_9_fails_for_other_constants(constant):
    assert is_refuted(registry.claim("lemma-9"), {"c1_prime": Rational(constant)})


def test_lemma_11_is_refuted_only_with_its_assumption_proved():
    found = refutation("lemma-11")
    assert len(found.granted) == 1
    unproved = replace(found.witness, instance=replace(found.witness.instance, theorems=()))
    with pytest.raises(NotConfirmed, match="infinite"):
        confirm(found.statement, unproved)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_rediscovers_the_failure_of_16(seed):
    assert search("eq-16", examples=100, seed=seed).counterexample is not None
