"""Sample budgets and accuracies, evaluated from the formulas in which the theorems are stated."""

import math
from collections.abc import Sized
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial

from sympy import Rational, ceiling

from numeric.inputs import InputError, Number, read_integer, read_number, read_unit
from proofs.definitions import symbols
from proofs.definitions import upper_bounds as formulas
from proofs.definitions.lower_bounds import general_bound, general_range
from qvi_audit.bounds.enclosures import Values, integer, upper_bound
from qvi_engine.kernel.intervals import Intervals

_MAX_TIE = 10_000  # a tie in the formula for k needs gamma^k to be as short as the numbers typed


@dataclass(frozen=True)
class Budget:
    """With these, QVI errs by at most epsilon with probability at least 1 - delta, by the claim `theorem`."""

    total: int
    per_pair: int
    iterations: int
    theorem: str


@dataclass(frozen=True)
class Budgets:
    paper: Budget
    sharp: Budget  # the least that the theorems prove at the paper's number of iterations
    longer: Budget  # the same at twice as many iterations, after which more hardly help
    lower_bound: int | None  # no algorithm is correct on the hard class with fewer samples
    lower_bound_theorem: str
    lower_bound_note: str  # where `lower_bound` is None, why


@dataclass(frozen=True)
class Accuracy:
    """Bounds on the error of the empirical solution, rounded up, and one on any algorithm's, rounded down."""

    paper: Fraction
    sharp: Fraction
    crude: Fraction
    lower: Fraction | None
    lower_note: str


ACCURACY_THEOREMS = {"paper": "lemma-7", "sharp": "limit-error", "crude": "crude-bound", "lower": "theorem-2-general"}


