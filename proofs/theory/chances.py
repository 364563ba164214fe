"""Probabilities of events under any law of the empirical model: the union bound, and widening an event."""

from proofs.theory.vocabulary import *

any_law = variable("mu", r"\mu", kind=law(MODEL))
any_event = variable("A", kind=PROP, on=[PAIR, MODEL])
_sample = variable("P_hat", r"\widehat{P}", kind=MODEL)  # the empirical model as a whole


@lemma("The union bound", routine=True)
def union_bound(proof: Proof) -> Facts:
    """If the event fails at some pair, the number of pairs at which it fails is at least one. Take means."""
    each = proof.assume(row_chance(any_law, any_event) >= 1 - d)
    proof.show(chance(any_law, any_event) >= 1 - N * d)

    failure = 1 - indicator(any_event)
    always = everywhere(any_event)
    counted = 1 - total(failure) <= indicator(always)
    one_term = proof.apply(proof.axiom("summand", function_of(z, failure), z), indicator_range(any_event))
    with proof.suppose(total(failure) < 1) as few:
        with proof.suppose(negation(any_event), here=True):
            never = proof.absurd(one_term, few, indicator_value(any_event, holds=False))
        holds = proof.step(always, proof.cases(any_event, never))
        sure = proof.apply(proof.axiom("indicator", always)[0], holds)
        none_fails = proof.step(counted, sure, one_term, indicator_range(any_event))
    with proof.suppose(total(failure) >= 1) as many:
        some_fails = proof.step(counted, many, indicator_range(always))
    pointwise = proof.cases(counted, none_fails, some_fails, why="For every sample,")

    exchange = proof.axiom("mean_of_total", any_law, function_of(_sample, function_of(z, failure)))
    bounded = proof.step(total(row_chance(any_law, any_event) - 1 + d) >= 0, each)
    return proof.say(
        "In the mean, each term of the sum is at most $d$.", pointwise.averaged(any_law), exchange, bounded
    )


def at_every_pair(proof: Proof, law: Expr, event: Expr, failure: Expr, *facts: Facts) -> Fact:
    """P(event at every pair) >= 1 - N failure, from facts that bound its chance at one pair."""
    return proof.use(union_bound, facts, at={any_law: law, any_event: event, d: failure})


def widened(proof: Proof, law: Expr, value: Expr, bound: Expr, larger: Expr, *facts: Facts) -> Fact:
    """P(value <= bound) <= P(value <= larger), from facts that compare the bounds."""
    with proof.suppose(value <= bound) as event:
        wider = proof.step(value <= larger, event, facts)
    return likely(proof, law, value <= larger, wider, event)
