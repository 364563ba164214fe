"""What an export is to prove: the verdicts on claims, and the theorems of certificates."""

from collections.abc import Iterable, Sequence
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
from qvi_engine.evaluation.refutation import Refutation
from qvi_engine.kernel import rules
from qvi_engine.kernel.printing import labels, show
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term

_PREFIXES = ("statement", "claim", "disproof", "refutation")  # of the Coq names that a claim gets
_SUMMARIES = {"true_statements": "Statements.what_is_true", "false_statements": "Statements.what_is_false"}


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

    @property
    def theorems(self) -> list[Theorem]:
        return [theorem for theorem in (self.proof, self.negation, self.disproof) if theorem is not None]

    @property
    def is_refuted(self) -> bool:
        return self.negation is not None or self.refuted_in is not None


@dataclass
class Selection:
    whole: bool  # the whole audit, with all of the library
    targets: list[Target] = field(default_factory=list)  # those asked for, and those that the library mentions
    proved: list[str] = field(default_factory=list)  # these three hold the ids that were asked for
    refuted: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # each with the reason
    certificates: dict[str, list[str]] = field(default_factory=dict)  # the statements in each
    by_hand: dict[str, str | None] = field(default_factory=dict)  # theorems, some with the statement they must have

    def add_certificate(self, path: str, theorems: Sequence[Theorem]) -> None:
        self.proved.append(path)
        for theorem in theorems:
            for hypothesis in sorted(theorem.hypotheses, key=repr):
                theorem = rules.discharge(hypothesis, theorem)
            statement = theorem.conclusion
            self.targets.append(Target(path, self._new_name(Path(path).name), statement, theorem))
            self.certificates.setdefault(path, []).append(show(statement, labels(statement)))

    def add_claim(self, claim: Claim) -> None:
        verdict = judge(claim, {})
        ours = registry.citable().get(claim.id) is claim
        name = safe_name(claim.id) if ours else self._new_name(claim.id)
        if verdict.derivation is not None:
            self.targets.append(Target(claim.id, name, verdict.checked.term, verdict.derivation.theorem))
            self.proved.append(claim.id)
        elif verdict.refutation is None:
            self.left_out[claim.id] = f"the audit leaves it {verdict.statement}: {verdict.failure}"
        else:
            self.targets.append(_refuted(claim.id, name, verdict.refutation))
            if self.targets[-1].is_refuted:
                self.refuted.append(claim.id)
            else:
                self.left_out[claim.id] = "the audit refutes it, but its counterexample has no proof in Coq"

    def add_theorems_by_hand(self) -> None:
        found = declarations(["meaning", "bridges"], "Theorem")
        self.by_hand = {f"{module}.{name}": _SUMMARIES.get(name) for name, module in found}
        for name, stated in _SUMMARIES.items():
            if stated not in self.by_hand.values():
                self.left_out[stated] = f"coq/bridges/ has no theorem {name}"

    def add_mentioned(self) -> None:
        """The claims and general facts that the hand-written files use, until they use no other."""
        while True:
            by_hand = library() if self.whole else [target.refuted_in for target in self.targets if target.refuted_in]
            mentioned = Selection(whole=False)
            for name in sorted(_mentioned(by_hand) - {target.name for target in self.targets}):
                mentioned.add_claim(_ours()[name])
            if not mentioned.targets:
                return
            self.targets += mentioned.targets

    def _new_name(self, identifier: str) -> str:
        """For what is a user's own. It gets no name that the library may refer to."""
        return safe_name(identifier, {*_ours(), *(target.name for target in self.targets)})


def select(sources: Sequence[Subject]) -> Selection:
    """Each source is a claim's id, a Python file of claims or a certificate. None stands for the whole audit."""
    selection = Selection(whole=not sources)
    for claim in registry.resolve(source for source in sources or registry.claims() if not _is_certificate(source)):
        selection.add_claim(claim)
    for path in dict.fromkeys(str(source) for source in sources if _is_certificate(source)):
        with replayed(path) as theorems:
            selection.add_certificate(path, theorems)
    if selection.whole:
        selection.add_theorems_by_hand()
    selection.add_mentioned()
    return selection


def _is_certificate(source: Subject) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() == ".json"


def _ours() -> dict[str, Claim]:
    return {safe_name(identifier): claim for identifier, claim in registry.citable().items()}


def _refuted(identifier: str, name: str, refutation: Refutation) -> Target:
    module = dict(declarations(["refutations"])).get(f"refutation_{name}")
    negation = None if module else negated_statement(refutation)
    disproof = refutation.witness.disproof.theorem if refutation.witness.disproof else None
    return Target(identifier, name, refutation.statement.term, None, negation, module, disproof)


def _mentioned(modules: Iterable[str]) -> set[str]:
    """The names of the claims that these modules of the library, or those that they load, refer to."""
    texts = (without_comments(library()[module]) for module in with_requirements(modules, library()))
    words = (word.partition("_") for text in texts for word in identifiers(text))
    return {name for prefix, _, name in words if prefix in _PREFIXES} & _ours().keys()
