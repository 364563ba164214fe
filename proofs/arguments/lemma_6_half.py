"""Lemma 6 with the constant 1/2.

The paper cuts the series after t terms and applies the Cauchy-Schwarz inequality. Here one explicit supersolution does
the work: h = Q(beta - Q), the largest variance that a return in [0, beta] with the mean Q can have.
"""

from proofs.prelude import *
from proofs.arguments.lemma_6_example import needs_more_than
from proofs.definitions.upper_bounds import summed_deviations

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
    return Statement([*mdp(), is_policy(pi)], [norm(summed_deviations()) <= bound])


@claim.derivation
def derivation(proof: Proof, kappa: Expr) -> Facts:
    """Bound the root of the variance by a tangent. The variance itself is paid for by the fall in a potential $h$."""
    potential = proof.let("h", "h", Q_pi * (beta - Q_pi))
    onward = proof.let("u", "u", ahead(P, pi, Q_pi), why="and")
    fall = gamma * potential - gamma**2 * ahead(P, pi, potential)
    equation = proof.step(
        Eq(Q_pi, r + gamma * onward), unfolded(proof, P, pi, gamma, r), why="The policy's equation is"
    )
    remainder = gamma**2 * (1 - gamma) * (onward - beta * r) ** 2 + gamma * beta * r * (1 - r)
    pays = proof.calc(
        fall - sigma,
        equals(gamma * potential - gamma**2 * onward * (beta - onward), why=r"as the means of $(Q^\pi)^2$ cancel"),
        equals(remainder, gamma * (beta - Q_pi - r - gamma * onward) * equation, why=f"by {equation}"),
        at_least(0),
        why="Therefore",
    )

    scale = proof.let("lambda", r"\lambda", sqrt(gamma * beta) / 2)
    tangent = proof.step(
        2 * scale * sqrt(sigma) <= sigma + scale**2, square(proof, sqrt(sigma) - scale), why="No square is negative, so"
    )
    above = proof.let("g", "g", (gamma * potential + beta * scale**2) / (2 * scale), why="Now put")
    supersolution = proof.step(
        sqrt(sigma) + gamma * ahead(P, pi, above) <= above,
        1 / scale * pays,
        1 / scale * tangent,
        why=f"By {pays} and {tangent},",
    )
    equation_of_sum = {c: gamma, f: sqrt(sigma)}
    bound = proof.calc(
        summed_deviations(),
        at_most(
            above,
            proof.use(resolvent_below, supersolution, at={**equation_of_sum, g: above}),
            why=f"by {resolvent_below}",
        ),
        at_most(beta * scale, gamma / scale * square(proof, Q_pi - beta / 2), why=r"as $h$ is at most $\beta^2/4$"),
        at_most(proof.goal.rhs, by=by_squares),
        why="Hence",
    )
    nonnegative = proof.use(resolvent_above, at={**equation_of_sum, g: 0})
    return proof.say(
        f"And by {resolvent_above}, the left side is not negative.",
        close_in_norm(proof, summed_deviations(), proof.goal.rhs, bound, nonnegative),
    )


@claim.control
def below_the_limit() -> tuple[dict[str, Expr], Witness | None]:
    return {"kappa": Rational(2, 5)}, needs_more_than(Rational(2, 5))


@claim.check
def both_sides() -> Computed:
    bound = mp.sqrt(real(SMALL.gamma * SMALL.beta**3)) / 2
    return computed_at(small_instance(), Sides(accumulated_deviation(SMALL, SMALL_POLICY), "<=", bound))


claim.search(with_policy)
