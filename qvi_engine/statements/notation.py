"""SymPy expressions, kept as written, and their meaning as kernel terms.

As in the paper, arguments are left out: a function of the pair stands for its value at the current pair z, a function
of the state for its value at x, and operators bind those two. Expressions must be built inside `as_written`, where
SymPy does not simplify; statements, derivations and definitions always are.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from itertools import count
from typing import Any, TypeAlias

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.parameters import evaluate
from sympy.logic.boolalg import BooleanAtom

from qvi_engine.kernel.signature import MODEL, PAIR, REAL, RUN, STATE, TABLE, Type, fn
from qvi_engine.kernel.terms import Term, forall, lam, make, num, var

Expr: TypeAlias = Any  # SymPy has no type annotations

as_written = partial(evaluate, False)

# The variable that an operator binds, for each type of point.
POINTS: dict[Type, Term] = {
    PAIR: var("z", PAIR),
    STATE: var("x", STATE),
    MODEL: var("P_hat", MODEL),
    RUN: var("omega", RUN),
    TABLE: var("level", TABLE),
}


class Name(sympy.Symbol):  # type: ignore[misc]
    """A variable or an abbreviation. Calling a law averages over it: `P(V)` is the paper's PV."""

    latex: str
    means: str  # what it is, in words that follow "<symbol> is"
    title: str  # if it has one, it is printed once as a numbered definition
    variable: Term | None  # the kernel's variable, unless this is an abbreviation
    _build: Callable[[], Expr]
    _serials = count()

    def __new__(cls, name: str, latex: str, means: str = "", title: str = "") -> "Name":
        symbol: Name = sympy.Symbol.__xnew__(cls, name)
        symbol.latex = latex
        symbol.means = means
        symbol.title = title
        symbol.variable = None
        symbol._serial = next(cls._serials)
        return symbol

    def _hashable_content(self) -> tuple[object, ...]:
        return self.name, self._serial

    def _latex(self, printer: object) -> str:
        return self.latex

    def __call__(self, value: Expr) -> Expr:
        return mean(self, value)

    @cached_property
    def definition(self) -> Expr:
        """What an abbreviation stands for."""
        with as_written():
            return self._build()

    def binding(self, value: Expr) -> tuple[Term, Term]:
        """The kernel's substitution that gives this variable a value."""
        if self.variable is None:
            raise TypeError(f"{self} is an abbreviation, not a variable")
        written, function = to_term(self), to_term(value)
        while written is not self.variable:
            written, function = written.args[0], lam(written.args[1], function)
        return self.variable, function


def variable(
    name: str, latex: str | None = None, kind: Type = REAL, on: Type | list[Type] | None = None, means: str = ""
) -> Name:
    """A variable; with `on`, a function of the current points of those types."""
    domains = on if isinstance(on, list) else [on] if on else []
    symbol = Name(name, latex or name, means)
    function = symbol.variable = var(name, reduce(lambda result, domain: fn(domain, result), domains[::-1], kind))
    symbol._build = lambda: function(*(POINTS[domain] for domain in domains))
    return symbol


def define(name: str, latex: str, build: Callable[[], Expr], means: str = "", title: str = "") -> Name:
    """An abbreviation, for a number or for a condition."""
    symbol = Name(name, latex, means, title)
    symbol._build = build
    return symbol


@dataclass(frozen=True)
class Operator:
    """In `latex`, #1 is the first argument, #[1] the same in brackets unless it is one symbol, and #* all of them."""

    latex: str
    meaning: Callable[..., Term]
    separator: str = ", "
    shorthand_for: Callable[..., Expr] | None = None
    means: str = ""  # as for a Name, with #1 for the first parameter
    title: str = ""
    parameters: Callable[[], Sequence[Expr]] | None = None  # the symbols with which its definition is printed


OPERATORS: dict[str, Operator] = {}


def operator(
    latex: str, separator: str = ", ", means: str = "", parameters: Callable[[], Sequence[Expr]] | None = None
) -> Callable[[Callable[..., Term]], Callable[..., Expr]]:
    """Turn a function of kernel terms into a SymPy function with that meaning."""

    def declare(meaning: Callable[..., Term]) -> Callable[..., Expr]:
        return _declared(meaning.__name__, Operator(latex, meaning, separator, means=means, parameters=parameters))

    return declare


def _declared(name: str, declared: Operator) -> Callable[..., Expr]:
    while OPERATORS.setdefault(name, declared) is not declared:  # a notebook may declare one again
        name += "_"
    function: Callable[..., Expr] = sympy.Function(name)
    return function


def shorthand(
    latex: str, means: str = "", title: str = "", parameters: Callable[[], Sequence[Expr]] | None = None
) -> Callable[[Callable[..., Expr]], Callable[..., Expr]]:
    """An operator that is defined in this notation itself."""

    def declare(build: Callable[..., Expr]) -> Callable[..., Expr]:
        def meaning(*arguments: Term) -> Term:
            with as_written():
                return to_term(build(*map(embed, arguments)))

        declared = Operator(latex, meaning, shorthand_for=build, means=means, title=title, parameters=parameters)
        return _declared(build.__name__, declared)

    return declare


def embed(term: Term) -> Name:
    """A kernel term as a SymPy symbol."""
    return define("term", "?", lambda: term)


