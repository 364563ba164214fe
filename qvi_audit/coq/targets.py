"""What an export is to prove: the verdicts on claims, and the theorems of certificates."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from qvi_audit.coq.library import declarations, library, with_requirements, without_comments
from qvi_audit.coq.refuting import negated_statement
from qvi_audit.coq.translation.syntax import identifiers, safe_name
from qvi_audit.inequalities.checking import replayed
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.registry import Subject
from qvi_audit.verdicts.verdict import judge
from qvi_engine.claims.claim import Claim
from qvi_engine.kernel import rules
from qvi_engine.kernel.printing import labels, show
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term


@dataclass(frozen=True)
class Target:
    """A statement, for all values of its variables, with the evidence on it."""

    id: str  # a claim's id, or the path of a certificate
    name: str  # its part of each Coq name
    statement: Term
    proof: Theorem | None = None
    negation: Theorem | None = None  # the kernel's proof that it is false
    refuted_in: str | None = None  # or else the hand-written module that proves that
    disproof: Theorem | None = None  # of its witness, for that module to use


@dataclass
class Selection:
    whole: bool  # the whole audit, with all of the library
    targets: list[Target] = field(default_factory=list)
    asked: list[str] = field(default_factory=list)  # ids; other targets are there for a hand-written refutation
    left_out: dict[str, str] = field(default_factory=dict)  # the ids that get no theorem, each with the reason
    certificates: dict[str, list[str]] = field(default_factory=dict)  # the statements in each

    def _new_name(self, identifier: str) -> str:
        """For what is not a claim of the audit: the library refers to those by name."""
        return safe_name(identifier, {*_audited(), *(target.name for target in self.targets)})

    def add_certificate(self, path: str, theorems: Sequence[Theorem]) -> None:
        self.asked.append(path)
        for theorem in theorems:
            for hypothesis in sorted(theorem.hypotheses, key=repr):
                theorem = rules.discharge(hypothesis, theorem)
            statement = theorem.conclusion
            self.targets.append(Target(path, self._new_name(Path(path).name), statement, theorem))
            self.certificates.setdefault(path, []).append(show(statement, labels(statement)))

    def add_claim(self, claim: Claim) -> None:
        ours = registry.claims().get(claim.id) is claim
        name = safe_name(claim.id) if ours else self._new_name(claim.id)
        if any(target.name == name for target in self.targets):
            return
        verdict = judge(claim, {})
        statement = verdict.checked.term
        if verdict.derivation is not None:
            self.targets.append(Target(claim.id, name, statement, verdict.derivation.theorem))
        elif (refutation := verdict.refutation) is None:
            self.left_out[claim.id] = f"its statement is {verdict.statement}: {verdict.failure}"
        else:
            module = dict(declarations(["refutations"])).get(f"refutation_{name}") if ours else None
            negation = None if module else negated_statement(refutation)
            disproof = refutation.witness.disproof.theorem if refutation.witness.disproof else None
            self.targets.append(Target(claim.id, name, statement, None, negation, module, disproof))
            if module is not None:
                self._add_mentioned(module)
            elif negation is None:
                self.left_out[claim.id] = "its counterexample has no proof in Coq"

    def _add_mentioned(self, module: str) -> None:
        texts = (without_comments(library()[needed]) for needed in with_requirements([module], library()))
        words = {word for text in texts for word in identifiers(text)}
        for name, claim in _audited().items():
            if not words.isdisjoint(f"{prefix}_{name}" for prefix in ("statement", "claim", "disproof")):
                self.add_claim(claim)


def _audited() -> dict[str, Claim]:
    return {safe_name(identifier): claim for identifier, claim in registry.claims().items()}


def _is_certificate(source: Subject) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() == ".json"


def select(sources: Sequence[Subject]) -> Selection:
    """Each source is a claim's id, a Python file of claims or a certificate. None stands for the whole audit."""
    selection = Selection(whole=not sources)
    certificates = dict.fromkeys(str(source) for source in sources if _is_certificate(source))
    for claim in registry.resolve(source for source in sources or registry.claims() if not _is_certificate(source)):
        selection.asked.append(claim.id)
        selection.add_claim(claim)
    for path in certificates:
        with replayed(path) as theorems:
            selection.add_certificate(path, theorems)
    return selection
