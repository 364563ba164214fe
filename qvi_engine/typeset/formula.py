"""A formula that is ready to be written in any medium."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import groupby

from qvi_engine.typeset import layout, to_latex, to_text
from qvi_engine.typeset.glyphs import Strength
from qvi_engine.typeset.parsing import parse
from qvi_engine.typeset.templates import Box
from qvi_engine.typeset.tree import Row, Words


class Formula:
    """A display has stacked fractions, and running text has slashes."""

    def __init__(self, build: Callable[[bool], Box]) -> None:
        """`build` is told whether to stack the fractions."""
        self._build = build

    @staticmethod
    @cache
    def of(latex: str) -> "Formula":
        return Formula(lambda _: Box.of(parse(latex)))

    @cached_property
    def _inline(self) -> Box:
        return self._build(False)

    @property
    def slashed(self) -> Row:
        return self._inline.row

    @cached_property
    def stacked(self) -> Row:
        return self._build(True).row

    @cached_property
    def source(self) -> str:
        """As prose holds it, between dollar signs."""
        return to_latex.write(self.slashed)

    @property
    def has_words(self) -> bool:
        return any(isinstance(node, Words) and not node.typewriter for node in self.slashed) and not self.is_compound

    @property
    def is_compound(self) -> bool:
        """It is a conjunction, a disjunction or an implication, or has a quantifier."""
        return self._inline.strength <= Strength.CONNECTIVE

    @cached_property
    def symbolic_width(self) -> float:
        """In running text. A clause counts by its widest part between two words, where a line can end."""
        if not self.has_words:
            return layout.width(self.slashed)
        runs = groupby(self.slashed, key=lambda node: isinstance(node, Words))
        return max((layout.width(tuple(run)) for worded, run in runs if not worded), default=0)

    def latex(self, display: bool = True) -> str:
        return to_latex.write(layout.sized(self.stacked if display else self.slashed, display))

    def text(self) -> str:
        return to_text.write(self.slashed)

    def text_lines(self, columns: int) -> list[str]:
        """Text, broken where a display would be."""
        rows = layout.broken(self.slashed, columns, 4, lambda row: len(to_text.write(row)) + 2)
        return [to_text.write(rows[0]), *(_continued(to_text.write(row)) for row in rows[1:])]

    def lines(self, room: float) -> list[Row]:
        """A display, broken into lines of at most `room` ems if that can be done."""
        narrow = room - layout.INDENT - 3
        if layout.width(whole := layout.sized(self.stacked, True)) <= room:
            return [whole]
        for attempt in (whole, layout.loosened(whole, narrow)):
            if layout.fits(rows := layout.broken(layout.sized(attempt, True), room), room):
                return rows
        return layout.broken(layout.sized(layout.loosened(self.slashed, narrow), True), room)


def _continued(line: str) -> str:
    """A minus sign at its start subtracts."""
    return "− " + line[1:] if line.startswith("−") else line
