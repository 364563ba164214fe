"""Instances for the searches and checks that several claims share. Hypothesis is imported only for a search."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias

from numeric.exact.generative import from_counts, sample_model
from numeric.exact.mdp import MDP
from proofs.definitions.symbols import Q_0, L, delta, epsilon, gamma, k, n, pi, s, t
from qvi_engine.claims.comparing import Computed, Quantity, Sides
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.statements.notation import Expr, Name

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Instances: TypeAlias = "SearchStrategy[Instance]"

# Two states, the first with a choice of actions.
SMALL = MDP.of([0, 0, 1], [["3/4", "1/4"], ["1/10", "9/10"], ["1/3", "2/3"]], ["1/2", "1", "1/5"], "9/10")
SMALL_SAMPLE = from_counts(SMALL, [[1, 3], [2, 2], [1, 3]])
SMALL_POLICY = (1, 2)

PLAIN_LEVELS = Fraction(7, 10), Fraction(5, 11), Fraction(13, 3), 17  # gamma, s, L and n, with no coincidences


def small_instance() -> Instance:
    """A point that meets the hypotheses of every claim about the upper bound."""
    values = {pi: SMALL_POLICY, Q_0: (Fraction(0),) * 3, n: 2, k: 5, t: 3, delta: Fraction(1, 10)}
    return Instance({**values, epsilon: Fraction(1, 2)}, SMALL, SMALL_SAMPLE)


def holds_at(instance: Instance, condition: Expr) -> bool:
    """Decided in exact arithmetic, to choose a witness or a route. No verdict rests on it."""
    return bool(Evaluator(instance)(condition))


def drawn(build: Callable[[Callable[..., Any], Any], Instance]) -> Instances:
    """A strategy from `build(draw, strategies)`, where `strategies` is numeric.strategies."""
    from hypothesis.strategies import composite

    from numeric import strategies

    return composite(lambda draw: build(draw, strategies))()


def numbers(ranges: Callable[[Any], dict[Name, Any]]) -> Instances:
    """Independent values for variables, from `ranges(strategies)`."""
    return drawn(lambda draw, some: Instance({name: draw(values) for name, values in ranges(some).items()}))


def with_policy() -> Instances:
    """An MDP, a policy, and a short horizon t."""

    def build(draw: Callable[..., Any], some: Any) -> Instance:
        mdp = draw(some.sparse_mdps() | some.mdps())
        return Instance({pi: draw(some.policies(mdp)), t: draw(some.counts(1, 12))}, mdp)

    return drawn(build)


def with_sample() -> Instances:
    """An MDP, one empirical model, a start in [0, beta] and a number of iterations."""

    def build(draw: Callable[..., Any], some: Any) -> Instance:
        mdp = draw(some.mdps())
        start = draw(some.functions(mdp.pairs, Fraction(0), mdp.beta))
        return Instance({Q_0: start, k: draw(some.counts(0, 12))}, mdp, draw(some.empirical_models(mdp)))

    return drawn(build)


def with_sampling() -> Instances:
    """An MDP, a sample size of any order, a confidence level, and one empirical model."""

    def build(draw: Callable[..., Any], some: Any) -> Instance:
        mdp = draw(some.sparse_mdps())
        values = {n: draw(some.sample_sizes_for(mdp)), delta: Fraction(1, draw(some.counts(2, 20)))}
        return Instance(values, mdp, sample_model(mdp, 3, Random(0)))

    return drawn(build)


def with_accuracy() -> Instances:
    """An MDP with a horizon short enough to iterate exactly, a start, an accuracy and a confidence level."""

    def build(draw: Callable[..., Any], some: Any) -> Instance:
        mdp = draw(some.mdps(max_states=2, max_actions=2, gamma=some.counts(1, 8).map(lambda d: Fraction(d, 10))))
        start = draw(some.functions(mdp.pairs, Fraction(0), mdp.beta))
        return Instance({Q_0: start, epsilon: draw(some.open_unit(2)), delta: draw(some.open_unit(3))}, mdp)

    return drawn(build)


def with_levels() -> Instances:
    """Numbers for the arithmetic steps, in which L is log(N/delta) and s a variance."""
    return numbers(
        lambda some: {
            gamma: some.discounts(),
            s: some.closed_unit(),
            L: some.open_unit().map(lambda share: share / (1 - share)),
            n: some.sample_sizes(),
        }
    )


def extreme_levels() -> Iterator[Instance]:
    """The same at the corners, where one term of a bound outweighs the others, and at the scales between."""
    sizes = [(Fraction(1, 10**9), 10**power) for power in (0, 1, 2, 3, 4, 40)]
    sizes += [(Fraction(10**40), 10**power) for power in (0, 30, 36, 38, 40, 42, 44, 46, 48, 50, 80)]
    for (level, samples), discount, spread in product(sizes, (Fraction(1, 10**9), 1 - Fraction(1, 10**3)), (0, 1)):
        yield Instance({gamma: discount, s: spread, L: level, n: samples})


def computed_at(instance: Instance, *found: Sides | Quantity) -> Computed:
    """The result of a numeric check. It need not list the paper's standing assumptions, which are added here."""
    return Computed(instance, found, list(_standing_assumptions(instance)))


def computed_at_levels(*found: Sides) -> Computed:
    """The check of an arithmetic step at PLAIN_LEVELS."""
    instance = Instance(dict(zip((gamma, s, L, n), PLAIN_LEVELS, strict=True)))
    return computed_at(instance, Sides(instance.values[L], ">", 0), *found)


def _standing_assumptions(instance: Instance) -> Iterator[Sides]:
    values = dict(instance.values)
    if instance.mdp is not None:
        values.setdefault(gamma, instance.mdp.gamma)
        yield from (Sides(0, "<=", instance.mdp.rewards), Sides(instance.mdp.rewards, "<=", 1))
        if Q_0 in values:
            yield from (Sides(0, "<=", values[Q_0]), Sides(values[Q_0], "<=", instance.mdp.beta))
    for name in (gamma, epsilon, delta):
        if name in values:
            yield from (Sides(0, "<", values[name]), Sides(values[name], "<", 1))
    for name, least in ((n, 1), (k, 0)):
        if name in values:
            yield Sides(values[name], ">=", least)
