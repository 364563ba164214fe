"""Equation (12): the first t terms, by Jensen's inequality, the Cauchy-Schwarz inequality and (9)."""

from proofs.prelude import *
from proofs.definitions.upper_bounds import cut_setting, first_deviations
from proofs.upper_bound import equation_09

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
    return Statement(cut_setting(), [norm(first_deviations()) <= beta * sqrt(t)])


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """The square of a sum of $t$ deviations is at most $t$ times the sum of their variances."""
    proof.note(proof.step(gamma**2 < 1))
    where = {c: gamma**2, f: sigma}
    accumulated = resolvent(P, pi, gamma**2, sigma)
    rest = proof.use(later_above, proof.use(resolvent_above, at={**where, g: 0}), at={f: accumulated, b: 0})
    squared = proof.calc(
        first_deviations() ** 2,
        at_most(
            t * truncated(t, gamma**2, sigma),
            proof.use(cauchy_schwarz, at={c: gamma, f: sigma}),
            why=f"by {cauchy_schwarz}",
        ),
        at_most(
            t * accumulated,
            t * proof.use(unrolled, at=where),
            t * (gamma**2) ** t * rest,
            why="as no later term is negative",
        ),
        at_most(
            t * beta**2,
            t * proof.use(within_norm, at={f: accumulated}),
            t * proof.use(equation_09.claim),
            why=f"by {equation_09.claim}",
        ),
        why="At every pair,",
    )
    bound = beta * sqrt(t)
    sides = [proof.step(side <= bound, squared, by=by_squares) for side in (first_deviations(), -first_deviations())]
    return proof.say("Now take roots.", close_in_norm(proof, first_deviations(), bound, sides))


@claim.control
def too_small() -> Statement:
    return Statement(cut_setting(), [norm(first_deviations()) <= beta * sqrt(t) / 20])


@claim.check
def three_terms() -> Computed:
    first_terms = truncated_deviation(SMALL, SMALL_POLICY, 3)
    return computed_at(small_instance(), Sides(first_terms, "<=", real(SMALL.beta) * mp.sqrt(3)), Sides(3, ">=", 1))


claim.search(with_policy)
