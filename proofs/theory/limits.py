"""Letting t grow: a bound that holds for every t, up to a term that decays geometrically, holds without that term."""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import exp_sum, exp_tangent, log_tangent, power_as_exp, within_abs

X = variable("X", on=MODEL, means="a number that depends on the sample")


@lemma("A geometric decay beats a square", routine=True)
def decay_beats_square(proof: Proof) -> Facts:
    r"""The exponential $\gamma^{-t/2}$ lies above its tangent at $0$, whose slope is at least $1/(2\beta)$."""
    proof.assume(between(gamma, 0, 1), t >= 0)
    proof.show(gamma**t * (t + 2 * beta) ** 2 <= 4 * beta**2)

    half = -t * log(gamma) / 2
    tangents = beta * exp_tangent(proof, half), beta * t * log_tangent(proof, gamma)
    growth = proof.step(t + 2 * beta <= 2 * beta * exp(half), tangents, why="That is,")
    cancels = proof.step(
        gamma**t * exp(half) ** 2 <= 1,
        exp(2 * half) * power_as_exp(proof, gamma, t),
        exp_sum(proof, t * log(gamma), 2 * half),
        gamma**t * exp_sum(proof, half, half),
        proof.step(Eq(exp(0), 1)),
    )
    squared = gamma**t * (t + 2 * beta + 2 * beta * exp(half)) * growth
    return proof.say("Now square both sides.", squared, beta**2 * cancels)


@lemma("A vanishing term can be dropped", routine=True)
def vanishing_term(proof: Proof) -> Facts:
    """If $a$ exceeded $b$, the last term would be less than the excess for a large $t$."""
    proof.assume(between(gamma, 0, 1), c >= 0)
    always = proof.assume(for_all(t, implies(is_natural(t), a <= b + c * gamma**t * (t + beta))))
    proof.show(a <= b)

    with proof.suppose(a > b):
        needed = 4 * c * beta**2 / (a - b)
        late = proof.let("T", "T", ceiling(needed), why="For such a $t$, take")
        large = proof.axiom("ceiling", needed)[1]
        proof.note(proof.step(late >= 0, large, proof.step(needed >= 0)))
        weight = 1 / (late + 2 * beta)
        small = proof.step(
            c * gamma**late * (late + beta) < a - b,
            c * weight * proof.use(decay_beats_square, at={t: late}),
            (a - b) * weight * large,
            proof.step(beta * (a - b) * weight > 0),
            proof.step(c * gamma**late * beta >= 0),
            why="Then",
        )
        never = proof.absurd(proof.apply(always.of(late)), small)
    return proof.cases(proof.goal, never)


def as_t_grows(proof: Proof, goal: Expr, natural: Fact, weight: Expr, *facts: Facts, why: str = "") -> Fact:
    """A goal `a <= b`, from facts that give a <= b + weight gamma^t (t + beta) where t is supposed `natural`.

    Facts that give a <= b + weight gamma^t will do too.
    """
    with proof.suppose(is_natural(t)):
        spare = weight * gamma**t * proof.step(t + beta >= 1, proof.step(beta >= 1))
        bound = proof.step(goal.lhs <= goal.rhs + weight * gamma**t * (t + beta), facts, spare, by=by_adding)
    always = proof.discharge(natural, bound, here=True).for_every(t)
    return proof.step(goal, proof.use(vanishing_term, always, at={a: goal.lhs, b: goal.rhs, c: weight}), why=why)


@lemma("Probability is continuous from above", routine=True)
def decreasing_events(proof: Proof) -> Facts:
    """The sample has finitely many outcomes, so $1/X$ has a mean where $X$ is not $0$. Use Markov's inequality."""
    slack = c * gamma**t
    proof.assume(between(gamma, 0, 1), c > 0)
    always = proof.assume(for_all(t, implies(is_natural(t), Pr(slack >= X) >= d)))
    proof.show(Pr(X <= 0) >= d)

    with proof.suppose(is_natural(t)) as natural:
        markov = indicator(slack >= X) <= indicator(X <= 0) + slack * Abs(1 / X)
        ranges = indicator_range(slack >= X), indicator_range(X <= 0)
        with proof.suppose(X <= 0):
            sure = proof.step(markov, ranges, indicator_value(X <= 0, holds=True))
        with proof.suppose(X > 0), proof.suppose(slack >= X) as small:
            near = proof.step(markov, ranges, 1 / X * small, slack * proof.use(within_abs, at={a: 1 / X}))
        with proof.suppose(negation(slack >= X)):
            far = proof.step(markov, ranges, indicator_value(slack >= X, holds=False))
        each = proof.cases(markov, sure, near, far, why="For every sample, reading $1/0$ as $0$,")
        facts = each.averaged(draws), proof.apply(always.of(t))
    weight = c * mean_over_draws(Abs(1 / X))
    goal = d <= Pr(X <= 0)
    return as_t_grows(proof, goal, natural, weight, facts, why="Take means, and let $t$ grow:")
