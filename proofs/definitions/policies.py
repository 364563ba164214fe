"""Policies that are nearly greedy, and what they lose. A policy is called mu here, since the bounds contain 3.14..."""

from proofs.definitions.symbols import P, Q, V_star, gamma, r
from qvi_engine.kernel.signature import PAIR, STATE
from qvi_engine.statements.notation import Expr, define, shorthand, variable
from qvi_engine.statements.operators import all_of, best, everywhere, for_all, implies, is_policy, resolvent, under

mu = variable("mu", r"\mu", kind=PAIR, on=STATE, means="a policy")
eta = variable("eta", r"\eta", means="a tolerance")

Q_mu = define("Q_mu", r"Q^{\mu}", lambda: resolvent(P, mu, gamma, r), means=r"the true action value of $\mu$")
V_mu = define("V_mu", r"V^{\mu}", lambda: under(mu, Q_mu), means=r"the true state value of $\mu$")


@shorthand(
    r"\mu \text{ is } #2\text{-greedy for } #1",
    title="Nearly greedy policies",
    parameters=lambda: (Q, eta),
)
def nearly_greedy(table: Expr, shortfall: Expr) -> Expr:
    return all_of(is_policy(mu), everywhere(best(table) <= under(mu, table) + shortfall))


@shorthand(
    r"\mu \text{ is greedy for } #1",
    title="Greedy policies",
    parameters=lambda: (Q,),
)
def is_greedy(table: Expr) -> Expr:
    """Ties may be broken in any way."""
    return all_of(is_policy(mu), everywhere(best(table) <= under(mu, table)))


def each_loses_at_most(kind: Expr, loss: Expr) -> Expr:
    """Every policy mu of this kind loses at most so much, at every state."""
    return for_all(mu, implies(kind, everywhere(V_star - V_mu <= loss)))
