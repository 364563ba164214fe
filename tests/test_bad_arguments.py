"""Arguments that look right and are wrong. Each is rejected, and its correct neighbour is accepted."""

from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import Eq, Rational, Symbol, exp, log, sympify
from sympy import pi as PI

from proofs.definitions.symbols import (
    L,
    N,
    P,
    P_hat,
    Q_hat,
    V,
    V_hat,
    V_star,
    a,
    b,
    beta,
    c,
    f,
    n,
    pi,
    pi_hat,
    sampling,
)
from proofs.instances.mdps import small_instance
from proofs.theory.chances import at_every_pair
from proofs.theory.concentration import draws, hoeffding, hoeffding_event
from proofs.theory.dynamic import maximum_principle, optimal_range
from proofs.theory.perturbation import value_range
from qvi_audit.verdicts.registry import claim
from qvi_audit.verdicts.verdict import is_proved, judge
from qvi_engine.claims.claim import Claim
from qvi_engine.evaluation.refutation import NotConfirmed, Witness, confirm
from qvi_engine.evaluation.semantics import Instance
from qvi_engine.kernel import rules, terms
from qvi_engine.kernel.axioms.registry import SCHEMAS, fact
from qvi_engine.kernel.signature import KernelError
from qvi_engine.statements.notation import to_term
from qvi_engine.statements.operators import ahead, chance, row_chance
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.failure import StepFailed
from qvi_engine.tactics.lemma import Lemma


def trial_lemma(write, derive):
    trial = Lemma("trial", "A trial")
    trial.statement(write)
    trial.derivation(derive)
    return trial


def accepted(write, derive):
    try:
        trial_lemma(write, derive).derived()
    except StepFailed:
        return False
    return True


@pytest.mark.parametrize(("value", "valid"), [(V_star, True), (V_hat, False)])
def test_concentration_applies_only_to_a_fixed_function(value, valid):
    def derive(proof):
        ranges = proof.use(value_range), proof.use(optimal_range, at={P: P_hat}).at(pi_hat)
        return proof.use(hoeffding, ranges, at={V: value, a: 0, b: beta})

    def write():
        return Statement([*sampling(), L > 0], [row_chance(draws, hoeffding_event(value, beta, L)) >= 1 - exp(-L)])

    assert accepted(write, derive) == valid


@pytest.mark.parametrize(("events", "valid"), [(N, True), (1, False)])
def test_all_pairs_cost_a_union_bound(events, valid):
    def derive(proof):
        one_pair = proof.use(hoeffding, proof.use(value_range), at={V: V_star, a: 0, b: beta})
        return one_pair, at_every_pair(proof, draws, hoeffding_event(V_star, beta, L), exp(-L), one_pair)

    def write():
        event = hoeffding_event(V_star, beta, L)
        return Statement([*sampling(), L > 0], [chance(draws, event) >= 1 - events * exp(-L)])

    assert accepted(write, derive) == valid


@pytest.mark.parametrize(("factor", "valid"), [(Rational(999, 1000), True), (Rational(1), False)])
def test_the_maximum_principle_needs_a_discount(factor, valid):
    def derive(proof):
        return proof.use(maximum_principle, proof.given(*proof.statement.given), at={c: factor})

    assert accepted(lambda: Statement([f <= factor * ahead(P, pi, f)], [f <= 0]), derive) == valid


@pytest.mark.parametrize("strict", [True, False])
def test_a_term_that_may_be_zero_does_not_cancel(strict):
    assert accepted(lambda: Statement([a > 0 if strict else a >= 0], [Eq(a / a, 1)]), lambda proof: None) == strict


def test_a_supposition_must_be_discharged():
    def derive(proof):
        with proof.suppose(a >= 1) as supposed:
            return supposed

    assert not accepted(lambda: Statement([a >= 0], [a >= 1]), derive)


def test_a_fact_about_one_pair_is_not_one_about_all():
    def derive(proof):
        with proof.suppose(Q_hat >= 0, here=True) as supposed:
            return proof.discharge(supposed, supposed)

    with pytest.raises(StepFailed, match="not arbitrary"):
        trial_lemma(lambda: Statement([], [Q_hat >= 0]), derive).derived()


