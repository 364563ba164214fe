"""Sharing Theorem 1's budget T among the N pairs."""

import math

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
    """A division by $N$ leaves a remainder of at most $N - 1$."""
    budget = proof.let("T", "T", ceiling(N * s))
    share = proof.let("n", "n", samples_per_pair(budget), why="and")
    below = proof.step(
        budget < N * (share + 1), N * proof.axiom("floor", budget / N)[2], why="By the definition of the floor,"
    )
    chain = proof.calc(
        N * s,
        at_most(budget, proof.axiom("ceiling", N * s)[1]),
        at_most(N * (share + 1) - 1, proof.apply(proof.axiom("integer_gap", budget, N * (share + 1)), below)),
        why="Both sides are integers, so",
    )
    return proof.say("Now divide by $N$.", 1 / N * chain)


@claim.control
def no_loss_at_all() -> Statement:
    return Statement([s > 0], [samples_per_pair(ceiling(N * s)) >= s - 1 + 2 / N])


@claim.check
def a_budget_with_a_remainder() -> Computed:
    budget = Fraction(38, 7)
    share = math.ceil(SMALL.pairs * budget) // SMALL.pairs
    least = budget - 1 + Fraction(1, SMALL.pairs)
    return computed_at(Instance({s: budget}, SMALL), Sides(budget, ">", 0), Sides(share, ">=", least))


claim.search(
    lambda: drawn(lambda draw, some: Instance({s: Fraction(draw(some.counts(1, 200)), 12)}, draw(some.mdps())))
)
