"""How a claim becomes facts in normal form."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import defined
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import FALSE, Term, eq, make
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.ring import coefficients, expanded
from qvi_engine.provers.inequalities.formulas.shapes import (
    ONE,
    PIECEWISE,
    ZERO,
    Factors,
    atoms,
    is_polynomial_in,
    multiplied,
    parts,
    rank,
    variables,
)
from qvi_engine.provers.inequalities.laws.equations import Lazy, applied, follows, weakened
from qvi_engine.provers.inequalities.search.scope import Scope, is_definition
from qvi_engine.provers.inequalities.search.simplify import NEEDED, WANTED
from qvi_engine.provers.logic import (
    axiom,
    by_contradiction,
    gap_term,
    negation,
    product,
)

if TYPE_CHECKING:
    from qvi_engine.provers.inequalities.search.context import Context
    from qvi_engine.provers.inequalities.search.engine import Demonstration


def entered(context: Context, claim: Term) -> Scope:
    """The way into the context that also knows the claim, which remains as a hypothesis."""
    if claim in context.facts:
        return context.here
    given = partial(assume, claim)
    if claim.op == "and":
        scope = context.here
        for piece in claim.args:
            scope = scope.knowing(piece, partial(rules.logic, piece, given()))
        return scope
    if claim.op in ("le", "lt"):
        return _with_inequality(context, claim)
    if claim.op == "eq":
        return _with_equation(context, claim)
    if claim.op == "not" and claim.args[0].op == "eq":
        return _with_nonzero(context, claim)
    if claim.op == "integer" and claim.args[0].op == "var" and claim.args[0] not in context.definitions:
        return context.here.holding(claim, given)
    return context.here  # forgetting a claim is always sound


def sign_of_factors(context: Context, scale: Fraction, factors: Factors, strict: bool) -> Theorem:
    """The sign of factors that `Simplifier.grouped` has set apart."""
    pieces = []
    for factor, count in factors:
        if count % 2:
            options = [factor > 0] if strict or count < 0 else [factor >= 0]
        else:
            options = [factor > 0, ~eq(factor, 0)] if strict or count < 0 else []
        proofs = (context.show(option, NEEDED) for option in options)
        proof = next((proof for proof in proofs if proof is not None), None)
        pieces.append((factor, count, None if proof is None else proof.theorem()))
    return laws.product_sign(make("lt" if strict else "le", 0, multiplied(scale, factors)), scale, pieces)


def _with_inequality(context: Context, claim: Term) -> Scope:
    gap = gap_term(claim)
    strict = claim.op == "lt"
    factors = context.simplifier.factored(gap).factors
    budget = WANTED if len(factors) > 1 else 0
    if (budget or any(count > 1 for _, count in factors)) and context.show(claim, budget) is not None:
        return context.here
    rewrite, scale, signed, rest = context.simplifier.grouped(gap, budget, strictly=not strict)
    fact = make(claim.op, 0, rest)

    def proof() -> Theorem:
        sign = sign_of_factors(context, scale, signed, not strict)
        clash = follows(FALSE, assume(claim), rewrite.theorem(), product(sign, assume(negation(fact))))
        return by_contradiction(fact, clash)

    scope = context.here
    if not strict and rest.free and (opposite := expanded(-rest) >= 0) in context.facts:
        return scope.without([opposite]).knowing(eq(rest, 0), partial(_zero, rest, proof, opposite))
    if rest is not ONE and not (rest is ZERO and not strict):
        scope = _unfolded(context, fact, proof) or scope.holding(fact, proof)
        if len(rest.free) == 1:
            scope = scope.without(scope.context.slack_bounds(*rest.free))
    if strict and any(context.show(factor > 0, budget) is None for factor, count in signed if count > 0):
        scope = scope.knowing(~eq(gap, 0), lambda: laws.nonzero(gap, assume(claim)))
    return scope


def _unfolded(context: Context, fact: Term, proof: Lazy) -> Scope | None:
    """A fact such as max(a, b) <= c as one fact for each branch."""
    polynomial = fact.args[1]
    for atom in atoms(polynomial):
        if atom.op not in PIECEWISE or max(by_degree := coefficients(polynomial, atom), default=0) != 1:
            continue
        weight = by_degree[1] if atom.op == "min" else -by_degree[1]
        if (sign := context.show(weight >= 0, 0)) is None:
            continue
        scope = context.here
        for place, (value, _) in enumerate(laws.branches(atom)):
            branch = make(fact.op, 0, by_degree.get(0, ZERO) + by_degree[1] * value)

            def derived(
                branch: Term = branch, place: int = place, atom: Term = atom, sign: Demonstration = sign
            ) -> Theorem:
                return follows(branch, proof(), product(sign.theorem(), laws.branch_bound(atom, place)))

            scope = scope.knowing(branch, derived)
        return scope
    return None


def _with_nonzero(context: Context, claim: Term) -> Scope:
    equation = claim.args[0]
    rewrite, coefficient, factors = context.simplifier.factored(gap_term(equation))

    def clash(*zero: Theorem) -> Theorem:
        return rules.logic(FALSE, assume(claim), follows(equation, rewrite.theorem(), *zero))

    if not coefficient:
        return context.here.holding(ZERO < 0, lambda: rules.logic(ZERO < 0, clash()))
    scope = context.here
    for factor, count in factors:
        if count < 0 or context.show(factor > 0, 0) is not None:
            continue

        def proof(factor: Term = factor) -> Theorem:
            others = multiplied(coefficient, [(f, k - (f is factor)) for f, k in factors])
            return by_contradiction(~eq(factor, 0), clash(applied(lambda x: x * others, assume(eq(factor, 0)))))

        if (weak := context.show(factor >= 0, WANTED)) is None:
            scope = scope.holding(~eq(factor, 0), proof)
        else:
            positive = partial(_positive, factor, weak.theorem, proof)
            scope = scope.holding(factor > 0, positive).without([factor >= 0])
    return scope


def _with_equation(context: Context, claim: Term) -> Scope:
    for name, value in (claim.args, claim.args[::-1]):
        if name.op == "var" and name not in context.definitions:
            rewrite, _, factors = context.simplifier.factored(value)
            if name not in rewrite.end.free:
                proof = partial(lambda n, r: follows(eq(n, r.end), assume(claim), r.theorem()), name, rewrite)
                return defining(context, name, rewrite.end, proof)
    rewrite, coefficient, factors = context.simplifier.factored(gap_term(claim))
    if not coefficient:
        return context.here
    kept = [(f, k) for f, k in factors if k > 0 and context.show(~eq(f, 0), WANTED) is None]
    polynomial = expanded(multiplied(1, [(f, 1) for f, _ in kept]))

    def vanishes() -> Theorem:
        goal = eq(0, polynomial)
        zero = follows(eq(rewrite.end, 0), assume(claim), rewrite.theorem())
        pieces = [
            (f, k, assume(~eq(f, 0)) if (f, k) in kept else context.need(~eq(f, 0)).theorem()) for f, k in factors
        ]
        square = laws.product_sign(rewrite.end**2 > 0, coefficient**2, [(f, 2 * k, t) for f, k, t in pieces])
        theorem = follows(FALSE, square, applied(lambda x: x**2, zero))
        for factor, _ in kept:
            others = multiplied(1, [(f, 1) for f, _ in kept if f is not factor])
            case = applied(others.__rmul__, assume(eq(factor, 0)))
            case = follows(goal, case, context.simplifier.equal(factor * others, polynomial))
            theorem = rules.logic(goal, rules.discharge(eq(factor, 0), case), rules.discharge(~eq(factor, 0), theorem))
        return rules.logic(goal, theorem)

    options = [
        x for x in variables(polynomial) if is_polynomial_in(polynomial, x) and max(coefficients(polynomial, x)) == 1
    ]
    for name in sorted(
        options, key=lambda x: (sum(x in f.free for f in context.facts), rank(coefficients(polynomial, x)[1]))
    ):
        by_degree = coefficients(polynomial, name)
        if context.show(~eq(by_degree[1], 0), WANTED) is not None:
            value = -by_degree.get(0, ZERO) / by_degree[1]

            def solved(name: Term = name, value: Term = value, slope: Term = by_degree[1]) -> Theorem:
                same = context.simplifier.equal(name - value, polynomial / slope)
                return follows(eq(name, value), same, applied(lambda x: x / slope, vanishes()))

            return context.here.knowing(eq(name, value), solved)
    return context.here.holding(eq(0, polynomial), vanishes)


def defining(context: Context, name: Term, value: Term, proof: Lazy) -> Scope:
    """Replace a variable, or another atom, from now on."""
    stale = [fact for fact in context.facts if name in parts(fact) and not is_definition(fact)]
    scope = context.here.without(stale)
    for needed in defined(value).args if stale else ():  # the facts that show these may be among the stale ones
        if scope.context.show(needed, NEEDED) is None and (known := context.show(needed, NEEDED)) is not None:
            scope = scope.knowing(needed, known.theorem)
    return scope.holding(eq(name, value), proof).refreshed(stale)


def _positive(factor: Term, weak: Lazy, nonzero: Lazy) -> Theorem:
    return rules.logic(factor > 0, weak(), nonzero(), laws.zero_or_positive(factor))


def _zero(term: Term, weak: Lazy, opposite: Term) -> Theorem:
    return rules.logic(eq(term, 0), weak(), weakened(term <= 0, assume(opposite)), axiom("trichotomy", term, 0))
