"""Facts about numbers: squares, roots, logarithms, powers and rounding."""

from sympy import Abs, Eq, Rational, exp, log, sqrt

from proofs.definitions.symbols import a, b, c
from qvi_engine.kernel.terms import lam
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities import laws
from qvi_engine.statements.notation import Expr, Name, embed, to_term
from qvi_engine.statements.operators import all_of
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.facts import Fact
from qvi_engine.tactics.lemma import lemma
from qvi_engine.tactics.proof import Proof

_THREE_QUARTERS = Rational(3, 4)


def square(proof: Proof, value: Expr) -> Fact:
    return proof.axiom("square", value)


def exp_sum(proof: Proof, first: Expr, second: Expr) -> Fact:
    """exp(first + second) = exp(first) exp(second)."""
    return proof.axiom("exp_sum", first, second)


def exp_tangent(proof: Proof, value: Expr) -> Fact:
    """exp(value) >= 1 + value."""
    return proof.axiom("exp_tangent", value)[1]


def log_exp(proof: Proof, value: Expr) -> Fact:
    """log(exp(value)) = value."""
    return proof.axiom("exp_log", value)[0]


def exp_log(proof: Proof, value: Expr, *facts: object) -> Fact:
    """exp(log(value)) = value."""
    return proof.apply(proof.axiom("exp_log", value)[1], *facts)


def log_tangent(proof: Proof, value: Expr, *facts: object) -> Fact:
    """log(value) <= value - 1."""
    return proof.apply(basics.log_tangent(to_term(value)), *facts)


def log_product(proof: Proof, first: Expr, second: Expr, *facts: object) -> Fact:
    """log(first second) = log(first) + log(second)."""
    return proof.apply(basics.log_product(to_term(first), to_term(second)), *facts)


def power_as_exp(proof: Proof, base: Expr, exponent: Expr, *facts: object) -> Fact:
    """base**exponent = exp(exponent log(base))."""
    return proof.apply(proof.axiom("power", base, exponent)[0], *facts)


def rewritten(proof: Proof, hole: Name, context: Expr, equation: Fact) -> Fact:
    """From u = v: context[hole := u] = context[hole := v]; for a proposition, the first implies the second."""
    function = lam(to_term(hole), to_term(context))
    return proof.apply(proof.axiom("congruence", function, *equation.theorem.conclusion.args), equation)


@lemma("a number lies within its absolute value", lambda: Statement([], [all_of(a <= Abs(a), -a <= Abs(a))]))
def within_abs(proof: Proof) -> Fact:
    return _by_sign(proof, all_of(a <= Abs(a), -a <= Abs(a)))


@lemma("two-sided bounds bound the absolute value", lambda: Statement([a <= b, -b <= a], [Abs(a) <= b]))
def abs_below(proof: Proof) -> Fact:
    return _by_sign(proof, Abs(a) <= b)


def _by_sign(proof: Proof, goal: Expr) -> Fact:
    nonnegative, nonpositive = proof.axiom("absolute", a)
    with proof.suppose(a >= 0) as above:
        first = proof.step(goal, proof.apply(nonnegative))
    with proof.suppose(a < 0) as below:
        second = proof.step(goal, proof.apply(nonpositive))
    return proof.cases(goal, (above, first), (below, second))


@lemma("the root is subadditive", lambda: Statement([a >= 0, b >= 0], [sqrt(a + b) <= sqrt(a) + sqrt(b)]))
def root_of_sum(proof: Proof) -> Fact:
    return proof.step(sqrt(a + b) <= sqrt(a) + sqrt(b), by=proof.by_squares)


@lemma("the log of an inverse", lambda: Statement([a > 0], [Eq(log(1 / a), -log(a))]))
def log_inverse(proof: Proof) -> object:
    cancel = proof.step(Eq(log(a * (1 / a)), log(1)))
    return log_product(proof, a, 1 / a), cancel, proof.step(Eq(log(1), 0))


@lemma(r"a tail at level $\log a$", lambda: Statement([a > 0], [Eq(exp(-log(a)), 1 / a)]))
def exp_minus_log(proof: Proof) -> object:
    return proof.step(Eq(exp(-log(a)), exp(log(1 / a))), proof.use(log_inverse)), exp_log(proof, 1 / a)


@lemma("powers add", lambda: Statement([a > 0], [Eq(a ** (b + c), a**b * a**c)]))
def power_sum(proof: Proof) -> object:
    whole, first, second = (power_as_exp(proof, a, exponent) for exponent in (b + c, b, c))
    return whole, a**c * first, exp(b * log(a)) * second, exp_sum(proof, b * log(a), c * log(a))


@lemma(
    "exp is convex", lambda: Statement([c >= 0, c <= 1], [exp(c * a + (1 - c) * b) <= c * exp(a) + (1 - c) * exp(b)])
)
def exp_convex(proof: Proof) -> object:
    middle = c * a + (1 - c) * b
    return [
        (weight * exp(middle) * exp_tangent(proof, end - middle), weight * exp_sum(proof, middle, end - middle))
        for weight, end in ((c, a), (1 - c, b))
    ]


@lemma(
    "a power of a product",
    lambda: Statement([a > 0, b > 0], [Eq((a * b) ** c, a**c * b**c)]),
)
def power_product(proof: Proof) -> object:
    return proof.apply(laws.power_product(*map(to_term, (a, b, c))))


@lemma("a power of a power", lambda: Statement([a > 0], [Eq((a**b) ** c, a ** (b * c))]))
def power_power(proof: Proof) -> object:
    return proof.apply(laws.power_power(*map(to_term, (a, b, c))))


@lemma(
    "a three-quarter power",
    lambda: Statement(
        [a > 0, b > 0, c > 0], [Eq((c * a ** Rational(4, 3) * b) ** _THREE_QUARTERS, a * (c * b) ** _THREE_QUARTERS)]
    ),
)
def three_quarters(proof: Proof) -> object:
    split = proof.use(power_product, at={a: a ** Rational(4, 3), b: c * b, c: _THREE_QUARTERS})
    return split, (c * b) ** _THREE_QUARTERS * proof.use(power_power, at={b: Rational(4, 3), c: _THREE_QUARTERS})


def product_below(proof: Proof, *orders: Fact) -> Fact:
    """From relations a_i <= b_i between non-negative terms, the same between the products."""
    result = orders[0]
    for order in orders[1:]:
        (small, large), (other_small, other_large) = result.theorem.conclusion.args, order.theorem.conclusion.args
        result = proof.step(
            small * other_small <= large * other_large, embed(small) * order, embed(other_large) * result
        )
    return result


def by_fourth_powers(proof: Proof, goal: Expr, *facts: object, why: str = "") -> Fact:
    squares = proof.step(goal.lhs**2 <= goal.rhs**2, facts, by=proof.by_squares)
    return proof.step(goal, squares, why=why, by=proof.by_squares)
