"""Which methods are tried on a claim, and at what cost."""

from functools import partial

from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import FALSE, Term
from qvi_engine.provers.inequalities.formulas.shapes import PIECEWISE, ZERO
from qvi_engine.provers.inequalities.methods import (
    abstraction,
    bisection,
    connectives,
    cutting,
    direct,
    hypotheses,
    monotone,
    piecewise,
    polynomial,
    sides,
    squares,
    substitution,
    sums,
    tangents,
    taylor,
    termwise,
)
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Method, Methods
from qvi_engine.provers.logic import ProofNotFound, gap_term

_CONNECTIVES: dict[tuple[str, ...], Method] = {
    ("and",): connectives.conjunction,
    ("or",): connectives.disjunction,
    ("integer",): connectives.whole,
    ("not", "eq"): connectives.inequation,
    ("not", "integer"): connectives.fractional,
}

_IMMEDIATE: Methods = ((0, direct.by_terms_alone), (0, sums.by_sum), (0, direct.by_shape), (0, direct.by_intervals))

_PIECEWISE: Methods = (*_IMMEDIATE, (0, piecewise.by_branches), (2, polynomial.by_atom_bound))

_REDUCIBLE: Methods = ((0, direct.by_factors), (1, direct.by_sign_of_divisor))

_AS_STATED: Methods = (*_REDUCIBLE, (0, direct.by_intervals), (1, termwise.by_terms))

_CONSTANT: Methods = (*_IMMEDIATE, (0, sides.by_exp), (1, sides.by_powers), (1, sides.by_logs))

_OPENING: Methods = (
    *_IMMEDIATE,
    (0, hypotheses.by_zero_base),
    (0, substitution.by_sole_atom),
    (0, tangents.by_paired_tangents),
    (0, sides.by_exp),
    (0, piecewise.by_integer_values),
    (1, piecewise.by_integer_gap),
    (0, hypotheses.by_forgetting),
    (0, hypotheses.by_half_equation),
    (1, polynomial.by_variable_bound),
    (1, polynomial.by_completing_square),
)

_ONE_VARIABLE: Methods = (
    *_OPENING,
    (1, piecewise.by_naming_integer),
    (1, monotone.by_derivative),
    (1, bisection.by_bisection),
    (1, taylor.by_taylor),
    (1, sides.by_powers),
    (1, cutting.by_cutting),
    (1, hypotheses.by_solving_fact),
    (1, hypotheses.by_raising_fact),
    (1, substitution.by_renaming),
    (1, monotone.by_turning_point),
    (2, polynomial.by_atom_bound),
    (2, sides.by_logs),
    (2, monotone.by_concavity),
    (3, monotone.by_inner_bound),
    (4, hypotheses.by_boundary),
    (4, hypotheses.by_contraposition),
    (5, sums.by_products),
    (6, partial(bisection.by_bisection, evaluations=4000)),
)

_SEVERAL_VARIABLES: Methods = (
    *_OPENING,
    (0, hypotheses.by_nonzero_coefficient),
    (1, hypotheses.by_self_bounding),
    (1, sides.by_logs),
    (1, monotone.by_turning_point),
    (1, sides.by_powers),
    (1, monotone.by_derivative),
    (1, piecewise.by_naming_integer),
    (1, substitution.by_renaming),
    (1, hypotheses.by_solving_fact),
    (1, hypotheses.by_raising_fact),
    (1, substitution.by_ordering),
    (2, tangents.by_tangents_where_tight),
    (2, sums.by_squares),
    (2, substitution.by_symmetry),
    (2, polynomial.by_atom_bound),
    (2, monotone.by_inner_bound),
    (2, polynomial.by_slope_sign),
    (3, monotone.by_concavity),
    (3, termwise.by_terms),
    (3, squares.by_sum_of_squares),
    (4, bisection.by_bisection),
    (4, hypotheses.by_contraposition),
    (4, hypotheses.by_boundary),
    (5, sums.by_products),
    (8, partial(bisection.by_bisection, evaluations=4000)),
)

_ELIMINATING: Methods = (
    *_IMMEDIATE,
    (0, hypotheses.by_self_bounding),
    (0, tangents.by_paired_tangents),
    (0, sides.by_logs),
    (0, polynomial.by_variable_bound),
    (0, sides.by_powers),
    (0, polynomial.by_completing_square),
)

_ALGEBRAIC: Methods = (*_IMMEDIATE, (0, squares.by_sum_of_squares), (0, sides.by_any_power))


def choose(context: Context, claim: Term) -> Methods:
    if claim in context.facts:
        return [(0, direct.assumed)]
    if claim is FALSE:
        return [(0, connectives.contradiction), (3, sums.by_products)]
    if not context.samples:
        return [(0, connectives.from_contradiction), (3, sums.by_products)]
    if not context.plausible(claim):
        return []
    if claim.op == "eq":
        return [(0, connectives.equation), (1, piecewise.by_integer_values)]
    if claim.op not in ("le", "lt"):
        shape = (claim.op, claim.args[0].op) if claim.op == "not" else (claim.op,)
        return [(0, _CONNECTIVES[shape])] if shape in _CONNECTIVES else []
    if not claim.free and context.plausible(gap_term(claim) > 0):
        return [(0, direct.by_intervals), (0, direct.by_factors)]
    if abstraction.unwieldy_bases(claim):
        return [(0, abstraction.by_naming_bases), (0, direct.by_intervals), (4, direct.by_factors)]
    if not _is_irreducible(context, claim):
        return _AS_STATED if claim in context.solver.stated else _REDUCIBLE
    if piecewise.occurrences(context, claim, PIECEWISE):
        return _PIECEWISE
    methods = (_CONSTANT, _ONE_VARIABLE, _SEVERAL_VARIABLES)[min(len(claim.free), 2)]
    if hypotheses.open_powers(claim):  # little applies until they are exponentials
        return [
            (cost if (cost, method) in (*_IMMEDIATE, (0, hypotheses.by_zero_base)) else cost + 3, method)
            for cost, method in methods
        ]
    return methods


def choose_algebraic(context: Context, claim: Term) -> Methods:
    """A second strategy, which removes roots and goes straight for a sum of squares."""
    methods = choose(context, claim)
    if context.solver.is_aside or not methods:
        return methods
    if claim is FALSE or not context.samples:
        return [(0, squares.by_sum_of_squares)]
    if methods is _AS_STATED:
        return [(0, tangents.by_tangents_of_roots), (0, direct.by_factors)]
    if methods is _ONE_VARIABLE or methods is _SEVERAL_VARIABLES:
        return _ALGEBRAIC
    return [(cost, method) for cost, method in methods if not cost]


def _is_irreducible(context: Context, claim: Term) -> bool:
    if claim.args[0] is not ZERO:
        return False
    try:
        _, coefficient, factors = context.simplifier.factored(claim.args[1])
    except (ProofNotFound, KernelError):
        return False
    return coefficient == 1 and factors == ((claim.args[1], 1),)


def choose_eliminating(context: Context, claim: Term) -> Methods:
    """A third strategy, which only takes steps that remove a variable, a root or a fact, but takes any number."""
    methods = choose(context, claim)
    if context.solver.is_aside:
        return methods
    return _ELIMINATING if methods is _SEVERAL_VARIABLES else [(cost, method) for cost, method in methods if cost < 2]
