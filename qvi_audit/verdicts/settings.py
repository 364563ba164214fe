"""Reading the constants that `--set` and keyword arguments give."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction

from sympy import Basic, Rational

from numeric.inputs import InputError, Number, read_number
from qvi_engine.claims.claim import Claim
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Undecided
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.intervals import Intervals
from qvi_engine.kernel.terms import Term
from qvi_engine.statements.notation import Expr

CONSTANT_RANGE = Fraction(1, 10**30), Fraction(10**30)


def read_assignments(assignments: Iterable[str]) -> dict[str, str]:
    """The NAME=VALUE arguments of --set."""
    values: dict[str, str] = {}
    for assignment in assignments:
        name, equals, value = (piece.strip() for piece in assignment.partition("="))
        if not equals or values.setdefault(name, value) != value:
            raise InputError(f"--set takes each name once, as NAME=VALUE, not {assignment!r}")
    return values


def read_constants(constants: Mapping[str, Number], chosen: Iterable[Claim]) -> dict[str, Expr]:
    known = sorted({name for claim in chosen for name in claim.settings()})
    changes = {}
    for name, value in constants.items():
        if name not in known:
            offer = f"choose from {', '.join(known)}" if known else "it has none to set"
            raise InputError(f"{name!r} is not a constant of what is being checked; {offer}")
        changes[name] = _read_constant(value, name)
    return changes


def _read_constant(value: Number, name: str) -> Expr:
    """A number, or a formula such as sqrt(pi)/4 in the language of `prove`."""
    if isinstance(value, str | Basic) and re.search(r"pi|sqrt|log|exp|ln|\^|\*", str(value)):
        from qvi_engine.provers.inequalities.reading.problem import read_problem
        from qvi_engine.provers.inequalities.reading.symbolic import expression

        problem = read_problem(f"0 <= {value}", [])
        if problem.variables or len(problem.claims) > 1 or not _moderate(problem.claim.args[1], problem.conditions):
            raise InputError(f"{name} must be a number between 1e-30 and 1e30, not {str(value)[:200]}")
        number = expression(problem.claim.args[1]).doit()
    else:
        number = Rational(read_number(value, name))
    if number != 0 and not CONSTANT_RANGE[0] <= number <= CONSTANT_RANGE[1]:
        raise InputError(f"{name} must be 0, or lie between 1e-30 and 1e30, not {value}")
    return number


def _moderate(value: Term, conditions: list[Term]) -> bool:
    """It is defined, and no part of it is too large or too small for SymPy to work out."""
    sizes = (Intervals(30).enclose(part, {}) for part in subterms(value))
    if not all(end.is_finite() and abs(end.adjusted()) < 100 for ends in sizes for end in ends if end):
        return False
    with suppress(Undecided):
        return all(map(Evaluator(Instance()), conditions))
    return False
