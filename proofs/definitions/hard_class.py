"""The class of MDPs of Section 4.2, and algorithms that sample from it.

Some pairs are loops: they pay 1, and all others 0. A loop stays where it is with some probability, and otherwise moves
on to an absorbing state. Every other pair moves on for sure. A model of the class gives each loop its probability of
staying. The paper's models share one such probability; the repaired ones need not.
"""

from sympy import Abs, Eq, Rational, log

from proofs.definitions.symbols import N, beta, between, delta, epsilon, gamma, x, z
from qvi_engine.kernel.signature import ALGORITHM, PAIR, PROP, RUN, STATE
from qvi_engine.kernel.terms import Term, lam, make
from qvi_engine.statements.notation import POINTS, Expr, define, operator, shorthand, to_term, variable
from qvi_engine.statements.operators import (
    all_of,
    at,
    best,
    coin,
    everywhere,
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

# The graph

loop = variable(
    "loop",
    r"z \in \mathcal{L}",
    kind=PROP,
    on=PAIR,
    means="the condition that the pair $z$ is a loop (loops pay $1$, and all other pairs $0$)",
)
onward = variable("onward", r"\mathrm{next}", kind=STATE, on=PAIR, means="the state to which a pair moves on")
entry = variable("z_0", kind=PAIR, means="the pair whose value is estimated, the paper's $z$")
chain = variable("z_1", kind=PAIR, means="a loop, the one pair of the paper's state $y(z)$")
_other = variable("w", "z'", kind=PAIR, means="a pair")


@operator(r"#1 \in \mathcal{L}", means="the condition that the pair $#1$ is a loop", parameters=lambda: [z])
def is_loop(pair: Term) -> Term:
    return lam(POINTS[PAIR], to_term(loop))(pair)


@shorthand(r"#1 \text{ is its state's only action}", parameters=lambda: [z])
def sole_action(pair: Expr) -> Expr:
    return for_all(_other, implies(Eq(state_of(_other), state_of(pair)), Eq(_other, pair)))


@shorthand(r"#1 \text{ is absorbing}", title="Absorbing state", parameters=lambda: [x])
def absorbing(state: Expr) -> Expr:
    stays_unpaid = all_of(negation(is_loop(_other)), Eq(at(onward, _other), state))
    return for_all(_other, implies(Eq(state_of(_other), state), stays_unpaid))


chained = define(
    "chained",
    r"\text{the MDP is made of chains}",
    lambda: everywhere(implies(loop, all_of(sole_action(z), absorbing(onward)))),
    title="Chains",
)
leads_to_loop = define(
    "leads_to_loop",
    r"z_0 \text{ leads to the loop } z_1",
    lambda: all_of(is_loop(chain), negation(is_loop(entry)), Eq(at(onward, entry), state_of(chain))),
    title="The entry of a chain",
)
loop_count = define("loop_count", r"\lvert\mathcal{L}\rvert", lambda: total(indicator(loop)), "the number of loops")
used = variable("N_used", "N'", means="three times the number of loops")
size = variable("N", means="the number of pairs")  # N as any number, in the steps that are plain arithmetic

# The models

GAMMA_0 = Rational(2, 5)

stay = variable("p_M", on=PAIR, means="each loop's probability of staying")
p = variable("p", means="a probability of staying")
alpha = define(
    "alpha",
    r"\alpha",
    lambda: 2 * (1 - gamma * p) ** 2 * epsilon / gamma**2,
    means="the gap between the probabilities of staying in the paper's models $M_0$ and $M_1$",
)
paper_p = define(
    "paper_p", r"p_\gamma", lambda: (4 * gamma - 1) / (3 * gamma), means="the paper's choice of $p$, that of $M_0$"
)
paper_alpha = define(
    "paper_alpha",
    r"\alpha_\gamma",
    lambda: 2 * (1 - gamma * paper_p) ** 2 * epsilon / gamma**2,
    means=r"the paper's gap between $M_0$ and $M_1$, at its choice of $p$",
)


@shorthand(
    r"M(#1)",
    means="the model in which a loop stays in its state with probability $#1$, and every other move is onward",
    parameters=lambda: [stay],
)
def model(staying: Expr) -> Expr:
    return coin(indicator(loop) * staying, state_of(z), onward)


@shorthand(r"Q^*_{#1}", means="the optimal action-value function of $M(#1)$", parameters=lambda: [stay])
def values_of(staying: Expr) -> Expr:
    return optimal(model(staying), indicator(loop), gamma)


@shorthand(r"V^*_{#1}", means="the optimal value function of $M(#1)$", parameters=lambda: [stay])
def state_values(staying: Expr) -> Expr:
    return best(values_of(staying))


def chains() -> list[Expr]:
    """Any number of loops, and of other pairs."""
    return [between(gamma, 0, 1), chained]


def hard_class() -> list[Expr]:
    """N = 3KL: one pair in three is a loop."""
    return [*chains(), Eq(3 * loop_count, N)]


def padded_class() -> list[Expr]:
    """The same, with any number of further pairs beside the `used` ones, three for each loop."""
    return [*chains(), Eq(3 * loop_count, used), used > 0]


def one_chain() -> list[Expr]:
    return [*chains(), leads_to_loop]


def two_models() -> list[Expr]:
    """The setting of M_0 and M_1, whose loops stay with probability p and p + alpha."""
    return [*one_chain(), epsilon > 0, p > 0, p + alpha <= 1]


# Algorithms

A = variable(
    "A",
    r"\mathfrak{A}",
    kind=ALGORITHM,
    means="an algorithm that draws next states from pairs of its choice. It may be adaptive and randomised, with "
    "finitely many choices in each of a bounded number of rounds",
)
estimate = variable(
    "Q_T", r"Q_T^{\mathfrak{A}}", on=[RUN, PAIR], means="the algorithm's estimate, a function of its run"
)
T = variable("T", means="a budget of draws")


@operator(r"#1 \text{ on } #2", means="the law of the algorithm's run", parameters=lambda: [A, model(stay)])
def interact(algorithm: Term, rows: Term) -> Term:
    return make("interact", algorithm, lam(POINTS[PAIR], rows))


@operator(r"T_{#1}", means="the number of the run's draws from the pair $#1$", parameters=lambda: [z])
def visits(pair: Term) -> Term:
    return make("visits", POINTS[RUN], pair)


all_draws = define("all_draws", r"T_{\mathrm{all}}", lambda: total(visits(z)), "the number of the run's draws")


def runs(staying: Expr) -> Expr:
    return interact(A, model(staying))


_event = variable("E", kind=PROP, on=RUN, means="an event of the run")
_value = variable("X", on=RUN, means="a function of the run")


@shorthand(
    r"\mathbb{P}_{#1}(#2)",
    means="the probability of $#2$ when the algorithm draws from the model $M(p_M)$",
    parameters=lambda: [stay, _event],
)
def chance_on(staying: Expr, event: Expr) -> Expr:
    return row_chance(runs(staying), event)


@shorthand(
    r"\mathbb{E}_{#1}[#2]",
    means="the mean of $#2$ when the algorithm draws from the model $M(p_M)$",
    parameters=lambda: [stay, _value],
)
def mean_on(staying: Expr, value: Expr) -> Expr:
    return expected(runs(staying), value)


def mean_visits(staying: Expr) -> Expr:
    return mean_on(staying, visits(z))


@shorthand(
    r"\mathbb{E}_{#1}[T_{\mathcal{L}}]",
    means="the mean number of draws from all the loops together",
    parameters=lambda: [stay],
)
def loop_draws(staying: Expr) -> Expr:
    return total(indicator(loop) * mean_visits(staying))


def error_at(staying: Expr, pair: Expr = entry) -> Expr:
    return Abs(at(values_of(staying), pair) - at(estimate, pair))


def error(staying: Expr) -> Expr:
    return norm(values_of(staying) - estimate)


@shorthand(
    r"\xi(\varepsilon, #1)",
    means="the paper's threshold for the draws from one loop, with $c_1 = 8100$ and $c_2' = 6$",
    parameters=lambda: [delta],
)
def too_few(confidence: Expr) -> Expr:
    return 6 * beta**3 * log(1 / (6 * confidence)) / (8100 * epsilon**2)
