"""Exact probabilities of K ~ Binomial(n, p). The cost grows as n², so n up to about 10⁴ is practical."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import comb


def weights(n: int, p: Fraction) -> Iterator[int]:
    """P(K = 0), …, P(K = n), each multiplied by `p.denominator ** n`."""
    if n < 0 or not 0 <= p <= 1:
        raise ValueError(f"Binomial({n}, {p}) does not exist")
    success, failure = p.numerator, p.denominator - p.numerator
    weight = failure**n
    for k in range(n):
        yield weight
        weight = weight * (n - k) * success // ((k + 1) * failure) if failure else 0
    yield success**n


def pmf(n: int, p: Fraction, k: int) -> Fraction:
    """P(K = k)."""
    return comb(n, k) * p**k * (1 - p) ** (n - k) if 0 <= k <= n else Fraction(0)


def probability(n: int, p: Fraction, event: Callable[[int], bool]) -> Fraction:
    """P(event(K))."""
    return Fraction(sum(weight for k, weight in enumerate(weights(n, p)) if event(k)), p.denominator**n)


def chance_at_most(n: int, p: Fraction, bound: Fraction | int) -> Fraction:
    """P(K ≤ bound)."""
    return probability(n, p, lambda k: k <= bound)


def chance_at_least(n: int, p: Fraction, bound: Fraction | int) -> Fraction:
    """P(K ≥ bound)."""
    return probability(n, p, lambda k: k >= bound)


def tail_exponent(p: Fraction, edge: Fraction) -> Fraction:
    """An x with P(K/n is at `edge` or further from p) ≤ exp(−nx), on that side of p. The edge is inside (0, 1).

    This is Chernoff's bound, with kl(edge, p) ≥ (edge − p)²/(2v) for the largest variance v between the two.
    """
    low, high = sorted((p, edge))
    fairest = min(max(low, Fraction(1, 2)), high)
    return (high - low) ** 2 / (2 * fairest * (1 - fairest))
