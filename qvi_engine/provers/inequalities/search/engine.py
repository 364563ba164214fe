"""Backward search by iterative deepening. A method turns a claim into simpler ones, at a cost."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from qvi_engine.kernel.limits import checkpoint
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import REAL, KernelError
from qvi_engine.kernel.terms import FALSE, Term
from qvi_engine.provers.inequalities.formulas.shapes import ZERO, is_atom, parts, variables
from qvi_engine.provers.inequalities.numerics.witnesses import Hunt
from qvi_engine.provers.inequalities.search.context import Context
from qvi_engine.provers.inequalities.search.scope import Scope
from qvi_engine.provers.logic import ProofNotFound, negation

ASIDE_BUDGETS = (8, 4, 2, 1)  # the most for a side condition, for one inside that, and so on
TOP_ASIDE_VISITS, ASIDE_VISITS = 300, 40  # after these a side condition gets only the cheapest methods
DOUBT_VISITS = 20  # for each variable; a subgoal that takes longer is searched for a counterexample
MAX_NESTING = 70
FIRST_PROGRAMS, VISITS_PER_PROGRAM = 12, 400

Reason = tuple[str | Term, ...]  # words and formulas; empty for a step that a reader need not see
Goal = tuple[Scope, Term]


def listed(terms: Iterable[Term], separator: str = ",") -> Reason:
    return tuple(piece for term in terms for piece in (term, separator))[:-1]


class Reduction(NamedTuple):
    """`build` takes the theorems of the goals. Their scopes' assumptions are still among their hypotheses."""

    reason: Reason
    goals: Sequence[Goal]
    build: Callable[..., Theorem]
    labels: Sequence[str] = ()  # what the first goals are, for a reader
    factored: Term | None = None  # the claim's gap, if the step only factors it


class Later(NamedTuple):
    """Reductions that cost extra. They are not made until the budget allows them."""

    cost: int
    steps: Iterable["Reduction | Later"]


Reductions = Iterator[Reduction | Later]
Method = Callable[[Context, Term], Reductions]
Methods = Sequence[tuple[int, Method]]


class Plan:
    """A finished search for one claim in one context."""

    def __init__(self, claim: Term, step: Reduction, children: Sequence["Demonstration"]) -> None:
        self.claim, self.step, self.children = claim, step, children

    @cached_property
    def theorem(self) -> Theorem:
        theorem = self.step.build(*(child.theorem() for child in self.children))
        if theorem.conclusion is not self.claim:
            raise ProofNotFound(f"a step towards {self.claim} gave {theorem.conclusion}")
        return theorem


class Demonstration(NamedTuple):
    scope: Scope
    plan: Plan

    def theorem(self) -> Theorem:
        return self.scope.leave(self.plan.theorem)


class _Reductions:
    """Reductions that are made only when they are asked for, and kept."""

    def __init__(self, later: Later) -> None:
        self.cost, self.source = later.cost, iter(later.steps)
        self.made: list[Reduction | _Reductions] = []

    def _all(self) -> Iterator["Reduction | _Reductions"]:
        yield from self.made
        with suppress(ProofNotFound, KernelError, OverflowError):  # the method does not apply, or a term is too large
            while (step := next(self.source, None)) is not None:
                self.made.append(step if isinstance(step, Reduction) else _Reductions(step))
                yield self.made[-1]

    def within(self, budget: int) -> Iterator[tuple[int, Reduction]]:
        """Those that the budget allows, with their costs."""
        for made in self._all() if self.cost <= budget else ():
            for cost, step in [(0, made)] if isinstance(made, Reduction) else made.within(budget - self.cost):
                yield self.cost + cost, step


class _Node:
    def __init__(self) -> None:
        self.plan: Plan | None = None
        self.steps: _Reductions | None = None
        self.difficulty = self.visits = 0
        self.failed_at = -1  # the largest budget that was not enough
        self.busy = self.doubted = False


def difficulty(context: Context, claim: Term) -> int:
    """A guess at the cost of a proof. It is held back from the budget, so that steps which simplify go first."""
    if claim is FALSE or claim.op not in ("le", "lt") or claim.args[0] is not ZERO:
        return 0
    moving = [node for node in parts(claim) if node.free and node.args and node.type == REAL and is_atom(node)]
    shapes = sum(len({node for node in parts(term) if node.free}) for term in (claim, *context.knots, *context.knots))
    return int(2 * max(0, len(claim.free) - 1) + len(moving) / 2 + shapes / 30)


def _seems_false(context: Context, claim: Term) -> bool:
    if claim.op not in ("le", "lt") or not claim.free or context.definitions or claim.args[0] is not ZERO:
        return False
    names = list(dict.fromkeys((*context.variables, *variables(claim))))
    return any(islice(Hunt(context.facts, negation(claim), names).steps(), 7))


