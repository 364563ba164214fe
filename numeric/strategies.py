"""Hypothesis strategies for exact models and parameters. They lean towards the boundaries, where claims break."""

from fractions import Fraction
from functools import cache
from math import isqrt

from hypothesis import strategies as st

from numeric.exact.generative import from_counts
from numeric.exact.mdp import MDP, Policy, Vector


@cache
def small_fractions(max_exponent: int = 9) -> st.SearchStrategy[Fraction]:
    """Numbers in [10^−max_exponent, 0.9], spread evenly over the orders of magnitude."""
    return st.builds(lambda digit, power: Fraction(digit, 10**power), st.integers(1, 9), st.integers(1, max_exponent))


@cache
def open_unit(max_exponent: int = 9) -> st.SearchStrategy[Fraction]:
    """Numbers in (0, 1): simple fractions, and those within 10^−max_exponent of either end."""
    small = small_fractions(max_exponent)
    simple = st.builds(lambda a, b: Fraction(a, a + b), st.integers(1, 12), st.integers(1, 12))
    return st.one_of(simple, small.map(lambda gap: 1 - gap), small)


@cache
def closed_unit(max_exponent: int = 9) -> st.SearchStrategy[Fraction]:
    """Numbers in [0, 1], often the ends themselves."""
    return st.one_of(st.sampled_from([Fraction(0), Fraction(1)]), open_unit(max_exponent))


def discounts(least: Fraction = Fraction(0)) -> st.SearchStrategy[Fraction]:
    """γ in (0, 1) and at least `least`, up to 1 − 10⁻⁹ and beyond."""
    inside = open_unit().map(lambda share: least + (1 - least) * share)
    return st.one_of(inside, st.just(least)) if least else inside


@cache
def sample_sizes(max_exponent: int = 30) -> st.SearchStrategy[int]:
    """n from 1 to 9·10^max_exponent."""
    huge = st.builds(lambda digit, power: digit * 10**power, st.integers(1, 9), st.integers(0, max_exponent))
    return st.one_of(st.integers(1, 30), huge)


@st.composite
def distributions(draw: st.DrawFn, size: int) -> Vector:
    """Distributions on `size` points, with zeros and tiny probabilities."""
    weights = [draw(closed_unit()) for _ in range(size)]
    weights[draw(st.integers(0, size - 1))] = Fraction(1)
    return tuple(weight / sum(weights) for weight in weights)


@st.composite
def mdps(
    draw: st.DrawFn, max_states: int = 4, max_actions: int = 3, gamma: st.SearchStrategy[Fraction] | None = None
) -> MDP:
    """Models with rewards in [0, 1], whose states may have different numbers of actions."""
    states = draw(st.integers(1, max_states))
    state_of = tuple(state for state in range(states) for _ in range(draw(st.integers(1, max_actions))))
    return MDP(
        state_of,
        tuple(draw(distributions(states)) for _ in state_of),
        draw(functions(len(state_of))),
        draw(discounts() if gamma is None else gamma),
    )


@st.composite
def deterministic_mdps(draw: st.DrawFn) -> MDP:
    """One or two states whose actions mostly stay put, so that a small loss repeats for the whole horizon."""
    states = draw(st.sampled_from([2, 2, 1]))
    state_of = tuple(state for state in range(states) for _ in range(1 if state else 2))
    targets = [draw(st.sampled_from([state, state, states - 1 - state])) for state in state_of]
    rows = tuple(tuple(Fraction(y == target) for y in range(states)) for target in targets)
    return MDP(state_of, rows, draw(functions(len(state_of))), draw(discounts()))


def policies(mdp: MDP) -> st.SearchStrategy[Policy]:
    return st.tuples(*(st.sampled_from(pairs) for pairs in mdp.actions))


def functions(size: int, low: Fraction = Fraction(0), high: Fraction = Fraction(1)) -> st.SearchStrategy[Vector]:
    """Functions from `size` states or pairs to [low, high]."""
    return st.tuples(*[closed_unit().map(lambda share: low + (high - low) * share)] * size)


@st.composite
def empirical_models(draw: st.DrawFn, mdp: MDP, samples: int | None = None, deviations: int = 4) -> MDP:
    """Models on the support of `mdp`.

    With `samples`, rows are counts over that n, each within about `deviations` standard deviations of its mean.
    Without it, they are any distributions on the support.
    """
    samples = samples or 0
    counts = []
    for row in mdp.rows:
        *others, likeliest = sorted((y for y in range(mdp.states) if row[y]), key=row.__getitem__)
        count = [0] * mdp.states
        total = left = samples or draw(sample_sizes(9))
        for y in others:
            mean, spread = round(samples * row[y]), deviations * (isqrt(int(samples * row[y] * (1 - row[y]))) + 1)
            wanted = mean + draw(st.integers(-spread, spread)) if samples else round(total * draw(closed_unit()))
            count[y] = min(max(wanted, 0), left)
            left -= count[y]
        count[likeliest] = left
        counts.append(count)
    return from_counts(mdp, counts)


def counts(least: int, most: int) -> st.SearchStrategy[int]:
    return st.integers(least, most)


@st.composite
def sparse_mdps(draw: st.DrawFn) -> MDP:
    """Three-state models of large variance: a pair of the first state tosses a coin between the other two states,
    and each other pair stays put, leaves at a rate near 1 − γ, or leaves at once."""
    gamma = 1 - Fraction(draw(st.sampled_from([1, 5, 9])), 10 ** draw(st.sampled_from(range(1, 10))))
    state_of = (0, 1, 2, *draw(st.sampled_from([(), (), (0,), (1,)])))
    rows = []
    for pair, state in enumerate(state_of):
        share = Fraction(draw(st.sampled_from([5, 1, 9])), 10)
        if pair == 0:
            usual, rare, rate = 1, 2, share
        else:
            usual, rare = state, (state + draw(st.sampled_from([1, 2]))) % 3
            rate = share * draw(st.sampled_from([Fraction(0), 1 - gamma] * 2 + [Fraction(1)]))
        rows.append(tuple(rate * (y == rare) + (1 - rate) * (y == usual) for y in range(3)))
    rewards = draw(st.permutations([Fraction(0), Fraction(1), Fraction(1, 3), Fraction(1)][: len(state_of)]))
    return MDP(state_of, tuple(rows), tuple(rewards), gamma)


def sample_sizes_for(mdp: MDP) -> st.SearchStrategy[int]:
    """n on its own scale, or as a power of the horizon."""
    return st.one_of(st.sampled_from(range(1, 8)).map(lambda power: int(mdp.beta**power)), sample_sizes())
