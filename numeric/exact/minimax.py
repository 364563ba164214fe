"""The least error with which any test tells two coins apart."""

from fractions import Fraction

from numeric.exact.binomial import weights


def two_point_error(n: int, p0: Fraction, p1: Fraction) -> Fraction:
    """The minimum over randomised tests on n tosses of max(P₀(says 1), P₁(says 0)), exactly.

    By the Neyman-Pearson lemma the best test names the likelier coin above a threshold on the count, and randomises
    at the threshold so that its two errors are equal.
    """
    low, high = sorted((p0, p1))
    low_total, high_total = low.denominator**n, high.denominator**n
    false_high, false_low = low_total, 0  # the errors, times their totals, of the test that always says "high"
    for low_weight, high_weight in zip(weights(n, low), weights(n, high), strict=True):
        excess = false_high * high_total - false_low * low_total
        change = low_weight * high_total + high_weight * low_total  # if this count too is answered "low"
        if change >= excess:
            return Fraction(false_low * change + excess * high_weight, change * high_total)
        false_high, false_low = false_high - low_weight, false_low + high_weight
    raise ArithmeticError("the two errors never crossed")
