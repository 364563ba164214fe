"""The operators of the notation: logic, probability and dynamic programming."""

from sympy import sqrt

from qvi_engine.kernel.signature import MODEL, PAIR, PROP, STATE, TABLE
from qvi_engine.kernel.signature import law as _law
from qvi_engine.kernel.terms import Term, forall, fresh, lam, make, substitute
from qvi_engine.statements import mdp as _mdp
from qvi_engine.statements.notation import POINTS, Expr, closed, mean, operator, point_of, shorthand
from qvi_engine.statements.notation import variable as _variable

_z, _x = POINTS[PAIR], POINTS[STATE]

# The letters with which a printed text explains the operators.
_f = _variable("f", on=PAIR)
_V = _variable("V", on=STATE)
_k, _n, _p = map(_variable, "knp")
_pi = _variable("pi", r"\pi", kind=PAIR, on=STATE)
_y = _variable("y", "x'", kind=STATE)
_nu = _variable("nu", r"\nu", kind=_law(MODEL))
_X = _variable("X", on=MODEL)
_E = _variable("E", kind=PROP, on=MODEL)


@operator("#*", r" \text{ and } ")
def all_of(*claims: Term) -> Term:
    return make("and", *claims)


@operator("#*", r" \text{ or } ")
def any_of(*claims: Term) -> Term:
    return make("or", *claims)


@operator(r"#1 \Rightarrow #2")
def implies(condition: Term, claim: Term) -> Term:
    return condition >> claim


@operator(r"\text{not } #1")
def negation(claim: Term) -> Term:
    return ~claim


@operator(r"\forall #1\colon #2")
def for_all(variable: Term, claim: Term) -> Term:
    """`variable` may be a function of the current points."""
    while variable.op == "app":
        variable = variable.args[0]
    return forall(variable, claim)


@operator(r"\exists #1\colon #2")
def for_some(variable: Term, claim: Term) -> Term:
    if not claim.free.isdisjoint((_z, _x)):
        raise TypeError("the value could depend on the pair or the state; say `everywhere` inside")
    return ~forall(variable.args[0] if variable.op == "app" else variable, ~claim)


@operator("#1")
def everywhere(claim: Term) -> Term:
    return closed(claim)


@operator(r"#1 \in \mathbb{Z}")
def is_integer(value: Term) -> Term:
    return make("integer", value)


@operator(r"\mathbf{1}\{#1\}", means="$1$ if $#1$ holds, and otherwise $0$", parameters=lambda: [_E])
def indicator(event: Term) -> Term:
    return make("indicator", event)


@operator(r"\sum_{z} #1")
def total(value: Term) -> Term:
    return make("total", lam(_z, value))


@operator(r"\sum_{#1} #[2]")
def total_over(index: Term, value: Term) -> Term:
    return make("total", lam(index, value))


@operator(r"\sum_{0 \le #1 < #2} #3")
def series(index: Term, count: Term, value: Term) -> Term:
    return make("series", lam(index, value), count)


@operator(r"#[1](#2)")
def at(value: Term, point: Term) -> Term:
    """A function of the pair, or of the state, at a given one."""
    return substitute(value, {POINTS[point.type]: point})


@operator(r"#[2]|_{#1}", means=r"the function $x \mapsto #2(x, #1(x))$ of the state", parameters=lambda: [_pi, _f])
def under(policy: Term, value: Term) -> Term:
    """The function x -> value(x, policy(x)) of the state."""
    return substitute(value, {_z: policy})


@operator(r"\operatorname{state}(#1)", means="the state of the pair $#1$", parameters=lambda: [_mdp.z])
def state_of(pair: Term) -> Term:
    return make("state", pair)


@operator(r"#1 \text{ is a policy}")
def is_policy(policy: Term) -> Term:
    return forall(_x, make("eq", make("state", policy), _x))


@operator(
    r"\pi_{#1}", means="a policy that takes in each state an action with the largest $#1$", parameters=lambda: [_f]
)
def greedy(q: Term) -> Term:
    return make("greedy", lam(_z, q), _x)


@shorthand(
    r"\max\nolimits_a #[1]", means="the largest value of $#1$ over the actions of a state", parameters=lambda: [_f]
)
def best(q: Expr) -> Expr:
    return under(greedy(q), q)


@operator(r"\operatorname{argmax} #[1]", means="a pair at which $#1$ is largest", parameters=lambda: [_f])
def argmax(value: Term) -> Term:
    return make("argmax", lam(_z, value))


@operator(r"\lVert #1 \rVert", means=r"the largest value of $\lvert #1 \rvert$ over the pairs", parameters=lambda: [_f])
def norm(value: Term) -> Term:
    """The largest absolute value over the pairs."""
    if _x in value.free:
        raise TypeError("`norm` takes a function of the pair; bound one of the state at every state, as in Abs(V) <= b")
    size = lam(_z, make("abs", value))
    return size(make("argmax", size))