def samples(
    pairs: Number, gamma: Number, epsilon: Number, delta: Number, reward_range: tuple[Number, Number] = (0, 1)
) -> Budgets:
    """How many samples and iterations give the accuracy epsilon, if QVI starts at 0 or in the range of the values."""
    count, discount, risk, width = _read(pairs, gamma, delta, reward_range)
    # In units of beta times the width, how far Q_0 can be from the solution: over 1 if 0 is outside the reward range.
    distance = max(width, *map(abs, _read_range(reward_range))) / width
    target = read_number(epsilon, "epsilon") / width
    if not 0 < target < 1:
        raise InputError(
            f"epsilon must lie strictly between 0 and {width}, the width of the reward range, not {epsilon}"
        )
    values: Values = {symbols.gamma: discount, symbols.epsilon: target, symbols.delta: risk}

    def exactly_enough(rounds: int) -> bool:
        return 0 < rounds < _MAX_TIE and 6 * distance * discount**rounds == target * (1 - discount)

    rounds = integer(formulas.iterations, {**values, symbols.epsilon: target / distance}, exactly_enough)

    def from_constants(constants: dict[str, object], theorem: str) -> Budget:
        total = integer(partial(formulas.total_samples, **constants, pairs=count), values)
        return Budget(total, total // count, rounds, theorem)

    def from_error_bound(iterations: int) -> Budget:
        def least_samples() -> object:  # the error bound is its value at n = 1 over the root of n
            left_for_sampling = symbols.epsilon - Rational(distance) * formulas.iteration_error(iterations)
            return ceiling((formulas.limit_error(count) / left_for_sampling) ** 2)

        per_pair = integer(least_samples, {**values, symbols.n: 1})
        return Budget(per_pair * count, per_pair, iterations, "limit-qvi")

    limit = from_constants(formulas.limit_theorem_1_constants(), "limit-theorem-1")
    sharp = min(from_error_bound(rounds), limit, key=lambda budget: budget.total)
    note = _why_no_lower_bound(count, risk)
    least = None if note else _lower_bound(count, discount, target, risk)
    if least is None and not note:
        note = "epsilon must be below gamma/(2(1 - gamma)), times the width of the reward range"
    return Budgets(
        paper=from_constants(formulas.theorem_1_constants(), "theorem-1"),
        sharp=sharp,
        longer=min(sharp, from_error_bound(2 * rounds), key=lambda budget: budget.total),
        lower_bound=least,
        lower_bound_theorem=ACCURACY_THEOREMS["lower"],
        lower_bound_note=note,
    )


def accuracy(
    pairs: Number, gamma: Number, per_pair: Number, delta: Number, reward_range: tuple[Number, Number] = (0, 1)
) -> Accuracy:
    """The error of the empirical solution that `per_pair` samples guarantee with probability 1 - delta."""
    count, discount, risk, width = _read(pairs, gamma, delta, reward_range)
    draws = read_integer(per_pair, "the number of samples a pair", 1)
    values: Values = {symbols.gamma: discount, symbols.n: draws, symbols.delta: risk}
    lemma_7 = partial(
        formulas.lemma_7_error, **formulas.lemma_7_constants(), level=partial(formulas.level, pairs=count)
    )
    errors = lemma_7, partial(formulas.limit_error, count), partial(formulas.crude_error, count)
    paper, sharp, crude = (width * upper_bound(error, values) for error in errors)
    note = _why_no_lower_bound(count, risk)
    lower = None if note else width * _unreachable_accuracy(count, discount, draws * count, risk)
    return Accuracy(paper, sharp, crude, lower, note)


def _read(
    pairs: Number, gamma: Number, delta: Number, reward_range: tuple[Number, Number]
) -> tuple[int, Fraction, Fraction, Fraction]:
    low, high = _read_range(reward_range)
    return read_integer(pairs, "pairs", 1), read_unit(gamma, "gamma"), read_unit(delta, "delta"), high - low


def _read_range(reward_range: tuple[Number, Number]) -> tuple[Fraction, Fraction]:
    if isinstance(reward_range, str) or not isinstance(reward_range, Sized) or len(reward_range) != 2:
        raise InputError(f"the reward range must be two numbers, not {reward_range!r}")
    low, high = (read_number(end, "an end of the reward range") for end in reward_range)
    if low >= high:
        raise InputError(f"the reward range must run from a smaller number to a larger one, not from {low} to {high}")
    return low, high


def _why_no_lower_bound(pairs: int, delta: Fraction) -> str:
    used = pairs - pairs % 3
    causes = [
        (used == 0, "the hard class needs at least 3 pairs"),
        (delta * used > 1, f"delta must be at most 1/{used}"),
        (9 * delta >= used, f"delta must be below {Fraction(used, 9)}"),
    ]
    return next((cause for applies, cause in causes if applies), "")


def _lower_bound(pairs: int, gamma: Fraction, epsilon: Fraction, delta: Fraction) -> int | None:
    """The general bound, with its two free parameters chosen well; None outside its range."""
    width = epsilon * (1 - gamma) / gamma * (1 + Fraction(1, 10**9))
    if width >= Fraction(1, 2):
        return None
    # The stationary point of y(1 - y)(offset + gamma y)^2, in a form that is stable for small gamma.
    offset, discount = float(1 - gamma - 2 * gamma * width), float(gamma)
    slope = 3 * discount - 2 * offset
    root = math.sqrt(max(slope**2 + 16 * discount * offset, 0))
    best = (slope + root) / (8 * discount) if slope > 0 else 2 * offset / (root - slope)
    place = max(Fraction(min(best, 0.999)), Fraction(1, 2) + width)
    numbers = [Rational(value) for value in (pairs - pairs % 3, gamma, epsilon, delta, place, width)]
    if not all(general_range(*numbers)):
        return None
    return integer(lambda: ceiling(general_bound(*numbers)), {})


def _unreachable_accuracy(pairs: int, gamma: Fraction, total: int, delta: Fraction) -> Fraction:
    """An epsilon, near the largest, at which the lower bound exceeds this budget."""

    def at(exponent: float) -> Fraction:
        return gamma / (2 * (1 - gamma)) * Fraction(Intervals(28).down.power(10, Decimal.from_float(exponent)))

    def unreachable(exponent: float) -> bool:
        return (_lower_bound(pairs, gamma, at(exponent), delta) or 0) > total

    low, high = -1.0, 0.0
    while not unreachable(low):
        low, high = 2 * low, low
    while high - low > 1e-7:
        middle = (low + high) / 2
        low, high = (middle, high) if unreachable(middle) else (low, middle)
    return at(low)
