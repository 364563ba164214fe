"""The sign of a term, from its shape and from known facts."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from qvi_engine.kernel import rules
from qvi_engine.kernel.polynomials import Polynomial, as_term, canonical, cleared, gap, normal, whole_exponent
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.signature import PROP, REAL, KernelError
from qvi_engine.kernel.terms import BY_SERIAL, FALSE, Term, domain, eq, fresh, lam, log, make, num
from qvi_engine.provers import basics
from qvi_engine.provers.logic import (
    RELATIONS,
    axiom,
    by_cases,
    by_contradiction,
    conjuncts,
    detach,
    negation,
    part,
    summed,
    unequal,
)
from qvi_engine.provers.simplex import vanishing_combination

_DIGITS = 40


def is_relation(claim: Term) -> bool:
    return claim.op in RELATIONS and claim.args[0].type == REAL


def is_strict(theorem: Theorem | None) -> bool:
    return theorem is not None and theorem.conclusion.op == "lt"


def atoms(polynomial: Polynomial) -> list[Term]:
    return [BY_SERIAL[serial] for serial in sorted({serial for monomial in polynomial for serial in monomial})]


def linear(goal: Term, facts: Iterable[Theorem]) -> Theorem | None:
    """An inequality, or false, as a linear consequence of the facts."""
    contrary = [] if goal is FALSE else [assume(negation(goal))]
    products: list[tuple[Theorem, ...]] = [(), *((fact,) for fact in (*contrary, *facts))]
    weights = vanishing_combination(
        [gap(p[0].conclusion) if p else {(): Fraction(1)} for p in products],
        [p[0].conclusion.op if p else "lt" for p in products],
    )
    if weights is None:
        return None
    clash = rules.combine(FALSE, tuple((num(weight), products[index]) for index, weight in weights.items()), ())
    return clash if goal is FALSE else by_contradiction(goal, clash)


class Signs:
    """Known facts, and the signs of terms that follow from them."""

    def __init__(self, facts: Iterable[Theorem] = (), points: Iterable[Term] = ()) -> None:
        """Under a mean or a total, a variable of `points` is preferred, so that facts about it apply."""
        self.facts = {fact.conclusion: fact for fact in conjuncts(*facts)}
        self.relations = [fact for claim, fact in self.facts.items() if is_relation(claim)]
        self._points = tuple(points)
        self._found: dict[Term, Theorem | None] = {}
        self._written: dict[Term, Term] = {}

    def extended(self, facts: Iterable[Theorem]) -> "Signs":
        larger = Signs([*self.facts.values(), *facts], self._points)
        larger._found = {term: sign for term, sign in self._found.items() if is_strict(sign)}
        larger._written = self._written
        return larger

    def remember(self, claim: Term) -> None:
        """Keep radicands as written: a square shows its sign, and its normal form does not."""
        for normal_form, written in _radicands(claim):
            if normal_form not in self._written:
                self._written[normal_form] = written
                self._found = {term: sign for term, sign in self._found.items() if sign is not None}

    def of(self, term: Term) -> Theorem | None:
        """`0 < term` if that is found, else `0 <= term`, else None."""
        if term not in self._found:
            self._found[term] = None  # a circular query fails
            self._found[term] = sign = self._by_shape(term)
            if not is_strict(sign):
                self._found[term] = self._by_facts(term, sign)
        return self._found[term]

    def positive(self, term: Term) -> Theorem | None:
        sign = self.of(term)
        return sign if is_strict(sign) else None

    def nonnegative(self, term: Term) -> Theorem | None:
        sign = self.of(term)
        return summed(term >= 0, sign) if sign is not None and is_strict(sign) else sign

    def nonzero(self, term: Term) -> Theorem | None:
        if (known := self.facts.get(~eq(term, 0))) is not None:
            return known
        if (sign := self.positive(term)) is not None:
            return unequal(term, num(0), sign)
        if (sign := self.positive(-term)) is not None:
            return unequal(term, num(0), summed(term < 0, sign))
        return None

    def point_for(self, function: Term) -> Term:
        """A variable at which to open a binder."""
        suitable = (point for point in self._points if point.type == domain(function) and point not in function.free)
        return next(suitable, fresh(domain(function), function))

    def _all(self, terms: Iterable[Term]) -> tuple[Theorem, ...] | None:
        signs = []
        for term in terms:
            if (sign := self.of(term)) is None:
                return None
            signs.append(sign)
        return tuple(signs)

    def _product(self, term: Term, factors: Iterable[Term]) -> Theorem | None:
        signs = self._all(factors)
        return None if signs is None else summed(term > 0 if all(map(is_strict, signs)) else term >= 0, signs)

    def _by_shape(self, term: Term) -> Theorem | None:
        op, args = term.op, term.args
        if term in self._written and (sign := self.of(self._written[term])) is not None:
            return rules.restate(make(sign.conclusion.op, 0, term), sign)
        if op == "num":
            return None if term.data < 0 else rules.combine(term > 0 if term.data else term >= 0, ((term, ()),), ())
        if op in ("add", "sum"):
            signs = self._all(args)
            return None if signs is None else summed(term > 0 if any(map(is_strict, signs)) else term >= 0, *signs)
        if op in ("mul", "product"):
            squared = [factor for place, factor in enumerate(args) if args[:place].count(factor) % 2]
            single = [factor for factor in dict.fromkeys(args) if args.count(factor) % 2]
            return self._product(term, [*single, *(factor**2 for factor in squared)])
        if op == "div" and args[0] is not num(1):
            return self._product(term, (args[0], 1 / args[1]))
        if op == "div" and (sign := self.of(args[1])) is not None:
            if is_strict(sign):
                return part(detach(basics.inverse(args[1]), sign), 1)
            return detach(basics.inverse_nonnegative(args[1]), sign)
        if op == "pow":
            return self._of_power(term)
        if op == "exp":
            return part(axiom("exp_tangent", args[0]), 0)
        if op == "log" and (sign := self.of(args[0] - 1)) is not None:
            order = summed(make(sign.conclusion.op, 1, args[0]), sign)
            rising = detach(basics.log_increasing(1, args[0]), summed(num(1) > 0, ()))
            logs = detach(part(rising, int(is_strict(sign))), order)
            return summed(make(sign.conclusion.op, 0, term), logs, rules.enclose(log(1) >= 0, _DIGITS))
        if op in ("abs", "indicator"):
            rule = axiom("absolute" if op == "abs" else op, args[0])
            cases = [
                (case.conclusion.args[0], detach(case, assume(case.conclusion.args[0]))) for case in conjuncts(rule)
            ]
            proofs = [(case, linear(term >= 0, [value] + [assume(case)] * (op == "abs"))) for case, value in cases]
            total = [axiom("trichotomy", args[0], 0), _weakening(args[0])] if op == "abs" else []
            return by_cases(term >= 0, [(case, proof) for case, proof in proofs if proof is not None], *total)
        if op in ("mean", "total"):
            return self._of_sum(term)
        return None

    def _of_power(self, term: Term) -> Theorem | None:
        base, exponent = term.args
        whole, sign = whole_exponent(exponent), self.of(base)
        if whole is not None and whole < 0:
            return self._product(term, [1 / base**-whole])
        if whole is not None and sign is not None and (is_strict(sign) or whole % 2):
            return self._product(term, [base] * whole)
        if whole is not None:
            return None if whole % 2 else summed(term >= 0, axiom("square", base ** (whole // 2)))
        if sign is not None and is_strict(sign):
            return detach(basics.power_positive(base, exponent), sign)
        if sign is not None and exponent.op == "num" and exponent.data > 0:
            return part(detach(axiom("root", base, exponent), sign), 0)
        return None

    def _of_sum(self, term: Term) -> Theorem | None:
        function = term.args[-1]
        point = self.point_for(function)
        sign = self.nonnegative(function(point))
        if sign is None or any(point in hypothesis.free for hypothesis in sign.hypotheses):
            return None
        everywhere = rules.generalise(point, sign)
        if term.op == "total":
            return summed(term >= 0, sign, detach(axiom("summand", function, point), everywhere))
        return rules.restate(
            term >= 0, detach(axiom("mean_monotone", term.args[0], lam(point, 0), function), everywhere)
        )

    def _by_facts(self, term: Term, weak: Theorem | None) -> Theorem | None:
        polynomial = normal(term)
        if not term.free:
            try:
                return rules.enclose(term > 0, _DIGITS)
            except KernelError:
                pass
        facts = self.related(polynomial)
        if weak is not None:
            facts.append(weak)
        pieces = [as_term({monomial: Fraction(1)}) for monomial in polynomial if monomial]
        facts += [sign for piece in pieces if piece is not term and (sign := self.of(piece)) is not None]
        if weak is None and (weak := linear(term >= 0, facts)) is None:
            return self._of_quotient(term)
        strict = linear(term > 0, facts)
        return weak if strict is None else strict

    def _of_quotient(self, term: Term) -> Theorem | None:
        """The sign of a sum of fractions, from that of its numerator."""
        polynomial = normal(term)
        inverse = max((atom for atom in atoms(polynomial) if atom.op == "div"), key=lambda a: a.depth, default=None)
        if inverse is None or len(polynomial) == 1 or self.positive(inverse.args[1]) is None:
            return None
        degree = max(monomial.count(inverse.serial) for monomial in polynomial)
        signs = self._all([as_term(cleared(polynomial, inverse.args[1])), inverse**degree])
        nonzero = self.nonzero(inverse.args[1])
        if signs is None or nonzero is None:
            return None
        return rules.combine(make(signs[0].conclusion.op, 0, term), ((num(1), signs),), (nonzero,))

    def related(self, polynomial: Polynomial) -> list[Theorem]:
        """The relations that are linked to a polynomial through shared monomials."""
        monomials, rest, chosen = set(polynomial) - {()}, self.relations, []
        while linked := [fact for fact in rest if not monomials.isdisjoint(gap(fact.conclusion))]:
            monomials.update(monomial for fact in linked for monomial in gap(fact.conclusion) if monomial)
            chosen += linked
            rest = [fact for fact in rest if fact not in linked]
        return chosen


def _weakening(a: Term) -> Theorem:
    """a > 0 => a >= 0."""
    return rules.discharge(a > 0, summed(a >= 0, assume(a > 0)))


@cache
def _radicands(term: Term) -> tuple[tuple[Term, Term], ...]:
    found = [pair for argument in term.args if argument.type in (REAL, PROP) for pair in _radicands(argument)]
    if term.op == "pow" and whole_exponent(term.args[1]) is None and canonical(term.args[0]) is not term.args[0]:
        found.append((canonical(term.args[0]), term.args[0]))
    return tuple(dict.fromkeys(found))
