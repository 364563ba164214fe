"""Laws of absolute values, maxima, minima and rounding, derived from the axioms."""

from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import FALSE, Term, eq, integer, make
from qvi_engine.provers.basics import general
from qvi_engine.provers.inequalities.laws.equations import applied, follows, weakened
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import (
    axiom,
    by_cases,
    by_contradiction,
    detach,
    part,
)


def branches(atom: Term) -> tuple[tuple[Term, Term], ...]:
    """For abs, max or min: each value, and the term that is not negative where it has that value."""
    if atom.op == "abs":
        return (atom.args[0], atom.args[0]), (-atom.args[0], -atom.args[0])
    a, b = atom.args
    return ((a, a - b), (b, b - a)) if atom.op == "max" else ((a, b - a), (b, a - b))


def branch_value(atom: Term, place: int, margin: Theorem) -> Theorem:
    """The atom equals one of its branches, where that branch's term is not negative."""
    if atom.op == "min":
        larger = branch_value(make("max", *atom.args), 1 - place, margin)
        return follows(eq(atom, atom.args[place]), axiom("minimum", *atom.args), larger)
    rule = part(axiom("absolute" if atom.op == "abs" else "maximum", *atom.args), place)
    return detach(rule, weakened(rule.conclusion.args[0], margin))


@remembered
def branch_bound(atom: Term, place: int) -> Theorem:
    """An absolute value or a maximum is at least each branch, and a minimum at most."""
    options = branches(atom)
    goal = atom <= options[place][0] if atom.op == "min" else atom >= options[place][0]
    margin = options[0][1]
    conditions = (margin >= 0, margin < 0)
    cases = [(c, follows(goal, assume(c), branch_value(atom, i, assume(c)))) for i, c in enumerate(conditions)]
    return by_cases(goal, cases)


@general
def abs_squared(a: Term) -> Theorem:
    """a**2 == abs(a)**2."""
    size = make("abs", a)
    goal = eq(a**2, size**2)
    cases = [
        (c, follows(goal, applied(lambda x: x**2, branch_value(size, i, assume(c)))))
        for i, c in enumerate((a >= 0, a < 0))
    ]
    return by_cases(goal, cases)


def _is_whole(node: Term) -> bool:
    return node.op == "num" and node.data.denominator == 1


def stepped(order: Theorem, *integers: Theorem) -> Theorem:
    """a + 1 <= b from a < b, for integers. A whole number needs no theorem."""
    numbers = [axiom("whole_number", side) for side in order.conclusion.args if _is_whole(side)]
    return detach(axiom("integer_gap", *order.conclusion.args), order, *integers, *numbers)


def rounded_value(atom: Term, value: Term, whole: Theorem, *brackets: Theorem) -> Theorem:
    """A floor or a ceiling equals an integer, given that its argument lies in that integer's range."""
    law = axiom(atom.op, *atom.args)
    facts = [part(law, 1), part(law, 2), *brackets]
    cases = [(c, follows(FALSE, stepped(assume(c), law, whole), *facts)) for c in (atom < value, atom > value)]
    return by_cases(eq(atom, value), cases, axiom("trichotomy", atom, value))


def not_integer(value: Term, below: int, low: Theorem, high: Theorem) -> Theorem:
    """A term strictly between two neighbouring integers is no integer."""
    step = stepped(weakened(value > below, low), assume(integer(value)))
    return by_contradiction(~integer(value), follows(FALSE, step, high))
