"""A verdict on an inequality, and the outline of its proof, typeset as text or LaTeX."""

from collections.abc import Callable, Sequence

from qvi_engine.kernel.terms import Term
from qvi_engine.provers.inequalities.explain import OutlineLine, sentence
from qvi_engine.provers.inequalities.reading.symbolic import expression
from qvi_engine.typeset import Formula, Typesetter
from qvi_engine.typeset.writers.tex import verbatim


def _typesetter(lines: Sequence[OutlineLine]) -> Callable[[Term], str]:
    formulas = {word: expression(word) for line in lines for word in line.words if isinstance(word, Term)}
    typeset = Typesetter(formulas.values())
    return lambda term: typeset(formulas[term])


def _escaped(words: str, template: str = "${}$") -> str:
    """Words stay words in LaTeX, whatever names they hold."""
    plain = frozenset(".,:()-+/'")
    return " ".join(
        word if all(c in plain or (c.isascii() and c.isalnum()) for c in word) else template.format(verbatim(word))
        for word in words.split()
    )


def as_text(verdict: str, summary: Sequence[OutlineLine], steps: Sequence[OutlineLine]) -> str:
    formula = _typesetter([*summary, *steps])

    def shown(lines: Sequence[OutlineLine]) -> list[str]:
        return [
            "  " * (line.depth + 1) + sentence(line.words, lambda term: Formula.of(formula(term)).text())
            for line in lines
        ]

    return "\n".join([verdict, *shown(summary), *(["Proof.", *shown(steps)] if steps else [])])


def as_latex(verdict: str, summary: Sequence[OutlineLine], steps: Sequence[OutlineLine]) -> str:
    formula = _typesetter([*summary, *steps])

    def shown(line: OutlineLine) -> str:
        return sentence(line.words, lambda term: f"${formula(term)}$", _escaped)

    paragraphs = [" ".join([rf"\noindent\textbf{{{verdict.title()}.}}", *map(shown, summary)])]
    if steps:
        paragraphs.append(r"\noindent\emph{Proof.}")
    paragraphs += [rf"{{\leftskip={line.depth + 1}em\noindent {shown(line)}\par}}" for line in steps]
    return "\n\n".join(paragraphs)


def as_formula(verdict: str, summary: Sequence[OutlineLine]) -> str:
    """One display, which is all that a notebook typesets."""
    formula = _typesetter(summary)

    def words(text: str) -> str:
        return r"\text{" + " " * (text[0] not in ".,:") + _escaped(text, r"}}{}\text{{") + " }"

    rows = [rf"\textbf{{{verdict}}}", *(sentence(line.words, formula, words) for line in summary)]
    return "$$\\begin{array}{l}" + r" \\ ".join(rows) + "\\end{array}$$"
