"""With other constants, the verdicts change where the limits say; the printed constants need no limit."""

import pytest
from sympy import Rational

from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import judge
from qvi_engine.tactics.failure import StepFailed

LIMIT_AXIOMS = {"wallis", "binomial-series", "entropy-ball", "chernoff-kl"}


def judged(identifier, **constants):
    claim, changes = registry.claim(identifier), {name: Rational(value) for name, value in constants.items()}
    return judge(claim, changes)


@pytest.mark.parametrize(
    ("identifier", "constants", "needs_a_limit"),
    [
        ("lemma-6", {}, False),
        ("lemma-6", {"kappa": "0.5"}, False),
        ("lemma-6", {"kappa": "0.44312"}, True),
        ("theorem-1", {}, False),
        ("theorem-1", {"c": "0.72", "c0": "2"}, False),
        ("theorem-1", {"c": "0.56549", "c0": "2"}, True),
    ],
)
def test_a_limit_is_used_only_where_it_is_needed(identifier, constants, needs_a_limit):
    verdict = judged(identifier, **constants)
    assert verdict.statement == "proved"
    assert LIMIT_AXIOMS.isdisjoint(verdict.axioms) != needs_a_limit


@pytest.mark.parametrize(
    ("identifier", "constants"), [("limit-lemma-6", {"kappa": "0.44311"}), ("limit-theorem-1", {"c": "0.56548"})]
)
def test_the_derivation_fails_just_below_its_limit(identifier, constants):
    with pytest.raises(StepFailed):
        registry.claim(identifier).derived({name: Rational(value) for name, value in constants.items()})


@pytest.mark.parametrize("kappa", ["0.1", "0.43", "0.4417"])
def test_a_ladder_refutes_lemma_6_below_the_limit(kappa):
    assert judged("lemma-6", kappa=kappa).statement == "refuted"


def test_the_choice_of_t_changes_its_verdict_at_the_sharp_value():
    assert judged("lemma-6-choice-of-t", kappa="1.56697398").statement == "refuted"
    assert judged("lemma-6-choice-of-t", kappa="1.56697399").statement == "proved"
