"""What holds on every model of the hard class: the value of a loop, and what samples tell about its probability."""

from proofs.prelude import *
from proofs.definitions.hard_class import (
    A,
    alpha,
    chains,
    chance_on,
    loop,
    mean_visits,
    model,
    onward,
    p,
    runs,
    stay,
    values_of,
)
from qvi_engine.kernel.rules import discharge, generalise
from qvi_engine.kernel.terms import lam
from qvi_engine.statements.notation import POINTS, to_term

rival = variable("q_M", on=PAIR)
event = variable("E", kind=PROP, on=RUN)
_target = variable("y", kind=STATE)


def note_probability(proof: Proof) -> None:
    """Under `two_models`, p < p + alpha, and neither discounted probability reaches 1."""
    proof.note(proof.step(alpha >= 0))
    proof.note(proof.step(gamma * p < 1, gamma * proof.step(p <= 1)))
    proof.note(proof.step(alpha > 0))
    proof.note(proof.step(p < 1))


def moves_on(proof: Proof) -> Fact:
    """Under `chains`, a loop's two next states differ."""
    differ = implies(loop, negation(Eq(state_of(z), onward)))
    return proof.step(differ, proof.hypotheses[1].of(z), by=by_logic)


def two_outcomes(staying: Expr, value: Expr) -> Expr:
    heads = indicator(loop) * staying
    return heads * at(value, state_of(z)) + (1 - heads) * at(value, onward)


@lemma(
    "the mean over one row", lambda: Statement([within(stay, 0, 1)], [Eq(mean(model(stay), V), two_outcomes(stay, V))])
)
def row_mean(proof: Proof) -> Facts:
    chance = proof.step(within(indicator(loop) * stay, 0, 1), by=by_indicators)
    return proof.apply(proof.axiom("coin", indicator(loop) * stay, state_of(z), onward, V.variable), chance)


def _first_step() -> Expr:
    return indicator(loop) + gamma * two_outcomes(stay, best(values_of(stay)))


@lemma(
    "the Bellman equation on the class",
    lambda: Statement([gamma >= 0, gamma < 1, within(stay, 0, 1)], [Eq(values_of(stay), _first_step())]),
)
def bellman_on_class(proof: Proof) -> Facts:
    functions = P.binding(model(stay))[1], r.binding(indicator(loop))[1]
    equation = proof.apply(proof.axiom("bellman", *functions, gamma, z))
    return equation, gamma * proof.use(row_mean, at={V: best(values_of(stay))})


def passing_value(proof: Proof, pair: Expr, no_loop: Fact) -> Fact:
    """Q* = gamma V*(onward), at a pair that is no loop."""
    nothing = proof.apply(proof.axiom("indicator", at(loop, pair))[1], no_loop)
    here, there = (at(at(best(values_of(stay)), state), pair) for state in (state_of(z), onward))
    facts = proof.use(bellman_on_class).at(pair), (1 + gamma * at(stay, pair) * (here - there)) * nothing
    return proof.step(Eq(at(values_of(stay), pair), gamma * there), facts)


def _loop_values() -> Expr:
    value = 1 / (1 - gamma * stay)
    return all_of(Eq(values_of(stay), value), Eq(at(best(values_of(stay)), state_of(z)), value))


