"""Methods that read the claim as a polynomial in one variable or atom."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import comb

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import FALSE, Term, exp, log, make
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.context import Bound, Context
from qvi_engine.provers.inequalities.engine import Later, Step, Steps
from qvi_engine.provers.inequalities.equations import follows
from qvi_engine.provers.inequalities.methods.common import attempt, cases, here, sign, size_of, times_divisor
from qvi_engine.provers.inequalities.methods.estimates import estimates
from qvi_engine.provers.inequalities.ring import (
    ONE,
    ZERO,
    Factors,
    coefficients,
    expanded,
    generators,
    is_polynomial_in,
    monomials,
    multiplied,
    parts,
    ring_of,
    total,
    variables,
)
from qvi_engine.provers.logic import by_contradiction, detach, negation, part

MAX_DEGREE = 12


def elimination_order(context: Context, polynomial: Term) -> list[Term]:
    """First the variables that the facts tie to others and that occur in few places."""

    def key(variable: Term) -> tuple[int, int]:
        tied = any(bound.value.free for bound in context.bounds(variable))
        return -tied, sum(variable in fact.free for fact in context.relations)

    return sorted(variables(polynomial), key=key)


def by_variable_bound(context: Context, claim: Term) -> Steps:
    for variable in elimination_order(context, claim.args[1]):
        if is_polynomial_in(claim.args[1], variable):
            yield from _expansions(context, claim, variable, context.best_bounds(variable))


def by_atom_bound(context: Context, claim: Term) -> Steps:
    for atom in reversed(generators(claim.args[1])):
        if atom.free and not (atom.op == "var" and is_polynomial_in(claim.args[1], atom)):
            yield from _expansions(context, claim, atom, list(estimates(context, atom, claim.args[1])))


def _expansions(context: Context, claim: Term, generator: Term, bounds: Sequence[Bound]) -> Steps:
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


def _expansion(context: Context, claim: Term, generator: Term, weights: list[Term], bounds: list[Bound]) -> Steps:
    if not all(context.plausible(weight >= 0) for weight in weights):
        return
    degree, strict = len(weights) - 1, None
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

    shown = [piece for bound in bounds for piece in (bound.claim(bound.strict), "and")][:-1]
    how = ("This is linear in", generator, ". Use") if degree == 1 else ("Expand it about the bounds",)
    yield Step((*how, *shown, "."), here(context, *needs, *(c for b in bounds for c in b.needs)), build)


def by_completing_square(context: Context, claim: Term) -> Steps:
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
        yield Step(("Complete the square in", unknown, "."), here(context, *needs), build)


Sides = tuple[Term, Term]  # two terms that add up to a polynomial


def root_sides(polynomial: Term) -> Iterator[tuple[int, Sides, int]]:
    """Ways to put a root on one side, each with a cost and the power that then removes the root or lowers its order."""
    ring = ring_of(polynomial)
    whole = ring.quotient(polynomial)[0]
    roots = [g for g in reversed(generators(polynomial)) if ring.order(g) > 1 and g.args[0].op != "exp"]
    for place, root in enumerate([r for r in roots if r.free] or roots):
        order, by_degree, symbol = ring.order(root), ring.coefficients(whole, root), ring.symbols[root]
        if len(by_degree) == 2 and 0 in by_degree:
            degree, side = Fraction(max(by_degree), order).denominator, by_degree[0]
        elif order % 2 == 0:
            degree, side = 2, sum((c * symbol**k for k, c in by_degree.items() if k % 2 == 0), symbol * 0)
        else:
            continue
        mixed = any(g.op in ("exp", "log") and not g.free.isdisjoint(root.free) for g in generators(polynomial))
        cost = min(place, 1) + 2 * mixed + bool(polynomial.free and not root.free)
        yield cost, (ring.term(side), ring.term(whole - side)), degree


def exp_sides(polynomial: Term) -> Iterator[tuple[int, Sides, None]]:
    """Ways to put the terms with one exponential factor on one side, so that logs remove it."""
    groups: dict[Factors, list[Term]] = {}
    for coefficient, factors in monomials(polynomial):
        key = tuple((f, k) for f, k in factors if f.free and (f.args[0] if f.op == "pow" else f).op == "exp")
        groups.setdefault(key, []).append(multiplied(coefficient, factors))
    alone = [group for key, group in groups.items() if key and (len(group) == 1 or len(groups) == 2)]
    for group in alone[:1] if len(groups) == 2 else alone if len(groups) > 2 else ():
        side = expanded(total(group))
        yield 2 * (len(groups) > 2), (side, expanded(polynomial - side)), None


def by_powers(context: Context, claim: Term) -> Steps:
    for cost, pair, degree in root_sides(claim.args[1]):
        yield Later(cost, _compared(context, claim, pair, degree))


def by_logs(context: Context, claim: Term) -> Steps:
    for cost, pair, degree in exp_sides(claim.args[1]):
        yield Later(cost, _compared(context, claim, pair, degree))


@attempt
def _compared(context: Context, claim: Term, pair: Sides, degree: int | None) -> Steps:
    """The polynomial is the sum of the pair. Compare their powers, or their logs if there is no degree."""
    for large, other in (pair, pair[::-1]):
        if not context.plausible(large >= 0):
            continue
        small = expanded(-other)
        if context.plausible(other >= 0):
            strict = claim.op == "lt" and context.plausible(large > 0)
            needs = [sign(large, strict), sign(other, claim.op == "lt" and not strict)]
            yield Step(("Neither part is negative.",), here(context, *needs), partial(follows, claim))
        elif degree is not None and context.plausible(powers := make(claim.op, small**degree, large**degree)):
            verb = "Square" if degree == 2 else f"Raise to the power {degree}"
            reason = (verb, "both sides of", make(claim.op, small, large), ".")
            build = partial(_from_powers, claim, degree, small, large)
            yield Step(reason, here(context, large >= 0, powers), build)
        elif degree is None and context.plausible(small > 0):
            build = partial(_from_logs, claim, small, large)
            goals = here(context, large > 0, make(claim.op, log(small), log(large)))
            yield Step(("Take logs in", make(claim.op, small, large), "."), goals, build)
        else:
            yield Later(2, cases(context, claim, [small <= 0, small > 0]))
        return
    yield Later(2, cases(context, claim, [pair[0] >= 0, pair[0] < 0]))


def _from_powers(claim: Term, degree: int, small: Term, large: Term, sign: Theorem, powers: Theorem) -> Theorem:
    return follows(claim, detach(detach(basics.compared_powers(degree, claim.op)(small, large), sign), powers))


def _from_logs(claim: Term, small: Term, large: Term, positive: Theorem, logs: Theorem) -> Theorem:
    law = part(detach(basics.log_increasing(large, small), positive), int(claim.op == "le"))
    return follows(claim, rules.logic(make(claim.op, small, large), law, logs))


def by_exp(context: Context, claim: Term) -> Steps:
    """Remove logs whose coefficients are in rational proportion, by taking exp."""
    polynomial = claim.args[1]
    logs = [g for g in generators(polynomial) if g.op == "log" and g.free]
    if not logs or any(max(coefficients(polynomial, g)) > 1 for g in logs):
        return
    weights = [coefficients(polynomial, g)[1] for g in logs]
    ring = ring_of(polynomial)
    ratios = [ring.quotient(weight / weights[0]) for weight in weights]
    if not all(top.is_constant() and bottom.is_constant() for top, bottom in ratios):
        return
    if (size := size_of(context, weights[0])) is None:
        return
    rest = expanded(polynomial - total([w * g for w, g in zip(weights, logs, strict=True)]))
    quotient = polynomial / size

    def build(positive: Theorem, raised: Theorem) -> Theorem:
        law = part(basics.exp_increasing(quotient, 0), int(claim.op == "le"))
        return times_divisor(claim, rules.logic(make(claim.op, 0, quotient), law, raised), positive)

    goals = here(context, size > 0, make(claim.op, exp(0), exp(quotient)))
    algebraic = not (rest / size).free or all(p.is_constant() for p in ring.quotient(rest / size))
    exponents = {node.args[0] for g in logs for node in parts(g) if node.op == "exp"}
    new = {multiplied(1, factors) for _, factors in monomials(rest) if any(f.free for f, _ in factors)}
    cost = 0 if rest is ZERO else 1 if algebraic or (not size.free and new <= exponents) else 3
    yield Later(cost, [Step(("Take exp.",), goals, build)])


def by_slope_sign(context: Context, claim: Term) -> Steps:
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
