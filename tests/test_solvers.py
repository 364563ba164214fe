"""Every floating-point shortcut against the plain loop or exact arithmetic, within the error bound that it states."""

from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array, identity
from scipy.sparse.linalg import spsolve

from numeric import strategies
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q
from numeric.floating.action_sets import ActionSets
from numeric.floating.elimination import Elimination
from numeric.floating.evaluation import PolicyEvaluator
from numeric.floating.sweeps import Sweeper
from qvi_audit import InputError, from_arrays, hard_model, load_model, solve

TWO_STATES = [[[0.75, 0.25]], [[0.25, 0.75]]]
more = settings(max_examples=2 * settings().max_examples)


def as_model(mdp):
    return from_arrays(np.array(mdp.rows), np.array(mdp.rewards), state_of=mdp.state_of)


def distance(solution, exact):
    return max(abs(F(value) - truth) for value, truth in zip(solution.pair_values, exact, strict=True))


@more
@given(strategies.mdps(max_states=5).filter(lambda mdp: mdp.beta <= 10**12))
def test_the_bound_on_the_optimum_holds_and_is_small(mdp):
    solution = solve(as_model(mdp), mdp.gamma)
    assert distance(solution, optimal_q(mdp)) <= solution.error_bound <= 1e-10 + 1e-13 * mdp.beta


@more
@given(strategies.mdps(max_states=3).filter(lambda mdp: mdp.beta <= 10**12), st.integers(0, 20), st.integers(1, 12))
def test_the_bound_on_an_iterate_holds(mdp, iterations, digits):
    solution = solve(as_model(mdp), mdp.gamma, iterations=iterations, tolerance=10.0**-digits)
    assert distance(solution, qvi(mdp, iterations)) <= solution.error_bound <= 10.0**-digits + 1e-10


def test_values_that_trip_other_solvers():
    assert solve(from_arrays(TWO_STATES, [1, 0]), 0.99).values[0] == pytest.approx(5150 / 101, abs=1e-10)
    assert solve(from_arrays([[[1]]], [1]), 0.999).values[0] == pytest.approx(1000, abs=1e-10)
    assert solve(from_arrays(TWO_STATES, [1, 1]), 0.99).values == pytest.approx([100, 100], abs=1e-10)
    assert solve(from_arrays(TWO_STATES, [0, 0]), 0.99).values.tolist() == [0, 0]
    assert solve(from_arrays(TWO_STATES, [1, 0]), 0, iterations=5).values.tolist() == [1, 0]
    assert solve(from_arrays(TWO_STATES, [1, 0]), "0.999999999").values[0] == pytest.approx(5e8 + 1, abs=1e-6, rel=0)


@pytest.mark.parametrize("scale", [1e-30, -3, 1e30])
def test_rewards_of_any_size(scale):
    solution = solve(from_arrays(TWO_STATES, [scale, 0]), 0.99)
    assert solution.values[0] / scale == pytest.approx(5150 / 101, rel=1e-10)


def test_rewards_near_underflow_are_refused():
    with pytest.raises(InputError, match="at least 1e-100"):
        from_arrays(TWO_STATES, [1e-320, 0])


def test_a_huge_penalty_does_not_blur_the_values():
    solution = solve(from_arrays(np.repeat(TWO_STATES, 3, axis=1), [[-1e30, 1, 0], [0, -1e30, 0]]), 0.99)
    assert abs(solution.values[0] - 5150 / 101) <= solution.error_bound <= 1e-10


@pytest.mark.parametrize("iterations", [10**4, 10**9, 10**12])
def test_huge_iterates_match_the_closed_form(iterations):
    import mpmath

    gamma, p = 1 - F(1, 10**9), 1 - F(1, 3 * 10**9)
    solution = solve(hard_model(gamma, p), gamma, iterations=iterations)
    with mpmath.workdps(50):
        rate = mpmath.mpmathify(gamma * p)
        assert abs(solution.values[1] - (1 - rate**iterations) / (1 - rate)) <= solution.error_bound
    assert solution.error_bound < 1e-4 * solution.values[1]


def test_an_iterate_within_rounding_of_the_limit_is_the_limit():
    model = hard_model("0.999999", actions=2)
    solution = solve(model, "0.999999", iterations=36 * 10**6)
    assert distance(solution, solve(model, "0.999999", exact=True).pair_values) <= solution.error_bound < 1e-8


