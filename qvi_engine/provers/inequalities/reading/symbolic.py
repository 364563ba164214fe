"""Between SymPy's expressions and terms. Nothing is simplified in either direction."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from numeric.inputs import InputError, read_number
from qvi_engine.kernel.terms import Term, eq, exp, integer, log, make, num, var
from qvi_engine.provers.inequalities.reading.expressions import power
from qvi_engine.provers.inequalities.reading.latex import MAX_NESTING
from qvi_engine.provers.inequalities.reading.vocabulary import COMPARISONS, spelled_out

_FUNCTIONS = {"abs": sympy.Abs, "exp": sympy.exp, "log": sympy.log, "floor": sympy.floor, "ceiling": sympy.ceiling}
_FOLDS = {"add": sympy.Add, "mul": sympy.Mul, "max": sympy.Max, "min": sympy.Min}
_SIGNS: dict[str, Callable[[Term], Term]] = {
    "zero": lambda x: eq(x, 0),
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: ~eq(x, 0),
}


class SympyReader:
    """Reads SymPy relations. What their symbols assume, such as `positive=True`, is collected in `implied`."""

    def __init__(self, names: dict[str, Term]) -> None:
        self.names = names
        self.symbols: dict[Term, Any] = {}
        self.implied: list[Term] = []

    def relations(self, claim: Any) -> list[Term]:
        if isinstance(claim, sympy.And):
            return [relation for piece in claim.args for relation in self.relations(piece)]
        if isinstance(claim, bool | sympy.logic.boolalg.BooleanAtom):
            raise InputError(f"a comparison was already evaluated to {claim}: pass it as text, or use evaluate=False")
        if not isinstance(claim, sympy.Rel):
            raise InputError(f"a claim or given must be text or a SymPy comparison, not a {type(claim).__name__}")
        return [COMPARISONS[claim.rel_op](*(self._term(side, 0) for side in claim.args))]

    def _term(self, node: Any, depth: int) -> Term:
        if depth > MAX_NESTING:
            raise InputError(f"an expression is nested too deeply: the limit is {MAX_NESTING} levels")
        if node.is_Symbol:
            return self._variable(node)
        if node.is_Rational:
            return num(Fraction(node.p, node.q))
        if node.is_Float:
            return num(read_number(float(node) if node._prec == 53 else str(node), "a float"))
        if node in (sympy.E, sympy.pi):
            return exp(1) if node is sympy.E else make("pi")
        args = [self._term(argument, depth + 1) for argument in node.args if isinstance(argument, sympy.Expr)]
        if node.func is sympy.Pow:
            return power(*args)
        if node.func is sympy.log and len(args) == 2:
            return log(args[0]) / log(args[1])
        for symbol, function in (_FUNCTIONS | _FOLDS).items():
            if node.func is function:
                return make(symbol, *args) if symbol in _FUNCTIONS else _folded(symbol, args)
        raise InputError(f"{node.func.__name__} is not in the language of claims")

    def _variable(self, symbol: Any) -> Term:
        variable = self.names.setdefault(spelled_out(symbol.name), var(symbol.name))
        if variable not in self.symbols:
            self.symbols[variable] = symbol
            unread = [name for name in ("even", "odd", "prime", "composite") if getattr(symbol, f"is_{name}")]
            if (unread and not symbol.is_zero) or symbol.is_real is False or symbol.is_integer is False:
                raise InputError(f"{symbol} has an assumption that cannot be a given: use a sign or integer=True")
            self.implied += [claim(variable) for name, claim in _SIGNS.items() if getattr(symbol, f"is_{name}")][:1]
            if symbol.is_integer:
                self.implied.append(integer(variable))
        if self.symbols[variable] != symbol:
            raise InputError(f"two different symbols are both called {symbol.name}")
        return variable


def _folded(symbol: str, args: list[Term]) -> Term:
    return reduce(lambda left, right: make(symbol, left, right), args)


def expression(node: Term) -> Any:
    """An unevaluated expression, for typesetting."""
    op, args = node.op, [expression(argument) for argument in node.args]
    if op == "num":
        return sympy.Rational(node.data)
    if op == "var":
        return sympy.Symbol(node.data)
    if op in ("sub", "neg"):
        negated = sympy.Mul(-1, args[-1], evaluate=False)
        return negated if op == "neg" else sympy.Add(args[0], negated, evaluate=False)
    if op == "div":
        return sympy.Mul(args[0], sympy.Pow(args[1], -1, evaluate=False), evaluate=False)
    if op == "not" and node.args[0].op == "eq":
        return sympy.Ne(*args[0].args, evaluate=False)
    if op == "pi":
        return sympy.pi
    heads = {"sum": sympy.Add, "product": sympy.Mul, "pow": sympy.Pow, "le": sympy.Le, "lt": sympy.Lt, "eq": sympy.Eq}
    if op in (arithmetic := heads | _FUNCTIONS | {"add": sympy.Add, "mul": sympy.Mul}):
        return arithmetic[op](*args, evaluate=False)
    if op in ("and", "or") and not args:
        return sympy.true if op == "and" else sympy.false
    return sympy.Function(op if op == "integer" else op.title())(*args)  # SymPy's own would reorder the arguments
