"""Prove a relation from products of facts, with the weights found by linear programming.

The goal is negated, and facts are multiplied by monomials of known sign that make their terms meet. Denominators
are cleared, and a power of a root is replaced by its radicand.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations_with_replacement
from typing import NamedTuple

from qvi_engine.kernel import rules
from qvi_engine.kernel.intervals import Intervals
from qvi_engine.kernel.polynomials import ONE, Monomial, Polynomial, as_term, cleared, gap, normal, plus, times
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import BY_SERIAL, FALSE, Term, num
from qvi_engine.provers.logic import ProofNotFound, axiom, by_contradiction, conjuncts, detach, negation, part
from qvi_engine.provers.signs import Signs, atoms, is_relation, is_strict
from qvi_engine.provers.simplex import vanishing_combination

MAX_EFFORT = 4
MAX_COLUMNS = 1200
MAX_ENTRIES = 12_000  # of the linear program, once denominators are cleared
_DIGITS = 12


class _Column(NamedTuple):
    """`weight` times the facts' gaps. The weight is 1 unless one of the facts is an equation."""

    facts: tuple[Theorem, ...]
    weight: Term
    kind: str
    polynomial: Polynomial


def algebra(goal: Term, facts: Iterable[Theorem], signs: Signs | None = None, effort: int = MAX_EFFORT) -> Theorem:
    """A relation, a conjunction of them, or false. `signs` holds background facts; by default, the facts themselves."""
    facts = list(conjuncts(*facts))
    signs = Signs(facts) if signs is None else signs
    if goal.op == "and":
        return rules.logic(goal, *(algebra(piece, facts, signs, effort) for piece in goal.args))
    if goal is not FALSE and not is_relation(goal):
        raise ProofNotFound(f"{goal} is not a relation between numbers")
    if goal.op == "eq":
        left, right = goal.args
        if not gap(goal):
            return rules.combine(goal, (), ())
        sides = [algebra(side, facts, signs, effort) for side in (left <= right, right <= left)]
        return rules.logic(goal, axiom("trichotomy", left, right), *sides)
    for claim in (goal, *(fact.conclusion for fact in facts)):
        signs.remember(claim)
    contrary = [] if goal is FALSE else [assume(negation(goal))]
    search = _Search([*contrary, *(fact for fact in facts if is_relation(fact.conclusion))], signs)
    for _ in zip(range(effort + 1), search.rounds(), strict=False):
        if (clash := search.contradiction()) is not None:
            return clash if goal is FALSE else by_contradiction(goal, clash)
    raise ProofNotFound(f"no combination of the facts gives {goal}")


