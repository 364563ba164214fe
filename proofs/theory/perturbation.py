"""How an error in P V* spreads to the empirical values and their variances.

These facts hold for any two models P and P_hat, sampled or not. All are in terms of one number: the largest error
that P_hat makes in the mean of V*.
"""

from proofs.theory.vocabulary import *
from proofs.theory.concentration import seen_spread
from proofs.theory.dynamic import *
from proofs.theory.means import deviation_shift

mean_error = define(
    "eta",
    r"\eta",
    lambda: norm(difference(P, P_hat, V_star)),
    means="the largest error of the empirical model in the mean of $V^*$",
)


@lemma(r"$V^*$ lies in $[0, \beta]$", routine=True)
def value_range(proof: Proof) -> Facts:
    """It is a value of $Q^*$."""
    proof.assume(*mdp())
    proof.show(within(V_star, 0, beta))
    return proof.use(optimal_range).at(pi_star)


@lemma("$v^*$ is the one-step variance of an optimal policy", routine=True)
def optimal_variance(proof: Proof) -> Facts:
    r"""The policy $\pi^*$ has the value $V^*$."""
    proof.assume(*mdp())
    proof.show(Eq(v_star, step_variance(P, pi_star)))
    value = under(pi_star, resolvent(P, pi_star, gamma, r))
    same = proof.use(optimal_is_attained).at(pi_star)
    squares = proof.step(Eq(V_star**2, value**2), (V_star + value) * same)
    return gamma**2 * squares.averaged(P), gamma**2 * P(V_star + value) * same.averaged(P)


@lemma(r"The value of $\pi^*$ changes little with the model")
def same_policy_error(proof: Proof) -> Facts:
    r"""Moved up or down by a constant, $Q^*$ becomes a supersolution or a subsolution of the equation of $\pi^*$ in the
    empirical model."""
    value = resolvent(P_hat, pi_star, gamma, r)
    slack = gamma * beta * mean_error
    proof.assume(*mdp())
    proof.show(norm(Q_star - value) <= slack)

    nearly_solved = proof.step(
        within(Q_star - (r + gamma * ahead(P_hat, pi_star, Q_star)), -gamma * mean_error, gamma * mean_error),
        bellman(proof, P),
        gamma * proof.use(within_norm, at={f: difference(P, P_hat, V_star)}),
        why=r"By Bellman's equation for $P$ and the definition of $\eta$,",
    )
    upper = proof.let("g_plus", "g_+", Q_star + slack)
    lower = proof.let("g_minus", "g_-", Q_star - slack, why="and")
    above, below = proof.step(
        all_of(r + gamma * ahead(P_hat, pi_star, upper) <= upper, lower <= r + gamma * ahead(P_hat, pi_star, lower)),
        nearly_solved,
        why=rf"Since $(1 - \gamma)\beta$ is $1$, {nearly_solved} says that",
    )
    where = {P: P_hat, pi: pi_star, c: gamma, f: r}
    bounds = proof.step(
        within(value, lower, upper),
        proof.use(resolvent_below, above, at={**where, g: upper}),
        proof.use(resolvent_above, below, at={**where, g: lower}),
        why=f"By {resolvent_below} and {resolvent_above},",
    )
    return close_in_norm(proof, Q_star - value, slack, bounds)


