"""The terms of the paper's own argument, which sets a model M_0 against a model M_1."""

from sympy import Abs, Eq, exp, log, sqrt

from proofs.definitions.hard_class import (
    GAMMA_0,
    A,
    T,
    all_draws,
    alpha,
    chain,
    chance_on,
    entry,
    error,
    error_at,
    estimate,
    leads_to_loop,
    loop_draws,
    model,
    p,
    paper_alpha,
    paper_p,
    too_few,
    values_of,
    visits,
)
from proofs.definitions.symbols import P_hat, delta, epsilon, gamma, t, x, z
from qvi_engine.kernel.signature import MODEL, PAIR, PROP, REAL, RUN, fn
from qvi_engine.kernel.terms import Term, make
from qvi_engine.statements.notation import POINTS, Expr, define, operator, shorthand, variable
from qvi_engine.statements.operators import (
    all_of,
    any_of,
    at,
    expected,
    for_all,
    implies,
    indicator,
    row_chance,
    sampled,
    state_of,
)

_c1_prime = variable("c1_prime", "c_1'", means="a constant that the paper does not give")


def both_models() -> tuple[Expr, Expr]:
    """The probabilities of staying in M_0 and M_1, at the paper's choice of p."""
    return paper_p, paper_p + paper_alpha


def printed_ranges() -> list[Expr]:
    """The paper's ranges of gamma and epsilon, where M_1 exists."""
    return [gamma >= GAMMA_0, epsilon > 0, epsilon <= 3, paper_p + paper_alpha <= 1]


def log_theta(c1_prime: Expr) -> Expr:
    return -c1_prime * alpha**2 * t / (p * (1 - p))


@shorthand(r"\theta_{#1}", means=r"the paper's $\theta$, with the constant $#1$", parameters=lambda: [_c1_prime])
def theta_for(c1_prime: Expr) -> Expr:
    return exp(log_theta(c1_prime))


# The count of stays in t draws from one loop

stayed = define(
    "stayed", "S", lambda: indicator(Eq(x, state_of(chain))), "$1$ if a draw from the loop $z_1$ stays, and $0$ if not"
)
stay_share = define(
    "stay_share", r"\widehat{p}", lambda: at(P_hat(stayed), chain), "the share of the $t$ draws from $z_1$ that stay"
)
stay_count = define("stay_count", "k", lambda: t * stay_share, "the number of the $t$ draws from $z_1$ that stay")

_of_draws = variable("of_draws", "E", kind=PROP, on=MODEL, means="an event that depends on the draws")
_statistic = variable("statistic", "Y", on=MODEL, means="a function of the draws")


def fixed_draws() -> Expr:
    """The law of the empirical model after t draws. Only its row for z_1 is ever read."""
    return sampled(model(p), t)


@shorthand(
    r"\mathbb{P}_p^t(#1)",
    means="the probability of $#1$ over $t$ independent draws from the model $M(p)$",
    parameters=lambda: [_of_draws],
)
def chance_of_draws(event: Expr) -> Expr:
    return row_chance(fixed_draws(), event)


@shorthand(
    r"\mathbb{E}_p^t[#1]",
    means="the mean of $#1$ over $t$ independent draws from the model $M(p)$",
    parameters=lambda: [_statistic],
)
def mean_of_draws(value: Expr) -> Expr:
    return expected(fixed_draws(), value)


def tail_level(c1_prime: Expr, c2_prime: Expr) -> Expr:
    return log(c2_prime / (2 * theta_for(c1_prime)))


def gaussian_radius(level: Expr) -> Expr:
    return sqrt(2 * p * (1 - p) * t * level)


def typical(c1_prime: Expr, c2_prime: Expr) -> Expr:
    """The paper's event E_2."""
    return p * t - stay_count <= gaussian_radius(tail_level(c1_prime, c2_prime))


# Errors of an algorithm


def errs(staying: Expr, chance: Expr) -> Expr:
    """At the one pair z_0."""
    return chance_on(staying, error_at(staying) > epsilon) > chance


