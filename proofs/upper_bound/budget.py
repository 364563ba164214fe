"""From a one-term bound on the error to Theorem 1. The theorem and its sharper forms share this route.

The budget leaves each pair enough samples for the one-term bound to be at most 5 epsilon/6, although T/N is rounded
down. The iteration adds at most epsilon/6.
"""

from sympy import Le

from proofs.prelude import *
from proofs.arguments import error_bound, error_limit
from proofs.arguments.confidence import level_parts
from proofs.definitions import symbols
from proofs.definitions.theorem_1 import Pr_with, named_iterations, named_samples
from proofs.definitions.upper_bounds import iteration_error, level, limit_error, sharp_error
from proofs.upper_bound import choice_of_k, lemma_01, rounding
from qvi_engine.statements.notation import substituted

c_0 = variable("c_0", means="a real number")
_LEAST = Rational(14, 25)  # a constant c at which the loss from rounding is still covered


@lemma("The sampling error and the iteration error add")
def errors_add(proof: Proof) -> Facts:
    """Use the triangle inequality."""
    proof.assume(*mdp(), within(Q_0, 0, beta), is_natural(k))
    often = proof.assume(Pr(norm(Q_star - Q_hat) <= b) >= 1 - delta)
    room = proof.assume(b + iteration_error(k) <= c)
    proof.show(Pr(norm(Q_star - Q_after(k)) <= c) >= 1 - delta)

    converged = proof.step(
        norm(Q_after(k) - Q_hat) <= iteration_error(k),
        proof.use(lemma_01.claim),
        why=f"By {lemma_01.claim}, for every sample,",
    )
    return often, likely_close(proof, b, c, converged, room)


def likely_close(proof: Proof, sampling_error: Expr, bound: Expr, *facts: Facts) -> Fact:
    """QVI's error is as likely to be within the bound as the empirical solution's is to be within `sampling_error`.

    The facts bound the distance of Q_k from the empirical solution by the difference.
    """
    parts = [proof.use(within_norm, at={f: part}) for part in (Q_star - Q_hat, Q_after(k) - Q_hat)]
    with proof.suppose(norm(Q_star - Q_hat) <= sampling_error, why="So for a sample with") as event:
        close = close_in_norm(
            proof, Q_star - Q_after(k), bound, event, parts, facts, why="the triangle inequality gives"
        )
    return likely(proof, draws, norm(Q_star - Q_after(k)) <= bound, close, event)


@lemma("A level outweighs the loss from rounding")
def level_exceeds_rounding(proof: Proof) -> Facts:
    """Bound the logarithm of $1/N$ by a tangent."""
    _, below_one = proof.assume(between(delta, 0, 1))
    proof.show(_LEAST * level(2) >= 1 - 1 / N)

    point, doubled = Rational(9, 5), Rational(18, 5)
    product = log_product(proof, point / N, 2 * N), proof.step(Eq(log(point / N * (2 * N)), log(doubled)))
    bound = proof.calc(
        level(2),
        at_least(log(2 * N), N * below_one, why=r"as $\delta$ is below $1$"),
        equals(log(doubled) - log(point / N), product),
        at_least(log(doubled) + 1 - point / N, log_tangent(proof, point / N), why="by the tangent at $1$"),
        at_least(Rational(57, 25) - point / N, why=r"as $\log(3.6)$ exceeds $1.28$"),
        why="We have",
    )
    enough = proof.step(
        _LEAST * (Rational(57, 25) - point / N) >= 1 - 1 / N, proof.step(1 / N <= 1), why="And as $N$ is at least $1$,"
    )
    return bound, enough


def _large_enough(least: Expr, c: Expr, c0: Expr) -> Expr:
    """The constants ask for at least as many samples as c = least and c0 = 2."""
    return all_of(Le(least, c), least * log(2) <= c * log(c0))


