"""Lemma 3, repaired: the standard deviations are close, though the variances need not be."""

from typing import Any

from proofs.prelude import *
from numeric.exact.variances import optimal_step_variance
from proofs.arguments.confidence import surely
from proofs.definitions.upper_bounds import level
from proofs.theory.perturbation import both_tails, spread_transfers, value_range

claim = Claim(
    "lemma-3-repaired",
    "The true deviation is close to the empirical one",
    place="Section 4.1, Lemma 3",
    section="upper bound",
    kind="repair",
    replaces=["lemma-3"],
    expected=("proved", None),
    example=small_instance,
    search_budget=15,
)


def _close(remainder: Expr) -> Expr:
    return all_of(*(sqrt(v_star) <= sqrt(empirical) + remainder for empirical in (sigma_hat_pi, sigma_hat_star)))


def _remainder(horizon: Expr = beta) -> Expr:
    return gamma * beta * (horizon + sqrt(2)) * sqrt(level(3) / (2 * n))


@claim.statement
def statement() -> Statement:
    return Statement(sampling(), [Pr(_close(define("b", "b", _remainder))) >= 1 - delta])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    radius = sqrt(level(3) / (2 * n))
    roots = [
        proof.step(sqrt(v_star) <= gamma * deviation(P, V_star), by=by_squares),
        gamma * beta * proof.step(sqrt(level(3) / n) <= sqrt(2) * radius, by=by_squares),
    ]
    with (
        proof.suppose(hoeffding_event(V_star, beta, level(3)), why="Hoeffding's inequality") as high,
        proof.suppose(hoeffding_event(-V_star, beta, level(3)), why="and its mirror image") as low,
        proof.suppose(spread_event(V_star, beta, level(3)), why="the lower tail of a non-negative variable") as seen,
    ):
        transfers = list(proof.use(spread_transfers, high, low, at={d: beta * radius}))
        close = proof.step(_close(_remainder()), gamma * seen, transfers, roots, why="a deviation is a seminorm")
    tails = both_tails(proof, hoeffding, hoeffding_event, 3 * N / delta)
    tails.append(
        surely(
            proof,
            spread,
            spread_event(V_star, beta, level(3)),
            3 * N / delta,
            {V: V_star, b: beta},
            proof.use(value_range),
        )
    )
    together = likely(proof, draws, _close(_remainder()), close, high, low, seen)
    return proof.step(proof.statement.then[0], together, tails, why="the union bound")


@claim.control
def without_the_extra_horizon() -> Statement:
    return Statement(sampling(), [Pr(_close(_remainder(1))) >= 1 - delta])


@claim.check
def exact_failure_probability() -> None:
    def root(model: MDP) -> Any:
        return mp.sqrt(real(optimal_step_variance(model)[0]))

    bound = (2 + mp.sqrt(2)) * mp.sqrt(mp.log(60) / (2 * LEAKY_SAMPLES))
    require_rare(lambda model: root(LEAKY) > root(model) + bound)


claim.search(with_sampling)
