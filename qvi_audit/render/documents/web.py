"""Documents as HTML, with their mathematics in MathML."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files

from qvi_audit.render.documents import blocks as kinds
from qvi_audit.render.documents.blocks import FACT, SOURCE, Block, targets
from qvi_audit.render.documents.prose import Style, printed_name
from qvi_engine.statements.notation import Expr
from qvi_engine.typeset import Typesetter
from qvi_engine.typeset.lines import broken
from qvi_engine.typeset.markup import mathml

WIDEST = 44  # ems in a line of a wide window
PIECE = 19  # ems. A formula is cut into pieces that fit a phone; a wider window sets them side by side.


def void(name: str, **attributes: str) -> str:
    """An opening tag. A trailing underscore is dropped from an attribute's name."""
    written = "".join(f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{written}>"


def tag(name: str, content: str, **attributes: str) -> str:
    """`content` is HTML already."""
    return f"{void(name, **attributes)}{content}</{name}>"


def formula(expression: Expr, setter: Typesetter, ending: str = "") -> str:
    *most, last = setter.lines(expression, WIDEST)
    lines = []
    for row, line in enumerate([*most, last + ending]):
        pieces = enumerate(broken(line, PIECE, indent=0))
        lines.append("<wbr>".join(mathml("{}" * bool(row + place) + piece, display=True) for place, piece in pieces))
    return "<br>".join(lines)


def resource(name: str, package: str = "qvi_audit.render.documents") -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")


def fragment(blocks: Sequence[Block]) -> str:
    """With its own styles, for a notebook."""
    return tag("div", tag("style", resource("entries.css")) + Writer(blocks).render(), class_="qvi")


class Writer:
    """Writes one page, and links only to what that holds. `pictures` has the HTML of each figure."""

    def __init__(self, blocks: Sequence[Block], pictures: Mapping[str, str] | None = None) -> None:
        self.blocks, self.pictures, self.targets = blocks, pictures or {}, targets(blocks)
        self.sources = [key for block in blocks if isinstance(block, kinds.References) for key in block.sources]
        self.prose = Style(
            escape,
            mathml,
            lambda words: tag("code", escape(words)),
            lambda words: tag("strong", escape(words), class_="is-" + words.lower().split()[0]),
            self._link,
        )

    def render(self) -> str:
        return self._joined(self.blocks)

    def _link(self, target: str, words: str | None) -> str:
        shown = f"[{self.sources.index(target) + 1}]" if target.startswith(SOURCE) else words or tag("code", target)
        return tag("a", shown, href=f"#{target}") if target in self.targets else shown

    def _joined(self, blocks: Iterable[Block]) -> str:
        return "\n".join(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        match block:
            case kinds.Entry():
                return tag("section", self._joined(block.body), id=block.id, class_=f"entry {block.status}")
            case kinds.Assertion():
                name = "" if block.id.startswith(FACT) else f"{printed_name(block.id) or tag('code', block.id)}: "
                warning = block.warning and " " + tag("span", block.warning, class_="warning")
                heading = tag("h4", name + self.prose(block.title) + warning)
                return heading + tag("div", self._joined(block.body), class_="statement")
            case kinds.Evidence():
                opened = {} if block.name == "Proof" else {"open": ""}
                return tag("details", tag("summary", block.name) + self._joined(block.body), **opened)
            case kinds.Heading():
                return tag(f"h{block.level + 1}", self.prose(block.title), id=block.label)
            case kinds.Paragraph():
                return tag("p", self.prose(block.prose), **({"class_": "minor"} if block.minor else {}))
            case kinds.Bullets():
                return tag("ul", "\n".join(tag("li", self.prose(item)) for item in block.items))
            case kinds.Verbatim():
                return tag("pre", escape(block.text))
            case kinds.Display():
                formulas = (formula(expression, block.setter, ending) for expression, ending in block.punctuated())
                return "\n".join(tag("div", written, class_="display") for written in formulas)
            case kinds.Chain():
                return tag("ol", "\n".join(self._line(line, block.setter) for line in block.lines), class_="chain")
            case kinds.Table():
                rows = [self._row(block.header, "th"), *(self._row(row, "td") for row in block.rows)]
                caption = block.caption and tag("p", self.prose(block.caption), class_="minor")
                return tag("div", tag("table", "\n".join(rows)), class_=f"wide {block.label}".strip()) + caption
            case kinds.Figure():
                caption = tag("figcaption", self.prose(block.caption))
                return tag("figure", tag("div", self.pictures[block.name], class_="wide") + caption)
            case kinds.References():
                items = (tag("li", self.prose(source), id=key) for key, source in block.sources.items())
                return tag("h2", "References", id="references") + tag("ol", "\n".join(items))

    def _line(self, line: kinds.Line, setter: Typesetter) -> str:
        step = tag("div", f"{line.opening.lower()} {formula(line.formula, setter)}", class_="step")
        reason = tag("div", self.prose(line.reason), class_="reason") if line.reason else ""
        return tag("li", step + reason, style=f"margin-left:{line.depth * 0.8:g}em")

    def _row(self, cells: Sequence[str], kind: str) -> str:
        return tag("tr", "".join(tag(kind, self.prose(cell)) for cell in cells))
