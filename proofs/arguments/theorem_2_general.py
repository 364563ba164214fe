"""The lower bound on a cube, for every discount factor and every place of the cube."""

from dataclasses import replace
from typing import Any

from proofs.prelude import *
from proofs.arguments.hypercube import all_corners_bound
from proofs.arguments.misses import *
from proofs.arguments.places import cube_step
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.instances.estimators import Estimator, on_cube
from proofs.theory.divergence import J, best_scores, m, small_error

ALGORITHMS = (
    r"The algorithm may be adaptive and randomised and may draw from any pair, and $T$ bounds its mean number of "
    r"draws. It stops within some fixed number of rounds, however large, and has finitely many random choices in each."
)

claim = Claim(
    "theorem-2-general",
    r"The lower bound, with $c_1$ as a function of $\gamma$",
    place="Section 3, Theorem 2",
    section="lower bound",
    kind="sharper",
    replaces=["theorem-2", "theorem-2-printed-class"],
    expected=("proved", None),
    reading=r"Each loop has one of two probabilities of its own, and $N'$ is three times the number of loops. That is "
    r"$N$ on the paper's chains, and $3(N - 1)$ if every pair but one shared sink is a loop. " + ALGORITHMS,
    example=lambda: _point(Fraction(9, 10), Fraction(3, 10), Fraction(3, 4), Fraction(1, 25), digits=2),
    search_budget=15,
)


def _at_least(bound: Expr) -> Statement:
    ranges = general_range(used, gamma, epsilon, delta, y, e0)
    return Statement([*padded_class(), *ranges, correct_on_cube(staying_below(y, e0), staying_at(y))], [T >= bound])


@claim.statement
def statement() -> Statement:
    return _at_least(general_bound(used, gamma, epsilon, delta, y, e0))


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """Price one draw, and compare the draws with the evidence that all the loops need."""
    low, high = staying_below(y, e0), staying_at(y)
    thirds = proof.given(Eq(3 * loop_count, used))
    proof.note(proof.step(y - 2 * e0 > 0, proof.given(y < 1, e0 <= y - Rational(1, 2))))
    proof.note(proof.step(gamma * (y - 2 * e0) > 0))
    proof.note(proof.use(at_least_one, at={marked: loop}))

    price = proof.let(
        "price", "J", 4 * epsilon**2 * (1 - gamma) ** 3 / (y * (1 - y) * (gamma * denominator(y - 2 * e0)) ** 2)
    )
    separated = proof.step(
        apart(low, high, 2 * epsilon, price), proof.use(cube_step, at={J: price}), why=f"By {cube_step},"
    )
    rare = proof.step(3 * loop_count * delta <= 1, used * proof.given(delta <= 1 / used), delta * thirds)
    ordered, enough = proof.use(small_error, rare, at={m: loop_count})
    scores = dict(zip((a, b), best_scores(loop_count), strict=True))
    corners = proof.use(all_corners_bound, separated, ordered, at={p_0: low, p_1: high, J: price, **scores})
    needed = proof.calc(
        price * T / 2,
        at_least(loop_count * log(loop_count / (3 * delta)), corners, enough),
        equals(used / 3 * log(used / (9 * delta)), rewritten(proof, s, s / 3 * log(s / (9 * delta)), thirds)),
        why=f"So {all_corners_bound}, with the scores of {small_error}, gives",
    )
    return proof.say("Divide by $J/2$.", proof.step(proof.goal, 1 / price * needed, by=by_adding))


def _values(estimator: Estimator, place: Fraction, width: Fraction) -> dict[Name, Any]:
    return {y: place, e0: width, used: 3 * estimator.loops}


def _point(
    discount: Fraction, accuracy: Fraction, place: Fraction, width: Fraction, digits: int, loops: int = 1
) -> Instance:
    estimator = on_cube(discount, accuracy, place, width, loops).reliable(digits)
    return estimator.point(_values(estimator, place, width))


@claim.control
def five_times_more() -> tuple[Statement, Witness]:
    point = _point(Fraction(9, 10), Fraction(1, 20), Fraction(3, 4), Fraction(1, 100), digits=30)
    return _at_least(5 * general_bound(used, gamma, epsilon, delta, y, e0)), Witness(point)


@claim.check
def both_sides() -> Computed:
    discount, accuracy, place, width = Fraction(7, 9), Fraction(3, 70), Fraction(5, 7), Fraction(2, 17)
    estimator = replace(on_cube(discount, accuracy, place, width, loops=2), draws=7, risk=Fraction(3, 37))
    point, correctness = estimator.measured([0, 1], _values(estimator, place, width))
    constant = 6 / (discount**2 * place * (1 - place) * (1 - discount * (1 - place + 2 * width)) ** 2)
    return computed_at(
        point,
        Sides(6, "==", 6),
        Sides(6, ">", 0),
        Sides(place, "<", 1),
        Sides(width, ">", 0),
        Sides(width, "<=", place - Fraction(1, 2)),
        Sides(accuracy, "<", width * discount / (1 - discount)),
        Sides(estimator.risk, "<=", Fraction(1, 6)),
        *correctness,
        Sides(point.values[T], ">=", estimator.printed_bound(6, constant, 9)),
    )


@claim.search
def correct_algorithms() -> Instances:
    def build(draw: Callable[..., Any], some: Any) -> Instance:
        discount, place = draw(some.open_unit(3)), (1 + draw(some.open_unit(2))) / 2
        width = (place - Fraction(1, 2)) * (draw(some.closed_unit(2)) or 1)
        accuracy = width * discount / (1 - discount) * draw(some.open_unit(2))
        return _point(discount, accuracy, place, width, draw(some.counts(2, 300)), draw(some.counts(1, 2)))

    return drawn(build)
