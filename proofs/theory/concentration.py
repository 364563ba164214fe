"""How far the mean of a function over the n draws from a pair can be from its true mean.

V is any function of the state that is fixed before the draws: it cannot depend on the sample. Three bounds come in
two forms each. The first has one tail at one pair, and fails with probability exp(-L). The second, `..._all_pairs`,
holds at all pairs at once with probability 1 - delta, and is the one to cite in most proofs.

- `hoeffding` bounds the error by the range of V;
- `bernstein` bounds it by the variance of V;
- `spread` bounds the true standard deviation by the one that the sample shows.
"""

from proofs.theory.vocabulary import *
from proofs.theory.chances import at_every_pair
from proofs.theory.dynamic import close_in_norm
from proofs.theory.scalars import abs_below, exp_minus_log, exp_sum, exp_tangent, log_tangent


def consequence(proof: Proof, event: Expr, facts: Facts, supposed: Fact) -> Fact:
    """At one pair, the event is at least as likely as a supposition under which the facts prove it."""
    return likely(proof, draws, event, facts, supposed, here=True)


# The Chernoff bound


@lemma("The exponential moment of independent draws", source="the product rule for independent variables")
def independent_draws(proof: Proof) -> Facts:
    r"""The exponential of the sum $n \widehat{P} V$ is a product of $n$ independent factors, each with mean $P e^V$."""
    proof.assume(is_counting(n))
    proof.show(Eq(mean_over_draws(exp(n * P_hat(V))), exp(n * log(P(exp(V))))))
    return proof.apply(proof.axiom("independent_draws", function_of(z, P), n, z, function_of(x, V)))


def chernoff_event(value: Expr) -> Expr:
    return P_hat(value) <= log(P(exp(value))) + L / n


@lemma("The Chernoff bound")
def chernoff(proof: Proof) -> Facts:
    """Apply Markov's inequality to the exponential of the sum of the draws."""
    event = chernoff_event(V)
    proof.assume(is_counting(n), L > 0)
    proof.show(Pr_row(event) >= 1 - exp(-L))

    offset = -n * log(P(exp(V))) - L
    excess = proof.let("Y", "Y", n * P_hat(V) - n * log(P(exp(V))) - L)
    markov = indicator(event) >= 1 - exp(excess)
    with proof.suppose(event, here=True):
        inside = proof.step(markov, indicator_value(event, holds=True))
    with proof.suppose(negation(event), here=True) as fails:
        above = proof.step(event.lhs > event.rhs, fails, by=by_logic)
        outside = proof.step(markov, indicator_value(event, holds=False), n * above, exp_tangent(proof, excess))
    pointwise = proof.cases(markov, inside, outside, why="The event fails only where $Y$ is positive, so always")
    exponents_add = exp_sum(proof, n * P_hat(V), offset).averaged(draws), exp_sum(proof, n * log(P(exp(V))), offset)
    return proof.calc(
        Pr_row(event),
        at_least(1 - mean_over_draws(exp(excess)), pointwise.averaged(draws)),
        equals(1 - exp(-L), exp(offset) * proof.use(independent_draws), exponents_add, why=f"by {independent_draws}"),
        why="Taking means,",
    )


# One tail at one pair


@lemma("Hoeffding's lemma", source="Hoeffding's lemma")
def hoeffding_lemma(proof: Proof) -> Facts:
    r"""The second derivative of $\log P e^{\lambda V}$ in $\lambda$ is the variance of $V$ under a tilted law, so it is
    at most $b^2/4$. Integrate twice, from $0$ to $1$."""
    bounded = proof.assume(within(V, a, a + b))
    proof.show(log(P(exp(V))) <= P(V) + b**2 / 8)
    return proof.apply(proof.axiom("hoeffding_lemma", P, function_of(x, V), a, a + b), bounded)


def hoeffding_event(value: Expr, width: Expr, level: Expr) -> Expr:
    return difference(P_hat, P, value) <= width * sqrt(level / (2 * n))


