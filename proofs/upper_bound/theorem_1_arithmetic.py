"""The arithmetic of Theorem 1's printed proof: from (13) to c = 68 and c0 = 12.

The budget bounds the rate beta^3 L/n by a multiple of epsilon^2. Then each of the three terms of (13) is a share of
epsilon, and the shares add up to at most 5/6 at every discount.
"""

import math
from itertools import product
from typing import Any

from sympy import Gt, Le

from proofs.prelude import *
from proofs.arguments.confidence import level_ratio
from proofs.definitions.upper_bounds import lemma_7_constants, lemma_7_error, split_level, theorem_1_constants
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.evaluation.values import rational_ends
from qvi_engine.statements.notation import as_written

claim = Claim(
    "theorem-1-arithmetic",
    r"At Theorem 1's budget, Lemma 7's bound is at most $5\varepsilon/6$",
    theorem_1_constants,
    place="Section 4.1, proof of Theorem 1",
    section="upper bound",
    expected=("proved", "valid"),
    reading=r"$L$ stands for $\log(N/\delta)$.",
    example=lambda: Instance({gamma: Fraction(1, 2), epsilon: Fraction(1, 2), L: 1, n: 10**80}),
)


def _unrounded(c: Expr, c0: Expr) -> Expr:
    return c * beta**3 * split_level(c0) / epsilon**2


@claim.statement
def statement(c: Expr, c0: Expr) -> Statement:
    rounded = n >= _unrounded(c, c0) - 1
    given = [between(gamma, 0, 1), between(epsilon, 0, 1), L > 0, is_counting(n), rounded]
    return Statement(given, [_printed_bound() <= 5 * epsilon / 6])


def _shares(first: Expr, other: Expr) -> tuple[Expr, Expr, Expr]:
    return sqrt(17 * first), gamma * (216 * (1 - gamma) * other**3) ** Rational(1, 4), 5 * gamma * other


def _all_shares(first: Expr, other: Expr) -> Expr:
    root, power, linear = _shares(first, other)
    return root + power + linear


def _printed_bound() -> Expr:
    return lemma_7_error(**lemma_7_constants(), level=split_level)


@lemma(r"The three terms of (13), as shares of $\varepsilon$")
def three_shares(proof: Proof) -> Facts:
    r"""Compare the terms one by one. The last two have a spare power of $\varepsilon$, which is below $1$."""
    proof.assume(between(gamma, 0, 1), L > 0, n > 0, a > 0, b > 0)
    _, below_one = proof.assume(between(epsilon, 0, 1))
    first = proof.assume(beta**3 * split_level(4) / n <= a * epsilon**2)
    other = proof.assume(beta**3 * split_level(12) / n <= b * epsilon**2)
    proof.show(_printed_bound() <= epsilon * _all_shares(a, b))

    two_terms, linear = _printed_bound().args
    root, power = two_terms.args
    root_share, power_share, linear_share = _shares(a, b)
    cubed = gamma**4 * (1 - gamma) * product_below(proof, other, other, other)
    smaller = gamma**4 * (1 - gamma) * b**3 * epsilon**4 * (1 + epsilon) * below_one
    return (
        proof.step(root <= epsilon * root_share, first, why="Comparing squares gives", by=by_squares),
        from_fourth_powers(proof, power <= epsilon * power_share, cubed, smaller, why="comparing fourth powers gives"),
        proof.step(linear <= epsilon * linear_share, gamma * other, gamma * b * epsilon * below_one, why="and"),
    )


@lemma("A geometric mean of four numbers", routine=True)
def mean_of_four(proof: Proof) -> Facts:
    """This is the inequality of the means, for $a/s^3$ and three copies of $sb$."""
    proof.assume(a >= 0, b >= 0, s > 0)
    one, others = a / s**3, s * b
    proof.show((a * b**3) ** Rational(1, 4) <= (one + 3 * others) / 4)
    difference = (one**2 + 14 * one * others + 81 * others**2) * square(proof, one - others)
    return from_fourth_powers(proof, proof.goal, difference)


def _decimal(value: float, places: int) -> Expr:
    """The largest decimal with that many places that is not above the value, but at least one unit."""
    return Rational(max(1, math.floor(value * 10**places)), 10**places)


