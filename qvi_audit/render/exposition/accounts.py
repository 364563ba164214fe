"""What is printed about a verdict: the result, how it stands, and how it relates to the paper's claims."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from proofs.definitions.symbols import N
from qvi_audit.render.documents.blocks import Aside, Block, Entry, Paragraph, Verbatim
from qvi_audit.render.documents.prose import VARIANT, links, listed
from qvi_audit.render.exposition.articles import Article, Result, justified, origin
from qvi_audit.render.exposition.citations import constant_name, target
from qvi_audit.render.exposition.passages import Narrator, Passage
from qvi_audit.render.exposition.special_cases import SpecialCase
from qvi_audit.render.exposition.statements import enumerate_in
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import Verdict
from qvi_engine.claims.claim import Claim
from qvi_engine.evaluation.refutation import Refutation, confirm
from qvi_engine.statements.notation import as_written
from qvi_engine.typeset import closed_in_print, latex

_ROLES = {  # from a claim of the audit to the one that it replaces, and back
    "repair": ("It repairs", "Repaired by"),
    "sharper": ("It sharpens", "Sharpened by"),
    "limit": ("It limits any sharpening of", "For a limit to sharpening, see"),
}
_WARNINGS = {"proved": "", "refuted": "false", "tested": "not proved", "open": "not proved"}


def printed_proof(verdict: Verdict) -> str:
    """Why the paper's proof fails, or that it does not."""
    if verdict.printed_proof == "omitted":
        return "The paper prints no proof."
    if verdict.printed_proof == "valid":
        return "The printed proof is valid."
    if verdict.printed_proof is None:
        return ""
    false = [step.id for step in verdict.failed_steps if step.statement == "refuted"]
    unproved = [step.id for step in verdict.failed_steps if step.statement != "refuted"]
    causes = [
        f"{links(ids)}, which {'is' if len(ids) == 1 else 'are'} {status}"
        for ids, status in ((false, "false"), (unproved, "not proved"))
        if ids
    ]
    return f"The printed proof has a gap: it rests on {', and on '.join(causes)}." if causes else ""


def role(claim: Claim) -> str:
    """Its kind, or "limit" for a sharper form that is there to be refuted."""
    return "limit" if claim.kind == "sharper" and claim.hoped[0] == "refuted" else claim.kind


def replacements(verdict: Verdict) -> str:
    if verdict.statement == "refuted" and verdict.replacements:
        return f"Repaired by {links(verdict.replacements)}."
    others = [registry.claim(identifier) for identifier in verdict.replacements]
    groups = {words: [other.id for other in others if role(other) == kind] for kind, (_, words) in _ROLES.items()}
    return " ".join(f"{words} {links(ids)}." for words, ids in groups.items() if ids)


def _standing(verdict: Verdict, case: SpecialCase | None) -> tuple[str, str]:
    """The warning on the form that is printed, and a sentence that says what is known of it."""
    known = {
        "proved": "**Proved** by the kernel.",
        "refuted": "**Refuted** by an exact counterexample.",
        "tested": "**Not proved**: the derivation fails, though a search finds no counterexample.",
        "open": "**Not proved**, and not refuted.",
    }[verdict.statement]
    if verdict.statement == "tested" and not verdict.claim.derivable:
        known = "**Not proved**: it has no derivation, though a search finds no counterexample."
    if case is None:
        return _WARNINGS[verdict.statement], known
    if case.violated:
        violated = listed(f"${latex(closed_in_print(hypothesis), False)}$" for hypothesis in case.violated)
        return "not proved", f"**Not proved** in this form: these values violate {violated}."
    if verdict.statement == "proved":
        return "", "**Proved**: it is a special case of what the kernel proves, under the hypotheses that remain."
    point = {}
    if verdict.refutation is not None:
        mdp = verdict.refutation.witness.instance.mdp
        point = verdict.refutation.point | ({N: mdp.pairs} if mdp else {})
    if case.values.items() <= point.items():
        return "false", known
    return "not proved", f"**Not proved** in this form; the general statement is {verdict.statement}."


def _is_false(identifier: str) -> bool:
    return registry.claim(identifier).hoped[0] == "refuted"


def _remarks(verdict: Verdict) -> Iterator[str]:
    claim = verdict.claim
    if claim.kind != "printed" and claim.in_library and claim.replaces:
        roles = {other: "repair" if _is_false(other) else role(claim) for other in claim.replaces}
        for kind in dict.fromkeys(roles.values()):
            yield f"{_ROLES[kind][0]} {links([other for other in roles if roles[other] == kind])}."
    if not verdict.changed:
        yield from (printed_proof(verdict), claim.finding, replacements(verdict) if claim.in_library else "")
    else:
        changed = (
            f"{constant_name(name, claim)} is ${latex(value, False)}$" for name, value in verdict.changed.items()
        )
        yield f"These constants are not the claim's own: {listed(changed)}."
        if verdict.argument_reaches_constants is not None:
            yield f"The printed argument {'gives' if verdict.argument_reaches_constants else 'does not give'} them."


