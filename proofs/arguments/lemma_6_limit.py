"""Lemma 6 with the constant sqrt(pi)/4. The reward that comes t steps on adds at most sqrt(t)/2 to the sum."""

from proofs.prelude import *
from proofs.arguments import lemma_6_half
from proofs.arguments.lemma_6_example import needs_more_than
from proofs.theory.deviations import U, coin_deviation, coin_deviation_range, deviation_builds_up, minkowski
from proofs.theory.root_series import long_enough, root_limit, root_sum, some_horizon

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


def _share(count: Expr) -> Expr:
    """What the reward that comes this many steps on can add."""
    return sqrt(count) * coin_deviation(later(count, r))


@shorthand(r"D_{#1}")
def reward_shares(count: Expr) -> Expr:
    return series(j, count, gamma**j * _share(j))


def _spread(count: Expr, value: Expr) -> Expr:
    return deviation(P, under(pi, later(count, value)))


def _drift(count: Expr) -> Expr:
    rest = gamma**count * (_share(count) + gamma * _spread(count, Q_pi))
    return (
        gamma * deviation(P, under(pi, Q_pi)) + gamma * ahead(P, pi, reward_shares(count))
        <= reward_shares(count) + rest
    )


def _setting() -> list[Expr]:
    return [*mdp(), is_natural(t)]


def _chances(proof: Proof, count: Expr) -> Fact:
    return proof.use(later_within, at={t: count, f: r, a: 0, b: 1})


@lemma(
    "a reward's share is at most half the root of its delay",
    lambda: Statement(_setting(), [within(_share(t), 0, sqrt(t) / 2)]),
)
def share_range(proof: Proof) -> Facts:
    return sqrt(t) * proof.use(coin_deviation_range, _chances(proof, t), at={a: later(t, r)})


@lemma("the shares add up", lambda: Statement(_setting(), [reward_shares(t) <= root_sum(t) / 2]))
def shares_below(proof: Proof) -> Facts:
    def step(known: Fact) -> Facts:
        share = gamma**j * proof.use(share_range, at={t: j})[1]
        return known, share, one_more(proof, reward_shares(j)), one_more(proof, root_sum(j))

    base = initially(proof, reward_shares(j)), initially(proof, root_sum(j))
    return inductively(proof, lambda count: reward_shares(count) <= root_sum(count) / 2, base, step)


@lemma("the shares are a supersolution, up to a tail", lambda: Statement(_setting(), [_drift(t)]))
def shares_drift(proof: Proof) -> Facts:
    def step(known: Fact) -> Facts:
        values = under(pi, later(j, Q_pi)), under(pi, later(j, r)), under(pi, later(j + 1, Q_pi))
        parts = proof.use(unfolded_later, at={t: j, c: gamma, f: r}).at(pi)
        split = proof.use(minkowski, parts, at={c: gamma, **dict(zip((U, V, W), values, strict=True))})
        facts = _chances(proof, j).at(pi), one_more(proof, later(j, r))
        grown = proof.use(deviation_builds_up, facts, at={t: j, V: values[1], f: later(j + 1, r)})
        longer = one_more(proof, reward_shares(j))
        discount = (_share(j + 1) + gamma * _spread(j + 1, Q_pi)) * next_power(proof, gamma)
        weight = gamma * gamma**j
        return known, weight * split, weight * grown, longer, gamma * longer.at(pi).averaged(P), discount

    start, empty = initially(proof, later(j, Q_pi)).at(pi), initially(proof, reward_shares(j))
    same = proof.use(minkowski, start, at={c: 0, U: under(pi, Q_pi), V: under(pi, later(0, Q_pi)), W: 0})
    base = gamma * same, empty, gamma * empty.at(pi).averaged(P), proof.use(share_range, at={t: 0})
    return inductively(proof, _drift, base, step)


@lemma(
    "what the first $t$ rewards leave",
    lambda: Statement(_setting(), [_share(t) + gamma * _spread(t, Q_pi) <= t + beta]),
)
def rest_is_small(proof: Proof) -> Facts:
    values = proof.use(later_within, proof.use(policy_range), at={f: Q_pi, a: 0, b: beta}).at(pi)
    variance = proof.use(variance_bound, values, at={V: under(pi, later(t, Q_pi)), a: 0, b: beta})
    spread = proof.step(_spread(t, Q_pi) <= beta / 2, variance, by=by_squares)
    return gamma * spread, proof.use(share_range), proof.step(sqrt(t) <= t + 1, square(proof, sqrt(t) - 1))


@claim.derivation
def derivation(proof: Proof, kappa: Expr) -> Facts:
    accumulated, where = resolvent(P, pi, gamma, sqrt(sigma)), {c: gamma, f: sqrt(sigma)}
    why = "such a $t$ exists, by Wallis's product and the binomial series"
    with proof.suppose(long_enough(2 * beta), why=why) as long:
        shares = reward_shares(t)
        why = "induction on $t$, by the inequalities of Minkowski, Jensen, and Cauchy and Schwarz"
        drift = proof.step(_drift(t), proof.use(shares_drift), why=why)
        tail = gamma**t * (t + beta)
        scaled = proof.step(sqrt(sigma) <= gamma * deviation(P, under(pi, Q_pi)), by=by_squares)
        supersolution = proof.step(
            sqrt(sigma) + gamma * ahead(P, pi, shares) <= shares + tail,
            drift,
            scaled,
            gamma**t * proof.use(rest_is_small),
            why=r"rewards lie in $[0, 1]$ and values in $[0, \beta]$",
        )
        bounded = proof.use(resolvent_below, supersolution, at={**where, g: shares + beta * tail})
        proof.step(accumulated <= shares + beta * tail, bounded, why="the maximum principle")
        total = proof.step(
            shares <= root_sum(t) / 2, proof.use(shares_below), why="a coin's deviation is at most $1/2$"
        )
        limit = proof.step(2 * accumulated <= root_limit(), bounded, total, long[1], why="the choice of $t$")
    below = whichever(proof, t, long, limit, proof.use(some_horizon, at={d: 2 * beta}))
    large = proof.step(sqrt(PI) / 4 <= kappa)
    roots = proof.step(sqrt(PI * gamma) <= sqrt(PI) * sqrt(gamma), by=by_squares)
    bound, size = proof.statement.then[0].rhs, beta ** Rational(3, 2)
    facts = below, size * roots, size * sqrt(gamma) * large, proof.use(resolvent_above, at={**where, g: 0})
    return close_in_norm(proof, accumulated, bound, facts, why="the left side is not negative")


claim.refutation(needs_more_than)


@claim.control
def three_percent_less() -> tuple[dict[str, Expr], Witness | None]:
    return {"kappa": Rational(43, 100)}, needs_more_than(Rational(43, 100))


@claim.check
def the_series_and_an_example() -> None:
    for discount in map(mp.mpf, ("0.01", "0.5", "0.9", "0.999")):
        limit = mp.sqrt(mp.pi * discount / (1 - discount) ** 3) / 2
        require(mp.re(mp.polylog(-0.5, discount)) < limit, "the sum of gamma^t sqrt(t) is below its bound")
    bound = mp.polylog(-0.5, real(SMALL.gamma)).real / 2
    require(all(accumulated_deviation(SMALL, policy) <= bound for policy in SMALL.policies()), "half the sum bounds it")


claim.search(with_policy)