@shorthand(
    r"#1^{#2}#[3]",
    means="the mean of $#3$ at the next pair, in the model $#1$ under the policy $#2$",
    parameters=lambda: [_mdp.P, _pi, _f],
)
def ahead(model: Expr, policy: Expr, value: Expr) -> Expr:
    """The paper's P^pi applied to a function of the pair."""
    return mean(model, under(policy, value))


@shorthand(
    r"\operatorname{Var}_{#1}(#2)", means="the variance of $#2$ at the next state", parameters=lambda: [_mdp.P, _V]
)
def variance(law: Expr, value: Expr) -> Expr:
    return mean(law, (value - mean(law, value)) ** 2)


@shorthand(
    r"\operatorname{sd}_{#1}(#2)",
    means="the standard deviation of $#2$ at the next state",
    parameters=lambda: [_mdp.P, _V],
)
def deviation(law: Expr, value: Expr) -> Expr:
    return sqrt(variance(law, value))


@operator(
    r"(I - #3 #1^{#2})^{-1}#[4]",
    means="the one solution $g$ of $g = #4 + #3 #1^{#2} g$, where $#1^{#2} g$ is the mean of $g$ at the next pair",
    parameters=lambda: [_mdp.P, _pi, _mdp.gamma, _f],
)
def resolvent(model: Term, policy: Term, factor: Term, value: Term) -> Term:
    return make("discounted", lam(_z, model), lam(_x, policy), lam(_z, value), factor, _z)


@operator(
    r"\mathbb{E}_{#1}^{#2}\bigl[(\textstyle\sum_t #3^t #4(Z_t))^2\bigr]",
    means="the mean square of the discounted return, where $Z_0 = z$ and $Z_t$ is the pair after $t$ steps in "
    "the model $#1$ under the policy $#2$",
    parameters=lambda: [_mdp.P, _pi, _mdp.gamma, _mdp.r],
)
def second_moment(model: Term, policy: Term, factor: Term, reward: Term) -> Term:
    return make("second_moment", lam(_z, model), lam(_x, policy), lam(_z, reward), factor, _z)


@operator(
    r"Q^*_{#1}",
    means="the optimal action-value function of the model $#1$",
    parameters=lambda: [_mdp.P, _mdp.r, _mdp.gamma],
)
def optimal(model: Term, reward: Term, discount: Term) -> Term:
    return make("optimal", lam(_z, model), lam(_z, reward), discount, _z)


@operator(
    r"(#1 \mapsto #2)^{#3}#[4]",
    means="the result of replacing $#1$ by $#2$, $#3$ times over, starting from $#4$",
    parameters=lambda: [_variable("Q", on=PAIR), _variable("F", "F(Q)", on=PAIR), _k, _f],
)
def iterate(table: Term, update: Term, count: Term, start: Term) -> Term:
    """Replace `table`, a variable function of the pair, by `update`, `count` times over."""
    return make("iterate", lam(_z, start), lam(table.args[0], lam(_z, update)), count, _z)


@operator(r"(#1^{#2})^{#3}#[4]", means="the mean of $#4$ after $#3$ steps", parameters=lambda: [_mdp.P, _pi, _k, _f])
def steps_ahead(model: Term, policy: Term, count: Term, value: Term) -> Term:
    table = fresh(TABLE, model, policy)
    return make("iterate", lam(_z, value), lam(table, lam(_z, make("mean", model, lam(_x, table(policy))))), count, _z)


@operator(
    r"#1\,\operatorname{Dirac}(#2) + (1 - #1)\,\operatorname{Dirac}(#3)",
    means="the law that gives the state $#2$ with probability $#1$, and otherwise $#3$",
    parameters=lambda: [_p, _mdp.x, _y],
)
def coin(p: Term, heads: Term, tails: Term) -> Term:
    return make("coin", p, heads, tails)


@operator(
    r"#1^{\otimes #2}",
    means=r"the law of $\widehat{P}$, the frequencies of $#2$ independent draws from each pair of the model $#1$",
    parameters=lambda: [_mdp.P, _n],
)
def sampled(model: Term, samples: Term) -> Term:
    """The law of the empirical model."""
    return make("sampled", lam(_z, model), samples)


@operator(r"\mathbb{E}_{#1}[#2]", means="the mean of $#2$ under the law $#1$", parameters=lambda: [_nu, _X])
def expected(law: Term, value: Term) -> Term:
    return make("mean", law, lam(point_of(law), value))


@operator(r"\mathbb{P}_{#1}(#2)", means="the probability of $#2$ under the law $#1$", parameters=lambda: [_nu, _E])
def chance(law: Term, event: Term) -> Term:
    """The probability that the event holds at every pair and state at once."""
    if point_of(law) in (_z, _x):
        raise TypeError("a law of the pair or the state has no event at every pair and state; use row_chance")
    return make("mean", law, lam(point_of(law), make("indicator", closed(event))))


@operator(r"\mathbb{P}_{#1}(#2)", means="the probability of $#2$ under the law $#1$", parameters=lambda: [_nu, _E])
def row_chance(law: Term, event: Term) -> Term:
    """The probability of the event at the current pair."""
    return make("mean", law, lam(point_of(law), make("indicator", event)))
