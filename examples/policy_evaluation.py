"""Evaluating a fixed policy on the empirical model, by Hoeffding's inequality."""

from proofs.prelude import *

claim = Claim("policy-evaluation", "The empirical value of a fixed policy is close to its true value")

Q_hat_pi = define(
    "Q_hat_pi",
    r"\widehat{Q}^\pi",
    lambda: resolvent(P_hat, pi, gamma, r),
    means=r"the value of $\pi$ under $\widehat{P}$",
)


@lemma("Noise in one step costs a factor of the horizon")
def noise_accumulates(proof: Proof) -> Facts:
    r"""Shifted up or down, $Q^\pi$ is a supersolution or a subsolution of the empirical equation."""
    noise = difference(P, P_hat, under(pi, Q_pi))
    proof.assume(between(gamma, 0, 1))
    small = proof.assume(norm(noise) <= b)
    proof.show(norm(Q_pi - Q_hat_pi) <= gamma * beta * b)

    facts = unfolded(proof, P, pi, gamma, r), gamma * proof.use(within_norm, at={f: noise}), gamma * small
    upper, lower = Q_pi + gamma * beta * b, Q_pi - gamma * beta * b
    supersolution = proof.step(r + gamma * ahead(P_hat, pi, upper) <= upper, facts, why=r"By the equation of $Q^\pi$,")
    subsolution = proof.step(lower <= r + gamma * ahead(P_hat, pi, lower), facts, why="and")
    where = {P: P_hat, c: gamma, f: r}
    above = proof.use(resolvent_below, supersolution, at={**where, g: upper})
    below = proof.use(resolvent_above, subsolution, at={**where, g: lower})
    return close_in_norm(proof, Q_pi - Q_hat_pi, gamma * beta * b, above, below, why="Therefore")


def radius() -> Expr:
    return beta * sqrt(log(2 * N / delta) / (2 * n))


def error_is_likely_below(bound: Expr) -> Statement:
    return Statement([*sampling(), is_policy(pi)], [Pr(norm(Q_pi - Q_hat_pi) <= bound) >= 1 - delta])


@claim.statement
def statement() -> Statement:
    return error_is_likely_below(gamma * beta * radius())


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """The true values do not depend on the sample, so Hoeffding's inequality applies to them."""
    V_pi = proof.let("V_pi", r"V^\pi", under(pi, Q_pi))
    little_noise = norm(difference(P, P_hat, V_pi)) <= radius()
    usually = proof.step(
        Pr(little_noise) >= 1 - delta,
        proof.use(hoeffding_all_pairs, proof.use(policy_range).at(pi), at={V: V_pi, a: 0, b: beta}),
        why=rf"Values lie between $0$ and $\beta$, so by {hoeffding_all_pairs},",
    )
    small_error = norm(Q_pi - Q_hat_pi) <= gamma * beta * radius()
    with proof.suppose(little_noise) as event:
        bound = proof.use(noise_accumulates, event, at={b: radius()})
        bound = proof.step(small_error, bound, why=f"On that event, {noise_accumulates} gives")
    return usually, likely(proof, draws, small_error, bound, event)


@claim.control
def far_too_small() -> tuple[Statement, Witness]:
    """One draw from a fair coin never estimates it well."""
    leaky = MDP.of([0, 1], [["1/2", "1/2"], [0, 1]], [1, 0], "1/2")
    point = Instance({pi: (0, 1), n: 1, delta: Fraction(1, 10)}, leaky)
    return error_is_likely_below(gamma * radius() / 10), Witness(point)
