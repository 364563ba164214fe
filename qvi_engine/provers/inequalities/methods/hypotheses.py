"""Methods that work on the facts: solve them, split them, simplify them or forget them."""

from functools import partial

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import Term, eq, log, make, num
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.ring import coefficients, expanded, factorisation, generators, is_linear
from qvi_engine.provers.inequalities.formulas.shapes import (
    ZERO,
    is_atom,
    is_polynomial_in,
    parts,
    root_exponent,
    variables,
)
from qvi_engine.provers.inequalities.formulas.solving import solutions
from qvi_engine.provers.inequalities.laws.equations import follows
from qvi_engine.provers.inequalities.methods.common import attempt, cases
from qvi_engine.provers.inequalities.methods.sides import Sides, exp_sides, root_sides
from qvi_engine.provers.inequalities.numerics.balls import Valuation
from qvi_engine.provers.inequalities.numerics.charts import Span
from qvi_engine.provers.inequalities.numerics.rounding import recognised
from qvi_engine.provers.inequalities.numerics.zeros import zeros_along
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Demonstration, Later, Reduction, Reductions
from qvi_engine.provers.inequalities.search.simplify import WANTED
from qvi_engine.provers.logic import axiom, negation


def at_boundary(context: Context, claim: Term, term: Term) -> Reductions:
    """Take the case where a term that is not negative is 0 apart."""
    yield from cases(
        context,
        claim,
        [term > 0, eq(term, 0)],
        partial(laws.zero_or_positive, term),
        lambda _, scope: scope.without([term >= 0]).refreshed(f for f in scope.context.relations if open_powers(f)),
        [term >= 0],
    )


def open_powers(term: Term) -> list[Term]:
    return [node for node in parts(term) if node.op == "pow" and is_atom(node) and root_exponent(node) is None]


def by_zero_base(context: Context, claim: Term) -> Reductions:
    """A real power whose base may be 0 becomes an exp once that case is apart."""
    for node in [node for term in (claim, *context.relations) for node in open_powers(term)][:1]:
        base, exponent = node.args
        if base is not ZERO:
            yield from at_boundary(context, claim, base)
        else:
            yield from at_boundary(context, claim, exponent)


def by_boundary(context: Context, claim: Term) -> Reductions:
    bases = {node.args[0] for node in parts(claim) if node.op == "pow" and is_atom(node)}
    for fact in context.relations:
        if fact.op == "le" and (fact.args[1] in bases or fact.args[1].op == "var"):
            yield from at_boundary(context, claim, fact.args[1])


def _unsolved(context: Context, fact: Term, variable: Term) -> bool:
    return all(bound.source is not fact for bound in context.bounds(variable))


def by_solving_fact(context: Context, claim: Term) -> Reductions:
    """Turn a fact that is not linear in a variable into a bound on it, or split it into its factors."""
    for fact in context.relations:
        factors = [factor for factor, _ in factorisation(fact.args[1])[1] if factor.free]
        if len(factors) > 1:
            first = factors[0]
            conditions = [first < 0, eq(first, 0), first > 0]
            stale = partial(lambda f, _, scope: scope.refreshed([f]), fact)
            yield from cases(context, claim, conditions, partial(axiom, "trichotomy", first, 0), stale)
            continue
        for variable in variables(fact):
            if is_polynomial_in(fact.args[1], variable) and not _unsolved(context, fact, variable) and fact.op != "eq":
                continue
            zeros = [z for z in solutions(fact.args[1], variable) if all(s[z].is_finite() for s in context.samples)]
            if not zeros and len(fact.free) == 1:
                zeros = _rational_zeros(fact.args[1])
            cost = 0 if len(fact.free) == 1 else 2 if variable in claim.free else 3
            yield Later(cost, _solved(context, claim, fact, variable, zeros))


@attempt
def _solved(context: Context, claim: Term, fact: Term, variable: Term, zeros: list[Term]) -> Reductions:
    order = "lt" if fact.op == "lt" else "le"
    bounds = [make(order, *pair) for zero in zeros for pair in ((zero, variable), (variable, zero))]
    rest = context.without([fact])
    bounds = [bound for bound in bounds if context.plausible(bound) and _adds_to(rest, bound)]
    if not bounds:
        for zero in zeros[:1] if len(zeros) > 1 else ():
            middle = (zero + zeros[1]) / 2
            if not context.seeming_sign(variable - middle):
                yield Later(1, cases(context, claim, [variable <= middle, variable > middle]))
        return
    goals = [(context.here.assuming(*bounds).without([fact]), claim)]
    goals += [(context.here.assuming(negation(bound)).without([fact]), negation(fact)) for bound in bounds]

    def build(main: Theorem, *outside: Theorem) -> Theorem:
        for bound in bounds:
            main = rules.discharge(bound, main)
        excluded = [rules.discharge(negation(bound), t) for bound, t in zip(bounds, outside, strict=True)]
        return rules.logic(claim, main, assume(fact), *excluded)

    yield Reduction(("Solve", fact, "for", variable, "."), goals, build)


def _adds_to(context: Context, bound: Term) -> bool:
    """Samples need not reach a constant as large as exp(1000), so they do not settle a bound on one variable."""
    return not context.plausible(bound) or (len(bound.free) == 1 and context.show(bound, 0) is None)