@pytest.mark.parametrize(("least", "verdict"), [(1, "proved"), (3, "open")])
def test_contradictory_hypotheses_prove_nothing(least, verdict):
    trial = Claim("trial", "", place="", section="", expected=("proved", None), example=lambda: Instance({a: 1}))
    trial.statement(lambda: Statement([a >= least, a <= 2], [a <= 2]))
    trial.derivation(lambda proof: proof.given(a <= 2))
    assert judge(trial, {}).statement == verdict


@pytest.mark.parametrize(
    ("identifier", "name", "exact"),
    [
        ("limit-theorem-1", "c", 9 * PI / 50),
        ("sharp-lemma-6", "kappa", Rational(1, 2)),
        ("limit-theorem-1", "c0", 2),
    ],
)
def test_a_constant_just_below_the_proved_one_is_not_proved(identifier, name, exact):
    assert is_proved(claim(identifier), {name: sympify(exact)})
    assert not is_proved(claim(identifier), {name: exact - Rational(1, 10**20)})


def test_a_broken_step_names_itself_and_its_goal():
    def derive(proof):
        return proof.step(a <= 1, why="a is small")

    with pytest.raises(
        StepFailed, match=r"(?s)a step fails \(test_bad_arguments.py, line \d+\).*given +a ≤ 2.*goal +a ≤ 1"
    ):
        trial_lemma(lambda: Statement([a <= 2], [a <= 1]), derive).derived()


@pytest.mark.parametrize(
    ("write", "point", "message"),
    [
        (lambda: Statement([a > 0], [a > 1]), 2, "conclusion holds"),
        (lambda: Statement([a > 0], [a > 1]), -1, "hypothesis"),
        (lambda: Statement([a >= 0], [1 / a > 1]), 0, "defined"),
        (lambda: Statement([a > 0], [exp(log(a)) < a]), 2, "cannot decide"),
    ],
)
def test_a_witness_must_refute(write, point, message):
    statement = trial_lemma(write, lambda proof: None).stated()
    with pytest.raises(NotConfirmed, match=message):
        confirm(statement, Witness(Instance({a: point})))


def test_a_disproof_refutes_only_its_own_statement():
    with pytest.raises(NotConfirmed, match="negates a conclusion"):
        confirm(claim("lemma-7").stated(), judge(claim("lemma-3"), {}).refutation.witness)


def test_a_disproof_needs_its_conditions():
    witness = judge(claim("lemma-3"), {}).refutation.witness
    fewer = replace(witness.instance, values={**witness.instance.values, n: 1000})
    with pytest.raises(NotConfirmed, match="hypothesis"):
        confirm(claim("lemma-3").stated(), replace(witness, instance=fewer))


@pytest.mark.parametrize("values", [{a: 0.1}, {f: (0.5,)}, {f: (1, 1)}, {P: (((2, 0),),)}, {pi: (3,)}])
def test_a_witness_must_be_exact_and_well_formed(values):
    with pytest.raises(NotConfirmed, match="not well formed"):
        confirm(Statement([], []), Witness(Instance(values)))


def test_no_axiom_can_be_added():
    with pytest.raises(KernelError, match="cannot be added"):
        fact("mine", "", "")
    with pytest.raises(TypeError):
        SCHEMAS["square"] = SCHEMAS["floor"]


def test_an_estimated_probability_refutes_nothing():
    instance = small_instance()
    instance.values[n] = 10**6
    with pytest.raises(NotConfirmed, match="too many outcomes"):
        confirm(claim("lemma-7").controlled()[0], Witness(instance))


@pytest.mark.parametrize("expression", [0.5, a + 0.5, Symbol("a"), True])
def test_inexact_notation_is_refused(expression):
    with pytest.raises(TypeError, match="no exact meaning"):
        to_term(expression)


def test_only_rules_make_theorems_and_nothing_has_a_truth_value():
    theorem = rules.axiom("square", terms.num(Fraction(1, 2)))
    for misuse in (rules.Theorem, terms.Term, theorem.__bool__, theorem.conclusion.__bool__):
        with pytest.raises(KernelError):
            misuse()
    with pytest.raises(KernelError):
        theorem.conclusion = terms.FALSE
