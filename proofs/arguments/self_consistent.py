"""Chernoff's bound holds for the empirical optimal value, although that depends on the sample.

For a function of the sample in general it does not: think of the indicator of the states that were drawn. What is
special here is that the function solves a Bellman equation.

Fix a pair. Solve the empirical Bellman equation again, with that pair's row replaced by the extreme law of a ball
around the true row. This solution ignores the pair's samples, so Chernoff's bound applies to it. And whenever the bound
holds for it, it holds for the empirical optimal value too (`bound_is_inherited`). We use iterates in place of the
solution, and pass to the limit at the end.
"""

from proofs.prelude import *
from numeric.exact.generative import all_empirical_models
from numeric.exact.values import optimal_v
from proofs.definitions.entropy_balls import is_sign, largest_mean, rho
from proofs.definitions.resampling import F
from proofs.instances.sharper import largest_mean_of_two, with_sign_and_level
from proofs.theory.limits import X, decreasing_events
from proofs.theory.other_rows import chernoff_other_rows, in_ball_at_z_0, largest_mean_lipschitz, z_0
from proofs.theory.robust_row import (
    robust_backup,
    robust_iterate,
    robust_iterates_ignore_row,
    robust_iterates_settle,
    sign_keeps_bound,
)

claim = Claim(
    "self-consistent-concentration",
    "Chernoff's bound holds for the empirical optimal value",
    place="Section 4.1, (7) and (8)",
    section="upper bound",
    kind="sharper",
    expected=("proved", None),
    reading="The sign $s$ chooses the upper or the lower tail. The probability is that at one pair.",
    finding=r"The paper needs a fixed function in its tail bounds. Yet the sharpest of them holds for $\widehat{V}^*$, "
    "which depends on the sample, at no cost. For other functions of the sample it can fail.",
    search_budget=8,
    example=lambda: Instance({s: -1, L: Fraction(3, 5), n: 2}, SMALL, SMALL_SAMPLE),
)


def _tail(radius: Expr) -> Statement:
    likely_enough = Pr_row(P_hat(s * V_hat) <= largest_mean(s * V_hat, radius)) >= 1 - exp(-L)
    return Statement([*mdp(), is_counting(n), L > 0, is_sign(s)], [likely_enough])


@claim.statement
def statement() -> Statement:
    return _tail(L / n)


def _excess(radius: Expr) -> Expr:
    """By how much the bound fails at the pair z_0."""
    return at(P_hat(s * V_hat), z_0) - at(largest_mean(s * V_hat, radius), z_0)


