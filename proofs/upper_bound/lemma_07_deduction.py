"""The deduction in Lemma 7's printed proof: bounds of the form (5) and (6) put into Lemmas 2 and 6."""

from dataclasses import replace

from proofs.prelude import *
from numeric.exact.mdp import subtract, sup_norm
from numeric.exact.values import optimal_q, optimal_v
from proofs.definitions.upper_bounds import noise_event
from proofs.upper_bound import lemma_02, lemma_06
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.statements.notation import as_written

claim = Claim(
    "lemma-7-deduction",
    "Lemmas 2 and 6 turn a bound on the noise into one on the error",
    place="Section 4.1, proof of Lemma 7",
    section="upper bound",
    rests_on=["lemma-2", "lemma-6"],
    expected=("proved", "gap"),
    reading="$c$ and $b$ stand for $c_{pv}$ and $b_{pv}$.",
    example=lambda: _just_enough(small_instance()),
)


def deduced_error(factor: Expr, remainder: Expr) -> Expr:
    return 2 * log(2) * beta ** Rational(3, 2) * sqrt(factor / n) + beta * remainder


def _error_below(bound: Expr) -> Statement:
    return Statement([*mdp(), is_counting(n), c >= 0, noise_event(c, b)], [norm(Q_star - Q_hat) <= bound])


@claim.statement
def statement() -> Statement:
    return _error_below(deduced_error(c, b))


@claim.derivation
def derivation(proof: Proof) -> Facts:
    rate, sides = sqrt(c / n), []
    for sign, policy, table, empirical in ((1, pi_star, Q_star, sigma_hat_pi), (-1, pi_hat, Q_hat, sigma_hat_star)):
        accumulated, where = resolvent(P_hat, policy, gamma, sqrt(empirical)), {P: P_hat, pi: policy}
        root = proof.step(sqrt(c * empirical / n) <= rate * sqrt(empirical), by=by_squares)
        facts = proof.hypotheses[4], root, rate * unfolded(proof, P_hat, policy, gamma, sqrt(empirical))
        bound = sign * (rate * accumulated + beta * b)
        compared = proof.use(
            resolvent_below if sign > 0 else resolvent_above, facts, at={**where, c: gamma, f: xi, g: bound}
        )
        deviations = proof.use(lemma_06.claim, proof.use(greedy_policy, at={Q: table}), at=where)[1]
        facts = compared, rate * deviations, rate * proof.use(within_norm, at={f: accumulated})
        sides.append(
            proof.step(sign * resolvent(P_hat, policy, gamma, xi) <= deduced_error(c, b), facts, why="Lemma 6")
        )
    return close_in_norm(
        proof, Q_star - Q_hat, deduced_error(c, b), list(proof.use(lemma_02.claim)), sides, why="Lemma 2"
    )


@claim.control
def without_the_horizon() -> Statement:
    return _error_below(deduced_error(c, b) / beta)


def _just_enough(instance: Instance) -> Instance:
    """With c = 0, the least b that the hypothesis allows."""
    with as_written():
        return replace(instance, values={n: 1, c: 0, b: Evaluator(instance)(norm(xi))})


@claim.check
def exact_example() -> None:
    values = optimal_v(SMALL)
    noise = SMALL.gamma * sup_norm(subtract(SMALL.expect(values), SMALL_SAMPLE.expect(values)))
    require(sup_norm(subtract(optimal_q(SMALL), optimal_q(SMALL_SAMPLE))) <= SMALL.beta * noise, "it holds at c = 0")


claim.search(lambda: with_sample().map(_just_enough))
