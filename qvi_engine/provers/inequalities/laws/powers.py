"""Laws of powers, exp and log, derived from the axioms."""

from fractions import Fraction
from functools import cache

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume, discharge
from qvi_engine.kernel.terms import Term, eq, exp, log, make, sqrt
from qvi_engine.provers import basics
from qvi_engine.provers.algebra import algebra
from qvi_engine.provers.basics import general
from qvi_engine.provers.inequalities.formulas.shapes import ONE
from qvi_engine.provers.inequalities.laws.equations import applied, chained, follows, rewritten, weakened
from qvi_engine.provers.inequalities.laws.signs import zero_or_positive
from qvi_engine.provers.logic import (
    axiom,
    by_cases,
    conjoin,
    detach,
    flipped,
    part,
    product,
    summed,
)


def unfolded(base: Term, exponent: Term, positive: Theorem) -> Theorem:
    return detach(part(axiom("power", base, exponent), 0), positive)


@cache
def exp_zero() -> Theorem:
    return part(axiom("exp_tangent", 0), 3)


@cache
def log_one() -> Theorem:
    return chained(flipped(applied(log, exp_zero())), part(axiom("exp_log", 0), 0))


@general
def log_power(a: Term, e: Term) -> Theorem:
    """a > 0 => log(a**e) == e*log(a)."""
    logs = applied(log, unfolded(a, e, assume(a > 0)))
    return discharge(a > 0, chained(logs, part(axiom("exp_log", e * log(a)), 0)))


@general
def exp_multiple(a: Term, e: Term) -> Theorem:
    """exp(e*a) == exp(a)**e."""
    undone = applied(lambda inner: exp(e * inner), part(axiom("exp_log", a), 0))
    return flipped(chained(unfolded(exp(a), e, part(axiom("exp_tangent", a), 0)), undone))


@general
def power_power(a: Term, e: Term, f: Term) -> Theorem:
    """a > 0 or (a >= 0 and e > 0 and f > 0) => (a**e)**f == a**(e*f)."""
    goal, positive = eq((a**e) ** f, a ** (e * f)), assume(a > 0)
    outer = unfolded(a**e, f, detach(basics.power_positive(a, e), positive))
    inner = applied(lambda logs: exp(f * logs), detach(log_power(a, e), positive))
    usual = follows(goal, outer, inner, unfolded(a, e * f, positive))
    condition = assume((a > 0) | make("and", a >= 0, e > 0, f > 0))
    first, second = (rules.logic(x > 0, condition, assume(a <= 0)) for x in (e, f))
    zero = _zero_power(a, e, first)
    degenerate = follows(
        goal, _zero_power(a**e, f, second, zero), _zero_power(a, e * f, summed(e * f > 0, (first, second)))
    )
    degenerate = detach(discharge(a <= 0, degenerate), follows(a <= 0, assume(eq(a, 0))))
    cases = [(a > 0, usual), (eq(a, 0), degenerate)]
    return discharge(condition.conclusion, by_cases(goal, cases, condition, zero_or_positive(a)))


def _zero_power(base: Term, exponent: Term, positive: Theorem, zero: Theorem | None = None) -> Theorem:
    """base**exponent == 0, where the base is 0 (by assumption, unless `zero` proves it)."""
    replaced = applied(lambda inner: inner**exponent, assume(eq(base, 0)) if zero is None else zero)
    return chained(replaced, detach(part(axiom("power", 0, exponent), 1), positive))


