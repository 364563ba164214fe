"""Powers of P^pi, and a resolvent unrolled for t steps."""

from proofs.theory.vocabulary import *
from proofs.theory.dynamic import unfolded
from proofs.theory.means import jensen
from proofs.theory.scalars import next_power, power_product, square


def later(count: Expr, value: Expr) -> Expr:
    """The mean of the value, that many steps on."""
    return steps_ahead(P, pi, count, value)


def truncated(count: Expr, factor: Expr, value: Expr) -> Expr:
    """The first terms of the resolvent's series."""
    return series(j, count, factor**j * later(j, value))


@lemma("Averaging keeps a lower bound", routine=True)
def later_above(proof: Proof) -> Facts:
    """One step keeps it; use induction."""
    proof.assume(is_natural(t))
    start = proof.assume(f >= b)
    proof.show(later(t, f) >= b)
    return _bounds_are_kept(proof, lambda count: later(count, f) >= b, start)


@lemma("Averaging keeps a function within its bounds", routine=True)
def later_within(proof: Proof) -> Facts:
    """One step keeps it there; use induction."""
    proof.assume(is_natural(t))
    start = proof.assume(within(f, a, b))
    proof.show(within(later(t, f), a, b))
    return _bounds_are_kept(proof, lambda count: within(later(count, f), a, b), start)


def _bounds_are_kept(proof: Proof, bounds: Callable[[Expr], Expr], start: Fact) -> Fact:
    with proof.suppose_inductively(bounds) as known:
        step = known.at(pi).averaged(P), one_more(proof, later(j, f))
    return proof.induction(bounds, t, (initially(proof, later(j, f)), start), step)


@lemma("The equation of a resolvent, $t$ steps on", routine=True)
def unfolded_later(proof: Proof) -> Facts:
    r"""Apply $P^\pi$ to the equation of the resolvent, $t$ times over."""
    whole = resolvent(P, pi, c, f)

    def equation(count: Expr) -> Expr:
        return Eq(later(count, whole), later(count, f) + c * later(count + 1, whole))

    proof.assume(is_natural(t), between(c, 0, 1))
    proof.show(equation(t))

    start = initially(proof, later(j, whole))
    first_step = c * one_more(proof, later(0, whole)), c * start.at(pi).averaged(P)
    base = start, initially(proof, later(j, f)), unfolded(proof, P, pi, c, f), first_step
    with proof.suppose_inductively(equation) as known:
        powers = (
            one_more(proof, later(j, whole)),
            one_more(proof, later(j, f)),
            c * one_more(proof, later(j + 1, whole)),
        )
        step = known.at(pi).averaged(P), powers
    return proof.induction(equation, t, base, step)


@lemma("A resolvent, unrolled for $t$ steps", routine=True)
def unrolled(proof: Proof) -> Facts:
    """Substitute the equation of the resolvent into its own last term, $t$ times over."""
    whole = resolvent(P, pi, c, f)

    def split(count: Expr) -> Expr:
        return Eq(whole, truncated(count, c, f) + c**count * later(count, whole))

    proof.assume(is_natural(t), between(c, 0, 1))
    proof.show(split(t))

    base = initially(proof, truncated(j, c, f)), initially(proof, later(j, whole))
    with proof.suppose_inductively(split) as known:
        last_term = c**j * proof.use(unfolded_later, at={t: j}), later(j + 1, whole) * next_power(proof, c)
        step = proof.step(split(j + 1), known, one_more(proof, truncated(j, c, f)), last_term)
    return proof.induction(split, t, base, step)


@lemma("Jensen's inequality, $t$ steps on", routine=True)
def jensen_later(proof: Proof) -> Facts:
    """Apply Jensen's inequality at each step."""

    def below(count: Expr) -> Expr:
        return later(count, sqrt(f)) ** 2 <= later(count, f)

    proof.assume(is_natural(t), f >= 0)
    proof.show(below(t))

    roots = later(j, sqrt(f))
    base = (later(0, sqrt(f)) + sqrt(f)) * initially(proof, roots), initially(proof, later(j, f))
    with proof.suppose_inductively(below) as known:
        squared = (later(j + 1, sqrt(f)) + ahead(P, pi, roots)) * one_more(proof, roots)
        once = proof.use(jensen, at={V: under(pi, roots)})
        step = squared, once, known.at(pi).averaged(P), one_more(proof, later(j, f))
    return proof.induction(below, t, base, step)


@lemma("The Cauchy-Schwarz inequality along a trajectory")
def cauchy_schwarz(proof: Proof) -> Facts:
    """Bound each term of the sum by a tangent with the same slope, add up, and choose the slope."""
    proof.assume(is_counting(t), c > 0, f >= 0)
    proof.show(truncated(t, c, sqrt(f)) ** 2 <= t * truncated(t, c**2, f))

    def tangents(count: Expr) -> Expr:
        return 2 * s * truncated(count, c, sqrt(f)) <= count * s**2 + truncated(count, c**2, f)

    roots, squares = truncated(j, c, sqrt(f)), truncated(j, c**2, f)
    term = c**j * later(j, sqrt(f))
    regrouped = proof.step(Eq((c**2) ** j, (c * c) ** j)), proof.use(power_product, at={a: c, b: c, c: j})
    discount = later(j, f) * proof.step(Eq((c**2) ** j, (c**j) ** 2), regrouped)
    with proof.suppose_inductively(tangents) as known:
        each = proof.calc(
            2 * s * term,
            at_most(s**2 + term**2, square(proof, term - s)),
            at_most(
                s**2 + (c**2) ** j * later(j, f),
                (c**j) ** 2 * proof.use(jensen_later, at={t: j}),
                discount,
                why="by Jensen's inequality",
            ),
            why="For every number $s$ and every $j$,",
        )
        step = known, each, s * one_more(proof, roots), one_more(proof, squares)
    base = s * initially(proof, roots), initially(proof, squares)
    added = proof.induction(tangents, t, base, step, why="The sum over $j$ is")
    return proof.say(
        "Take for $s$ the sum on the left, divided by $t$.", t * added.where({s: truncated(t, c, sqrt(f)) / t})
    )
