"""The page: one HTML file, with its figures, its font and the LaTeX of each result inside it."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from string import Template

from qvi_audit.render.documents import terminal, tex, web
from qvi_audit.render.documents.blocks import (
    Aside,
    Assertion,
    Block,
    Entry,
    Figure,
    Heading,
    Justification,
    Paragraph,
    Verbatim,
)
from qvi_audit.render.documents.overview import verdict_table
from qvi_audit.render.documents.prose import listed, printed_name
from qvi_audit.render.documents.web import folded, tag
from qvi_audit.render.exposition.articles import Article, Result
from qvi_audit.reporting import axioms, summary
from qvi_audit.reporting.constants import Constants
from qvi_audit.reporting.contents import ASSETS, Contents, figures_on
from qvi_audit.reporting.graph import NODES, graph, legend
from qvi_audit.reporting.notation import Notation
from qvi_audit.reporting.plots import Plot
from qvi_audit.results.writing import BIBLIOGRAPHY, titled
from qvi_engine.kernel.axioms import FACTS

_FOLDED_SECTIONS = ("verdicts", "other-constants")  # long tables
_GRAPH = (
    "Red arrows follow a failure through the printed proofs, and blue ones are the routes round it. Each amber result "
    "is proved without the failure, and directly where no blue arrow leads to it. Each box is a link."
)


def page(contents: Contents, constants: Constants, plots: Sequence[Plot], statements: dict[str, str]) -> str:
    """`statements` has the LaTeX of each result's statement."""
    blocks = list(_blocks(contents, constants, plots))
    writer = PageWriter(blocks, _pictures(contents, plots), statements)
    statuses = {entry.status for entry in contents.entries.values()}
    kinds = {status: words for status, words in NODES.items() if status in statuses}
    kinds |= {"fact": "general fact", "symbol": "notation", "axiom": "axiom"}
    font = _embedded("font/woff", (ASSETS / "math.woff").read_bytes())
    return Template(_asset("page.html")).substitute(
        title=summary.TITLE,
        subtitle=summary.SUBTITLE,
        styles=web.styles() + Template(_asset("page.css")).substitute(font=font),
        script=_asset("page.js"),
        menu="".join(_menu(blocks)),
        kinds="".join(tag("option", words, value=status) for status, words in kinds.items()),
        body=writer.render(),
    )


