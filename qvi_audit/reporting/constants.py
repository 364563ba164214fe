"""What the report says of the constants, as plain data that another process can prepare."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_HALF_EVEN

from qvi_audit.render.documents.blocks import Block
from qvi_audit.render.documents.constants import described_constants, with_decimal
from qvi_audit.render.documents.prose import printed_name
from qvi_audit.reporting.plots import Mark
from qvi_audit.verdicts.constant_table import Constant, constants, gap_between_bounds, rounded_value

_DIGITS = 4  # in the figure


@dataclass(frozen=True)
class Constants:
    main: list[Block]
    others: list[Block]
    gain: str  # how far the theorems' constants fall


def reported_constants() -> Constants:
    table = constants()
    main = [row for row in table if row.main]
    others = [row for row in table if not row.main]
    return Constants(described_constants(main), described_constants(others), _gain({row.name: row for row in main}))


def marks() -> list[Mark]:
    return [
        Mark(
            f"${row.symbol.latex}$ in {printed_name(row.claim)}",
            rounded_value(row.printed, ROUND_HALF_EVEN, _DIGITS),
            float(row.needed[1]),
            rounded_value(row.best_proved, ROUND_CEILING, _DIGITS),
            None if row.best_refuted is None else float(row.best_refuted),
        )
        for row in constants(main_only=True)
        if row.needed is not None and row.best_proved is not None
    ]


def _gain(main: dict[str, Constant]) -> str:
    upper, lower = (
        f"${row.symbol.latex}$ falls from {with_decimal(row.printed)} to "
        f"[[{row.best_claim}|{with_decimal(row.best_proved)}]]"
        for row in (main["c"], main["c1"])
    )
    printed, proved = gap_between_bounds()
    return (
        rf"In Theorem 1, {upper}. In Theorem 2, for small $\varepsilon$ and $\delta$, {lower}. Logarithms apart, the "
        f"two bounds then differ by a factor of {float(proved):.1f}, where the paper's differ by {int(printed):,}."
    )
