"""Sharing Theorem 1's budget T among the N pairs."""

import math
from itertools import product

from proofs.prelude import *
from proofs.definitions.upper_bounds import samples_per_pair

claim = Claim(
    "rounding",
    "Rounding $T/N$ down costs less than one sample a pair",
    place="Section 4.1, proof of Theorem 1",
    section="upper bound",
    expected=("proved", "valid"),
    reading=r"The paper takes $T = nN$, though $T/N$ need not be an integer. The audit takes "
    r"$n = \lfloor T/N \rfloor$, which stays within the budget. Here $s$ is the budget of one pair "
    "before rounding.",
    example=lambda: Instance({s: Fraction(7, 2)}, SMALL),
)


@claim.statement
def statement() -> Statement:
    return Statement([s > 0], [samples_per_pair(ceiling(N * s)) >= s - 1 + 1 / N])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    budget = proof.let("T", "T", ceiling(N * s))
    share = proof.let("n", "n", samples_per_pair(budget))
    below = proof.step(budget < N * (share + 1), N * proof.axiom("floor", budget / N)[2], why="the floor")
    whole = proof.apply(proof.axiom("integer_gap", budget, N * (share + 1)), below)
    proof.step(budget + 1 <= N * (share + 1), whole, why="both sides are integers")
    return proof.step(
        proof.statement.then[0], 1 / N * whole, 1 / N * proof.axiom("ceiling", N * s)[1], why=r"$T \ge Ns$"
    )


@claim.control
def no_loss_at_all() -> Statement:
    return Statement([s > 0], [samples_per_pair(ceiling(N * s)) >= s - 1 + 2 / N])


@claim.check
def small_budgets() -> None:
    for pairs, budget in product(range(1, 8), (Fraction(count, 12) for count in range(1, 60))):
        require(math.ceil(pairs * budget) // pairs >= budget - 1 + Fraction(1, pairs), "the share is large enough")


claim.search(
    lambda: drawn(lambda draw, some: Instance({s: Fraction(draw(some.counts(1, 200)), 12)}, draw(some.mdps())))
)
