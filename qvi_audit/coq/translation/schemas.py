"""The rule `axiom`. Coq proves the Python schema, taken at variables, from the lemma `schema_NAME` of coq/schemas/."""

from collections.abc import Sequence

from qvi_audit.coq.translation.derivatives import by_derivative
from qvi_audit.coq.translation.equations import Equations
from qvi_audit.coq.translation.spelling import TermWriter, paired
from qvi_audit.coq.translation.syntax import call
from qvi_engine.kernel.axioms import SCHEMAS
from qvi_engine.kernel.signature import PROP
from qvi_engine.kernel.terms import Term, substitute, var

_NUMERALS = {"root": 1, "whole_number": 0}  # the place of an argument whose value shapes the statement


def by_schema(equations: Equations, name: str, arguments: Sequence[Term], goal: Term) -> str:
    if name in ("nondecreasing", "increasing"):
        return by_derivative(equations, name, paired(arguments[0]), goal)
    generic = [
        argument if place == _NUMERALS.get(name) else var(f"arg{place}", argument.type)
        for place, argument in enumerate(arguments)
    ]
    values = {variable: paired(value) for variable, value in zip(generic, arguments, strict=True) if variable.free}
    statement = paired(SCHEMAS[name].instance(*generic))

    spell = TermWriter()
    about_propositions = name == "congruence" and arguments[0].type[-1] == PROP
    lemma = "schema_congruence_of_propositions" if about_propositions else f"schema_{name}"
    tactic = f"intros; apply {lemma}; lra" if name in _NUMERALS else f"exact {call(lemma, *map(spell, generic))}"
    script, text = equations.script, spell(statement)
    proof = script.by_tactic("instance", spell.binders(values, text), text, tactic, *map(script, values.values()))
    return equations.cast(proof, substitute(statement, values), goal)
