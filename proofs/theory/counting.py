"""Counting the pairs at which a condition holds."""

from proofs.theory.vocabulary import *
from proofs.theory.dynamic import peak

i = variable("i", kind=PAIR)
i_prime = variable("i_prime", "i'", kind=PAIR)
marked = variable("marked", "E", kind=PROP, on=PAIR)
excluded = variable("excluded", "C", kind=PROP)


def only_term(proof: Proof, value: Expr, pair: Expr) -> Fact:
    """The sum over z of 1{z = pair} value is the value at that pair."""
    return proof.axiom("single_term", function_of(z, value), pair)


def _first_marked(proof: Proof) -> tuple[Expr, Fact]:
    """A pair, with the fact that it is marked if any is."""
    first = argmax(indicator(marked))
    with proof.suppose(marked, here=True), proof.suppose(negation(at(marked, first))):
        values = indicator_value(marked, holds=True), indicator_value(at(marked, first), holds=False)
        never = proof.absurd(values, peak(proof, indicator(marked)))
    return first, proof.cases(implies(marked, at(marked, first)), never)


@lemma("Of disjoint events, at most one occurs", routine=True)
def at_most_one(proof: Proof) -> Facts:
    """At most one term of the sum is not zero, and none is if $C$ holds."""
    exclusive = proof.assume(implies(marked, negation(excluded)))
    unique = proof.assume(implies(marked, for_all(i_prime, implies(at(marked, i_prime), Eq(z, i_prime)))))
    room = 1 - indicator(excluded)
    proof.show(total(indicator(marked)) <= room)

    first, found = _first_marked(proof)
    term = indicator(marked) <= indicator(Eq(z, first)) * room
    each = proof.step(term, found, exclusive, unique.of(first), by=by_indicators)
    return each.summed_over(z), only_term(proof, room, first)


@lemma("A positive count is at least one", routine=True)
def at_least_one(proof: Proof) -> Facts:
    """Some pair is counted, and no term of the sum is negative."""
    positive = proof.assume(total(indicator(marked)) > 0)
    proof.show(total(indicator(marked)) >= 1)

    first, found = _first_marked(proof)
    with proof.suppose(at(marked, first)):
        one_term = proof.apply(
            proof.axiom("summand", function_of(z, indicator(marked)), first), indicator_range(marked)
        )
        some = proof.step(proof.goal, one_term, indicator_value(at(marked, first), holds=True))
    with proof.suppose(negation(at(marked, first))) as unmarked:
        each = proof.step(indicator(marked) <= 0, found, unmarked, by=by_indicators)
        none = proof.absurd(each.summed_over(z), positive)
    return proof.cases(proof.goal, some, none)
