"""The arithmetic of Theorem 1's printed proof: from (13) to c = 68 and c0 = 12."""

import math
from itertools import product
from typing import Any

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
    return Statement(given, [lemma_7_error(**lemma_7_constants(), level=split_level) <= 5 * epsilon / 6])


@claim.derivation
def derivation(proof: Proof, c: Expr, c0: Expr) -> Facts:
    least, own = Rational(max(1, math.floor(1000 * math.log(max(float(c0), 1)))), 1000), split_level(c0)
    m = proof.let("m", "m", 1 / (c - (1 - gamma) ** 3 / least))
    cube = proof.step((1 - gamma) ** 3 <= 1, proof.step(1 - gamma <= 1), proof.step(1 - gamma > 0), by=by_intervals)
    proof.note(proof.step(c - (1 - gamma) ** 3 / least > 0, cube, why="$c$ outweighs the rounding"))
    small = proof.step(epsilon**2 <= 1, epsilon * proof.hypotheses[1][1])
    cleared = proof.step(
        beta**3 * own / m <= epsilon**2 * n, epsilon**2 * proof.hypotheses[4], small, proof.step(own >= least)
    )
    rate = proof.step(beta**3 * own / n <= m * epsilon**2, m / n * cleared, why="rounding included")
    (four, from_four), (twelve, from_twelve) = level_ratio(proof, 4, c0), level_ratio(proof, 12, c0)

    facts = beta**3 / n * from_four, beta**3 / n * from_twelve, rate
    terms = proof.use(_three_terms, facts, at={a: four * m, b: twelve * m})
    shares = _shares(four * m, twelve * m)
    proof.step(proof.statement.then[0].lhs <= epsilon * shares, terms, why=r"term by term, as $\varepsilon < 1$")
    return terms, epsilon * proof.step(shares <= Rational(5, 6), by=by_prover, why=r"bisection over $\gamma$")


def _shares(first: Expr, other: Expr) -> Expr:
    return sqrt(17 * first) + gamma * (216 * (1 - gamma) * other**3) ** Rational(1, 4) + 5 * gamma * other


def _three_terms_statement() -> Statement:
    rates = [beta**3 * split_level(events) / n <= rate * epsilon**2 for events, rate in ((4, a), (12, b))]
    given = [between(gamma, 0, 1), between(epsilon, 0, 1), L > 0, n > 0, a > 0, b > 0, *rates]
    return Statement(given, [lemma_7_error(**lemma_7_constants(), level=split_level) <= epsilon * _shares(a, b)])


@lemma(r"the three terms of (13), as shares of $\varepsilon$", _three_terms_statement)
def _three_terms(proof: Proof) -> Facts:
    two_terms, linear = proof.statement.then[0].lhs.args
    root, power = two_terms.args
    first, other, below_one = proof.hypotheses[6], proof.hypotheses[7], proof.hypotheses[1][1]
    cubed = gamma**4 * (1 - gamma) * product_below(proof, other, other, other)
    smaller = gamma**4 * (1 - gamma) * b**3 * epsilon**4 * (1 + epsilon) * below_one
    return [
        proof.step(root <= epsilon * sqrt(17 * a), first, by=by_squares),
        from_fourth_powers(proof, power <= epsilon * _shares(a, b).args[0].args[1], cubed, smaller),
        proof.step(linear <= 5 * gamma * b * epsilon, gamma * other, gamma * b * epsilon * below_one),
    ]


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
def the_three_shares() -> None:
    shares = mp.sqrt(mp.mpf(17) / 67) + (mp.mpf(6) / 67) ** 0.75 + mp.mpf(5) / 67
    require(bool(shares <= mp.mpf(5) / 6), "the three terms fit, even with 67 in place of 68")


def _instance(draw: Callable[..., Any], some: Any) -> Instance:
    share = draw(some.open_unit())
    return _at_the_budget(68, 12, draw(some.discounts()), draw(some.open_unit()), share / (1 - share))


claim.search(lambda: drawn(_instance))
