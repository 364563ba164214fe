"""Concrete hard MDPs and algorithms, for the witnesses, examples and searches of Section 4.2."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, sqrt
from typing import Any

from sympy import Rational

from numeric.exact import hard_class
from numeric.exact.algorithms import Batch, Batched, Run
from proofs.definitions.hard_class import A, chain, entry, estimate, loop, onward, p
from proofs.definitions.symbols import epsilon, t
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import rational_ends
from qvi_engine.statements.notation import Expr, Name, as_written

Draw = Callable[..., Any]
HALF, LEAST_GAMMA = Fraction(1, 2), Fraction(2, 5)


def on_class(discount: Fraction, values: dict[Name, Any], chains: int = 1, actions: int = 1) -> Instance:
    """The paper's M_0 with N = 3 `chains`. A statement takes its states and pairs, and builds its own models."""
    mdp = hard_class.hard_mdp(discount, [values.get(p, HALF)] * chains, actions)
    exits = (max(successors) for _, _, successors in hard_class.hard_pairs([HALF] * chains, actions))
    graph = {loop: tuple(reward == 1 for reward in mdp.rewards), onward: tuple(exits), entry: 0, chain: chains}
    return Instance(graph | values, mdp)


def rational_ends_of(expression: Expr, values: dict[Name, Any] | None = None) -> tuple[Fraction, Fraction]:
    return rational_ends(Evaluator(Instance(values or {}))(expression))


def exact(expression: Expr, values: dict[Name, Any] | None = None) -> Fraction:
    """Its value, or a rational just below an irrational one."""
    return rational_ends_of(expression, values)[0]


@dataclass(frozen=True)
class Test:
    """Draw from a loop, and answer `low` up to `most_low` stays and `high` from `least_high` on.

    Between the two, one more draw decides.
    """

    low: Fraction
    high: Fraction
    draws: int
    most_low: int
    least_high: int

    def says_high(self, stays: int) -> bool | None:
        if self.most_low < stays < self.least_high:
            return None
        return stays > self.most_low

    def algorithm(self, discount: Fraction, chains: int = 1, pooled: bool = False) -> dict[Name, Any]:
        """Test each loop in turn or, if `pooled`, the first for all. The estimate is Q* of the answers."""

        def answers(run: Run) -> list[Fraction]:
            return [self.high if step.kept else self.low for step in run if step.kept is not None]

        def plan(run: Run) -> Batch | None:
            done = len(answers(run))
            if done == (1 if pooled else chains):
                return None
            undecided = run and run[-1].kept is None
            return Batch(chains + done, 1, bool) if undecided else Batch(chains + done, self.draws, self.says_high)

        return {
            p: self.low,
            A: Batched(plan),
            estimate: lambda run: closed_values(discount, answers(run) * (chains if pooled else 1)),
        }


def closed_values(discount: Fraction, staying: Sequence[Fraction]) -> tuple[Fraction, ...]:
    loops = [1 / (1 - discount * chance) for chance in staying]
    return (*(discount * value for value in loops), *loops, *(Fraction(0) for _ in loops))


def halfway_test(low: Fraction, high: Fraction, draws: int, undecided: int = 0) -> Test:
    """Its threshold lies equally many standard deviations from both means."""
    below, above = (sqrt(chance * (1 - chance)) + 1e-9 for chance in (low, high))
    most_low = min(int(draws * (low * above + high * below) / (below + above)), draws - 1)
    return Test(low, high, draws, most_low, most_low + 1 + undecided)


def paper_models(discount: Fraction, accuracy: Fraction) -> tuple[Fraction, Fraction]:
    """The paper's p and p + alpha."""
    low = hard_class.paper_p(discount)
    return low, low + hard_class.paper_alpha(discount, low, accuracy)


def paper_range(draw: Draw, some: Any, share: Fraction = Fraction(1)) -> tuple[Fraction, Fraction]:
    """A gamma >= 0.4, and an epsilon at which alpha is at most this share of 1 - p."""
    discount = draw(some.discounts(LEAST_GAMMA))
    return discount, share * (draw(some.closed_unit(2)) or 1) * 3 * discount / (32 * (1 - discount))


def any_two_models(draw: Draw, some: Any, low: Fraction | None = None) -> tuple[Fraction, Fraction, dict[Name, Any]]:
    """Gamma, p + alpha, and values of p and epsilon for which 0 < p < p + alpha <= 1."""
    discount = draw(some.open_unit(3))
    low = low or draw(some.open_unit(3))
    gap = (1 - low) * (draw(some.closed_unit(2)) or 1)
    return discount, low + gap, {p: low, epsilon: gap / hard_class.paper_alpha(discount, low, Fraction(1))}


def any_test(draw: Draw, some: Any, cautious: bool = False) -> Instance:
    """Two models, and a test between them that may be adaptive, with at most t draws. A `cautious` one favours M_0."""
    discount, high, values = any_two_models(draw, some)
    draws = draw(some.counts(1, 60))
    undecided = draw(some.counts(0, 2))
    test = halfway_test(values[p], high, draws, undecided)
    if cautious:
        most_low = draws - draw(some.counts(0, draws - test.most_low))
        test = replace(test, most_low=most_low, least_high=most_low + 1 + undecided)
    most_draws = draws + 1 if undecided else draws
    return on_class(discount, values | test.algorithm(discount) | {t: most_draws})


def listing_draws(discount: Fraction, values: dict[Name, Any]) -> Instance:
    """One chain, at which every count of stays among the t draws is listed."""
    return replace(on_class(discount, values), max_outcomes=values[t] + 1)


def counted(draw: Draw, some: Any, most: int = 200) -> Instance:
    """Two models with p > 1/2, in which t draws are expected to leave a few times."""
    count = draw(some.counts(3, most))
    exits = draw(some.counts(1, (count + 3) // 6))
    discount, _, values = any_two_models(draw, some, 1 - Fraction(exits, count))
    return listing_draws(discount, values | {t: count})


def budget_below(bound: Callable[..., Expr], chains: int, *numbers: Fraction | int, most: int = 200) -> int:
    """The largest whole number below `bound(N, *numbers)`, kept between 0 and `most`."""
    with as_written():
        written = bound(*map(Rational, (3 * chains, *numbers)))
    return max(0, min(ceil(exact(written)) - 1, most))