@shorthand(
    r"\mathfrak{A} \text{ errs at } z_0 \text{ on one of the two models with chance above } #1",
    title="An error on one of the paper's two models",
    parameters=lambda: [delta],
)
def errs_on_either(chance: Expr) -> Expr:
    return any_of(*(errs(staying, chance) for staying in both_models()))


def few_draws(confidence: Expr) -> Expr:
    return loop_draws(paper_p + paper_alpha) <= too_few(confidence)


@shorthand(
    r"\text{(16) holds at the level } #1",
    title="The paper's assumption (16), with the number of draws not conditioned on",
    means=r"the assumption that every algorithm errs at every chain, on $M_0$ or on $M_1$, if it draws from the loops "
    r"at most $\xi(\varepsilon, \delta)$ times in the mean. That covers any such fixed number of draws from one loop",
    parameters=lambda: [delta],
)
def assumption_16(confidence: Expr) -> Expr:
    one_case = implies(all_of(leads_to_loop, few_draws(confidence)), errs_on_either(confidence))
    return for_all(entry, for_all(chain, for_all(A, for_all(estimate, one_case))))


def within_hard_budget(staying: Expr) -> Expr:
    return Eq(chance_on(staying, all_draws <= T), 1)


@shorthand(
    r"\mathfrak{A} \text{ is } (\varepsilon, \delta)\text{-correct within } T \text{ draws on } M(#1)",
    title=r"The paper's $(\varepsilon, \delta, T)$-correct algorithm",
    parameters=lambda: [p],
)
def correct_within_budget(staying: Expr) -> Expr:
    return all_of(within_hard_budget(staying), chance_on(staying, error(staying) <= epsilon) >= 1 - delta)


_event = variable("E", kind=PROP, on=RUN, means="an event of the run")
_condition = variable("C", kind=PROP, on=RUN, means="an event of the run")


@shorthand(
    r"\mathbb{P}_{#1}(#2 \mid #3)",
    means="the conditional probability of $#2$ given $#3$",
    parameters=lambda: [p, _event, _condition],
)
def chance_given(staying: Expr, event: Expr, condition: Expr) -> Expr:
    return chance_on(staying, all_of(event, condition)) / chance_on(staying, condition)


# Two loops, each estimated from its own draws

other_chain = variable("z_2", kind=PAIR, means="another loop")
first_count = variable("t_1", means="a number of draws from $z_1$")
second_count = variable("t_2", means="a number of draws from $z_2$")
rule = variable("h", kind=fn(REAL, fn(REAL, REAL)), means="a rule that makes an estimate from two counts")


@operator(
    r"#1(k_{#2}, T_{#2})",
    means="an estimate from the number of draws from the loop $#2$ and the number of those that stay",
    parameters=lambda: [rule, z],
)
def own_estimate(function: Term, pair: Term) -> Term:
    run = POINTS[RUN]
    return function(make("transitions", run, pair, make("state", pair)), make("visits", run, pair))


counts_are = define(
    "counts_are",
    "C_t",
    lambda: all_of(Eq(visits(chain), first_count), Eq(visits(other_chain), second_count)),
    means="the event that the two loops get these numbers of draws",
)


@shorthand(
    r"\mathcal{Q}_{#1}(#2)",
    means="the event that the estimate for the pair that leads to the loop $#2$ errs",
    parameters=lambda: [p, z],
)
def own_estimate_errs(staying: Expr, pair: Expr) -> Expr:
    return Abs(gamma * at(values_of(staying), pair) - own_estimate(rule, pair)) > epsilon


@shorthand(
    r"\text{the two errors are conditionally independent on } M(#1)",
    title="Conditionally independent errors",
    parameters=lambda: [p],
)
def errors_independent(staying: Expr) -> Expr:
    first, second = own_estimate_errs(staying, chain), own_estimate_errs(staying, other_chain)
    together = chance_given(staying, all_of(first, second), counts_are)
    return Eq(together, chance_given(staying, first, counts_are) * chance_given(staying, second, counts_are))
