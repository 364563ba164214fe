"""The note: findings, errata and sharper theorems for the paper's authors, and then every proof."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from string import Template

from qvi_audit.render.documents import tex
from qvi_audit.render.documents.blocks import Aside, Assertion, Block, Bullets, Entry, Heading, Paragraph, Table
from qvi_audit.render.documents.prose import listed, printed_name, sentence
from qvi_audit.render.documents.tex_displays import environment
from qvi_audit.render.exposition.articles import Article
from qvi_audit.reporting import axioms, summary
from qvi_audit.reporting.constants import Constants
from qvi_audit.reporting.contents import ASSETS, Contents, figures_on
from qvi_audit.reporting.plots import Plot
from qvi_audit.verdicts.verdict import Verdict
from qvi_engine.kernel.axioms import FACTS
from qvi_engine.typeset import latex

ROOM = 47  # ems in a line

_PAGE_OF = "page:"  # a link to this and an id gives the page on which the appendix has that result
_NUMBERING = (
    "Lemma 3, Theorem 1, (16) and Section 4.1 are always the paper's. All that the paper does not number is numbered "
    "here in one sequence, A1, A2 and so on, which the appendix continues."
)


def note(contents: Contents, constants: Constants, plots: Sequence[Plot]) -> str:
    body = NoteWriter(
        [*_Body(contents).blocks(constants), *_appendix(contents, constants, plots), summary.REFERENCES]
    ).render()
    template = Template((ASSETS / "note.tex").read_text(encoding="utf-8"))
    return template.substitute(title=tex.escaped(summary.TITLE), subtitle=summary.SUBTITLE, room=ROOM, body=body)


class _Columns(Bullets):
    """A list in small type, in two columns."""


class _Body:
    """It states the paper's theorems, its false lemmas with their repairs, and the main sharper results."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        sharper = contents.chosen(kind="sharper")
        main = {verdict.id for verdict in sharper if verdict.claim.main}
        improvements = [verdict for verdict in sharper if verdict.statement == "proved" and verdict.claim.replaces]
        corollaries = {verdict.id for verdict in improvements if main.intersection(verdict.uses)}
        self.sharper = [verdict for verdict in sharper if verdict.id in main | corollaries]
        self.limits = [verdict for verdict in sharper if verdict.statement == "refuted"]
        lemmas = [verdict for verdict in contents.errata if verdict.claim.main]
        repairs = [repair for lemma in lemmas for repair in summary.repairs(lemma, contents)]
        self.statements = {
            verdict.id: replace(contents.results[verdict.id].without_evidence(), remarks=())
            for verdict in (*contents.theorems, *lemmas, *repairs, *self.sharper)
        }
        self.article = Article(list(self.statements.values()))
        self._told: set[str] = set()

    def blocks(self, constants: Constants) -> Iterator[Block]:
        contents = self.contents
        yield Heading("Findings", "findings")
        yield from summary.findings(contents, constants.gain)
        yield Paragraph(f"**Numbering.** {_NUMBERING}")
        yield summary.errata_table(contents)

        yield Heading("The two theorems, as proved", "theorems")
        yield from _compact(self.article.notation())
        for theorem in contents.theorems:
            yield from self._stated(theorem)
            yield Paragraph(self._reading(theorem) + _proof_of(theorem))

        yield Heading("Errata", "errata")
        for verdict in contents.errata:
            yield from self._erratum(verdict)

        yield Heading("Sharper theorems", "sharper")
        for section in contents.sections:
            yield from self._sharper_in(section)

        yield Heading("The constants", "constants")
        yield from constants.main
        yield Heading("What is trusted", "trusted")
        yield from summary.TRUSTED

    def _stated(self, verdict: Verdict) -> list[Block]:
        return self.article.entry(self.statements[verdict.id])

    def _reading(self, verdict: Verdict) -> str:
        """Without the sentences that an earlier result had: the lower bounds share their account of an algorithm."""
        sentences = [sentence(words) for words in verdict.claim.reading.split(". ") if words]
        new = [words for words in sentences if words not in self._told or verdict.statement == "refuted"]
        self._told.update(sentences)
        return f"**Reading.** {' '.join(new)} " if new and verdict.claim.kind == "printed" else " ".join([*new, ""])

    def _erratum(self, verdict: Verdict) -> Iterator[Block]:
        """A numbered lemma is stated, with its repair. A step is only named, and the appendix states it."""
        claim = verdict.claim
        repairs = summary.repairs(verdict, self.contents)
        explained = f"{summary.credited(claim.finding)} {self._reading(verdict)}"
        yield Heading(claim.place, f"erratum-{claim.id}", level=2)
        if not claim.main:
            yield Paragraph(f"[[{claim.id}]] (“{claim.title}”) is **false**. {explained}")
            instead = listed(f"[[{repair.id}]], [[{_PAGE_OF}{repair.id}]]" for repair in repairs)
            yield Paragraph(f"{_counterexample(verdict)} **Repair.** {instead}.")
            return
        yield from (*self._stated(verdict), Paragraph(explained), Paragraph(_counterexample(verdict)))
        for repair in repairs:
            yield from self._stated(repair)
            remarks = f"{repair.claim.finding} {self._reading(repair)}{_proof_of(repair)}"
            yield Paragraph(f"This repairs [[{claim.id}]]. {remarks}")

    def _sharper_in(self, section: str) -> Iterator[Block]:
        for verdict in self.sharper:
            if verdict.claim.section == section:
                yield from self._stated(verdict)
                yield Paragraph(f"{verdict.claim.finding} {self._reading(verdict)}{_proof_of(verdict)}")
        for verdict in self.limits:
            if verdict.claim.section == section:
                where = f"([[{verdict.id}]], [[{_PAGE_OF}{verdict.id}]])"
                yield Paragraph(f"**A limit.** {verdict.claim.title} is **false** {where}. {verdict.claim.finding}")


