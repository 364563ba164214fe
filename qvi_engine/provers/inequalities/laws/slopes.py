"""Consequences of the mean value theorem."""

from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import derivative
from qvi_engine.kernel.rules import Theorem, assume, discharge
from qvi_engine.kernel.terms import Operand, Term, lam, make, substitute, var
from qvi_engine.provers.inequalities.formulas.shapes import in_order, rank
from qvi_engine.provers.inequalities.laws.equations import follows, weakened
from qvi_engine.provers.logic import (
    axiom,
    by_cases,
    cut,
    detach,
    instance,
    part,
)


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
    order = bending.conclusion.op
    a, b = ends
    between = assume((a < x) & (x < b))
    inside = [part(between, 0), part(between, 1)]
    other = var(f"{point.data}_")
    here = substitute(slope, {point: x})
    falling = substitute(-slope, {point: other})
    cases = []
    for side, case, span in ((1, here >= 0, (a, x)), (-1, here < 0, (x, b))):
        near = [*inside, assume(span[0] < point), assume(point < span[1])]
        low, high = in_order(point, x, side)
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
        least = make(order, *(substitute(function, {point: place}) for place in (a if side > 0 else b, x)))
        cases.append((case, weakened(least, values)))
    return by_cases(cases[0][1].conclusion | cases[1][1].conclusion, cases)