def _rational_zeros(polynomial: Term) -> list[Term]:
    (variable,) = polynomial.free
    zeros = zeros_along(lambda x: Valuation({variable: x})[polynomial], Span().at)
    return [num(zero) for zero in map(recognised, zeros) if zero is not None]


def by_forgetting(context: Context, claim: Term) -> Reductions:
    """Drop the awkward facts that the claim does not seem to need. One that the others imply may be their domain."""
    smaller = context
    for fact in reversed(context.knots):
        rest = smaller.without([fact])
        narrowed = rest.restricted(claim.free).context
        if narrowed.samples and narrowed.plausible(claim) and not (rest.knots and rest.plausible(fact)):
            smaller = rest
    if smaller is not context:
        yield Reduction((), [(smaller.here, claim)], lambda theorem: theorem)


def by_half_equation(context: Context, claim: Term) -> Reductions:
    """Keep only one direction of an equation that cannot be solved."""
    for fact in (fact for fact in context.relations if fact.op == "eq"):
        for half in (fact.args[1] >= 0, fact.args[1] <= 0):
            scope = context.here.without([fact]).knowing(half, partial(follows, half, assume(fact)))
            yield Reduction(("Use only", half, "."), [(scope, claim)], lambda theorem: theorem)


def by_contraposition(context: Context, claim: Term) -> Reductions:
    for fact in reversed(context.relations):
        if len(fact.free) > 1 and any(_unsolved(context, fact, x) for x in variables(fact)):
            yield from _contrapositive(context, claim, fact)


def by_self_bounding(context: Context, claim: Term) -> Reductions:
    """The claim bounds a variable, which a fact has on both sides. Past that bound the fact fails."""
    for x in variables(claim):
        if is_linear(claim.args[1], x) and not coefficients(claim.args[1], x)[1].free:
            knots = [fact for fact in context.knots if x in fact.free and not is_polynomial_in(fact.args[1], x)]
            if len(knots) == 1 and knots[0].op != "eq" and x in generators(knots[0].args[1]):
                yield from _contrapositive(context, claim, knots[0])


@attempt
def _contrapositive(context: Context, claim: Term, fact: Term) -> Reductions:
    def build(failure: Theorem) -> Theorem:
        return rules.logic(claim, rules.discharge(negation(claim), failure), assume(fact))

    scope = context.here.without([fact]).assuming(negation(claim))
    scope = scope.refreshed(knot for knot in scope.context.knots if knot in context.knots)
    yield Reduction(("Suppose otherwise; then", fact, "fails."), [(scope, negation(fact))], build)


def by_raising_fact(context: Context, claim: Term) -> Reductions:
    """Raise both sides of a fact to a power, or take their logs."""
    for fact in context.knots:
        options = [*root_sides(fact.args[1]), *exp_sides(fact.args[1])] if fact.op != "eq" else []
        for cost, pair, degree in options[:1]:
            solved = any(bound.source is fact for x in variables(fact) for bound in context.bounds(x))
            if degree is not None and not any(map(root_exponent, parts(claim))) and len(claim.free) > 1:
                solved = False  # the bound would bring the root into the claim
            yield Later(cost + 2 if solved else cost, _raised(context, claim, fact, pair, degree))


def _raised(context: Context, claim: Term, fact: Term, pair: Sides, degree: int | None) -> Reductions:
    for large, other in (pair, pair[::-1]):
        small = expanded(-other)
        if not context.plausible(large >= 0) or context.plausible(other >= 0):
            continue
        if (sign := context.show(small >= 0 if degree else small > 0, WANTED)) is None:
            conditions = [small <= 0, small > 0]
            yield Later(
                1, cases(context, claim, conditions, adjust=lambda i, scope: scope if i else scope.without([fact]))
            )
            return
        raised = make(fact.op, *(log(side) if degree is None else side**degree for side in (small, large)))

        def proof(
            small: Term = small, large: Term = large, sign: Demonstration = sign, raised: Term = raised
        ) -> Theorem:
            order = follows(
                make(fact.op, small, large), assume(fact), context.simplifier.equal(large - small, fact.args[1])
            )
            if degree is None:
                return basics.logs_ordered(sign.theorem(), order)
            contrary = basics.compared_powers(degree, "le" if fact.op == "lt" else "lt")(large, small)
            return rules.logic(raised, contrary, sign.theorem(), order)

        yield Reduction(
            (fact, "gives", raised, "."), [(context.here.knowing(raised, proof).without([fact]), claim)], lambda t: t
        )
        return


def by_nonzero_coefficient(context: Context, claim: Term) -> Reductions:
    """A fact is linear in a variable, and would bound it if the coefficient could not be 0: take that case apart."""
    for fact in context.knots:
        for variable in variables(claim) if len(fact.free) <= 3 else ():
            if fact.op == "eq" or not is_linear(fact.args[1], variable) or not _unsolved(context, fact, variable):
                continue
            for factor, _ in factorisation(coefficients(fact.args[1], variable)[1])[1]:
                if len(factor.free) > 1:
                    continue
                size = factor if context.seeming_sign(factor) > 0 else expanded(-factor)
                if context.plausible(size >= 0) and not context.without([fact]).plausible(size > 0):
                    yield from at_boundary(context, claim, size)
                    return
