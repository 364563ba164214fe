"""The definitions and lemmas of an export, in the order in which they are needed.

Three things keep the text short. A long term is defined once. Algebra, logic and enclosures go into abstract lemmas, in
which every subterm that does not matter is a variable, so that many steps share one. Everything else is an explicit
proof term, which becomes a lemma only when it is long.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from textwrap import shorten
from typing import NamedTuple

from qvi_audit.coq.translation.spelling import TermWriter, free_variables
from qvi_audit.coq.translation.syntax import (
    WORLD,
    WORLD_BINDER,
    bare,
    binders,
    call,
    coq_type,
    hypotheses,
    mentions_world,
    operation,
)
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term

LONG_TERM = 30  # characters that a definition must save at each use
LONG_PROOF = 200  # characters of a proof that is used more than once


class Proved(NamedTuple):
    """A paired proposition, with Coq's proof of it."""

    claim: Term
    proof: str


@dataclass(frozen=True)
class Origin:
    """A step, and the claim in whose proof it was first met."""

    owner: str
    step: Theorem

    def __str__(self) -> str:
        rule = f"axiom {self.step.arguments[0]}" if self.step.rule == "axiom" else self.step.rule
        return f"in {self.owner}, the step `{rule}` that gives {shorten(repr(self.step.conclusion), 300)}"


@dataclass(frozen=True)
class Declaration:
    name: str
    text: str
    origin: Origin | None = None


@dataclass
class Outline:
    """An abstract lemma in the making. It spells out the subterms that `opens` accepts, and the others are unknowns."""

    opens: Callable[[Term], bool]
    unknowns: dict[Term, str] = field(default_factory=dict)
    premises: dict[str, str] = field(default_factory=dict)  # each with its proof in the step at hand

    def __call__(self, term: Term) -> str:
        if self.opens(term):
            return operation(term, list(map(self, term.args)))
        return self.unknowns.setdefault(term, f"x{len(self.unknowns)}")

    def suppose(self, premise: str, proof: str) -> None:
        self.premises.setdefault(premise, proof)


class Script(TermWriter):
    """Calling it on a paired term gives the term's text, with long subterms replaced by definitions."""

    def __init__(self) -> None:
        super().__init__()
        self.terms: list[Declaration] = []
        self.abstract_lemmas: list[Declaration] = []  # these mention neither the terms nor each other
        self.steps: list[Declaration] = []
        self.origin: Origin | None = None
        self._abstract_names: dict[str, str] = {}
        self._variable_numbers = count()

    def _variable(self, variable: Term) -> str:
        return f"v{next(self._variable_numbers)}"

    def _compound(self, term: Term) -> str:
        text, name = super()._compound(term), f"t{len(self.terms)}"
        variables = parameters(term)
        bound = self.binders(variables, text)
        reference = call(name, *_world_of(bound), *map(self, variables))
        if term.op == "num" or len(text) < len(reference) + LONG_TERM:
            return text
        self.terms.append(Declaration(name, f"Definition {' '.join([name, *bound])} := {bare(text)}.", self.origin))
        return reference

    def abstract(self, kind: str, template: str) -> str:
        """The name of an abstract lemma, which is declared if it is new. The template has {} for the name."""
        if template not in self._abstract_names:
            name = self._abstract_names[template] = f"{kind}_{len(self.abstract_lemmas)}"
            self.abstract_lemmas.append(Declaration(name, template.format(name), self.origin))
        return self._abstract_names[template]

    def by_tactic(self, kind: str, bound: Sequence[str], conclusion: str, tactic: str, *arguments: str) -> str:
        """An instance of the abstract lemma with these binders and this conclusion."""
        name = self.abstract(kind, _lemma_text("{}", bound, conclusion, tactic))
        return call(name, *_world_of(bound), *arguments)

    def by_outline(self, kind: str, outline: Outline, conclusion: str, tactic: str) -> str:
        premises = hypotheses(outline.premises)
        typed = ((name, term.type) for term, name in outline.unknowns.items())
        bound = [*binders(typed, " ".join([*premises, conclusion])), *premises]
        return self.by_tactic(kind, bound, conclusion, tactic, *map(self, outline.unknowns), *outline.premises.values())

    def lemma(self, variables: Sequence[Term], assumed: Sequence[str], conclusion: str, proof: str) -> list[str]:
        """Declare a lemma, with binders for what is assumed. Returns its name, and the world if it takes that."""
        name = f"step_{len(self.steps)}"
        bound = [*self.binders(variables, " ".join([*assumed, conclusion])), *assumed]
        if mentions_world(proof) and not _world_of(bound):
            proof = f"(let {WORLD} := one_state_world 0 in {proof})"
        self.steps.append(Declaration(name, _lemma_text(name, bound, conclusion, f"exact {proof}"), self.origin))
        return [name, *_world_of(bound)]

    def shortened(self, proof: str, left: Term, right: Term) -> str:
        """A proof that two terms are equal, or a lemma in its place if it is long."""
        if len(proof) <= LONG_PROOF:
            return proof
        variables = parameters(left, right)
        return call(*self.lemma(variables, [], f"({self(left)} = {self(right)})", proof), *map(self, variables))


def parameters(*terms: Term) -> list[Term]:
    """The free variables, with those of one type side by side, where they share a binder."""
    return sorted(free_variables(*terms), key=lambda variable: coq_type(variable.type))


def _world_of(bound: Sequence[str]) -> list[str]:
    return [WORLD] if WORLD_BINDER in bound else []


def _lemma_text(name: str, bound: Sequence[str], conclusion: str, tactic: str) -> str:
    return f"Lemma {' '.join([name, *bound])} : {bare(conclusion)}. Proof. {tactic}. Qed."
