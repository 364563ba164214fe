"""Minkowski's inequality for standard deviations, and how a reward's spread builds up step by step."""

from proofs.theory.vocabulary import *
from proofs.theory.means import jensen_root
from proofs.theory.scalars import square

U = variable("U", on=STATE)


@lemma(
    "from two variances and a covariance to the deviation of a sum",
    lambda: Statement(
        [a >= 0, b >= 0, c >= 0, s >= 0, (a * b - d**2) * (a + b + 2 * d) >= 0, s <= a + 2 * c * d + c**2 * b],
        [sqrt(s) <= sqrt(a) + c * sqrt(b)],
    ),
)
def _discriminant(proof: Proof) -> Facts:
    goal = d <= sqrt(a) * sqrt(b)
    with proof.suppose(d > 0):
        first = proof.step(goal, 1 / (a + b + 2 * d) * proof.hypotheses[4], by=by_squares)
    with proof.suppose(d <= 0) as negative:
        second = proof.step(goal, negative)
    covariance = proof.cases(goal, first, second)
    return proof.step(proof.statement.then[0], c * covariance, proof.hypotheses[5], by=by_squares)


@lemma(
    "Minkowski's inequality",
    lambda: Statement([c >= 0, Eq(U, V + c * W)], [deviation(P, U) <= deviation(P, V) + c * deviation(P, W)]),
)
def minkowski(proof: Proof) -> Facts:
    first, second, both = variance(P, V), variance(P, W), P(V * W) - P(V) * P(W)
    form = square(proof, a * (V - P(V)) - b * (W - P(W))).averaged(P).where({a: second + both, b: first + both})
    parts = proof.hypotheses[1]
    means = (P(U) + P(V + c * W)) * parts.averaged(P), proof.step(Eq(U**2, (V + c * W) ** 2), (U + V + c * W) * parts)
    whole = proof.step(variance(P, U) <= first + 2 * c * both + c**2 * second, means[0], means[1].averaged(P))
    return proof.use(_discriminant, form, whole, at={a: first, b: second, d: both, s: variance(P, U)})


@shorthand(r"\varphi(#1)")
def coin_deviation(chance: Expr) -> Expr:
    return sqrt(chance * (1 - chance))


@lemma(
    "a coin's deviation is at most 1/2",
    lambda: Statement([within(a, 0, 1)], [within(coin_deviation(a), 0, Rational(1, 2))]),
)
def coin_deviation_range(proof: Proof) -> Facts:
    return proof.step(coin_deviation(a) <= Rational(1, 2), square(proof, 2 * a - 1), by=by_squares)


@lemma(
    "the Cauchy-Schwarz inequality in the plane",
    lambda: Statement([c >= 0, d >= 0, 1 + s**2 <= c**2, a**2 + b**2 <= d**2], [a + s * b <= c * d]),
)
def _in_the_plane(proof: Proof) -> Facts:
    facts = square(proof, s * a - b), d**2 * proof.hypotheses[2], (1 + s**2) * proof.hypotheses[3]
    return proof.step(a + s * b <= c * d, facts, by=by_squares)


@lemma(
    "one more step adds one more deviation",
    lambda: Statement(
        [t >= 0, within(V, 0, 1), Eq(f, P(V))],
        [deviation(P, V) + sqrt(t) * P(coin_deviation(V)) <= sqrt(t + 1) * coin_deviation(f)],
    ),
)
def deviation_builds_up(proof: Proof) -> Facts:
    later = sqrt(P(V * (1 - V)))
    proof.note(proof.step(within(f, 0, 1), proof.hypotheses[1].averaged(P), proof.hypotheses[2]))
    total = proof.step(deviation(P, V) ** 2 + later**2 <= coin_deviation(f) ** 2, (1 - f - P(V)) * proof.hypotheses[2])
    where = {a: deviation(P, V), b: later, s: sqrt(t), c: sqrt(t + 1), d: coin_deviation(f)}
    return sqrt(t) * proof.use(jensen_root, at={V: V * (1 - V)}), proof.use(_in_the_plane, total, at=where)
