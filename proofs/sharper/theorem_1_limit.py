"""Theorem 1 with c = 9 pi/50 and c0 = 2."""

from math import pi

from proofs.prelude import *
from proofs.arguments import error_limit
from proofs.definitions.upper_bounds import limit_error, limit_theorem_1_constants
from proofs.upper_bound import budget

claim = Claim(
    "limit-theorem-1",
    r"Theorem 1 with $c = 9\pi/50$ and $c_0 = 2$",
    limit_theorem_1_constants,
    place="Section 3, Theorem 1",
    section="upper bound",
    main=True,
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
    least = limit_theorem_1_constants()["c"]
    return budget.from_error(proof, c, c0, least, error_limit.claim, limit_error())


claim.refutation(budget.too_few_samples)
claim.control(budget.far_too_small)
claim.check(lambda: budget.check_exactly(9 * pi / 50, 2))
claim.search(with_accuracy)
