"""The ways in which a step can be proved: `proof.step(goal, facts, by=...)`. The default combines the facts."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import permutations

from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.signature import REAL, KernelError
from qvi_engine.kernel.terms import FALSE, Term, fresh, lam, make
from qvi_engine.provers.algebra import algebra
from qvi_engine.provers.goals import by_squares as by_squares
from qvi_engine.provers.goals import establish
from qvi_engine.provers.logic import axiom, by_cases, conjuncts, detach
from qvi_engine.provers.signs import Signs
from qvi_engine.statements.notation import Expr, to_term
from qvi_engine.tactics.facts import Fact

Method = Callable[[Term, Sequence[Theorem], Signs], Theorem]

_DIGITS = 40
_ARITHMETIC = ("add", "sub", "mul", "div", "neg", "pow", "exp", "log", "le", "lt", "eq", "and")


def by_prover(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """The full scalar prover, with the background facts that mention nothing but the step's own variables."""
    from qvi_engine.provers.inequalities.prover import prove_goal

    mentioned = goal.free.union(*(fact.conclusion.free for fact in facts))
    return prove_goal(goal, [*facts, *(fact for fact in signs.relations if fact.conclusion.free <= mentioned)])


def by_intervals(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """Interval arithmetic, from the facts and the background that compare a term with a number."""
    inside = set(subterms(goal))

    def bounds_a_part(claim: Term) -> bool:
        return claim.op in ("le", "lt") and any(a.op == "num" and b in inside for a, b in permutations(claim.args))

    known = (*conjuncts(*facts), *signs.relations)
    return rules.enclose(goal, _DIGITS, *(fact for fact in known if bounds_a_part(fact.conclusion)))


def by_adding(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """The facts as they stand, with no search for multipliers, so that a false goal fails at once."""
    return algebra(goal, facts, signs, effort=0)


def by_logic(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """Propositional logic alone."""
    return rules.logic(goal, *facts)


def by_indicators(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """Try both values of each indicator in the goal. The facts exclude cases, or apply in some of them."""
    facts = list(conjuncts(*facts))
    with suppress(KernelError):
        return rules.logic(goal, rules.logic(FALSE, *facts))
    found = _first_indicator(goal)
    if found is None:
        return establish(goal, [_in_force(fact, facts) for fact in facts], signs)
    hole = fresh(REAL, goal)
    context = lam(hole, _replaced(goal, found, hole))
    event = found.args[0]
    cases = []
    for value, case in ((1, event), (0, ~event)):
        equation = indicator_value(event, holds=case is event).reversed().theorem
        simpler = by_indicators(context(value), [assume(case), *facts], signs)
        cases.append((case, rules.logic(goal, axiom("congruence", context, value, found), equation, simpler)))
    return by_cases(goal, cases)


def indicator_value(event: Expr, holds: bool) -> Fact:
    """The indicator's value, under the supposition that the event holds, or that it does not."""
    claim = to_term(event)
    value, case = (1, claim) if holds else (0, ~claim)
    return Fact(rules.logic(make("eq", make("indicator", claim), value), axiom("indicator", claim), assume(case)))


def _first_indicator(node: Term) -> Term | None:
    if node.op not in _ARITHMETIC:
        return node if node.op == "indicator" else None
    return next((found for part in node.args if (found := _first_indicator(part)) is not None), None)


def _replaced(node: Term, old: Term, new: Term) -> Term:
    if node.op not in _ARITHMETIC:
        return new if node is old else node
    return make(node.op, *(_replaced(part, old, new) for part in node.args))


def _in_force(fact: Theorem, facts: Sequence[Theorem]) -> Theorem:
    """An implication's consequent, if the facts give it."""
    if fact.conclusion.op == "implies":
        with suppress(KernelError):
            return detach(fact, *facts)
    return fact
