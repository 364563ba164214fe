"""Documents as Unicode text."""

import re
from collections.abc import Iterable, Iterator
from textwrap import fill, indent

from qvi_audit.output.tables import aligned
from qvi_audit.render.documents import blocks as kinds
from qvi_audit.render.documents.blocks import Block
from qvi_audit.render.documents.prose import Style
from qvi_engine.statements.notation import Expr
from qvi_engine.typeset import Typesetter
from qvi_engine.typeset.plain import unicode

COLUMNS = 100

prose = Style(str, unicode, str, str, lambda target, words: words or target)
_unbroken = prose._replace(mathematics=lambda latex: unicode(latex).replace(" ", "\xa0"))


def render(blocks: Iterable[Block]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(_lines(blocks))).strip("\n")


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    lines = fill(
        text, COLUMNS, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )
    return lines.replace("\xa0", " ")


def _formula(opening: str, expression: Expr, setter: Typesetter, margin: str) -> str:
    lines = setter.text_lines(expression, COLUMNS - len(margin + opening))
    return margin + opening + f"\n{margin}    ".join(lines)


def _lines(blocks: Iterable[Block], margin: str = "") -> Iterator[str]:
    for block in blocks:
        match block:
            case kinds.Entry():
                yield from (*_lines(block.body), "")
            case kinds.Assertion():
                warning = f" ({block.warning.upper()})" if block.warning else ""
                yield from (
                    _wrapped(f"{block.id}: {_unbroken(block.title)}{warning}"),
                    "",
                    *_lines(block.body, "  "),
                    "",
                )
            case kinds.Evidence():
                yield from ("", block.name, *_lines(block.body, "  "), "")
            case kinds.Heading():
                yield from ("", prose(block.title), "=" * len(prose(block.title)), "")
            case kinds.Paragraph():
                yield _wrapped(_unbroken(block.prose), margin, margin)
            case kinds.Display():
                yield from (_formula("", f, block.setter, margin + "    ") + end for f, end in block.punctuated())
            case kinds.Chain():
                for line in block.lines:
                    inner = margin + "  " * (line.depth + 1)
                    yield _formula(line.opening and f"{line.opening.lower()} ", line.formula, block.setter, inner)
                    if line.reason:
                        yield _wrapped(f"[{_unbroken(line.reason)}]", inner + " " * 8, inner + " " * 9)
            case kinds.Table():
                cells = [[prose(cell) for cell in row] for row in (block.header, *block.rows)]
                yield indent("\n".join(aligned(cells)), margin + "    ")
            case kinds.Verbatim():
                yield from ("", indent(block.text, margin + "  "), "")
            case _:
                raise TypeError(f"a terminal cannot show a {type(block).__name__}")