@lemma("Hoeffding's inequality")
def hoeffding(proof: Proof) -> Facts:
    """Apply the Chernoff bound to the best multiple of $V$."""
    event = hoeffding_event(V, b, L)
    proof.assume(is_counting(n), L > 0, b > 0)
    bounded = proof.assume(within(V, a, a + b))
    proof.show(Pr_row(event) >= 1 - exp(-L))

    radius = sqrt(L / (2 * n))
    rate = proof.let("lambda", r"\lambda", 4 / b * radius)
    moment = proof.use(hoeffding_lemma, rate * bounded, at={V: rate * V, a: rate * a, b: rate * b})
    usual = chernoff_event(rate * V)
    with proof.suppose(usual, why="Consider the samples for which", here=True) as supposed:
        close = proof.calc(
            difference(P_hat, P, V),
            at_most(
                rate * b**2 / 8 + L / (rate * n), 1 / rate * supposed, 1 / rate * moment, why=f"by {hoeffding_lemma}"
            ),
            equals(b * radius),
            why=r"For these, dividing by $\lambda$,",
        )
    return proof.say(
        f"By {chernoff}, these samples have at least the probability that is claimed.",
        consequence(proof, event, close, supposed),
        proof.use(chernoff, at={V: rate * V}),
    )


def bernstein_radius(value: Expr, width: Expr, level: Expr) -> Expr:
    return sqrt(2 * variance(P, value) * level / n) + width * level / (3 * n)


def bernstein_event(value: Expr, width: Expr, level: Expr) -> Expr:
    return difference(P_hat, P, value) <= bernstein_radius(value, width, level)


@lemma("Bernstein's inequality", source="Bernstein's inequality")
def bernstein(proof: Proof) -> Facts:
    """This is Bernstein's inequality for the mean of $n$ independent draws, each within $b$ of its own mean."""
    proof.assume(is_counting(n), L > 0)
    bounded = proof.assume(within(V, a, a + b))
    proof.show(Pr_row(bernstein_event(V, b, L)) >= 1 - exp(-L))
    textbook = proof.axiom("bernstein", function_of(z, P), n, z, function_of(x, V), b, L)
    return proof.apply(textbook, bounded, bounded.averaged(P))


@lemma("An exponential has a positive mean", routine=True)
def exp_mean_positive(proof: Proof) -> Facts:
    """The exponential lies above its tangent at the mean of $V$."""
    proof.show(P(exp(V)) > 0)
    tangent = exp(P(V)) * exp_tangent(proof, V - P(V)), exp_sum(proof, P(V), V - P(V))
    return proof.step(exp(P(V)) * (1 + V - P(V)) <= exp(V), tangent).averaged(P), proof.step(exp(P(V)) > 0)


def _lower_tail_event(value: Expr, rate: Expr) -> Expr:
    return rate / (1 + rate) * P(value) <= rate * P_hat(value) + L / n


@lemma("The lower tail of a function with values in $[0, 1]$")
def lower_tail(proof: Proof) -> Facts:
    r"""Apply the Chernoff bound to $-\theta V$, and bound the exponential by a straight line."""
    event = _lower_tail_event(V, theta)
    proof.assume(is_counting(n), L > 0, theta > 0, within(V, 0, 1))
    proof.show(Pr_row(event) >= 1 - exp(-L))

    decay = exp(-theta * V)
    inverse = exp_sum(proof, -theta * V, theta * V), proof.step(Eq(exp(0), 1))
    hyperbola = proof.step(decay * (1 + theta * V) <= 1, decay * exp_tangent(proof, theta * V), inverse)
    room = proof.step(theta**2 * V * (1 - V) / (1 + theta) >= 0)
    chord = proof.calc(
        decay,
        at_most(1 / (1 + theta * V), 1 / (1 + theta * V) * hyperbola, why="as $e^y$ is at least $1 + y$"),
        at_most(1 - theta / (1 + theta) * V, 1 / (1 + theta * V) * room, why="the chord over $[0, 1]$"),
        why="At every state,",
    )
    moment = proof.calc(
        log(P(decay)),
        at_most(P(decay) - 1, log_tangent(proof, P(decay), proof.use(exp_mean_positive, at={V: -theta * V}))),
        at_most(-theta / (1 + theta) * P(V), chord.averaged(P), why=f"by {chord}"),
        why="Hence",
    )
    usual = chernoff_event(-theta * V)
    with proof.suppose(usual, here=True) as supposed:
        follows = proof.step(event, supposed, moment)
    return proof.calc(
        Pr_row(event),
        at_least(Pr_row(usual), consequence(proof, event, follows, supposed), why=f"by {moment}"),
        at_least(1 - exp(-L), proof.use(chernoff, at={V: -theta * V}), why=f"by {chernoff}"),
        why="Therefore",
    )


