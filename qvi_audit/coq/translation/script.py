"""The definitions and lemmas of an export, in the order in which they are needed.

Three things keep the text short. A long term is defined once. A tactic runs only on an abstract lemma, in which
every subterm that does not matter is a variable, so that many steps share it. Everything else is an explicit proof
term, which becomes a lemma only when it is long.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from textwrap import shorten
from typing import NamedTuple

from qvi_audit.coq.translation.spelling import Spelling, free_variables, with_world
from qvi_audit.coq.translation.syntax import WORLD, call, coq_type, mentions_world, operation
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term

LONG_TERM = 40  # characters that a definition must save at each use
LONG_PROOF = 120  # characters of a proof that is used more than once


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
    origin: Origin | None


@dataclass
class Outline:
    """An abstract lemma in the making. It spells out the subterms that `opens` accepts, and the others are unknowns."""

    opens: Callable[[Term], bool]
    unknowns: dict[Term, str] = field(default_factory=dict)
    premises: dict[str, str] = field(default_factory=dict)  # each with its proof in the step at hand

    def __call__(self, term: Term) -> str:
        return operation(term, list(map(self, term.args))) if self.opens(term) else self.unknown(term)

    def unknown(self, term: Term) -> str:
        return self.unknowns.setdefault(term, f"x{len(self.unknowns)}")

    def suppose(self, premise: str, proof: str) -> str:
        """Returns the premise's name inside the lemma."""
        self.premises.setdefault(premise, proof)
        return f"h{list(self.premises).index(premise)}"


class Script(Spelling):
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
        text, name, variables = super()._compound(term), f"t{len(self.terms)}", free_variables(term)
        binders = self.binders(variables, text)
        reference = call(name, *self._arguments(binders, variables))
        if term.op == "num" or len(text) < len(reference) + LONG_TERM:
            return text
        self.terms.append(Declaration(name, f"Definition {' '.join([name, *binders])} := {text}.", self.origin))
        return reference

    def _arguments(self, binders: Sequence[str], variables: Sequence[Term]) -> list[str]:
        names = list(map(self, variables))
        return [WORLD, *names] if len(binders) > len(variables) else names

    def abstract_lemma(self, kind: str, binders: Sequence[str], conclusion: str, tactic: str) -> str:
        """The name of the lemma with this statement, which is declared if it is new."""
        statement = " ".join([*binders, ":", conclusion])
        if statement not in self._abstract_names:
            name = self._abstract_names[statement] = f"{kind}_{len(self.abstract_lemmas)}"
            text = f"Lemma {name} {statement}. Proof. {tactic}. Qed."
            self.abstract_lemmas.append(Declaration(name, text, self.origin))
        return self._abstract_names[statement]

    def by_outline(self, kind: str, outline: Outline, conclusion: str, tactic: str) -> str:
        """The proof of a step, as an instance of an abstract lemma."""
        unknowns = [f"({name} : {coq_type(term.type)})" for term, name in outline.unknowns.items()]
        premises = [f"(h{place} : {premise})" for place, premise in enumerate(outline.premises)]
        lemma = self._with_world(kind, [*unknowns, *premises], conclusion, tactic)
        return call(lemma, *map(self, outline.unknowns), *outline.premises.values())

    def by_generic(self, kind: str, generic: Term, values: dict[Term, Term], tactic: Callable[[Spelling], str]) -> str:
        """The proof of a proposition at these values of its variables. Its lemma states it in full."""
        spell = Spelling()
        lemma = self._with_world(kind, list(map(spell.binder, values)), spell(generic), tactic(spell))
        return call(lemma, *map(self, values.values()))

    def _with_world(self, kind: str, binders: list[str], conclusion: str, tactic: str) -> str:
        complete = with_world(binders, conclusion)
        name = self.abstract_lemma(kind, complete, conclusion, tactic)
        return f"{name} {WORLD}" if len(complete) > len(binders) else name

    def lemma(self, variables: Sequence[Term], hypotheses: Sequence[str], conclusion: str, proof: str) -> str:
        """Declare a lemma, and return it applied to the world if it has one. `hypotheses` are binders."""
        name = f"step_{len(self.steps)}"
        binders = self.binders(variables, " ".join([*hypotheses, conclusion]))
        has_world = len(binders) > len(variables)
        if mentions_world(proof) and not has_world:
            proof = f"(let {WORLD} := one_state_world in {proof})"
        text = f"Lemma {' '.join([name, *binders, *hypotheses])} : {conclusion}. Proof. exact {proof}. Qed."
        self.steps.append(Declaration(name, text, self.origin))
        return f"{name} {WORLD}" if has_world else name

    def shortened(self, proof: str, left: Term, right: Term) -> str:
        """A proof that two terms are equal, or a lemma in its place if it is long."""
        if len(proof) <= LONG_PROOF:
            return proof
        variables = free_variables(left, right)
        lemma = self.lemma(variables, [], f"{self(left)} = {self(right)}", proof)
        return f"({' '.join([lemma, *map(self, variables)])})"
