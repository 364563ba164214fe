"""Probabilities of staying that are hard to tell apart, although their values differ.

A loop at the place y stays with probability p(y) = y/(1 - gamma + gamma y), and is worth 1 + gamma beta y. A gap of
epsilon in the value is then a gap of order epsilon/beta^2 in the probability, where a draw has a variance of order
1/beta. So one draw has a divergence of order epsilon^2/beta^3, and that is where beta^3 comes from.
"""

from proofs.prelude import *
from proofs.arguments.misses import *
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.theory.divergence import J


@lemma("The probability and the value at a place")
def place_on_scale(proof: Proof) -> Facts:
    """Put each expression over the denominator $d(y)$, which lies between $0$ and $1$."""
    proof.assume(between(gamma, 0, 1), between(y, 0, 1))
    moves, ends = (1 - gamma) * (1 - y) / denominator(y), (1 - gamma) / denominator(y)
    proof.show(
        between(staying_at(y), 0, 1),
        staying_at(y) >= y,
        Eq(1 - staying_at(y), moves),
        Eq(1 - gamma * staying_at(y), ends),
        Eq(worth(staying_at(y)), 1 + gamma * beta * y),
    )
    proof.note(proof.step(gamma * y > 0))
    proof.note(proof.step(denominator(y) > 0))
    below_one = proof.step(staying_at(y) < 1, proof.step(moves > 0))
    above_place = proof.step(staying_at(y) >= y, proof.step(gamma * y * (1 - y) / denominator(y) > 0))
    return below_one, above_place, rewritten(proof, s, 1 / s, proof.step(Eq(1 - gamma * staying_at(y), ends)))


@lemma("The worst discount factor")
def worst_discount(proof: Proof) -> Facts:
    r"""The right side is concave in $\gamma$, so it lies above its chord from $\gamma = 2/5$ to $\gamma = 1$."""
    proof.assume(gamma >= GAMMA_0, gamma < 1, y <= 1)
    at_least_gamma = proof.assume(c <= (6 + 4 * y) / 25)
    at_one = proof.assume(c <= y)
    proof.show(c <= gamma * denominator(y))
    concave = proof.step((gamma - GAMMA_0) * (1 - gamma) * (1 - y) >= 0)
    chord = ((1 - gamma) * ((6 + 4 * y) / 25) + (gamma - GAMMA_0) * y) / Rational(3, 5)
    return proof.calc(
        gamma * denominator(y),
        equals(gamma - (1 - y) * gamma**2),
        at_least(chord, concave, why="the chord"),
        at_least(c, (gamma - GAMMA_0) * at_one, (1 - gamma) * at_least_gamma, why="by the hypotheses on $c$"),
        why="Indeed,",
    )


# The two probabilities of a cube


@lemma("Two probabilities around one half or above")
def centred_apart(proof: Proof) -> Facts:
    """The higher probability has the smaller variance, so it is enough that the coins are close there."""
    proof.assume(between(gamma, 0, 1), p_0 < p_1, p_1 < 1, p_0 + p_1 >= 1, J > 0)
    at_higher = proof.assume((p_1 - p_0) ** 2 <= J * p_1 * (1 - p_1))
    wide = proof.assume(gamma * (p_1 - p_0) > value_gap * (1 - gamma * p_0) * (1 - gamma * p_1))
    proof.show(apart(p_0, p_1, value_gap, J))

    proof.note(proof.step(p_0 > 0, proof.given(p_0 + p_1 >= 1, p_1 < 1)))
    proof.note(proof.step(gamma * coin < 1, gamma * proof.step(coin < 1)) for coin in (p_0, p_1))
    smaller = proof.step((p_1 - p_0) * (p_0 + p_1 - 1) >= 0, why="Indeed, the variance at $p_0$ less that at $p_1$ is")
    both = (1 - gamma * p_0) * (1 - gamma * p_1)
    separated = proof.calc(
        worth(p_1) - worth(p_0),
        equals(gamma * (p_1 - p_0) / both),
        greater_than(value_gap, 1 / both * wide, why=f"by {wide}"),
        why="The values differ by",
    )
    return at_higher, J * smaller, separated


