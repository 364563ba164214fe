"""Algorithms that are correct on a cube or a grid, for the examples, controls, searches and checks of the lower bounds.

Each draws equally often from every loop, and answers by the bin in which the share of stays falls. The formulas of the
classes are typed again here, so that the checks owe nothing to the statements.
"""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import ceil, prod, sqrt
from typing import Any

from mpmath import mp

from numeric.exact.algorithms import Batch, Binned, Round, Run, in_turn
from numeric.exact.binomial import probability, tail_exponent
from numeric.exact.mdp import MDP
from proofs.definitions.hard_class import A, T, estimate, loop, onward
from proofs.definitions.lower_bounds import levels, u
from proofs.definitions.symbols import delta, epsilon, omega
from proofs.instances.hard_class import on_class
from proofs.instances.mdps import computed_at
from proofs.instances.measured import real
from qvi_engine.claims.comparing import Computed, Sides
from qvi_engine.evaluation.interaction import LOG10_OF_E
from qvi_engine.evaluation.semantics import Instance
from qvi_engine.statements.notation import Name

_MOST_EXACT_DRAWS = 1000


def probability_at(discount: Fraction, place: Fraction) -> Fraction:
    return place / (1 - discount + discount * place)


def cube_probabilities(discount: Fraction, accuracy: Fraction, place: Fraction, width: Fraction) -> list[Fraction]:
    """The lower one moves from p(y) to p(y - 2 e0) in step with epsilon."""
    high, far = probability_at(discount, place), probability_at(discount, place - 2 * width)
    return [high - (high - far) * accuracy * (1 - discount) / (width * discount), high]


@dataclass(frozen=True)
class Estimator:
    discount: Fraction
    accuracy: Fraction
    staying: Sequence[Fraction]  # the probabilities that a loop can have in the class
    edges: tuple[Fraction, ...]
    answers: Sequence[Fraction]  # the loop's value, for each bin
    draws: int = 1  # from each loop
    risk: Fraction = Fraction(1, 2)
    loops: int = 1
    shared_sink: bool = False

    def reliable(self, digits: int) -> "Estimator":
        """With enough draws that Chernoff's bound on each wrong bin is 10^-digits."""
        rate = min(tail_exponent(p, edge) for p in self.staying for edge in self._nearest_edges(p))
        risk = Fraction(3 * self.loops**2, 10**digits)
        return replace(self, draws=max(ceil(digits / (rate * LOG10_OF_E)), _MOST_EXACT_DRAWS + 1), risk=risk)

    def _nearest_edges(self, p: Fraction) -> list[Fraction]:
        place = bisect(self.edges, p)
        return [edge for edge in self.edges[max(place - 2, 0) : place + 1] if edge != p]

    @property
    def pairs(self) -> int:
        return self.loops + 1 if self.shared_sink else 3 * self.loops

    def _table(self, of_loops: Sequence[Any], of_entries: Sequence[Any], of_sink: Any) -> tuple[Any, ...]:
        return (*of_loops, of_sink) if self.shared_sink else (*of_entries, *of_loops, *[of_sink] * self.loops)

    @property
    def _paying(self) -> range:
        return range(self.loops) if self.shared_sink else range(self.loops, 2 * self.loops)

    def _bin(self, stays: int) -> int:
        return bisect(self.edges, Fraction(stays, self.draws))

    def point(self, others: dict[Name, Any] | None = None) -> Instance:
        """The algorithm on its MDP, with its budget and risk, and these other values."""

        def estimated(run: Run) -> tuple[Fraction, ...]:
            guesses = [self.answers[step.kept or 0] for step in run]
            return self._table(guesses, [self.discount * guess for guess in guesses], Fraction(0))

        exact = in_turn([Batch(pair, self.draws, self._bin) for pair in self._paying])
        algorithm = exact if self.draws <= _MOST_EXACT_DRAWS else Binned(tuple(self._paying), self.draws, self.edges)
        numbers = {epsilon: self.accuracy, delta: self.risk, T: self.loops * self.draws}
        values = {A: algorithm, estimate: estimated} | numbers | (others or {})
        if not self.shared_sink:
            return on_class(self.discount, values, self.loops)
        paying = self._table([True] * self.loops, [], False)
        to_sink = [[0] * self.loops + [1]] * self.pairs
        mdp = MDP.of(range(self.pairs), to_sink, map(int, paying), self.discount)
        return Instance({loop: paying, onward: (self.loops,) * self.pairs} | values, mdp)

    def _miss(self, p: Fraction, bin_: int) -> Fraction:
        return abs(self.answers[bin_] - 1 / (1 - self.discount * p))

    def error_chance(self, chosen: Sequence[int]) -> Fraction:
        """Exactly, on the model whose loops have these levels."""

        def hits(p: Fraction) -> Fraction:
            return probability(self.draws, p, lambda stays: self._miss(p, self._bin(stays)) <= self.accuracy)

        return 1 - prod((hits(self.staying[level]) for level in chosen), start=Fraction(1))

    def measured(self, chosen: Sequence[int], others: dict[Name, Any] | None = None) -> tuple[Instance, list[Sides]]:
        """A point with a model and a run, and the comparisons that "correct on that model" makes there."""
        run = tuple(Round(pair, self.draws, 0) for pair in self._paying)
        table = self._table(chosen, [0] * self.loops, 0)
        budget = self.loops * self.draws + 3
        bound = {omega: run, u: tuple(map(bool, table)), levels: table, T: budget}
        error = max(self._miss(self.staying[level], 0) for level in chosen)
        return self.point(bound | (others or {})), [
            Sides(self.loops * self.draws, "<=", budget),
            Sides(self.error_chance(chosen), "<=", self.risk),
            Sides(error, ">", self.accuracy),
        ]

    def correct_share(self) -> Sides:
        """The share of the models on which it is correct, held against 1."""
        models = list(product(range(len(self.staying)), repeat=self.loops))
        return Sides(Fraction(sum(self.error_chance(chosen) <= self.risk for chosen in models), len(models)), "==", 1)

    def printed_bound(self, pairs: int, c1: Fraction | int, c2: int) -> Any:
        horizon = 1 / real(1 - self.discount)
        return pairs * horizon**3 / (real(c1) * real(self.accuracy) ** 2) * mp.log(pairs / (c2 * real(self.risk)))


