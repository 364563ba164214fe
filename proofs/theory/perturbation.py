"""How an error in P V* spreads to the empirical values and their variances."""

from proofs.theory.vocabulary import *
from proofs.arguments.confidence import surely
from proofs.theory.dynamic import (
    bellman,
    below_best,
    best_lipschitz,
    greedy_policy,
    optimal_above,
    optimal_below,
    optimal_is_attained,
    optimal_range,
    resolvent_above,
    resolvent_below,
)
from proofs.theory.means import deviation_shift


def _given() -> list[Expr]:
    return [*mdp(), within(difference(P, P_hat, V_star), -d, d)]


@lemma(r"$V^*$ lies in $[0, \beta]$", lambda: Statement(mdp(), [within(V_star, 0, beta)]))
def value_range(proof: Proof) -> Facts:
    return proof.use(optimal_range).at(pi_star)


def both_tails(proof: Proof, tail: Lemma, event: Callable[[Expr, Expr, Expr], Expr], odds: Expr) -> list[Fact]:
    """A tail bound for V* and for -V*, at every pair."""
    in_range = proof.use(value_range)
    return [
        surely(proof, tail, event(value, beta, log(odds)), odds, {V: value, a: least, b: beta}, in_range)
        for value, least in ((V_star, 0), (-V_star, -beta))
    ]


@lemma(
    r"the error grows by at most $\beta$",
    lambda: Statement(_given(), [within(Q_star - Q_hat, -gamma * beta * d, gamma * beta * d)]),
)
def error_spreads(proof: Proof) -> Facts:
    facts, slack = (bellman(proof, P), gamma * proof.hypotheses[2]), gamma * beta * d
    no_better = gamma * below_best(proof, Q_star, Q_hat).averaged(P_hat)
    policy = proof.use(greedy_policy, at={Q: Q_star})
    return (
        proof.use(optimal_below, facts, no_better, at={P: P_hat, g: Q_star + slack}),
        proof.use(optimal_above, facts, policy, at={P: P_hat, g: Q_star - slack, pi: pi_star}),
    )


@lemma(
    "the sample's spread about $PV^*$, against the empirical variances",
    lambda: Statement(
        _given(),
        [
            gamma * sqrt(P_hat((V_star - P(V_star)) ** 2)) <= sqrt(empirical) + gamma * beta * d
            for empirical in (sigma_hat_pi, sigma_hat_star)
        ],
    ),
)
def spread_transfers(proof: Proof) -> Facts:
    close, slack = proof.hypotheses[2], gamma * beta * d
    proof.note(proof.step(d >= 0, close))
    squared = proof.step((d - difference(P, P_hat, V_star)) * (d + difference(P, P_hat, V_star)) >= 0)
    seen = sqrt(P_hat((V_star - P(V_star)) ** 2))
    recentred = proof.step(seen <= deviation(P_hat, V_star) + d, squared, by=by_squares)

    facts, where = (bellman(proof, P), gamma * close), {P: P_hat, pi: pi_star, c: gamma, f: r}
    same_policy = [
        proof.use(resolvent_below, facts, at={**where, g: Q_star + slack}).at(pi_star),
        proof.use(resolvent_above, facts, at={**where, g: Q_star - slack}).at(pi_star),
    ]
    own_policy = [
        proof.use(best_lipschitz, proof.use(error_spreads), at={f: Q_star, g: Q_hat, b: slack}),
        proof.use(optimal_is_attained, at={P: P_hat}).at(pi_hat),
    ]
    results = []
    for policy, empirical, near in ((pi_star, sigma_hat_pi, same_policy), (pi_hat, sigma_hat_star, own_policy)):
        value = under(policy, resolvent(P_hat, policy, gamma, r))
        shifted = proof.use(deviation_shift, near, at={P: P_hat, V: V_star, W: value, c: slack})
        root = proof.step(gamma * deviation(P_hat, value) <= sqrt(empirical), by=by_squares)
        results.append(proof.step(gamma * seen <= sqrt(empirical) + slack, gamma * recentred, gamma * shifted, root))
    return results