@lemma("The two probabilities of a cube")
def cube_step(proof: Proof) -> Facts:
    r"""The lower probability lies between those at the places $y - 2e_0$ and $y$. That bounds it from below, and
    with it the slope of a loop's value."""
    far = y - 2 * e0
    high, low = staying_at(y), staying_below(y, e0)
    top, bottom = denominator(y), denominator(far)
    proof.assume(between(gamma, 0, 1))
    _, _, upper_half, _, small = proof.assume(*cube_range(gamma, epsilon, y, e0))
    proof.assume(J > 0)
    price = proof.assume(4 * epsilon**2 * (1 - gamma) ** 3 <= J * y * (1 - y) * (gamma * bottom) ** 2)
    proof.show(apart(low, high, 2 * epsilon, J))

    proof.note(proof.step(between(place, 0, 1), upper_half, proof.given(y < 1, e0 > 0)) for place in (y, far))
    proof.calc(
        far,
        at_least(1 - y, upper_half, why=f"by {upper_half}"),
        greater_than(0),
        why="Both $y$ and $y - 2e_0$ lie between $0$ and $1$, as",
    )
    proof.note(proof.step(gamma * place > 0) for place in (y, far))
    inside, above_y, moves, ends, _ = proof.use(place_on_scale)
    proof.note(proof.step(1 - gamma * high > 0, ends, proof.step((1 - gamma) / top > 0)))
    above_far = proof.use(place_on_scale, at={y: far})[1]
    spacing = proof.step(
        Eq(high - staying_at(far), 2 * e0 * (1 - gamma) / (top * bottom)),
        why="Put their probabilities over a common denominator:",
    )
    gap = proof.let(
        "gap", "D", 2 * epsilon * (1 - gamma) ** 2 / (gamma * top * bottom), why="Write $p(y) - p^-(y, e_0)$ as"
    )
    between_places = proof.calc(
        gap,
        less_than(
            2 * e0 * (1 - gamma) / (top * bottom), (1 - gamma) ** 2 / (gamma * top * bottom) * small, why=f"by {small}"
        ),
        equals(high - staying_at(far), spacing, why=f"by {spacing}"),
        why="It is positive, and",
    )
    centred = proof.calc(
        low + high,
        at_least(staying_at(far) + high, between_places, why=f"by {between_places}"),
        at_least(2 * y - 2 * e0, above_far, above_y, why=f"by {place_on_scale}"),
        at_least(1, upper_half, why=f"by {upper_half}"),
        why="So $p^-(y, e_0)$ and $p(y)$ are centred at one half or above:",
    )
    wide = proof.calc(
        2 * epsilon * (1 - gamma * low) * (1 - gamma * high),
        less_than(
            2 * epsilon * (1 - gamma * staying_at(far)) * (1 - gamma * high),
            gamma * epsilon * (1 - gamma * high) * between_places,
            why=f"by {between_places}",
        ),
        equals(gamma * gap, why=f"by {place_on_scale}"),
        why="The gap is wide enough for the values, as",
    )
    narrow = proof.calc(
        gap**2,
        at_most(
            J * y * (1 - y) * (1 - gamma) / top**2, (1 - gamma) / (gamma * top * bottom) ** 2 * price, why=f"by {price}"
        ),
        equals(J * high * (1 - high), J * high * moves, why=f"by {place_on_scale}"),
        why="and narrow enough for the draws, as",
    )
    facts = proof.step(gap > 0), inside, centred, wide, narrow
    return proof.say(
        f"Now apply {centred_apart}.", proof.use(centred_apart, facts, at={p_0: low, p_1: high, value_gap: 2 * epsilon})
    )


# The steps of a grid


