"""Equation (16): the bound for one pair, conditioned on a random number of draws. An algorithm may stop when sure."""

from math import exp
from typing import Any

from proofs.prelude import *
from numeric.exact.binomial import chance_at_most, pmf
from proofs.definitions.hard_class import (
    GAMMA_0,
    chain,
    chance_on,
    error_at,
    one_chain,
    paper_alpha,
    paper_p,
    too_few,
    visits,
)
from proofs.instances.hard_class import LEAST_GAMMA, Draw, Test, on_class, paper_models, paper_range


def _stopping(discount: Fraction, accuracy: Fraction, chance: Fraction, *rule: int) -> Instance:
    algorithm = Test(*paper_models(discount, accuracy), *rule).algorithm(discount)
    return on_class(discount, algorithm | {epsilon: accuracy, delta: chance, t: rule[0]})


claim = Claim(
    "eq-16",
    "The bound for one pair, given a random number of draws",
    place="Section 4.2, (16)",
    section="lower bound",
    rests_on=["per-pair-bound"],
    expected=("refuted", "gap"),
    reading=r"Read literally, for all models and all $t_z$, (16) never holds. It is taken as the proof of Lemma 11 "
    r"uses it: for some $M_m$, whenever $t_z < \xi(\varepsilon, \delta)$.",
    finding="An algorithm that stops early only when it is sure errs rarely, given that it has stopped early.",
    example=lambda: _stopping(LEAST_GAMMA, Fraction(1, 32), Fraction(1, 800), 17, 3, 17),
)


@claim.statement
def statement() -> Statement:
    models, stopped = (paper_p, paper_p + paper_alpha), Eq(visits(chain), t)
    given = [*one_chain(), gamma >= GAMMA_0, epsilon > 0, models[1] <= 1, delta > 0, t < too_few(delta)]
    conditional = [chance_on(m, all_of(error_at(m) > epsilon, stopped)) / chance_on(m, stopped) for m in models]
    return Statement(
        [*given, *(chance_on(m, stopped) > 0 for m in models)], [any_of(*(c > delta for c in conditional))]
    )


@claim.refutation
def stops_when_sure() -> Witness:
    story = r"Stop after 17 draws if $k = 17$ (answer $M_1$) or $k \le 3$ (answer $M_0$); otherwise draw once more."
    return Witness(claim.example(), story)


@claim.check
def conditional_errors() -> None:
    (low_few, low_all), (high_few, high_all) = (
        (chance_at_most(17, chance, 3), pmf(17, chance, 17)) for chance in paper_models(LEAST_GAMMA, Fraction(1, 32))
    )
    errors = low_all / (low_few + low_all), high_few / (high_few + high_all)
    require(errors == (Fraction(1, 835), Fraction(19636, 129159799)), "both errors are below 1/800")


@claim.search
def stopping_rules() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        discount, accuracy = paper_range(draw, some)
        draws = draw(some.counts(4, 60))
        rule = draws, draw(some.counts(0, draws // 4)), draws - draw(some.counts(0, 2))
        largest = Fraction(exp(-1350 * draws * accuracy**2 * (1 - discount) ** 3)) / 6  # the delta with t = xi
        return _stopping(discount, accuracy, largest * Fraction(99, 100), *rule)

    return drawn(build)
