"""Zeros of a function of one variable that have no formula, by a scan and the secant method."""

from collections.abc import Callable, Iterator
from functools import cache

from flint import arb

_REACH = 12  # steps of the scan, on each side
_STEPS = 60


def zeros_along(function: Callable[[arb], arb], place: Callable[[float], arb]) -> Iterator[arb]:
    """A narrow ball at each change of sign, from the middle outwards. `place` takes a coordinate to a point."""

    @cache
    def at(step: int) -> tuple[arb, arb]:
        x = place(step * (0.5 + abs(step) ** 3 / 500) + 0.01).mid()
        return x, function(x)

    for step in sorted(range(-_REACH, _REACH), key=abs):
        if at(step)[1] * at(step + 1)[1] < 0 and (zero := _refined(function, *at(step), *at(step + 1))) is not None:
            yield zero


def _refined(function: Callable[[arb], arb], kept: arb, at_kept: arb, last: arb, at_last: arb) -> arb | None:
    """The Illinois method. None if it does not settle, as at a pole."""
    tolerance = (abs(kept) + abs(last)) * arb(2) ** -180
    for _ in range(_STEPS):
        guess = ((kept * at_last - last * at_kept) / (at_last - at_kept)).mid()
        value = function(guess)
        if abs(guess - last) < tolerance or value.contains(0):
            zero = arb(guess, (tolerance * 2**20).mid())
            return zero if function(zero).is_finite() and function(zero).contains(0) else None
        if value * at_last < 0:
            kept, at_kept = last, at_last
        else:
            at_kept /= 2
        last, at_last = guess, value
    return None
