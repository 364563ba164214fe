"""Tail bounds for one row of the empirical model. The function V is fixed: it cannot depend on the sample."""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import exp_sum, exp_tangent, log_tangent

draws = define("draws", r"P^{\otimes n}", lambda: sampled(P, n))


def tail(given: list[Expr], event: Expr) -> Statement:
    return Statement([is_counting(n), L > 0, *given], [row_chance(draws, event) >= 1 - exp(-L)])


def consequence(proof: Proof, event: Expr, facts: Facts, supposed: Fact) -> Fact:
    return likely(proof, draws, event, facts, supposed, here=True)


def chernoff_event(value: Expr) -> Expr:
    return P_hat(value) <= log(P(exp(value))) + L / n


@lemma("the Chernoff bound", lambda: tail([], chernoff_event(V)))
def chernoff(proof: Proof) -> Facts:
    event, offset = chernoff_event(V), -n * log(P(exp(V))) - L
    goal = 1 - exp(n * P_hat(V) + offset) <= indicator(event)
    with proof.suppose(event, here=True):
        first = proof.step(goal, indicator_value(event, True))
    with proof.suppose(negation(event), here=True) as fails:
        above = proof.step(event.lhs > event.rhs, fails, by=by_logic)
        second = proof.step(goal, indicator_value(event, False), n * above, exp_tangent(proof, n * P_hat(V) + offset))
    markov = proof.cases(goal, first, second).averaged(draws)
    moment = proof.apply(proof.axiom("independent_draws", P.variable, n, z, V.variable))
    splits = exp_sum(proof, n * P_hat(V), offset).averaged(draws), exp_sum(proof, n * log(P(exp(V))), offset)
    return markov, exp(offset) * moment, splits


def hoeffding_event(value: Expr, width: Expr, level: Expr) -> Expr:
    return P_hat(value) - P(value) <= width * sqrt(level / (2 * n))


@lemma("Hoeffding's inequality", lambda: tail([within(V, a, a + b), b > 0], hoeffding_event(V, b, L)))
def hoeffding(proof: Proof) -> Facts:
    radius = sqrt(L / (2 * n))
    rate = 4 * radius / b
    scaled = V.binding(rate * V)[1]
    moment = proof.apply(
        proof.axiom("hoeffding_lemma", P, scaled, rate * a, rate * (a + b)), rate * proof.hypotheses[2]
    )
    with proof.suppose(chernoff_event(rate * V), here=True) as event:
        bound = proof.step(hoeffding_event(V, b, L), 1 / rate * event, 1 / rate * moment)
    return consequence(proof, hoeffding_event(V, b, L), bound, event), proof.use(chernoff, at={V: rate * V})


def bernstein_event(value: Expr, width: Expr, level: Expr) -> Expr:
    return P_hat(value) - P(value) <= sqrt(2 * variance(P, value) * level / n) + width * level / (3 * n)


@lemma("Bernstein's inequality", lambda: tail([within(V, a, a + b)], bernstein_event(V, b, L)))
def bernstein(proof: Proof) -> Facts:
    bounds = proof.hypotheses[2]
    return proof.apply(proof.axiom("bernstein", P.variable, n, z, V.variable, b, L), bounds, bounds.averaged(P))


@lemma("a positive function has a positive mean", lambda: Statement([], [P(exp(V)) > 0]))
def exp_mean_positive(proof: Proof) -> Facts:
    tangent = proof.step(
        exp(P(V)) * (1 + V - P(V)) <= exp(V), exp(P(V)) * exp_tangent(proof, V - P(V)), exp_sum(proof, P(V), V - P(V))
    )
    return tangent.averaged(P), proof.step(exp(P(V)) > 0)


@lemma(
    "the lower tail of a variable in $[0, 1]$",
    lambda: tail([within(V, 0, 1), theta > 0], P(V) * theta / (1 + theta) <= theta * P_hat(V) + L / n),
)
def lower_tail(proof: Proof) -> Facts:
    decay, event = exp(-theta * V), P(V) * theta / (1 + theta) <= theta * P_hat(V) + L / n
    inverse = exp_sum(proof, -theta * V, theta * V), proof.step(Eq(exp(0), 1))
    hyperbola = proof.step(decay * (1 + theta * V) <= 1, decay * exp_tangent(proof, theta * V), inverse)
    slack = proof.step(theta**2 * V * (1 - V) / (1 + theta) >= 0)
    chord = proof.step(
        decay <= 1 - V * theta / (1 + theta), 1 / (1 + theta * V) * hyperbola, 1 / (1 + theta * V) * slack
    )
    moment = log_tangent(proof, P(decay), proof.use(exp_mean_positive, at={V: -theta * V}))
    with proof.suppose(chernoff_event(-theta * V), here=True) as likely_event:
        bound = proof.step(event, likely_event, moment, chord.averaged(P))
    return consequence(proof, event, bound, likely_event), proof.use(chernoff, at={V: -theta * V})


def spread_event(value: Expr, width: Expr, level: Expr) -> Expr:
    return deviation(P, value) <= sqrt(P_hat((value - P(value)) ** 2)) + width * sqrt(level / n)


@lemma("the sample seldom hides the spread", lambda: tail([within(V, 0, b), b > 0], spread_event(V, b, L)))
def spread(proof: Proof) -> Facts:
    s, seen, margin = deviation(P, V), sqrt(P_hat((V - P(V)) ** 2)), b * sqrt(L / n)
    event, bounds = spread_event(V, b, L), proof.hypotheses[2]
    goal = row_chance(draws, event) >= 1 - exp(-L)
    with proof.suppose(s <= margin, here=True) as small:
        first = proof.step(goal, likely(proof, draws, event, proof.step(event, small), here=True))
    with proof.suppose(s > margin, here=True):
        rate, squared = margin / (s - margin), (V - P(V)) ** 2 / b**2
        proof.note(bounds.averaged(P))
        in_range = proof.step(squared <= 1, 1 / b**2 * proof.step((b - V + P(V)) * (b + V - P(V)) >= 0))
        tail_bound = proof.use(lower_tail, in_range, at={V: squared, theta: rate})
        with proof.suppose(P(squared) * rate / (1 + rate) <= rate * P_hat(squared) + L / n, here=True) as usual:
            roots = [
                proof.step(Eq(root**2, value))
                for root, value in ((s, variance(P, V)), (seen, b**2 * P_hat(squared)), (margin, b**2 * L / n))
            ]
            facts = b**2 * usual, rate / (1 + rate) * roots[0], rate * roots[1], roots[2]
            bound = proof.use(_root_gap, facts, at={a: s, b: margin, c: seen})
        second = proof.step(goal, tail_bound, consequence(proof, event, bound, usual))
    return proof.cases(goal, first, second)


@lemma(
    "the best rate in the lower tail",
    lambda: Statement(
        [b > 0, a > b, c >= 0, a**2 * (b / (a - b)) / (1 + b / (a - b)) <= b / (a - b) * c**2 + b**2], [a <= c + b]
    ),
)
def _root_gap(proof: Proof) -> Facts:
    return proof.step(a - b <= c, (a - b) / b * proof.hypotheses[3], by=by_squares)
