"""Where an estimate misses. The lower bounds on cubes and on grids both count these events.

An estimate hits a loop if it is within epsilon of the loop's value. Take two models that differ at one loop only. An
estimate that is accurate for the first hits every other loop of the second, so if it misses there, that is its only
miss. And a run has at most one only miss, so the chances of these events add up to at most the chance of an error.
"""

from proofs.prelude import *
from proofs.arguments.chains import loop_value, rival, visits_nonnegative
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.theory.divergence import J, close

value_gap = variable("value_gap", r"\Delta", means="a gap between two values of a loop")
_other = variable("w", "z'", kind=PAIR, means="a pair")


@shorthand(r"v(#1)", means="the value of a loop that stays with probability #1", parameters=lambda: [p])
def worth(staying: Expr) -> Expr:
    return 1 / (1 - gamma * staying)


@shorthand(
    r"(#1, #2) \text{ is } #4\text{-close and } #3\text{-separated}",
    title="Close coins with distant values",
    parameters=lambda: [p_0, p_1, value_gap, J],
)
def apart(low: Expr, high: Expr, gap: Expr, bound: Expr) -> Expr:
    return all_of(close(low, high, bound), worth(high) - worth(low) > gap)


@shorthand(r"#2 \text{ is a hit on } #1", title="A hit", parameters=lambda: [stay, z])
def hit(staying: Expr, pair: Expr) -> Expr:
    return within(at(estimate, pair) - worth(at(staying, pair)), -epsilon, epsilon)


@shorthand(r"#2 \text{ is the only miss on } #1", title="The only miss", parameters=lambda: [stay, z])
def only_miss(staying: Expr, pair: Expr) -> Expr:
    others_hit = for_all(_other, implies(all_of(is_loop(_other), Ne(_other, pair)), hit(staying, _other)))
    return all_of(is_loop(pair), negation(hit(staying, pair)), others_hit)


@shorthand(r"#1 = #2 \text{ except at } #3", parameters=lambda: [stay, rival, i])
def same_except_at(staying: Expr, other: Expr, pair: Expr) -> Expr:
    return for_all(_other, implies(Ne(_other, pair), Eq(at(staying, _other), at(other, _other))))


@shorthand(
    r"\mathrm{Acc}(#1)", means="the event that the estimate is accurate for the model #1", parameters=lambda: [stay]
)
def accurate(staying: Expr) -> Expr:
    return error(staying) <= epsilon


def error_chance(staying: Expr) -> Expr:
    return chance_on(staying, error(staying) > epsilon)


def only_miss_chance(staying: Expr, pair: Expr) -> Expr:
    return chance_on(staying, only_miss(staying, pair))


def chance_grows(proof: Proof, staying: Expr, event: Expr, wider: Expr, *facts: Facts, why: str = "") -> Fact:
    """P(event) <= P(wider), from implications that lead from one to the other."""
    pointwise = proof.step(indicator(event) <= indicator(wider), facts, by=by_indicators)
    return proof.step(
        chance_on(staying, event) <= chance_on(staying, wider), pointwise.averaged(runs(staying)), why=why
    )


def chance_nonnegative(staying: Expr, event: Expr) -> Fact:
    return indicator_range(event)[0].averaged(runs(staying))


@lemma("An estimate is accurate or errs", routine=True)
def accurate_or_not(proof: Proof) -> Facts:
    """The two events are complements."""
    proof.show(Eq(chance_on(stay, accurate(stay)), 1 - error_chance(stay)))
    either = proof.step(Eq(indicator(accurate(stay)), 1 - indicator(error(stay) > epsilon)), by=by_indicators)
    return either.averaged(runs(stay))


@lemma("The draws from the pairs add up", routine=True)
def draws_add_up(proof: Proof) -> Facts:
    """A mean commutes with a finite sum."""
    proof.show(mean_visits(stay) >= 0, Eq(total(mean_visits(stay)), mean_on(stay, all_draws)))
    exchange = proof.axiom("mean_of_total", runs(stay), function_of(omega, function_of(z, visits(z))))
    return visits_nonnegative(proof, stay), exchange


@lemma("An accurate estimate hits every loop")
def accurate_hits(proof: Proof) -> Facts:
    """The error is a maximum over all pairs, and the value of a loop is known."""
    proof.assume(*chains(), within(stay, 0, 1))
    proof.show(implies(all_of(loop, accurate(stay)), hit(stay, z)))
    with proof.suppose(all_of(loop, accurate(stay)), here=True) as supposed:
        known = proof.apply(proof.use(loop_value), supposed)[0]
        value = proof.step(Eq(values_of(stay), worth(stay)), known, why=f"Indeed, by {loop_value}, at a loop")
        hits = proof.step(hit(stay, z), value, supposed, proof.use(within_norm, at={f: values_of(stay) - estimate}))
    return proof.discharge(supposed, hits, here=True)


@lemma("An accurate estimate misses a neighbouring model at one loop at most")
def only_miss_next_door(proof: Proof) -> Facts:
    """Every other loop has the same value on both models."""
    proof.assume(*chains(), within(stay, 0, 1))
    paying = proof.assume(is_loop(i))
    same = proof.assume(same_except_at(stay, rival, i))
    proof.show(implies(all_of(accurate(stay), negation(hit(rival, i))), only_miss(rival, i)))

    with proof.suppose(accurate(stay)) as good:
        with proof.suppose(all_of(loop, Ne(z, i)), here=True) as elsewhere:
            hits = proof.apply(proof.use(accurate_hits), elsewhere, good)
            equal = proof.apply(same, elsewhere)
            also = proof.apply(rewritten(proof, s, hit(s, z), equal), hits)
        others = proof.discharge(elsewhere, also, here=True).for_every(z)
    return proof.say(
        f"By {accurate_hits} the estimate hits it on the first model, and so on the second.",
        proof.step(proof.goal, proof.discharge(good, others), paying, by=by_logic),
    )


@lemma("The chances of an only miss add up to at most that of an error")
def only_misses_are_rare(proof: Proof) -> Facts:
    """The events are disjoint, and none of them happens when the estimate is accurate."""
    proof.assume(*chains(), within(stay, 0, 1))
    proof.show(total(only_miss_chance(stay, z)) <= error_chance(stay))

    missed = only_miss(stay, z)
    inaccurate = proof.step(implies(missed, negation(accurate(stay))), proof.use(accurate_hits), by=by_logic)
    with proof.suppose(missed, here=True) as first:
        with proof.suppose(only_miss(stay, i_prime)) as second:
            same = proof.step(Eq(z, i_prime), first, second[2], by=by_logic)
        unique = proof.discharge(second, same, here=True).for_every(i_prime)
    disjoint = proof.discharge(first, unique, here=True)
    counted = proof.step(
        total(indicator(missed)) <= 1 - indicator(accurate(stay)),
        proof.use(at_most_one, inaccurate, disjoint, at={marked: missed, excluded: accurate(stay)}),
        why=f"That is, by the definition of an only miss and {accurate_hits}, every run has",
    )
    exchange = proof.axiom("mean_of_total", runs(stay), function_of(omega, function_of(z, indicator(missed))))
    return proof.say("Take means.", counted.averaged(runs(stay)), exchange, proof.use(accurate_or_not))
