"""Equation (16): the bound for one pair, conditioned on a random number of draws.

Lemma 11 assumes it, and the proof of Theorem 2 takes it for granted. An algorithm that stops early only when it is
sure breaks it. Without the conditioning it is true.
"""

import math
from typing import Any

from proofs.prelude import *
from proofs.definitions.hard_class import *
from proofs.definitions.two_models import *
from proofs.instances.hard_class import HALF, Draw, Test, exact, halfway_test, on_class, paper_models, paper_range
from proofs.instances.trials import DRAWS, FAILURE, HIGH, LOW, TRIAL, in_printed_ranges, paper_xi
from proofs.lower_bound import per_pair_bound


def _point(discount: Fraction, accuracy: Fraction, chance: Fraction, test: Test) -> Instance:
    return on_class(discount, test.algorithm(discount) | {epsilon: accuracy, delta: chance, t: test.draws})


def _stops_when_sure() -> Instance:
    discount, accuracy = Fraction(4, 9), Fraction(1, 40)
    test = Test(*paper_models(discount, accuracy), draws=25, most_low=6, least_high=25)
    return _point(discount, accuracy, Fraction(1, 300), test)


claim = Claim(
    "eq-16",
    "The bound for one pair, given a random number of draws",
    place="Section 4.2, (16)",
    section="lower bound",
    rests_on=["per-pair-bound"],
    expected=("refuted", "gap"),
    reading=r"Lemma 11 assumes (16), with a footnote that $T_z$ may be random, and the proof of Theorem 2 applies that "
    r"lemma; so the paper needs (16) to be true. As printed it limits neither the model nor $t_z$, and then it never "
    r"holds. It is taken with the limits of the sentence before it: on $M_0$ or on $M_1$, and for "
    r"$t_z < \xi(\varepsilon, \delta)$.",
    finding="An algorithm that stops early only when it is sure errs rarely, given that it has stopped early. Without "
    "the conditioning the bound is true.",
    example=_stops_when_sure,
)


@claim.statement
def statement() -> Statement:
    stopped = Eq(visits(chain), t)
    possible = [chance_on(staying, stopped) > 0 for staying in both_models()]
    often = [chance_given(staying, error_at(staying) > epsilon, stopped) > delta for staying in both_models()]
    given = [*one_chain(), *printed_ranges(), between(delta, 0, 1), is_counting(t), t < too_few(delta)]
    return Statement([*given, *possible], [any_of(*often)])


@claim.refutation
def stops_when_sure() -> Witness:
    story = (
        "Draw $25$ times from the loop. If all the draws stay, stop and answer with the values of $M_1$; if at most "
        "$6$ do, with those of $M_0$. Otherwise draw once more, and answer $M_1$ if that draw stays. To stop at $25$ "
        "is rare, but (16) conditions on it."
    )
    return Witness(_stops_when_sure(), story)


@claim.check
def conditional_errors() -> Computed:
    return TRIAL.computed(
        *in_printed_ranges(),
        Sides(DRAWS, ">=", 1),
        Sides(DRAWS, "<", paper_xi(FAILURE)),
        Sides(DRAWS, "==", DRAWS),
        *(Sides(TRIAL.stops_at_once(staying), ">", 0) for staying in (LOW, HIGH)),
        *(TRIAL.error_at_entry(staying) for staying in (LOW, HIGH)),
        Sides(TRIAL.says_high_at_once(LOW) / TRIAL.stops_at_once(LOW), ">", FAILURE),
        Sides(TRIAL.says_low_at_once(HIGH) / TRIAL.stops_at_once(HIGH), ">", FAILURE),
    )


@claim.search
def stopping_rules() -> Instances:
    """Rules that stop at the two extremes of the count, with a delta for which the draws are just too few."""

    def build(draw: Draw, some: Any) -> Instance:
        discount = Fraction(draw(some.counts(40, 50)), 100)
        accuracy = Fraction(draw(some.counts(10, 30)), 1000)
        count = draw(some.counts(20, 60))
        test = Test(*paper_models(discount, accuracy), count, count * draw(some.counts(15, 35)) // 100, count)
        largest = math.exp(-1350 * count * accuracy**2 * (1 - discount) ** 3) / 6
        return _point(discount, accuracy, Fraction(1, math.ceil(1.001 / largest)), test)

    return drawn(build)


def _threshold_test(discount: Fraction, accuracy: Fraction, chance: Fraction, count: int) -> Instance:
    return _point(discount, accuracy, chance, halfway_test(*paper_models(discount, accuracy), count))


repair = Claim(
    "eq-16-repaired",
    r"Up to $\xi(\varepsilon, \delta)$ draws leave an error of chance above $\delta$",
    place="Section 4.2, (16) and the sentence before it",
    section="lower bound",
    kind="repair",
    replaces=["eq-16"],
    expected=("proved", None),
    reading="The number of draws may be fixed, or random. It enters through its mean, and is not conditioned on.",
    example=lambda: _threshold_test(HALF, Fraction(3, 80), Fraction(1, 100), 11),
)


def _errs_within(budget: Expr) -> Statement:
    ranges = [*per_pair_bound.where_both_exist(), between(delta, 0, Rational(1, 6))]
    return Statement([*one_chain(), *ranges, budget], [errs_on_either(delta)])


@repair.statement
def repaired() -> Statement:
    return _errs_within(few_draws(delta))


@repair.derivation
def repair_derivation(proof: Proof) -> Facts:
    r"""The threshold is the number of draws at which the bound for one pair equals $\delta$."""
    odds = 1 / (6 * delta)
    above_one = proof.step(odds > 1, 1 / delta * proof.given(delta < Rational(1, 6)))
    proof.note(proof.step(log(odds) > 0, proof.step(log(1) < log(odds), above_one), proof.step(Eq(log(1), 0))))
    positive = proof.step(too_few(delta) > 0, why=r"As $\delta$ is below $1/6$,")
    bound = per_pair_bound.rare(8100, too_few(delta))
    either = proof.step(
        errs_on_either(bound),
        proof.use(per_pair_bound.repair, positive, proof.given(few_draws(delta)), at={t: too_few(delta)}),
        why=f"So {per_pair_bound.repair} applies with that many draws:",
    )
    exponents = proof.step(Eq(exp(-8100 * too_few(delta) * epsilon**2 / (6 * beta**3)), exp(-log(odds))))
    value = proof.calc(
        bound,
        equals(exp(-log(odds)) / 6, exponents, why="by definition"),
        equals(delta, proof.use(exp_minus_log, at={a: odds})),
        why="Here",
    )
    return per_pair_bound.errs_more_often(proof, either, bound, delta, value)


@repair.control
def many_times_more() -> tuple[Statement, Witness]:
    longer = _errs_within(loop_draws(paper_p + paper_alpha) <= 25 * too_few(delta))
    return longer, Witness(_threshold_test(HALF, Fraction(3, 80), Fraction(1, 100), 280))


@repair.check
def one_adaptive_test() -> Computed:
    return TRIAL.computed(
        *per_pair_bound.in_repaired_ranges(),
        Sides(FAILURE, "<", Fraction(1, 6)),
        Sides(TRIAL.mean_draws(HIGH), "<=", paper_xi(FAILURE)),
        *TRIAL.errs_on_either(FAILURE),
    )


@repair.search
def longest_tests() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        discount, accuracy = paper_range(draw, some)
        chance = draw(some.open_unit()) / 6
        most = exact(too_few(delta), {gamma: discount, epsilon: accuracy, delta: chance})
        return _threshold_test(discount, accuracy, chance, min(math.floor(most), 200))

    return drawn(build)
