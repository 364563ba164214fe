"""Blocks that show themselves in a terminal and in a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from qvi_audit.render.documents import terminal, tex, web
from qvi_audit.render.documents.blocks import Assertion, Block, Entry, Evidence, Paragraph


@dataclass(frozen=True, repr=False)
class Document:
    blocks: Sequence[Block]

    def __repr__(self) -> str:
        return terminal.render(self.blocks)

    def _repr_html_(self) -> str:
        return web.fragment(self.blocks)

    def _repr_latex_(self) -> str:
        """For a notebook's export to PDF, whose preamble has no theorem environments."""
        return tex.Writer(list(_unwrapped(self.blocks))).render()


def _unwrapped(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Assertion):
            yield Paragraph(f"`{block.id}`: {block.title}{block.warning and f' (**{block.warning}**)'}.")
        elif isinstance(block, Evidence):
            yield Paragraph(f"**{block.name}.**")
        yield from _unwrapped(block.body) if isinstance(block, Assertion | Evidence | Entry) else [block]
