"""Why a formula holds or fails at a point: the comparisons that decide it, each with the values of its two sides."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from sympy import false, true

from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.evaluation.values import DIGITS, Real, Undecided, approximately
from qvi_engine.kernel.signature import REAL
from qvi_engine.statements.mdp import x, z
from qvi_engine.statements.notation import Expr, Name, closed, to_term, unfolded_once


@dataclass(frozen=True)
class Comparison:
    formula: Expr  # a relation between numbers, as it was written
    left: Real
    right: Real
    holds: bool
    where: dict[Name, object] = field(default_factory=dict)  # the pair or state, if the formula ranges over them

    def printed(self, digits: int = 6) -> tuple[str, str]:
        """The two sides. If they are close, they get enough digits to show three of their difference."""
        agreeing = (n for n in range(DIGITS - 3, 0, -1) if approximately(self.left, n) == approximately(self.right, n))
        shared = next(agreeing, 0)
        if shared < DIGITS - 3:
            digits = max(digits, shared + 3)
        return approximately(self.left, digits), approximately(self.right, digits)


def deciding(formula: Expr, evaluator: Evaluator) -> list[Comparison]:
    """A true "and" is decided by all its parts, and so is a false "or"; otherwise the first part that settles it does.

    What fails somewhere is shown at the first such place. What holds everywhere has no one pair of values to show.
    """
    return list(_componentwise(formula, evaluator, {}))


def _componentwise(formula: Expr, evaluator: Evaluator, where: dict[Name, object]) -> Iterator[Comparison]:
    ranging = [point for point in (z, x) if point.variable in to_term(formula).free]
    if not ranging:
        yield from _parts(formula, evaluator, where)
    elif not evaluator(closed(to_term(formula))):
        yield from _at_exception(ranging, formula, False, evaluator, where)


def _at_exception(
    names: list[Name], formula: Expr, value: bool, evaluator: Evaluator, where: dict[Name, object]
) -> Iterator[Comparison]:
    """At the first values of the variables at which the formula has this truth value, if they can be listed."""
    with suppress(Undecided):
        for place, there in evaluator.everywhere(names):
            if there(formula) == value:
                yield from _parts(formula, there, where | place)
                return


def _parts(formula: Expr, evaluator: Evaluator, where: dict[Name, object]) -> Iterator[Comparison]:
    if formula.is_Relational:
        if to_term(formula.lhs).type == REAL:
            yield Comparison(formula, evaluator(formula.lhs), evaluator(formula.rhs), evaluator(formula), where)
        return
    if (meaning := unfolded_once(formula)) is not formula:
        if not meaning.has(true, false):  # SymPy settles a comparison of two plain numbers as it is written
            yield from _parts(meaning, evaluator, where)
        return
    connective, arguments = formula.func.__name__, formula.args
    if connective in ("for_all", "for_some"):
        exceptional = connective == "for_some"  # the value that one instance can force on the whole
        if evaluator(formula) == exceptional:
            yield from _at_exception([arguments[0]], arguments[1], exceptional, evaluator, where)
    elif connective == "everywhere":
        yield from _componentwise(arguments[0], evaluator, where)
    elif connective in ("all_of", "any_of", "implies", "negation"):
        for part in _deciding_parts(connective, arguments, evaluator):
            yield from _parts(part, evaluator, where)


def _deciding_parts(connective: str, parts: tuple[Expr, ...], evaluator: Evaluator) -> tuple[Expr, ...]:
    """The one that settles the matter alone, or else all of them."""
    settling = {"all_of": [False] * len(parts), "any_of": [True] * len(parts), "implies": [False, True]}
    for part, value in zip(parts, settling.get(connective, ()), strict=False):
        if evaluator(part) == value:
            return (part,)
    return parts
