"""Move a variable or an atom to a bound, in the direction in which a derivative shows that the claim gets tighter."""

from qvi_engine.kernel.calculus import derivative, regular
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import TRUE, Term, eq, lam, make, substitute
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.ring import coefficients, factorisation, generators, is_linear, monomials
from qvi_engine.provers.inequalities.formulas.shapes import (
    ONE,
    PIECEWISE,
    ZERO,
    binary,
    multiplied,
    parts,
    replaced,
    variables,
)
from qvi_engine.provers.inequalities.formulas.solving import solutions
from qvi_engine.provers.inequalities.laws.equations import applied, follows, weakened
from qvi_engine.provers.inequalities.methods.common import attempt, cases, here, sign, size_of, times_divisor
from qvi_engine.provers.inequalities.methods.estimates import estimates
from qvi_engine.provers.inequalities.methods.polynomial import elimination_order
from qvi_engine.provers.inequalities.search.bounds import Bound
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reason, Reduction, Reductions
from qvi_engine.provers.logic import axiom, by_cases


def is_smooth(term: Term, variable: Term) -> bool:
    return not any(variable in node.free and node.op in (*PIECEWISE, "floor", "ceiling") for node in parts(term))


def divisors(context: Context, polynomial: Term, variable: Term) -> list[Term]:
    """Positive terms to divide by before differentiating, the most promising first."""
    moving = [g for g in reversed(generators(polynomial)) if variable in g.free]
    candidates = [list(coefficients(polynomial, g).values())[-1] for g in moving if g.op == "log"]
    candidates += [ONE, context.solver.divisors.get(polynomial, ONE)]
    candidates += [g ** max(coefficients(polynomial, g)) for g in moving if g.op == "exp"][:1]
    for side in (-1, 1):
        terms = [multiplied(c * side, factors) for c, factors in monomials(polynomial) if c * side > 0]
        if len(terms) == 1:
            candidates += terms
    own = {multiplied(1, [f for f in factors if variable in f[0].free]): None for _, factors in monomials(polynomial)}
    if len(own) <= 3:
        candidates += own
    found = []
    for candidate in candidates:
        factors = [
            (size_of(context, f), k) for f, k in factorisation(candidate)[1] if variable in f.free <= polynomial.free
        ]
        if all(factor is not None for factor, _ in factors):
            found.append(multiplied(1, [(f, k) for f, k in factors if f is not None]))
    return list(dict.fromkeys(found))


def divided(polynomial: Term, divisor: Term) -> Term:
    return polynomial if divisor is ONE else polynomial / divisor


def _subject(divisor: Term) -> Reason:
    return ("This",) if divisor is ONE else ("Divided by", divisor, ", this")


def by_derivative(context: Context, claim: Term) -> Reductions:
    polynomial = claim.args[1]
    for variable in elimination_order(context, polynomial):
        if is_linear(polynomial, variable) or not is_smooth(polynomial, variable):
            continue
        for bound in context.best_bounds(variable):
            forms = [d for d in divisors(context, polynomial, variable) if _can_slide(context, claim, d, bound)]
            for rank, divisor in enumerate(forms):
                yield Later(min(2 * rank, 3), _slide(context, claim, divisor, bound))


def _can_slide(context: Context, claim: Term, divisor: Term, bound: Bound) -> bool:
    function = divided(claim.args[1], divisor)
    if bound.term.op == "var" and context.seeming_sign(derivative(function, bound.term)) != bound.side:
        return False
    at_end = replaced(function, {bound.term: bound.value})
    return context.plausible(at_end >= 0) and context.plausible(at_end <= function)


def by_inner_bound(context: Context, claim: Term) -> Reductions:
    polynomial = claim.args[1]
    for atom in parts(polynomial):
        if atom.free and atom.op in ("log", "exp", "floor", "ceiling") and not is_linear(polynomial, atom):
            for bound in estimates(context, atom, polynomial):
                if _can_slide(context, claim, ONE, bound):
                    yield from _slide(context, claim, ONE, bound)


@attempt
def _slide(context: Context, claim: Term, divisor: Term, bound: Bound) -> Reductions:
    function = divided(claim.args[1], divisor)
    at_end = replaced(function, {bound.term: bound.value})
    steep = claim.op == "lt" and not context.plausible(at_end > 0)  # the strictness must come from the slope
    if steep and not context.plausible(bound.claim(True)):
        return
    point = context.new_variable(bound.term.data if bound.term.op == "var" else "t", claim, bound.value)
    moving = replaced(function if bound.side > 0 else -function, {bound.term: point})
    a, b = bound.claim().args
    inner = context.here.assuming(a < point, point < b)
    continuous = regular(moving, point, False)
    goals = [
        (context.here, sign(at_end, claim.op == "lt" and not steep)),
        (inner, sign(derivative(moving, point), steep)),
        (inner, regular(moving, point, True)),
        (context.here if continuous is TRUE else context.here.assuming(a <= point, point <= b), continuous),
        *here(context, divisor > 0, *([bound.claim(True)] if steep and not bound.strict else bound.needs)),
    ]

    def build(
        end: Theorem, slope: Theorem, smooth: Theorem, unbroken: Theorem, positive: Theorem, *known: Theorem
    ) -> Theorem:
        order = known[0] if steep and not bound.strict else weakened(bound.claim(steep), bound.theorem(*known))
        result = follows(make(claim.op, 0, function), end, laws.monotone(moving, point, order, unbroken, smooth, slope))
        return result if divisor is ONE else times_divisor(claim, result, positive)

    start = _subject(divisor)
    direction = "increases" if bound.side > 0 else "decreases"
    yield Reduction(
        (*start, f"{direction} with", bound.term, ", and", bound.claim(bound.strict), "."),
        goals,
        build,
        ("At that bound:", "Its slope:"),
    )


