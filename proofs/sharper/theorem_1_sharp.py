"""Theorem 1 with c = 18/25 and c0 = 2."""

from proofs.prelude import *
from proofs.definitions import symbols
from proofs.definitions.upper_bounds import sharp_error, sharp_theorem_1_constants
from proofs.sharper import error_bound
from proofs.upper_bound import budget
from qvi_engine.statements.notation import substituted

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
    return from_error(proof, c, c0, sharp_theorem_1_constants()["c"], error_bound.claim, sharp_error())


def from_error(proof: Proof, c: Expr, c0: Expr, least: Expr, error: Claim, bound: Expr) -> Fact:
    """Theorem 1 for c >= least, from a claim that bounds the error by (5/6) sqrt(least gamma beta^3 L/n)."""
    enough = proof.step(budget.large_enough(least, c, c0), why="the constants are large enough")
    levels = proof.use(budget.larger_budget, enough, at={symbols.a: least, symbols.b: c0, symbols.c: c})
    samples, lower = budget.enough_samples(proof, c, c0, levels)
    horizon = proof.step(gamma * beta**3 <= beta**3 - 1, (beta + 1) * proof.step(beta >= 1), why=r"$\beta \ge 1$")
    facts = epsilon**2 / samples * lower, 1 / samples * product_below(proof, horizon, levels)
    small = proof.step(substituted(bound, {n: samples}) <= 5 * epsilon / 6, facts, why="squares", by=by_squares)
    return budget.finish(proof, samples, error, bound, small)


claim.refutation(budget.too_few_samples)


@claim.control
def far_too_small() -> tuple[dict[str, Expr], Witness | None]:
    changes = {"c": Rational(1, 100), "c0": Rational(2)}
    return changes, budget.too_few_samples(**changes)


claim.check(lambda: budget.check_exactly(0.72, 2))
claim.search(with_accuracy)
