"""Displays and formulas in running text, as LaTeX that fits a line of a given number of ems."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from qvi_audit.render.documents.blocks import Alignment, Display
from qvi_engine.typeset import Formula, to_latex
from qvi_engine.typeset.layout import INDENT, loosened, sized, width
from qvi_engine.typeset.tree import Row, Words

_NUMBER = 3  # ems that an equation number takes, with the space before it
_SHORT_START = 4  # ems; a wider start of a chain may need a row of its own

Reason = Callable[[str], tuple[str, float]]  # from prose, its LaTeX and its width


def environment(name: str, body: str, options: str = "") -> str:
    return f"\\begin{{{name}}}{options}\n{body}\n\\end{{{name}}}"


def running(latex: str, room: float, escaped: Callable[[str], str]) -> str:
    """Its words are set as text, so that a line can end among them."""
    row = sized(loosened(Formula.of(latex).slashed, room - 3), display=False)
    output = ""
    for worded, nodes in groupby(row, key=lambda node: isinstance(node, Words) and not node.typewriter):
        part = tuple(nodes)
        words = "".join(node.text for node in part if isinstance(node, Words))
        written = escaped(words) if worded else to_latex.write(part, running=True)
        output += written if worded or not written else f"${written}$"
    return output


def _rows(lines: list[Row]) -> str:
    return " \\\\\n&\\qquad ".join(map(to_latex.write, lines))


def display(block: Display, room: float, last_words: str = "") -> str:
    """Short formulas share a row."""
    room -= _NUMBER if block.number else 1
    rows: list[str] = []
    used = room
    for formula, ending in block.punctuated():
        lines = formula.lines(room)
        size = width(lines[0]) + 0.5 if len(lines) == 1 else room
        if used + INDENT + size < room:
            rows[-1] += rf" \qquad {_rows(lines)}{ending}"
            used += INDENT + size
        else:
            whole = _rows(lines) + ending
            rows.append(whole if len(lines) == 1 else environment("aligned", "&" + re.sub("^-", "{-}", whole)))
            used = size
    tag = _tag(block.number) or last_words
    if len(rows) == 1:
        return f"\\[\n{rows[0]}{tag}\n\\]"
    body = " \\\\\n".join(row if place == 0 else re.sub(r"^\[", "{}[", row) for place, row in enumerate(rows))
    return f"\\[\n{environment('gathered', body)}{tag}\n\\]" if block.number else environment("gather*", body + tag)


def alignment(chain: Alignment, room: float, reason: Reason, last_words: str = "") -> str:
    """A reason stands at the right of its row if there is room, and else under it."""
    *most, last = _chain_rows(replace(chain, number=chain.number or last_words.strip()), room - 1, reason)
    rows = " \\\\\n".join(most) + (" \\\\*\n" if most else "") + last  # no page starts with the last row alone
    return environment("align*", rows)


def _chain_rows(chain: Alignment, room: float, reason: Reason) -> Iterator[str]:
    start = chain.start.lines(room)
    widest = max(width(sized(row.formula.stacked, True)) for row in chain.rows)
    beside = len(start) == 1 and width(start[0]) <= max(_SHORT_START, room - _NUMBER - widest)
    left = width(start[0]) if beside else 1
    if not beside:
        yield "&" + re.sub("^-", "{-}", _rows(start))
    for place, row in enumerate(chain.rows, start=1):
        ending, number = (chain.ending, chain.number) if place == len(chain.rows) else ("", "")
        opening = r"&\quad " if not beside else f"{to_latex.write(start[0])} &" if place == 1 else "&"
        lines = row.formula.lines(room - left - (_NUMBER if number else 0))
        written = opening + _rows(lines) + ending
        note, size = reason(row.reason) if row.reason else ("", 0)
        used = left + width(lines[-1]) + (INDENT if len(lines) > 1 else 0)
        crowded = number.startswith("(") and row.reason.endswith(")")  # "by (i) (ii)" would mislead
        if note and (crowded or used + size + (_NUMBER if number else 0) + 1 > room):
            before, after = ("", number) if number.startswith("\\") else (number, "")  # the end of a proof comes last
            yield f"{written}{_tag(before)} \\\\*\n&{_tag(note, after)}"
        else:
            yield written + _tag(note, number)


def _tag(*parts: str) -> str:
    text = r"\quad".join(filter(None, parts))
    return text and rf" \tag*{{{text}}}"
