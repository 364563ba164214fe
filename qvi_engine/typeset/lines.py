"""Fitting LaTeX mathematics to the page: the size of brackets, the width of a formula, and where to break it."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from xml.etree.ElementTree import Element

from qvi_engine.typeset.markup import space, tree
from qvi_engine.typeset.structure import CLOSERS, OPENERS, SCRIPTS, Strength, infix, tokens, visible

INDENT = 2.0  # of a continued line, in ems

_SIZES = ("", r"\big", r"\bigg", r"\Bigg")
_HEIGHTS = {r"\frac": 2, r"\sum": 2, r"\binom": 2}
_LONG = 14  # tokens between brackets that hold other brackets, above which they grow
_SIGNS = {**dict.fromkeys("=<>≤≥≠∈→↦⇒∼≈", 1.36), **dict.fromkeys("+−±×", 1.24), "·": 0.75, ",": 0.46, "∑": 1.6}


def sized(latex: str, display: bool = True) -> str:
    """Brackets grow with what they hold. Their sizes are fixed, so that a line may end between them."""
    pieces = tokens(latex)
    opened: list[list[int]] = []  # for each open bracket: its place, and the height of its contents
    for place, piece in enumerate(pieces):
        if piece in OPENERS:
            opened.append([place, 0])
        elif piece in CLOSERS and opened:
            start, height = opened.pop()
            before = pieces[start - 1] if start else ""
            in_script = any(pieces[outer - 1] in SCRIPTS for outer, _ in [*opened, (start, 0)] if outer)
            if in_script:
                continue
            if piece != "}" and (visible(before) or not before[1:].isalpha() or "style" in before):
                nested = pieces[start] == "(" and "(" in pieces[start + 1 : place] and place - start > _LONG
                if height := max(height, nested):
                    pieces[start] = f"{_SIZES[height]}l{pieces[start]}"
                    pieces[place] = f"{_SIZES[height]}r{piece}"
                    height += height == 2
            if opened:
                opened[-1][1] = max(opened[-1][1], height)
        elif opened and display and r"\textstyle" not in pieces[opened[-1][0] : place]:
            opened[-1][1] = max(opened[-1][1], _HEIGHTS.get(piece, 0))
    return "".join(pieces)


@cache
def width(latex: str) -> float:
    """In ems of Computer Modern, estimated from above."""
    return _width(tree(latex), 1.0) if latex.strip() else 0.0


def _width(element: Element, scale: float) -> float:
    tag = element.tag
    if tag in ("msub", "msup", "msubsup", "munder", "munderover"):
        return _width(element[0], scale) + 0.05 + max(_width(script, 0.8) for script in element[1:])
    inner = [_width(child, scale) for child in element]
    if tag == "mfrac":
        return max(inner) + 0.4
    if tag == "mover":
        return inner[0]
    if tag == "mspace":
        return space(element)
    words = element.text or ""
    if words in _SIGNS:
        return _SIGNS[words] if scale == 1 else 0.65
    if element.get("minsize"):
        return 0.8
    own = sum(0.8 if letter.isupper() or letter in "mw" else 0.41 if letter in "()[]|" else 0.53 for letter in words)
    return scale * (own + (tag == "msqrt") + 0.2 * (tag != "mn" and len(words) > 1)) + sum(inner)


def _breaks(pieces: list[str]) -> Iterator[tuple[int, float]]:
    """The places at which a line may start, each with its cost."""
    hidden = depth = 0
    previous = ""
    for place, piece in enumerate(pieces):
        hidden += (piece in ("{", r"\left")) - (piece in ("}", r"\right"))
        depth += (piece in OPENERS) - (piece in CLOSERS)
        sign = infix(piece)
        binary = previous and previous not in OPENERS | SCRIPTS and infix(previous) is None
        if not hidden and sign is not None and binary:
            trailing = piece in (",", ";", r"\colon", "/")
            yield place + trailing, 2 * depth + (sign if sign <= Strength.SUM else 12)
        previous = piece if visible(piece) else previous


def broken(latex: str, room: float, indent: float = INDENT, measure: Callable[[str], float] = width) -> list[str]:
    """The lines of a formula. A part that cannot be broken may still be too wide."""
    if measure(latex) <= room:
        return [latex]
    pieces = tokens(latex)
    costs = {0: 0.0, **dict(_breaks(pieces)), len(pieces): 0.0}
    places = list(costs)
    spans = ["".join(pieces[start:end]) for start, end in pairwise(places)]
    widths = [measure(span) for span in spans]
    best: list[tuple[float, list[str]]] = [(0.0, [])]
    for end in range(1, len(places)):
        options = []
        for start in range(end):
            excess = sum(widths[start:end]) + indent * (start > 0) - room
            cost = 8 + costs[places[end]] + (1000 * excess if excess > 0 else 3 * (excess / room) ** 2)
            options.append((best[start][0] + cost, [*best[start][1], "".join(spans[start:end]).strip()]))
        best.append(min(options))
    return best[-1][1]


def fits(lines: list[str], room: float) -> bool:
    return all(width(line) + INDENT * (place > 0) <= room for place, line in enumerate(lines))
