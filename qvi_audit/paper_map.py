"""paper_map.md. Regenerate it with `python -m qvi_audit.paper_map > paper_map.md`."""

import re
from collections.abc import Iterator

from qvi_audit.render.documents import terminal
from qvi_audit.render.documents.prose import KINDS
from qvi_audit.results.auditing import audit
from qvi_audit.verdicts.verdict import Verdict
from qvi_engine.typeset import Typesetter

_OPENING = """\
# Map of the paper

Each claim of Azar, Munos and Kappen (ICML 2012), with its verdicts and its module. The table gives conclusions alone;
`qvi-audit show ID` adds the hypotheses, the abbreviations and the evidence.

This file is generated: `python -m qvi_audit.paper_map > paper_map.md`.
"""


def paper_map() -> str:
    verdicts = list(audit())
    return _OPENING + "".join(f"{line}\n" for kind in KINDS for line in _section(kind, verdicts))


def _section(kind: str, verdicts: list[Verdict]) -> Iterator[str]:
    last = "printed proof" if kind == "printed" else "replaces"
    yield from (
        "",
        f"## {KINDS[kind]}",
        "",
        f"| place | claim | statement | verdict | {last} | module |",
        "|---" * 6 + "|",
    )
    for verdict in verdicts:
        if (claim := verdict.claim).kind == kind:
            setter = Typesetter(verdict.checked.then)
            conclusions = "<br>".join(
                "`" + setter.formula(part).text().replace("|", r"\|") + "`" for part in verdict.checked.then
            )
            causes = ", ".join(f"`{step.id}`" for step in verdict.failed_steps)
            printed = f"{verdict.printed_proof}: {causes}" if causes else verdict.printed_proof
            cells = [
                _text(claim.place),
                f"`{claim.id}`<br>{_text(claim.title)}",
                conclusions,
                verdict.statement if verdict.statement == "proved" else f"**{verdict.statement}**",
                printed or ", ".join(f"`{other}`" for other in claim.replaces),
                f"[{claim.module.rpartition('/')[2]}]({claim.module})",
            ]
            yield f"| {' | '.join(cells)} |"


def _text(prose: str) -> str:
    return re.sub(r"[*_|<\[\\]", r"\\\g<0>", terminal.prose(prose))


if __name__ == "__main__":
    print(paper_map(), end="")
