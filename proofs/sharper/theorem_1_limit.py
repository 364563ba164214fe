"""Theorem 1 with c = 9 pi/50 and c0 = 2, from the one-term bound with the factor pi/8."""

from proofs.prelude import *
from proofs.definitions.upper_bounds import limit_theorem_1_constants
from proofs.instances.sharper import computed_at_budget
from proofs.upper_bound import theorem_1, theorem_1_loop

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
    return theorem_1.statement(c, c0)


@claim.check
def at_this_budget() -> Computed:
    return computed_at_budget(9 * mp.pi / 50, 2, claim.settings)


claim.derivation(theorem_1.derivation)
claim.refutation(theorem_1_loop.too_few_samples)
claim.control(theorem_1_loop.a_quarter)
claim.search(with_accuracy)
