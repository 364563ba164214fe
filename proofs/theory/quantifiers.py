"""Proving that something holds for all values or for some, and using that a value exists."""

from collections.abc import Callable

from qvi_engine.kernel import rules
from qvi_engine.statements.notation import Expr, Name, to_term
from qvi_engine.tactics.facts import Fact
from qvi_engine.tactics.proof import Proof


def for_each(proof: Proof, goal: Expr, variable: Name, facts: Callable[[], object]) -> Fact:
    """A goal `for_all(..., implies(...))`; `facts` is called with the condition supposed of the variable."""
    condition, claim = to_term(goal).args[0](to_term(variable)).args
    with proof.suppose(condition, here=True) as supposed:
        holds = proof.step(claim, facts())
    return Fact(rules.generalise(to_term(variable), proof.discharge(supposed, holds, here=True).theorem))


def exhibit(proof: Proof, goal: Expr, value: Expr, *facts: object) -> Fact:
    """A goal `for_some(...)`, from facts that show that the value will do."""
    none = to_term(goal).args[0]
    fails = rules.specialise(rules.assume(none), to_term(value))
    holds = proof.step(fails.conclusion.args[0], facts)
    return proof.step(goal, rules.discharge(none, fails), holds, by=proof.by_logic)


def whichever(proof: Proof, variable: Name, supposed: Fact, consequence: Fact, existence: Fact) -> Fact:
    """A consequence of a supposition about the variable, given that some value of the variable meets it."""
    goal, none = consequence.theorem.conclusion, existence.theorem.conclusion.args[0]
    implication = proof.discharge(supposed, consequence, here=True).theorem
    fails = rules.logic(none.args[0](to_term(variable)), implication, rules.assume(~goal))
    return proof.step(
        goal, rules.discharge(~goal, rules.generalise(to_term(variable), fails)), existence, by=proof.by_logic
    )
