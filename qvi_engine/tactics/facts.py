"""A theorem inside a derivation, and the steps that need no search."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from qvi_engine.kernel import rules
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term, domain, eq, lam, make
from qvi_engine.provers.logic import axiom, conjuncts, detach, instance, part, summed
from qvi_engine.statements.notation import POINTS, Expr, Name, point_of, to_term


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
    """`factor * fact` multiplies a relation by a non-negative factor. A conjunction unpacks into its parts."""

    theorem: Theorem
    factor: Term | None = None

    def __rmul__(self, factor: Expr) -> "Fact":
        return Fact(self.theorem, to_term(factor) if self.factor is None else to_term(factor) * self.factor)

    def __getitem__(self, place: int) -> "Fact":
        return Fact(opened(part(self.theorem, place)))

    def __iter__(self) -> Iterator["Fact"]:
        if self.theorem.conclusion.op != "and":
            raise KernelError(f"{self.theorem.conclusion} is not a conjunction")
        return (self[place] for place in range(len(self.theorem.conclusion.args)))

    def at(self, point: Expr) -> "Fact":
        """The fact at another pair or state. At a policy, it becomes a fact about the state."""
        value = to_term(point)
        return Fact(opened(rules.specialise(rules.generalise(POINTS[value.type], self.theorem), value)))

    def where(self, values: dict[Name, Expr]) -> "Fact":
        """The fact with other values for variables on which no hypothesis bears."""
        return Fact(instance(self.theorem, dict(name.binding(value) for name, value in values.items())))

    def of(self, value: Expr) -> "Fact":
        """An instance of a universal fact."""
        return Fact(opened(rules.specialise(self.theorem, to_term(value))))

    def averaged(self, law: Expr) -> "Fact":
        """Take the mean of both sides of each relation."""
        averages = [_averaged(relation, to_term(law)) for relation in conjuncts(self.theorem)]
        goal = make("and", *(average.conclusion for average in averages))
        return Fact(averages[0] if len(averages) == 1 else rules.logic(goal, *averages))


def _averaged(relation: Theorem, law: Term) -> Theorem:
    point, (small, large) = point_of(law), relation.conclusion.args

    def monotone(order: Theorem) -> Theorem:
        sides = (lam(point, side) for side in order.conclusion.args)
        return detach(axiom("mean_monotone", law, *sides), rules.generalise(point, order))

    if relation.conclusion.op != "eq":
        return monotone(summed(small <= large, relation))
    orders = detach(part(axiom("trichotomy", small, large), 1), relation)
    upward, downward = map(monotone, conjuncts(orders))
    return rules.logic(eq(*upward.conclusion.args), axiom("trichotomy", *upward.conclusion.args), upward, downward)


def flattened(facts: object) -> Iterator[Fact]:
    """Facts, from a fact, a theorem or nested lists of them."""
    if isinstance(facts, Fact):
        yield facts
    elif isinstance(facts, Theorem):
        yield Fact(facts)
    elif isinstance(facts, Iterable):
        for item in facts:
            yield from flattened(item)
    elif facts is not None:
        raise TypeError(f"{facts!r} is not a fact")
