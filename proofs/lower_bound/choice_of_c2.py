"""From Lemma 11 to Theorem 2: c2 = 72 is the 6 of c2' times the 12 of delta N/12."""

from typing import Any

from sympy import Ge

from proofs.prelude import *
from proofs.definitions.hard_class import T, size, too_few
from proofs.definitions.lower_bounds import lower_bound
from proofs.instances.hard_class import LEAST_GAMMA, Draw, exact
from proofs.instances.trials import ACCURACY, DISCOUNT, FAILURE, paper_xi, theorem_2_bound
from qvi_engine.statements.notation import as_written

_POINT = {size: 72, gamma: LEAST_GAMMA, epsilon: Fraction(1, 32), delta: Fraction(1, 10**30)}

claim = Claim(
    "choice-of-c2",
    "The threshold of Lemma 11 is the bound of Theorem 2",
    lambda: {"c2": Integer(72)},
    place="Section 4.2, end of the proof of Theorem 2",
    section="lower bound",
    expected=("proved", "valid"),
    example=lambda: Instance(_POINT | {T: 1}),
)


def _bound(c2: Expr) -> Expr:
    return lower_bound(size, gamma, epsilon, delta, 8100, c2)


def _threshold() -> Expr:
    return size / 6 * too_few(12 * delta / size)


@claim.statement
def statement(c2: Expr) -> Statement:
    return Statement([size > 0, between(gamma, 0, 1), epsilon > 0, delta > 0, _bound(c2) > T], [_threshold() > T])


@claim.derivation
def derivation(proof: Proof, c2: Expr) -> Facts:
    """Write out the threshold. The factors $6$ cancel in front, and $6$ times $12$ stands in the logarithm."""
    enough = size / (c2 * delta) * proof.step(Ge(c2, 72))
    logs = proof.step(log(size / (c2 * delta)) <= log(size / (72 * delta)), enough)
    written_out = proof.step(Eq(_threshold(), _bound(72)), why="That is,")
    return proof.step(
        proof.goal,
        written_out,
        proof.given(_bound(c2) > T),
        size * beta**3 / epsilon**2 * logs,
        why="A larger number than $72$ would only make the right side smaller. So by the hypothesis,",
    )


def _just_below(c2: Expr, values: dict[Any, Any], share: Fraction) -> Instance:
    with as_written():
        bound = exact(_bound(c2), values)
    return Instance(values | {T: bound - abs(bound) * share})


@claim.refutation
def between_the_two(c2: Expr) -> Witness | None:
    point = _just_below(c2, _POINT, Fraction(1, 10**50))
    return first_witness(statement(c2), [point], "This $T$ lies between the two thresholds.")


@claim.control
def one_less() -> tuple[dict[str, Expr], Witness | None]:
    return {"c2": Integer(71)}, between_the_two(Integer(71))


@claim.check
def both_thresholds() -> Computed:
    return computed_at(
        Instance({size: 33, gamma: DISCOUNT, epsilon: ACCURACY, delta: FAILURE, T: 13}),
        Sides(33, ">", 0),
        Sides(theorem_2_bound(33), ">", 13),
        Sides(33 * paper_xi(12 * FAILURE / 33) / 6, ">", 13),
    )


@claim.search
def budgets() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        values = {name: draw(some.open_unit()) for name in (gamma, epsilon, delta)}
        return _just_below(Integer(72), values | {size: 3 * draw(some.sample_sizes(9))}, draw(some.small_fractions()))

    return drawn(build)
