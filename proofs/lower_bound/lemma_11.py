"""Lemma 11, equation (17). It fails on the printed class, and holds once each loop has its own probability."""

from typing import Any

from proofs.prelude import *
from numeric.exact.minimax import two_point_error
from proofs.arguments.hypercube import (
    HYPERCUBE,
    apart,
    errs_somewhere,
    hypercube_bound_unsure,
    p_0,
    p_1,
    price,
    values_apart,
    within_budget,
)
from proofs.definitions.hard_class import GAMMA_0, T, hard_class, paper_alpha, paper_p, too_few
from proofs.definitions.lower_bounds import lower_bound
from proofs.instances.hard_class import (
    LEAST_GAMMA,
    Draw,
    budget_below,
    each_loop,
    halfway_test,
    paper_models,
    paper_range,
    reliable_test,
    some_size,
)
from proofs.lower_bound import choice_of_p, pooling
from qvi_engine.evaluation import values
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.statements.notation import as_written

claim = Claim(
    "lemma-11",
    "Too few samples in all, on the printed class",
    place="Section 4.2, Lemma 11, (17)",
    section="lower bound",
    main=True,
    rests_on=["eq-16", "pigeonhole", "conditional-independence", "some-pair-errs"],
    expected=("refuted", "gap"),
    reading=r"Read literally, its assumption (16) never holds. The conclusion (17) is audited as the paper uses it, "
    r"with $\delta$ written for $\delta'$. At the witness, the assumption holds as the paper uses it: on so few "
    r"draws every test errs more often than $12\delta/N$.",
    finding="All loops share one $p_M$, so the draws from one loop serve for all and the factor $N$ is lost. "
    + pooling.CREDIT,
    example=lambda: pooling.eighty_draws().instance,
)


def _threshold() -> Expr:
    return N / 6 * too_few(12 * delta / N)


@claim.statement
def statement() -> Statement:
    return pooling.errs_on_shared_class([epsilon <= 3, 2 * delta < 1, _threshold() > T])


claim.refutation(pooling.eighty_draws)


@claim.reading_too(r"$\alpha \le (1 - p)/2$ and $\delta < 1/N$")
def narrow_ranges() -> tuple[Statement, Witness]:
    conditions = [paper_alpha <= (1 - paper_p) / 2, delta < 1 / N, _threshold() > T]
    return pooling.errs_on_shared_class(conditions), pooling.eighty_draws()


@claim.check
def the_assumption_holds_and_the_conclusion_fails() -> None:
    pooling.exact_errors()
    point = pooling.eighty_draws().instance
    value = Evaluator(point)
    with as_written():
        chance = value(12 * delta / N)
        draws = int(values.rounded_down(value(too_few(12 * delta / N))))
    least_error = two_point_error(draws, *paper_models(value(gamma), value(epsilon)))
    require(least_error > chance, "at one pair, every test on that many draws errs more often than 12 delta/N")


claim.search(pooling.pooled_tests)

_ACCURACY = Fraction(1, 32)


def _at_least_gamma(chance: Fraction, draws: int | None = None) -> Instance:
    models = paper_models(LEAST_GAMMA, _ACCURACY)
    test = reliable_test(*models, chance) if draws is None else halfway_test(*models, draws)
    return each_loop(LEAST_GAMMA, _ACCURACY, chance, test)


repair = Claim(
    "lemma-11-repaired",
    "Too few samples in all, when each loop has its own $p$",
    place="Section 4.2, Lemma 11, (17)",
    section="lower bound",
    kind="repair",
    replaces=["lemma-11", "conditional-independence"],
    expected=("proved", None),
    reading=r"Each loop stays with the paper's $p$ or $p + \alpha$, as the set $u$ says. The algorithm may be adaptive "
    r"and randomised, and $T$ bounds its mean number of draws.",
    example=lambda: _at_least_gamma(Fraction(1, 1000), draws=4),
    search_budget=15,
)


