"""Plant slips in the printed statements, one at a time, and count those that `pytest proofs/` catches.

    python benchmarks/slips.py [ID ...]

A slip changes one number, exponent, sign or direction, anywhere in a statement or in the definitions under it.
The exit code is 1 if one goes unnoticed.
"""

import sys
from collections.abc import Iterator

import sympy
from mpmath import mp

from qvi_audit.verdicts import registry
from qvi_engine.claims.claim import Claim
from qvi_engine.claims.comparing import DIGITS, Computed, compare
from qvi_engine.evaluation.refutation import NotConfirmed
from qvi_engine.kernel.signature import REAL
from qvi_engine.statements.notation import Expr, as_written, to_term, unfolded_once
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.failure import StepFailed
from qvi_engine.typeset import text

OTHER_RELATIONS = {
    "<=": (">=", "<"),
    "<": (">", "<="),
    ">=": ("<=", ">"),
    ">": ("<", ">="),
    "==": ("<=", ">="),
    "!=": ("==",),
}


def slips(expression: Expr) -> Iterator[tuple[Expr, str]]:
    """Each expression that differs in one place, with a description of the change."""
    if not isinstance(expression, sympy.Basic):
        return
    if expression.is_Rational:
        other = sympy.Rational(expression.p + 1, expression.q) if expression != -1 else sympy.Integer(1)
        yield other, f"{expression} to {other}"
    elif (meaning := unfolded_once(expression)) is not expression:
        yield from slips(meaning)
    else:
        if expression.is_Relational and to_term(expression.lhs).type == REAL:
            for relation in OTHER_RELATIONS[expression.rel_op]:
                yield sympy.Rel(*expression.args, relation), f"{expression.rel_op} to {relation}"
        for arguments, change in slips_in(expression.args):
            where = "" if " in " in change else f" in {text(expression)}"
            yield expression.func(*arguments), change + where


def slips_in(expressions: tuple[Expr, ...]) -> Iterator[tuple[list[Expr], str]]:
    for place, expression in enumerate(expressions):
        for changed, change in slips(expression):
            yield [*expressions[:place], changed, *expressions[place + 1 :]], change


def catcher(claim: Claim, computed: Computed, slipped: Statement) -> str:
    """The first kind of evidence that notices."""
    try:
        compare(slipped, computed)
    except NotConfirmed:
        return "numeric check"
    if claim.expected[0] == "proved":
        try:
            claim.attempt(slipped)
        except StepFailed:
            return "kernel"
    return "missed"


def tally(claim: Claim) -> dict[str, int]:
    counts = dict.fromkeys(("numeric check", "kernel", "missed"), 0)
    statement = claim.stated()
    computed = claim.numeric_check()
    with as_written():
        planted = list(slips_in((*statement.given, *statement.then)))
    compare(statement, computed)
    for formulas, change in planted:
        slipped = Statement(formulas[: len(statement.given)], formulas[len(statement.given) :])
        outcome = catcher(claim, computed, slipped)
        counts[outcome] += 1
        if outcome == "missed":
            print(f"  {claim.id} misses: {change}")
    return counts


def main(ids: list[str]) -> int:
    printed = [claim for claim in registry.claims().values() if claim.kind == "printed"]
    totals: dict[str, int] = {}
    with mp.workdps(DIGITS):
        for claim in list(map(registry.claim, ids)) or printed:
            counts = tally(claim)
            print(claim.id, counts, flush=True)
            totals = {outcome: totals.get(outcome, 0) + count for outcome, count in counts.items()}
    print("in all", totals)
    return 1 if totals["missed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
