"""How small sqrt(t (1 - gamma))/(1 - gamma^t) can be made by a whole number t.

As gamma tends to 1 its least value rises to that of sqrt(w)/(1 - exp(-w)), which is taken where exp(w) = 1 + 2w.
The numbers below are decimals near that point; the kernel checks all that is used of them.
"""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import exp_sum, exp_tangent, log_exp, log_product, log_tangent, power_as_exp, power_below_one

BEST_TIME = Rational("1.256431208626")  # w
BEST_REST = Rational("0.284668137041")  # just above exp(-w)
SQUARE_BELOW = 1 / (2 * BEST_REST * (1 - BEST_REST))  # just below the square of the least value
SQUARE_ABOVE = Rational("2.455407482286")  # just above it


@lemma(
    "a parabola under a logarithm",
    lambda: Statement([a >= 0, a < 1], [SQUARE_BELOW * a**2 <= -log(1 - a)]),
)
def parabola_below_log(proof: Proof) -> Facts:
    goal, turn = proof.statement.then[0], 1 - BEST_REST

    def towards_turn(sign: int, low: Expr, high: Expr) -> Fact:
        slope = (sign * (s - turn)) * (s - BEST_REST) / (1 - s) >= 0
        room = sign * (-log(1 - s) - SQUARE_BELOW * s**2)
        rising = nondecreasing(proof, s, room, low, high, lambda: proof.step(slope))
        return proof.step(goal, rising, proof.step(SQUARE_BELOW * turn**2 <= -log(1 - turn)))

    with proof.suppose(a <= BEST_REST) as small:
        first = proof.step(goal, log_tangent(proof, 1 - a), a * small)
    with proof.suppose(all_of(a > BEST_REST, a <= turn)):
        second = towards_turn(-1, a, turn)
    with proof.suppose(a > turn):
        third = towards_turn(1, turn, a)
    return proof.cases(goal, first, second, third)


@lemma(
    "every cut loses a constant",
    lambda: Statement([between(gamma, 0, 1), t > 0], [SQUARE_BELOW * (1 - gamma**t) ** 2 <= -t * log(gamma)]),
)
def every_cut(proof: Proof) -> Facts:
    bound = proof.use(parabola_below_log, proof.use(power_below_one, at={c: gamma}), at={a: 1 - gamma**t})
    logs = proof.step(Eq(log(gamma**t), log(exp(t * log(gamma)))), power_as_exp(proof, gamma, t))
    return bound, logs, log_exp(proof, t * log(gamma))


def good_cut(count: Expr) -> Expr:
    return all_of(is_counting(count), count * (1 - gamma) <= SQUARE_ABOVE * (1 - gamma**count) ** 2)


@lemma("the log, to second order", lambda: Statement([within(a, 0, Rational(1, 2))], [log(1 - a) <= -a - a**2 / 4]))
def _log_second_order(proof: Proof) -> Facts:
    root = 1 - a / 2 - a**2 / 8
    proof.note(proof.step(root > 0, a * proof.hypotheses[0][1], proof.hypotheses))
    squared = proof.step(log(1 - a) <= log(root * root))
    return squared, log_product(proof, root, root), log_tangent(proof, root)


_LOSS, _SHORTFALL = Rational(77, 100), Rational(63, 200)


@lemma(
    "stopping a little before the best time",
    lambda: Statement(
        [within(s, 0, _SHORTFALL), b * (1 - _LOSS * s) <= BEST_REST], [BEST_TIME - s <= SQUARE_ABOVE * (1 - b) ** 2]
    ),
)
def _stopping_early(proof: Proof) -> Facts:
    scale, room = 1 - _LOSS * s, _SHORTFALL - s
    bernstein_basis = [proof.step(s**degree * room ** (3 - degree) >= 0) for degree in range(4)]
    cubic = proof.step((BEST_TIME - s) * scale**2 <= SQUARE_ABOVE * (scale - BEST_REST) ** 2, bernstein_basis)
    squares = proof.step((scale - BEST_REST) ** 2 <= ((1 - b) * scale) ** 2, proof.hypotheses[1])
    return 1 / scale**2 * cubic, 1 / scale**2 * squares


@lemma("some cut is as good as the limit", lambda: Statement([between(gamma, 0, 1)], [for_some(t, good_cut(t))]))
def some_cut(proof: Proof) -> Facts:
    goal, rate = proof.statement.then[0], 1 - gamma
    with proof.suppose(rate >= Rational(5, 12)) as short:
        first = exhibit(proof, goal, 1, rate * short)
    with proof.suppose(rate < Rational(5, 12)) as long:
        cut = floor(BEST_TIME / rate)
        _, below, above = proof.axiom("floor", BEST_TIME / rate)
        shortfall = BEST_TIME - cut * rate
        proof.note(proof.step(within(shortfall, 0, rate), rate * below, rate * above))
        proof.note(proof.apply(proof.axiom("integer_gap", 2, cut), above, 1 / rate * long))
        small = proof.step(
            shortfall <= _SHORTFALL, shortfall * proof.step(cut >= 3), rate * proof.step(cut >= 3), rate * above
        )
        excess = -cut * log(gamma) - BEST_TIME
        gain = proof.step((rate - shortfall) * cut * rate >= 0), shortfall * small
        nearly = proof.step(excess >= -_LOSS * shortfall, cut * proof.use(_log_second_order, at={a: rate}), gain)
        power = exp(excess) * power_as_exp(proof, gamma, cut), exp_sum(proof, cut * log(gamma), excess)
        tangent = gamma**cut * proof.step(exp(excess) >= 1 - _LOSS * shortfall, exp_tangent(proof, excess), nearly)
        rest = power, tangent, proof.step(exp(-BEST_TIME) <= BEST_REST)
        second = exhibit(proof, goal, cut, proof.use(_stopping_early, small, rest, at={s: shortfall, b: gamma**cut}))
    return proof.cases(goal, first, second)
