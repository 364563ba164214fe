"""Indicators, equal points, and sums over the pairs or over the sets of pairs."""

from collections.abc import Sequence
from contextlib import suppress

from sympy import Eq

from proofs.definitions.symbols import f, z
from proofs.theory.chances import indicator_range, indicator_value
from proofs.theory.dynamic import peak
from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.signature import PAIR, PROP, REAL, KernelError
from qvi_engine.kernel.terms import FALSE, Term, eq, fresh, lam, make
from qvi_engine.provers.goals import establish
from qvi_engine.provers.logic import axiom, by_cases, conjuncts, detach, summed
from qvi_engine.provers.signs import Signs
from qvi_engine.statements.notation import Expr, operator, to_term, variable
from qvi_engine.statements.operators import all_of, argmax, at, for_all, implies, indicator, negation, total
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.facts import Fact
from qvi_engine.tactics.lemma import lemma
from qvi_engine.tactics.proof import Proof

i, j = variable("i", kind=PAIR), variable("j", kind=PAIR)
marked = variable("marked", "E", kind=PROP, on=PAIR)
excluded = variable("excluded", "C", kind=PROP)

_ARITHMETIC = ("add", "sub", "mul", "div", "neg", "pow", "exp", "log", "le", "lt", "eq", "and")


@operator(r"\sum_{#1} #[2]")
def total_over(index: Term, value: Term) -> Term:
    return make("total", lam(index, value))


def by_indicators(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """Try both values of each indicator in the goal. The facts exclude cases, or apply in some of them."""
    facts = list(conjuncts(*facts))
    with suppress(KernelError):
        return rules.logic(goal, rules.logic(FALSE, *facts))
    found = _first_indicator(goal)
    if found is None:
        return establish(goal, [_in_force(fact, facts) for fact in facts], signs)
    hole, event = fresh(REAL, goal), found.args[0]
    context, cases = lam(hole, _replaced(goal, found, hole)), []
    for holds, case in ((True, event), (False, ~event)):
        value = symmetric(indicator_value(event, holds)).theorem
        simpler = by_indicators(context(int(holds)), [assume(case), *facts], signs)
        cases.append((case, rules.logic(goal, axiom("congruence", context, int(holds), found), value, simpler)))
    return by_cases(goal, cases)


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


def symmetric(equation: Fact) -> Fact:
    """b = a, from a = b."""
    left, right = equation.theorem.conclusion.args
    hole = fresh(left.type, left, right)
    swap = axiom("congruence", lam(hole, eq(hole, left)), left, right)
    return Fact(rules.logic(eq(right, left), swap, equation.theorem, axiom("reflexive", left)))


def inner_instance(implication: Fact, point: Expr) -> Fact:
    """From `c => for all j, p(j)`: `c => p(point)`."""
    condition = implication.theorem.conclusion.args[0]
    universal = detach(implication.theorem, assume(condition))
    return Fact(rules.discharge(condition, rules.specialise(universal, to_term(point))))


def added_up(inequality: Fact, index: Expr) -> Fact:
    """Sum both sides over all values of a variable."""
    point, (small, large) = to_term(index), inequality.theorem.conclusion.args
    sign = summed(large - small >= 0, inequality.theorem)
    one_term = detach(axiom("summand", lam(point, large - small), point), rules.generalise(point, sign))
    return Fact(summed(make("total", lam(point, small)) <= make("total", lam(point, large)), sign, one_term))


def only_term(proof: Proof, value: Expr, pair: Expr) -> Fact:
    """The sum over z of 1{z = pair} value is the value at that pair."""
    return proof.axiom("single_term", f.binding(value)[1], pair)


def _first_marked(proof: Proof) -> tuple[Expr, Fact]:
    """A pair that is marked if any is."""
    first = argmax(indicator(marked))
    with proof.suppose(all_of(marked, negation(at(marked, first))), here=True) as missed:
        ones = [proof.apply(proof.axiom("indicator", e)[k], missed) for k, e in enumerate((marked, at(marked, first)))]
        absurd = proof.step(FALSE, ones, peak(proof, indicator(marked)))
    claim = implies(marked, at(marked, first))
    return first, proof.step(claim, proof.discharge(missed, absurd, here=True), by=proof.by_logic)


@lemma(
    "disjoint events",
    lambda: Statement(
        [implies(marked, negation(excluded)), implies(marked, for_all(j, implies(at(marked, j), Eq(z, j))))],
        [total(indicator(marked)) <= 1 - indicator(excluded)],
    ),
)
def at_most_one(proof: Proof) -> object:
    first, found = _first_marked(proof)
    room = 1 - indicator(excluded)
    facts = found, proof.given[0], inner_instance(proof.given[1], first)
    term = proof.step(indicator(marked) <= indicator(Eq(z, first)) * room, facts, by=by_indicators)
    return added_up(term, z), only_term(proof, room, first)


@lemma("a positive count", lambda: Statement([total(indicator(marked)) > 0], [total(indicator(marked)) >= 1]))
def at_least_one(proof: Proof) -> object:
    first, found = _first_marked(proof)
    goal, counted = proof.statement.then[0], f.binding(indicator(marked))[1]
    with proof.suppose(at(marked, first)) as some:
        one_term = proof.apply(proof.axiom("summand", counted, first), indicator_range(marked))
        enough = proof.step(goal, one_term, indicator_value(at(marked, first), True))
    with proof.suppose(negation(at(marked, first))) as none:
        nothing = added_up(proof.step(indicator(marked) <= 0, found, none, by=by_indicators), z)
        absurd = proof.step(FALSE, nothing, proof.given)
    return proof.cases(goal, (some, enough), (none, absurd))
