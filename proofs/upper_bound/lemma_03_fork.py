"""The MDP on which Lemma 3 fails: a fork between a paying state that leaks slowly and an absorbing one.

The variance at the fork is gamma^2/(4 (1 - gamma + gamma q)^2), where q is the rate of the leak. A sample of a fork is
a fork again, with the observed rate in the place of q. That rate is often too high by a tenth of a standard deviation,
and the empirical variance is then too small by an amount of the order beta^(5/2)/sqrt(n). With q = 1/(5 beta) and
n = beta^5 that amount is at least 0.012, for every horizon beta from 100 on.
"""

from proofs.prelude import *
from proofs.theory.anticoncentration import OFTEN, often_overstated, overstated
from qvi_engine.kernel.signature import law

z_0 = variable("z_0", kind=PAIR, means="the pair at the fork")
z_1 = variable("z_1", kind=PAIR, means="the pair of the paying state")
z_2 = variable("z_2", kind=PAIR, means="the pair of the absorbing state")
x_1 = variable("x_1", kind=STATE, means="the paying state")
x_2 = variable("x_2", kind=STATE, means="the absorbing state")
q = variable("q", means="the probability of leaving the paying state")

HALF = Rational(1, 2)
GAP = Rational("0.012")  # no smaller remainder makes Lemma 3 true at a long horizon


@shorthand(r"#1(#4 \mid #2) = #3 = 1 - #1(#5 \mid #2)")
def _splits(model: Expr, pair: Expr, share: Expr, first: Expr, second: Expr) -> Expr:
    return all_of(within(share, 0, 1), Eq(at(model, pair), coin(share, first, second)))


@shorthand(r"#1(#3 \mid #2) = 1")
def _leads(model: Expr, pair: Expr, state: Expr) -> Expr:
    return _splits(model, pair, 1, state, state)


@shorthand(r"#1 \text{ is the only pair of } #2")
def _only_pair(pair: Expr, state: Expr) -> Expr:
    return everywhere(implies(Eq(state_of(z), state), Eq(pair, z)))


def _frame() -> list[Expr]:
    """What a fork's samples share with it."""
    return [Ne(x_1, x_2), _only_pair(z_1, x_1), _only_pair(z_2, x_2), Eq(at(r, z_1), 1), Eq(at(r, z_2), 0)]


def _rows(model: Expr, share: Expr, leak: Expr) -> list[Expr]:
    return [_splits(model, z_0, share, x_1, x_2), _splits(model, z_1, leak, x_2, x_1), _leads(model, z_2, x_2)]


@shorthand(r"#1 \text{ is a fork with rates } (#2, #3)", title="Fork", parameters=lambda: [P, a, q])
def is_fork(model: Expr, share: Expr, leak: Expr) -> Expr:
    return all_of(*_rows(model, share, leak), *_frame())


def _frequency(state: Expr, pair: Expr) -> Expr:
    return at(P_hat(indicator(Eq(x, state))), pair)


a_hat = define(
    "a_hat", r"\widehat{a}", lambda: _frequency(x_1, z_0), means="the share of the draws from $z_0$ that go to $x_1$"
)
q_hat = define(
    "q_hat", r"\widehat{q}", lambda: _frequency(x_2, z_1), means="the share of the draws from $z_1$ that go to $x_2$"
)
excess = define(
    "h", "h", lambda: sqrt(q * (1 - q) / n) / 10, means=r"a tenth of the standard deviation of $\widehat{q}$"
)
shortfall = define(
    "Delta",
    r"\Delta",
    lambda: gamma**3 * excess / (2 * (1 - gamma + gamma * (q + excess)) ** 3),
    means="the least that the variance at the fork falls if $q$ rises by $h$",
)


@lemma("The mean over two outcomes", routine=True)
def _mean_of_two(proof: Proof) -> Facts:
    """This is the definition of a mean."""
    _, row = proof.assume(_splits(P, z_0, a, x_1, x_2))
    proof.show(Eq(at(P(V), z_0), a * at(V, x_1) + (1 - a) * at(V, x_2)))
    any_row = variable("row", kind=law(STATE))
    return rewritten(proof, any_row, any_row(V), row), proof.apply(proof.axiom("coin", a, x_1, x_2, function_of(x, V)))


