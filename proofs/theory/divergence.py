"""How little one toss tells two close coins apart, and how much evidence a reliable decision needs."""

from proofs.theory.vocabulary import *
from proofs.definitions.lower_bounds import p_0, p_1
from proofs.theory.scalars import exp_log, exp_sum, log_product, log_tangent

m = variable("m", means="a number of rival models")
J = variable("J", means="a bound on the squared gap between two coins, in units of the variance of one toss")


@lemma("The logarithm of a quotient", routine=True)
def log_quotient(proof: Proof) -> Facts:
    """The quotient times $b$ is $a$."""
    proof.assume(a > 0, b > 0)
    proof.show(Eq(log(a / b), log(a) - log(b)))
    return log_product(proof, a / b, b), proof.step(Eq(log(a / b * b), log(a)))


@lemma("The exponential of a difference of logarithms", routine=True)
def exp_log_ratio(proof: Proof) -> Facts:
    """Add the logarithm of $b$ to the exponent."""
    proof.assume(a > 0, b > 0)
    ratio = log(a) - log(b)
    proof.show(Eq(exp(ratio) * b, a))
    return exp_sum(proof, ratio, log(b)), exp_log(proof, a), exp(ratio) * exp_log(proof, b)


# Two coins


@shorthand(
    r"\operatorname{kl}(#1, #2)",
    means="the Kullback-Leibler divergence between coins with the probabilities #1 and #2",
    parameters=lambda: [a, b],
)
def kl(first: Expr, second: Expr) -> Expr:
    return first * (log(first) - log(second)) + (1 - first) * (log(1 - first) - log(1 - second))


@shorthand(
    r"\operatorname{lor}(#1, #2)",
    means="the logarithm of the ratio of the odds of #1 to those of #2",
    parameters=lambda: [a, b],
)
def log_odds(first: Expr, second: Expr) -> Expr:
    return log(first) - log(second) - (log(1 - first) - log(1 - second))


@shorthand(
    r"(#1, #2) \text{ is } #3\text{-close}",
    title="Close coins",
    means=r"to say that the gap between two coins, with the probabilities #1 and #2, is at most $\sqrt{#3}$ "
    "times the standard deviation of one toss of either",
    parameters=lambda: [a, b, J],
)
def close(low: Expr, high: Expr, bound: Expr) -> Expr:
    small_gaps = ((high - low) ** 2 <= bound * coin * (1 - coin) for coin in (low, high))
    return all_of(low > 0, low < high, high < 1, *small_gaps)


@lemma("Close coins are not equal", routine=True)
def close_bound_is_positive(proof: Proof) -> Facts:
    """Their squared gap is positive."""
    *_, at_a, _ = proof.assume(close(a, b, J))
    proof.show(J > 0)
    return 1 / (a * (1 - a)) * at_a, proof.step((b - a) ** 2 / (a * (1 - a)) > 0)


@lemma("The divergence from a coin to a close one above it")
def _divergence_upwards(proof: Proof) -> Facts:
    """Move the second coin from $a$ to $b$, and bound the derivative of the divergence."""
    *_, at_a, at_b = proof.assume(close(a, b, J))
    proof.show(kl(a, b) <= J / 2)
    proof.note(proof.use(close_bound_is_positive))

    def slope() -> Facts:
        in_between = (b - a) ** 2 <= J * theta * (1 - theta)
        with proof.suppose(a + theta <= 1):
            rising = proof.step(in_between, at_a, proof.step(J * (theta - a) * (1 - a - theta) >= 0))
        with proof.suppose(a + theta > 1):
            falling = proof.step(in_between, at_b, proof.step(J * (b - theta) * (b + theta - 1) >= 0))
        concave = proof.cases(
            in_between, rising, falling, why=r"A toss's variance is concave, so every $\theta$ between $a$ and $b$ has"
        )
        return proof.step(
            J * (theta - a) - (b - a) ** 2 * (theta - a) / (theta * (1 - theta)) >= 0,
            (theta - a) / (theta * (1 - theta)) * concave,
            why=r"The derivative of $\operatorname{kl}(a, \theta)$ in $\theta$ is "
            r"$(\theta - a)/(\theta(1 - \theta))$, and by this bound",
        )

    room = J * (theta - a) ** 2 / 2 - (b - a) ** 2 * kl(a, theta)
    integrated = proof.step(
        J * (b - a) ** 2 / 2 - (b - a) ** 2 * kl(a, b) >= 0,
        nondecreasing(proof, theta, room, a, b, slope),
        why="Integrating from $a$ to $b$ gives",
    )
    return 1 / (b - a) ** 2 * integrated


