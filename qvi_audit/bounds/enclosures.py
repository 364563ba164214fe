"""Rigorous values of the proved formulas at exact numbers, to whatever precision that takes."""

from collections.abc import Callable
from decimal import Context, Decimal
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
    _, high = _enclose(formula, values, lambda low, high: low > 0 and high / low < 1 + Decimal("1e-20"))
    return Fraction(Intervals(SHOWN_DIGITS).up.plus(high))


def decimal(value: Fraction, rounding: str, digits: int = 6) -> str:
    """A number to a few digits, rounded in a direction of the decimal module."""
    short = Context(digits, rounding).divide(*value.as_integer_ratio()).normalize()
    return f"{short:f}" if -5 < short.adjusted() < 10 else f"{short:e}"
