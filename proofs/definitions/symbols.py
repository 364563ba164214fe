"""The paper's symbols. Its standing assumptions are `mdp()`."""

from qvi_engine.kernel.signature import MODEL, PAIR, PROP, STATE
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
    expected,
    greedy,
    is_integer,
    iterate,
    optimal,
    resolvent,
    row_chance,
    sampled,
    second_moment,
    total,
    under,
    variance,
)

epsilon = variable("epsilon", r"\varepsilon", means="the accuracy")
delta = variable("delta", r"\delta", means="the allowed probability of failure")
n = variable("n", means="the number of next states drawn from each pair")
k = variable("k", means="the number of iterations")
t = variable("t", means="a number of steps, or of draws")
pi = variable("pi", r"\pi", kind=PAIR, on=STATE, means="a stationary deterministic policy")
Q_0 = variable("Q_0", on=PAIR, means="the table from which Q-value iteration (QVI) starts")

# Variables for general lemmas.
a, b, c, d, s, L = (variable(name, means="a real number") for name in "abcdsL")
theta = variable("theta", r"\theta", means="a real number")
f, g, Q = (variable(name, on=PAIR, means="a function of the state-action pair") for name in "fgQ")
V, W = (variable(name, on=STATE, means="a function of the state") for name in "VW")

N = define("N", "N", lambda: total(1), means="the number of state-action pairs")
beta = define("beta", r"\beta", lambda: 1 / (1 - gamma), means="the effective horizon")

Q_star = define("Q_star", "Q^*", lambda: optimal(P, r, gamma), means="the optimal action-value function")
V_star = define("V_star", "V^*", lambda: best(Q_star), means="the optimal value function")
pi_star = define("pi_star", r"\pi^*", lambda: greedy(Q_star), means="an optimal policy")
Q_hat = define(
    "Q_hat",
    r"\widehat{Q}^*",
    lambda: optimal(P_hat, r, gamma),
    means="the optimal action-value function of the empirical model",
)
V_hat = define(
    "V_hat", r"\widehat{V}^*", lambda: best(Q_hat), means="the optimal value function of the empirical model"
)
pi_hat = define("pi_hat", r"\widehat{\pi}^*", lambda: greedy(Q_hat), means="an optimal policy of the empirical model")
Q_pi = define("Q_pi", r"Q^{\pi}", lambda: resolvent(P, pi, gamma, r), means=r"the action-value function of $\pi$")


@shorthand(
    r"Q_{#1}", means="the table after $#1$ iterations of QVI on the empirical model, from $Q_0$", parameters=lambda: [k]
)
def Q_after(iterations: Expr) -> Expr:
    return iterate(Q, r + gamma * P_hat(best(Q)), iterations, Q_0)


@shorthand(
    r"\sigma_{#1}^{#2}",
    means="the variance of the discounted value of the next state, for the policy $#2$ in the model $#1$",
    parameters=lambda: [P, pi],
)
def step_variance(model: Expr, policy: Expr) -> Expr:
    return gamma**2 * variance(model, under(policy, resolvent(model, policy, gamma, r)))


sigma = define("sigma", r"\sigma^{\pi}", lambda: step_variance(P, pi), means=r"the one-step variance of $\pi$")
sigma_hat_pi = define(
    "sigma_hat_pi",
    r"\widehat{\sigma}^{\pi^*}",
    lambda: step_variance(P_hat, pi_star),
    means=r"the one-step variance of $\pi^*$ in the empirical model",
)
sigma_hat_star = define(
    "sigma_hat_star",
    r"\widehat{\sigma}^*",
    lambda: step_variance(P_hat, pi_hat),
    means=r"the one-step variance of $\widehat{\pi}^*$ in the empirical model",
)
v_star = define("v_star", "v^*", lambda: gamma**2 * variance(P, V_star), means="the one-step variance of $V^*$")
return_variance = define(
    "return_variance",
    r"\mathbb{V}^{\pi}",
    lambda: second_moment(P, pi, gamma, r) - Q_pi**2,
    means=r"the variance of the discounted return under $\pi$",
)


@shorthand(r"(#1 - #2)#[3]")
def difference(model: Expr, other: Expr, value: Expr) -> Expr:
    return mean(model, value) - mean(other, value)


xi = define("xi", r"\xi", lambda: gamma * difference(P, P_hat, V_star), means="the sampling noise")

draws = define(
    "draws",
    r"P^{\otimes n}",
    lambda: sampled(P, n),
    means=r"the law of $\widehat{P}$, the frequencies of $n$ independent draws from each pair",
)
_event = variable("event", "E", kind=PROP, on=[PAIR, MODEL], means=r"an event that depends on $\widehat{P}$")
_statistic = variable("statistic", "Y", on=MODEL, means=r"a function of $\widehat{P}$")


@shorthand(
    r"\mathbb{P}(#1)",
    means=r"the probability, over $n$ draws from each pair, that $#1$ holds at all pairs at once. The $\forall z$ is "
    "left out if $#1$ does not depend on the pair",
    parameters=lambda: [_event],
)
def Pr(event: Expr) -> Expr:
    return chance(sampled(P, n), event)


@shorthand(
    r"\mathbb{P}_z(#1)",
    means="the probability, over $n$ draws from each pair, that $#1$ holds at the one pair $z$",
    parameters=lambda: [_event],
)
def Pr_row(event: Expr) -> Expr:
    return row_chance(sampled(P, n), event)


@shorthand(r"\mathbb{E}[#1]", means="the mean of $#1$ over $n$ draws from each pair", parameters=lambda: [_statistic])
def mean_over_draws(value: Expr) -> Expr:
    return expected(sampled(P, n), value)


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
