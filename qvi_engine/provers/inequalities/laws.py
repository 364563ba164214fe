"""Laws of powers, logs, maxima and rounding, derived from the axioms."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import derivative
from qvi_engine.kernel.rules import Theorem, assume, discharge
from qvi_engine.kernel.terms import FALSE, Operand, Term, eq, exp, integer, lam, log, make, num, substitute, var
from qvi_engine.provers import basics
from qvi_engine.provers.basics import general
from qvi_engine.provers.inequalities.equations import applied, chained, follows, rewritten, weakened
from qvi_engine.provers.inequalities.ring import ONE, rank
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import (
    axiom,
    by_cases,
    by_contradiction,
    conjoin,
    cut,
    detach,
    flipped,
    instance,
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


def branches(atom: Term) -> tuple[tuple[Term, Term], ...]:
    """For abs, max or min: each value, and the term that is not negative where it has that value."""
    if atom.op == "abs":
        return (atom.args[0], atom.args[0]), (-atom.args[0], -atom.args[0])
    a, b = atom.args
    return ((a, a - b), (b, b - a)) if atom.op == "max" else ((a, b - a), (b, a - b))


def branch_value(atom: Term, place: int, margin: Theorem) -> Theorem:
    """The atom equals one of its branches, where that branch's term is not negative."""
    if atom.op == "min":
        larger = branch_value(make("max", *atom.args), 1 - place, margin)
        return follows(eq(atom, atom.args[place]), axiom("minimum", *atom.args), larger)
    rule = part(axiom("absolute" if atom.op == "abs" else "maximum", *atom.args), place)
    return detach(rule, weakened(rule.conclusion.args[0], margin))


@remembered
def branch_bound(atom: Term, place: int) -> Theorem:
    """An absolute value or a maximum is at least each branch, and a minimum at most."""
    options = branches(atom)
    goal = atom <= options[place][0] if atom.op == "min" else atom >= options[place][0]
    margin = options[0][1]
    conditions = (margin >= 0, margin < 0)
    cases = [(c, follows(goal, assume(c), branch_value(atom, i, assume(c)))) for i, c in enumerate(conditions)]
    return by_cases(goal, cases)


@general
def abs_squared(a: Term) -> Theorem:
    """a**2 == abs(a)**2."""
    size = make("abs", a)
    goal = eq(a**2, size**2)
    cases = [
        (c, follows(goal, applied(lambda x: x**2, branch_value(size, i, assume(c)))))
        for i, c in enumerate((a >= 0, a < 0))
    ]
    return by_cases(goal, cases)


def _is_whole(node: Term) -> bool:
    return node.op == "num" and node.data.denominator == 1


def stepped(order: Theorem, *integers: Theorem) -> Theorem:
    """a + 1 <= b from a < b, for integers. A whole number needs no theorem."""
    numbers = [axiom("whole_number", side) for side in order.conclusion.args if _is_whole(side)]
    return detach(axiom("integer_gap", *order.conclusion.args), order, *integers, *numbers)


def rounded_value(atom: Term, value: Term, whole: Theorem, *brackets: Theorem) -> Theorem:
    """A floor or a ceiling equals an integer, given that its argument lies in that integer's range."""
    law = axiom(atom.op, *atom.args)
    facts = [part(law, 1), part(law, 2), *brackets]
    cases = [(c, follows(FALSE, stepped(assume(c), law, whole), *facts)) for c in (atom < value, atom > value)]
    return by_cases(eq(atom, value), cases, axiom("trichotomy", atom, value))


def not_integer(value: Term, below: int, low: Theorem, high: Theorem) -> Theorem:
    """A term strictly between two neighbouring integers is no integer."""
    step = stepped(weakened(value > below, low), assume(integer(value)))
    return by_contradiction(~integer(value), follows(FALSE, step, high))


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


def monotone(function: Term, point: Term, order: Theorem, continuous: Theorem, *rising: Theorem) -> Theorem:
    """f(a) <= f(b), or <, by the mean value theorem. The other theorems assume that `point` lies between a and b."""
    a, b = order.conclusion.args
    law = axiom("increasing" if order.conclusion.op == "lt" else "nondecreasing", lam(point, function), a, b)
    universals = []
    for needed, known in zip(law.conclusion.args[0].args[1:], ([continuous], rising), strict=True):
        body = needed.args[0](point)
        low, high = body.args[0].args
        implication = discharge(low, discharge(high, rules.logic(body.args[1], *known)))
        universals.append(rules.generalise(point, rules.logic(body, implication)))
    return detach(law, order, *universals)


def moved(theorem: Theorem, values: dict[Term, Operand], point: Term, *order: Theorem) -> Theorem:
    """Instantiate a theorem, and prove its hypotheses about `point` from inequalities that are as strong."""
    theorem = instance(theorem, values) if values else theorem
    return cut(theorem, *(follows(h, *order) for h in sorted(theorem.hypotheses, key=rank) if point in h.free))


def concave(
    function: Term,
    slope: Term,
    point: Term,
    x: Term,
    ends: tuple[Term, Term],
    bending: Theorem,
    smooth: Theorem,
    unbroken: Theorem,
) -> Theorem:
    """f(a) <= f(x) or f(b) <= f(x), assuming a < x and x < b; strictly so if the slope falls strictly.

    The theorems assume that `point` lies between the ends, and say that the slope falls, that the function and its
    slope are differentiable, and that the function is continuous.
    """
    order, (a, b) = bending.conclusion.op, ends
    between = assume((a < x) & (x < b))
    inside, other = [part(between, 0), part(between, 1)], var(f"{point.data}_")
    here, falling = substitute(slope, {point: x}), substitute(-slope, {point: other})
    cases = []
    for side, case, span in ((1, here >= 0, (a, x)), (-1, here < 0, (x, b))):
        near = [*inside, assume(span[0] < point), assume(point < span[1])]
        low, high = (point, x)[::side]
        bend, strictly, weakly = (
            moved(known, {point: other}, other, *near, assume(make(op, low, other)), assume(make(op, other, high)))
            for known, op in ((bending, "lt"), (smooth, "lt"), (smooth, "le"))
        )
        slopes = monotone(falling, other, follows(make(order, low, high), *near), weakly, strictly, bend)
        signed = function if side > 0 else -function
        rising = follows(make(order, 0, derivative(signed, point)), slopes, assume(case))
        closed = moved(unbroken, {}, point, *inside, assume(span[0] <= point), assume(point <= span[1]))
        values = monotone(
            signed, point, follows(make(order, *span), *inside), closed, moved(smooth, {}, point, *near), rising
        )
        least = make(order, *(substitute(function, {point: place}) for place in (ends[side < 0], x)))
        cases.append((case, weakened(least, values)))
    return by_cases(cases[0][1].conclusion | cases[1][1].conclusion, cases)
