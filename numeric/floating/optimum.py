"""Q* in floating point, with a bound on its error that counts rounding.

For any v with residual d = Tv − v, Q* lies between r + γPv + γβ·min d and r + γPv + γβ·max d. Policy iteration only
proposes v; that bracket alone decides when to stop, so ties cannot make it cycle.
"""

from dataclasses import replace
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from numeric.floating.action_sets import Array
from numeric.floating.discount import Discount
from numeric.floating.dynamics import Dynamics, Estimate, sup_norm
from numeric.floating.evaluation import PolicyEvaluator

_STALLS = 10  # rounds without gain after which a bracket near the rounding level is accepted


def optimise(dynamics: Dynamics, discount: Discount, tolerance: float, start: Array | None = None) -> Estimate:
    """Q* to within `tolerance`, or as closely as rounding allows. `start` is a guess of V*."""
    evaluator = PolicyEvaluator(dynamics, discount.gamma)
    estimate = _policy_iteration(dynamics, discount, tolerance, evaluator, start)
    while estimate.error > tolerance:
        refined = _refine(dynamics, discount, tolerance, evaluator, dynamics.sets.maximum(estimate.q))
        if refined.error > estimate.error / 4:
            return min(estimate, refined, key=lambda candidate: candidate.error)
        estimate = refined
    return estimate


def _policy_iteration(
    dynamics: Dynamics, discount: Discount, tolerance: float, evaluator: PolicyEvaluator, start: Array | None = None
) -> Estimate:
    sets, precision = dynamics.sets, dynamics.precision
    gamma, beta = discount.gamma, 1 / discount.complement
    if start is None:
        v = np.zeros(sets.states)
        q = dynamics.rewards
    else:
        v = start
        q = dynamics.backup(gamma, start)
    size = sup_norm(v)
    policy = sets.first_pair[:-1]
    goal = 0.8 * tolerance / beta  # for the radius of the residual: its distance from a constant
    least_radius = np.inf
    stalls = 0  # rounds since the radius last fell
    was_loose = False  # whether the last evaluation stopped early
    for finished in count():
        best = sets.maximum(q)
        residual = best - v
        middle, radius, residual_size = dynamics.centre(residual)
        noise = precision * (2 * size + residual_size)
        stalls = stalls + 1 if radius >= least_radius else 0
        patience = _STALLS if radius < 1000 * noise else 10 * _STALLS + sets.states // dynamics.copies
        if radius <= max(goal, noise / 100 if was_loose else noise) or stalls > patience:
            break
        # Evaluate loosely while the policy is still changing, and more tightly as the residual falls.
        share = min(0.2 * 0.9**finished, (radius / least_radius) ** 3 if finished else 1)
        is_spreading = radius > 0.8 * least_radius
        floor = max(0.8 * goal, noise / 4)
        least_radius = min(least_radius, radius)
        incumbent = policy
        policy = sets.greedy(q, best)
        if finished and noise > goal / 100:  # a switch that rounding suggests can lose β times as much
            policy = np.where(q.take(incumbent) >= best - noise / 2, incumbent, policy)
            residual = q.take(policy) - v
        # Where no action changed the residual is at its lowest. Making it 0 there keeps the correction small.
        gains = dynamics.shifted(residual, -dynamics.extremes(residual)[0])
        was_loose = share * radius > 1000 * floor  # any nearer, and finishing now saves a round
        v = v + evaluator.solve(policy, gains, radius, share * radius if was_loose else floor, floor)
        if is_spreading:  # sweeps carry news of a better action further than rounds do: give them equal time
            for _ in range(int(evaluator.effort * sets.states / sets.pairs) + min(finished, 100) // 4):
                v = sets.maximum(dynamics.backup(gamma, v))
        level, size, _ = dynamics.centre(v)
        v = dynamics.shifted(v, -level)  # a constant changes nothing but the rounding
        q = dynamics.backup(gamma, v)
    rounding = precision * (size + beta * residual_size)
    return Estimate(dynamics.shifted(q, gamma * beta * middle), beta * (gamma * radius + noise) + rounding)


def _refine(dynamics: Dynamics, discount: Discount, tolerance: float, evaluator: PolicyEvaluator, v: Array) -> Estimate:
    """Solve for Q* − v, which is the Q* of the same model with the advantages over v as its rewards.

    The advantages are computed from differences of v, so that their rounding does not grow with β. Solving with
    that rounding added and taken away brackets the answer.
    """
    matrix = csr_array(dynamics.transitions)
    here = dynamics.sets.spread(v)
    changes = v.take(matrix.indices)
    changes -= here.repeat(np.diff(matrix.indptr))
    changes *= matrix.data
    drift = np.add.reduceat(changes, matrix.indptr[:-1])
    movement = np.add.reduceat(abs(changes), matrix.indptr[:-1])
    advantage = dynamics.rewards - discount.complement * here + discount.gamma * drift
    slack = dynamics.precision * (abs(dynamics.rewards) + discount.complement * abs(here) + movement)
    low, high = (
        _policy_iteration(replace(dynamics, rewards=rewards), discount, tolerance / 2, evaluator)
        for rewards in (advantage - slack, advantage + slack)
    )
    gap = sup_norm(dynamics.sets.maximum(high.q) - dynamics.sets.maximum(low.q))
    rounding = 3 * dynamics.precision * sup_norm(v)
    return Estimate(here + (low.q + high.q) / 2, gap / 2 + max(low.error, high.error) + rounding)