@lemma("One step of a grid")
def grid_step(proof: Proof) -> Facts:
    """The value is linear in the place, and the hardness bounds the variance of a draw at both ends of the step."""
    low, high = staying_at(y), staying_at(y + h)
    proof.assume(between(gamma, 0, 1), y > 0, h > 0, y + h < 1, J > 0)
    wide = proof.assume(epsilon < value_step)
    price = proof.assume(gamma**2 * h**2 * (1 - gamma) <= J * hardness(y, h))
    proof.show(apart(low, high, epsilon, J))

    proof.note(proof.step(between(place, 0, 1), proof.given(y > 0, h > 0, y + h < 1)) for place in (y, y + h))
    proof.note(proof.step(gamma * place > 0) for place in (y, y + h))
    ends = [proof.use(place_on_scale, at={y: place}) for place in (y, y + h)]
    separated = proof.calc(
        worth(high) - worth(low),
        equals(value_step, [facts[-1] for facts in ends], why=f"by {place_on_scale}"),
        greater_than(epsilon, wide),
        why="The values differ by",
    )
    bottom, top = denominator(y), denominator(y + h)
    gap = h * (1 - gamma) / (bottom * top)
    known = proof.step(Eq(high - low, gap), why="The probabilities differ by")
    small = proof.step(
        (high - low) ** 2 <= J * y * (1 - y - h) * (1 - gamma) / top**2,
        rewritten(proof, s, s**2, known),
        (1 - gamma) / (gamma * bottom * top) ** 2 * price,
        why=f"So by {price},",
    )
    weight = J * (1 - gamma) / top**2
    at_high = small, proof.step(weight * h * (1 - y - h) > 0), J * high * ends[1][2]
    at_low = (
        small,
        proof.step(weight * h * y > 0),
        proof.step(weight * y * (1 - y) * gamma * h * (top + bottom) / bottom**2 > 0),
        J * low * ends[0][2],
    )
    return proof.say(
        r"The variance at a place $w$ is $w(1 - w)(1 - \gamma)/d(w)^2$, and $d$ increases. So at both ends of the "
        "step the variance is at least the factor of $J$ on the right.",
        proof.step((high - low) ** 2 <= J * low * (1 - low), at_low),
        proof.step((high - low) ** 2 <= J * high * (1 - high), at_high),
        proof.step(low < high, known, proof.step(gap > 0)),
        [facts[0] for facts in ends],
        separated,
    )


@lemma("The geometric mean of four numbers", routine=True)
def _four_factors(proof: Proof) -> Facts:
    """Use the inequality between the means of two numbers twice."""
    proof.assume(a > 0, b > 0, c > 0)
    small_sum = proof.assume(a + b + 2 * c <= 4)
    proof.show(a * b * c**2 <= 1)
    middle = (a + b) / 2
    product = proof.step(middle * c <= 1, c * small_sum, square(proof, c - 1))
    return c**2 * square(proof, a - b), (1 + middle * c) * product


@lemma("The hardness is least at an end")
def hardness_between(proof: Proof) -> Facts:
    """The hardness is a product of four positive linear factors, so its logarithm is concave, and lies below its
    tangent at $y$."""
    proof.assume(between(gamma, 0, 1), h > 0)
    ordered = proof.assume(a > 0, a <= y, y <= b, b + h < 1)
    at_ends = proof.assume(c <= hardness(a, h), c <= hardness(b, h))
    proof.show(c <= hardness(y, h))

    for place in (a, y, b):
        proof.note(proof.step(all_of(place > 0, 1 - place - h > 0), ordered))
        proof.note(proof.step(gamma * place > 0))
    slope = proof.let(
        "slope", "S", 1 / y - 1 / (1 - y - h) + 2 * gamma / denominator(y), why="The slope of that logarithm at $y$ is"
    )

    def at_end(end: Expr, downhill: Fact, bound: Fact, why: str) -> Fact:
        ratios = end / y, (1 - end - h) / (1 - y - h), denominator(end) / denominator(y)
        small_sum = proof.step(ratios[0] + ratios[1] + 2 * ratios[2] <= 4, downhill)
        product = proof.use(_four_factors, small_sum, at=dict(zip((a, b, c), ratios, strict=True)))
        return proof.step(
            proof.goal, bound, proof.step(hardness(end, h) <= hardness(y, h), hardness(y, h) * product, why=why)
        )

    with proof.suppose(slope >= 0) as up:
        rising = at_end(
            a, (y - a) * up, at_ends[0], "If it is not negative, the tangent is no higher at $a$ than at $y$, so"
        )
    with proof.suppose(slope < 0) as down:
        falling = at_end(b, (b - y) * down, at_ends[1], "Otherwise it is no higher at $b$, so")
    return proof.cases(proof.goal, rising, falling)
