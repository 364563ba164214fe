"""The sum of gamma^j sqrt(j) is at most sqrt(pi gamma beta^3)/2. This is where pi enters the sharper bounds.

The binomial series of beta^(3/2) = (1 - gamma)^(-3/2) has coefficients b_j that grow like 2 sqrt(j/pi). Wallis's
product makes that an inequality, pi b_j b_(j+1) >= 4(j + 1), and then the two series compare term by term.
"""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import exp_log, exp_sum, next_power, square

Factor = Callable[[Expr], Expr]


def root_sum(count: Expr) -> Expr:
    return series(j, count, gamma**j * sqrt(j))


@shorthand(
    r"\prod_{0 \le #1 < #2} #3", means="a product of positive factors", parameters=lambda: [j, t, variable("a_j")]
)
def product_of(index: Expr, count: Expr, factor: Expr) -> Expr:
    return exp(series(index, count, log(factor)))


def _binomial_factor(index: Expr) -> Expr:
    return (2 * index + 3) / (2 * index + 2)


def _wallis_factor(index: Expr) -> Expr:
    return (2 * index + 2) ** 2 / ((2 * index + 1) * (2 * index + 3))


@shorthand(
    "b_{#1}",
    means=r"the coefficient of $\gamma^{#1}$ in the power series of $(1 - \gamma)^{-3/2}$",
    title="The binomial coefficients",
    parameters=lambda: (t,),
)
def coefficient(count: Expr) -> Expr:
    return product_of(j, count, _binomial_factor(j))


@shorthand("w_{#1}", means="a partial product of Wallis's formula", title="Wallis's product", parameters=lambda: (t,))
def wallis_product(count: Expr) -> Expr:
    return product_of(j, count, _wallis_factor(j))


def _binomial_sum(count: Expr) -> Expr:
    return series(j, count, coefficient(j) * gamma**j)


def _empty_product(proof: Proof, factor: Factor) -> Fact:
    empty = product_of(j, 0, factor(j))
    no_terms = proof.step(Eq(empty, exp(0)), initially(proof, series(j, j, log(factor(j)))))
    return proof.step(Eq(empty, 1), no_terms, proof.step(Eq(exp(0), 1)))


def _next_factor(proof: Proof, factor: Factor, count: Expr) -> Fact:
    logs = series(j, count, log(factor(j)))
    new = log(factor(count))
    longer = product_of(j, count + 1, factor(j))
    one_more_log = proof.step(Eq(longer, exp(logs + new)), one_more(proof, logs))
    laws = exp_sum(proof, logs, new), exp(logs) * exp_log(proof, factor(count))
    return proof.step(Eq(longer, exp(logs) * factor(count)), one_more_log, laws)


@lemma("The partial products stay below their limit", source="Wallis's product formula")
def wallis_formula(proof: Proof) -> Facts:
    """By Wallis's formula the infinite product is the right side, and each factor exceeds $1$."""
    proof.assume(is_natural(t))
    proof.show(wallis_product(t) <= PI / 2)
    return proof.apply(proof.axiom("wallis", t))


@lemma("The partial sums stay below their limit", source="Newton's binomial series")
def binomial_series(proof: Proof) -> Facts:
    r"""The whole series sums to $(1 - \gamma)^{-3/2}$, and its terms are positive."""
    proof.assume(between(gamma, 0, 1), is_natural(t))
    proof.show(_binomial_sum(t) <= beta ** Rational(3, 2))
    return proof.apply(proof.axiom("binomial_series", Rational(3, 2), gamma, t))


