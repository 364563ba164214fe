"""Lemma 6 with the constant sqrt(pi)/4, which is nearly the best (lemma_6_example.py).

A value is a sum of rewards, so by Minkowski's inequality its deviation is at most the sum of theirs. The reward that
comes t steps on is revealed over t steps, and its variance is at most 1/4 in all. By the Cauchy-Schwarz inequality, its
t deviations add up to at most sqrt(t)/2. Then theory/root_series.py bounds the sum of gamma^t sqrt(t).
"""

from proofs.prelude import *
from proofs.arguments import lemma_6_half
from proofs.arguments.lemma_6_example import needs_more_than
from proofs.definitions.upper_bounds import summed_deviations
from proofs.theory.deviations import U, coin_deviation, coin_deviation_range, deviation_builds_up, minkowski
from proofs.theory.limits import as_t_grows
from proofs.theory.root_series import root_sum, root_sum_below

claim = Claim(
    "limit-lemma-6",
    r"Lemma 6 with the constant $\sqrt{\pi}/4$",
    lambda: {"kappa": sqrt(PI) / 4},
    place="Section 4.1, Lemma 6, (10)",
    section="upper bound",
    main=True,
    kind="sharper",
    replaces=["lemma-6"],
    expected=("proved", None),
    example=small_instance,
)


@claim.statement
def statement(kappa: Expr) -> Statement:
    return lemma_6_half.statement(kappa)


@shorthand(
    "u_{#1}",
    means="a bound on the deviations that the reward $#1$ steps on causes",
    title="A reward's share",
    parameters=lambda: [t],
)
def reward_share(steps: Expr) -> Expr:
    return sqrt(steps) * coin_deviation(later(steps, r))


@shorthand(
    "s_{#1}",
    means="the deviation, over the next state, of the mean value $#1$ steps after it",
    title="The deviation that is left",
    parameters=lambda: [t],
)
def deviation_left(steps: Expr) -> Expr:
    return deviation(P, under(pi, later(steps, Q_pi)))


def _shares(count: Expr) -> Expr:
    return series(j, count, gamma**j * reward_share(j))


def _is_a_chance(proof: Proof, steps: Expr) -> Fact:
    """The mean reward, that many steps on, lies in [0, 1]."""
    return proof.use(later_within, at={t: steps, f: r, a: 0, b: 1})


@lemma("A reward's share is at most half the root of its delay", routine=True)
def share_range(proof: Proof) -> Facts:
    """No coin has a deviation above $1/2$."""
    proof.assume(*mdp(), is_natural(t))
    proof.show(within(reward_share(t), 0, sqrt(t) / 2))
    return sqrt(t) * proof.use(coin_deviation_range, _is_a_chance(proof, t), at={a: later(t, r)})


@lemma("Equal functions have one deviation", routine=True)
def same_deviation(proof: Proof) -> Facts:
    """They have the same mean, and the same mean square."""
    equal = proof.assume(Eq(U, V))
    proof.show(deviation(P, U) <= deviation(P, V))
    squares = proof.step(Eq(U**2, V**2), (U + V) * equal).averaged(P)
    return proof.step(proof.goal, squares, (P(U) + P(V)) * equal.averaged(P), by=by_squares)


@lemma("One more reward's share")
def one_more_share(proof: Proof) -> Facts:
    """Split one more reward off the value."""
    proof.assume(*mdp(), is_natural(t))
    proof.show(deviation_left(t) + ahead(P, pi, reward_share(t)) <= reward_share(t + 1) + gamma * deviation_left(t + 1))

    parts = proof.step(
        Eq(later(t, Q_pi), later(t, r) + gamma * later(t + 1, Q_pi)),
        proof.use(unfolded_later, at={c: gamma, f: r}),
        why="The policy's equation, $t$ steps on, is",
    )
    reward = proof.let("V", "V", under(pi, later(t, r)))
    values = {U: under(pi, later(t, Q_pi)), V: reward, W: under(pi, later(t + 1, Q_pi))}
    chances = _is_a_chance(proof, t).at(pi), one_more(proof, later(t, r))
    return proof.calc(
        deviation_left(t) + ahead(P, pi, reward_share(t)),
        at_most(
            deviation(P, reward) + gamma * deviation_left(t + 1) + sqrt(t) * P(coin_deviation(reward)),
            proof.use(minkowski, parts.at(pi), at={**values, c: gamma}),
            why=f"by {parts} and {minkowski}",
        ),
        at_most(
            reward_share(t + 1) + gamma * deviation_left(t + 1),
            proof.use(deviation_builds_up, chances, at={V: reward, f: later(t + 1, r)}),
            why=f"by {deviation_builds_up}",
        ),
        why="Then",
    )


