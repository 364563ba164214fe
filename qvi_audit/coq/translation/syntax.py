"""Coq's syntax for the kernel's types and symbols. Compound text comes in brackets, so it can stand anywhere."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from itertools import groupby
from typing import TypeVar

from qvi_engine.kernel.signature import MODEL, POLICY, TABLE, Type
from qvi_engine.kernel.terms import Term

Item = TypeVar("Item")

WORLD, WORLD_BINDER = "W", "(W : world)"

MAX_DIGITS = 1200  # Coq takes seconds to read such a number
_TOO_LARGE = 10**MAX_DIGITS

# sort: (its type, a value of it)
_SORTS = {
    "real": ("R", "0"),
    "prop": ("Prop", "True"),
    "state": ("(State W)", "(some_state W)"),
    "pair": ("(Pair W)", "(some_pair W)"),
    "algorithm": ("(algorithm W)", "(idle W)"),
    "run": ("(run W)", "nil"),
}
_NAMED_TYPES = {MODEL: "(model W)", TABLE: "(table W)", POLICY: "(policy W)"}

# symbol: (its text, its level in Coq's grammar, the highest levels that its left and its last operand may have)
_INFIX = {
    "mul": ("*", 40, 40, 39),
    "div": ("/", 40, 40, 39),
    "add": ("+", 50, 50, 49),
    "sub": ("-", 50, 50, 49),
    "le": ("<=", 70, 69, 69),
    "lt": ("<", 70, 69, 69),
    "eq": ("=", 70, 69, 69),
    "and": ("/\\", 80, 79, 79),
    "or": ("\\/", 85, 84, 84),
    "implies": ("->", 99, 98, 99),
}
_APPLICATION, _BINDER = 10, 200  # two more levels
_EMPTY = {"and": "True", "or": "False"}
_RENAMED = {"neg": "Ropp", "abs": "Rabs", "max": "Rmax", "min": "Rmin", "pow": "rpow", "log": "ln", "pi": "PI"}


class Untranslatable(Exception):
    """A step has no translation; the message says why."""


def call(function: str, *arguments: str) -> str:
    return f"({function} {' '.join(arguments)})" if arguments else function


def listed(items: Iterable[str]) -> str:
    return f"[{'; '.join(items)}]"


def coq_type(kind: Type) -> str:
    if isinstance(kind, str):
        return _SORTS[kind][0]
    if len(kind) == 2:
        return call("law", coq_type(kind[1]))
    return _NAMED_TYPES.get(kind) or f"({coq_type(kind[1])} -> {bare(coq_type(kind[2]))})"


def some_value(kind: Type) -> str:
    if isinstance(kind, str):
        return _SORTS[kind][1]
    if len(kind) == 2:
        return call("point", some_value(kind[1]))
    return f"(fun _ : {coq_type(kind[1])} => {some_value(kind[2])})"


def whole_number(value: int) -> str:
    if abs(value) >= _TOO_LARGE:
        raise Untranslatable(f"it has a number of more than {MAX_DIGITS} digits")
    return f"({value})" if value < 0 else str(value)


def ratio(value: Fraction) -> list[str]:
    return list(map(whole_number, value.as_integer_ratio()))


def number(value: Fraction) -> str:
    top = whole_number(value.numerator)
    return top if value.denominator == 1 else f"({top} / {whole_number(value.denominator)})"


def bare(text: str) -> str:
    """Without its outer brackets, for a place that takes anything."""
    return text[1:-1] if text.startswith("(") else text


def within(allowed: int, term: Term, text: str) -> str:
    """A term's text, in brackets only if its level is above that allowed."""
    if term.op in ("forall", "lam", "num") or (term.op in _EMPTY and len(term.args) == 1):
        level = _BINDER
    else:
        level = _INFIX[term.op][1] if term.op in _INFIX else _APPLICATION
    return bare(text) if level <= allowed else text


def operation(term: Term, operands: Sequence[str]) -> str:
    """The outermost symbol of a term, applied to these texts. A symbol not listed here has its own name in Coq."""
    if term.op in _EMPTY and len(operands) < 2:
        return operands[0] if operands else _EMPTY[term.op]
    if term.op in _INFIX:
        sign, _, left, last = _INFIX[term.op]
        allowed = [left] * (len(operands) - 1) + [last]
        return f"({f' {sign} '.join(map(within, allowed, term.args, operands))})"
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


def binders(typed: Iterable[tuple[str, Type]], scope: str) -> list[str]:
    """Binders for these names and types, after that of the world if they or the text in their scope mention it."""
    groups = groupby(typed, key=lambda named: named[1])
    texts = [f"({' '.join(name for name, _ in group)} : {bare(coq_type(kind))})" for kind, group in groups]
    return [WORLD_BINDER, *texts] if mentions_world(" ".join([*texts, scope])) else texts


def hypotheses(premises: Iterable[str]) -> list[str]:
    """Binders named h0, h1 and so on."""
    return [f"(h{place} : {bare(premise)})" for place, premise in enumerate(premises)]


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