def by_turning_point(context: Context, claim: Term) -> Reductions:
    """Take cases at a point where the claim is tight, or where a derivative changes sign."""
    polynomial = claim.args[1]
    smooth = [
        x for x in elimination_order(context, polynomial) if is_smooth(polynomial, x) and not is_linear(polynomial, x)
    ]
    seen: set[Term] = set()

    def split(variable: Term, place: Term, extra_cost: int) -> Reductions:
        difference = variable - place
        if context.seeming_sign(difference) or not all(sample[difference].is_finite() for sample in context.samples):
            return
        if not any(context.is_zero(old - difference) or context.is_zero(old + difference) for old in seen):
            seen.add(difference)
            yield Later(extra_cost, cases(context, claim, [variable <= place, variable > place]))

    for variable in smooth:
        for place in (ZERO, ONE, *(x for x in variables(polynomial) if x is not variable)):
            if context.is_zero(substitute(polynomial, {variable: place})):
                yield from split(variable, place, 0)
    for variable in smooth:
        for rank, divisor in enumerate(divisors(context, polynomial, variable)):
            slope = derivative(divided(polynomial, divisor), variable)
            if context.seeming_sign(slope):
                continue
            for factor, count in factorisation(slope)[1]:
                for place in solutions(factor, variable) if count > 0 and count % 2 else ():
                    awkward = any(
                        node.op == "pow" and node.args[0].op in ("add", "sub") and node.args[0].free
                        for node in parts(place)
                    )
                    cost = min(len(polynomial.free) - 1, 1) + min(rank, 1)
                    yield from split(variable, place, cost + 2 if awkward else cost)


def by_concavity(context: Context, claim: Term) -> Reductions:
    """A concave function is least at an end."""
    polynomial = claim.args[1]
    for variable in variables(polynomial):
        bounds = context.best_bounds(variable)
        pairs = [(low, high) for low in bounds for high in bounds if low.side > high.side]
        if not pairs or not is_smooth(polynomial, variable) or is_linear(polynomial, variable):
            continue
        for divisor in divisors(context, polynomial, variable)[:3]:
            slope = derivative(divided(polynomial, divisor), variable)
            if not context.seeming_sign(slope) and context.seeming_sign(derivative(slope, variable)) < 0:
                for low, high in pairs:
                    yield from _between_ends(context, claim, divisor, low, high)


@attempt
def _between_ends(context: Context, claim: Term, divisor: Term, low: Bound, high: Bound) -> Reductions:
    """The slope at the variable has a sign, and keeps it all the way to one of the ends."""
    variable = low.term
    function = divided(claim.args[1], divisor)
    ends = [substitute(function, {variable: bound.value}) for bound in (low, high)]
    steep = claim.op == "lt" and not all(context.plausible(end > 0) for end in ends)
    if not all(context.plausible(end >= 0) for end in ends):
        return
    point = context.new_variable(variable.data, claim)
    moving = substitute(function, {variable: point})
    slope = binary(derivative(moving, point))
    inner = context.here.assuming(low.value < point, point < high.value)
    closed = context.here.assuming(low.value <= point, point <= high.value)
    strict_ends = [claim.op == "lt" and context.plausible(end > 0) for end in ends]
    if steep and not all(strict or bound.strict for strict, bound in zip(strict_ends, (low, high), strict=True)):
        return
    smooth = make("and", *(regular(f, point, d) for f, d in ((moving, True), (slope, True), (slope, False))))
    goals = [
        *here(context, *map(sign, ends, strict_ends)),
        (inner, sign(derivative(-slope, point), steep)),
        (inner, smooth),
        (closed, regular(moving, point, False)),
        (context.here, divisor > 0),
    ]

    def build(
        first: Theorem, last: Theorem, bending: Theorem, smooth: Theorem, unbroken: Theorem, positive: Theorem
    ) -> Theorem:
        inside = laws.concave(moving, slope, point, variable, (low.value, high.value), bending, smooth, unbroken)
        goal = make(claim.op, 0, function)
        least = [(case, follows(goal, assume(case), first, last)) for case in inside.conclusion.args]
        options = [(make("and", low.value < variable, variable < high.value), by_cases(goal, least, inside))]
        order = [low.theorem(), high.theorem()]
        for bound, end, known in zip((low, high), (first, last), order[:2], strict=True):
            at_end = assume(eq(variable, bound.value))
            options.append(
                (at_end.conclusion, follows(goal, applied(lam(variable, function), at_end), end, known, at_end))
            )
            order = [*order, axiom("trichotomy", variable, bound.value), weakened(bound.claim(), known)]
        result = by_cases(goal, options, *order)
        return result if divisor is ONE else times_divisor(claim, result, positive)

    start = _subject(divisor)
    yield Reduction(
        (*start, "is concave in", variable, ", so it is least at", low.value, "or at", high.value, "."),
        goals,
        build,
        ("At the first:", "At the second:", "Its curvature:"),
    )
