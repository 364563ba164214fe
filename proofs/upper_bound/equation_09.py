"""Equation (9), the first half of Lemma 6: the one-step variances add up to the return's variance."""

from proofs.prelude import *
from numeric.exact import variances
from proofs.upper_bound import lemma_05

claim = Claim(
    "eq-9",
    r"The accumulated variance is at most $\beta^2$",
    place="Section 4.1, Lemma 6, (9)",
    section="upper bound",
    rests_on=["lemma-5"],
    expected=("proved", "valid"),
    example=small_instance,
)


def accumulated_below(bound: Expr) -> Expr:
    """(9), with another right side."""
    return norm(resolvent(P, pi, gamma**2, sigma)) <= bound


@claim.statement
def statement() -> Statement:
    return Statement([*mdp(), is_policy(pi)], [accumulated_below(beta**2)])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""The accumulated variance is the variance of the return, whose second moment is at most $\beta^2$."""
    proof.note(proof.step(gamma**2 < 1))
    accumulated = resolvent(P, pi, gamma**2, sigma)
    where = {c: gamma**2, f: sigma}

    moment = proof.let("M", "M", second_moment(P, pi, gamma, r), why="Write the second moment of the return as")
    next_value = ahead(P, pi, Q_pi)
    _, next_small = proof.use(policy_range).at(pi).averaged(P)
    _, reward_small = proof.given(within(r, 0, 1))
    grows = proof.calc(
        moment,
        equals(
            r**2 + 2 * gamma * r * next_value + gamma**2 * ahead(P, pi, moment),
            moments(proof, P, pi, gamma, r)[1],
            why=f"by {first_step_equations}",
        ),
        at_most(
            1 + 2 * gamma * beta + gamma**2 * ahead(P, pi, moment),
            2 * gamma * r * next_small,
            (1 + r + 2 * gamma * beta) * reward_small,
        ),
        equals(beta**2 + gamma**2 * ahead(P, pi, moment - beta**2), why=r"as $1 + \gamma\beta$ is $\beta$"),
        why=r"Rewards lie in $[0, 1]$ and values in $[0, \beta]$, so",
    )
    bounded = proof.step(
        moment <= beta**2,
        proof.use(maximum_principle, grows, at={c: gamma**2, f: moment - beta**2}),
        why=f"By {maximum_principle},",
    )
    solved = proof.use(resolvent_below, proof.use(lemma_05.claim), at={**where, g: return_variance})
    above = proof.calc(
        accumulated,
        at_most(return_variance, solved, why=f"by {resolvent_below}"),
        equals(moment - Q_pi**2),
        at_most(beta**2, bounded, square(proof, Q_pi), why=f"by {bounded}"),
        why=f"By {lemma_05.claim}, the variance of the return solves the equation of this resolvent. Hence",
    )
    nonnegative = proof.step(
        accumulated >= 0,
        proof.use(resolvent_above, at={**where, g: 0}),
        why=r"No $\sigma^\pi$ is negative, so",
    )
    return close_in_norm(proof, accumulated, beta**2, above, nonnegative)


@claim.control
def too_small() -> Statement:
    return Statement([*mdp(), is_policy(pi)], [accumulated_below(beta**2 / 20)])


@claim.check
def exact_example() -> Computed:
    accumulated = accumulated_variance(SMALL, SMALL_POLICY)
    require(accumulated == max(variances.return_variance(SMALL, SMALL_POLICY)), "it is the return's variance")
    return computed_at(small_instance(), Sides(accumulated, "<=", SMALL.beta**2))


claim.search(with_policy)
