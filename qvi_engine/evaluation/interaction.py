"""The finite-model meaning of the symbols for adaptive sampling. Algorithms are those of numeric.exact."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from numeric.exact.algorithms import Algorithm, Row, Run
from qvi_engine.evaluation.values import Undecided

if TYPE_CHECKING:
    from qvi_engine.evaluation.semantics import Evaluator


def _interact(evaluator: "Evaluator", algorithm: Algorithm, model: Sequence[Row]) -> tuple[tuple[Fraction, Run], ...]:
    if not all(isinstance(probability, Fraction) for row in model for probability, _ in row):
        raise Undecided("an algorithm needs a rational model")
    return tuple(algorithm.runs(model, evaluator.frame.state_of))


def _visits(_: "Evaluator", run: Run, pair: int) -> Fraction:
    return Fraction(sum(step.draws for step in run if step.pair == pair))


def _transitions(_: "Evaluator", run: Run, pair: int, state: int) -> Fraction:
    drawn = [step.state for step in run if step.pair == pair]
    if None in drawn:
        raise Undecided("the run keeps only a summary of its draws")
    return Fraction(drawn.count(state))


OPERATIONS: dict[str, Callable[..., Any]] = {"interact": _interact, "visits": _visits, "transitions": _transitions}
