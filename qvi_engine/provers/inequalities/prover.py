"""Prove a claim about real numbers with log, exp, powers, roots, maxima and rounding."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count

from qvi_engine.kernel import rules
from qvi_engine.kernel.polynomials import as_term, normal
from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.signature import PROP, REAL, KernelError
from qvi_engine.kernel.terms import Term, make, var
from qvi_engine.provers.inequalities.formulas.shapes import binary, is_atom, parts
from qvi_engine.provers.inequalities.methods.choice import choose, choose_algebraic, choose_eliminating
from qvi_engine.provers.inequalities.numerics.balls import ARITHMETIC, own_precision
from qvi_engine.provers.inequalities.search.engine import Demonstration, Solver
from qvi_engine.provers.inequalities.search.scope import Scope, effort
from qvi_engine.provers.limits import LimitReached, limited
from qvi_engine.provers.logic import ProofNotFound, conjuncts, detach, instance
from qvi_engine.provers.signs import is_relation

MAX_BUDGET = 40
RIVAL_BUDGET, RIVAL_VISITS = 4, 2000
_RIVALS = {120: choose_algebraic, 300: choose_eliminating}  # by the visit of the general search that they follow
MAX_VISITS = 20_000  # of subgoals; this limit, unlike one on time, ends a search at the same place on every machine


def assuming(solver: Solver, claims: Sequence[Term]) -> Scope:
    """Enter the claims in an order in which each can be simplified. One that never can is left out."""

    def order(claim: Term) -> tuple[object, ...]:
        plain = not any(
            (is_atom(node) and node.args) or (node.op == "div" and node.args[1].free)
            for node in parts(claim)
            if node.type == REAL
        )
        return not plain, claim.op == "not", claim.op == "eq", effort(claim)

    scope, waiting = solver.context([]).here, sorted(dict.fromkeys(claims), key=order)
    while waiting:
        for claim in waiting:
            try:
                scope = scope.assuming(claim)
            except (ProofNotFound, KernelError):
                continue
            waiting.remove(claim)
            break
        else:
            break
    return scope


def deepen(scope: Scope, goal: Term, budget: int = MAX_BUDGET) -> Demonstration:
    solver = scope.context.solver
    solver.stated.update(goal.args if goal.op == "and" else [goal])
    for allowed in range(budget + 1):
        if (proof := solver.solve(scope, goal, allowed)) is not None:
            return proof
    raise ProofNotFound(f"no proof of {goal} was found")


class _Overtaken(BaseException):
    def __init__(self, proof: Demonstration) -> None:
        self.proof = proof


def solve(scope: Scope, goal: Term) -> Demonstration:
    """The general search. If that takes long or fails, each of the narrower strategies has one try."""
    solver = scope.context.solver
    usual_pause = solver.pause
    visits = count()
    waiting = dict(_RIVALS)

    def try_rival(turn: int) -> None:
        with suppress(OutOfVisits, ProofNotFound, KernelError):
            rival = Solver(waiting.pop(turn), visit_limit(RIVAL_VISITS))
            raise _Overtaken(deepen(assuming(rival, scope.assumed), goal, RIVAL_BUDGET))

    def pause() -> None:
        usual_pause()
        if (turn := next(visits)) in waiting:
            try_rival(turn)

    solver.pause = pause
    try:
        with suppress(ProofNotFound):
            return deepen(scope, goal)
        for turn in list(waiting):
            try_rival(turn)
    except _Overtaken as overtaken:
        return overtaken.proof
    finally:
        solver.pause = usual_pause
    raise ProofNotFound(f"no proof of {goal} was found")


class OutOfVisits(LimitReached):
    pass


def visit_limit(visits: int) -> Callable[[], None]:
    counter = count()

    def pause() -> None:
        if next(counter) > visits:
            raise OutOfVisits

    return pause


class _Abstraction:
    """Replaces each real subterm that is not arithmetic by a variable."""

    def __init__(self) -> None:
        self.names: dict[Term, Term] = {}

    def __call__(self, node: Term) -> Term:
        if node.type == PROP or node.op in ARITHMETIC:
            return make(node.op, *map(self, node.args)) if node.args else node
        if node.op == "var":
            return node
        if (linear := as_term(normal(node))) is not node:
            return self(linear)
        return self.names.setdefault(node, var(f"_opaque{len(self.names)}"))


def _is_arithmetic(claim: Term) -> bool:
    if claim.op in ("and", "or", "not"):
        return all(map(_is_arithmetic, claim.args))
    return claim.op == "integer" or is_relation(claim)


def prove_goal(goal: Term, facts: Sequence[Theorem] = (), seconds: float | None = None) -> Theorem:
    """Prove a relation, or a conjunction of them, or false. Raises ProofNotFound.

    A mean, an application or another term that is not arithmetic counts as a variable. The facts must show that
    denominators are not 0, and that the arguments of logs and roots are in range.
    """
    if not _is_arithmetic(goal):
        raise ProofNotFound(f"{goal} is not about numbers")
    abstract = _Abstraction()
    known = {binary(abstract(fact.conclusion)): fact for fact in conjuncts(*facts) if _is_arithmetic(fact.conclusion)}
    claim = binary(abstract(goal))
    try:
        with own_precision(), limited(seconds):
            theorem = solve(assuming(Solver(choose, visit_limit(MAX_VISITS)), list(known)), claim).theorem()
    except (LimitReached, KernelError, RecursionError) as error:
        raise ProofNotFound(f"no proof of {goal} was found within the limits") from error
    values = {name: node for node, name in abstract.names.items()}
    used = [hypothesis for hypothesis in known if hypothesis in theorem.hypotheses]
    for hypothesis in used:
        theorem = rules.discharge(hypothesis, theorem)
    theorem = instance(theorem, dict(values))
    for hypothesis in reversed(used):
        theorem = detach(theorem, rules.restate(theorem.conclusion.args[0], known[hypothesis]))
    return rules.restate(goal, theorem)
