"""How far to multiply out an identity.

The kernel's normal form also looks into inverses, means, powers that are not numerals and the arguments of functions.
Here those are leaves. Where the ring laws alone do not give an identity, it takes an equation for each leaf in the way.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from qvi_audit.coq.translation.script import Proved
from qvi_audit.coq.translation.syntax import Untranslatable
from qvi_engine.kernel.polynomials import (
    Polynomial,
    negated,
    normal,
    plus,
    power,
    scaled,
    times,
    whole_exponent,
)
from qvi_engine.kernel.terms import FALSE, Term, eq, var


class LeafEquation(NamedTuple):
    """A proof that a leaf equals a value."""

    value: Term
    proof: str


class Part(NamedTuple):
    """A weight times the gaps of some relations."""

    weight: Term
    facts: Sequence[Proved]


# One step from a leaf towards its normal form, or None. The dict keeps the first leaf seen of each normal form.
Rewriter = Callable[[Term, dict[Term, Term]], LeafEquation | None]


def is_ring_operation(term: Term) -> bool:
    if term.op == "div":
        return term.args[1].op == "num" and term.args[1].data != 0
    if term.op == "pow":
        return term.args[1].op == "num" and (whole_exponent(term.args[1]) or 0) > 0
    return term.op in ("add", "sub", "mul", "neg", "num")


class Expansion:
    """Multiplies terms out, as Coq will."""

    def __init__(self, whole: Iterable[Term] = ()) -> None:
        self.whole = set(whole)  # sums and products that count as leaves
        self.rewrites: dict[Term, LeafEquation] = {}
        self._letters: dict[Term, Term] = {}
        self._done: dict[Term, Polynomial] = {}

    def opens(self, term: Term) -> bool:
        return term.op in ("le", "lt", "eq") or term is FALSE or (is_ring_operation(term) and term not in self.whole)

    def add_rewrite(self, leaf: Term, rewrite: LeafEquation) -> None:
        self.rewrites[leaf] = rewrite
        self._done.clear()

    def leaves(self, polynomial: Polynomial) -> list[Term]:
        letters = {serial.atom for monomial in polynomial for serial in monomial}
        return [leaf for leaf, letter in self._letters.items() if letter in letters]

    def remainder(self, goal: Term, parts: Sequence[Part]) -> Polynomial:
        products = (reduce(times, (self(fact.claim) for fact in facts), self(weight)) for weight, facts in parts)
        return plus([negated(self(goal)), *products])

    def __call__(self, term: Term) -> Polynomial:
        if term not in self._done:
            self._done[term] = self._polynomial(term)
        return self._done[term]

    def _polynomial(self, term: Term) -> Polynomial:
        """That of a relation is its gap."""
        if term in self.rewrites:
            return self(self.rewrites[term].value)
        if not self.opens(term):
            return normal(self._letters.setdefault(term, var(f"leaf{len(self._letters)}")))
        operands = list(map(self, term.args))
        match term.op:
            case "num":
                return normal(term)
            case "add":
                return plus(operands)
            case "sub":
                return plus([operands[0], negated(operands[1])])
            case "neg":
                return negated(operands[0])
            case "mul":
                return times(*operands)
            case "pow":
                return power(operands[0], int(term.args[1].data))
            case "div":
                return scaled(operands[0], 1 / term.args[1].data)
        return {} if term is FALSE else plus([operands[1], negated(operands[0])])


def _repeated(relations: Iterable[Term]) -> set[Term]:
    """The sums and products that occur more than once."""
    occurrences = Counter[Term]()
    pending = [side for relation in dict.fromkeys(relations) for side in relation.args]
    while pending:
        term = pending.pop()
        if is_ring_operation(term) and term.op != "num":
            occurrences[term] += 1
            if occurrences[term] == 1:
                pending += term.args
    return {term for term, number in occurrences.items() if number > 1}


def expand(goal: Term, parts: Sequence[Part], rewriter: Rewriter) -> Expansion:
    """An expansion under which the parts add up to the goal's gap. The less it opens, the more steps share it."""
    weights = (eq(part.weight, 0) for part in parts)
    shallow = Expansion(_repeated([goal, *weights, *(fact.claim for part in parts for fact in part.facts)]))
    if not shallow.remainder(goal, parts):
        return shallow
    deep = Expansion()
    representatives: dict[Term, Term] = {}
    while remainder := deep.remainder(goal, parts):
        rewrites = {leaf: step for leaf in deep.leaves(remainder) if (step := rewriter(leaf, representatives))}
        if not rewrites:
            raise Untranslatable("its two sides have different normal forms")
        for leaf, step in rewrites.items():
            deep.add_rewrite(leaf, step)
    return deep
