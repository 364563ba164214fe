"""A hypothesis search for a counterexample, steered towards the points where the statement is tightest."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import asinh
from pathlib import Path
from random import Random
from typing import Any
from warnings import catch_warnings, filterwarnings

from hypothesis import HealthCheck, Phase, Verbosity, configuration, find, given, seed, settings, target
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from qvi_engine.evaluation import values
from qvi_engine.evaluation.refutation import NotConfirmed, confirm_hypotheses
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.sides import deciding
from qvi_engine.evaluation.values import Enclosure, Real, Undecided
from qvi_engine.kernel.terms import Term
from qvi_engine.statements.statement import Statement

EXAMPLE_BUDGET = 300
ROUND = 100  # hypothesis climbs only in the second half of a run, so a long search restarts often


@dataclass
class SearchResult:
    tried: int = 0
    decided: int = 0  # the examples that met the hypotheses and could be evaluated
    tightest: float | None = None  # the least relative room; it is negative only at a counterexample
    counterexample: Instance | None = None
    exact: bool = True  # false if the counterexample rests on an estimate, of a probability or of a quantifier


class _Found(Exception):
    pass


class _Measuring(Evaluator):
    """It estimates what it cannot list, and keeps the room in each comparison."""

    def __init__(self, instance: Instance) -> None:
        self.rooms: dict[tuple[object, ...], list[tuple[Real, Real]]] = {}  # each with the size of its sides
        self._comparisons = 0
        super().__init__(instance, estimate=True)

    def compare(self, term: Term, bound: tuple[Any, ...], sides: Iterable[Real]) -> bool:
        before = self._comparisons
        small, large = sides
        innermost = self._comparisons == before  # the events say more than their chance does
        self._comparisons += 1
        holds = super().compare(term, bound, (small, large))
        room = large - small
        tie = (room.ends[0] if isinstance(room, Enclosure) else room) == 0
        if not tie and (innermost or not holds):
            place = (term, *(point for point in bound if type(point) is int))
            self.rooms.setdefault(place, []).append((room, values.size(small) + values.size(large)))
        return holds

    def tightness(self) -> float | None:
        """The least relative room in the comparisons made: 0 at a tie, and 1 if nothing is near one.

        A comparison that was made at several outcomes is measured against its largest room, and otherwise against
        the size of its sides.
        """
        shares = []
        for found in self.rooms.values():
            scale = values.largest([values.size(room) for room, _ in found]) if len(found) > 1 else found[0][1]
            shares += [float(room * values.inverse(scale)) for room, _ in found]
        return min(shares, default=None)

    def margin(self, statement: Statement) -> float | None:
        """The least relative room in the inequalities that make the conclusions hold."""
        found = [comparison for conclusion in statement.then for comparison in deciding(conclusion, self)]
        sides = [(c.left, c.right) for c in found if c.formula.rel_op not in ("==", "!=") and c.left != c.right]
        shares = (values.size(b - a) * values.inverse(values.size(a) + values.size(b)) for a, b in sides)
        return min(map(float, shares), default=None)


@contextmanager
def _own_cache() -> Iterator[None]:
    """Hypothesis caches beside our bytecode, and not in the user's folder."""
    users_choice = vars(configuration)["__hypothesis_home_directory"]  # it has no getter
    configuration.set_hypothesis_home_dir(Path(__file__).with_name("__pycache__"))
    try:
        yield
    finally:
        configuration.set_hypothesis_home_dir(users_choice)


@_own_cache()
def search(
    statement: Statement,
    instances: SearchStrategy[Instance],
    examples: int,
    random_seed: int = 0,
    progress: Callable[[], object] = lambda: None,
    exact_only: bool = False,
) -> SearchResult:
    """With `exact_only`, it goes on past a failure that rests on an estimate."""
    result = SearchResult()

    @settings(
        max_examples=min(examples, ROUND),
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.target],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(instances)
    def probe(instance: Instance) -> None:
        result.tried += 1
        progress()
        evaluator = _Measuring(instance)
        try:
            if not all(map(evaluator, statement.hypotheses)):
                return
            evaluator.rooms.clear()
            holds = all(map(evaluator, statement.conclusions))
        except Undecided:
            return
        if not evaluator.defined:
            raise NotConfirmed(f"the statement has an undefined term at {instance}")
        result.decided += 1
        if (room := evaluator.tightness()) is not None:
            if evaluator.exact or not exact_only:
                target(asinh((1 - room) * 1e15) - asinh(room * 1e30))  # a logarithmic scale near both 0 and 1
            if holds and room < 0:  # a rare outcome failed, or one side of an "or", and the statement allows that
                room = evaluator.margin(statement)
        if room is not None:
            result.tightest = room if result.tightest is None else min(room, result.tightest)
        if not holds:
            result.counterexample = instance
            result.exact = evaluator.exact
            if result.exact or not exact_only:
                raise _Found

    with suppress(_Found), catch_warnings():
        filterwarnings("ignore", "Generating overly large repr")  # of a counterexample with many states
        for start in range(0, examples, ROUND):
            seed(f"{random_seed} {start}")(probe)()
    return result


@_own_cache()
def example_of(statement: Statement, instances: SearchStrategy[Instance]) -> Instance:
    """A point at which the hypotheses hold."""

    def meets_hypotheses(instance: Instance) -> bool:
        with suppress(NotConfirmed):
            confirm_hypotheses(statement, instance)
            return True
        return False

    quick = settings(max_examples=EXAMPLE_BUDGET, database=None, phases=[Phase.generate], verbosity=Verbosity.quiet)
    try:
        return find(instances, meets_hypotheses, settings=quick, random=Random(0))
    except NoSuchExample:
        raise NotConfirmed("a search found none; if they can, give the claim an `example`") from None
