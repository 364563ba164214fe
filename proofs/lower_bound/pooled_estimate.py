"""Why no constants save Theorem 2 on the printed class: the draws that it takes do not grow with N.

The loops share one probability p. Estimate it by the share of stays among t draws from one loop, and answer with the
values of the model that has this share for p. Hoeffding's inequality bounds the error in p, and the values move by at
most gamma beta^2 times as much. Theorem 2's bound grows with N, so on a large class it exceeds t.
"""

from typing import Any

from proofs.prelude import *
from numeric.exact import binomial
from proofs.arguments.chains import bellman_on_class, row_mean, two_outcomes
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import lower_bound
from proofs.definitions.two_models import *
from proofs.instances import trials
from proofs.instances.hard_class import HALF, Draw, exact, on_class
from proofs.instances.trials import ACCURACY, DISCOUNT, DRAWS, FAILURE, HORIZON, LOW, PAIRS, STAYS
from proofs.lower_bound.stay_count import loop_row, one_draw, stay_range
from qvi_engine.statements.notation import as_written

c_1 = variable("c1", "c_1", means="any value for the first constant of Theorem 2")
c_2 = variable("c2", "c_2", means="any value for its second constant")


@lemma("The values change little with the shared probability")
def values_lipschitz(proof: Proof) -> Facts:
    """The values of one model, lowered by a constant, are a subsolution of Bellman's equation in the other."""
    q, v = values_of(a), state_values(a)
    shift = gamma * beta**2 * d
    proof.assume(between(gamma, 0, 1), within(a, 0, 1), within(b, 0, 1), within(a - b, -d, d))
    proof.show(q - shift <= values_of(b))

    bounded = proof.use(optimal_range, indicator_range(loop), at={P: model(a), r: indicator(loop)}).at(greedy(q))
    drop = at(v, state_of(z)) - at(v, onward)
    proof.note(
        proof.step(
            within(drop, -beta, beta),
            bounded.at(state_of(z)),
            bounded.at(onward),
            why=r"Values lie in $[0, \beta]$, so at the two next states of any pair,",
        )
    )
    products = [proof.step((d + sign * (a - b)) * (beta - sign * drop) >= 0) for sign in (1, -1)]
    written_out = proof.step(two_outcomes(a, v) <= two_outcomes(b, v) + beta * d, products, by=by_indicators)
    first, second = (proof.use(row_mean, at={stay: staying, V: v}) for staying in (a, b))
    means = proof.step(
        expected(model(a), v) <= expected(model(b), v) + beta * d,
        written_out,
        first,
        second,
        why="The two models weigh these states differently by at most $d$, so",
    )
    equation = proof.use(bellman_on_class, at={stay: a}), gamma * first
    subsolution = proof.calc(
        q - shift,
        equals(indicator(loop) + gamma * expected(model(a), v) - shift, equation, why="by Bellman's equation"),
        at_most(
            indicator(loop) + gamma * expected(model(b), v) + gamma * beta * d - shift, gamma * means, why=f"by {means}"
        ),
        equals(indicator(loop) + gamma * expected(model(b), v - shift), why=r"as $\beta - 1$ is $\gamma\beta$"),
        why="Therefore",
    )
    where = {P: model(b), r: indicator(loop), pi: greedy(q), g: q - shift}
    above = proof.use(optimal_above, subsolution, proof.use(greedy_policy, at={Q: q}), at=where)
    return proof.say(f"Apply {optimal_above} in the second model, with the optimal policy of the first.", above)


def _error() -> Expr:
    return norm(values_of(p) - values_of(stay_share))


