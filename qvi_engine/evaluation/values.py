"""Real numbers for evaluation: fractions while a result is rational, and rigorous enclosures after that."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN, Decimal, localcontext
from fractions import Fraction
from math import floor
from typing import TypeAlias

from sympy import integer_nthroot

from qvi_engine.kernel.intervals import Interval, Intervals, magnitude, negated

DIGITS = 70
MAX_EXACT_BITS = 20_000  # a larger power is enclosed

INTERVALS = Intervals(DIGITS)


class Undecided(Exception):
    """The enclosures overlap, or an exact value would cost too much."""


def _lifted(operation: Callable[[Interval, Interval], Interval]) -> Callable[["Enclosure", "Real | int"], "Enclosure"]:
    return lambda left, right: Enclosure(operation(left.ends, ends(right)))


@dataclass(frozen=True)
class Enclosure:
    ends: Interval

    __add__ = __radd__ = _lifted(INTERVALS.add)
    __mul__ = __rmul__ = _lifted(INTERVALS.multiply)
    __sub__ = _lifted(lambda a, b: INTERVALS.add(a, negated(b)))
    __rsub__ = _lifted(lambda a, b: INTERVALS.add(b, negated(a)))

    def __neg__(self) -> "Enclosure":
        return Enclosure(negated(self.ends))

    def __abs__(self) -> "Enclosure":
        return Enclosure(magnitude(self.ends))

    def __float__(self) -> float:
        return float(self.ends[0])


Real: TypeAlias = Fraction | Enclosure

ZERO_TO_ONE = Enclosure((Decimal(0), Decimal(1)))


def ends(value: Real | int) -> Interval:
    return value.ends if isinstance(value, Enclosure) else INTERVALS.number(Fraction(value))


def rational_ends(value: Real) -> tuple[Fraction, Fraction]:
    if not isinstance(value, Enclosure):
        return value, value
    if not all(end.is_finite() and abs(end.adjusted()) < MAX_EXACT_BITS for end in value.ends):
        raise Undecided("a number is too large or too small")
    return Fraction(value.ends[0]), Fraction(value.ends[1])


def hull(low: Fraction, high: Fraction) -> Real:
    return low if low == high else Enclosure((ends(low)[0], ends(high)[1]))


def sign(value: Real) -> int:
    low, high = value.ends if isinstance(value, Enclosure) else (value, value)
    if low > 0:
        return 1
    if high < 0:
        return -1
    if low == high:
        return 0
    raise Undecided("two numbers are too close to compare")


def is_positive(value: Real) -> bool:
    return sign(value) > 0


def is_nonnegative(value: Real) -> bool:
    """An enclosure that starts at 0 has no sign, and yet is not negative."""
    return (isinstance(value, Enclosure) and value.ends[0] >= 0) or sign(value) >= 0


def size(value: Real) -> Real:
    """`abs`, for a type checker that cannot apply it to either of two types."""
    return value.__abs__()


def largest(values: list[Real]) -> Real:
    exact = [value for value in values if isinstance(value, Fraction)]
    if len(exact) == len(values):
        return max(exact)
    return Enclosure((max(ends(value)[0] for value in values), max(ends(value)[1] for value in values)))


def inverse(value: Real) -> Real:
    return Enclosure(INTERVALS.inverse(value.ends)) if isinstance(value, Enclosure) else 1 / value


def exp(value: Real) -> Real:
    return Fraction(1) if value == 0 else Enclosure(INTERVALS.exp(ends(value)))


def log(value: Real) -> Real:
    return Fraction(0) if value == 1 else Enclosure(INTERVALS.log(ends(value)))


def power(base: Real, exponent: Real) -> Real:
    """For a positive base, or a whole exponent that the base admits."""
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        size = max(map(int.bit_length, base.as_integer_ratio())) * abs(exponent.numerator)
        if size < MAX_EXACT_BITS and exponent.denominator < 100:
            if exponent.denominator == 1:
                return base**exponent.numerator
            roots = [integer_nthroot(part, exponent.denominator) for part in base.as_integer_ratio()]
            if all(exact for _, exact in roots):
                return Fraction(int(roots[0][0]), int(roots[1][0])) ** exponent.numerator
    return Enclosure(INTERVALS.power(ends(base), ends(exponent)))


def rounded_down(value: Real) -> Fraction:
    low, high = map(floor, rational_ends(value))
    if low != high:
        raise Undecided("a number is too close to an integer")
    return Fraction(low)


def approximately(value: Real, digits: int = 6) -> str:
    """A short fraction exactly, anything else to a few digits."""
    if isinstance(value, Fraction) and max(map(abs, value.as_integer_ratio())) < 10**6:
        return str(value)
    with localcontext(rounding=ROUND_HALF_EVEN):
        return f"{ends(value)[0]:.{digits}g}"
