"""The MDPs of the paper's lower bound, and its choice of their parameters."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from numeric.exact.mdp import MDP
from numeric.inputs import InputError

Pair = tuple[int, Fraction, dict[int, Fraction]]  # its state, its reward and its next states' probabilities


def hard_pairs(stay: Sequence[Fraction], actions: int = 1) -> Iterator[Pair]:
    """The N = 3m pairs of the model with m = len(stay) chains, `actions` of which leave each start state.

    Pair i enters chain i. Pair m + i pays 1 and stays with probability `stay[i]`. Pair 2m + i absorbs and pays 0.
    States come in the same order: the start states, the paying ones, the absorbing ones.
    """
    chains = len(stay)
    zero, one = Fraction(0), Fraction(1)
    if actions < 1 or chains < 1 or chains % actions:
        raise InputError(f"{chains} chains cannot be shared among start states with {actions} actions each")
    for p in stay:
        if not 0 <= p <= 1:
            raise InputError(f"the probability p of staying must lie in [0, 1], not {p}")
    paying = chains // actions
    absorbing = paying + chains
    yield from ((i // actions, zero, {paying + i: one}) for i in range(chains))
    yield from ((paying + i, one, {paying + i: p, absorbing + i: 1 - p}) for i, p in enumerate(stay))
    yield from ((absorbing + i, zero, {absorbing + i: one}) for i in range(chains))


def hard_mdp(gamma: Fraction, stay: Sequence[Fraction], actions: int = 1) -> MDP:
    """The repaired class, in which each chain has its own p. `hard_pairs` gives the order of the pairs."""
    state_of, rewards, successors = zip(*hard_pairs(stay, actions), strict=True)
    states = range(state_of[-1] + 1)
    return MDP.of(state_of, ([row.get(y, 0) for y in states] for row in successors), rewards, gamma)


def shared_hard_mdp(gamma: Fraction, p: Fraction, starts: int = 1, actions: int = 1) -> MDP:
    """The printed class: K = `starts` states with L = `actions` actions each, and one p for all KL chains."""
    return hard_mdp(gamma, [p] * (starts * actions), actions)


def paper_p(gamma: Fraction) -> Fraction:
    """The p of M₀. It is a probability for γ ≥ 1/4."""
    return (4 * gamma - 1) / (3 * gamma)


def paper_alpha(gamma: Fraction, p: Fraction, epsilon: Fraction) -> Fraction:
    """The gap α between the p of M₁ and that of M₀."""
    return 2 * (1 - gamma * p) ** 2 * epsilon / gamma**2
