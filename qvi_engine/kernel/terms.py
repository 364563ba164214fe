"""Simply typed terms, kept as written and in beta-eta normal form. Equal terms are one object.

Bound variables are de Bruijn indices, so substitution cannot capture a variable.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import count
from threading import RLock
from typing import Any, NoReturn, TypeAlias
from weakref import WeakValueDictionary

from .limits import checkpoint
from .signature import PROP, REAL, KernelError, Type, check_type, fn, result_type

MAX_DEPTH = 200
MAX_BITS = 200_000  # of a numerator or denominator

_BLANK_LETTERS = frozenset("\u115f\u1160\u3164\uffa0")  # Hangul fillers: a name with one would print as two words

_FIELDS = ("args", "data", "depth", "free", "loose", "op", "serial", "type")

Operand: TypeAlias = "Term | int | Fraction"


def _operator(symbol: str, swapped: bool = False) -> Callable[[Term, Operand], Term]:
    return lambda left, right: make(symbol, right, left) if swapped else make(symbol, left, right)


class Term:
    """`op` is a symbol of the signature, or one of num, var, bound, lam and app."""

    __slots__ = (*_FIELDS, "__weakref__")
    op: str
    args: tuple[Term, ...]
    data: Any  # the value of a num, the name of a var, the index of a bound variable
    type: Type
    free: frozenset[Term]  # its free variables
    loose: int  # how many enclosing binders it refers to
    depth: int
    serial: int  # no other term ever has it

    def __init__(self) -> None:
        raise KernelError("terms are built by num, var, lam, apply and make")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise KernelError("terms cannot be changed")

    def __bool__(self) -> NoReturn:
        raise KernelError("a term has no truth value")

    def __repr__(self) -> str:
        from .printing import show

        return show(self)

    def __call__(self, *arguments: Operand) -> Term:
        result = self
        for argument in arguments:
            result = apply(result, argument)
        return result

    def __neg__(self) -> Term:
        return make("neg", self)

    def __invert__(self) -> Term:
        return make("not", self)

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", True)
    __le__, __ge__ = _operator("le"), _operator("le", True)
    __lt__, __gt__ = _operator("lt"), _operator("lt", True)
    __and__, __or__, __rshift__ = _operator("and"), _operator("or"), _operator("implies")


_interned: WeakValueDictionary[tuple[object, ...], Term] = WeakValueDictionary()  # a term that nothing uses is freed
_interning = RLock()
_serials = count()


def _node(op: str, args: tuple[Term, ...], data: object, kind: Type) -> Term:
    if op in ("sum", "product"):
        args = tuple(sorted(args, key=lambda argument: argument.serial))
    key = (op, args, data, kind)
    known = _interned.get(key)
    if known is not None:
        return known
    checkpoint()
    depth, loose = 1, data + 1 if op == "bound" and isinstance(data, int) else 0
    node = object.__new__(Term)
    free = frozenset([node] if op == "var" else [])
    for argument in args:
        depth, loose = max(depth, argument.depth + 1), max(loose, argument.loose - (op == "lam"))
        if not argument.free <= free:
            free = argument.free if free <= argument.free else free | argument.free
    if depth > MAX_DEPTH:
        raise KernelError(f"a term is nested more than {MAX_DEPTH} deep")
    for name, value in zip(_FIELDS, (args, data, depth, free, loose, op, next(_serials), kind), strict=True):
        object.__setattr__(node, name, value)
    with _interning:
        return _interned.setdefault(key, node)


@lru_cache(maxsize=4096, typed=True)
def num(value: int | Fraction) -> Term:
    if type(value) not in (int, Fraction):
        raise KernelError(f"{value!r} is not an exact number")
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
        raise KernelError(f"a number has more than {MAX_BITS} bits")
    return _node("num", (), Fraction(value), REAL)


def term(value: Operand) -> Term:
    """A number or a whole term. A piece cut from under a binder is refused."""
    if not isinstance(value, Term):
        return num(value)
    if type(value) is not Term or value.loose:
        raise KernelError("not a whole term")
    return value


def var(name: str, kind: Type = REAL) -> Term:
    if type(name) is not str or not name.isidentifier() or not _BLANK_LETTERS.isdisjoint(name):
        raise KernelError(f"{name!r} is not a variable's name")
    check_type(kind)
    return _node("var", (), name, kind)


def fresh(kind: Type, *avoid: Term) -> Term:
    """A variable that is free in none of these terms."""
    candidates = (var(f"_{index}", kind) for index in count())
    return next(candidate for candidate in candidates if all(candidate not in other.free for other in avoid))


def make(symbol: str, *operands: Operand) -> Term:
    args = tuple(map(term, operands))
    return _node(symbol, args, None, result_type(symbol, tuple([argument.type for argument in args])))


def _rewrite(root: Term, change: Callable[[Term, int], Term | None]) -> Term:
    """Rebuild a term; `change(subterm, binders above it)` gives a replacement, or None to descend."""
    done: dict[tuple[Term, int], Term] = {}

    def visit(node: Term, level: int) -> Term:
        result = done.get((node, level))
        if result is None:
            result = change(node, level)
        if result is None:
            args = tuple([visit(argument, level + (node.op == "lam")) for argument in node.args])
            if node.op == "app":
                result = _reduce(*args)
            else:
                result = _abstraction(args[0], node.type) if node.op == "lam" else _node(node.op, args, None, node.type)
        done[node, level] = result
        return result

    return visit(root, 0)


def _shift(root: Term, by: int) -> Term:
    def change(node: Term, level: int) -> Term | None:
        if node.loose <= level:
            return node
        return _node("bound", (), node.data + by, node.type) if node.op == "bound" else None

    return _rewrite(root, change) if by and root.loose else root


def _reduce(function: Term, argument: Term) -> Term:
    if function.op != "lam":
        return _node("app", (function, argument), None, function.type[-1])

    def change(node: Term, level: int) -> Term | None:
        if node.loose <= level:
            return node
        if node.op != "bound":
            return None
        return _shift(argument, level) if node.data == level else _node("bound", (), node.data - 1, node.type)

    return _rewrite(function.args[0], change)


def _abstraction(body: Term, kind: Type) -> Term:
    if body.op == "app" and body.args[1].op == "bound" and body.args[1].data == 0:
        head = body.args[0]
        if not head.loose or (head.op == "bound" and head.data > 0):
            return _shift(head, -1)  # eta: the function x -> f(x) is f
    return _node("lam", (body,), None, kind)


def domain(function: Term) -> Type:
    if isinstance(function.type, str) or function.type[0] != "fn":
        raise KernelError(f"{function} is not a function")
    return function.type[1]


def apply(function: Term, argument: Operand) -> Term:
    if domain(term(function)) != term(argument).type:
        raise KernelError(f"{function} cannot be applied to {argument}")
    return _reduce(function, term(argument))


def lam(variable: Term, body: Operand) -> Term:
    """The function that maps `variable` to `body`."""
    if term(variable).op != "var":
        raise KernelError(f"{variable} is not a variable")

    def change(node: Term, level: int) -> Term | None:
        if variable not in node.free:
            return node
        return _node("bound", (), level, variable.type) if node is variable else None

    whole = term(body)
    return _abstraction(_rewrite(whole, change), fn(variable.type, whole.type))


def substitute(root: Term, values: dict[Term, Term]) -> Term:
    """Replace variables, all at once."""
    if any(term(old).op != "var" or old.type != term(new).type for old, new in values.items()):
        raise KernelError("a substitution must map variables to terms of their own type")
    whole = {old: term(new) for old, new in values.items()}
    return _rewrite(term(root), lambda node, _: node if node.free.isdisjoint(whole) else whole.get(node))


def forall(variable: Term, body: Term) -> Term:
    return make("forall", lam(variable, body))


def eq(left: Operand, right: Operand) -> Term:
    return make("eq", left, right)


def exp(argument: Operand) -> Term:
    return make("exp", argument)


def log(argument: Operand) -> Term:
    return make("log", argument)


def sqrt(argument: Operand) -> Term:
    return make("pow", argument, Fraction(1, 2))


def integer(argument: Operand) -> Term:
    return make("integer", argument)


def proposition(candidate: Term) -> Term:
    if term(candidate).type != PROP:
        raise KernelError(f"{candidate} is not a proposition")
    return candidate


TRUE, FALSE = make("and"), make("or")