@lemma("The draws from one loop serve for all")
def one_loop_serves_for_all(proof: Proof) -> Facts:
    """The share of stays is close to $p$, and then so are the values that it gives."""
    radius = sqrt(L / (2 * t))
    proof.assume(*chains(), is_loop(chain), within(p, 0, 1), is_counting(t), L > 0)
    wide_enough = proof.assume(gamma * beta**2 * radius <= epsilon)
    proof.show(chance_of_draws(_error() <= epsilon) >= 1 - 2 * exp(-L))

    seen = at(P_hat, chain)
    centre, _ = proof.use(one_draw)

    def tail(value: Expr, least: int, event: Expr, why: str) -> Fact:
        bound = proof.use(hoeffding, stay_range(), at={P: model(p), V: value, a: least, b: 1, n: t}).at(chain)
        with proof.suppose(mean(seen, value) - mean(loop_row(), value) <= radius) as usual:
            follows = proof.step(event, usual, centre)
        as_likely = likely(proof, fixed_draws(), event, follows, usual)
        return proof.step(chance_of_draws(event) >= 1 - exp(-L), bound, as_likely, why=why)

    not_high, not_low = stay_share - p <= radius, p - stay_share <= radius
    above = tail(stayed, 0, not_high, f"By {one_draw} a draw stays with probability $p$, so by {hoeffding},")
    below = tail(-stayed, -1, not_low, "and")
    with proof.suppose(not_high) as first, proof.suppose(not_low) as second:
        close = first, second, stay_range().averaged(seen)
        orders = (p, stay_share), (stay_share, p)
        both = [proof.use(values_lipschitz, close, at={a: one, b: other, d: radius}) for one, other in orders]
        near = close_in_norm(
            proof,
            values_of(p) - values_of(stay_share),
            gamma * beta**2 * radius,
            both,
            why=f"Where both events hold, {values_lipschitz} applies in both directions, and gives",
        )
        accurate = proof.step(_error() <= epsilon, near, wide_enough)
    return proof.say(
        rf"This is at most $\varepsilon$. Apply the union bound to {above} and {below}.",
        likely(proof, fixed_draws(), _error() <= epsilon, accurate, first, second),
        above,
        below,
    )


def _enough(level: Expr) -> Expr:
    return gamma**2 * beta**4 * level / (2 * epsilon**2)


def _point(discount: Fraction, loops: int, values: dict[Name, Any]) -> Instance:
    with as_written():
        count = exact(ceiling(_enough(log(2 / delta))), values | {gamma: discount})
    return on_class(discount, values | {t: count}, loops)


claim = Claim(
    "pooled-estimate",
    "No constants save the lower bound on the printed class",
    place="Section 4.2, end of the proof of Theorem 2",
    section="lower bound",
    kind="sharper",
    expected=("proved", None),
    reading=r"The constants $c_1$ and $c_2$ are arbitrary, and so is $p$. Given also $\varepsilon_0$ and $\delta_0$, "
    r"take $N$ as large as the hypotheses ask, and then $\varepsilon$ and $\delta$ small enough. The kernel proves "
    r"the two inequalities. It cannot build an MDP or an algorithm, so two plain facts lie outside it: that the class "
    r"has members of every size, and that to draw $t$ times from one loop is an algorithm in the sense of Theorem 2.",
    finding=r"When the loops share $p_M$, a number of draws that does not depend on $N$ is enough. So "
    r"[[theorem-2-printed-class]] fails whatever $\varepsilon_0$, $\delta_0$, $c_1$ and $c_2$ are.",
    example=lambda: _point(HALF, 2, {p: Fraction(2, 3), epsilon: HALF, delta: Fraction(1, 10), c_1: 1, c_2: 3}),
)


def _beats_the_bound(accuracy: Expr) -> Statement:
    ranges = [within(p, 0, 1), epsilon > 0, epsilon <= 1, delta > 0, delta <= Rational(1, 2), c_1 > 0, c_2 > 0]
    large = [2 * c_1 * beta <= N, 2 * c_2 <= N]
    return Statement(
        [*chains(), is_loop(chain), *ranges, *large, Eq(t, ceiling(_enough(log(2 / delta))))],
        [chance_of_draws(_error() <= accuracy) >= 1 - delta, t < lower_bound(N, gamma, epsilon, delta, c_1, c_2)],
    )


@claim.statement
def statement() -> Statement:
    return _beats_the_bound(epsilon)


