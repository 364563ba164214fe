"""From what holds on an event to what is likely."""

from qvi_engine.kernel.terms import FALSE, Term, make
from qvi_engine.provers.algebra import algebra
from qvi_engine.provers.logic import axiom, by_cases, detach, part
from qvi_engine.statements.notation import Expr, closed, to_term
from qvi_engine.tactics.facts import Fact, Facts, sources_of
from qvi_engine.tactics.methods import by_logic, indicator_value
from qvi_engine.tactics.proof import Proof


def indicator_range(event: Expr) -> Fact:
    """0 <= 1{event} and 1{event} <= 1."""
    claim = to_term(event)
    goal = (make("indicator", claim) >= 0) & (make("indicator", claim) <= 1)
    cases = [(case, algebra(goal, [indicator_value(claim, case is claim).theorem])) for case in (claim, ~claim)]
    return Fact(by_cases(goal, cases))


def likely(proof: Proof, law: Expr, result: Expr, facts: Facts, *supposed: Fact, here: bool = False) -> Fact:
    """P(result) >= 1 - the sum of the chances that the suppositions fail, where the facts prove it under them.

    The result is meant at every pair, or with `here` at the current one.
    """
    event = to_term(result) if here else closed(to_term(result))
    events = [claim for fact in supposed for claim in fact.theorem.hypotheses]
    failures: Term | int = sum(1 - make("indicator", claim) for claim in events)
    goal = 1 - failures <= make("indicator", event)
    ranges = [indicator_range(claim).theorem for claim in (event, *events)]
    implied = proof.step(event, facts)
    theorem = algebra(goal, [detach(part(axiom("indicator", event), 0), implied.theorem), *ranges])
    for claim in events:
        otherwise = algebra(goal, [indicator_value(claim, False).theorem, *ranges])
        theorem = by_cases(goal, [(claim, theorem), (~claim, otherwise)])
    return Fact(theorem, sources_of([implied])).averaged(law)


def exclusive(proof: Proof, law: Expr, contradiction: Fact, *supposed: Fact) -> list[Fact]:
    """Of suppositions that lead to a contradiction, the chances of failing add up to at least 1."""
    never = proof.apply(proof.axiom("indicator", FALSE)[1], proof.step(~FALSE, by=by_logic))
    return [likely(proof, law, FALSE, contradiction, *supposed), never]
