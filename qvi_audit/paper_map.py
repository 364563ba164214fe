"""paper_map.md. Regenerate it with `python -m qvi_audit.paper_map > paper_map.md`."""

from pathlib import PurePosixPath

from qvi_audit.render.documents import markdown
from qvi_audit.render.documents.blocks import Heading, Paragraph, Table
from qvi_audit.render.documents.prose import KINDS
from qvi_audit.results.auditing import audit
from qvi_audit.verdicts.verdict import Verdict
from qvi_engine.typeset import Typesetter, closed_in_print

_OPENING = (
    Heading("Map of the paper", "map"),
    Paragraph(
        "Each claim of Azar, Munos and Kappen (ICML 2012), with its verdicts and its module. The table gives "
        "conclusions alone;\n`qvi-audit show ID` adds the hypotheses, the abbreviations and the evidence."
    ),
    Paragraph("This file is generated: `python -m qvi_audit.paper_map > paper_map.md`."),
)


def paper_map() -> str:
    verdicts = list(audit())
    blocks: list[Heading | Paragraph | Table] = [*_OPENING]
    for kind, title in KINDS.items():
        last = "printed proof" if kind == "printed" else "replaces"
        rows = [_row(verdict) for verdict in verdicts if verdict.claim.kind == kind]
        blocks += [Heading(title, kind, 2), Table(["place", "claim", "statement", "verdict", last, "module"], rows)]
    return markdown.render(blocks)


def _row(verdict: Verdict) -> list[str]:
    claim, setter = verdict.claim, Typesetter(verdict.checked.then)
    causes = ", ".join(f"`{step.id}`" for step in verdict.failed_steps)
    printed = f"{verdict.printed_proof}: {causes}" if causes else verdict.printed_proof
    return [
        claim.place,
        f"`{claim.id}`\n{claim.title}",
        "\n".join(f"${setter(closed_in_print(conclusion))}$" for conclusion in verdict.checked.then),
        verdict.statement if verdict.statement == "proved" else f"**{verdict.statement}**",
        printed or ", ".join(f"`{other}`" for other in claim.replaces),
        f"[[{claim.module}|{PurePosixPath(claim.module).name}]]",
    ]


if __name__ == "__main__":
    print(paper_map(), end="")
