"""Writing a derivation: each step names its goal, and the kernel checks what the provers find for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import PAIR, KernelError
from qvi_engine.kernel.terms import Term, lam, make
from qvi_engine.provers.algebra import algebra
from qvi_engine.provers.goals import by_squares, establish
from qvi_engine.provers.logic import ProofNotFound, axiom, conjuncts, cut, detach, instance, part, product
from qvi_engine.provers.signs import Signs
from qvi_engine.statements.notation import POINTS, Expr, Name, closed, define, to_term
from qvi_engine.statements.statement import Certified, Statement, proves
from qvi_engine.tactics.facts import Fact, flattened, opened
from qvi_engine.tactics.lemma import Lemma

Method = Callable[[Term, Sequence[Theorem], Signs], Theorem]


@dataclass(frozen=True)
class Step:
    """A line of a derivation. For "let", `goal` is the Name that it defines."""

    kind: Literal["step", "suppose", "let"]
    goal: Expr
    reason: str
    depth: int  # how many suppositions are in force


@dataclass(frozen=True)
class Derivation(Certified):
    steps: tuple[Step, ...]
    uses: tuple[Lemma, ...]


class StepFailed(Exception):
    def __init__(self, lemma: str, step: str, goal: Expr, cause: Exception) -> None:
        super().__init__(f"{lemma}: the step '{step}' fails\n  goal: {goal}\n  {str(cause)[:400]}")
        self.lemma, self.step, self.goal = lemma, step, goal


def by_prover(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """The full scalar prover, with the background facts that mention nothing but the step's own variables."""
    from qvi_engine.provers.inequalities.prover import prove_goal

    mentioned = goal.free.union(*(fact.conclusion.free for fact in facts))
    return prove_goal(goal, [*facts, *(fact for fact in signs.relations if fact.conclusion.free <= mentioned)])


