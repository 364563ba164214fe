"""Running the audit, with the paper's constants or with others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numeric.inputs import Number
from qvi_audit.results.notebooks import Rendered, ShownClaim, ShownVerdict
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.settings import read_constants
from qvi_audit.verdicts.verdict import Verdict, verdict
from qvi_engine.claims.claim import Claim
from qvi_engine.statements.notation import Expr

if TYPE_CHECKING:
    from qvi_audit.render.documents.document import Document


@dataclass(frozen=True, repr=False)
class Audit(Rendered):
    """The verdicts, in order. Index it by a claim's id."""

    verdicts: list[Verdict]
    changes: dict[str, Expr]

    def __iter__(self) -> Iterator[Verdict]:
        return iter(self.verdicts)

    def __len__(self) -> int:
        return len(self.verdicts)

    def __getitem__(self, identifier: str) -> Verdict:
        return {registry.normalised(result.id): result for result in self}[registry.normalised(identifier)]

    def __contains__(self, identifier: object) -> bool:
        return any(identifier in (result.id, result) for result in self)

    def __repr__(self) -> str:
        counts = sorted(Counter(result.statement for result in self).items())
        return f"<audit: {', '.join(f'{number} {name}' for name, number in counts)}>"

    def document(self) -> "Document":
        from qvi_audit.render.documents.document import Document
        from qvi_audit.render.documents.overview import verdict_table

        return Document([verdict_table(self, ", ".join(f"`{name} = {value}`" for name, value in self.changes.items()))])

    @property
    def passed(self) -> bool:
        """Every claim has its expected verdicts or, if constants were changed, is proved."""
        return all(result.statement == "proved" if self.changes else result.as_expected for result in self)

    def export(self, folder: str | PathLike[str]) -> list[Path]:
        """Write a certificate, ID.json, for each proved claim."""
        from qvi_audit.output.atomic import replacing
        from qvi_engine.kernel.certificates import write

        Path(folder).mkdir(parents=True, exist_ok=True)
        theorems = {
            Path(folder, f"{result.id}.json"): result.derivation.theorem for result in self if result.derivation
        }
        for path, theorem in theorems.items():
            with replacing(path) as file:
                file.write(write(theorem).encode())
        return list(theorems)

    def as_dict(self) -> dict[str, Any]:
        """What `qvi-audit audit --json` prints."""
        return {"claims": [_as_dict(result) for result in self], "passed": self.passed}


def _as_dict(result: Verdict) -> dict[str, Any]:
    witness = result.refutation and {name.name: str(value) for name, value in result.refutation.point.items()}
    return {
        "id": result.id,
        "title": result.title,
        "kind": result.claim.kind,
        "place": result.claim.place,
        "statement": result.statement,
        "printed_proof": result.printed_proof,
        "axioms": result.axioms,
        "constants": {name: str(value) for name, value in result.constants.items()},
        "uses": result.uses,
        "failed_steps": [step.id for step in result.failed_steps],
        "printed_argument_reaches_constants": result.argument_reaches_constants,
        "replaced_by": result.replacements,
        "witness": witness,
        "failure": result.failure or None,
        "module": result.claim.module,
    }


def claims() -> list[Claim]:
    """Every claim, in the order of the paper."""
    return [ShownClaim.of(claim) for claim in registry.claims().values()]


def audit(*ids: registry.Subject, **constants: Number) -> Audit:
    """Check the claims named, or all. Keywords try other constants; with no ids, in each result that has them."""
    chosen = registry.resolve(ids) or list(registry.claims().values())
    changes = read_constants(constants, chosen)
    if changes and not ids:
        chosen = _results_with(changes)
    return Audit([ShownVerdict.of(verdict(claim, changes)) for claim in chosen], changes)


def _results_with(changes: dict[str, Expr]) -> list[Claim]:
    """The printed claims with these constants, less the false ones and mere steps towards another, if others remain."""
    having = [claim for claim in registry.claims().values() if changes.keys() & claim.settings().keys()]
    printed = [claim for claim in having if claim.kind == "printed" and claim.expected[0] == "proved"]
    results = [claim for claim in printed if claim.main]
    return results or printed or having
