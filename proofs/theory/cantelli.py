"""Cantelli's inequality: a one-sided tail bound from the variance alone."""

from proofs.theory.vocabulary import *
from proofs.theory.chances import any_law

centred = variable("Y", on=MODEL)


@lemma("A parabola lies above a step", routine=True)
def _parabola_above_step(proof: Proof) -> Facts:
    """Up to $a$ the left side is zero. Beyond $a$ it is constant, and the right side increases from that value."""
    proof.assume(a > 0, s > 0)
    height = (a**2 + s) ** 2
    proof.show(height * (1 - indicator(c <= a)) <= (a * c + s) ** 2)

    with proof.suppose(c <= a):
        inside = proof.step(proof.goal, height * indicator_value(c <= a, holds=True), proof.step((a * c + s) ** 2 >= 0))
    with proof.suppose(c > a) as large:
        never = proof.apply(proof.axiom("indicator", c <= a)[1], large)
        beyond = proof.step(proof.goal, height * never, proof.step(a * (c - a) * (a * c + a**2 + 2 * s) >= 0))
    return proof.cases(proof.goal, inside, beyond)


@lemma("Cantelli's inequality")
def cantelli(proof: Proof) -> Facts:
    """Bound the indicator of the tail by a parabola in $Y$, whose mean is known."""
    proof.assume(s > 0, L > 0)
    unbiased = proof.assume(Eq(expected(any_law, centred), 0))
    spread = proof.assume(Eq(expected(any_law, centred**2), s))
    proof.show(row_chance(any_law, centred <= sqrt(2 * s * L)) >= 1 - 1 / (1 + 2 * L))

    radius = proof.let("radius", "a", sqrt(2 * s * L))
    width = radius**2 + s
    parabola = proof.step(
        width**2 * (1 - indicator(centred <= radius)) <= (radius * centred + s) ** 2,
        proof.use(_parabola_above_step, at={a: radius, c: centred}),
        why="Taking the cases in which $Y$ exceeds $a$ or not, we find",
    )
    fails = 1 - row_chance(any_law, centred <= radius)
    averaged = proof.step(
        width**2 * fails <= s * width,
        parabola.averaged(any_law),
        radius * s * unbiased,
        radius**2 * spread,
        why="By the two moments of $Y$, the mean of this is",
    )
    once = proof.step(width * fails <= s, 1 / width * averaged)
    expanded = proof.step(s * (1 + 2 * L) * fails <= s, once, fails * proof.step(Eq(radius**2, 2 * s * L)))
    return proof.say("Divide by the first factor, and put in the value of $a$.", 1 / (s * (1 + 2 * L)) * expanded)
