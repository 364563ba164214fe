"""Prove a relation from products of facts, with the weights found by linear programming.

The goal is negated, and facts are multiplied by monomials of known sign that make their terms meet. Denominators
are cleared, and a power of a root is replaced by its radicand.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

from qvi_engine.kernel import rules
from qvi_engine.kernel.intervals import Intervals
from qvi_engine.kernel.polynomials import (
    UNIT,
    Monomial,
    Polynomial,
    Serial,
    as_term,
    cleared,
    gap,
    negated,
    normal,
    plus,
    scaled,
    times,
)
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import FALSE, Term, num
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import ProofNotFound, axiom, conjuncts, detach, negation, part
from qvi_engine.provers.signs import Promise, Signs, atoms, from_weights, is_relation, is_strict, linear, promised
from qvi_engine.provers.simplex import vanishing_combination

MAX_EFFORT = 4
MAX_COLUMNS = 1200
MAX_ENTRIES = 12_000  # of the linear program, once denominators are cleared
_DIGITS = 12


class _Column(NamedTuple):
    """`weight` times the facts' gaps. The weight is 1 unless one of the facts is an equation."""

    facts: tuple[Promise, ...]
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
    relations = [fact for fact in facts if is_relation(fact.conclusion)]
    if goal.op == "eq":
        if (theorem := from_equations(goal, [fact for fact in relations if fact.conclusion.op == "eq"])) is not None:
            return theorem
        left, right = goal.args
        sides = [algebra(side, facts, signs, effort) for side in (left <= right, right <= left)]
        return rules.logic(goal, axiom("trichotomy", left, right), *sides)
    for claim in (goal, *(fact.conclusion for fact in facts)):
        signs.remember(claim)
    if (theorem := linear(goal, relations)) is not None:  # the commonest case needs no signs
        return theorem
    if goal is not FALSE:
        relations.insert(0, assume(negation(goal)))
    products = _Products(relations, signs)
    for _ in islice(products.rounds(), effort + 1):
        if (theorem := products.proof(goal)) is not None:
            return theorem
    raise ProofNotFound(f"no combination of the facts gives {goal}")


def from_equations(goal: Term, equations: Sequence[Theorem]) -> Theorem | None:
    """An equation as a sum of multiples of others."""
    if not gap(goal):
        return rules.combine(goal, (), ())
    columns = [*(gap(equation.conclusion) for equation in equations), negated(gap(goal))]
    weights = vanishing_combination(columns, ["eq"] * len(equations) + ["lt"])
    if weights is None:
        return None
    unit = weights.pop(len(equations))
    return rules.combine(goal, tuple((num(weight / unit), (equations[i],)) for i, weight in weights.items()), ())


