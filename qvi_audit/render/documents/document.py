"""Blocks that show themselves in a terminal and in a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from qvi_audit.render.documents import terminal, tex, web
from qvi_audit.render.documents.blocks import Assertion, Block, Entry, Justification, Paragraph


@dataclass(frozen=True, repr=False)
class Document:
    blocks: Sequence[Block]

    def __repr__(self) -> str:
        return terminal.render(self.blocks)

    def _repr_html_(self) -> str:
        return web.fragment(self.blocks)

    def _repr_latex_(self) -> str:
        """For a notebook's export to PDF, whose preamble has no theorem environments."""
        return tex.TexWriter(list(_unwrapped(self.blocks)), cites=False).render()


def _unwrapped(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Assertion):
            name = f"`{block.id}`" if block.id else f"**{block.noun}**"
            yield Paragraph(f"{name}: {block.title}{block.warning and f' (**{block.warning}**)'}.")
        elif isinstance(block, Justification):
            yield Paragraph(f"**{block.name}.**")
        yield from _unwrapped(block.body) if isinstance(block, Assertion | Justification | Entry) else [block]