class _Search:
    def __init__(self, facts: Sequence[Theorem], signs: Signs) -> None:
        self.facts, self.signs = facts, signs
        self.columns: dict[tuple[tuple[Theorem, ...], Term], _Column] = {}
        self.monomials: dict[Monomial, None] = {}

    def rounds(self) -> Iterator[None]:
        """Add ever more columns, pausing when it is worth trying to solve."""
        self.add(())
        for fact in self.facts:
            self.add((fact,))
        targets = list(self.monomials)
        present = {serial for monomial in targets for serial in monomial}
        present |= {a.serial for s in present if BY_SERIAL[s].op == "div" for a in atoms(normal(BY_SERIAL[s].args[1]))}
        background = [
            fact
            for fact in self.signs.relations
            if fact not in self.facts and all(atom.serial in present for atom in atoms(gap(fact.conclusion)))
        ]
        numbers = [bound for serial in sorted(present) for bound in _enclosure(BY_SERIAL[serial])]
        background += numbers
        for fact in (*self.signs.related(dict.fromkeys(targets, Fraction(1))), *numbers):
            self.add((fact,))
        yield
        self.match(self.facts, targets)
        yield
        self.match(background, targets)
        yield
        for pair in combinations_with_replacement([*self.facts, *background], 2):
            self.add(pair)
        for atom in sorted(present):
            for fact in self.facts:
                self.multiply(fact, BY_SERIAL[atom])
        yield
        self.match([*self.facts, *background], list(self.monomials))
        yield

    def add(self, facts: tuple[Theorem, ...], weight: Term | None = None, new: Polynomial | None = None) -> None:
        """Add a column, and notice its monomials, or those of `new` in their place."""
        weight = num(1) if weight is None else weight
        if (facts, weight) in self.columns or len(self.columns) >= MAX_COLUMNS:
            return
        kinds = {fact.conclusion.op for fact in facts}
        polynomial = reduce(
            times, (gap(fact.conclusion) for fact in facts), ONE if weight is num(1) else normal(weight)
        )
        kind = "eq" if "eq" in kinds else "le" if "le" in kinds else "lt"
        self.columns[facts, weight] = _Column(facts, weight, kind, polynomial)
        for monomial in polynomial if new is None else new:
            if monomial not in self.monomials:
                self.monomials[monomial] = None
                self.notice(monomial)

    def notice(self, monomial: Monomial) -> None:
        """Add what is known of a new monomial: its sign, and the value of any whole power of a root in it."""
        if monomial and (sign := self.signs.of(as_term({monomial: Fraction(1)}))) is not None:
            self.columns[(sign,), num(1)] = _Column((sign,), num(1), sign.conclusion.op, gap(sign.conclusion))
        for serial, degree in Counter(monomial).items():
            atom = BY_SERIAL[serial]
            root = atom.args[1] if atom.op == "div" else atom
            if root.op != "pow" or root.args[1].op != "num" or root.args[1].data < 0:
                continue
            order = root.args[1].data.denominator
            if degree >= order > 1 and (radicand := self.signs.nonnegative(root.args[0])) is not None:
                rest = as_term({tuple(sorted((Counter(monomial) - Counter({serial: order})).elements())): Fraction(1)})
                equation = part(detach(axiom("root", *root.args), radicand), 1)
                if root is atom:
                    self.add((equation,), rest)
                else:
                    reduced = rest / root.args[0] ** root.args[1].data.numerator
                    self.add((equation,), reduced * atom**order, normal(reduced))

    def multiply(self, fact: Theorem, factor: Term) -> None:
        if fact.conclusion.op == "eq":
            self.add((fact,), factor)
        elif (sign := self.signs.of(factor)) is not None:
            self.add((fact, sign))

    def match(self, facts: Sequence[Theorem], targets: Sequence[Monomial]) -> None:
        """Multiply each fact so that one of its monomials becomes a target."""
        counted = [Counter(target) for target in targets]
        for fact in facts:
            for source in map(Counter, gap(fact.conclusion)):
                fixed = [s for s in source if not is_strict(self.signs.of(BY_SERIAL[s]))]  # cannot be divided by
                for target in counted if len(self.columns) < MAX_COLUMNS else ():
                    if target != source and all(source[s] <= target[s] for s in fixed):
                        above, below = (tuple(sorted(c.elements())) for c in (target - source, source - target))
                        factor = as_term({above: Fraction(1)})
                        self.multiply(fact, factor / as_term({below: Fraction(1)}) if below else factor)

    def contradiction(self) -> Theorem | None:
        columns = list(self.columns.values())
        polynomials = [column.polynomial for column in columns]
        nonzero: list[Theorem] = []
        tried: set[int] = set()
        while inverses := [
            BY_SERIAL[serial]
            for serial in {serial for polynomial in polynomials for monomial in polynomial for serial in monomial}
            if BY_SERIAL[serial].op == "div" and serial not in tried
        ]:
            inverse = max(inverses, key=lambda atom: (atom.depth, atom.serial))
            tried.add(inverse.serial)
            if (fact := self.signs.nonzero(inverse.args[1])) is not None:
                nonzero.append(fact)
                polynomials = _without(inverse, polynomials)
            if sum(map(len, polynomials)) > MAX_ENTRIES:
                return None
        weights = vanishing_combination(polynomials, [column.kind for column in columns])
        if weights is None:
            return None
        used = [(num(weight), columns[index]) for index, weight in weights.items()]
        parts = tuple((weight if c.weight is num(1) else weight * c.weight, c.facts) for weight, c in used)
        return rules.combine(FALSE, parts, tuple(nonzero))


def _without(inverse: Term, polynomials: list[Polynomial]) -> list[Polynomial]:
    """Polynomials with the same linear relations, once `inverse` times its denominator is 1."""
    denominator, serial = inverse.args[1], inverse.serial
    if len(normal(denominator)) > 1:
        highest = max(monomial.count(serial) for polynomial in polynomials for monomial in polynomial)
        return [cleared(polynomial, denominator, highest) for polynomial in polynomials]

    def cancelled(monomial: Monomial) -> Monomial:
        factors = list(monomial)
        while serial in factors and denominator.serial in factors:
            factors.remove(serial)
            factors.remove(denominator.serial)
        return tuple(factors)

    return [
        plus({cancelled(monomial): coefficient} for monomial, coefficient in polynomial.items())
        if any(serial in monomial and denominator.serial in monomial for monomial in polynomial)
        else polynomial
        for polynomial in polynomials
    ]


@cache
def _enclosure(atom: Term) -> tuple[Theorem, ...]:
    """Rational bounds on an irrational number such as log 2."""
    ends = () if atom.free else Intervals(_DIGITS).enclose(atom, {})
    if not ends or not all(end.is_finite() and abs(end.adjusted()) < 100 for end in ends):
        return ()
    return tuple(rules.enclose(goal, _DIGITS) for goal in (Fraction(ends[0]) <= atom, atom <= Fraction(ends[1])))