def point_of(law: Term) -> Term:
    if law.type[0] != "law":
        raise TypeError(f"{law} is not a law, so no mean can be taken under it; for its value at a point, use `at`")
    return POINTS[law.type[1]]


@operator(r"#1#[2]")
def mean(law: Term, value: Term) -> Term:
    return make("mean", law, lam(point_of(law), value))


def closed(claim: Term) -> Term:
    """The claim at every pair and state: a relation between functions is meant componentwise."""
    for point in (POINTS[STATE], POINTS[PAIR]):
        if point in claim.free:
            claim = forall(point, claim)
    return claim


_FUNCTIONS = {sympy.log: "log", sympy.exp: "exp", sympy.Abs: "abs", sympy.floor: "floor", sympy.ceiling: "ceiling"}
_FOLDED = {sympy.Pow: "pow", sympy.Max: "max", sympy.Min: "min"}
_RELATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "<=": lambda a, b: a <= b,
    "<": lambda a, b: a < b,
    ">=": lambda a, b: a >= b,
    ">": lambda a, b: a > b,
    "==": lambda a, b: make("eq", a, b),
    "!=": lambda a, b: ~make("eq", a, b),
}


def to_term(expression: Expr) -> Term:
    """Floats, plain SymPy symbols and Python's own booleans are refused."""
    if isinstance(expression, Term):
        return expression
    if type(expression) in (int, Fraction):
        return num(expression)
    if not isinstance(expression, sympy.Basic):
        raise _meaningless(expression)
    return _translate(expression)


def _times(left: Term, right: Term) -> Term:
    return left / right.args[1] if right.op == "div" and right.args[0] is num(1) else left * right


@cache
def _translate(expression: Expr) -> Term:
    if isinstance(expression, Name):
        return to_term(expression.definition)
    if expression.is_Rational:
        return num(Fraction(expression.p, expression.q))
    if expression is sympy.pi:
        return make("pi")
    head, args = expression.func, [_translate(argument) for argument in expression.args]
    if head in (sympy.Add, sympy.Mul, *_FOLDED, *_FUNCTIONS) or expression.is_Relational:
        _require_numbers(expression, args)
    if expression.is_Relational:
        return _RELATIONS[expression.rel_op](*args)
    if head is sympy.Pow and args[1] is num(-1):
        return 1 / args[0]
    if head is sympy.Add:
        return reduce(lambda left, right: left - right.args[0] if right.op == "neg" else left + right, args)
    if head is sympy.Mul and args[0] is num(-1) and len(args) > 1:
        return -reduce(_times, args[1:])
    if head is sympy.Mul:
        return reduce(_times, args)
    if head in _FOLDED:
        return reduce(partial(make, _FOLDED[head]), args)
    if head in _FUNCTIONS:
        return make(_FUNCTIONS[head], *args)
    if head.__name__ in OPERATORS:
        return OPERATORS[head.__name__].meaning(*args)
    raise _meaningless(expression)


def _require_numbers(expression: Expr, args: list[Term]) -> None:
    for written, argument in zip(expression.args, args, strict=True):
        if argument.type != REAL and not isinstance(expression, sympy.Eq | sympy.Ne):
            sort = {"prop": "condition"}.get(str(argument.type), argument.type)
            raise TypeError(f"{written} is a {sort if isinstance(sort, str) else sort[0]}, where a number is needed")


def _meaningless(value: object) -> TypeError:
    if isinstance(value, float | sympy.Float):
        exact = Fraction(float(value)).limit_denominator(10**6)
        return TypeError(f"the float {float(value)} has no exact meaning; write Rational{exact.as_integer_ratio()}")
    advice = ""
    if isinstance(value, bool | BooleanAtom):
        advice = "; write Eq(a, b) for a == b, and build formulas inside the statement's function"
    elif isinstance(value, list):
        advice = "; unpack a list of hypotheses, as in [*mdp(), ...]"
    elif isinstance(value, sympy.Symbol):
        advice = f'; declare it with variable("{value}")'
    return TypeError(f"{value!r} has no exact meaning{advice}")


def operator_of(expression: Expr) -> Operator | None:
    """The declared operator that it applies. One named `log` is not SymPy's logarithm."""
    return OPERATORS.get(expression.func.__name__) if isinstance(expression, AppliedUndef) else None


def unfolded_once(expression: Expr) -> Expr:
    """What an abbreviation or a shorthand stands for. Anything else is returned as it is."""
    if isinstance(expression, Name):
        return expression.definition if expression.variable is None else expression
    declared = operator_of(expression)
    if declared is None or declared.shorthand_for is None:
        return expression
    with as_written():
        return declared.shorthand_for(*expression.args)


def substituted(expression: Expr, values: dict[Name, Expr]) -> Expr:
    """An expression with variables replaced all at once, inside abbreviations too."""
    if expression in values:
        return sympy.sympify(values[expression], strict=True)
    if isinstance(expression, Name):
        if to_term(expression).free.isdisjoint(name.variable for name in values) or expression.variable is not None:
            return expression
        return substituted(expression.definition, values)
    with as_written():
        return expression.func(*(substituted(a, values) for a in expression.args)) if expression.args else expression
