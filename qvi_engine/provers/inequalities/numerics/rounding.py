"""Simple fractions in an interval."""

from fractions import Fraction
from math import ceil, floor

from flint import arb

from qvi_engine.provers.inequalities.numerics.balls import middle


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction of the closed interval with the smallest denominator."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest(-high, -low)
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    while (whole := -(-a // b)) * d > c:  # no integer lies between: take a term of the continued fraction
        whole -= 1
        a, b, c, d = d, c - whole * d, b, a - whole * b
        top, bottom, last_top, last_bottom = whole * top + last_top, whole * bottom + last_bottom, top, bottom
    return Fraction(whole * top + last_top, whole * bottom + last_bottom)


def roundest(low: Fraction, high: Fraction) -> Fraction:
    """A number of the closed interval that is easy to read: a small fraction, or else a short decimal."""
    fraction = simplest(low, high)
    if low == high or max(abs(fraction.numerator), fraction.denominator) <= 30:
        return fraction
    size = max(-low, high)
    unit = Fraction(10) ** ((size.numerator.bit_length() - size.denominator.bit_length()) * 30103 // 100_000 + 2)
    while ceil(low / unit) > floor(high / unit):
        unit /= 10
    decimal = ceil(low / unit) * unit
    return fraction if abs(fraction.numerator) * fraction.denominator < abs(decimal / unit) else decimal


def recognised(value: arb) -> Fraction | None:
    """The fraction that a narrow ball seems to stand for."""
    try:
        centre = middle(value)
        radius = middle(value.rad())
    except OverflowError:
        return None
    guess = simplest(centre - radius, centre + radius)
    return guess if radius * guess.denominator**2 * 2**40 < 1 else None
