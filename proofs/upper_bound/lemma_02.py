"""Lemma 2, equations (1) and (2): the error of the empirical solution, between two resolvents."""

from proofs.prelude import *
from numeric.exact import values
from numeric.exact.mdp import subtract

claim = Claim(
    "lemma-2",
    "The error lies between two resolvents",
    place="Section 4.1, Lemma 2, (1) and (2)",
    section="upper bound",
    main=True,
    rests_on=OMITTED,
    expected=("proved", "omitted"),
    reading=r"It is proved for every transition model $\widehat{P}$, sampled or not.",
    example=small_instance,
)


@claim.statement
def statement() -> Statement:
    error = Q_star - Q_hat
    return Statement(
        mdp(), [error <= resolvent(P_hat, pi_star, gamma, xi), error >= resolvent(P_hat, pi_hat, gamma, xi)]
    )


@claim.derivation
def derivation(proof: Proof) -> Facts:
    error = proof.let("Delta", r"\Delta", Q_star - Q_hat)
    equations = bellman(proof, P), bellman(proof, P_hat)
    upper = proof.step(
        error <= xi + gamma * ahead(P_hat, pi_star, error),
        equations,
        gamma * below_best(proof, Q_hat, Q_star).averaged(P_hat),
        why=r"both Bellman equations; $\widehat{\pi}^*$ is greedy",
    )
    lower = proof.step(
        error >= xi + gamma * ahead(P_hat, pi_hat, error),
        equations,
        gamma * below_best(proof, Q_star, Q_hat).averaged(P_hat),
        why=r"both Bellman equations; $\pi^*$ is greedy",
    )
    where = {P: P_hat, c: gamma, f: xi, g: error}
    bounds = (
        proof.use(resolvent_above, upper, at={**where, pi: pi_star}),
        proof.use(resolvent_below, lower, at={**where, pi: pi_hat}),
    )
    return [proof.step(goal, bounds, why="the maximum principle") for goal in proof.statement.then]


@claim.control
def policies_swapped() -> Statement:
    return Statement(mdp(), [Q_star - Q_hat <= resolvent(P_hat, pi_hat, gamma, xi)])


@claim.check
def exact_example() -> None:
    v = values.optimal_v(SMALL)
    noise = [SMALL.gamma * gap for gap in subtract(SMALL.expect(v), SMALL_SAMPLE.expect(v))]
    high, low = (
        values.resolvent(SMALL_SAMPLE, values.optimal_policy(m), SMALL.gamma, noise) for m in (SMALL, SMALL_SAMPLE)
    )
    error = subtract(values.optimal_q(SMALL), values.optimal_q(SMALL_SAMPLE))
    require(all(a <= b <= c for a, b, c in zip(low, error, high, strict=True)), "the error lies between the bounds")


claim.search(with_sample)
