"""What is known at one place in a proof: facts in a normal form, points that satisfy them, and the bounds they give.

A context's theorems assume its facts. A `Scope` is the way from one context into another, and back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from flint import arb, ctx

from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import defined
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.terms import FALSE, Term, eq, make, num, substitute, var
from qvi_engine.provers import basics
from qvi_engine.provers.inequalities import laws
from qvi_engine.provers.inequalities.formulas.ring import coefficients, expanded, generators, monomials
from qvi_engine.provers.inequalities.formulas.shapes import (
    ONE,
    PIECEWISE,
    ZERO,
    Factors,
    atoms,
    constant,
    is_polynomial_in,
    multiplied,
    parts,
    rank,
    variables,
)
from qvi_engine.provers.inequalities.laws.equations import Lazy, applied, follows, weakened
from qvi_engine.provers.inequalities.numerics.balls import Valuation, middle
from qvi_engine.provers.inequalities.numerics.samples import Sample, linked, samples_of
from qvi_engine.provers.inequalities.search.simplify import NEEDED, WANTED, Simplifier
from qvi_engine.provers.logic import (
    ProofNotFound,
    axiom,
    by_contradiction,
    cut,
    detach,
    gap_term,
    negation,
    part,
    product,
)

if TYPE_CHECKING:
    from qvi_engine.provers.inequalities.search.engine import Solution, Solver


class Bound(NamedTuple):
    """`value <= term` if `side` is 1, and `term <= value` if it is -1."""

    term: Term
    value: Term
    side: int
    strict: bool
    theorem: Callable[..., Theorem]  # of the theorems of `needs`
    needs: tuple[Term, ...] = ()
    source: Term | None = None  # the fact that it restates

    def claim(self, strict: bool = False) -> Term:
        return make("lt" if strict else "le", *(self.value, self.term)[:: self.side])


class Scope(NamedTuple):
    context: Context
    layers: tuple[Mapping[Term, Lazy], ...] = ()  # proofs of facts from the facts before them
    assumed: tuple[Term, ...] = ()  # the hypotheses that remain on the way back

    def then(self, later: Scope) -> Scope:
        return Scope(later.context, self.layers + later.layers, self.assumed + later.assumed)

    def assuming(self, *claims: Term) -> Scope:
        scope = self
        for claim in claims:
            scope = scope.then(scope.context.entered(claim)._replace(assumed=(claim,)))
        return scope

    def knowing(self, claim: Term, proof: Lazy) -> Scope:
        """Add a claim that follows from the facts."""
        inner = self.context.entered(claim)
        return Scope(inner.context, (*self.layers, {claim: cache(proof)}, *inner.layers), self.assumed)

    def holding(self, fact: Term, proof: Lazy) -> Scope:
        """Add a claim that is already in normal form."""
        context = self.context.solver.context({*self.context.facts, fact})
        return Scope(context, (*self.layers, {fact: cache(proof)}), self.assumed)

    def without(self, facts: Iterable[Term]) -> Scope:
        return self._replace(context=self.context.without(facts))

    def refreshed(self, stale: Iterable[Term]) -> Scope:
        """Bring facts into normal form again, now that more is known."""
        stale = sorted(stale, key=effort)
        scope = self.without(stale)
        for fact in stale:
            scope = scope.then(scope.context.entered(fact))
        return scope

    def leave(self, theorem: Theorem) -> Theorem:
        for layer in reversed(self.layers):
            for fact, proof in layer.items():
                if fact in theorem.hypotheses:
                    theorem = cut(theorem, proof())
        return theorem


def effort(claim: Term) -> tuple[int, int, tuple[int, str]]:
    """An order on claims in which the simple ones, which the others may need, come first."""
    return len(claim.free), len(parts(claim)), rank(claim)


def _is_definition(fact: Term) -> bool:
    return fact.op == "eq" and fact.args[0] is not ZERO


class Context:
    """The facts are `0 < p`, `0 <= p`, `0 == p`, `p != 0`, `integer(x)`, and definitions `atom == value`."""

    def __init__(self, solver: Solver, facts: frozenset[Term]) -> None:
        self.solver = solver
        self.facts = tuple(sorted(facts, key=effort))
        self.definitions = {fact.args[0]: fact.args[1] for fact in self.facts if _is_definition(fact)}
        self.relations = tuple(
            fact for fact in self.facts if fact.op in ("le", "lt", "eq") and not _is_definition(fact)
        )
        self.variables = tuple(dict.fromkeys(x for fact in self.facts for x in variables(fact)))
        self.here = Scope(self)
        self.simplifier = Simplifier(self)
        self.entered, self.restricted = cache(self._entered), cache(self._restricted)
        self.plausible, self.bounds, self.range = cache(self._plausible), cache(self._bounds), cache(self._range)

    def without(self, facts: Iterable[Term]) -> Context:
        return self.solver.context(set(self.facts).difference(facts))

    @cached_property
    def knots(self) -> list[Term]:
        """The facts that are not linear."""
        return [
            f
            for f in self.relations
            if any(multiplied(1, [factor for factor in m if factor[0].free]).args for _, m in monomials(f.args[1]))
        ]

    def new_variable(self, stem: str, *others: Term) -> Term:
        taken = {*self.variables, *(x for other in others for x in other.free)}
        stem = stem.rstrip("0123456789").rstrip("_") or "u"
        return next(x for index in range(1, len(taken) + 2) if (x := var(f"{stem}_{index}")) not in taken)

    def show(self, claim: Term, budget: int) -> Solution | None:
        return self.solver.aside(self, claim, budget)

    def need(self, claim: Term) -> Solution:
        if (proof := self.show(claim, NEEDED)) is None:
            raise ProofNotFound(f"cannot show that {claim}")
        return proof

    # What the samples suggest

    @cached_property
    def samples(self) -> list[Sample]:
        if self.definitions:
            free = self.without(map(eq, self.definitions, self.definitions.values())).samples
            return [sample.defining(self.definitions) for sample in free]
        return samples_of(self.facts)

    def _plausible(self, claim: Term) -> bool:
        """False if a sample contradicts the claim."""
        if claim.op == "and":
            return all(map(self.plausible, claim.args))
        if claim.op in ("or", "integer", "eq"):
            return all(sample.allows(claim) for sample in self.samples if sample.moderate)
        unequal = claim.op == "not" and claim.args[0].op == "eq"
        if claim.op not in ("le", "lt") and not unequal:
            return True
        gap = gap_term(claim.args[0] if unequal else claim)
        if not gap.free and self.samples:
            with ctx.workprec(4096):
                return Valuation().allows(claim)
        for sample in self.samples:
            if not (value := sample[gap]) > 0:
                if value < 0:
                    if not unequal:
                        return False
                elif sample.moderate and (not value.is_finite() or (claim.op != "le" and value.rad() < 1e-8)):
                    return False
        return True

    def seeming_sign(self, term: Term) -> int:
        """1 or -1 if the term has that sign, or is 0, on all samples; otherwise 0."""
        if not term.free:
            return 1 if self.plausible(term > 0) else -1
        above = below = False
        for sample in self.samples:
            value = sample[term]
            above, below = above or value > 0, below or value < 0
            if above and below:
                break
        return above - below

    def is_zero(self, term: Term) -> bool:
        return all(sample[term].is_finite() and sample[term].contains(0) for sample in self.samples if sample.moderate)

    # Adding a claim

    def _entered(self, claim: Term) -> Scope:
        """The way into the context that also knows the claim, which remains as a hypothesis."""
        if claim in self.facts:
            return self.here
        given = partial(assume, claim)
        if claim.op == "and":
            scope = self.here
            for piece in claim.args:
                scope = scope.knowing(piece, partial(rules.logic, piece, given()))
            return scope
        if claim.op in ("le", "lt"):
            return self._with_inequality(claim)
        if claim.op == "eq":
            return self._with_equation(claim)
        if claim.op == "not" and claim.args[0].op == "eq":
            return self._with_nonzero(claim)
        if claim.op == "integer" and claim.args[0].op == "var" and claim.args[0] not in self.definitions:
            return self.here.holding(claim, given)
        return self.here  # forgetting a claim is always sound

    def product_sign(self, scale: Fraction, factors: Factors, strict: bool) -> Theorem:
        """The sign of factors that `Simplifier.grouped` has set apart."""
        pieces = []
        for factor, count in factors:
            if count % 2:
                options = [factor > 0] if strict or count < 0 else [factor >= 0]
            else:
                options = [factor > 0, ~eq(factor, 0)] if strict or count < 0 else []
            proofs = (self.show(option, NEEDED) for option in options)
            proof = next((proof for proof in proofs if proof is not None), None)
            pieces.append((factor, count, None if proof is None else proof.theorem()))
        return laws.product_sign(make("lt" if strict else "le", 0, multiplied(scale, factors)), scale, pieces)

    def _with_inequality(self, claim: Term) -> Scope:
        gap, strict = gap_term(claim), claim.op == "lt"
        factors = self.simplifier.factored(gap).factors
        budget = WANTED if len(factors) > 1 else 0
        if (budget or any(count > 1 for _, count in factors)) and self.show(claim, budget) is not None:
            return self.here
        rewrite, scale, signed, rest = self.simplifier.grouped(gap, budget, strictly=not strict)
        fact = make(claim.op, 0, rest)

        def proof() -> Theorem:
            sign = self.product_sign(scale, signed, not strict)
            clash = follows(FALSE, assume(claim), rewrite.theorem(), product(sign, assume(negation(fact))))
            return by_contradiction(fact, clash)

        scope = self.here
        if not strict and rest.free and (opposite := expanded(-rest) >= 0) in self.facts:
            return scope.without([opposite]).knowing(eq(rest, 0), partial(_zero, rest, proof, opposite))
        if rest is not ONE and not (rest is ZERO and not strict):
            scope = self._unfolded(fact, proof) or scope.holding(fact, proof)
            if len(rest.free) == 1:
                scope = scope.without(scope.context.slack_bounds(*rest.free))
        if strict and any(self.show(factor > 0, budget) is None for factor, count in signed if count > 0):
            scope = scope.knowing(~eq(gap, 0), lambda: laws.nonzero(gap, assume(claim)))
        return scope

    def _unfolded(self, fact: Term, proof: Lazy) -> Scope | None:
        """A fact such as max(a, b) <= c as one fact for each branch."""
        polynomial = fact.args[1]
        for atom in atoms(polynomial):
            if atom.op not in PIECEWISE or max(by_degree := coefficients(polynomial, atom), default=0) != 1:
                continue
            weight = by_degree[1] if atom.op == "min" else -by_degree[1]
            if (sign := self.show(weight >= 0, 0)) is None:
                continue
            scope = self.here
            for place, (value, _) in enumerate(laws.branches(atom)):
                branch = make(fact.op, 0, by_degree.get(0, ZERO) + by_degree[1] * value)

                def derived(
                    branch: Term = branch, place: int = place, atom: Term = atom, sign: Solution = sign
                ) -> Theorem:
                    return follows(branch, proof(), product(sign.theorem(), laws.branch_bound(atom, place)))

                scope = scope.knowing(branch, derived)
            return scope
        return None

    def _with_nonzero(self, claim: Term) -> Scope:
        equation = claim.args[0]
        rewrite, coefficient, factors = self.simplifier.factored(gap_term(equation))

        def clash(*zero: Theorem) -> Theorem:
            return rules.logic(FALSE, assume(claim), follows(equation, rewrite.theorem(), *zero))

        if not coefficient:
            return self.here.holding(ZERO < 0, lambda: rules.logic(ZERO < 0, clash()))
        scope = self.here
        for factor, count in factors:
            if count < 0 or self.show(factor > 0, 0) is not None:
                continue

            def proof(factor: Term = factor) -> Theorem:
                others = multiplied(coefficient, [(f, k - (f is factor)) for f, k in factors])
                return by_contradiction(~eq(factor, 0), clash(applied(lambda x: x * others, assume(eq(factor, 0)))))

            if (weak := self.show(factor >= 0, WANTED)) is None:
                scope = scope.holding(~eq(factor, 0), proof)
            else:
                positive = partial(_positive, factor, weak.theorem, proof)
                scope = scope.holding(factor > 0, positive).without([factor >= 0])
        return scope

    def _with_equation(self, claim: Term) -> Scope:
        for name, value in (claim.args, claim.args[::-1]):
            if name.op == "var" and name not in self.definitions:
                rewrite, _, factors = self.simplifier.factored(value)
                if name not in rewrite.end.free:
                    proof = partial(lambda n, r: follows(eq(n, r.end), assume(claim), r.theorem()), name, rewrite)
                    return self.defining(name, rewrite.end, proof)
        rewrite, coefficient, factors = self.simplifier.factored(gap_term(claim))
        if not coefficient:
            return self.here
        kept = [(f, k) for f, k in factors if k > 0 and self.show(~eq(f, 0), WANTED) is None]
        polynomial = expanded(multiplied(1, [(f, 1) for f, _ in kept]))

        def vanishes() -> Theorem:
            goal = eq(0, polynomial)
            zero = follows(eq(rewrite.end, 0), assume(claim), rewrite.theorem())
            pieces = [
                (f, k, assume(~eq(f, 0)) if (f, k) in kept else self.need(~eq(f, 0)).theorem()) for f, k in factors
            ]
            square = laws.product_sign(rewrite.end**2 > 0, coefficient**2, [(f, 2 * k, t) for f, k, t in pieces])
            theorem = follows(FALSE, square, applied(lambda x: x**2, zero))
            for factor, _ in kept:
                others = multiplied(1, [(f, 1) for f, _ in kept if f is not factor])
                case = applied(others.__rmul__, assume(eq(factor, 0)))
                case = follows(goal, case, self.simplifier.equal(factor * others, polynomial))
                theorem = rules.logic(
                    goal, rules.discharge(eq(factor, 0), case), rules.discharge(~eq(factor, 0), theorem)
                )
            return rules.logic(goal, theorem)

        options = [
            x
            for x in variables(polynomial)
            if is_polynomial_in(polynomial, x) and max(coefficients(polynomial, x)) == 1
        ]
        for name in sorted(
            options, key=lambda x: (sum(x in f.free for f in self.facts), rank(coefficients(polynomial, x)[1]))
        ):
            by_degree = coefficients(polynomial, name)
            if self.show(~eq(by_degree[1], 0), WANTED) is not None:
                value = -by_degree.get(0, ZERO) / by_degree[1]

                def solved(name: Term = name, value: Term = value, slope: Term = by_degree[1]) -> Theorem:
                    same = self.simplifier.equal(name - value, polynomial / slope)
                    return follows(eq(name, value), same, applied(lambda x: x / slope, vanishes()))

                return self.here.knowing(eq(name, value), solved)
        return self.here.holding(eq(0, polynomial), vanishes)

    def defining(self, name: Term, value: Term, proof: Lazy) -> Scope:
        """Replace a variable, or another atom, from now on."""
        stale = [fact for fact in self.facts if name in parts(fact) and not _is_definition(fact)]
        scope = self.here.without(stale)
        for needed in defined(value).args if stale else ():  # the facts that show these may be among the stale ones
            if scope.context.show(needed, NEEDED) is None and (known := self.show(needed, NEEDED)) is not None:
                scope = scope.knowing(needed, known.theorem)
        return scope.holding(eq(name, value), proof).refreshed(stale)

    # Bounds, and the elimination of variables

    def _bounds(self, term: Term) -> list[Bound]:
        """The bounds on a variable or an atom, from the facts that are linear in it."""
        found = []
        for fact in self.relations:
            polynomial = fact.args[1]
            if fact.op == "eq" or not is_polynomial_in(polynomial, term) or term not in generators(polynomial):
                continue
            by_degree = coefficients(polynomial, term)
            if max(by_degree) != 1 or (term.op == "var" and term in by_degree[1].free):
                continue
            if (number := constant(by_degree[1])) is not None:
                value = expanded(by_degree.get(0, ZERO) * num(-1 / number))
                bound = Bound(term, value, 1 if number > 0 else -1, fact.op == "lt", assume, (), fact)
                found.append(bound._replace(theorem=cache(partial(follows, bound.claim(bound.strict), assume(fact)))))
            elif (quotient := self._quotient_bound(fact, term, by_degree.get(0, ZERO), by_degree[1])) is not None:
                found.append(quotient)
        return found

    def _quotient_bound(self, fact: Term, term: Term, offset: Term, slope: Term) -> Bound | None:
        for smaller in (self.without(f for f in self.facts if term in parts(f)), self.without([fact])):
            side = smaller.seeming_sign(slope)
            size = slope if side > 0 else expanded(-slope)
            if side and (positive := smaller.show(size > 0, WANTED)) is not None:
                break
        else:
            return None
        bound = Bound(term, expanded(offset * -side) / size, side, fact.op == "lt", assume, (), fact)

        def proof() -> Theorem:
            inverse = detach(basics.inverse(size), positive.theorem())
            parts = ((ONE, (assume(fact), part(inverse, 1))), (term * side, (part(inverse, 0),)))
            return rules.combine(bound.claim(bound.strict), parts, ())

        return bound._replace(theorem=cache(proof))

    def best_bounds(self, term: Term) -> list[Bound]:
        """The bounds, with only the tightest constant one on each side."""
        chosen = [bound for bound in self.bounds(term) if bound.value.free]
        for side in (1, -1):
            fixed = [bound for bound in self.bounds(term) if bound.side == side and not bound.value.free]
            if fixed:
                chosen.append(
                    max(fixed, key=lambda bound: ((Valuation()[bound.value] * bound.side).mid(), bound.strict))
                )
        return chosen

    def slack_bounds(self, variable: Term) -> list[Term]:
        """The facts that give a rational bound on a variable which is not its tightest."""
        own = [f for f in self.relations if f.op != "eq" and atoms(f.args[1]) == (variable,) and f not in self.knots]
        best = {bound.source for bound in self.solver.context(own).best_bounds(variable)}
        return [fact for fact in own if fact not in best]

    def _restricted(self, wanted: frozenset[Term]) -> Scope:
        """Forget the other variables, keeping what they imply about these."""
        if self.definitions:
            smaller = self.without(map(eq, self.definitions, self.definitions.values()))
            return smaller.restricted(wanted)
        related = linked(self.facts, wanted)
        if unrelated := [fact for fact in self.facts if fact.free and fact not in related]:
            return self.without(unrelated).restricted(wanted)
        others = [x for x in self.variables if x not in wanted]
        for name in sorted(others, key=lambda x: sum(x in fact.free for fact in self.facts)):
            with suppress(ProofNotFound):
                scope = self._eliminating(name)
                return scope.then(scope.context.restricted(wanted))
        return self.here

    def _eliminating(self, name: Term) -> Scope:
        """Fourier-Motzkin elimination of a variable in which all facts are linear."""
        own = [fact for fact in self.relations if name in fact.free]
        if not all(
            f.op != "eq" and is_polynomial_in(f.args[1], name) and max(coefficients(f.args[1], name)) == 1 for f in own
        ):
            raise ProofNotFound(f"a fact is not linear in {name}")
        best, solved = self.best_bounds(name), {bound.source for bound in self.bounds(name)}
        claims: dict[Term, Lazy] = {}
        for low, high in ((low, high) for low in best for high in best if low.side > high.side):
            claim = make("lt" if low.strict or high.strict else "le", low.value, high.value)
            claims[claim] = partial(_between, claim, low, high)
        rest = self.without(fact for fact in self.facts if name in fact.free)
        for fact in (fact for fact in own if fact not in solved):  # its coefficient may be 0
            slope = coefficients(fact.args[1], name)[1]
            side = rest.seeming_sign(slope)
            if not side or (sign := rest.show(slope * side >= 0, WANTED)) is None or len(own) > len(solved) + 1:
                raise ProofNotFound(f"the coefficient of {name} has no sign")
            for bound in (bound for bound in best if bound.side != side):
                claim = substitute(fact, {name: bound.value})
                claims[claim] = partial(_at_bound, claim, fact, sign.theorem, bound)
        if len(claims) > 9:
            raise ProofNotFound(f"{name} has too many bounds")
        scope = rest.here
        for claim in sorted(claims, key=effort):
            scope = scope.knowing(claim, claims[claim])
        return scope

    def _range(self, variable: Term) -> list[Bound]:
        """Rational bounds on a variable."""
        scope = self.restricted(frozenset([variable]))
        found = []
        for bound in scope.context.best_bounds(variable):
            if bound.value.free:
                continue
            if bound.value.op == "num":
                found.append(bound._replace(theorem=cache(partial(_outside, scope, bound))))
                continue
            try:
                ball = Valuation()[bound.value]
                number = constant(bound.value)
                number = middle(ball - abs(ball) * bound.side * arb(2) ** -90) if number is None else number
            except OverflowError:
                continue
            rounded = Bound(variable, num(number), bound.side, False, bound.theorem)
            found.append(rounded._replace(theorem=cache(partial(_rounded_outwards, scope, bound, rounded))))
        return found


def _positive(factor: Term, weak: Lazy, nonzero: Lazy) -> Theorem:
    return rules.logic(factor > 0, weak(), nonzero(), laws.zero_or_positive(factor))


def _zero(term: Term, weak: Lazy, opposite: Term) -> Theorem:
    return rules.logic(eq(term, 0), weak(), weakened(term <= 0, assume(opposite)), axiom("trichotomy", term, 0))


def _between(claim: Term, low: Bound, high: Bound) -> Theorem:
    return follows(claim, low.theorem(), high.theorem())


def _at_bound(claim: Term, fact: Term, slope: Lazy, bound: Bound) -> Theorem:
    return follows(claim, assume(fact), product(slope(), bound.theorem()))


def _outside(scope: Scope, bound: Bound) -> Theorem:
    return scope.leave(bound.theorem())


def _rounded_outwards(scope: Scope, exact: Bound, rounded: Bound) -> Theorem:
    order = make("le", *(rounded.value, exact.value)[:: exact.side])
    return follows(rounded.claim(), scope.leave(exact.theorem()), scope.context.need(order).theorem())