def by_intervals(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """Interval arithmetic, from the facts and the background that compare a term with a number."""
    bounds = [fact for fact in (*conjuncts(*facts), *signs.relations) if fact.conclusion.op in ("le", "lt")]
    inside = set(subterms(goal))
    useful = (f for f in bounds if any(a.op == "num" and b in inside for a, b in permutations(f.conclusion.args)))
    return rules.enclose(goal, 40, *useful)


def by_adding(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    """The facts as they stand, with no search for multipliers, so that a false goal fails at once."""
    return algebra(goal, facts, signs, effort=0)


def by_logic(goal: Term, facts: Sequence[Theorem], signs: Signs) -> Theorem:
    return rules.logic(goal, *facts)


class Proof:
    """The hypotheses, and facts passed to `note`, are background: they settle signs and side conditions."""

    by_squares = staticmethod(by_squares)
    by_prover = staticmethod(by_prover)
    by_intervals = staticmethod(by_intervals)
    by_adding = staticmethod(by_adding)
    by_logic = staticmethod(by_logic)

    def __init__(self, name: str, statement: Statement) -> None:
        self.name, self.statement = name, statement
        self._assumed = [rules.assume(hypothesis) for hypothesis in statement.hypotheses]
        self.given = [Fact(opened(theorem)) for theorem in self._assumed]
        self.signs = Signs([*self._assumed, *(fact.theorem for fact in self.given)], POINTS.values())
        self._steps: list[Step] = []
        self._uses: dict[Lemma, None] = {}
        self._depth = 0
        if _PAIRS in subterms(statement.term):
            self.note(_pairs_exist())

    def step(self, goal: Expr, *facts: object, why: str = "", by: Method = establish) -> Fact:
        """Prove a goal, at the current pair and state, from the facts. Steps with a `why` are printed."""
        with self._trying(why or "algebra", goal):
            theorem = by(to_term(goal), self._theorems(facts), self.signs)
        return self.shown(goal, Fact(theorem), why)

    def shown(self, goal: Expr, fact: Fact, why: str) -> Fact:
        """Print a fact that is already proved."""
        if fact.theorem.conclusion is not to_term(goal):
            with self._trying(why, goal):
                fact = Fact(establish(to_term(goal), [fact.theorem], self.signs))
        if why:
            self._steps.append(Step("step", goal, why, self._depth))
        return fact

    def note(self, *facts: object) -> None:
        self.signs = self.signs.extended(self._theorems(facts))

    def let(self, name: str, latex: str, value: Expr) -> Name:
        symbol = define(name, latex, lambda: value)
        self._steps.append(Step("let", symbol, "", self._depth))
        return symbol

    def use(self, lemma: Lemma, *facts: object, at: dict[Name, Expr] | None = None, **constants: Expr) -> Fact:
        """A lemma's conclusion, with values for its variables; the facts prove its hypotheses."""
        derivation = lemma.derived(constants)
        self._uses[lemma] = None
        theorem = instance(derivation.theorem, dict(name.binding(value) for name, value in (at or {}).items()))
        conclusion = self.apply(theorem, *facts, name=f"the hypotheses of {lemma.id}")
        return conclusion[0] if len(derivation.statement.then) == 1 else conclusion

    def apply(self, implication: Theorem | Fact, *facts: object, name: str = "modus ponens") -> Fact:
        """The consequent of an implication, whose antecedent the facts prove."""
        theorem = implication.theorem if isinstance(implication, Fact) else implication
        with self._trying(name, theorem.conclusion.args[0]):
            return Fact(
                opened(detach(theorem, establish(theorem.conclusion.args[0], self._theorems(facts), self.signs)))
            )

    def axiom(self, name: str, *arguments: Expr) -> Fact:
        return Fact(axiom(name, *map(to_term, arguments)))

    @contextmanager
    def suppose(self, claim: Expr, why: str = "", here: bool = False) -> Iterator[Fact]:
        """Assume a claim inside a block: everywhere or, with `here`, at the current pair or state alone."""
        supposed = rules.assume(to_term(claim) if here else closed(to_term(claim)))
        outside = self.signs
        if why:
            self._steps.append(Step("suppose", claim, why, self._depth))
        self._depth += bool(why)
        self.signs = outside.extended([supposed, opened(supposed)])
        yield Fact(opened(supposed))
        self.signs = outside
        self._depth -= bool(why)

    def discharge(self, supposed: Fact, *consequences: object, here: bool = False) -> Fact:
        """That a supposition implies its consequences: everywhere or, with `here`, at the current point."""
        (claim,) = supposed.theorem.hypotheses
        theorems = self._theorems(consequences)
        goal = theorems[0].conclusion if len(theorems) == 1 else make("and", *(t.conclusion for t in theorems))
        return Fact(rules.discharge(claim, establish(goal if here else closed(goal), theorems, self.signs)))

    def cases(self, goal: Expr, *cases: tuple[Fact, Fact], why: str = "", because: object = None) -> Fact:
        """A goal proved under each of several suppositions; `because` shows that one of them holds, if needed."""
        branches = [self.discharge(supposed, result, here=True) for supposed, result in cases]
        return self.step(goal, branches, because, why=why, by=by_logic)

    def induction(self, claim: Expr, index: Name, base: object, step: Callable[[Fact], object]) -> Fact:
        """`index` natural implies the claim; `step` takes the claim at `index` to the facts for `index + 1`."""
        k = to_term(index)
        predicate = lam(k, closed(to_term(claim)))
        with self._trying("the base of the induction", claim):
            start = establish(predicate(0), self._theorems(base), self.signs)
        hypothesis = rules.assume((make("integer", k) & (k >= 0)) & predicate(k))
        outside = self.signs
        self.signs = outside.extended([part(hypothesis, 0)])
        facts = self._theorems(step(Fact(hypothesis)[1]))
        with self._trying("the step of the induction", claim):
            following = rules.discharge(hypothesis.conclusion, establish(predicate(k + 1), facts, self.signs))
            self.signs = outside
            # The statement may assume that the index is natural; the step must not lean on that.
            following = self._without_hypotheses_on(k, following, hypothesis)
            scheme = axiom("induction", predicate, k)
            natural = scheme.conclusion.args[0].args[2]
            return Fact(rules.logic(natural >> predicate(k), scheme, start, rules.generalise(k, following)))

    def _without_hypotheses_on(self, k: Term, implication: Theorem, hypothesis: Theorem) -> Theorem:
        if not any(k in claim.free for claim in implication.hypotheses):
            return implication
        bare = cut(detach(implication, hypothesis), *conjuncts(part(hypothesis, 0)))
        return rules.discharge(hypothesis.conclusion, bare)

    def conclude(self, facts: object) -> Derivation:
        theorems, results = self._theorems(facts), []
        for written, conclusion in zip(self.statement.then, self.statement.conclusions, strict=True):
            with self._trying("the conclusion", written):
                results.append(establish(conclusion, theorems, self.signs))
        with self._trying("the conclusion", self.statement.then):
            given, then = self.statement.term.args
            whole = rules.assume(given)
            parts = (part(whole, place) for place in range(len(given.args)))
            theorem = rules.discharge(given, cut(rules.logic(then, *results), *parts))
            if not proves(theorem, self.statement):
                raise KernelError(f"it still assumes {sorted(map(str, theorem.hypotheses))}")
        return Derivation(self.statement, theorem, tuple(self._steps), tuple(self._uses))

    def _theorems(self, facts: object) -> list[Theorem]:
        theorems = []
        for fact in flattened(facts):
            if fact.factor is None:
                theorems.append(fact.theorem)
                continue
            for relation in conjuncts(fact.theorem):
                theorems.append(self._multiplied(relation, fact.factor))
        return theorems

    def _multiplied(self, relation: Theorem, factor: Term) -> Theorem:
        if relation.conclusion.op == "eq":
            left, right = relation.conclusion.args
            return rules.combine(make("eq", factor * left, factor * right), ((factor, (relation,)),), ())
        with self._trying("the sign of a factor", factor >= 0):
            sign = self.signs.of(factor)
            return product(relation, establish(factor >= 0, [], self.signs) if sign is None else sign)

    @contextmanager
    def _trying(self, step: str, goal: Expr) -> Iterator[None]:
        try:
            yield
        except (ProofNotFound, KernelError) as error:
            raise StepFailed(self.name, step, goal, error) from error


_PAIRS = make("total", lam(POINTS[PAIR], 1))


def _pairs_exist() -> list[Theorem]:
    """N is an integer, and at least 1."""
    z = POINTS[PAIR]
    counted = axiom("summand", lam(z, 1), z)
    return [detach(counted, establish(counted.conclusion.args[0], [], Signs())), axiom("cardinality", z)]
