"""The way from one context into another, and back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term
from qvi_engine.provers.inequalities.formulas.shapes import (
    ZERO,
    parts,
    rank,
)
from qvi_engine.provers.inequalities.laws.equations import Lazy
from qvi_engine.provers.logic import (
    cut,
)

if TYPE_CHECKING:
    from qvi_engine.provers.inequalities.search.context import Context


class Scope(NamedTuple):
    context: Context
    layers: tuple[Mapping[Term, Lazy], ...] = ()  # proofs of facts from the facts before them
    assumed: tuple[Term, ...] = ()  # the hypotheses that remain on the way back

    def then(self, later: Scope) -> Scope:
        return Scope(later.context, self.layers + later.layers, self.assumed + later.assumed)

    def assuming(self, *claims: Term) -> Scope:
        scope = self
        for claim in claims:
            scope = scope.then(scope.context.entered(claim)._replace(assumed=(claim,)))
        return scope

    def knowing(self, claim: Term, proof: Lazy) -> Scope:
        """Add a claim that follows from the facts."""
        inner = self.context.entered(claim)
        return Scope(inner.context, (*self.layers, {claim: cache(proof)}, *inner.layers), self.assumed)

    def holding(self, fact: Term, proof: Lazy) -> Scope:
        """Add a claim that is already in normal form."""
        context = self.context.solver.context({*self.context.facts, fact})
        return Scope(context, (*self.layers, {fact: cache(proof)}), self.assumed)

    def without(self, facts: Iterable[Term]) -> Scope:
        return self._replace(context=self.context.without(facts))

    def refreshed(self, stale: Iterable[Term]) -> Scope:
        """Bring facts into normal form again, now that more is known."""
        stale = sorted(stale, key=effort)
        scope = self.without(stale)
        for fact in stale:
            scope = scope.then(scope.context.entered(fact))
        return scope

    def leave(self, theorem: Theorem) -> Theorem:
        for layer in reversed(self.layers):
            for fact, proof in layer.items():
                if fact in theorem.hypotheses:
                    theorem = cut(theorem, proof())
        return theorem


def effort(claim: Term) -> tuple[int, int, tuple[int, str]]:
    """An order on claims in which the simple ones, which the others may need, come first."""
    return len(claim.free), len(parts(claim)), rank(claim)


def is_definition(fact: Term) -> bool:
    return fact.op == "eq" and fact.args[0] is not ZERO
