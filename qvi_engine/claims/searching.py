"""A hypothesis search for a counterexample, steered towards the points where the statement is tightest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import asinh
from pathlib import Path
from random import Random
from warnings import catch_warnings, filterwarnings

from hypothesis import HealthCheck, Phase, Verbosity, configuration, find, given, seed, settings, target
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from qvi_engine.evaluation.refutation import NotConfirmed, confirm_hypotheses
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Undecided
from qvi_engine.statements.statement import Statement

EXAMPLE_BUDGET = 300
ROUND = 100  # hypothesis climbs only in the second half of a run, so a long search restarts often


@dataclass
class SearchResult:
    tried: int = 0
    decided: int = 0  # the examples that met the hypotheses and could be evaluated
    tightest: float | None = None  # the least relative room in any comparison
    counterexample: Instance | None = None
    exact: bool = True  # false if the counterexample rests on an estimate, of a probability or of a quantifier


class _Found(Exception):
    pass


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
) -> SearchResult:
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
        evaluator = Evaluator(instance, estimate=True)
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
            result.tightest = room if result.tightest is None else min(room, result.tightest)
            target(asinh((1 - room) * 1e15) - asinh(room * 1e30))  # a logarithmic scale near both 0 and 1
        if not holds:
            result.counterexample, result.exact = instance, evaluator.exact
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
