"""The arithmetic of Lemma 7's printed proof: from the constants of Lemmas 4 and 6 to those of (13)."""

from proofs.prelude import *
from proofs.arguments.confidence import level_ratio
from proofs.definitions.upper_bounds import (
    deduced_error,
    lemma_4_constants,
    lemma_4_terms,
    lemma_7_constants,
    lemma_7_error,
    split_level,
)

claim = Claim(
    "lemma-7-arithmetic",
    "Lemmas 4 and 6 give Lemma 7's constants",
    lemma_7_constants,
    place="Section 4.1, proof of Lemma 7",
    section="upper bound",
    expected=("proved", "valid"),
    reading=r"$L$ stands for $\log(N/\delta)$. The left side is the bound of [[lemma-7-deduction]], with the $c_{pv}$ "
    "and $b_{pv}$ of Lemma 4.",
    example=lambda: next(extreme_levels()),
)


def _deduced() -> Expr:
    return deduced_error(*lemma_4_terms(**lemma_4_constants(), level=split_level))


@claim.statement
def statement(**constants: Expr) -> Statement:
    printed = lemma_7_error(**constants, level=split_level)
    return Statement([between(gamma, 0, 1), L > 0, is_counting(n)], [_deduced() <= printed])


@claim.derivation
def derivation(proof: Proof, c7_root: Expr, c7_root_log: Expr, c7_power: Expr, c7_linear: Expr, c7_log: Expr) -> Facts:
    """Each side has three terms. Compare them one by one."""
    ratio, from_two = level_ratio(proof, 2, c7_root_log)
    needed = 8 * log(2) ** 2 if ratio == 1 else 8 * ratio * log(2) ** 2
    constant = proof.step(needed <= c7_root, why="Under the root, the constants compare as")
    first = proof.step(
        2 * log(2) * beta ** Rational(3, 2) * sqrt(2 * split_level(2) / n)
        <= sqrt(c7_root * beta**3 * split_level(c7_root_log) / n),
        log(2) ** 2 * beta**3 / n * from_two,
        beta**3 * split_level(c7_root_log) / n * constant,
        why="so the first terms have",
        by=by_squares,
    )

    _, from_six = level_ratio(proof, 6, c7_log)
    old_rate, new_rate = split_level(6) / n, split_level(c7_log) / n
    power, third = Rational(3, 4), Rational(4, 3)
    powers = proof.step((6 * old_rate) ** power <= (c7_power * new_rate) ** power, 1 / n * from_six)
    second = proof.step(
        beta * (6 * (gamma * beta) ** third * old_rate) ** power
        <= (c7_power * (gamma * beta**2) ** third * new_rate) ** power,
        beta * proof.use(three_quarters, at={a: gamma * beta, b: old_rate, c: 6}),
        proof.use(three_quarters, at={a: gamma * beta**2, b: new_rate, c: c7_power}),
        gamma * beta**2 * powers,
        why=r"Under the power $3/4$, the factor $\beta$ becomes $\beta^{4/3}$. So the second terms have",
    )
    linear = proof.step(5 * old_rate <= c7_linear * new_rate, 1 / n * from_six)
    return proof.say("The linear terms compare in the same way.", first, second, gamma * beta**3 * linear)


@claim.refutation
def one_term_dominates(**constants: Expr) -> Witness | None:
    return first_witness(claim.stated(constants), extreme_levels())


@claim.control
def just_below_eight_log_two_squared() -> tuple[dict[str, Expr], Witness | None]:
    changes = {"c7_root": Rational(384, 100)}
    return changes, one_term_dominates(**changes)


@claim.check
def both_bounds() -> Computed:
    discount, _, odds, samples = reals(PLAIN_LEVELS)
    horizon = 1 / (1 - discount)
    two, four, six, twelve = ((mp.log(events) + odds) / samples for events in (2, 4, 6, 12))
    b_pv = discount * horizon * (6 * six) ** 0.75 + 5 * discount * horizon**2 * six
    deduced = 2 * mp.log(2) * horizon**1.5 * mp.sqrt(2 * two) + horizon * b_pv
    lower_order = discount * horizon**2 * (6 * twelve) ** 0.75 + 5 * discount * horizon**3 * twelve
    return computed_at_levels(Sides(deduced, "<=", mp.sqrt(17 * horizon**3 * four) + lower_order))


claim.search(with_levels)
