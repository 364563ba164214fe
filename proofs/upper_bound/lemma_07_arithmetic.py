"""The arithmetic of Lemma 7's printed proof: from the constants of Lemmas 4 and 6 to those of (13)."""

from proofs.prelude import *
from proofs.arguments.confidence import level_ratio
from proofs.definitions.upper_bounds import (
    lemma_4_constants,
    lemma_4_terms,
    lemma_7_constants,
    lemma_7_error,
    split_level,
)
from proofs.upper_bound.lemma_07_deduction import deduced_error

claim = Claim(
    "lemma-7-arithmetic",
    "Lemmas 4 and 6 give Lemma 7's constants",
    lemma_7_constants,
    place="Section 4.1, proof of Lemma 7",
    section="upper bound",
    expected=("proved", "valid"),
    reading=r"$L$ stands for $\log(N/\delta)$.",
    example=lambda: next(extreme_levels()),
)


@claim.statement
def statement(**constants: Expr) -> Statement:
    deduced = deduced_error(*lemma_4_terms(**lemma_4_constants(), level=split_level))
    return Statement(
        [between(gamma, 0, 1), L > 0, is_counting(n)], [deduced <= lemma_7_error(**constants, level=split_level)]
    )


@claim.derivation
def derivation(proof: Proof, c7_root: Expr, c7_root_log: Expr, c7_power: Expr, c7_linear: Expr, c7_log: Expr) -> Facts:
    (ratio, from_two), (_, from_six) = level_ratio(proof, 2, c7_root_log), level_ratio(proof, 6, c7_log)
    constant = proof.step(8 * log(2) ** 2 * ratio <= c7_root, why="the constant under the root")
    facts = log(2) ** 2 * beta**3 / n * from_two, beta**3 * split_level(c7_root_log) / n * constant
    main = 2 * log(2) * beta ** Rational(3, 2) * sqrt(2 * split_level(2) / n)
    first = proof.step(
        main <= sqrt(c7_root * beta**3 * split_level(c7_root_log) / n), facts, why="squares", by=by_squares
    )

    rates = split_level(6) / n, split_level(c7_log) / n
    powers = proof.step(
        (6 * rates[0]) ** Rational(3, 4) <= (c7_power * rates[1]) ** Rational(3, 4),
        1 / n * from_six,
        why="the middle terms",
    )
    before = proof.use(three_quarters, at={a: gamma * beta, b: rates[0], c: 6})
    after = proof.use(three_quarters, at={a: gamma * beta**2, b: rates[1], c: c7_power})
    linear = proof.step(5 * rates[0] <= c7_linear * rates[1], 1 / n * from_six, why="the linear terms")
    return first, gamma * beta**2 * powers, beta * before, after, gamma * beta**3 * linear


@claim.refutation
def one_term_dominates(**constants: Expr) -> Witness | None:
    return first_witness(claim.stated(constants), extreme_levels())


@claim.control
def just_below_eight_log_two_squared() -> tuple[dict[str, Expr], Witness | None]:
    changes = {"c7_root": Rational(384, 100)}
    return changes, one_term_dominates(**changes)


@claim.check
def the_leading_constant() -> None:
    require(bool(3.84 < 2 * (2 * mp.log(2)) ** 2 <= 17), "2 (2 log 2)^2 lies between 3.84 and 17")


claim.search(with_levels)
