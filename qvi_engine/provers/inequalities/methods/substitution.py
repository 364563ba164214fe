"""Changes of variable, and cases on the order of variables."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice

from flint import arb

from qvi_engine.kernel.calculus import derivative
from qvi_engine.kernel.terms import Term, exp, log, make, num, substitute
from qvi_engine.provers.inequalities.formulas.ring import coefficients, factorisation, generators, monomials, ring_of
from qvi_engine.provers.inequalities.formulas.shapes import (
    ONE,
    Factors,
    is_atom,
    is_polynomial_in,
    multiplied,
    parts,
    replaced,
    total,
    variables,
)
from qvi_engine.provers.inequalities.formulas.solving import solutions
from qvi_engine.provers.inequalities.methods.common import cases, renaming
from qvi_engine.provers.inequalities.methods.hypotheses import at_boundary
from qvi_engine.provers.inequalities.methods.monotone import is_smooth
from qvi_engine.provers.inequalities.numerics.balls import Valuation
from qvi_engine.provers.inequalities.numerics.rounding import recognised
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reductions


def _signs(context: Context, name: Term, value: Term) -> list[Term]:
    options = (name > 0, name >= 0, name < 0, name <= 0)
    return [option for option in options if context.plausible(substitute(option, {name: value}))][:1]


def _dependence(rows: list[list[arb]]) -> Iterator[list[Fraction]]:
    """Small rational vectors that all rows are orthogonal to, by Gaussian elimination."""
    width = len(rows[0])
    pivots: dict[int, list[arb]] = {}
    for column in range(width):
        pivot = next((row for row in rows if not row[column].contains(0)), None)
        if pivot is None:
            vector = [recognised(-pivots[j][column]) if j in pivots else Fraction(j == column) for j in range(width)]
            if all(entry is not None and entry.denominator <= 12 and abs(entry) <= 12 for entry in vector):
                yield [entry for entry in vector if entry is not None]
            continue
        rows = [row for row in rows if row is not pivot]
        pivot = [entry / pivot[column] for entry in pivot]
        for row in (*rows, *pivots.values()):
            row[:] = [a - row[column] * b for a, b in zip(row, pivot, strict=True)]
        pivots[column] = pivot


def by_symmetry(context: Context, claim: Term) -> Reductions:
    """If scaling or shifting some variables together only scales the claim, one of them can be taken out."""
    polynomial = claim.args[1]
    names = [x for x in variables(polynomial) if is_smooth(polynomial, x)]
    slopes = [derivative(polynomial, x) for x in names]
    for scaling in (True, False) if len(names) > 1 else ():
        columns = [polynomial, *(slope * x if scaling else slope for slope, x in zip(slopes, names, strict=True))]
        rows = [[sample[column] for column in columns] for sample in context.samples]
        rows = [row for row in rows if all(entry.rel_accuracy_bits() > 150 for entry in row)][: len(columns) + 4]
        for vector in _dependence(rows) if len(rows) > len(columns) else ():
            weights = {x: weight for x, weight in zip(names, vector[1:], strict=True) if weight}
            units = [x for x in weights if not scaling or context.plausible(x > 0)]
            if len(weights) < 2:
                continue
            if not units:
                for x in [x for x in weights if context.plausible(x >= 0)][:1]:
                    yield from at_boundary(context, claim, x)
                continue
            unit = min(units, key=lambda x: (abs(weights[x]), -sum(x in fact.free for fact in context.facts)))
            values: dict[Term, Term] = {}
            definitions: dict[Term, Term] = {}
            hypotheses: list[Term] = []
            for x in [x for x in weights if x is not unit]:
                name, ratio = context.new_variable(x.data, claim, *values), num(weights[x] / weights[unit])
                measure = unit if ratio is ONE else unit**ratio if scaling else ratio * unit
                values[name], definitions[x] = (
                    (x / measure, name * measure) if scaling else (x - measure, name + measure)
                )
                hypotheses += _signs(context, name, values[name])
            yield from renaming(context, claim, values, hypotheses, definitions)
            return


def by_renaming(context: Context, claim: Term) -> Reductions:
    """Make a subterm the variable. That is cheap if another variable then drops out."""
    polynomial = claim.args[1]
    found = [node for node in parts(polynomial) if node.free and is_atom(node) and node.args]
    ring = ring_of(polynomial)
    single = len(polynomial.free) == 1
    candidates = {
        node.args[0]: (1 if node.op == "exp" else 3) for node in found if node.args[0].op != "var" and not single
    }
    candidates |= {g: 2 if g.args[0].op == "var" else 4 for g in generators(polynomial) if g.free and ring.order(g) > 1}
    candidates |= dict.fromkeys(_combined(polynomial), 1)
    for node in found:
        if node.op in ("exp", "log") and any(
            not any(x in g.free for g in generators(polynomial) if node not in parts(g)) for x in node.free
        ):
            candidates.setdefault(node, 0 if single and node.op == "log" and node.args[0].op == "var" else 2)
    for x in variables(polynomial) if found else ():
        if context.plausible(x > 0) and all(bound.side > 0 for bound in context.range(x)):
            candidates[1 / x] = 1 if single else 4
    steps = []
    for value, cost in candidates.items():
        value = -value if context.seeming_sign(value) < 0 else value
        name = context.new_variable("u", claim)
        for x in variables(value):
            for inverse in solutions(value - name, x):
                if context.is_zero(substitute(inverse, {name: value}) - x):
                    fewer = _drops_a_variable(context, substitute(polynomial, {x: inverse}), name, value)
                    simple = is_polynomial_in(value, x) or len(value.free) == 1
                    tangled = not simple and any(x in fact.free and len(fact.free) > 1 for fact in context.relations)
                    price = cost if simple else cost + 1
                    if fewer:
                        price = 2 if tangled else 0
                    steps.append((price, name, value, x, inverse))
                    break
    for cost, name, value, x, inverse in sorted(steps, key=lambda step: step[0])[:6]:
        yield Later(cost, _renamed(context, claim, name, value, x, inverse))


def _combined(polynomial: Term) -> Iterator[Term]:
    """The arguments that the exponentials, or the logs, would have if they were joined into one."""
    exponents: dict[Term, None] = {}
    for _, factors in monomials(polynomial):
        powers = [(f.args[0], f.args[1] * k) if f.op == "pow" else (f, num(k)) for f, k in factors if f.free]
        exponents[total([k * f.args[0] for f, k in powers if f.op == "exp"])] = None
    if len(exponents) > 1 and sum(g.op != "var" and bool(g.free) for g in generators(polynomial)) > 1:
        first, second, *_ = exponents
        if len((difference := first - second).free) > 1:
            yield difference
    logs = {g: coefficients(polynomial, g) for g in generators(polynomial) if g.op == "log" and g.free}
    groups: dict[Factors, list[tuple[Term, Fraction]]] = {}
    for atom, by_degree in logs.items():
        if 1 in by_degree:
            weight, factors = factorisation(by_degree[1])
            groups.setdefault(factors, []).append((atom.args[0], weight))
    for group in groups.values():
        scaled = [(base, weight / min(abs(w) for _, w in group)) for base, weight in group]
        if len(group) > 1 and all(k.denominator == 1 and abs(k) < 5 for _, k in scaled):
            yield multiplied(1, [(base, int(k)) for base, k in scaled])


def _renamed(context: Context, claim: Term, name: Term, value: Term, old: Term, inverse: Term) -> Reductions:
    hypotheses = _signs(context, name, value)
    for bound in context.best_bounds(old) if len(value.free) == 1 and is_atom(value) else ():
        end = substitute(value, {old: bound.value})
        options = (make("lt" if bound.strict else "le", *pair) for pair in ((end, name), (name, end)))
        hypotheses += [option for option in options if context.plausible(substitute(option, {name: value}))][:1]
    yield from renaming(context, claim, {name: value}, hypotheses, {old: inverse})


def _drops_a_variable(context: Context, changed: Term, name: Term, value: Term) -> bool:
    """Whether the polynomial, in the new variable, seems not to depend on one of the others."""
    original = substitute(changed, {name: value})
    ordinary = (s for s in context.samples[4:] if s[original].rel_accuracy_bits() > 100)
    starts = [{x: s[value if x is name else x] for x in changed.free} for s in islice(ordinary, 4)]

    def ignores(x: Term, start: dict[Term, arb]) -> bool:
        change = Valuation(start)[changed] - Valuation({**start, x: start[x] * (1 - arb(2) ** -40) + 1e-30})[changed]
        return not change.is_finite() or bool(change.contains(0))

    return bool(starts) and any(all(ignores(x, start) for start in starts) for x in changed.free - {name})


def by_ordering(context: Context, claim: Term) -> Reductions:
    """Take cases on the order of two variables, or the sign of one, if the claim is tight where all are equal."""
    polynomial, names = claim.args[1], variables(claim.args[1])
    if len(names) > 1 and context.is_zero(substitute(polynomial, dict.fromkeys(names, names[0]))):
        for x, y in combinations(names, 2):
            if not context.seeming_sign(x - y):
                plain = len(names) > 2 and all(g.op == "var" for g in generators(polynomial))
                yield Later(0 if plain else 2, cases(context, claim, [x <= y, x > y]))
                return
    for x in names:
        if not context.seeming_sign(x):
            yield Later(3, cases(context, claim, [x >= 0, x < 0]))
            return


def by_sole_atom(context: Context, claim: Term) -> Reductions:
    """If a variable occurs only in its log, and that inside a log, make the log the variable."""
    for x in variables(claim):
        name = context.new_variable("u", claim)
        is_tied = any(x in fact.free and len(fact.free) > 1 for fact in context.facts)
        if log(log(x)) in parts(claim) and x not in replaced(claim, {log(x): name}).free and not is_tied:
            yield from _renamed(context, claim, name, log(x), x, exp(name))