@lemma("The empirical solution inherits the bound from the robust one")
def bound_is_inherited(proof: Proof) -> Facts:
    r"""If the bound held for $Q$ and failed for $\widehat{Q}^*$, then the two tables would nearly agree. So it cannot
    fail by much."""
    proof.assume(between(gamma, 0, 1), rho >= 0)
    sign = proof.assume(is_sign(s))
    nearly_solves = proof.assume(within(robust_backup(Q, rho) - Q, -b, b))
    holds = proof.assume(in_ball_at_z_0(s * best(Q), rho))
    proof.show(_excess(rho) <= 2 * beta * b / gamma)
    proof.note(proof.step(b >= 0, nearly_solves.at(z_0)))

    excess = proof.let("X", "X", _excess(rho), why="Write the left side as")
    distance = proof.let("m", "m", norm(Q - Q_hat), why="and let")
    slack = gamma * distance + b
    gap = best(Q) - V_hat
    tables = proof.use(within_norm, at={f: Q - Q_hat})
    values = proof.step(
        within(gap, -distance, distance),
        proof.use(best_lipschitz, tables, at={f: Q, g: Q_hat, b: distance}),
        why="Then at every state",
    )
    signed_values = proof.use(sign_keeps_bound, values, at={a: gap, b: distance})
    equation = bellman(proof, P_hat)
    robust_mean = largest_mean(s * best(Q), rho)
    switch = gamma * (s * robust_mean - P_hat(best(Q)))  # what the backup gains where it uses the robust row

    with proof.suppose(Ne(z, z_0), here=True):
        elsewhere = proof.step(
            within(Q - Q_hat, -slack, slack),
            nearly_solves,
            switch * indicator_value(Eq(z, z_0), holds=False),
            equation,
            gamma * values.averaged(P_hat),
            why=f"Away from $z_0$ both tables obey the empirical Bellman equation, $Q$ up to $b$. By {values}, there",
        )

    lead = proof.let("D", "D", s * at(Q - Q_hat, z_0), why="At $z_0$ itself, put")
    robust, sampled_mean = at(robust_mean, z_0), at(P_hat(s * V_hat), z_0)
    residual = at(Q - r - gamma * s * robust_mean, z_0)
    uses_robust_row = at(switch, z_0) * proof.apply(proof.axiom("indicator", Eq(z_0, z_0))[0])
    equations = proof.step(
        within(lead - gamma * (robust - sampled_mean), -b, b),
        proof.use(sign_keeps_bound, nearly_solves.at(z_0), uses_robust_row, at={a: residual}),
        s * equation.at(z_0),
        gamma * robust * sign,
        why="The difference of the two tables' equations there, multiplied by $s$, is",
    )
    below = proof.calc(
        lead,
        at_least(
            gamma * at(P_hat(s * gap), z_0) - b, equations, gamma * holds, why=f"by {equations} and the bound for $Q$"
        ),
        at_least(-slack, gamma * signed_values.averaged(at(P_hat, z_0)), why=f"by {values}"),
        why="On the one hand,",
    )
    lipschitz = proof.use(largest_mean_lipschitz, signed_values, at={V: s * best(Q), W: s * V_hat, b: distance})
    above = proof.step(
        lead <= slack - gamma * excess,
        equations,
        gamma * lipschitz.at(z_0),
        why=f"On the other hand, by {equations}, {values} and {largest_mean_lipschitz},",
    )

    with proof.suppose(excess <= 0) as harmless:
        inherited = proof.step(proof.goal, harmless, proof.step(beta * b / gamma >= 0))
    with proof.suppose(excess > 0) as fails:
        unsigned = (
            proof.use(sign_keeps_bound, below, above, gamma * fails, at={a: lead, b: slack}),
            at(Q - Q_hat, z_0) * sign,
        )
        at_z_0 = proof.step(within(at(Q - Q_hat, z_0), -slack, slack), unsigned)
        with proof.suppose(Eq(z, z_0), here=True) as same_pair:
            here = proof.step(within(Q - Q_hat, -slack, slack), at_z_0, rewritten(proof, z, Q - Q_hat, same_pair))
        shrinks = close_in_norm(
            proof,
            Q - Q_hat,
            slack,
            proof.cases(within(Q - Q_hat, -slack, slack), here, elsewhere),
            why="The hypothesis on $Q$ shows that $b$ is not negative, so the claim holds unless $X$ is positive. "
            f"Let $X$ be positive. Then by {below} and {above}, the bound {elsewhere} holds at $z_0$ too. At the pair "
            "where the tables differ most, it reads",
        )
        small = proof.step(distance <= beta * b, beta * shrinks, why="The left side is $m$, so")
        barely = proof.calc(
            gamma * excess,
            at_most(2 * slack, below, above, why=f"by {below} and {above}"),
            at_most(2 * (gamma * beta + 1) * b, gamma * small, why=f"by {small}"),
            equals(2 * beta * b, why=r"as $\beta = 1/(1 - \gamma)$"),
            why="Therefore",
        )
        nearly = proof.step(proof.goal, 1 / gamma * barely)
    return proof.cases(proof.goal, inherited, nearly)


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""Replace one pair's row by the extreme law of the ball. Value iteration then ignores that pair's samples, so
    Chernoff's bound applies to its iterates, and $\widehat{V}^*$ inherits the bound from them."""
    setting = proof.given(*mdp(), is_sign(s))
    radius = proof.let("radius", r"\rho", L / n, why="Fix a pair $z_0$, and let")
    excess = proof.let("X", "X", _excess(radius), why="The event fails at $z_0$ by the amount")
    table = robust_iterate(t, radius)
    robust_bound = in_ball_at_z_0(s * best(table), radius)
    nearly = excess <= 2 * beta / gamma * gamma**t

    with proof.suppose(is_natural(t)) as natural:
        ignores = proof.use(robust_iterates_ignore_row, at={rho: radius})
        chernoff_applies = proof.step(
            Pr(robust_bound) >= 1 - exp(-L),
            proof.use(chernoff_other_rows, ignores, at={F: s * best(table)}),
            why=f"For any $t$, the robust iterate does not use the samples of $z_0$. So by {chernoff_other_rows},",
        )
        with proof.suppose(robust_bound) as event:
            settled = proof.use(robust_iterates_settle, setting, at={rho: radius})
            inherited = proof.use(bound_is_inherited, settled, event, at={Q: table, b: gamma**t, rho: radius})
        each = proof.step(
            Pr(nearly) >= 1 - exp(-L),
            likely(proof, draws, nearly, inherited, event),
            chernoff_applies,
            why=f"By {robust_iterates_settle}, {bound_is_inherited} applies on this event. Hence",
        )
    always = proof.discharge(natural, each).for_every(t)
    limit = proof.step(
        Pr(excess <= 0) >= 1 - exp(-L),
        proof.use(decreasing_events, always, at={X: excess, c: 2 * beta / gamma, d: 1 - exp(-L)}),
        why="These events decrease as $t$ grows, so in the limit",
    )
    return limit.where({z_0: z})


@claim.control
def a_smaller_ball() -> tuple[Statement, Witness]:
    """One draw lands on the better state with probability 1/2, and a ball of radius 3/5 < log 2 does not reach it."""
    fair = MDP.of([0, 1], [["1/2", "1/2"], [0, 1]], [1, 0], "1/2")
    return _tail(4 * L / (5 * n)), Witness(Instance({s: 1, L: Fraction(3, 4), n: 1}, fair))


@claim.check
def every_sample_of_an_example() -> Computed:
    level, samples = Fraction(3, 5), 2

    def sides(sample: MDP) -> tuple[list[Fraction], list[Fraction]]:
        negated = [-value for value in optimal_v(sample)]
        bounds = [largest_mean_of_two(row, negated, level / samples) for row in SMALL.rows]
        return list(sample.expect(negated)), bounds

    chances = [Fraction(0)] * SMALL.pairs
    for weight, sample in all_empirical_models(SMALL, samples):
        for pair, (mean, bound) in enumerate(zip(*sides(sample), strict=True)):
            chances[pair] += weight * (real(mean) <= bound)
    means, bounds = sides(SMALL_SAMPLE)
    return computed_at(
        Instance({s: -1, L: level, n: samples}, SMALL, SMALL_SAMPLE),
        Sides(level, ">", 0),
        Sides(1, "==", 1),
        Sides(means, "<=", bounds),
        Sides(chances, ">=", 1 - mp.exp(-real(level))),
    )


claim.search(with_sign_and_level)
