"""The class of MDPs of Section 4.2, and algorithms that sample from it.

`loop` marks the pairs of the paying states, and `onward` is the state to which a pair moves on. A model gives each
loop its probability of staying instead. The paper's models share one such probability; the repaired ones need not.
"""

from sympy import Abs, Eq, Rational, exp, log

from proofs.definitions.symbols import N, beta, between, epsilon, gamma, t, z
from qvi_engine.kernel.signature import ALGORITHM, PAIR, PROP, RUN, STATE
from qvi_engine.kernel.terms import Term, lam, make
from qvi_engine.statements.notation import POINTS, Expr, define, operator, shorthand, variable
from qvi_engine.statements.operators import (
    all_of,
    at,
    coin,
    expected,
    for_all,
    implies,
    indicator,
    negation,
    norm,
    optimal,
    row_chance,
    state_of,
    total,
)

loop = variable("loop", r"\mathrm{loop}", kind=PROP, on=PAIR)
onward = variable("onward", r"\mathrm{next}", kind=STATE, on=PAIR)
stay = variable("p_M", on=PAIR)
entry, chain = variable("z_0", kind=PAIR), variable("z_1", kind=PAIR)  # the paper's z, and the pair of y(z)
_other = variable("w", "z'", kind=PAIR)

GAMMA_0 = Rational(2, 5)

p, T = variable("p"), variable("T")
used = variable("N_used", "N'")
size = variable("N")  # N as any number, in the steps that are plain arithmetic
A = variable("A", r"\mathfrak{A}", kind=ALGORITHM)
estimate = variable("Q_T", r"Q_T^{\mathfrak{A}}", on=[RUN, PAIR])

alpha = define("alpha", r"\alpha", lambda: 2 * (1 - gamma * p) ** 2 * epsilon / gamma**2)
paper_p = define("paper_p", r"p_\gamma", lambda: (4 * gamma - 1) / (3 * gamma))
paper_alpha = define("paper_alpha", r"\alpha_\gamma", lambda: 2 * (1 - gamma * paper_p) ** 2 * epsilon / gamma**2)


@operator(r"T_{#1}")
def visits(pair: Term) -> Term:
    """How often the run draws from the pair."""
    return make("visits", POINTS[RUN], pair)


@shorthand(r"\xi(\varepsilon, #1)")
def too_few(confidence: Expr) -> Expr:
    """The paper's xi, with c1 = 8100 and c2' = 6."""
    return 6 * beta**3 * log(1 / (6 * confidence)) / (8100 * epsilon**2)


def log_theta(c1_prime: Expr) -> Expr:
    return -c1_prime * alpha**2 * t / (p * (1 - p))


@shorthand(r"\theta_{#1}")
def theta_for(c1_prime: Expr) -> Expr:
    return exp(log_theta(c1_prime))


def chains() -> list[Expr]:
    """A loop is its state's only action, and it moves on to an absorbing state."""
    alone = implies(Eq(state_of(_other), state_of(z)), Eq(_other, z))
    absorbing = implies(
        Eq(state_of(_other), onward), all_of(negation(at(loop, _other)), Eq(at(onward, _other), onward))
    )
    return [implies(loop, for_all(_other, alone)), implies(loop, for_all(_other, absorbing)), between(gamma, 0, 1)]


def hard_class() -> list[Expr]:
    """N = 3KL: one pair in three is a loop."""
    return [*chains(), Eq(3 * total(indicator(loop)), N)]


def padded_class() -> list[Expr]:
    """The same, with any number of further pairs beside the `used` ones, three for each loop."""
    return [*chains(), Eq(3 * total(indicator(loop)), used), used > 0]


def one_chain() -> list[Expr]:
    """The pair `entry` leads to the state of the loop `chain`."""
    return [*chains(), at(loop, chain), negation(at(loop, entry)), Eq(at(onward, entry), state_of(chain))]


def two_models() -> list[Expr]:
    """The setting of M_0 and M_1, whose loops stay with probability p and p + alpha."""
    return [*one_chain(), epsilon > 0, p > 0, p + alpha <= 1]


@shorthand(r"M(#1)")
def model(staying: Expr) -> Expr:
    return coin(indicator(loop) * staying, state_of(z), onward)


@shorthand(r"Q^*_{#1}")
def values_of(staying: Expr) -> Expr:
    """Loops pay 1 and all other pairs 0."""
    return optimal(model(staying), indicator(loop), gamma)


@operator(r"#1 \text{ on } #2")
def interact(algorithm: Term, rows: Term) -> Term:
    """The law of the run."""
    return make("interact", algorithm, lam(POINTS[PAIR], rows))


def runs(staying: Expr) -> Expr:
    return interact(A, model(staying))


def chance_on(staying: Expr, event: Expr) -> Expr:
    return row_chance(runs(staying), event)


def all_draws() -> Expr:
    return total(visits(z))


def mean_visits(staying: Expr) -> Expr:
    return expected(runs(staying), visits(z))


def loop_draws(staying: Expr) -> Expr:
    """The mean number of draws from all the loops together."""
    return total(indicator(loop) * mean_visits(staying))


def error_at(staying: Expr, pair: Expr = entry) -> Expr:
    return Abs(at(values_of(staying), pair) - at(estimate, pair))


def error(staying: Expr) -> Expr:
    return norm(values_of(staying) - estimate)
