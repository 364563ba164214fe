"""Derived rules for equations: symmetry, linear consequences and replacement."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term, eq, lam, substitute, var
from qvi_engine.provers.algebra import from_equations
from qvi_engine.provers.inequalities.formulas.shapes import is_atom, replaced
from qvi_engine.provers.logic import ProofNotFound, axiom, detach, summed
from qvi_engine.provers.signs import linear

Lazy = Callable[[], Theorem]  # the search is numerical; theorems are built only for the branch that succeeds


def follows(goal: Term, *facts: Theorem) -> Theorem:
    """A linear consequence of the facts. An equation must follow from equations."""
    theorem = from_equations(goal, facts) if goal.op == "eq" else linear(goal, facts)
    if theorem is None:
        raise ProofNotFound(f"{goal} is not a linear consequence of the facts")
    return theorem


def hole(index: int) -> Term:
    return var(f"_hole{index}")


def applied(function: Callable[[Term], Term], equation: Theorem) -> Theorem:
    """f(a) == f(b) from a == b; for a proposition, f(a) => f(b)."""
    return detach(axiom("congruence", lam(hole(0), function(hole(0))), *equation.conclusion.args), equation)


def rewritten(term: Term, equations: Sequence[Theorem]) -> Theorem:
    """The term equals itself with left sides replaced by right sides. Of the atoms, only the term itself is entered."""
    holes = [hole(index + 1) for index in range(len(equations))]
    values = {place: equation.conclusion.args[0] for place, equation in zip(holes, equations, strict=True)}
    template = replaced(term, {old: place for place, old in values.items()}, lambda n: n is term or not is_atom(n))
    steps = []
    for place, equation in zip(holes, equations, strict=True):
        del values[place]
        function = lam(place, substitute(template, values))
        steps.append(detach(axiom("congruence", function, *equation.conclusion.args), equation))
        values[place] = equation.conclusion.args[1]
    return chained(*steps) if steps else axiom("reflexive", term)


def chained(first: Theorem, *others: Theorem) -> Theorem:
    """a == c from a == b and b == c, without multiplying anything out."""
    start = first.conclusion.args[0]
    for equation in others:
        first = detach(applied(lambda side: eq(start, side), equation), first)
    return first


def weakened(goal: Term, theorem: Theorem) -> Theorem:
    """A relation with the same gap as the theorem's."""
    return theorem if theorem.conclusion is goal else summed(goal, theorem)


class Rewriting(NamedTuple):
    """`start == end`, with a proof unless they are one term."""

    start: Term
    end: Term
    lazy: Lazy | None = None

    def theorem(self) -> Theorem:
        return axiom("reflexive", self.start) if self.lazy is None else self.lazy()

    def then(self, later: "Rewriting") -> "Rewriting":
        if self.start is later.end:
            return Rewriting(self.start, self.start)
        if self.lazy is None or later.lazy is None:
            return later if self.lazy is None else self
        return Rewriting(self.start, later.end, cache(lambda: chained(self.theorem(), later.theorem())))


def inside(term: Term, rewrites: Sequence[Rewriting]) -> Rewriting:
    """Apply rewrites to the atoms of a term, or to the arguments of an atom."""
    changes = {rewrite.start: rewrite for rewrite in rewrites if rewrite.start is not rewrite.end}
    if term in changes:
        return changes[term]
    if not changes:
        return Rewriting(term, term)
    end = replaced(term, {old: change.end for old, change in changes.items()}, lambda n: n is term or not is_atom(n))
    return Rewriting(term, end, cache(lambda: rewritten(term, [change.theorem() for change in changes.values()])))
