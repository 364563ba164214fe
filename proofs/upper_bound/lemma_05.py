"""Lemma 5: the variance of the return satisfies a Bellman equation."""

from proofs.prelude import *
from numeric.exact import variances

claim = Claim(
    "lemma-5",
    "The return's variance satisfies a Bellman equation",
    place="Section 4.1, Lemma 5",
    section="upper bound",
    main=True,
    expected=("proved", "valid"),
    example=small_instance,
)


@claim.statement
def statement() -> Statement:
    return Statement([*mdp(), is_policy(pi)], [Eq(return_variance, sigma + gamma**2 * ahead(P, pi, return_variance))])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """Both moments of the return obey a first-step equation. Subtract the square of the first from the second."""
    moment = proof.let("M", "M", second_moment(P, pi, gamma, r), why="Write the second moment of the return as")
    next_value = ahead(P, pi, Q_pi)
    equations = moments(proof, P, pi, gamma, r)
    first = proof.step(Eq(Q_pi, r + gamma * next_value), equations, why=f"By {first_step_equations},")
    second = proof.step(
        Eq(moment, r**2 + 2 * gamma * r * next_value + gamma**2 * ahead(P, pi, moment)), equations, why="and"
    )
    return proof.calc(
        return_variance,
        equals(moment - Q_pi**2),
        equals(
            gamma**2 * (ahead(P, pi, moment) - next_value**2),
            (Q_pi + r + gamma * next_value) * first,
            second,
            why=f"by {first} and {second}",
        ),
        equals(gamma**2 * (ahead(P, pi, Q_pi**2) - next_value**2) + gamma**2 * ahead(P, pi, moment - Q_pi**2)),
        equals(sigma + gamma**2 * ahead(P, pi, return_variance), why="by definition"),
        why="Therefore",
    )


@claim.control
def discounted_once() -> Statement:
    return Statement([*mdp(), is_policy(pi)], [Eq(return_variance, sigma + gamma * ahead(P, pi, return_variance))])


@claim.check
def both_sides() -> Computed:
    whole = variances.return_variance(SMALL, SMALL_POLICY)
    parts = zip(variances.step_variance(SMALL, SMALL_POLICY), SMALL.step(SMALL_POLICY, whole), strict=True)
    return computed_at(small_instance(), Sides(whole, "==", [now + SMALL.gamma**2 * later for now, later in parts]))


claim.search(with_policy)
