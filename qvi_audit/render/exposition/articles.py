"""Results that are read together: one notation, each definition once, and each result after those that it cites."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import sympy

from proofs.definitions import symbols
from qvi_audit.render.documents.blocks import Aside, Assertion, Block, Bullets, Entry, Justification, Noun, Paragraph
from qvi_audit.render.documents.prose import PAPER, listed
from qvi_audit.render.exposition.citations import changed_constants, constant_name, target, visible
from qvi_audit.render.exposition.counterexamples import arguments_for, refute, shown_by
from qvi_audit.render.exposition.derivations import Retelling, shown_in
from qvi_audit.render.exposition.glossary import Glossary, Sign, rank, walk
from qvi_audit.render.exposition.passages import Narrator, Passage, inline
from qvi_audit.render.exposition.statements import state
from qvi_engine.claims.claim import Claim
from qvi_engine.evaluation.refutation import Refutation
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.signature import PAIR, STATE
from qvi_engine.statements.notation import Expr, as_written, mean
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.lemma import Lemma
from qvi_engine.tactics.record import Derivation
from qvi_engine.typeset import latex
from qvi_engine.typeset.spelling import CIRCLE

_SETTING = (
    "An MDP has finitely many states $x$ and state-action pairs $z$. Functions of these are written without their "
    "arguments, and a relation between them that stands alone holds at every pair and state."
)
_LONGEST_SENTENCE = 12  # notions that are explained in one sentence; more are listed
_MEANS = "For a model $P$ and a function $V$ of the state, $PV$ is the mean of $V$ at the next state."
_CONVENTIONS = (
    "Logarithms are natural, and a letter that is not introduced is a real number. The statements and the formula that "
    "ends each step are machine-checked, with the algebra between them; the words are not. Roman numerals number the "
    "formulas of one proof."
)


@dataclass(frozen=True, eq=False)
class Result:
    """A statement, and as much of its evidence as is to be printed."""

    id: str
    noun: Noun
    title: str
    statement: Statement
    origin: str = ""
    warning: str = ""
    status: str = "fact"
    derivation: Derivation | None = None
    refutation: Refutation | None = None
    other_readings: dict[str, Refutation] = field(default_factory=dict)
    remarks: Sequence[Block] = ()  # between the statement and the evidence
    notes: Sequence[Block] = ()  # at the end

    def without_evidence(self) -> "Result":
        return replace(self, derivation=None, refutation=None, other_readings={})

    @property
    def refutations(self) -> list[Refutation]:
        return [self.refutation, *self.other_readings.values()] if self.refutation else []

    @cached_property
    def written(self) -> list[Expr]:
        evidence = [*(shown_in(self.derivation) if self.derivation else ())]
        evidence += [formula for refutation in self.refutations for formula in shown_by(refutation)]
        return [*self.statement.given, *self.statement.then, *evidence]

    def cited(self) -> list["Result"]:
        """The results that its evidence names."""
        derivations = [self.derivation] if self.derivation else []
        derivations += [argument for refutation in self.refutations for argument in arguments_for(refutation)]
        uses = {target(use.lemma, use.constants): use for derivation in derivations for use in visible(derivation)}
        return [proved(use.lemma, use.constants) for use in uses.values()]


def origin(lemma: Lemma, changed: bool) -> str:
    """Where the paper has the claim, or the one that it replaces. A user's claim is not the paper's."""
    if not isinstance(lemma, Claim) or not lemma.in_library or not lemma.place:
        return "a standard result" if lemma.source and lemma.source.lower() in lemma.title.lower() else lemma.source
    return ("" if lemma.kind == "printed" and not changed else "cf. ") + f"[[{PAPER}|{lemma.place}]]"


def proved(lemma: Lemma, constants: dict[str, Expr]) -> Result:
    """A lemma as a proof cites it."""
    derivation = lemma.derived(constants)
    changed = changed_constants(lemma, constants)
    values = [f"{constant_name(name, lemma)} $= {latex(value, False)}$" for name, value in changed.items()]
    is_claim = isinstance(lemma, Claim) and lemma.kind != "general"
    return Result(
        target(lemma, constants),
        "Claim" if is_claim else "Fact",
        f"A variant with {listed(values)}" if changed else lemma.title,
        derivation.statement,
        origin(lemma, bool(changed)),
        derivation=derivation,
        notes=[Aside(f"Id `{lemma.id}`, in `{lemma.module}`.")],
    )


def with_foundations(results: Iterable[Result]) -> list[Result]:
    """Each result, after all those that it rests on."""
    wanted = {result.id: result for result in results}
    ordered: dict[str, Result] = {}

    def visit(result: Result) -> None:
        if result.id not in ordered:
            for cited in result.cited():
                visit(wanted.get(cited.id, cited))
            ordered[result.id] = result

    for result in wanted.values():
        visit(result)
    return list(ordered.values())


def with_quotations(results: Collection[Result]) -> list[Result]:
    """Each result, after the bare statements of those that it cites."""
    wanted = {result.id for result in results}
    ordered: dict[str, Result] = {}
    for result in results:
        quoted = (cited for cited in result.cited() if cited.id not in wanted and cited.id not in ordered)
        ordered |= {cited.id: replace(cited.without_evidence(), noun="Fact") for cited in quoted}
        ordered[result.id] = result
    return list(ordered.values())


class Article:
    """Ask for its notation first, and then for its entries in the order in which they are to be read."""

    def __init__(self, results: Sequence[Result], complete: bool = False) -> None:
        """A `complete` one also spells out the standard notions."""
        self.results = results
        with as_written():  # entering it empties SymPy's caches, so it is entered once
            self.glossary = Glossary([result.written for result in results], complete)
        self._in_use: dict[str, Sign] = {}  # what each look stands for at this point

    def blocks(self) -> list[Block]:
        return [*self.notation(), *(block for result in self.results for block in self.entry(result))]

    def under_heading(self) -> list[Block]:
        """The same, but it starts with the heading of the first result, and has what that needs under it."""
        blocks = self.blocks()
        place, entry = next((place, block) for place, block in enumerate(blocks) if isinstance(block, Entry))
        body = [replace(b, body=[*blocks[:place], *b.body]) if isinstance(b, Assertion) else b for b in entry.body]
        return [replace(entry, body=body), *blocks[place + 1 :]]

    def notation(self) -> list[Block]:
        glossary = self.glossary
        standard = [sign for sign in glossary.signs if sign.is_standard and sign in glossary.shared]
        opening = [sign for sign in standard if not any(part.title for part in (sign, *glossary.ingredients(sign)))]
        signs = [sign for sign in glossary.needed(sign.use for sign in opening) if sign in glossary.shared]
        signs = [sign for sign in signs if self._in_use.setdefault(sign.look, sign) is sign]
        variables = sorted((sign for sign in signs if sign.is_variable), key=lambda sign: rank(sign.use))
        clauses = Narrator(glossary, [sign.use for sign in variables]).clauses(variables, "is")
        items = [self._explained(sign) for sign in signs if not sign.is_variable]
        written = [formula for result in self.results for formula in result.written]
        parts = set(walk([*written, *(sign.expansion for sign in glossary.signs)]))
        if glossary.has_policy_pi and sympy.pi in parts:
            items.append(rf"${CIRCLE} = 3.14\ldots$ is bold, to set it apart from a policy")
        terms = (term for result in self.results for term in subterms(result.statement.term))
        setting = _SETTING if any(term.type in (PAIR, STATE) for term in terms) else ""
        if any(part.func in (mean, symbols.difference) for part in parts):
            setting += f" {_MEANS}"
        if not glossary.complete and len(items) <= _LONGEST_SENTENCE:
            here = f"Here {'; '.join([*clauses, *items])}." if clauses or items else ""
            return [Paragraph(f"**Notation.** {setting} {here}".strip())] if setting or here else []
        throughout = f"Throughout, {'; '.join(clauses)}." if clauses else ""
        conventions = _CONVENTIONS if glossary.complete else ""
        opening_words = [Paragraph(f"**Notation.** {setting} {conventions}"), Paragraph(throughout)]
        return [
            *(words for words in opening_words if words.prose),
            *([Bullets([f"{item}." for item in items])] if items else []),
        ]

    def _explained(self, sign: Sign) -> str:
        narrator = Narrator(self.glossary, [sign.use, sign.expansion])
        shown = inline(narrator.formula(sign.use if sign.expansion is None else sign.equation()))
        return f"{shown} is {sign.words(narrator.setter)}" if sign.means else shown

    def entry(self, result: Result) -> list[Block]:
        """The result, after the definitions that it is the first to need."""
        with as_written():
            return self._entry(result)

    def _entry(self, result: Result) -> list[Block]:
        definitions = list(self.definitions(result.written))
        narrator = Narrator(self.glossary, result.written, taken=self._in_use)
        passage = Passage()
        state(passage, narrator, result.statement, displayed=result.noun == "Claim")
        stated = Assertion(result.noun, result.id, result.title, passage.blocks(), result.origin, result.warning)
        body = [stated, *result.remarks, *justified(result, narrator), *result.notes]
        return [*definitions, Entry(result.id, result.status, body)]

    def definitions(self, written: Sequence[Expr]) -> Iterator[Block]:
        shared = [sign for sign in self.glossary.needed(written) if sign in self.glossary.shared]
        waiting: list[Sign] = []
        for sign in shared:
            if self._in_use.get(sign.look) is sign:
                continue
            self._in_use[sign.look] = sign
            if sign.title:
                needed = [other for other in waiting if other in self.glossary.ingredients(sign)]
                yield Assertion("Definition", "", sign.title, self._introduction(needed, sign))
                waiting = [other for other in waiting if other not in needed]
            else:
                waiting.append(sign)
        yield from self._introduction(waiting)

    def _introduction(self, signs: list[Sign], defined: Sign | None = None) -> list[Block]:
        every = [*signs, defined] if defined else signs
        narrator = Narrator(self.glossary, [part for sign in every for part in (sign.use, sign.expansion)])
        passage = Passage()
        if defined is None and signs and all(sign.is_variable for sign in signs):
            passage.say(f"From now on, {listed(narrator.clauses(signs, 'is'))}.")
        else:
            narrator.introduce(passage, signs)
        if defined is not None:
            narrator.spell_out(passage, defined)
        return passage.blocks()


def justified(result: Result, narrator: Narrator) -> Iterator[Block]:
    """The proof, or the counterexample to each reading."""
    passage = Passage()
    if result.derivation is not None:
        Retelling(result.derivation, narrator).write(passage)
        yield Justification("Proof", passage.blocks())
    elif result.refutation is not None:
        refute(passage, narrator, result.refutation)
        blocks = passage.blocks()
        for reading, refutation in result.other_readings.items():
            passage = Passage()
            passage.say(f"**Another reading.** The statement is also false if {reading}.")
            refute(passage, narrator, refutation, main=result.refutation)
            blocks += passage.blocks()
        yield Justification("Counterexample", blocks)
