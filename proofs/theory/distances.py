"""The l1 distance between two transition models, and how far it lets their means differ."""

from proofs.theory.vocabulary import *
from proofs.theory.scalars import within_abs

y = variable("y", kind=STATE)
P_prime = variable("P_prime", "P'", kind=law(STATE), on=PAIR, means="another transition model")


@shorthand(r"#1(#2 \mid z)", means="the probability of the next state $#2$", parameters=lambda: (P, y))
def mass(model: Expr, state: Expr) -> Expr:
    return mean(model, indicator(Eq(state, x)))


@shorthand(r"\lVert #1 - #2 \rVert_1", parameters=lambda: (P, P_prime))
def l1_distance(model: Expr, other: Expr) -> Expr:
    """At the current pair."""
    return total_over(y, Abs(mass(model, y) - mass(other, y)))


@lemma("A mean is a sum over the states", routine=True)
def mean_as_sum(proof: Proof) -> Facts:
    """Write $V$ as a combination of the indicators of the states."""
    proof.show(Eq(P(V), total_over(y, mass(P, y) * at(V, y))))
    term = indicator(Eq(y, x)) * at(V, y)
    combination = proof.axiom("single_term", function_of(x, V), x)
    return combination.averaged(P), proof.axiom("mean_of_total", P, function_of(x, function_of(y, term)))


@lemma("Hölder's inequality for two models")
def means_differ_little(proof: Proof) -> Facts:
    """Both rows have mass one, so $V$ may be measured from the middle of its range."""
    bounded = proof.assume(within(V, a, b))
    proof.show(
        within(difference(P, P_prime, V), -(b - a) / 2 * l1_distance(P, P_prime), (b - a) / 2 * l1_distance(P, P_prime))
    )

    gap = mass(P, y) - mass(P_prime, y)
    centred = V - (a + b) / 2
    term = gap * at(centred, y)
    as_sum = proof.step(
        Eq(difference(P, P_prime, V), total_over(y, term)),
        [proof.use(mean_as_sum, at={P: model, V: centred}) for model in (P, P_prime)],
        why="We have",
    )
    signs = proof.use(within_abs, at={a: gap})
    proof.note(bounded.at(y))
    above, below = proof.step(
        within(term, -(b - a) / 2 * Abs(gap), (b - a) / 2 * Abs(gap)),
        (at(V, y) - a) * signs,
        (b - at(V, y)) * signs,
        why="and each term obeys",
    )
    return proof.say("Sum over the states.", as_sum, above.summed_over(y), below.summed_over(y))