def seen_spread(value: Expr) -> Expr:
    """The root mean square distance of the draws from the true mean."""
    return sqrt(P_hat((value - P(value)) ** 2))


def spread_event(value: Expr, width: Expr, level: Expr) -> Expr:
    return deviation(P, value) <= seen_spread(value) + width * sqrt(level / n)


@lemma("The sample seldom hides the spread")
def spread(proof: Proof) -> Facts:
    """Bound the lower tail of the squared distance of $V$ from its mean, at the best rate."""
    event = spread_event(V, b, L)
    proof.assume(is_counting(n), L > 0, b > 0)
    bounded = proof.assume(within(V, a, a + b))
    proof.show(Pr_row(event) >= 1 - exp(-L))
    proof.note(bounded.averaged(P))

    true = proof.let("s", "s", deviation(P, V), why="Write the first term of the event as")
    seen = proof.let("s_hat", r"\widehat{s}", seen_spread(V), why="the second as")
    margin = proof.let("m", "m", b * sqrt(L / n), why="and the third as")
    with proof.suppose(true <= margin, here=True) as small:
        certain = proof.step(proof.goal, likely(proof, draws, event, proof.step(event, small), here=True))
    with proof.suppose(true > margin, why="The event is certain if $s$ is at most $m$. So suppose that", here=True):
        rate = proof.let("theta", r"\theta", margin / (true - margin))
        distance = proof.let("W", "W", (V - P(V)) ** 2 / b**2, why="and")
        in_range = proof.step(distance <= 1, 1 / b**2 * proof.step((b - V + P(V)) * (b + V - P(V)) >= 0))
        usual = _lower_tail_event(distance, rate)
        often = proof.step(
            Pr_row(usual) >= 1 - exp(-L),
            proof.use(lower_tail, in_range, at={V: distance, theta: rate}),
            why=f"The function $W$ has values in $[0, 1]$, so by {lower_tail},",
        )
        with proof.suppose(usual, here=True) as supposed:
            scaled = proof.step(
                rate / (1 + rate) * true**2 <= rate * seen**2 + margin**2,
                b**2 * supposed,
                rate / (1 + rate) * proof.step(Eq(true**2, variance(P, V))),
                rate * proof.step(Eq(seen**2, b**2 * P_hat(distance))),
                proof.step(Eq(margin**2, b**2 * L / n)),
                why="On this event, multiplying by $b^2$ gives",
            )
            squared = proof.step(
                (true - margin) ** 2 <= seen**2,
                proof.use(_best_rate, scaled, at={a: true, b: margin, c: seen}),
                why=r"The left side is $m s$. Subtract $m^2$ and divide by $\theta$:",
            )
            follows = proof.step(event, proof.step(true - margin <= seen, squared, by=by_squares))
        mostly = proof.step(proof.goal, often, consequence(proof, event, follows, supposed))
        (mostly,) = proof.say("Taking roots gives the event of the claim.", mostly)
    return proof.cases(proof.goal, certain, mostly)


@lemma("The best rate in the lower tail", routine=True)
def _best_rate(proof: Proof) -> Facts:
    """The left side of the hypothesis is $a b$. Subtract $b^2$, and divide by the rate."""
    rate = b / (a - b)
    proof.assume(b > 0, a > b)
    bound = proof.assume(rate / (1 + rate) * a**2 <= rate * c**2 + b**2)
    proof.show((a - b) ** 2 <= c**2)
    return (a - b) / b * bound


