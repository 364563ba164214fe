"""Factoring, and the methods that end a proof at once."""

from fractions import Fraction
from functools import partial

from qvi_engine.kernel import rules
from qvi_engine.kernel.intervals import EVERYTHING, MAX_DIGITS, Interval, Intervals
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import Term, eq, num
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.ring import expanded, monomials
from qvi_engine.provers.inequalities.formulas.shapes import denominators, is_atom, multiplied, parts, variables
from qvi_engine.provers.inequalities.laws.equations import follows, weakened
from qvi_engine.provers.inequalities.methods.common import attempt, cases, here, sign
from qvi_engine.provers.inequalities.search.bounds import Bound
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reduction, Reductions
from qvi_engine.provers.inequalities.search.entering import sign_of_factors
from qvi_engine.provers.logic import axiom, detach, gap_term, part, product

DIGITS = 30


def assumed(context: Context, claim: Term) -> Reductions:
    yield Reduction((), [], partial(assume, claim))


def by_factors(context: Context, claim: Term) -> Reductions:
    strict = claim.op == "lt"
    rewrite, coefficient, factors = context.simplifier.factored(gap_term(claim))
    if not coefficient and not strict:
        yield Reduction((), [], lambda: follows(claim, rewrite.theorem()), factored=rewrite.end)
    if context.knots and sum(count % 2 for factor, count in factors if factor.free) > 1:
        yield from _by_joint_sign(context, claim)
    if mixed := [factor for factor, count in factors if count % 2 and not context.plausible(factor >= 0)]:
        yield from cases(context, claim, [mixed[0] >= 0, mixed[0] < 0])
        trichotomy = partial(axiom, "trichotomy", mixed[0], 0)
        yield Later(1, cases(context, claim, [mixed[0] > 0, eq(mixed[0], 0), mixed[0] < 0], trichotomy))
    if mixed or coefficient <= 0:
        return
    needs: dict[Term, Term] = {}
    for factor, count in factors:
        if count % 2:
            needs[factor] = sign(factor, strict or count < 0)
            context.solver.divisors.setdefault(factor, multiplied(1, [(f, -k) for f, k in factors if k < 0]))
        elif strict or count < 0:
            needs[factor] = ~eq(factor, 0)

    def build(*theorems: Theorem) -> Theorem:
        known = dict(zip(needs, theorems, strict=True))
        whole = laws.product_sign(sign(rewrite.end, strict), coefficient, [(f, k, known.get(f)) for f, k in factors])
        return weakened(claim, whole) if rewrite.lazy is None else follows(claim, whole, rewrite.theorem())

    yield Reduction((), here(context, *needs.values()), build, factored=rewrite.end)


@attempt
def _by_joint_sign(context: Context, claim: Term) -> Reductions:
    """Factors that have no sign of their own may have one together, by a fact."""
    strict = claim.op == "lt"
    rewrite, scale, signed, rest = context.simplifier.grouped(gap_term(claim), 0, strictly=True)

    def build(known: Theorem) -> Theorem:
        return follows(claim, product(sign_of_factors(context, scale, signed, True), known), rewrite.theorem())

    for fact in (sign(rest, strict), rest > 0):
        if fact in context.facts:
            yield Reduction((), here(context, fact), build)
    for fact in (eq(0, rest), eq(0, expanded(-rest))):
        if fact in context.facts and not strict:
            yield Reduction((), here(context, fact), lambda zero: build(follows(rest >= 0, zero)))


def ranges(context: Context, term: Term) -> list[Bound]:
    return [bound for variable in variables(term) for bound in context.range(variable)]


def enclosure(context: Context, term: Term, digits: int = DIGITS) -> Interval:
    intervals = Intervals(digits)
    known: dict[Term, Interval] = {}
    for bound in ranges(context, term):
        low, high = known.get(bound.term, EVERYTHING)
        ends = intervals.number(bound.value.data)
        known[bound.term] = (ends[0], high) if bound.side > 0 else (low, ends[1])
    return intervals.enclose(term, known)


def by_intervals(context: Context, claim: Term) -> Reductions:
    difference = claim.args[1] - claim.args[0]
    for digits in (DIGITS,) if claim.free or not context.plausible(difference > 0) else (DIGITS, 120, 400, MAX_DIGITS):
        least = enclosure(context, difference, digits)[0]
        if least > 0 or (least == 0 and claim.op == "le"):
            bounds = ranges(context, difference)
            build = partial(lambda d, known: rules.enclose(claim, d, *(b.theorem() for b in known)), digits, bounds)
            yield Reduction(("By interval arithmetic.",), [], build)
            return


def by_shape(context: Context, claim: Term) -> Reductions:
    """The sign of one atom."""
    atom = claim.args[1]
    if atom.op == "exp":
        yield Reduction((), [], lambda: weakened(claim, part(axiom("exp_tangent", *atom.args), 0)))
    elif atom.op == "abs" and claim.op == "le":
        yield Reduction((), [], lambda: follows(claim, laws.branch_bound(atom, 0), laws.branch_bound(atom, 1)))
    elif atom.op == "pow":
        base, exponent = atom.args
        yield Reduction(
            (), here(context, base > 0), lambda t: weakened(claim, detach(basics.power_positive(base, exponent), t))
        )
        if claim.op == "le":
            yield Reduction(
                (), here(context, base >= 0, exponent > 0), lambda *t: detach(laws.power_sign(base, exponent), *t)
            )
    if claim.op == "lt" and any(~eq(p, 0) in context.facts for p in (atom, expanded(-atom))):
        yield Reduction(
            (), here(context, atom >= 0, ~eq(atom, 0)), lambda *t: rules.logic(claim, *t, laws.zero_or_positive(atom))
        )


def by_terms_alone(context: Context, claim: Term) -> Reductions:
    terms = monomials(claim.args[1])
    signed = [multiplied(1 if c > 0 else -1, factors) for c, factors in terms]
    if len(terms) > 1 and all(context.plausible(monomial >= 0) for monomial in signed):
        for strict in [m for m in signed if context.plausible(m > 0)][-2:] if claim.op == "lt" else [None]:
            needs = here(context, *(sign(monomial, monomial is strict) for monomial in signed))
            yield Reduction(("No term is negative.",), needs, partial(_added, claim, [abs(c) for c, _ in terms]))


def _added(claim: Term, weights: list[Fraction], *theorems: Theorem) -> Theorem:
    return rules.combine(claim, tuple((num(w), (t,)) for w, t in zip(weights, theorems, strict=True)), ())


def by_sign_of_divisor(context: Context, claim: Term) -> Reductions:
    """A root or a log of a quotient splits once the sign of the divisor is known."""
    inside = (node.args[0] for node in parts(claim) if node.op in ("pow", "log") and is_atom(node))
    for divisor in (divisor for term in inside for divisor in denominators(term)):
        if not context.seeming_sign(divisor):
            yield from cases(context, claim, [divisor >= 0, divisor < 0])
            return
