"""The paper's constants, each in its formula, as blocks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING
from fractions import Fraction

from qvi_audit.render.documents.blocks import Aside, Block, Bullets, Paragraph, Table
from qvi_audit.render.documents.prose import PAPER, listed
from qvi_audit.verdicts.constant_table import Constant, rounded_value
from qvi_engine.statements.notation import Expr
from qvi_engine.typeset import closed_in_print, latex

_DIGITS = 5
_ROWS = 10  # in one table, which LaTeX cannot break
_METHOD = (
    "With the others as printed, the step that earns a constant is refuted at one end of the range shown, and proved "
    "at the other. That range and the slack hold only if the earlier steps are granted, false ones too; no best value "
    "rests on those."
)


def described_constants(table: Sequence[Constant]) -> list[Block]:
    """A table of the main constants, and one of the others if there are any. Each is followed by its conditions."""
    main = [row for row in table if row.main]
    others = [row for row in table if not row.main]
    blocks = list(_described(main, f"The main constants of [[{PAPER}]].", "constants-table")) if main else []
    if others:
        blocks += _described(others, f"The other constants of [[{PAPER}]].", "other-constants-table")
    return blocks


def with_decimal(value: Expr) -> str:
    """As prose, rounded up. A line may end between the exact value and the decimal."""
    short = f"{rounded_value(value, ROUND_CEILING, _DIGITS):g}"
    if value.is_Rational and Fraction(short) == value:
        return f"${short}$"
    return rf"${latex(value, False)}$ $\approx {short}$"


def _described(rows: list[Constant], title: str, label: str) -> Iterator[Block]:
    header = ["", "in its formula", "printed", "its step needs", "best proved"]
    for start in range(0, len(rows), _ROWS):
        cells = list(map(_cells, rows[start : start + _ROWS]))
        caption, name = (f"{title} Continued.", f"{label}-{start}") if start else (f"{title} {_METHOD}", label)
        yield Table(header, cells, [0, 0.4, 0.11, 0.2, 0.12], caption, name)
    yield Paragraph("The best values have these conditions, each in the notation of the result that it names.")
    yield Bullets(list(_conditions(rows)))
    names = listed(f"`{row.name}` for {_symbol(row)}" for row in rows)
    yield Aside(f"To try another value, `qvi-audit audit --set NAME=VALUE` takes {names}.")


def _symbol(row: Constant) -> str:
    return f"${row.symbol.latex}$"


def _cells(row: Constant) -> list[str]:
    place = row.place.partition(";")[0].partition(", ")[2]  # without its section
    formula = f"{place}: ${latex(row.formula, False)}$"
    best = "none" if row.best_proved is None else with_decimal(row.best_proved)
    return [_symbol(row), formula, with_decimal(row.printed), _needed(row), best]


def _needed(row: Constant) -> str:
    if row.needed is None or row.slack is None:
        return row.note
    low, high = map(float, row.needed)
    room = "the step fails as printed" if row.slack < 1 else f"slack ${float(row.slack):.3g}$"
    return f"${low:g}$ to ${high:g}$ ({room})"


def _conditions(rows: list[Constant]) -> Iterator[str]:
    """Constants that have their best values in one result, under the same hypotheses, share an item."""
    groups: dict[tuple[str, str], list[Constant]] = defaultdict(list)
    for row in rows:
        if row.best_claim is not None:
            hypotheses = [f"${latex(closed_in_print(condition), False)}$" for condition in row.conditions]
            groups[row.best_claim, f" if {listed(hypotheses)}" if hypotheses else ""].append(row)
    for (claim, provided), group in groups.items():
        first, *others = group
        beside = [row for row in rows if row not in group]
        values = listed(_setting(row, row.best_proved, claim, beside) for row in group)
        together = all(first.changed_in(claim).get(other.name) == other.best_proved for other in others)
        enough = "is enough" if not others else "are enough" if together else "are enough, one at a time,"
        source = [] if claim == first.claim else [f"This is [[{claim}]]."]
        limits = [_limit(row, row.refuted_claim, rows) for row in group if row.refuted_claim is not None]
        yield " ".join([f"In [[{first.claim}]], {values} {enough}{provided}.", *source, *limits])


def _limit(row: Constant, refuted: str, rows: list[Constant]) -> str:
    """A refutation of the best claim says nothing of the paper's theorem, which may choose another class."""
    setting = _setting(row, row.best_refuted, refuted, rows)
    if refuted == row.best_claim:
        return f"That statement is false with {setting}."
    return f"[[{row.claim}]] is false with {setting}" + ("." if refuted == row.claim else f", by [[{refuted}]].")


def _setting(row: Constant, value: Expr, claim: str, rows: list[Constant]) -> str:
    """The constant's value, and those of `rows` that the claim changes with it."""
    symbols = {other.name: other.symbol.latex for other in rows}
    changed = row.changed_in(claim).items()
    others = [f"${symbols[name]} = {latex(other, False)}$" for name, other in changed if name in symbols]
    return f"${row.symbol.latex} = {latex(value, False)}$" + (f" (with {listed(others)})" if others else "")
