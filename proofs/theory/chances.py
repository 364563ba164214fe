"""Probabilities of events under any law: implication, intersection and the union bound."""

from proofs.definitions.symbols import N, d, z
from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import assume
from qvi_engine.kernel.signature import MODEL, PAIR, PROP, law
from qvi_engine.kernel.terms import Term, lam, make
from qvi_engine.provers.algebra import algebra
from qvi_engine.provers.logic import axiom, by_cases, conjuncts, detach
from qvi_engine.statements.notation import POINTS, Expr, closed, to_term, variable
from qvi_engine.statements.operators import chance, everywhere, indicator, negation, row_chance, total
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.facts import Fact
from qvi_engine.tactics.lemma import lemma
from qvi_engine.tactics.proof import Proof

any_law = variable("mu", r"\mu", kind=law(MODEL))
any_event = variable("A", kind=PROP, on=[PAIR, MODEL])


def indicator_value(event: Expr, holds: bool) -> Fact:
    """The indicator's value, under the supposition that the event holds, or that it does not."""
    claim = to_term(event)
    return Fact(
        rules.logic(
            make("eq", make("indicator", claim), int(holds)),
            axiom("indicator", claim),
            assume(claim if holds else ~claim),
        )
    )


def indicator_range(event: Expr) -> Fact:
    """0 <= 1{event} and 1{event} <= 1."""
    claim = to_term(event)
    goal = (make("indicator", claim) >= 0) & (make("indicator", claim) <= 1)
    cases = [(case, algebra(goal, [indicator_value(claim, case is claim).theorem])) for case in (claim, ~claim)]
    return Fact(by_cases(goal, cases))


def likely(proof: Proof, law: Expr, result: Expr, facts: object, *supposed: Fact, here: bool = False) -> Fact:
    """P(result) >= 1 - the sum of the chances that the suppositions fail, where the facts prove it under them.

    The result is meant at every pair, or with `here` at the current one.
    """
    event = to_term(result) if here else closed(to_term(result))
    events = [claim for fact in supposed for claim in fact.theorem.hypotheses]
    failures: Term | int = sum(1 - make("indicator", claim) for claim in events)
    goal = 1 - failures <= make("indicator", event)
    ranges = [indicator_range(claim).theorem for claim in (event, *events)]
    holds = detach(next(conjuncts(axiom("indicator", event))), proof.step(event, facts).theorem)
    theorem = algebra(goal, [holds, *ranges])
    for claim in events:
        otherwise = algebra(goal, [indicator_value(claim, False).theorem, *ranges])
        theorem = by_cases(goal, [(claim, theorem), (~claim, otherwise)])
    return Fact(theorem).averaged(law)


@lemma(
    "the union bound",
    lambda: Statement([row_chance(any_law, any_event) >= 1 - d], [chance(any_law, any_event) >= 1 - N * d]),
)
def union_bound(proof: Proof) -> object:
    failure = 1 - indicator(any_event)
    failures, goal = total(failure), 1 - total(failure) <= indicator(everywhere(any_event))
    one = proof.apply(proof.axiom("summand", lam(POINTS[PAIR], to_term(failure)), z), indicator_range(any_event))
    with proof.suppose(failures < 1) as few:
        with proof.suppose(negation(any_event), here=True) as fails:
            absurd = proof.step(make("or"), one, few, indicator_value(any_event, False))
        always = proof.step(
            everywhere(any_event), proof.step(any_event, proof.discharge(fails, absurd), by=proof.by_logic)
        )
        counted = proof.apply(proof.axiom("indicator", everywhere(any_event))[0], always)
        first = proof.step(goal, counted, one, indicator_range(any_event))
    with proof.suppose(failures >= 1) as many:
        second = proof.step(goal, many, indicator_range(everywhere(any_event)))
    pointwise = proof.cases(goal, (few, first), (many, second))
    exchange = proof.axiom("mean_of_total", any_law, lam(POINTS[MODEL], lam(POINTS[PAIR], to_term(failure))))
    return pointwise.averaged(any_law), exchange, proof.step(total(row_chance(any_law, any_event) - 1 + d) >= 0)


def at_every_pair(proof: Proof, law: Expr, event: Expr, failure: Expr, *facts: object) -> Fact:
    """P(event at every pair) >= 1 - N failure, from facts that bound its chance at one pair."""
    return proof.use(union_bound, facts, at={any_law: law, any_event: event, d: failure})


def widened(proof: Proof, law: Expr, value: Expr, bound: Expr, larger: Expr, *facts: object) -> Fact:
    """P(value <= bound) <= P(value <= larger), from facts that compare the bounds."""
    with proof.suppose(value <= bound) as event:
        wider = proof.step(value <= larger, event, facts)
    return likely(proof, law, value <= larger, wider, event)
