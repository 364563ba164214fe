"""At the fork of lemma_03_fork.py, the empirical variance is often too small.

1. `variance_falls`: where the sample overstates the leak q by h, the variance at the fork falls by at least Delta,
   which has the order beta^(5/2)/sqrt(n) if q has the order 1/beta.
2. `shortfall_stays`: with q = 1/(5 beta) and n = beta^5, Delta is at least 0.012 at every horizon from 100 on.
3. `often_too_small`: so with a smaller remainder, (3) and (4) each fail with probability at least 1/8.
"""

from proofs.prelude import *
from proofs.theory.anticoncentration import OFTEN
from proofs.theory.perturbation import optimal_variance
from proofs.upper_bound.lemma_03_fork import *

HALF = Rational(1, 2)
GAP = Rational("0.012")  # no smaller remainder makes Lemma 3 true at a long horizon

shortfall = define(
    "Delta",
    r"\Delta",
    lambda: gamma**3 * excess / (2 * (1 - gamma + gamma * (q + excess)) ** 3),
    means="a lower bound on the fall of the variance at the fork, if $q$ rises by $h$",
)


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
        why=rf"The policy $\pi^*$ has the value $V^*$, so $v^*$ is its one-step variance, and {fork_variance} gives",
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
            why=r"as $\widehat{a}(1 - \widehat{a})$ is at most $1/4$",
        ),
        at_most(gamma**2 / (4 * fast**2), gamma**2 * (1 / observed + 1 / fast) * faster, why=f"by {high}"),
        at_most(
            gamma**2 / 4 * (1 / slow**2 - 2 * (fast - slow) / fast**3),
            gamma**2 * proof.use(_inverse_square, at={a: slow, b: fast}),
            why="an inverse square is above its tangent at $B$",
        ),
        equals(gamma**2 / (4 * slow**2) - gamma**3 * excess / (2 * fast**3), why=r"as $B - A$ is $\gamma h$"),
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
    long, leak, samples = map(proof.assume, _long_horizon())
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
        why="so that a tenth of its root has",
    )
    fast = 1 - gamma + gamma * (q + excess)
    small = proof.calc(
        fast,
        at_most(1 / beta + 1 / (5 * beta) + _MOST_EXCESS / beta**3, proof.step(rate * (q + excess) >= 0), slow, size),
        at_most(_MOST_RATE / beta, rate**2 * short, rate * short),
        why="Hence",
    )
    bounds = near_one, size, small
    both = proof.use(_quotient_above, bounds, at={a: gamma, c: excess, d: fast, s: rate})
    large = proof.calc(
        shortfall,
        at_least(_LEAST_GAMMA**3 * _LEAST_EXCESS / (2 * _MOST_RATE**3), both, why=f"by {near_one}, {size} and {small}"),
        at_least(Rational("0.01204")),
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
    empirical = sigma_hat_pi, sigma_hat_star
    proof.show(*(Pr(v_star <= one + b) <= Rational(7, 8) for one in empirical))

    is_sample, is_high = is_fork(P_hat, a_hat, q_hat), q_hat >= q + excess
    always = proof.step(
        Eq(Pr(is_sample), 1), proof.use(sample_of_fork, fork, at={a: HALF}), why=f"By {sample_of_fork},"
    )
    with proof.suppose(is_sample) as seen, proof.suppose(is_high, why="Consider a sample that also has") as high:
        falls = [
            proof.use(variance_falls, fork, seen, high, proof.use(greedy_policy, at={Q: table}), at={pi: policy})
            for table, policy in ((Q_star, pi_star), (Q_hat, pi_hat))
        ]
        apart = proof.step(
            all_of(*(at(one, z_0) <= at(v_star, z_0) - shortfall for one in empirical)),
            falls,
            why=f"For each of the two policies, {variance_falls} gives",
        )
    many, exceeds = proof.step(
        all_of(n * q * (1 - q) >= 100, b < shortfall),
        proof.use(shortfall_stays, long),
        small,
        why=f"By {shortfall_stays},",
    )
    often = proof.step(
        Pr(is_high) >= OFTEN,
        proof.use(leak_overstated, fork, many, at={a: HALF}),
        why=f"So both events of the claim fail on such a sample, and by {leak_overstated},",
    )
    rare = []
    for one, too_small in zip(empirical, apart, strict=True):
        with proof.suppose(v_star <= one + b) as close:
            clash = proof.absurd(too_small, exceeds, close.at(z_0), by=by_adding)
        rare.append(exclusive(proof, draws, clash, seen, high, close))
    return proof.say("That leaves each event a probability of at most $7/8$.", rare, always, often)
