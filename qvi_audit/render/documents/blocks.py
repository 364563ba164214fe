"""The parts of a document. Every string in them is prose, as `prose.py` describes it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from qvi_engine.statements.notation import Expr
from qvi_engine.typeset import Typesetter

SOURCE = "source-"
FACT = "fact-"  # starts the id of a general lemma


@dataclass(frozen=True)
class Heading:
    title: str
    label: str
    level: int = 1
    appendix: bool = False  # the appendices start here


@dataclass(frozen=True)
class Paragraph:
    prose: str
    minor: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Verbatim:
    text: str


@dataclass(frozen=True)
class Display:
    """Formulas, one under another."""

    formulas: Sequence[Expr]
    setter: Typesetter
    ending: str = "."

    def punctuated(self) -> Iterator[tuple[Expr, str]]:
        return zip(self.formulas, [*"," * (len(self.formulas) - 1), self.ending], strict=True)


@dataclass(frozen=True)
class Line:
    opening: str  # "Let", "Suppose" or nothing
    formula: Expr
    reason: str
    depth: int


@dataclass(frozen=True)
class Chain:
    """The lines of a derivation."""

    lines: Sequence[Line]
    setter: Typesetter


@dataclass(frozen=True)
class Table:
    """A column's share is the fraction of the line within which it wraps, or 0 if it does not."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    shares: Sequence[float] = ()
    caption: str = ""
    label: str = ""


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str


@dataclass(frozen=True)
class Assertion:
    """The statement of a claim or of a general lemma."""

    id: str
    title: str
    warning: str  # why it must not be taken as proved; empty if it is proved
    body: Sequence["Block"]


@dataclass(frozen=True)
class Evidence:
    name: str  # "Proof" or "Counterexample"
    body: Sequence["Block"]


@dataclass(frozen=True)
class Entry:
    """Everything about one claim."""

    id: str
    status: str
    body: Sequence["Block"]


@dataclass(frozen=True)
class References:
    sources: dict[str, str]  # by the key with which prose links to them; each key starts with SOURCE


Block: TypeAlias = (
    Heading | Paragraph | Bullets | Verbatim | Display | Chain | Table | Figure | Assertion | Evidence | Entry
) | References


def targets(blocks: Iterable[Block]) -> set[str]:
    """What prose in this document can refer to."""
    found = set()
    for block in blocks:
        if isinstance(block, Entry):
            found |= targets(block.body)
        elif isinstance(block, Assertion):
            found.add(block.id)
        elif isinstance(block, References):
            found |= block.sources.keys()
    return found
