"""Sample budgets for an accuracy, evaluated from the formulas in which the theorems are stated."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from sympy import Rational, ceiling

from numeric.inputs import InputError, Number, read_number
from proofs.definitions import symbols
from proofs.definitions import upper_bounds as formulas
from qvi_audit.bounds.enclosures import Values, integer
from qvi_audit.bounds.lower import best_lower_bound
from qvi_audit.bounds.problem import ABOUT_Q_ONLY, Problem, read_problem, why_no_lower_bound
from qvi_engine.statements.notation import Expr

_MAX_TIE = 10_000  # a tie in the formula for k needs gamma^k to be as short as the numbers typed


@dataclass(frozen=True)
class Budget:
    """With these, QVI meets epsilon with probability at least 1 - delta, by the claim `theorem`."""

    total: int
    per_pair: int
    iterations: int
    theorem: str


@dataclass(frozen=True)
class Budgets:
    paper: Budget | None  # Theorem 1 is about Q, and needs epsilon below the width of the reward range
    sharp: Budget  # the least that the theorems prove if, as in the paper, the iteration may use a sixth of epsilon
    longer: Budget  # the same at twice as many iterations, after which more hardly help
    lower_bound: int | None  # no algorithm is correct on that theorem's class with fewer samples
    lower_bound_theorem: str  # empty where `lower_bound` is None
    lower_bound_note: str  # where `lower_bound` is None, why
    policy: bool  # epsilon bounds the loss of the greedy policy, and not the error in Q
    trivial: bool  # epsilon is at least the width of the range of the values, so it needs no samples


def samples(
    pairs: Number,
    gamma: Number,
    epsilon: Number,
    delta: Number,
    reward_range: tuple[Number, Number] = (0, 1),
    *,
    policy: bool = False,
) -> Budgets:
    """How many samples and iterations make QVI's error in Q at most epsilon; with `policy`, its greedy policy's loss.

    QVI may start at 0, or anywhere in the range of the values.
    """
    problem = read_problem(pairs, gamma, delta, reward_range)
    wanted = read_number(epsilon, "epsilon")
    if wanted <= 0:
        raise InputError(f"epsilon must be positive, not {epsilon}")
    target = wanted / problem.width

    rounds = _iterations(problem, target / (2 * problem.horizon) if policy else target)
    sharp = _least_budget(problem, target, rounds, policy)
    longer = _least_budget(problem, target, 2 * rounds, policy)
    lower = None if policy else best_lower_bound(problem.pairs, problem.gamma, target, problem.delta)
    return Budgets(
        paper=None if policy or target >= 1 else _papers_budget(problem, target, rounds),
        sharp=sharp,
        longer=longer if longer.total < sharp.total else sharp,
        lower_bound=lower.total if lower else None,
        lower_bound_theorem=lower.theorem if lower else "",
        lower_bound_note="" if lower else ABOUT_Q_ONLY if policy else why_no_lower_bound(problem, target),
        policy=policy,
        trivial=wanted >= problem.trivial_bound,
    )


def _values(problem: Problem, target: Fraction) -> Values:
    return {symbols.gamma: problem.gamma, symbols.epsilon: target, symbols.delta: problem.delta}


def _iterations(problem: Problem, target: Fraction) -> int:
    """The least k after which Q_k is within a sixth of the target of the empirical solution."""
    start = 6 * problem.distance * problem.horizon
    if start <= target:
        return 0

    def exactly_enough(rounds: int) -> bool:
        return 0 < rounds < _MAX_TIE and start * problem.gamma**rounds == target

    return integer(formulas.iterations, _values(problem, target / problem.distance), exactly_enough)


def _theorem(problem: Problem, usual: str) -> str:
    return usual if problem.distance == 1 else "any-start"


def _papers_budget(problem: Problem, target: Fraction, rounds: int) -> Budget:
    budget = partial(formulas.total_samples, **formulas.theorem_1_constants(), pairs=problem.pairs)
    total = integer(budget, _values(problem, target))
    return Budget(total, total // problem.pairs, rounds, _theorem(problem, "theorem-1"))


def _least_budget(problem: Problem, target: Fraction, rounds: int, policy: bool) -> Budget:
    if policy:
        theorem, sampling, iterating = "policy-qvi", formulas.policy_loss, formulas.policy_iteration_loss
    else:
        theorem, sampling, iterating = "limit-qvi", formulas.limit_error, formulas.iteration_error

    def least_samples() -> Expr:  # the sampling term is its value at n = 1 over the root of n
        left_for_sampling = symbols.epsilon - Rational(problem.distance) * iterating(rounds)
        return ceiling((sampling(problem.pairs) / left_for_sampling) ** 2)

    per_pair = integer(least_samples, _values(problem, target) | {symbols.n: 1})
    return Budget(per_pair * problem.pairs, per_pair, rounds, _theorem(problem, theorem))
