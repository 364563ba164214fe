"""The sign of a term, from its shape and from known facts.

Most signs that a search asks for are never used, so a sign's theorem is built only on demand.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from qvi_engine.kernel import rules
from qvi_engine.kernel.polynomials import (
    ONE,
    UNIT,
    Polynomial,
    as_term,
    canonical,
    cleared,
    gap,
    normal,
    whole_exponent,
)
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.signature import PROP, REAL, KernelError
from qvi_engine.kernel.terms import FALSE, Term, domain, eq, fresh, lam, log, make, num
from qvi_engine.provers import basics
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import (
    RELATIONS,
    axiom,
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


def atoms(polynomial: Polynomial) -> list[Term]:
    return [serial.atom for serial in sorted({serial for monomial in polynomial for serial in monomial})]


class Promise:
    """A relation that can be proved, and whose theorem is built when it is first wanted."""

    def __init__(self, claim: Term, prove: Callable[[], Theorem]) -> None:
        self.claim, self._prove = claim, prove
        self.strict = claim.op == "lt"

    @cached_property
    def theorem(self) -> Theorem:
        return self._prove()


def promised(theorem: Theorem) -> Promise:
    return Promise(theorem.conclusion, lambda: theorem)


def is_strict(sign: Promise | None) -> bool:
    return sign is not None and sign.strict


def _sign(term: Term, strict: bool, prove: Callable[[Term], Theorem]) -> Promise:
    """`0 < term` or `0 <= term`; `prove` is given that claim."""
    claim = term > 0 if strict else term >= 0
    return Promise(claim, lambda: prove(claim))


def _linear(goal: Term, facts: Sequence[Promise]) -> Promise | None:
    if goal is not FALSE:
        facts = [Promise(negation(goal), lambda: assume(negation(goal))), *facts]
    columns = [*(gap(fact.claim) for fact in facts), ONE]
    weights = vanishing_combination(columns, [*(fact.claim.op for fact in facts), "lt"])
    if weights is None:
        return None

    def prove() -> Theorem:
        used = {index: (facts[index].theorem,) if index < len(facts) else () for index in weights}
        return from_weights(goal, [(num(weight), used[index]) for index, weight in weights.items()])

    return Promise(goal, prove)


def from_weights(goal: Term, parts: list[tuple[Term, tuple[Theorem, ...]]], nonzero: Sequence[Theorem] = ()) -> Theorem:
    """The goal, from parts that add up to false and that may assume its negation."""
    contrary = negation(goal)
    own = [weight for weight, facts in parts if len(facts) == 1 and facts[0].conclusion is contrary]
    others = [(weight, facts) for weight, facts in parts if all(fact.conclusion is not contrary for fact in facts)]
    if len(own) == 1 and len(others) == len(parts) - 1:  # one step does it, with no argument by contradiction
        scale = own[0].data
        scaled = tuple((num(w.data / scale) if w.op == "num" else w / scale, facts) for w, facts in others)
        return rules.combine(goal, scaled, tuple(nonzero))
    clash = rules.combine(FALSE, tuple(parts), tuple(nonzero))
    return clash if goal is FALSE else by_contradiction(goal, clash)


def linear(goal: Term, facts: Iterable[Theorem]) -> Theorem | None:
    """An inequality, or false, as a linear consequence of the facts."""
    promise = _linear(goal, [promised(fact) for fact in facts])
    return None if promise is None else promise.theorem


class Signs:
    """Known facts, and the signs of terms that follow from them."""

    def __init__(self, facts: Iterable[Theorem] = (), points: Iterable[Term] = ()) -> None:
        """Under a mean or a total, a variable of `points` is preferred, so that facts about it apply."""
        self.facts = {fact.conclusion: fact for fact in conjuncts(*facts)}
        self.relations = [fact for claim, fact in self.facts.items() if is_relation(claim)]
        self._points = tuple(points)
        self._found: dict[Term, Promise | None] = {}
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

    def find(self, term: Term) -> Promise | None:
        """`0 < term` if that is found, else `0 <= term`, else None."""
        if term not in self._found:
            self._found[term] = None  # a circular query fails
            self._found[term] = sign = self._by_shape(term)
            if not is_strict(sign):
                self._found[term] = self._by_facts(term, sign)
        return self._found[term]

    def of(self, term: Term) -> Theorem | None:
        """The theorem of what `find` finds."""
        sign = self.find(term)
        return None if sign is None else sign.theorem

    def positive(self, term: Term) -> Theorem | None:
        return self.of(term) if is_strict(self.find(term)) else None

    def nonnegative(self, term: Term) -> Theorem | None:
        positive = self.positive(term)
        return self.of(term) if positive is None else summed(term >= 0, positive)

    def nonzero(self, term: Term) -> Promise | None:
        claim = ~eq(term, 0)
        if claim in self.facts:
            return promised(self.facts[claim])
        if (above := self.find(term)) is not None and above.strict:
            return Promise(claim, lambda: unequal(term, num(0), above.theorem))
        if (below := self.find(-term)) is not None and below.strict:
            return Promise(claim, lambda: unequal(term, num(0), summed(term < 0, below.theorem)))
        return None

    def point_for(self, function: Term) -> Term:
        """A variable at which to open a binder."""
        suitable = (point for point in self._points if point.type == domain(function) and point not in function.free)
        return next(suitable, fresh(domain(function), function))

    def related(self, polynomial: Polynomial) -> list[Theorem]:
        """The relations that are linked to a polynomial through shared monomials."""
        monomials = set(polynomial) - {()}
        rest, chosen = self.relations, []
        while linked := [fact for fact in rest if not monomials.isdisjoint(gap(fact.conclusion))]:
            monomials.update(monomial for fact in linked for monomial in gap(fact.conclusion) if monomial)
            chosen += linked
            rest = [fact for fact in rest if fact not in linked]
        return chosen

    def _all(self, terms: Iterable[Term]) -> list[Promise] | None:
        signs = []
        for term in terms:
            if (sign := self.find(term)) is None:
                return None
            signs.append(sign)
        return signs

    def _product(self, term: Term, factors: Iterable[Term]) -> Promise | None:
        if (signs := self._all(factors)) is None:
            return None
        return _sign(term, all(map(is_strict, signs)), lambda claim: summed(claim, tuple(s.theorem for s in signs)))

    def _by_shape(self, term: Term) -> Promise | None:
        if term in self._written and (written := self.find(self._written[term])) is not None:
            return _sign(term, written.strict, lambda claim: rules.restate(claim, written.theorem))
        args = term.args
        match term.op:
            case "num" if term.data >= 0:
                return _sign(term, term.data > 0, lambda claim: rules.combine(claim, ((term, ()),), ()))
            case "add" | "sum" if (signs := self._all(args)) is not None:
                return _sign(term, any(map(is_strict, signs)), lambda c: summed(c, *(s.theorem for s in signs)))
            case "mul" | "product":
                squared = [factor for place, factor in enumerate(args) if args[:place].count(factor) % 2]
                single = [factor for factor in dict.fromkeys(args) if args.count(factor) % 2]
                return self._product(term, [*single, *(factor**2 for factor in squared)])
            case "div":
                return self._of_inverse(term) if args[0] is num(1) else self._product(term, (args[0], 1 / args[1]))
            case "pow":
                return self._of_power(term)
            case "exp":
                return Promise(term > 0, lambda: basics.exp_positive(args[0]))
            case "log":
                return self._of_log(term)
            case "abs":
                return Promise(term >= 0, lambda: basics.abs_nonnegative(args[0]))
            case "indicator":
                return Promise(term >= 0, lambda: basics.indicator_nonnegative(args[0]))
            case "mean" | "total":
                return self._of_sum(term)
        return None

    def _of_inverse(self, term: Term) -> Promise | None:
        denominator = term.args[1]
        if (sign := self.find(denominator)) is None:
            return None
        if sign.strict:
            return Promise(term > 0, lambda: part(detach(basics.inverse(denominator), sign.theorem), 1))
        return Promise(term >= 0, lambda: detach(basics.inverse_nonnegative(denominator), sign.theorem))

    def _of_log(self, term: Term) -> Promise | None:
        argument = term.args[0]
        if (excess := self.find(argument - 1)) is None:
            return None

        def prove(claim: Term) -> Theorem:
            logs = basics.logs_ordered(summed(num(1) > 0, ()), summed(make(claim.op, 1, argument), excess.theorem))
            return summed(claim, logs, rules.enclose(log(1) >= 0, _DIGITS))

        return _sign(term, excess.strict, prove)

    def _of_power(self, term: Term) -> Promise | None:
        base, exponent = term.args
        whole = whole_exponent(exponent)
        sign = self.find(base)
        if whole is not None:
            if whole < 0:
                return self._product(term, [1 / base**-whole])
            if is_strict(sign) or whole % 2:
                return self._product(term, [base] * whole)
            return _sign(term, False, lambda claim: summed(claim, axiom("square", base ** (whole // 2))))
        if sign is not None and sign.strict:
            return Promise(term > 0, lambda: detach(basics.power_positive(base, exponent), sign.theorem))
        if sign is not None and exponent.op == "num" and exponent.data > 0:
            return Promise(term >= 0, lambda: part(detach(axiom("root", base, exponent), sign.theorem), 0))
        return None

    def _of_sum(self, term: Term) -> Promise | None:
        function = term.args[-1]
        point = self.point_for(function)
        sign = self.nonnegative(function(point))
        if sign is None or any(point in hypothesis.free for hypothesis in sign.hypotheses):
            return None

        def prove(claim: Term) -> Theorem:
            everywhere = rules.generalise(point, sign)
            if term.op == "total":
                return summed(claim, sign, detach(axiom("summand", function, point), everywhere))
            monotone = axiom("mean_monotone", term.args[0], lam(point, 0), function)
            return rules.restate(claim, detach(monotone, everywhere))

        return _sign(term, False, prove)

    def _by_facts(self, term: Term, weak: Promise | None) -> Promise | None:
        polynomial = normal(term)
        if not term.free:
            with suppress(KernelError):
                return promised(rules.enclose(term > 0, _DIGITS))
        facts = [promised(fact) for fact in self.related(polynomial)]
        if weak is not None:
            facts.append(weak)
        pieces = [as_term({monomial: UNIT}) for monomial in polynomial if monomial]
        facts += [sign for piece in pieces if piece is not term and (sign := self.find(piece)) is not None]
        if pieces == [term] and facts in ([], [weak]):  # nothing else is known of this monomial
            return weak
        if weak is None and (weak := _linear(term >= 0, facts)) is None:
            return self._of_quotient(term)
        return _linear(term > 0, facts) or weak

    def _of_quotient(self, term: Term) -> Promise | None:
        """The sign of a sum of fractions, from that of its numerator."""
        polynomial = normal(term)
        inverse = max((atom for atom in atoms(polynomial) if atom.op == "div"), key=lambda a: a.depth, default=None)
        if inverse is None or len(polynomial) == 1 or not is_strict(self.find(inverse.args[1])):
            return None
        degree = max(monomial.count(inverse.serial) for monomial in polynomial)
        signs = self._all([as_term(cleared(polynomial, inverse.args[1])), inverse**degree])
        nonzero = self.nonzero(inverse.args[1])
        if signs is None or nonzero is None:
            return None

        def prove(claim: Term) -> Theorem:
            return rules.combine(claim, ((num(1), tuple(sign.theorem for sign in signs)),), (nonzero.theorem,))

        return _sign(term, signs[0].strict, prove)


@remembered
def _radicands(term: Term) -> tuple[tuple[Term, Term], ...]:
    found = [pair for argument in term.args if argument.type in (REAL, PROP) for pair in _radicands(argument)]
    if term.op == "pow" and whole_exponent(term.args[1]) is None and canonical(term.args[0]) is not term.args[0]:
        found.append((canonical(term.args[0]), term.args[0]))
    return tuple(dict.fromkeys(found))
