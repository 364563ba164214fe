"""MathML, which browsers draw with no script and no download. It is spaced as TeX would space it."""

from html import escape

from qvi_engine.typeset import to_text
from qvi_engine.typeset.glyphs import ACCENTS, FONTS, Glyph, Role, Strength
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
    ends_operand,
    role_of,
    with_previous,
)

_UNSPACED = ' lspace="0" rspace="0"'
_THIN = '<mspace width="0.167em"></mspace>'
_HEIGHTS = ("", "1.2em", "2.4em", "3em")


def write(row: Row, display: bool = False) -> str:
    return _element("math", _row(row), ' displaystyle="true"' if display else "")


def _element(name: str, content: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{content}</{name}>"


def _row(row: Row) -> str:
    pieces = []
    for previous, node in with_previous(row):
        named = role_of(node) == Role.FUNCTION or (role_of(node) == Role.LARGE and ends_operand(previous))
        applied = role_of(previous) in (Role.FUNCTION, Role.LARGE) and not isinstance(base_of(node), Fenced)
        if applied or (named and ends_operand(previous)):
            pieces.append(_THIN)
        if isinstance(node, Glyph) and node.binds == Strength.SUM:
            pieces.append(_element("mo", node.text, ' form="infix"' if ends_operand(previous) else _UNSPACED))
        else:
            pieces.append(_node(node))
    return _element("mrow", "".join(pieces))


def _node(node: Node) -> str:
    match node:
        case Glyph():
            return _glyph(node)
        case Words():
            return _element("mtext", escape(node.text).replace(" ", "\xa0"))
        case Group(command=r"\underline"):
            return _element("munder", _row(node.body) + "<mo>_</mo>", ' accentunder="true"')
        case Group() if node.command in ACCENTS:
            return _element("mover", _row(node.body) + _element("mo", ACCENTS[node.command][1]), ' accent="true"')
        case Group() if node.command in FONTS:
            return _element("mi", escape(to_text.write((node,))), ' mathvariant="normal"')
        case Group():
            return _row(node.body)
        case Fenced():
            stretches = node.opening.size > 1
            ends = [_bracket(end, stretches) for end in (node.opening, node.closing)]
            return _element("mrow", _row(node.body).join(ends))
        case Scripted():
            return _scripted(node)
        case Quotient(command=r"\binom"):
            stack = _element("mfrac", _row(node.above) + _row(node.below), ' linethickness="0"')
            return _element("mrow", f"<mo>(</mo>{stack}<mo>)</mo>")
        case Quotient():
            return _element("mfrac", _row(node.above) + _row(node.below))
        case Root():
            return _element("msqrt", _row(node.body))
    raise TypeError("a template has no MathML until it is filled")


def _glyph(glyph: Glyph) -> str:
    text = escape(glyph.text).replace("*", "∗")
    match glyph.role:
        case Role.NUMBER:
            return _element("mn", text)
        case Role.SPACE:
            return _THIN if glyph.text == "\u2009" else '<mspace width="0.3em"></mspace>' if glyph.text else ""
        case Role.OPENING | Role.CLOSING if glyph.size > 1:  # its partner is on another line
            height = _HEIGHTS[glyph.size]
            return _element("mo", text, f'{_UNSPACED} symmetric="true" minsize="{height}" maxsize="{height}"')
        case Role.OPENING | Role.CLOSING:
            return _bracket(glyph, stretches=False)
        case Role.SIGN if glyph.text == ":":
            return _element("mo", text, ' lspace="0.1em" rspace="0.35em"')
        case Role.SIGN if glyph.text not in "/∀∃¬":
            return _element("mo", text, ' form="infix" stretchy="false"')
    if glyph.text.isalpha():
        return _element("mi", text, ' mathvariant="normal"' if glyph.text.isupper() and not text.isascii() else "")
    return _element("mo", text, _UNSPACED + ("" if glyph.role == Role.LARGE else ' stretchy="false"'))


def _bracket(glyph: Glyph, stretches: bool) -> str:
    stretching = ' stretchy="true" symmetric="true"' if stretches else ' stretchy="false"'
    return _element("mo", glyph.text, _UNSPACED + stretching)


def _scripted(node: Scripted) -> str:
    lower, upper = (_node(script) if (script := node.script(mark)) else "" for mark in "_^")
    if node.primes:
        upper = _element("mrow", _element("mo", "′" * node.primes, _UNSPACED) + upper)
    limits = isinstance(node.base, Glyph) and node.base.text in ("∑", "∏")
    below, above, both = ("munder", "mover", "munderover") if limits else ("msub", "msup", "msubsup")
    return _element(both if lower and upper else below if lower else above, _node(node.base) + lower + upper)
