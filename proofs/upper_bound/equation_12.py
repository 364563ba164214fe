"""Equation (12): the first t terms, by Jensen's inequality, the Cauchy-Schwarz inequality and (9)."""

from proofs.prelude import *
from proofs.upper_bound import equation_09
from proofs.upper_bound.equation_11 import first_terms, measured_first_terms, setting

claim = Claim(
    "eq-12",
    r"The first $t$ terms are at most $\beta\sqrt{t}$",
    place="Section 4.1, proof of Lemma 6, (12)",
    section="upper bound",
    rests_on=["eq-9"],
    expected=("proved", "valid"),
    example=small_instance,
)


@claim.statement
def statement() -> Statement:
    return Statement(setting(), [norm(first_terms()) <= beta * sqrt(t)])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    proof.note(proof.step(gamma**2 < 1))
    where = {c: gamma**2, f: sigma}
    variances, accumulated = truncated(t, gamma**2, sigma), resolvent(P, pi, gamma**2, sigma)
    rest = proof.use(later_above, proof.use(resolvent_above, at={**where, g: 0}), at={f: accumulated, b: 0})
    part = proof.step(
        variances <= accumulated,
        proof.use(unrolled, at=where),
        (gamma**2) ** t * rest,
        why="no term of the series is negative",
    )
    bounded = proof.step(
        variances <= beta**2,
        part,
        proof.use(within_norm, at={f: accumulated}),
        proof.use(equation_09.claim),
        why="equation (9)",
    )
    squares = proof.step(
        first_terms() ** 2 <= t * variances,
        proof.use(cauchy_schwarz, at={c: gamma, f: sigma}),
        why="the inequalities of Jensen and of Cauchy and Schwarz",
    )
    bound = beta * sqrt(t)
    sides = [proof.step(side <= bound, squares, t * bounded, by=by_squares) for side in (first_terms(), -first_terms())]
    return close_in_norm(proof, first_terms(), bound, sides, why="take the root")


@claim.control
def too_small() -> Statement:
    return Statement(setting(), [norm(first_terms()) <= beta * sqrt(t) / 20])


@claim.check
def several_cuts() -> None:
    for cut in (1, 2, 10, 50):
        bound = real(SMALL.beta) * mp.sqrt(cut)
        require(measured_first_terms(cut) <= bound, f"(12) holds at t = {cut}")


claim.search(with_policy)
