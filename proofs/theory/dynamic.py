"""The sup norm, the maximum principle, and the basic facts of dynamic programming."""

from sympy import Abs, Eq

from proofs.definitions.symbols import (
    P,
    Q,
    Q_pi,
    Q_star,
    a,
    b,
    beta,
    between,
    c,
    f,
    g,
    gamma,
    mdp,
    pi,
    pi_star,
    r,
    within,
    x,
    z,
)
from proofs.theory.scalars import abs_below, within_abs
from qvi_engine.statements.notation import Expr, to_term
from qvi_engine.statements.operators import ahead, argmax, at, best, greedy, is_policy, norm, optimal, resolvent, under
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.facts import Fact
from qvi_engine.tactics.lemma import lemma
from qvi_engine.tactics.proof import Proof


def bellman(proof: Proof, model: Expr) -> Fact:
    """Q* = r + gamma P V*, for a model."""
    return proof.apply(proof.axiom("bellman", P.binding(model)[1], r.variable, gamma, z))


def moments(proof: Proof, model: Expr, policy: Expr, factor: Expr, value: Expr) -> Fact:
    """The first-step equations of the first and the second moment."""
    functions = P.binding(model)[1], pi.binding(policy)[1], f.binding(value)[1]
    return proof.apply(proof.axiom("first_step", *functions, factor, z))


def unfolded(proof: Proof, model: Expr, policy: Expr, factor: Expr, value: Expr) -> Fact:
    """R = f + c P^pi R, for the resolvent R."""
    return moments(proof, model, policy, factor, value)[0]


def peak(proof: Proof, value: Expr) -> Fact:
    """A function of the pair is at most its value at `argmax(value)`."""
    return proof.axiom("largest", f.binding(value)[1], z)


@lemma("the sup norm bounds a function", lambda: Statement([], [within(f, -norm(f), norm(f))]))
def within_norm(proof: Proof) -> object:
    return peak(proof, Abs(f)), proof.use(within_abs, at={a: f})


@lemma("bounds on both sides bound the sup norm", lambda: Statement([within(f, -b, b)], [norm(f) <= b]))
def norm_below(proof: Proof) -> object:
    return proof.use(abs_below, proof.given, at={a: f}).at(argmax(Abs(f)))


@lemma("the maximum principle", lambda: Statement([c >= 0, c < 1, f <= c * ahead(P, pi, f)], [f <= 0]))
def maximum_principle(proof: Proof) -> object:
    top = at(f, argmax(f))
    averaged = peak(proof, f).at(pi).averaged(P)
    at_top = proof.step(f <= c * top, proof.given[2], c * averaged).at(argmax(f))
    return proof.step(top <= 0, 1 / (1 - c) * at_top), peak(proof, f)


@lemma(
    "a supersolution lies above the resolvent",
    lambda: Statement([c >= 0, c < 1, f + c * ahead(P, pi, g) <= g], [resolvent(P, pi, c, f) <= g]),
)
def resolvent_below(proof: Proof) -> object:
    excess = resolvent(P, pi, c, f) - g
    return proof.use(maximum_principle, unfolded(proof, P, pi, c, f), proof.given[2], at={f: excess})


@lemma(
    "a subsolution lies below the resolvent",
    lambda: Statement([c >= 0, c < 1, g <= f + c * ahead(P, pi, g)], [g <= resolvent(P, pi, c, f)]),
)
def resolvent_above(proof: Proof) -> object:
    excess = g - resolvent(P, pi, c, f)
    return proof.use(maximum_principle, unfolded(proof, P, pi, c, f), proof.given[2], at={f: excess})


@lemma("a greedy choice is a policy", lambda: Statement([], [is_policy(greedy(Q))]))
def greedy_policy(proof: Proof) -> object:
    return proof.axiom("greedy", Q.variable, x, z)[0]


@lemma("no policy beats the greedy one", lambda: Statement([is_policy(pi)], [under(pi, Q) <= best(Q)]))
def greedy_is_best(proof: Proof) -> object:
    return proof.apply(proof.axiom("greedy", Q.variable, x, pi)[1], proof.given)


def below_best(proof: Proof, q: Expr, other: Expr) -> Fact:
    """q at the greedy action of another function is at most q's own maximum."""
    return proof.use(greedy_is_best, proof.use(greedy_policy, at={Q: other}), at={Q: q, pi: greedy(other)})


@lemma(r"values lie in $[0, \beta]$", lambda: Statement(mdp(), [within(Q_pi, 0, beta)]))
def policy_range(proof: Proof) -> object:
    rewards = proof.given[1]
    low = proof.use(resolvent_above, rewards, at={c: gamma, f: r, g: 0})
    return low, proof.use(resolvent_below, rewards, at={c: gamma, f: r, g: beta})


@lemma(
    "$Q^*$ is the value of its greedy policy", lambda: Statement(mdp(), [Eq(Q_star, resolvent(P, pi_star, gamma, r))])
)
def optimal_is_attained(proof: Proof) -> object:
    where = {c: gamma, f: r, g: Q_star, pi: pi_star}
    return [proof.use(side, bellman(proof, P), at=where) for side in (resolvent_below, resolvent_above)]


@lemma(r"optimal values lie in $[0, \beta]$", lambda: Statement(mdp(), [within(optimal(P, r, gamma), 0, beta)]))
def optimal_range(proof: Proof) -> object:
    return proof.use(optimal_is_attained), proof.use(policy_range, at={pi: pi_star})


@lemma(
    "a supersolution of the Bellman equation lies above $Q^*$",
    lambda: Statement([between(gamma, 0, 1), r + gamma * ahead(P, pi_star, g) <= g], [Q_star <= g]),
)
def optimal_below(proof: Proof) -> object:
    return proof.use(maximum_principle, bellman(proof, P), proof.given[1], at={f: Q_star - g, c: gamma, pi: pi_star})


@lemma(
    "a subsolution for any policy lies below $Q^*$",
    lambda: Statement([between(gamma, 0, 1), is_policy(pi), g <= r + gamma * ahead(P, pi, g)], [g <= Q_star]),
)
def optimal_above(proof: Proof) -> object:
    no_better = proof.use(greedy_is_best, at={Q: Q_star}).averaged(P)
    facts = bellman(proof, P), proof.given[2], gamma * no_better
    return proof.use(maximum_principle, facts, at={f: g - Q_star, c: gamma})


@lemma(
    "the maximum over actions is monotone",
    lambda: Statement([b >= 0, f <= a + b * g], [best(f) <= a + b * best(g)]),
)
def best_monotone(proof: Proof) -> object:
    return proof.given[1].at(greedy(f)), b * below_best(proof, g, f)


@lemma(
    "the maximum over actions is 1-Lipschitz",
    lambda: Statement([within(f - g, -b, b)], [within(best(f) - best(g), -b, b)]),
)
def best_lipschitz(proof: Proof) -> object:
    return [proof.use(best_monotone, proof.given, at={f: u, g: v, a: b, b: 1}) for u, v in ((f, g), (g, f))]


def iteration(proof: Proof, iterate: Expr) -> Fact:
    """The start of an iteration, and its step from this iterate to the next."""
    return proof.axiom("iterate", *to_term(iterate).args)


def close_in_norm(proof: Proof, value: Expr, bound: Expr, *facts: object, why: str = "") -> Fact:
    """norm(value) <= bound, from facts that bound the value on both sides."""
    return proof.shown(norm(value) <= bound, proof.use(norm_below, facts, at={f: value, b: bound}), why)
