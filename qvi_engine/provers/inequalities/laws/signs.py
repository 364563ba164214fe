"""Laws of signs, derived from the axioms."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume, discharge
from qvi_engine.kernel.terms import FALSE, Term, eq, make, num
from qvi_engine.provers import basics
from qvi_engine.provers.basics import general
from qvi_engine.provers.inequalities.laws.equations import follows
from qvi_engine.provers.logic import (
    axiom,
    by_cases,
    by_contradiction,
    detach,
    negation,
    part,
    product,
    summed,
)


@general
def zero_or_positive(a: Term) -> Theorem:
    """a >= 0 => a == 0 or a > 0."""
    return rules.logic((a >= 0) >> (eq(a, 0) | (a > 0)), axiom("trichotomy", a, 0))


@general
def square_positive(a: Term) -> Theorem:
    """a != 0 => a**2 > 0."""
    cases = [(case, summed(a**2 > 0, (assume(case),) * 2)) for case in (a < 0, a > 0)]
    return discharge(~eq(a, 0), by_cases(a**2 > 0, cases, assume(~eq(a, 0)), axiom("trichotomy", a, 0)))


def product_sign(goal: Term, weight: Fraction, factors: Sequence[tuple[Term, int, Theorem | None]]) -> Theorem:
    """The sign of weight * f**k * ..., from `0 < f`, `0 <= f`, `f != 0` or, for an even k > 0, nothing."""
    pieces: list[Theorem] = []
    for factor, count, known in factors:
        if known is None or known.conclusion.op == "not":
            known = axiom("square", factor) if known is None else detach(square_positive(factor), known)
            factor, count = factor**2, count // 2
        pieces += [known if count > 0 else part(detach(basics.inverse(factor), known), 1)] * abs(count)
    return rules.combine(goal, ((num(weight), tuple(pieces)),), ())


def nonzero(value: Term, sign: Theorem) -> Theorem:
    """value != 0, from a strict inequality whose gap is a multiple of the value."""
    clash = follows(FALSE, sign, assume(eq(value, 0)))
    return by_contradiction(~eq(value, 0), clash)


@cache
def quadratic(order: str, leading: str) -> Callable[[Term, Term, Term, Term], Theorem]:
    """a*x**2 + b*x + c >= 0 if b**2 <= 4*a*c, and a > 0 or a, c >= 0. Strictly so if both inequalities are strict."""

    @general
    def law(a: Term, b: Term, c: Term, x: Term) -> Theorem:
        goal, discriminant = make(order, 0, a * x**2 + b * x + c), make(order, b**2, 4 * a * c)
        conditions = assume(make("and", discriminant, *([a > 0] if leading == "lt" else [a >= 0, c >= 0])))
        known, contrary = part(conditions, 0), assume(negation(goal))
        if leading == "lt":
            clash = follows(FALSE, product(part(conditions, 1), contrary), known, axiom("square", 2 * a * x + b))
        else:
            even = follows(a * x**2 + c >= 0, product(part(conditions, 1), axiom("square", x)), part(conditions, 2))
            products = product(contrary, contrary), product(contrary, even), product(known, axiom("square", x))
            clash = follows(FALSE, *products, axiom("square", a * x**2 - c))
        return discharge(conditions.conclusion, by_contradiction(goal, clash))

    return law
