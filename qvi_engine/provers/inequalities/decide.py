"""Decide a claim under some givens. Every verdict but `unknown` rests on a theorem of the kernel."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from math import inf
from time import monotonic

from flint import ctx

from qvi_engine.kernel import rules
from qvi_engine.kernel.calculus import condition
from qvi_engine.kernel.limits import checkpoint
from qvi_engine.kernel.rules import Theorem, assume
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import FALSE, TRUE, Term, eq, lam, make, substitute
from qvi_engine.provers.inequalities.explain import OutlineLine, outline
from qvi_engine.provers.inequalities.formulas.shapes import parts
from qvi_engine.provers.inequalities.laws.equations import applied
from qvi_engine.provers.inequalities.methods.choice import choose
from qvi_engine.provers.inequalities.numerics.balls import PRECISION, own_precision
from qvi_engine.provers.inequalities.numerics.witnesses import Hunt, Values
from qvi_engine.provers.inequalities.prover import MAX_BUDGET, assuming, deepen, solve
from qvi_engine.provers.inequalities.reading.problem import Problem, joined
from qvi_engine.provers.inequalities.search.engine import Demonstration, Solver
from qvi_engine.provers.inequalities.search.scope import Scope
from qvi_engine.provers.limits import OutOfMemory, OutOfTime, limited
from qvi_engine.provers.logic import RELATIONS, ProofNotFound, detach, flipped, negation

HUNTING_SHARE = 0.2  # of the time, while a proof is sought
FIRST_STEPS, FIRST_SECONDS = 12, 0.25  # of a hunt, before a proof is sought
SHALLOW = 4  # the budget for a claim about one point, and for a first try at a condition

_NOT_FOUND = "Neither a proof nor a counterexample was found in time."


@dataclass
class Outcome:
    verdict: str
    theorems: tuple[Theorem, ...] = ()
    point: Values | None = None
    culprit: Term | None = None  # the comparison that fails, or the subterm that is undefined
    steps: Sequence[OutlineLine] = ()
    remark: str = ""


class _Decided(BaseException):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def _ways(claim: Term) -> list[list[Term]]:
    """The ways in which a claim from `_pushed` can hold, each a list of comparisons."""
    if claim.op == "or":
        return [way for piece in claim.args for way in _ways(piece)]
    if claim.op == "and":
        return [[piece for way in choice for piece in way] for choice in product(*map(_ways, claim.args))]
    if claim.op == "not" and claim.args[0].op == "eq":
        left, right = claim.args[0].args
        return [[left < right], [left > right]]
    return [[claim]]


def _pushed(claim: Term, holds: bool) -> Term:
    """The claim or its negation, with `not` only before equations and `integer`."""
    if claim.op == "not":
        return _pushed(claim.args[0], not holds)
    if claim.op in ("and", "or"):
        return make("and" if (claim.op == "and") == holds else "or", *(_pushed(piece, holds) for piece in claim.args))
    return claim if holds else negation(claim)


@dataclass
class _Lead:
    """A hunt, and what a point that it finds would show."""

    hunt: Hunt
    verdict: str
    culprit: Term
    shows: Term
    steps: Iterator[Values | None] = field(init=False)

    def __post_init__(self) -> None:
        self.steps = self.hunt.steps()


class _Decision:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.solver, self.exact = Solver(choose, self._pause), Solver(choose, lambda: None)
        self.leads: list[_Lead] = []
        self.shown: dict[Term, Demonstration] = {}  # the conditions of definedness that are proved
        self.started = monotonic()
        self.hunted = 0.0  # seconds since then
        self.turn = 0
        self.remark = "No point where the givens hold was found in time, and no proof that there is none."

    def at_point(self, claim: Term, values: Values) -> Theorem | None:
        """The theorem that the claim holds at the point."""
        names = self.problem.variables
        with suppress(ProofNotFound, KernelError), ctx.workprec(PRECISION):
            closed = substitute(claim, values)
            proof = deepen(self.exact.context([]).here, _pushed(closed, True), SHALLOW)
            theorem = rules.logic(closed, proof.theorem())
            for place, name in enumerate(names):
                partly = substitute(claim, {x: values[x] for x in names[place + 1 :]})
                equation = flipped(assume(eq(name, values[name])))
                theorem = detach(applied(lam(name, partly), equation), theorem)
            equations = [eq(name, values[name]) for name in names]
            return self._closed(joined(equations) >> claim if names else claim, theorem, equations)
        return None

    @staticmethod
    def _closed(statement: Term, theorem: Theorem, assumptions: Sequence[Term]) -> Theorem:
        for assumption in assumptions:
            theorem = rules.discharge(assumption, theorem)
        theorem = rules.logic(statement, theorem)
        if theorem.hypotheses:
            raise ProofNotFound("a proof rests on more than the givens")
        return theorem

    def _leads(self, verdict: str, culprit: Term, earlier: Sequence[Term], failing: Term) -> list[_Lead]:
        shows = make("and", *self.problem.assumptions, *earlier, ~failing)
        doubtful = [needed for needed in earlier if needed not in self.shown]
        leads = []
        for way in _ways(_pushed(failing, False))[:8]:
            target = next((piece for piece in way if piece.op in RELATIONS), way[0])
            region = [*self.problem.assumptions, *doubtful, *(piece for piece in way if piece is not target)]
            leads.append(_Lead(Hunt(region, target, self.problem.variables), verdict, culprit, shows))
        return leads

    def _hunt(self, steps: int, seconds: float = inf) -> None:
        start = monotonic()
        for _ in range(steps):
            if not self.leads or monotonic() > start + seconds:
                break
            self.turn += 1
            lead = self.leads[self.turn % len(self.leads)]
            while (values := next(lead.steps)) is not None:
                if (theorem := self.at_point(lead.shows, values)) is not None:
                    raise _Decided(Outcome(lead.verdict, (theorem,), values, lead.culprit))
        self.hunted += monotonic() - start

    def _pause(self) -> None:
        if self.leads and self.hunted < HUNTING_SHARE * (monotonic() - self.started):
            self._hunt(1)

    def _prove(self, scope: Scope, goal: Term, budget: int) -> Demonstration | None:
        with suppress(ProofNotFound, KernelError, RecursionError):
            proof = solve(scope, goal) if budget == MAX_BUDGET else deepen(scope, goal, budget)
            proof.theorem()
            return proof
        return None

    def _witness(self, scope: Scope) -> tuple[Values, Theorem]:
        """A point where the givens hold. Raises the verdict `vacuous` if there is provably none."""
        *others, target = self.problem.assumptions or [TRUE]
        together = make("and", *self.problem.assumptions)
        hunts = [
            Hunt([c for c in self.problem.assumptions if c is not t], t, self.problem.variables).steps()
            for t in (target, *others[::-1])
        ]
        budget = 0
        while True:
            checkpoint()
            for _ in range(4):
                while (values := next(hunts[budget // 3 % len(hunts)])) is not None:
                    if (theorem := self.at_point(together, values)) is not None:
                        return values, theorem
            if budget <= MAX_BUDGET and (proof := self._prove(scope, FALSE, budget)) is not None:
                theorem = self._closed(together >> FALSE, proof.theorem(), self.problem.assumptions)
                raise _Decided(Outcome("vacuous", (theorem,), steps=outline(proof)))
            budget += 1

    def _show_defined(self, scope: Scope, budget: int) -> dict[Term, Term]:
        """Try to prove the claim's conditions. Returns those that remain, each with the subterm that needs it."""
        remaining = {}
        for node in parts(self.problem.claim):
            if (needed := condition(node)) is not None and needed not in self.shown and needed not in remaining:
                self.remark = f"It was not shown that {node} is defined."
                if (proof := self._prove(scope, needed, budget)) is None:
                    remaining[needed] = node
                else:
                    self.shown[needed] = proof
        return remaining

    def run(self) -> Outcome:
        problem, order = self.problem, self.problem.conditions
        scope = assuming(self.solver, self.problem.assumptions)
        point, witness = self._witness(scope)

        doubts = self._show_defined(scope, SHALLOW).items()
        self.leads = [lead for c, node in doubts for lead in self._leads("undefined", node, order[: order.index(c)], c)]
        self._hunt(2 * FIRST_STEPS * len(self.leads))
        if not doubts:
            self.remark = _NOT_FOUND
        refutations = [lead for claim in problem.claims for lead in self._leads("refuted", claim, order, claim)]
        self.leads += refutations
        self._hunt(FIRST_STEPS * len(self.leads), FIRST_SECONDS)

        self.started, self.hunted = monotonic(), 0.0
        if not self._show_defined(scope, MAX_BUDGET):
            self.leads, self.remark = refutations, _NOT_FOUND
            if (proof := self._prove(scope, problem.claim, MAX_BUDGET)) is not None:
                both = rules.logic(problem.conclusion, *(known.theorem() for known in (proof, *self.shown.values())))
                theorem = self._closed(problem.statement, both, self.problem.assumptions)
                return Outcome("proved", (theorem, witness), point, steps=outline(proof))
        while True:
            checkpoint()
            self._hunt(1)

    def unknown(self) -> Outcome:
        leads = [lead for lead in self.leads if lead.verdict == "refuted" and lead.hunt.closest is not None]
        lead = min(leads, key=lambda lead: (lead.hunt.closest or [0])[0], default=None)
        if lead is None:
            return Outcome("unknown", remark=self.remark)
        return Outcome("unknown", point=lead.hunt.tightest(), culprit=lead.culprit, remark=self.remark)


def decide(problem: Problem, seconds: float) -> Outcome:
    """The time starts when it is this thread's turn."""
    with own_precision():
        decision = _Decision(problem)
        try:
            with limited(seconds):
                return decision.run()
        except _Decided as decided:
            return decided.outcome
        except OutOfTime:
            pass
        except (OutOfMemory, MemoryError):
            decision.remark = "The search stopped at its limit of memory."
        except (KernelError, ProofNotFound, RecursionError) as error:
            decision.remark = f"The search stopped at a limit: {str(error)[:200]}"
        return decision.unknown()