@lemma("A bound on the pooled number of draws")
def _pooled_draws(proof: Proof) -> Facts:
    """Each of the two terms is at most half of the right side."""
    scale = beta**4 * L / epsilon**2
    proof.assume(between(gamma, 0, 1), epsilon > 0, epsilon <= 1, L >= 1)
    proof.show(_enough(L) + 1 <= 2 * scale)
    proof.note(proof.step(beta >= 1, proof.step(gamma * beta >= 0)))
    powers = proof.step(beta**4 >= 1, proof.step((beta - 1) * (beta + 1) * (beta**2 + 1) >= 0))
    above = proof.step(
        beta**4 * L >= epsilon**2, L * powers, proof.step(L >= 1), (1 + epsilon) * proof.step(epsilon <= 1)
    )
    one = proof.step(
        scale >= 1, 1 / epsilon**2 * above, why=r"Each of $\beta$, $L$ and $1/\varepsilon$ is at least $1$, so"
    )
    other = proof.step(
        scale >= _enough(L),
        proof.step(scale * (1 - gamma) * (1 + gamma) >= 0),
        one,
        why=r"As $\gamma$ is below $1$, also",
    )
    return one, other


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""These $t$ draws make the pooled estimate accurate. They do not grow with $N$, and the bound does."""
    level = proof.let("L", "L", log(2 / delta))
    four = proof.step(log(4) <= level, 1 / delta * proof.given(delta <= Rational(1, 2)))
    high = proof.step(level >= 1, four, proof.step(log(4) >= 1), why=r"It is at least $\log 4$, so")
    proof.note(high, proof.step(level > 0, high))
    chosen = proof.given(Eq(t, ceiling(_enough(level))))
    whole, at_least_enough, less_than_one_more = proof.axiom("ceiling", _enough(level))
    is_whole = proof.apply(rewritten(proof, s, is_integer(s), chosen.reversed()), whole)
    enough = proof.step(t >= _enough(level), chosen, at_least_enough)
    positive = proof.step(t > 0, enough, proof.step(_enough(level) > 0))
    proof.note(
        is_whole, positive, proof.step(t >= 1, proof.apply(proof.axiom("integer_gap", 0, t), is_whole, positive))
    )

    narrow = proof.step(
        gamma * beta**2 * sqrt(level / (2 * t)) <= epsilon,
        epsilon**2 / t * enough,
        by=by_squares,
        why="By the choice of $t$,",
    )
    accurate = proof.calc(
        chance_of_draws(_error() <= epsilon),
        at_least(
            1 - 2 * exp(-level),
            proof.use(one_loop_serves_for_all, narrow, at={L: level}),
            why=f"by {one_loop_serves_for_all}",
        ),
        equals(1 - delta, proof.use(exp_minus_log, at={a: 2 / delta})),
        why="This gives the first conclusion:",
    )

    slope = beta**3 / (c_1 * epsilon**2)
    logs = proof.step(level <= log(N / (c_2 * delta)), 1 / (c_2 * delta) * proof.given(2 * c_2 <= N))
    fewer = proof.calc(
        t,
        less_than(_enough(level) + 1, chosen, less_than_one_more, why="by rounding"),
        at_most(2 * beta**4 * level / epsilon**2, proof.use(_pooled_draws, at={L: level}), why=f"by {_pooled_draws}"),
        at_most(
            N * beta**3 * level / (c_1 * epsilon**2),
            slope * level * proof.given(2 * c_1 * beta <= N),
            why=r"as $N$ is at least $2 c_1 \beta$",
        ),
        at_most(lower_bound(N, gamma, epsilon, delta, c_1, c_2), slope * N * logs, why="as $N$ is at least $2 c_2$"),
        why="For the second,",
    )
    return accurate, fewer


@claim.control
def ten_times_finer() -> Statement:
    return _beats_the_bound(epsilon / 10)


@claim.check
def binomial_errors() -> Computed:
    def distance(stays: int) -> Fraction:
        return trials.values_apart(LOW, Fraction(stays, DRAWS))

    first, second = Fraction(5, 7), Fraction(11, 5)
    enough = real(DISCOUNT**2 * HORIZON**4 / (2 * ACCURACY**2)) * mp.log(real(2 / FAILURE))
    return trials.computed_on_draws(
        *(Sides(0, "<=", LOW), Sides(LOW, "<=", 1), Sides(ACCURACY, "<=", 1), Sides(FAILURE, "<=", Fraction(1, 2))),
        *(Sides(first, ">", 0), Sides(2 * first * HORIZON, "<=", PAIRS)),
        *(Sides(second, ">", 0), Sides(2 * second, "<=", PAIRS)),
        Sides(DRAWS, "==", mp.ceil(enough)),
        Sides(distance(STAYS), "<=", ACCURACY),
        Sides(binomial.probability(DRAWS, LOW, lambda stays: distance(stays) <= ACCURACY), ">=", 1 - FAILURE),
        Sides(DRAWS, "<", trials.theorem_2_bound(PAIRS, first, second)),
        values={c_1: first, c_2: second},
    )


@claim.search
def large_classes() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        discount, loops = draw(some.open_unit(2)), draw(some.counts(1, 2))
        values = {p: draw(some.closed_unit(2)), epsilon: draw(some.open_unit(2)), delta: draw(some.open_unit(2)) / 2}
        values[c_1] = 3 * loops * (1 - discount) / 2 * draw(some.open_unit(2))
        values[c_2] = Fraction(3 * loops, 2) * draw(some.open_unit(2))
        return _point(discount, loops, values)

    return drawn(build)