@lemma("The optimal values change little with the model")
def error_spreads(proof: Proof) -> Facts:
    r"""From below, the empirical optimum is at least the empirical value of $\pi^*$. From above, $Q^*$ plus a constant
    is a supersolution of the empirical Bellman equation."""
    slack = gamma * beta * mean_error
    proof.assume(*mdp())
    proof.show(norm(Q_star - Q_hat) <= slack)

    value = resolvent(P_hat, pi_star, gamma, r)
    policy = proof.use(greedy_policy, at={Q: Q_star})
    from_below = proof.calc(
        Q_hat,
        at_least(value, proof.use(policy_below_optimal, policy, at={P: P_hat, pi: pi_star}), why="by optimality"),
        at_least(
            Q_star - slack,
            proof.use(same_policy_error),
            proof.use(within_norm, at={f: Q_star - value}),
            why=f"by {same_policy_error}",
        ),
        why="First,",
    )
    upper = proof.let("g", "g", Q_star + slack, why="Next, let")
    noise = proof.use(within_norm, at={f: difference(P, P_hat, V_star)})
    supersolution = proof.calc(
        r + gamma * ahead(P_hat, pi_hat, upper),
        at_most(
            r + gamma * P_hat(V_star) + gamma**2 * beta * mean_error,
            gamma * below_best(proof, Q_star, Q_hat).averaged(P_hat),
            why="as $V^*$ is a maximum",
        ),
        at_most(r + gamma * P(V_star) + gamma * mean_error + gamma**2 * beta * mean_error, gamma * noise),
        equals(upper, bellman(proof, P), why=r"by Bellman's equation, as $1 + \gamma\beta$ is $\beta$"),
        why="Then",
    )
    from_above = proof.step(
        Q_hat <= upper,
        proof.use(optimal_below, supersolution, at={P: P_hat, g: upper}),
        why=f"So by {optimal_below},",
    )
    return close_in_norm(proof, Q_star - Q_hat, slack, from_below, from_above)


@lemma("The sample's spread, against the empirical variances")
def spread_transfers(proof: Proof) -> Facts:
    """Move the centre to the sample's own mean, and then replace $V^*$ by an empirical value, which is near it."""
    seen, slack = seen_spread(V_star), gamma * beta * mean_error
    proof.assume(*mdp())
    proof.show(gamma * seen <= sqrt(sigma_hat_pi) + slack, gamma * seen <= sqrt(sigma_hat_star) + slack)

    noise = difference(P, P_hat, V_star)
    proof.note(proof.use(within_norm, at={f: noise}))
    small = proof.step((mean_error - noise) * (mean_error + noise) >= 0)
    recentred = proof.calc(
        seen,
        equals(sqrt(variance(P_hat, V_star) + noise**2)),
        at_most(deviation(P_hat, V_star) + mean_error, small, by=by_squares, why="as the root is subadditive"),
        why="A mean square is a variance plus a squared bias, so",
    )

    same_table = resolvent(P_hat, pi_star, gamma, r)
    same_value = proof.let("W", "W", under(pi_star, same_table), why=r"Write the empirical value of $\pi^*$ as")
    same_policy = proof.step(
        within(V_star - same_value, -slack, slack),
        proof.use(same_policy_error),
        proof.use(within_norm, at={f: Q_star - same_table}).at(pi_star),
        why=f"By {same_policy_error},",
    )
    first = proof.calc(
        gamma * seen,
        at_most(gamma * deviation(P_hat, V_star) + gamma * mean_error, gamma * recentred, why=f"by {recentred}"),
        at_most(
            gamma * (deviation(P_hat, same_value) + slack) + gamma * mean_error,
            gamma * proof.use(deviation_shift, same_policy, at={P: P_hat, V: V_star, W: same_value, c: slack}),
            why=f"by {same_policy} and {deviation_shift}",
        ),
        equals(
            sqrt(sigma_hat_pi) + slack,
            proof.step(Eq(gamma * deviation(P_hat, same_value), sqrt(sigma_hat_pi)), by=by_squares),
            why=r"as $1 + \gamma\beta$ is $\beta$",
        ),
        why="Therefore",
    )

    tables = proof.use(error_spreads), proof.use(within_norm, at={f: Q_star - Q_hat})
    own_policy = proof.step(
        within(V_star - V_hat, -slack, slack),
        proof.use(best_lipschitz, tables, at={f: Q_star, g: Q_hat, b: slack}),
        why=f"A maximum over actions moves no more than its arguments, so by {error_spreads},",
    )
    attained = proof.use(optimal_variance, at={P: P_hat})
    second = proof.step(
        gamma * seen <= sqrt(sigma_hat_star) + slack,
        gamma * recentred,
        gamma * proof.use(deviation_shift, own_policy, at={P: P_hat, V: V_star, W: V_hat, c: slack}),
        proof.step(gamma * deviation(P_hat, V_hat) <= sqrt(sigma_hat_star), attained, by=by_squares),
        why=r"With $\widehat{V}^*$, the empirical value of $\widehat{\pi}^*$, in place of $W$, the same chain gives",
    )
    return first, second
