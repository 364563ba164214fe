"""The sum of gamma^j sqrt(j) is below sqrt(pi gamma beta^3)/2, with room for a tail that vanishes.

The coefficients b_j of (1 - gamma)^(-3/2) have (pi/4) b_j b_(j+1) >= j + 1, by Wallis's product.
"""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import exp_log, exp_sum, exp_tangent, log_tangent, next_power, power_as_exp, square
from proofs.theory.unrolling import inductively

Factor = Callable[[Expr], Expr]


@shorthand(r"\Lambda_{#1}")
def root_sum(count: Expr) -> Expr:
    return series(j, count, gamma**j * sqrt(j))


def root_limit() -> Expr:
    return sqrt(PI * gamma) / 2 * beta ** Rational(3, 2)


@lemma(
    "the limit under one root",
    lambda: Statement(
        [a >= 0, b >= 0, c >= 0], [sqrt(a) * sqrt(b) / 2 * c ** Rational(3, 2) <= sqrt(a * b * c**3 / 4)]
    ),
)
def under_one_root(proof: Proof) -> Facts:
    return proof.step(proof.statement.then[0], by=by_squares)


def _binomial(index: Expr) -> Expr:
    return (Rational(3, 2) + index) / (index + 1)


def _wallis(index: Expr) -> Expr:
    return (2 * index + 2) ** 2 / ((2 * index + 1) * (2 * index + 3))


def _product(factor: Factor, count: Expr) -> Expr:
    return exp(series(j, count, log(factor(j))))


def _empty_product(proof: Proof, factor: Factor) -> Fact:
    empty = proof.step(Eq(_product(factor, 0), exp(0)), initially(proof, _product(factor, j).args[0]))
    return proof.step(Eq(_product(factor, 0), 1), empty, proof.step(Eq(exp(0), 1)))


def _next_factor(proof: Proof, factor: Factor, count: Expr) -> Fact:
    logs, new = _product(factor, count).args[0], log(factor(count))
    longer = proof.step(Eq(_product(factor, count + 1), exp(logs + new)), one_more(proof, logs))
    facts = longer, exp_sum(proof, logs, new), exp(logs) * exp_log(proof, factor(count))
    return proof.step(Eq(_product(factor, count + 1), _product(factor, count) * factor(count)), facts)


def _coefficient(index: Expr) -> Expr:
    return _product(_binomial, index)


def _identity(count: Expr) -> Expr:
    return Eq(_coefficient(count) ** 2 * _product(_wallis, count), 2 * count + 1)


@lemma("the coefficients in terms of Wallis's product", lambda: Statement([is_natural(t)], [_identity(t)]))
def coefficient_identity(proof: Proof) -> Facts:
    def step(known: Fact) -> Facts:
        grown = _coefficient(j) * _binomial(j)
        return (
            (_coefficient(j + 1) + grown) * _product(_wallis, j + 1) * _next_factor(proof, _binomial, j),
            grown**2 * _next_factor(proof, _wallis, j),
            _binomial(j) ** 2 * _wallis(j) * known,
        )

    base = (
        (_coefficient(0) + 1) * _empty_product(proof, _binomial),
        _coefficient(0) ** 2 * _empty_product(proof, _wallis),
    )
    return inductively(proof, _identity, base, step)


@lemma(
    "Wallis's product bounds the coefficients",
    lambda: Statement([is_natural(t)], [4 * (t + 1) <= PI * _coefficient(t) * _coefficient(t + 1)]),
)
def coefficients_are_large(proof: Proof) -> Facts:
    then = _coefficient(t + 1)
    wallis = then**2 * proof.apply(proof.axiom("wallis", t + 1))
    squared = proof.step(4 * t + 6 <= PI * then**2, wallis, proof.use(coefficient_identity, at={t: t + 1}))
    return 1 / _binomial(t) * squared, PI * then / _binomial(t) * _next_factor(proof, _binomial, t)


@lemma(
    "the two series, term by term",
    lambda: Statement([between(gamma, 0, 1), is_natural(t)], [root_sum(t) <= root_limit() - sqrt(PI * gamma) / 4]),
)
def root_sum_below(proof: Proof) -> Facts:
    scale = sqrt(PI * gamma) / 4

    def binomial_sum(count: Expr) -> Expr:
        return series(j, count, _coefficient(j) * gamma**j)

    def compared(count: Expr) -> Expr:
        last = _coefficient(count) * gamma**count
        return root_sum(count) + gamma**count * sqrt(count) <= scale * (2 * binomial_sum(count) + last - 1)

    def step(known: Fact) -> Facts:
        now, then = _coefficient(j), _coefficient(j + 1)
        large = gamma**2 * proof.use(coefficients_are_large, at={t: j})
        means = PI * gamma * square(proof, now - gamma * then)
        term = proof.step(gamma * sqrt(j + 1) <= scale * (now + gamma * then), large, means, by=by_squares)
        discount = (sqrt(j + 1) - scale * then) * next_power(proof, gamma)
        return known, gamma**j * term, discount, one_more(proof, root_sum(j)), scale * one_more(proof, binomial_sum(j))

    empty = initially(proof, root_sum(j)), scale * initially(proof, binomial_sum(j))
    partial = inductively(
        proof, compared, (empty, scale * _empty_product(proof, _binomial), proof.step(sqrt(0) <= 0)), step
    )
    whole = [scale * proof.apply(proof.axiom("binomial_series", Rational(3, 2), gamma, count)) for count in (t, t + 1)]
    return partial, whole, scale * one_more(proof, binomial_sum(t)), proof.step(gamma**t * sqrt(t) >= 0)


@lemma(
    "a geometric tail vanishes",
    lambda: Statement([between(gamma, 0, 1), t >= 0], [gamma**t * (t + 2 * beta) ** 2 <= 4 * beta**2]),
)
def tail_vanishes(proof: Proof) -> Facts:
    half = -t * log(gamma) / 2
    growth = proof.step(
        t + 2 * beta <= 2 * beta * exp(half), beta * exp_tangent(proof, half), beta * t * log_tangent(proof, gamma)
    )
    squared = gamma**t * (t + 2 * beta + 2 * beta * exp(half)) * growth
    inverse = exp(2 * half) * power_as_exp(proof, gamma, t), exp_sum(proof, t * log(gamma), 2 * half)
    cancels = proof.step(
        gamma**t * exp(half) ** 2 <= 1, inverse, gamma**t * exp_sum(proof, half, half), proof.step(Eq(exp(0), 1))
    )
    return squared, beta**2 * cancels


def long_enough(weight: Expr) -> Expr:
    return all_of(is_natural(t), root_sum(t) + weight * gamma**t * (t + beta) <= root_limit())


@lemma(
    "a partial sum leaves room for its tail",
    lambda: Statement([between(gamma, 0, 1), d > 0], [for_some(t, long_enough(d))]),
)
def some_horizon(proof: Proof) -> Facts:
    room = sqrt(PI * gamma) / 4
    needed = 4 * d * beta**2 / room
    horizon, large = ceiling(needed), proof.axiom("ceiling", needed)[1]
    proof.note(proof.step(horizon > 0, large, proof.step(needed > 0)))
    tail = proof.use(tail_vanishes, at={t: horizon})
    facts = (
        d / horizon * tail,
        room / horizon * large,
        proof.step(d / horizon * gamma**horizon * beta * (3 * horizon + 4 * beta) >= 0),
    )
    small = proof.step(d * gamma**horizon * (horizon + beta) <= room, facts)
    return exhibit(proof, proof.statement.then[0], horizon, small, proof.use(root_sum_below, at={t: horizon}))
