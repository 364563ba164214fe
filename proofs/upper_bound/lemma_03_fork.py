"""The MDP on which Lemma 3 fails: a fork between a paying state that leaks slowly and an absorbing one.

The pair z_0 leads to the paying state x_1 with probability a, and otherwise to the absorbing x_2. The paying state
moves to x_2 with probability q. Three facts about it are used in lemma_03_shortfall.py:

1. `fork_variance`: the one-step variance at z_0 is gamma^2 a (1 - a)/(1 - gamma + gamma q)^2.
2. `sample_of_fork`: a sample of a fork is a fork, with the observed rates in the place of a and q.
3. `leak_overstated`: the observed q is often too high, by a tenth of its standard deviation.
"""

from proofs.prelude import *
from proofs.theory.anticoncentration import OFTEN, often_overstated, overstated

z_0 = variable("z_0", kind=PAIR, means="a pair, which we call the fork")
z_1 = variable("z_1", kind=PAIR, means="the pair of $x_1$")
z_2 = variable("z_2", kind=PAIR, means="the pair of $x_2$")
x_1 = variable("x_1", kind=STATE, means="a state, which we call paying")
x_2 = variable("x_2", kind=STATE, means="a state, which we call absorbing")
q = variable("q", means="the probability of leaving the paying state")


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


@shorthand(
    r"#1 \text{ is a fork with rates } (#2, #3)",
    title="Fork",
    means=r"to say that $z_0$ leads to $x_1$ with probability #2, and otherwise to $x_2$; that $x_1$ pays $1$ and "
    r"leaks to $x_2$ with probability #3; and that $x_2$ pays nothing for ever. We write $P(x \mid z)$ for the "
    "probability that $z$ leads to $x$",
    parameters=lambda: [P, a, q],
)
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
    is_sample = is_fork(P_hat, a_hat, q_hat)
    proof.show(Eq(Pr(is_sample), 1))

    rows = [(z_0, a, x_1, x_2), (z_1, q, x_2, x_1), (z_2, 1, x_2, x_2)]
    sure = [proof.apply(proof.axiom("tosses", function_of(z, P), n, *row), fork) for row in rows]
    coins = [Eq(at(P_hat, pair), coin(_frequency(first, pair), first, second)) for pair, _, first, second in rows]
    shares = [indicator_range(Eq(x, first)).averaged(at(P_hat, pair)) for pair, _, first, _ in rows]
    with proof.suppose(coins[0]) as at_fork, proof.suppose(coins[1]) as at_paying, proof.suppose(coins[2]) as at_end:
        stayed = _frequency(x_2, z_2)
        counted = _mean_at(proof, P_hat, indicator(Eq(x, x_2)), (z_2, stayed, x_2, x_2), at_end, shares)
        always = proof.step(Eq(stayed, 1), counted, _is_itself(proof, x_2))
        absorbed = proof.apply(rewritten(proof, c, Eq(at(P_hat, z_2), coin(c, x_2, x_2)), always), at_end)
        follows = proof.step(is_sample, at_fork, at_paying, absorbed, shares, fork)
    at_most_sure = indicator_range(is_sample)[1].averaged(draws)
    return sure, likely(proof, draws, is_sample, follows, at_fork, at_paying, at_end), at_most_sure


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
