"""The inverse of a budget: the accuracy that a number of samples guarantees, and one that it cannot reach."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import copysign, log10

from numeric.inputs import Number, read_integer
from proofs.definitions import symbols
from proofs.definitions import upper_bounds as formulas
from qvi_audit.bounds.enclosures import Formula, Values, upper_bound
from qvi_audit.bounds.lower import LowerBound, best_lower_bound
from qvi_audit.bounds.scenario import ABOUT_Q_ONLY, Scenario, read_scenario, why_no_lower_bound
from qvi_engine.kernel.intervals import Intervals

_EXPONENT_TOLERANCE = 1e-7  # of the bisection for the lower bound, in decimal orders of magnitude
_GUESSES = 12  # before plain bisection takes over


@dataclass(frozen=True)
class Accuracy:
    """Bounds on the error of the empirical solution, rounded up, and one on any algorithm's, rounded down.

    With `policy`, `sharp` bounds the loss of a policy that is greedy for that solution, and the others are None.
    """

    paper: Fraction | None
    sharp: Fraction
    crude: Fraction | None
    lower: Fraction | None
    lower_note: str  # where `lower` is None, why
    theorems: dict[str, str]  # for each of these bounds, the claim that proves it
    policy: bool
    trivial_bound: Fraction  # the width of the range of the values; a larger bound says nothing


def accuracy(
    pairs: Number,
    gamma: Number,
    per_pair: Number,
    delta: Number,
    reward_range: tuple[Number, Number] = (0, 1),
    *,
    policy: bool = False,
) -> Accuracy:
    """The error in Q that `per_pair` samples guarantee with probability 1 - delta; with `policy`, the policy's loss."""
    scenario = read_scenario(pairs, gamma, delta, reward_range)
    draws = read_integer(per_pair, "the number of samples a pair", 1)
    if policy:
        loss = policy_bound(scenario, draws)
        return Accuracy(None, loss, None, None, ABOUT_Q_ONLY, {"sharp": "policy-error"}, True, scenario.trivial_bound)

    errors = error_bounds(scenario, draws)
    theorems = {"paper": "lemma-7", "sharp": "limit-error", "crude": "crude-bound"}
    lower, note = None, ""
    if (found := _out_of_reach(scenario, draws * scenario.pairs)) is None:
        note = why_no_lower_bound(scenario, Fraction(0))
    else:
        target, bound = found
        lower = scenario.width * target
        theorems["lower"] = bound.theorem
    return Accuracy(
        errors["paper"], errors["sharp"], errors["crude"], lower, note, theorems, False, scenario.trivial_bound
    )


def error_bounds(scenario: Scenario, draws: int) -> dict[str, Fraction]:
    """The `paper`, `sharp` and `crude` bounds on the error of the empirical solution."""
    level = partial(formulas.level, pairs=scenario.pairs)
    bounds: dict[str, Formula] = {
        "paper": partial(formulas.lemma_7_error, **formulas.lemma_7_constants(), level=level),
        "sharp": partial(formulas.limit_error, scenario.pairs),
        "crude": partial(formulas.crude_error, scenario.pairs),
    }
    return {name: _evaluated(formula, scenario, draws) for name, formula in bounds.items()}


def policy_bound(scenario: Scenario, draws: int) -> Fraction:
    """The bound on the loss of a policy that is greedy for the empirical solution."""
    return _evaluated(partial(formulas.policy_loss, scenario.pairs), scenario, draws)


def _evaluated(formula: Formula, scenario: Scenario, draws: int) -> Fraction:
    values: Values = {symbols.gamma: scenario.gamma, symbols.n: draws, symbols.delta: scenario.delta}
    return scenario.width * upper_bound(formula, values)


def _out_of_reach(scenario: Scenario, total: int) -> tuple[Fraction, LowerBound] | None:
    """A scaled accuracy, near the largest, at which a lower bound exceeds this budget; and that bound."""

    def at(exponent: float) -> Fraction:
        largest = scenario.gamma * scenario.horizon / 2
        return largest * Fraction(Intervals(28).down.power(10, Decimal.from_float(exponent)))

    def bound_at(exponent: float) -> LowerBound | None:
        return best_lower_bound(scenario.pairs, scenario.gamma, at(exponent), scenario.delta)

    low, high = -4.0, 0.0
    while (best := bound_at(low)) is not None and best.total <= total:
        low, high = 2 * low, low
    if best is None:
        return None
    guess = _predicted(low, best, total)
    tries = 0
    while high - low > _EXPONENT_TOLERANCE:
        middle = guess if low < guess < high else (low + high) / 2
        if (bound := bound_at(middle)) is not None and bound.total > total:
            low, best = middle, bound
        else:
            high = middle
        tries += 1
        if bound is not None and tries < _GUESSES:
            guess = _predicted(middle, bound, total)
    return at(low), best


def _predicted(exponent: float, bound: LowerBound, total: int) -> float:
    """Just past where a bound that goes as 1/ε² would meet the budget, so that the next try brackets that point."""
    step = (log10(2 * bound.total) - log10(2 * total + 1)) / 2
    return exponent + step + copysign(_EXPONENT_TOLERANCE / 3, step)