def _rounded_up(value: float) -> Expr:
    """A decimal of three digits, a little above the value."""
    return Rational(f"{1.006 * value:.2e}")


def _crude_shares(first: Expr, other: Expr) -> Expr:
    return sqrt(17 * first) + (216 * other**3) ** Rational(1, 4) + 5 * other


def _crudely(proof: Proof, first: Expr, other: Expr, at_most_these: Sequence[Expr]) -> Fact:
    """That the shares add up to at most 5/6, where there is room to spare. Two numbers bound `first` and `other`."""
    one, two = at_most_these
    _, below_one = proof.given(between(gamma, 0, 1))
    radicand = 216 * (1 - gamma) * other**3
    fourth_root = radicand ** Rational(1, 4)
    smaller_radicand = proof.step(radicand <= 216 * two**3, by=by_intervals)
    terms = (
        proof.step(sqrt(17 * first) <= sqrt(17 * one), proof.step(first <= one, by=by_intervals)),
        proof.step(fourth_root <= (216 * two**3) ** Rational(1, 4), smaller_radicand),
        fourth_root * below_one,
        proof.step(gamma * other <= two, by=by_intervals),
    )
    return proof.calc(
        _all_shares(first, other),
        at_most(_crude_shares(one, two), terms, by=by_adding),
        at_most(Rational(5, 6)),
        why=r"Both $\gamma$ and $1 - \gamma$ are below $1$, so",
    )


def _near_the_worst(proof: Proof, first: Expr, other: Expr) -> Fact:
    """That the shares add up to at most 5/6, with little to spare: replace each root by its tangent at the worst gamma.

    `first` and `other` are affine in the cube of 1 - gamma. Floats only choose the tangents.
    """
    ends = [[float(Evaluator(Instance({gamma: end}))(rate)) for end in (0, 1)] for rate in (first, other)]

    def rates(discount: float) -> list[float]:
        return [least + (most - least) * (1 - discount) ** 3 for most, least in ends]

    def total(discount: float) -> float:
        one, two = rates(discount)
        return float((17 * one) ** 0.5 + discount * ((216 * (1 - discount) * two**3) ** 0.25 + 5 * two))

    worst = max((step / 10**4 for step in range(7000, 10**4)), key=total)
    one, two = rates(worst)
    root, slope = _decimal((17 * one) ** 0.5, 4), _decimal((216 * (1 - worst) / two) ** 0.25, 3)
    root_share, _, linear_share = _shares(first, other)
    root_tangent = (root + 17 * first / root) / 2
    tangents = proof.step(
        _all_shares(first, other)
        <= root_tangent + gamma * (216 * (1 - gamma) / slope**3 + 3 * slope * other) / 4 + linear_share,
        proof.step(root_share <= root_tangent, square(proof, 17 * first - root**2), by=by_squares),
        gamma * proof.use(mean_of_four, at={a: 216 * (1 - gamma), b: other, s: slope}),
        why="A geometric mean is at most an arithmetic one, so",
        by=by_adding,
    )
    peak = _decimal(worst, 4)
    squares = [square(proof, gamma - peak + Rational(shift, 10**4)) for shift in (-3, 3)]
    higher_powers = gamma * square(proof, gamma - peak), square(proof, (1 - gamma) * (gamma - peak))
    return proof.step(
        _all_shares(first, other) <= Rational(5, 6),
        tangents,
        squares,
        higher_powers,
        why=rf"The right side is a polynomial in $\gamma$, "
        rf"which on $(0, 1)$ is largest near ${float(peak)}$. It shows that",
        by=by_adding,
    )


