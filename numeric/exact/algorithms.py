"""Adaptive algorithms that draw from a generative model, and the exact laws of their runs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from numeric.exact.binomial import weights

Row = Sequence[tuple[Fraction, int]]  # probabilities and next states; a state may be listed twice
Summary = bool | int | None


class Round(NamedTuple):
    pair: int | None  # None in a last round, which draws nothing
    draws: int
    kept: Summary  # what the algorithm remembers of the round
    state: int | None = None  # the state drawn, where the run records it


Run = tuple[Round, ...]
Runs = Iterator[tuple[Fraction, Run]]  # each run that can happen, after its probability


@dataclass(frozen=True)
class Sequential:
    """`choose(run)` lists the chances of the next moves: a pair to draw once, or None to stop."""

    choose: Callable[[Run], Sequence[tuple[Fraction, int | None]]]

    def runs(self, rows: Sequence[Row], state_of: Sequence[int], past: Run = ()) -> Runs:
        for move, (chance, pair) in enumerate(self.choose(past)):
            if not chance:
                continue
            if pair is None:
                yield chance, (*past, Round(None, 0, move))
                continue
            for probability, state in rows[pair]:
                if probability:
                    for rest, run in self.runs(rows, state_of, (*past, Round(pair, 1, move, state))):
                        yield chance * probability * rest, run


class Batch(NamedTuple):
    pair: int
    draws: int
    keep: Callable[[int], Summary]  # a function of how many of the draws stay in the pair's own state


@dataclass(frozen=True)
class Batched:
    """`plan(run)` is the next batch, or None to stop. Runs that agree in all that is kept are merged."""

    plan: Callable[[Run], Batch | None]

    def runs(self, rows: Sequence[Row], state_of: Sequence[int], past: Run = ()) -> Runs:
        batch = self.plan(past)
        if batch is None:
            yield Fraction(1), past
            return
        stay = chance_of_staying(rows[batch.pair], state_of[batch.pair])
        summaries = tuple(batch.keep(stays) for stays in range(batch.draws + 1))
        for chance, kept in _kept_law(stay, summaries):
            later = self.runs(rows, state_of, (*past, Round(batch.pair, batch.draws, kept)))
            yield from ((chance * rest, run) for rest, run in later)


@dataclass(frozen=True)
class Binned:
    """Draw from each pair in turn, and keep how many of the edges are at most the share of draws that stay.

    It is for batches far too large for an exact law: the evaluator encloses the probability of each bin.
    """

    pairs: tuple[int, ...]
    draws: int
    edges: tuple[Fraction, ...]  # increasing, and strictly between 0 and 1


Algorithm: TypeAlias = Sequential | Batched | Binned


def chance_of_staying(row: Row, own_state: int) -> Fraction:
    return sum((p for p, state in row if state == own_state), Fraction(0))


def in_turn(batches: Sequence[Batch]) -> Batched:
    return Batched(lambda run: batches[len(run)] if len(run) < len(batches) else None)


@lru_cache(maxsize=64)
def _kept_law(stay: Fraction, summaries: tuple[Summary, ...]) -> tuple[tuple[Fraction, Summary], ...]:
    """The law of a batch's summary, which is `summaries[k]` if k draws stay."""
    draws = len(summaries) - 1
    totals: Counter[Summary] = Counter()
    for kept, weight in zip(summaries, weights(draws, stay), strict=True):
        totals[kept] += weight
    return tuple((Fraction(weight, stay.denominator**draws), kept) for kept, weight in totals.items() if weight)