def test_an_iterate_out_of_reach_is_refused():
    with pytest.raises(InputError, match="limit is 10,000,000 sweeps"):
        solve(hard_model("0.999999999", actions=2), "0.999999999", iterations="1e9")


def large_model(kind, states):
    """P with one row a pair, the rewards, and the state of each row. Action sets differ except in "mixing"."""
    random = np.random.default_rng(states)
    state_of = np.arange(states).repeat(3 if kind == "mixing" else random.integers(1, 5, states))
    here, shape, side = state_of[:, None], (len(state_of), 3), int(states**0.5)
    next_states = {
        "mixing": random.integers(states, size=shape),
        "sink": np.where((here == 0) | (np.arange(3) == 0), 0, random.integers(states, size=shape)),
        "ring": (here + np.arange(-1, 2)) % states,
        "queue": np.clip(here + np.arange(-1, 2), 0, states - 1),
        "grid": (here + random.choice([-side, -1, 1, side], shape)) % states,
        "grid with a hub": (here + random.choice([-side, -1, 1, side], shape)) % states * (np.arange(3) > 0),
        "deterministic": random.integers(states, size=(len(state_of), 1)).repeat(3, axis=1),
    }[kind]
    weights = random.dirichlet([0.001 if kind in ("sink", "grid with a hub") else 1, 1, 1], len(state_of))
    P = csr_array((weights.ravel(), next_states.ravel(), np.arange(0, weights.size + 1, 3)), (len(state_of), states))
    return P, random.normal(size=len(state_of)), state_of