# All pairs at once


def tail_at_all_pairs(
    proof: Proof, tail: Lemma, event: Expr, odds: Expr, values: dict[Name, Expr], *facts: Facts
) -> Fact:
    """Pr(event) >= 1 - N/odds, by the union bound and a lemma that bounds a tail at one pair, with L = log(odds)."""
    one_pair = proof.use(tail, facts, at={**values, L: log(odds)})
    return at_every_pair(proof, draws, event, 1 / odds, one_pair, proof.use(exp_minus_log, at={a: odds}))


def _both_tails(proof: Proof, tail: Lemma, event: Callable[[Expr], Expr], bounded: Fact) -> list[Fact]:
    """The tail of V and that of -V, each with half of delta."""
    odds = 2 * N / delta
    above = proof.step(
        Pr(event(V)) >= 1 - delta / 2,
        tail_at_all_pairs(proof, tail, event(V), odds, {}, bounded),
        why=rf"By {tail}, each of the $N$ pairs fails with probability at most $\delta/(2N)$. By the union bound,",
    )
    below = proof.step(
        Pr(event(-V)) >= 1 - delta / 2,
        tail_at_all_pairs(proof, tail, event(-V), odds, {V: -V, a: -a - b}, bounded),
        why="Likewise,",
    )
    return [above, below]


@lemma("Hoeffding's inequality at all pairs")
def hoeffding_all_pairs(proof: Proof) -> Facts:
    r"""Share $\delta$ equally among the two tails of the $N$ pairs."""
    level = log(2 * N / delta)
    radius = b * sqrt(level / (2 * n))
    close = norm(difference(P, P_hat, V)) <= radius
    proof.assume(is_counting(n), between(delta, 0, 1), b > 0)
    bounded = proof.assume(within(V, a, a + b))
    proof.show(Pr(close) >= 1 - delta)

    tails = _both_tails(proof, hoeffding, lambda value: hoeffding_event(value, b, level), bounded)
    with proof.suppose(hoeffding_event(V, b, level)) as high, proof.suppose(hoeffding_event(-V, b, level)) as low:
        follows = close_in_norm(proof, difference(P, P_hat, V), radius, high, low)
    both = likely(proof, draws, close, follows, high, low)
    return proof.say("The two events together are the event of the claim.", both, tails)


@lemma("Bernstein's inequality at all pairs")
def bernstein_all_pairs(proof: Proof) -> Facts:
    r"""Share $\delta$ equally among the two tails of the $N$ pairs."""
    level = log(2 * N / delta)
    radius = bernstein_radius(V, b, level)
    close = Abs(difference(P, P_hat, V)) <= radius
    proof.assume(is_counting(n), between(delta, 0, 1))
    bounded = proof.assume(within(V, a, a + b))
    proof.show(Pr(close) >= 1 - delta)

    tails = _both_tails(proof, bernstein, lambda value: bernstein_event(value, b, level), bounded)
    with proof.suppose(bernstein_event(V, b, level)) as high, proof.suppose(bernstein_event(-V, b, level)) as low:
        follows = proof.use(abs_below, high, low, at={a: difference(P, P_hat, V), b: radius})
    both = likely(proof, draws, close, follows, high, low)
    return proof.say("As $V$ and $-V$ have equal variances, the two events make up that of the claim.", both, tails)


@lemma("The sample seldom hides the spread at any pair")
def spread_all_pairs(proof: Proof) -> Facts:
    r"""Share $\delta$ equally among the $N$ pairs."""
    event = spread_event(V, b, log(N / delta))
    proof.assume(is_counting(n), between(delta, 0, 1), b > 0)
    bounded = proof.assume(within(V, a, a + b))
    proof.show(Pr(event) >= 1 - delta)
    return proof.say(
        rf"By {spread}, each pair fails with probability at most $\delta/N$. Apply the union bound.",
        tail_at_all_pairs(proof, spread, event, N / delta, {}, bounded),
    )
