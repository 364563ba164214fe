"""Derived rules: short, fixed sequences of kernel steps."""

from collections.abc import Iterable, Iterator

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import FALSE, Operand, Term, eq, fresh, lam, make, num, term
from qvi_engine.provers.limits import remembered

RELATIONS = ("le", "lt", "eq")


class ProofNotFound(Exception):
    """A prover gave up. This says nothing about whether the goal is true."""


@remembered
def axiom(name: str, *terms: Operand) -> Theorem:
    return rules.axiom(name, *map(term, terms))


def conjuncts(*theorems: Theorem) -> Iterator[Theorem]:
    for theorem in theorems:
        if theorem.conclusion.op == "and":
            yield from conjuncts(*(part(theorem, place) for place in range(len(theorem.conclusion.args))))
        else:
            yield theorem


@remembered
def part(theorem: Theorem, place: int) -> Theorem:
    """One conjunct of a conjunction."""
    return rules.logic(theorem.conclusion.args[place], theorem)


def conjoin(*theorems: Theorem) -> Theorem:
    return rules.logic(make("and", *(theorem.conclusion for theorem in theorems)), *theorems)


def detach(implication: Theorem, *facts: Theorem) -> Theorem:
    """Modus ponens, where the antecedent follows from the facts by propositional logic."""
    return rules.logic(implication.conclusion.args[1], implication, *facts)


def cut(theorem: Theorem, *proofs: Theorem) -> Theorem:
    """Replace hypotheses by their proofs."""
    for proof in proofs:
        if proof.conclusion in theorem.hypotheses:
            theorem = detach(rules.discharge(proof.conclusion, theorem), proof)
    return theorem


def instance(theorem: Theorem, values: dict[Term, Operand]) -> Theorem:
    return rules.instantiate(theorem, tuple((old, term(new)) for old, new in values.items()))


def negation(claim: Term) -> Term:
    if claim.op in ("le", "lt"):
        return make("lt" if claim.op == "le" else "le", claim.args[1], claim.args[0])
    return claim.args[0] if claim.op == "not" else ~claim


def by_contradiction(goal: Term, absurdity: Theorem) -> Theorem:
    """The goal, from a proof of false that assumes `negation(goal)`."""
    return rules.logic(goal, rules.discharge(negation(goal), absurdity))


def by_cases(goal: Term, cases: Iterable[tuple[Term, Theorem]], *exhaustive: Theorem) -> Theorem:
    """The goal, from proofs of it (or of false) that each assume one case."""
    return rules.logic(goal, *(rules.discharge(case, proof) for case, proof in cases), *exhaustive)


def summed(goal: Term, *products: Theorem | tuple[Theorem, ...]) -> Theorem:
    """A goal whose gap is just the sum of these gaps, or products of gaps."""
    return rules.combine(goal, tuple((num(1), p if isinstance(p, tuple) else (p,)) for p in products), ())


def flipped(equation: Theorem) -> Theorem:
    """b == a from a == b, without multiplying anything out."""
    left, right = equation.conclusion.args
    side = fresh(left.type, left)
    symmetry = axiom("congruence", lam(side, eq(side, left)), left, right)
    return rules.logic(eq(right, left), symmetry, equation, axiom("reflexive", left))


def gap_term(relation: Term) -> Term:
    small, large = relation.args
    return large if small is num(0) else large - small


def product(*facts: Theorem) -> Theorem:
    """The sign of a product of gaps."""
    kinds = {fact.conclusion.op for fact in facts}
    op = "eq" if "eq" in kinds else "le" if "le" in kinds else "lt"
    return summed(make(op, 0, make("product", *(gap_term(fact.conclusion) for fact in facts))), facts)


def absurd(*products: Theorem | tuple[Theorem, ...]) -> Theorem:
    return summed(FALSE, *products)


def unequal(left: Term, right: Term, strict: Theorem) -> Theorem:
    """`not left == right`, from `left < right` or `right < left`."""
    return rules.logic(~eq(left, right), axiom("trichotomy", left, right), strict)