class _Products:
    """The columns of the linear program."""

    def __init__(self, facts: Sequence[Theorem], signs: Signs) -> None:
        self.facts = [promised(fact) for fact in facts]
        self.signs = signs
        self.columns: dict[tuple[tuple[Term, ...], Term], _Column] = {}
        self.monomials: dict[Monomial, None] = {}
        self.failed_with = 0  # how many columns there were at the last attempt

    def rounds(self) -> Iterator[None]:
        """Add ever more columns, pausing when it is worth trying to solve."""
        self.add(())
        for fact in self.facts:
            self.add((fact,))
        targets = list(self.monomials)
        present = dict.fromkeys(serial.atom for monomial in targets for serial in monomial)
        present |= {inner: None for atom in present if atom.op == "div" for inner in atoms(normal(atom.args[1]))}
        numbers = [bound for atom in present if not atom.free for bound in _enclosure(atom)]
        for theorem in (*self.signs.related(dict.fromkeys(targets, UNIT)), *numbers):
            self.add((promised(theorem),))
        yield
        self.match(self.facts, targets)
        yield
        own = {fact.claim for fact in self.facts}
        background = [
            promised(fact)
            for fact in (*self.signs.relations, *numbers)
            if fact.conclusion not in own and all(atom in present for atom in atoms(gap(fact.conclusion)))
        ]
        self.match(background, targets)
        yield
        for pair in combinations_with_replacement([*self.facts, *background], 2):
            self.add(pair)
        for atom in present:
            for fact in self.facts:
                self.multiply(fact, atom)
        yield
        self.match([*self.facts, *background], list(self.monomials))
        yield

    def add(self, facts: tuple[Promise, ...], weight: Term | None = None, new: Polynomial | None = None) -> None:
        """Add a column, and notice its monomials, or those of `new` in their place."""
        weight = num(1) if weight is None else weight
        claims = tuple(fact.claim for fact in facts)
        if (claims, weight) in self.columns or len(self.columns) >= MAX_COLUMNS:
            return
        kinds = {claim.op for claim in claims}
        kind = "eq" if "eq" in kinds else "le" if "le" in kinds else "lt"
        polynomial = reduce(times, map(gap, claims), normal(weight))
        self.columns[claims, weight] = _Column(facts, weight, kind, polynomial)
        for monomial in polynomial if new is None else new:
            if monomial not in self.monomials:
                self.monomials[monomial] = None
                self.notice(monomial)

    def notice(self, monomial: Monomial) -> None:
        """Add what is known of a new monomial: its sign, and the value of any whole power of a root in it."""
        if monomial and (sign := self.signs.find(_term(monomial))) is not None:
            self.columns.setdefault(((sign.claim,), num(1)), _Column((sign,), num(1), sign.claim.op, gap(sign.claim)))
        for serial in dict.fromkeys(monomial):
            atom = serial.atom
            root = atom.args[1] if atom.op == "div" else atom
            if root.op != "pow" or root.args[1].op != "num" or root.args[1].data < 0:
                continue
            radicand, exponent = root.args
            order = exponent.data.denominator
            if monomial.count(serial) >= order > 1 and (nonnegative := self.signs.nonnegative(radicand)) is not None:
                start = monomial.index(serial)
                rest = _term(monomial[:start] + monomial[start + order :])
                equation = promised(part(detach(axiom("root", radicand, exponent), nonnegative), 1))
                if root is atom:
                    self.add((equation,), rest)
                else:
                    reduced = rest / radicand**exponent.data.numerator
                    self.add((equation,), reduced * atom**order, normal(reduced))

    def multiply(self, fact: Promise, factor: Term) -> None:
        if fact.claim.op == "eq":
            self.add((fact,), factor)
        elif (sign := self.signs.find(factor)) is not None:
            self.add((fact, sign))

    def match(self, facts: Sequence[Promise], targets: Sequence[Monomial]) -> None:
        """Multiply each fact so that one of its monomials becomes a target."""
        for fact in facts:
            for source in gap(fact.claim):
                divisors = {serial for serial in source if is_strict(self.signs.find(serial.atom))}
                if len(self.columns) >= MAX_COLUMNS:
                    return
                for target in targets:
                    above, below = _in_lowest_terms(target, source)
                    if target != source and divisors.issuperset(below):
                        self.multiply(fact, _term(above) / _term(below) if below else _term(above))

    def proof(self, goal: Term) -> Theorem | None:
        """The goal, if the columns add up to a contradiction."""
        if len(self.columns) == self.failed_with:
            return None
        self.failed_with = len(self.columns)
        columns = list(self.columns.values())
        polynomials = [column.polynomial for column in columns]
        nonzero: list[Promise] = []
        tried: set[Serial] = set()
        while inverses := [
            serial
            for serial in {serial for polynomial in polynomials for monomial in polynomial for serial in monomial}
            if serial.atom.op == "div" and serial not in tried
        ]:
            inverse = max(inverses, key=lambda serial: (serial.atom.depth, serial))
            tried.add(inverse)
            if (fact := self.signs.nonzero(inverse.atom.args[1])) is not None:
                nonzero.append(fact)
                polynomials = _without(inverse, polynomials)
            if sum(map(len, polynomials)) > MAX_ENTRIES:
                return None
        weights = vanishing_combination(polynomials, [column.kind for column in columns])
        if weights is None:
            return None
        parts = []
        for index, weight in weights.items():
            column = columns[index]
            factor = num(weight) if column.weight is num(1) else num(weight) * column.weight
            parts.append((factor, tuple(fact.theorem for fact in column.facts)))
        identical = not plus(scaled(columns[index].polynomial, weight) for index, weight in weights.items())
        return from_weights(goal, parts, [] if identical else [fact.theorem for fact in nonzero])


@remembered
def _term(monomial: Monomial) -> Term:
    return as_term({monomial: UNIT})


def _in_lowest_terms(top: Monomial, bottom: Monomial) -> tuple[Monomial, Monomial]:
    above, below = list(top), []
    for serial in bottom:
        if serial in above:
            above.remove(serial)
        else:
            below.append(serial)
    return tuple(above), tuple(below)


def _without(inverse: Serial, polynomials: list[Polynomial]) -> list[Polynomial]:
    """Polynomials with the same linear relations, once `inverse` times its denominator is 1."""
    denominator = normal(inverse.atom.args[1])
    if len(denominator) > 1:
        highest = max(monomial.count(inverse) for polynomial in polynomials for monomial in polynomial)
        return [cleared(polynomial, inverse.atom.args[1], highest) for polynomial in polynomials]
    ((factor,),) = denominator

    def cancelled(monomial: Monomial) -> Monomial:
        pairs = min(monomial.count(inverse), monomial.count(factor))
        return _in_lowest_terms(monomial, (inverse, factor) * pairs)[0]

    return [
        plus({cancelled(monomial): coefficient} for monomial, coefficient in polynomial.items())
        if any(inverse in monomial and factor in monomial for monomial in polynomial)
        else polynomial
        for polynomial in polynomials
    ]


@remembered
def _enclosure(atom: Term) -> tuple[Theorem, ...]:
    """Rational bounds on an irrational number such as log 2."""
    low, high = Intervals(_DIGITS).enclose(atom, {})
    if not all(end.is_finite() and abs(end.adjusted()) < 100 for end in (low, high)):
        return ()
    return tuple(rules.enclose(goal, _DIGITS) for goal in (Fraction(low) <= atom, atom <= Fraction(high)))
