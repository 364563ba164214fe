"""Rewrite a term, with proof, as a product of irreducible polynomials in simple atoms.

Logs and roots are split over their factors, exp over its summands, and a symbolic power becomes an exp. Each law is
used only after the context has shown its conditions.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpz

from qvi_engine.kernel import rules
from qvi_engine.kernel.polynomials import Polynomial, Serial, as_term, cleared, gap, normal, plus, times
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import Term, eq, exp, integer, log, make, num
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.ring import expanded, factorisation, ring_of
from qvi_engine.provers.inequalities.formulas.shapes import (
    MAX_ORDER,
    ONE,
    ZERO,
    Factors,
    atoms,
    constant,
    denominators,
    multiplied,
    rank,
    root_exponent,
    total,
)
from qvi_engine.provers.inequalities.laws.equations import Rewriting, applied, chained, inside
from qvi_engine.provers.inequalities.numerics.rounding import recognised
from qvi_engine.provers.logic import ProofNotFound, axiom, detach, flipped, part

if TYPE_CHECKING:
    from qvi_engine.provers.inequalities.search.context import Context

NEEDED, WANTED = 8, 3  # the budgets for a condition that must be shown, and for one that only helps


class Factored(NamedTuple):
    rewrite: Rewriting
    coefficient: Fraction
    factors: Factors


class Grouped(NamedTuple):
    """A term as factors known not to be negative, times one polynomial."""

    rewrite: Rewriting
    scale: Fraction  # positive
    signed: Factors
    rest: Term


def _primes(value: Fraction) -> list[tuple[Term, int]]:
    """A positive number as powers of small primes and of what is left."""
    found = []
    for whole, sign in ((value.numerator, 1), (value.denominator, -1)):
        for prime in (2, 3, 5, 7, 11, 13, 17, 19):
            count = 0
            while whole % prime == 0:
                whole, count = whole // prime, count + 1
            if count:
                found.append((num(prime), sign * count))
        for degree in (2, 2, 2, 3, 3, 5):
            if whole > 1 and (root := int(fmpz(whole).root(degree))) ** degree == whole:
                whole, sign = root, sign * degree
        if whole > 1:
            found.append((num(whole), sign))
    return found


def _as_factors(polynomial: Term) -> Factors:
    return () if polynomial is ONE else ((polynomial, 1),)


class Simplifier:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.factored = cache(self._factored)
        self._atom = cache(self._new_atom)
        self._law = cache(self._new_law)

    def equal(self, left: Term, right: Term) -> Theorem:
        """An identity of rational functions, given the relations between roots and their bases."""
        if left is right:
            return axiom("reflexive", left)
        if not gap(eq(left, right)):
            return rules.combine(eq(left, right), (), ())
        ring = ring_of(left - right)
        merges = [
            self._as_root_power(atom, ring.root(atom.args[0]))
            for atom in ring.roots
            if atom is not ring.root(atom.args[0])
        ]
        sides = [inside(side, merges) for side in (left, right)]
        goal = eq(sides[0].end, sides[1].end)
        remainder = gap(goal)
        divisor = ONE
        nonzero = []
        while inverses := [a for a in {s.atom for m in remainder for s in m} if a.op == "div"]:
            inverse = max(inverses, key=rank)
            divisor *= inverse ** max(monomial.count(inverse.serial) for monomial in remainder)
            nonzero.append(self.context.need(~eq(inverse.args[1], 0)).theorem())
            remainder = cleared(remainder, inverse.args[1])
        weights = []
        for root in reversed(ring.generators):
            if (order := ring.order(root)) > 1 and remainder:
                base = inside(root.args[0], merges)
                multiple, remainder = _divided(remainder, next(iter(normal(root)))[0], order, normal(base.end))
                if multiple:
                    relation = part(detach(axiom("root", *root.args), self.context.need(base.start >= 0).theorem()), 1)
                    relation = chained(rules.restate(eq(root**order, base.start), relation), base.theorem())
                    weights.append((-as_term(multiple) * divisor, (relation,)))
        middle = rules.combine(goal, tuple(weights), tuple(nonzero))
        return chained(sides[0].theorem(), middle, flipped(sides[1].theorem())) if merges else middle

    def _as_root_power(self, atom: Term, root: Term) -> Rewriting:
        count = (root_exponent(atom) or 0) / root.args[1].data
        base, end = root.args[0], root ** num(count)

        def proof() -> Theorem:
            conditions = (base > 0,) if count < 0 else (base >= 0, root.args[1] > 0, num(count) > 0)
            law = laws.power_power(base, root.args[1], count)
            return rules.restate(
                eq(atom, end), flipped(detach(law, *(self.context.need(c).theorem() for c in conditions)))
            )

        return Rewriting(atom, end, proof)

    def _identity(self, start: Term, end: Term) -> Rewriting:
        return Rewriting(start, end, None if start is end else cache(partial(self.equal, start, end)))

    def _each(self, term: Term, rewrite: Callable[[Term], Rewriting]) -> Rewriting:
        return inside(term, [rewrite(atom) for atom in atoms(term)])

    def _factored(self, term: Term) -> Factored:
        """Each factor is turned so that it is positive, if it has one sign on the samples."""
        first = self._each(term, self._atom)
        for denominator in denominators(first.end):
            if not constant(denominator):
                self.context.need(~eq(denominator, 0))
        coefficient, found = factorisation(first.end)
        signs = [self.context.seeming_sign(factor) for factor, _ in found]
        if coefficient * prod(sign ** (count % 2) for sign, (_, count) in zip(signs, found, strict=True) if sign) < 0:
            free = [place for place, (_, count) in enumerate(found) if count % 2 and not signs[place]]
            if free:
                signs[free[0]] = -1
        factors = []
        for sign, (factor, count) in zip(signs, found, strict=True):
            factors.append((expanded(-factor) if sign < 0 else factor, count))
            coefficient *= -1 if sign < 0 and count % 2 else 1
            if count < 0:
                self.context.need(~eq(factors[-1][0], 0))
        rewrite = self._identity(first.end, multiplied(coefficient, factors))
        return Factored(first.then(rewrite), coefficient, tuple(factors))

    def grouped(self, term: Term, budget: int, strictly: bool = False) -> Grouped:
        rewrite, coefficient, factors = self.factored(term)
        signed: list[tuple[Term, int]] = []
        rest: list[tuple[Term, int]] = []
        for factor, count in factors:
            if self.context.show(factor > 0 if strictly or count < 0 else factor >= 0, budget) is not None:
                signed.append((factor, count))
                continue
            left = count % 2
            if not left and strictly and count > 0:  # a square may be 0
                left = 2
            if count != left:
                signed.append((factor, count - left))
            if left:
                rest.append((factor, left))
        scale = abs(coefficient) or Fraction(1)
        polynomial = multiplied(coefficient / scale, rest)
        ring = ring_of(polynomial)
        polynomial = ring.term(ring.reduced(ring.quotient(polynomial)[0]))
        end = multiplied(scale, [*signed, *_as_factors(polynomial)])
        return Grouped(rewrite.then(self._identity(rewrite.end, end)), scale, tuple(signed), polynomial)

    def _split(self, term: Term) -> Rewriting:
        """A base or a log's argument, as a product over which the laws can be used."""
        rewrite, scale, signed, rest = self.grouped(term, NEEDED)
        end = ZERO if rest is ZERO else multiplied(1, [*_primes(scale), *signed, *_as_factors(rest)])
        return rewrite.then(self._identity(rewrite.end, end))

    def _spread(self, term: Term) -> Rewriting:
        """An exponent, as a sum of numbers times simple products."""
        rewrite = self.factored(term).rewrite
        ring = ring_of(rewrite.end)
        top, bottom = ring.quotient(rewrite.end)
        whole, remainder = divmod(top, bottom)
        pieces = [multiplied(c, factors) for c, factors in ring.monomials(whole)]
        pieces += [multiplied(c, factors) / ring.term(bottom) for c, factors in ring.monomials(remainder)]
        alike: dict[Factors | Term, list[Term]] = {}  # t*log(9) - t*log(10) stays one summand
        for piece in pieces:
            alike.setdefault(tuple(f for f in factorisation(piece)[1] if f[0].free) or piece, []).append(piece)
        end = total([num(c) * multiplied(1, factors) for c, factors in map(factorisation, map(total, alike.values()))])
        return rewrite.then(self._identity(rewrite.end, end))

    def _new_atom(self, atom: Term) -> Rewriting:
        first = Rewriting(atom, atom)
        if atom in self.context.definitions:
            pass
        elif atom.op == "pow":
            exponent = self.factored(atom.args[1]).rewrite
            first = _with_arguments(atom, [self._split(atom.args[0]), exponent])
        elif atom.args:
            prepare = {"log": self._split, "exp": self._spread}.get(atom.op, lambda x: self.factored(x).rewrite)
            first = _with_arguments(atom, [prepare(argument) for argument in atom.args])
        if (value := self.context.definitions.get(first.end)) is not None:
            return first.then(Rewriting(first.end, value, partial(assume, eq(first.end, value)))).then(
                self._each(value, self._atom)
            )
        return first.then(self._law(first.end))

    def _by(
        self,
        start: Term,
        end: Term,
        law: Callable[..., Theorem],
        *conditions: Term,
        budget: int = NEEDED,
        afresh: bool = False,
    ) -> Rewriting:
        """Use a law if its conditions can be shown, and go on with the atoms of the result."""
        proofs = []
        for condition in conditions:
            if (proof := self.context.show(condition, budget)) is None:
                return Rewriting(start, start)
            proofs.append(proof)

        def theorem() -> Theorem:
            equation = law(*(proof.theorem() for proof in proofs))
            return equation if equation.conclusion is eq(start, end) else rules.restate(eq(start, end), equation)

        return Rewriting(start, end, cache(theorem)).then(self._each(end, self._atom if afresh else self._law))

    def _new_law(self, node: Term) -> Rewriting:
        if node.op in ("log", "exp", "pow"):
            return {"log": self._log, "exp": self._exp, "pow": self._power}[node.op](node)
        if node.op in ("abs", "max", "min"):
            for place, (value, margin) in enumerate(laws.branches(node)):
                rewrite = self._by(node, value, partial(laws.branch_value, node, place), margin >= 0, budget=WANTED)
                if rewrite.end is not node:
                    return rewrite
        return self._rounding(node) if node.op in ("floor", "ceiling") else Rewriting(node, node)

    def _log(self, node: Term) -> Rewriting:
        inner = node.args[0]
        if inner is ONE:
            return self._by(node, ZERO, laws.log_one)
        if inner.op == "exp":
            return self._by(node, inner.args[0], lambda: part(axiom("exp_log", inner.args[0]), 0))
        if inner.op == "mul":
            a, b = inner.args
            return self._by(node, log(a) + log(b), _using(basics.log_product, a, b), a > 0, b > 0)
        if inner.op == "pow":
            a, e = inner.args
            return self._by(node, e * log(a), _using(laws.log_power, a, e), a > 0)
        return Rewriting(node, node)

    def _exp(self, node: Term) -> Rewriting:
        inner = node.args[0]
        if inner is ZERO:
            return self._by(node, ONE, laws.exp_zero)
        if inner.op == "add":
            return self._by(node, exp(inner.args[0]) * exp(inner.args[1]), partial(axiom, "exp_sum", *inner.args))
        if inner.op != "mul" or inner.args[0].op != "num":
            return Rewriting(node, node)
        count, unit = inner.args
        if unit.op == "log" and count.data.denominator <= MAX_ORDER and abs(count.data) <= 200:
            base = unit.args[0]
            return self._by(node, base**count, lambda p: flipped(laws.unfolded(base, count, p)), base > 0, afresh=True)
        if count.data.denominator > 12 or abs(count.data.numerator) > MAX_ORDER:
            if count.data > 0:
                return Rewriting(node, node)
            count, unit = num(-1), num(-count.data) * unit
        end = exp(unit) if count is ONE else exp(unit) ** count
        return Rewriting(node, end, cache(lambda: rules.restate(eq(node, end), laws.exp_multiple(unit, count))))

    def _power(self, node: Term) -> Rewriting:
        base, exponent = node.args
        if atoms(node) != (node,):
            return Rewriting(node, node)
        if base is ZERO:
            return self._by(node, ZERO, lambda p: detach(part(axiom("power", 0, exponent), 1), p), exponent > 0)
        value = root_exponent(node)
        if value is None or base is ONE:
            return self._by(
                node, exp(exponent * log(base)), partial(laws.unfolded, base, exponent), base > 0, afresh=True
            )
        order = "le" if value > 0 else "lt"
        signs = [exponent > 0] if value > 0 else []
        result = Rewriting(node, node)
        if base.op == "mul":
            a, b = base.args
            conditions = [make(order, 0, a), make(order, 0, b), *signs]
            result = self._by(node, a**exponent * b**exponent, _using(laws.power_product, a, b, exponent), *conditions)
        elif base.op == "pow" and (count := constant(base.args[1])) is not None:
            a, inner = base.args
            conditions = [a >= 0, inner > 0, *signs] if count > 0 and value > 0 else [a > 0]
            result = self._by(node, a ** (count * value), _using(laws.power_power, a, inner, exponent), *conditions)
            if result.end is node and count % 2 == 0 and a.op != "abs":
                size = (make("abs", a) ** inner) ** exponent
                result = self._by(
                    node, size, lambda: applied(lambda x: (x ** (count / 2)) ** exponent, laws.abs_squared(a))
                )
        if result.end is node:
            if any(below.free for below in denominators(base)):
                raise ProofNotFound(f"the root {node} cannot be split")
            self.context.need(make(order, 0, base))
        return result

    def _rounding(self, node: Term) -> Rewriting:
        inner = node.args[0]
        for value in self._likely_integers(node):
            brackets = (
                (value <= inner, inner < value + 1) if node.op == "floor" else (value - 1 < inner, inner <= value)
            )
            rewrite = self._by(
                node, value, partial(laws.rounded_value, node, value), integer(value), *brackets, budget=WANTED
            )
            if rewrite.end is not node:
                return rewrite
        return Rewriting(node, node)

    def _likely_integers(self, node: Term) -> list[Term]:
        inner = node.args[0]
        found = []
        for sample in self.context.samples[:2]:
            exact = recognised(sample[inner])
            value = exact if exact is not None and exact.denominator == 1 else recognised(sample[node])
            if value is not None:
                found.append(num(value))
        if inner.free:
            found.append(inner)
        return list(dict.fromkeys(found))


