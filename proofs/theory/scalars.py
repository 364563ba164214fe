"""Facts about numbers: squares, roots, logarithms and powers. A printed proof takes the routine ones for granted."""

from proofs.theory.vocabulary import *
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities import laws
from qvi_engine.statements.notation import embed, to_term

_THREE_QUARTERS = Rational(3, 4)


def square(proof: Proof, value: Expr) -> Fact:
    """value**2 >= 0."""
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


def exp_log(proof: Proof, value: Expr, *facts: Facts) -> Fact:
    """exp(log(value)) = value."""
    return proof.apply(proof.axiom("exp_log", value)[1], *facts)


def log_tangent(proof: Proof, value: Expr, *facts: Facts) -> Fact:
    """log(value) <= value - 1."""
    return proof.apply(basics.log_tangent(to_term(value)), *facts)


def log_product(proof: Proof, first: Expr, second: Expr, *facts: Facts) -> Fact:
    """log(first second) = log(first) + log(second)."""
    return proof.apply(basics.log_product(to_term(first), to_term(second)), *facts)


def power_as_exp(proof: Proof, base: Expr, exponent: Expr, *facts: Facts) -> Fact:
    """base**exponent = exp(exponent log(base))."""
    return proof.apply(proof.axiom("power", base, exponent)[0], *facts)


def next_power(proof: Proof, base: Expr, exponent: Expr = j) -> Fact:
    """base**(exponent + 1) = base**exponent base."""
    return proof.use(power_sum, at={a: base, b: exponent, c: 1})


def product_below(proof: Proof, first: Fact, *others: Fact) -> Fact:
    """From relations a_i <= b_i between non-negative terms, the same between the products."""
    result = first
    for order in others:
        small, large = result.theorem.conclusion.args
        other_small, other_large = order.theorem.conclusion.args
        goal = small * other_small <= large * other_large
        result = proof.step(goal, embed(small) * order, embed(other_large) * result)
    return result


def from_fourth_powers(proof: Proof, goal: Expr, *facts: Facts, why: str = "") -> Fact:
    """An inequality between non-negative terms, from facts that compare their fourth powers."""
    squares = proof.step(goal.lhs**2 <= goal.rhs**2, facts, by=by_squares)
    return proof.step(goal, squares, why=why, by=by_squares)


def _by_sign(proof: Proof) -> Fact:
    nonnegative, nonpositive = proof.axiom("absolute", a)
    with proof.suppose(a >= 0):
        above = proof.step(proof.goal, proof.apply(nonnegative))
    with proof.suppose(a < 0):
        below = proof.step(proof.goal, proof.apply(nonpositive))
    return proof.cases(proof.goal, above, below)


@lemma("A number lies within its absolute value", routine=True)
def within_abs(proof: Proof) -> Facts:
    """Take each sign of $a$ in turn."""
    proof.show(all_of(a <= Abs(a), -a <= Abs(a)))
    return _by_sign(proof)


@lemma("Bounds on both sides bound the absolute value", routine=True)
def abs_below(proof: Proof) -> Facts:
    """Take each sign of $a$ in turn."""
    proof.assume(a <= b, -b <= a)
    proof.show(Abs(a) <= b)
    return _by_sign(proof)


@lemma("A minimum is below its arguments", routine=True)
def min_below(proof: Proof) -> Facts:
    """Take each order of $a$ and $b$ in turn."""
    proof.show(Min(a, b) <= a, Min(a, b) <= b)
    minimum = proof.axiom("minimum", a, b)
    a_is_largest, b_is_largest = proof.axiom("maximum", a, b)
    with proof.suppose(a >= b):
        first = proof.step(proof.goal, minimum, proof.apply(a_is_largest))
    with proof.suppose(a < b):
        second = proof.step(proof.goal, minimum, proof.apply(b_is_largest))
    return proof.cases(proof.goal, first, second)


@lemma("A minimum is above what its arguments are above", routine=True)
def min_above(proof: Proof) -> Facts:
    """Take each order of $a$ and $b$ in turn."""
    both = proof.assume(c < a, c < b)
    proof.show(c < Min(a, b))
    outcomes = []
    for order, largest in zip((a >= b, a < b), proof.axiom("maximum", a, b), strict=True):
        with proof.suppose(order):
            outcomes.append(proof.step(proof.goal, both, proof.axiom("minimum", a, b), proof.apply(largest)))
    return proof.cases(proof.goal, *outcomes)


