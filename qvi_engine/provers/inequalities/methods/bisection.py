"""Branch and bound on a box, and cuts that part a line into pieces that other methods can handle."""

from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from math import inf

from flint import arb

from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import derivative, regular
from qvi_engine.kernel.intervals import Intervals
from qvi_engine.kernel.polynomials import canonical
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import Term, make, num, substitute, var
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.ring import coefficients, generators
from qvi_engine.provers.inequalities.formulas.shapes import binary, variables
from qvi_engine.provers.inequalities.laws.equations import Lazy, follows, weakened
from qvi_engine.provers.inequalities.methods.common import cases, sign
from qvi_engine.provers.inequalities.methods.direct import ranges
from qvi_engine.provers.inequalities.methods.monotone import divided, divisors, is_smooth
from qvi_engine.provers.inequalities.numerics.balls import Valuation, ball, middle
from qvi_engine.provers.inequalities.numerics.charts import End, Span
from qvi_engine.provers.inequalities.numerics.rounding import roundest, simplest
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reduction, Reductions
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import ProofNotFound, by_cases, cut, gap_term

Box = dict[Term, tuple[Fraction, Fraction]]

MAX_HALVINGS = 130
_GRID = tuple(z * (1 + (z / 6) ** 6) for z in (step / 5 for step in range(-60, 61)))


@remembered
def _slope(function: Term, variable: Term) -> Term:
    return binary(canonical(derivative(function, variable)))


class _Bisection:
    """Its theorems assume `low <= x` and `x <= high` for the variables of a box."""

    def __init__(self, context: Context, digits: int, evaluations: int) -> None:
        self.pause, self.digits, self.evaluations, self.pieces = context.solver.pause, digits, evaluations, 0
        self.intervals = Intervals(digits)

    def _enclosed(self, claim: Term, box: Box) -> Lazy | None:
        self.evaluations -= 1
        if self.evaluations < 0:
            raise ProofNotFound("too many boxes")
        self.pause()
        names = variables(claim)
        known = {x: (self.intervals.number(box[x][0])[0], self.intervals.number(box[x][1])[1]) for x in names}
        least = self.intervals.enclose(claim.args[1] - claim.args[0], known)[0]
        if least < 0 or (least == 0 and claim.op == "lt"):
            return None
        return lambda: rules.enclose(claim, self.digits, *(end for x in names for end in _ends(x, box)))

    def _regular(self, function: Term, variable: Term, box: Box) -> Lazy | None:
        """The conditions of differentiability, and the weaker ones of continuity."""
        proofs: list[Lazy] = []
        proof: Lazy | None
        wanted = make("and", *(regular(function, variable, smooth) for smooth in (True, False)))
        for needed in dict.fromkeys(needed for group in wanted.args for needed in group.args):
            if needed.op == "not":
                value = needed.args[0].args[0]
                found = self._enclosed(value > 0, box) or self._enclosed(value < 0, box)
                proof = found and partial(lambda v, strict: laws.nonzero(v, strict()), value, found)
            else:
                proof = self._enclosed(needed, box)
            if proof is None:
                return None
            proofs.append(proof)
        return lambda: rules.logic(wanted, *(proof() for proof in proofs))

    def whole(self, claim: Term, box: Box, order: int, halvings: int) -> Lazy | None:
        """Without halving: by intervals, or on a face towards which the function falls."""
        if (proof := self._enclosed(claim, box)) is not None or not order:
            return proof
        function = claim.args[1]
        for variable in variables(function):
            if not is_smooth(function, variable):
                continue
            slope = _slope(function, variable)
            ends = [Valuation({x: ball(box[x][side]) for x in function.free})[slope] for side in (0, 1)]
            side = 1 if all(end > 0 for end in ends) else -1 if all(end < 0 for end in ends) else 0
            if not side or (rising := self.whole((slope if side > 0 else -slope) >= 0, box, order - 1, 0)) is None:
                continue
            face = substitute(claim, {variable: num(box[variable][side < 0])})
            smooth = self._regular(function, variable, box)
            if smooth is not None and (end := self.prove(face, box, halvings, order)) is not None:
                return partial(_from_face, claim, variable, side, box, rising, smooth, end)
        return None

    def prove(self, claim: Term, box: Box, halvings: int = MAX_HALVINGS, order: int = 2) -> Lazy | None:
        if (proof := self.whole(claim, box, order, halvings)) is not None or not halvings or not claim.free:
            return proof
        centre = {x: _centre(*box[x]) for x in variables(claim)}
        point = Valuation({x: ball(value) for x, value in centre.items()})
        if not point[claim.args[1]] > 0:
            raise ProofNotFound("the claim is tight or false in the box")

        def spread(x: Term) -> float:
            wide = Valuation({y: point[y] for y in centre} | {x: ball(box[x][0]).union(ball(box[x][1]))})[claim.args[1]]
            return float(wide.rad()) if wide.is_finite() else inf

        variable = max(centre, key=spread)
        low, high = box[variable]
        boxes = [{**box, variable: half} for half in ((low, centre[variable]), (centre[variable], high))]
        halves = []
        for half in boxes:
            if (proof := self.prove(claim, half, halvings - 1, order)) is None:
                raise ProofNotFound("the boxes are too small")
            halves.append(proof)
        self.pieces += 1
        below, above = variable <= centre[variable], variable >= centre[variable]
        return lambda: by_cases(
            claim, [(below, halves[0]()), (above, halves[1]())], basics.ordered(centre[variable], variable)
        )