def on_two(discount: Fraction, accuracy: Fraction, staying: Sequence[Fraction], loops: int = 1) -> Estimator:
    """It names one of two probabilities, by a threshold equally many standard deviations from both."""
    low, high = staying
    below, above = (sqrt(p * (1 - p)) for p in staying)
    edge = low + (high - low) * Fraction(round(1000 * below / (below + above)), 1000)
    return Estimator(discount, accuracy, staying, (edge,), [1 / (1 - discount * p) for p in staying], loops=loops)


def on_cube(discount: Fraction, accuracy: Fraction, place: Fraction, width: Fraction, loops: int = 1) -> Estimator:
    return on_two(discount, accuracy, cube_probabilities(discount, accuracy, place, width), loops)


def on_grid(discount: Fraction, accuracy: Fraction, start: Fraction, step: Fraction, count: int) -> Estimator:
    """It names the middle of a step, which is accurate for both ends. So it errs only if it strays a whole step."""
    staying = [probability_at(discount, start + level * step) for level in range(count)]
    middles = [1 + discount / (1 - discount) * (start + (level + Fraction(1, 2)) * step) for level in range(count - 1)]
    return Estimator(discount, accuracy, staying, tuple(staying[1:-1]), middles)


def joined(lower: Estimator, upper: Estimator) -> Estimator:
    """One estimator for two classes, the first of which lies wholly below the second."""
    between = (lower.staying[-1] + upper.staying[0]) / 2
    return replace(
        lower,
        staying=[*lower.staying, *upper.staying],
        edges=(*lower.edges, between, *upper.edges),
        answers=[*lower.answers, *upper.answers],
    )


def computed_in_papers_form(
    estimator: Estimator, epsilon_0: Fraction, delta_0: Fraction, c1: Fraction | int, c2: int, *more: Sides
) -> Computed:
    """The comparisons of Theorem 2. With one shared sink, N - 1 stands for N."""
    chosen = range(estimator.loops)
    point, correctness = estimator.measured(chosen)
    counted = estimator.loops if estimator.shared_sink else estimator.pairs
    return computed_at(
        point,
        Sides(counted, "==", counted),
        Sides(estimator.discount, ">=", Fraction(2, 5)),
        Sides(estimator.accuracy, "<", epsilon_0),
        Sides(estimator.risk, "<", delta_0),
        Sides(point.values[T], ">=", 0),
        *correctness,
        Sides(point.values[T], ">=", mp.ceil(estimator.printed_bound(counted, c1, c2))),
        *more,
    )


def computed_on_cube(place: Fraction, width: Fraction, epsilon_0: Fraction, c1: int, c2: int) -> Computed:
    """Two loops, one at each probability. Epsilon is so small that rounding the bound up hides no slip."""
    estimator = replace(
        on_cube(Fraction(7, 9), Fraction(3, 70001), place, width, loops=2), draws=7, risk=Fraction(1, 97)
    )
    return computed_in_papers_form(estimator, epsilon_0, Fraction(1, 6), c1, c2)
