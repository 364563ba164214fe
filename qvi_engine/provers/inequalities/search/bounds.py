"""The bounds that the facts give, and the elimination of variables."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from flint import arb

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import Term, eq, make, num, substitute
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities.formulas.ring import coefficients, expanded, generators, is_linear
from qvi_engine.provers.inequalities.formulas.shapes import (
    ONE,
    ZERO,
    constant,
    in_order,
    is_polynomial_in,
    parts,
)
from qvi_engine.provers.inequalities.laws.equations import Lazy, follows
from qvi_engine.provers.inequalities.numerics.balls import Valuation, middle
from qvi_engine.provers.inequalities.numerics.samples import linked
from qvi_engine.provers.inequalities.search.scope import Scope, effort
from qvi_engine.provers.inequalities.search.simplify import WANTED
from qvi_engine.provers.logic import (
    ProofNotFound,
    detach,
    part,
    product,
)

if TYPE_CHECKING:
    from qvi_engine.provers.inequalities.search.context import Context


class Bound(NamedTuple):
    """`value <= term` if `side` is 1, and `term <= value` if it is -1."""

    term: Term
    value: Term
    side: int
    strict: bool
    theorem: Callable[..., Theorem]  # of the theorems of `needs`
    needs: tuple[Term, ...] = ()
    source: Term | None = None  # the fact that it restates

    def claim(self, strict: bool = False) -> Term:
        return make("lt" if strict else "le", *in_order(self.value, self.term, self.side))


def bounds_on(context: Context, term: Term) -> list[Bound]:
    """The bounds on a variable or an atom, from the facts that are linear in it."""
    found = []
    for fact in context.relations:
        polynomial = fact.args[1]
        if fact.op == "eq" or not is_polynomial_in(polynomial, term) or term not in generators(polynomial):
            continue
        by_degree = coefficients(polynomial, term)
        if max(by_degree) != 1 or (term.op == "var" and term in by_degree[1].free):
            continue
        if (number := constant(by_degree[1])) is not None:
            value = expanded(by_degree.get(0, ZERO) * num(-1 / number))
            bound = Bound(term, value, 1 if number > 0 else -1, fact.op == "lt", assume, (), fact)
            found.append(bound._replace(theorem=cache(partial(follows, bound.claim(bound.strict), assume(fact)))))
        elif (quotient := _quotient_bound(context, fact, term, by_degree.get(0, ZERO), by_degree[1])) is not None:
            found.append(quotient)
    return found


def _quotient_bound(context: Context, fact: Term, term: Term, offset: Term, slope: Term) -> Bound | None:
    for smaller in (context.without(f for f in context.facts if term in parts(f)), context.without([fact])):
        side = smaller.seeming_sign(slope)
        size = slope if side > 0 else expanded(-slope)
        if side and (positive := smaller.show(size > 0, WANTED)) is not None:
            break
    else:
        return None
    bound = Bound(term, expanded(offset * -side) / size, side, fact.op == "lt", assume, (), fact)

    def proof() -> Theorem:
        inverse = detach(basics.inverse(size), positive.theorem())
        parts = ((ONE, (assume(fact), part(inverse, 1))), (term * side, (part(inverse, 0),)))
        return rules.combine(bound.claim(bound.strict), parts, ())

    return bound._replace(theorem=cache(proof))


def restricted(context: Context, wanted: frozenset[Term]) -> Scope:
    """Forget the other variables, keeping what they imply about these."""
    if context.definitions:
        smaller = context.without(map(eq, context.definitions, context.definitions.values()))
        return smaller.restricted(wanted)
    related = linked(context.facts, wanted)
    if unrelated := [fact for fact in context.facts if fact.free and fact not in related]:
        return context.without(unrelated).restricted(wanted)
    others = [x for x in context.variables if x not in wanted]
    for name in sorted(others, key=lambda x: sum(x in fact.free for fact in context.facts)):
        with suppress(ProofNotFound):
            scope = _eliminating(context, name)
            return scope.then(scope.context.restricted(wanted))
    return context.here


def _eliminating(context: Context, name: Term) -> Scope:
    """Fourier-Motzkin elimination of a variable in which all facts are linear."""
    own = [fact for fact in context.relations if name in fact.free]
    if not all(fact.op != "eq" and is_linear(fact.args[1], name) for fact in own):
        raise ProofNotFound(f"a fact is not linear in {name}")
    best = context.best_bounds(name)
    solved = {bound.source for bound in context.bounds(name)}
    claims: dict[Term, Lazy] = {}
    for low, high in ((low, high) for low in best for high in best if low.side > high.side):
        claim = make("lt" if low.strict or high.strict else "le", low.value, high.value)
        claims[claim] = partial(_between, claim, low, high)
    rest = context.without(fact for fact in context.facts if name in fact.free)
    for fact in (fact for fact in own if fact not in solved):  # its coefficient may be 0
        slope = coefficients(fact.args[1], name)[1]
        side = rest.seeming_sign(slope)
        if not side or (sign := rest.show(slope * side >= 0, WANTED)) is None or len(own) > len(solved) + 1:
            raise ProofNotFound(f"the coefficient of {name} has no sign")
        for bound in (bound for bound in best if bound.side != side):
            claim = substitute(fact, {name: bound.value})
            claims[claim] = partial(_at_bound, claim, fact, sign.theorem, bound)
    if len(claims) > 9:
        raise ProofNotFound(f"{name} has too many bounds")
    scope = rest.here
    for claim in sorted(claims, key=effort):
        scope = scope.knowing(claim, claims[claim])
    return scope


def range_of(context: Context, variable: Term) -> list[Bound]:
    """Rational bounds on a variable."""
    scope = context.restricted(frozenset([variable]))
    found = []
    for bound in scope.context.best_bounds(variable):
        if bound.value.free:
            continue
        if bound.value.op == "num":
            found.append(bound._replace(theorem=cache(partial(_outside, scope, bound))))
            continue
        try:
            ball = Valuation()[bound.value]
            number = constant(bound.value)
            number = middle(ball - abs(ball) * bound.side * arb(2) ** -90) if number is None else number
        except OverflowError:
            continue
        rounded = Bound(variable, num(number), bound.side, False, bound.theorem)
        found.append(rounded._replace(theorem=cache(partial(_rounded_outwards, scope, bound, rounded))))
    return found


def _between(claim: Term, low: Bound, high: Bound) -> Theorem:
    return follows(claim, low.theorem(), high.theorem())


def _at_bound(claim: Term, fact: Term, slope: Lazy, bound: Bound) -> Theorem:
    return follows(claim, assume(fact), product(slope(), bound.theorem()))


def _outside(scope: Scope, bound: Bound) -> Theorem:
    return scope.leave(bound.theorem())


def _rounded_outwards(scope: Scope, exact: Bound, rounded: Bound) -> Theorem:
    order = make("le", *in_order(rounded.value, exact.value, exact.side))
    return follows(rounded.claim(), scope.leave(exact.theorem()), scope.context.need(order).theorem())