@lemma("The divergence between close coins")
def close_divergence(proof: Proof) -> Facts:
    """Exchanging heads and tails keeps two coins close and keeps their divergence, but reverses their order."""
    near = proof.assume(close(p_0, p_1, J))
    proof.show(kl(p_0, p_1) <= J / 2, kl(p_1, p_0) <= J / 2)
    mirrored = proof.use(_divergence_upwards, near, at={a: 1 - p_1, b: 1 - p_0})
    return proof.say(
        f"So apply {_divergence_upwards}.",
        proof.use(_divergence_upwards, near, at={a: p_0, b: p_1}),
        mirrored,
    )


@lemma("A bound on the square of a logarithm")
def _log_squared(proof: Proof) -> Facts:
    """Compare derivatives, with the root of $c$ as the variable."""
    proof.assume(c >= 1)
    proof.show(log(c) ** 2 <= (c - 1) ** 2 / c)

    def slope() -> Facts:
        return proof.step(
            (theta - 1) ** 2 / theta**2 >= 0, why=r"The derivative of $\theta - 1/\theta - 2 \log \theta$ is"
        )

    root = sqrt(c)
    proof.note(proof.step(root >= 1, by=by_squares), proof.step(log(c) >= 0))
    halved = log_product(proof, root, root), proof.step(Eq(log(root * root), log(c)))
    below = proof.step(
        log(c) <= root - 1 / root,
        nondecreasing(proof, theta, theta - 1 / theta - 2 * log(theta), 1, root, slope),
        halved,
        proof.step(Eq(log(1), 0)),
        why=r"That function is $0$ at $\theta = 1$, so at the root of $c$ we get",
    )
    proof.note(below)
    return proof.say(
        "Square both sides.", proof.step(log(c) ** 2 <= (root - 1 / root) ** 2, (root - 1 / root + log(c)) * below)
    )


@lemma("The odds of close coins")
def close_odds(proof: Proof) -> Facts:
    """The square of the logarithm of the ratio of the odds is at most the squared gap over both variances."""
    *_, at_a, at_b = proof.assume(close(p_0, p_1, J))
    proof.show(p_0 * (1 - p_0) * log_odds(p_0, p_1) ** 2 <= J, p_1 * (1 - p_1) * log_odds(p_1, p_0) ** 2 <= J)

    above, below = p_1 * (1 - p_0), p_0 * (1 - p_1)
    ratio = proof.let("ratio", "c", above / below, why="The ratio of the odds is")
    logarithm = proof.step(
        Eq(log_odds(p_1, p_0), log(ratio)),
        proof.use(log_quotient, at={a: above, b: below}),
        log_product(proof, p_1, 1 - p_0),
        log_product(proof, p_0, 1 - p_1),
    )
    at_least_one = proof.step(ratio >= 1, proof.step((p_1 - p_0) / below > 0))
    bound = proof.calc(
        log_odds(p_1, p_0) ** 2,
        equals(log(ratio) ** 2, (log_odds(p_1, p_0) + log(ratio)) * logarithm),
        at_most(
            (ratio - 1) ** 2 / ratio, proof.use(_log_squared, at_least_one, at={c: ratio}), why=f"by {_log_squared}"
        ),
        equals((p_1 - p_0) ** 2 / (p_0 * (1 - p_0) * p_1 * (1 - p_1))),
        why="It exceeds $1$, and",
    )
    return proof.say(
        "Multiply by either variance, and use that the coins are close at the other.",
        proof.step(
            p_0 * (1 - p_0) * log_odds(p_0, p_1) ** 2 <= J, p_0 * (1 - p_0) * bound, 1 / (p_1 * (1 - p_1)) * at_b
        ),
        proof.step(
            p_1 * (1 - p_1) * log_odds(p_1, p_0) ** 2 <= J, p_1 * (1 - p_1) * bound, 1 / (p_0 * (1 - p_0)) * at_a
        ),
    )