def _ends(variable: Term, box: Box) -> list[Theorem]:
    return [assume(variable >= box[variable][0]), assume(variable <= box[variable][1])]


def _centre(low: Fraction, high: Fraction) -> Fraction:
    if low > 0 and high > 16 * low:
        mean = middle((ball(low) * ball(high)).sqrt())
        return roundest(mean / 2, mean * 2)
    return roundest(low + (high - low) * Fraction(2, 5), low + (high - low) * Fraction(3, 5))


def _from_face(claim: Term, variable: Term, side: int, box: Box, rising: Lazy, smooth: Lazy, end: Lazy) -> Theorem:
    point, known = var(f"_{variable.data}_"), _ends(variable, box)
    moving = substitute(claim.args[1] if side > 0 else -claim.args[1], {variable: point})
    a, b = known[side < 0].conclusion.args

    def between(theorem: Theorem, order: str) -> Theorem:
        return laws.moved(
            theorem, {variable: point}, point, *known, assume(make(order, a, point)), assume(make(order, point, b))
        )

    slope = rules.restate(derivative(moving, point) >= 0, between(rising(), "lt"))
    conditions = smooth()
    values = laws.monotone(moving, point, known[side < 0], between(conditions, "le"), between(conditions, "lt"), slope)
    return follows(claim, end(), values)


def by_bisection(context: Context, claim: Term, evaluations: int = 500) -> Reductions:
    function, bounds = gap_term(claim), ranges(context, claim)
    if not bounds or len(bounds) < 2 * len(function.free) or len(function.free) > 3:
        return
    ends = {(bound.term, bound.side): bound.value.data for bound in bounds}
    box = {x: (ends[x, 1], ends[x, -1]) for x in variables(function)}
    corners = [Valuation(zip(box, map(ball, corner), strict=True))[function] for corner in product(*box.values())]
    if not all(value > 0 for value in corners) or not context.plausible(function > 0):
        return
    digits = (
        25
        + max(len(str(value.denominator)) for value in ends.values()) // 2
        + max(0, -int(float(min(corners).log())) // 2)
    )
    bisection = _Bisection(context, min(digits, 200), evaluations)
    goal = sign(function, claim.op == "lt")
    if (proof := bisection.prove(goal, box)) is not None:
        reason = f"By interval arithmetic and the signs of derivatives, on {bisection.pieces + 1} pieces."
        yield Reduction(
            (reason,), [], lambda: weakened(claim, cut(proof(), *(weakened(b.claim(), b.theorem()) for b in bounds)))
        )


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
            cells = turns(derivative(divided(polynomial, divisor), variable))
            places += [cells[0][0] if side > 0 else cells[-1][1]] if cells else []
        logs = [g for g in generators(polynomial) if g.op == "log" and g.free]
        for weight in [list(coefficients(polynomial, g).values())[-1] for g in logs]:
            places += [cell[side < 0] for cell in turns(weight)[::side][:1]]
        for rank, z in enumerate(list(dict.fromkeys(places))[:2]):
            yield Later(rank, cut_between(z - 0.1 * side, z - 0.8 * side))
        for z in () if places else (0.0, -2.0 * side, -5.0 * side):
            yield Later(2, cut_between(z - 0.4, z + 0.4))
        return
