"""From Lemma 11 to Theorem 2: c2 = 72 is the 6 of c2' times the 12 of delta N/12."""

from typing import Any

import mpmath
from sympy import Ge

from proofs.prelude import *
from proofs.definitions.hard_class import T, size, too_few
from proofs.definitions.lower_bounds import lower_bound
from proofs.instances.hard_class import LEAST_GAMMA, Draw, exact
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


@claim.statement
def statement(c2: Expr) -> Statement:
    given = [size > 0, between(gamma, 0, 1), epsilon > 0, delta > 0]
    return Statement(
        [*given, lower_bound(size, gamma, epsilon, delta, 8100, c2) > T], [size / 6 * too_few(12 * delta / size) > T]
    )


@claim.derivation
def derivation(proof: Proof, c2: Expr) -> Facts:
    enough = size / (c2 * delta) * proof.step(Ge(c2, 72), why=r"$72 = 6 \cdot 12$")
    logs = proof.step(log(size / (c2 * delta)) <= log(size / (72 * delta)), enough, why="the logarithm increases")
    return proof.hypotheses[-1], size * beta**3 / epsilon**2 * logs


def _just_below(c2: Expr, values: dict[Any, Any], share: Fraction) -> Instance:
    with as_written():
        bound = exact(lower_bound(size, gamma, epsilon, delta, 8100, c2), values)
    return Instance(values | {T: bound - abs(bound) * share})


@claim.refutation
def between_the_two(c2: Expr) -> Witness | None:
    point = _just_below(c2, _POINT, Fraction(1, 10**50))
    return first_witness(statement(c2), [point], "This $T$ lies between the two thresholds.")


@claim.control
def one_less() -> tuple[dict[str, Expr], Witness | None]:
    return {"c2": Integer(71)}, between_the_two(Integer(71))


@claim.check
def equal_thresholds() -> None:
    cube, pairs, accuracy, chance = mpmath.mpf(1000), 300, mpmath.mpf(1) / 10, mpmath.mpf(1) / 1000
    per_pair = 6 * cube / (8100 * accuracy**2) * mpmath.log(1 / (6 * (12 * chance / pairs)))
    theorem = cube * pairs / (8100 * accuracy**2) * mpmath.log(pairs / (72 * chance))
    require(bool(mpmath.almosteq(pairs * per_pair / 6, theorem, 1e-12)), "the two thresholds agree")


@claim.search
def budgets() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        values = {name: draw(some.open_unit()) for name in (gamma, epsilon, delta)}
        return _just_below(Integer(72), values | {size: 3 * draw(some.sample_sizes(9))}, draw(some.small_fractions()))

    return drawn(build)
