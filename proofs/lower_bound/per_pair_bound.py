"""The bound for one pair that follows Lemma 8. It is false on the printed range of epsilon."""

from typing import Any

import mpmath

from proofs.prelude import *
from numeric.exact.hard_class import shared_hard_mdp
from numeric.exact.minimax import two_point_error
from numeric.exact.values import optimal_q
from proofs.definitions.hard_class import (
    GAMMA_0,
    all_draws,
    chain,
    chance_on,
    loop_draws,
    one_chain,
    p,
    paper_alpha,
    paper_p,
    visits,
)
from proofs.instances.hard_class import LEAST_GAMMA, Draw, halfway_test, on_class, paper_models, paper_range, small_test
from proofs.lower_bound import choice_of_p, epsilon_range, lemma_08
from proofs.lower_bound.lemma_08 import errs

claim = Claim(
    "per-pair-bound",
    r"The chance of an error at one pair, for $\varepsilon$ up to 3",
    place="Section 4.2, after Lemma 8",
    section="lower bound",
    rests_on=["lemma-8", "choice-of-p", "epsilon-range"],
    expected=("refuted", "gap"),
    reading=r"$T_z$ is a fixed $t$, and $M_1$ counts only where it exists.",
    finding=r"At $\gamma = 0.4$ every value of the class lies in $[2/5, 2/3]$, so no estimate from there errs by $3$.",
    example=small_test,
)


def _rare(c1: Expr) -> Expr:
    return exp(-c1 * t * epsilon**2 / (6 * beta**3)) / 6


def _printed(other_errs: Expr) -> Statement:
    fixed = Eq(chance_on(paper_p, all_of(Eq(visits(chain), t), Eq(all_draws, t))), 1)
    given = [*one_chain(), gamma >= GAMMA_0, epsilon > 0, epsilon <= 3, is_counting(t), fixed]
    return Statement(given, [any_of(errs(paper_p, _rare(8100)), other_errs)])


@claim.statement
def statement() -> Statement:
    return _printed(all_of(paper_p + paper_alpha <= 1, errs(paper_p + paper_alpha, _rare(8100))))


def _tested(discount: Fraction, accuracy: Fraction, draws: int) -> Instance:
    low, high = paper_models(discount, accuracy)
    algorithm = halfway_test(low, min(high, Fraction(1)), draws).algorithm(discount)
    return on_class(discount, algorithm | {epsilon: accuracy, t: draws})


@claim.refutation
def too_coarse() -> Witness:
    return Witness(_tested(LEAST_GAMMA, Fraction(3), 1), "After one draw the estimate is never wrong.")


@claim.reading_too(r"$p + \alpha$ is capped at 1")
def capped() -> tuple[Statement, Witness]:
    return _printed(errs(Min(1, paper_p + paper_alpha), _rare(8100))), too_coarse()


@claim.check
def values_are_close() -> None:
    ends = [optimal_q(shared_hard_mdp(LEAST_GAMMA, Fraction(chance)))[0] for chance in (0, 1)]
    require(ends == [Fraction(2, 5), Fraction(2, 3)], "the values of the class range from 2/5 to 2/3")


@claim.search
def printed_range() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        return _tested(draw(some.discounts(LEAST_GAMMA)), 3 * draw(some.open_unit(3)), draw(some.counts(1, 30)))

    return drawn(build)


repair = Claim(
    "per-pair-bound-repaired",
    r"The chance of an error at one pair, for $\varepsilon \le 3\gamma\beta/32$",
    lambda: {"c1": Integer(8100)},
    place="Section 4.2, after Lemma 8, and (16)",
    section="lower bound",
    kind="repair",
    replaces=["per-pair-bound", "eq-16"],
    expected=("proved", None),
    reading=r"A random $T_z$ enters through its mean, and is not conditioned on.",
    example=small_test,
)


@repair.statement
def repaired(c1: Expr) -> Statement:
    high = paper_p + paper_alpha
    return Statement(
        [*one_chain(), gamma >= GAMMA_0, epsilon > 0, epsilon <= 3 * gamma * beta / 32, t > 0, loop_draws(high) <= t],
        [any_of(errs(paper_p, _rare(c1)), errs(high, _rare(c1)))],
    )


@repair.derivation
def repair_derivation(proof: Proof, c1: Expr) -> Facts:
    high, weaker = paper_p + paper_alpha, exp(-choice_of_p.exponent() * t) / 6
    exists = proof.step(high <= 1, proof.apply(proof.use(epsilon_range.repair)[0]), why=r"the range of $\varepsilon$")
    inside, exponent = proof.use(choice_of_p.claim, c1=c1)
    either = proof.step(
        any_of(errs(paper_p, weaker), errs(high, weaker)),
        proof.use(lemma_08.claim, exists, inside, at={p: paper_p}),
        why="Lemma 8",
    )
    smaller = proof.step(_rare(c1).args[0] <= weaker.args[0], t * exponent, why="the choice of $p$")
    branches = []
    for staying in (paper_p, high):
        with proof.suppose(errs(staying, weaker)) as often:
            branches.append(proof.step(errs(staying, _rare(c1)), often, smaller))
    return proof.cases(proof.statement.then[0], *branches, because=either)


repair.control(lambda: {"c1": Integer(100)})


@repair.check
def best_tests() -> None:
    for discount, accuracy, count in ((LEAST_GAMMA, Fraction(1, 16), 9), (Fraction(9, 10), Fraction(1, 2), 300)):
        rare = mpmath.exp(-float(1350 * count * accuracy**2 * (1 - discount) ** 3)) / 6
        require(
            bool(float(two_point_error(count, *paper_models(discount, accuracy))) > rare), "the best test errs more"
        )


@repair.search
def repaired_range() -> Instances:
    return drawn(lambda draw, some: _tested(*paper_range(draw, some), draw(some.counts(1, 60))))
