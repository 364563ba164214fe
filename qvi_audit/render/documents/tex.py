"""Documents as LaTeX. A fragment needs only amsmath, amssymb, amsthm and booktabs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import inf

from pylatexenc.latexencode import unicode_to_latex

from qvi_audit.render.documents import blocks as kinds
from qvi_audit.render.documents.blocks import SOURCE, Block, targets
from qvi_audit.render.documents.prose import Style, printed_name
from qvi_engine.typeset.lines import INDENT, sized, width

ROOM = 33  # ems in a line of the article class, at any of its sizes

_DECLARATION = r"\ifdefined\qviclaim\else\newtheorem{qviclaim}{Claim}\fi" + "\n"
_SMALL = 0.85  # the width of a reason, against that of normal text


def escaped(words: str) -> str:
    quoted = re.sub(r'"([^"]*)"', r"“\1”", words)
    return str(unicode_to_latex(quoted, unknown_char_policy="unihex", unknown_char_warning=False))


def _code(words: str) -> str:
    """From the typewriter font, which has every ASCII character in its place."""
    symbols = re.sub(r"[^\w ./=,:-]", lambda match: rf"\symbol{{{ord(match[0])}}}", words)
    return r"\texttt{" + symbols.replace("_", r"\_") + "}"


def _wrapping(cell: str) -> str:
    """A cell of a table, in which an id may break at its hyphens."""
    return r"\raggedright " + re.sub(r"\\texttt\{[^{}]*", lambda code: code[0].replace("-", r"-\allowbreak "), cell)


def _environment(name: str, body: str, options: str = "") -> str:
    return f"\\begin{{{name}}}{options}\n{body}\n\\end{{{name}}}"


def standalone(body: str, room: float) -> str:
    preamble = [
        r"\documentclass{article}",
        r"\usepackage{amsmath,amssymb,amsthm,booktabs}",
        rf"\setlength{{\textwidth}}{{{room:g}em}}",
        r"\setlength{\oddsidemargin}{\dimexpr(\paperwidth-\textwidth)/2-1in\relax}",
    ]
    return "\n".join([*preamble, _environment("document", body)])


class Writer:
    """Writes one document, and refers by label only to what that holds. A `note` may use more packages."""

    def __init__(self, blocks: Sequence[Block], room: float = ROOM, note: bool = False) -> None:
        self.blocks, self.room, self.note, self.targets = blocks, room, note, targets(blocks)
        self.prose = Style(
            escaped,
            lambda latex: f"${sized(latex, display=False)}$",
            _code,
            lambda words: rf"\textbf{{{escaped(words)}}}",
            self._link,
        )

    def render(self) -> str:
        body = self._joined(self.blocks)
        return _DECLARATION + body if r"\begin{qviclaim}" in body else body

    def _link(self, target: str, words: str | None) -> str:
        if target not in self.targets:
            return words or _code(target)
        if target.startswith(SOURCE):
            return rf"\cite{{{target}}}"
        if words is None:
            return rf"Claim~\ref{{qvi:{target}}}"
        return rf"\hyperref[qvi:{target}]{{{words}}}" if self.note else words

    def _joined(self, blocks: Iterable[Block]) -> str:
        """A sentence runs on through its displays."""
        output, running = "", False
        for block in blocks:
            displayed = isinstance(block, kinds.Display | kinds.Chain)
            output += ("\n" if running or displayed else "\n\n") + self._block(block)
            running = displayed
        return output.lstrip("\n")

    def _block(self, block: Block) -> str:
        match block:
            case kinds.Entry():
                return _environment("sloppypar", self._joined(block.body))
            case kinds.Assertion():
                name, warning = printed_name(block.id), block.warning and rf"; \textbf{{{block.warning}}}"
                head = f"[{{{name + ': ' if name else ''}{self.prose(block.title)}{warning}}}]\\label{{qvi:{block.id}}}"
                return _environment("qviclaim", self._joined(block.body), head)
            case kinds.Evidence():
                return _environment("proof", self._joined(block.body), rf"[{block.name}]\allowdisplaybreaks")
            case kinds.Heading():
                command = "\\clearpage\\appendix\n" * block.appendix + rf"\{'sub' * (block.level - 1)}section"
                return rf"{command}{{{self.prose(block.title)}}}\label{{qvi:{block.label}}}"
            case kinds.Paragraph(minor=True):
                return rf"{{\footnotesize\raggedright\noindent {self.prose(block.prose)}\par}}"
            case kinds.Paragraph():
                return self.prose(block.prose)
            case kinds.Bullets():
                return _environment(
                    "itemize",
                    "\n".join(rf"\item\relax {self.prose(item)}" for item in block.items),
                    r"\setlength{\parskip}{0pt}",
                )
            case kinds.Verbatim():
                return rf"{{\footnotesize\raggedright\noindent {escaped(block.text.splitlines()[0])}\par}}"
            case kinds.Display():
                return self._display(block)
            case kinds.Chain():
                return _environment("align*", " \\\\\n".join(self._rows(block)))
            case kinds.Table():
                return self._table(block)
            case kinds.Figure():
                picture = rf"\centering\includegraphics[width=\linewidth]{{{block.name}.pdf}}"
                return _environment("figure", f"{picture}\n{self._caption(block.caption, block.name)}", "[H]")
            case kinds.References():
                items = (rf"\bibitem{{{key}}} {self.prose(source)}" for key, source in block.sources.items())
                return _environment("thebibliography", "\n".join([r"\raggedright", *items]), "{9}")

    def _caption(self, caption: str, label: str) -> str:
        return rf"\caption{{{self.prose(caption)}}}\label{{qvi:{label}}}"

    def _display(self, display: kinds.Display) -> str:
        formulas: list[str] = []
        used = inf  # of the last row, which short formulas share
        for formula, ending in display.punctuated():
            first, *rest = display.setter.lines(formula, self.room - 0.5)
            whole = "\\\\\n&\\qquad ".join([first, *rest]) + ending
            size = inf if rest else width(whole)
            if used + INDENT + size < self.room:
                formulas[-1] += rf" \qquad {whole}"
                used += INDENT + size
            else:
                formulas.append(_environment("aligned", f"&{whole}") if rest else whole)
                used = size
        return _environment("gather*", " \\\\\n".join(formulas)) if len(formulas) > 1 else f"\\[\n{formulas[0]}\n\\]"

    def _rows(self, chain: kinds.Chain) -> Iterator[str]:
        """A reason stands at the right of its line if there is room, and else under it."""
        for line in chain.lines:
            margin = r"\quad " * line.depth
            opening = rf"\text{{{line.opening.lower()} }}" if line.opening else ""
            room = self.room - line.depth - 1
            first, *rest = chain.setter.lines(line.formula, room - width(opening))
            first = re.sub("^-", "{-}", first)
            rows = [f"&{margin}{opening}{first}", *(rf"&{margin}\qquad {more}" for more in rest)]
            if line.reason:
                used = width(rest[-1]) + INDENT if rest else width(opening + first)
                reason, size = rf"\footnotesize {self.prose(line.reason)}", _SMALL * _prose_width(line.reason)
                if size > room - INDENT:
                    rows.append(rf"&{margin}\qquad\parbox{{{room - 3:g}em}}{{\raggedright{reason}}}")
                else:
                    rows += ["&"] * (used + size + INDENT > room)
                    rows[-1] += rf" \tag*{{{reason}}}"
            yield " \\\\*\n".join(rows)

    def _table(self, table: kinds.Table) -> str:
        shares = table.shares or [0] * len(table.header)
        columns = "{@{}" + "".join(rf"p{{{share}\linewidth}}" if share else "l" for share in shares) + "@{}}"

        def row(cells: Sequence[str]) -> str:
            written = (
                (_wrapping if share else str)(self.prose(cell)) for cell, share in zip(cells, shares, strict=True)
            )
            return " & ".join(written) + (r" \tabularnewline" if shares[-1] else r" \\")

        head, rows = [r"\toprule", row(table.header), r"\midrule"], [*map(row, table.rows), r"\bottomrule"]
        caption = self._caption(table.caption, table.label)
        if table.caption and self.note:
            lines = [caption + r" \\", *head, r"\endfirsthead", *head, r"\endhead", *rows]
            return "{\\small\n" + _environment("longtable", "\n".join(lines), columns) + "}"
        tabular = _environment("tabular", "\n".join([*head, *rows]), columns)
        if table.caption:
            return _environment(
                "table",
                f"\\centering\n{caption}\n\\smallskip\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n{tabular}",
            )
        return _environment("center", f"\\small\n{tabular}")


def _prose_width(prose: str) -> float:
    return sum(width(piece) if place % 2 else 0.5 * len(piece) for place, piece in enumerate(prose.split("$")))
