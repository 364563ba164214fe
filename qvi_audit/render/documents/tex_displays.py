"""Displays and formulas in running text, as LaTeX that fits a line of a given number of ems."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from qvi_audit.render.documents.blocks import Alignment, Display
from qvi_engine.typeset import Formula
from qvi_engine.typeset.layout import INDENT, loosened, sized, width
from qvi_engine.typeset.tree import Row, Words
from qvi_engine.typeset.writers import tex

_NUMBER = 3  # ems that an equation number takes, with the space before it
_WIDEST_START = 0.3  # of the line; a wider start of a chain has a row of its own


def environment(name: str, body: str, options: str = "") -> str:
    return f"\\begin{{{name}}}{options}\n{body}\n\\end{{{name}}}"


def running(latex: str, room: float, escaped: Callable[[str], str]) -> str:
    """Its words are set as text, so that a line can end among them."""
    row = sized(loosened(Formula.of(latex).slashed, room - 3), display=False)
    output = ""
    for worded, nodes in groupby(row, key=lambda node: isinstance(node, Words) and not node.typewriter):
        part = tuple(nodes)
        words = "".join(node.text for node in part if isinstance(node, Words))
        written = escaped(words) if worded else tex.write(part, running=True)
        output += written if worded or not written else f"${written}$"
    return output


def _rows(lines: list[Row]) -> str:
    return " \\\\\n&\\qquad ".join(map(tex.write, lines))


def display(block: Display, room: float, last_words: str = "") -> str:
    """Short formulas share a row."""
    room -= _NUMBER if block.number else 1
    rows: list[str] = []
    used = room
    for formula, ending in block.punctuated():
        lines = formula.lines(room)
        size = width(lines[0]) if len(lines) == 1 else room
        if used + INDENT + size < room:
            rows[-1] += rf" \qquad {_rows(lines)}{ending}"
            used += INDENT + size
        else:
            whole = _rows(lines) + ending
            rows.append(whole if len(lines) == 1 else environment("aligned", "&" + re.sub("^-", "{-}", whole)))
            used = size
    tag = rf" \tag*{{{block.number}}}" if block.number else last_words
    if len(rows) == 1:
        return f"\\[\n{rows[0]}{tag}\n\\]"
    body = " \\\\\n".join(row if place == 0 else re.sub(r"^\[", "{}[", row) for place, row in enumerate(rows))
    return f"\\[\n{environment('gathered', body)}{tag}\n\\]" if block.number else environment("gather*", body)


def alignment(chain: Alignment, room: float, reason: Callable[[str], str]) -> str:
    """`reason` writes the note at the right of a row, which amsmath moves under it if there is no room."""
    return environment("align*", " \\\\\n".join(_chain_rows(chain, room - 1, reason)))


def _chain_rows(chain: Alignment, room: float, reason: Callable[[str], str]) -> Iterator[str]:
    start = chain.start.lines(room)
    left = width(start[0])
    widest = max(width(sized(row.formula.stacked, True)) for row in chain.rows)
    beside = len(start) == 1 and (left <= _WIDEST_START * room / 2 or left + widest <= room - _NUMBER)
    if not beside:
        yield "&" + re.sub("^-", "{-}", _rows(start))
    for place, row in enumerate(chain.rows):
        last = place == len(chain.rows) - 1
        opening = r"&\quad " if not beside else f"{tex.write(start[0])} &" if place == 0 else "&"
        note = r"\quad".join(filter(None, [row.reason and reason(row.reason), chain.number if last else ""]))
        written = opening + _rows(row.formula.lines(room - (left if beside else 1))) + (chain.ending if last else "")
        yield written + (rf" \tag*{{{note}}}" if note else "")
