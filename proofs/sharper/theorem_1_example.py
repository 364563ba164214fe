"""Theorem 1 is false with c = 1/4, so the constant 9 pi/50 of theorem_1_limit.py is within a factor 2.3 of the best."""

from typing import Any

from proofs.prelude import *
from proofs.instances.overestimated_loop import LOOP, loop_point
from proofs.instances.sharper import computed_at_budget
from proofs.upper_bound import theorem_1, theorem_1_loop

claim = Claim(
    "theorem-1-with-0.25",
    "Theorem 1 with $c = 1/4$",
    lambda: {"c": Rational(1, 4), "c0": Rational(12)},
    place="Section 3, Theorem 1",
    section="upper bound",
    kind="sharper",
    replaces=["theorem-1"],
    expected=("refuted", None),
    finding=r"The constant $c$ cannot be lowered to $1/4$, with the printed $c_0 = 12$. The theorem holds with "
    r"$c = 9\pi/50 = 0.565\ldots$, so the best $c$ is known within a factor $2.3$. The failure needs a tiny $\delta$, "
    r"since $c$ is the factor of $\log(1/\delta)$.",
    example=small_instance,
    fails_rarely=True,
)


@claim.statement
def statement(c: Expr, c0: Expr) -> Statement:
    return theorem_1.statement(c, c0)


claim.refutation(theorem_1_loop.too_few_samples)


@claim.check
def at_this_budget() -> Computed:
    return computed_at_budget(mp.mpf(1) / 4, 12, claim.settings)


@claim.search
def loops() -> Instances:
    def build(draw: Callable[..., Any], some: Any) -> Instance:
        accuracy = Fraction(draw(some.counts(1, 9)), 10)
        failure = Fraction(1, 1000 ** draw(some.counts(1, 500)))
        return loop_point(Fraction(1, 4), Fraction(12), accuracy, failure) or Instance({epsilon: accuracy}, LOOP)

    return drawn(build).filter(lambda instance: delta in instance.values)
