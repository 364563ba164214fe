"""Claims that are not inequalities: and, or, equations, integers, and false."""

from functools import partial
from math import floor

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import FALSE, Term, eq, integer
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.ring import expanded
from qvi_engine.provers.inequalities.formulas.shapes import ZERO
from qvi_engine.provers.inequalities.laws.equations import applied, follows
from qvi_engine.provers.inequalities.methods.common import attempt, cases, here
from qvi_engine.provers.inequalities.numerics.balls import Valuation, middle
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reduction, Reductions
from qvi_engine.provers.logic import axiom, by_contradiction, detach, flipped, gap_term, negation
from qvi_engine.provers.signs import linear


def conjunction(context: Context, claim: Term) -> Reductions:
    yield Reduction((), here(context, *claim.args), partial(rules.logic, claim))


def disjunction(context: Context, claim: Term) -> Reductions:
    for option in claim.args:
        yield Reduction((), here(context, option), partial(rules.logic, claim))
    first = claim.args[0]
    while first.op == "or":
        first = first.args[0]
    if first.op in ("le", "lt") and context.seeming_sign(gap_term(first)) >= 0 and not context.plausible(first):
        yield from cases(context, claim, [first, negation(first)])


def equation(context: Context, claim: Term) -> Reductions:
    left, right = claim.args
    yield from _identical(context, claim)
    yield Reduction(
        ("Each side is at most the other.",),
        here(context, left <= right, right <= left),
        lambda *sides: rules.logic(claim, axiom("trichotomy", left, right), *sides),
    )


@attempt
def _identical(context: Context, claim: Term) -> Reductions:
    rewrite, coefficient, _ = context.simplifier.factored(gap_term(claim))
    if not coefficient:
        yield Reduction(("The two sides simplify to the same.",), [], lambda: follows(claim, rewrite.theorem()))


def inequation(context: Context, claim: Term) -> Reductions:
    left, right = claim.args[0].args
    gap = left if right is ZERO else right - left

    def from_nonzero(nonzero: Theorem) -> Theorem:
        zero = follows(nonzero.conclusion.args[0], assume(claim.args[0]))
        return by_contradiction(claim, rules.logic(FALSE, nonzero, zero))

    for order in (right < left, left < right):
        yield Reduction(
            (), here(context, order), lambda strict: rules.logic(claim, axiom("trichotomy", left, right), strict)
        )
    rewrite, coefficient, factors = context.simplifier.factored(gap)
    if not coefficient:
        return
    if len(factors) == 1 and factors[0] == (left, 1) and right is ZERO:
        if (known := ~eq(expanded(-left), 0)) in context.facts:
            yield Reduction((), here(context, known), from_nonzero)
    else:

        def from_factors(*nonzero: Theorem) -> Theorem:
            pieces = [(factor, 2 * count, known) for (factor, count), known in zip(factors, nonzero, strict=True)]
            square = laws.product_sign(rewrite.end**2 > 0, coefficient**2, pieces)
            zero = follows(eq(rewrite.end, 0), assume(claim.args[0]), rewrite.theorem())
            return by_contradiction(claim, follows(FALSE, square, applied(lambda x: x**2, zero)))

        yield Reduction((), here(context, *(~eq(factor, 0) for factor, _ in factors)), from_factors)
        return
    yield Later(1, _supposing_otherwise(context, claim))


def _supposing_otherwise(context: Context, claim: Term) -> Reductions:
    scope = context.here.assuming(negation(claim))
    if not scope.context.samples:
        yield Reduction(("Suppose otherwise.",), [(scope, FALSE)], partial(by_contradiction, claim))


def whole(context: Context, claim: Term) -> Reductions:
    value = claim.args[0]
    if value.op == "num":
        if value.data.denominator == 1:
            yield Reduction((), [], partial(axiom, "whole_number", value))
        return
    if value.op in ("floor", "ceiling"):
        yield Reduction((), [], lambda: rules.logic(claim, axiom(value.op, *value.args)))
    if value.op in ("add", "sub", "mul", "neg"):
        pair = (ZERO, *value.args)[-2:]

        def closed(*known: Theorem) -> Theorem:
            result = integer(pair[0] - pair[1]) if value.op == "neg" else claim
            return rules.restate(claim, rules.logic(result, axiom("integer_ring", *pair), *known))

        yield Reduction((), here(context, *map(integer, pair)), closed)
    rewrite = context.simplifier.factored(value).rewrite
    if rewrite.end is not value:
        yield Reduction(
            (), here(context, integer(rewrite.end)), lambda t: detach(applied(integer, flipped(rewrite.theorem())), t)
        )


def fractional(context: Context, claim: Term) -> Reductions:
    value = claim.args[0].args[0]
    if not value.free:
        below = floor(middle(Valuation()[value]))
        yield Reduction((), here(context, value > below, value < below + 1), partial(laws.not_integer, value, below))


def from_contradiction(context: Context, claim: Term) -> Reductions:
    yield Reduction((), here(context, FALSE), partial(rules.logic, claim))


def contradiction(context: Context, claim: Term) -> Reductions:
    """Show that the other facts contradict one of them."""
    if (clash := linear(FALSE, map(assume, context.relations))) is not None:
        yield Reduction(("The assumptions, added up, contradict each other.",), [], lambda: clash)
    facts = [fact for fact in reversed(context.facts) if fact in context.relations or fact.op == "not"]
    needed = [fact for fact in facts if context.without([fact]).samples]
    for fact in needed:
        reason = ("The other assumptions contradict", fact, ".")
        goals = [(context.here.without([fact]), negation(fact))]
        yield Later(
            0 if fact is needed[0] else 1, [Reduction(reason, goals, partial(rules.logic, FALSE, assume(fact)))]
        )
    for fact in facts[:3] if not needed else ():
        yield Later(
            0 if fact is facts[0] else 1, [Reduction((), [(context.here.without([fact]), FALSE)], lambda clash: clash)]
        )