# The evidence against m rivals


@shorthand(
    r"\operatorname{ev}(#1, #2, #3)",
    means="the evidence needed against #1 rivals, when a run scores #2 if its estimate is accurate and #3 if not",
    parameters=lambda: [m, a, b],
)
def evidence(rivals: Expr, hit: Expr, miss: Expr) -> Expr:
    """A lower bound, for any scores `hit` >= `miss`, on the divergences from a model to its rivals, added up.

    It holds when an event has chance at least 1 - delta on the model, and at most delta in all on the rivals.
    """
    return rivals * ((1 - delta) * hit + delta * miss + 1 - exp(miss)) - delta * (exp(hit) - exp(miss))


def best_scores(rivals: Expr) -> tuple[Expr, Expr]:
    return log(rivals / delta), log(delta)


def even_scores(rivals: Expr) -> tuple[Expr, Expr]:
    return log(rivals / (2 * delta)), log(Rational(1, 2))


@lemma("The evidence behind a small error")
def small_error(proof: Proof) -> Facts:
    r"""The main term is $m \log(m/\delta)$. The others cost at most $m \log 3$."""
    hit, miss = best_scores(m)
    several = proof.assume(m >= 1)
    proof.assume(delta > 0)
    rare = proof.assume(3 * m * delta <= 1)
    proof.show(hit >= miss, evidence(m, hit, miss) >= m * log(m / (3 * delta)))

    proof.note(proof.step(3 * delta <= 1, rare, delta * several), proof.step(log(3) >= 1))
    split = proof.use(log_quotient, at={a: m, b: delta})
    tripled = log_product(proof, 3, delta)
    ordered = proof.step(hit >= miss, split, log_tangent(proof, delta), proof.step(log(m) >= 0))
    few = log_product(proof, m, 3 * delta), log_tangent(proof, m * (3 * delta)), rare
    inverted = proof.use(log_quotient, at={a: 1, b: 3 * delta}), proof.step(Eq(log(1), 0))
    spread = proof.calc(
        hit - miss,
        at_most(3 * log(1 / (3 * delta)) + 2 * log(3), split, few, tripled, inverted, why=f"by {rare}"),
        at_most(1 / delta - 3 + 2 * log(3), log_tangent(proof, 1 / (3 * delta)), why="by the tangent at $1$"),
        why="The two scores are in order, and differ by",
    )
    loss = proof.step(
        delta * (hit - miss) + delta <= log(3),
        delta * spread,
        proof.step((1 - 3 * delta) * (log(3) - 1) >= 0),
        why=r"Since $3\delta \le 1 \le \log 3$, this gives",
    )
    exponentials = delta * exp_log(proof, m / delta), (m - delta) * exp_log(proof, delta)
    third = m * split, m * tripled, m * proof.use(log_quotient, at={a: m, b: 3 * delta})
    enough = proof.calc(
        evidence(m, hit, miss),
        equals(m * (hit - delta * (hit - miss) - delta) + delta**2, exponentials),
        at_least(m * log(m / (3 * delta)), m * loss, third, proof.step(delta**2 > 0), why=f"by {loss}"),
        why="Therefore",
    )
    return ordered, enough


@lemma("The evidence behind an error of at most one half")
def any_error(proof: Proof) -> Facts:
    """The exponentials almost cancel, and the larger score has at least half of the weight."""
    hit, miss = even_scores(m)
    proof.assume(m >= 1, delta > 0, 2 * delta <= 1)
    proof.show(hit >= miss, evidence(m, hit, miss) >= m / 2 * log(m / (4 * delta)))

    odds, half = m / (2 * delta), Rational(1, 2)
    ordered = proof.step(hit >= miss)
    exponentials = delta * exp_log(proof, odds), (m - delta) * exp_log(proof, half)
    enough = proof.calc(
        evidence(m, hit, miss),
        equals(m * ((1 - delta) * hit + delta * miss) + delta / 2, exponentials),
        at_least(m / 2 * (hit + miss), m * (1 - 2 * delta) * ordered, why=r"as $\delta \le 1/2$"),
        equals(m / 2 * log(m / (4 * delta)), m * log_product(proof, odds, half)),
        why="Indeed",
    )
    return ordered, enough
