"""The error of QVI itself, for any number of samples and iterations: a one-term bound, plus that of Lemma 1."""

from dataclasses import replace

from proofs.prelude import *
from proofs.arguments import error_bound, error_limit
from proofs.definitions.upper_bounds import iteration_error, limit_error, sharp_error
from proofs.instances.sharper import computed_for_qvi, from_zero, limit_radius, sharp_radius
from proofs.upper_bound.budget import errors_add

claim = Claim(
    "sharp-qvi",
    "The error of QVI, for every $n$ and $k$",
    place="Section 3, Theorem 1",
    section="upper bound",
    kind="sharper",
    replaces=["theorem-1"],
    expected=("proved", None),
    example=small_instance,
    search_budget=15,
)

limit = replace(claim, id="limit-qvi", title=r"The error of QVI, with the factor $\pi/8$")


def _errs_at_most(bound: Expr) -> Statement:
    given = [*sampling(), within(Q_0, 0, beta), is_natural(k)]
    return Statement(given, [Pr(norm(Q_star - Q_after(k)) <= bound) >= 1 - delta])


def _add_the_iteration(qvi_claim: Claim, known: Claim, sampling_error: Callable[[], Expr]) -> None:
    """Give a claim its statement and proof, from a known claim that bounds the error of the empirical solution."""

    @qvi_claim.statement
    def statement() -> Statement:
        return _errs_at_most(sampling_error() + iteration_error(k))

    @qvi_claim.derivation
    def derivation(proof: Proof) -> Facts:
        """Add the error of the iteration to that of the empirical solution."""
        bound = sampling_error()
        often = proof.step(Pr(norm(Q_star - Q_hat) <= bound) >= 1 - delta, proof.use(known), why=f"By {known},")
        both = proof.use(errors_add, often, at={b: bound, c: bound + iteration_error(k)})
        return proof.say(f"Now apply {errors_add}.", both)

    @qvi_claim.control
    def one_iteration_early() -> Statement:
        return _errs_at_most(sampling_error() + iteration_error(k + 1))

    qvi_claim.search(from_zero)


_add_the_iteration(claim, error_bound.claim, sharp_error)
claim.check(lambda: computed_for_qvi(sharp_radius))

_add_the_iteration(limit, error_limit.claim, limit_error)
limit.check(lambda: computed_for_qvi(limit_radius))
