"""An algebraic claim as a sum of squares times products of the facts (a Positivstellensatz certificate)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb, lcm, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from qvi_engine.kernel.polynomials import gap
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.signature import REAL
from qvi_engine.kernel.terms import FALSE, Term, eq, num
from qvi_engine.provers.inequalities.formulas.ring import fraction
from qvi_engine.provers.inequalities.formulas.shapes import (
    binary,
    is_atom,
    multiplied,
    parts,
    rank,
    root_exponent,
    total,
)
from qvi_engine.provers.inequalities.methods.common import attempt, here, renaming, sign
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.engine import Later, Reduction, Reductions, listed
from qvi_engine.provers.logic import ProofNotFound, axiom, negation
from qvi_engine.provers.signs import from_weights

MAX_ATOMS = 9
MAX_PRODUCTS = 70
MAX_MONOMIALS = 60  # in the basis of one sum of squares, before it is pruned


def by_sum_of_squares(context: Context, claim: Term) -> Reductions:
    if context.solver.is_aside or (claim is not FALSE and not (claim.op in ("le", "lt") and _is_algebraic(claim))):
        return
    facts = [fact for fact in context.relations if _is_algebraic(fact)]
    roots = list({node: None for term in (claim, *facts) for node in parts(term) if root_exponent(node)})
    if radicands := [base for base in dict.fromkeys(root.args[0] for root in roots) if base.op == "var"]:
        yield from _without_roots_of(context, claim, radicands, roots)
        return
    for root in roots:
        exponent = root.args[1].data
        facts += [root > 0 if context.plausible(root > 0) else root >= 0]
        facts += [eq(root**exponent.denominator, root.args[0] ** exponent.numerator)]
    relations = facts if claim is FALSE else [negation(claim), *facts]
    system = _System(relations)
    lowest = max(system.degrees) if claim is FALSE else system.degrees[0]
    for extra in range(3):
        yield Later(max(0, extra - 1), _certified(context, claim, system, lowest + extra))


def _is_algebraic(claim: Term) -> bool:
    found = (node for node in parts(claim) if node.type == REAL and is_atom(node))
    return all(atom.op == "var" or (root_exponent(atom) or 0) > 0 for atom in found)


def _without_roots_of(context: Context, claim: Term, radicands: Sequence[Term], roots: Sequence[Term]) -> Reductions:
    """Make the roots of variables the variables."""
    values: dict[Term, Term] = {}
    definitions = {}
    for radicand in radicands:
        order = lcm(*(root.args[1].data.denominator for root in roots if root.args[0] is radicand))
        name = context.new_variable("u", claim, *values)
        values[name] = radicand ** Fraction(1, order)
        definitions[radicand] = name**order
    signs = [sign(name, context.plausible(value > 0)) for name, value in values.items()]
    yield from renaming(context, claim, values, signs, definitions)


class _System:
    """Relations as polynomials in their atoms."""

    def __init__(self, relations: Sequence[Term]) -> None:
        self.relations = relations
        found = {serial.atom for relation in relations for monomial in gap(relation) for serial in monomial}
        self.atoms = sorted(found, key=lambda atom: rank(binary(atom)))
        if not 0 < len(self.atoms) <= MAX_ATOMS:
            raise ProofNotFound("too many atoms, or none")
        self.space = fmpq_mpoly_ctx.get(("g", len(self.atoms)), "lex")
        self.scales = [max(map(abs, gap(relation).values()), default=Fraction(1)) for relation in relations]
        self.polynomials = [self._polynomial(*pair) for pair in zip(relations, self.scales, strict=True)]
        self.degrees = [int(polynomial.total_degree()) for polynomial in self.polynomials]
        self.is_homogeneous = all(len(set(map(len, gap(relation)))) == 1 for relation in relations)

    def _polynomial(self, relation: Term, scale: Fraction) -> fmpq_mpoly:
        return self.space.from_dict(
            {
                tuple(monomial.count(atom.serial) for atom in self.atoms): fmpq(*(value / scale).as_integer_ratio())
                for monomial, value in gap(relation).items()
            }
        )

    def term(self, polynomial: fmpq_mpoly) -> Term:
        factors = [binary(atom) for atom in self.atoms]
        return total(
            [
                multiplied(fraction(value), [(atom, int(k)) for atom, k in zip(factors, powers, strict=True) if k])
                for powers, value in polynomial.terms()
            ]
        )

    def monomials(self, degree: int) -> list[fmpq_mpoly]:
        """Those up to a degree; if all relations are homogeneous, those of that degree."""
        if comb(len(self.atoms) + degree - 1, degree) > 4 * MAX_MONOMIALS:
            raise ProofNotFound("too many monomials")
        degrees = [degree] if self.is_homogeneous else range(degree + 1)
        choices = (choice for k in degrees for choice in combinations_with_replacement(self.space.gens(), k))
        return [prod(choice, start=self.space.constant(1)) for choice in choices]

    def cones(self, degree: int) -> Iterator[tuple[tuple[int, ...], fmpq_mpoly, list[fmpq_mpoly], bool]]:
        """Products of the inequalities, by their places, with the monomials whose squares may multiply them."""
        places = [place for place, relation in enumerate(self.relations) if relation.op != "eq"]
        chosen: list[tuple[int, ...]] = []
        for size in range(5):
            more = [choice for choice in combinations(places, size) if sum(self.degrees[i] for i in choice) <= degree]
            if len(chosen) + len(more) > MAX_PRODUCTS:
                break
            chosen += more
        for choice in chosen:
            factor = prod((self.polynomials[place] for place in choice), start=self.space.constant(1))
            half, odd = divmod(degree - int(factor.total_degree()), 2)
            if odd and self.is_homogeneous:
                continue
            basis = self.monomials(half)
            if len(basis) > MAX_MONOMIALS:
                raise ProofNotFound("too many monomials")
            is_strict = all(self.relations[place].op == "lt" for place in choice)
            if is_strict and half and not self.is_homogeneous:
                yield choice, factor, basis[:1], True
            yield choice, factor, basis, is_strict and not half


@attempt
def _certified(context: Context, claim: Term, system: _System, degree: int) -> Reductions:
    cones = list(system.cones(degree))
    if not cones or not context.solver.may_afford_program():
        return
    from qvi_engine.provers.inequalities.numerics.squares import Cone, vanishing_squares  # it imports SciPy

    multiples = [
        (place, monomial)
        for place, relation in enumerate(system.relations)
        if relation.op == "eq" and system.degrees[place] <= degree
        for monomial in system.monomials(degree - system.degrees[place])
    ]
    free = [system.polynomials[place] * monomial for place, monomial in multiples]
    choices = [choice for choice, *_ in cones]
    if (found := vanishing_squares([Cone(*cone[1:]) for cone in cones], free)) is None:
        return
    squares, weights = found
    used = {place for choice, members in zip(choices, squares, strict=True) if members for place in choice}
    used |= {place for (place, _), weight in zip(multiples, weights, strict=True) if weight}
    needed = [system.relations[place] for place in sorted(used) if place or claim is FALSE]

    def build(*theorems: Theorem) -> Theorem:
        known = dict(zip(needed, theorems, strict=True))
        facts = [known[relation] if relation in known else assume(relation) for relation in system.relations]
        pieces = []
        for choice, members in zip(choices, squares, strict=True):
            for weight, member in members:
                scale = fraction(weight) / prod(system.scales[place] for place in choice)
                square = () if member.is_one() else (axiom("square", system.term(member)),)
                pieces.append((num(scale), (*square, *(facts[place] for place in choice))))
        for (place, monomial), weight in zip(multiples, weights, strict=True):
            if weight:
                pieces.append((system.term(monomial * weight) / system.scales[place], (facts[place],)))
        return from_weights(claim, pieces)

    how = (
        ("Sums of squares, times products of", *listed(needed), ", show this.")
        if needed
        else ("This is a sum of squares.",)
    )
    yield Reduction(how, here(context, *needed), build)
