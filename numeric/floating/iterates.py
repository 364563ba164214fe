"""The k-th iterate of QVI from 0, without always doing k sweeps.

If the last sweep changed V by d, then m more change it by between (γ + … + γᵐ)·min d and the same times max d. So the
loop stops once d is flat, and drops each action that is too far behind ever to be greedy again.
"""

from math import inf, log2

import numpy as np
from scipy.sparse import csr_array

from numeric.floating.action_sets import Array
from numeric.floating.discount import Discount
from numeric.floating.dynamics import Dynamics, Estimate, Matrix, sup_norm
from numeric.floating.optimum import optimise
from numeric.floating.sweeps import Sweeper
from numeric.inputs import InputError

MAX_SWEEPS = 10**7
_TRIAL_SWEEPS = 10**4  # given to the shortcuts before a larger k is refused
_LARGE = 10**6  # entries from which a sweep costs far more than a look at its change
_WORTH_REBUILDING = 3 * 10**5  # entries yet to be multiplied that pay for building a quicker model
_WORTH_LAYING_OUT = 60  # sweeps
_SWEEPS_BEFORE_SQUARING = 100  # a chain that mixes in fewer gets a tighter bound from the bracket
_WORTH_SQUARING = 5000  # sweeps
_MAX_SQUARED_ENTRIES = 10**7


def iterate(dynamics: Dynamics, discount: Discount, iterations: int, tolerance: float) -> Estimate:
    """Q_k to within `tolerance`, or as closely as rounding allows."""
    if iterations == 0:
        return Estimate(np.zeros(dynamics.sets.pairs), 0.0)
    decay = discount.power(iterations)  # Lemma 1: ‖Q* − Q_k‖ ≤ γᵏ‖V*‖, and ‖V*‖ ≤ β‖r‖
    if decay <= dynamics.precision or decay * sup_norm(dynamics.rewards) / discount.complement <= tolerance / 4:
        q, error = optimise(dynamics, discount, tolerance / 2)
        return Estimate(q, error + decay * (sup_norm(dynamics.sets.maximum(q)) + error))
    v, error = _values(dynamics, discount, iterations - 1, tolerance)
    return Estimate(dynamics.backup(discount.gamma, v), error + 2 * dynamics.precision * sup_norm(v))


def _values(active: Dynamics, discount: Discount, sweeps: int, tolerance: float) -> tuple[Array, float]:
    """V after `sweeps` sweeps, and a bound on its error."""
    gamma = discount.gamma
    previous = np.zeros(active.sets.states)
    q = active.rewards
    v = active.sets.maximum(q)
    if sweeps == 0:
        return previous, active.precision * sup_norm(v)  # the rounding of the rewards that the caller adds
    done = 1
    burst = 0  # the sweeps made since the last look at the change
    size = 0.0  # bounds every ‖V‖ so far
    largest_change = 0.0
    radius = inf  # the distance of the change from a constant
    may_square = True
    sweeper = None
    while True:
        left = sweeps - done
        change = v - previous
        passed = discount.horizon(burst) * largest_change  # how far V can have strayed since the last look
        radius_before = radius
        middle, radius, largest_change = active.centre(change)
        size = max(size, sup_norm(v) + passed)
        noise = 2 * active.precision * size
        reach = gamma * discount.horizon(left)  # the remaining sweeps add this multiple of a flat change
        rounding = discount.horizon(sweeps) * noise
        if reach * radius <= tolerance / 2 or radius <= noise:
            return active.shifted(v, reach * middle), reach * radius + rounding
        entries = active.transitions.size
        if active.sets.pairs == active.sets.states:
            if may_square and done > _SWEEPS_BEFORE_SQUARING and (states := _states_if_squaring_pays(active, left)):
                v = v + _sum_of_powers(gamma * active.transitions, active.shifted(change, -middle), left)
                squaring = (states + 1) * active.precision * reach * (reach + 1) * radius
                return active.shifted(v, reach * middle), squaring + rounding
            may_square = done <= _SWEEPS_BEFORE_SQUARING
        elif left * entries > _WORTH_REBUILDING and (margin := 2 * reach * radius + 4 * (reach + 1) * noise) < size:
            keep = q >= active.sets.spread(v - margin)
            kept = np.count_nonzero(keep)
            cost = kept if kept == len(v) else 1.6 * kept  # of a sweep, in rows; unequal sets are slower
            if left * (len(q) * (sweeper.cost if sweeper else 1) - cost) > 10 * kept:
                active = active.restricted(np.flatnonzero(keep))
                sweeper = None
        if left > MAX_SWEEPS and done > _TRIAL_SWEEPS:
            raise InputError(
                f"no shortcut gives iterate {sweeps + 1} of this model, and the limit is {MAX_SWEEPS:,} sweeps; "
                "ask for fewer iterations, or for 1e30 to get the fixed point"
            )
        if not sweeper and done > 10 and left > _WORTH_LAYING_OUT and Sweeper.suits(active):
            # At its present rate, would d still not be flat after that many sweeps?
            later = radius * min(radius / radius_before, 1) ** (_WORTH_LAYING_OUT / burst)
            sweeper = Sweeper(active, gamma) if reach * later > tolerance else None
        burst = min(left, 1 + done // 10 if entries > _LARGE else max(done // 4, 12))
        if sweeper:
            previous, q, v = sweeper.run(v, burst)
        else:
            for _ in range(burst):
                q = active.backup(gamma, v)
                previous, v = v, active.sets.maximum(q)
        done += burst


def _states_if_squaring_pays(chain: Dynamics, sweeps: int) -> int:
    """The size of the largest connected part, which bounds the fill of the powers; 0 if sweeps are quicker."""
    if sweeps < _WORTH_SQUARING:
        return 0
    from scipy.sparse.csgraph import connected_components

    sizes = np.bincount(connected_components(csr_array(chain.transitions), directed=False)[1]).astype(float)
    pays = 10 * log2(sweeps) * (sizes**3).sum() < sweeps * chain.transitions.size
    return int(sizes.max()) if pays and sizes @ sizes <= _MAX_SQUARED_ENTRIES else 0


def _sum_of_powers(matrix: Matrix, f: Array, terms: int) -> Array:
    """Af + A²f + … + A^terms·f, by repeated squaring."""
    total = np.zeros_like(f)
    block = matrix @ f
    while terms:
        if terms % 2:
            total = block + matrix @ total
        block = block + matrix @ block
        matrix = matrix @ matrix
        terms //= 2
    return total
