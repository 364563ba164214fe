"""Terms as plain text, with every bracket that their meaning needs."""

from collections import Counter
from collections.abc import Mapping
from string import ascii_letters, digits

from .signature import SIGNATURE, SORTS, VARIADIC, Type
from .terms import Term

MAX_LENGTH = 100_000

# symbol: (text, binding strength, strength that the left and the right operand need)
_INFIX = {
    "implies": (" => ", 1, 2, 1),
    "or": (" or ", 2, 3, 3),
    "and": (" and ", 3, 4, 4),
    "le": (" <= ", 5, 6, 6),
    "lt": (" < ", 5, 6, 6),
    "eq": (" == ", 5, 6, 6),
    "add": (" + ", 6, 6, 7),
    "sum": (" + ", 6, 7, 7),
    "sub": (" - ", 6, 6, 7),
    "mul": ("*", 7, 7, 8),
    "product": ("*", 7, 8, 8),
    "div": ("/", 7, 7, 8),
    "pow": ("**", 8, 9, 9),
}
_EMPTY = {"and": "true", "or": "false", "sum": "0", "product": "1"}

_WORDS = {*SIGNATURE, *VARIADIC, *SORTS, "true", "false", "law"}
_DISTINCT_LETTERS = frozenset(ascii_letters + digits + "_αβγδεζηθκλμνξπρστφχψωΓΔΘΛΞΠΣΦΨΩ")  # none passes for another


def type_name(kind: Type) -> str:
    if isinstance(kind, str):
        return kind
    return f"law({type_name(kind[1])})" if len(kind) == 2 else f"({type_name(kind[1])} -> {type_name(kind[2])})"


def labels(*roots: Term) -> dict[Term, str]:
    """For each free variable, a text that no symbol and no other variable has: its name, or else one in quotes."""
    variables = frozenset[Term]().union(*(root.free for root in roots))
    namesakes = Counter(variable.data for variable in variables)

    def label(variable: Term) -> str:
        text = "".join(c if c in _DISTINCT_LETTERS else f"<U+{ord(c):04X}>" for c in variable.data)
        if namesakes[variable.data] > 1:
            text += f" of type {type_name(variable.type)}"
        return text if text == variable.data and text not in _WORDS else f'"{text}"'

    return {variable: label(variable) for variable in variables}


def show(root: Term, names: Mapping[Term, str] | None = None) -> str:
    """A bound variable prints as #k, which no free variable can be called. Very long text is cut, visibly."""
    room = MAX_LENGTH

    def text(node: Term, needed: int, binders: int) -> str:
        nonlocal room
        room -= 1
        if room < 0:
            return "…"
        op, args, strength = node.op, node.args, 9
        if op == "num":
            small = max(node.data.numerator.bit_length(), node.data.denominator.bit_length()) < 14_000
            body = str(node.data) if small else f"{node.data.numerator:#x}/{node.data.denominator:#x}"
            strength = 6 if node.data < 0 else 7 if "/" in body else 9
        elif op == "var":
            body = node.data if names is None else names[node]
        elif op == "bound":
            body = f"#{binders - node.data}"
        elif op == "lam":
            body, strength = f"#{binders + 1}: {type_name(node.type[1])} -> {text(args[0], 0, binders + 1)}", 0
        elif op == "app":
            body = f"{text(args[0], 9, binders)}({text(args[1], 0, binders)})"
        elif op == "neg":
            body, strength = "-" + text(args[0], 7, binders), 6
        elif op in _INFIX and args:
            sign, strength, left, right = _INFIX[op]
            body = sign.join(text(arg, right if place else left, binders) for place, arg in enumerate(args))
        else:
            body = _EMPTY.get(op) or f"{op}({', '.join(text(arg, 0, binders) for arg in args)})"
        return body if strength >= needed else f"({body})"

    return text(root, 0, 0)
