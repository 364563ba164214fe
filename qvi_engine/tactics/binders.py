"""Steps that bind a variable: functions, quantifiers, replacement of equals, and recursion."""

from collections.abc import Callable

from qvi_engine.kernel import rules
from qvi_engine.kernel.terms import Term, lam
from qvi_engine.statements.notation import Expr, Name, operator, to_term
from qvi_engine.tactics.facts import Fact, Facts, flattened, sources_of
from qvi_engine.tactics.methods import by_logic
from qvi_engine.tactics.proof import Proof


@operator(r"#1 \mapsto #2")
def function_of(variable: Term, value: Term) -> Term:
    """The function that maps a variable, such as z, x or omega, to the value. It is for `proof.axiom`."""
    return lam(variable, value)


def rewritten(proof: Proof, hole: Name, context: Expr, equation: Fact) -> Fact:
    """From u = v: context[hole := u] = context[hole := v]; for a proposition, the first implies the second."""
    left, right = equation.theorem.conclusion.args
    return proof.apply(proof.axiom("congruence", function_of(hole, context), left, right), equation)


def exhibit(proof: Proof, goal: Expr, value: Expr, *facts: Facts, why: str = "") -> Fact:
    """A goal `for_some(...)`, from facts that show that the value will do."""
    none = to_term(goal).args[0]
    fails = rules.specialise(rules.assume(none), to_term(value))
    holds = proof.step(fails.conclusion.args[0], facts)
    return proof.step(goal, rules.discharge(none, fails), holds, why=why, by=by_logic)


def whichever(proof: Proof, variable: Name, supposed: Fact, consequence: Fact, existence: Fact) -> Fact:
    """A consequence of a supposition about the variable, given that some value of the variable meets it."""
    goal = consequence.theorem.conclusion
    unmet = existence.theorem.conclusion.args[0].args[0](to_term(variable))
    implication = proof.discharge(supposed, consequence, here=True).theorem
    never = rules.generalise(to_term(variable), rules.logic(unmet, implication, rules.assume(~goal)))
    theorem = proof.step(goal, rules.discharge(~goal, never), existence, by=by_logic).theorem
    return Fact(theorem, sources_of(flattened([consequence, existence])))


def _recursion(proof: Proof, value: Expr) -> Fact:
    term = to_term(value)
    return proof.axiom(term.op, *term.args)


def initially(proof: Proof, value: Expr) -> Fact:
    """What a partial sum or an iterate is at the count 0."""
    return _recursion(proof, value)[0]


def one_more(proof: Proof, value: Expr) -> Fact:
    """What a partial sum or an iterate becomes when its count goes up by 1."""
    return proof.apply(_recursion(proof, value)[1])


def nondecreasing(proof: Proof, variable: Name, value: Expr, low: Expr, high: Expr, slope: Callable[[], Facts]) -> Fact:
    """value(low) <= value(high), by the mean value theorem.

    `slope` is called with the variable supposed between the ends. Its facts show that the derivative is not negative.
    """
    rule = proof.axiom("nondecreasing", function_of(variable, value), low, high)
    _, continuous, rising = rule.theorem.conclusion.args[0].args
    return proof.apply(
        rule, _throughout(proof, continuous, variable, list), _throughout(proof, rising, variable, slope)
    )


def _throughout(proof: Proof, goal: Term, variable: Name, facts: Callable[[], Facts]) -> Fact:
    """A goal `for_all(variable, implies(condition, claim))`."""
    condition, claim = goal.args[0](to_term(variable)).args
    with proof.suppose(condition, here=True) as supposed:
        holds = proof.step(claim, facts())
    return proof.discharge(supposed, holds, here=True).for_every(variable)
