"""Theorem 1 with c = 18/25 and c0 = 2."""

from proofs.prelude import *
from proofs.arguments import error_bound
from proofs.definitions.upper_bounds import sharp_error, sharp_theorem_1_constants
from proofs.upper_bound import budget

claim = Claim(
    "sharp-theorem-1",
    "Theorem 1 with $c = 18/25$ and $c_0 = 2$",
    sharp_theorem_1_constants,
    place="Section 3, Theorem 1",
    section="upper bound",
    kind="sharper",
    replaces=["theorem-1"],
    expected=("proved", None),
    example=small_instance,
    search_budget=10,
)


@claim.statement
def statement(c: Expr, c0: Expr) -> Statement:
    return budget.budget_suffices(c, c0)


@claim.derivation
def derivation(proof: Proof, c: Expr, c0: Expr) -> Facts:
    return budget.from_error(proof, c, c0, sharp_theorem_1_constants()["c"], error_bound.claim, sharp_error())


claim.refutation(budget.too_few_samples)


claim.control(budget.far_too_small)
claim.check(lambda: budget.check_exactly(0.72, 2))
claim.search(with_accuracy)
