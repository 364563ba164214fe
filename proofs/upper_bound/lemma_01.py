"""Lemma 1: the iterates approach the empirical solution geometrically."""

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
    error, bound = Q_after(k) - Q_hat, iteration_error(k)
    start = initially(proof, Q_after(k))
    first = proof.step(
        within(Q_after(0) - Q_hat, -beta, beta),
        start,
        proof.hypotheses[2],
        proof.use(optimal_range, at={P: P_hat}),
        why=r"both lie in $[0, \beta]$",
    )

    def close(count: Expr) -> Expr:
        return within(Q_after(count) - Q_hat, -iteration_error(count), iteration_error(count))

    with proof.suppose_inductively(close) as hypothesis:
        values = proof.use(best_lipschitz, hypothesis, at={f: Q_after(j), g: Q_hat, b: iteration_error(j)})
        gap = best(Q_after(j)) - V_hat
        update = proof.step(
            Eq(Q_after(j + 1) - Q_hat, gamma * P_hat(gap)),
            one_more(proof, Q_after(j)),
            bellman(proof, P_hat),
            why="the update and the Bellman equation",
        )
        step = update, gamma * values.averaged(P_hat), beta * proof.use(power_sum, at={a: gamma, b: j, c: 1})

    always = proof.induction(close, k, first, step)
    return close_in_norm(proof, error, bound, always, why="induction; the maximum over actions is 1-Lipschitz")


@claim.control
def one_step_early() -> Statement:
    return _within_bound(iteration_error(k + 1))


@claim.check
def exact_example() -> None:
    model = SMALL_SAMPLE
    errors = [sup_norm(subtract(qvi(model, count), optimal_q(model))) for count in range(20)]
    require(
        all(error <= model.gamma**count * model.beta for count, error in enumerate(errors)), "every iterate is close"
    )


claim.search(with_sample)