class Solver:
    def __init__(self, choose: Callable[[Context, Term], Methods], pause: Callable[[], None]) -> None:
        """`choose` lists the methods for a claim by cost. `pause` is called often, and may raise to end the search."""
        self.choose, self.pause = choose, pause
        self.divisors: dict[Term, Term] = {}  # for a polynomial, the denominator that it was freed of
        self.stated: set[Term] = set()  # claims whose terms are as a person wrote them
        self._contexts: dict[frozenset[Term], Context] = {}
        self._nodes: dict[tuple[Context, Term], _Node] = {}
        self._asides = self._nesting = self._allowance = self._visits = self._programs = 0

    @property
    def is_aside(self) -> bool:
        """Whether a side condition is being shown, which is not worth a slow method."""
        return self._asides > 0

    def may_afford_program(self) -> bool:
        """Semidefinite programs are slow, so they are rationed by the work that the other methods have done."""
        affordable = self._programs < FIRST_PROGRAMS + self._visits // VISITS_PER_PROGRAM
        if affordable:
            self._programs += 1
        return affordable

    def context(self, facts: Iterable[Term]) -> Context:
        key = frozenset(facts)
        if key not in self._contexts:
            self._contexts[key] = Context(self, key)
        return self._contexts[key]

    def aside(self, context: Context, claim: Term, budget: int) -> Demonstration | None:
        """A side condition, with its own small budget."""
        if not self._asides:
            self._allowance = ASIDE_VISITS if self._nesting > 2 else TOP_ASIDE_VISITS
        self._asides += 1
        try:
            scope = self._narrowed(context.here, claim)
            budget = min(budget, ASIDE_BUDGETS[min(self._asides, len(ASIDE_BUDGETS)) - 1])
            if budget:
                budget += max(0, len(claim.free) - 1)
            for allowed in range(budget + 1):
                if (plan := self._solve(scope.context, claim, allowed)) is not None:
                    return Demonstration(scope, plan)
            return None
        finally:
            self._asides -= 1

    def solve(self, scope: Scope, claim: Term, budget: int) -> Demonstration | None:
        scope = self._narrowed(scope, claim)
        plan = self._solve(scope.context, claim, budget)
        return None if plan is None else Demonstration(scope, plan)

    @staticmethod
    def _narrowed(scope: Scope, claim: Term) -> Scope:
        context = scope.context
        if claim in context.facts:
            return scope._replace(context=context.solver.context([claim]))
        if claim is FALSE or (context.definitions and not context.definitions.keys().isdisjoint(parts(claim))):
            return scope
        return scope.then(context.restricted(claim.free))

    def _solve(self, context: Context, claim: Term, budget: int) -> Plan | None:
        node = self._nodes.get((context, claim)) or self._nodes.setdefault((context, claim), _Node())
        if self._asides and self._allowance < 0:
            budget = min(budget, 1)
        if node.plan is not None or node.busy or budget <= node.failed_at or self._nesting > MAX_NESTING:
            return node.plan
        checkpoint()
        self.pause()
        self._allowance -= 1
        if not node.doubted and node.visits > DOUBT_VISITS * len(claim.free) and self._nesting > 1:
            node.doubted = True
            if _seems_false(context, claim):
                node.steps = _Reductions(Later(0, ()))
        node.busy = True
        start = self._visits
        self._visits += 1
        self._nesting += 1
        try:
            if node.steps is None:
                methods = [Later(cost, method(context, claim)) for cost, method in self.choose(context, claim)]
                node.steps = _Reductions(Later(0, methods))
                node.difficulty = 0 if claim in self.stated else difficulty(context, claim)
            held_back = node.difficulty
            if held_back and not self._asides:
                held_back += len(claim.free.union(*(knot.free for knot in context.knots)) - claim.free)
            for cost, step in node.steps.within(max(0, budget - held_back)):
                if (children := self._all(step.goals, budget - cost)) is not None:
                    node.plan = Plan(claim, step, children)
                    return node.plan
            node.failed_at = min(budget, 1) if self._asides and self._allowance < 0 else budget
            return None
        finally:
            node.busy = False
            node.visits += self._visits - start
            self._nesting -= 1

    def _all(self, goals: Sequence[Goal], budget: int) -> list[Demonstration] | None:
        scopes = []
        for scope, claim in goals:
            scopes.append(self._narrowed(scope, claim))
            if claim not in scopes[-1].context.facts and not scopes[-1].context.plausible(claim):
                return None
        proofs = []
        for scope, (_, claim) in zip(scopes, goals, strict=True):
            plans = (self._solve(scope.context, claim, allowed) for allowed in sorted({*range(0, budget, 2), budget}))
            if (plan := next((plan for plan in plans if plan is not None), None)) is None:
                return None
            proofs.append(Demonstration(scope, plan))
        return proofs
