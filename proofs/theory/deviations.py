"""Minkowski's inequality for standard deviations, and how the spread of a reward builds up step by step."""

from proofs.theory.vocabulary import *
from proofs.theory.means import jensen_root
from proofs.theory.scalars import square

U = variable("U", on=STATE, means="a function of the state")


def _covariance() -> Expr:
    return P(V * W) - P(V) * P(W)


@lemma("A quadratic form that is not negative", routine=True)
def _discriminant(proof: Proof) -> Facts:
    """If $d$ is positive, divide by the second factor and take roots."""
    proof.assume(a >= 0, b >= 0)
    form = proof.assume((a * b - d**2) * (a + b + 2 * d) >= 0)
    proof.show(d <= sqrt(a) * sqrt(b))
    with proof.suppose(d > 0):
        positive = proof.step(proof.goal, 1 / (a + b + 2 * d) * form, by=by_squares)
    with proof.suppose(d <= 0) as supposed:
        other = proof.step(proof.goal, supposed)
    return proof.cases(proof.goal, positive, other)


@lemma("The Cauchy-Schwarz inequality for a covariance", routine=True)
def covariance_bound(proof: Proof) -> Facts:
    """No combination of $V$ and $W$ has a negative variance."""
    proof.show(_covariance() <= deviation(P, V) * deviation(P, W))
    first, second, both = variance(P, V), variance(P, W), _covariance()
    any_combination = square(proof, a * (V - P(V)) - b * (W - P(W))).averaged(P)
    form = any_combination.where({a: second + both, b: first + both})
    return proof.use(_discriminant, form, at={a: first, b: second, d: both})


@lemma("Minkowski's inequality")
def minkowski(proof: Proof) -> Facts:
    """Expand the variance of the sum, and bound the covariance."""
    proof.assume(c >= 0)
    parts = proof.assume(Eq(U, V + c * W))
    proof.show(deviation(P, U) <= deviation(P, V) + c * deviation(P, W))

    squares = proof.step(Eq(U**2, (V + c * W) ** 2), (U + V + c * W) * parts)
    squared = proof.calc(
        variance(P, U),
        equals(
            variance(P, V) + 2 * c * _covariance() + c**2 * variance(P, W),
            squares.averaged(P),
            (P(U) + P(V + c * W)) * parts.averaged(P),
        ),
        at_most(
            (deviation(P, V) + c * deviation(P, W)) ** 2,
            c * proof.use(covariance_bound),
            why="by the Cauchy-Schwarz inequality",
        ),
        why="We have",
    )
    return proof.say("Now take roots.", proof.step(proof.goal, squared, by=by_squares))


@shorthand(
    r"\varphi(#1)", means="the standard deviation of a coin that shows 1 with probability $#1$", parameters=lambda: [a]
)
def coin_deviation(share: Expr) -> Expr:
    return sqrt(share * (1 - share))


@lemma("A coin's deviation is at most $1/2$", routine=True)
def coin_deviation_range(proof: Proof) -> Facts:
    """The fair coin varies most."""
    proof.assume(within(a, 0, 1))
    proof.show(within(coin_deviation(a), 0, Rational(1, 2)))
    return proof.step(coin_deviation(a) <= Rational(1, 2), square(proof, 2 * a - 1), by=by_squares)


@lemma("The Cauchy-Schwarz inequality in the plane", routine=True)
def _in_the_plane(proof: Proof) -> Facts:
    """The left side is the inner product of $(1, s)$ and $(a, b)$, whose lengths are at most $c$ and $d$."""
    proof.assume(c >= 0, d >= 0)
    first = proof.assume(1 + s**2 <= c**2)
    second = proof.assume(a**2 + b**2 <= d**2)
    proof.show(a + s * b <= c * d)
    return proof.step(proof.goal, square(proof, s * a - b), d**2 * first, (1 + s**2) * second, by=by_squares)


@lemma("One more step adds one more deviation")
def deviation_builds_up(proof: Proof) -> Facts:
    """Draw a state, and then toss a coin that shows 1 with probability $V$. The variance of the result splits into the
    part of the draw and the part of the toss."""
    proof.assume(t >= 0)
    bounded = proof.assume(within(V, 0, 1))
    average = proof.assume(Eq(f, P(V)))
    proof.show(deviation(P, V) + sqrt(t) * P(coin_deviation(V)) <= sqrt(t + 1) * coin_deviation(f))
    proof.note(proof.step(within(f, 0, 1), bounded.averaged(P), average))

    toss = proof.let("b", "b", sqrt(P(V * (1 - V))))
    splits = proof.step(
        Eq(deviation(P, V) ** 2 + toss**2, coin_deviation(f) ** 2),
        (1 - f - P(V)) * average,
        why="The mean of $V^2$ cancels in the sum",
    )
    where = {a: deviation(P, V), b: toss, s: sqrt(t), c: sqrt(t + 1), d: coin_deviation(f)}
    return proof.calc(
        deviation(P, V) + sqrt(t) * P(coin_deviation(V)),
        at_most(
            deviation(P, V) + sqrt(t) * toss,
            sqrt(t) * proof.use(jensen_root, at={V: V * (1 - V)}),
            why="by Jensen's inequality",
        ),
        at_most(
            sqrt(t + 1) * coin_deviation(f),
            proof.use(_in_the_plane, splits, at=where),
            why=f"by Cauchy-Schwarz and {splits}",
        ),
        why="Therefore",
    )
