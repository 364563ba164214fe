"""Interval arithmetic with outward rounding.

The decimal module rounds + - * / in the direction asked for, and exp, ln and sqrt to the nearest number, so one
step outwards encloses those. An infinite end means "no bound".
"""

from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal, InvalidOperation
from fractions import Fraction
from functools import cache, reduce

from .limits import checkpoint
from .signature import KernelError
from .terms import Term

MAX_DIGITS = 1200

Interval = tuple[Decimal, Decimal]

ZERO, UNIT, INFINITY = Decimal(0), Decimal(1), Decimal("Infinity")
EVERYTHING = (INFINITY.copy_negate(), INFINITY)


@cache
def pi_bounds(digits: int) -> tuple[Fraction, Fraction]:
    """From the Bailey-Borwein-Plouffe series, whose k-th term lies between 0 and 4/16^k."""
    pieces = (
        Fraction(top, 16**k * (8 * k + j)) for k in range(digits) for top, j in ((4, 1), (-2, 4), (-1, 5), (-1, 6))
    )
    partial_sum = sum(pieces, Fraction(0))
    return partial_sum, partial_sum + Fraction(5, 16**digits)


def negated(a: Interval) -> Interval:
    return a[1].copy_negate(), a[0].copy_negate()


def magnitude(a: Interval) -> Interval:
    flipped = negated(a)
    return max(a[0], flipped[0], ZERO), max(a[1], flipped[1])


class Intervals:
    """Encloses terms, working to `digits` significant digits."""

    def __init__(self, digits: int) -> None:
        if not 1 <= digits <= MAX_DIGITS:
            raise KernelError(f"the precision must be between 1 and {MAX_DIGITS} digits")
        self.down, self.up = (
            Context(digits, rounding, MIN_EMIN, MAX_EMAX, clamp=0, traps=[InvalidOperation])
            for rounding in (ROUND_FLOOR, ROUND_CEILING)
        )

    def number(self, value: Fraction) -> Interval:
        return self.down.divide(*value.as_integer_ratio()), self.up.divide(*value.as_integer_ratio())

    def add(self, a: Interval, b: Interval) -> Interval:
        return self.down.add(a[0], b[0]), self.up.add(a[1], b[1])

    def multiply(self, a: Interval, b: Interval) -> Interval:
        corners = [(x, y) if x and y else (ZERO, ZERO) for x in a for y in b]
        return min(self.down.multiply(*xy) for xy in corners), max(self.up.multiply(*xy) for xy in corners)

    def inverse(self, a: Interval) -> Interval:
        if a[0] > 0 or a[1] < 0:
            return self.down.divide(1, a[1]), self.up.divide(1, a[0])
        return ZERO if a[0] == 0 else EVERYTHING[0], ZERO if a[1] == 0 else INFINITY  # 1/0 is 0

    def _increasing(self, function: Callable[[Decimal], Decimal], a: Interval, exact: tuple[Decimal, ...]) -> Interval:
        low = function(a[0])
        high = low if a[0] == a[1] else function(a[1])
        return low if a[0] in exact else self.down.next_minus(low), high if a[1] in exact else self.up.next_plus(high)

    def exp(self, a: Interval) -> Interval:
        low, high = self._increasing(self.down.exp, a, (ZERO,))
        return max(low, ZERO), high

    def log(self, a: Interval) -> Interval:
        if a[0] > 0:
            return self._increasing(self.down.ln, a, (UNIT,))
        return EVERYTHING[0], self.log((max(a[1], UNIT),) * 2)[1]  # the log of x <= 0 is 0

    def power(self, a: Interval, b: Interval) -> Interval:
        if b[0] == b[1] and b[0].copy_abs() < 10**30 and b[0] == int(b[0]):
            return self._whole_power(self.inverse(a) if b[0] < 0 else a, abs(int(b[0])))
        if a[0] >= 0 and b[0] == b[1] == Decimal("0.5"):
            return self._increasing(self.down.sqrt, a, (ZERO, UNIT))
        if a[0] < 0:
            return EVERYTHING
        low, high = self.exp(self.multiply(b, self.log(a)))
        return low if a[0] > 0 else ZERO, high  # with 0 in a, high >= 1 if b can be 0

    def _whole_power(self, a: Interval, exponent: int) -> Interval:
        def by_squaring(base: Interval) -> Interval:
            result = (UNIT, UNIT)
            for bit in f"{exponent:b}":
                result = self.multiply(self.multiply(result, result), base if bit == "1" else (UNIT, UNIT))
            return result

        if exponent % 2 == 0:
            return by_squaring(magnitude(a))
        low, high = (by_squaring((end, end)) if end.is_finite() else EVERYTHING for end in a)  # odd powers increase
        return low[0], high[1]

    def enclose(self, root: Term, known: dict[Term, Interval]) -> Interval:
        """An interval that holds the term's value wherever the terms in `known` lie in theirs."""
        done: dict[Term, Interval] = {}

        def visit(node: Term) -> Interval:
            if node not in done:
                checkpoint()
                low, high = self._operation(node, visit)
                floor, ceiling = known.get(node, EVERYTHING)
                done[node] = max(low, floor), min(high, ceiling)
                if done[node][0] > done[node][1]:
                    raise KernelError(f"the bounds on {node} contradict each other")
            return done[node]

        return visit(root)

    def _operation(self, node: Term, visit: Callable[[Term], Interval]) -> Interval:
        values = map(visit, node.args)
        match node.op:
            case "num":
                return self.number(node.data)
            case "pi":
                low_pi, high_pi = pi_bounds(self.down.prec)
                return self.number(low_pi)[0], self.number(high_pi)[1]
            case "add" | "sum":
                return reduce(self.add, values, (ZERO, ZERO))
            case "mul" | "product":
                return reduce(self.multiply, values, (UNIT, UNIT))
            case "sub":
                return self.add(next(values), negated(next(values)))
            case "div":
                return self.multiply(next(values), self.inverse(next(values)))
            case "pow":
                return self.power(*values)
            case "neg" | "abs" | "exp" | "log":
                return {"neg": negated, "abs": magnitude, "exp": self.exp, "log": self.log}[node.op](next(values))
            case "max" | "min":
                low, high = map(max if node.op == "max" else min, *values)
                return low, high
            case "floor" | "ceiling":
                low, high = map((self.down if node.op == "floor" else self.up).to_integral_value, next(values))
                return low, high
        return EVERYTHING
