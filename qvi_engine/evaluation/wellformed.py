"""What may stand for a variable: a value that the kernel's type really has, and nothing that merely behaves like one.

Numbers are exact, indices are in range, and laws have mass 1. A Python function is asked once for each argument, and
its first answer stands. So it is a function of that argument, whatever else it can see: an algorithm or an estimate
cannot answer one way on one model and another way on the next.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import inf
from typing import Any

from numeric.exact.algorithms import Algorithm, Batch, Batched, Binned, Round, Run, Sequential
from numeric.exact.mdp import MDP
from qvi_engine.evaluation.values import Enclosure, Real, Undecided
from qvi_engine.kernel.signature import ALGORITHM, PAIR, PROP, REAL, RUN, STATE, Type, law

MAX_ROUNDS = 200


class IllFormed(TypeError):
    """A value is not one of its type."""


class SomeRun(tuple[Round, ...]):
    """It stands for any of several runs, which agree in how often they draw from each pair and in nothing else."""


class UnknownRun(Undecided):
    """A given function is asked about `SomeRun`."""


def _insist(condition: bool, value: object, wanted: str) -> None:
    if not condition:
        raise IllFormed(f"{repr(value)[:200]} is not {wanted}")


def _is_index(value: object, size: float) -> bool:
    return type(value) is int and 0 <= value < size


def check_weights(weights: Sequence[Real]) -> None:
    """They are not negative, and add up to 1. Enclosed weights, which only a formula gives, must be able to."""
    excess = sum(weights, Fraction(-1))
    if isinstance(excess, Enclosure):
        low, high = excess.ends
        whole = low <= 0 <= high
    else:
        whole = excess == 0
    if not whole or any((p.ends[1] if isinstance(p, Enclosure) else p) < 0 for p in weights):
        raise IllFormed("a law needs probabilities that are not negative and add up to 1")


class Frame:
    """The states and pairs of an MDP, against which values are checked."""

    def __init__(self, mdp: MDP) -> None:
        _insist(type(mdp) is MDP, mdp, "an exact MDP")
        self.state_of = mdp.state_of
        self.sizes: dict[Type, int] = {STATE: mdp.states, PAIR: len(self.state_of)}
        in_range = type(self.state_of) is tuple and all(_is_index(state, mdp.states) for state in self.state_of)
        every_state = len(set(self.state_of)) == mdp.states > 0
        _insist(in_range and every_state, self.state_of, "a tuple of the pairs' states, in which every state occurs")

    def checked(self, value: Any, kind: Type) -> Any:
        """The value in the evaluator's form."""
        if kind == REAL:
            return _number(value)
        if kind == PROP:
            _insist(type(value) is bool, value, "a truth value")
            return value
        if kind in (STATE, PAIR):
            _insist(_is_index(value, self.sizes[kind]), value, f"a {kind} of the MDP")
            return value
        if kind == ALGORITHM:
            return self._algorithm(value)
        if kind == RUN:
            return self._run(value)
        if kind[0] == "law":
            return self._law(value, lambda outcome: self.checked(outcome, kind[1]))
        return self._function(value, kind[1], kind[-1])

    def _law(self, value: Any, checked: Callable[[Any], Any]) -> tuple[tuple[Fraction, Any], ...]:
        listed = isinstance(value, Sequence) and all(isinstance(entry, Sequence) and len(entry) == 2 for entry in value)
        _insist(listed, value, "a list of probabilities, each with its outcome")
        outcomes = tuple((_rational(p), checked(outcome)) for p, outcome in value)
        check_weights([p for p, _ in outcomes])
        return outcomes

    def _function(self, value: Any, domain: Type, result: Type) -> Any:
        if domain not in self.sizes:
            _insist(callable(value), value, "a function")
            answer = cache(lambda point: self.checked(value(point), result))
            return lambda point: answer(_in_normal_form(point, domain))
        size = self.sizes[domain]
        table = [value(point) for point in range(size)] if callable(value) else value
        _insist(isinstance(table, Sequence) and len(table) == size, value, f"a list with an entry for each {domain}")
        return tuple(self.checked(entry, result) for entry in table)

    def _algorithm(self, algorithm: Any) -> Algorithm:
        """Only its choices are taken from it. Its runs are worked out by numeric.exact, so it never sees a model."""
        if type(algorithm) is Sequential:
            return Sequential(cache(lambda run: self._law(algorithm.choose(_short(run)), self._move)))
        if type(algorithm) is Binned:
            return self._binned(algorithm)
        _insist(type(algorithm) is Batched, algorithm, "a Sequential, a Batched or a Binned algorithm")
        return Batched(cache(lambda run: self._batch(algorithm.plan(_short(run)))))

    def _binned(self, algorithm: Binned) -> Binned:
        edges = tuple(map(_rational, algorithm.edges))
        _insist(
            all(low < high for low, high in pairwise((Fraction(0), *edges, Fraction(1)))),
            edges,
            "an increasing list inside (0, 1)",
        )
        _insist(_is_index(algorithm.draws, inf) and algorithm.draws > 0, algorithm.draws, "a positive number of draws")
        return Binned(tuple(self.checked(pair, PAIR) for pair in algorithm.pairs), algorithm.draws, edges)

    def _move(self, pair: Any) -> Any:
        return None if pair is None else self.checked(pair, PAIR)

    def _batch(self, batch: Any) -> Batch | None:
        if batch is None:
            return None
        _insist(type(batch) is Batch, batch, "a batch")
        _insist(_is_index(batch.draws, inf), batch.draws, "a number of draws")
        kept = tuple(_summary(batch.keep(stays)) for stays in range(batch.draws + 1))
        return Batch(self.checked(batch.pair, PAIR), batch.draws, kept.__getitem__)

    def _run(self, run: Any) -> Run:
        _insist(type(run) is tuple and all(type(step) is Round for step in run), run, "a run")
        for step in run:
            stops = self._move(step.pair) is None
            _insist(_is_index(step.draws, 1 if stops else inf), step, "a round with a possible number of draws")
            if step.state is not None:
                self.checked(step.state, STATE)
                _insist(step.draws == 1, step, "a round of one draw, as one that records its state must be")
            _summary(step.kept)
        return tuple(run)


