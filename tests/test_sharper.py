"""Concentration holds for no arbitrary function of the sample, and Theorem 1 fails for every small constant."""

from fractions import Fraction

import pytest
from mpmath import mp
from sympy import Rational, exp, pi

import qvi_audit
from numeric.exact.mdp import MDP
from proofs.definitions.resampling import F
from proofs.definitions.symbols import L, P, Pr, V, a, delta, epsilon, is_counting, n, x, z
from proofs.instances.measured import real
from proofs.instances.overestimated_loop import LOOP, overestimated_loop
from proofs.theory import other_rows
from proofs.theory.other_rows import in_ball_at_z_0, z_0
from proofs.upper_bound import theorem_1
from qvi_audit.verdicts.verdict import is_refuted
from qvi_engine.evaluation.refutation import Witness, confirm
from qvi_engine.evaluation.semantics import Instance
from qvi_engine.statements.notation import as_written
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.binders import function_of
from qvi_engine.tactics.failure import StepFailed
from qvi_engine.tactics.lemma import Lemma


def concentrates(value):
    return Statement([is_counting(n), L > 0], [Pr(in_ball_at_z_0(value, L / n)) >= 1 - exp(-L)])


def test_concentration_is_false_for_an_arbitrary_function_of_the_sample():
    """One draw from three equally likely states always lands on a state that was drawn."""
    uniform = MDP.of(range(3), [["1/3"] * 3, [0, 1, 0], [0, 0, 1]], [0, 0, 0], "1/2")

    def drawn_states(sample):
        return tuple(int(any(state == outcome for _, outcome in sample[0])) for state in range(3))

    with as_written():
        refutation = confirm(concentrates(F), Witness(Instance({F: drawn_states, n: 1, L: 1, z_0: 0}, uniform)))
    assert refutation.sides[0] == "0"


ROUTES = {
    "the bound for a fixed function": lambda proof: proof.use(other_rows.ball_chernoff, at={V: F}).at(z_0),
    "the schema itself": lambda proof: proof.apply(
        proof.axiom("chernoff_kl", function_of(z, P), n, z_0, function_of(x, F), L)
    ),
    "conditioning on the other rows": lambda proof: proof.use(other_rows.chernoff_other_rows),
}


@pytest.mark.parametrize("route", ROUTES)
def test_the_kernel_rejects_it(route):
    attempt = Lemma("any-function", "Concentration for any function of the sample")
    attempt.statement(lambda: concentrates(F))
    attempt.derivation(ROUTES[route])
    with pytest.raises(StepFailed):
        attempt.derived()


def test_the_same_route_proves_it_for_a_fixed_function():
    attempt = Lemma("fixed-function", "Concentration for a fixed function")
    attempt.statement(lambda: concentrates(V))
    attempt.derivation(lambda proof: proof.use(other_rows.ball_chernoff).at(z_0))
    assert not attempt.derived().theorem.hypotheses


@pytest.mark.parametrize("c0", ["1e-30", 2, 12, "1e30"])
@pytest.mark.parametrize("c", ["1/4", "1/5", "1/30", "1/999", "1e-8", "1e-30"])
def test_theorem_1_is_refuted_up_to_a_quarter(c, c0):
    assert is_refuted(theorem_1.claim, {"c": Rational(c), "c0": Rational(c0)})


def test_the_audit_says_so():
    assert qvi_audit.audit("theorem-1", c="1/4")["theorem-1"].statement == "refuted"


def test_no_witness_is_offered_where_the_theorem_is_proved():
    assert overestimated_loop(9 * pi / 50, Rational(2)) is None


def test_one_binomial_term_of_the_witness_already_exceeds_delta():
    """An independent look at the counterexample: QVI itself on one sample, and that sample's exact probability."""
    point = overestimated_loop(Rational(1, 4), Rational(12)).values
    with mp.workdps(60):
        discount, stay, accuracy, failure = map(real, (LOOP.gamma, LOOP.rows[0][0], point[epsilon], point[delta]))
        samples = int(mp.ceil(10**6 * 2 * mp.log(24 / failure) / (4 * accuracy**2))) // 2
        stays = int(mp.ceil(samples * real(point[a])))
        share = real(Fraction(stays, samples))
        loop = sink = mp.mpf(100)
        for _ in range(int(mp.ceil(mp.log(600 / accuracy) / -mp.log(discount)))):
            loop, sink = 1 + discount * (share * loop + (1 - share) * sink), discount * sink
        assert loop - 1 / (1 - discount * stay) > accuracy
        assert mp.binomial(samples, stays) * stay**stays * (1 - stay) ** (samples - stays) > failure
