"""Jensen's inequality for the square, and what follows for variances."""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import square


@lemma("Jensen's inequality for the square", routine=True)
def jensen(proof: Proof) -> Facts:
    """The difference of the two sides is a variance."""
    proof.show(P(V) ** 2 <= P(V**2))
    return square(proof, V - P(V)).averaged(P)


@lemma("Jensen's inequality for the root", routine=True)
def jensen_root(proof: Proof) -> Facts:
    """Apply Jensen's inequality for the square to the root of $V$."""
    proof.assume(V >= 0)
    proof.show(P(sqrt(V)) <= sqrt(P(V)))
    squared = proof.step(Eq(sqrt(V) ** 2, V)).averaged(P)
    return proof.step(proof.goal, proof.use(jensen, at={V: sqrt(V)}), squared, by=by_squares)


@lemma("The variance of a bounded function")
def variance_bound(proof: Proof) -> Facts:
    """A function in an interval varies most when it sits at the two ends."""
    proof.assume(within(V, a, b))
    proof.show(variance(P, V) <= (b - a) ** 2 / 4)

    inside = proof.step((V - a) * (b - V) >= 0, why="At every state,")
    return proof.calc(
        variance(P, V),
        at_most((P(V) - a) * (b - P(V)), inside.averaged(P), why=f"by the mean of {inside}"),
        at_most((b - a) ** 2 / 4, square(proof, P(V) - (a + b) / 2), why="as the midpoint is worst"),
        why="Therefore",
    )


@lemma("A small shift changes the standard deviation little")
def deviation_shift(proof: Proof) -> Facts:
    """The variance of $V$ is at most its mean square distance from any number. Take the mean of $W$ for that number."""
    close = proof.assume(within(V - W, -c, c))
    proof.show(deviation(P, V) <= deviation(P, W) + c)
    proof.note(proof.step(c >= 0, close))

    centred = W - P(W)
    u = proof.let("u", "u", sqrt(centred**2), why="Write the distance of $W$ from its mean as")
    proof.note(proof.step(side <= u, by=by_squares) for side in (centred, -centred))
    pointwise = proof.step(
        (V - P(W)) ** 2 <= centred**2 + 2 * c * u + c**2,
        proof.step((u + c - (V - P(W))) * (u + c + (V - P(W))) >= 0),
        why="The distance of $V$ from that mean is at most $u + c$, so at every state",
    )
    average = proof.use(jensen_root, at={V: (W - b) ** 2}).where({b: P(W)})
    squared = proof.calc(
        variance(P, V),
        at_most(P((V - P(W)) ** 2), square(proof, P(V) - P(W))),
        at_most(variance(P, W) + 2 * c * P(u) + c**2, pointwise.averaged(P), why=f"by {pointwise}"),
        at_most((deviation(P, W) + c) ** 2, c * average, why="by Jensen's inequality"),
        why="Therefore",
    )
    return proof.say("Now take roots.", proof.step(proof.goal, squared, by=by_squares))
