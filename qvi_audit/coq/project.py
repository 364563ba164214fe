"""The files of a Coq project. docs/coq.md lists them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

from qvi_audit.coq.library import ROOT, declarations, library, source_path, with_requirements
from qvi_audit.coq.targets import Selection, Target
from qvi_audit.coq.theorems import CLAIMS, PROVED, VERDICTS, results, statement, verdicts
from qvi_audit.coq.translation.script import Declaration, Origin
from qvi_audit.coq.translation.steps import Steps
from qvi_audit.coq.translation.syntax import Untranslatable, identifiers

FLAGS = ("-Q", ".", ROOT)

# Characters in a file. Smaller files build side by side and in less memory, but each takes time to load.
LEMMAS_PER_FILE, TERMS_PER_FILE = 300_000, 1_000_000


@dataclass
class Project:
    modules: dict[str, str] = field(default_factory=dict)
    origins: dict[tuple[str, int], Origin | None] = field(default_factory=dict)  # of each module's lines

    def files(self) -> dict[str, str]:
        """The text of each file, by its path."""
        sources = {source_path(module): text for module, text in self.modules.items()}
        listing = [" ".join(FLAGS), "-arg -w -arg -all", *sources]
        return {"_CoqProject": "".join(f"{line}\n" for line in listing), **sources}


def assemble(selection: Selection) -> Project:
    """Raises Untranslatable, with the step at fault."""
    project = _generated(selection.targets)
    project.modules[VERDICTS] = verdicts(selection)
    available = {**library(), **project.modules}
    needed = with_requirements(available if selection.whole else project.modules, available)
    project.modules = {module: available[module] for module in needed}
    return project


def _generated(targets: Sequence[Target]) -> Project:
    statements = list(map(statement, targets))
    steps = Steps((target.id, theorem) for target in targets for theorem in target.theorems)
    proved = [result for target in targets for result in results(target, steps)]
    script = steps.script
    _require_schemas(script.abstract_lemmas)

    # These need most of the library, so they are kept from holding up the others.
    facts = [lemma for lemma in script.abstract_lemmas if lemma.name.startswith(("instance", "enclosure"))]
    algebra = [lemma for lemma in script.abstract_lemmas if not lemma.name.startswith(("instance", "enclosure"))]
    finite_sets = [f"From {ROOT} Require Import library.Sums."]
    # Without this, Coq may compare two forms of a term by unfolding exp and the like in them.
    unfold_first = [f"Local Strategy expand [{' '.join(term.name for term in script.terms)}]."] if script.terms else []

    modules = _Modules()
    modules.add(CLAIMS, "The statements, from the very terms that the audit judged.", statements)
    modules.add_parts("Terms", "Long terms, each written once.", script.terms, TERMS_PER_FILE)
    modules.add_parts("Algebra", "The identities and tautologies that the steps use.", algebra, LEMMAS_PER_FILE)
    modules.add_parts("Facts", "The schemas and enclosures that the steps use.", facts, LEMMAS_PER_FILE, finite_sets)
    modules.add_parts("Steps", "The kernel's steps.", script.steps, TERMS_PER_FILE, unfold_first)
    modules.add(PROVED, "What the kernel's proofs give.", proved, unfold_first)
    return modules.project


def _require_schemas(lemmas: Sequence[Declaration]) -> None:
    proved = dict(declarations(["schemas"]))
    for lemma in lemmas:
        for name in identifiers(lemma.text):
            if name.startswith("schema_") and name not in proved:
                raise Untranslatable(f"{lemma.origin} cannot be translated: coq/schemas/ has no lemma {name}")


class _Modules:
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
            for _ in declaration.text.split("\n"):
                self.project.origins[module, line] = declaration.origin
                line += 1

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
