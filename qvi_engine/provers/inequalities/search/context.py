"""What is known at one place in a proof: facts in a normal form, points that satisfy them, and the bounds they give.

A context's theorems assume its facts.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from flint import ctx

from qvi_engine.kernel.terms import Term, eq, var
from qvi_engine.provers.inequalities.formulas.ring import monomials
from qvi_engine.provers.inequalities.formulas.shapes import (
    atoms,
    multiplied,
    variables,
)
from qvi_engine.provers.inequalities.numerics.balls import Valuation
from qvi_engine.provers.inequalities.numerics.samples import SamplePoint, samples_of
from qvi_engine.provers.inequalities.search.bounds import Bound, bounds_on, range_of, restricted
from qvi_engine.provers.inequalities.search.entering import entered
from qvi_engine.provers.inequalities.search.scope import Scope, effort, is_definition
from qvi_engine.provers.inequalities.search.simplify import NEEDED, Simplifier
from qvi_engine.provers.logic import (
    ProofNotFound,
    gap_term,
)

if TYPE_CHECKING:
    from qvi_engine.provers.inequalities.search.engine import Demonstration, Solver


class Context:
    """The facts are `0 < p`, `0 <= p`, `0 == p`, `p != 0`, `integer(x)`, and definitions `atom == value`."""

    def __init__(self, solver: Solver, facts: frozenset[Term]) -> None:
        self.solver = solver
        self.facts = tuple(sorted(facts, key=effort))
        self.definitions = {fact.args[0]: fact.args[1] for fact in self.facts if is_definition(fact)}
        self.relations = tuple(fact for fact in self.facts if fact.op in ("le", "lt", "eq") and not is_definition(fact))
        self.variables = tuple(dict.fromkeys(x for fact in self.facts for x in variables(fact)))
        self.here = Scope(self)
        self.simplifier = Simplifier(self)
        self.plausible = cache(self._plausible)
        self.entered = cache(partial(entered, self))
        self.restricted = cache(partial(restricted, self))
        self.bounds = cache(partial(bounds_on, self))
        self.range = cache(partial(range_of, self))

    def without(self, facts: Iterable[Term]) -> Context:
        return self.solver.context(set(self.facts).difference(facts))

    @cached_property
    def knots(self) -> list[Term]:
        """The facts that are not linear."""
        return [
            f
            for f in self.relations
            if any(multiplied(1, [factor for factor in m if factor[0].free]).args for _, m in monomials(f.args[1]))
        ]

    def new_variable(self, stem: str, *others: Term) -> Term:
        taken = {*self.variables, *(x for other in others for x in other.free)}
        stem = stem.rstrip("0123456789").rstrip("_") or "u"
        return next(x for index in range(1, len(taken) + 2) if (x := var(f"{stem}_{index}")) not in taken)

    def show(self, claim: Term, budget: int) -> Demonstration | None:
        return self.solver.aside(self, claim, budget)

    def need(self, claim: Term) -> Demonstration:
        if (proof := self.show(claim, NEEDED)) is None:
            raise ProofNotFound(f"cannot show that {claim}")
        return proof

    # What the samples suggest

    @cached_property
    def samples(self) -> list[SamplePoint]:
        if self.definitions:
            free = self.without(map(eq, self.definitions, self.definitions.values())).samples
            return [sample.defining(self.definitions) for sample in free]
        return samples_of(self.facts)

    def _plausible(self, claim: Term) -> bool:
        """False if a sample contradicts the claim."""
        if claim.op == "and":
            return all(map(self.plausible, claim.args))
        if claim.op in ("or", "integer", "eq"):
            return all(sample.allows(claim) for sample in self.samples if sample.moderate)
        unequal = claim.op == "not" and claim.args[0].op == "eq"
        if claim.op not in ("le", "lt") and not unequal:
            return True
        gap = gap_term(claim.args[0] if unequal else claim)
        if not gap.free and self.samples:
            with ctx.workprec(4096):
                return Valuation().allows(claim)
        for sample in self.samples:
            if not (value := sample[gap]) > 0:
                if value < 0:
                    if not unequal:
                        return False
                elif sample.moderate and (not value.is_finite() or (claim.op != "le" and value.rad() < 1e-8)):
                    return False
        return True

    def seeming_sign(self, term: Term) -> int:
        """1 or -1 if the term has that sign, or is 0, on all samples; otherwise 0."""
        if not term.free:
            return 1 if self.plausible(term > 0) else -1
        above = any(sample[term] > 0 for sample in self.samples)
        below = any(sample[term] < 0 for sample in self.samples)
        return 0 if above == below else 1 if above else -1

    def is_zero(self, term: Term) -> bool:
        return all(sample[term].is_finite() and sample[term].contains(0) for sample in self.samples if sample.moderate)

    # Bounds

    def best_bounds(self, term: Term) -> list[Bound]:
        """The bounds, with only the tightest constant one on each side."""
        chosen = [bound for bound in self.bounds(term) if bound.value.free]
        for side in (1, -1):
            fixed = [bound for bound in self.bounds(term) if bound.side == side and not bound.value.free]
            if fixed:
                chosen.append(
                    max(fixed, key=lambda bound: ((Valuation()[bound.value] * bound.side).mid(), bound.strict))
                )
        return chosen

    def slack_bounds(self, variable: Term) -> list[Term]:
        """The facts that give a rational bound on a variable which is not its tightest."""
        own = [f for f in self.relations if f.op != "eq" and atoms(f.args[1]) == (variable,) and f not in self.knots]
        best = {bound.source for bound in self.solver.context(own).best_bounds(variable)}
        return [fact for fact in own if fact not in best]
