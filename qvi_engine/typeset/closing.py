"""A hypothesis or a conclusion is meant at every pair and state. Where a reader would not assume so, it is printed."""

import sympy

from qvi_engine.statements.mdp import x, z
from qvi_engine.statements.notation import Expr, as_written, operator_of, to_term, unfolded_once
from qvi_engine.statements.operators import all_of, everywhere, is_integer


def closed_in_print(formula: Expr) -> Expr:
    """With the "for all z" that an "or", an implication or a name would hide."""
    with as_written():
        if formula.func is all_of:
            return all_of(*map(closed_in_print, formula.args))
        ranges = not to_term(formula).free.isdisjoint((x.variable, z.variable))
        return everywhere(formula) if ranges and not _is_componentwise(formula) else formula


def _is_componentwise(formula: Expr) -> bool:
    """It is made of relations alone."""
    if formula.is_Relational or formula.func is is_integer:
        return formula.func is not sympy.Ne
    if formula.func is all_of:
        return all(map(_is_componentwise, formula.args))
    operator = operator_of(formula)
    spelled_out = operator is not None and operator.shorthand_for is not None and r"\text" not in operator.latex
    return spelled_out and _is_componentwise(unfolded_once(formula))
