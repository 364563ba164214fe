"""A formula as it is laid out. Brackets are decided from this tree, and every writer works from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from qvi_engine.typeset.glyphs import FONTS, GLYPHS, Glyph, Role, Strength

_CONNECTIVES = {" and ": Strength.CONNECTIVE, " or ": Strength.CONNECTIVE, "not ": Strength.NEGATION}


@dataclass(frozen=True)
class Words:
    text: str
    typewriter: bool = False


@dataclass(frozen=True)
class Group:
    """In braces, after a font or an accent if it has a command."""

    body: "Row"
    command: str = ""


@dataclass(frozen=True)
class Fenced:
    opening: Glyph
    body: "Row"
    closing: Glyph


@dataclass(frozen=True)
class Scripted:
    base: "Node"
    scripts: tuple[tuple[str, "Node"], ...]  # each after its mark: ^, _ or a prime's '

    def script(self, mark: str) -> "Node | None":
        return next((node for written, node in self.scripts if written == mark), None)

    @property
    def primes(self) -> int:
        return sum(mark == "'" for mark, _ in self.scripts)


@dataclass(frozen=True)
class Quotient:
    """A fraction, or a binomial coefficient."""

    above: "Row"
    below: "Row"
    command: str = r"\frac"


@dataclass(frozen=True)
class Root:
    body: "Row"


@dataclass(frozen=True)
class Slot:
    """In a template, the place of an argument. One that stands `alone` is bracketed unless it is one symbol."""

    index: int
    alone: bool


Node: TypeAlias = Glyph | Words | Group | Fenced | Scripted | Quotient | Root | Slot
Row: TypeAlias = tuple[Node, ...]

EMPTY = Group(())


def bracketed(row: Row) -> Fenced:
    return Fenced(GLYPHS["("], row, GLYPHS[")"])


def base_of(node: Node) -> Node:
    return node.base if isinstance(node, Scripted) else node


def role_of(node: Node | None) -> Role | None:
    base = None if node is None else base_of(node)
    if isinstance(base, Group) and base.command == r"\operatorname":
        return Role.FUNCTION
    return base.role if isinstance(base, Glyph) else None


def visible(row: Row) -> list[Node]:
    return [node for node in row if role_of(node) != Role.SPACE]


def binding(node: Node) -> Strength | None:
    """How tightly a sign binds; words between formulas count as a relation. None for an operand."""
    if isinstance(node, Words) and not node.typewriter and " " in node.text:
        return _CONNECTIVES.get(node.text, Strength.RELATION)
    return node.binds if isinstance(node, Glyph) else None


def ends_operand(node: Node | None) -> bool:
    """So that a sign after it stands between two operands."""
    return node is not None and binding(node) is None and role_of(node) not in (Role.OPENING, Role.LARGE)


def with_previous(row: Row) -> Iterator[tuple[Node | None, Node]]:
    """Each node, after the last visible one before it."""
    previous = None
    for node in row:
        yield previous, node
        previous = previous if role_of(node) == Role.SPACE else node


def strength(row: Row) -> Strength:
    nodes = visible(row)
    if len(nodes) == 1 and isinstance(base_of(nodes[0]), Quotient):
        return Strength.FACTOR
    if len(nodes) == 2 and _is_function(nodes[0]) and isinstance(base_of(nodes[1]), Fenced):
        return Strength.FACTOR
    if len(nodes) == 1 and binding(nodes[0]) is None:
        return Strength.ATOM
    signs = [sign for sign in map(binding, nodes) if sign is not None]
    return min([*signs, Strength.APPLIED if Role.LARGE in map(role_of, nodes) else Strength.PRODUCT])


def _is_function(node: Node) -> bool:
    base = base_of(node)
    if isinstance(base, Group):
        return base.command in FONTS
    return role_of(node) == Role.FUNCTION or (isinstance(node, Glyph) and node.latex in (r"\max", r"\min"))


def is_list(node: Node) -> bool:
    """Of arguments, or of the members of a set."""
    base = base_of(node)
    return isinstance(base, Fenced) and GLYPHS[","] in base.body


def children(node: Node) -> Row:
    match node:
        case Group() | Fenced() | Root():
            return node.body
        case Scripted():
            return (node.base, *(script for _, script in node.scripts))
        case Quotient():
            return node.above + node.below
    return ()


def descendants(row: Row) -> Iterator[Node]:
    for node in row:
        yield node
        yield from descendants(children(node))
