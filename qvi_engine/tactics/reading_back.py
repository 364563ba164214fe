"""Kernel terms in the user's notation again, for the message of a step that fails."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import add, mul, neg, pow, sub, truediv

import sympy

from qvi_engine.kernel.signature import PAIR, STATE
from qvi_engine.kernel.terms import Term, domain
from qvi_engine.statements import operators
from qvi_engine.statements.notation import POINTS, Expr, Name, as_written, mean, to_term, unfolded_once, variable

_PLAIN: dict[str, Callable[..., Expr]] = {
    "add": add,
    "sub": sub,
    "mul": mul,
    "div": truediv,
    "pow": pow,
    "neg": neg,
    "le": sympy.Le,
    "lt": sympy.Lt,
    "eq": sympy.Eq,
    "max": sympy.Max,
    "min": sympy.Min,
    "abs": sympy.Abs,
    "exp": sympy.exp,
    "log": sympy.log,
    "floor": sympy.floor,
    "ceiling": sympy.ceiling,
    "sum": lambda *terms: reduce(add, terms, sympy.Integer(0)) if len(terms) < 2 else reduce(add, terms),
    "product": lambda *factors: reduce(mul, factors) if factors else sympy.Integer(1),
    "pi": lambda: sympy.pi,
    "and": lambda *claims: operators.all_of(*claims) if claims else sympy.true,
    "or": lambda *claims: operators.any_of(*claims) if claims else sympy.false,
    "not": operators.negation,
    "implies": operators.implies,
    "integer": operators.is_integer,
    "indicator": operators.indicator,
    "state": operators.state_of,
    "coin": operators.coin,
    "argmax": operators.argmax,
    "sampled": operators.sampled,
}
# These end in the pair or the state at which they are taken.
_AT_A_POINT: dict[str, Callable[..., Expr]] = {
    "app": lambda function: function,
    "greedy": operators.greedy,
    "optimal": operators.optimal,
    "discounted": lambda model, policy, value, factor: operators.resolvent(model, policy, factor, value),
    "second_moment": lambda model, policy, value, factor: operators.second_moment(model, policy, factor, value),
}
_COUNTED = {"iterate": 2, "series": 1}  # the place of the count among the arguments


def parts_of(expressions: Iterable[Expr]) -> Iterator[Expr]:
    """Each subexpression once, those inside abbreviations too."""
    pending = list(expressions)[::-1]
    seen = set()
    while pending:
        expression = pending.pop()
        if isinstance(expression, sympy.Basic) and expression not in seen:
            seen.add(expression)
            yield expression
            pending += [unfolded_once(expression), *expression.args[::-1]]


def variables_in(expressions: Iterable[Expr]) -> list[Name]:
    """One name for each variable."""
    names = (part for part in parts_of(expressions) if isinstance(part, Name) and part.variable is not None)
    return list({name.variable: name for name in names}.values())


class Reader:
    """It prefers the wording of the expressions that it was given."""

    def __init__(self, expressions: Iterable[Expr]) -> None:
        self._written: dict[Term, Expr] = {}
        for part in sorted(parts_of(expressions), key=lambda part: not isinstance(part, Name)):
            self._written.setdefault(to_term(part), part)

    def __call__(self, formula: Expr) -> Expr:
        """A term that has no notation stays as it is."""
        if not isinstance(formula, Term):
            return formula
        try:
            with as_written():
                return self._read(formula)
        except LookupError:
            return formula

    def _read(self, term: Term) -> Expr:
        if term in self._written:
            return self._written[term]
        if term.op == "num":
            return sympy.Rational(term.data)
        if term.type[0] == "fn":
            point = POINTS[domain(term)]
            body = term(point)
            return variable(term.data) if term.op == "var" and body not in self._written else self._read(body)
        if term.op == "var":
            return variable(term.data, kind=term.type)
        if term.op == "forall" and domain(term.args[0]) in (PAIR, STATE):
            return self._read(term.args[0])
        if term.op == "total" and domain(term.args[0]) == PAIR:
            return operators.total(self._read(term.args[0]))
        if term.op == "mean":
            average = mean if domain(term.args[1]) == STATE else operators.expected
            return average(*map(self._read, term.args))
        if term.op in _COUNTED:
            return self._at_another_count(term)
        if term.op in _AT_A_POINT:
            return self._at(_AT_A_POINT[term.op](*map(self._read, term.args[:-1])), term.args[-1])
        return _PLAIN[term.op](*map(self._read, term.args))

    def _at_another_count(self, term: Term) -> Expr:
        """An iterate or a partial sum, from one that was written with another count."""
        place = _COUNTED[term.op]
        count = self._read(term.args[place])
        for known, written in list(self._written.items()):
            if known.op == term.op and known.args[:place] == term.args[:place]:
                for argument in written.args:
                    candidate = written.func(*(count if part is argument else part for part in written.args))
                    if (
                        to_term(argument) is known.args[place]
                        and to_term(candidate).args[: place + 1] == term.args[: place + 1]
                    ):
                        return self._at(candidate, term.args[-1]) if term.op == "iterate" else candidate
        raise LookupError(term)

    def _at(self, value: Expr, point: Term) -> Expr:
        if point is POINTS.get(point.type):
            return value
        if point.type == PAIR and POINTS[STATE] in point.free:
            is_best = point is to_term(operators.greedy(value))
            return operators.best(value) if is_best else operators.under(self._read(point), value)
        return operators.at(value, self._read(point))
