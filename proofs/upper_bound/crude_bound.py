"""The crude bound of order beta^2/sqrt(n), which the paper mentions before Lemma 2."""

from proofs.prelude import *
from proofs.definitions.upper_bounds import crude_error, level
from proofs.theory.perturbation import error_spreads, mean_error, value_range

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
    r"""An error in the mean of $V^*$ grows by at most the horizon, and $V^*$ does not depend on the sample."""
    error = norm(Q_star - Q_hat)
    spreads = proof.step(
        error <= gamma * beta * mean_error, proof.use(error_spreads), why=f"By {error_spreads}, for every sample,"
    )
    first = proof.step(
        error <= beta * mean_error, spreads, why=r"As $\gamma$ is below $1$, this gives the first claim:"
    )

    usual = mean_error <= beta * sqrt(level(2) / (2 * n))
    with proof.suppose(usual) as supposed:
        close = proof.step(error <= crude_error(), spreads, gamma * beta * supposed)
    often = proof.use(hoeffding_all_pairs, proof.use(value_range), at={V: V_star, a: 0, b: beta})
    second = proof.calc(
        Pr(error <= crude_error()),
        at_least(Pr(usual), likely(proof, draws, error <= crude_error(), close, supposed), why=f"by {spreads}"),
        at_least(1 - delta, often, why=f"by {hoeffding_all_pairs}"),
        why=r"The values of $V^*$ lie in $[0, \beta]$, so",
    )
    return first, second


@claim.control
def without_the_horizon() -> Statement:
    return Statement(sampling(), [statement().then[0], Pr(norm(Q_star - Q_hat) <= crude_error() / beta) >= 1 - delta])


@claim.check
def both_bounds() -> Computed:
    def event(sample: Sample) -> list[Sides]:
        return [Sides(sample.error, "<=", sample.gamma * sample.beta**2 * mp.sqrt(sample.level(2) / (2 * sample.n)))]

    noise = max(map(abs, SMALL_DRAWS.xi)) / SMALL_DRAWS.gamma
    return computed_as_likely(event, Sides(SMALL_DRAWS.error, "<=", SMALL_DRAWS.beta * noise))


claim.search(with_sampling)
