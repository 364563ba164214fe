"""Models whose rows are within a divergence rho of P's: their values are near P's, and they bracket the sample."""

from proofs.theory.vocabulary import *
from proofs.theory.concentration import tail
from proofs.theory.dynamic import (
    below_best,
    best_lipschitz,
    greedy_policy,
    optimal_above,
    optimal_below,
    optimal_is_attained,
    policy_range,
    resolvent_above,
    resolvent_below,
    unfolded,
)
from proofs.theory.root_series import root_sum
from proofs.theory.scalars import exp_log, next_power
from proofs.theory.tilting import note_rate, tilt_above, tilt_concave, tilted
from proofs.theory.unrolling import inductively, later, later_within, truncated, unrolled
from qvi_engine.kernel.terms import Term, lam, make
from qvi_engine.statements.notation import operator, point_of

rho = variable("rho", r"\rho")


@operator(r"\operatorname{argmax}_{\operatorname{KL}(q \| #1) \le #3} q#[2]")
def extremal(law: Term, aim: Term, radius: Term) -> Term:
    """Within a divergence `radius` of the law, one that makes the mean of `aim` largest."""
    return make("extremal", law, lam(point_of(law), aim), radius)


@shorthand(r"U_{#2}(#1)")
def largest_mean(value: Expr, radius: Expr) -> Expr:
    return expected(extremal(P, value, radius), value)


M = define("M", "M", lambda: extremal(P, W, rho))  # any model of the ball that the kernel can name


def _ball(proof: Proof, schema: str, first: Expr, second: Expr) -> Fact:
    return proof.apply(proof.axiom(schema, P, V.binding(first)[1], V.binding(second)[1], rho))


def ball_event(value: Expr, level: Expr) -> Expr:
    return P_hat(value) <= largest_mean(value, level / n)


@lemma("the Chernoff bound, in terms of the divergence", lambda: tail([], ball_event(V, L)))
def ball_chernoff(proof: Proof) -> Facts:
    return proof.apply(proof.axiom("chernoff_kl", P.variable, n, z, V.variable, L))


def _moved(count: Expr) -> Expr:
    return steps_ahead(M, pi, count, r)


def _tilted_drift(count: Expr) -> Expr:
    return theta * _moved(count) <= tilted(later(count, r)) + count * rho


def _chances(proof: Proof, count: Expr) -> Fact:
    return proof.use(later_within, at={t: count, f: r, a: 0, b: 1})


@lemma(
    r"each step in the ball costs $\rho$ on the concave scale",
    lambda: Statement([within(r, 0, 1), is_natural(t), rho >= 0, theta > 0], [_tilted_drift(t)]),
)
def drift_on_scale(proof: Proof) -> Facts:
    note_rate(proof)

    def step(known: Fact) -> Facts:
        chances = _chances(proof, j).at(pi)
        proof.note(chances, chances.averaged(P))
        scaled = tilted(under(pi, later(j, r)))
        affine = exp_log(proof, 1 + (exp(theta) - 1) * under(pi, later(j, r))).averaged(P)
        following = (exp(theta) - 1) * one_more(proof, later(j, r))
        moment = proof.step(Eq(log(P(exp(scaled))), tilted(later(j + 1, r))), affine, following)
        near = _ball(proof, "extremal_is_near", W, scaled)
        return known.at(pi).averaged(M), near, moment, theta * one_more(proof, _moved(j))

    above = proof.use(tilt_concave, _chances(proof, 0), at={a: later(0, r), b: 0, c: 0})
    base = above, theta * initially(proof, _moved(j)), theta * initially(proof, later(j, r))
    return inductively(proof, _tilted_drift, base, step)


def _setting() -> list[Expr]:
    return [*mdp(), is_natural(t), rho >= 0]


def _unit() -> Expr:
    return sqrt(rho / 2)


