"""The lower bound on a grid. As epsilon and delta fall, it tends to what counting each loop's stays needs."""

from dataclasses import replace
from typing import Any

from proofs.prelude import *
from proofs.arguments.grid import grid_bound
from proofs.arguments.misses import *
from proofs.arguments.places import grid_step, hardness_between
from proofs.arguments.theorem_2_general import ALGORITHMS
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.instances.estimators import on_grid
from proofs.theory.divergence import J

claim = Claim(
    "theorem-2-tight",
    "The lower bound on a grid of models",
    place="Section 3, Theorem 2",
    section="lower bound",
    main=True,
    kind="sharper",
    replaces=["theorem-2", "theorem-2-printed-class"],
    expected=("proved", None),
    reading=r"Each loop has one of $G$ probabilities of its own. There may be any number of loops: $N/3$ on the "
    r"paper's chains, or $N - 1$ with one shared sink. No condition ties $\delta$ to $1/N$. " + ALGORITHMS,
    finding=r"With values only $\varepsilon$ apart, and not $2\varepsilon$, the bound grows by a factor of up to $4$.",
    example=lambda: _point(Fraction(9, 10), Fraction(1, 10), Fraction(7, 10), Fraction(1, 80), count=4, digits=2),
    search_budget=10,
)


def _at_least(bound: Expr) -> Statement:
    return Statement([*chains(), *tight_range(), correct_on_grid(y_0, h, G)], [T >= bound])


@claim.statement
def statement() -> Statement:
    return _at_least(tight_bound())


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """One number $J$ prices a draw at every step of the grid, and the bound for a fine grid does the rest."""
    last = y_0 + (G - 2) * h
    inside = proof.given(y_0 + (G - 1) * h < 1)
    rising = proof.step(y_0 <= last, h * proof.given(G >= 3))
    for place in (y_0, last):
        proof.note(proof.step(all_of(place > 0, 1 - place - h > 0), inside, rising, proof.given(y_0 > 0)))
        proof.note(proof.step(gamma * place > 0))
    at_ends = {a: hardness(y_0, h), b: hardness(last, h)}
    proof.note(proof.use(min_above, at={**at_ends, c: 0}))

    price = proof.let("price", "J", value_step**2 / (beta**3 * least_hardness))
    with proof.suppose(within(y, y_0, last), why="A step of the grid starts at a place") as placed:
        hard = proof.step(
            least_hardness <= hardness(y, h),
            proof.use(
                hardness_between, proof.use(min_below, at=at_ends), inside, at={a: y_0, b: last, c: least_hardness}
            ),
            why=f"By {hardness_between},",
        )
        priced = proof.step(gamma**2 * h**2 * (1 - gamma) <= price * hardness(y, h), price * hard, why="that is,")
        step = proof.use(grid_step, priced, placed, inside, at={J: price})
    every_step = proof.discharge(placed, step).for_every(y)
    bound = proof.use(grid_bound, every_step, at={J: price})
    return proof.say(
        f"So by {grid_step} the grid is $J$-fine. Now apply {grid_bound}, and divide by $J$.",
        proof.step(proof.goal, 1 / price * bound, by=by_adding),
    )


def _point(
    discount: Fraction, accuracy: Fraction, start: Fraction, step: Fraction, count: int, digits: int
) -> Instance:
    return on_grid(discount, accuracy, start, step, count).reliable(digits).point({y_0: start, h: step, G: count})


@claim.control
def a_fifth_more() -> tuple[Statement, Witness]:
    point = _point(Fraction(9, 10), Fraction(899, 10**5), Fraction(7, 10), Fraction(1, 1000), count=25, digits=300)
    return _at_least(Rational(6, 5) * tight_bound()), Witness(point)


def _sides(start: Fraction) -> Computed:
    discount, accuracy, step, count, risk = Fraction(7, 9), Fraction(2, 9), Fraction(1, 13), 5, Fraction(5, 7)
    estimator = replace(on_grid(discount, accuracy, start, step, count), draws=11, loops=2, risk=risk)
    point, correctness = estimator.measured([1, 3], {y_0: start, h: step, G: count})
    horizon, inner = 1 / (1 - discount), Fraction(2 * 3, 5)
    gap = discount * horizon * step
    least = min(
        discount**2 * place * (1 - place - step) * (1 - discount * (1 - place)) ** 2
        for place in (start, start + 3 * step)
    )
    evidence = real(1 - risk) * mp.log(real((1 - risk) * inner / risk))
    bound = real(inner * horizon**3 * least / gap**2) * (mp.sqrt(2 * evidence + 1) - 1) ** 2
    return computed_at(
        point,
        Sides(count, ">=", 3),
        Sides(step, ">", 0),
        Sides(start, ">", 0),
        Sides(start + 4 * step, "<", 1),
        Sides(accuracy, "<", gap),
        Sides(risk, "<", (1 - risk) * inner),
        *correctness,
        estimator.correct_share(),
        Sides(point.values[T], ">=", bound),
    )


claim.check(lambda: _sides(Fraction(5, 8)))


@claim.search
def correct_algorithms() -> Instances:
    def build(draw: Callable[..., Any], some: Any) -> Instance:
        discount, start, count = draw(some.open_unit(3)), draw(some.open_unit(2)), draw(some.counts(3, 12))
        step = (1 - start) / (count - 1) * draw(some.open_unit(2))
        accuracy = discount / (1 - discount) * step * (1 + draw(some.open_unit(2))) / 2
        return _point(discount, accuracy, start, step, count, draw(some.counts(2, 300)))

    return drawn(build)
