"""One line of Unicode text."""

import re

from qvi_engine.typeset.glyphs import ACCENTS, FONTS, Glyph, Role, Strength, in_font
from qvi_engine.typeset.tree import (
    Fenced,
    Group,
    Node,
    Quotient,
    Root,
    Row,
    Scripted,
    Words,
    base_of,
    binding,
    ends_operand,
    role_of,
    visible,
    with_previous,
)

_RAISED = str.maketrans("0123456789−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")
_LOWERED = str.maketrans("0123456789−+", "₀₁₂₃₄₅₆₇₈₉₋₊")
_LOOSE_END = re.compile(r"[\^_][^\s()\[\]{}/,]+$")  # a script that the next letter would seem to continue
_ONE_SYMBOL = re.compile(r"[\d.]+|[^\W\d][\u0300-\u036f]*[*′₀-₉]*")
_NAMED = re.compile("[A-Za-z]{2}|∑")


def write(row: Row) -> str:
    """Signs are spaced, and factors are set apart wherever they could be read as one."""
    output, last, space = "", "", ""
    for place, (previous, node) in enumerate(with_previous(row)):
        piece = _node(node)
        if role_of(node) == Role.SPACE:
            space = piece
            continue
        if isinstance(node, Quotient) and _is_crowded(previous, visible(row[place + 1 :])[:1]):
            piece = f"({piece})"
        if isinstance(node, Glyph) and node.role == Role.SIGN:
            piece = _spaced(node, previous)
        elif previous is not None and binding(previous) is None and binding(node) is None and piece:
            output += _gap(previous, last, node, piece, space)
        output += piece
        last, space = piece, ""
    return re.sub(" +", " ", output).strip()


def _is_crowded(previous: Node | None, following: list[Node]) -> bool:
    """A fraction written with a slash has a factor beside it."""
    neighbours = [node for node in (previous, *following) if node is not None]
    tight = (None, Strength.QUOTIENT, Strength.PRODUCT)
    return any(binding(node) in tight and role_of(node) not in (Role.OPENING, Role.CLOSING) for node in neighbours)


def _spaced(sign: Glyph, previous: Node | None) -> str:
    if sign.text in ",;:":
        return f"{sign.text} "
    unary = sign.binds == Strength.SUM and not ends_operand(previous) and (previous is not None or sign.text != "+")
    return sign.text if sign.text in "/·∀∃¬" or unary else f" {sign.text} "


def _gap(before: Node, left: str, node: Node, right: str, space: str) -> str:
    if role_of(before) == Role.OPENING or role_of(node) == Role.CLOSING:
        return ""
    if space:
        return "·" if space == "\u2009" else " "
    if isinstance(before, Root) and not left.endswith(")"):
        return "·"
    if isinstance(base_of(node), Fenced) or role_of(node) == Role.OPENING:
        return " " if role_of(before) == Role.LARGE and isinstance(before, Scripted) else ""
    if isinstance(before, Words) or isinstance(node, Words) or right in ("|", "‖", ".", "!", "…") or left in ("|", "‖"):
        return ""
    compound = isinstance(before, Scripted | Root | Quotient) and left[-1] in ")*"
    return " " if _NAMED.match(right) or _NAMED.match(left) or _LOOSE_END.search(left) or compound else ""


def _node(node: Node) -> str:
    match node:
        case Glyph() | Words():
            return node.text
        case Group() if node.command in ACCENTS:
            return _grouped(write(node.body)) + ACCENTS[node.command][0]
        case Group():
            font = FONTS.get(node.command)
            return "".join(in_font(letter, font) for letter in write(node.body)) if font else write(node.body)
        case Fenced():
            return node.opening.text + write(node.body) + node.closing.text
        case Scripted():
            lower, upper = (_script(_node(script), mark) if (script := node.script(mark)) else "" for mark in "_^")
            upper = "′" * node.primes + upper
            return _node(node.base) + (lower + upper if upper.strip("*′") else upper + lower)
        case Quotient(command=r"\binom"):
            return f"C({write(node.above)}, {write(node.below)})"
        case Quotient():
            return f"{_grouped(write(node.above))}/{_grouped(write(node.below))}"
        case Root():
            return "√" + _grouped(write(node.body))
    raise TypeError("a template has no text until it is filled")


def _grouped(text: str) -> str:
    return text if _ONE_SYMBOL.fullmatch(text) else f"({text})"


def _script(text: str, mark: str) -> str:
    text = re.sub(r"\s*([^\w\s])\s*", r"\1", text)
    if re.fullmatch("[−+]?[0-9]*", text):
        return text.translate(_RAISED if mark == "^" else _LOWERED)
    if mark == "^" and not text.strip("*′"):
        return text
    return mark + (text if mark == "_" and text.isalnum() else _grouped(text))
