"""The arithmetic of Lemma 4's printed proof: (3) put into (7), each at the confidence delta/2."""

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
    reading=r"$L$ stands for $\log(N/\delta)$ and $s$ for an empirical variance.",
    example=lambda: next(extreme_levels()),
)


def _variance_slack() -> Expr:
    return lemma_3_remainder(18, 4, 6, split_level)


@claim.statement
def statement(**constants: Expr) -> Statement:
    factor, remainder = lemma_4_terms(**constants, level=split_level)
    bernstein = sqrt(2 * split_level(2) * (s + _variance_slack()) / n) + 2 * gamma * beta * split_level(2) / (3 * n)
    return Statement(
        [between(gamma, 0, 1), s >= 0, L > 0, is_counting(n)], [bernstein <= sqrt(factor * s / n) + remainder]
    )


@claim.derivation
def derivation(proof: Proof, **constants: Expr) -> Facts:
    factor, remainder = lemma_4_terms(**constants, level=split_level)
    (root, linear), rate = _variance_slack().args, 2 * split_level(2) / n
    splits = [proof.use(root_of_sum, at={a: rate * u, b: rate * v}) for u, v in ((s, root + linear), (root, linear))]
    main = proof.step(
        sqrt(rate * s) <= sqrt(factor * s / n),
        s / n * level_ratio(proof, 2, constants["cpv_log"])[1],
        why="the variance term",
    )

    (two, from_two), (six, from_six) = (level_ratio(proof, events, constants["bpv_log"]) for events in (2, 6))
    cubed = (gamma * beta) ** 4 / n**3 * product_below(proof, from_two, from_two, from_six)
    power = from_fourth_powers(proof, sqrt(rate * root) <= remainder.args[0], cubed, why="fourth powers")

    unit = gamma * beta**2 * split_level(constants["bpv_log"]) / n
    squared = gamma**2 * beta**4 / n**2 * product_below(proof, from_two, from_six)
    last = proof.step(sqrt(rate * linear) <= sqrt(8 * two * six) * unit, squared, by=by_squares, why="squares")
    horizon = gamma * beta * split_level(2) / n * proof.step(beta >= 1), gamma * beta**2 / n * from_two
    constant = proof.step(sqrt(8 * two * six) + 2 * two / 3 <= constants["bpv_linear"], why="the linear terms")
    return splits, main, power, last, horizon, unit * constant


@claim.refutation
def one_term_dominates(**constants: Expr) -> Witness | None:
    return first_witness(claim.stated(constants), extreme_levels())


@claim.control
def just_below_the_cube_root_of_72() -> tuple[dict[str, Expr], Witness | None]:
    changes = {"bpv_power": Rational(416, 100)}
    return changes, one_term_dominates(**changes)


@claim.check
def at_a_long_horizon() -> None:
    for samples in (1, 10**4, 10**8, 10**16):
        two, six = mp.log(200) / samples, mp.log(600) / samples
        slack = mp.sqrt(18 * 99**4 * six) + 4 * 99**2 * 100**2 * six
        require(bool(mp.sqrt(2 * two * slack) + 66 * two <= 99 * (6 * six) ** 0.75 + 5 * 9900 * six), "it fits")


claim.search(with_levels)
