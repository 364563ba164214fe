"""Documents as LaTeX. A fragment needs only amsmath, amssymb, amsthm and booktabs."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from textwrap import fill

from numeric.inputs import printable
from qvi_audit.render.documents import blocks as kinds
from qvi_audit.render.documents import terminal, tex_displays
from qvi_audit.render.documents.blocks import Block, assertions
from qvi_audit.render.documents.prose import PAPER, SOURCE, Style, bare_id, printed_name
from qvi_audit.render.documents.tex_displays import environment
from qvi_engine.typeset import Formula
from qvi_engine.typeset.layout import text_width, width

ROOM = 33  # ems in a line of the article class, at any of its sizes

_MARGIN = 1.2  # ems by which a supposition indents its lines
_SMALL = 0.85  # the width of a reason, against that of normal text
_QED = r" \qedhere"
_NUMBERING = r"\ifdefined\theqviresult\else\newcounter{qviresult}\renewcommand{\theqviresult}{A\arabic{qviresult}}\fi"


@cache
def escaped(words: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9 .,;:'()/+=?-]*", words):
        return words
    from pylatexenc.latexencode import unicode_to_latex

    quoted = re.sub(r'"([^"]*)"', r"“\1”", re.sub(r"[\s\x00-\x1f\x7f]+", " ", words))
    return str(unicode_to_latex(quoted, unknown_char_policy="unihex", unknown_char_warning=False))


def _code(words: str) -> str:
    """From the typewriter font, which has every ASCII character in its place."""

    def symbol(match: re.Match[str]) -> str:
        return rf"\symbol{{{ord(match[0])}}}" if " " < match[0] <= "~" else f"U+{ord(match[0]):04X}"

    return r"\texttt{" + re.sub(r"[^A-Za-z0-9_ ./=,:-]", symbol, words).replace("_", r"\_") + "}"


def _comment(prose: str) -> str:
    text = " ".join(terminal.prose(prose).split()).replace("^^", "^ ^")  # TeX reads ^^M as the end of a line
    return fill(printable(text), 120, initial_indent="% ", subsequent_indent="% ", break_on_hyphens=False)


def _wrapping(cell: str) -> str:
    """A cell of a table, in which an id may break at its hyphens."""
    return r"\raggedright " + re.sub(r"\\texttt\{[^{}]*", lambda code: code[0].replace("-", r"-\allowbreak "), cell)


def standalone(body: str, room: float) -> str:
    preamble = [
        r"\documentclass{article}",
        r"\usepackage{amsmath,amssymb,amsthm,booktabs}",
        rf"\setlength{{\textwidth}}{{{room:g}em}}",
        r"\setlength{\oddsidemargin}{\dimexpr(\paperwidth-\textwidth)/2-1in\relax}",
        r"\addtolength{\topmargin}{-0.6in}\addtolength{\textheight}{1.2in}",
    ]
    return "\n".join([*preamble, environment("document", body)])


def _declarations(body: str) -> list[str]:
    """Of the environments that it uses, unless the document into which it is pasted has its own."""
    nouns = [noun for noun in ("Definition", "Fact", "Claim") if rf"\begin{{qvi{noun.lower()}}}" in body]
    declared = [rf"\ifdefined\qvi{n.lower()}\else\newtheorem{{qvi{n.lower()}}}[qviresult]{{{n}}}\fi" for n in nouns]
    return [_NUMBERING, *declared] if nouns else []


class TexWriter:
    """Writes one document, and refers by label only to what that holds.

    `elsewhere` gives prose for any other claim, and `label` turns an id into its label. A `note` may use more packages,
    and prints its asides. Only a document with a bibliography `cites`.
    """

    def __init__(
        self,
        blocks: Sequence[Block],
        room: float = ROOM,
        note: bool = False,
        elsewhere: Callable[[str], str] = "`{}`".format,
        label: Callable[[str], str] = str,
        cites: bool = True,
    ) -> None:
        self.blocks, self.room, self.note, self._cites = blocks, room, note, cites
        self._results, self._elsewhere, self._label = assertions(blocks), elsewhere, label
        self.prose = Style(
            escaped,
            lambda latex: tex_displays.running(latex, self.room, escaped),
            _code,
            lambda words: rf"\textbf{{{escaped(words)}}}",
            self._link,
        )

    def render(self) -> str:
        body = self._joined(self.blocks)
        if any(isinstance(block, kinds.Entry) for block in self.blocks):  # formulas leave few places to end a line
            body = environment("sloppypar", body, r"\emergencystretch=8em \relpenalty=2000 \binoppenalty=3000 ")
        return "\n".join([*_declarations(body), body])

    def _reference(self, identifier: str) -> str:
        return "qvi:" + re.sub(r"[^A-Za-z0-9.:-]", lambda odd: f"+{ord(odd[0])}", self._label(identifier))

    def _link(self, target: str, words: str | None) -> str:
        if target.startswith(SOURCE) and not self._cites:
            return words or "the paper"
        if target.startswith(SOURCE):
            return rf"{{\cite[{{{words}}}]{{{_key(target)}}}}}" if words else rf"\cite{{{_key(target)}}}"
        if target not in self._results:
            return words or self.prose(self._outside(target))
        label = self._reference(target)
        if words is None:
            return rf"{self._results[target].noun}~\ref{{{label}}}"
        return words

    def _outside(self, target: str) -> str:
        name = printed_name(bare_id(target))
        return f"[[{PAPER}|{name}]]" if name else self._elsewhere(bare_id(target))

    def _joined(self, blocks: Iterable[Block]) -> str:
        """A sentence runs on through its displays, and a comment leaves no gap."""
        output, running = "", False
        for block in blocks:
            comment = isinstance(block, kinds.Aside) and not self.note
            attached = comment or isinstance(block, kinds.Display | kinds.Alignment)
            starts_anew = isinstance(block, kinds.Paragraph) and block.prose.startswith("**")
            output += ("\n" if attached or (running and not starts_anew) else "\n\n") + self._block(block)
            running = isinstance(block, kinds.Display | kinds.Alignment | kinds.Indented | kinds.Table)
        return output.lstrip("\n")

    def _block(self, block: Block) -> str:
        match block:
            case kinds.Entry():
                return self._joined(block.body)
            case kinds.Assertion():
                return self._assertion(block)
            case kinds.Justification():
                return self._justification(block)
            case kinds.Indented():
                self.room -= _MARGIN
                body = self._joined(block.body)
                self.room += _MARGIN
                return environment("list", rf"\item\relax {body}", rf"{{}}{{\leftmargin={_MARGIN}em \topsep=2pt}}")
            case kinds.Heading():
                opening = "\\clearpage\n" if block.appendix else ""
                command = "section" if block.level == 1 else "subsection"
                return rf"{opening}\{command}{{{self.prose(block.title)}}}\label{{{self._reference(block.label)}}}"
            case kinds.Aside() if not self.note:
                return _comment(block.prose)
            case kinds.Aside() | kinds.Paragraph(minor=True):
                return rf"{{\footnotesize\raggedright\noindent {self.prose(block.prose)}\par}}"
            case kinds.Paragraph():
                return self.prose(block.prose)
            case kinds.Bullets():
                items = "\n".join(rf"\item\relax {self.prose(item)}" for item in block.items)
                return environment("itemize", items, r"\raggedright\setlength{\parskip}{0pt}\setlength{\itemsep}{1pt}")
            case kinds.Sketch():
                lines = (rf"{{\leftskip={depth + 1}em\noindent {self.prose(line)}\par}}" for depth, line in block.lines)
                return "\n".join(lines)
            case kinds.Verbatim():
                return _comment(block.text)
            case kinds.Display():
                return tex_displays.display(block, self.room)
            case kinds.Alignment():
                return tex_displays.alignment(block, self.room, self._reason)
            case kinds.Table():
                return self._table(block)
            case kinds.Figure():
                picture = rf"\centering\includegraphics[width=\linewidth]{{{block.name}.pdf}}"
                return environment("figure", f"{picture}\n{self._caption(block.caption, block.name)}", "[H]")
            case kinds.References():
                works = (rf"\bibitem{{{_key(key)}}} {self.prose(source)}" for key, source in block.sources.items())
                return environment("thebibliography", "\n".join([r"\raggedright", *works]), "{9}")

    def _assertion(self, block: kinds.Assertion) -> str:
        heading = "; ".join(filter(None, [block.title, block.origin]))
        heading = self.prose(f"**{block.warning}**: {heading}" if block.warning else heading)
        body = self._joined(block.body)
        label = r"\upshape" if block.noun == "Definition" else rf"\label{{{self._reference(block.id)}}}"
        return environment(f"qvi{block.noun.lower()}", body, f"[{{{heading}}}]{label}")

    def _justification(self, block: kinds.Justification) -> str:
        *most, last = block.body
        if isinstance(last, kinds.Display):
            body = f"{self._joined(most)}\n{tex_displays.display(last, self.room - 1, _QED)}"
        elif isinstance(last, kinds.Alignment):
            body = f"{self._joined(most)}\n{tex_displays.alignment(last, self.room, self._reason, _QED)}"
        else:
            body = self._joined(block.body)
        return environment("proof", body, rf"[{block.name}]\allowdisplaybreaks")

    def _reason(self, prose: str) -> tuple[str, float]:
        room = self.room - 6
        measured = Style(str, lambda latex: "n" * round(2 * width(Formula.of(latex).slashed)), str, str, self._spelled)
        written = rf"\footnotesize {self.prose(prose)}"
        if (size := _SMALL * text_width(measured(prose))) > room:
            return rf"\parbox[t]{{{room:g}em}}{{\raggedleft{written}\strut}}", room
        return f"{{{written}}}", size

    def _spelled(self, target: str, words: str | None) -> str:
        """About as long as the link will be."""
        return words or ("Claim A10" if target in self._results else self._outside(target))

    def _caption(self, caption: str, label: str) -> str:
        return rf"\caption{{{self.prose(caption)}}}\label{{qvi:{label}}}"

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
            return "{\\small\n" + environment("longtable", "\n".join(lines), columns) + "}"
        tabular = environment("tabular", "\n".join([*head, *rows]), columns)
        if table.caption:
            return environment(
                "table",
                f"\\centering\n{caption}\n\\smallskip\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n{tabular}",
            )
        return environment("center", f"\\small\n{tabular}")


def _key(target: str) -> str:
    return target.removeprefix(SOURCE)
