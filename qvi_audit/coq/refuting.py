"""A theorem of the kernel that a purely numerical statement is false, from its counterexample."""

from contextlib import suppress
from fractions import Fraction

from qvi_audit.coq.translation.spelling import free_variables
from qvi_engine.evaluation.refutation import Refutation
from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import PROP, REAL, fn
from qvi_engine.kernel.terms import Term, forall, num, substitute
from qvi_engine.provers.inequalities.prover import prove_goal
from qvi_engine.provers.logic import ProofNotFound, detach, instance, negation

_NUMERICAL = (REAL, PROP, fn(REAL, REAL), fn(REAL, PROP))


def negated_statement(refutation: Refutation) -> Theorem | None:
    """That the statement does not hold for all values of its variables; None if no proof is found."""
    statement = refutation.statement.term
    values = refutation.evaluator.variables
    point = {name: num(value) for name, value in values.items() if name is not None and type(value) is Fraction}
    if statement.free <= point.keys() and all(node.type in _NUMERICAL for node in subterms(statement)):
        with suppress(ProofNotFound):
            return _by_counterexample(refutation, point)
    return None


def _by_counterexample(refutation: Refutation, point: dict[Term, Term]) -> Theorem:
    statement = everywhere = refutation.statement.term
    variables = free_variables(statement)
    for variable in reversed(variables):
        everywhere = forall(variable, everywhere)
    at_point = rules.assume(everywhere)
    for variable in variables:
        at_point = rules.specialise(at_point, point[variable])

    given, then = substitute(statement, point).args
    if (disproof := refutation.witness.disproof) is None:
        failure = _decided(then, False)
    else:
        conditional = instance(disproof.theorem, dict(point))
        failure = detach(conditional, _decided(conditional.conclusion.args[0], True))
    return rules.logic(~everywhere, rules.discharge(everywhere, at_point), _decided(given, True), failure)


def _decided(claim: Term, holds: bool) -> Theorem:
    """A proof or a disproof of a proposition about numbers that has no variables."""
    goal = claim if holds else negation(claim)
    if claim.op not in ("and", "or", "not", "implies"):
        return prove_goal(goal)
    signs = [holds] * len(claim.args)
    if claim.op in ("not", "implies"):
        signs[0] = not holds
    if claim.op == "not" or holds == (claim.op == "and"):
        return rules.logic(goal, *map(_decided, claim.args, signs))
    for part, sign in zip(claim.args, signs, strict=True):
        with suppress(ProofNotFound):
            return rules.logic(goal, _decided(part, sign))
    raise ProofNotFound(f"{claim} is not decided")
