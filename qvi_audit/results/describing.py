"""A claim and its derivation as data: what `show --json` prints."""

from collections.abc import Iterator
from typing import Any

from qvi_audit.render.documents import terminal
from qvi_audit.render.exposition.accounts import Account
from qvi_audit.render.exposition.articles import Result
from qvi_audit.render.exposition.derivations import Retelling
from qvi_audit.render.exposition.glossary import Glossary
from qvi_audit.render.exposition.passages import Narrator
from qvi_audit.results.auditing import Audit
from qvi_engine.statements.notation import Expr
from qvi_engine.tactics.record import Calculation, Defined, Derivation, Remark, Supposed
from qvi_engine.typeset import closed_in_print


def described(account: Account) -> dict[str, Any]:
    """The audit's keys, and more."""
    (verdicts,) = Audit([account.verdict], {}).as_dict()["claims"]
    stated, claim, derivation = account.stated, account.verdict.claim, account.verdict.derivation
    narrator = _narrator(stated)
    defined = [sign for sign in narrator.glossary.signs if sign.expansion is not None]
    return {
        **verdicts,
        "parameters": {name.name: str(value) for name, value in account.case.values.items()} if account.case else {},
        "proved_as_shown": not account.warning,
        "cautions": [terminal.prose(caution) for caution in account.case.cautions] if account.case else [],
        "given": [_written(closed_in_print(hypothesis), narrator) for hypothesis in stated.statement.given],
        "then": [_written(closed_in_print(conclusion), narrator) for conclusion in stated.statement.then],
        "where": [_written(sign.equation(), narrator) for sign in sorted(defined, key=lambda sign: sign.is_standard)],
        "idea": terminal.prose(derivation.idea) or None if derivation else None,
        "steps": list(_steps(account.general, derivation)) if derivation else [],
        "reading": terminal.prose(claim.reading) or None,
        "finding": terminal.prose(claim.finding) or None,
    }


def _narrator(result: Result) -> Narrator:
    return Narrator(Glossary([result.written], complete=False), result.written)


def _written(expression: Expr, narrator: Narrator) -> dict[str, str]:
    formula = narrator.formula(expression)
    return {"text": formula.text(), "latex": formula.latex()}


def _steps(result: Result, derivation: Derivation) -> Iterator[dict[str, Any]]:
    narrator = _narrator(result)
    retelling = Retelling(derivation, narrator)
    for line in retelling.lines:
        if isinstance(line, Remark):
            continue
        kind = "let" if isinstance(line, Defined) else "suppose" if isinstance(line, Supposed) else "step"
        if isinstance(line, Calculation):
            steps = [(link.formula, link.text) for link in line.links]
        else:
            steps = [(retelling.formula(line), line.text)]
        for formula, words in steps:
            reason = terminal.prose(retelling.resolved(words))
            yield {"kind": kind, "depth": line.depth, "reason": reason, **_written(formula, narrator)}
