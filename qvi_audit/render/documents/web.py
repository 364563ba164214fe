"""Documents as HTML, with their mathematics in MathML."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files

from qvi_audit.render.documents import blocks as kinds
from qvi_audit.render.documents.blocks import Block
from qvi_audit.render.documents.prose import PAPER, SOURCE, Style, bare_id, printed_name
from qvi_engine.typeset import Formula, to_mathml
from qvi_engine.typeset.layout import broken, sized
from qvi_engine.typeset.parsing import parse
from qvi_engine.typeset.tree import EMPTY

WIDEST = 44  # ems in a line of a wide window
PIECE = 19  # ems. A formula is cut into pieces that fit a phone; a wider window sets them side by side.

_PUNCTUATED = re.compile(r"<math>(?:[^<]|<(?!/math>))*+</math>[,.;:)]")


def void(name: str, **attributes: str) -> str:
    """An opening tag. A trailing underscore is dropped from an attribute's name."""
    written = "".join(f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{written}>"


def tag(name: str, content: str, **attributes: str) -> str:
    """`content` is HTML already."""
    return f"{void(name, **attributes)}{content}</{name}>"


def folded(summary: str, content: str, opened: bool = False) -> str:
    return tag("details", tag("summary", summary) + content, **({"open": ""} if opened else {}))


def displayed(formula: Formula, ending: str = "") -> str:
    *most, last = formula.lines(WIDEST)
    lines = []
    for number, line in enumerate([*most, last + parse(ending)]):
        first, *rest = broken(line, PIECE, indent=0)
        pieces = [(EMPTY, *first) if number else first, *((EMPTY, *piece) for piece in rest)]
        lines.append("<wbr>".join(to_mathml.write(piece, display=True) for piece in pieces))
    return "<br>".join(lines)


@cache
def running(latex: str) -> str:
    first, *rest = broken(sized(parse(latex), display=False), PIECE, indent=0)
    return "<wbr>".join(map(to_mathml.write, [first, *((EMPTY, *piece) for piece in rest)]))


def styles() -> str:
    return files(__package__).joinpath("entries.css").read_text(encoding="utf-8")


def fragment(blocks: Sequence[Block]) -> str:
    """With its own styles, for a notebook."""
    return tag("div", tag("style", styles()) + WebWriter(blocks).render(), class_="qvi")


class WebWriter:
    """Writes one page, and links only to what that holds. `pictures` has the HTML of each figure."""

    def __init__(self, blocks: Sequence[Block], pictures: Mapping[str, str] | None = None) -> None:
        self.blocks = blocks
        self.pictures = pictures or {}
        self.anchors = {block.id for block in blocks if isinstance(block, kinds.Entry)}
        self.anchors |= {block.label for block in blocks if isinstance(block, kinds.Heading)}
        self.sources = [key for block in blocks if isinstance(block, kinds.References) for key in block.sources]
        self._style = Style(
            escape,
            running,
            lambda words: tag("code", escape(words)),
            lambda words: tag("strong", escape(words), class_="is-" + words.lower().split()[0]),
            self._link,
        )

    def render(self) -> str:
        return self._joined(self.blocks)

    def prose(self, prose: str) -> str:
        """A browser would let a line start with the comma after a formula."""
        return _PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', self._style(prose))

    def _link(self, target: str, words: str | None) -> str:
        if target.startswith(SOURCE):
            if target not in self.sources:
                return f"the paper’s {words}" if words and target == PAPER else words or ""
            place = f", {words}" if words else ""
            return tag("a", f"[{self.sources.index(target) + 1}{place}]", href=f"#{target}")
        shown = words or printed_name(bare_id(target)) or tag("code", escape(bare_id(target)))
        return tag("a", shown, href=f"#{target}") if target in self.anchors else shown

    def _joined(self, blocks: Iterable[Block]) -> str:
        return "\n".join(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        match block:
            case kinds.Entry():
                return tag("section", self._joined(block.body), id=block.id, class_=f"entry {block.status}")
            case kinds.Assertion():
                return self._title(block) + tag("div", self._joined(block.body), class_="statement")
            case kinds.Justification():
                return folded(block.name, self._joined(block.body), opened=block.name != "Proof")
            case kinds.Heading():
                return tag(f"h{block.level + 1}", self.prose(block.title), id=block.label)
            case kinds.Paragraph():
                return tag("p", self.prose(block.prose), **({"class_": "minor"} if block.minor else {}))
            case kinds.Bullets():
                return tag("ul", "\n".join(tag("li", self.prose(item)) for item in block.items))
            case kinds.Sketch():
                return "\n".join(
                    tag("p", self.prose(line), style=f"margin-left:{depth}em") for depth, line in block.lines
                )
            case kinds.Verbatim():
                return tag("pre", escape(block.text))
            case kinds.Aside():
                return tag("p", self.prose(block.prose), class_="minor")
            case kinds.Indented():
                return tag("div", self._joined(block.body), class_="supposed")
            case kinds.Display():
                number = block.number and tag("span", block.number, class_="number")
                return tag(
                    "div", number + "<br>".join(displayed(*pair) for pair in block.punctuated()), class_="display"
                )
            case kinds.Alignment():
                return self._alignment(block)
            case kinds.Table():
                rows = [self._row(block.header, "th"), *(self._row(row, "td") for row in block.rows)]
                caption = block.caption and tag("p", self.prose(block.caption), class_="minor")
                return caption + tag("div", tag("table", "\n".join(rows)), class_=f"wide {block.label}".strip())
            case kinds.Figure():
                caption = tag("figcaption", self.prose(block.caption))
                return tag("figure", tag("div", self.pictures[block.name], class_="wide") + caption)
            case kinds.References():
                items = (tag("li", self.prose(source), id=key) for key, source in block.sources.items())
                return tag("ol", "\n".join(items))

    def _title(self, block: kinds.Assertion) -> str:
        name = printed_name(block.id) or (tag("code", escape(bare_id(block.id))) if block.id else block.noun)
        warning = block.warning and " " + tag("span", block.warning, class_="warning")
        bracketed = block.origin if SOURCE in block.origin else f"({block.origin})"
        origin = block.origin and " " + tag("span", self.prose(bracketed), class_="minor")
        return tag("h4", f"{name}: {self.prose(block.title)}{warning}{origin}")

    def _alignment(self, chain: kinds.Alignment) -> str:
        items = [self._step(displayed(chain.start), chain.number)]
        for place, row in enumerate(chain.rows, start=1):
            items.append(
                self._step(displayed(row.formula, chain.ending if place == len(chain.rows) else ""), row.reason)
            )
        return tag("ol", "\n".join(items), class_="chain")

    def _step(self, formula: str, reason: str) -> str:
        beside = reason and tag("div", self.prose(reason), class_="reason")
        return tag("li", tag("div", formula, class_="step") + beside)

    def _row(self, cells: Sequence[str], kind: str) -> str:
        return tag("tr", "".join(tag(kind, self.prose(cell)) for cell in cells))
