"""The rule `logic`: a propositional tautology, which Coq's `tauto` proves."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from qvi_audit.coq.translation.script import Outline, Proved, Script
from qvi_audit.coq.translation.syntax import call
from qvi_engine.kernel import rules
from qvi_engine.kernel.signature import PROP, KernelError
from qvi_engine.kernel.terms import Term, make, var

CONNECTIVES = ("and", "or", "not", "implies")


def by_logic(script: Script, goal: Term, facts: Sequence[Proved]) -> str:
    for fact in facts:
        if fact.claim is goal:
            return fact.proof
    claims = [goal, *(fact.claim for fact in facts)]
    entangled = _entangled(claims)
    outline = Outline(entangled.__contains__ if _follows(claims, entangled.__contains__) else _is_compound)
    for fact in facts:
        outline.suppose(outline(fact.claim), fact.proof)
    conclusion = outline(goal)
    for strict in [claim for claim in outline.unknowns if claim.op == "lt" and _atom(claim) in outline.unknowns]:
        opposite = f"({outline(strict)} <-> ~ {outline(_atom(strict))})"
        outline.suppose(opposite, call("lt_iff_not_le", *map(script, strict.args)))
    return script.by_outline("logic", outline, conclusion, "apply NNPP; tauto")


def _is_compound(claim: Term) -> bool:
    return claim.op in CONNECTIVES


def _atom(claim: Term) -> Term:
    """The kernel reads a < b as the negation of b <= a."""
    return claim.args[1] <= claim.args[0] if claim.op == "lt" else claim


def _entangled(claims: Sequence[Term]) -> set[Term]:
    """The compound propositions with a part that also occurs outside them. The others may as well be atoms."""
    parents: dict[Term, set[Term | None]] = defaultdict(set)

    @cache
    def parts(claim: Term) -> frozenset[Term]:
        if not _is_compound(claim):
            return frozenset()
        for part in claim.args:
            parents[_atom(part)].add(claim)
        return frozenset(map(_atom, claim.args)).union(*map(parts, claim.args))

    for claim in claims:
        parents[_atom(claim)].add(None)
        parts(claim)
    return {
        claim
        for claim in filter(_is_compound, list(parents))
        if not claim.args or any(not parents[part] <= parts(claim) | {claim} for part in parts(claim))
    }


def _follows(claims: Sequence[Term], opens: Callable[[Term], bool]) -> bool:
    """Whether the first claim follows from the others, when only some propositions are opened."""
    letters: dict[Term, Term] = {}

    def skeleton(claim: Term) -> Term:
        if opens(claim):
            return make(claim.op, *map(skeleton, claim.args))
        letter = letters.setdefault(_atom(claim), var(f"p{len(letters)}", PROP))
        return ~letter if claim.op == "lt" else letter

    return _is_consequence(*map(skeleton, claims))


@cache
def _is_consequence(goal: Term, *facts: Term) -> bool:
    try:
        rules.logic(goal, *map(rules.assume, facts))
    except KernelError:
        return False
    return True
