"""Lemma 1: the iterates approach the empirical solution geometrically."""

from sympy import Eq

from numeric.exact.mdp import subtract, sup_norm
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q
from proofs.definitions.symbols import (
    Q_0,
    P,
    P_hat,
    Q_after,
    Q_hat,
    V_hat,
    a,
    b,
    beta,
    c,
    f,
    g,
    gamma,
    is_natural,
    k,
    mdp,
    within,
)
from proofs.definitions.upper_bounds import iteration_error
from proofs.instances.mdps import SMALL_SAMPLE, small_instance, with_sample
from proofs.theory.dynamic import bellman, best_lipschitz, close_in_norm, iteration, optimal_range
from proofs.theory.scalars import power_sum
from qvi_engine.claims.claim import OMITTED, Claim
from qvi_engine.evaluation.refutation import require
from qvi_engine.statements.notation import Expr
from qvi_engine.statements.operators import best, norm
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.facts import Fact
from qvi_engine.tactics.proof import Proof

claim = Claim(
    "lemma-1",
    "The iterates converge geometrically",
    place="Section 4.1, Lemma 1",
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
def derivation(proof: Proof) -> object:
    error, bound = Q_after(k) - Q_hat, iteration_error(k)
    start, following = iteration(proof, Q_after(k))
    first = proof.step(
        within(Q_after(0) - Q_hat, -beta, beta),
        start,
        proof.given[2],
        proof.use(optimal_range, at={P: P_hat}),
        why=r"both lie in $[0, \beta]$",
    )

    def step(hypothesis: Fact) -> object:
        values = proof.use(best_lipschitz, hypothesis, at={f: Q_after(k), g: Q_hat, b: bound})
        gap = best(Q_after(k)) - V_hat
        update = proof.step(
            Eq(Q_after(k + 1) - Q_hat, gamma * P_hat(gap)),
            proof.apply(following),
            bellman(proof, P_hat),
            why="the update and the Bellman equation",
        )
        return update, gamma * values.averaged(P_hat), beta * proof.use(power_sum, at={a: gamma, b: k, c: 1})

    always = proof.apply(proof.induction(within(error, -bound, bound), k, first, step))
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
