"""The rule `combine`, and equations between real terms, as identities that coq/steps/Combinations.v checks."""

from collections.abc import Sequence
from functools import reduce

from qvi_audit.coq.translation.expansion import Part, Rewriter, expand
from qvi_audit.coq.translation.script import Proved, Script
from qvi_audit.coq.translation.spelling import paired, polynomial_term
from qvi_audit.coq.translation.syntax import call, listed, ratio
from qvi_engine.kernel.polynomials import (
    ONE,
    cleared,
    gap,
    negated,
    normal,
    plus,
    power,
    times,
)
from qvi_engine.kernel.terms import FALSE, Term, eq, num

_CONSTRUCTORS = {"add": "Plus", "sub": "Minus", "mul": "Times", "neg": "Opp", "le": "Le", "lt": "Lt", "eq": "Eq"}


def by_algebra(script: Script, rewriter: Rewriter, goal: Term, parts: Sequence[Part] = ()) -> str:
    """The proof of a relation, or of false, whose gap is the sum of the parts."""
    parts = [part for part in parts if part.weight is not num(0)]
    expansion = expand(goal, parts, rewriter)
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