def _mean_at(proof: Proof, model: Expr, value: Expr, row: Sequence[Expr], *facts: Facts) -> Fact:
    """The mean of a function of the state over a row, which is given as its pair, its share and its two states."""
    where = dict(zip((z_0, a, x_1, x_2), row, strict=True))
    return proof.use(_mean_of_two, facts, at={**where, P: model, V: value})


def _is_itself(proof: Proof, state: Expr) -> Fact:
    """1{state = state} = 1."""
    return proof.apply(proof.axiom("indicator", Eq(state, state))[0])


@lemma("The variance at a fork")
def fork_variance(proof: Proof) -> Facts:
    """Solve the policy's equations at the two states to which the fork leads."""
    proof.assume(between(gamma, 0, 1))
    policy = proof.assume(is_policy(pi))
    at_fork, at_paying, at_absorbing, _, only_1, only_2, pays, pays_nothing = proof.assume(is_fork(P, a, q))
    stays = 1 - gamma + gamma * q
    proof.show(Eq(at(sigma, z_0), gamma**2 * a * (1 - a) / stays**2))

    value = proof.let("V", "V", under(pi, Q_pi), why=r"Write the value of a state under $\pi$ as")
    high, low = at(value, x_1), at(value, x_2)
    equation = unfolded(proof, P, pi, gamma, r)

    def one_step(state: Expr, pair: Expr, only: Fact) -> list[Fact]:
        """V(state) = r(pair) + gamma PV(pair)."""
        chosen = proof.apply(only.at(at(pi, state)), policy.at(state))
        return [rewritten(proof, z, Q_pi, chosen), equation.at(pair)]

    absorbed = proof.step(
        Eq(low, gamma * low),
        one_step(x_2, z_2, only_2),
        gamma * _mean_at(proof, P, value, (z_2, 1, x_2, x_2), at_absorbing),
        pays_nothing,
        why="Each of $x_1$ and $x_2$ has one action, so every policy has the equations",
    )
    paid = proof.step(
        Eq(high, 1 + gamma * (q * low + (1 - q) * high)),
        one_step(x_1, z_1, only_1),
        gamma * _mean_at(proof, P, value, (z_1, q, x_2, x_1), at_paying),
        pays,
        why="and",
    )
    zero = proof.step(Eq(low, 0), 1 / (1 - gamma) * absorbed)
    solved = proof.step(Eq(high, 1 / stays), 1 / stays * paid, gamma * q / stays * zero)
    both = proof.step(all_of(Eq(low, 0), Eq(high, 1 / stays)), zero, solved, why="Their solution is")

    first, second = (_mean_at(proof, P, power, (z_0, a, x_1, x_2), at_fork) for power in (value, value**2))
    weight = gamma**2 * a * (1 - a)
    return proof.calc(
        at(sigma, z_0),
        equals(
            weight * (high - low) ** 2,
            gamma**2 * (at(P(value), z_0) + a * high + (1 - a) * low) * first,
            gamma**2 * second,
        ),
        equals(
            weight / stays**2,
            weight * (high + 1 / stays) * both[1],
            weight * (2 * high - low) * both[0],
            why=f"by {both}",
        ),
        why="From $z_0$, the next value is $V(x_1)$ with probability $a$, and $V(x_2)$ otherwise. Hence",
    )


