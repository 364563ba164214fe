"""The rule `logic`: a tautology, whose lemma opens no more of the propositions than it must."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from qvi_audit.coq.translation.script import Proved, Script
from qvi_audit.coq.translation.spelling import TermWriter
from qvi_audit.coq.translation.syntax import Untranslatable, call, hypotheses
from qvi_audit.coq.translation.tableau import tautology
from qvi_engine.kernel.signature import PROP
from qvi_engine.kernel.terms import Term, make, var

CONNECTIVES = ("and", "or", "not", "implies")


def by_logic(script: Script, goal: Term, facts: Sequence[Proved]) -> str:
    given = dict(facts)
    if goal in given:
        return given[goal]
    for opens in (_entangled([goal, *given]).__contains__, _is_compound):
        if (proof := _by_tautology(script, goal, given, opens)) is not None:
            return proof
    raise Untranslatable("it is not a tautology")


def _by_tautology(script: Script, goal: Term, facts: dict[Term, str], opens: Callable[[Term], bool]) -> str | None:
    letters: dict[Term, Term] = {}

    def skeleton(claim: Term) -> Term:
        if opens(claim):
            return make(claim.op, *map(skeleton, claim.args))
        return letters.setdefault(claim, var(f"p{len(letters)}", PROP))

    premises = {skeleton(claim): proof for claim, proof in facts.items()}
    conclusion = skeleton(goal)
    for strict in [claim for claim in letters if claim.op == "lt" and _atom(claim) in letters]:
        less, not_at_least = letters[strict], ~letters[_atom(strict)]
        premises[(less >> not_at_least) & (not_at_least >> less)] = call("lt_iff_not_le", *map(script, strict.args))
    if (proof := tautology(conclusion, *premises)) is None:
        return None
    spell = TermWriter()
    bound = [*spell.binders(letters.values(), ""), *hypotheses(map(spell, premises))]
    arguments = [*map(script, letters), *premises.values()]
    return script.by_tactic("logic", bound, spell(conclusion), f"exact {proof}", *arguments)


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
