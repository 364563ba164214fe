"""Cuts that part a line into pieces that other methods can handle."""

from itertools import pairwise
from math import inf

from flint import arb

from qvi_engine.kernel.calculus import derivative
from qvi_engine.kernel.terms import Term, num
from qvi_engine.provers.inequalities.formulas.ring import coefficients, generators
from qvi_engine.provers.inequalities.methods.common import cases
from qvi_engine.provers.inequalities.methods.monotone import divided, divisors, is_smooth
from qvi_engine.provers.inequalities.numerics.balls import Valuation, ball, middle
from qvi_engine.provers.inequalities.numerics.charts import End, Span
from qvi_engine.provers.inequalities.numerics.rounding import roundest, simplest
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reductions

_GRID = tuple(z * (1 + (z / 6) ** 6) for z in (step / 5 for step in range(-60, 61)))


def by_cutting(context: Context, claim: Term) -> Reductions:
    """Cut at a point where the claim is tight, or cut off an end that is tight, singular or infinite."""
    polynomial = claim.args[1]
    (variable,) = polynomial.free
    if not is_smooth(polynomial, variable):
        return
    ends = {bound.side: End(Valuation()[bound.value], True, bound.value) for bound in context.range(variable)}
    span = Span(ends.get(1), ends.get(-1))

    def at(term: Term, z: float) -> arb:
        return Valuation({variable: span.at(z)})[term]

    def turns(term: Term) -> list[tuple[float, float]]:
        """The cells of the grid in which a term changes sign."""
        signs = [(z, value > 0) for z in _GRID if (value := at(term, z)) > 0 or value < 0]
        return [(a, b) for (a, first), (b, second) in pairwise(signs) if first != second]

    def outermost_turn(term: Term, side: int) -> list[float]:
        """Where the sign first changes, seen from the low end if `side` is 1, and else from the high end."""
        cells = turns(term)
        if not cells:
            return []
        return [cells[0][0] if side > 0 else cells[-1][1]]

    def cut_between(a: float, b: float) -> Reductions:
        place = num(roundest(*sorted((middle(span.at(a)), middle(span.at(b))))))
        yield from cases(context, claim, [variable <= place, variable > place])

    slope = derivative(polynomial, variable)
    for a, b in turns(slope):
        if not at(slope, a) < 0:
            continue
        for _ in range(40):
            a, b = ((a + b) / 2, b) if at(slope, (a + b) / 2) < 0 else (a, (a + b) / 2)
        place = simplest(middle(span.at(a - 1e-9)), middle(span.at(b + 1e-9)))
        if Valuation({variable: ball(place)})[polynomial].contains(0):
            yield from cases(context, claim, [variable <= place, variable > place])
            return
    if not ends:
        yield from cut_between(-0.1, 0.1)
        return
    for side in (1, -1):
        if side in ends and at(polynomial, -side * inf) > 0:
            continue
        places = []
        for divisor in divisors(context, polynomial, variable)[:2]:
            places += outermost_turn(derivative(divided(polynomial, divisor), variable), side)
        logs = [g for g in generators(polynomial) if g.op == "log" and g.free]
        for weight in [list(coefficients(polynomial, g).values())[-1] for g in logs]:
            places += outermost_turn(weight, side)
        for rank, z in enumerate(list(dict.fromkeys(places))[:2]):
            yield Later(rank, cut_between(z - 0.1 * side, z - 0.8 * side))
        for z in () if places else (0.0, -2.0 * side, -5.0 * side):
            yield Later(2, cut_between(z - 0.4, z + 0.4))
        return
