"""`qvi-audit constants`: each printed constant beside what its proof needs and the best proved."""

import argparse
import json
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

from qvi_audit.bounds.enclosures import decimal
from qvi_audit.output.tables import aligned
from qvi_audit.verdicts.constant_table import Constant, constants, gap_between_bounds
from qvi_engine.statements.notation import Expr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    if arguments.json:
        paper, proved = map(float, gap_between_bounds())
        rows = [_as_dict(row) for row in constants()]
        print(json.dumps({"constants": rows, "upper_over_lower": {"paper": paper, "proved": proved}}, indent=2))
    else:
        print("\n".join(_lines()))
    return 0


def _as_dict(row: Constant) -> dict[str, Any]:
    return {
        "name": row.name,
        "claim": row.claim,
        "place": row.place,
        "printed": float(row.printed),
        "step": row.step,
        "needed": row.needed and [float(end) for end in row.needed],
        "note": row.note,
        "slack": row.slack and float(row.slack),
        "best_proved": None if row.best_proved is None else _rounded_up(row.best_proved, 15),
        "best_proved_exact": None if row.best_proved is None else str(row.best_proved),
        "best_claim": row.best_claim,
    }


def _rounded_up(value: Expr, digits: int) -> float:
    """So that a best value is still proved when it is typed back."""
    return float(decimal(Fraction(str(value.evalf(40))), ROUND_CEILING, digits))


def _number(value: Expr) -> str:
    if not value.is_Rational:
        return f"{value} ≈ {_rounded_up(value, 5)}"
    return str(value) if value.q < 10 else f"{float(value):g}"


def _lines() -> Iterator[str]:
    rows = [["constant", "in", "printed", "its argument needs", "slack", "best proved", "by"]]
    for row in constants():
        needed = row.note
        if row.needed is not None:
            needed = f"{decimal(row.needed[0], ROUND_FLOOR)} to {decimal(row.needed[1], ROUND_CEILING)}"
        slack = "" if row.slack is None else f"{float(row.slack):.3g}" + " (short)" * (row.slack < 1)
        best = "" if row.best_proved is None else _number(row.best_proved)
        rows.append([row.name, row.claim, _number(row.printed), needed, slack, best, row.best_claim or ""])
    yield from aligned(rows)
    paper, proved = gap_between_bounds()
    yield "\nEach constant is varied alone. Its step is refuted at one end of the enclosure and proved at the other."
    yield f"Upper bound over lower bound, c × c1: {int(paper):,} in the paper, {float(proved):.1f} proved here."
