"""How small t (1 - gamma)/(1 - gamma^t)^2 can be made by a whole number t.

As gamma tends to 1 its least value rises to that of w/(1 - exp(-w))^2, which is taken where exp(w) = 1 + 2w.
`every_cut` bounds it from below and `some_cut` from above. The decimals are near that point; the kernel checks all
that is used of them.
"""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import *

BEST_TIME = Rational("1.256431208626")  # w
BEST_REST = Rational("0.284668137041")  # just above exp(-w)
LIMIT_ABOVE = Rational("2.455407482286")  # just above the limit of the least value

# From below

rho = variable("rho", r"\rho", means="a real number")
y = variable("y", means="a real number")
curvature = define("K_rho", r"K_{\rho}", lambda: 1 / (2 * rho * (1 - rho)), means="the curvature of a parabola")


def _touches_below() -> list[Expr]:
    return [rho > 0, rho <= Rational(1, 2), (1 - rho) / (2 * rho) <= -log(rho)]


@lemma("A parabola under a logarithm")
def parabola_below_log(proof: Proof) -> Facts:
    r"""The difference of the two sides falls between $\rho$ and $1 - \rho$, and rises after that. The hypothesis says
    that it is not negative at $1 - \rho$."""
    _, half, at_turn = proof.assume(*_touches_below())
    proof.assume(a >= 0, a < 1)
    proof.show(curvature * a**2 <= -log(1 - a))
    turn = 1 - rho

    def room(point: Expr) -> Expr:
        return -log(1 - point) - curvature * point**2

    with proof.suppose(a <= rho, why="Suppose first that") as small:
        slope_small = proof.step(curvature * a <= 1, curvature * small, 1 / (1 - rho) * half)
        chain = proof.calc(
            curvature * a**2,
            at_most(a, a * slope_small, why=r"as $K_\rho \rho$ is at most $1$"),
            at_most(-log(1 - a), log_tangent(proof, 1 - a)),
            why="Then",
        )
        (below_rho,) = proof.say("This is the claim.", chain)
    with proof.suppose(a > rho, why="Now suppose that"):
        difference_at_y = proof.let("F", "F(y)", room(y))
        slope = 2 * curvature * (y - rho) * (y - turn) / (1 - y)
        with proof.suppose(y < 1, here=True):
            proof.step(Eq(1 / (1 - y) - 2 * curvature * y, slope), why="For $y$ below $1$, the derivative of $F$ is")

        def rises(sign: int, low: Expr, high: Expr) -> Fact:
            signed = 2 * curvature * (y - rho) * (sign * (y - turn)) / (1 - y)
            return nondecreasing(proof, y, sign * difference_at_y, low, high, lambda: proof.step(signed >= 0))

        least = room(a) >= -log(rho) - (1 - rho) / (2 * rho)
        with proof.suppose(a <= turn):
            before = proof.step(least, rises(-1, a, turn))
        with proof.suppose(a > turn):
            after = proof.step(least, rises(1, turn, a))
        at_least_turn = proof.cases(
            least, before, after, why=r"So beyond $\rho$, the least value of $F$ is that at $1 - \rho$:"
        )
        (above_rho,) = proof.say(
            "By hypothesis, the right side is not negative, which gives the claim.",
            proof.step(proof.goal, at_least_turn, at_turn),
        )
    return proof.cases(proof.goal, below_rho, above_rho)


@lemma("Every cut loses a constant")
def every_cut(proof: Proof) -> Facts:
    r"""Put $1 - \gamma^t$ into the parabola."""
    touches = proof.assume(*_touches_below())
    proof.assume(between(gamma, 0, 1), t > 0)
    proof.show(curvature * (1 - gamma**t) ** 2 <= t * log(1 / gamma))

    bound = proof.use(parabola_below_log, touches, proof.use(power_below_one, at={c: gamma}), at={a: 1 - gamma**t})
    logs = proof.step(Eq(log(gamma**t), log(exp(t * log(gamma)))), power_as_exp(proof, gamma, t))
    return proof.calc(
        curvature * (1 - gamma**t) ** 2,
        at_most(-log(gamma**t), bound, why=f"by {parabola_below_log}"),
        equals(t * log(1 / gamma), logs, log_exp(proof, t * log(gamma)), t * proof.use(log_inverse, at={a: gamma})),
        why="This gives",
    )


# From above

best_time = define("w", "w", lambda: BEST_TIME, means=r"nearly the root of $e^w = 1 + 2w$")
best_rest = define("R", "R", lambda: BEST_REST, means="just above $e^{-1.256431208626}$")
limit = define("C", "C", lambda: LIMIT_ABOVE, means="just above the least value of $y/(1 - e^{-y})^2$")

_LOSS = Rational("0.77")  # the share of a shortfall in time that shows in the exponent
_SHORTFALL = Rational("0.315")  # just above w/4


def good_cut(count: Expr) -> Expr:
    return all_of(is_counting(count), count * (1 - gamma) <= limit * (1 - gamma**count) ** 2)


