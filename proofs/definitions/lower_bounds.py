"""The classes, the notion of correctness and the formulas of the lower bounds. Sample budgets evaluate these too.

In every class here each loop has its own probability of staying, which the paper's class does not allow. On a cube a
loop takes one of two probabilities; on a grid, one of G.
"""

from sympy import Eq, Min, Rational, ceiling, log, sqrt

from proofs.definitions.hard_class import GAMMA_0, T, all_draws, chance_on, error, loop, loop_count, mean_on, stay
from proofs.definitions.symbols import N, beta, between, delta, epsilon, gamma, is_natural, x, z
from qvi_engine.kernel.axioms.interaction import toggled
from qvi_engine.kernel.signature import PAIR, PROP, RUN, TABLE, fn
from qvi_engine.kernel.terms import Term, lam, make
from qvi_engine.statements.notation import POINTS, Expr, define, operator, shorthand, variable
from qvi_engine.statements.operators import all_of, for_all, indicator, is_integer, row_chance

_CORRECT = r"\mathfrak{A} \text{ is } (\varepsilon, \delta, T)\text{-correct on }"


@shorthand(_CORRECT + " M(#1)", title="Correct on a model", parameters=lambda: [stay])
def correct_on(staying: Expr) -> Expr:
    return all_of(mean_on(staying, all_draws) <= T, chance_on(staying, error(staying) > epsilon) <= delta)


def lower_bound(N: Expr, gamma: Expr, epsilon: Expr, delta: Expr, c1: Expr, c2: Expr) -> Expr:
    """The bound of Theorem 2, before rounding up."""
    return N * log(N / (c2 * delta)) / (c1 * (1 - gamma) ** 3 * epsilon**2)


@operator(
    r"T_{#1 \to #2}",
    means="the number of the run's draws from the pair #1 that give the state #2",
    parameters=lambda: [z, x],
)
def transitions(pair: Term, state: Term) -> Term:
    return make("transitions", POINTS[RUN], pair, state)


# A scale on which the value of a loop is linear

y = variable("y", means=r"a place, that is, a number that stands for a loop worth $1 + \gamma y/(1 - \gamma)$")


@shorthand(r"d(#1)", parameters=lambda: [y])
def denominator(place: Expr) -> Expr:
    return 1 - gamma + gamma * place


@shorthand(r"p(#1)", means="a loop's probability of staying at the place #1", parameters=lambda: [y])
def staying_at(place: Expr) -> Expr:
    return place / denominator(place)


# Cubes

u = variable("u", kind=fn(PAIR, PROP), means="a set of pairs")
p_0 = variable("p_0", means="the lower of two probabilities of staying")
p_1 = variable("p_1", means="the higher of two probabilities of staying")
e0 = variable("e0", "e_0", means=r"a number that limits the accuracy $\varepsilon$")


@operator(r"z \in #1")
def member(subset: Term) -> Term:
    return subset(POINTS[PAIR])


@operator(
    r"#1 \triangle #2",
    means="the set #1, with the pair #2 added if it is absent and removed if it is present",
    parameters=lambda: [u, z],
)
def neighbour(subset: Term, pair: Term) -> Term:
    return toggled(subset, pair)


@shorthand(
    r"\operatorname{corner}(#1, #2, #3)",
    title="A cube of models",
    means=r"the probabilities of staying of one model of the class $\mathbb{M}(p_0, p_1)$. That class has a model for "
    "each set $u$ of pairs, in which the loops in $u$ stay with probability $p_1$, and the others with $p_0$",
    parameters=lambda: [u, p_0, p_1],
)
def corner(subset: Expr, low: Expr, high: Expr) -> Expr:
    return low + (high - low) * indicator(member(subset))


@shorthand(_CORRECT + r" \mathbb{M}(#1, #2)", title="Correct on a cube", parameters=lambda: [p_0, p_1])
def correct_on_cube(low: Expr, high: Expr) -> Expr:
    return for_all(u, correct_on(corner(u, low, high)))


@shorthand(
    r"p^-(#1, #2)",
    title="The lower probability of a cube",
    means=r"a probability of staying below $p(y)$, chosen so that a loop is worth more than $2\varepsilon$ less",
    parameters=lambda: [y, e0],
)
def staying_below(place: Expr, width: Expr) -> Expr:
    gap = 2 * epsilon * (1 - gamma) ** 2 / (gamma * denominator(place) * denominator(place - 2 * width))
    return staying_at(place) - gap


def general_constant(gamma: Expr, y: Expr, e0: Expr) -> Expr:
    """c1 as a function of gamma. `y` places the cube, and `e0` limits the accuracy that it covers."""
    return 6 / (gamma**2 * y * (1 - y) * (1 - gamma + gamma * (y - 2 * e0)) ** 2)


def general_bound(N: Expr, gamma: Expr, epsilon: Expr, delta: Expr, y: Expr, e0: Expr) -> Expr:
    """The bound of `theorem-2-general`. N is three times the number of loops."""
    return lower_bound(N, gamma, epsilon, delta, general_constant(gamma, y, e0), 9)


def cube_range(gamma: Expr, epsilon: Expr, y: Expr, e0: Expr) -> list[Expr]:
    return [y < 1, e0 > 0, e0 <= y - Rational(1, 2), epsilon > 0, epsilon < e0 * gamma / (1 - gamma)]


def general_range(N: Expr, gamma: Expr, epsilon: Expr, delta: Expr, y: Expr, e0: Expr) -> list[Expr]:
    """The conditions of `general_bound` on its numbers, with 0 < gamma < 1."""
    return [*cube_range(gamma, epsilon, y, e0), delta > 0, delta <= 1 / N]


