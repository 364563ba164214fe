"""One claim as blocks: its statement, its verdicts, and the derivation or the counterexample behind them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import sympy

from numeric.exact.mdp import MDP, Vector
from proofs.definitions.hard_class import chains
from proofs.definitions.symbols import N, P, gamma
from qvi_audit.render.documents.blocks import (
    FACT,
    Assertion,
    Block,
    Chain,
    Display,
    Entry,
    Evidence,
    Line,
    Paragraph,
    Table,
    Verbatim,
)
from qvi_audit.render.documents.glossary import Glossary, sort_of, walk
from qvi_audit.render.documents.prose import links, listed, sentence
from qvi_audit.render.documents.special_cases import SpecialCase
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.verdict import Verdict
from qvi_engine.claims.claim import Claim
from qvi_engine.evaluation.refutation import Refutation, confirm
from qvi_engine.kernel.signature import REAL
from qvi_engine.statements.notation import Expr, as_written, to_term
from qvi_engine.statements.operators import for_all, for_some
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics import record
from qvi_engine.tactics.lemma import Lemma
from qvi_engine.tactics.record import Derivation
from qvi_engine.typeset import Typesetter, latex
from qvi_engine.typeset.formulas import symbols_in
from qvi_engine.typeset.lines import width
from qvi_engine.typeset.spelling import CIRCLE, usual
from qvi_engine.typeset.structure import Strength

INLINE = 14  # ems; a wider hypothesis is displayed
LARGEST_TABLE = 8  # pairs of a counterexample's MDP
CHAINS = "the pairs form chains"

_ROLES = {  # from a claim of the audit to the one that it replaces, and back
    "repair": ("It repairs", "Repaired by"),
    "sharper": ("It sharpens", "Sharpened by"),
    "limit": ("It limits any sharpening of", "For a limit to sharpening, see"),
}
_WARNINGS = {"proved": "", "refuted": "false", "tested": "not proved", "open": "not proved"}


@cache
def chain_conditions() -> list[Expr]:
    """What the claims about the hard class assume of its states and pairs."""
    with as_written():
        return [condition for condition in chains() if gamma.variable not in to_term(condition).free]


class Exposition:
    """A statement with its evidence. They share their abbreviations, and no two of their symbols print alike."""

    def __init__(
        self, statement: Statement, derivation: Derivation | None = None, refutation: Refutation | None = None
    ) -> None:
        self.statement, self.derivation, self.refutation = statement, derivation, refutation
        written = [*statement.given, *statement.then]
        self.glossary = Glossary(
            [
                *written,
                *(getattr(s, "formula", getattr(s, "name", 0)) for s in (derivation.lines if derivation else ())),
            ]
        )
        self.where = self.glossary.definitions(written)
        self.lines = list(self._lines(derivation)) if derivation else []
        shown = [*refutation.shown, *refutation.point] if refutation else []
        self.shown_where = self.glossary.definitions(shown)
        later = [*(line.formula for line in self.lines), *shown, *self.shown_where]
        self.setter = Typesetter([*written, *self.where, *later])
        self.long = [hypothesis for hypothesis in statement.given if not self._fits_inline(hypothesis)]

    def _fits_inline(self, hypothesis: Expr) -> bool:
        """In a list, the reach of a quantifier or of an "or" would be unclear."""
        box = self.setter.box(hypothesis, stacked=False)
        return box.strength > Strength.CONNECTIVE and width(box.latex) <= INLINE

    def listing(self, hypotheses: Sequence[Expr]) -> list[str]:
        """A lower and then an upper bound on one symbol become a range."""
        items: list[str] = []
        for before, part in zip([sympy.true, *hypotheses], hypotheses, strict=False):
            lower = isinstance(before, sympy.StrictGreaterThan | sympy.GreaterThan)
            if lower and isinstance(part, sympy.StrictLessThan | sympy.LessThan) and part.lhs == before.lhs:
                signs = ["<" if len(bound.rel_op) == 1 else r"\le" for bound in (before, part)]
                bounded = self.setter.filled("#1 {} #2 {} #3".format(*signs), [before.rhs, *part.args], stacked=False)
                items[-1] = f"${bounded.latex}$"
            else:
                items.append(self.inline(part))
        return list(dict.fromkeys(items))

    def inline(self, expression: Expr) -> str:
        return f"${self.setter(expression)}$"

    def stated(self, brief: bool = False) -> list[Block]:
        """A `brief` statement refers to the conditions on chains, which its document must then state."""
        given = list(self.statement.given)
        named = brief and set(map(to_term, chain_conditions())) <= set(map(to_term, given))
        if named:
            given = [part for part in given if to_term(part) not in map(to_term, chain_conditions())]
        short = [CHAINS] * named + self.listing([part for part in given if part not in self.long])
        sorts = self._sorts([*given, *self.statement.then, *self.where])
        if long := [hypothesis for hypothesis in given if hypothesis in self.long]:
            opening = f"Suppose that {', '.join(short)} and" if short else "Suppose that"
            return [Paragraph(sorts + opening), Display(long, self.setter), Paragraph("Then"), *self.formulas()]
        return [Paragraph(sorts + (f"Suppose that {listed(short)}. Then" if short else "We have")), *self.formulas()]

    def _sorts(self, written: list[Expr]) -> str:
        """Introduces the variables that are not numbers."""
        groups = defaultdict(list)
        quantified = [part.args[0] for part in walk(written) if part.func in (for_all, for_some)]
        for name in dict.fromkeys(symbols_in(written)):
            ranges = name in quantified or getattr(name, "variable", None) in self.statement.term.free
            if ranges and (sort := sort_of(name)):
                groups[sort].append(self.inline(name))
        clauses = (
            f"{names[0]} is a {sort}" if len(names) == 1 else f"{listed(names)} are " + re.sub(r"^\w+", r"\g<0>s", sort)
            for sort, names in groups.items()
        )
        return f"Here {'; '.join(clauses)}. " if groups else ""

    def formulas(self) -> list[Block]:
        """The conclusions alone, with their abbreviations."""
        return [*self._with_where(self.statement.then, self.where), *self._circle()]

    def _with_where(self, formulas: Sequence[Expr], where: list[Expr]) -> list[Block]:
        if not where:
            return [Display(formulas, self.setter)]
        widths = [width(self.setter(equation)) for equation in where]
        if max(widths) <= INLINE and sum(widths) <= 2 * INLINE:
            return [Display(formulas, self.setter, ","), Paragraph(f"where {listed(map(self.inline, where))}.")]
        return [Display(formulas, self.setter, ","), Paragraph("where"), Display(where, self.setter)]

    def _circle(self) -> list[Block]:
        marked = self.setter.spellings.get(sympy.pi) == CIRCLE
        return [Paragraph(rf"Here ${CIRCLE} = 3.14\ldots$, and $\pi$ is the policy.")] if marked else []

    def evidence(self) -> list[Block]:
        if self.derivation is not None:
            claims = [f"[[{lemma.id}]]" for lemma in self.derivation.uses if isinstance(lemma, Claim)]
            facts = [
                f"[[{fact_id(lemma)}|{lemma.title}]]" for lemma in self.derivation.uses if not isinstance(lemma, Claim)
            ]
            used = [f"This uses {listed(claims)}."] if claims else []
            used += [f"General facts used: {'; '.join(facts)}."] if facts else []
            closing = " ".join(used) or "This uses the axioms alone."
            if not self.lines:
                return [Evidence("Proof", [Paragraph(f"The kernel derives it directly. {closing}")])]
            lines = Chain(self.lines, self.setter)
            return [Evidence("Proof", [Paragraph("The kernel checks each line:"), lines, Paragraph(closing)])]
        return [Evidence("Counterexample", list(self._counterexample(self.refutation)))] if self.refutation else []

    def _lines(self, derivation: Derivation) -> Iterator[Line]:
        for step in derivation.lines:
            if isinstance(step, record.Remark):
                continue
            goal = self.glossary.definition(step.name) if isinstance(step, record.Defined) else step.formula
            needed = self.glossary.definitions([goal])[::-1]
            yield from (Line("Let", equation, "", step.depth) for equation in needed)
            if isinstance(step, record.Defined):
                yield Line("Let", goal, "", step.depth)
            elif isinstance(step, record.Supposed):
                yield Line("Suppose", goal, "", step.depth)
            elif not _says_nothing(goal, needed):
                yield Line("", goal, re.sub(r"\[\[.*?\]\]", "the above", step.text), step.depth)

    def _point(self, refutation: Refutation) -> str:
        """The numbers of the counterexample, with those that only its argument mentions."""
        mentioned = set(symbols_in([*refutation.shown, *self.shown_where]))
        extra = {
            name: sympy.Rational(value)
            for name, value in refutation.witness.instance.values.items()
            if name in mentioned and name.variable is not None and name.variable.type == REAL
        }
        values = [
            f"${self.setter(name)} = {latex(value, False)}$" for name, value in (refutation.point | extra).items()
        ]
        return listed(values) if values else ""

    def _counterexample(self, refutation: Refutation) -> Iterator[Block]:
        mdp = refutation.witness.instance.mdp
        modelled = mdp is not None and P.variable in self.statement.term.free  # if not, it only counts the pairs
        tabulated = mdp is not None and modelled and mdp.pairs <= LARGEST_TABLE
        model = "the MDP below" if tabulated else f"$N = {mdp.pairs}$ pairs" if mdp else ""
        taken = ", with ".join(filter(None, [model, self._point(refutation)]))
        yield Paragraph(f"{refutation.witness.story} {taken and f'Take {taken}. '}The hypotheses hold there.".strip())
        if mdp is not None and tabulated:
            yield _transitions(mdp)
        if refutation.shown:
            yield Paragraph("Exact arithmetic confirms that")
            yield from self._with_where(refutation.shown, self.shown_where)
        if refutation.failed is not None:
            judge = "From these the kernel proves" if refutation.witness.disproof else "Exact arithmetic shows"
            which = "the conclusion"
            if len(self.statement.then) > 1:
                which = f"conclusion {self.statement.then.index(refutation.failed) + 1}"
            sides = ": its left side is ${}$, and its right side is ${}$" if refutation.sides else ""
            yield Paragraph(f"{judge} that {which} fails{sides.format(*map(_number, refutation.sides or ()))}.")


def _says_nothing(goal: Expr, definitions: list[Expr]) -> bool:
    """It compares a thing with itself, or repeats a definition."""
    if not isinstance(goal, sympy.Rel):
        return False
    return bool(goal.lhs == goal.rhs) or any(latex(goal) == latex(equation) for equation in definitions)


def _number(digits: str) -> str:
    """A fraction or a rounded decimal, as `approximately` writes them."""
    mantissa, _, exponent = digits.partition("e")
    written = rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa
    return rf"\approx {written}" if "." in digits or exponent else written


def _transitions(mdp: MDP) -> Table:
    def moves(row: Vector) -> str:
        return ", ".join(f"$x_{{{y}}}$" + f" w.p. ${latex(p, False)}$" * (p < 1) for y, p in enumerate(row) if p)

    rows = [
        [f"$z_{{{pair}}}$", f"$x_{{{mdp.state_of[pair]}}}$", f"${latex(mdp.rewards[pair], False)}$", moves(row)]
        for pair, row in enumerate(mdp.rows)
    ]
    return Table(["pair", "state", "reward", "leads to"], rows, [0, 0, 0, 0.56])


def constant_name(name: str) -> str:
    """A constant as mathematics if it has a symbol, and else as what `--set` takes."""
    symbol = usual(sympy.Symbol(name))
    return f"`{name}`" if r"\texttt" in symbol or r"\mathrm" in symbol else f"${symbol}$"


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
    return "limit" if claim.kind == "sharper" and claim.expected[0] == "refuted" else claim.kind


def replacements(verdict: Verdict) -> str:
    if verdict.statement == "refuted" and verdict.replacements:
        return f"Repaired by {links(verdict.replacements)}."
    others = [registry.claim(identifier) for identifier in verdict.replacements]
    groups = {words: [other.id for other in others if role(other) == kind] for kind, (_, words) in _ROLES.items()}
    return " ".join(f"{words} {links(ids)}." for words, ids in groups.items() if ids)


def _standing(verdict: Verdict, case: SpecialCase | None, told: Exposition) -> tuple[str, str]:
    """The warning on the form that is printed, and a sentence that says what is known of it."""
    known = {
        "proved": "**Proved** by the kernel.",
        "refuted": "**Refuted** by an exact counterexample.",
        "tested": "**Not proved**: the derivation fails, though a search finds no counterexample.",
        "open": "**Not proved**, and not refuted.",
    }[verdict.statement]
    if case is None:
        return _WARNINGS[verdict.statement], known
    if case.violated:
        return (
            "not proved",
            f"**Not proved** in this form: these values violate {listed(map(told.inline, case.violated))}.",
        )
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
    return registry.claim(identifier).expected[0] == "refuted"


def _remarks(verdict: Verdict) -> Iterator[str]:
    claim = verdict.claim
    if claim.kind != "printed" and claim.replaces:
        roles = {other: "repair" if _is_false(other) else role(claim) for other in claim.replaces}
        for kind in dict.fromkeys(roles.values()):
            yield f"{_ROLES[kind][0]} {links([other for other in roles if roles[other] == kind])}."
    if verdict.constants == claim.settings():
        yield from (printed_proof(verdict), claim.finding, replacements(verdict))
    else:
        changed = (f"{constant_name(name)} is ${latex(value, False)}$" for name, value in verdict.constants.items())
        yield f"These constants are not the claim's own: {listed(changed)}."
        if verdict.argument_reaches_constants is not None:
            yield f"The printed argument {'gives' if verdict.argument_reaches_constants else 'does not give'} them."


def _other_readings(verdict: Verdict) -> Iterator[str]:
    if verdict.statement == "refuted" and verdict.constants == verdict.claim.settings():
        for description, refute in verdict.claim.other_readings.items():
            with as_written():
                confirm(*refute())
            yield f"if {description}"


def _provenance(verdict: Verdict) -> Iterator[str]:
    yield f"Id `{verdict.id}`, in `{verdict.claim.module}`."
    if verdict.constants:
        values = (f"`{name}` = ${latex(value, False)}$" for name, value in verdict.constants.items())
        yield f"Constants: {', '.join(values)}."
    if verdict.derivation or verdict.refutation:
        yield f"Axioms: {', '.join(verdict.axioms) or 'none'}."


class Account:
    """What is printed about a claim, or about a special case of it."""

    def __init__(self, verdict: Verdict, case: SpecialCase | None = None) -> None:
        self.verdict, self.case = verdict, case
        self.general = Exposition(verdict.checked, verdict.derivation, verdict.refutation)
        self.told = Exposition(case.statement) if case else self.general
        self.warning, self.standing = _standing(verdict, case, self.told)

    def statement(self, brief: bool) -> list[Block]:
        claim = self.verdict.claim
        remarks = " ".join(filter(None, [sentence(claim.place), self.standing, *_remarks(self.verdict)]))
        blocks: list[Block] = [
            Assertion(claim.id, self.verdict.title, self.warning, self.told.stated(brief)),
            Paragraph(remarks),
        ]
        first = next((other.id for other in registry.claims().values() if other.reading == claim.reading), claim.id)
        reading = f"as for [[{first}]]." if brief and first != claim.id and claim.kind != "printed" else claim.reading
        return [*blocks, Paragraph(f"Reading: {reading}")] if claim.reading else blocks

    def formulas(self) -> list[Block]:
        """The conclusions first, and then in brief what they need."""
        given = self.told.statement.given
        short = listed(self.told.listing(given)) if given and not self.told.long else ""
        needs = (
            f"Hypotheses: {short}. " if short else f"It needs the hypotheses of [[{self.verdict.id}]]. " * bool(given)
        )
        values = self.case.values.items() if self.case and not short else ()
        needs += "".join(f"Here ${self.told.setter(name)} = {latex(value, False)}$. " for name, value in values)
        return [*self.told.formulas(), Paragraph(needs + self.standing, minor=True)]

    def evidence(self) -> list[Block]:
        """That of the general statement."""
        blocks = self.general.evidence()
        if readings := list(_other_readings(self.verdict)):
            blocks.append(Paragraph(f"It is also false {listed(readings)}."))
        return blocks or [Verbatim(self.verdict.failure or "There is no derivation.")]

    def notation(self) -> list[Block]:
        meanings = self.told.glossary.meanings.values()
        return [Paragraph(f"Notation: {'; '.join(meanings)}.", minor=True)] if meanings else []

    def entry(self, evidence: bool = True, brief: bool = False) -> Entry:
        """A `brief` entry leaves the notation and the conditions on chains to its document."""
        blocks = [*self.statement(brief), *(self.evidence() if evidence and not self.case else [])]
        blocks += [*([] if brief else self.notation()), Paragraph(" ".join(_provenance(self.verdict)), minor=True)]
        return self.framed(blocks)

    def framed(self, blocks: list[Block]) -> Entry:
        return Entry(self.verdict.id, status(self.verdict), blocks)


def status(verdict: Verdict) -> str:
    """One word for both verdicts, by which a claim is coloured."""
    if verdict.statement != "proved":
        return "refuted" if verdict.statement == "refuted" else "unsettled"
    if verdict.claim.kind != "printed":
        return verdict.claim.kind
    return "gap" if verdict.printed_proof == "gap" else "proved"


def lemma_entry(lemma: Lemma) -> tuple[Entry, Exposition]:
    """A general lemma that proofs cite."""
    derivation = lemma.derived()
    told = Exposition(derivation.statement, derivation)
    stated = Assertion(fact_id(lemma), sentence(lemma.title)[:-1], "", told.stated(brief=True))
    return Entry(fact_id(lemma), "fact", [stated, *told.evidence()]), told


def fact_id(lemma: Lemma) -> str:
    return FACT + "-".join(re.findall("[a-z0-9]+", f"{lemma.id} {lemma.title}".lower())[:8])
