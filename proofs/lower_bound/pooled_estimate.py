"""Whatever probability the loops share, a number of draws that does not depend on N estimates all of Q*."""

from proofs.prelude import *
from proofs.arguments.chains import bellman_on_class, row_mean, two_outcomes
from proofs.definitions.hard_class import chain, loop, model, one_chain, onward, p, stay, values_of
from proofs.lower_bound.lemma_09 import draws, leaves, one_draw


@lemma(
    "the values are Lipschitz in the shared probability",
    lambda: Statement(
        [between(gamma, 0, 1), within(a, 0, 1), within(b, 0, 1), within(a - b, -d, d)],
        [values_of(a) - gamma * beta**2 * d <= values_of(b)],
    ),
)
def _lipschitz(proof: Proof) -> Facts:
    q, v, paid = values_of(a), best(values_of(a)), indicator_range(loop)
    bounded = proof.use(optimal_range, paid, at={P: model(a), r: indicator(loop)}).at(greedy(q))
    drop = at(v, state_of(z)) - at(v, onward)
    proof.note(proof.step(within(drop, -beta, beta), bounded.at(state_of(z)), bounded.at(onward)))
    products = [proof.step((d + sign * (a - b)) * (beta - sign * drop) >= 0) for sign in (1, -1)]
    rows = proof.step(two_outcomes(a, v) <= two_outcomes(b, v) + beta * d, products, by=by_indicators)
    facts = proof.use(bellman_on_class, at={stay: a}), gamma * rows, gamma * proof.use(row_mean, at={stay: b, V: v})
    where = {P: model(b), r: indicator(loop), pi: greedy(q), g: q - gamma * beta**2 * d}
    return proof.use(optimal_above, facts, proof.use(greedy_policy, at={Q: q}), at=where)


def _frequency() -> Expr:
    return 1 - at(P_hat(leaves), chain)


def accuracy(discount: Expr, count: Expr, level: Expr) -> Expr:
    return discount / (1 - discount) ** 2 * sqrt(level / (2 * count))


def _accurate() -> Expr:
    return norm(values_of(p) - values_of(_frequency())) <= accuracy(gamma, t, L)


@lemma(
    "t draws from one loop serve for the whole printed class",
    lambda: Statement(
        [*one_chain(), within(p, 0, 1), is_counting(t), L > 0], [row_chance(draws, _accurate()) >= 1 - 2 * exp(-L)]
    ),
)
def pooled_estimate(proof: Proof) -> Facts:
    row, seen, radius = at(model(p), chain), at(P_hat, chain), sqrt(L / (2 * t))
    stays = indicator_range(Eq(state_of(chain), x))
    sides = [(leaves, 0), (-leaves, -1)]
    tails = [proof.use(hoeffding, stays, at={P: model(p), V: v, a: low, b: 1, n: t}).at(chain) for v, low in sides]
    above, below = (mean(seen, v) - mean(row, v) <= 1 * radius for v, _ in sides)
    with proof.suppose(above) as first, proof.suppose(below) as second:
        facts = first, second, proof.use(one_draw)[0], stays.averaged(seen)
        orders = (p, _frequency()), (_frequency(), p)
        both = [proof.use(_lipschitz, facts, at={a: one, b: other, d: radius}) for one, other in orders]
        close = proof.use(norm_below, both, at={f: values_of(p) - values_of(_frequency()), b: accuracy(gamma, t, L)})
    return tails, likely(proof, draws, _accurate(), close, first, second)
