"""`qvi-audit constants`: each printed constant beside what its proof needs and the best proved."""

import argparse
import json
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from textwrap import fill
from typing import Any

from qvi_audit.bounds.enclosures import decimal
from qvi_audit.verdicts.constant_table import Constant, constants, gap_between_bounds, rounded_value
from qvi_engine.statements.notation import Expr
from qvi_engine.typeset import text

_COLUMNS = 110
_METHOD = (
    "Each constant is varied alone. The step of the printed proof that earns it is refuted at one end of the range and "
    "proved at the other. That grants the steps before it, false ones too; no best proved value rests on those."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--all", action="store_true", help="the constants of the lemmas too, and not only the main five"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object, with all of them")


def run(arguments: argparse.Namespace) -> int:
    if arguments.json:
        paper, proved = map(float, gap_between_bounds())
        rows = [_as_dict(row) for row in constants()]
        print(json.dumps({"constants": rows, "upper_over_lower": {"paper": paper, "proved": proved}}, indent=2))
    else:
        print("\n".join(_lines(arguments.all)))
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
        "best_proved": None if row.best_proved is None else rounded_value(row.best_proved, ROUND_CEILING, 15),
        "best_proved_exact": None if row.best_proved is None else str(row.best_proved),
        "best_claim": row.best_claim,
        "main": row.main,
        "symbol": text(row.symbol),
        "formula": text(row.formula),
        "conditions": [text(condition) for condition in row.conditions],
        "best_refuted": None if row.best_refuted is None else rounded_value(row.best_refuted, ROUND_FLOOR, 15),
        "refuted_claim": row.refuted_claim,
    }


def _number(value: Expr, rounding: str = ROUND_CEILING) -> str:
    short = f"{rounded_value(value, rounding, 5):g}"
    return short if value.is_Rational and Fraction(short) == value else f"{text(value)} ≈ {short}"


def _source(row: Constant, identifier: str | None) -> str:
    """A claim, with those of its other constants that are not the printed ones."""
    others = [f"{name} = {text(value)}" for name, value in row.changed_in(str(identifier)).items()]
    return ", with ".join([str(identifier), *others])


def _rows(row: Constant) -> Iterator[tuple[str, str]]:
    yield "printed", _number(row.printed)
    if row.needed is None or row.slack is None:
        yield "the lemma is", row.note
    else:
        low, high = decimal(row.needed[0], ROUND_FLOOR), decimal(row.needed[1], ROUND_CEILING)
        room = "so the printed value falls short" if row.slack < 1 else f"a slack of {float(row.slack):.3g}"
        yield "its step needs", f"{low} to {high}, {room} ({row.step})"
    if row.best_proved is not None:
        yield "best proved", f"{_number(row.best_proved)} ({_source(row, row.best_claim)})"
        if row.conditions:
            yield "  given", ", ".join(map(text, row.conditions))
    if row.best_refuted is not None:
        yield "best refuted", f"{_number(row.best_refuted, ROUND_FLOOR)} ({_source(row, row.refuted_claim)})"


def _lines(everything: bool) -> Iterator[str]:
    for row in constants(main_only=not everything):
        yield f"{text(row.symbol)} in {row.claim}, as in  {text(row.formula)}"
        for label, value in (*_rows(row), ("to try another", f"qvi-audit audit {row.claim} --set {row.name}=VALUE")):
            yield fill(value, _COLUMNS, initial_indent=f"  {label:<17}", subsequent_indent=" " * 19)
        yield ""
    paper, proved = gap_between_bounds()
    yield fill(_METHOD, _COLUMNS)
    yield f"Upper bound over lower bound, c × c₁: {int(paper):,} in the paper, {float(proved):.1f} proved here."
    if not everything:
        yield "`qvi-audit constants --all` adds the constants of the lemmas."
