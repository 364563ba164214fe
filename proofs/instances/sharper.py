"""Points and independent computations for the checks and searches of the sharper upper bounds and of Theorem 1."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from mpmath import mp

from numeric.exact.mdp import MDP, Policy, subtract, sup_norm, under
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q, optimal_v, policy_q
from proofs.definitions.policies import eta, mu
from proofs.definitions.symbols import Q_0, L, delta, epsilon, k, n, s
from proofs.definitions.theorem_1 import named_budget, named_iterations, named_samples
from proofs.instances.mdps import SMALL, SMALL_SAMPLE, Instances, computed_at, drawn, with_sampling
from proofs.instances.measured import LEAKY, SMALL_DRAWS, Sample, computed_as_likely, real, require_rare
from qvi_engine.claims.comparing import Computed, Quantity, Sides
from qvi_engine.evaluation.semantics import Instance
from qvi_engine.statements.notation import Expr, Name

# The first state can take a sure 1/4, or toss a coin between a state that always pays and one that never does.
GAMBLE = MDP.of(
    [0, 0, 1, 2],
    [[0, "1/2", "1/2"], [0, 0, 1], [0, 1, 0], [0, 0, 1]],
    [0, "1/4", 1, 0],
    "1/2",
)


def loop_that_may_never_leave() -> Instance:
    """All 220 draws stay with the chance 0.9^220, just above delta. The loop then seems worth 10, and not 100/19."""
    loop = MDP.of([0, 1], [["9/10", "1/10"], [0, 1]], [1, 0], "9/10")
    return Instance({n: 220, delta: Fraction(8, 10**11)}, loop, max_outcomes=221)


def limit_radius(sample: Sample) -> Any:
    """The bound of `limit-error`."""
    return mp.sqrt(mp.pi * sample.gamma * sample.beta**3 * sample.level(2) / (8 * sample.n))


def sharp_radius(sample: Sample) -> Any:
    """The bound of `sharp-error`."""
    return mp.sqrt(sample.gamma * sample.beta**3 * sample.level(2) / (2 * sample.n))


def qvi_error(true: MDP, empirical: MDP, iterations: int, start: Sequence[Fraction] | None = None) -> Any:
    return real(sup_norm(subtract(optimal_q(true), qvi(empirical, iterations, start))))


def losses(mdp: MDP, policy: Policy) -> list[Fraction]:
    """V* - V^policy, at each state."""
    return list(subtract(optimal_v(mdp), under(policy, policy_q(mdp, policy))))


def largest_mean_of_two(row: Sequence[Fraction], values: Sequence[Fraction], radius: Fraction) -> Any:
    """The largest mean of the values in a divergence ball around a law on two states, by finding the ball's end."""
    (low, _), (high, p) = sorted((real(value), real(chance)) for value, chance in zip(values, row, strict=True))
    if real(radius) >= -mp.log(p):
        return high

    def beyond_the_ball(q: Any) -> Any:
        return q * mp.log(q / p) + (1 - q) * mp.log((1 - q) / (1 - p)) - real(radius)

    return low + (high - low) * mp.findroot(beyond_the_ball, (p, 1 - mp.mpf(10) ** -30), solver="anderson")


def computed_at_budget(c: Any, c0: int, constants: Callable[[], dict[str, Expr]]) -> Computed:
    """The check of Theorem 1 with c and c0. The statement's own `constants` serve only to find its T and n."""
    failure = Fraction(1, 10)

    def budget(mdp: MDP, accuracy: Fraction) -> tuple[int, int]:
        """T and k."""
        horizon = real(mdp.beta)
        total = mp.ceil(c * horizon**3 * mdp.pairs / real(accuracy) ** 2 * mp.log(c0 * mdp.pairs / real(failure)))
        return int(total), int(mp.ceil(mp.log(6 * horizon / real(accuracy)) / -mp.log(real(mdp.gamma))))

    coarse = Fraction(12, 25)
    total, rounds = budget(LEAKY, coarse)
    require_rare(lambda model: qvi_error(LEAKY, model, rounds) > real(coarse), total // LEAKY.pairs)

    accuracy, start = Fraction(2, 7), (Fraction(1), Fraction(7, 2), Fraction(9))
    total, rounds = budget(SMALL, accuracy)
    return computed_at(
        Instance({epsilon: accuracy, delta: failure, Q_0: start}, SMALL, SMALL_SAMPLE),
        Sides(qvi_error(SMALL, SMALL_SAMPLE, rounds, start), "<=", accuracy),
        Sides(None, ">=", 1 - failure),
        Quantity(lambda: named_budget(**constants()), total),
        Quantity(lambda: named_samples(**constants()), total // SMALL.pairs),
        Quantity(named_iterations, rounds),
    )


def computed_for_qvi(radius: Callable[[Sample], Any]) -> Computed:
    """The check of the claim that QVI errs by at most the radius plus gamma^k beta."""
    rounds = 5

    def event(sample: Sample) -> list[Sides]:
        error = qvi_error(sample.true, sample.empirical, rounds)
        return [Sides(error, "<=", radius(sample) + sample.gamma**rounds * sample.beta)]

    return computed_as_likely(event)


def computed_for_greedy_policy(instance: Instance, distance: Fraction | int, *others: Sides) -> Computed:
    """The check of the loss of QVI's greedy policy on SMALL, from a start within `distance` times beta."""
    rounds, policy = instance.values[k], (0, 2)
    table = qvi(SMALL_SAMPLE, rounds, instance.values[Q_0])
    bound = 2 * limit_radius(SMALL_DRAWS) + real(2 * distance * SMALL.gamma**rounds * SMALL.beta**2)
    return computed_at(
        with_values(instance, {mu: policy, n: SMALL_DRAWS.n, delta: Fraction(1, 10)}),
        Sides(SMALL.maximum(table), "<=", under(policy, table)),
        Sides(losses(SMALL, policy), "<=", bound),
        Sides(None, ">=", Fraction(9, 10)),
        *others,
    )


def with_values(instance: Instance, values: dict[Name, Any]) -> Instance:
    return replace(instance, values=instance.values | values)


def with_sign_and_level() -> Instances:
    """A small MDP whose samples can all be listed, a tail, and a level."""

    def build(draw: Callable[..., Any], some: Any) -> Instance:
        mdp = draw(some.mdps(max_states=2, max_actions=2))
        level = Fraction(draw(some.counts(1, 30)), 10)
        return Instance({s: 1 - 2 * draw(some.counts(0, 1)), L: level, n: draw(some.counts(1, 2))}, mdp)

    return drawn(build)


def from_zero() -> Instances:
    """The instances of `with_sampling`, with 8 iterations from the table 0."""

    def start(instance: Instance) -> Instance:
        pairs = instance.mdp.pairs if instance.mdp else 1
        return with_values(instance, {Q_0: (Fraction(0),) * pairs, k: 8})

    return with_sampling().map(start)


def with_choices() -> Instances:
    """A small MDP with a short horizon and a choice of actions, and everything that the policy's claims mention."""

    def build(draw: Callable[..., Any], some: Any) -> Instance:
        mdp = draw(some.mdps(max_states=2, max_actions=2, gamma=some.counts(1, 8).map(lambda d: Fraction(d, 10))))
        values = {
            n: 10 ** draw(some.counts(0, 6)),
            delta: Fraction(1, draw(some.counts(2, 20))),
            eta: draw(some.closed_unit(2)),
            k: draw(some.counts(0, 12)),
            Q_0: draw(some.functions(mdp.pairs, Fraction(0), mdp.beta)),
        }
        return Instance(values, mdp)

    return drawn(build)