@lemma("A sample of a fork is a fork", source="a draw lies in the support of its law")
def sample_of_fork(proof: Proof) -> Facts:
    """The draws from a pair go only to states that the pair can reach, and the empirical model has the true rewards."""
    fork = proof.assume(is_fork(P, a, q))
    proof.assume(is_counting(n))
    proof.show(Pr(is_fork(P_hat, a_hat, q_hat)) >= 1)

    rows = [(z_0, a, x_1, x_2), (z_1, q, x_2, x_1), (z_2, 1, x_2, x_2)]
    sure = [proof.apply(proof.axiom("tosses", function_of(z, P), n, *row), fork) for row in rows]
    coins = [Eq(at(P_hat, pair), coin(_frequency(first, pair), first, second)) for pair, _, first, second in rows]
    shares = [indicator_range(Eq(x, first)).averaged(at(P_hat, pair)) for pair, _, first, _ in rows]
    with proof.suppose(coins[0]) as at_fork, proof.suppose(coins[1]) as at_paying, proof.suppose(coins[2]) as at_end:
        stayed = _frequency(x_2, z_2)
        counted = _mean_at(proof, P_hat, indicator(Eq(x, x_2)), (z_2, stayed, x_2, x_2), at_end, shares)
        always = proof.step(Eq(stayed, 1), counted, _is_itself(proof, x_2))
        absorbed = proof.apply(rewritten(proof, c, Eq(at(P_hat, z_2), coin(c, x_2, x_2)), always), at_end)
        follows = proof.step(is_fork(P_hat, a_hat, q_hat), at_fork, at_paying, absorbed, shares, fork)
    return sure, likely(proof, draws, is_fork(P_hat, a_hat, q_hat), follows, at_fork, at_paying, at_end)


@lemma("The leak is often overstated")
def leak_overstated(proof: Proof) -> Facts:
    r"""The share $\widehat{q}$ is the sample mean of an indicator."""
    _, at_paying, _, distinct, *_ = proof.assume(is_fork(P, a, q))
    proof.assume(is_counting(n))
    many = proof.assume(n * q * (1 - q) >= 100)
    proof.show(Pr(q_hat >= q + excess) >= OFTEN)

    leaves = proof.let("V", "V", indicator(Eq(x, x_2)))
    values = _is_itself(proof, x_2), proof.apply(proof.axiom("indicator", Eq(x_1, x_2))[1], distinct)
    first, second = (_mean_at(proof, P, power, (z_1, q, x_2, x_1), at_paying) for power in (leaves, leaves**2))
    centre, scatter = at(P(leaves), z_1), at(variance(P, leaves), z_1)
    rate = proof.step(
        Eq(centre, q), first, q * values[0], (1 - q) * values[1], why="For one draw from $z_1$, it has the mean"
    )
    squares = q * (at(leaves, x_2) + 1) * values[0], (1 - q) * at(leaves, x_1) * values[1]
    noise = proof.step(Eq(scatter, q * (1 - q)), second, squares, (centre + q) * rate, why="and the variance")

    general = proof.use(often_overstated, indicator_range(Eq(x, x_2)), at={V: leaves}).at(z_1)
    with proof.suppose(at(overstated(leaves), z_1)) as high:
        roots = proof.step(sqrt(q * (1 - q) / n) <= sqrt(scatter / n), 1 / n * noise)
        follows = proof.step(q_hat >= q + excess, high, rate, roots)
    return proof.say(
        f"So the claim is {often_overstated} at the pair $z_1$.",
        proof.apply(general, many, n * noise),
        likely(proof, draws, q_hat >= q + excess, follows, high),
    )


@lemma("$v^*$ is the one-step variance of an optimal policy", routine=True)
def optimal_variance(proof: Proof) -> Facts:
    r"""The policy $\pi^*$ has the value $V^*$."""
    proof.assume(*mdp())
    proof.show(Eq(v_star, step_variance(P, pi_star)))
    value = under(pi_star, resolvent(P, pi_star, gamma, r))
    same = proof.use(optimal_is_attained).at(pi_star)
    squares = proof.step(Eq(V_star**2, value**2), (V_star + value) * same)
    return gamma**2 * squares.averaged(P), gamma**2 * P(V_star + value) * same.averaged(P)


@lemma("The inverse square lies above its tangent", routine=True)
def _inverse_square(proof: Proof) -> Facts:
    """The difference of the two sides is a square times a positive factor."""
    proof.assume(a > 0, b > 0)
    proof.show(1 / b**2 <= 1 / a**2 - 2 * (b - a) / b**3)
    return proof.step((b - a) ** 2 * (b + 2 * a) / (a**2 * b**3) >= 0)