@lemma("the value of a loop", lambda: Statement([*chains(), within(stay, 0, 1)], [implies(loop, _loop_values())]))
def loop_value(proof: Proof) -> Facts:
    q, v = values_of(stay), best(values_of(stay))
    own, sink = at(greedy(q), state_of(z)), at(greedy(q), onward)
    chosen, equation = proof.use(greedy_policy, at={Q: q}), proof.use(bellman_on_class)
    proof.note(proof.step(gamma * stay < 1, gamma * proof.hypotheses[3]))
    with proof.suppose(loop, here=True) as paying:
        only = proof.step(Eq(own, z), proof.hypotheses[0].of(own), paying, chosen.at(state_of(z)), by=by_logic)
        absorbed = all_of(negation(at(loop, sink)), Eq(at(onward, sink), onward))
        facts = proof.hypotheses[1].of(sink), paying, chosen.at(onward)
        unpaid, stuck = proof.step(absorbed, facts, by=by_logic)
        decays = passing_value(proof, sink, unpaid), gamma * rewritten(proof, x, v, stuck)
        nothing = proof.step(Eq(at(v, onward), 0), [1 / (1 - gamma) * fact for fact in decays])
        same, here = rewritten(proof, z, q, only), at(v, state_of(z))
        paid = (1 + gamma * stay * (here - at(v, onward))) * indicator_value(loop, True)
        linear = equation, paid, gamma * stay * same, gamma * (1 - stay) * nothing
        solved = proof.step(Eq(q, 1 / (1 - gamma * stay)), [1 / (1 - gamma * stay) * fact for fact in linear])
        both = proof.step(_loop_values(), solved, same)
    return Fact(discharge(to_term(loop), both.theorem))


def _divergence() -> Expr:
    return total(indicator(loop) * (stay * f + (1 - stay) * g) * mean_visits(stay))


def score_gap(staying: Expr, other: Expr, happens: Expr) -> Expr:
    """E h - E' exp(h) + 1, for the score h that is a on the event and b off it."""
    return b + (a - b) * chance_on(staying, happens) - exp(b) - (exp(a) - exp(b)) * chance_on(other, happens) + 1


@lemma(
    "change of measure between two models of the class",
    lambda: Statement(
        [*chains(), within(stay, 0, 1), within(rival, 0, 1), stay <= exp(f) * rival, 1 - stay <= exp(g) * (1 - rival)],
        [score_gap(stay, rival, event) <= _divergence()],
    ),
)
def change_of_measure(proof: Proof) -> Facts:
    here, unit = state_of(z), proof.step(Eq(exp(0), 1))
    ratio = indicator(loop) * (indicator(Eq(here, x)) * f + (1 - indicator(Eq(here, x))) * g)
    with proof.suppose(Eq(onward, _target), here=True) as reached:
        one_state = rewritten(proof, x, Eq(here, x), reached.reversed())
    distinct = moves_on(proof), proof.discharge(reached, one_state, here=True)

    mass, factor = indicator(Eq(x, _target)), exp(at(ratio, _target))
    by_cases = proof.step(
        two_outcomes(stay, mass) <= factor * two_outcomes(rival, mass),
        distinct,
        proof.hypotheses[5:],
        unit,
        by=by_indicators,
    )
    masses = proof.use(row_mean, at={V: mass}), factor * proof.use(row_mean, at={V: mass, stay: rival})
    dominated = proof.step(mean(model(stay), mass) <= factor * mean(model(rival), mass), by_cases, masses)
    everywhere = generalise(to_term(z), generalise(to_term(_target), dominated.theorem))

    score = b + (a - b) * indicator(event)
    functions = (P.binding(model(stay))[1], P.binding(model(rival))[1], lam(to_term(z), V.binding(ratio)[1]))
    bound = proof.apply(proof.axiom("change_of_measure", A, *functions, lam(POINTS[RUN], to_term(score))), everywhere)

    divergence = indicator(loop) * (stay * f + (1 - stay) * g)
    row = proof.step(
        Eq(two_outcomes(stay, ratio), divergence), distinct[0], proof.axiom("reflexive", here), by=by_indicators
    )
    rows = proof.step(
        mean_visits(stay) * mean(model(stay), ratio) <= divergence * mean_visits(stay),
        [mean_visits(stay) * fact for fact in (row, proof.use(row_mean, at={V: ratio}))],
    )
    two_values = proof.step(exp(score) <= exp(b) + (exp(a) - exp(b)) * indicator(event), by=by_indicators)
    return bound, rows.summed_over(z), two_values.averaged(runs(rival))


def visits_nonnegative(proof: Proof, staying: Expr) -> Fact:
    return proof.step(mean_visits(staying) >= 0, proof.axiom("visit_count", POINTS[RUN], z)[1].averaged(runs(staying)))
