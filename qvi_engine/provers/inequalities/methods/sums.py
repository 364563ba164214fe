"""The claim as a sum of facts, monomials, squares and products, with weights from linear programming."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import isqrt

from qvi_engine.kernel.polynomials import gap
from qvi_engine.kernel.rules import assume
from qvi_engine.kernel.terms import FALSE, Term
from qvi_engine.provers.algebra import algebra
from qvi_engine.provers.inequalities.formulas.ring import generators, monomials
from qvi_engine.provers.inequalities.formulas.shapes import ONE, Factors, multiplied
from qvi_engine.provers.inequalities.laws.equations import follows
from qvi_engine.provers.inequalities.methods.common import here
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Reduction, Reductions, listed
from qvi_engine.provers.logic import negation
from qvi_engine.provers.simplex import vanishing_combination

MAX_MONOMIALS = 25
MAX_COLUMNS = 30  # of a plain sum, which is tried on every claim


def _pool(context: Context, claim: Term) -> dict[Factors, Fraction]:
    """The monomials of the facts and the claim, each with a coefficient that it has."""
    return {factors: c for relation in (*context.relations, claim) for c, factors in monomials(relation.args[1])}


def _signs(context: Context, claim: Term) -> Iterator[Term]:
    for factors in _pool(context, claim):
        if multiplied(1, factors).args and len(monomials(claim.args[1])) > 1:
            options = [multiplied(side, factors) for side in (1, -1)]
            candidates = [term > 0 for term in options if claim.op == "lt"] + [term >= 0 for term in options]
            yield from [candidate for candidate in candidates if context.plausible(candidate)][:1]


def _summed(context: Context, claim: Term, extra: list[Term]) -> Reductions:
    relations = [negation(claim), ONE > 0, *context.relations, *extra]
    weights = vanishing_combination([gap(r) for r in relations], [r.op for r in relations])
    if weights is not None:
        used = [relations[index] for index in weights if index > 1]
        yield Reduction(
            ("This is a sum of multiples of", *listed(used), "."), here(context, *used), partial(follows, claim)
        )


def by_sum(context: Context, claim: Term) -> Reductions:
    own = set(gap(claim)) - {()}
    shared = any(not own.isdisjoint(gap(fact)) for fact in context.relations)
    if shared and len(_pool(context, claim)) + len(context.relations) + 2 <= MAX_COLUMNS:
        yield from _summed(context, claim, [])
        yield from _summed(context, claim, list(_signs(context, claim)))


def by_squares(context: Context, claim: Term) -> Reductions:
    """Also use w*(r*a - b)**2 >= 0, for monomials w*a*a and w*b*b that occur."""
    if any(g.op in ("exp", "log") and g.free for g in generators(claim.args[1])):
        return
    pool = _pool(context, claim) | {(): _pool(context, claim).get((), Fraction(1))}
    squares = []
    for first, second in combinations(pool, 2) if len(pool) <= MAX_MONOMIALS else ():
        left, right = Counter(dict(first)), Counter(dict(second))
        common, halves = multiplied(1, (left & right).items()), (left - right, right - left)
        if any(count % 2 for half in halves for count in half.values()) or not context.plausible(common >= 0):
            continue
        a, b = (multiplied(1, [(atom, count // 2) for atom, count in half.items()]) for half in halves)
        top, bottom = abs(pool[first] / pool[second]).as_integer_ratio()
        for ratio in dict.fromkeys((Fraction(1), Fraction(isqrt(top * bottom), bottom))):
            squares += [common * (ratio * a - b) ** 2 >= 0, common * (ratio * a + b) ** 2 >= 0]
    if squares:
        yield from _summed(context, claim, [*_signs(context, claim), *squares])


def by_products(context: Context, claim: Term) -> Reductions:
    tied = any(len(fact.free) > 1 or fact.op == "eq" for fact in context.relations)
    if tied and (claim is FALSE or (claim.op in ("le", "lt") and len(gap(claim)) <= MAX_MONOMIALS)):
        theorem = algebra(claim, map(assume, context.relations), effort=3)
        yield Reduction(("This is a sum of products of the assumptions.",), [], lambda: theorem)
