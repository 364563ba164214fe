"""Cantelli's inequality: a one-sided tail bound from the variance alone."""

from sympy import Eq, Min, sqrt

from proofs.definitions.symbols import L, a, b, c, s
from proofs.theory.chances import any_law, indicator_value
from qvi_engine.kernel.signature import MODEL
from qvi_engine.statements.notation import variable
from qvi_engine.statements.operators import all_of, expected, indicator, row_chance
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.lemma import lemma
from qvi_engine.tactics.proof import Proof

centred = variable("Y", on=MODEL)


@lemma(
    "a parabola above a tail",
    lambda: Statement([a > 0, s > 0], [(a**2 + s) ** 2 * (1 - indicator(c <= a)) <= (a * c + s) ** 2]),
)
def _parabola(proof: Proof) -> object:
    goal, height = proof.statement.then[0], (a**2 + s) ** 2
    with proof.suppose(c <= a) as inside:
        first = proof.step(goal, height * indicator_value(c <= a, True), proof.step((a * c + s) ** 2 >= 0))
    with proof.suppose(c > a) as beyond:
        never = proof.apply(proof.axiom("indicator", c <= a)[1], beyond)
        second = proof.step(goal, height * never, proof.step(a * (c - a) * (a * c + a**2 + 2 * s) >= 0))
    return proof.cases(goal, (inside, first), (beyond, second))


@lemma(
    "Cantelli's inequality",
    lambda: Statement(
        [s > 0, L > 0, Eq(expected(any_law, centred), 0), Eq(expected(any_law, centred**2), s)],
        [row_chance(any_law, centred <= sqrt(2 * s * L)) >= 1 - 1 / (1 + 2 * L)],
    ),
)
def cantelli(proof: Proof) -> object:
    radius = sqrt(2 * s * L)
    fails, width = 1 - row_chance(any_law, centred <= radius), radius**2 + s
    averaged = proof.use(_parabola, at={a: radius, c: centred}).averaged(any_law)
    moments = proof.step(
        width**2 * fails <= s * width, averaged, radius * s * proof.given[2], radius**2 * proof.given[3]
    )
    once = proof.step(width * fails <= s, 1 / width * moments)
    squared = proof.step(s * (1 + 2 * L) * fails <= s, once, fails * proof.step(Eq(radius**2, 2 * s * L)))
    return 1 / (s * (1 + 2 * L)) * squared


@lemma("a minimum is below its arguments", lambda: Statement([], [Min(a, b) <= a, Min(a, b) <= b]))
def min_below(proof: Proof) -> object:
    goal, branches = all_of(*proof.statement.then), []
    for case, largest in zip((a >= b, a < b), proof.axiom("maximum", a, b), strict=True):
        with proof.suppose(case) as supposed:
            branches.append((supposed, proof.step(goal, proof.axiom("minimum", a, b), proof.apply(largest))))
    return proof.cases(goal, *branches)
