"""The best proved lower bound at a user's numbers.

Floats only choose the free parameters of each theorem. Its hypotheses and its bound are then evaluated rigorously,
from the formulas in which it is stated. The class has N - 1 loops and one absorbing state.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from sympy import Rational

from numeric.inputs import InputError
from proofs.definitions import symbols
from proofs.definitions.hard_class import loop_count, used
from proofs.definitions.lower_bounds import G, e0, general_bound, general_range, h, tight_bound, tight_range, y, y_0
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Undecided, rational_ends
from qvi_engine.statements.notation import Expr, Name, as_written, substituted

_JUST_OVER = 1 + Fraction(1, 10**9)  # a class must separate its values by strictly more than the accuracy
_MOST_PLACES = 10**7
_HALF = Fraction(1, 2)

Values = dict[Name, Fraction | int]


@dataclass(frozen=True)
class LowerBound:
    """By the claim `theorem`, no algorithm with a smaller whole budget is correct on its class."""

    total: int
    theorem: str


def best_lower_bound(pairs: int, gamma: Fraction, epsilon: Fraction, delta: Fraction) -> LowerBound | None:
    """None if no theorem gives a positive bound: for one pair, epsilon >= gamma beta/2, or delta near 1."""
    step = epsilon * (1 - gamma) / gamma * _JUST_OVER
    if pairs < 2 or step >= _HALF:
        return None
    numbers: Values = {symbols.gamma: gamma, symbols.epsilon: epsilon, symbols.delta: delta}
    bounds = [
        LowerBound(_on_grid(pairs - 1, gamma, step, delta, numbers), "theorem-2-tight"),
        LowerBound(_on_cube(pairs - 1, gamma, step, delta, numbers), "theorem-2-general"),
    ]
    best = max(bounds, key=lambda bound: bound.total)
    return best if best.total > 0 else None


def _rounded_up(conditions: Callable[[], list[Expr]], bound: Callable[[], Expr], values: Values, loops: int) -> int:
    """The bound's ceiling, or 0 where its conditions fail. Past 70 digits it errs downwards."""
    evaluate = Evaluator(Instance(dict(values)))
    exact = {name: Rational(value) for name, value in values.items()} | {loop_count: Rational(loops)}
    try:
        with as_written():
            if not all(evaluate(substituted(condition, exact)) for condition in conditions()):
                return 0
            return math.ceil(rational_ends(evaluate(substituted(bound(), exact)))[0])
    except Undecided as error:
        raise InputError(f"these numbers are too extreme for a lower bound: {error}") from error


def _on_cube(loops: int, gamma: Fraction, width: Fraction, delta: Fraction, numbers: Values) -> int:
    """The theorem needs delta <= 1/(3 loops), so any further pairs stay idle."""
    loops = min(loops, math.floor(1 / (3 * delta)))
    if loops < 1:
        return 0
    # The stationary point of y(1 - y)(offset + gamma y)^2, in a form that is stable for small gamma.
    discount = float(gamma)
    offset = float(1 - gamma - 2 * gamma * width)
    slope = 3 * discount - 2 * offset
    root = math.sqrt(max(slope**2 + 16 * discount * offset, 0))
    best = (slope + root) / (8 * discount) if slope > 0 else 2 * offset / (root - slope)
    place = max(Fraction(min(best, 0.999)), _HALF + width)
    arguments = used, symbols.gamma, symbols.epsilon, symbols.delta, y, e0
    values: Values = {**numbers, used: 3 * loops, y: place, e0: width}
    return _rounded_up(lambda: general_range(*arguments), lambda: general_bound(*arguments), values, loops)


def _on_grid(loops: int, gamma: Fraction, step: Fraction, delta: Fraction, numbers: Values) -> int:
    """More places put fewer loops at an end, but reach further from where a draw tells least."""
    log_odds = _log(loops * (1 - delta) / delta)

    def merit(count: int) -> float:
        inner = 1 - 2 / count
        evidence = float(1 - delta) * max(log_odds + math.log(inner), 0)
        _, hardness = _best_start(float(gamma), float(step), count)
        return inner * hardness * (math.sqrt(2 * evidence + 1) - 1) ** 2

    most = min(math.ceil(1 / step), _MOST_PLACES)
    counts = {min(round(3 * 1.15**power), most) for power in range(math.ceil(math.log(most, 1.15)))}
    count = max(sorted(counts), key=merit)
    share, _ = _best_start(float(gamma), float(step), count)
    start = Fraction(share) * (1 - (count - 1) * step)
    return _rounded_up(tight_range, tight_bound, numbers | {y_0: start, h: step, G: count}, loops)


def _best_start(gamma: float, step: float, count: int) -> tuple[float, float]:
    """Where the grid's two ends are equally hard, as a share of the room below it; and that hardness over gamma^2."""

    def hardness(place: float) -> float:
        return place * (1 - place - step) * (1 - gamma + gamma * place) ** 2

    step = max(step, 1e-10)  # a float could not tell the ends of a finer grid apart
    room = 1 - (count - 1) * step
    low, high = 0.0, 1.0
    for _ in range(24):
        share = (low + high) / 2
        first, last = hardness(share * room), hardness(share * room + (count - 2) * step)
        low, high = (share, high) if first < last else (low, share)
    return share, min(first, last)


def _log(value: Fraction) -> float:
    return math.log(value.numerator) - math.log(value.denominator)