@claim.derivation
def derivation(proof: Proof, c: Expr, c0: Expr) -> Facts:
    r"""At this budget each term of (13) is a share of $\varepsilon$ that depends on $\gamma$ alone."""
    own = split_level(c0)
    factor = c if c.is_Rational else _decimal(float(c), 7)
    least = _decimal(math.log(max(float(c0), 1)), 3)
    proof.note(proof.step(Gt(factor * least, 1)))
    large = proof.step(own >= least, why="As $L$ is positive,")
    cube = (1 - gamma) ** 3
    _, below_one = proof.given(between(epsilon, 0, 1))
    budget = proof.calc(
        epsilon**2 * n,
        at_least(c * beta**3 * own - epsilon**2, epsilon**2 * proof.given(n >= _unrounded(c, c0) - 1)),
        at_least(
            (factor - cube / least) * beta**3 * own,
            proof.step(epsilon**2 <= 1, epsilon * below_one),
            large,
            beta**3 * own * proof.step(Le(factor, c)),
            why=rf"by {large}, as $\varepsilon$ is below $1$",
        ),
        why="So the budget gives",
    )

    # The inverse of the factor just found is convex in the cube, so it lies below this chord.
    excess = _rounded_up(1 / float(factor * (factor * least - 1)))
    m = proof.let("m", "m", 1 / factor + excess * cube)
    small_cube = proof.step(cube <= 1, (1 + (1 - gamma) + (1 - gamma) ** 2) * proof.step(gamma >= 0), by=by_adding)
    inverse = proof.step(
        m * (factor - cube / least) >= 1,
        cube * small_cube,
        proof.step(cube >= 0),
        why=r"As $(1 - \gamma)^3$ lies in $[0, 1]$,",
        by=by_adding,
    )
    rate = proof.step(
        beta**3 * own / n <= m * epsilon**2, m / n * budget, beta**3 * own / n * inverse, why=f"So by {budget},"
    )
    four, from_four = level_ratio(proof, 4, c0)
    twelve, from_twelve = level_ratio(proof, 12, c0)

    first, other = (m if ratio == 1 else ratio * m for ratio in (four, twelve))
    rates = beta**3 / n * from_four, beta**3 / n * from_twelve, rate
    shares = _all_shares(first, other)
    terms = proof.step(
        _printed_bound() <= epsilon * shares,
        proof.use(three_shares, rates, at={a: first, b: other}),
        why=f"By {rate} and {three_shares},",
    )
    rates_at_most = [_rounded_up(float(ratio) * (1 / float(factor) + float(excess))) for ratio in (four, twelve)]
    if holds_at(Instance(), _crude_shares(*rates_at_most) <= Rational(5, 6)):
        return terms, epsilon * _crudely(proof, first, other, rates_at_most)
    return terms, epsilon * _near_the_worst(proof, first, other)


def _at_the_budget(c: Expr, c0: Expr, discount: Fraction, accuracy: Fraction, level: Fraction) -> Instance:
    """n as it is for one pair, where nothing is rounded down."""
    point = {gamma: discount, epsilon: accuracy, L: level}
    with as_written():
        budget = Evaluator(Instance(point))(_unrounded(c, c0))
    return Instance({**point, n: max(1, math.ceil(rational_ends(budget)[1]))})


@claim.refutation
def near_the_worst_discount(c: Expr, c0: Expr) -> Witness | None:
    grid = product((Fraction(10**6), Fraction(1, 10**6)), (Fraction(count, 100) for count in range(86, 91)))
    points = (_at_the_budget(c, c0, discount, 1 - Fraction(1, 10**6), level) for level, discount in grid)
    return first_witness(claim.stated({"c": c, "c0": c0}), points)


@claim.control
def just_below() -> tuple[dict[str, Expr], Witness | None]:
    changes = {"c": Rational(44), "c0": Rational(12)}
    return changes, near_the_worst_discount(**changes)


@claim.check
def the_three_terms() -> Computed:
    discount, accuracy, tail, samples = Fraction(7, 10), Fraction(5, 11), Fraction(13, 3), 10**5
    horizon = real(1 / (1 - discount))
    four, twelve = ((mp.log(events) + real(tail)) / samples for events in (4, 12))
    lower_order = real(discount) * horizon**2 * ((6 * twelve) ** 0.75 + 5 * horizon * twelve)
    return computed_at(
        Instance({gamma: discount, epsilon: accuracy, L: tail, n: samples}),
        Sides(tail, ">", 0),
        Sides(samples, ">=", 68 * horizon**3 * (mp.log(12) + real(tail)) / real(accuracy) ** 2 - 1),
        Sides(mp.sqrt(17 * horizon**3 * four) + lower_order, "<=", 5 * accuracy / 6),
    )


def _instance(draw: Callable[..., Any], some: Any) -> Instance:
    share = draw(some.open_unit())
    return _at_the_budget(68, 12, draw(some.discounts()), draw(some.open_unit()), share / (1 - share))


claim.search(lambda: drawn(_instance))
