"""Fitting a formula to the page: the size of its brackets, its width, and where to break it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from qvi_engine.typeset.glyphs import Glyph, Role, Strength
from qvi_engine.typeset.parsing import parse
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
    bracketed,
    descendants,
    ends_operand,
    is_list,
    role_of,
    with_previous,
)

INDENT = 2.0  # of a continued line, in ems

_LONG = 12  # nodes between brackets that hold other brackets, above which they grow
_SCRIPT = 0.8  # the scale of a script's widths
_WIDTHS = {"·": 0.75, ",": 0.46, ";": 0.46, ":": 0.75, "/": 0.5, "∀": 0.56, "∃": 0.56, "⇒": 1.56, "↦": 1.56, "→": 1.56}
_WIDTHS |= {"⟺": 3.0, "⟹": 2.8, "∑": 1.62, "∏": 1.5, "…": 1.35, "\u2009": 0.17, "": 0.0}

Measure = Callable[[Row], float]


def sized(row: Row, display: bool) -> Row:
    """Brackets grow with what they hold. Their sizes are fixed, so that a line may end between them."""
    return _sized(row, display)[0]


def _sized(row: Row, display: bool) -> tuple[Row, int]:
    """With the size that brackets round it would need."""
    display = display and not any(isinstance(node, Glyph) and node.latex == r"\textstyle" for node in row)
    nodes = [_grown(node, display) for node in row]
    return tuple(node for node, _ in nodes), max((height for _, height in nodes), default=0)


def _grown(node: Node, display: bool) -> tuple[Node, int]:
    match node:
        case Fenced():
            body, size = _sized(node.body, display)
            if not size and node.opening.text == "(":
                inner = list(descendants(body))
                size = int(len(inner) > _LONG and any(isinstance(n, Fenced) and n.opening.text == "(" for n in inner))
            grown = Fenced(node.opening._replace(size=size), body, node.closing._replace(size=size))
            return grown, 3 if size == 2 else size
        case Scripted():
            base, height = _grown(node.base, display)
            return replace(node, base=base), height
        case Root() | Group():
            body, height = _sized(node.body, display)
            return replace(node, body=body), height
        case Quotient():
            return node, 2 if display and node.command != r"\tfrac" else 0
    return node, 2 if display and isinstance(node, Glyph) and node.text in ("∑", "∏") else 0


def width(row: Row, scale: float = 1.0) -> float:
    """In ems of Computer Modern, estimated from above."""
    return sum(_width(node, scale) for node in row)


def text_width(text: str) -> float:
    return sum(0.78 if letter.isupper() or letter in "mw" else 0.36 if letter in " ilt,.'" else 0.52 for letter in text)


def _width(node: Node, scale: float) -> float:
    match node:
        case Glyph():
            return _glyph_width(node, scale)
        case Words():
            return scale * (0.53 * len(node.text) if node.typewriter else text_width(node.text))
        case Fenced():
            return width((node.opening, *node.body, node.closing), scale)
        case Scripted():
            lower, upper = (_width(script, _SCRIPT) if (script := node.script(mark)) else 0 for mark in "_^")
            return _width(node.base, scale) + 0.06 + max(lower, upper + 0.25 * node.primes)
        case Quotient():
            return max(width(node.above, scale), width(node.below, scale)) + (0.4 if "frac" in node.command else 1.5)
        case Root():
            return width(node.body, scale) + scale
        case Group():
            return width(node.body, scale) + (0.17 if role_of(node) else 0)
    return 0


def _glyph_width(glyph: Glyph, scale: float) -> float:
    if glyph.text in _WIDTHS:
        return _WIDTHS[glyph.text] * scale
    match glyph.role:
        case Role.SIGN:
            return 0.65 if scale < 1 else 1.24 if glyph.binds == Strength.SUM else 1.36
        case Role.OPENING | Role.CLOSING:
            return (0.5 if glyph.text in "‖{}" else 0.42, 0.56, 0.76, 0.82)[glyph.size] * scale
        case Role.SPACE:
            return {r"\quad": 1.0, r"\qquad": 2.0}.get(glyph.latex, 0.34)
        case Role.LETTER:
            return scale * (
                0.92 if glyph.text in "mMNW" else 0.8 if glyph.text.isupper() or glyph.text == "w" else 0.55
            )
    return scale * (text_width(glyph.text) + (0 if glyph.role == Role.NUMBER else 0.3))


def loosened(row: Row, room: float) -> Row:
    """A root that is too wide becomes a power, inside which a line can end."""

    def loose(node: Node) -> Node:
        match node:
            case Root() if width((node,)) > room:
                return Scripted(bracketed(loosened(node.body, room)), (("^", Group(parse("1/2"))),))
            case Fenced():
                return replace(node, body=loosened(node.body, room))
            case Scripted(base=Fenced()):
                return replace(node, base=loose(node.base))
        return node

    return tuple(map(loose, row))


def _opened(row: Row, room: float, measure: Measure, depth: int = 0) -> Iterator[tuple[Node, int]]:
    """The nodes between which a line may end, each with the number of brackets round it.

    Brackets are entered only if they fill much of a line, and an argument list only if no line could hold it.
    """
    for node in row:
        base = base_of(node)
        if isinstance(base, Fenced) and measure((node,)) > (0.9 if is_list(node) else 0.45) * room:
            yield base.opening, depth
            yield from _opened(base.body, room, measure, depth + 1)
            yield (replace(node, base=base.closing) if isinstance(node, Scripted) else base.closing), depth
        elif isinstance(node, Words) and binding(node) == Strength.RELATION:
            yield from ((Words(word), depth) for word in re.findall(r" *[^ ]+(?: +$)?", node.text))
        else:
            yield node, depth


def _breaks(row: Row, depths: list[int]) -> Iterator[tuple[int, float]]:
    """The places at which a line may start, each with its cost."""
    for place, (previous, node) in enumerate(with_previous(row)):
        sign = binding(node)
        if isinstance(previous, Words) and binding(previous) == Strength.RELATION:
            yield place, 5 * depths[place] + 6
        elif not ends_operand(previous):
            continue
        elif sign is not None:
            trailing = isinstance(node, Glyph) and node.text in ",;:/"
            yield place + trailing, 5 * depths[place] + (sign if sign <= Strength.SUM else 16)
        elif _closes(previous) and _starts_factor(base_of(node)):
            yield place, 5 * depths[place] + 14  # between two factors


def _starts_factor(node: Node) -> bool:
    """After a bracket, another may hold its argument, and a word may be its ending."""
    return not isinstance(node, Words | Fenced) and role_of(node) not in (Role.OPENING, Role.CLOSING, Role.SPACE)


def _closes(node: Node | None) -> bool:
    return node is not None and (isinstance(base_of(node), Fenced | Root | Quotient) or role_of(node) == Role.CLOSING)


def broken(row: Row, room: float, indent: float = INDENT, measure: Measure = width) -> list[Row]:
    """The lines of a formula. A part that cannot be broken may still be too wide."""
    if measure(row) <= room:
        return [row]
    opened = list(_opened(row, room - indent, measure))
    nodes = tuple(node for node, _ in opened)
    costs = {0: 0.0, **dict(_breaks(nodes, [depth for _, depth in opened])), len(nodes): 0.0}
    places = sorted(costs)
    reached = [0, *accumulate(measure(nodes[start:end]) for start, end in pairwise(places))]
    best: list[tuple[float, list[int]]] = [(0.0, [0])]
    for end in range(1, len(places)):
        options = []
        for start in range(end):
            excess = reached[end] - reached[start] + (indent if start else 0) - room
            cost = 8 + costs[places[end]] + (1000 * excess + 100 if excess > 0 else 3 * (excess / room) ** 2)
            options.append((best[start][0] + cost, [*best[start][1], places[end]]))
        best.append(min(options))
    lines = [nodes[start:end] for start, end in pairwise(best[-1][1])]
    return [lines[0], *(_continuing(before, line) for before, line in pairwise(lines))]


def _continuing(before: Row, line: Row) -> Row:
    """A product that runs over two lines shows its dot."""
    factors = _closes(before[-1]) and binding(line[0]) is None
    return (*parse(r"\cdot"), *line) if factors else line


def fits(lines: list[Row], room: float) -> bool:
    return all(width(line) + (INDENT if place else 0) <= room for place, line in enumerate(lines))
