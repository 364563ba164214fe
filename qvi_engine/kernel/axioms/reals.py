"""Equality, the real numbers, the integers, exp and log, and the mean value theorem."""

from ..calculus import derivative, regular
from ..signature import PROP, REAL, KernelError
from ..terms import Term, eq, exp, forall, fresh, integer, log, make, num
from .registry import fact

_reals = fact(
    "real-numbers",
    "Equality, order, roots, absolute value, maximum and minimum.",
    "the axioms of a complete ordered field",
)
_integers = fact(
    "integers",
    "Rounding, induction and definition by recursion.",
    "the Archimedean property, and the principle of induction",
)
_exp_log = fact(
    "exp-log",
    "The laws of exp, log and real powers; exp lies above its tangents.",
    "the functional equation and the convexity of exp",
)
_calculus = fact(
    "mean-value",
    "A function with a non-negative derivative does not decrease.",
    "the mean value theorem; Mathlib, monotoneOn_of_deriv_nonneg",
)


@_reals
def reflexive(a: Term) -> Term:
    return eq(a, a)


@_reals
def congruence(f: Term, a: Term, b: Term) -> Term:
    return eq(a, b) >> (f(a) >> f(b) if f(a).type == PROP else eq(f(a), f(b)))


@_reals
def trichotomy(a: Term, b: Term) -> Term:
    return make("and", make("or", a < b, eq(a, b), a > b), eq(a, b) >> ((a <= b) & (a >= b)))


@_reals
def square(a: Term) -> Term:
    return a**2 >= 0


@_reals
def root(a: Term, exponent: Term) -> Term:
    if exponent.op != "num" or exponent.data <= 0:
        raise KernelError("a root needs a positive number as its exponent")
    return (a >= 0) >> ((a**exponent >= 0) & eq((a**exponent) ** exponent.data.denominator, a**exponent.data.numerator))


@_reals
def absolute(a: Term) -> Term:
    return ((a >= 0) >> eq(make("abs", a), a)) & ((a <= 0) >> eq(make("abs", a), -a))


@_reals
def maximum(a: Term, b: Term) -> Term:
    return ((a >= b) >> eq(make("max", a, b), a)) & ((a <= b) >> eq(make("max", a, b), b))


@_reals
def minimum(a: Term, b: Term) -> Term:
    return eq(make("min", a, b), a + b - make("max", a, b))


@_integers
def whole_number(a: Term) -> Term:
    if a.op != "num" or a.data.denominator != 1:
        raise KernelError(f"{a} is not a whole number")
    return integer(a)


@_integers
def integer_ring(a: Term, b: Term) -> Term:
    return (integer(a) & integer(b)) >> make("and", integer(a + b), integer(a - b), integer(a * b))


@_integers
def integer_gap(a: Term, b: Term) -> Term:
    return make("and", integer(a), integer(b), a < b) >> (a + 1 <= b)


@_integers
def floor(a: Term) -> Term:
    rounded = make("floor", a)
    return make("and", integer(rounded), rounded <= a, a < rounded + 1)


@_integers
def ceiling(a: Term) -> Term:
    rounded = make("ceiling", a)
    return make("and", integer(rounded), a <= rounded, rounded < a + 1)


def natural(k: Term) -> Term:
    return integer(k) & (k >= 0)


@_integers
def induction(claim: Term, k: Term) -> Term:
    j = fresh(REAL, claim)
    return make("and", claim(0), forall(j, (natural(j) & claim(j)) >> claim(j + 1)), natural(k)) >> claim(k)


@_integers
def series(f: Term, k: Term) -> Term:
    return eq(make("series", f, 0), 0) & (natural(k) >> eq(make("series", f, k + 1), make("series", f, k) + f(k)))


@_exp_log
def exp_sum(a: Term, b: Term) -> Term:
    return eq(exp(a + b), exp(a) * exp(b))


@_exp_log
def exp_tangent(a: Term) -> Term:
    return make("and", exp(a) > 0, exp(a) >= 1 + a, ~eq(a, 0) >> (exp(a) > 1 + a), eq(exp(0), 1))


@_exp_log
def exp_log(a: Term) -> Term:
    return eq(log(exp(a)), a) & ((a > 0) >> eq(exp(log(a)), a))


@_exp_log
def power(a: Term, b: Term) -> Term:
    return ((a > 0) >> eq(a**b, exp(b * log(a)))) & ((b > 0) >> eq(num(0) ** b, 0))


def _monotone(f: Term, a: Term, b: Term, order: str) -> Term:
    t = fresh(REAL, f, a, b)
    slope = derivative(f(t), t)
    continuous = forall(t, ((a <= t) & (t <= b)) >> regular(f(t), t, differentiable=False))
    rising = forall(t, ((a < t) & (t < b)) >> (regular(f(t), t, differentiable=True) & make(order, 0, slope)))
    return make("and", make(order, a, b), continuous, rising) >> make(order, f(a), f(b))


@_calculus
def nondecreasing(f: Term, a: Term, b: Term) -> Term:
    return _monotone(f, a, b, "le")


@_calculus
def increasing(f: Term, a: Term, b: Term) -> Term:
    return _monotone(f, a, b, "lt")
