"""Numbers that meet the conditions of upper_bound/theorem_1_loop.py. They are found in floating point, and only
confirming the witness shows that they do."""

from fractions import Fraction
from typing import Any

from mpmath import mp

from numeric.exact.mdp import MDP
from proofs.definitions.symbols import Q_0, a, b, delta, epsilon, theta
from proofs.instances.measured import real
from proofs.theory.large_deviations import lambda_, p
from proofs.theory.other_rows import z_0
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import rational_ends
from qvi_engine.statements.notation import Expr

STAY = Fraction(299, 300)
LOOP = MDP.of([0, 1], [[STAY, 1 - STAY], [0, 1]], [1, 0], "99/100")
CONFIDENCE_DIGITS = (1, 3, 10, 30, 100, 300, 1000, 3000)  # delta is 10 to minus one of these
_HALF_WINDOW = 1.75  # in standard deviations of the frequency
_DIGITS = 100


def overestimated_loop(c: Expr, c0: Expr) -> Instance | None:
    """A point at which Theorem 1 should fail with these constants, with the largest delta that serves."""
    factor, events = (rational_ends(Evaluator(Instance())(constant))[1] for constant in (c, c0))
    if factor <= 0 or events <= 0:
        return None
    accuracy = Fraction(1, 10)
    while accuracy**2 > 10 * factor:  # so that the loop is left many times, however small c is
        accuracy /= 10
    points = (loop_point(factor, events, accuracy, Fraction(1, 10**digits)) for digits in CONFIDENCE_DIGITS)
    return next((point for point in points if point is not None), None)


def loop_point(c: Fraction, c0: Fraction, accuracy: Fraction, failure: Fraction) -> Instance | None:
    """The window and the tilts for this epsilon and delta; None if the tail that they give does not exceed delta."""
    with mp.workdps(_DIGITS):
        return _tuned(c, c0, accuracy, failure)


def _tuned(c: Fraction, c0: Fraction, accuracy: Fraction, failure: Fraction) -> Instance | None:
    discount, horizon, stay = real(LOOP.gamma), real(LOOP.beta), real(STAY)
    samples = int(mp.ceil(2 * real(c / accuracy**2) * horizon**3 * mp.log(2 * real(c0 / failure)))) // 2
    if samples < 1:
        return None
    rounds = int(mp.ceil(mp.log(6 * horizon / real(accuracy)) / -mp.log(discount)))

    def excess(share: Any) -> Any:
        collected = (1 - (discount * share) ** rounds) / (1 - discount * share)
        return discount**rounds * horizon + collected - 1 / (1 - discount * stay) - real(accuracy)

    spread = mp.sqrt(stay * (1 - stay) / samples)
    low = _rounded_up(mp.findroot(excess, (stay, stay + real(accuracy) / horizon**2)), spread / 10)
    high = _rounded_up(real(low) + 2 * _HALF_WINDOW * spread, spread / 10)
    if high >= 1:
        return None
    middle = real(low + high) / 2
    best_shift = real(high - low) / (2 * middle * (1 - middle))
    shift = _rounded_up(best_shift, best_shift / 100)
    tilt = _rounded_up(mp.log(middle * (1 - stay) / (stay * (1 - middle))), best_shift / 100)

    def exponent(rate: Fraction, end: Fraction) -> Any:
        return samples * (mp.log(1 - stay + stay * mp.exp(real(rate))) - real(rate * end))

    leaves_below = mp.exp(exponent(tilt - shift, low) - exponent(tilt, low))
    leaves_above = mp.exp(exponent(tilt + shift, high) - exponent(tilt, high))
    if leaves_below + leaves_above > 0.5 or exponent(tilt, high) <= mp.log(2 * real(failure)):
        return None
    values = {epsilon: accuracy, delta: failure, p: STAY, a: low, b: high, theta: tilt, lambda_: shift}
    return Instance({**values, z_0: 0, Q_0: (LOOP.beta, LOOP.beta)}, LOOP)


def _rounded_up(value: Any, tolerance: Any) -> Fraction:
    """A short decimal, above the value by less than the tolerance."""
    places = max(0, int(mp.ceil(-mp.log10(tolerance))))
    return Fraction(int(mp.floor(value * 10**places)) + 1, 10**places)
