"""A theorem of the kernel as a Coq proof, rule by rule.

A theorem's hypotheses and variables are in scope under fixed names, so the text of one step can stand inside that
of the next. Theorems with the same hypotheses and conclusion share one proof.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from qvi_audit.coq.translation.algebra import by_algebra, cancellations
from qvi_audit.coq.translation.enclosures import by_enclosure
from qvi_audit.coq.translation.equations import Equations
from qvi_audit.coq.translation.expansion import Part
from qvi_audit.coq.translation.logic import by_logic
from qvi_audit.coq.translation.schemas import by_schema
from qvi_audit.coq.translation.script import LONG_PROOF, Origin, Proved, Script, parameters
from qvi_audit.coq.translation.spelling import free_variables, paired
from qvi_audit.coq.translation.syntax import Untranslatable, bare, call, coq_type, some_value
from qvi_engine.kernel.rules import Sequent, Theorem, premises
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term, forall, substitute

LONG_SINGLE_PROOF = 4000  # characters of a proof that is used once


class _Proof(NamedTuple):
    text: str
    variables: frozenset[Term]  # those that the text may mention, which can be more than the theorem has


def _sequent(theorem: Theorem) -> Sequent:
    return theorem.hypotheses, theorem.conclusion


def _in_order(root: Theorem, seen: set[Sequent]) -> Iterator[Theorem]:
    """A theorem for each new sequent in a proof, after its premises. Proofs can be too deep for recursion."""
    pending = [root]
    while pending:
        theorem = pending.pop()
        if _sequent(theorem) in seen:
            continue
        if missing := [premise for premise in premises(theorem.arguments) if _sequent(premise) not in seen]:
            pending += [theorem, *reversed(missing)]
        else:
            seen.add(_sequent(theorem))
            yield theorem


def _terms(arguments: tuple[Any, ...]) -> Iterator[Term]:
    for argument in arguments:
        if isinstance(argument, Term):
            yield argument
        elif isinstance(argument, tuple):
            yield from _terms(argument)


class Steps:
    """Translates the theorems, each of which comes with the name that an error should give it."""

    def __init__(self, theorems: Iterable[tuple[str, Theorem]]) -> None:
        self.script = Script()
        self._equations = Equations(self.script)
        self._hypotheses: dict[Term, int] = {}
        self._proofs: dict[Sequent, _Proof] = {}
        self._lemmas: dict[Sequent, list[str]] = {}

        seen: set[Sequent] = set()
        steps = [(owner, step) for owner, theorem in theorems for step in _in_order(theorem, seen)]
        uses = Counter(_sequent(premise) for _, step in steps for premise in premises(step.arguments))
        for owner, step in steps:
            self.script.origin = Origin(owner, step)
            try:
                self._translate(step, LONG_PROOF if uses[_sequent(step)] > 1 else LONG_SINGLE_PROOF)
            except (Untranslatable, KernelError, RecursionError) as error:
                raise Untranslatable(f"{self.script.origin} cannot be translated: {str(error)[:300]}") from error

    def _lemma(self, theorem: Theorem) -> list[str]:
        """The name of a lemma, and the world if it takes that. It then takes the theorem's parameters."""
        key = _sequent(theorem)
        if key not in self._lemmas:
            script, (text, mentioned) = self.script, self._proofs[key]
            variables, hypotheses = self._parameters(theorem)
            for spare in free_variables(*mentioned.difference(variables)):
                text = f"(let {script(spare)} : {coq_type(spare.type)} := {some_value(spare.type)} in {text})"
            binders = list(map(self._binder, hypotheses))
            lemma = self._lemmas[key] = script.lemma(variables, binders, script(paired(theorem.conclusion)), text)
            arguments = [*map(script, variables), *map(self._name, hypotheses)]
            self._proofs[key] = _Proof(call(*lemma, *arguments), frozenset(variables))
        return self._lemmas[key]

    def closed_proof(self, theorem: Theorem) -> str:
        """Of a theorem with no hypotheses, for the world if it needs one and then its variables by name."""
        lemma, variables = self._lemma(theorem), free_variables(theorem.conclusion)
        names = [*lemma[1:], *map(self.script, variables)]
        proof = self._proofs[_sequent(theorem)].text
        return f"(fun {' '.join(names)} => {proof})" if names else proof

    def _parameters(self, theorem: Theorem) -> tuple[list[Term], list[Term]]:
        hypotheses = sorted(theorem.hypotheses, key=self._hypotheses.__getitem__)
        return parameters(theorem.conclusion, *hypotheses), hypotheses

    def _name(self, hypothesis: Term) -> str:
        return f"h{self._hypotheses.setdefault(hypothesis, len(self._hypotheses))}"

    def _binder(self, hypothesis: Term) -> str:
        return f"({self._name(hypothesis)} : {bare(self.script(paired(hypothesis)))})"

    def _proved(self, theorem: Theorem) -> Proved:
        return Proved(paired(theorem.conclusion), self._proofs[_sequent(theorem)].text)

    def _translate(self, step: Theorem, longest: int) -> None:
        text = self._by_rule(step)
        inherited = (self._proofs[_sequent(premise)].variables for premise in premises(step.arguments))
        variables = frozenset[Term]().union(*inherited, *(term.free for term in _terms(step.arguments)))
        if step.rule == "generalise":
            variables -= {step.arguments[0]}
        elif step.rule == "instantiate":
            variables = frozenset[Term]().union(*(term.free for term in self._values(*step.arguments)))
        self._proofs[_sequent(step)] = _Proof(text, variables)
        if len(text) > longest:
            self._lemma(step)

    def _by_rule(self, step: Theorem) -> str:
        script, cast, goal = self.script, self._equations.cast, paired(step.conclusion)
        match step.rule, step.arguments:
            case "assume", [claim]:
                return self._name(claim)
            case "axiom", [name, *arguments]:
                return by_schema(self._equations, name, arguments, goal)
            case "discharge", [claim, premise]:
                return f"(fun {self._binder(claim)} => {self._proved(premise).proof})"
            case "generalise", [variable, premise]:
                claim, proof = self._proved(premise)
                return cast(script.function(variable, proof), forall(variable, claim), goal)
            case "specialise", [premise, value]:
                claim, proof = self._proved(premise)
                return cast(f"({proof} {script(paired(value))})", claim.args[0](paired(value)), goal)
            case "instantiate", [premise, values]:
                return self._instance(premise, values, goal)
            case "restate", [_, premise]:
                claim, proof = self._proved(premise)
                return cast(proof, claim, goal)
            case "logic", [_, *facts]:
                return by_logic(script, goal, list(map(self._proved, facts)))
            case "combine", [_, products, nonzero]:
                parts = [Part(paired(weight), list(map(self._proved, facts))) for weight, facts in products]
                if nonzero:
                    denominators = [(fact.conclusion.args[0].args[0], self._proved(fact).proof) for fact in nonzero]
                    parts += cancellations(script, goal, parts, denominators)
                return by_algebra(script, self._equations.rewrite, goal, parts)
            case "enclose", [_, digits, *bounds]:
                return by_enclosure(script, goal, digits, list(map(self._proved, bounds)))
        raise Untranslatable("the exporter does not know this rule")

    def _values(self, premise: Theorem, values: tuple[tuple[Term, Term], ...]) -> list[Term]:
        """What the premise's variables become, in order."""
        changed = dict(values)
        return [paired(changed.get(variable, variable)) for variable in self._parameters(premise)[0]]

    def _instance(self, premise: Theorem, values: tuple[tuple[Term, Term], ...], goal: Term) -> str:
        """Substitution is application of the premise's lemma."""
        variables, hypotheses = self._parameters(premise)
        in_coq = dict(zip(variables, self._values(premise, values), strict=True))
        arguments = list(map(self.script, in_coq.values()))
        for hypothesis in hypotheses:
            held, wanted = substitute(hypothesis, dict(values)), substitute(paired(hypothesis), in_coq)
            arguments.append(self._equations.cast(self._name(held), paired(held), wanted))
        proof = call(*self._lemma(premise), *arguments)
        return self._equations.cast(proof, substitute(paired(premise.conclusion), in_coq), goal)
