"""Equation (11): the resolvent of the one-step deviation is controlled by its first t terms."""

from typing import Any

from proofs.prelude import *
from numeric.exact.variances import step_variance

claim = Claim(
    "eq-11",
    "The first $t$ terms control the accumulated deviation",
    place="Section 4.1, proof of Lemma 6, (11)",
    section="upper bound",
    expected=("proved", "valid"),
    example=small_instance,
)


def setting() -> list[Expr]:
    return [*mdp(), is_policy(pi), is_counting(t)]


def whole() -> Expr:
    return resolvent(P, pi, gamma, sqrt(sigma))


def first_terms() -> Expr:
    return truncated(t, gamma, sqrt(sigma))


@claim.statement
def statement() -> Statement:
    return Statement(setting(), [norm(whole()) <= norm(first_terms()) / (1 - gamma**t)])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    R, S = proof.let("R", "R", whole()), proof.let("S", "S_t", first_terms())
    split = proof.use(unrolled, at={c: gamma, f: sqrt(sigma)})
    proof.step(Eq(R, S + gamma**t * later(t, R)), split, why=r"split the series after $t$ terms")
    rest = proof.use(later_within, proof.use(within_norm, at={f: R}), at={f: R, a: -norm(R), b: norm(R)})
    facts = split, gamma**t * rest, proof.use(within_norm, at={f: S})
    recursive = close_in_norm(proof, R, norm(S) + gamma**t * norm(R), facts, why=r"$P^\pi$ does not increase the norm")
    proof.note(proof.use(power_below_one, at={c: gamma}))
    return proof.step(proof.statement.then[0], 1 / (1 - gamma**t) * recursive, why=r"$\gamma^t < 1$")


@claim.control
def discounted_twice() -> Statement:
    return Statement(setting(), [norm(whole()) <= norm(first_terms()) / (1 - gamma ** (2 * t))])


def measured_first_terms(cut: int) -> Any:
    """The norm of the first terms on the small example, by mpmath."""
    term, total = [mp.sqrt(real(value)) for value in step_variance(SMALL, SMALL_POLICY)], mp.zeros(SMALL.pairs, 1)
    for _ in range(cut):
        total += mp.matrix(term)
        term = [mp.fdot((real(SMALL.gamma * p) for p in row), (term[z] for z in SMALL_POLICY)) for row in SMALL.rows]
    return max(total)


@claim.check
def several_cuts() -> None:
    for cut in (1, 2, 10, 50):
        bound = measured_first_terms(cut) / (1 - real(SMALL.gamma) ** cut)
        require(accumulated_deviation(SMALL, SMALL_POLICY) <= bound, f"(11) holds at t = {cut}")


claim.search(with_policy)
