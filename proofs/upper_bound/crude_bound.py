"""The crude bound of order beta^2/sqrt(n), which the paper mentions before Lemma 2."""

from proofs.prelude import *
from proofs.definitions.upper_bounds import crude_error, level
from proofs.theory.perturbation import both_tails, error_spreads

claim = Claim(
    "crude-bound",
    r"Hoeffding's inequality gives the order $\beta^2/\sqrt{n}$",
    place="Section 4.1, before Lemma 2",
    section="upper bound",
    expected=("proved", "valid"),
    reading="The paper gives only the order; the constant is the one that its argument yields.",
    example=small_instance,
    search_budget=15,
)


@claim.statement
def statement() -> Statement:
    error = norm(Q_star - Q_hat)
    return Statement(
        sampling(), [error <= beta * norm(difference(P, P_hat, V_star)), Pr(error <= crude_error()) >= 1 - delta]
    )


@claim.derivation
def derivation(proof: Proof) -> Facts:
    error, noise = Q_star - Q_hat, difference(P, P_hat, V_star)
    spread = proof.use(error_spreads, proof.use(within_norm, at={f: noise}), at={d: norm(noise)})
    relaxed = proof.step(gamma * beta * norm(noise) <= beta * norm(noise))
    first = close_in_norm(proof, error, beta * norm(noise), spread, relaxed, why="the maximum principle")

    with (
        proof.suppose(hoeffding_event(V_star, beta, level(2)), why="Hoeffding's inequality") as high,
        proof.suppose(hoeffding_event(-V_star, beta, level(2)), why="and its mirror image") as low,
    ):
        spread = proof.use(error_spreads, high, low, at={d: beta * sqrt(level(2) / (2 * n))})
        close = close_in_norm(proof, error, crude_error(), spread, why="the maximum principle")
    tails = both_tails(proof, hoeffding, hoeffding_event, 2 * N / delta)
    together = likely(proof, draws, norm(error) <= crude_error(), close, high, low)
    return first, proof.step(proof.statement.then[1], together, tails, why="the union bound")


@claim.control
def without_the_horizon() -> Statement:
    return Statement(sampling(), [statement().then[0], Pr(norm(Q_star - Q_hat) <= crude_error() / beta) >= 1 - delta])


@claim.check
def exact_failure_probability() -> None:
    bound = 2 * mp.sqrt(mp.log(40) / (2 * LEAKY_SAMPLES))
    require_rare(lambda model: leaky_error(model) > bound)


claim.search(with_sampling)
