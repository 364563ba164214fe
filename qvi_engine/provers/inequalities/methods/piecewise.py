"""Absolute values, maxima, minima, floors, ceilings and integers."""

from functools import partial
from math import ceil, floor

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import Term, eq, integer, num
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.shapes import PIECEWISE, constant, parts, replaced
from qvi_engine.provers.inequalities.laws.equations import Lazy, applied, follows
from qvi_engine.provers.inequalities.methods.common import cases, here, renaming
from qvi_engine.provers.inequalities.search.bounds import Bound
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reduction, Reductions
from qvi_engine.provers.inequalities.search.entering import defining
from qvi_engine.provers.inequalities.search.scope import Scope
from qvi_engine.provers.logic import axiom, by_cases, detach, flipped
from qvi_engine.provers.signs import linear


def occurrences(context: Context, claim: Term, symbols: tuple[str, ...]) -> list[Term]:
    """Those of the claim first, and inner ones first."""
    return [node for term in (claim, *context.relations) for node in parts(term) if node.op in symbols and node.free]


def by_branches(context: Context, claim: Term) -> Reductions:
    found = occurrences(context, claim, PIECEWISE)
    for atom in reversed([atom for atom in found if atom in parts(claim)]):
        options = laws.branches(atom)
        claims = [replaced(claim, {atom: value}) for value, _ in options]
        if all(map(context.plausible, claims)):
            reason = ("It holds for both values of", atom, ".")
            yield Reduction(reason, here(context, *claims), partial(_from_branches, claim, atom))
            break
    atom = found[0]
    margin = laws.branches(atom)[0][1]
    conditions = [margin >= 0, margin < 0]

    def resolved(place: int, scope: Scope) -> Scope:
        proof = partial(laws.branch_value, atom, place, assume(conditions[place]))
        return scope.then(defining(scope.context, atom, laws.branches(atom)[place][0], proof))

    yield from cases(context, claim, conditions, adjust=resolved)


def _from_branches(claim: Term, atom: Term, *theorems: Theorem) -> Theorem:
    margin = laws.branches(atom)[0][1]
    options = []
    for place, condition in enumerate((margin >= 0, margin < 0)):
        value = flipped(laws.branch_value(atom, place, assume(condition)))
        options.append((condition, detach(applied(lambda x: replaced(claim, {atom: x}), value), theorems[place])))
    return by_cases(claim, options)


def by_naming_integer(context: Context, claim: Term) -> Reductions:
    for atom in occurrences(context, claim, ("floor", "ceiling"))[:1]:
        name, inner = context.new_variable("k", claim), atom.args[0]
        brackets = [name <= inner, inner < name + 1] if atom.op == "floor" else [inner <= name, name < inner + 1]
        known = partial(lambda a, goal: rules.logic(goal, axiom(a.op, *a.args), axiom("reflexive", a)), atom)
        yield from renaming(context, claim, {name: atom}, [integer(name), *brackets], {atom: name}, known)


def by_integer_values(context: Context, claim: Term) -> Reductions:
    """Round an integer's bounds, or take its least or greatest value as a case."""
    names = [fact.args[0] for fact in context.facts if fact.op == "integer"]
    bounds = [bound for name in names for bound in context.range(name)]
    for bound in bounds:
        if bound.strict or bound.value.data.denominator > 1:
            value = num(floor(bound.value.data) + 1 if bound.side > 0 else ceil(bound.value.data) - 1)
            tighter = bound._replace(value=value)
            scope = context.here.knowing(tighter.claim(), partial(_beyond, bound, value - bound.side, bound.theorem))
            if scope.context is not context:
                yield Reduction((bound.term, "is an integer, so", tighter.claim(), "."), [(scope, claim)], lambda t: t)
                return
    for bound in bounds:
        further = bound._replace(value=num(bound.value.data + bound.side)).claim()

        def exhaustive(bound: Bound = bound, further: Term = further) -> Theorem:
            strict = bound.claim(True)
            step = rules.discharge(strict, follows(further, _beyond(bound, bound.value, partial(assume, strict))))
            return rules.logic(
                eq(bound.term, bound.value) | further,
                step,
                bound.theorem(),
                axiom("trichotomy", bound.term, bound.value),
            )

        yield Later(
            1 if bound.side > 0 else 2, cases(context, claim, [eq(bound.term, bound.value), further], exhaustive)
        )
    for name in names:
        for bound in context.bounds(name):
            if bound.strict and bound.value.free and (whole := context.show(integer(bound.value), 0)) is not None:
                tighter = bound._replace(value=bound.value + bound.side)
                proof = partial(
                    lambda b, w, goal: follows(goal, laws.stepped(b.theorem(), w.theorem(), assume(integer(b.term)))),
                    bound,
                    whole,
                    tighter.claim(),
                )
                scope = context.here.knowing(tighter.claim(), proof)
                if scope.context is not context:
                    reason = (name, "is an integer, so", tighter.claim(), ".")
                    yield Later(1, [Reduction(reason, [(scope, claim)], lambda t: t)])


def _beyond(bound: Bound, passed: Term, known: Lazy) -> Theorem:
    """An integer that is strictly past a whole number is at least 1 past it."""
    edge = bound._replace(value=num(constant(passed) or 0))
    step = laws.stepped(follows(edge.claim(True), known()), assume(integer(bound.term)))
    return follows(edge._replace(value=num(edge.value.data + bound.side)).claim(), step)


def by_integer_gap(context: Context, claim: Term) -> Reductions:
    value = claim.args[1]
    if claim.op != "le" or not all(integer(x) in context.facts for x in value.free):
        return
    if (order := linear(num(-1) < value, map(assume, context.relations))) is not None:
        reason = ("This is an integer, and the assumptions put it above -1.",)
        yield Reduction(reason, here(context, integer(value)), lambda whole: follows(claim, laws.stepped(order, whole)))
