"""Many verdicts at a glance."""

from collections.abc import Iterable

from qvi_audit.render.documents.blocks import Table
from qvi_audit.render.documents.prose import links
from qvi_audit.verdicts.verdict import Verdict


def verdict_table(verdicts: Iterable[Verdict], caption: str = "") -> Table:
    rows = [
        [f"[[{verdict.id}|`{verdict.id}`]]", verdict.title, f"**{verdict.statement}**", _beside(verdict)]
        for verdict in verdicts
    ]
    return Table(
        ["claim", "says", "statement", "printed proof"], rows, [0.24, 0.37, 0, 0.19], caption, "verdicts-table"
    )


def _beside(verdict: Verdict) -> str:
    if verdict.printed_proof is None:
        return f"(for {links(verdict.claim.replaces)})" if verdict.claim.replaces else ""
    causes = [step.id for step in verdict.failed_steps]
    return f"**gap**, from {links(causes)}" if causes else verdict.printed_proof
