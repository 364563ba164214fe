"""Documents as Unicode text."""

import re
from collections.abc import Iterable, Iterator
from textwrap import fill, indent

from numeric.inputs import printable
from qvi_audit.output.tables import aligned
from qvi_audit.render.documents import blocks as kinds
from qvi_audit.render.documents.blocks import Block
from qvi_audit.render.documents.prose import PAPER, Style, bare_id, printed_name
from qvi_engine.typeset import Formula

COLUMNS = 100

_DISPLAYED = "    "


def _link(target: str, words: str | None) -> str:
    """By its id, which `show` takes."""
    if target == PAPER:
        return f"the paper's {words}" if words else "the paper"
    return words or printed_name(bare_id(target)) or bare_id(target)


prose = Style(str, lambda latex: Formula.of(latex).text(), str, str, _link)


def _held_together(latex: str) -> str:
    """A line may end in a formula only if it is long."""
    text = Formula.of(latex).text()
    return text.replace(" ", "\xa0") if len(text) < COLUMNS * 0.7 else text


_unbroken = prose._replace(mathematics=_held_together)


def render(blocks: Iterable[Block]) -> str:
    lines = "\n".join(_lines(blocks)).split("\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(printable, lines))).strip("\n")


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    lines = fill(
        text, COLUMNS, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )
    return lines.replace("\xa0", " ")


def _formula(formula: Formula, margin: str) -> str:
    return margin + f"\n{margin}    ".join(formula.text_lines(COLUMNS - len(margin) - 1))


def _numbered(margin: str, number: str) -> str:
    return margin + number.ljust(len(_DISPLAYED) + 3)


def _lines(blocks: Iterable[Block], margin: str = "") -> Iterator[str]:
    for block in blocks:
        match block:
            case kinds.Entry():
                yield from ("", *_lines(block.body), "")
            case kinds.Assertion():
                heading = f"{bare_id(block.id) or block.noun}: {_unbroken(block.title)}"
                heading += "".join(f" ({part})" for part in (block.warning.upper(), prose(block.origin)) if part)
                yield from ("", _wrapped(heading, margin, margin), "", *_lines(block.body, margin + "  "), "")
            case kinds.Justification():
                yield from ("", block.name, *_lines(block.body, "  "), "")
            case kinds.Indented():
                yield from _lines(block.body, margin + "  │ ")
            case kinds.Heading():
                yield from ("", prose(block.title), "=" * len(prose(block.title)), "")
            case kinds.Paragraph() | kinds.Aside():
                yield _wrapped(_unbroken(block.prose), margin, margin)
                if block.prose.startswith("**Notation"):
                    yield ""
            case kinds.Bullets():
                yield from (_wrapped(_unbroken(item), margin + "  - ", margin + "    ") for item in block.items)
            case kinds.Sketch():
                yield from (margin + "  " * (depth + 1) + prose(line) for depth, line in block.lines)
            case kinds.Display():
                text = "\n".join(_formula(one, _numbered(margin, "")) + end for one, end in block.punctuated())
                yield text.replace(_numbered(margin, ""), _numbered(margin, block.number), 1)
            case kinds.Alignment():
                yield from _alignment(block, margin)
            case kinds.Table():
                cells = [[prose(cell) for cell in row] for row in (block.header, *block.rows)]
                yield indent("\n".join(aligned(cells)), margin + _DISPLAYED)
            case kinds.Verbatim():
                yield from ("", indent(block.text, margin + "  "), "")
            case _:
                raise TypeError(f"a terminal cannot show a {type(block).__name__}")


def _alignment(chain: kinds.Alignment, margin: str) -> Iterator[str]:
    inner = _numbered(margin, "")
    yield _formula(chain.start, inner).replace(inner, _numbered(margin, chain.number), 1)
    for place, row in enumerate(chain.rows, start=1):
        text = _formula(row.formula, inner + "  ") + (chain.ending if place == len(chain.rows) else "")
        reason = row.reason and f"[{_unbroken(row.reason)}]"
        if len(text.rpartition("\n")[2]) + len(reason) + 3 <= COLUMNS:
            yield f"{text}   {reason}".rstrip().replace("\xa0", " ")
        else:
            yield from (text, _wrapped(reason, inner + " " * 10, inner + " " * 11)) if reason else [text]
