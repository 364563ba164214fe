"""Equation (9), the first half of Lemma 6: the one-step variances add up to the return's variance."""

from proofs.prelude import *
from numeric.exact import variances
from numeric.exact.values import resolvent as exact_resolvent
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
    return norm(resolvent(P, pi, gamma**2, sigma)) <= bound


@claim.statement
def statement() -> Statement:
    return Statement([*mdp(), is_policy(pi)], [accumulated_below(beta**2)])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    proof.note(proof.step(gamma**2 < 1))
    accumulated, where = resolvent(P, pi, gamma**2, sigma), {c: gamma**2, f: sigma}
    solved = proof.use(resolvent_below, proof.use(lemma_05.claim), at={**where, g: return_variance})
    proof.step(accumulated <= return_variance, solved, why="Lemma 5 and the maximum principle")

    following = proof.use(policy_range).at(pi).averaged(P)
    first_reward = proof.step(
        r**2 + 2 * gamma * r * ahead(P, pi, Q_pi) <= 1 + 2 * gamma * beta,
        2 * gamma * r * following[1],
        (1 + r + 2 * gamma * beta) * proof.hypotheses[1][1],
    )
    excess = second_moment(P, pi, gamma, r) - beta**2
    moment = proof.use(maximum_principle, moments(proof, P, pi, gamma, r)[1], first_reward, at={c: gamma**2, f: excess})
    bounded = proof.step(
        return_variance <= beta**2, moment, square(proof, Q_pi), why=r"the second moment is at most $\beta^2$"
    )
    nonnegative = proof.use(resolvent_above, proof.step(sigma >= 0), at={**where, g: 0})
    return close_in_norm(proof, accumulated, beta**2, solved, bounded, nonnegative, why=r"$\sigma^\pi \ge 0$")


@claim.control
def too_small() -> Statement:
    return Statement([*mdp(), is_policy(pi)], [accumulated_below(beta**2 / 20)])


@claim.check
def exact_example() -> None:
    accumulated = exact_resolvent(SMALL, SMALL_POLICY, SMALL.gamma**2, variances.step_variance(SMALL, SMALL_POLICY))
    require(accumulated == variances.return_variance(SMALL, SMALL_POLICY), "it is the return's variance")
    require(max(accumulated) <= SMALL.beta**2, "it is at most beta squared")


claim.search(with_policy)
