"""A verdict on an inequality, and the outline of its proof, as text or LaTeX."""

import re
from collections.abc import Sequence

from qvi_audit.render.documents import terminal, tex
from qvi_audit.render.documents.blocks import Block, Paragraph, Sketch
from qvi_audit.render.documents.prose import Style
from qvi_engine.kernel.terms import Term
from qvi_engine.provers.inequalities.explain import OutlineLine, sentence
from qvi_engine.provers.inequalities.reading.symbolic import expression
from qvi_engine.typeset import Typesetter
from qvi_engine.typeset.to_latex import verbatim


def _outlines(*parts: Sequence[OutlineLine]) -> list[Sketch]:
    """No two symbols in them print alike."""
    formulas = {
        word: expression(word) for part in parts for line in part for word in line.words if isinstance(word, Term)
    }
    setter = Typesetter(formulas.values())

    def prose(line: OutlineLine) -> str:
        return sentence(line.words, lambda term: f"${setter(formulas[term])}$", _unmarked)

    return [Sketch([(line.depth, prose(line)) for line in part]) for part in parts]


def _unmarked(words: str) -> str:
    """A word may be a user's name for a variable, and must not be read as markup."""
    return re.sub(r"\S*[^\w\s.,:;()+/'-]\S*|\S*_\S*", lambda word: f"${verbatim(word[0])}$", words)


def as_text(verdict: str, summary: Sequence[OutlineLine], steps: Sequence[OutlineLine]) -> str:
    told, proof = _outlines(summary, steps)
    blocks: list[Block] = [Paragraph(verdict), told]
    return terminal.render([*blocks, Paragraph("Proof."), proof] if steps else blocks)


def as_latex(verdict: str, summary: Sequence[OutlineLine], steps: Sequence[OutlineLine]) -> str:
    told, proof = _outlines(summary, steps)
    blocks: list[Block] = [Paragraph(" ".join([f"**{verdict.title()}.**", *(line for _, line in told.lines)]))]
    return tex.TexWriter([*blocks, Paragraph("**Proof.**"), proof] if steps else blocks).render()


def as_formula(verdict: str, summary: Sequence[OutlineLine]) -> str:
    """One display, which is all that a notebook typesets."""
    (told,) = _outlines(summary)
    in_a_display = Style(lambda words: words and rf"\text{{{words}}}", str, verbatim, verbatim, terminal.prose.link)
    rows = [rf"\textbf{{{verdict}}}", *(in_a_display(line) for _, line in told.lines)]
    return "$$\\begin{array}{l}" + r" \\ ".join(rows) + "\\end{array}$$"
