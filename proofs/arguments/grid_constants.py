"""The bound on a grid in the paper's form, for gamma >= 0.4 and small epsilon and delta.

In the limit the constant is 1/(2F) = 18.44, where F is the largest hardness at gamma = 0.4. A fifth more pays for the
two ends of the grid, for its width, and for the root in the general bound.
"""

from proofs.prelude import *
from proofs.arguments import theorem_2_tight
from proofs.arguments.places import hardness_between, worst_discount
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *

GRID_C1, GRID_C2 = Fraction("66.2") / 3, 24  # with the number of loops for N

_loops = variable("K", means="a number of loops")

_START, _END = Rational("0.6"), Rational("0.63")
_LEAST_HARDNESS = Rational("0.02704")
_INNER = Rational(39, 40)  # the share of 80 places that are at neither end
_SLOPE = Rational("1.7238")


@lemma("The hardness near its peak")
def _hardness_near_peak(proof: Proof) -> Facts:
    """Bound it at both ends of the range of places."""
    proof.assume(gamma >= GAMMA_0, gamma < 1, h > 0, within(y, _START, _END))
    short = proof.assume(h <= Rational("0.0004"))
    proof.show(hardness(y, h) > _LEAST_HARDNESS)

    at_both = Rational("0.027043")

    def at_end(place: Expr, least: Expr, why: str) -> Fact:
        steep = proof.use(worst_discount, at={y: place, c: least})
        proof.note(proof.step(1 - place - h > 0, short))
        squared = (1 - place - h) * (gamma * denominator(place) + least) * steep
        return proof.calc(
            hardness(place, h),
            at_least(place * (1 - place - h) * least**2, squared, why=f"by {worst_discount}"),
            at_least(at_both, short, why=f"by {short}"),
            why=why,
        )

    ends = at_end(_START, Rational("0.336"), "At the one end,"), at_end(_END, Rational("0.3408"), "At the other,")
    return proof.say(
        f"Now apply {hardness_between}.", proof.use(hardness_between, ends, at={a: _START, b: _END, c: at_both})
    )


def _evidence(loops: Expr) -> Expr:
    return (1 - delta) * log((1 - delta) * _INNER * loops / delta)


@lemma("The square in the bound on a grid")
def _square_above_log(proof: Proof) -> Facts:
    """Bound the root by a tangent. The constant that this costs is paid by the divisor $24$ in the logarithm."""
    several = proof.assume(_loops >= 1)
    proof.assume(delta > 0)
    rare = proof.assume(delta < Rational("0.001"))
    odds = _loops / (24 * delta)
    proof.show(log(odds) >= 0, (sqrt(2 * _evidence(_loops) + 1) - 1) ** 2 >= _SLOPE * log(odds))

    logarithm = proof.let("L", "L", log(odds), why="Put")
    needed = proof.let("needed", r"\ell", _evidence(_loops), why="and")
    likely_odds = proof.step(log(1) <= logarithm.definition, 1 / delta * several, 1 / delta * rare)
    positive = proof.step(logarithm >= 0, likely_odds, proof.step(Eq(log(1), 0)), why="Then")
    proof.note(positive, proof.step(delta < 1, rare))

    factor, offset = Rational("23.376"), Rational("3.151")
    larger = proof.step(log(factor * odds) <= log((1 - delta) * _INNER * _loops / delta), _loops / delta * rare)
    above_offset = proof.step(
        log(factor * odds) >= logarithm + offset, log_product(proof, factor, odds), proof.step(log(factor) >= offset)
    )
    enough = proof.calc(
        needed,
        at_least((1 - delta) * log(factor * odds), (1 - delta) * larger, why=f"by {rare}"),
        at_least(Rational("0.999") * (logarithm + offset), (1 - delta) * above_offset, (logarithm + offset) * rare),
        why="and",
    )
    proof.note(proof.step(needed >= 0, enough, positive))

    root, tangent = sqrt(2 * needed + 1), Rational("0.1372")
    squared = proof.calc(
        (root - 1) ** 2,
        equals(2 * needed + 2 - 2 * root),
        at_least(
            2 * needed + 2 - tangent * (2 * needed + 1) - 1 / tangent,
            square(proof, tangent * root - 1),
            proof.step(Eq(root**2, 2 * needed + 1)),
            why=r"as $2r \le kr^2 + 1/k$ for all $k > 0$",
        ),
        at_least(_SLOPE * logarithm, enough, positive, why=f"by {enough}"),
        why="Therefore",
    )
    return positive, squared


@lemma(r"The bound on a grid, for $\gamma \ge 0.4$")
def grid_constants(proof: Proof) -> Facts:
    """Bound each factor of the general bound from below."""
    proof.assume(*chains(), loop_count > 0)
    large, (_, small), (_, rare), *_ = proof.assume(*grid_conditions())
    proof.show(T >= lower_bound(loop_count, gamma, epsilon, delta, Rational(GRID_C1), GRID_C2))

    several = proof.use(at_least_one, at={marked: loop})
    proof.note(proof.step(fine_step > 0), proof.step(delta < 1, rare))
    short = proof.step(
        fine_step <= Rational("0.00038"),
        epsilon / gamma * large,
        small,
        why=r"Since $\gamma\beta \ge 2/3$, the step is",
    )
    ends = _START, _START + 78 * fine_step
    first, last = (hardness(place, fine_step) for place in ends)
    lesser = proof.let("lesser", "F", Min(first, last), why="Write")
    at_ends = [proof.use(_hardness_near_peak, short, at={y: place, h: fine_step}) for place in ends]
    hard = proof.step(
        lesser > _LEAST_HARDNESS,
        proof.use(min_above, at_ends, at={a: first, b: last, c: _LEAST_HARDNESS}),
        why=f"By {short}, {_hardness_near_peak} applies at both places, so",
    )

    many = proof.step(delta < (1 - delta) * _INNER * loop_count, (1 - delta) * several, rare)
    general = proof.use(theorem_2_tight.claim, short, many, at={y_0: _START, h: fine_step, G: 80})
    positive, squared = proof.use(_square_above_log, several, at={_loops: loop_count})
    scale = _INNER * loop_count * beta**3 / (Rational("1.001") * epsilon) ** 2
    squared_gap = (sqrt(2 * _evidence(loop_count) + 1) - 1) ** 2
    return proof.calc(
        T,
        at_least(scale * lesser * squared_gap, general, why=f"by {theorem_2_tight.claim}"),
        at_least(
            scale * _LEAST_HARDNESS * _SLOPE * log(loop_count / (24 * delta)),
            scale * squared_gap * hard,
            scale * squared,
            why=f"by {hard} and {_square_above_log}",
        ),
        at_least(proof.goal.rhs, scale * positive, why="by arithmetic"),
        why="In all,",
    )