@lemma("The logarithm, to second order", routine=True)
def _log_second_order(proof: Proof) -> Facts:
    """The argument is at most the square of $1 - a/2 - a^2/8$. Bound the logarithm of that by its tangent."""
    _, half = proof.assume(within(a, 0, Rational(1, 2)))
    proof.show(log(1 - a) <= -a - a**2 / 4)
    root = 1 - a / 2 - a**2 / 8
    proof.note(proof.step(root > 0, a * half, half))
    squared = proof.step(log(1 - a) <= log(root * root))
    return squared, log_product(proof, root, root), log_tangent(proof, root)


@lemma("Stopping a little before the best time")
def stopping_early(proof: Proof) -> Facts:
    """With the denominator cleared, this is an inequality between cubics in $s$."""
    proof.assume(within(s, 0, _SHORTFALL))
    rest = proof.assume(b <= best_rest / (1 - _LOSS * s))
    proof.show(best_time - s <= limit * (1 - b) ** 2)

    scale = proof.let("D", "D", 1 - _LOSS * s)
    cubic = proof.calc(
        limit * (scale - best_rest) ** 2 - (best_time - s) * scale**2,
        at_least(s * (_SHORTFALL - s) * (Rational("0.7") - s / 2)),
        at_least(0),
        why="Multiply out, and compare the four coefficients of each side:",
    )
    cleared = proof.step(scale - best_rest <= (1 - b) * scale, scale * rest)
    squares = proof.step((scale - best_rest) ** 2 <= ((1 - b) * scale) ** 2, cleared)
    return proof.calc(
        best_time - s,
        at_most(limit * (1 - best_rest / scale) ** 2, 1 / scale**2 * cubic, why=f"by {cubic}"),
        at_most(limit * (1 - b) ** 2, 1 / scale**2 * squares, why=f"by {rest}"),
        why="Therefore",
    )


@lemma("Some cut is as good as the limit")
def some_cut(proof: Proof) -> Facts:
    r"""For a short horizon, cut after one term. For a long one, cut just before the time $w\beta$."""
    proof.assume(between(gamma, 0, 1))
    proof.show(for_some(t, good_cut(t)))

    rate = proof.let("eta", r"\eta", 1 - gamma)
    with proof.suppose(rate >= Rational(5, 12), why="Suppose first that") as short:
        one_term = proof.step(
            rate <= limit * rate**2, rate * short, why="As $C$ exceeds $12/5$, the value $1$ will do for $t$:"
        )
        short_horizon = exhibit(proof, proof.goal, 1, one_term)

    with proof.suppose(rate < Rational(5, 12), why="Now suppose that") as long:
        cut = proof.let("cut", "m", floor(best_time / rate), why="For $t$, take")
        whole, below, above = proof.axiom("floor", best_time / rate)
        shortfall = proof.let("s", "s", best_time - cut * rate, why="Write its shortfall in time as")
        three = proof.step(cut >= 3, proof.apply(proof.axiom("integer_gap", 2, cut), above, 1 / rate * long))
        in_range = proof.step(within(shortfall, 0, rate), rate * below, rate * above)
        proof.note(three, in_range)
        rounded = proof.step(all_of(cut >= 3, within(shortfall, 0, rate)), three, in_range, why="Then")
        small = proof.calc(
            shortfall,
            at_most(best_time / 4, rate * three, in_range, why=f"by {rounded}"),
            at_most(_SHORTFALL),
            why=r"Since $w$ is $m\eta + s$,",
        )
        exponent = proof.calc(
            -cut * log(gamma),
            at_least(cut * rate * (1 + rate / 4), cut * proof.use(_log_second_order, at={a: rate})),
            at_least((best_time - shortfall) * (1 + shortfall / 4), cut * rate * in_range[1], why=f"by {rounded}"),
            at_least(best_time - _LOSS * shortfall, shortfall * small, why=f"by {small}"),
            why=r"By the power series of $\log(1 - \eta)$,",
        )
        gain, scale = exp(_LOSS * shortfall), 1 - _LOSS * shortfall
        proof.note(proof.step(scale > 0, small))
        tangent = proof.step(
            gain * scale <= 1,
            gain * exp_tangent(proof, -_LOSS * shortfall),
            exp_sum(proof, _LOSS * shortfall, -_LOSS * shortfall),
            proof.step(Eq(exp(0), 1)),
        )
        exponentials = proof.step(exp(cut * log(gamma)) <= exp(-best_time + _LOSS * shortfall), exponent)
        rest = proof.calc(
            gamma**cut,
            at_most(
                exp(-best_time) * gain,
                power_as_exp(proof, gamma, cut),
                exponentials,
                exp_sum(proof, -best_time, _LOSS * shortfall),
                why=f"by {exponent}",
            ),
            at_most(
                best_rest / scale,
                gain * proof.step(exp(-best_time) <= best_rest),
                1 / scale * tangent,
                why="as $e^{-y}$ is at least $1 - y$",
            ),
            why="Hence",
        )
        enough = proof.step(
            cut * rate <= limit * (1 - gamma**cut) ** 2,
            proof.use(stopping_early, small, rest, at={s: shortfall, b: gamma**cut}),
            why=f"So by {stopping_early},",
        )
        long_horizon = exhibit(proof, proof.goal, cut, whole, enough)
    return proof.cases(proof.goal, short_horizon, long_horizon)
