"""The paper's symbols. Its standing assumptions are `mdp()`."""

from qvi_engine.kernel.signature import PAIR, STATE
from qvi_engine.statements.mdp import P as P
from qvi_engine.statements.mdp import P_hat as P_hat
from qvi_engine.statements.mdp import gamma as gamma
from qvi_engine.statements.mdp import j as j
from qvi_engine.statements.mdp import omega as omega
from qvi_engine.statements.mdp import r as r
from qvi_engine.statements.mdp import x as x
from qvi_engine.statements.mdp import z as z
from qvi_engine.statements.notation import Expr, define, mean, shorthand, variable
from qvi_engine.statements.operators import (
    all_of,
    best,
    chance,
    greedy,
    is_integer,
    iterate,
    optimal,
    resolvent,
    sampled,
    second_moment,
    total,
    under,
    variance,
)

epsilon, delta = variable("epsilon", r"\varepsilon"), variable("delta", r"\delta")
n, k, t = variable("n"), variable("k"), variable("t")
pi = variable("pi", r"\pi", kind=PAIR, on=STATE)
Q_0 = variable("Q_0", on=PAIR)

# Variables for general lemmas: numbers, functions of the pair, functions of the state, events.
a, b, c, d, s = map(variable, "abcds")
L, theta = variable("L"), variable("theta", r"\theta")
f, g, Q = (variable(name, on=PAIR) for name in "fgQ")
V, W = variable("V", on=STATE), variable("W", on=STATE)

N = define("N", "N", lambda: total(1))
beta = define("beta", r"\beta", lambda: 1 / (1 - gamma))

Q_star = define("Q_star", "Q^*", lambda: optimal(P, r, gamma))
V_star = define("V_star", "V^*", lambda: best(Q_star))
pi_star = define("pi_star", r"\pi^*", lambda: greedy(Q_star))
Q_hat = define("Q_hat", r"\widehat{Q}^*", lambda: optimal(P_hat, r, gamma))
V_hat = define("V_hat", r"\widehat{V}^*", lambda: best(Q_hat))
pi_hat = define("pi_hat", r"\widehat{\pi}^*", lambda: greedy(Q_hat))
Q_pi = define("Q_pi", r"Q^{\pi}", lambda: resolvent(P, pi, gamma, r))


@shorthand(r"Q_{#1}")
def Q_after(iterations: Expr) -> Expr:
    """QVI's iterate, from Q_0 on the empirical model."""
    return iterate(Q, r + gamma * P_hat(best(Q)), iterations, Q_0)


@shorthand(r"\sigma_{#1}^{#2}")
def step_variance(model: Expr, policy: Expr) -> Expr:
    return gamma**2 * variance(model, under(policy, resolvent(model, policy, gamma, r)))


sigma = define("sigma", r"\sigma^{\pi}", lambda: step_variance(P, pi))
sigma_hat_pi = define("sigma_hat_pi", r"\widehat{\sigma}^{\pi^*}", lambda: step_variance(P_hat, pi_star))
sigma_hat_star = define("sigma_hat_star", r"\widehat{\sigma}^*", lambda: step_variance(P_hat, pi_hat))
v_star = define("v_star", "v^*", lambda: gamma**2 * variance(P, V_star))
return_variance = define("return_variance", r"\mathbb{V}^{\pi}", lambda: second_moment(P, pi, gamma, r) - Q_pi**2)


@shorthand(r"(#1 - #2)#[3]")
def difference(model: Expr, other: Expr, value: Expr) -> Expr:
    return mean(model, value) - mean(other, value)


xi = define("xi", r"\xi", lambda: gamma * difference(P, P_hat, V_star))


@shorthand(r"\mathbb{P}(#1)")
def Pr(event: Expr) -> Expr:
    """Over the empirical model from n draws a pair, the probability that the event holds at every pair."""
    return chance(sampled(P, n), event)


@shorthand(r"#2 \le #1 \le #3")
def within(value: Expr, low: Expr, high: Expr) -> Expr:
    return all_of(low <= value, value <= high)


@shorthand(r"#2 < #1 < #3")
def between(value: Expr, low: Expr, high: Expr) -> Expr:
    return all_of(low < value, value < high)


@shorthand(r"#1 \in \{0, 1, \dots\}")
def is_natural(value: Expr) -> Expr:
    return all_of(is_integer(value), value >= 0)


@shorthand(r"#1 \in \{1, 2, \dots\}")
def is_counting(value: Expr) -> Expr:
    return all_of(is_integer(value), value >= 1)


def mdp() -> list[Expr]:
    """Assumption 1. The sets of states and pairs are finite by their types."""
    return [between(gamma, 0, 1), within(r, 0, 1)]


def sampling() -> list[Expr]:
    """The setting of the high-probability lemmas."""
    return [*mdp(), is_counting(n), between(delta, 0, 1)]