@lemma("The shares are a supersolution, up to a tail")
def shares_supersolution(proof: Proof) -> Facts:
    """Add up the bounds for one reward after another. The deviations that are left cancel, but for the last."""
    proof.assume(*mdp(), is_natural(t))
    proof.show(sqrt(sigma) + gamma * ahead(P, pi, _shares(t)) <= _shares(t) + gamma**t * (t + beta))

    def rest(steps: Expr) -> Expr:
        return reward_share(steps) + gamma * deviation_left(steps)

    def added(count: Expr) -> Expr:
        left = gamma * deviation_left(0) + gamma * ahead(P, pi, _shares(count))
        return left <= _shares(count) + gamma**count * rest(count)

    empty = initially(proof, _shares(j))
    base = empty, gamma * empty.at(pi).averaged(P), proof.use(share_range, at={t: 0})
    with proof.suppose_inductively(added) as known:
        longer = one_more(proof, _shares(j))
        each = proof.step(
            deviation_left(j) + ahead(P, pi, reward_share(j)) <= reward_share(j + 1) + gamma * deviation_left(j + 1),
            proof.use(one_more_share, at={t: j}),
            why=f"By {one_more_share}, for every $j$,",
        )
        share = gamma * gamma**j * each
        step = known, share, longer, gamma * longer.at(pi).averaged(P), rest(j + 1) * next_power(proof, gamma)
    telescoped = proof.induction(
        added,
        t,
        base,
        step,
        why=rf"Multiply {each} by $\gamma^{{j + 1}}$, and sum over $j$ below $t$:",
    )

    start = initially(proof, later(j, Q_pi)).at(pi)
    same = proof.use(same_deviation, start, at={U: under(pi, Q_pi), V: under(pi, later(0, Q_pi))})
    scaled = proof.step(sqrt(sigma) <= gamma * deviation(P, under(pi, Q_pi)), by=by_squares)
    first = proof.step(sqrt(sigma) <= gamma * deviation_left(0), scaled, gamma * same, why="By the definitions,")

    values = proof.use(later_within, proof.use(policy_range), at={f: Q_pi, a: 0, b: beta}).at(pi)
    bounded = proof.use(variance_bound, values, at={V: under(pi, later(t, Q_pi)), a: 0, b: beta})
    small = proof.calc(
        rest(t),
        at_most(
            sqrt(t) / 2 + gamma * beta / 2,
            proof.use(share_range),
            gamma * proof.step(deviation_left(t) <= beta / 2, bounded, by=by_squares),
            why=f"by {variance_bound}",
        ),
        at_most(t + beta, proof.step(sqrt(t) <= t + 1, square(proof, sqrt(t) - 1))),
        why=r"No coin has a deviation above $1/2$, and values lie in $[0, \beta]$. So",
    )
    return telescoped, first, gamma**t * small


@claim.derivation
def derivation(proof: Proof, kappa: Expr) -> Facts:
    """The discounted sum of the rewards' shares lies above the summed deviations, and is a sum of roots."""

    def halved(count: Expr) -> Expr:
        return _shares(count) <= root_sum(count) / 2

    base = initially(proof, _shares(j)), initially(proof, root_sum(j))
    with proof.suppose_inductively(halved) as known:
        share = gamma**j * proof.use(share_range, at={t: j})[1]
        step = known, share, one_more(proof, _shares(j)), one_more(proof, root_sum(j))

    equation_of_sum = {c: gamma, f: sqrt(sigma)}
    limit = sqrt(PI * gamma * beta**3) / 4
    with proof.suppose(is_natural(t)) as natural:
        tail = beta * gamma**t * (t + beta)
        above = proof.use(
            resolvent_below, proof.use(shares_supersolution), at={**equation_of_sum, g: _shares(t) + tail}
        )
        each = proof.calc(
            summed_deviations(),
            at_most(_shares(t) + tail, above, why=f"by {shares_supersolution} and {resolvent_below}"),
            at_most(
                root_sum(t) / 2 + tail,
                proof.induction(halved, t, base, step),
                why="as no coin's deviation exceeds $1/2$",
            ),
            at_most(limit + tail, proof.use(root_sum_below), why=f"by {root_sum_below}"),
            why="For every $t$,",
        )
    bound = as_t_grows(proof, summed_deviations() <= limit, natural, beta, each, why="As $t$ grows, this becomes")

    large = proof.step(kappa**2 >= PI / 16, (kappa + sqrt(PI) / 4) * proof.step(sqrt(PI) / 4 <= kappa))
    constant = proof.step(limit <= proof.goal.rhs, gamma * beta**3 * large, by=by_squares)
    nonnegative = proof.use(resolvent_above, at={**equation_of_sum, g: 0})
    close = close_in_norm(proof, summed_deviations(), proof.goal.rhs, bound, constant, nonnegative)
    return proof.say(f"And by {resolvent_above}, the left side is not negative.", close)


claim.refutation(needs_more_than)


@claim.control
def three_percent_less() -> tuple[dict[str, Expr], Witness | None]:
    return {"kappa": Rational(43, 100)}, needs_more_than(Rational(43, 100))


@claim.check
def the_series_and_an_example() -> Computed:
    for discount in map(mp.mpf, ("0.01", "0.5", "0.9", "0.999")):
        limit = mp.sqrt(mp.pi * discount / (1 - discount) ** 3) / 2
        require(mp.re(mp.polylog(-0.5, discount)) < limit, "the sum of gamma^t sqrt(t) is below its bound")
    bound = mp.sqrt(mp.pi * real(SMALL.gamma * SMALL.beta**3)) / 4
    return computed_at(small_instance(), Sides(accumulated_deviation(SMALL, SMALL_POLICY), "<=", bound))


claim.search(with_policy)