@lemma("An overstated leak hides variance")
def variance_falls(proof: Proof) -> Facts:
    """The variance at a fork is largest for even odds, and it falls as the leak grows."""
    proof.assume(*mdp(), is_counting(n), is_policy(pi))
    true = proof.assume(is_fork(P, HALF, q))
    seen = proof.assume(is_fork(P_hat, a_hat, q_hat))
    high = proof.assume(q_hat >= q + excess)
    empirical = at(step_variance(P_hat, pi), z_0)
    proof.show(empirical <= at(v_star, z_0) - shortfall)

    slow = proof.let("A", "A", 1 - gamma + gamma * q)
    fast = proof.let("B", "B", 1 - gamma + gamma * (q + excess), why="and")
    observed = 1 - gamma + gamma * q_hat
    exact = proof.step(
        Eq(at(v_star, z_0), gamma**2 / (4 * slow**2)),
        proof.use(optimal_variance).at(z_0),
        proof.use(fork_variance, true, proof.use(greedy_policy, at={Q: Q_star}), at={a: HALF, pi: pi_star}),
        why=rf"As $v^*$ is the one-step variance of $\pi^*$, {fork_variance} gives",
    )
    faster = proof.step(1 / observed <= 1 / fast, gamma / (observed * fast) * high)
    return proof.calc(
        empirical,
        equals(
            gamma**2 * a_hat * (1 - a_hat) / observed**2,
            proof.use(fork_variance, seen, at={P: P_hat, a: a_hat, q: q_hat}),
            why=f"by {fork_variance}",
        ),
        at_most(
            gamma**2 / (4 * observed**2),
            gamma**2 / observed**2 * square(proof, a_hat - HALF),
            why="as even odds are worst",
        ),
        at_most(gamma**2 / (4 * fast**2), gamma**2 * (1 / observed + 1 / fast) * faster, why=f"by {high}"),
        at_most(
            gamma**2 / 4 * (1 / slow**2 - 2 * (fast - slow) / fast**3),
            gamma**2 * proof.use(_inverse_square, at={a: slow, b: fast}),
            why="$1/y^2$ is above its tangent at $B$",
        ),
        equals(at(v_star, z_0) - shortfall, exact, why=f"by {exact}"),
        why="In the empirical model,",
    )


_LEAST_GAMMA = Rational("0.99")
_LEAST_EXCESS, _MOST_EXCESS = Rational("0.044"), Rational("0.045")  # h, times beta^3
_MOST_RATE = Rational("1.21")  # 1 - gamma + gamma (q + h), times beta


def _long_horizon() -> list[Expr]:
    return [beta >= 100, Eq(q, 1 / (5 * beta)), Eq(n, beta**5)]


@lemma("A quotient of bounded factors", routine=True)
def _quotient_above(proof: Proof) -> Facts:
    """Bound each factor."""
    proof.assume(s > 0, d > 0)
    discount = proof.assume(a >= _LEAST_GAMMA)
    above = proof.assume(c >= _LEAST_EXCESS * s**3)
    below = proof.assume(d <= _MOST_RATE * s)
    proof.show(a**3 * c / (2 * d**3) >= _LEAST_GAMMA**3 * _LEAST_EXCESS / (2 * _MOST_RATE**3))
    numerator = product_below(proof, discount, discount, discount, above)
    return 1 / d**3 * numerator, 1 / d**3 * product_below(proof, below, below, below)


