"""What passes to and from the process that draws the figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_HALF_EVEN

from qvi_audit.render.documents.prose import printed_name
from qvi_audit.verdicts.constant_table import Constant, rounded_value

_DIGITS = 4


@dataclass(frozen=True)
class Plot:
    name: str
    subject: str  # the claim or the section that it follows
    caption: str
    images: dict[str, bytes]  # by format


@dataclass(frozen=True)
class Mark:
    """One constant's values."""

    label: str
    printed: float
    needed: float
    proved: float
    refuted: float | None


def marks(table: Sequence[Constant]) -> list[Mark]:
    return [
        Mark(
            f"${row.symbol.latex}$ in {printed_name(row.claim)}",
            rounded_value(row.printed, ROUND_HALF_EVEN, _DIGITS),
            float(row.needed[1]),
            rounded_value(row.best_proved, ROUND_CEILING, _DIGITS),
            None if row.best_refuted is None else float(row.best_refuted),
        )
        for row in table
        if row.needed is not None and row.best_proved is not None
    ]
