"""A theorem of the kernel that a purely numerical statement is false, from its counterexample."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from qvi_audit.coq.translation.spelling import free_variables
from qvi_engine.evaluation.refutation import Refutation
from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import PROP, REAL, fn
from qvi_engine.kernel.terms import Term, eq, forall, num, substitute
from qvi_engine.provers.inequalities.prover import prove_goal
from qvi_engine.provers.logic import ProofNotFound, detach, instance, negation
from qvi_engine.statements.mdp import PAIR_COUNT


def negated_statement(refutation: Refutation) -> Theorem | None:
    """That the statement does not hold for all values of its variables; None if no proof is found.

    If it mentions the number N of pairs, the theorem is that N == k implies this, with the k of the witness.
    """
    statement, evaluator = refutation.statement.term, refutation.evaluator
    values = evaluator.variables.items()
    point = {name: num(value) for name, value in values if name is not None and type(value) is Fraction}
    if not (statement.free <= point.keys() and _is_numerical(statement)):
        return None
    size = eq(PAIR_COUNT, evaluator.frame.pairs)
    with suppress(ProofNotFound):
        if PAIR_COUNT not in subterms(statement):
            return _by_counterexample(refutation, point, [])
        return rules.discharge(size, _by_counterexample(refutation, point, [rules.assume(size)]))
    return None


def _is_numerical(statement: Term) -> bool:
    allowed = (REAL, PROP, fn(REAL, REAL), fn(REAL, PROP))
    return all(node.type in allowed or node in PAIR_COUNT.args for node in subterms(statement))


def _by_counterexample(refutation: Refutation, point: dict[Term, Term], facts: Sequence[Theorem]) -> Theorem:
    statement = everywhere = refutation.statement.term
    variables = free_variables(statement)
    for variable in reversed(variables):
        everywhere = forall(variable, everywhere)
    at_point = rules.assume(everywhere)
    for variable in variables:
        at_point = rules.specialise(at_point, point[variable])

    given, then = substitute(statement, point).args
    if (disproof := refutation.witness.disproof) is None:
        failure = _decided(then, False, facts)
    else:
        conditional = instance(disproof.theorem, dict(point))
        failure = detach(conditional, _decided(conditional.conclusion.args[0], True, facts))
    return rules.logic(~everywhere, rules.discharge(everywhere, at_point), _decided(given, True, facts), failure)


def _decided(claim: Term, holds: bool, facts: Sequence[Theorem]) -> Theorem:
    """A proof or a disproof of a proposition about numbers that has no variables."""
    goal = claim if holds else negation(claim)
    if claim.op not in ("and", "or", "not", "implies"):
        return prove_goal(goal, facts)
    signs = [holds] * len(claim.args)
    if claim.op in ("not", "implies"):
        signs[0] = not holds
    parts = list(zip(claim.args, signs, strict=True))
    if claim.op == "not" or holds == (claim.op == "and"):
        return rules.logic(goal, *(_decided(part, sign, facts) for part, sign in parts))
    for part, sign in parts:
        with suppress(ProofNotFound):
            return rules.logic(goal, _decided(part, sign, facts))
    raise ProofNotFound(f"{claim} is not decided")
