"""On the printed class all loops share one probability, so a test on the draws from one loop serves for all."""

from fractions import Fraction
from typing import Any

from proofs.definitions.hard_class import T
from proofs.definitions.lower_bounds import lower_bound
from proofs.definitions.symbols import delta, epsilon
from proofs.instances.hard_class import (
    HALF,
    Draw,
    Test,
    budget_below,
    halfway_test,
    on_class,
    paper_models,
    paper_range,
)
from qvi_engine.evaluation.semantics import Instance

CREDIT = "The Lean development LeanMachineLearning/LMLExplore reports this flaw too."
STORY = (
    r"One start state has $30$ actions, each with its own chain. The loops stay with probability $2/3$ in "
    r"$M_0$ and $4/5$ in $M_1$. Draw $250$ times from one loop. If at least $185$ draws stay, answer with the values "
    r"of $M_1$ at every pair, and otherwise with those of $M_0$. Each chance of an error is a binomial tail."
)


def _pooled(discount: Fraction, accuracy: Fraction, chance: Fraction, test: Test, chains: int) -> Instance:
    algorithm = test.algorithm(discount, chains, pooled=True)
    return on_class(discount, algorithm | {epsilon: accuracy, delta: chance, T: test.draws}, chains, actions=chains)


def one_loop_for_all() -> Instance:
    """The point of STORY. It lies inside every range of the paper: p > 1/2, alpha < (1 - p)/2 and delta < 1/N."""
    accuracy = Fraction(3, 80)
    test = Test(*paper_models(HALF, accuracy), draws=250, most_low=184, least_high=185)
    return _pooled(HALF, accuracy, Fraction(1, 100), test, chains=30)


def any_pooled_test(draw: Draw, some: Any) -> Instance:
    """Any size of class, with the largest budget that the paper calls too small."""
    discount, accuracy = paper_range(draw, some, Fraction(1, 2))
    chains = draw(some.counts(1, 30))
    chance = draw(some.open_unit(3)) / (3 * chains)
    draws = budget_below(lower_bound, chains, discount, accuracy, chance, 8100, 72, most=600)
    return _pooled(discount, accuracy, chance, halfway_test(*paper_models(discount, accuracy), draws), chains)
