"""Coordinates on the set where some claims hold, so that points can be drawn from it at every scale."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from math import inf, isinf
from random import Random
from typing import NamedTuple

from flint import arb

from qvi_engine.kernel.limits import checkpoint
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term, substitute
from qvi_engine.provers.inequalities.formulas.ring import coefficients
from qvi_engine.provers.inequalities.formulas.shapes import denominators, is_polynomial_in
from qvi_engine.provers.inequalities.formulas.solving import solutions
from qvi_engine.provers.inequalities.numerics.balls import Valuation
from qvi_engine.provers.inequalities.numerics.zeros import zeros_along
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import RELATIONS, ProofNotFound, gap_term

NEAR_END = 30.0  # the coordinate that stands in for an end that cannot be reached


class End(NamedTuple):
    value: arb
    closed: bool
    formula: Term | None


class Span(NamedTuple):
    """An interval; a missing end is infinite."""

    low: End | None = None
    high: End | None = None

    def meet(self, other: "Span") -> "Span | None":
        low, high = _tighter(self.low, other.low, 1), _tighter(self.high, other.high, -1)
        if low is None or high is None or low.value < high.value:
            return Span(low, high)
        return Span(low, high) if low.closed and high.closed and not low.value > high.value else None

    def end(self, coordinate: float) -> End | None:
        """The end that a coordinate sits on, if any."""
        if self.low is not None and self.high is not None and not self.low.value < self.high.value:
            return self.low
        end = self.low if coordinate < 0 else self.high
        return end if isinf(coordinate) and end is not None and end.closed else None

    def at(self, coordinate: float) -> arb:
        """The coordinate is the log of the distance from an end."""
        if (end := self.end(coordinate)) is not None:
            return end.value
        z = arb(coordinate if not isinf(coordinate) else NEAR_END if coordinate > 0 else -NEAR_END)
        if self.low is None:
            return z.sinh() if self.high is None else self.high.value - (-z).exp() * abs(self.high.value).max(_UNIT)
        low = self.low.value
        if self.high is None:
            return low + z.exp() * abs(low).max(_UNIT)
        width = self.high.value - low
        return low + width / (1 + (-z).exp() * (width / abs(low).max(_UNIT) / 4).max(_UNIT))


_UNIT = arb(1)


def _tighter(first: End | None, second: End | None, side: int) -> End | None:
    if first is None or second is None:
        return second if first is None else first
    difference = (first.value - second.value) * side
    return first if difference > 0 or (not difference < 0 and not first.closed) else second


@remembered
def _slope(gap: Term, variable: Term) -> Term | None:
    """The coefficient of a variable in which a term is plainly linear."""
    if not is_polynomial_in(gap, variable) or any(below.free for below in denominators(gap)):
        return None
    try:
        by_degree = coefficients(gap, variable)
    except ProofNotFound:
        return None
    return by_degree[1] if max(by_degree, default=0) == 1 and not denominators(gap) else None


class _Limit:
    """One relation, solved for one variable."""

    def __init__(self, claim: Term, variable: Term) -> None:
        self.claim, self.variable, self.gap = claim, variable, gap_term(claim)
        self.zeros = solutions(self.gap, variable)
        below = [d for d in denominators(self.gap) if variable in d.free and claim.op != "eq"]
        self.poles = tuple(dict.fromkeys(pole for d in below for pole in solutions(d, variable)))
        self.slope = _slope(self.gap, variable)

    def spans(self, point: Valuation) -> list[Span]:
        ends = [End(point[zero], self.claim.op != "lt", zero) for zero in self.zeros if point[zero].is_finite()]
        if self.claim.op == "eq" and ends:
            return [Span(end, end) for end in ends]
        ends += [End(point[pole], False, pole) for pole in self.poles if point[pole].is_finite()]
        if len(ends) > 1:
            ends.sort(key=lambda end: end.value.mid())
        spans, start, inside = [], None, True
        for place, end in enumerate(ends):
            if self.slope is not None:
                inside = bool(point[self.slope] > 0)
                before = not inside
            else:
                step = (abs(end.value) + 1e-20) * 1e-20
                inside = self._holds(point, end.value + step)
                before = start is not None if place else self._holds(point, end.value - step)
            if before and not inside:
                spans.append(Span(start, end))
            start = (start if before else end) if inside else None
        return [*spans, Span(start, None)] if inside else spans

    def _holds(self, point: Valuation, value: arb) -> bool:
        probe = Valuation({variable: point[variable] for variable in self.gap.free if variable is not self.variable})
        probe[self.variable] = value
        return bool(probe[self.gap] > 0)


_limit = remembered(_Limit)


class Axis(NamedTuple):
    variable: Term
    limits: tuple[_Limit, ...]
    checks: tuple[Term, ...]  # the claims that can be tested once the variable has its value
    whole: bool
    unsolved: Term | None  # the gap of an equation that only a numerical search can solve for the variable

    def spans(self, point: Valuation) -> list[Span]:
        spans = [Span()]
        for limit in self.limits:
            spans = [both for new in limit.spans(point) for old in spans if (both := old.meet(new)) is not None]
        if (gap := self.unsolved) is None:
            return spans
        known = {variable: point[variable] for variable in gap.free if variable is not self.variable}
        zeros = (zeros_along(lambda x: Valuation(known | {self.variable: x})[gap], span.at) for span in spans)
        ends = [End(zero, True, None) for found in zeros for zero in islice(found, 1)]
        return [Span(end, end) for end in ends] or spans  # the gap may be 0 on a whole interval


class Chart:
    """The variables in an order in which each is limited by the earlier ones."""

    def __init__(
        self, claims: Sequence[Term], variables: Sequence[Term], random: Random, disorder: float = 2.5
    ) -> None:
        self.axes: list[Axis] = []
        self.branch = random.randrange(6)  # which piece of a union of intervals is used
        self.cautious = random.random() < 0.15  # a formula's zeros may be incomplete, so some charts only test it
        claims, waiting = list(claims), list(variables)
        while waiting:
            options = [self._axis(variable, claims) for variable in waiting]
            axis = min(options, key=lambda option: _awkwardness(option) + disorder * random.random())
            self.axes.insert(0, axis)
            waiting.remove(axis.variable)
            claims = [claim for claim in claims if axis.variable not in claim.free] + _eliminated(axis)
        self.constants = claims

    def _axis(self, variable: Term, claims: list[Term]) -> Axis:
        own = [claim for claim in claims if variable in claim.free]
        limits = [limit for claim in own if claim.op in RELATIONS and (limit := _limit(claim, variable)).zeros]
        if self.cautious:
            limits = [limit for limit in limits if limit.slope is not None or limit.claim.op == "eq"]
        spare = sorted((limit for limit in limits if limit.claim.op == "eq"), key=lambda limit: len(limit.zeros))[1:]
        limits = [limit for limit in limits if limit not in spare]
        settled = [limit.claim for limit in limits if limit.slope is not None and not limit.slope.free]
        whole = any(claim.op == "integer" and claim.args[0] is variable for claim in own)
        checks = tuple(claim for claim in own if whole or claim not in settled)
        equations = [claim for claim in own if claim.op == "eq"]
        is_solved = whole or not equations or any(limit.claim.op == "eq" for limit in limits)
        return Axis(variable, tuple(limits), checks, whole, None if is_solved else gap_term(equations[0]))

    def walk(self, choose: Callable[[int, Span], arb | None], point: Valuation) -> bool:
        """Give each variable the value that `choose` picks from its interval. False if the claims then fail."""
        checkpoint()
        for place, axis in enumerate(self.axes):
            spans = axis.spans(point)
            value = choose(place, spans[self.branch % len(spans)]) if spans else None
            if value is None or not value.is_finite():
                return False
            point[axis.variable] = (value + 0.5).mid().floor() if axis.whole else value
            if not all(map(point.allows, axis.checks)):
                return False
        return all(map(point.allows, self.constants))

    def place(self, coordinates: Sequence[float], point: Valuation) -> bool:
        return self.walk(lambda index, span: span.at(coordinates[index]), point)


def _eliminated(axis: Axis) -> list[Term]:
    """What the earlier variables must satisfy, if the axis's first equation is to agree with its others."""
    solved = next((limit for limit in axis.limits if limit.claim.op == "eq"), None)
    if solved is None:
        return []
    others = [claim for claim in axis.checks if claim.op == "eq" and claim is not solved.claim]
    with suppress(KernelError):
        return [substitute(claim, {axis.variable: solved.zeros[0]}) for claim in others]
    return []


def _awkwardness(axis: Axis) -> float:
    """How likely it is that choosing this variable last leads to a dead end."""
    solved = {limit.claim for limit in axis.limits}
    unsolved = sum(30 if c.op == "eq" else 4 for c in axis.checks if c.op in RELATIONS and c not in solved)
    equations = [limit for limit in axis.limits if limit.claim.op == "eq"]
    coupled = any(len(limit.claim.free) > 1 for limit in axis.limits)
    defined = any(axis.variable in limit.claim.args for limit in equations)
    score = unsolved
    if axis.whole and equations:
        score += 20
    if coupled:
        score += len(axis.limits) - 1
    return score - 2 if defined else score


def coordinate(random: Random, scales: Sequence[float]) -> float:
    """A random coordinate: at an end, in the middle, or spread over one of the scales."""
    kind = random.random()
    if kind < 0.35:
        return -inf if kind < 0.17 else inf if kind < 0.27 else 0.0
    return random.gauss(0, random.choice(scales))
