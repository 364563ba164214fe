"""On the printed class all loops share one probability, so the draws from one loop serve for all."""

from typing import Any

from proofs.prelude import *
from numeric.exact.binomial import chance_at_least, chance_at_most
from proofs.definitions.hard_class import GAMMA_0, T, all_draws, chance_on, error, hard_class, paper_alpha, paper_p
from proofs.definitions.lower_bounds import lower_bound
from proofs.instances.hard_class import (
    LEAST_GAMMA,
    Draw,
    Test,
    budget_below,
    halfway_test,
    on_class,
    paper_models,
    paper_range,
)

CREDIT = "The Lean development LeanMachineLearning/LMLExplore reports this flaw too."


def errs_on_shared_class(conditions: list[Expr]) -> Statement:
    """Under the conditions, an algorithm that never draws more than T times errs on M_0 or on M_1."""
    models = paper_p, paper_p + paper_alpha
    budgets = [Eq(chance_on(m, all_draws <= T), 1) for m in models]
    return Statement(
        [*hard_class(), gamma >= GAMMA_0, epsilon > 0, models[1] <= 1, delta > 0, *conditions, *budgets],
        [any_of(*(chance_on(m, error(m) > epsilon) > delta for m in models))],
    )


def pooled(discount: Fraction, accuracy: Fraction, chance: Fraction, test: Test, chains: int = 24) -> Instance:
    algorithm = test.algorithm(discount, chains, pooled=True)
    return on_class(discount, algorithm | {epsilon: accuracy, delta: chance, T: test.draws}, chains, actions=chains)


def eighty_draws() -> Witness:
    accuracy = Fraction(1, 32)
    test = Test(*paper_models(LEAST_GAMMA, accuracy), 80, 50, 51)
    story = (
        r"With $N = 72$, draw $80$ times from one loop and answer $M_1$ if $k \ge 51$. The errors have chances "
        r"$0.009158$ and $0.008940$, while the paper demands more than $194$ draws."
    )
    return Witness(pooled(LEAST_GAMMA, accuracy, Fraction(1, 100), test), story)


def exact_errors() -> None:
    low, high = paper_models(LEAST_GAMMA, Fraction(1, 32))
    errors = [round(float(tail), 6) for tail in (chance_at_least(80, low, 51), chance_at_most(80, high, 50))]
    require(errors == [0.009158, 0.008940], "both errors are below 1/100")
    needed = lower_bound(72, GAMMA_0, Fraction(1, 32), Fraction(1, 100), 8100, 72)
    require(bool(194 < needed < 195), "the paper demands more than 194 draws")


def pooled_tests() -> Instances:
    """Any size of class, with the largest budget that the paper calls too small."""

    def build(draw: Draw, some: Any) -> Instance:
        discount, accuracy = paper_range(draw, some, Fraction(1, 2))
        chains = draw(some.counts(1, 30))
        chance = draw(some.open_unit(3)) / (3 * chains)
        draws = budget_below(lower_bound, chains, discount, accuracy, chance, 8100, 72, most=600)
        return pooled(discount, accuracy, chance, halfway_test(*paper_models(discount, accuracy), draws), chains)

    return drawn(build)
