"""Replace several logs, exponentials and roots by their tangents at once."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import islice

from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term, make, sqrt, substitute
from qvi_engine.provers.inequalities.formulas.ring import (
    coefficients,
    expanded,
    generators,
    is_linear,
    monomials,
    tidied,
)
from qvi_engine.provers.inequalities.formulas.shapes import (
    ZERO,
    atoms,
    replaced,
    root_exponent,
    summands,
    total,
    variables,
)
from qvi_engine.provers.inequalities.laws.equations import follows
from qvi_engine.provers.inequalities.methods.common import here
from qvi_engine.provers.inequalities.methods.estimates import exp_tangent_at, log_tangents, root_tangent_at
from qvi_engine.provers.inequalities.numerics.witnesses import Hunt, Values
from qvi_engine.provers.inequalities.search.bounds import Bound
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Reduction, Reductions, listed
from qvi_engine.provers.logic import ProofNotFound, gap_term, negation, product

_HUNTING_STEPS = 7


def by_paired_tangents(context: Context, claim: Term) -> Reductions:
    """As for Jensen's inequality: bound each log that is taken away by its tangent at one that is added."""
    polynomial = claim.args[1]
    logs = [g for g in generators(polynomial) if g.op == "log" and g.free]
    if len(logs) < 3 or not all(is_linear(polynomial, g) for g in logs):
        return
    weights = {g: coefficients(polynomial, g)[1] for g in logs}
    added = [g for g in logs if not context.plausible(weights[g] <= 0)]
    bounds = []
    for taken in (g for g in logs if g not in added):
        partners = added if len(added) == 1 else [g for g in added if expanded(weights[g] + weights[taken]) is ZERO]
        if not partners:
            return
        bounds += [bound for bound in log_tangents(context, taken, partners[0].args[0]) if bound.side < 0]
    if bounds:
        yield from _replaced_by(context, claim, bounds)


def by_tangents_where_tight(context: Context, claim: Term) -> Reductions:
    """Take each tangent at the point where the claim comes closest to failing."""
    polynomial = claim.args[1]
    curved = [g for g in generators(polynomial) if g.free and g.op != "var"]
    if context.solver.is_aside or context.definitions or len(curved) < 2:
        return
    if not all(is_linear(polynomial, g) and (g.op in ("log", "exp") or g is sqrt(g.args[0])) for g in curved):
        return
    if any(len(set(curved).intersection(dict(factors))) > 1 for _, factors in monomials(polynomial)):
        return
    point = _tightest(context, claim)
    bounds = []
    for atom in curved:
        side = context.seeming_sign(coefficients(polynomial, atom)[1])
        centre = tidied(substitute(atom.args[0], point))
        tangents = {"log": log_tangents, "exp": exp_tangent_at, "pow": root_tangent_at}[atom.op](context, atom, centre)
        bounds += [bound for bound in tangents if bound.side == side]
    if len(bounds) == len(curved):
        yield from _replaced_by(context, claim, bounds)


def by_tangents_of_roots(context: Context, claim: Term) -> Reductions:
    """In a sum as it is written, replace each square root by its tangent at the tightest point, also in a divisor."""
    pieces = [piece if side > 0 else -piece for side, piece in summands(gap_term(claim))]
    roots = [atom for atom in atoms(gap_term(claim)) if atom.free and root_exponent(atom) == Fraction(1, 2)]
    if len(roots) < 3 or context.definitions:
        return
    point = _tightest(context, claim)
    centres = {root: tidied(substitute(root.args[0], point)) for root in roots}
    tangents = {root: (root.args[0] + centre) / (2 * sqrt(centre)) for root, centre in centres.items()}
    smaller = [replaced(piece, tangents) for piece in pieces]
    needs = [low <= piece for low, piece in zip(smaller, pieces, strict=True) if low is not piece]
    goals = here(context, make(claim.op, 0, total(smaller)), *needs)
    yield Reduction(("Replace each root by a tangent.",), goals, partial(follows, claim))


def _tightest(context: Context, claim: Term) -> Values:
    hunt = Hunt(context.facts, negation(claim), list(dict.fromkeys((*context.variables, *variables(claim)))))
    if any(islice(hunt.steps(), _HUNTING_STEPS)) or (point := hunt.tightest()) is None:
        raise ProofNotFound("the claim seems false, or no point is tightest")
    return point


def _replaced_by(context: Context, claim: Term, bounds: Sequence[Bound]) -> Reductions:
    """The claim is linear in each atom, with a coefficient of the sign that suits its bound."""
    polynomial = claim.args[1]
    weights = [coefficients(polynomial, bound.term)[1] for bound in bounds]
    rest = polynomial + total([w * (bound.value - bound.term) for w, bound in zip(weights, bounds, strict=True)])
    signs = [weight >= 0 if bound.side > 0 else weight <= 0 for weight, bound in zip(weights, bounds, strict=True)]
    needs = list(dict.fromkeys(need for bound in bounds for need in bound.needs))

    def build(main: Theorem, *theorems: Theorem) -> Theorem:
        known = dict(zip((*signs, *needs), theorems, strict=True))
        gaps = [
            product(known[weight], bound.theorem(*(known[need] for need in bound.needs)))
            for weight, bound in zip(signs, bounds, strict=True)
        ]
        return follows(claim, main, *gaps)

    reason = ("Use the tangents", *listed(bound.claim() for bound in bounds), ".")
    yield Reduction(reason, here(context, make(claim.op, 0, rest), *signs, *needs), build)
