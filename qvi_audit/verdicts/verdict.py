"""The two verdicts on a claim, computed from its evidence."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from mpmath import mp

from qvi_audit.verdicts import registry
from qvi_audit.verdicts.own_claims import mistakes_in
from qvi_engine.claims.claim import OMITTED, Claim
from qvi_engine.evaluation.refutation import NotConfirmed, Refutation, Witness, confirm, confirm_hypotheses
from qvi_engine.evaluation.semantics import Instance
from qvi_engine.statements.notation import Expr, as_written
from qvi_engine.statements.statement import Statement, proves
from qvi_engine.tactics.failure import StepFailed
from qvi_engine.tactics.lemma import Lemma
from qvi_engine.tactics.record import Derivation

_WITNESS_DIGITS = 30  # of mpmath, which guides the choice of a witness, whatever the user has set
FALLBACK_SEARCH = 60  # examples tried when a claim has neither a proof nor a witness
OWN_SEARCH = 200  # the same for a user's claim, whose strategy is seldom tuned
_NO_EVIDENCE = "it has no derivation, and no counterexample is known"


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    constants: dict[str, Expr]
    checked: Statement
    statement: Literal["proved", "refuted", "tested", "open"]
    derivation: Derivation | None = None
    refutation: Refutation | None = None
    failure: str = ""  # why a statement is neither proved nor refuted
    printed_proof: Literal["valid", "gap", "omitted"] | None = None  # None for a claim that the paper does not make
    printed_steps: tuple["Verdict", ...] = ()  # the claims that the printed proof rests on

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def changed(self) -> dict[str, Expr]:
        """The constants that are not the claim's own."""
        return {name: value for name, value in self.constants.items() if value != self.claim.settings()[name]}

    @property
    def title(self) -> str:
        """The claim's own title may name a constant, so a variant does not bear it."""
        return "A variant with other constants" if self.changed else self.claim.title

    @property
    def axioms(self) -> list[str]:
        if self.derivation is not None:
            return sorted(self.derivation.theorem.axioms)
        return sorted(self.refutation.axioms) if self.refutation is not None else []

    @property
    def uses(self) -> list[str]:
        """The claims that the kernel's proof cites, directly or through general lemmas."""
        return list(dict.fromkeys(_claims_under(self.derivation))) if self.derivation else []

    @property
    def gaps(self) -> list["Verdict"]:
        """The claims under the printed proof that fail, or have a gap themselves."""
        return [step for step in self.printed_steps if step.statement != "proved" or step.printed_proof == "gap"]

    @property
    def constant_steps(self) -> list["Verdict"]:
        """The steps of the printed proof in which this claim's constants are earned."""
        return [step for step in self.printed_steps if step.constants.keys() & self.constants.keys()]

    @property
    def argument_reaches_constants(self) -> bool | None:
        """Whether those steps hold, whatever other gaps there are; None if there are none, or one is undecided."""
        verdicts = {step.statement for step in self.constant_steps}
        return False if "refuted" in verdicts else True if verdicts == {"proved"} else None

    @property
    def failed_steps(self) -> list["Verdict"]:
        """The unproved claims at the bottom of the printed proof's gaps."""
        roots = (root for gap in self.gaps for root in ([gap] if gap.statement != "proved" else gap.failed_steps))
        return list({root.id: root for root in roots}.values())

    @property
    def replacements(self) -> list[str]:
        """The repairs and sharper forms of this claim."""
        return [other.id for other in registry.claims().values() if self.id in other.replaces]

    @property
    def as_expected(self) -> bool:
        pinned = self.claim.expected_axioms
        return (self.statement, self.printed_proof) == self.claim.hoped and pinned in (None, set(self.axioms))


def _claims_under(derivation: Derivation) -> list[str]:
    cited: list[Lemma] = list(derivation.uses)
    return [i for lemma in cited for i in ([lemma.id] if isinstance(lemma, Claim) else _claims_under(lemma.derived()))]


def verdict(claim: Claim, changes: dict[str, Expr] | None = None) -> Verdict:
    """`changes` gives other values to constants, in this claim and in the steps of its printed proof."""
    if not claim.in_library:  # its user may yet change it
        return judge(claim, changes or {})
    return _verdict(claim, frozenset((changes or {}).items()))


