"""Headings, paragraphs and tables as Markdown, with formulas as Unicode text."""

import re
from collections.abc import Iterable, Sequence

from qvi_audit.render.documents import terminal
from qvi_audit.render.documents.blocks import Heading, Paragraph, Table
from qvi_audit.render.documents.prose import Style


def _escaped(words: str) -> str:
    return re.sub(r"[*_|<\[\\]", r"\\\g<0>", words)


def _code(words: str) -> str:
    return "`" + words.replace("|", r"\|") + "`"


def _mathematics(latex: str) -> str:
    """As code if Markdown would have to escape much of it."""
    text = terminal.prose.mathematics(latex)
    return _code(text) if " " in text else _escaped(text)


def _link(target: str, words: str | None) -> str:
    """To a file, or to nothing."""
    return f"[{words}]({target})" if "/" in target else terminal.prose.link(target, words)


prose = Style(_escaped, _mathematics, _code, "**{}**".format, _link)


def render(blocks: Iterable[Heading | Paragraph | Table]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Heading | Paragraph | Table) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {prose(block.title)}"
        case Paragraph():
            return prose(block.prose)
    return "\n".join([_row(block.header), "|---" * len(block.header) + "|", *map(_row, block.rows)])


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(prose(cell).replace("\n", "<br>") for cell in cells) + " |"
