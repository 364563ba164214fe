"""The finite-model meaning of `extremal`: the law within a divergence that makes a mean largest is a tilted one."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from qvi_engine.evaluation import values
from qvi_engine.evaluation.values import Real, Undecided

BISECTIONS = 80

Row = Sequence[tuple[Any, int]]


def _tilt(law: Row, gains: Sequence[Fraction], rate: Real) -> tuple[Row, Real]:
    """The law reweighted by exp(rate gain), and its divergence from the law, which increases with the rate."""
    weights = [(p * values.exp(rate * gains[state]), state) for p, state in law]
    total = sum((weight for weight, _ in weights), Fraction(0))
    tilted = tuple((weight * values.inverse(total), state) for weight, state in weights)
    return tilted, rate * sum(p * gains[state] for p, state in tilted) - values.log(total)


def _extremal(_: object, law: Row, aim: Sequence[Any], radius: Real) -> Row:
    if values.sign(radius) < 0 or not all(isinstance(p, Fraction) and isinstance(aim[y], Fraction) for p, y in law):
        raise Undecided("a ball needs a rational law and function, and a radius of at least 0")
    top = max(aim[state] for p, state in law if p)
    gains = [value - top for value in aim]
    mass = sum((p for p, state in law if not gains[state]), Fraction(0))
    if values.sign(radius + values.log(mass)) >= 0:  # the ball holds a law that lives where the aim is largest
        return tuple((p / mass, state) for p, state in law if not gains[state])
    if not values.sign(radius):
        return law

    def inside(rate: Fraction) -> bool:
        return values.sign(radius - _tilt(law, gains, rate)[1]) >= 0

    low, high = Fraction(0), Fraction(1)
    while inside(high):
        low, high = high, 2 * high
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if inside(middle) else (low, middle)
    return _tilt(law, gains, values.hull(low, high))[0]


OPERATIONS: dict[str, Callable[..., Any]] = {"extremal": _extremal}
