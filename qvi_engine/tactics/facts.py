"""A theorem inside a derivation, and the steps that need no search."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term, domain, eq, fresh, lam, make
from qvi_engine.provers.logic import axiom, conjuncts, detach, instance, part, summed
from qvi_engine.statements.notation import POINTS, Expr, Name, point_of, to_term
from qvi_engine.tactics.record import Source


def opened(theorem: Theorem) -> Theorem:
    """A componentwise theorem, at the current pair and state."""
    while theorem.conclusion.op == "forall":
        kind = domain(theorem.conclusion.args[0])
        if kind not in ("pair", "state"):
            break
        theorem = rules.specialise(theorem, POINTS[kind])
    return theorem


@dataclass(frozen=True, eq=False)
class Fact:
    """`factor * fact` multiplies a relation by a non-negative factor, and a conjunction unpacks into its parts.

    In an f-string, a fact becomes a reference to the line, hypothesis or lemma that it comes from.
    """

    theorem: Theorem
    sources: tuple[Source, ...] = ()
    factor: Term | None = None
    parts: tuple["Fact", ...] = ()  # of a conjunction whose parts each have a source of their own

    def _giving(self, theorem: Theorem) -> "Fact":
        if self.factor is not None:
            raise TypeError("multiply a fact last: write c * fact.at(z), not (c * fact).at(z)")
        return Fact(theorem, self.sources)

    def __format__(self, _: str) -> str:
        if not self.sources:
            raise TypeError("a reason cites a fact that is not printed; give its step a `why`")
        return str(self.sources[0])

    def __rmul__(self, factor: Expr) -> "Fact":
        product = to_term(factor) if self.factor is None else to_term(factor) * self.factor
        return Fact(self.theorem, self.sources, product)

    def __getitem__(self, place: int) -> "Fact":
        return self.parts[place] if self.parts else self._giving(opened(part(self.theorem, place)))

    def __iter__(self) -> Iterator["Fact"]:
        if self.theorem.conclusion.op != "and":
            raise KernelError(f"{self.theorem.conclusion} is not a conjunction")
        return (self[place] for place in range(len(self.theorem.conclusion.args)))

    def at(self, point: Expr) -> "Fact":
        """The fact at another pair or state. At a policy, it becomes a fact about the state."""
        value = to_term(point)
        return self._giving(opened(rules.specialise(rules.generalise(POINTS[value.type], self.theorem), value)))

    def where(self, values: dict[Name, Expr]) -> "Fact":
        """The fact with other values for variables on which no hypothesis bears."""
        return self._giving(instance(self.theorem, dict(name.binding(value) for name, value in values.items())))

    def of(self, value: Expr) -> "Fact":
        """An instance of `for_all(v, p)`, or of `implies(c, for_all(v, p))`."""
        if self.theorem.conclusion.op != "implies":
            return self._giving(opened(rules.specialise(self.theorem, to_term(value))))
        condition = self.theorem.conclusion.args[0]
        universal = detach(self.theorem, rules.assume(condition))
        return self._giving(rules.discharge(condition, rules.specialise(universal, to_term(value))))

    def for_every(self, variable: Name) -> "Fact":
        """`for_all(variable, fact)`, for a variable on which no hypothesis bears."""
        return self._giving(rules.generalise(variable.binding(variable)[0], self.theorem))

    def reversed(self) -> "Fact":
        """b = a, from a = b."""
        left, right = self.theorem.conclusion.args
        hole = fresh(left.type, left, right)
        swap = axiom("congruence", lam(hole, eq(hole, left)), left, right)
        return self._giving(rules.logic(eq(right, left), swap, self.theorem, axiom("reflexive", left)))

    def averaged(self, law: Expr) -> "Fact":
        """Take the mean of both sides of each relation."""
        free = self.theorem.conclusion.free
        if point_of(to_term(law)) is POINTS["state"] and POINTS["pair"] in free and POINTS["state"] not in free:
            raise TypeError("a fact about the pair has no mean over the next state; take it `.at(policy)` first")
        averages = [_averaged(relation, to_term(law)) for relation in conjuncts(self.theorem)]
        goal = make("and", *(average.conclusion for average in averages))
        return self._giving(averages[0] if len(averages) == 1 else rules.logic(goal, *averages))

    def summed_over(self, index: Expr) -> "Fact":
        """Sum both sides of an inequality over all values of a variable."""
        point = to_term(index)
        small, large = self.theorem.conclusion.args
        sign = summed(large - small >= 0, self.theorem)
        one_term = detach(axiom("summand", lam(point, large - small), point), rules.generalise(point, sign))
        goal = make("total", lam(point, small)) <= make("total", lam(point, large))
        return self._giving(summed(goal, sign, one_term))


Facts: TypeAlias = Fact | Theorem | Iterable["Facts"] | None


def _averaged(relation: Theorem, law: Term) -> Theorem:
    point = point_of(law)
    small, large = relation.conclusion.args

    def monotone(order: Theorem) -> Theorem:
        sides = (lam(point, side) for side in order.conclusion.args)
        return detach(axiom("mean_monotone", law, *sides), rules.generalise(point, order))

    if relation.conclusion.op != "eq":
        return monotone(summed(small <= large, relation))
    orders = detach(part(axiom("trichotomy", small, large), 1), relation)
    upward, downward = map(monotone, conjuncts(orders))
    return rules.logic(eq(*upward.conclusion.args), axiom("trichotomy", *upward.conclusion.args), upward, downward)


def flattened(facts: Facts) -> list[Fact]:
    """Facts, from a fact, a theorem or nested lists of them."""
    if facts is None:
        return []
    if isinstance(facts, Fact):
        return [facts]
    if isinstance(facts, Theorem):
        return [Fact(facts)]
    if isinstance(facts, Iterable) and not isinstance(facts, str):
        return [fact for item in facts for fact in flattened(item)]
    raise TypeError(
        f"{getattr(facts, 'id', facts)} is not a fact; a fact comes from proof.given, proof.step or proof.use"
    )


def sources_of(facts: Iterable[Fact]) -> tuple[Source, ...]:
    return tuple(dict.fromkeys(source for fact in facts for source in fact.sources))