def _rational(value: Any) -> Fraction:
    _insist(type(value) in (int, Fraction), value, "an exact number")
    return Fraction(value) if type(value) is int else value


def _number(value: Any) -> Real:
    if type(value) is not Enclosure:
        return _rational(value)
    low, high = value.ends
    _insist(low.is_finite() and high.is_finite() and low <= high, value, "an enclosure of a number")
    return value


def _summary(kept: Any) -> Any:
    _insist(kept is None or type(kept) in (bool, int), kept, "a summary of draws: None, a truth value or an integer")
    return kept


def _short(run: Run) -> Run:
    if len(run) > MAX_ROUNDS:
        raise Undecided(f"the algorithm has not stopped after {MAX_ROUNDS} rounds")
    return run


def _in_normal_form(point: Any, kind: Type) -> Any:
    """Equal arguments must look the same to a function."""
    if isinstance(point, SomeRun):
        raise UnknownRun("a function of the run is needed on runs that are too rare to be listed")
    if kind in (STATE, PAIR, PROP, RUN) or isinstance(point, Fraction):
        return point
    if kind == law(STATE):
        masses: dict[int, Fraction] = {}
        for p, state in point:
            masses[state] = _in_normal_form(p, REAL) + masses.get(state, 0)
        return tuple((masses[state], state) for state in sorted(masses) if masses[state])
    if kind[0] == "fn" and isinstance(point, tuple):
        return tuple(_in_normal_form(entry, kind[-1]) for entry in point)
    raise Undecided("a given function is applied to something that is not known exactly")
