"""Lemma 6 with the constant 1/2, from one explicit supersolution."""

from proofs.prelude import *

claim = Claim(
    "sharp-lemma-6",
    r"Lemma 6 with the constant $1/2$",
    lambda: {"kappa": Rational(1, 2)},
    place="Section 4.1, Lemma 6, (10)",
    section="upper bound",
    kind="sharper",
    replaces=["lemma-6"],
    expected=("proved", None),
    example=small_instance,
)


@claim.statement
def statement(kappa: Expr) -> Statement:
    bound = kappa * sqrt(gamma) * beta ** Rational(3, 2)
    return Statement([*mdp(), is_policy(pi)], [norm(resolvent(P, pi, gamma, sqrt(sigma))) <= bound])


@claim.derivation
def derivation(proof: Proof, kappa: Expr) -> Facts:
    h = proof.let("h", "h", Q_pi * (beta - Q_pi))
    scale = proof.let("lambda", r"\lambda", sqrt(gamma * beta) / 2)
    u, accumulated = ahead(P, pi, Q_pi), resolvent(P, pi, gamma, sqrt(sigma))
    first_step = gamma * (beta - Q_pi - r - gamma * u) * unfolded(proof, P, pi, gamma, r)
    remainder = proof.step(gamma**2 * (1 - gamma) * (u - beta * r) ** 2 + gamma * beta * r * (1 - r) >= 0)
    drift = proof.step(
        sigma <= gamma * h - gamma**2 * ahead(P, pi, h),
        first_step,
        remainder,
        why=r"the difference is $\gamma^2 (P^\pi Q^\pi - \beta r)^2 / \beta + \gamma \beta r (1 - r)$",
    )
    tangent = proof.step(
        2 * scale * sqrt(sigma) <= sigma + scale**2, square(proof, sqrt(sigma) - scale), why="a square is non-negative"
    )
    above = (gamma * h + beta * scale**2) / (2 * scale)
    where = {c: gamma, f: sqrt(sigma)}
    bounded = proof.use(resolvent_below, 1 / scale * drift, 1 / scale * tangent, at={**where, g: above})
    proof.step(accumulated <= above, bounded, why="the right side is a supersolution")
    peak = proof.step(above <= beta * scale, gamma / scale * square(proof, Q_pi - beta / 2), why=r"$h \le \beta^2/4$")
    bound = proof.statement.then[0].rhs
    constant = proof.step(beta * scale <= bound, by=by_squares)
    nonnegative = proof.use(resolvent_above, at={**where, g: 0})
    return close_in_norm(proof, accumulated, bound, bounded, peak, constant, nonnegative, why=r"the value of $\lambda$")


@claim.control
def too_small() -> dict[str, Expr]:
    return {"kappa": Rational(1, 6)}


@claim.check
def every_policy_of_an_example() -> None:
    bound = mp.sqrt(float(SMALL.gamma * SMALL.beta**3)) / 2
    require(all(accumulated_deviation(SMALL, policy) <= bound for policy in SMALL.policies()), "the bound holds")


claim.search(with_policy)