def _below(threshold: Expr) -> Statement:
    models = paper_p, paper_p + paper_alpha
    ranges = [gamma >= GAMMA_0, epsilon > 0, epsilon <= 3 * gamma * beta / 64, delta > 0, 2 * delta <= 1]
    return Statement([*hard_class(), *ranges, within_budget(*models), T >= 0, threshold > T], [errs_somewhere(*models)])


@repair.statement
def repaired() -> Statement:
    return _below(_threshold())


@lemma(
    "the price of a draw, for a gap of at most half the room",
    lambda: Statement([a > 0, b > 0, 2 * b <= 1 - a], [price(a, a + b) <= b**2 / (a * (1 - a))]),
)
def _price_of_gap(proof: Proof) -> Facts:
    room = proof.step(a * (1 - a - 2 * b) + 2 * b * (1 - a - b) >= 0)
    return b**2 / (a * (1 - a) * (a + b) * (1 - a - b)) * room


@lemma(
    "the paper's two probabilities",
    lambda: Statement(
        [gamma >= GAMMA_0, gamma < 1, epsilon > 0, epsilon <= 3 * gamma * beta / 64],
        [*apart(paper_p, paper_p + paper_alpha), price(paper_p, paper_p + paper_alpha) <= 1350 * epsilon**2 / beta**3],
    ),
)
def _paper_pair(proof: Proof) -> Facts:
    _, gap, inside, _ = proof.use(choice_of_p.paper_choice)
    positive = proof.step(paper_alpha > 0, gap, proof.step((1 - gamma) ** 2 * epsilon / gamma**2 > 0))
    narrow = proof.step(2 * paper_alpha <= 1 - paper_p, (1 - gamma) ** 2 / gamma**2 * proof.hypotheses[3])
    centred = proof.step(2 * paper_p >= 1, 1 / gamma * proof.hypotheses[0])
    slack = [proof.step(power * (1 - gamma) ** 3 / gamma > 0) for power in (epsilon, epsilon**2)]
    values = proof.use(values_apart, slack, positive, narrow, inside, at={p_0: paper_p, p_1: paper_p + paper_alpha})
    cheap = proof.use(_price_of_gap, inside, positive, narrow, at={a: paper_p, b: paper_alpha})
    return positive, narrow, centred, inside, values, cheap, proof.use(choice_of_p.claim)


@repair.derivation
def repair_derivation(proof: Proof) -> Facts:
    low, high = paper_p, paper_p + paper_alpha
    *separate, cheap = proof.use(_paper_pair)
    rate = 1350 * epsilon**2 / beta**3
    proof.step(price(low, high) <= rate, cheap, why=r"the choice of $p$, and $\alpha \le (1-p)/2$")
    logs = proof.step(log(N / (72 * delta)) <= log(N / (12 * delta)))
    spent = proof.step(
        rate * T < N / 6 * log(N / (12 * delta)), rate * proof.hypotheses[-1], N * logs, why="the budget", by=by_adding
    )
    erring = proof.use(hypercube_bound_unsure, separate, T * cheap, spent, at={p_0: low, p_1: high})
    return proof.step(proof.statement.then[0], erring, why=HYPERCUBE)


@repair.control
def thirty_times_more() -> tuple[Statement, Witness]:
    return _below(30 * _threshold()), Witness(_at_least_gamma(Fraction(1, 1000)))


@repair.check
def best_test_on_one_loop() -> None:
    chance = Fraction(1, 10**6)
    draws = budget_below(lower_bound, 1, LEAST_GAMMA, _ACCURACY, chance, 8100, 72)
    best = two_point_error(draws, *paper_models(LEAST_GAMMA, _ACCURACY))
    require(draws > 10 and best > chance, "for N = 3 the best test within the budget errs too often")


@repair.search
def tests_within_budget() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        discount, accuracy = paper_range(draw, some, Fraction(1, 2))
        chains, chance = some_size(draw, some), draw(some.small_fractions()) / 100
        draws = budget_below(lower_bound, chains, discount, accuracy, chance, 8100, 72) // chains
        return each_loop(discount, accuracy, chance, halfway_test(*paper_models(discount, accuracy), draws), chains)

    return drawn(build)
