"""Methods that read the claim as a polynomial in one variable or atom."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import FALSE, Term, make
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.ring import coefficients, generators
from qvi_engine.provers.inequalities.formulas.shapes import ONE, ZERO, is_polynomial_in, multiplied, total, variables
from qvi_engine.provers.inequalities.laws.equations import follows
from qvi_engine.provers.inequalities.methods.common import cases, here, sign
from qvi_engine.provers.inequalities.methods.estimates import estimates
from qvi_engine.provers.inequalities.search.bounds import Bound
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Reduction, Reductions, listed
from qvi_engine.provers.logic import by_contradiction, detach, negation

MAX_DEGREE = 12


def elimination_order(context: Context, polynomial: Term) -> list[Term]:
    """First the variables that the facts tie to others and that occur in few places."""

    def key(variable: Term) -> tuple[int, int]:
        tied = any(bound.value.free for bound in context.bounds(variable))
        return -tied, sum(variable in fact.free for fact in context.relations)

    return sorted(variables(polynomial), key=key)


def by_variable_bound(context: Context, claim: Term) -> Reductions:
    for variable in elimination_order(context, claim.args[1]):
        if is_polynomial_in(claim.args[1], variable):
            yield from _expansions(context, claim, variable, context.best_bounds(variable))


def by_atom_bound(context: Context, claim: Term) -> Reductions:
    for atom in reversed(generators(claim.args[1])):
        if atom.free and not (atom.op == "var" and is_polynomial_in(claim.args[1], atom)):
            yield from _expansions(context, claim, atom, list(estimates(context, atom, claim.args[1])))


def _expansions(context: Context, claim: Term, generator: Term, bounds: Sequence[Bound]) -> Reductions:
    """Write the polynomial in powers of the distance from one bound, or from two (Bernstein's basis)."""
    by_degree = coefficients(claim.args[1], generator)
    degree = max(by_degree)
    if degree > MAX_DEGREE:
        return

    def scaled(number: int, *factors: tuple[Term, int]) -> Term:
        return multiplied(number, [factor for factor in factors if factor[1]])

    found = False
    for bound in bounds:
        weights = [
            total(
                [
                    scaled(comb(j, k) * bound.side**k, (a, 1), (bound.value, j - k))
                    for j, a in by_degree.items()
                    if j >= k
                ]
            )
            for k in range(degree + 1)
        ]
        for step in _expansion(context, claim, generator, weights, [bound]):
            found = True
            yield step
    pairs = [(low, high) for low in bounds for high in bounds if low.side > high.side]
    for low, high in pairs if not found and (degree < 3 or len(pairs) < 3) else ():
        weights = [
            total(
                [
                    scaled(comb(j, i) * comb(degree - j, k - i), (a, 1), (high.value, i), (low.value, j - i))
                    for j, a in by_degree.items()
                    for i in range(max(0, k + j - degree), min(j, k) + 1)
                ]
            )
            for k in range(degree + 1)
        ]
        yield from _expansion(context, claim, generator, weights, [low, high])


def _expansion(context: Context, claim: Term, generator: Term, weights: list[Term], bounds: list[Bound]) -> Reductions:
    if not all(context.plausible(weight >= 0) for weight in weights):
        return
    degree = len(weights) - 1
    strict = None  # the place of a weight that is positive
    powers = [(k, degree - k)[: len(bounds)] for k in range(degree + 1)]
    if claim.op == "lt":
        usable = [k for k, ks in enumerate(powers) if all(b.strict or not n for b, n in zip(bounds, ks, strict=True))]
        if (strict := next((k for k in usable if context.plausible(weights[k] > 0)), None)) is None:
            return
    width = [bounds[0].value < bounds[1].value] if len(bounds) == 2 else []
    needs = [*(sign(weight, k == strict) for k, weight in enumerate(weights)), *width]

    def build(*theorems: Theorem) -> Theorem:
        given = iter(theorems[len(needs) :])
        known = [bound.theorem(*(next(given) for _ in bound.needs)) for bound in bounds]
        products = [
            (theorems[k], *(t for t, n in zip(known, ks, strict=True) for _ in range(n))) for k, ks in enumerate(powers)
        ]
        plain = total([a * generator**j for j, a in coefficients(claim.args[1], generator).items()])
        inner = make(claim.op, 0, plain)
        if width:
            contrary = (assume(negation(inner)), *[theorems[degree + 1]] * degree)
            result = by_contradiction(inner, rules.combine(FALSE, tuple((ONE, p) for p in (*products, contrary)), ()))
        else:
            result = rules.combine(inner, tuple((ONE, p) for p in products), ())
        return follows(claim, result, context.simplifier.equal(plain, claim.args[1]))

    shown = listed((bound.claim(bound.strict) for bound in bounds), "and")
    how = ("This is linear in", generator, ". Use") if degree == 1 else ("Expand it about the bounds",)
    yield Reduction((*how, *shown, "."), here(context, *needs, *(c for b in bounds for c in b.needs)), build)


def by_completing_square(context: Context, claim: Term) -> Reductions:
    polynomial = claim.args[1]
    for generator in generators(polynomial):
        by_degree = coefficients(polynomial, generator)
        half, odd = divmod(max(by_degree), 2)
        if not generator.free or odd or half not in by_degree or not by_degree.keys() <= {0, half, 2 * half}:
            continue
        a, b, c = (by_degree.get(k * half, ZERO) for k in (2, 1, 0))
        unknown = generator if half == 1 else generator**half
        rest = make(claim.op, b**2, 4 * a * c)

        def build(*known: Theorem, a: Term = a, b: Term = b, c: Term = c, unknown: Term = unknown) -> Theorem:
            plain = a * unknown**2 + b * unknown + c
            result = detach(laws.quadratic(claim.op, known[0].conclusion.op)(a, b, c, unknown), *known)
            return follows(claim, result, context.simplifier.equal(plain, polynomial))

        needs = [a > 0, rest] if claim.op == "lt" or context.plausible(a > 0) else [a >= 0, c >= 0, rest]
        yield Reduction(("Complete the square in", unknown, "."), here(context, *needs), build)


def by_slope_sign(context: Context, claim: Term) -> Reductions:
    """Take cases on which way a linear term points, or on which of two bounds is the tighter."""
    polynomial = claim.args[1]
    for variable in elimination_order(context, polynomial):
        bounds = context.best_bounds(variable)
        if bounds and is_polynomial_in(polynomial, variable):
            by_degree = coefficients(polynomial, variable)
            if max(by_degree) == 1 and not context.seeming_sign(by_degree[1]):
                yield from cases(context, claim, [by_degree[1] >= 0, by_degree[1] < 0])
        for first, second in combinations(bounds, 2):
            if first.side == second.side and not context.seeming_sign(first.value - second.value):
                yield from cases(context, claim, [first.value <= second.value, first.value > second.value])
