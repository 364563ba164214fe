"""Equation (11): the resolvent of the one-step deviation is controlled by its first t terms."""

from proofs.prelude import *
from proofs.definitions.upper_bounds import cut_setting, first_deviations, summed_deviations

claim = Claim(
    "eq-11",
    "The first $t$ terms control the accumulated deviation",
    place="Section 4.1, proof of Lemma 6, (11)",
    section="upper bound",
    expected=("proved", "valid"),
    example=small_instance,
)


@claim.statement
def statement() -> Statement:
    return Statement(cut_setting(), [norm(summed_deviations()) <= norm(first_deviations()) / (1 - gamma**t)])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """After its first $t$ terms, the series is a discounted mean of the whole series."""
    whole = proof.let("R", "R", summed_deviations())
    first = proof.let("S", "S", first_deviations(), why="and")
    split = proof.step(
        Eq(whole, first + gamma**t * later(t, whole)),
        proof.use(unrolled, at={c: gamma, f: sqrt(sigma)}),
        why="Splitting the series of the resolvent after $t$ terms gives",
    )
    bounds = {f: whole, a: -norm(whole), b: norm(whole)}
    rest = proof.use(later_within, proof.use(within_norm, at={f: whole}), at=bounds)
    recursive = close_in_norm(
        proof,
        whole,
        norm(first) + gamma**t * norm(whole),
        split,
        gamma**t * rest,
        proof.use(within_norm, at={f: first}),
        why=r"The mean $P^\pi$ does not increase the norm, so",
    )
    proof.note(proof.use(power_below_one, at={c: gamma}))
    solved = proof.step(proof.goal, 1 / (1 - gamma**t) * recursive)
    return proof.say(r"As $\gamma^t$ is below $1$, this can be solved for the norm of $R$.", solved)


@claim.control
def discounted_twice() -> Statement:
    return Statement(cut_setting(), [norm(summed_deviations()) <= norm(first_deviations()) / (1 - gamma ** (2 * t))])


@claim.check
def three_terms() -> Computed:
    bound = truncated_deviation(SMALL, SMALL_POLICY, 3) / (1 - real(SMALL.gamma) ** 3)
    return computed_at(
        small_instance(), Sides(accumulated_deviation(SMALL, SMALL_POLICY), "<=", bound), Sides(3, ">=", 1)
    )


claim.search(with_policy)
