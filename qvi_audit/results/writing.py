"""Claims written out for a reader: `show` and `latex`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from sympy import Rational

from numeric.inputs import InputError, Number, read_integer, read_number
from qvi_audit.render.documents import terminal, tex
from qvi_audit.render.documents.blocks import Block, Entry, Paragraph
from qvi_audit.render.documents.document import Document
from qvi_audit.render.documents.exposition import Account
from qvi_audit.render.documents.special_cases import parameters, special_case
from qvi_audit.results.auditing import audit
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.settings import read_constants
from qvi_audit.verdicts.verdict import Verdict, judge, verdict
from qvi_engine.claims.claim import Claim
from qvi_engine.statements.notation import Expr

CONSTANTS = "constants"  # in place of an id, the table of constants
PARTS = ("statement", "formula", "evidence")
WIDTHS = range(20, 61)  # ems

Decide = Callable[[Claim, dict[str, Expr]], Verdict]


def accounts(ids: Iterable[registry.Subject], values: Mapping[str, Number], decide: Decide = verdict) -> list[Account]:
    """The claims named, or all to which the values apply. A new constant reruns the proof."""
    named = registry.resolve(ids)
    chosen = named or list(registry.claims().values())
    constants = {name: value for name, value in values.items() if any(name in claim.settings() for claim in chosen)}
    changes = read_constants(constants, chosen)
    numbers = _read_parameters({name: value for name, value in values.items() if name not in constants}, chosen)
    if constants and not named:
        chosen = [result.claim for result in audit(**constants)]
    elif numbers and not named:
        chosen = [claim for claim in chosen if numbers.keys() & parameters(claim.stated()).keys()]
    return [_account(decide(claim, changes), numbers) for claim in chosen]


def _read_parameters(values: Mapping[str, Number], chosen: list[Claim]) -> dict[str, Expr]:
    known = {name for claim in chosen for name in parameters(claim.stated())} if values else set()
    for name in values.keys() - known:
        offer = ", ".join(sorted(known.union(*(claim.settings() for claim in chosen))))
        raise InputError(f"{name[:200]!r} is not a constant or a parameter here; choose from {offer or 'none'}")
    return {
        name: Rational(read_integer(value, name, 1) if name == "N" else read_number(value, name))
        for name, value in values.items()
    }


def _account(result: Verdict, numbers: dict[str, Expr]) -> Account:
    names = parameters(result.checked) if numbers else {}
    values = {names[name]: number for name, number in numbers.items() if name in names}
    return Account(result, special_case(result.checked, values) if values else None)


def show(identifier: registry.Subject, /, **values: Number) -> Document:
    """One claim: its statement, its verdicts, its derivation or counterexample, and its repairs."""
    return shown(accounts([identifier], values)[0])


def shown(account: Account) -> Document:
    false = account.verdict.statement == "refuted" and account.verdict.as_expected
    repairs = (registry.claim(other) for other in account.verdict.replacements)
    following = [Account(verdict(claim)).entry(evidence=False) for claim in repairs if false or claim.kind == "repair"]
    return Document([account.entry(), *following])


def described(account: Account) -> dict[str, Any]:
    """What `show --json` adds to the audit's keys."""
    told = account.told

    def written(expression: Expr, setter: Any = told.setter) -> dict[str, str]:
        return {"text": setter.text(expression), "latex": setter.latex(expression)}

    return {
        "parameters": {name.name: str(value) for name, value in account.case.values.items()} if account.case else {},
        "proved_as_shown": not account.warning,
        "given": [written(hypothesis) for hypothesis in told.statement.given],
        "then": [written(conclusion) for conclusion in told.statement.then],
        "where": [written(definition) for definition in told.where],
        "steps": [
            {"kind": line.opening.lower() or "step", "depth": line.depth, "reason": terminal.prose(line.reason)}
            | written(line.formula, account.general.setter)
            for line in account.general.lines
        ],
        "reading": terminal.prose(account.verdict.claim.reading) or None,
        "finding": terminal.prose(account.verdict.claim.finding) or None,
    }


def latex(
    *ids: registry.Subject,
    only: str | None = None,
    standalone: bool = False,
    width: Number = tex.ROOM,
    **values: Number,
) -> str:
    """LaTeX for the claims named, or for all and the table of constants. Keywords set constants or parameters."""
    return latex_of(ids, values, only, standalone, width)


def latex_of(
    ids: Sequence[registry.Subject], values: Mapping[str, Number], only: str | None, standalone: bool, width: Number
) -> str:
    room = read_integer(width, "the width", WIDTHS.start)
    if room not in WIDTHS:
        raise InputError(f"the width must be at most {WIDTHS[-1]} ems, not {width}")
    if only not in (None, *PARTS):
        raise InputError(f"the part must be one of {', '.join(PARTS)}, not {only!r}")
    claims = [identifier for identifier in ids if str(identifier).lower() != CONSTANTS]
    blocks: list[Block] = []
    if claims or not ids:
        blocks += [_part(account, only) for account in accounts(claims, values, judge)]
    elif values:
        raise InputError("the table of constants has nothing to set")
    if len(claims) < len(ids) or not (ids or values or only):
        from qvi_audit.render.documents.constants import constants_table
        from qvi_audit.verdicts.constant_table import constants

        blocks.append(constants_table(constants()))
    body = tex.Writer(blocks, room).render()
    return tex.standalone(body, room) if standalone else body


def _part(account: Account, only: str | None) -> Entry:
    if only == "formula":
        return account.framed(account.formulas())
    if only == "evidence":
        general = [Paragraph("This concerns the general statement.")] if account.case else []
        return account.framed([*general, *account.evidence()])
    return account.entry(evidence=only is None)