def _using(law: Callable[..., Theorem], *terms: Term) -> Callable[..., Theorem]:
    return lambda *conditions: detach(law(*terms), *conditions)


def _with_arguments(atom: Term, rewrites: list[Rewriting]) -> Rewriting:
    result = Rewriting(atom, atom)
    for place, rewrite in enumerate(rewrites):
        if rewrite.start is not rewrite.end:
            before, after = result.end.args[:place], result.end.args[place + 1 :]

            def around(argument: Term, before: tuple[Term, ...] = before, after: tuple[Term, ...] = after) -> Term:
                return make(atom.op, *before, argument, *after)

            proof = cache(partial(lambda f, r: applied(f, r.theorem()), around, rewrite))
            result = result.then(Rewriting(result.end, around(rewrite.end), proof))
    return result


def _divided(polynomial: Polynomial, root: Serial, order: int, base: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder on division by root**order - base."""
    quotients: list[Polynomial] = []
    while high := {monomial: c for monomial, c in polynomial.items() if monomial.count(root) >= order}:
        lowered = {m[: m.index(root)] + m[m.index(root) + order :]: c for m, c in high.items()}
        quotients.append(lowered)
        polynomial = plus([{m: c for m, c in polynomial.items() if m not in high}, times(lowered, base)])
    return plus(quotients), polynomial