def _compact(notation: Iterable[Block]) -> Iterator[Block]:
    for block in notation:
        if isinstance(block, Paragraph):
            yield replace(block, minor=True)
        else:
            yield _Columns(block.items) if isinstance(block, Bullets) else block


def _proof_of(verdict: Verdict) -> str:
    return f"The proof is on [[{_PAGE_OF}{verdict.id}]]."


def _counterexample(verdict: Verdict) -> str:
    """The point, and for a numbered lemma the story. The appendix has the value of each side."""
    if verdict.refutation is None:
        return ""
    values = [f"${latex(name)} = {latex(value, False)}$" for name, value in verdict.refutation.point.items()]
    story = sentence(verdict.refutation.witness.story) if verdict.claim.main else ""
    return f"**Counterexample** ([[{_PAGE_OF}{verdict.id}]]). Take {listed(values)}. {story}"


def _appendix(contents: Contents, constants: Constants, plots: Sequence[Plot]) -> Iterator[Block]:
    yield Heading("Appendix: every verdict and proof", "appendix", appendix=True)
    yield Paragraph(
        "Each result follows all that it rests on, down to [[axioms|the textbook facts]] at the end. Routine algebra "
        "is checked, but not printed. A result of the note is stated again under the same number."
    )
    yield _verdicts(contents)
    yield from _compact(contents.notation)
    sections = iter(contents.sections)  # the results come in their order, and each ends with one of its claims
    to_come: set[str] = set()
    for identifier, entry in contents.entries.items():
        if not to_come:
            section = next(sections)
            to_come = {verdict.id for verdict in contents.chosen(section=section)}
            yield Heading(f"Proofs for the {section}", f"proofs-{section}")
        to_come.discard(identifier)
        yield from contents.definitions[identifier]
        yield replace(entry, body=[*entry.body, Aside(f"In qvi-audit: `{identifier}`.")])
        yield from figures_on(identifier, plots)
    yield Heading("The bounds and the measured error", "measured")
    yield from figures_on("measured", plots)
    yield Heading("More on the constants", "other-constants")
    yield from figures_on("constants", plots)
    yield from constants.others
    yield Heading("The textbook facts", "axioms")
    yield from axioms.LEGEND
    for name, fact in FACTS.items():
        yield Heading(f"`{name}`", f"axiom-{name}", level=2)
        yield Aside(f"{fact.summary} Source: {summary.credited(fact.source)}.")
        yield from axioms.stated(name)


def _verdicts(contents: Contents) -> Table:
    rows = [
        [f"[[{one.id}]]", one.title, f"**{one.statement}**", one.printed_proof or "", f"[[{_PAGE_OF}{one.id}|p.]]"]
        for one in contents.verdicts.values()
    ]
    header = ["result", "says", "verdict", "printed proof", ""]
    caption = "Every claim. Those with no verdict on a printed proof are not the paper's."
    return Table(header, rows, [0, 0.5, 0, 0, 0], caption, "verdicts-table")


class NoteWriter(tex.TexWriter):
    """Each result has one name: the paper's number if it has one, and else the next of the note's."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        super().__init__(blocks, ROOM, note=True)
        self._headings = {block.label for block in blocks if isinstance(block, Heading)}
        self._names: dict[str, str] = {}
        self._statements_to_come = Counter[str]()
        numbered = 0
        for assertion in _assertions(blocks):
            key = assertion.id or assertion.title
            self._statements_to_come[key] += 1
            if key not in self._names:
                numbered += not printed_name(key)
                self._names[key] = printed_name(key) or f"{assertion.noun} A{numbered}"
        self._labelled: set[str] = set()

    def render(self) -> str:
        return self._joined(self.blocks)

    def _link(self, target: str, words: str | None) -> str:
        if target.startswith(_PAGE_OF):
            number = rf"\pageref{{{self._reference(target)}}}"
            return f"{words or 'page'}~{number}"
        if target in self._names or target in self._headings:
            return rf"\hyperref[{self._reference(target)}]{{{words or self._names[target].replace(' ', '~')}}}"
        return super()._link(target, words)

    def _block(self, block: Block) -> str:
        if isinstance(block, _Columns):
            return environment("glossarylist", "\n".join(rf"\item\relax {self.prose(item)}" for item in block.items))
        return super()._block(block)

    def _assertion(self, block: Assertion) -> str:
        """Links lead to its first statement, and page numbers to its last, which has the proof."""
        key = block.id or block.title
        self._statements_to_come[key] -= 1
        labels = [] if key in self._labelled else [block.id]
        labels += [] if self._statements_to_come[key] else [_PAGE_OF + block.id]
        self._labelled.add(key)
        unnumbered_in_paper = block.origin if not printed_name(key) and not block.origin.startswith("cf.") else ""
        heading = "; ".join(filter(None, [block.warning and f"**{block.warning}**", block.title, unnumbered_in_paper]))
        anchors = "".join(rf"\label{{{self._reference(label)}}}" for label in labels) if block.id else r"\upshape"
        return environment(
            "result", self._joined(block.body), f"{{{self._names[key]}}}{{{self.prose(heading)}}}{anchors}"
        )


def _assertions(blocks: Iterable[Block]) -> Iterator[Assertion]:
    for block in blocks:
        if isinstance(block, Entry):
            yield from _assertions(block.body)
        elif isinstance(block, Assertion):
            yield block