@lemma("What the budget leaves for each pair")
def samples_of_a_pair(proof: Proof) -> Facts:
    r"""Rounding costs less than one sample, which the factor $\gamma$ pays for."""
    samples = named_samples(c, c_0)
    proof.assume(between(gamma, 0, 1), between(delta, 0, 1), c_0 > 0)
    _, fine = proof.assume(between(epsilon, 0, 1))
    least = proof.assume(a >= _LEAST)
    factors, logs = proof.assume(_large_enough(a, c, c_0))
    proof.show(samples >= a * gamma * beta**3 * level(2) / epsilon**2, is_counting(samples))

    (two_splits, positive), (splits, _) = (proof.use(level_parts, at={a: events}) for events in (2, c_0))
    proof.note(positive, proof.step(level(2) > 0))
    unit = proof.let("u", "u", c * level(c_0) / epsilon**2)
    levels = proof.step(a * level(2) <= c * level(c_0), a * two_splits, c * splits, level(1) * factors, logs)
    large = proof.step(
        unit >= a * level(2) / epsilon**2,
        1 / epsilon**2 * levels,
        why="Split each logarithm of a product into a sum. The conditions on the constants then give",
    )
    proof.note(proof.step(level(c_0) > 0, levels, proof.step(a * level(2) > 0)))
    covers = proof.step(
        unit >= 1 - 1 / N,
        proof.use(level_exceeds_rounding),
        level(2) * least,
        levels,
        unit * proof.step(epsilon**2 <= 1, epsilon * fine),
        why=rf"As $\varepsilon$ is below $1$ and $a$ at least $14/25$, it follows by {level_exceeds_rounding} that",
    )
    enough = proof.calc(
        samples,
        at_least(
            beta**3 * unit - 1 + 1 / N, proof.use(rounding.claim, at={s: beta**3 * unit}), why=f"by {rounding.claim}"
        ),
        at_least((beta**3 - 1) * unit, covers, why=f"by {covers}"),
        at_least((beta**3 - beta**2) * unit, (beta + 1) * unit * proof.step(beta >= 1), why=r"as $\beta$ exceeds $1$"),
        equals(gamma * beta**3 * unit, why=r"as $\beta - 1$ is $\gamma \beta$"),
        at_least(a * gamma * beta**3 * level(2) / epsilon**2, gamma * beta**3 * large, why=f"by {large}"),
        why="Therefore",
    )
    whole = proof.apply(proof.axiom("integer_gap", 0, samples), proof.step(samples > 0, enough))
    return proof.say("This is positive, so the integer $n$ is at least $1$.", enough, whole)


def from_one_term(proof: Proof, c: Expr, c0: Expr) -> Fact:
    """Theorem 1, from the bound with the factor 1/2 if the constants allow it, and else from that with pi/8."""
    if holds_at(Instance(), all_of(Le(Rational(18, 25), c), Le(2, c0))):
        known, bound, least = error_bound.claim, sharp_error(), Rational(18, 25)
    else:
        known, bound, least = error_limit.claim, limit_error(), 9 * PI / 50
    samples, count = named_samples(c, c0), named_iterations()
    bound = substituted(bound, {n: samples})

    constants = proof.step(_large_enough(least, c, c0))
    lower, counting = proof.use(samples_of_a_pair, constants, at={a: least, symbols.c: c, c_0: c0})
    proof.note(counting)
    enough = proof.step(
        samples >= least * gamma * beta**3 * level(2) / epsilon**2, lower, why=f"By {samples_of_a_pair},"
    )
    often = proof.step(
        Pr_with(samples, norm(Q_star - Q_hat) <= bound) >= 1 - delta,
        proof.use(known, at={n: samples}),
        why=f"With these samples, {known} gives",
    )
    small = proof.step(bound <= 5 * epsilon / 6, epsilon**2 / samples * enough, why=f"By {enough},", by=by_squares)
    truncation, nonnegative = proof.use(choice_of_k.claim)
    proof.note(nonnegative)
    converged = proof.step(iteration_error(count) <= epsilon / 6, truncation, why=f"and by {choice_of_k.claim},")
    return proof.step(
        proof.goal,
        proof.use(errors_add, often, small, converged, at={n: samples, k: count, b: bound, symbols.c: epsilon}),
        why=rf"The two errors add up to at most $\varepsilon$. So by {often} and {errors_add},",
    )
