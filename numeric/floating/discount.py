"""The discount factor in floating point, with 1 − γ kept apart so that it loses no digits."""

from dataclasses import dataclass
from fractions import Fraction
from math import exp, expm1, log1p

from numeric.inputs import InputError, Number, read_number

MAX_HORIZON = 10**12


def read_gamma(value: Number) -> Fraction:
    gamma = read_number(value, "gamma")
    if not 0 <= gamma.numerator < gamma.denominator:
        raise InputError(f"gamma must be at least 0 and less than 1, not {value}")
    return gamma


@dataclass(frozen=True)
class Discount:
    gamma: float
    complement: float  # 1 − γ

    @classmethod
    def of(cls, gamma: Fraction) -> "Discount":
        gap = gamma.denominator - gamma.numerator
        if gap * MAX_HORIZON < gamma.denominator:
            raise InputError("floating point needs gamma ≤ 1 − 1e-12; `solve --exact` has no such limit")
        return cls(gamma.numerator / gamma.denominator, gap / gamma.denominator)

    def power(self, steps: int) -> float:
        """γ^steps."""
        if self.complement == 1:
            return 0.0 if steps else 1.0
        return exp(steps * log1p(-self.complement))

    def horizon(self, steps: int) -> float:
        """1 + γ + … + γ^(steps − 1)."""
        if self.complement == 1:
            return min(steps, 1)
        return -expm1(steps * log1p(-self.complement)) / self.complement
