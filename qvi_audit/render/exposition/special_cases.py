"""A statement at given values of its parameters, such as gamma = 0.99 or N = 256."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import prod

import sympy

from proofs.definitions.symbols import N, beta, gamma
from qvi_audit.render.exposition.glossary import is_standard
from qvi_audit.render.exposition.rounding import cautions, safely_rounded, worked_out
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Undecided
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.signature import PROP, REAL
from qvi_engine.statements.notation import Expr, Name, as_written, define, to_term, unfolded_once
from qvi_engine.statements.operators import for_all, for_some, indicator, total
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.reading_back import parts_of

_LONGEST = 10**15  # a numerator or denominator that is worth working out


@dataclass(frozen=True)
class SpecialCase:
    """The values are hypotheses of `statement`. They replace just those hypotheses that they were seen to satisfy."""

    values: dict[Name, Expr]
    statement: Statement
    violated: list[Expr]
    numbers: Sequence[str] = ()  # the values of its abbreviations
    cautions: Sequence[str] = ()  # where a bound says no more than is obvious


def parameters(statement: Statement) -> dict[str, Name]:
    """The numbers over which a statement ranges."""
    names = [part for part in parts_of([*statement.given, *statement.then]) if isinstance(part, Name)]
    numbers = {variable for variable in statement.term.free if variable.type == REAL}
    return {name.name: name for name in names if name is N or name.variable in numbers}


def special_case(statement: Statement, values: dict[Name, Expr], proved: bool = True) -> SpecialCase:
    """Only a `proved` statement is rounded: that weakens it, and could make a false one true."""
    with as_written():
        assigned = [sympy.Eq(name, value) for name, value in values.items()]
        inserted = _Insertion(values)
        given = [inserted(hypothesis) for hypothesis in statement.given]
        truths = [_truth(hypothesis, values) for hypothesis in given]
        if False in truths:
            violated = [written for written, truth in zip(statement.given, truths, strict=True) if truth is False]
            return SpecialCase(values, Statement([*assigned, *statement.given], statement.then), violated)
        kept = [hypothesis for hypothesis, truth in zip(given, truths, strict=True) if truth is None]
        conclusions = [inserted(part) for part in statement.then]
        if not proved:
            exact = Statement([*assigned, *kept], conclusions)
            return SpecialCase(values, exact, [], worked_out(exact))
        rounded = Statement(
            [*assigned, *(safely_rounded(part, weaker=False) for part in kept)],
            [safely_rounded(part, weaker=True) for part in conclusions],
        )
        horizon = inserted(beta) if gamma in values else None
        return SpecialCase(values, rounded, [], worked_out(rounded), cautions(rounded, horizon))


def _truth(hypothesis: Expr, values: dict[Name, Expr]) -> bool | None:
    """None unless it is about known numbers alone, and exact arithmetic decides it."""
    term = to_term(hypothesis)
    if _miscounts(hypothesis):
        return False
    if term.free <= {name.variable for name in values} and all(part.type in (REAL, PROP) for part in subterms(term)):
        evaluator = Evaluator(Instance({name: to_term(value).data for name, value in values.items() if name is not N}))
        with suppress(Undecided):
            return bool(evaluator(term)) and evaluator.defined
    return None


def _miscounts(hypothesis: Expr) -> bool:
    """It asks a number of pairs to be a fraction, as N = 256 does of the N/3 loops."""
    if not (isinstance(hypothesis, sympy.Eq) and hypothesis.rhs.is_Rational and hypothesis.lhs.is_Mul):
        return False
    factor, *counted = hypothesis.lhs.args
    count = unfolded_once(counted[0])
    is_count = len(counted) == 1 and count.func is total and count.args[0].func is indicator
    return bool(is_count and factor.is_Integer and to_term(hypothesis.rhs).data % factor.p)


class _Insertion:
    """Puts numbers in, also inside abbreviations, and works out the rational arithmetic that results."""

    def __init__(self, values: dict[Name, Expr]) -> None:
        self._values = values
        self._done: dict[Expr, Expr] = dict(values)

    def __call__(self, expression: Expr) -> Expr:
        if expression not in self._done:
            self._done[expression] = self._inserted(expression)
        return self._done[expression]

    def _inserted(self, expression: Expr) -> Expr:
        if isinstance(expression, Name) and expression.variable is None:
            value = self(expression.definition) if expression is beta or not is_standard(expression) else None
            if value is None or value == expression.definition:
                return expression
            if value.is_Rational or expression is beta:
                return value
            return define(expression.name, expression.latex, lambda: value, expression.means)
        if (
            expression.func in (for_all, for_some) and expression.args[0] in self._values
        ):  # there it is another variable
            return expression
        arguments = [self(argument) for argument in getattr(expression, "args", ())]
        if arguments == list(getattr(expression, "args", ())):
            return expression
        return _worked_out(expression.func(*arguments))


def _worked_out(expression: Expr) -> Expr:
    if expression.is_Mul:
        factors = list(_factors(expression))
        numbers = [to_term(factor).data for factor in factors if factor.is_Rational]
        coefficient = sympy.Rational(prod(numbers))
        rest = [factor for factor in factors if not factor.is_Rational]
        if _is_short(coefficient) and not rest:
            return coefficient
        if _is_short(coefficient):
            if coefficient.p == 1:
                return sympy.Mul(*rest) if coefficient.q == 1 else sympy.Mul(*rest, sympy.Pow(coefficient.q, -1))
            return sympy.Mul(coefficient, *rest)
    small_power = (
        expression.is_Pow and expression.exp.is_Rational and max(abs(expression.exp.p), expression.exp.q) <= 50
    )
    rounding = expression.func in (sympy.floor, sympy.ceiling)
    if (expression.is_Add or small_power or rounding) and all(argument.is_Rational for argument in expression.args):
        with sympy.evaluate(True):
            value = expression.func(*expression.args)
        if value.is_Rational and _is_short(value):
            return value
    return expression


def _factors(product: Expr) -> list[Expr]:
    """With any number in a denominator brought out."""
    if product.is_Pow and product.exp == -1 and product.base.is_Mul:
        number, *rest = product.base.args
        if number.is_Rational and number != 0:
            return [sympy.Rational(number.q, number.p), 1 / sympy.Mul(*rest)]
    return [inner for factor in product.args for inner in _factors(factor)] if product.is_Mul else [product]


def _is_short(number: Expr) -> bool:
    return bool(max(abs(number.p), number.q) < _LONGEST)
