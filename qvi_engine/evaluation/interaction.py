"""The finite-model meaning of the symbols for adaptive sampling. Algorithms are those of numeric.exact."""

from bisect import bisect
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import floor
from typing import TYPE_CHECKING, Any

from numeric.exact.algorithms import Algorithm, Binned, Round, Row, Run, chance_of_staying
from numeric.exact.binomial import tail_exponent
from qvi_engine.evaluation.values import Enclosure, Real, Undecided

if TYPE_CHECKING:
    from qvi_engine.evaluation.semantics import Evaluator

LOG10_OF_E = Fraction(43429, 100000)  # rounded down
MAX_BINNED_RUNS = 4096
_MAX_RARITY = 5000  # a probability below 10^-5000 is bounded by that


def _interact(evaluator: "Evaluator", algorithm: Algorithm, model: Sequence[Row]) -> tuple[tuple[Real, Run], ...]:
    if not all(isinstance(probability, Fraction) for row in model for probability, _ in row):
        raise Undecided("an algorithm needs a rational model")
    if isinstance(algorithm, Binned):
        return _enclosed_runs(algorithm, model, evaluator.frame.state_of)
    return tuple(algorithm.runs(model, evaluator.frame.state_of))


def _enclosed_runs(algorithm: Binned, model: Sequence[Row], state_of: Sequence[int]) -> tuple[tuple[Real, Run], ...]:
    """Every run, with bounds on its probability. The one that has each pair in the bin of its mean comes first."""
    if (len(algorithm.edges) + 1) ** len(algorithm.pairs) > MAX_BINNED_RUNS:
        raise Undecided("the algorithm has too many runs")
    rounds = [_bins(algorithm, pair, chance_of_staying(model[pair], state_of[pair])) for pair in algorithm.pairs]
    runs = []
    for outcome in product(*rounds):
        digits = min(sum(rarity for rarity, _ in outcome), _MAX_RARITY)
        runs.append((Enclosure((Decimal(0), Decimal(f"1e-{digits}"))), tuple(step for _, step in outcome)))
    return tuple(runs)


def _bins(algorithm: Binned, pair: int, stay: Fraction) -> list[tuple[int, Round]]:
    """Each bin, after a k for which its probability is at most 10^-k."""
    home = bisect(algorithm.edges, stay)
    bins = [(0, Round(pair, algorithm.draws, home))]
    for place, edge in enumerate(algorithm.edges):
        beyond = place if place < home else place + 1
        rarity = floor(algorithm.draws * tail_exponent(stay, edge) * LOG10_OF_E)
        bins.append((rarity, Round(pair, algorithm.draws, beyond)))
    return bins


def _visits(_: "Evaluator", run: Run, pair: int) -> Fraction:
    return Fraction(sum(step.draws for step in run if step.pair == pair))


def _transitions(_: "Evaluator", run: Run, pair: int, state: int) -> Fraction:
    drawn = [step.state for step in run if step.pair == pair]
    if None in drawn:
        raise Undecided("the run keeps only a summary of its draws")
    return Fraction(drawn.count(state))


OPERATIONS: dict[str, Callable[..., Any]] = {"interact": _interact, "visits": _visits, "transitions": _transitions}
