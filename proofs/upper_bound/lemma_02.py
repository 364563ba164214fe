"""Lemma 2, equations (1) and (2): the error of the empirical solution, between two resolvents.

The paper omits the proof. Only the two Bellman equations are used, so the empirical model can be any model.
"""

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
    r"""The error nearly solves the equation of a resolvent with the reward $\xi$. It is a subsolution for one policy
    and a supersolution for the other."""
    error = proof.let("D", "D", Q_star - Q_hat, why="Write the error as")
    gap = V_star - V_hat
    identity = proof.step(
        Eq(error, xi + gamma * P_hat(gap)),
        bellman(proof, P),
        bellman(proof, P_hat),
        why="Subtracting the empirical Bellman equation from the true one gives",
    )
    squeezed = proof.step(
        within(gap, under(pi_hat, error), under(pi_star, error)),
        below_best(proof, Q_star, Q_hat),
        below_best(proof, Q_hat, Q_star),
        why="Each greedy policy attains the maximum of its own table, and at most the maximum of the other. So",
    )
    subsolution, supersolution = proof.step(
        all_of(error <= xi + gamma * ahead(P_hat, pi_star, error), error >= xi + gamma * ahead(P_hat, pi_hat, error)),
        identity,
        gamma * squeezed.averaged(P_hat),
        why=f"Putting {squeezed} into {identity} gives",
    )
    where = {P: P_hat, c: gamma, f: xi, g: error}
    return proof.say(
        f"Now {resolvent_above} gives the first claim, and {resolvent_below} the second.",
        proof.use(resolvent_above, subsolution, at={**where, pi: pi_star}),
        proof.use(resolvent_below, supersolution, at={**where, pi: pi_hat}),
    )


@claim.control
def policies_swapped() -> Statement:
    return Statement(mdp(), [Q_star - Q_hat <= resolvent(P_hat, pi_hat, gamma, xi)])


@claim.check
def both_resolvents() -> Computed:
    noise = exact_noise(SMALL, SMALL_SAMPLE)
    high = values.resolvent(SMALL_SAMPLE, values.optimal_policy(SMALL), SMALL.gamma, noise)
    low = values.resolvent(SMALL_SAMPLE, values.optimal_policy(SMALL_SAMPLE), SMALL.gamma, noise)
    error = subtract(values.optimal_q(SMALL), values.optimal_q(SMALL_SAMPLE))
    return computed_at(small_instance(), Sides(error, "<=", high), Sides(error, ">=", low))


claim.search(with_sample)