@lemma("The binomial coefficients grow like a root")
def coefficients_are_large(proof: Proof) -> Facts:
    """The square of a coefficient and Wallis's product cancel, but for one factor."""
    proof.assume(is_natural(t))
    proof.show(4 * (t + 1) <= PI * coefficient(t) * coefficient(t + 1))

    def cancels(count: Expr) -> Expr:
        return Eq(coefficient(count) ** 2 * wallis_product(count), 2 * count + 1)

    base = (
        (coefficient(0) + 1) * _empty_product(proof, _binomial_factor),
        coefficient(0) ** 2 * _empty_product(proof, _wallis_factor),
    )
    with proof.suppose_inductively(cancels) as known:
        grown = coefficient(j) * _binomial_factor(j)
        step = proof.step(
            Eq(
                coefficient(j + 1) ** 2 * wallis_product(j + 1),
                coefficient(j) ** 2 * wallis_product(j) * (2 * j + 3) / (2 * j + 1),
            ),
            (coefficient(j + 1) + grown) * wallis_product(j + 1) * _next_factor(proof, _binomial_factor, j),
            grown**2 * _next_factor(proof, _wallis_factor, j),
            why="By the definitions of the two products, for every $j$,",
        )
        following = step, (2 * j + 3) / (2 * j + 1) * known
    identity = proof.induction(cancels, t + 1, base, following, why="Both products start at $1$, so by induction")

    last = coefficient(t + 1)
    wallis = last**2 * proof.use(wallis_formula, at={t: t + 1})
    squared = proof.step(4 * t + 6 <= PI * last**2, wallis, identity, why=f"With {wallis_formula} this gives")
    ratio = 1 / _binomial_factor(t)
    return proof.calc(
        4 * (t + 1),
        at_most(PI * last**2 * (2 * t + 2) / (2 * t + 3), ratio * squared, why=f"by {squared}"),
        equals(PI * coefficient(t) * last, PI * last * ratio * _next_factor(proof, _binomial_factor, t)),
        why="Therefore",
    )


@lemma("A discounted sum of roots")
def root_sum_below(proof: Proof) -> Facts:
    """Bound each term by two neighbouring terms of the binomial series."""
    proof.assume(between(gamma, 0, 1), is_natural(t))
    proof.show(root_sum(t) <= sqrt(PI * gamma * beta**3) / 2)

    scale = proof.let("A", "A", sqrt(PI * gamma) / 4)

    def compared(count: Expr) -> Expr:
        return root_sum(count + 1) <= scale * (_binomial_sum(count) + _binomial_sum(count + 1))

    base = (
        initially(proof, root_sum(j)),
        one_more(proof, root_sum(0)),
        proof.step(sqrt(0) <= 0),
        scale * initially(proof, _binomial_sum(j)),
        scale * one_more(proof, _binomial_sum(0)),
        scale * proof.step(coefficient(0) >= 0),
    )
    with proof.suppose_inductively(compared) as known:
        now, then = coefficient(j), coefficient(j + 1)
        large = gamma**2 * proof.use(coefficients_are_large, at={t: j})
        term = proof.calc(
            gamma * sqrt(j + 1),
            at_most(2 * scale * sqrt(gamma * now * then), large, why=f"by {coefficients_are_large}", by=by_squares),
            at_most(
                scale * (now + gamma * then),
                PI * gamma * square(proof, now - gamma * then),
                why="a geometric mean is at most an arithmetic one",
                by=by_squares,
            ),
            why="For every $j$,",
        )
        discount = (sqrt(j + 1) - scale * then) * next_power(proof, gamma)
        longer = [scale * one_more(proof, _binomial_sum(count)) for count in (j, j + 1)]
        step = known, gamma**j * term, discount, one_more(proof, root_sum(j + 1)), longer
    why = (
        rf"Multiply {term} by $\gamma^j$, and add over $j < t$. On the left and in the second sum on the right, shift "
        "the index by $1$. The new term at $j = 0$ is zero on the left and positive on the right, so"
    )
    added = proof.induction(compared, t, base, step, why=why)

    whole = [scale * proof.use(binomial_series, at={t: count}) for count in (t, t + 1)]
    shorter = one_more(proof, root_sum(t)), proof.step(gamma**t * sqrt(t) >= 0)
    return proof.calc(
        root_sum(t),
        at_most(2 * scale * beta ** Rational(3, 2), shorter, added, whole, why=f"by {added} and {binomial_series}"),
        equals(sqrt(PI * gamma * beta**3) / 2, by=by_squares),
        why="Drop the last term on the left, which is not negative. Then",
    )
