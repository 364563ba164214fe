"""Exact linear programming: a non-negative combination of polynomials that vanishes.

The arithmetic is on Python's integers, so there is no tolerance, no solver that can fail, and no state between calls.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from qvi_engine.kernel.limits import checkpoint
from qvi_engine.kernel.polynomials import Monomial, Polynomial

Row = dict[int, int]  # an equation: the entries, by column, times the columns' weights add up to 0

_SLACK = -1  # the column that moves the equations off the origin, where every pivot would be a tie


def vanishing_combination(columns: Sequence[Polynomial], kinds: Sequence[str]) -> dict[int, Fraction] | None:
    """Weights, by column, whose sum is the zero polynomial; None if there are none.

    A column of kind "eq" takes any weight, the others a non-negative one, and some "lt" column a positive one.
    """
    usable = _usable(columns, kinds)
    strict = [index for index in usable if kinds[index] == "lt"]
    if not strict:
        return None
    rows: dict[Monomial, dict[int, Fraction]] = defaultdict(dict)
    for index in usable:
        for monomial, entry in columns[index].items():
            rows[monomial][index] = entry
    free = {index for index in usable if kinds[index] == "eq"}
    return _Tableau([_whole(row) for row in rows.values()], strict, free).ray()


def _usable(columns: Sequence[Polynomial], kinds: Sequence[str]) -> list[int]:
    """Drop the columns with a monomial that nothing can cancel."""
    negative: dict[Monomial, set[int]] = defaultdict(set)
    positive: dict[Monomial, set[int]] = defaultdict(set)
    for index, column in enumerate(columns):
        either = kinds[index] == "eq"
        for monomial, entry in column.items():
            above = entry.numerator > 0
            if above or either:
                positive[monomial].add(index)
            if not above or either:
                negative[monomial].add(index)
    alive = set(range(len(columns)))
    pending = [*positive, *negative]
    while pending:
        monomial = pending.pop()
        below, beyond = negative[monomial], positive[monomial]
        if not below or not beyond or (len(below) == 1 and below == beyond):
            for index in below | beyond:
                alive.discard(index)
                for other in columns[index]:
                    negative[other].discard(index)
                    positive[other].discard(index)
                    pending.append(other)
    return sorted(alive)


def _whole(row: dict[int, Fraction]) -> Row:
    scale = lcm(*[entry.denominator for entry in row.values()])
    return {column: entry.numerator * (scale // entry.denominator) for column, entry in row.items()}


def _eliminate(target: Row, row: Row, column: int) -> None:
    """Take a multiple of `row`, whose entry in the column is positive, from a positive multiple of `target`."""
    common = gcd(row[column], target[column])
    unit, factor = row[column] // common, target[column] // common
    if unit != 1:
        for place in target:
            target[place] *= unit
    for place, entry in row.items():
        if value := target.get(place, 0) - factor * entry:
            target[place] = value
        else:
            del target[place]
    if (content := gcd(*target.values())) > 1:
        for place in target:
            target[place] //= content


class _Tableau:
    """The simplex method. It raises the sum of the strict weights, which is unbounded just if a combination exists."""

    def __init__(self, rows: list[Row], strict: list[int], free: set[int]) -> None:
        self.objective: Row = dict.fromkeys(strict, 1)
        self.basis: dict[int, Row] = {}  # by the column that a row is solved for
        self.settled: list[tuple[int, Row]] = []  # the rows solved for a weight of either sign, which limit nothing
        self.waiting = sorted(rows, key=len, reverse=True)
        for column in sorted(free):
            if row := min((row for row in self.waiting if column in row), key=len, default=None):
                self.waiting = [other for other in self.waiting if other is not row]
                self.settled.append((column, self._pivot(row, column)))
        while self.waiting:
            if row := self.waiting.pop():
                column = max(row)
                self.basis[column] = self._pivot(row, column)
        for place, (column, row) in enumerate(self.basis.items()):
            row[_SLACK] = -row[column] * (100 + 37 * place % 101)

    def _pivot(self, row: Row, column: int) -> Row:
        """Remove a column from all other rows. Returns the row with a positive entry there."""
        checkpoint()
        if row[column] < 0:
            row = {place: -entry for place, entry in row.items()}
        for other in (self.objective, *self.basis.values(), *self.waiting):
            if column in other:
                _eliminate(other, row, column)
        return row

    def ray(self) -> dict[int, Fraction] | None:
        stalled = False  # then Bland's rule picks the column, so that the method cannot cycle
        while gains := [column for column, gain in self.objective.items() if gain > 0 and column != _SLACK]:
            entering = min(gains) if stalled else min(gains, key=lambda column: (-self.objective[column], column))
            limits = [
                (Fraction(-row.get(_SLACK, 0), row[entering]), column)
                for column, row in self.basis.items()
                if row.get(entering, 0) > 0
            ]
            if not limits:
                return self._weights(entering)
            step, leaving = min(limits)
            stalled = not step
            self.basis[entering] = self._pivot(self.basis.pop(leaving), entering)
        return None

    def _weights(self, entering: int) -> dict[int, Fraction]:
        weights = {entering: Fraction(1)}
        for column, row in self.basis.items():
            if entering in row:
                weights[column] = Fraction(-row[entering], row[column])
        for column, row in reversed(self.settled):
            if rest := sum(entry * weights[place] for place, entry in row.items() if place in weights):
                weights[column] = Fraction(-rest, row[column])
        return dict(sorted(weights.items()))
