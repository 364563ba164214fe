"""Rigorous values of the proved formulas at exact numbers, to whatever precision that takes."""

import math
import sys
from collections.abc import Callable
from decimal import ROUND_CEILING, Decimal
from fractions import Fraction

from numeric.inputs import InputError
from qvi_engine.kernel.intervals import MAX_DIGITS, Interval, Intervals
from qvi_engine.kernel.terms import num, substitute
from qvi_engine.statements.notation import Expr, Name, as_written, to_term

SHOWN_DIGITS = 15
_PRECISIONS = (40, 120, 400, MAX_DIGITS)

Formula = Callable[[], Expr]
Values = dict[Name, Fraction | int]


def _enclose(formula: Formula, values: Values, narrow: Callable[[Decimal, Decimal], bool]) -> Interval:
    with as_written():
        term = substitute(to_term(formula()), {to_term(name): num(value) for name, value in values.items()})
    for digits in _PRECISIONS:
        low, high = Intervals(digits).enclose(term, {})
        if low.is_finite() and high.is_finite() and narrow(low, high):
            return low, high
    raise InputError(f"these numbers are too extreme: the result needs more than {MAX_DIGITS} digits")


def integer(formula: Formula, values: Values, settle: Callable[[int], bool] | None = None) -> int:
    """The value of a formula that ends in a floor or a ceiling.

    Intervals cannot tell the ceiling of an exact integer m from m + 1; `settle(m)` says whether m is right.
    """
    return int(_enclose(formula, values, lambda low, high: low == high or bool(settle and settle(int(low))))[0])


def upper_bound(formula: Formula, values: Values) -> Fraction:
    """A decimal of SHOWN_DIGITS digits, just above a positive value."""

    def narrow(low: Decimal, high: Decimal) -> bool:
        return low > 0 and Intervals(30).up.divide(high, low) < 1 + Fraction(1, 10**20)

    _, high = _enclose(formula, values, narrow)
    return Fraction(Intervals(SHOWN_DIGITS).up.plus(high))


def decimal(value: Fraction, rounding: str, digits: int = 6) -> str:
    """A number to a few digits, with ROUND_CEILING or ROUND_FLOOR. The caller's decimal context plays no part."""
    context = Intervals(digits).up if rounding == ROUND_CEILING else Intervals(digits).down
    short = context.normalize(context.divide(*value.as_integer_ratio()))
    return f"{short:f}" if -5 < short.adjusted() < 10 else f"{short:e}"


def safe_float(value: Fraction, rounding: str) -> float:
    """A float for JSON, which prints as a number on the side of `value` that `rounding` names."""
    nearest = float(decimal(value, rounding, SHOWN_DIGITS))
    if math.isinf(nearest):
        raise InputError(f"the result {decimal(value, rounding)} is too large for a JSON number; leave out --json")
    if value > 0 and nearest < sys.float_info.min:  # smaller floats lack the digits
        return sys.float_info.min if rounding == ROUND_CEILING else 0.0
    return nearest
