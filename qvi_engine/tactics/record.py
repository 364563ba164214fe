"""What a derivation leaves for its reader: its lines, and what each line rests on.

Text is prose, with $...$ for mathematics. In it [[id]] cites a lemma, [[#3]] the line with that index in
`Derivation.lines`, and [[#given-2]] the hypothesis with that index in `Derivation.hypotheses`. An f-string writes
these for a Lemma or a Fact.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from qvi_engine.statements.notation import Expr, Name
from qvi_engine.statements.statement import Certified

if TYPE_CHECKING:
    from qvi_engine.tactics.lemma import Lemma


@dataclass(frozen=True, eq=False)
class Citation:
    """A lemma, with the values given to its variables and to its constants."""

    lemma: "Lemma"
    values: dict[Name, Expr]
    constants: dict[str, Expr]

    def __str__(self) -> str:
        return f"[[{self.lemma.id}]]"


@dataclass(frozen=True)
class EarlierLine:
    index: int

    def __str__(self) -> str:
        return f"[[#{self.index}]]"


@dataclass(frozen=True)
class Hypothesis:
    index: int

    def __str__(self) -> str:
        return f"[[#given-{self.index}]]"


Source: TypeAlias = Citation | EarlierLine | Hypothesis


@dataclass(frozen=True, kw_only=True)
class _Line:
    text: str  # the author's words, which lead up to the formula
    depth: int  # how many printed suppositions are in force
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Shown(_Line):
    """A formula that the kernel checked."""

    formula: Expr


@dataclass(frozen=True)
class Link:
    """One (in)equality of a chain. Its text is a short reason, such as "by (3)"."""

    formula: Expr
    text: str
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class Calculation(_Line):
    """A chain: each link's left side is the right side of the one before. `formula` relates the two ends."""

    formula: Expr
    links: tuple[Link, ...]


@dataclass(frozen=True)
class Supposed(_Line):
    """It is in force over the deeper lines that follow."""

    formula: Expr


@dataclass(frozen=True)
class Defined(_Line):
    name: Name


@dataclass(frozen=True)
class Remark(_Line):
    """Whole sentences, with no formula of their own."""


Line: TypeAlias = Shown | Calculation | Supposed | Defined | Remark


@dataclass(frozen=True)
class Derivation(Certified):
    idea: str  # the docstring of the derivation
    hypotheses: tuple[Expr, ...]  # those that the lines cite
    lines: tuple[Line, ...]
    closing: tuple[Source, ...]  # what the conclusions were drawn from
    citations: tuple[Citation, ...]

    @property
    def uses(self) -> tuple["Lemma", ...]:
        return tuple(dict.fromkeys(citation.lemma for citation in self.citations))
