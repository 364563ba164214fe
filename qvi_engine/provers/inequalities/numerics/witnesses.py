"""Look for a simple exact point at which some claims hold. The kernel checks the point afterwards."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count
from math import copysign, inf, isfinite, isinf
from random import Random

from flint import arb, ctx

from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term, eq, exp, log, num, sqrt, substitute
from qvi_engine.provers.inequalities.formulas.ring import tidied
from qvi_engine.provers.inequalities.formulas.shapes import summands
from qvi_engine.provers.inequalities.numerics.balls import PRECISION, Valuation, ball, middle
from qvi_engine.provers.inequalities.numerics.charts import Chart, End, Span, coordinate
from qvi_engine.provers.inequalities.numerics.minimise import Vector, leap, minimise
from qvi_engine.provers.inequalities.numerics.rounding import recognised, roundest, simplest
from qvi_engine.provers.inequalities.numerics.zeros import zeros_along
from qvi_engine.provers.logic import RELATIONS, ProofNotFound, gap_term

Values = dict[Term, Term]

FINE_PRECISION = 2048  # bits, for extreme scales and for telling a tie from a near miss
TIE = 1e-13

_SIMPLEST_FIRST = "1 0 2 1/2 -1 3 4 1/4 3/4 1/3 2/3 -2 -1/2 9 10 1/10 9/10 5 8 3/2 16 100 1/100"
_SIMPLE = tuple(map(Fraction, _SIMPLEST_FIRST.split()))
_ROUNDS = (  # the scales of the coordinates, and the precision
    ((0.5, 1.5, 4.0, 12.0), PRECISION),
    ((0.01, 1.0, 2.0, 8.0, 40.0), 2 * PRECISION),
    ((1.0, 2.5), PRECISION),
    ((1e-6, 1.0, 5.0, 100.0, 500.0), FINE_PRECISION),
)


def descend(
    chart: Chart,
    objective: Callable[[Valuation], float],
    start: Vector,
    effort: int,
    target: float,
    pins: Valuation | None = None,
) -> tuple[float, Vector]:
    """Minimise over the coordinates that are neither at an end nor pinned."""
    pinned = Valuation() if pins is None else pins
    moving = [i for i, axis in enumerate(chart.axes) if isfinite(start[i]) and axis.variable not in pinned]

    def whole(moved: Vector) -> Vector:
        changes = dict(zip(moving, moved, strict=True))
        return [max(-3000.0, min(3000.0, changes[i])) if i in changes else z for i, z in enumerate(start)]

    def value(moved: Vector) -> float:
        coordinates, point = whole(moved), Valuation()

        def choose(place: int, span: Span) -> arb:
            variable = chart.axes[place].variable
            return pinned[variable] if variable in pinned else span.at(coordinates[place])

        return objective(point) if chart.walk(choose, point) else inf

    least, place = minimise(value, [start[i] for i in moving], effort * len(moving), target)
    return least, whole(place)


class Hunt:
    """A search for a point of the region where `claims` hold at which `target` holds too."""

    def __init__(self, claims: Sequence[Term], target: Term, variables: Sequence[Term]) -> None:
        self.claims, self.target, self.variables = list(claims), target, variables
        self.random = Random(0)
        self.formulas = False  # whether a value may be an irrational formula
        self.closest: tuple[float, Chart, Vector] | None = None
        self._seen: set[tuple[Term, ...]] = set()
        self._pieces = summands(target.args[0] - target.args[1]) if target.op in RELATIONS else []

    def steps(self) -> Iterator[Values | None]:
        """Likely points, without end. None comes after each small piece of work, so that the caller can stop."""
        waiting: list[Values] = []
        patience = 4  # an unwieldy point waits this long for a simpler one
        for turn in count():
            scales, precision = _ROUNDS[turn % len(_ROUNDS)]
            self.formulas = turn >= 2
            work = self._round(turn, scales)
            while True:
                with ctx.workprec(precision):
                    values = next(work, False)
                if values is False:
                    break
                if isinstance(values, dict):
                    if self._is_new_and_likely(values):
                        waiting.append(values)
                    continue
                waiting.sort(key=_length)
                if waiting:
                    patience -= 1
                if waiting and (patience <= 0 or _length(waiting[0]) <= 8 * len(self.variables)):
                    if any(value.op != "num" for value in waiting[0].values()):
                        yield from self._rational_near(waiting[0])
                    yield from waiting[:3]
                    waiting.clear()
                yield None

    def tightest(self) -> Values | None:
        """The point that came closest to the target."""
        if self.closest is None:
            return None
        with ctx.workprec(FINE_PRECISION):
            _, chart, place = self.closest
            place = [z if isinf(z) else max(-20, min(20, z)) for z in place]
            points = (self._rounded(chart, place, 0.1**digits, {}) for digits in (3, 8, 16))
            return next((values for values in points if values is not None), None)

    def _is_new_and_likely(self, values: Values) -> bool:
        key = tuple(values[variable] for variable in self.variables)
        if key in self._seen:
            return False
        self._seen.add(key)
        with ctx.workprec(FINE_PRECISION):
            point = Valuation({variable: Valuation()[value] for variable, value in values.items()})
            return all(map(point.allows, [*self.claims, self.target]))

    def _chart(self, *more: Term) -> Chart:
        return Chart([*self.claims, *more], self.variables, self.random)

    def _round(self, turn: int, scales: Sequence[float]) -> Iterator[Values | None]:
        direct = [self._chart(self.target)]
        if self.target.op == "le":
            direct.append(self._chart(eq(*self.target.args)))
        plain = self._chart()
        is_slow = any(axis.unsolved is not None for axis in plain.axes)
        if is_slow:
            yield from self._on_rays(turn)
        for attempt in range(5 if is_slow else 40):
            for chart in (plain, *direct):
                values = self._simple(chart, 2 + attempt // 2 + 4 * turn)
                if values is not None and self._meets_target(values):
                    yield values
        yield None
        for chart in direct:
            for start in self._starts(scales, 30):
                if chart.place(start, Valuation()):
                    yield from self._near(chart, start, {})
                    break
        if not self._pieces or (is_slow and not turn):
            return
        objective = self._excess if turn % 3 < 2 else self._difference
        starts = self._starts(scales, 150)
        ranked = sorted((objective(point), z) for z in starts if plain.place(z, point := Valuation()))
        yield None
        ranked = [entry for entry in ranked if isfinite(entry[0])]
        clear = [entry for entry in ranked if entry[0] > 1e-4]  # not already in a corner where the claim is tight
        for _, start in (*ranked[:2], *clear[:2], *self.random.sample(ranked, min(2, len(ranked)))):
            yield from self._descend(plain, objective, start, {})
        if len(self.variables) > 3:
            yield from self._leaps(objective)
        if self.target.op == "lt" or len(self.variables) < 2:
            return
        for _ in range(4):  # ties that lie along a curve
            if (pins := self._simple(plain, 4 + 4 * turn)) is not None:
                del pins[self.random.choice(self.variables)]
                yield from self._descend(plain, objective, [self.random.gauss(0, 1) for _ in self.variables], pins)

    def _leaps(self, objective: Callable[[Valuation], float]) -> Iterator[Values | None]:
        """With many variables the best starts share one valley, so begin anywhere, and in several charts."""
        for _ in range(12):
            chart = self._chart()

            def value(place: Vector, chart: Chart = chart) -> float:
                return objective(point) if chart.place(place, point := Valuation()) else inf

            place = leap(value, [self.random.gauss(0, 8) for _ in self.variables], 2)
            if value(place) < 0:
                yield from self._near(chart, place, {})
            yield None

    def _on_rays(self, turn: int) -> Iterator[Values | None]:
        """An equation that is hard in each variable may be simple in their common scale."""
        gap = next(gap_term(claim) for claim in (*self.claims, self.target) if claim.op == "eq")
        for _ in range(20):
            direction = {x: self.random.choice(_SIMPLE[: 8 + 8 * turn]) for x in self.variables}

            def along(scale: arb, direction: dict[Term, Fraction] = direction) -> arb:
                return Valuation({x: scale * ball(value) for x, value in direction.items()})[gap]

            for scale in filter(None, map(recognised, zeros_along(along, Span().at))):
                yield {x: num(scale * value) for x, value in direction.items()}
        yield None

    def _descend(
        self, chart: Chart, objective: Callable[[Valuation], float], start: Vector, pins: Values
    ) -> Iterator[Values | None]:
        pinned = Valuation({variable: Valuation()[value] for variable, value in pins.items()})
        least, place = descend(chart, objective, start, 60, 0, pinned)
        if 0 <= least < 1e-3 and all(abs(z) < 25 or isinf(z) for z in place):
            least, place = descend(chart, objective, place, 130, 0, pinned)
        if objective == self._excess and not pins and (self.closest is None or least < self.closest[0]):
            self.closest = (least, chart, place) if isfinite(least) else None
        if least < 0 or (least < TIE and self.target.op != "lt"):
            yield from self._near(chart, place, pins)
        yield None

    def _starts(self, scales: Sequence[float], number: int) -> list[Vector]:
        return [[coordinate(self.random, scales) for _ in self.variables] for _ in range(number)]

    def _sides(self, point: Valuation) -> tuple[arb, arb]:
        """The sums of the pieces that work against the target and for it."""
        against, towards = arb(0), arb(0)
        for sign, piece in self._pieces:
            value = point[piece] * sign
            against, towards = (against + value, towards) if value > 0 else (against, towards - value)
        return against, towards

    def _scored(self, difference: arb, score: arb) -> float:
        if not score.is_finite():
            return inf
        if not (difference > 0 or difference < 0):
            return inf if self.target.op == "lt" else TIE / 2
        size = max(abs(float(score)), 1e-300)
        return size if difference > 0 or self.target.op == "eq" else -size

    def _excess(self, point: Valuation) -> float:
        """How far the target is from holding, as the log of a ratio."""
        against, towards = self._sides(point)
        if against > 0 and towards > 0:
            return self._scored(against - towards, (against / towards).log())
        return self._difference(point)

    def _difference(self, point: Valuation) -> float:
        against, towards = self._sides(point)
        return self._scored(against - towards, (against - towards).asinh())

    def _meets_target(self, values: Values) -> bool:
        return Valuation({variable: Valuation()[value] for variable, value in values.items()}).allows(self.target)

    def _walk(self, chart: Chart, pick: Callable[[int, Span, Values], Term | None]) -> Values | None:
        values: Values = {}

        def choose(place: int, span: Span) -> arb | None:
            axis = chart.axes[place]
            with suppress(OverflowError, KernelError, ProofNotFound):
                if (value := pick(place, span, values)) is not None:
                    values[axis.variable] = num(round(value.data)) if axis.whole and value.op == "num" else value
                    return Valuation()[values[axis.variable]]
            return None

        return values if chart.walk(choose, Valuation()) else None

    def _exactly(self, end: End, values: Values) -> Term | None:
        if (value := recognised(end.value)) is not None:
            return num(value)
        return tidied(substitute(end.formula, values)) if self.formulas and end.formula is not None else None

    def _simple(self, chart: Chart, choices: int) -> Values | None:
        """A random point made of ends and of the simplest numbers."""

        def pick(_: int, span: Span, values: Values) -> Term | None:
            if (only := span.end(0)) is not None:
                return self._exactly(only, values)
            ends = [end for end in span if end is not None and end.closed]
            if (
                ends
                and self.random.random() < 0.4
                and (end := self._exactly(self.random.choice(ends), values)) is not None
            ):
                return end
            inside = [
                value
                for value in _SIMPLE[:choices]
                if (span.low is None or span.low.value < ball(value))
                and (span.high is None or ball(value) < span.high.value)
            ]
            return num(self.random.choice(inside) if inside else roundest(middle(span.at(-1)), middle(span.at(1))))

        return self._walk(chart, pick)

    def _rounded(self, chart: Chart, place: Vector, slack: float, pins: Values, disguise: int = 0) -> Values | None:
        """The simplest point whose coordinates are within `slack` of the given ones."""

        def pick(index: int, span: Span, values: Values) -> Term | None:
            z = place[index]
            if (pin := pins.get(chart.axes[index].variable)) is not None:
                return pin
            if (end := span.end(copysign(inf, z) if abs(z) > 20 and slack > 0.1 else z)) is not None:
                if (value := self._exactly(end, values)) is not None or span.end(0) is not None:
                    return value
                z = copysign(3 + 3 * abs(float(arb(slack).log())), z)
            z = copysign(30, z) if isinf(z) else z
            low, high = span.at(z - slack), span.at(z + slack)
            if disguise:
                undo, redo = _DISGUISES[disguise - 1]
                guess = simplest(*sorted((middle(undo(low)), middle(undo(high)))))
                if abs(guess.numerator) * guess.denominator < 1000 < simplest(middle(low), middle(high)).denominator:
                    return redo(num(guess))
            return num(roundest(*sorted((middle(low), middle(high)))))

        return self._walk(chart, pick)

    def _rational_near(self, values: Values) -> list[Values]:
        """Solve the equations for other variables, in the hope that those come out rational."""
        with ctx.workprec(2 * PRECISION):
            for chart in (Chart(self.claims, self.variables, self.random, disorder=28) for _ in range(30)):
                centres = [Valuation()[values[axis.variable]] for axis in chart.axes]
                for digits in (1, 2, 4, 7, 11, 20):
                    shifts = [Fraction(self.random.choice((1, -1)), 10**digits) for _ in centres]
                    found = self._walk(chart, partial(_close_to, centres, shifts))
                    if found is not None and self._is_new_and_likely(found):
                        return [found]
        return []

    def _near(self, chart: Chart, place: Vector, pins: Values) -> Iterator[Values | None]:
        """Ever finer roundings of a point, after moving it towards the middle as far as the target allows."""
        place = list(place)
        for index in () if pins else range(len(place)):
            while abs(place[index]) > 1:
                trial = [*place[:index], max(-30, min(30, place[index])) if isinf(place[index]) else place[index] * 0.8]
                trial += place[index + 1 :]
                if not chart.place(trial, point := Valuation()) or not point.allows(self.target):
                    break
                place = trial
        attempts = [(2.0 / 5**level, 0) for level in range(23)]
        attempts += [(1e-7, disguise + 1) for disguise in range(len(_DISGUISES)) if self.formulas]
        for slack, disguise in attempts:
            values = self._rounded(chart, place, slack, pins, disguise)
            if values is not None and self._meets_target(values):
                yield values


def _close_to(centres: list[arb], shifts: list[Fraction], index: int, span: Span, _: Values) -> Term | None:
    """A value on one side of the centre, since the centre may lie on a boundary."""
    if (only := span.end(0)) is not None:
        return None if (value := recognised(only.value)) is None else num(value)
    exact = recognised(centres[index])
    centre = middle(centres[index]) if exact is None else exact
    return num(roundest(*sorted((centre, centre * (1 + shifts[index])))))


def _length(values: Values) -> int:
    """Roughly the bits that it takes to write a point down. Formulas come last."""
    return sum(
        (abs(x.data.numerator) * x.data.denominator + (x.data <= 0)).bit_length() if x.op == "num" else 10_000
        for x in values.values()
    )


_DISGUISES: tuple[tuple[Callable[[arb], arb], Callable[[Term], Term]], ...] = (
    (lambda value: value * value, sqrt),
    (lambda value: value * value, lambda value: -sqrt(value)),
    (arb.log, exp),
    (arb.exp, log),
)
