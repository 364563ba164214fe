"""Filling an operator's template. Each argument gets the brackets that its neighbours there call for."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from qvi_engine.typeset.glyphs import Glyph, Role, Strength
from qvi_engine.typeset.parsing import parse
from qvi_engine.typeset.tree import (
    Fenced,
    Group,
    Node,
    Quotient,
    Root,
    Row,
    Scripted,
    Slot,
    Words,
    base_of,
    binding,
    bracketed,
    descendants,
    role_of,
    strength,
    visible,
    with_previous,
)


class Box(NamedTuple):
    row: Row
    strength: Strength
    is_call: bool = False  # such as f(x), whose square is written f(x)^2

    @classmethod
    def of(cls, row: Row, at_most: Strength = Strength.ATOM) -> "Box":
        return cls(row, min(strength(row), at_most))

    @property
    def starts_with_digit(self) -> bool:
        return bool(self.row) and role_of(self.row[0]) == Role.NUMBER

    def needing(self, needed: Strength) -> "Box":
        return self if self.strength >= needed else Box((bracketed(self.row),), Strength.ATOM)

    def with_scripts(self, scripts: tuple[tuple[str, Node], ...]) -> Scripted:
        """In brackets, unless it is one symbol with room for them."""
        node = self.row[0] if len(self.row) == 1 and self.strength == Strength.ATOM else None
        if isinstance(node, Scripted):
            if not node.primes and not any(mark == "'" or node.script(mark) for mark, _ in scripts):
                return Scripted(node.base, node.scripts + scripts)
        elif node is not None and not isinstance(node, Root):
            return Scripted(node, scripts)
        return Scripted(bracketed(self.row), scripts)


# From an argument's index, whether it is in a script or a fraction, and whether it is between brackets.
Argument = Callable[[int, bool, bool], Box]


def filled(template: str, argument: Argument) -> Box:
    row = parse(template, template=True)
    if len(row) == 1 and isinstance(row[0], Slot):
        return argument(row[0].index, False, False)
    output, nodes = _Filling(argument).row(row, False, None), visible(row)
    if any(isinstance(node, Words) and binding(node) == Strength.RELATION for node in row):
        return Box(output, Strength.RELATION)  # a clause, whatever "and" it has
    named = isinstance(nodes[0], Slot) or role_of(nodes[0]) == Role.LETTER
    if named and len(nodes) == 2 and isinstance(nodes[1], Fenced) and nodes[1].opening.text == "(":
        return Box(output, Strength.FACTOR, is_call=True)
    return Box.of(output, Strength.APPLIED if isinstance(nodes[-1], Slot) else Strength.ATOM)


class _Filling(NamedTuple):
    argument: Argument

    def row(self, row: Row, small: bool, opening: Glyph | None) -> Row:
        return tuple(self._nodes(row, small, opening))

    def _nodes(self, row: Row, small: bool, opening: Glyph | None) -> Iterator[Node]:
        for place, (left, node) in enumerate(with_previous(row)):
            if isinstance(node, Slot):
                right = next(iter(visible(row[place + 1 :])), None)
                box = self.argument(node.index, small, opening is not None)
                yield from _fitted(box, left, right, node.alone, opening).row
            else:
                yield self._node(node, small)

    def _node(self, node: Node, small: bool) -> Node:
        match node:
            case Fenced():
                return replace(node, body=self.row(node.body, small, node.opening))
            case Group() | Root():
                return replace(node, body=self.row(node.body, small, None))
            case Quotient():
                return replace(node, above=self.row(node.above, True, None), below=self.row(node.below, True, None))
            case Scripted():
                scripts = tuple((mark, self._script(script)) for mark, script in node.scripts)
                if isinstance(node.base, Slot):
                    return self.argument(node.base.index, small, False).with_scripts(scripts)
                return Scripted(self._node(node.base, small), scripts)
        return node

    def _script(self, node: Node) -> Node:
        return self._node(Group((node,)) if isinstance(node, Slot) else node, True)


def _fitted(box: Box, left: Node | None, right: Node | None, alone: bool, opening: Glyph | None) -> Box:
    if opening is not None and opening.text in "|‖" and _has_bars(box.row, opening):
        return box.needing(Strength.ATOM) if len(box.row) > 1 else Box((bracketed(box.row),), Strength.ATOM)
    if alone and isinstance(right, Fenced) and box.strength == Strength.FACTOR and isinstance(box.row[-1], Fenced):
        return box  # f(V)(z)
    if alone and not box.starts_with_digit:
        return box.needing(Strength.ATOM)
    if left is not None and binding(left) is None and role_of(left) != Role.LARGE and box.starts_with_digit:
        return Box((bracketed(box.row),), Strength.ATOM)
    for neighbour, follows in ((left, False), (right, True)):
        if neighbour is None or (
            isinstance(neighbour, Glyph) and neighbour.text in ",;:↦|" and neighbour.role == Role.SIGN
        ):
            continue
        sign = binding(neighbour)
        if sign is None:
            box = box if box.strength == Strength.APPLIED and not follows else box.needing(Strength.PRODUCT)
        elif sign == Strength.NEGATION or (sign == Strength.SUM and follows):
            box = box.needing(Strength.SUM)
        else:
            box = box.needing(max(Strength(sign + 1), Strength.NEGATION))
    return box


def _has_bars(row: Row, bar: Glyph) -> bool:
    """Bars do not show which way they face, so nested ones need brackets between them."""
    return any(isinstance(base := base_of(node), Fenced) and base.opening == bar for node in descendants(row))