@cache
def _verdict(claim: Claim, changed: frozenset[tuple[str, Expr]]) -> Verdict:
    changes = dict(changed)
    result = judge(claim, changes)
    if claim.kind != "printed":
        return result
    if claim.rests_on == OMITTED:
        return replace(result, printed_proof="omitted")
    steps = tuple(verdict(registry.claim(identifier), changes) for identifier in claim.rests_on)
    result = replace(result, printed_steps=steps)
    return replace(result, printed_proof="gap" if result.gaps or result.statement != "proved" else "valid")


def judge(claim: Claim, changes: dict[str, Expr]) -> Verdict:
    """The verdict on the statement alone, without proving the claims under its printed proof."""
    with mistakes_in(claim):
        return _judge(claim, changes)


def _judge(claim: Claim, changes: dict[str, Expr]) -> Verdict:
    result = _unsettled(claim, changes)
    if changes.keys() & result.constants.keys() or claim.hoped[0] != "proved":
        result = _with_witness(result)
    if result.statement == "open":
        result = _with_proof(result)
    return _searched(result) if result.statement == "open" else result


def is_refuted(claim: Claim, changes: dict[str, Expr]) -> bool:
    """By the claim's own witness, with no search."""
    return _with_witness(_unsettled(claim, changes)).statement == "refuted"


def is_proved(claim: Claim, changes: dict[str, Expr]) -> bool:
    return _with_proof(_unsettled(claim, changes)).statement == "proved"


def _unsettled(claim: Claim, changes: dict[str, Expr]) -> Verdict:
    return Verdict(claim, claim.settings(changes), claim.stated(changes), "open")


def _with_witness(unsettled: Verdict) -> Verdict:
    find = unsettled.claim.find_witness
    try:
        with as_written(), mp.workdps(_WITNESS_DIGITS):
            if find is not None and (witness := find(**unsettled.constants)) is not None:
                return replace(unsettled, statement="refuted", refutation=confirm(unsettled.checked, witness))
    except (NotConfirmed, StepFailed) as error:
        return replace(unsettled, failure=f"the counterexample is not confirmed: {error}")
    return unsettled if unsettled.claim.derivable else replace(unsettled, failure=_NO_EVIDENCE)


def _with_proof(unsettled: Verdict) -> Verdict:
    claim = unsettled.claim
    try:
        if claim.derivable and proves((derivation := claim.derived(unsettled.constants)).theorem, unsettled.checked):
            if claim.kind != "general":  # the claims that cite a general fact show that it applies
                confirm_hypotheses(unsettled.checked, _example(claim, unsettled.checked))
            return replace(unsettled, statement="proved", derivation=derivation, failure="")
    except StepFailed as error:
        return replace(unsettled, failure=str(error))
    except NotConfirmed as error:
        return replace(unsettled, failure=f"no example shows that the hypotheses can hold: {error}")
    return unsettled


def _example(claim: Claim, statement: Statement) -> Instance:
    if claim.example is not None:
        return claim.example()
    if not statement.given:
        return Instance()
    from qvi_engine.claims.searching import example_of

    return example_of(statement, claim.instances())


def _searched(unsettled: Verdict) -> Verdict:
    from qvi_engine.claims.searching import search

    claim = unsettled.claim
    try:
        examples = FALLBACK_SEARCH if claim.in_library else OWN_SEARCH
        found = search(unsettled.checked, claim.instances(), examples, exact_only=not claim.in_library)
        if found.counterexample is not None and not found.exact:
            raise NotConfirmed("`qvi-audit search` finds a likely counterexample, but one that rests on an estimate")
        if found.counterexample is not None:
            refutation = confirm(unsettled.checked, Witness(found.counterexample, "The search found this point."))
            return replace(unsettled, statement="refuted", refutation=refutation, failure="")
    except NotConfirmed as error:
        return replace(unsettled, failure=f"{unsettled.failure}\nThe search settles nothing: {error}")
    return replace(unsettled, statement="tested") if found.decided else unsettled