@lemma(
    "$t$ steps in the ball move a reward's mean by the root of $t$",
    lambda: Statement(_setting(), [_moved(t) - later(t, r) <= _unit() * sqrt(t)]),
)
def drift(proof: Proof) -> Facts:
    goal, gap = proof.statement.then[0], _moved(t) - later(t, r)
    with proof.suppose(gap > 0, here=True):
        with proof.suppose(theta > 0) as rate:
            hoeffding = proof.use(tilt_above, _chances(proof, t), at={a: later(t, r)})
            any_rate = proof.step(theta * gap <= theta**2 / 8 + t * rho, proof.use(drift_on_scale), hoeffding)
        tuned = proof.apply(proof.discharge(rate, any_rate, here=True).where({theta: 4 * gap}))
        first = proof.step(goal, tuned, by=by_squares)
    with proof.suppose(gap <= 0, here=True) as negative:
        second = proof.step(goal, negative)
    return proof.cases(goal, first, second)


def model_gap() -> Expr:
    return _unit() * root_sum(t) + gamma**t * beta


def _value(model: Expr, reward: Expr = r) -> Expr:
    return resolvent(model, pi, gamma, reward)


@lemma("a policy gains little in the ball", lambda: Statement(_setting(), [_value(M) <= Q_pi + model_gap()]))
def policy_gains_little(proof: Proof) -> Facts:
    def sums(count: Expr) -> list[Expr]:
        return [series(j, count, gamma**j * _moved(j)), truncated(count, gamma, r), root_sum(count)]

    def compared(count: Expr) -> Expr:
        moved, unmoved, roots = sums(count)
        return moved <= unmoved + _unit() * roots

    def equations(recursion: Callable[[Proof, Expr], Fact]) -> list[Fact]:
        return [weight * recursion(proof, partial) for weight, partial in zip((1, 1, _unit()), sums(j), strict=True)]

    first_terms = inductively(
        proof,
        compared,
        equations(initially),
        lambda known: (known, equations(one_more), gamma**j * proof.use(drift, at={t: j})),
    )
    splits = [proof.use(unrolled, at={P: model, c: gamma, f: r}) for model in (M, P)]
    rests = [
        proof.use(later_within, proof.use(policy_range, at={P: model}), at={P: model, f: _value(model), a: 0, b: beta})
        for model in (M, P)
    ]
    return first_terms, splits, gamma**t * rests[0][1], gamma**t * rests[1][0]


@lemma(
    "the value of the opposite reward",
    lambda: Statement([between(gamma, 0, 1)], [Eq(_value(P, 1 - r), beta - Q_pi)]),
)
def opposite_value(proof: Proof) -> Facts:
    where = {c: gamma, f: 1 - r, g: beta - Q_pi}
    return [proof.use(side, unfolded(proof, P, pi, gamma, r), at=where) for side in (resolvent_below, resolvent_above)]


@lemma(
    "no policy beats $Q^*$", lambda: Statement([between(gamma, 0, 1)], [resolvent(P, greedy(Q), gamma, r) <= Q_star])
)
def _greedy_value_below(proof: Proof) -> Facts:
    facts = unfolded(proof, P, greedy(Q), gamma, r), proof.use(greedy_policy)
    return proof.use(optimal_above, facts, at={pi: greedy(Q), g: resolvent(P, greedy(Q), gamma, r)})


@lemma(
    "$Q^*$ moves little in the ball",
    lambda: Statement(_setting(), [within(optimal(M, r, gamma) - Q_star, -model_gap(), model_gap())]),
)
def optimal_moves_little(proof: Proof) -> Facts:
    moved = optimal(M, r, gamma)
    gain = proof.use(policy_gains_little, at={pi: greedy(moved)}), proof.use(_greedy_value_below, at={Q: moved})
    loss = proof.use(policy_gains_little, proof.hypotheses[1], at={pi: pi_star, r: 1 - r})
    opposite = [proof.use(opposite_value, at={P: model, pi: pi_star}) for model in (M, P)]
    attained = [proof.use(optimal_is_attained, at={P: model}) for model in (M, P)]
    return gain, loss, opposite, attained, proof.use(_greedy_value_below, at={P: M, Q: Q_star})


