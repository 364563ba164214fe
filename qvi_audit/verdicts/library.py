"""What a proof can cite."""

from dataclasses import dataclass
from importlib import import_module

from qvi_audit.verdicts import registry
from qvi_engine.claims.claim import Claim
from qvi_engine.tactics.lemma import Lemma
from qvi_engine.tactics.reading_back import variables_in
from qvi_engine.typeset import closed_in_print, text


@dataclass(frozen=True)
class Citable:
    id: str
    title: str
    statement: str  # as one line of text
    name: str  # in Python
    module: str  # to import it from
    variables: list[str]  # the names that `at={...}` takes


def lemmas(word: str = "") -> list[Citable]:
    """The general facts and proved claims whose id, title or module has each of the words; the prelude's first."""
    words = _words(word)
    provable = (claim for claim in registry.citable().values() if claim.hoped[0] == "proved")
    texts = {claim: " ".join(_words(f"{claim.id} {claim.title} {claim.defined_in}")) for claim in provable}
    found = [_entry(claim) for claim, known in texts.items() if all(word in known for word in words)]
    return sorted(found, key=lambda entry: entry.module != "proofs.prelude")


def _words(phrase: str) -> list[str]:
    return phrase.lower().replace("_", " ").replace("-", " ").split()


def _entry(claim: Claim) -> Citable:
    def name_in(module: str) -> str | None:
        members = vars(import_module(module)).items()
        return next((name for name, value in members if isinstance(value, Lemma) and value.id == claim.id), None)

    module = "proofs.prelude" if name_in("proofs.prelude") else claim.defined_in
    statement = claim.stated()
    then = " and ".join(text(closed_in_print(part)) for part in statement.then)
    line = (
        f"{', '.join(text(closed_in_print(part)) for part in statement.given)}  ⊢  {then}" if statement.given else then
    )
    names = variables_in([*statement.given, *statement.then])
    variables = [name.name for name in names if name.variable in statement.term.free]
    return Citable(claim.id, claim.title, line, name_in(module) or "", module, variables)
