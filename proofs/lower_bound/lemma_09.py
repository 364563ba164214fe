"""Lemma 9 bounds the lower tail of a binomial as if it were Gaussian. For p > 1/2 that tail is the heavier one.

The counterexample sums the tail exactly. Bernstein's extra term repairs the lemma.
"""

import math
from typing import Any

from proofs.prelude import *
from numeric.exact import binomial
from proofs.definitions.hard_class import *
from proofs.definitions.two_models import *
from proofs.instances import trials
from proofs.instances.hard_class import counted, exact, listing_draws
from proofs.lower_bound.stay_count import bernstein_for_stays, paper_level, within_bernstein

claim = Claim(
    "lemma-9",
    "The count of stays is seldom far below its mean",
    lambda: {"c1_prime": Integer(1), "c2_prime": Integer(6)},
    place="Section 4.2, Lemma 9",
    section="lower bound",
    main=True,
    rests_on=OMITTED,
    expected=("refuted", "omitted"),
    reading=r"The paper calls $k$ the sum of the rewards of $t$ draws from $y(z)$, and gives it the mean $pt$; so it "
    r"counts the draws that stay. The paper chooses $c_2' = 6$ and gives no $c_1'$. It is taken as $1$, with which "
    r"Lemma 8 is proved here. Only the product $c_1'\varepsilon^2$ enters, so the same numbers refute the lemma for "
    r"any larger $c_1'$, at a smaller $\varepsilon$. Nothing is claimed of all smaller $c_1'$, or of all $c_2'$.",
    finding=r"For $p > 1/2$ the lower tail of $k$ is the heavy one, and it exceeds the lemma's Gaussian bound. "
    r"Lemma 8 does not need the lemma.",
    example=trials.TRIAL.instance,
)


@claim.statement
def statement(c1_prime: Expr, c2_prime: Expr) -> Statement:
    likely_enough = chance_of_draws(typical(c1_prime, c2_prime)) > 1 - 2 * theta_for(c1_prime) / c2_prime
    return Statement([*two_models(), is_counting(t), p > Rational(1, 2)], [likely_enough])


# The paper's own p at gamma = 3/4, and an epsilon at which alpha is just under (1 - p)/2
_DISCOUNT, _STAYING, _ACCURACY = Fraction(3, 4), Fraction(8, 9), Fraction(7, 50)
_MOST_DRAWS = 1500
_CLEAR_EXCESS = 1.4  # the factor by which a witness's tail should exceed the bound


def _excess(count: int, level: float) -> float:
    """The tail that E_2 leaves out over exp(-level), from its first terms in floating point. It only picks a t."""
    stay, leave = float(_STAYING), float(1 - _STAYING)
    fewest = int(count * leave + math.sqrt(2 * stay * leave * count * level)) + 1
    return sum(
        math.exp(level + math.log(math.comb(count, exits)) + exits * math.log(leave) + (count - exits) * math.log(stay))
        for exits in range(fewest, min(fewest + 8, count + 1))
    )


def _tail_in_words(c1_prime: Expr, c2_prime: Expr, values: dict[Name, Any]) -> str:
    point = values | {gamma: _DISCOUNT}
    most = math.ceil(exact(p * t - gaussian_radius(tail_level(c1_prime, c2_prime)), point)) - 1
    tail = binomial.chance_at_most(values[t], _STAYING, most)
    ratio = tail / exact(2 * theta_for(c1_prime) / c2_prime, point)
    return (
        f"This is the paper's own $p$. The event fails just when at most ${most}$ draws stay, and that tail of the "
        f"binomial law is ${float(ratio):.3g}$ times what the lemma allows."
    )


@claim.refutation
def heavy_tail(c1_prime: Expr, c2_prime: Expr) -> Witness | None:
    first, second = float(exact(c1_prime)), float(exact(c2_prime))
    if first <= 0 or second < 2:
        return None
    accuracy = _ACCURACY / max(Fraction(math.sqrt(first)).limit_denominator(100), Fraction(1, 2))
    rate = first * float(exact(alpha**2 / (p * (1 - p)), {gamma: _DISCOUNT, p: _STAYING, epsilon: accuracy}))
    for count in range(1, _MOST_DRAWS):
        if _excess(count, math.log(second / 2) + rate * count) > _CLEAR_EXCESS:
            values = {p: _STAYING, epsilon: accuracy, t: count}
            story = _tail_in_words(c1_prime, c2_prime, values)
            if first >= 1:
                story += r" The gap $\alpha$ is below $(1 - p)/2$, and $\varepsilon$ meets the condition of Lemma 10."
            return Witness(listing_draws(_DISCOUNT, values), story)
    return None


@claim.reading_too(r"$c_1' = 100$, and $\varepsilon$ meets the condition of Lemma 10")
def larger_constant() -> tuple[Statement, Witness | None]:
    printed = statement(100, 6)
    conditions = [epsilon <= (1 - p) / (4 * gamma**2 * (1 - gamma * p) ** 2), alpha < (1 - p) / 2]
    return Statement([*printed.given, *conditions], printed.then), heavy_tail(100, 6)


def _computed(radius: Any, *others: Sides, strict: bool) -> Computed:
    event, chance = trials.shortfall_within(radius)
    bound = Sides(chance, ">" if strict else ">=", 1 - trials.paper_theta() / 3)
    return trials.computed_on_draws(*trials.two_models_exist(), Sides(trials.DRAWS, ">=", 1), event, bound, *others)


@claim.check
def binomial_tail() -> Computed:
    return _computed(trials.printed_radius(), Sides(trials.LOW, ">", Fraction(1, 2)), strict=True)


claim.search(lambda: drawn(counted))

repair = Claim(
    "lemma-9-repaired",
    "The count of stays, with Bernstein's extra term",
    place="Section 4.2, Lemma 9",
    section="lower bound",
    kind="repair",
    replaces=["lemma-9"],
    expected=("proved", None),
    reading=r"Here $c_1' = 1$ and $c_2' = 6$, and $p$ need not exceed $1/2$.",
    example=trials.TRIAL.instance,
)


def _likely(event: Expr) -> Statement:
    return Statement([*two_models(), is_counting(t)], [chance_of_draws(event) >= 1 - theta_for(1) / 3])


@repair.statement
def repaired() -> Statement:
    return _likely(within_bernstein(tail_level(1, 6)))


@repair.derivation
def repair_derivation(proof: Proof) -> Facts:
    """This is Bernstein's inequality, at the level of the paper's event."""
    level, _, high = paper_level(proof)
    return proof.calc(
        chance_of_draws(within_bernstein(level)),
        at_least(1 - exp(-level), proof.use(bernstein_for_stays, high, at={L: level}), why=f"by {bernstein_for_stays}"),
        equals(1 - theta_for(1) / 3, proof.use(exp_minus_log, at={a: 6 / (2 * theta_for(1))})),
        why="Therefore",
    )


@repair.control
def without_the_extra_term() -> tuple[Statement, Witness | None]:
    return _likely(typical(1, 6)), heavy_tail(1, 6)


@repair.check
def wider_tail() -> Computed:
    return _computed(trials.printed_radius() + mp.log(3 / trials.paper_theta()) / 3, strict=False)


repair.search(lambda: drawn(lambda draw, some: counted(draw, some, most=60)))
