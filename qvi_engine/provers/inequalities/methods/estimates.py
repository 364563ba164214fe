"""Bounds on atoms: tangents of log and exp, the branches of a maximum, the range of a floor, and constants."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term, eq, exp, log, num, sqrt
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.shapes import ONE, PIECEWISE, ZERO, in_order, parts
from qvi_engine.provers.inequalities.laws.equations import follows
from qvi_engine.provers.inequalities.methods.direct import enclosure
from qvi_engine.provers.inequalities.search.bounds import Bound
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.logic import axiom, conjuncts, detach, part, product


def estimates(context: Context, atom: Term, polynomial: Term) -> Iterator[Bound]:
    """Those that the facts give come first. Atoms of the polynomial and of the facts serve as points of tangency."""
    yield from context.best_bounds(atom)
    if atom.op == "var":
        return
    nearby = [node for term in (polynomial, *context.relations) for node in parts(term)]
    others = [node.args[0] for node in dict.fromkeys(nearby) if node.op == atom.op and node is not atom]
    if atom.op in ("floor", "ceiling"):
        yield from _rounding(atom)
    if atom.op in PIECEWISE:
        for place, (value, _) in enumerate(laws.branches(atom)):
            yield Bound(atom, value, -1 if atom.op == "min" else 1, False, partial(laws.branch_bound, atom, place))
    yield from _constants(context, atom)
    if atom.op == "log":
        for other in (ONE, *others):
            yield from log_tangents(context, atom, other)
    if atom.op == "exp":
        yield from _exp_tangents(context, atom, others)
    for other in others if atom.op in ("log", "exp") else ():
        yield from _comparisons(context, atom, other)


def _proved_by(bound: Bound, *facts: Theorem) -> Theorem:
    return follows(bound.claim(bound.strict), *conjuncts(*facts))


def _rounding(atom: Term) -> Iterator[Bound]:
    inner = atom.args[0]
    side = 1 if atom.op == "ceiling" else -1
    for value, direction, strict in ((inner, side, False), (inner + side, -side, True)):
        bound = Bound(atom, value, direction, strict, rules.assume)
        yield bound._replace(
            theorem=partial(lambda b: _proved_by(b, *(part(axiom(atom.op, inner), i) for i in (1, 2))), bound)
        )


def _constants(context: Context, atom: Term) -> Iterator[Bound]:
    for side, end in zip((1, -1), enclosure(context, atom), strict=True):
        values = [ZERO, ONE]
        if end.is_finite() and abs(end.adjusted()) < 400:
            values.append(num(Fraction(end)))
        bounds = [Bound(atom, value, side, False, lambda known: known) for value in dict.fromkeys(values)]
        if held := [bound for bound in bounds if context.plausible(bound.claim())]:
            best = max(held, key=lambda bound: bound.value.data * bound.side)
            strict = context.plausible(best.claim(True))
            yield best._replace(strict=strict, needs=(best.claim(strict),))


def log_tangents(context: Context, atom: Term, other: Term) -> Iterator[Bound]:
    inner = atom.args[0]
    for a, b, value, side in (
        (inner, other, log(other) + inner / other - 1, -1),
        (other, inner, log(other) + 1 - other / inner, 1),
    ):
        strict = context.seeming_sign(a - b) != 0 and context.plausible(~eq(a, b))
        needs = (a > 0, b > 0, ~eq(a, b)) if strict else (a > 0, b > 0)
        bound = Bound(atom, value, side, strict, rules.assume, needs)

        def proof(*known: Theorem, a: Term = a, b: Term = b, bound: Bound = bound) -> Theorem:
            law = detach(laws.log_below(a, b), *known[:2])
            return _proved_by(bound, detach(part(law, 1), known[2]) if bound.strict else part(law, 0))

        yield bound._replace(theorem=proof)


def _exp_tangents(context: Context, atom: Term, others: list[Term]) -> Iterator[Bound]:
    inner = atom.args[0]
    if context.seeming_sign(inner) and context.plausible(~eq(inner, 0)):
        yield Bound(
            atom, 1 + inner, 1, True, lambda t: detach(part(axiom("exp_tangent", inner), 2), t), (~eq(inner, 0),)
        )
    else:
        yield Bound(atom, 1 + inner, 1, False, lambda: part(axiom("exp_tangent", inner), 1))
    if context.plausible(inner < 1):
        yield Bound(atom, 1 / (1 - inner), -1, False, lambda t: detach(laws.exp_below(inner), t), (inner < 1,))
    for other in others:
        yield from exp_tangent_at(context, atom, other)


def exp_tangent_at(context: Context, atom: Term, centre: Term) -> Iterator[Bound]:
    step = atom.args[0] - centre
    value = exp(centre) * (1 + atom.args[0] - centre)

    def proof() -> Theorem:
        tangent = product(basics.exp_positive(centre), part(axiom("exp_tangent", step), 1))
        return follows(value <= atom, tangent, axiom("exp_sum", centre, step))

    yield Bound(atom, value, 1, False, proof)


def root_tangent_at(context: Context, atom: Term, centre: Term) -> Iterator[Bound]:
    inner = atom.args[0]
    bound = Bound(atom, (inner + centre) / (2 * sqrt(centre)), -1, False, rules.assume, (inner >= 0, centre > 0))
    yield bound._replace(theorem=lambda *known: detach(laws.root_below(inner, centre), *known))


def _comparisons(context: Context, atom: Term, other: Term) -> Iterator[Bound]:
    for side in (1, -1):
        a, b = in_order(other, atom.args[0], side)
        if context.plausible(a <= b):
            if atom.op == "log":
                yield Bound(atom, log(other), side, False, basics.logs_ordered, (a > 0, a <= b))
            else:
                yield Bound(atom, exp(other), side, False, basics.exps_ordered, (a <= b,))
