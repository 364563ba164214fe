"""Coq's syntax for the kernel's types and symbols. Compound text comes in brackets, so it can stand anywhere."""

import re
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

from qvi_engine.kernel.signature import Type
from qvi_engine.kernel.terms import Term

Item = TypeVar("Item")

WORLD = "W"

# sort: (its type, a value of it)
_SORTS = {
    "real": ("R", "0"),
    "prop": ("Prop", "True"),
    "state": ("(State W)", "(some_state W)"),
    "pair": ("(Pair W)", "(some_pair W)"),
    "algorithm": ("(algorithm W)", "(idle W)"),
    "run": ("(run W)", "nil"),
}
_INFIX = {"add": "+", "sub": "-", "mul": "*", "div": "/", "le": "<=", "lt": "<", "eq": "=", "implies": "->"}
_CONNECTIVES = {"and": (" /\\ ", "True"), "or": (" \\/ ", "False")}
_RENAMED = {"neg": "Ropp", "abs": "Rabs", "max": "Rmax", "min": "Rmin", "pow": "rpow", "log": "ln", "pi": "PI"}


class Untranslatable(Exception):
    """A step has no translation; the message says why."""


def call(function: str, *arguments: str) -> str:
    return f"({function} {' '.join(arguments)})" if arguments else function


def coq_type(kind: Type) -> str:
    if isinstance(kind, str):
        return _SORTS[kind][0]
    return call("law", coq_type(kind[1])) if len(kind) == 2 else f"({coq_type(kind[1])} -> {coq_type(kind[2])})"


def some_value(kind: Type) -> str:
    if isinstance(kind, str):
        return _SORTS[kind][1]
    if len(kind) == 2:
        return call("point", some_value(kind[1]))
    return f"(fun _ : {coq_type(kind[1])} => {some_value(kind[2])})"


def whole_number(value: int) -> str:
    digits = str(Decimal(value))  # str(int) refuses a long number
    return f"({digits})" if value < 0 else digits


def number(value: Fraction) -> str:
    top = whole_number(value.numerator)
    return top if value.denominator == 1 else f"({top} / {whole_number(value.denominator)})"


def operation(term: Term, operands: Sequence[str]) -> str:
    """The outermost symbol of a term, applied to these texts. A symbol not listed here has its own name in Coq."""
    if term.op in _INFIX:
        return f"({operands[0]} {_INFIX[term.op]} {operands[1]})"
    if term.op in _CONNECTIVES:
        separator, empty = _CONNECTIVES[term.op]
        return f"({separator.join(operands)})" if operands else empty
    match term.op:
        case "num":
            return number(term.data)
        case "app":
            return call(*operands)
        case "forall":
            return f"(forall any, {operands[0]} any)"
        case "argmax":
            return call("argmax", some_value(term.type), *operands)
    return call(_RENAMED.get(term.op, term.op), *operands)


def identifiers(text: str) -> list[str]:
    return re.findall(r"[A-Za-z_][\w']*", text)


def mentions_world(text: str) -> bool:
    return re.search(rf"\b{WORLD}\b", text) is not None


def safe_name(text: str, taken: Collection[str] = ()) -> str:
    """Only ASCII letters, digits and underscores of a user's text reach Coq, and callers put a prefix before them."""
    stem = name = re.sub(r"[^A-Za-z0-9]", "_", text[:60])
    copies = 1
    while name in taken:
        copies += 1
        name = f"{stem}_{copies}"
    return name


def balanced(join: Callable[[Item, Item], Item], items: Sequence[Item]) -> Item:
    """Join the items in a tree of least depth."""
    if len(items) == 1:
        return items[0]
    half = len(items) // 2
    return join(balanced(join, items[:half]), balanced(join, items[half:]))
