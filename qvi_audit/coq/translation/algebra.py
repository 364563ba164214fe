"""The rule `combine`, and equations between real terms: identities that coq/steps/Combinations.v checks.

The kernel's normal form also looks into other powers, inverses, means and the arguments of functions. Here those are
leaves. Where the ring laws alone do not give an identity, its lemma takes one equation for each leaf in the way.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from qvi_audit.coq.translation.script import Proved, Script
from qvi_audit.coq.translation.spelling import paired, polynomial_term
from qvi_audit.coq.translation.syntax import Untranslatable, call, listed, ratio
from qvi_engine.kernel.polynomials import (
    ONE,
    Polynomial,
    cleared,
    gap,
    negated,
    normal,
    plus,
    power,
    scaled,
    times,
    whole_exponent,
)
from qvi_engine.kernel.terms import FALSE, Term, eq, num, var

_CONSTRUCTORS = {"add": "Plus", "sub": "Minus", "mul": "Times", "neg": "Opp", "le": "Le", "lt": "Lt", "eq": "Eq"}


class Rewrite(NamedTuple):
    """A proof that a leaf equals a value."""

    value: Term
    proof: str


class Part(NamedTuple):
    """A weight times the gaps of some relations."""

    weight: Term
    facts: Sequence[Proved]


# One step from a leaf towards its normal form, or None. The dict keeps the first leaf seen of each normal form.
Rewriter = Callable[[Term, dict[Term, Term]], Rewrite | None]


def is_ring_operation(term: Term) -> bool:
    if term.op == "div":
        return term.args[1].op == "num" and term.args[1].data != 0
    if term.op == "pow":
        return term.args[1].op == "num" and (whole_exponent(term.args[1]) or 0) > 0
    return term.op in ("add", "sub", "mul", "neg", "num")


class _Expansion:
    """Multiplies terms out, as Coq will."""

    def __init__(self, whole: Iterable[Term] = ()) -> None:
        self.whole = set(whole)  # sums and products that count as leaves
        self.rewrites: dict[Term, Rewrite] = {}
        self._letters: dict[Term, Term] = {}
        self._done: dict[Term, Polynomial] = {}

    def opens(self, term: Term) -> bool:
        return term.op in ("le", "lt", "eq") or term is FALSE or (is_ring_operation(term) and term not in self.whole)

    def add_rewrite(self, leaf: Term, rewrite: Rewrite) -> None:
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


def _expansion(goal: Term, parts: Sequence[Part], rewriter: Rewriter) -> _Expansion:
    """An expansion under which the parts add up to the goal's gap. The less it opens, the more steps share it."""
    weights = (eq(part.weight, 0) for part in parts)
    shallow = _Expansion(_repeated([goal, *weights, *(fact.claim for part in parts for fact in part.facts)]))
    if not shallow.remainder(goal, parts):
        return shallow
    deep = _Expansion()
    representatives: dict[Term, Term] = {}
    while remainder := deep.remainder(goal, parts):
        rewrites = {leaf: step for leaf in deep.leaves(remainder) if (step := rewriter(leaf, representatives))}
        if not rewrites:
            raise Untranslatable("its two sides have different normal forms")
        for leaf, step in rewrites.items():
            deep.add_rewrite(leaf, step)
    return deep


def by_algebra(script: Script, rewriter: Rewriter, goal: Term, parts: Sequence[Part] = ()) -> str:
    """The proof of a relation, or of false, whose gap is the sum of the parts."""
    parts = [part for part in parts if part.weight is not num(0)]
    expansion = _expansion(goal, parts, rewriter)
    unknowns: dict[Term, int] = {}

    def place(leaf: Term) -> int:
        return unknowns.setdefault(leaf, len(unknowns) + 1)

    def syntax(term: Term) -> str:
        if not expansion.opens(term):
            return f"(X {place(term)})"
        if term.op == "num":
            return call("K", *ratio(term.data))
        if term.op == "div":
            return call("Over", syntax(term.args[0]), *ratio(term.args[1].data))
        if term.op == "pow":
            return call("Power", syntax(term.args[0]), str(term.args[1].data))
        return call(_CONSTRUCTORS[term.op], *map(syntax, term.args))

    facts = {claim: proof for part in parts for claim, proof in part.facts}
    places = {claim: str(place) for place, claim in enumerate(facts)}
    step = call(
        "Step",
        listed(map(syntax, facts)),
        listed(f"Rule {place(leaf)} {syntax(rewrite.value)}" for leaf, rewrite in expansion.rewrites.items()),
        listed(f"Part {syntax(weight)} {listed(places[fact.claim] for fact in used)}%nat" for weight, used in parts),
        "Absurd" if goal is FALSE else syntax(goal),
    )
    names = [f"x{place}" for place in unknowns.values()]
    binder, values = (f"({' '.join(names)} : R) ", listed(names)) if names else ("", "(@nil R)")
    lemma = script.abstract("algebra", f"Definition {{}} {binder}:= ltac:(by_combination {values} {step}).")
    proofs = (rewrite.proof for rewrite in expansion.rewrites.values())
    return call(lemma, *map(script, unknowns), *facts.values(), *proofs)


def cancellations(script: Script, goal: Term, parts: Sequence[Part], nonzero: Sequence[tuple[Term, str]]) -> list[Part]:
    """Further parts that do what the kernel does by clearing denominators. Each d comes with a proof of d <> 0.

    With u = 1/d, and k the degree in u of the remainder, each of its monomials m of degree j obeys
    m = m * (u*d)^(k - j) + m * (1 + u*d + ... + (u*d)^(k - j - 1)) * (1 - u*d).
    The first terms add up to u^k times the cleared remainder, which the next denominator takes over.
    """
    products = (reduce(times, (gap(fact.claim) for fact in facts), normal(weight)) for weight, facts in parts)
    remainder = plus([{} if goal is FALSE else gap(goal), *map(negated, products)])
    pulled_out, further = ONE, []
    for as_given, proof in nonzero:
        if (after := cleared(remainder, as_given)) == remainder:
            continue
        denominator = paired(as_given)
        unit = denominator * (1 / (denominator + 0))
        ((inverse,),) = normal(unit.args[1])
        highest = max(monomial.count(inverse) for monomial in remainder)
        quotient = plus(
            times({monomial: coefficient}, power(normal(unit), exponent))
            for monomial, coefficient in remainder.items()
            for exponent in range(highest - monomial.count(inverse))
        )
        cancelled = Proved(eq(unit, 1), call("cancels", script(denominator), proof))
        further.append(Part(polynomial_term(times(pulled_out, quotient)), [cancelled]))
        remainder, pulled_out = after, times(pulled_out, power(normal(inverse.atom), highest))
    return further
