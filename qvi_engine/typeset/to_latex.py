"""LaTeX, without dollar signs. It has only commands from the table of glyphs, so it is safe whatever was read."""

import re

from qvi_engine.typeset.glyphs import Glyph, Role, Strength
from qvi_engine.typeset.layout import width
from qvi_engine.typeset.tree import (
    Fenced,
    Group,
    Node,
    Quotient,
    Root,
    Row,
    Scripted,
    Words,
    binding,
    ends_operand,
    is_list,
    role_of,
    with_previous,
)

_HELD, _HELD_LIST = 8, 15  # ems
_BREAKS = re.compile(r" [-+=<>] |\\(le|ge|ne|in|cdot) ")
_SIZES = ("", r"\big", r"\bigg", r"\Bigg")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


def verbatim(words: str) -> str:
    """Any text, as mathematics in which it stays text."""

    def escaped(match: re.Match[str]) -> str:
        code = ord(match[0])
        return rf"\char{code} " if 32 <= code < 127 else f"U+{code:04X}"

    return r"\texttt{" + re.sub("[^A-Za-z0-9]", escaped, words) + "}"


def write(row: Row, running: bool = False) -> str:
    """In `running` text, where TeX breaks the lines, it is kept from doing so inside short brackets or a list."""
    output = ""
    for previous, node in with_previous(_with_words_joined(row)):
        piece = _node(node, running)
        if isinstance(node, Glyph) and node.role == Role.SIGN:
            piece = _spaced(node, previous)
        elif role_of(previous) == Role.LARGE and isinstance(previous, Scripted):
            piece = " " + piece
        if piece[:1].isalnum() and _ENDS_IN_COMMAND.search(output[-20:]):
            output += " "
        output += piece.lstrip(" ") if output.endswith(" ") else piece
    return output if output.endswith("\\ ") else output.strip(" ")


def _with_words_joined(row: Row) -> Row:
    nodes: list[Node] = []
    for node in row:
        before = nodes[-1] if nodes else None
        if (
            isinstance(before, Words)
            and isinstance(node, Words)
            and binding(before) == binding(node) == Strength.RELATION
        ):
            nodes[-1] = Words(before.text + node.text)
        else:
            nodes.append(node)
    return tuple(nodes)


def _spaced(sign: Glyph, previous: Node | None) -> str:
    if sign.text in ",;:":
        return f"{sign.latex} "
    unary = sign.binds == Strength.SUM and previous is not None and not ends_operand(previous)
    if sign.text in "/∀∃¬" or unary or (previous is None and sign.text == "−"):
        return sign.latex
    return f" {sign.latex} "


def _node(node: Node, running: bool) -> str:
    match node:
        case Glyph():
            return (
                _SIZES[node.size] + ("l" if node.role == Role.OPENING else "r") + node.latex
                if node.size
                else node.latex
            )
        case Words():
            plain = re.fullmatch(r"[A-Za-z0-9 .,;:'()/-]*", node.text) and not node.typewriter
            written = rf"\text{{{node.text}}}" if plain else verbatim(node.text)
            return written if binding(node) is None else f" {written} "
        case Group():
            return f"{node.command}{{{write(node.body)}}}"
        case Fenced():
            held = running and width(node.body) <= (_HELD_LIST if is_list(node) else _HELD)
            body = write(node.body, running and not held)
            if held and _BREAKS.search(body):
                body = f"{{{body}}}"
            gap = " " if node.opening.latex[-1].isalpha() else ""
            return gap.join([_node(node.opening, False), body, _node(node.closing, False)])
        case Scripted():
            scripts = ("'" if mark == "'" else mark + _script(script) for mark, script in node.scripts)
            return _node(node.base, running).rstrip(" ") + "".join(scripts)
        case Quotient():
            return f"{node.command}{{{write(node.above)}}}{{{write(node.below)}}}"
        case Root():
            return rf"\sqrt{{{write(node.body)}}}"
    raise TypeError("a template has no LaTeX until it is filled")


def _script(node: Node) -> str:
    bare = (isinstance(node, Glyph) and len(node.text) == 1) or (isinstance(node, Group) and not node.command)
    return _node(node, False) if bare else f"{{{write((node,))}}}"
