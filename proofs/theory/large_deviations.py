"""A lower bound on a tail of a frequency, which matches Chernoff's upper bound in its exponent.

This is Cramér's argument. Tilt the law of the draws by exp(theta x), so that the frequency is likely to lie in a window
[a, b]. Inside the window, undoing the tilt costs a known factor. The chance of leaving it is bounded by Chernoff's
method, so only exponential moments are needed.
"""

from proofs.theory.vocabulary import *
from proofs.theory.concentration import independent_draws
from proofs.theory.other_rows import z_0
from proofs.theory.scalars import exp_sum

p = variable("p", means="a probability")
lambda_ = variable("lambda", r"\lambda", means="a real number")


@shorthand(
    "K(#1)",
    means="the logarithm of the moment generating function, at $#1$, of a coin that is $1$ with probability $p$",
    title="The cumulant of a coin",
    parameters=lambda: [s],
)
def cumulant(rate: Expr) -> Expr:
    return log(1 - p + p * exp(rate))


@shorthand(r"#1 \in \{0, 1\}")
def is_binary(value: Expr) -> Expr:
    return any_of(Eq(value, 0), Eq(value, 1))


def _frequency() -> Expr:
    return at(P_hat(V), z_0)


def _tossing() -> list[Expr]:
    return [is_counting(n), is_binary(V), Eq(at(P(V), z_0), p)]


@lemma("The exponential moments of a frequency")
def frequency_moment(proof: Proof) -> Facts:
    """The function $V$ is $0$ or $1$, so its exponential is affine in it."""
    _, binary, share = proof.assume(*_tossing())
    proof.show(Eq(mean_over_draws(exp(n * s * _frequency() + c)), exp(n * cumulant(s) + c)))

    affine = Eq(exp(s * V), 1 - V + V * exp(s))
    outcomes = []
    for value in (0, 1):
        with proof.suppose(Eq(V, value), here=True) as known:
            power = proof.step(Eq(exp(s * V), exp(s * value)), s * known)
            outcomes.append(proof.step(affine, power, (1 - exp(s)) * known, proof.step(Eq(exp(0), 1))))
    one_draw = proof.step(
        Eq(at(P(exp(s * V)), z_0), 1 - p + p * exp(s)),
        proof.cases(affine, *outcomes, because=binary).averaged(at(P, z_0)),
        (1 - exp(s)) * share,
        why="So for one draw,",
    )
    all_draws = proof.use(independent_draws, at={V: s * V}).at(z_0)
    same = rewritten(proof, a, exp(n * log(a)), one_draw)
    exponents_add = exp_sum(proof, n * s * _frequency(), c).averaged(draws), exp_sum(proof, n * cumulant(s), c)
    return proof.say(f"Now apply {independent_draws}.", exp(c) * all_draws, exp(c) * same, exponents_add)


def window_holds_half() -> Expr:
    """Under the tilt by theta, the frequency leaves the window [a, b] with probability at most 1/2."""
    below = exp(n * (cumulant(theta - lambda_) - cumulant(theta) + lambda_ * a))
    above = exp(n * (cumulant(theta + lambda_) - cumulant(theta) - lambda_ * b))
    return below + above <= Rational(1, 2)


def tail_at_least() -> Expr:
    return exp(n * (cumulant(theta) - theta * b)) / 2


@lemma("A lower bound on the tail of a frequency")
def tail_lower_bound(proof: Proof) -> Facts:
    r"""Weight each sample by the likelihood ratio of the law tilted by $\theta$. The weights have the mean $1$, and at
    least half of that comes from frequencies between $a$ and $b$."""
    tossing = proof.assume(*_tossing())
    proof.assume(theta > 0, lambda_ > 0)
    window = proof.assume(window_holds_half())
    proof.show(Pr(_frequency() >= a) >= tail_at_least())

    frequency = proof.let("X", "X", _frequency())
    tilt = proof.let("Y", "Y", n * (theta * frequency - cumulant(theta)), why="and")
    peak = n * (theta * b - cumulant(theta))
    low, high = tilt + n * lambda_ * (a - frequency), tilt + n * lambda_ * (frequency - b)
    inside = indicator(frequency >= a)
    split = exp(tilt) <= exp(peak) * inside + exp(low) + exp(high)
    with proof.suppose(frequency < a) as small:
        too_low = proof.step(split, proof.step(exp(tilt) <= exp(low), n * lambda_ * small))
    with proof.suppose(frequency > b) as large:
        too_high = proof.step(split, proof.step(exp(tilt) <= exp(high), n * lambda_ * large))
    with proof.suppose(frequency >= a), proof.suppose(frequency <= b) as bounded:
        counted = exp(peak) * indicator_value(frequency >= a, holds=True)
        between_ends = proof.step(split, proof.step(exp(tilt) <= exp(peak), n * theta * bounded), counted)
    pointwise = proof.cases(
        split,
        too_low,
        too_high,
        between_ends,
        why="Whether $X$ is between $a$ and $b$, below $a$ or above $b$, one term on the right is enough in",
    )

    centre = n * cumulant(theta)
    exponents = {theta: -centre, theta - lambda_: n * lambda_ * a - centre, theta + lambda_: -n * lambda_ * b - centre}
    moments = [proof.use(frequency_moment, tossing, at={s: rate, c: offset}) for rate, offset in exponents.items()]
    half = proof.step(
        exp(peak) * Pr(frequency >= a) + Rational(1, 2) >= 1,
        pointwise.averaged(draws),
        moments,
        proof.step(Eq(exp(0), 1)),
        window,
        why=f"Take means by {frequency_moment}. Those of the last two terms add up to at most $1/2$ by hypothesis, so",
    )
    inverse = Pr(frequency >= a) * exp_sum(proof, peak, -peak), Pr(frequency >= a) * proof.step(Eq(exp(0), 1))
    return exp(-peak) * half, inverse
