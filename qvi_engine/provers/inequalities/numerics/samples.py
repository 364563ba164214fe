"""Fixed points of a region, by which false subgoals are discarded."""

from collections.abc import Sequence
from functools import partial
from math import inf, isinf
from random import Random

from flint import arb

from qvi_engine.kernel.terms import Term
from qvi_engine.provers.inequalities.formulas.shapes import variables
from qvi_engine.provers.inequalities.numerics.balls import Valuation
from qvi_engine.provers.inequalities.numerics.charts import Chart, Span, coordinate
from qvi_engine.provers.limits import remembered

SAMPLES = 44

_MODERATE, _EXTREME = (0.5, 1.2), (0.02, 1.0, 2.5, 5.0, 12.0)


class SamplePoint(Valuation):
    """A point of a region. A variable that the region leaves free gets a value when it is first needed."""

    def __init__(self, seed: int, moderate: bool, definitions: dict[Term, Term]) -> None:
        self.seed, self.definitions = seed, definitions
        self.moderate = moderate  # not so extreme that rounding could fake a tie

    def defining(self, definitions: dict[Term, Term]) -> "SamplePoint":
        copy = SamplePoint(self.seed, self.moderate, definitions)
        copy.update((node, value) for node, value in self.items() if node.op == "var" and node not in definitions)
        return copy

    def unassigned(self, variable: Term) -> arb:
        if variable in self.definitions:
            return self[self.definitions[variable]]
        return _free_value(self.seed, variable, self.moderate)


@remembered
def _free_value(seed: int, variable: Term, moderate: bool) -> arb:
    random = Random(f"{seed} {variable.data}")
    return (
        arb(0)
        if seed == 0 or random.random() < 0.1
        else Span().at(random.gauss(0, random.choice(_MODERATE if moderate else _EXTREME)))
    )


def linked(claims: Sequence[Term], variables: frozenset[Term]) -> list[Term]:
    """The claims that are tied to the variables, directly or through other claims."""
    while more := [c.free for c in claims if not variables.isdisjoint(c.free) and not c.free <= variables]:
        variables = variables.union(*more)
    return [claim for claim in claims if not variables.isdisjoint(claim.free)]


def samples_of(claims: Sequence[Term]) -> list[SamplePoint]:
    """Points that satisfy the claims, always the same ones. Unrelated claims are sampled apart."""
    blocks = [_draw(block) for block in dict.fromkeys(tuple(linked(claims, c.free) or [c]) for c in claims)]
    if not all(map(any, blocks)):
        return []
    found = []
    for seed in range(SAMPLES):
        place, kind = divmod(seed, 2)
        pools = [block[kind] or block[1 - kind] for block in blocks]
        if pools and all(place >= len(block[kind]) for block in blocks):
            continue
        chosen = [pool[place % len(pool)] for pool in pools]
        found.append(SamplePoint(seed, not kind and all(piece.moderate for piece in chosen), {}))
        for piece in chosen:
            found[-1].update(piece)
    return found


@remembered
def _draw(claims: tuple[Term, ...]) -> tuple[list[SamplePoint], list[SamplePoint]]:
    """Moderate points, and extreme ones."""
    random = Random(repr(claims))
    names = list(dict.fromkeys(variable for claim in claims for variable in variables(claim)))
    charts = [Chart(claims, names, random) for _ in range(2 if len(names) < 2 else 4)]
    found: list[SamplePoint] = []
    for attempt in range(7 * SAMPLES):
        chart = random.choice(charts)
        chart.branch = random.randrange(6)
        point = SamplePoint(attempt, attempt % 2 == 0, {})
        if chart.walk(partial(_drawn_from, random, attempt), point):
            found.append(point)
            charts.append(chart)
        if len(found) == SAMPLES or (not found and attempt > 3 * SAMPLES):
            break
    return [point for point in found if point.moderate], [point for point in found if not point.moderate]


def _drawn_from(random: Random, attempt: int, _: int, span: Span) -> arb:
    """The attempts take turns: a corner, a point where only the facts that tie variables are tight, and any point."""
    moderate = attempt % 2 == 0
    scales = _MODERATE if moderate else _EXTREME
    z = coordinate(random, scales)
    if attempt < 4:
        z = -inf if attempt < 2 else inf
    elif attempt % 6 < 2:
        z = random.choice((-inf, -inf, inf, z))
    elif attempt % 12 in (2, 3, 8):
        tied = [
            side
            for side, end in zip((-1, 1), span, strict=True)
            if end and end.formula is not None and end.formula.free
        ]
        z = random.gauss(0, random.choice(scales))
        if tied and random.random() < 0.8:
            side = random.choice(tied)
            z = side * (6 if span.end(side * inf) is None else inf)
    if moderate and isinf(z) and span.end(z) is None:
        z = 0.0 if attempt < 4 or random.random() < 0.3 else random.gauss(0, 1)
    return span.at(z)