def _menu(blocks: Sequence[Block]) -> Iterator[str]:
    """The sections, and under them the results that the paper numbers."""
    for block in blocks:
        if isinstance(block, Heading) and block.level == 1:
            yield tag("a", block.title, href=f"#{block.label}")
        elif isinstance(block, Entry) and (name := printed_name(block.id)) and not name.startswith("Equation"):
            yield tag("a", name, href=f"#{block.id}", class_=f"numbered {block.status}")


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _embedded(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _pictures(contents: Contents, plots: Sequence[Plot]) -> dict[str, str]:
    pictures = {section: graph(contents.chosen(section=section)) for section in contents.sections}
    pictures["legend"] = legend(list(contents.verdicts.values()))
    for plot in plots:
        image = _embedded("image/svg+xml", plot.images["svg"])
        pictures[plot.name] = web.void("img", src=image, alt=terminal.prose(plot.caption))
    return pictures


def _blocks(contents: Contents, constants: Constants, plots: Sequence[Plot]) -> Iterator[Block]:
    notation = Notation(contents.glossary)

    def entries(identifiers: Iterable[str]) -> Iterator[Entry]:
        return (_linked(contents, identifier, notation, plots) for identifier in identifiers)

    yield Heading("Findings", "findings")
    yield from summary.findings(contents, constants.gain)
    yield Heading("Errata", "errata")
    yield summary.errata_table(contents)
    yield Heading("What rests on what", "graph")
    yield from (Paragraph(_GRAPH), Figure("legend", ""))
    yield from (Figure(section, f"The {section}.") for section in contents.sections)

    yield Heading("The constants", "constants")
    yield from figures_on("constants", plots)
    yield from constants.main
    yield Heading("The other constants", "other-constants", level=2)
    yield from constants.others
    yield Heading("Measured error", "measured")
    yield from figures_on("measured", plots)

    for section in contents.sections:
        yield Heading(f"The {section}", section.replace(" ", "-"))
        yield from entries(one.id for one in contents.chosen(section=section) if one.claim.kind != "sharper")
    yield Heading("Sharper theorems", "sharper")
    sharper = (verdict for section in contents.sections for verdict in contents.chosen(section=section, kind="sharper"))
    yield from entries(verdict.id for verdict in sharper)
    yield Heading("Every verdict", "verdicts")
    yield verdict_table(contents.verdicts.values())

    yield Heading("Notation", "notation")
    conventions = next(block for block in contents.notation if isinstance(block, Paragraph))
    yield Paragraph(conventions.prose.removeprefix("**Notation.** "))
    yield from notation.entries()
    yield Heading("General facts", "facts")
    yield Paragraph("The proofs above cite these. Each is proved from the axioms.")
    yield from entries(identifier for identifier in contents.entries if identifier not in contents.verdicts)
    yield Heading("What is trusted", "trusted")
    yield from summary.TRUSTED
    yield Heading("The axioms", "axioms")
    yield from axioms.LEGEND
    yield from _axioms(contents)
    yield from (Heading("References", "references"), summary.REFERENCES)


def _linked(contents: Contents, identifier: str, notation: Notation, plots: Sequence[Plot]) -> Entry:
    """A result's entry, with links to the symbols of its statement and its proof, and to its axioms."""
    result = contents.results[identifier]
    stated = [*result.statement.given, *result.statement.then]
    used = [f"[[axiom-{name}|`{name}`]]" for name in contents.axioms_of(identifier)]
    body: list[Block] = []
    for block in contents.entries[identifier].body:
        if isinstance(block, Assertion):
            body += [replace(block, body=[*notation.spelled_out(stated), *block.body]), *notation.links(stated)]
        elif isinstance(block, Justification):
            opening = notation.reminders(result.written, besides=stated)
            closing = [*notation.links(result.written, besides=stated), Aside(f"Axioms: {listed(used or ['none'])}.")]
            body.append(replace(block, body=[*opening, *block.body, *closing, *figures_on(identifier, plots)]))
        else:
            body.append(Paragraph(block.prose) if isinstance(block, Aside) else block)
    return Entry(identifier, result.status, body)


def _axioms(contents: Contents) -> Iterator[Entry]:
    uses = Counter(axiom for verdict in contents.verdicts.values() for axiom in verdict.axioms)
    for name, fact in FACTS.items():
        body: list[Block] = [
            Assertion("Fact", name, fact.summary, axioms.stated(name)),
            Aside(f"Source: {summary.credited(fact.source)}. Used in {uses[name]} of the verdicts."),
            Verbatim(axioms.source(name)),
        ]
        yield Entry(f"axiom-{name}", "axiom", body)


class PageWriter(web.WebWriter):
    """It gathers the blocks into sections, and gives each result its buttons."""

    def __init__(self, blocks: Sequence[Block], pictures: dict[str, str], statements: dict[str, str]) -> None:
        super().__init__(blocks, pictures)
        self._statements = statements

    def render(self) -> str:
        starts = [place for place, block in enumerate(self.blocks) if isinstance(block, Heading)]
        sections = []
        for start, end in zip(starts, [*starts[1:], len(self.blocks)], strict=True):
            heading, body = self.blocks[start], self._joined(self.blocks[start + 1 : end])
            if isinstance(heading, Heading) and heading.label in _FOLDED_SECTIONS:
                body = folded("Show the table", body)
            sections.append(tag("section", self._block(heading) + body))
        return "\n".join(sections)

    def _block(self, block: Block) -> str:
        match block:
            case Entry(body=[Assertion() as statement, *rest]) if block.id in self._statements:
                buttons = self._buttons(block)
                content = tag("div", self._joined(statement.body), class_="statement") + self._joined(rest) + buttons
                title = self._title(statement)
                content = folded(title, content) if block.status == "fact" else title + content
                return tag("section", content, id=block.id, class_=f"entry {block.status}")
            case Justification():
                return folded(block.name, tag("div", self._joined(block.body), class_="evidence"))
            case Verbatim():
                return folded("As the kernel's code has it", super()._block(block))
        return super()._block(block)

    def _buttons(self, entry: Entry) -> str:
        """Each is followed by the LaTeX that it copies."""
        hint = Aside(f"`qvi-audit latex {entry.id} --self-contained` adds all that this rests on.")
        parts = {"statement": self._statements[entry.id]}
        for block in entry.body:
            if isinstance(block, Justification):
                argument = [part for part in block.body if not isinstance(part, Aside | Figure)]
                parts[block.name.lower()] = _latex([replace(entry, body=[hint, replace(block, body=argument)])])
        buttons = (
            tag("button", f"Copy {part} as LaTeX", type="button") + tag("pre", escape(latex), hidden="")
            for part, latex in parts.items()
        )
        return tag("div", "".join(buttons), class_="copy")


def statements_in_latex(results: Iterable[Result]) -> dict[str, str]:
    """Each after the notation and the definitions that it needs, so that it can be pasted alone."""
    return {result.id: _latex(Article([result.without_evidence()]).blocks()) for result in results}


def _latex(blocks: Sequence[Block]) -> str:
    latex = tex.TexWriter(blocks, elsewhere=titled).render()
    return f"{tex.TexWriter([Aside(BIBLIOGRAPHY)]).render()}\n{latex}" if r"\cite" in latex else latex
