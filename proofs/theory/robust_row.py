"""Value iteration on the sample, with the row of one pair z_0 replaced by the extreme law of a ball around the truth.

With the sign s = 1 that row is as good as the ball allows, and with s = -1 as bad. The iterates never look at the
samples of z_0, and they come as near as we like to solving their equation.
"""

from proofs.theory.vocabulary import *
from proofs.definitions.entropy_balls import extremal, is_sign, largest_mean, rho
from proofs.definitions.resampling import P_other, computed_from
from proofs.theory.dynamic import best_lipschitz
from proofs.theory.other_rows import (
    any_row,
    for_any_other_rows,
    ignores_row,
    largest_mean_lipschitz,
    same_elsewhere,
    z_0,
)
from proofs.theory.scalars import next_power, square


def _is_z_0() -> Expr:
    return indicator(Eq(z, z_0))


@shorthand(
    r"\mathcal{T}_{#2}#[1]",
    means=r"the empirical Bellman operator applied to $#1$, except that the pair $z_0$ uses the law of the ball "
    r"that is best (if $s = 1$) or worst (if $s = -1$)",
    title="The backup with one robust row",
    parameters=lambda: (Q, rho),
)
def robust_backup(table: Expr, radius: Expr) -> Expr:
    return r + gamma * (_is_z_0() * s * largest_mean(s * best(table), radius) + (1 - _is_z_0()) * P_hat(best(table)))


@shorthand(
    "R_{#1, #2}",
    means=r"the result of $#1$ backups with one robust row, from the table $0$",
    title="The robust iterates",
    parameters=lambda: (t, rho),
)
def robust_iterate(count: Expr, radius: Expr) -> Expr:
    return iterate(Q, robust_backup(Q, radius), count, 0)


@lemma("A sign keeps a two-sided bound", routine=True)
def sign_keeps_bound(proof: Proof) -> Facts:
    """The bound is symmetric."""
    sign = proof.assume(is_sign(s))
    bounds = proof.assume(within(a, -b, b))
    proof.show(within(s * a, -b, b))
    proof.note(proof.step(within(s, -1, 1), sign, square(proof, 1 + s), square(proof, 1 - s)))
    return (1 + s) * bounds, (1 - s) * bounds


@lemma("The backup with one robust row contracts")
def robust_backup_contracts(proof: Proof) -> Facts:
    """A maximum over actions, a mean and a largest mean are all 1-Lipschitz."""
    proof.assume(gamma > 0, rho >= 0, is_sign(s))
    close = proof.assume(within(f - g, -b, b))
    proof.show(within(robust_backup(f, rho) - robust_backup(g, rho), -gamma * b, gamma * b))

    gap = best(f) - best(g)
    values = proof.step(within(gap, -b, b), proof.use(best_lipschitz, close), why="At every state,")
    robust_gap = largest_mean(s * best(f), rho) - largest_mean(s * best(g), rho)
    robust = proof.step(
        within(robust_gap, -b, b),
        proof.use(
            largest_mean_lipschitz,
            proof.use(sign_keeps_bound, values, at={a: gap}),
            at={V: s * best(f), W: s * best(g)},
        ),
        why=f"By {largest_mean_lipschitz},",
    )
    proof.note(indicator_range(Eq(z, z_0)))
    return proof.say(
        f"Use {robust} at the pair $z_0$, and the empirical mean of {values} at the others.",
        gamma * _is_z_0() * proof.use(sign_keeps_bound, robust, at={a: robust_gap}),
        gamma * (1 - _is_z_0()) * values.averaged(P_hat),
    )


@lemma("The robust iterates nearly solve their equation")
def robust_iterates_settle(proof: Proof) -> Facts:
    r"""The first backup moves the table $0$ to the rewards, and each later one moves it at most $\gamma$ times as far
    as the one before."""

    def settled(count: Expr) -> Expr:
        table = robust_iterate(count, rho)
        return within(robust_backup(table, rho) - table, -(gamma**count), gamma**count)

    setting = proof.assume(*mdp(), rho >= 0, is_sign(s), is_natural(t))
    proof.show(settled(t))

    start = initially(proof, robust_iterate(j, rho))
    no_value = start.at(greedy(robust_iterate(0, rho)))
    first_backup = (
        gamma * _is_z_0() * s**2 * no_value.averaged(extremal(P, s * best(robust_iterate(0, rho)), rho)),
        gamma * (1 - _is_z_0()) * no_value.averaged(P_hat),
    )
    with proof.suppose_inductively(settled, why="The claim holds at $0$. Suppose that") as known:
        update = one_more(proof, robust_iterate(j, rho))
        tables = {f: robust_iterate(j + 1, rho), g: robust_iterate(j, rho), b: gamma**j}
        step = proof.step(
            settled(j + 1),
            proof.use(robust_backup_contracts, known, update, at=tables),
            update,
            next_power(proof, gamma),
            why=f"Then by {robust_backup_contracts},",
        )
    return proof.say(
        "The claim follows by induction.", proof.induction(settled, t, (start, first_backup, setting), step)
    )


@lemma("The robust iterates ignore the robust row's samples", routine=True)
def robust_iterates_ignore_row(proof: Proof) -> Facts:
    """The backup does not use those samples. Use induction on $t$."""
    proof.assume(gamma > 0, rho >= 0, is_sign(s), is_natural(t))
    proof.show(ignores_row(s * best(robust_iterate(t, rho))))

    def other(count: Expr) -> Expr:
        return computed_from(robust_iterate(count, rho), P_other)

    def same(count: Expr) -> Expr:
        return Eq(other(count), robust_iterate(count, rho))

    with proof.suppose(same_elsewhere()) as agree:
        with proof.suppose_inductively(same) as known:
            values = best(other(j))
            unused = Eq((1 - _is_z_0()) * P_other(values), (1 - _is_z_0()) * P_hat(values))
            with proof.suppose(Ne(z, z_0), here=True) as elsewhere:
                same_mean = rewritten(proof, any_row, any_row(values), proof.apply(agree, elsewhere))
                same_row = proof.step(unused, (1 - _is_z_0()) * same_mean)
            with proof.suppose(Eq(z, z_0), here=True):
                no_weight = proof.step(unused, (P_other(values) - P_hat(values)) * indicator_value(Eq(z, z_0), True))
            step = (
                gamma * proof.cases(unused, same_row, no_weight),
                proof.use(robust_backup_contracts, known, at={f: other(j), g: robust_iterate(j, rho), b: 0}),
                one_more(proof, other(j)),
                one_more(proof, robust_iterate(j, rho)),
            )
        tables = proof.induction(same, t, (initially(proof, other(j)), initially(proof, robust_iterate(j, rho))), step)
        maxima = proof.use(best_lipschitz, tables, at={f: other(t), g: robust_iterate(t, rho), b: 0})
        equal = proof.step(Eq(best(other(t)), best(robust_iterate(t, rho))), maxima)
        unchanged = proof.step(Eq(s * best(other(t)), s * best(robust_iterate(t, rho))), s * equal)
    return for_any_other_rows(proof, agree, unchanged)
