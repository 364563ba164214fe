"""The table of constants, as blocks."""

from fractions import Fraction

from sympy import Rational

from qvi_audit.render.documents.blocks import Table
from qvi_audit.verdicts.constant_table import Constant
from qvi_engine.typeset import latex
from qvi_engine.typeset.spelling import exact_decimal

_CAPTION = (
    "The printed constants. With the others as printed, the step that earns a constant is proved at one end of its "
    "threshold and refuted at the other. The best value is one with which the whole result is proved."
)


def constants_table(constants: list[Constant]) -> Table:
    rows = [
        [
            f"`{row.name}`",
            f"[[{row.claim}]]",
            f"${latex(row.printed, False)}$",
            row.note if row.needed is None else " to ".join(map(_end, row.needed)),
            "" if row.best_proved is None else f"${latex(row.best_proved, False)}$",
            f"[[{row.best_claim}]]" if row.best_claim and row.best_claim != row.claim else "",
        ]
        for row in constants
    ]
    header = ["constant", "in", "printed", "threshold", "best", "proved in"]
    return Table(header, rows, [0, 0.17, 0, 0.22, 0, 0.17], _CAPTION, "constants-table")


def _end(value: Fraction) -> str:
    return f"${exact_decimal(Rational(value)) or latex(value, False)}$"
