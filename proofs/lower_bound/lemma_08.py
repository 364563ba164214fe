"""Lemma 8, equations (14) and (15): on one of the two models, every estimate errs with a chance above theta/c2'."""

import mpmath

from proofs.prelude import *
from numeric.exact.minimax import two_point_error
from proofs.definitions.hard_class import (
    alpha,
    chance_on,
    entry,
    error_at,
    estimate,
    loop_draws,
    p,
    runs,
    theta_for,
    two_models,
    values_of,
)
from proofs.instances.hard_class import LEAST_GAMMA, any_test, paper_models, small_test
from proofs.lower_bound import lemma_10, separation

claim = Claim(
    "lemma-8",
    "Every estimate errs on one of two models",
    lambda: {"c1_prime": Integer(1), "c2_prime": Integer(6)},
    place="Section 4.2, Lemma 8, (14) and its negation (15)",
    section="lower bound",
    main=True,
    rests_on=["choice-of-c2-prime", "typical-event", "lemma-10", "separation"],
    expected=("proved", "gap"),
    reading=r"The paper gives no $c_1'$. The algorithm may be adaptive and randomised, with $t$ a bound on its mean "
    r"number of draws from the loops.",
    finding=r"The printed proof goes through the false Lemma 9; change of measure gives the lemma with $c_1' = 1$.",
    example=small_test,
)


def errs(staying: Expr, chance: Expr) -> Expr:
    return chance_on(staying, error_at(staying) > epsilon) > chance


@claim.statement
def statement(c1_prime: Expr, c2_prime: Expr) -> Statement:
    rare = theta_for(c1_prime) / c2_prime
    return Statement([*two_models(), t > 0, loop_draws(p + alpha) <= t], [any_of(errs(p, rare), errs(p + alpha, rare))])


@lemma(
    "no number is near two distant ones",
    lambda: Statement([b - a > 2 * epsilon], [indicator(abs(a - c) <= epsilon) <= indicator(abs(b - c) > epsilon)]),
)
def _near_one(proof: Proof) -> Facts:
    with proof.suppose(abs(a - c) <= epsilon) as near:
        far = proof.step(
            abs(b - c) > epsilon, near, proof.hypotheses, [proof.use(within_abs, at={a: v - c}) for v in (a, b)]
        )
    return proof.step(proof.statement.then[0], proof.discharge(near, far), by=by_indicators)


@claim.derivation
def derivation(proof: Proof, c1_prime: Expr, c2_prime: Expr) -> Facts:
    rare = theta_for(c1_prime) / c2_prime
    values = {name: at(value, entry) for name, value in ((a, values_of(p)), (b, values_of(p + alpha)), (c, estimate))}
    exclusive = proof.use(_near_one, proof.use(separation.claim), at=values).averaged(runs(p + alpha))
    with proof.suppose(chance_on(p, error_at(p) > epsilon) <= rare, why="(15) for $M_0$") as accurate:
        misled = proof.step(
            chance_on(p + alpha, error_at(p) <= epsilon) > rare,
            proof.use(lemma_10.claim, accurate, c1_prime=c1_prime, c2_prime=c2_prime),
            why="Lemma 10",
        )
        why = r"the separation: an estimate within $\varepsilon$ of $Q_0^*$ misses $Q_1^*$"
        wrong = proof.step(errs(p + alpha, rare), misled, exclusive, why=why)
    return proof.step(proof.statement.then[0], proof.discharge(accurate, wrong), by=by_logic)


claim.control(lambda: {"c1_prime": Rational(1, 100)})


@claim.check
def best_tests() -> None:
    low, high = paper_models(LEAST_GAMMA, Fraction(1, 32))
    for count in range(1, 100):
        rare = mpmath.exp(-float((high - low) ** 2 * count / (low * (1 - low)))) / 6
        require(bool(float(two_point_error(count, low, high)) > rare), f"the best test errs more often at t = {count}")


claim.search(lambda: drawn(any_test))