@lemma("The shortfall at a long horizon")
def shortfall_stays(proof: Proof) -> Facts:
    r"""The powers of $\beta$ cancel in $\Delta$: its numerator and its denominator both have the order $\beta^{-3}$."""
    proof.assume(between(gamma, 0, 1))
    long, leak, samples = proof.assume(*_long_horizon())
    proof.show(n * q * (1 - q) >= 100, shortfall >= GAP)

    rate = 1 - gamma
    short = proof.step(rate <= Rational(1, 100), rate * long)
    slow = proof.step(Eq(q, rate / 5), leak)
    proof.note(proof.step(q > 0, slow), proof.step(q < 1, slow), proof.step(n > 0, samples))
    near_one = proof.step(
        all_of(gamma >= _LEAST_GAMMA, 1 - q >= Rational("0.998")), short, slow, why=f"By {long} and {leak},"
    )
    fourth = proof.step(beta**4 >= 10**8, long, by=by_intervals)
    many = proof.calc(
        n * q * (1 - q),
        equals(beta**4 * (1 - q) / 5, q * (1 - q) * samples, beta**5 * (1 - q) * slow),
        at_least(100, beta**4 * near_one[1], fourth),
        why="This gives the first claim:",
    )

    per_draw = proof.step(Eq(1 / n, rate**5), rate**5 / n * samples)
    squared = proof.step(
        Eq(q * (1 - q) / n, (1 - q) * rate**6 / 5), q * (1 - q) * per_draw, rate**5 * (1 - q) * slow, why="Next,"
    )
    from_below = proof.step(_LEAST_EXCESS * rate**3 <= excess, squared, rate**6 * near_one[1], by=by_squares)
    from_above = proof.step(excess <= _MOST_EXCESS * rate**3, squared, rate**6 * proof.step(1 - q <= 1), by=by_squares)
    size = proof.step(
        within(excess, _LEAST_EXCESS / beta**3, _MOST_EXCESS / beta**3),
        from_below,
        from_above,
        why="and a tenth of its root has",
    )
    fast = 1 - gamma + gamma * (q + excess)
    small = proof.calc(
        fast,
        at_most(
            1 / beta + 1 / (5 * beta) + _MOST_EXCESS / beta**3, proof.step(rate * (q + excess) >= 0), slow, from_above
        ),
        at_most(_MOST_RATE / beta, rate**2 * short, rate * short),
        why="Hence",
    )
    bounds = near_one, from_below, small
    both = proof.use(_quotient_above, bounds, at={a: gamma, c: excess, d: fast, s: rate})
    large = proof.calc(
        shortfall,
        at_least(_LEAST_GAMMA**3 * _LEAST_EXCESS / (2 * _MOST_RATE**3), both, why=f"by {near_one}, {size} and {small}"),
        at_least(GAP),
        why="Therefore",
    )
    return many, large


def defeats(remainder: Expr) -> list[Expr]:
    """The conditions under which a fork refutes Lemma 3 with that remainder."""
    return [is_fork(P, HALF, q), *_long_horizon(), remainder < GAP]


@lemma("At a fork, the empirical variance is often too small")
def often_too_small(proof: Proof) -> Facts:
    r"""Both events fail at $z_0$ whenever the sample overstates the leak by $h$."""
    proof.assume(*mdp(), is_counting(n))
    fork, *long, small = proof.assume(*defeats(b))
    proof.show(*(Pr(v_star <= empirical + b) <= Rational(7, 8) for empirical in (sigma_hat_pi, sigma_hat_star)))

    many, large = proof.use(shortfall_stays, long)
    many, exceeds = proof.step(
        all_of(n * q * (1 - q) >= 100, b < shortfall), many, large, small, why=f"By {shortfall_stays},"
    )
    is_sample, is_high = is_fork(P_hat, a_hat, q_hat), q_hat >= q + excess
    always = proof.step(
        Pr(is_sample) >= 1, proof.use(sample_of_fork, fork, at={a: HALF}), why=f"Now by {sample_of_fork},"
    )
    often = proof.step(
        Pr(is_high) >= OFTEN, proof.use(leak_overstated, fork, many, at={a: HALF}), why=f"and by {leak_overstated},"
    )
    rare = []
    for table, policy, empirical, words in (
        (Q_star, pi_star, sigma_hat_pi, rf"On both events, {variance_falls} for $\pi^*$ and the bound on $b$ give"),
        (Q_hat, pi_hat, sigma_hat_star, r"and likewise, for $\widehat{\pi}^*$,"),
    ):
        with proof.suppose(is_sample) as seen, proof.suppose(is_high) as high:
            falls = proof.use(
                variance_falls, fork, seen, high, proof.use(greedy_policy, at={Q: table}), at={pi: policy}
            )
            apart = proof.step(at(empirical, z_0) + b < at(v_star, z_0), falls, exceeds, why=words)
            with proof.suppose(v_star <= empirical + b) as close:
                clash = proof.absurd(apart, close.at(z_0), by=by_adding)
        rare.append(exclusive(proof, draws, clash, seen, high, close))
    return proof.say("So each event of the claim fails with probability at least $1/8$.", rare, always, often)
