"""Prove a goal of any logical shape, by reducing it to relations between numbers."""

from collections.abc import Sequence
from contextlib import suppress

from qvi_engine.kernel import rules
from qvi_engine.kernel.polynomials import canonical
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import FALSE, Term, eq, fresh, lam, log, make, num
from qvi_engine.provers import basics
from qvi_engine.provers.algebra import algebra
from qvi_engine.provers.logic import ProofNotFound, axiom, conjuncts, detach, part
from qvi_engine.provers.signs import Signs, is_relation

_DIGITS = 40


def establish(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """The facts are searched with; the background in `signs` serves for signs and side conditions."""
    facts = list(conjuncts(*facts))
    for fact in (*facts, signs.facts.get(goal)):
        if fact is not None and fact.conclusion is goal:
            return fact
    if goal.op == "and":
        return rules.logic(goal, *(establish(piece, facts, signs) for piece in goal.args))
    for fact in facts:
        if fact.conclusion.op == goal.op and canonical(fact.conclusion) is canonical(goal):
            return rules.restate(goal, fact)
    if is_relation(goal) or goal is FALSE:
        return _relation(goal, facts, signs)
    if goal.op == "forall":
        point = signs.point_for(goal.args[0])
        return rules.generalise(point, establish(goal.args[0](point), facts, signs))
    if goal.op == "integer":
        return _integer(goal.args[0], facts, signs)
    with suppress(KernelError):
        return rules.logic(goal, *facts)
    if goal.op in ("implies", "not"):
        supposed = assume(goal.args[0])
        wanted = goal.args[1] if goal.op == "implies" else FALSE
        consequence = establish(wanted, [supposed, *facts], signs.extended([supposed]))
        return rules.logic(goal, rules.discharge(goal.args[0], consequence))
    if goal.op == "eq" and goal.args[0] is goal.args[1]:
        return axiom("reflexive", goal.args[0])
    for option in goal.args if goal.op == "or" else ():
        with suppress(ProofNotFound):
            return rules.logic(goal, establish(option, facts, signs))
    raise ProofNotFound(f"nothing gives {goal}")


def _relation(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    if goal.op in ("le", "lt"):
        small, large = goal.args
        if not goal.free:
            with suppress(KernelError):
                return rules.enclose(goal, _DIGITS)
        if small is num(0) and (sign := (signs.positive if goal.op == "lt" else signs.nonnegative)(large)) is not None:
            return sign
    if goal.op == "eq" and not goal.free:
        with suppress(KernelError):
            sides = (rules.enclose(a <= b, _DIGITS) for a, b in (goal.args, goal.args[::-1]))
            return rules.logic(goal, axiom("trichotomy", *goal.args), *sides)
    if goal is not FALSE and _are_values_of_one_function(*goal.args):
        with suppress(ProofNotFound):
            return algebra(goal, facts, signs, effort=0)
        with suppress(ProofNotFound):
            return _congruent(goal, facts, signs)
    return algebra(goal, facts, signs)


def _are_values_of_one_function(small: Term, large: Term) -> bool:
    return small.op == large.op and small.op in ("exp", "log", "pow") and small.args[1:] == large.args[1:]


def _congruent(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """Compare two values of one function by comparing its arguments."""
    small, large = goal.args
    a, b = small.args[0], large.args[0]
    order = establish(make(goal.op, a, b), facts, signs)
    if goal.op == "eq":
        hole = fresh(a.type, goal)
        return detach(axiom("congruence", lam(hole, make(small.op, hole, *small.args[1:])), a, b), order)
    if small.op == "exp":
        return basics.exps_ordered(order)
    if small.op == "log":
        return basics.logs_ordered(establish(a > 0, facts, signs), order)
    exponent = small.args[1]
    rising = power_increasing(a, b, exponent)
    return establish(goal, [detach(rising, establish(rising.conclusion.args[0], [order, *facts], signs))], signs)


@basics.general
def power_increasing(a: Term, b: Term, c: Term) -> Theorem:
    """0 <= a and a <= b and c > 0 => a**c <= b**c."""
    given = assume(make("and", a >= 0, a <= b, c > 0))

    def at_zero(base: Term) -> list[Theorem]:
        vanishes = detach(axiom("congruence", lam(base, base**c), base, 0), assume(eq(base, 0)))
        return [vanishes, detach(part(axiom("power", base, c), 1), given)]

    def case(goal: Term, *facts: Theorem) -> Theorem:
        return algebra(goal, [given, *facts])

    goal = a**c <= b**c
    b_positive = case(b > 0, assume(a > 0))
    logs = basics.logs_ordered(assume(a > 0), part(given, 1))
    rising = basics.exps_ordered(case(c * log(a) <= c * log(b), logs))
    unfolded = [detach(part(axiom("power", base, c), 0), sign) for base, sign in ((a, assume(a > 0)), (b, b_positive))]
    both_zero = rules.discharge(eq(b, 0), case(goal, *at_zero(a), *at_zero(b)))
    one_zero = rules.discharge(b > 0, case(goal, *at_zero(a), detach(basics.power_positive(b, c), assume(b > 0))))
    zero = rules.discharge(eq(a, 0), rules.logic(goal, both_zero, one_zero, case(b >= 0), axiom("trichotomy", b, 0)))
    positive = rules.discharge(a > 0, case(goal, rising, *unfolded))
    return rules.discharge(given.conclusion, rules.logic(goal, zero, positive, given, axiom("trichotomy", a, 0)))


def by_squares(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """`a <= b` from `b >= 0` and the same relation between the squares; an equation from both directions."""
    if goal.op not in ("le", "eq"):
        raise ProofNotFound("squaring proves only <= and ==")
    a, b = goal.args
    if goal.op == "eq":
        sides = (by_squares(side, facts, signs) for side in (a <= b, b <= a))
        return rules.logic(goal, axiom("trichotomy", a, b), *sides)
    law = basics.compared_powers(2, "le")(a, b)
    return rules.logic(goal, law, establish(b >= 0, facts, signs), algebra(a**2 <= b**2, facts, signs))


def _integer(value: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    goal = make("integer", value)
    if value.op in ("floor", "ceiling"):
        return part(axiom(value.op, value.args[0]), 0)
    if value.op == "num" and value.data.denominator == 1:
        return axiom("whole_number", value)
    if value.op == "neg":
        return rules.restate(goal, _integer(0 - value.args[0], facts, signs))
    if value.op in ("add", "sub", "mul"):
        operands = (establish(make("integer", operand), facts, signs) for operand in value.args)
        return rules.logic(goal, axiom("integer_ring", *value.args), *operands)
    raise ProofNotFound(f"nothing shows that {value} is an integer")