@lemma("The root is subadditive", routine=True)
def root_of_sum(proof: Proof) -> Facts:
    """Square both sides: the right one gains a cross term that is not negative."""
    proof.assume(a >= 0, b >= 0)
    proof.show(sqrt(a + b) <= sqrt(a) + sqrt(b))
    return proof.step(proof.goal, by=by_squares)


@lemma("The logarithm of an inverse", routine=True)
def log_inverse(proof: Proof) -> Facts:
    """The logarithms of $a$ and of its inverse add up to that of $1$."""
    proof.assume(a > 0)
    proof.show(Eq(log(1 / a), -log(a)))
    return log_product(proof, a, 1 / a), proof.step(Eq(log(a * (1 / a)), log(1))), proof.step(Eq(log(1), 0))


@lemma("The exponential of a negative logarithm", routine=True)
def exp_minus_log(proof: Proof) -> Facts:
    """The exponent is the logarithm of the inverse of $a$."""
    proof.assume(a > 0)
    proof.show(Eq(exp(-log(a)), 1 / a))
    return proof.step(Eq(exp(-log(a)), exp(log(1 / a))), proof.use(log_inverse)), exp_log(proof, 1 / a)


@lemma("Exponents add", routine=True)
def power_sum(proof: Proof) -> Facts:
    """Write each power as an exponential."""
    proof.assume(a > 0)
    proof.show(Eq(a ** (b + c), a**b * a**c))
    whole, first, second = (power_as_exp(proof, a, exponent) for exponent in (b + c, b, c))
    return whole, a**c * first, exp(b * log(a)) * second, exp_sum(proof, b * log(a), c * log(a))


@lemma("A power of a product", routine=True)
def power_product(proof: Proof) -> Facts:
    """Write each power as an exponential."""
    proof.assume(a > 0, b > 0)
    proof.show(Eq((a * b) ** c, a**c * b**c))
    return proof.apply(laws.power_product(*map(to_term, (a, b, c))))


@lemma("A power of a power", routine=True)
def power_power(proof: Proof) -> Facts:
    """Write each power as an exponential."""
    proof.assume(a > 0)
    proof.show(Eq((a**b) ** c, a ** (b * c)))
    return proof.apply(laws.power_power(*map(to_term, (a, b, c))))


@lemma("A factor leaves a three-quarter power", routine=True)
def three_quarters(proof: Proof) -> Facts:
    """Split the power of the product, and multiply the two exponents of $a$."""
    proof.assume(a > 0, b > 0, c > 0)
    proof.show(Eq((c * a ** Rational(4, 3) * b) ** _THREE_QUARTERS, a * (c * b) ** _THREE_QUARTERS))
    split = proof.use(power_product, at={a: a ** Rational(4, 3), b: c * b, c: _THREE_QUARTERS})
    return split, (c * b) ** _THREE_QUARTERS * proof.use(power_power, at={b: Rational(4, 3), c: _THREE_QUARTERS})


@lemma("A positive power of a discount is below one", routine=True)
def power_below_one(proof: Proof) -> Facts:
    """The logarithm of the power is negative."""
    discount = proof.assume(between(c, 0, 1))
    proof.assume(t > 0)
    proof.show(c**t < 1)
    negative = proof.step(t * log(c) < 0, t * proof.step(log(c) < 0, log_tangent(proof, c), discount))
    return power_as_exp(proof, c, t), proof.step(exp(t * log(c)) < exp(0), negative), proof.step(Eq(exp(0), 1))


@lemma("The exponential is convex", routine=True)
def exp_convex(proof: Proof) -> Facts:
    """At $a$ and at $b$, the exponential lies above its tangent at their weighted mean. Average the two bounds."""
    proof.assume(c >= 0, c <= 1)
    middle = c * a + (1 - c) * b
    proof.show(exp(middle) <= c * exp(a) + (1 - c) * exp(b))
    return [
        (weight * exp(middle) * exp_tangent(proof, end - middle), weight * exp_sum(proof, middle, end - middle))
        for weight, end in ((c, a), (1 - c, b))
    ]
