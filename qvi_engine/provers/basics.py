"""Small theorems about inverses, exp, log and powers, each proved once and then instantiated."""

from collections.abc import Callable
from functools import cache, wraps
from inspect import signature
from math import comb

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume, discharge
from qvi_engine.kernel.terms import FALSE, Operand, Term, eq, exp, lam, log, make, num, var
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import (
    absurd,
    axiom,
    by_cases,
    by_contradiction,
    conjuncts,
    detach,
    flipped,
    instance,
    negation,
    part,
    summed,
    unequal,
)


def general(proof: Callable[..., Theorem]) -> Callable[..., Theorem]:
    """Run a proof once, on real variables; a call then instantiates the theorem."""
    variables = [var(name) for name in signature(proof).parameters]
    proved = cache(lambda: proof(*variables))

    @remembered
    @wraps(proof)
    def instantiated(*values: Operand) -> Theorem:
        return instance(proved(), dict(zip(variables, values, strict=True)))

    return instantiated


@general
def inverse(a: Term) -> Theorem:
    """a > 0 => a * (1/a) == 1 and 1/a > 0."""
    positive = assume(a > 0)
    cancels = rules.combine(eq(a * (1 / a), 1), (), (unequal(a, num(0), positive),))
    sign = by_contradiction(1 / a > 0, absurd((positive, assume(1 / a <= 0)), (), flipped(cancels)))
    return discharge(a > 0, rules.logic(cancels.conclusion & sign.conclusion, cancels, sign))


@general
def inverse_nonnegative(a: Term) -> Theorem:
    """a >= 0 => 1/a >= 0, since 1/0 is 0."""
    zero = detach(axiom("congruence", lam(a, 1 / a), a, 0), assume(eq(a, 0)))
    cases = [(eq(a, 0), summed(1 / a >= 0, flipped(zero)))]
    cases.append((a > 0, summed(1 / a >= 0, part(detach(inverse(a), assume(a > 0)), 1))))
    return discharge(a >= 0, by_cases(1 / a >= 0, cases, assume(a >= 0), axiom("trichotomy", a, 0)))


@general
def ordered(a: Term, b: Term) -> Theorem:
    """a < b => a <= b."""
    return discharge(a < b, summed(a <= b, assume(a < b)))


@general
def abs_nonnegative(a: Term) -> Theorem:
    """abs(a) >= 0."""
    goal, law = make("abs", a) >= 0, axiom("absolute", a)
    cases = [
        (case, summed(goal, flipped(detach(part(law, place), assume(case))), assume(case)))
        for place, case in enumerate((a >= 0, a <= 0))
    ]
    return by_cases(goal, cases, ordered(a, 0))


def indicator_nonnegative(event: Term) -> Theorem:
    goal = make("indicator", event) >= 0
    cases = []
    for implication in conjuncts(axiom("indicator", event)):
        case, value = implication.conclusion.args
        parts = ((num(-1), (detach(implication, assume(case)),)), (value.args[1], ()))
        cases.append((case, rules.combine(goal, parts, ())))
    return by_cases(goal, cases)


def exp_positive(a: Operand) -> Theorem:
    return part(axiom("exp_tangent", a), 0)


@cache
def compared_powers(degree: int, order: str) -> Callable[[Term, Term], Theorem]:
    """0 <= b => (a**n <= b**n => a <= b), or the same with <."""

    @general
    def law(a: Term, b: Term) -> Theorem:
        goal, powers = make(order, a, b), make(order, a**degree, b**degree)
        excess, base = assume(negation(goal)), assume(b >= 0)
        binomial = [(num(comb(degree, k)), (excess,) * k + (base,) * (degree - k)) for k in range(1, degree + 1)]
        clash = rules.combine(FALSE, (*binomial, (num(1), (assume(powers),))), ())
        return discharge(b >= 0, discharge(powers, by_contradiction(goal, clash)))

    return law


@general
def exp_increasing(a: Term, b: Term) -> Theorem:
    """(a <= b => exp(a) <= exp(b)) and (a < b => exp(a) < exp(b))."""
    split = rules.restate(eq(exp(b), exp(a) * exp(b - a)), axiom("exp_sum", a, b - a))
    positive, tangent = exp_positive(a), part(axiom("exp_tangent", b - a), 1)
    weak, strict = (
        discharge(order, summed(goal, flipped(split), (positive, tangent), (positive, assume(order))))
        for order, goal in ((a <= b, exp(a) <= exp(b)), (a < b, exp(a) < exp(b)))
    )
    return rules.logic(weak.conclusion & strict.conclusion, weak, strict)


@general
def log_increasing(a: Term, b: Term) -> Theorem:
    """a > 0 => (a <= b => log(a) <= log(b)) and (a < b => log(a) < log(b))."""
    positive, implications = assume(a > 0), []
    for order, goal, place in ((a <= b, log(a) <= log(b), 1), (a < b, log(a) < log(b), 0)):
        undo_a = detach(part(axiom("exp_log", a), 1), positive)
        undo_b = detach(part(axiom("exp_log", b), 1), summed(b > 0, positive, assume(order)))
        contrary = part(exp_increasing(log(b), log(a)), place)
        reverse = detach(contrary, assume(contrary.conclusion.args[0]))
        clash = absurd(reverse, undo_a, flipped(undo_b), assume(order))
        implications.append(discharge(order, by_contradiction(goal, clash)))
    return discharge(a > 0, rules.logic(implications[0].conclusion & implications[1].conclusion, *implications))


def exps_ordered(order: Theorem) -> Theorem:
    """exp(a) <= exp(b) from a <= b, or the same with <."""
    a, b = order.conclusion.args
    return rules.logic(make(order.conclusion.op, exp(a), exp(b)), exp_increasing(a, b), order)


def logs_ordered(positive: Theorem, order: Theorem) -> Theorem:
    """log(a) <= log(b) from 0 < a and a <= b, or the same with <."""
    a, b = order.conclusion.args
    return rules.logic(make(order.conclusion.op, log(a), log(b)), log_increasing(a, b), positive, order)


@general
def log_tangent(a: Term) -> Theorem:
    """a > 0 => log(a) <= a - 1."""
    undo = detach(part(axiom("exp_log", a), 1), assume(a > 0))
    return discharge(a > 0, summed(log(a) <= a - 1, undo, part(axiom("exp_tangent", log(a)), 1)))


@general
def log_product(a: Term, b: Term) -> Theorem:
    """a > 0 and b > 0 => log(a*b) == log(a) + log(b)."""
    both = assume((a > 0) & (b > 0))
    undo_a, undo_b = (detach(part(axiom("exp_log", factor), 1), both) for factor in (a, b))
    joined = exp(log(a) + log(b))
    parts = ((num(1), (axiom("exp_sum", log(a), log(b)),)), (b, (undo_a,)), (exp(log(a)), (undo_b,)))
    logs = detach(axiom("congruence", lam(a, log(a)), joined, a * b), rules.combine(eq(joined, a * b), parts, ()))
    result = summed(eq(log(a * b), log(a) + log(b)), flipped(logs), part(axiom("exp_log", log(a) + log(b)), 0))
    return discharge(both.conclusion, result)


@general
def power_positive(a: Term, b: Term) -> Theorem:
    """a > 0 => a**b > 0."""
    unfolded = detach(part(axiom("power", a, b), 0), assume(a > 0))
    return discharge(a > 0, summed(a**b > 0, flipped(unfolded), exp_positive(b * log(a))))
