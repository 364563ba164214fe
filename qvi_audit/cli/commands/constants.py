"""`qvi-audit constants`: each printed constant beside what its proof needs and the best proved."""

import argparse
import json
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import partial
from textwrap import fill
from typing import Any

from qvi_audit.bounds.enclosures import decimal
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.constant_table import Constant, constant, rounded_value
from qvi_audit.verdicts.sections import for_each_claim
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
    everything = arguments.all or arguments.json
    found = [entry for entries in for_each_claim(partial(_described, everything)) for entry in entries]
    found.sort(key=lambda entry: not entry[0]["main"])
    rows = {fields["name"]: fields for fields, _ in found}
    paper, proved = (rows["c"][key] * rows["c1"][key] for key in ("printed", "best_proved"))
    if arguments.json:
        gap = {"paper": paper, "proved": proved}
        print(json.dumps({"constants": list(rows.values()), "upper_over_lower": gap}, indent=2))
        return 0
    print(*(paragraph for _, paragraph in found), fill(_METHOD, _COLUMNS), sep="\n\n")
    print(f"Upper bound over lower bound, c × c₁: {paper:,.0f} in the paper, {proved:.1f} proved here.")
    if not everything:
        print("`qvi-audit constants --all` adds the constants of the lemmas.")
    return 0


def _described(everything: bool, identifier: str) -> list[tuple[dict[str, Any], str]]:
    """Each constant of a claim, as JSON and as text."""
    claim = registry.claim(identifier)
    rows = (constant(claim, entry) for entry in claim.tunable if everything or entry.main)
    return [(_as_dict(row), "\n".join(_lines(row))) for row in rows]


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


def _lines(row: Constant) -> Iterator[str]:
    yield f"{text(row.symbol)} in {row.claim}, as in  {text(row.formula)}"
    for label, value in (*_rows(row), ("to try another", f"qvi-audit audit {row.claim} --set {row.name}=VALUE")):
        yield fill(value, _COLUMNS, initial_indent=f"  {label:<17}", subsequent_indent=" " * 19)
