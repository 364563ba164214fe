"""Holding a statement against numbers that were computed without it, so that a slip in either shows.

Every comparison of numbers in the statement counts: in its hypotheses, in its conclusions, and inside the events whose
probabilities it bounds. Each is evaluated at one point, and must match a comparison that the check computed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any, Literal, NamedTuple

import sympy
from mpmath import mp

from qvi_engine.evaluation.refutation import NotConfirmed
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Undecided, rational_ends
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.signature import REAL
from qvi_engine.statements.mdp import x, z
from qvi_engine.statements.notation import Expr, as_written, to_term, unfolded_once
from qvi_engine.statements.statement import Statement

DIGITS = 50  # of mpmath, while a check runs
_TOLERANCE = 1e-20  # relative
_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "==", "!=": "!="}

Values = list[Any] | None  # one number, or one for each pair or state; None if they cannot be evaluated


class Sides(NamedTuple):
    """A side is a number, or a sequence with one for each pair or state; None stands for one too large to evaluate."""

    left: Any
    relation: Literal["<=", "<", ">=", ">", "==", "!="]
    right: Any


class Quantity(NamedTuple):
    """The value of a part of the statement that no side reveals, such as a number of samples."""

    part: Callable[[], Expr]
    value: Any


@dataclass(frozen=True)
class Computed:
    """What a numeric check found at one point. The instance also gives values to the variables that events bind."""

    instance: Instance
    found: Sequence[Sides | Quantity]
    usual: Sequence[Sides] = ()  # standing assumptions, which the statement may or may not make


def compare(statement: Statement, computed: Computed) -> None:
    """Raises NotConfirmed unless the statement says exactly what was computed."""
    from qvi_engine.typeset import text

    evaluate = _Tabulator(computed.instance)
    own = [entry for entry in computed.found if isinstance(entry, Sides)]
    unmatched = list(own)
    for comparison in dict.fromkeys(comparisons([*statement.given, *statement.then])):
        stated = Sides(evaluate(comparison.lhs), comparison.rel_op, evaluate(comparison.rhs))
        if not any(_same(stated, sides) for sides in (*own, *computed.usual)):
            raise NotConfirmed(f"{text(comparison)} evaluates to {_brief(stated)}, which the check did not compute")
        unmatched = [sides for sides in unmatched if not _same(stated, sides)]
    if unmatched:
        raise NotConfirmed(f"the check computed {_brief(unmatched[0])}, which the statement does not say")
    parts = set(subterms(statement.term))
    for entry in computed.found:
        if isinstance(entry, Quantity):
            with as_written():
                part = entry.part()
            if to_term(part) not in parts:
                raise NotConfirmed(f"the statement does not mention {text(part)}")
            if not _agree(evaluate(part), _numbers(entry.value)):
                raise NotConfirmed(f"{text(part)} does not evaluate to {entry.value}")


def comparisons(formulas: Iterable[Expr]) -> Iterator[Expr]:
    """Those between numbers, at any depth."""
    for formula in formulas:
        if isinstance(formula, sympy.Basic):
            if formula.is_Relational and to_term(formula.lhs).type == REAL:
                yield formula
            meaning = unfolded_once(formula)
            yield from comparisons(formula.args if meaning is formula else [meaning])


class _Tabulator:
    """Evaluates an expression at every pair and state that it depends on."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.evaluator = Evaluator(instance)

    def __call__(self, expression: Expr) -> Values:
        term = to_term(expression)
        points = [point for point in (z, x) if to_term(point) in term.free]
        ranges = [self.evaluator.points(to_term(point).type) for point in points]
        try:
            values = [self._at(dict(zip(points, where, strict=True)))(term) for where in product(*ranges)]
            return [_as_float(sum(rational_ends(value), Fraction(0)) / 2) for value in values]
        except Undecided:
            return None

    def _at(self, where: dict[Expr, int]) -> Evaluator:
        return Evaluator(replace(self.instance, values=self.instance.values | where)) if where else self.evaluator


def _as_float(value: Any) -> Any:
    return mp.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else mp.mpf(value)


def _numbers(side: Any) -> Values:
    if side is None:
        return None
    return [_as_float(value) for value in (side if isinstance(side, Sequence) else [side])]


def _agree(stated: Values, computed: Values) -> bool:
    if stated is None or computed is None:
        return stated is computed
    if len(computed) == 1:
        computed = computed * len(stated)
    largest = max(map(abs, (*stated, *computed)))
    return len(stated) == len(computed) and all(
        abs(a - b) <= _TOLERANCE * largest or (max(abs(a), abs(b)) < 1e-45 and a * b == 0)
        for a, b in zip(stated, computed, strict=True)
    )


def _same(stated: Sides, computed: Sides) -> bool:
    forms = (computed, Sides(computed.right, _MIRRORED[computed.relation], computed.left))  # type: ignore[arg-type]
    return any(
        stated.relation == relation and _agree(stated.left, _numbers(left)) and _agree(stated.right, _numbers(right))
        for left, relation, right in forms
    )


def _brief(sides: Sides) -> str:
    def numbers(side: Any) -> str:
        values = _numbers(side)
        return "(too large to evaluate)" if values is None else ", ".join(mp.nstr(value, 8) for value in values[:6])

    return f"{numbers(sides.left)} {sides.relation} {numbers(sides.right)}"
