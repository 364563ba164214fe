"""The parts of a document. Every string in them is prose, as `prose.py` describes it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from qvi_engine.typeset import Formula

Noun: TypeAlias = Literal["Definition", "Fact", "Claim"]


@dataclass(frozen=True)
class Heading:
    title: str
    label: str
    level: int = 1
    appendix: bool = False  # the appendices start here


@dataclass(frozen=True)
class Paragraph:
    """After a display, it carries on the paragraph that the display is in."""

    prose: str
    minor: bool = False


@dataclass(frozen=True)
class Aside:
    """For whoever runs the audit, and not for the readers of a paper: a LaTeX fragment has it as a comment."""

    prose: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Sketch:
    lines: Sequence[tuple[int, str]]  # each with its depth


@dataclass(frozen=True)
class Verbatim:
    text: str


@dataclass(frozen=True)
class Display:
    """Formulas, one after another."""

    formulas: Sequence[Formula]
    ending: str = "."
    number: str = ""  # with its brackets

    def punctuated(self) -> Iterator[tuple[Formula, str]]:
        return zip(self.formulas, [*"," * (len(self.formulas) - 1), self.ending], strict=True)


@dataclass(frozen=True)
class Continuation:
    formula: Formula  # a relation sign and a right side
    reason: str


@dataclass(frozen=True)
class Alignment:
    """A chain of (in)equalities."""

    start: Formula
    rows: Sequence[Continuation]
    ending: str = "."
    number: str = ""


@dataclass(frozen=True)
class Indented:
    """The part of a proof over which a supposition is in force."""

    body: Sequence["Block"]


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
    """A definition, or the statement of a claim or of a general fact. All three share one numbering."""

    noun: Noun
    id: str  # by which prose links to it; a definition has none
    title: str
    body: Sequence["Block"]
    origin: str = ""  # where the paper or a textbook has it
    warning: str = ""  # why it must not be taken as proved


@dataclass(frozen=True)
class Justification:
    name: Literal["Proof", "Counterexample"]
    body: Sequence["Block"]


@dataclass(frozen=True)
class Entry:
    """Everything about one result."""

    id: str
    status: str
    body: Sequence["Block"]


@dataclass(frozen=True)
class References:
    sources: dict[str, str]  # by the key with which prose links to them


Block: TypeAlias = (
    Heading | Paragraph | Aside | Bullets | Sketch | Verbatim | Display | Alignment | Indented | Table | Figure
) | (Assertion | Justification | Entry | References)


def assertions(blocks: Iterable[Block]) -> dict[str, Assertion]:
    """The results that prose in this document can link to."""
    found: dict[str, Assertion] = {}
    for block in blocks:
        if isinstance(block, Entry):
            found |= assertions(block.body)
        elif isinstance(block, Assertion) and block.id:
            found[block.id] = block
    return found
