"""Terms as rational functions of their atoms, for factoring and solving. Nothing here is a proof."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import lcm, prod
from operator import add

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from qvi_engine.kernel.polynomials import whole_exponent
from qvi_engine.kernel.terms import Term, make, num
from qvi_engine.provers.inequalities.formulas.shapes import (
    Factors,
    atoms,
    constant,
    denominators,
    is_atom,
    is_polynomial_in,
    multiplied,
    rank,
    root_exponent,
    total,
)
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import ProofNotFound

MAX_MONOMIALS = 1500
MAX_FACTORED_DEGREE = 60

Quotient = tuple[fmpq_mpoly, fmpq_mpoly]


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class Ring:
    """The polynomials in a term's atoms. All roots of one base are powers of one generator."""

    def __init__(self, term: Term) -> None:
        self.orders: dict[Term, int] = {}  # by base
        self.roots: list[Term] = []
        plain, pending = [], list(atoms(term))
        for atom in pending:
            if (exponent := root_exponent(atom)) is None:
                plain.append(atom)
                continue
            self.roots.append(atom)
            self.orders[atom.args[0]] = lcm(self.orders.get(atom.args[0], 1), exponent.denominator)
            pending += [inner for inner in atoms(atom.args[0]) if inner not in pending]
        self.generators = sorted([*plain, *map(self.root, self.orders)], key=rank)
        self.space = fmpq_mpoly_ctx.get(("g", max(1, len(self.generators))), "lex")
        self.symbols = dict(zip(self.generators, self.space.gens(), strict=False))
        self._one = self.space.constant(1)
        self._quotients: dict[Term, Quotient] = {}

    def root(self, base: Term) -> Term:
        return base ** Fraction(1, self.orders[base])

    def order(self, generator: Term) -> int:
        """The power of a generator that is its base; 1 if it is no root."""
        return 1 if root_exponent(generator) is None else self.orders[generator.args[0]]

    def quotient(self, node: Term) -> Quotient:
        """A numerator and a denominator without a common factor."""
        if node not in self._quotients:
            top, bottom = self._quotient(node)
            if bottom.is_zero() or len(top) + len(bottom) > MAX_MONOMIALS:
                raise ProofNotFound("a quotient is undefined or too large")
            if not bottom.is_one():
                common = top.gcd(bottom) * bottom.leading_coefficient()
                top, bottom = top / common, bottom / common
            self._quotients[node] = top, bottom
        return self._quotients[node]

    def _quotient(self, node: Term) -> Quotient:
        op, args = node.op, node.args
        if op == "num":
            return self.space.constant(fmpq(*node.data.as_integer_ratio())), self._one
        if (exponent := root_exponent(node)) is not None:
            return self._power((self.symbols[self.root(args[0])], self._one), int(exponent * self.orders[args[0]]))
        if is_atom(node):
            return self.symbols[node], self._one
        if op == "pow":
            return self._power(self.quotient(args[0]), whole_exponent(args[1]) or 0)
        values = [self.quotient(argument) for argument in args]
        if op in ("sub", "neg", "div"):
            values[-1] = values[-1][::-1] if op == "div" else (-values[-1][0], values[-1][1])
        if op in ("mul", "product", "div"):
            return prod((a for a, _ in values), start=self._one), prod((b for _, b in values), start=self._one)
        top, bottom = self._one * 0, self._one
        for a, b in values:
            top, bottom = (top + a, b) if b == bottom else (top * b + a * bottom, bottom * b)
        return top, bottom

    def _power(self, base: Quotient, exponent: int) -> Quotient:
        above, below = base if exponent >= 0 else reversed(base)
        top, bottom = self._one, self._one
        for _ in range(abs(exponent)):
            top, bottom = top * above, bottom * below
            if len(top) + len(bottom) > MAX_MONOMIALS:
                raise ProofNotFound("a power is too large to multiply out")
        return top, bottom

    def coefficients(self, polynomial: fmpq_mpoly, generator: Term) -> dict[int, fmpq_mpoly]:
        """The non-zero coefficients of the generator's powers."""
        place = self.generators.index(generator)
        groups: dict[int, dict[tuple[int, ...], fmpq]] = {}
        for powers, coefficient in polynomial.terms():
            groups.setdefault(int(powers[place]), {})[*powers[:place], 0, *powers[place + 1 :]] = coefficient
        return {degree: self.space.from_dict(groups[degree]) for degree in sorted(groups)}

    def occurring(self, polynomial: fmpq_mpoly) -> list[Term]:
        return [
            generator for generator, degree in zip(self.generators, polynomial.degrees(), strict=False) if degree > 0
        ]

    def monomials(self, polynomial: fmpq_mpoly) -> Iterator[tuple[Fraction, Factors]]:
        for powers, coefficient in polynomial.terms():
            yield fraction(coefficient), tuple((g, int(k)) for g, k in zip(self.generators, powers, strict=False) if k)

    def lowest(self, generator: Term, count: int) -> tuple[Term, int]:
        if (order := self.order(generator)) > 1 and count % order:
            return generator.args[0] ** Fraction(count, order), 1
        return generator, count

    def term(self, polynomial: fmpq_mpoly) -> Term:
        added: list[Term] = []
        taken: list[Term] = []
        for coefficient, factors in self.monomials(polynomial):
            size = multiplied(abs(coefficient), (self.lowest(*factor) for factor in factors))
            (added if coefficient > 0 else taken).append(size)
        if len(taken) > 24:
            taken = [total(taken)]
        start = total(added) if added or not taken else -taken.pop(0)
        return reduce(Term.__sub__, taken, start)

    def reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """Replace whole powers of roots by their bases."""
        for generator in reversed(self.generators):
            if (order := self.order(generator)) > 1 and not polynomial.is_zero():
                symbol, base = self.symbols[generator], self.quotient(generator.args[0])[0]
                pieces = self.coefficients(polynomial, generator).items()
                polynomial = reduce(add, (c * base ** (k // order) * symbol ** (k % order) for k, c in pieces))
        return polynomial

    def _without_roots(self, polynomial: fmpq_mpoly) -> tuple[fmpq_mpoly, dict[Term, int]]:
        """Take out the roots that divide a reduced polynomial, as sqrt(x) divides x + sqrt(x)."""
        taken: dict[Term, int] = {}
        for generator in reversed(self.generators):
            while (order := self.order(generator)) > 1 and generator.free and generator in self.occurring(polynomial):
                symbol, base = self.symbols[generator], self.quotient(generator.args[0])[0]
                free = self.coefficients(polynomial, generator).get(0, self._one * 0)
                quotient, remainder = divmod(free, base)
                if not remainder.is_zero():
                    break
                polynomial = (polynomial - free) / symbol + quotient * symbol ** (order - 1)
                taken[generator] = taken.get(generator, 0) + 1
        return polynomial, taken

    def factored(self, node: Term) -> tuple[Fraction, list[tuple[fmpq_mpoly, int]]]:
        """A number times powers of irreducible polynomials. The bases of the roots must be polynomials."""
        top, bottom = self.quotient(node)
        top, taken = self._without_roots(self.reduced(top))
        if top.is_zero():
            return Fraction(0), []
        (above, upper), (below, lower) = factors_of(top), factors_of(bottom)
        counts: dict[str, tuple[fmpq_mpoly, int]] = {}

        def include(factor: fmpq_mpoly, count: int) -> None:
            counts[str(factor)] = factor, counts.get(str(factor), (factor, 0))[1] + count

        for factor, count in (*upper, *((f, -k) for f, k in lower), *((self.symbols[g], k) for g, k in taken.items())):
            include(factor, count)
        coefficient = above / below
        for generator in reversed(self.generators):
            order, count = self.order(generator), counts.get(str(self.symbols[generator]), (None, 0))[1]
            if order > 1 and (whole := int(count / order)):
                include(self.symbols[generator], -whole * order)
                unit, pieces = factors_of(self.quotient(generator.args[0])[0])
                coefficient *= unit**whole
                for factor, times in pieces:
                    include(factor, times * whole)
        return coefficient, [(factor, count) for factor, count in counts.values() if count]


def factors_of(polynomial: fmpq_mpoly) -> tuple[Fraction, list[tuple[fmpq_mpoly, int]]]:
    """At a high degree only repeated factors are sought, and none that would turn a few terms into many."""
    if polynomial.total_degree() <= MAX_FACTORED_DEGREE:
        unit, factors = polynomial.factor()
    else:
        unit, factors = polynomial.factor_squarefree()
        if any(len(factor) > MAX_FACTORED_DEGREE > len(polynomial) for factor, _ in factors):
            common = polynomial.term_content()
            rest = polynomial / common
            unit = rest.leading_coefficient() * common.leading_coefficient()
            factors = [*common.factor()[1], (rest / rest.leading_coefficient(), 1)]
    return fraction(unit), [(factor, int(count)) for factor, count in factors]


ring_of = remembered(Ring)


@remembered
def expanded(term: Term) -> Term:
    """A polynomial, multiplied out."""
    return ring_of(term).term(ring_of(term).quotient(term)[0])


@remembered
def factorisation(term: Term) -> tuple[Fraction, Factors]:
    ring = ring_of(term)
    coefficient, factors = ring.factored(term)
    return coefficient, tuple(sorted(((ring.term(f), k) for f, k in factors), key=lambda factor: rank(factor[0])))


def tidied(node: Term) -> Term:
    """A formula without variables, with its rational parts worked out."""
    if (value := constant(node)) is not None:
        return num(value)
    node = make(node.op, *map(tidied, node.args))
    return (
        node
        if is_atom(node) or any(map(atoms, denominators(node))) or any((root_exponent(a) or 0) < 0 for a in atoms(node))
        else expanded(node)
    )


@remembered
def coefficients(polynomial: Term, generator: Term) -> dict[int, Term]:
    ring = ring_of(polynomial)
    return {k: ring.term(c) for k, c in ring.coefficients(ring.quotient(polynomial)[0], generator).items()}


@remembered
def generators(polynomial: Term) -> list[Term]:
    ring = ring_of(polynomial)
    return ring.occurring(ring.quotient(polynomial)[0])


@remembered
def monomials(polynomial: Term) -> list[tuple[Fraction, Factors]]:
    ring = ring_of(polynomial)
    return [(c, tuple(ring.lowest(*f) for f in factors)) for c, factors in ring.monomials(ring.quotient(polynomial)[0])]


def is_linear(polynomial: Term, term: Term) -> bool:
    return (
        is_polynomial_in(polynomial, term)
        and term in generators(polynomial)
        and max(coefficients(polynomial, term)) == 1
    )
