"""Lemma 1: the iterates approach the empirical solution geometrically. The paper omits this standard proof."""

from proofs.prelude import *
from numeric.exact.mdp import subtract, sup_norm
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q
from proofs.definitions.upper_bounds import iteration_error

claim = Claim(
    "lemma-1",
    "The iterates converge geometrically",
    place="Section 4.1, Lemma 1",
    section="upper bound",
    main=True,
    rests_on=OMITTED,
    expected=("proved", "omitted"),
    example=small_instance,
)


def _within_bound(bound: Expr) -> Statement:
    return Statement([*mdp(), within(Q_0, 0, beta), is_natural(k)], [norm(Q_after(k) - Q_hat) <= bound])


@claim.statement
def statement() -> Statement:
    return _within_bound(iteration_error(k))


@claim.derivation
def derivation(proof: Proof) -> Facts:
    r"""Each iteration shrinks the error by the factor $\gamma$."""

    def close(count: Expr) -> Expr:
        return norm(Q_after(count) - Q_hat) <= iteration_error(count)

    in_range = proof.given(within(Q_0, 0, beta)), proof.use(optimal_range, at={P: P_hat})
    start = close_in_norm(
        proof,
        Q_after(0) - Q_hat,
        beta,
        initially(proof, Q_after(k)),
        in_range,
        why=r"Both $Q_0$ and $\widehat{Q}^*$ have their values in $[0, \beta]$, so",
    )

    with proof.suppose_inductively(close, why="Suppose that for some $j$,") as known:
        bound, gap = iteration_error(j), best(Q_after(j)) - V_hat
        tables = known, proof.use(within_norm, at={f: Q_after(j) - Q_hat})
        values = proof.step(
            within(gap, -bound, bound),
            proof.use(best_lipschitz, tables, at={f: Q_after(j), g: Q_hat, b: bound}),
            why="A maximum over actions moves no more than its arguments, so at every state",
        )
        update = proof.step(
            Eq(Q_after(j + 1) - Q_hat, gamma * P_hat(gap)),
            one_more(proof, Q_after(j)),
            bellman(proof, P_hat),
            why="Subtracting the empirical Bellman equation from the update of QVI gives",
        )
        step = close_in_norm(
            proof,
            Q_after(j + 1) - Q_hat,
            iteration_error(j + 1),
            update,
            gamma * values.averaged(P_hat),
            beta * next_power(proof, gamma),
            why=f"The mean on the right keeps the bounds {values}. Hence",
        )
    return proof.say("The claim follows by induction.", proof.induction(close, k, start, step))


@claim.control
def one_step_early() -> Statement:
    return _within_bound(iteration_error(k + 1))


@claim.check
def five_iterations() -> Computed:
    error = sup_norm(subtract(qvi(SMALL_SAMPLE, 5), optimal_q(SMALL_SAMPLE)))
    return computed_at(small_instance(), Sides(error, "<=", SMALL.gamma**5 * SMALL.beta))


claim.search(with_sample)