# Grids

y_0 = variable("y_0", means="the lowest place of the grid")
h = variable("h", means="the distance between two neighbouring places of the grid")
G = variable("G", means="the number of places of the grid")
level = variable("level", "u", on=PAIR, means="a table of levels, which gives each pair its place on the grid")
levels = variable("level", "u", kind=TABLE, means="a table of levels, which gives each pair its place on the grid")
property_of_levels = variable("holds", "B", kind=PROP, on=TABLE, means="a condition on the levels")


@operator(
    r"\mathrm{Unif}(#1)",
    means="the law of a table $u$ whose entries are independent, with $u(z)$ uniform on the whole numbers from $0$ "
    "to one less than #1",
    parameters=lambda: [G],
)
def uniform(sizes: Term) -> Term:
    return make("uniform", lam(POINTS[PAIR], sizes))


@operator("#1")
def as_table(value: Term) -> Term:
    """A function of the pair as a whole, to be put in for the levels."""
    return lam(POINTS[PAIR], value)


def grid_sizes(count: Expr) -> Expr:
    """A loop has `count` levels. Any other pair has one, since its level plays no part."""
    return 1 + (count - 1) * indicator(loop)


@shorthand(
    r"\forall u \in \{0, \dots, #1 - 1\}^{\mathcal{L}}\colon #2",
    means="the condition that #2 holds for every table $u$ of the loops' levels. Each has a positive probability under "
    "the uniform law, so this is to say that #2 has probability $1$",
    parameters=lambda: [G, property_of_levels],
)
def for_all_levels(count: Expr, claim: Expr) -> Expr:
    return Eq(row_chance(uniform(grid_sizes(count)), claim), 1)


@shorthand(
    r"\operatorname{grid}(#1, #2, #3)",
    title="A grid of models",
    means=r"the probabilities of staying of one model of the class $\mathbb{G}(y_0, h, G)$. That class has a model for "
    "each table $u$ that gives every loop a whole level from $0$ to $G - 1$",
    parameters=lambda: [level, y_0, h],
)
def grid_point(heights: Expr, start: Expr, step: Expr) -> Expr:
    return staying_at(start + step * heights)


@shorthand(_CORRECT + r" \mathbb{G}(#1, #2, #3)", title="Correct on a grid", parameters=lambda: [y_0, h, G])
def correct_on_grid(start: Expr, step: Expr, count: Expr) -> Expr:
    return for_all_levels(count, correct_on(grid_point(level, start, step)))


@shorthand(
    r"F_{#2}(#1)",
    means=r"the hardness of the step from the place #1: about $\beta^{-3}$ times the variance of one draw's estimate "
    "of a loop's value",
    parameters=lambda: [y, h],
)
def hardness(place: Expr, step: Expr) -> Expr:
    return gamma**2 * place * (1 - place - step) * denominator(place) ** 2


value_step = define(
    "value_step", "s", lambda: gamma * beta * h, "the gap between a loop's values at neighbouring places"
)
least_hardness = define(
    "least_hardness",
    "F",
    lambda: Min(hardness(y_0, h), hardness(y_0 + (G - 2) * h, h)),
    "the lesser hardness of the first and the last step of the grid",
)
inner_loops = define(
    "inner_loops",
    "m",
    lambda: loop_count * (1 - 2 / G),
    "the mean number of loops at neither end of the grid, when their levels are drawn uniformly",
)
needed_evidence = define(
    "needed_evidence",
    r"\ell",
    lambda: (1 - delta) * log((1 - delta) * inner_loops / delta),
    "the log-likelihood ratio that a correct estimate needs at each such loop",
)


def grid_shape() -> list[Expr]:
    """At least three places, all between 0 and 1."""
    return [is_integer(G), G >= 3, h > 0, y_0 > 0, y_0 + (G - 1) * h < 1]


def tight_range() -> list[Expr]:
    """The conditions of `tight_bound` on its numbers, with 0 < gamma < 1."""
    return [*grid_shape(), between(epsilon, 0, value_step), between(delta, 0, 1), delta < (1 - delta) * inner_loops]


def tight_bound() -> Expr:
    """The bound of `theorem-2-tight`."""
    return inner_loops * beta**3 * least_hardness / value_step**2 * (sqrt(2 * needed_evidence + 1) - 1) ** 2


# Theorem 2 in the paper's form, for gamma >= 0.4

fine_step = define(
    "fine_step",
    r"h_\varepsilon",
    lambda: Rational(1001, 1000) * epsilon / (gamma * beta),
    r"the step of a grid on which a loop's values are just over $\varepsilon$ apart",
)


def _conditions(epsilon_0: Expr, delta_0: Expr, correct: Expr) -> list[Expr]:
    return [gamma >= GAMMA_0, between(epsilon, 0, epsilon_0), between(delta, 0, delta_0), is_natural(T), correct]


def cube_conditions(place: Expr, width: Expr) -> list[Expr]:
    """Epsilon is below e0 gamma beta at its least, which is 2 e0/3."""
    epsilon_0 = Rational(2 * width.p, 3 * width.q)
    return _conditions(epsilon_0, 1 / N, correct_on_cube(staying_below(place, width), staying_at(place)))


def grid_conditions() -> list[Expr]:
    """80 places from 3/5 on, near where a draw tells least when gamma = 0.4."""
    return _conditions(Rational(1, 4000), Rational(1, 1000), correct_on_grid(Rational(3, 5), fine_step, 80))


def enough_draws(pairs: Expr, c1: Expr, c2: Expr) -> Expr:
    return T >= ceiling(lower_bound(pairs, gamma, epsilon, delta, c1, c2))
