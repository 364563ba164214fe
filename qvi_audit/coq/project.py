"""The files of a Coq project. docs/coq.md lists them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import ceil

from qvi_audit.coq.library import ROOT, declarations, library, source_path, with_requirements
from qvi_audit.coq.targets import Selection, Target
from qvi_audit.coq.translation.script import Declaration, Origin
from qvi_audit.coq.translation.spelling import Spelling, free_variables, paired
from qvi_audit.coq.translation.steps import Steps
from qvi_audit.coq.translation.syntax import Untranslatable, bare, identifiers
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term

CLAIMS, PROVED, VERDICTS = "exported.Claims", "exported.Proved", "exported.Verdicts"
FLAGS = ("-Q", ".", ROOT)

MAX_SYMBOLS = 200_000  # of a statement, written out in full
TACTICS_PER_FILE = 300_000  # characters. Smaller files build side by side, but each takes time to load.
TERMS_PER_FILE = 1_000_000


@dataclass
class Project:
    modules: dict[str, str] = field(default_factory=dict)
    origins: dict[tuple[str, int], Origin] = field(default_factory=dict)  # of each module's lines
    by_hand: list[str] = field(default_factory=list)  # the library's theorems that are checked with the verdicts

    def files(self) -> dict[str, str]:
        """The text of each file, by its path."""
        sources = {source_path(module): text for module, text in self.modules.items()}
        listing = [" ".join(FLAGS), "-arg -w -arg -all", *sources]
        return {"_CoqProject": "".join(f"{line}\n" for line in listing), **sources}


def assemble(selection: Selection) -> Project:
    """Raises Untranslatable, with the step at fault."""
    targets, writer = selection.targets, _Writer()
    writer.add(CLAIMS, "The statements, from the very terms that the audit judged.", list(map(_definition, targets)))
    steps = Steps((target.id, theorem) for target in targets for theorem in _theorems(target))
    results = [result for target in targets for result in _results(target, steps)]
    script = steps.script
    _require_schemas(script.abstract_lemmas)

    writer.add_parts("Terms", "Long terms, each written once.", script.terms, TERMS_PER_FILE)
    plain = [lemma for lemma in script.abstract_lemmas if lemma.name.startswith(("algebra", "logic", "congruence"))]
    others = [lemma for lemma in script.abstract_lemmas if lemma.name.startswith(("instance", "enclosure"))]
    writer.add_parts("Algebra", "The identities and tautologies that the steps use.", plain, TACTICS_PER_FILE)
    finite_sets = [f"From {ROOT} Require Import library.Sums."]
    writer.add_parts("Facts", "The schemas and enclosures that the steps use.", others, TACTICS_PER_FILE, finite_sets)
    # Without this, Coq may compare two forms of a term by unfolding exp and the like in them.
    unfold_first = [f"Local Strategy expand [{' '.join(term.name for term in script.terms)}]."] if script.terms else []
    writer.add_parts("Steps", "The kernel's steps.", script.steps, TERMS_PER_FILE, unfold_first)
    writer.add(PROVED, "What the kernel's proofs give.", results, unfold_first)

    project = writer.project
    by_hand = declarations(["meaning", "bridges"], "Theorem") if selection.whole else []
    project.by_hand = [f"{module}.{name}" for name, module in by_hand]
    project.modules[VERDICTS] = _verdicts(targets, project.by_hand)
    available = {**library(), **project.modules}
    needed = with_requirements(available if selection.whole else project.modules, available)
    project.modules = {module: available[module] for module in needed}
    return project


def _require_schemas(lemmas: Sequence[Declaration]) -> None:
    proved = dict(declarations(["schemas"]))
    for lemma in lemmas:
        for name in identifiers(lemma.text):
            if name.startswith("schema_") and name not in proved:
                raise Untranslatable(f"{lemma.origin} cannot be translated: coq/schemas/ has no lemma {name}")


class _Writer:
    """Writes generated modules, each of which imports the modules that declare the names in it."""

    def __init__(self) -> None:
        self.project = Project()
        self._homes = dict(declarations(["schemas", "steps"]))

    def add(self, module: str, summary: str, content: Sequence[Declaration], preamble: Sequence[str] = ()) -> None:
        texts = [*preamble, *(declaration.text for declaration in content)]
        homes = {self._homes[word] for text in texts for word in identifiers(text) if word in self._homes}
        header = [f"(** {summary} *)", f"From {ROOT} Require Import {' '.join(['Symbols', *sorted(homes)])}.", ""]
        self.project.modules[module] = "".join(f"{line}\n" for line in [*header, *texts])
        line = len(header) + len(preamble) + 1
        for declaration in content:
            self._homes[declaration.name] = module
            if declaration.origin is not None:
                self.project.origins[module, line] = declaration.origin
            line += declaration.text.count("\n") + 1

    def add_parts(
        self, stem: str, summary: str, content: Sequence[Declaration], size: int, preamble: Sequence[str] = ()
    ) -> None:
        for number, part in enumerate(_parts(content, size), 1):
            self.add(f"exported.{stem}{number}", summary, part, preamble)


def _parts(content: Sequence[Declaration], size: int) -> list[list[Declaration]]:
    """Consecutive parts of about equal length, which is at most about `size`."""
    total = sum(len(declaration.text) for declaration in content)
    parts: list[list[Declaration]] = [[] for _ in range(ceil(total / size))]
    written = 0
    for declaration in content:
        parts[written * len(parts) // total].append(declaration)
        written += len(declaration.text)
    return [part for part in parts if part]


@cache
def _symbols(term: Term) -> int:
    return 1 + sum(map(_symbols, term.args))


def _quantified(term: Term) -> str:
    """A proposition for all values of its variables, in full, with each hypothesis on a line of its own."""
    spell, variables, body = Spelling(), free_variables(term), paired(term)
    for variable in variables:
        spell(variable)  # before any bound variable can take its name
    text = bare(spell(body))
    if body.op == "implies" and body.args[0].op == "and" and body.args[0].args:
        given = " /\\\n  ".join(map(spell, body.args[0].args))
        text = f"{given} ->\n  {spell(body.args[1])}"
    binders = spell.binders(variables, text)
    return f"forall {' '.join(binders)},\n  {text}" if binders else text


def _definition(target: Target) -> Declaration:
    name = f"statement_{target.name}"
    try:
        if _symbols(target.statement) > MAX_SYMBOLS:
            raise Untranslatable(f"it has more than {MAX_SYMBOLS} symbols")
        return Declaration(name, f"Definition {name} : Prop :=\n  {_quantified(target.statement)}.\n", None)
    except (Untranslatable, KernelError, RecursionError) as error:
        raise Untranslatable(f"the statement of {target.id} cannot be translated: {error}") from error


def _theorems(target: Target) -> list[Theorem]:
    return [theorem for theorem in (target.proof, target.negation, target.disproof) if theorem is not None]


def _results(target: Target, steps: Steps) -> Iterator[Declaration]:
    statement = f"statement_{target.name}"
    stated = [
        ("claim", statement, target.proof),
        ("refutation", f"~ {statement}", target.negation),
        ("disproof", None, target.disproof),
    ]
    for prefix, text, theorem in stated:
        if theorem is not None:
            name, proof = f"{prefix}_{target.name}", steps.closed_proof(theorem)
            text = text or " ".join(_quantified(theorem.conclusion).split())
            yield Declaration(name, f"Theorem {name} : {text}. Proof. exact {proof}. Qed.", Origin(target.id, theorem))


def _verdicts(targets: Sequence[Target], by_hand: Sequence[str]) -> str:
    """Nothing is imported and every name is qualified, so no other file can change what these lines mean."""
    theorems, modules = {}, {CLAIMS, PROVED, *(name.rpartition(".")[0] for name in by_hand)}
    for target in targets:
        statement = f"{ROOT}.{CLAIMS}.statement_{target.name}"
        if target.proof is not None:
            theorems[f"proved_{target.name}"] = statement, f"{PROVED}.claim_{target.name}"
        elif target.is_refuted:
            modules.add(home := target.refuted_in or PROVED)
            theorems[f"refuted_{target.name}"] = f"~ {statement}", f"{home}.refutation_{target.name}"
    lines = [
        "(** Each verdict, as a theorem about its statement in Claims.v, and the axioms under all of them. *)",
        f"From {ROOT} Require {' '.join(sorted(modules))}.",
        "",
        *(f"Theorem {name} : {text}.\nProof. exact {ROOT}.{proof}. Qed." for name, (text, proof) in theorems.items()),
        "",
        "Definition everything :=",
        *(f"  let _ := @{name} in" for name in [*theorems, *(f"{ROOT}.{name}" for name in by_hand)]),
        "  I.",
        "Print Assumptions everything.",
    ]
    return "".join(f"{line}\n" for line in lines)