def _other_readings(verdict: Verdict) -> dict[str, Refutation]:
    readings = verdict.claim.other_readings if verdict.statement == "refuted" and not verdict.changed else {}
    with as_written():
        return {description: confirm(*refute()) for description, refute in readings.items()}


def _provenance(verdict: Verdict) -> Iterator[str]:
    yield f"Id `{verdict.id}`, in `{verdict.claim.module}`."
    if verdict.constants:
        values = (f"`{name}` = ${latex(value, False)}$" for name, value in verdict.constants.items())
        yield f"Constants: {', '.join(values)}."
    if verdict.derivation or verdict.refutation:
        yield f"Axioms: {', '.join(verdict.axioms) or 'none'}."


class Account:
    """A claim, or a special case of it."""

    def __init__(self, verdict: Verdict, case: SpecialCase | None = None) -> None:
        self.verdict, self.case = verdict, case
        self.warning, self.standing = _standing(verdict, case)

    @cached_property
    def stated(self) -> Result:
        """The form that was asked for, without evidence."""
        verdict, claim = self.verdict, self.verdict.claim
        case = self.case
        return Result(
            claim.id,
            "Fact" if claim.kind == "general" else "Claim",
            verdict.title,
            case.statement if case else verdict.checked,
            origin(claim, bool(verdict.changed or case)),
            self.warning,
            status(verdict),
            remarks=list(self._remarks()),
            notes=[Aside(" ".join(_provenance(verdict)))],
        )

    def _remarks(self) -> Iterator[Block]:
        """A reader must be told why a form is not proved, and under which reading a claim is false."""
        verdict = self.verdict
        unsettled = self.warning == "not proved"
        about_numbers = [*self.case.numbers, *self.case.cautions] if self.case else []
        if told := " ".join([self.standing, *about_numbers] if unsettled else about_numbers):
            yield Paragraph(told)
        yield Aside(" ".join(filter(None, ["" if unsettled else self.standing, *_remarks(verdict)])))
        if verdict.claim.reading:
            yield (Paragraph if verdict.statement == "refuted" else Aside)(f"Reading: {verdict.claim.reading}")

    @cached_property
    def general(self) -> Result:
        """The general statement, with its evidence."""
        verdict = self.verdict
        stated = Account(verdict).stated
        failure = [] if verdict.derivation or verdict.refutation else [Verbatim(verdict.failure)]
        return replace(
            stated,
            derivation=verdict.derivation,
            refutation=verdict.refutation,
            other_readings=_other_readings(verdict),
            notes=[*failure, *stated.notes],
        )

    @property
    def whole(self) -> Result:
        """With its evidence, unless that concerns a more general statement."""
        return self.stated if self.case else self.general

    def in_full(self) -> list[Result]:
        """The general statement with its evidence, and then any special case."""
        identifier = target(self.verdict.claim, self.verdict.constants)
        if self.case is None:
            return [replace(self.general, id=self.verdict.id)]
        general = replace(self.general, id=identifier if VARIANT in identifier else f"{identifier}{VARIANT}general")
        deduced = [Paragraph(f"This is [[{general.id}]] at these values, rounded to the safe side.")]
        return [general, replace(self.stated, remarks=[*([] if self.warning else deduced), *self.stated.remarks])]

    def formulas(self) -> list[Block]:
        """The conclusions as a display, and then in brief what they need."""
        result = self.stated
        article = Article([result])
        narrator = Narrator(article.glossary, result.written)
        passage = Passage()
        narrator.introduce(passage, narrator.newcomers(result.written))
        passage.show(narrator.asserted(result.statement.then), "" if result.statement.given else ".", displayed=True)
        if result.statement.given:
            passage.say("provided that")
            enumerate_in(passage, narrator.asserted(result.statement.given), ".")
        passage.say(self.standing if self.warning == "false" else "")
        notation = [Aside(block.prose) for block in article.notation() if isinstance(block, Paragraph)]
        body = [*notation, *article.definitions(result.written), *passage.blocks(), *result.remarks, *result.notes]
        return [Entry(result.id, result.status, body)]

    def evidence(self) -> list[Block]:
        """The proof or the counterexample of the general statement, for a text that has stated it."""
        result = self.general
        narrator = Narrator(Article([result]).glossary, result.written)
        narrator.newcomers([*result.statement.given, *result.statement.then])
        scope = [Paragraph("This concerns the general statement.")] if self.case else []
        unsettled = [Paragraph(Account(self.verdict).standing)] if result.warning == "not proved" else []
        return [Entry(result.id, result.status, [*scope, *unsettled, *justified(result, narrator), *result.notes])]


def status(verdict: Verdict) -> str:
    """One word for both verdicts, by which a claim is coloured."""
    if verdict.statement != "proved":
        return "refuted" if verdict.statement == "refuted" else "unsettled"
    if verdict.claim.kind != "printed":
        return verdict.claim.kind
    return "gap" if verdict.printed_proof == "gap" else "proved"
