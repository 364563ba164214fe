"""The mean of many draws is often above its expectation, by a tenth of a standard deviation.

Four moments are enough to show this, with no normal approximation: a quartic lies below the indicator of the event,
and its mean can be computed.
"""

from proofs.theory.vocabulary import *

TENTH = Rational(1, 10)
OFTEN = Rational(1, 8)

Y = variable("Y", on=MODEL, means=r"a function of $\widehat{P}$")


@shorthand(
    "m_{#1}",
    means="a central moment of one draw of $V$; inside it, $PV$ is held at the pair from which we draw",
    parameters=lambda: [j],
)
def central_moment(order: Expr) -> Expr:
    return P((V - P(V)) ** order)


@lemma("The first four moments of a sample mean", source="Bienaymé's identity, and its like for higher powers")
def four_moments(proof: Proof) -> Facts:
    """Expand a power of the sum of the $n$ centred draws. They are independent, so a product has mean zero if some draw
    occurs in it just once. What remains is the $n$ powers of a single draw and, in the fourth power, $3n(n - 1)$
    products of two squares."""
    error = difference(P_hat, P, V)
    proof.assume(is_counting(n))
    proof.show(
        Eq(mean_over_draws(error), 0),
        Eq(n * mean_over_draws(error**2), central_moment(2)),
        Eq(n**2 * mean_over_draws(error**3), central_moment(3)),
        Eq(n**3 * mean_over_draws(error**4), central_moment(4) + 3 * (n - 1) * central_moment(2) ** 2),
    )
    arguments = function_of(z, P), n, z, function_of(x, V)
    return [proof.apply(proof.axiom(schema, *arguments)) for schema in ("sample_moments", "higher_sample_moments")]


@lemma("A variable with nearly normal moments is often large")
def often_large(proof: Proof) -> Facts:
    """Bound the indicator of the event from below by a quartic, and take means."""
    first = proof.assume(Eq(mean_over_draws(Y), 0))
    second = proof.assume(Eq(mean_over_draws(Y**2), 1))
    third = proof.assume(mean_over_draws(Y**3) <= TENTH)
    fourth = proof.assume(mean_over_draws(Y**4) <= Rational(301, 100))
    large = Y >= TENTH
    proof.show(Pr_row(large) >= OFTEN)

    y = proof.let("y", "y", Y - TENTH)
    quartic = proof.let("phi", r"\varphi", y * (3 - y) * (y + 2) ** 2, why="and")
    room = (y - 2) ** 2 * ((y + Rational(5, 2)) ** 2 + Rational(7, 4))
    proof.step(Eq(32 - quartic, room), why="Multiplying out shows that")
    below = quartic <= 32 * indicator(large)
    with proof.suppose(large):
        inside = proof.step(below, indicator_value(large, holds=True), proof.step(room >= 0))
    with proof.suppose(Y < TENTH) as small:
        never = proof.apply(proof.axiom("indicator", large)[1], small)
        outside = proof.step(below, never, proof.step((-y) * (3 - y) * (y + 2) ** 2 >= 0))
    pointwise = proof.cases(
        below,
        inside,
        outside,
        why=r"So $\varphi$ never exceeds $32$. It is not positive where $y$ is negative, and hence",
    )

    def multiplied_out(first: Expr, second: Expr, third: Expr, fourth: Expr) -> Expr:
        return (
            Rational("-1.1191")
            + Rational("10.374") * first
            + Rational("8.24") * second
            - Rational("0.6") * third
            - fourth
        )

    in_powers = proof.step(Eq(quartic, multiplied_out(Y, Y**2, Y**3, Y**4)), why="In powers of $Y$,")
    moments = multiplied_out(*(mean_over_draws(power) for power in (Y, Y**2, Y**3, Y**4)))
    return proof.calc(
        32 * Pr_row(large),
        at_least(mean_over_draws(quartic), pointwise.averaged(draws), why=f"by {pointwise}"),
        equals(moments, why=f"by {in_powers}"),
        at_least(Rational("4.0509"), first, second, third, fourth, why="by the four hypotheses"),
        at_least(4),
        why="Taking means,",
    )


