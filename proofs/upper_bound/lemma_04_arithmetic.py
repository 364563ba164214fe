"""The arithmetic of Lemma 4's printed proof: (3) put into (7), each at the confidence delta/2.

Lemma 3 is false, so this does not prove Lemma 4. It shows that the printed constants are those that it would give.
"""

from proofs.prelude import *
from proofs.arguments.confidence import level_ratio
from proofs.definitions.upper_bounds import lemma_3_remainder, lemma_4_constants, lemma_4_terms, split_level

claim = Claim(
    "lemma-4-arithmetic",
    "Lemma 3 and Bernstein's inequality would give Lemma 4's constants",
    lemma_4_constants,
    place="Section 4.1, proof of Lemma 4",
    section="upper bound",
    expected=("proved", "valid"),
    reading=r"$L$ stands for $\log(N/\delta)$ and $s$ for an empirical variance. The left side is the bound (7), with "
    r"(3) in the place of $v^*$, and with $\delta/2$ for $\delta$ in both.",
    example=lambda: next(extreme_levels()),
)


b_v = define(
    "b_v",
    "b_v",
    lambda: lemma_3_remainder(18, 4, 6, split_level),
    means=r"the remainder of Lemma 3 at the confidence $\delta/2$",
)


def _from_bernstein() -> Expr:
    return sqrt(2 * split_level(2) * (s + b_v) / n) + 2 * gamma * beta * split_level(2) / (3 * n)


@claim.statement
def statement(**constants: Expr) -> Statement:
    factor, remainder = lemma_4_terms(**constants, level=split_level)
    return Statement(
        [between(gamma, 0, 1), s >= 0, L > 0, is_counting(n)], [_from_bernstein() <= sqrt(factor * s / n) + remainder]
    )


@claim.derivation
def derivation(proof: Proof, **constants: Expr) -> Facts:
    """Split the root of a sum into three roots. Each fits under one term on the right, and the last leaves room for
    Bernstein's linear term."""
    factor, remainder = lemma_4_terms(**constants, level=split_level)
    power_term, _ = remainder.args
    root_part, linear_part = b_v.definition.args
    rate = proof.let("rho", r"\rho", 2 * split_level(2) / n)
    bernstein_term = 2 * gamma * beta * split_level(2) / (3 * n)
    split = proof.step(
        _from_bernstein() <= sqrt(rate * s) + sqrt(rate * root_part) + sqrt(rate * linear_part) + bernstein_term,
        proof.use(root_of_sum, at={a: rate * s, b: rate * b_v}),
        proof.use(root_of_sum, at={a: rate * root_part, b: rate * linear_part}),
        why="The root is subadditive, so",
    )
    _, to_factor = level_ratio(proof, 2, constants["cpv_log"])
    first = proof.step(sqrt(rate * s) <= sqrt(factor * s / n), s / n * to_factor)

    two, from_two = level_ratio(proof, 2, constants["bpv_log"])
    six, from_six = level_ratio(proof, 6, constants["bpv_log"])
    level = split_level(constants["bpv_log"])
    fourth_power = proof.calc(
        (rate * root_part) ** 2,
        equals(72 * (gamma * beta) ** 4 * split_level(2) ** 2 * split_level(6) / n**3),
        at_most(
            constants["bpv_power"] ** 3 * (gamma * beta) ** 4 * level**3 / n**3,
            (gamma * beta) ** 4 / n**3 * product_below(proof, from_two, from_two, from_six),
        ),
        why="The first root is at most the first term on the right of the claim. The second has the fourth power",
    )
    second = from_fourth_powers(proof, sqrt(rate * root_part) <= power_term, fourth_power, why="and so")

    unit = gamma * beta**2 * level / n
    squared = gamma**2 * beta**4 / n**2 * product_below(proof, from_two, from_six)
    root_factor, linear_factor = sqrt(Rational(8 * Fraction(two) * Fraction(six))), Rational(2 * Fraction(two) / 3)
    third = proof.step(
        sqrt(rate * linear_part) <= root_factor * unit, squared, by=by_squares, why="For the third, squares show that"
    )
    last = proof.step(
        bernstein_term <= linear_factor * unit,
        gamma * beta * split_level(2) / n * proof.step(beta >= 1),
        gamma * beta**2 / n * from_two,
        why=r"and, as $\beta$ is at least $1$,",
    )
    fits = proof.step(
        root_factor + linear_factor <= constants["bpv_linear"], why="These two fit under the linear term, because"
    )
    return split, first, second, third, last, unit * fits


@claim.refutation
def one_term_dominates(**constants: Expr) -> Witness | None:
    return first_witness(claim.stated(constants), extreme_levels())


@claim.control
def just_below_the_cube_root_of_72() -> tuple[dict[str, Expr], Witness | None]:
    changes = {"bpv_power": Rational(416, 100)}
    return changes, one_term_dominates(**changes)


@claim.check
def both_radii() -> Computed:
    discount, variance, odds, samples = reals(PLAIN_LEVELS)
    horizon = 1 / (1 - discount)
    two, six = (mp.log(2) + odds) / samples, (mp.log(6) + odds) / samples
    slack = mp.sqrt(18 * discount**4 * horizon**4 * six) + 4 * discount**2 * horizon**4 * six
    deduced = mp.sqrt(2 * two * (variance + slack)) + 2 * discount * horizon * two / 3
    printed = mp.sqrt(2 * two * variance) + discount * horizon * (6 * six) ** 0.75 + 5 * discount * horizon**2 * six
    return computed_at_levels(Sides(deduced, "<=", printed), Sides(variance, ">=", 0))


claim.search(with_levels)
