"""Bound a sum term by term, as it is written."""

from fractions import Fraction
from functools import partial
from itertools import permutations
from math import inf, isfinite
from random import Random

from qvi_engine.kernel.terms import Term, make, num
from qvi_engine.provers.inequalities.formulas.shapes import summands, total, variables
from qvi_engine.provers.inequalities.laws.equations import follows
from qvi_engine.provers.inequalities.methods.common import here
from qvi_engine.provers.inequalities.numerics.balls import Valuation
from qvi_engine.provers.inequalities.numerics.charts import Chart, coordinate
from qvi_engine.provers.inequalities.numerics.rounding import roundest, simplest
from qvi_engine.provers.inequalities.numerics.witnesses import descend
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Reduction, Reductions
from qvi_engine.provers.logic import gap_term

MAX_TERMS = 6


def _supremum(context: Context, term: Term) -> float:
    """An estimate."""
    random = Random(0)
    best = max((float(s[term]) for s in context.samples if s[term].is_finite()), default=inf)
    facts = [fact for fact in context.facts if fact.op != "eq" or fact in context.relations or fact.args[0].op == "var"]
    names = list(dict.fromkeys((*context.variables, *variables(term))))
    chart = Chart(facts, names, random)

    def negated(point: Valuation) -> float:
        return -float(point[term]) if point[term].rel_accuracy_bits() > 40 else inf

    starts = [[coordinate(random, (1.0, 4.0)) for _ in names] for _ in range(60)]
    for _, start in sorted((negated(point), z) for z in starts if chart.place(z, point := Valuation()))[:2]:
        best = max(best, -descend(chart, negated, start, 25, -1.01)[0])
    return best


def by_terms(context: Context, claim: Term) -> Reductions:
    pieces = summands(gap_term(claim))
    large: list[Term] = []
    small: list[Term] = []
    for sign, piece in pieces:
        if context.seeming_sign(piece) < 0:
            sign, piece = -sign, -piece
        (large if sign > 0 else small).append(piece)
    if not large or not 2 <= len(small) <= MAX_TERMS or len(large) > MAX_TERMS:
        return

    def step(reason: str, shares: list[Term], spare: list[Term]) -> Reductions:
        needs = [a <= b for a, b in zip(small, shares, strict=True)] + [piece >= 0 for piece in spare]
        if claim.op == "lt":
            strict = [i for i, need in enumerate(needs) if context.plausible(make("lt", *need.args))]
            if not strict:
                return
            needs[strict[-1]] = make("lt", *needs[strict[-1]].args)
        context.solver.stated.update(needs if claim in context.solver.stated else ())
        yield Reduction((reason,), here(context, *needs), partial(follows, claim))

    for chosen in permutations(range(len(large)), len(small)):
        if all(context.plausible(a <= large[i]) for a, i in zip(small, chosen, strict=True)):
            spare = [piece for i, piece in enumerate(large) if i not in chosen]
            yield from step("Compare term by term.", [large[i] for i in chosen], spare)
            return
    whole = total(large)
    if not context.plausible(whole >= 0):
        return
    ratios = [piece / whole for piece in small]
    if sum(max((float(s[r]) for s in context.samples if s[r].is_finite()), default=inf) for r in ratios) > 1 + 1e-9:
        return
    estimates = [_supremum(context, ratio) for ratio in ratios]
    if not all(map(isfinite, estimates)) or sum(estimates) > 1 + 1e-9:
        return
    room = Fraction(1 - sum(estimates)) / len(small)
    if room > 1e-4:
        shares = [roundest(Fraction(e) + room / 3, Fraction(e) + room) for e in estimates]
    else:
        shares = [simplest(Fraction(e - 1e-9), Fraction(e + 1e-4)) for e in estimates]
    if sum(shares) <= 1:
        yield from step(
            "Bound each term.", [num(share) * whole for share in shares], [whole] if sum(shares) < 1 else []
        )
