"""Lemma 10: an estimate that is accurate on M_0 cannot avoid Q_0* on M_1."""

import mpmath
from sympy import Ge

from proofs.prelude import *
from numeric.exact import binomial
from proofs.arguments.chains import change_of_measure, event, note_probability, rival, score_gap
from proofs.definitions.hard_class import (
    alpha,
    chains,
    chance_on,
    error_at,
    loop_draws,
    p,
    runs,
    stay,
    theta_for,
    two_models,
)
from proofs.instances.hard_class import HALF, LEAST_GAMMA, Test, any_test, on_class, paper_models
from proofs.theory.divergence import best_scores, log_quotient, m, small_error
from qvi_engine.kernel.terms import FALSE
from qvi_engine.provers.logic import product


def _never_rejects() -> Instance:
    accuracy = Fraction(1, 32)
    algorithm = Test(*paper_models(LEAST_GAMMA, accuracy), 6, 6, 7).algorithm(LEAST_GAMMA)
    return on_class(LEAST_GAMMA, algorithm | {p: HALF, epsilon: accuracy, t: 6})


claim = Claim(
    "lemma-10",
    "An estimate accurate on $M_0$ stays near $Q_0^*$ on $M_1$",
    lambda: {"c1_prime": Integer(1), "c2_prime": Integer(6)},
    place="Section 4.2, Lemma 10, under (15)",
    section="lower bound",
    main=True,
    rests_on=OMITTED,
    expected=("proved", "omitted"),
    reading=r"The lemma stands inside the proof of Lemma 8, so (15) is assumed. Only its half for $M_0$ is needed, "
    r"since both halves together never hold. The printed condition on $\varepsilon$ is not needed either, and $t$ may "
    r"bound the mean number of draws of an adaptive algorithm.",
    example=_never_rejects,
)


@claim.statement
def statement(c1_prime: Expr, c2_prime: Expr) -> Statement:
    rare = theta_for(c1_prime) / c2_prime
    return Statement(
        [*two_models(), t > 0, loop_draws(p + alpha) <= t, chance_on(p, error_at(p) > epsilon) <= rare],
        [chance_on(p + alpha, error_at(p) <= epsilon) > rare],
    )


def _divergence(gap: Expr) -> Expr:
    return gap**2 * t / (p * (1 - p))


@lemma(
    "change of measure, with the chi-square bound on the divergence",
    lambda: Statement(
        [*chains(), p > 0, d > 0, p + d <= 1, loop_draws(p + d) <= t], [score_gap(p + d, p, event) <= _divergence(d)]
    ),
)
def _chi_square(proof: Proof) -> Facts:
    up, down = d / p, -d / (1 - p)
    tangents = p * exp_tangent(proof, up), (1 - p) * exp_tangent(proof, down)
    bound = proof.use(change_of_measure, tangents, at={stay: p + d, rival: p, f: up, g: down})
    return bound, d**2 / (p * (1 - p)) * proof.hypotheses[-1]


@lemma(
    "an event that is rare on one model is not almost sure on the other",
    lambda: Statement(
        [
            *chains(),
            p > 0,
            d > 0,
            p + d <= 1,
            loop_draws(p + d) <= t,
            t > 0,
            c > 3,
            _divergence(d) <= L,
            chance_on(p, event) <= exp(-L) / c,
        ],
        [chance_on(p + d, event) < 1 - exp(-L) / c],
    ),
)
def _not_almost_sure(proof: Proof) -> Facts:
    rare, (cost, seldom) = exp(-L) / c, proof.hypotheses[-2:]
    hit, miss = best_scores(Integer(1), rare)
    proof.note(proof.step(L >= 0, cost, proof.step(_divergence(d) >= 0)))
    small = proof.step(exp(-L) <= 1, proof.step(exp(-L) <= exp(0)), proof.step(Eq(exp(0), 1)))
    ordered, enough = proof.use(small_error, 1 / c * small, 1 / c * proof.hypotheses[-3], at={m: 1, delta: rare})
    logs = (
        proof.use(log_quotient, at={a: c / 3, b: exp(-L)}),
        log_exp(proof, -L),
        proof.step(log(c / 3) > 0),
    )
    rising = proof.step(exp(miss) <= exp(hit), ordered)
    with proof.suppose(chance_on(p + d, event) >= 1 - rare) as sure:
        products = Fact(product(ordered.theorem, sure.theorem)), Fact(product(rising.theorem, seldom.theorem))
        absurd = proof.step(FALSE, proof.use(_chi_square, at={a: hit, b: miss}), products, enough, logs, cost)
    return proof.step(proof.statement.then[0], proof.discharge(sure, absurd), by=by_logic)


@claim.derivation
def derivation(proof: Proof, c1_prime: Expr, c2_prime: Expr) -> Facts:
    note_probability(proof)
    wrong, rare = error_at(p) > epsilon, theta_for(c1_prime) / c2_prime
    cost = proof.step(
        c1_prime * _divergence(alpha) >= _divergence(alpha),
        _divergence(alpha) * proof.step(Ge(c1_prime, 1)),
    )
    where = {d: alpha, event: wrong, c: c2_prime, L: c1_prime * _divergence(alpha)}
    bound = proof.step(
        chance_on(p + alpha, wrong) < 1 - rare,
        proof.use(_not_almost_sure, cost, proof.hypotheses[-1], at=where),
        why=r"change of measure: the divergence of the run on $M_1$ from that on $M_0$ is at most $\log(1/\theta)$",
    )
    either = proof.step(1 - indicator(wrong) <= indicator(error_at(p) <= epsilon), by=by_indicators)
    return bound, either.averaged(runs(p + alpha))


claim.control(lambda: {"c1_prime": Rational(1, 100), "c2_prime": Integer(6)})


@claim.check
def every_threshold_test() -> None:
    low, high = paper_models(LEAST_GAMMA, Fraction(1, 32))
    for count in range(1, 40):
        rare = Fraction(str(mpmath.exp(-float((high - low) ** 2 * count / (low * (1 - low)))) / 6))
        for most in range(count + 1):
            if binomial.chance_at_least(count, low, most + 1) <= rare:
                require(binomial.chance_at_most(count, high, most) > rare, f"it holds for k <= {most} at t = {count}")


@claim.search
def cautious_tests() -> Instances:
    return drawn(lambda draw, some: any_test(draw, some, cautious=True))
