"""Claims and verdicts that have a short `repr`, and render as mathematics in a notebook."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from qvi_audit.verdicts.verdict import Verdict, verdict
from qvi_engine.claims.claim import Claim

if TYPE_CHECKING:
    from qvi_audit.render.documents.document import Document


class Rendered(ABC):
    """The typesetter is imported only when a notebook asks."""

    @abstractmethod
    def document(self) -> "Document": ...

    def _repr_html_(self) -> str:
        return self.document()._repr_html_()

    def _repr_latex_(self) -> str:
        return self.document()._repr_latex_()


class ShownClaim(Claim, Rendered):
    @classmethod
    def of(cls, claim: Claim) -> "ShownClaim":
        """The same claim, with the same cached derivations."""
        shown = object.__new__(cls)
        shown.__dict__ = claim.__dict__
        return shown

    def __repr__(self) -> str:
        return f"<claim {self.id}: {self.place}>"

    def document(self) -> "Document":
        return ShownVerdict.of(verdict(self)).document(evidence=False)


@dataclass(frozen=True, repr=False)
class ShownVerdict(Verdict, Rendered):
    @classmethod
    def of(cls, result: Verdict) -> "ShownVerdict":
        steps = tuple(map(cls.of, result.printed_steps))
        return cls(**{**vars(result), "claim": ShownClaim.of(result.claim), "printed_steps": steps})

    def __repr__(self) -> str:
        return f"<{self.id}: {self.statement}{f'; printed proof: {self.printed_proof}' if self.printed_proof else ''}>"

    def document(self, evidence: bool = True) -> "Document":
        from qvi_audit.render.documents.document import Document
        from qvi_audit.render.exposition.accounts import Account
        from qvi_audit.render.exposition.articles import Article

        account = Account(self)
        return Document(Article([account.whole if evidence else account.stated]).under_heading())
