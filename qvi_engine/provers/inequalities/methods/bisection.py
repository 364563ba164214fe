"""Branch and bound on a box."""

from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import product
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
from qvi_engine.provers.inequalities.formulas.shapes import binary, variables
from qvi_engine.provers.inequalities.laws.equations import Lazy, follows, weakened
from qvi_engine.provers.inequalities.methods.common import sign
from qvi_engine.provers.inequalities.methods.direct import ranges
from qvi_engine.provers.inequalities.methods.monotone import is_smooth
from qvi_engine.provers.inequalities.numerics.balls import Valuation, ball, middle
from qvi_engine.provers.inequalities.numerics.rounding import roundest
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Reduction, Reductions
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import ProofNotFound, by_cases, cut, gap_term

Box = dict[Term, tuple[Fraction, Fraction]]

MAX_HALVINGS = 130


@remembered
def slope_of(function: Term, variable: Term) -> Term:
    return binary(canonical(derivative(function, variable)))


class Bisection:
    """Its theorems assume `low <= x` and `x <= high` for the variables of a box."""

    def __init__(self, context: Context, digits: int, evaluations: int) -> None:
        self.pause = context.solver.pause
        self.digits, self.evaluations = digits, evaluations
        self.pieces = 1
        self.intervals = Intervals(digits)

    def least(self, term: Term, box: Box) -> Decimal:
        self.evaluations -= 1
        if self.evaluations < 0:
            raise ProofNotFound("too many boxes")
        self.pause()
        number = self.intervals.number
        return self.intervals.enclose(term, {x: (number(box[x][0])[0], number(box[x][1])[1]) for x in term.free})[0]

    def enclosed(self, claim: Term, box: Box) -> Lazy | None:
        least = self.least(claim.args[1] - claim.args[0], box)
        if least < 0 or (least == 0 and claim.op == "lt"):
            return None
        return lambda: rules.enclose(claim, self.digits, *(end for x in variables(claim) for end in _ends(x, box)))

    def regular(self, function: Term, variable: Term, box: Box) -> Lazy | None:
        """The conditions of differentiability, and the weaker ones of continuity."""
        proofs: list[Lazy] = []
        proof: Lazy | None
        wanted = make("and", *(regular(function, variable, smooth) for smooth in (True, False)))
        for needed in dict.fromkeys(needed for group in wanted.args for needed in group.args):
            if needed.op == "not":
                value = needed.args[0].args[0]
                found = self.enclosed(value > 0, box) or self.enclosed(value < 0, box)
                proof = found and partial(lambda v, strict: laws.nonzero(v, strict()), value, found)
            else:
                proof = self.enclosed(needed, box)
            if proof is None:
                return None
            proofs.append(proof)
        return lambda: rules.logic(wanted, *(proof() for proof in proofs))

    def whole(self, claim: Term, box: Box, order: int, halvings: int) -> Lazy | None:
        """Without halving: by intervals, or on a face towards which the function falls."""
        if (proof := self.enclosed(claim, box)) is not None or not order:
            return proof
        function = claim.args[1]
        for variable in variables(function):
            if not is_smooth(function, variable):
                continue
            slope = slope_of(function, variable)
            ends = [Valuation({x: ball(box[x][side]) for x in function.free})[slope] for side in (0, 1)]
            side = 1 if all(end > 0 for end in ends) else -1 if all(end < 0 for end in ends) else 0
            if not side or (rising := self.whole((slope if side > 0 else -slope) >= 0, box, order - 1, 0)) is None:
                continue
            low, high = box[variable]
            face = substitute(claim, {variable: num(low if side > 0 else high)})
            smooth = self.regular(function, variable, box)
            if smooth is not None and (end := self.prove(face, box, halvings, order)) is not None:
                return partial(from_face, claim, variable, side, box, rising, smooth, end)
        return None

    def prove(self, claim: Term, box: Box, halvings: int = MAX_HALVINGS, order: int = 2) -> Lazy | None:
        if (proof := self.whole(claim, box, order, halvings)) is not None or not halvings or not claim.free:
            return proof
        centre = {x: centre_of(*box[x]) for x in variables(claim)}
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
        return partial(from_halves, claim, variable, centre[variable], *halves)


def from_halves(claim: Term, variable: Term, centre: Fraction, below: Lazy, above: Lazy) -> Theorem:
    halves = [(variable <= centre, below()), (variable >= centre, above())]
    return by_cases(claim, halves, basics.ordered(centre, variable))


def _ends(variable: Term, box: Box) -> list[Theorem]:
    return [assume(variable >= box[variable][0]), assume(variable <= box[variable][1])]


def centre_of(low: Fraction, high: Fraction) -> Fraction:
    if low > 0 and high > 16 * low:
        mean = middle((ball(low) * ball(high)).sqrt())
        return roundest(mean / 2, mean * 2)
    return roundest(low + (high - low) * Fraction(2, 5), low + (high - low) * Fraction(3, 5))


def from_face(claim: Term, variable: Term, side: int, box: Box, rising: Lazy, smooth: Lazy, end: Lazy) -> Theorem:
    point = var(f"_{variable.data}_")
    known = _ends(variable, box)
    beyond_face = known[0] if side > 0 else known[1]
    moving = substitute(claim.args[1] if side > 0 else -claim.args[1], {variable: point})
    a, b = beyond_face.conclusion.args

    def between(theorem: Theorem, order: str) -> Theorem:
        return laws.moved(
            theorem, {variable: point}, point, *known, assume(make(order, a, point)), assume(make(order, point, b))
        )

    slope = rules.restate(derivative(moving, point) >= 0, between(rising(), "lt"))
    conditions = smooth()
    values = laws.monotone(moving, point, beyond_face, between(conditions, "le"), between(conditions, "lt"), slope)
    return follows(claim, end(), values)


def _corner_values(function: Term, box: Box) -> list[arb]:
    return [Valuation(zip(box, map(ball, corner), strict=True))[function] for corner in product(*box.values())]


def positive_box(context: Context, claim: Term) -> Box | None:
    """The ranges of at most three variables, if they are bounded and the claim seems to hold on them with room."""
    function = gap_term(claim)
    bounds = ranges(context, claim)
    if not bounds or len(bounds) < 2 * len(function.free) or len(function.free) > 3:
        return None
    ends = {(bound.term, bound.side): bound.value.data for bound in bounds}
    box = {x: (ends[x, 1], ends[x, -1]) for x in variables(function)}
    has_room = all(value > 0 for value in _corner_values(function, box)) and context.plausible(function > 0)
    return box if has_room else None


def within_ranges(context: Context, claim: Term, on_box: Theorem) -> Theorem:
    """The claim, from a theorem that assumes the ends of its box."""
    return weakened(claim, cut(on_box, *(weakened(bound.claim(), bound.theorem()) for bound in ranges(context, claim))))


def by_bisection(context: Context, claim: Term, evaluations: int = 500) -> Reductions:
    if (box := positive_box(context, claim)) is None:
        return
    function = gap_term(claim)
    for_ends = max(end.denominator.bit_length() for ends in box.values() for end in ends) // 7
    for_room = max(0, -int(float(min(_corner_values(function, box)).log())) // 2)
    bisection = Bisection(context, min(26 + for_ends + for_room, 200), evaluations)
    if (proof := bisection.prove(sign(function, claim.op == "lt"), box)) is not None:
        reason = f"By interval arithmetic and the signs of derivatives, on {bisection.pieces} pieces."
        yield Reduction((reason,), [], lambda: within_ranges(context, claim, proof()))