KINDS = ["mixing", "sink", "ring", "queue", "grid", "grid with a hub", "deterministic"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("gamma, iterations", [(0.9, 83), (0.99, 1095)])
def test_iterates_of_large_models_match_the_plain_loop(kind, gamma, iterations):
    P, rewards, state_of = large_model(kind, 1200)
    q, first_pair = np.zeros(len(rewards)), np.flatnonzero(np.diff(state_of, prepend=-1))
    for _ in range(iterations):
        q = rewards + gamma * (P @ np.maximum.reduceat(q, first_pair))
    solution = solve(from_arrays(P, rewards, state_of=state_of), gamma, iterations=iterations)
    assert abs(solution.pair_values - q).max() <= solution.error_bound < 1e-9


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("states, gamma", [(150, 0.9), (1500, 0.999)])
def test_the_optimum_of_large_models_is_the_value_of_an_unimprovable_policy(kind, states, gamma):
    P, rewards, state_of = large_model(kind, states)
    solution = solve(from_arrays(P, rewards, state_of=state_of), gamma)
    chosen = np.searchsorted(state_of, np.arange(states)) + solution.policy
    v = spsolve((identity(states) - gamma * P[chosen]).tocsc(), rewards[chosen])
    assert (rewards + gamma * (P @ v) - v[state_of]).max() < 1e-9
    assert abs(solution.values - v).max() < 1e-8 and solution.error_bound < 1e-9


def test_iterates_of_taxi_match_the_plain_loop():
    import gymnasium

    taxi = max(name for name in gymnasium.registry if name.startswith("Taxi-"))
    model = load_model(f"gym:{taxi}")  # one successor a pair, and a sink with fewer actions than the other states
    P, rewards, first_pair = model.dynamics.transitions, model.dynamics.rewards, model.labels.sets.first_pair[:-1]
    q = np.zeros(model.pairs)
    for _ in range(1095):
        q = rewards + 0.99 * (P @ np.maximum.reduceat(q, first_pair))
    solution = solve(model, 0.99, iterations=1095)
    assert abs(solution.pair_values - q).max() <= solution.error_bound < 1e-9


@pytest.mark.parametrize("sizes", [[1] * 300, [3] * 300, [2] * 299 + [1], [1] * 290 + [4] * 10, [1, 2, 3] * 100])
@pytest.mark.parametrize("steps", [[1], [-1, 0, 2], [-70, 3, 11, 150]])
@pytest.mark.parametrize("shuffled", [False, True])
def test_laid_out_sweeps_are_plain_sweeps(sizes, steps, shuffled):
    random, state_of = np.random.default_rng(0), np.arange(300).repeat(sizes)
    P, rewards = np.zeros((len(state_of), 300)), random.normal(size=len(state_of))
    np.put_along_axis(P, (state_of[:, None] + steps) % 300, random.dirichlet(np.ones(len(steps)), len(P)), axis=1)
    P = random.permutation(P) if shuffled else P
    start = v = random.normal(size=300)
    for _ in range(5):
        previous, q = v, rewards + 0.9 * P @ v
        v = np.maximum.reduceat(q, np.cumsum(sizes) - sizes)
    swept = Sweeper(from_arrays(P, rewards, state_of=state_of).dynamics, 0.9).run(start, 5)
    assert np.concatenate(swept) == pytest.approx(np.concatenate((previous, q, v)), abs=1e-12)


@pytest.mark.parametrize("kind", ["ring", "queue", "grid", "grid with a hub", "deterministic"])
def test_each_policy_of_a_sequence_is_evaluated_whatever_is_reused(kind):
    P, rewards, state_of = large_model(kind, 4900)
    P.sum_duplicates()
    dynamics, random = from_arrays(P, rewards, state_of=state_of).dynamics, np.random.default_rng(0)
    evaluator, elimination = PolicyEvaluator(dynamics, 0.999), Elimination(dynamics, 0.999)
    policy, f = dynamics.sets.first_pair[:-1], random.random(4900)
    for changes in (0, 0, 1, 5, 100, 2, 3000):
        policy, states = policy.copy(), random.choice(4900, changes, replace=False)
        policy[states] = dynamics.sets.first_pair[states] + random.integers(dynamics.sets.sizes[states])
        iterated = evaluator.solve(policy, f, 0.5, 1e-9, 1e-9)
        assert np.ptp(f - iterated + 0.999 * (P[policy] @ iterated)) < 1e-3
        eliminated = elimination.solve(policy, dynamics.rows(policy), f, np.inf)  # never discards reused factors
        assert eliminated == pytest.approx(f + 0.999 * (P[policy] @ eliminated), abs=1e-9, rel=0)


@pytest.mark.parametrize("stickiness", [0, 1e6])
def test_dense_models_fast_and_slow(stickiness):
    random = np.random.default_rng(1)
    weights = random.random((120, 2, 120)) + stickiness * np.eye(120)[:, None]
    P, R = weights / weights.sum(axis=2, keepdims=True), random.random((120, 2))
    q = np.zeros_like(R)
    for _ in range(700):
        q = R + 0.95 * (P @ q.max(axis=1))
    assert solve(from_arrays(P, R), 0.95).q_values == pytest.approx(q, abs=1e-10, rel=0)


def test_a_large_sparse_model_is_never_made_dense():
    P, rewards, state_of = large_model("mixing", 100_000)  # 240 GB if dense
    solution = solve(from_arrays(P, rewards, state_of=state_of), 0.9)
    assert abs(rewards + 0.9 * (P @ solution.values) - solution.pair_values).max() < 1e-10


@pytest.mark.parametrize("sizes", [[1] * 5, [3] * 5, [3] * 200, [1, 4, 2], [1] * 300 + [5], [4] * 300 + [1, 9]])
def test_maxima_and_first_greedy_pairs(sizes):
    sets = ActionSets(np.array(sizes))
    q = np.random.default_rng(0).integers(3, size=sets.pairs).astype(float)
    parts = np.split(q, sets.first_pair[1:-1])
    assert sets.maximum(q).tolist() == [part.max() for part in parts]
    assert (sets.greedy(q, sets.maximum(q)) - sets.first_pair[:-1]).tolist() == [part.argmax() for part in parts]


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"gamma": 1}, "less than 1"),
        ({"gamma": -0.1}, "at least 0"),
        ({"gamma": float("nan")}, "must be a number"),
        ({"gamma": "0.9999999999999"}, "--exact"),
        ({"iterations": 1.5}, "whole number"),
        ({"iterations": "1e40"}, "at most 1e30"),
        ({"tolerance": 0}, "positive"),
        ({"iterations": 10**4, "exact": True}, "4000 digits"),
        ({"iterations": 10**9, "exact": True}, "at most 50,000 iterations"),
    ],
)
def test_impossible_requests_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        solve(from_arrays(TWO_STATES, [1, 0]), **{"gamma": 0.9} | options)


@pytest.mark.parametrize("chains, cause", [(300, "at most 600 states"), (101, "100 states with random")])
def test_exact_arithmetic_refuses_a_large_model(chains, cause):
    with pytest.raises(InputError, match=cause):
        solve(hard_model(0.9, chains=chains), 0.9, exact=True)
