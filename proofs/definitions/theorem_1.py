"""The shape of Theorem 1, which its variants with other constants share."""

from functools import cache

from proofs.definitions.symbols import *
from proofs.definitions.upper_bounds import iterations, samples_per_pair, total_samples
from qvi_engine.kernel.signature import MODEL, PAIR, PROP
from qvi_engine.statements.notation import Expr, define, shorthand, variable
from qvi_engine.statements.operators import chance, norm, sampled
from qvi_engine.statements.statement import Statement

_event = variable("event", "E", kind=PROP, on=[PAIR, MODEL], means=r"an event that depends on $\widehat{P}$")


@shorthand(
    r"\mathbb{P}_{#1}(#2)",
    means="the probability of $#2$, over $#1$ draws from each pair",
    parameters=lambda: [t, _event],
)
def Pr_with(samples: Expr, event: Expr) -> Expr:
    return chance(sampled(P, samples), event)


@cache
def named_budget(c: Expr, c0: Expr) -> Expr:
    return define("T", "T", lambda: total_samples(c, c0), means="the budget of samples")


@cache
def named_samples(c: Expr, c0: Expr) -> Expr:
    return define("n", "n", lambda: samples_per_pair(named_budget(c, c0)), means="the number of draws from each pair")


@cache
def named_iterations(ck: Expr = 6) -> Expr:
    return define("k", "k", lambda: iterations(ck), means="the number of iterations")


def qvi_setting() -> list[Expr]:
    return [*mdp(), between(epsilon, 0, 1), between(delta, 0, 1), within(Q_0, 0, beta)]


def qvi_succeeds(c: Expr, c0: Expr) -> Expr:
    return Pr_with(named_samples(c, c0), norm(Q_star - Q_after(named_iterations())) <= epsilon) >= 1 - delta


def budget_suffices(c: Expr, c0: Expr) -> Statement:
    return Statement(qvi_setting(), [qvi_succeeds(c, c0)])
