"""Methods that apply one increasing function to both sides: a power, log or exp."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term, exp, log, make
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities.formulas.ring import (
    coefficients,
    expanded,
    generators,
    monomials,
    ring_of,
)
from qvi_engine.provers.inequalities.formulas.shapes import ZERO, Factors, multiplied, parts, total
from qvi_engine.provers.inequalities.laws.equations import follows
from qvi_engine.provers.inequalities.methods.common import attempt, cases, here, sign, size_of, times_divisor
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reduction, Reductions
from qvi_engine.provers.logic import detach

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
        cost = min(place, 1)
        if mixed:
            cost += 2
        if polynomial.free and not root.free:
            cost += 1
        yield cost, (ring.term(side), ring.term(whole - side)), degree


def exp_sides(polynomial: Term) -> Iterator[tuple[int, Sides, None]]:
    """Ways to put the terms with one exponential factor on one side, so that logs remove it."""
    groups: dict[Factors, list[Term]] = {}
    for coefficient, factors in monomials(polynomial):
        key = tuple((f, k) for f, k in factors if f.free and (f.args[0] if f.op == "pow" else f).op == "exp")
        groups.setdefault(key, []).append(multiplied(coefficient, factors))
    alone = [group for key, group in groups.items() if key and (len(group) == 1 or len(groups) == 2)]
    if len(groups) < 2:
        return
    for group in alone[:1] if len(groups) == 2 else alone:
        side = expanded(total(group))
        yield 0 if len(groups) == 2 else 2, (side, expanded(polynomial - side)), None


def by_powers(context: Context, claim: Term) -> Reductions:
    for cost, pair, degree in root_sides(claim.args[1]):
        yield Later(cost, _compared(context, claim, pair, degree))


def by_logs(context: Context, claim: Term) -> Reductions:
    for cost, pair, degree in exp_sides(claim.args[1]):
        yield Later(cost, _compared(context, claim, pair, degree))


@attempt
def _compared(context: Context, claim: Term, pair: Sides, degree: int | None) -> Reductions:
    """The polynomial is the sum of the pair. Compare their powers, or their logs if there is no degree."""
    for large, other in (pair, pair[::-1]):
        if not context.plausible(large >= 0):
            continue
        small = expanded(-other)
        if context.plausible(other >= 0):
            strict = claim.op == "lt" and context.plausible(large > 0)
            needs = [sign(large, strict), sign(other, claim.op == "lt" and not strict)]
            yield Reduction(("Neither part is negative.",), here(context, *needs), partial(follows, claim))
        elif degree is not None and context.plausible(powers := make(claim.op, small**degree, large**degree)):
            verb = "Square" if degree == 2 else f"Raise to the power {degree}"
            reason = (verb, "both sides of", make(claim.op, small, large), ".")
            build = partial(_from_powers, claim, degree, small, large)
            yield Reduction(reason, here(context, large >= 0, powers), build)
        elif degree is None and context.plausible(small > 0):
            build = partial(_from_logs, claim, small, large)
            goals = here(context, large > 0, make(claim.op, log(small), log(large)))
            yield Reduction(("Take logs in", make(claim.op, small, large), "."), goals, build)
        else:
            yield Later(2, cases(context, claim, [small <= 0, small > 0]))
        return
    yield Later(2, cases(context, claim, [pair[0] >= 0, pair[0] < 0]))


def _from_powers(claim: Term, degree: int, small: Term, large: Term, sign: Theorem, powers: Theorem) -> Theorem:
    return follows(claim, detach(detach(basics.compared_powers(degree, claim.op)(small, large), sign), powers))


def _from_logs(claim: Term, small: Term, large: Term, positive: Theorem, logs: Theorem) -> Theorem:
    order = make(claim.op, small, large)
    return follows(claim, rules.logic(order, basics.log_increasing(large, small), positive, logs))


def by_exp(context: Context, claim: Term) -> Reductions:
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
        law = basics.exp_increasing(quotient, 0)
        return times_divisor(claim, rules.logic(make(claim.op, 0, quotient), law, raised), positive)

    goals = here(context, size > 0, make(claim.op, exp(0), exp(quotient)))
    algebraic = not (rest / size).free or all(p.is_constant() for p in ring.quotient(rest / size))
    exponents = {node.args[0] for g in logs for node in parts(g) if node.op == "exp"}
    new = {multiplied(1, factors) for _, factors in monomials(rest) if any(f.free for f, _ in factors)}
    cost = 0 if rest is ZERO else 1 if algebraic or (not size.free and new <= exponents) else 3
    yield Later(cost, [Reduction(("Take exp.",), goals, build)])


def by_any_power(context: Context, claim: Term) -> Reductions:
    """The first way to remove a root, at no cost."""
    for _, pair, degree in islice(root_sides(claim.args[1]), 1):
        yield from _compared(context, claim, pair, degree)
