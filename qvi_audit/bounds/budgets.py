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
from qvi_audit.bounds.scenario import ABOUT_Q_ONLY, Scenario, read_scenario, why_no_lower_bound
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
    scenario = read_scenario(pairs, gamma, delta, reward_range)
    wanted = read_number(epsilon, "epsilon")
    if wanted <= 0:
        raise InputError(f"epsilon must be positive, not {epsilon}")
    target = wanted / scenario.width

    rounds = _iterations(scenario, target / (2 * scenario.horizon) if policy else target)
    sharp = _least_budget(scenario, target, rounds, policy)
    longer = _least_budget(scenario, target, 2 * rounds, policy)
    lower = None if policy else best_lower_bound(scenario.pairs, scenario.gamma, target, scenario.delta)
    return Budgets(
        paper=None if policy or target >= 1 else _papers_budget(scenario, target, rounds),
        sharp=sharp,
        longer=longer if longer.total < sharp.total else sharp,
        lower_bound=lower.total if lower else None,
        lower_bound_theorem=lower.theorem if lower else "",
        lower_bound_note="" if lower else ABOUT_Q_ONLY if policy else why_no_lower_bound(scenario, target),
        policy=policy,
        trivial=wanted >= scenario.trivial_bound,
    )


def _values(scenario: Scenario, target: Fraction) -> Values:
    return {symbols.gamma: scenario.gamma, symbols.epsilon: target, symbols.delta: scenario.delta}


def _iterations(scenario: Scenario, target: Fraction) -> int:
    """The least k after which Q_k is within a sixth of the target of the empirical solution."""
    start = 6 * scenario.distance * scenario.horizon
    if start <= target:
        return 0

    def exactly_enough(rounds: int) -> bool:
        return 0 < rounds < _MAX_TIE and start * scenario.gamma**rounds == target

    return integer(formulas.iterations, _values(scenario, target / scenario.distance), exactly_enough)


def _theorem(scenario: Scenario, usual: str) -> str:
    return usual if scenario.distance == 1 else "any-start"


def _papers_budget(scenario: Scenario, target: Fraction, rounds: int) -> Budget:
    budget = partial(formulas.total_samples, **formulas.theorem_1_constants(), pairs=scenario.pairs)
    total = integer(budget, _values(scenario, target))
    return Budget(total, total // scenario.pairs, rounds, _theorem(scenario, "theorem-1"))


def _least_budget(scenario: Scenario, target: Fraction, rounds: int, policy: bool) -> Budget:
    if policy:
        theorem, sampling, iterating = "policy-qvi", formulas.policy_loss, formulas.policy_iteration_loss
    else:
        theorem, sampling, iterating = "limit-qvi", formulas.limit_error, formulas.iteration_error

    def least_samples() -> Expr:  # the sampling term is its value at n = 1 over the root of n
        left_for_sampling = symbols.epsilon - Rational(scenario.distance) * iterating(rounds)
        return ceiling((sampling(scenario.pairs) / left_for_sampling) ** 2)

    per_pair = integer(least_samples, _values(scenario, target) | {symbols.n: 1})
    return Budget(per_pair * scenario.pairs, per_pair, rounds, _theorem(scenario, theorem))