@lemma("The fourth moment of a standardised mean", routine=True)
def _standardised_fourth(proof: Proof) -> Facts:
    """Divide the first equation by $n$ times the square of the second."""
    proof.assume(n > 0, a > 0, s > 0)
    moment = proof.assume(Eq(n**3 * c, b + 3 * (n - 1) * a**2))
    squared = proof.assume(Eq(n * s**2, a))
    proof.show(Eq(c / s**4, (b + 3 * (n - 1) * a**2) / (n * a**2)))
    return 1 / (n * a**2) * moment, c * (a + n * s**2) / (s**4 * a**2) * squared


def overstated(value: Expr) -> Expr:
    """The sample mean exceeds the true one by a tenth of its own standard deviation."""
    return P_hat(value) >= P(value) + sqrt(variance(P, value) / n) / 10


@lemma("A sample mean is often too high")
def often_overstated(proof: Proof) -> Facts:
    """With that many draws, the first four moments of the standardised mean are nearly those of a normal law."""
    many = n * variance(P, V) >= 100
    proof.assume(is_counting(n))
    bounded = proof.assume(within(V, 0, 1))
    proof.show(implies(many, Pr_row(overstated(V)) >= OFTEN))
    proof.note(bounded.averaged(P))

    with proof.suppose(many, why="Fix a pair at which", here=True) as enough:
        m_2, m_3, m_4 = (central_moment(order) for order in (2, 3, 4))
        centred = V - P(V)
        cubes = proof.step(centred**2 * (1 - centred) >= 0).averaged(P)
        fourths = proof.step(centred**2 * (1 - centred) * (1 + centred) >= 0).averaged(P)
        smaller = proof.step(
            all_of(m_3 <= m_2, m_4 <= m_2),
            cubes,
            fourths,
            why="There $m_2$ is the variance of $V$. As $V$ is within $1$ of its mean,",
        )
        proof.note(proof.step(m_2 > 0, 1 / n * enough))
        error = difference(P_hat, P, V)
        scale = proof.let("s", "s", sqrt(m_2 / n), why="Write the standard deviation of the sample mean as")
        standard = proof.let("Y", "Y", error / scale, why="and the standardised error as")
        squared = proof.step(Eq(n * scale**2, m_2))
        mean_1, mean_2, mean_3, mean_4 = proof.use(four_moments)
        first, second = proof.step(
            all_of(Eq(mean_over_draws(standard), 0), Eq(mean_over_draws(standard**2), 1)),
            proof.step(Eq(mean_over_draws(standard), 0), 1 / scale * mean_1),
            proof.step(Eq(mean_over_draws(standard**2), 1), 1 / (n * scale**2) * mean_2, 1 / (n * scale**2) * squared),
            why=f"By {four_moments},",
        )
        ten = proof.step(
            n * scale >= 10, enough, n * squared, by=by_squares, why=f"The square of $ns$ is $n m_2$, so by {enough},"
        )
        per_cube = 1 / (n**2 * scale**3)
        third = proof.calc(
            mean_over_draws(standard**3),
            equals(m_3 / (n**2 * scale**3), per_cube * mean_3, why=f"by {four_moments}"),
            at_most(1 / (n * scale), per_cube * smaller[0], per_cube * squared, why=f"by {smaller}"),
            at_most(TENTH, 1 / (n * scale) * ten, why=f"by {ten}"),
            why="Next, as $m_2$ is $n s^2$,",
        )
        exact = proof.use(
            _standardised_fourth, mean_4, squared, at={a: m_2, b: m_4, c: mean_over_draws(error**4), s: scale}
        )
        fourth = proof.calc(
            mean_over_draws(standard**4),
            equals((m_4 + 3 * (n - 1) * m_2**2) / (n * m_2**2), exact, why=f"by {four_moments}"),
            at_most(1 / (n * m_2) + 3, 1 / (n * m_2**2) * smaller[1], why=f"by {smaller}"),
            at_most(Rational(301, 100), 1 / (n * m_2) * enough, why=f"by {enough}"),
            why="and",
        )
        with proof.suppose(standard >= TENTH, here=True) as large:
            follows = proof.step(overstated(V), scale * large)
        often = proof.calc(
            Pr_row(overstated(V)),
            at_least(Pr_row(standard >= TENTH), likely(proof, draws, overstated(V), follows, large, here=True)),
            at_least(
                OFTEN, proof.use(often_large, first, second, third, fourth, at={Y: standard}), why=f"by {often_large}"
            ),
            why="Therefore",
        )
    return proof.discharge(enough, often, here=True)