def backup(table: Expr, sign: Expr = s, radius: Expr = rho) -> Expr:
    """The Bellman operator with the best row of the ball if the sign is 1, and the worst if it is -1."""
    return r + gamma * sign * largest_mean(sign * best(table), radius)


def robust_iterate(count: Expr, sign: Expr = s, radius: Expr = rho) -> Expr:
    return iterate(Q, backup(Q, sign, radius), count, 0)


@lemma(
    "the largest mean is 1-Lipschitz",
    lambda: Statement([rho >= 0, within(V - W, -b, b)], [within(largest_mean(V, rho) - largest_mean(W, rho), -b, b)]),
)
def largest_mean_lipschitz(proof: Proof) -> Facts:
    return [
        (proof.hypotheses[1].averaged(extremal(P, one, rho)), _ball(proof, "extremal_is_best", other, one))
        for one, other in ((V, W), (W, V))
    ]


@lemma(
    "a sign keeps a two-sided bound", lambda: Statement([within(s, -1, 1), within(a, -b, b)], [within(s * a, -b, b)])
)
def _signed(proof: Proof) -> Facts:
    return (1 + s) * proof.hypotheses[1], (1 - s) * proof.hypotheses[1]


def _robust() -> list[Expr]:
    return [*mdp(), rho >= 0, within(s, -1, 1)]


@lemma(
    "the robust Bellman operator contracts",
    lambda: Statement([*_robust(), within(f - g, -b, b)], [within(backup(f) - backup(g), -gamma * b, gamma * b)]),
)
def backup_contracts(proof: Proof) -> Facts:
    values = proof.use(_signed, proof.use(best_lipschitz), at={a: best(f) - best(g)})
    means = proof.use(largest_mean_lipschitz, values, at={V: s * best(f), W: s * best(g)})
    gap = largest_mean(s * best(f), rho) - largest_mean(s * best(g), rho)
    return gamma * proof.use(_signed, means, at={a: gap})


def nearly_solves(table: Expr, slack: Expr, sign: Expr = s, radius: Expr = rho) -> Expr:
    return within(backup(table, sign, radius) - table, -slack, slack)


def _settled(count: Expr) -> Expr:
    return nearly_solves(robust_iterate(count), gamma**count)


@lemma("robust value iteration settles", lambda: Statement([*_robust(), is_natural(t)], [_settled(t)]))
def iteration_settles(proof: Proof) -> Facts:
    def step(known: Fact) -> Facts:
        update, where = (
            one_more(proof, robust_iterate(j)),
            {f: robust_iterate(j + 1), g: robust_iterate(j), b: gamma**j},
        )
        return proof.use(backup_contracts, known, update, at=where), update, next_power(proof, gamma)

    start, first = initially(proof, robust_iterate(j)), robust_iterate(0)
    nothing = s**2 * start.at(greedy(first)).averaged(extremal(P, s * best(first), rho))
    return inductively(proof, _settled, (start, gamma * nothing, proof.hypotheses[1]), step)


@lemma(
    "one table compares two models",
    lambda: Statement(
        [between(gamma, 0, 1), r + gamma * P(best(Q)) <= Q + b, Q - b <= r + gamma * P_hat(best(Q))],
        [Q_star <= Q_hat + 2 * beta * b],
    ),
)
def models_compared(proof: Proof) -> Facts:
    no_better = gamma * below_best(proof, Q, Q_star).averaged(P)
    upper = proof.use(optimal_below, proof.hypotheses[1], no_better, at={g: Q + beta * b})
    where = {P: P_hat, pi: greedy(Q), g: Q - beta * b}
    return upper, proof.use(optimal_above, proof.hypotheses[2], proof.use(greedy_policy), at=where)
