"""Tight claims about one variable on a bounded interval, by Taylor's theorem on each of some pieces.

Interval arithmetic overestimates a small difference of large terms. Here it only bounds a high derivative, in which
polynomial terms have vanished; the rest is exact arithmetic on a polynomial that lies below the function.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import comb, factorial

from flint import fmpq, fmpq_poly

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import Term, num, substitute
from qvi_engine.provers.inequalities.formulas.ring import fraction
from qvi_engine.provers.inequalities.formulas.shapes import parts, total
from qvi_engine.provers.inequalities.laws.equations import Lazy, follows
from qvi_engine.provers.inequalities.methods.bisection import (
    Bisection,
    centre_of,
    from_face,
    from_halves,
    positive_box,
    slope_of,
    within_ranges,
)
from qvi_engine.provers.inequalities.methods.monotone import is_smooth
from qvi_engine.provers.inequalities.numerics.balls import Valuation, ball, middle
from qvi_engine.provers.inequalities.numerics.rounding import roundest
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Reduction, Reductions
from qvi_engine.provers.logic import ProofNotFound

ORDER = 7  # of the derivative that is bounded on a piece
MAX_PIECES = 48
MAX_SIZE = 1500  # subterms of that derivative
_DIGITS = 50


def by_taylor(context: Context, claim: Term) -> Reductions:
    function = claim.args[1]
    (variable,) = function.free
    if context.solver.is_aside or not is_smooth(function, variable) or (box := positive_box(context, claim)) is None:
        return
    expansion = _Expansion(context, claim, variable)
    proof = expansion.prove(*box[variable])
    reason = f"By Taylor's theorem, on {expansion.pieces} piece{'s' if expansion.pieces > 1 else ''}."
    yield Reduction((reason,), [], lambda: within_ranges(context, claim, proof()))


class _Expansion:
    """Its theorems assume `low <= x` and `x <= high`."""

    def __init__(self, context: Context, claim: Term, variable: Term) -> None:
        self.claim, self.variable = claim, variable
        self.boxes = Bisection(context, _DIGITS, evaluations=100 * MAX_PIECES)
        self.derivatives = [claim.args[1]]
        while len(self.derivatives) <= ORDER:
            self.derivatives.append(slope_of(self.derivatives[-1], variable))
            if len(parts(self.derivatives[-1])) > MAX_SIZE:
                raise ProofNotFound("a derivative is too large")
        self.pieces = 1

    def prove(self, low: Fraction, high: Fraction) -> Lazy:
        if (proof := self.piece(low, high)) is not None:
            return proof
        self.pieces += 1
        centre = centre_of(low, high)
        if self.pieces > MAX_PIECES or not Valuation({self.variable: ball(centre)})[self.derivatives[0]] > 0:
            raise ProofNotFound("the claim is too tight")
        return partial(
            from_halves, self.claim, self.variable, centre, self.prove(low, centre), self.prove(centre, high)
        )

    def piece(self, low: Fraction, high: Fraction) -> Lazy | None:
        if (slopes := self.lower_slopes(low, high)) is None:
            return None
        x, box = self.variable, {self.variable: (low, high)}
        polynomial = _polynomial(slopes, x - low)
        coefficients = [slope / factorial(k) for k, slope in enumerate(slopes)]
        positive = _positive(
            polynomial > 0, x, fmpq_poly([_exact(c) for c in coefficients])(fmpq_poly([-_exact(low), 1])), low, high
        )
        if positive is None:
            return None
        excesses = [derivative - _polynomial(slopes[k:], x - low) for k, derivative in enumerate(self.derivatives)]
        smooth = [self.boxes.regular(excess, x, box) for excess in excesses[:-1]]
        starts = [self.boxes.enclosed(substitute(excess, {x: num(low)}) >= 0, box) for excess in excesses[:-1]]
        proof = self.boxes.enclosed(excesses[-1] >= 0, box)
        for excess, regularity, start in reversed(list(zip(excesses, smooth, starts, strict=False))):
            if proof is None or regularity is None or start is None:
                return None
            proof = partial(from_face, excess >= 0, x, 1, box, proof, regularity, start)
        return proof and partial(lambda *known: follows(self.claim, *(lazy() for lazy in known)), proof, positive)

    def lower_slopes(self, low: Fraction, high: Fraction) -> list[Fraction] | None:
        """Short numbers just below the derivatives at the low end, and below the last derivative throughout."""
        start = Valuation({self.variable: ball(low)})
        least = self.boxes.least(self.derivatives[-1], {self.variable: (low, high)})
        if not least.is_finite() or not all(start[derivative].is_finite() for derivative in self.derivatives):
            return None
        values = [*(middle(start[derivative]) for derivative in self.derivatives[:-1]), Fraction(least)]
        grid = (Valuation({self.variable: ball(low + (high - low) * k / 8)}) for k in range(9))
        room = min(middle(point[self.derivatives[0]]) for point in grid) / 1000
        if room <= 0:
            raise ProofNotFound("the claim is tight or false")
        slacks = [room / (high - low) ** k for k in range(len(values))]
        return [roundest(value - 2 * slack, value - slack) for value, slack in zip(values, slacks, strict=True)]


def _exact(value: Fraction) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def _polynomial(slopes: Sequence[Fraction], offset: Term) -> Term:
    """The one with these derivatives where the offset is 0."""
    return total([num(slope / factorial(k)) * offset**k if k else num(slope) for k, slope in enumerate(slopes)])


def _positive(
    claim: Term, x: Term, polynomial: fmpq_poly, low: Fraction, high: Fraction, halvings: int = 7
) -> Lazy | None:
    """That a polynomial is positive on an interval, as its coefficients in Bernstein's basis show."""
    shifted = polynomial(fmpq_poly([_exact(low), _exact(high - low)]))
    weights = [sum(fraction(shifted[j]) * comb(ORDER - j, k - j) for j in range(k + 1)) for k in range(ORDER + 1)]
    if min(weights) > 0:
        margin = min(weight / comb(ORDER, k) for k, weight in enumerate(weights))

        def proof() -> Theorem:
            above, below = assume(x >= low), assume(x <= high)
            products = [
                (num((weight - margin * comb(ORDER, k)) / (high - low) ** ORDER), (above,) * k + (below,) * (ORDER - k))
                for k, weight in enumerate(weights)
            ]
            return rules.combine(claim, ((num(margin), ()), *products), ())

        return proof
    if not halvings or weights[0] <= 0 or weights[-1] <= 0:
        return None
    centre = centre_of(low, high)
    first = _positive(claim, x, polynomial, low, centre, halvings - 1)
    second = first and _positive(claim, x, polynomial, centre, high, halvings - 1)
    return first and second and partial(from_halves, claim, x, centre, first, second)
