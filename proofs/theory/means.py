"""Jensen's inequality for the square, and what follows for variances."""

from sympy import Eq, sqrt

from proofs.definitions.symbols import P, V, W, a, b, c, within
from proofs.theory.scalars import square
from qvi_engine.statements.operators import deviation, variance
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.lemma import lemma
from qvi_engine.tactics.proof import Proof


@lemma("Jensen's inequality", lambda: Statement([], [P(V) ** 2 <= P(V**2)]))
def jensen(proof: Proof) -> object:
    return square(proof, V - P(V)).averaged(P)


@lemma("Jensen's inequality for the root", lambda: Statement([V >= 0], [P(sqrt(V)) <= sqrt(P(V))]))
def jensen_root(proof: Proof) -> object:
    squared = proof.step(Eq(sqrt(V) ** 2, V)).averaged(P)
    return proof.step(P(sqrt(V)) <= sqrt(P(V)), proof.use(jensen, at={V: sqrt(V)}), squared, by=proof.by_squares)


@lemma("a variable in an interval", lambda: Statement([within(V, a, b)], [variance(P, V) <= (b - a) ** 2 / 4]))
def variance_bound(proof: Proof) -> object:
    return proof.step((V - a) * (b - V) >= 0).averaged(P), square(proof, P(V) - (a + b) / 2)


@lemma(
    "a small shift changes the deviation little",
    lambda: Statement([within(V - W, -c, c)], [deviation(P, V) <= deviation(P, W) + c]),
)
def deviation_shift(proof: Proof) -> object:
    centred, s = W - P(W), deviation(P, W)
    proof.note(proof.step(c >= 0, proof.given))
    # With u = |W - PW|, (V - PW)^2 <= (u + c)^2, and Pu <= s by Jensen's inequality.
    u = sqrt(centred**2)
    proof.note(proof.step(side <= u, by=proof.by_squares) for side in (centred, -centred))
    factors = proof.step((u + c - (V - P(W))) * (u + c + (V - P(W))) >= 0)
    pointwise = proof.step((V - P(W)) ** 2 <= centred**2 + 2 * c * u + c**2, factors)
    average = proof.use(jensen_root, at={V: (W - b) ** 2}).where({b: P(W)})
    facts = pointwise.averaged(P), c * average, square(proof, P(V) - P(W))
    return proof.step(deviation(P, V) <= s + c, facts, by=proof.by_squares)
