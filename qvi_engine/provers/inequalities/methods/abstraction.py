"""Forget what a subterm is made of, so that a high power of it need not be multiplied out."""

from functools import partial
from itertools import islice
from math import comb

from qvi_engine.kernel.polynomials import whole_exponent
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import Term, eq, substitute
from qvi_engine.provers.inequalities.formulas.shapes import (
    ONE,
    ZERO,
    is_polynomial_in,
    parts,
    replaced,
    summands,
    variables,
)
from qvi_engine.provers.inequalities.formulas.solving import solutions
from qvi_engine.provers.inequalities.methods.common import here
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reduction, Reductions, listed
from qvi_engine.provers.inequalities.search.entering import defining
from qvi_engine.provers.logic import cut, instance

MAX_EXPANDED = 100  # monomials of a power that the other methods take on first


def unwieldy_bases(claim: Term) -> list[Term]:
    """The sums whose powers in the claim would have many terms."""
    found = []
    for node in parts(claim):
        if node.op == "pow" and node.args[0].free and (count := whole_exponent(node.args[1])):
            width = len(summands(node.args[0]))
            if width > 1 and (comb(abs(count) + width - 1, width - 1) > MAX_EXPANDED or abs(count) > 24):
                found.append(node.args[0])
    return list(dict.fromkeys(found))


def by_naming_bases(context: Context, claim: Term) -> Reductions:
    """Keep of each base only how it compares with 0, 1, the other bases and the variables."""
    values: dict[Term, Term] = {}
    for base in unwieldy_bases(claim):
        values[context.new_variable("u", claim, *values)] = base
    general = replaced(claim, {base: name for name, base in values.items()})
    others = [ZERO, ONE, *(x for x in variables(general) if x not in values)]
    orders: list[Term] = []
    for name in values:
        for other in others:
            options = (other < name, other <= name, name < other, name <= other)
            orders += islice((order for order in options if context.plausible(substitute(order, values))), 1)
        others.append(name)

    def build(main: Theorem, *proofs: Theorem) -> Theorem:
        return cut(instance(main, dict(values)), *proofs)

    reason = ("Put", *listed(map(eq, values, values.values()), "and"), ".")
    sides = here(context, *(substitute(order, values) for order in orders))
    yield Reduction(reason, [(context.here.assuming(*orders), general), *sides], build)
    for name, base in values.items() if len(values) == 1 else ():
        for x in variables(base):
            if is_polynomial_in(base, x) and len(inverses := solutions(base - name, x)) == 1:
                yield Later(1, _solved_for(context, claim, general, name, base, x, inverses[0]))


def _solved_for(
    context: Context, claim: Term, general: Term, name: Term, base: Term, x: Term, inverse: Term
) -> Reductions:
    """Make the base a variable in place of x."""
    if len(base.free) > 1:
        return
    scope = defining(context, x, inverse, partial(assume, eq(x, inverse)))

    def build(main: Theorem, same: Theorem) -> Theorem:
        return cut(instance(main, {name: base}), same)

    goals = [(scope, general), *here(context, eq(x, substitute(inverse, {name: base})))]
    yield Reduction(("Put", eq(name, base), "."), goals, build)
