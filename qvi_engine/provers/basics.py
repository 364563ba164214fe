"""Small theorems about inverses, exp, log and powers, each proved once and then instantiated."""

from collections.abc import Callable
from functools import cache, wraps
from inspect import signature

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume, discharge
from qvi_engine.kernel.terms import Operand, Term, eq, exp, lam, log, num, var
from qvi_engine.provers.logic import absurd, axiom, by_cases, by_contradiction, detach, instance, part, summed, unequal


def general(proof: Callable[..., Theorem]) -> Callable[..., Theorem]:
    """Run a proof once, on real variables; a call then instantiates the theorem."""
    variables = [var(name) for name in signature(proof).parameters]
    proved = cache(lambda: proof(*variables))

    @cache
    @wraps(proof)
    def instantiated(*values: Operand) -> Theorem:
        return instance(proved(), dict(zip(variables, values, strict=True)))

    return instantiated


@general
def inverse(a: Term) -> Theorem:
    """a > 0 => a * (1/a) == 1 and 1/a > 0."""
    positive = assume(a > 0)
    cancels = rules.combine(eq(a * (1 / a), 1), (), (unequal(a, num(0), positive),))
    sign = by_contradiction(1 / a > 0, absurd((positive, assume(1 / a <= 0)), (), _reversed(cancels)))
    return discharge(a > 0, rules.logic(cancels.conclusion & sign.conclusion, cancels, sign))


@general
def inverse_nonnegative(a: Term) -> Theorem:
    """a >= 0 => 1/a >= 0, since 1/0 is 0."""
    zero = detach(axiom("congruence", lam(a, 1 / a), a, 0), assume(eq(a, 0)))
    cases = [(eq(a, 0), summed(1 / a >= 0, _reversed(zero)))]
    cases.append((a > 0, summed(1 / a >= 0, part(detach(inverse(a), assume(a > 0)), 1))))
    return discharge(a >= 0, by_cases(1 / a >= 0, cases, assume(a >= 0), axiom("trichotomy", a, 0)))


def _reversed(equation: Theorem) -> Theorem:
    return rules.combine(eq(*reversed(equation.conclusion.args)), ((num(-1), (equation,)),), ())


@general
def exp_increasing(a: Term, b: Term) -> Theorem:
    """(a <= b => exp(a) <= exp(b)) and (a < b => exp(a) < exp(b))."""
    split = rules.restate(eq(exp(b), exp(a) * exp(b - a)), axiom("exp_sum", a, b - a))
    positive, tangent = part(axiom("exp_tangent", a), 0), part(axiom("exp_tangent", b - a), 1)
    weak, strict = (
        discharge(order, summed(goal, _reversed(split), (positive, tangent), (positive, assume(order))))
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
        clash = absurd(reverse, undo_a, _reversed(undo_b), assume(order))
        implications.append(discharge(order, by_contradiction(goal, clash)))
    return discharge(a > 0, rules.logic(implications[0].conclusion & implications[1].conclusion, *implications))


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
    result = summed(eq(log(a * b), log(a) + log(b)), _reversed(logs), part(axiom("exp_log", log(a) + log(b)), 0))
    return discharge(both.conclusion, result)


@general
def power_positive(a: Term, b: Term) -> Theorem:
    """a > 0 => a**b > 0."""
    unfolded = detach(part(axiom("power", a, b), 0), assume(a > 0))
    return discharge(a > 0, summed(a**b > 0, _reversed(unfolded), part(axiom("exp_tangent", b * log(a)), 0)))
