"""The finite-model meaning of the symbols for adaptive sampling. Algorithms are those of numeric.exact."""

from bisect import bisect
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import product
from math import floor
from operator import add, mul
from typing import TYPE_CHECKING, Any

from numeric.exact.algorithms import Algorithm, Binned, Round, Row, Run, chance_of_staying
from numeric.exact.binomial import tail_exponent
from qvi_engine.evaluation.values import ZERO_TO_ONE, Enclosure, Real, Undecided
from qvi_engine.evaluation.wellformed import SomeRun

if TYPE_CHECKING:
    from qvi_engine.evaluation.semantics import Evaluator

LOG10_OF_E = Fraction(43429, 100000)  # rounded down
MAX_BINNED_PAIRS = 6
_MOST_DIGITS = 5000  # a smaller probability is bounded by 10^-5000


def _interact(evaluator: "Evaluator", algorithm: Algorithm, model: Sequence[Row]) -> tuple[tuple[Real, Run], ...]:
    if not all(isinstance(probability, Fraction) for row in model for probability, _ in row):
        raise Undecided("an algorithm needs a rational model")
    if isinstance(algorithm, Binned):
        return _enclosed_runs(algorithm, model, evaluator.frame.state_of)
    return tuple(algorithm.runs(model, evaluator.frame.state_of))


def _enclosed_runs(algorithm: Binned, model: Sequence[Row], state_of: Sequence[int]) -> tuple[tuple[Real, Run], ...]:
    """The runs in which each pair falls in the bin of its mean or next to it, and then all others as one `SomeRun`.

    Each has bounds on its probability. The run with each pair in the bin of its mean comes first.
    """
    if len(algorithm.pairs) > MAX_BINNED_PAIRS:
        raise Undecided("the algorithm has too many runs")
    near, far = [], []
    for pair in algorithm.pairs:
        stay = chance_of_staying(model[pair], state_of[pair])
        home = bisect(algorithm.edges, stay)
        bins = [(ZERO_TO_ONE, home)]
        for place, edge in enumerate(algorithm.edges):  # the edge between the bins `place` and `place + 1`
            if place in (home - 1, home):
                bins.append((_beyond(algorithm.draws, stay, edge), place if place < home else place + 1))
            elif place in (home - 2, home + 1):
                far.append(_beyond(algorithm.draws, stay, edge))
        near.append([(chance, Round(pair, algorithm.draws, kept)) for chance, kept in bins])
    runs: list[tuple[Real, Run]] = []
    for outcome in product(*near):
        chances = (chance for chance, _ in outcome)
        runs.append((reduce(mul, chances, ZERO_TO_ONE), tuple(step for _, step in outcome)))
    if far:
        runs.append((reduce(add, far), SomeRun(Round(pair, algorithm.draws, None) for pair in algorithm.pairs)))
    return tuple(runs)


def _beyond(draws: int, stay: Fraction, edge: Fraction) -> Enclosure:
    """The probability that the share of stays is at the edge or beyond it, by Chernoff's bound."""
    digits = min(floor(draws * tail_exponent(stay, edge) * LOG10_OF_E), _MOST_DIGITS)
    return Enclosure((Decimal(0), Decimal(f"1e-{digits}")))


def _visits(_: "Evaluator", run: Run, pair: int) -> Fraction:
    return Fraction(sum(step.draws for step in run if step.pair == pair))


def _transitions(_: "Evaluator", run: Run, pair: int, state: int) -> Fraction:
    drawn = [step.state for step in run if step.pair == pair]
    if None in drawn:
        raise Undecided("the run keeps only a summary of its draws")
    return Fraction(drawn.count(state))


OPERATIONS: dict[str, Callable[..., Any]] = {"interact": _interact, "visits": _visits, "transitions": _transitions}
