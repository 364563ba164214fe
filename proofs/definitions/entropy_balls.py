"""The laws within a divergence rho of a row of P, and the largest mean that they give to a function."""

from sympy import Eq

from proofs.definitions.symbols import V
from qvi_engine.kernel.terms import Term, lam, make
from qvi_engine.statements.mdp import P
from qvi_engine.statements.notation import Expr, mean, operator, point_of, shorthand, variable

rho = variable("rho", r"\rho", means="a bound on the Kullback-Leibler divergence")


@operator(
    r"\operatorname{argmax}_{q\colon \operatorname{KL}(q \| #1) \le #3} q#[2]",
    means="a law $q$ that makes the mean of $#2$ largest, among those within the Kullback-Leibler divergence $#3$ "
    r"of $#1$; each pair has its own. The divergence $\operatorname{KL}(q \| p)$ is $\sum_x q(x) \log(q(x)/p(x))$",
    parameters=lambda: (P, V, rho),
)
def extremal(law: Term, aim: Term, radius: Term) -> Term:
    return make("extremal", law, lam(point_of(law), aim), radius)


@shorthand(
    r"U_{#2}(#1)",
    means="the largest mean of $#1$ under a law within the Kullback-Leibler divergence $#2$ of the pair's row of $P$",
    title="The largest mean in a ball",
    parameters=lambda: (V, rho),
)
def largest_mean(value: Expr, radius: Expr) -> Expr:
    return mean(extremal(P, value, radius), value)


@shorthand(r"#1 = \pm 1")
def is_sign(value: Expr) -> Expr:
    return Eq(value**2, 1)