@general
def power_product(a: Term, b: Term, e: Term) -> Theorem:
    """a, b > 0 or (a, b >= 0 and e > 0) => (a*b)**e == a**e * b**e."""
    goal, first, second = eq((a * b) ** e, a**e * b**e), assume(a > 0), assume(b > 0)
    usual = follows(
        goal,
        unfolded(a * b, e, summed(a * b > 0, (first, second))),
        applied(lambda logs: exp(e * logs), detach(basics.log_product(a, b), first, second)),
        axiom("exp_sum", e * log(a), e * log(b)),
        rewritten(a**e * b**e, [unfolded(a, e, first), unfolded(b, e, second)]),
    )
    condition = assume(((a > 0) & (b > 0)) | make("and", a >= 0, b >= 0, e > 0))
    implications = [discharge(a > 0, discharge(b > 0, usual))]
    for base in (a, b):
        zero = assume(eq(base, 0))
        positive = rules.logic(e > 0, condition, follows(base <= 0, zero))
        whole = _zero_power(a * b, e, positive, rules.restate(eq(a * b, 0), rewritten(a * b, [zero])))
        implications.append(
            discharge(zero.conclusion, follows(goal, whole, rewritten(a**e * b**e, [_zero_power(base, e, positive)])))
        )
    result = rules.logic(goal, *implications, condition, zero_or_positive(a), zero_or_positive(b))
    return discharge(condition.conclusion, result)


@general
def power_sign(a: Term, e: Term) -> Theorem:
    """a >= 0 and e > 0 => a**e >= 0."""
    both = assume((a >= 0) & (e > 0))
    cases = [
        (a > 0, weakened(a**e >= 0, detach(basics.power_positive(a, e), assume(a > 0)))),
        (eq(a, 0), follows(a**e >= 0, _zero_power(a, e, part(both, 1)))),
    ]
    return discharge(both.conclusion, by_cases(a**e >= 0, cases, both, zero_or_positive(a)))


@general
def log_below(a: Term, b: Term) -> Theorem:
    """a, b > 0 => log(a) <= log(b) + a/b - 1, and strictly so if a != b."""
    both = assume((a > 0) & (b > 0))
    inverse = detach(basics.inverse(b), both)
    ratio = summed(a / b > 0, (part(both, 0), part(inverse, 1)))
    cancels = rules.combine(eq(a / b * b, a), ((a, (part(inverse, 0),)),), ())
    logs = chained(flipped(applied(log, cancels)), detach(basics.log_product(a / b, b), ratio, both))
    undone, tangent = detach(part(axiom("exp_log", a / b), 1), ratio), axiom("exp_tangent", log(a / b))
    line = log(b) + a / b - 1
    flat = assume(eq(log(a / b), 0))
    same = applied(lambda x: x * b, chained(flipped(undone), applied(exp, flat), exp_zero()))
    tie = discharge(flat.conclusion, follows(eq(a, b), same, cancels))
    strict = follows(log(a) < line, logs, undone, detach(part(tangent, 2), tie, assume(~eq(a, b))))
    weak = follows(log(a) <= line, logs, undone, part(tangent, 1))
    return discharge(both.conclusion, conjoin(weak, discharge(~eq(a, b), strict)))


@general
def exp_below(a: Term) -> Theorem:
    """a < 1 => exp(a) <= 1/(1 - a)."""
    inverse = detach(basics.inverse(1 - a), summed(1 - a > 0, assume(a < 1)))
    cancels = rules.restate(eq(exp(0), exp(a) * exp(-a)), axiom("exp_sum", a, -a))
    scaled = product(part(axiom("exp_tangent", a), 0), part(axiom("exp_tangent", -a), 1))
    below = follows(exp(a) * (1 - a) <= 1, scaled, cancels, exp_zero())
    parts = ((ONE, (below, part(inverse, 1))), (-exp(a), (part(inverse, 0),)))
    return discharge(a < 1, rules.combine(exp(a) <= 1 / (1 - a), parts, ()))


@general
def root_below(a: Term, b: Term) -> Theorem:
    """a >= 0 and b > 0 => sqrt(a) <= (a + b)/(2*sqrt(b))."""
    both = assume((a >= 0) & (b > 0))
    positive = detach(basics.power_positive(b, Fraction(1, 2)), both)
    goal = sqrt(a) <= (a + b) / (2 * sqrt(b))
    return discharge(both.conclusion, algebra(goal, [both, positive, axiom("square", sqrt(a) - sqrt(b))]))
