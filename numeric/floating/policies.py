"""How much a policy loses against the optimal one, for many policies of one model at once."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from numeric.floating.action_sets import ActionSets, Array
from numeric.floating.discount import Discount
from numeric.floating.dynamics import Dynamics
from numeric.floating.optimum import optimise


def policy_losses(
    dynamics: Dynamics, discount: Discount, policies: Array, optimal_values: Array, tolerance: float
) -> tuple[Array, float]:
    """max(V* − V^π) for each row of `policies`, which names a pair a state; and a bound on the error of V^π."""
    index_of: dict[bytes, int] = {}
    indices = np.array([index_of.setdefault(policy.tobytes(), len(index_of)) for policy in policies])
    distinct = policies[np.unique(indices, return_index=True)[1]]
    # With one action a state, Q* is the value of the only policy.
    values, error = optimise(_chains(dynamics, distinct), discount, tolerance, np.tile(optimal_values, len(distinct)))
    losses = (optimal_values - values.reshape(distinct.shape)).max(axis=1)
    return np.maximum(losses, 0)[indices], error


def _chains(dynamics: Dynamics, policies: Array) -> Dynamics:
    """The Markov chain of each policy, as the copies of one model."""
    copies, states = policies.shape
    pairs = policies.ravel()
    rows = dynamics.rows(pairs)
    if copies > 1:
        rows = csr_array(rows)
        first_state = np.arange(copies, dtype=rows.indices.dtype) * states
        next_states = rows.indices + first_state.repeat(np.diff(rows.indptr[::states]))
        rows = csr_array((rows.data, next_states, rows.indptr), (len(pairs), len(pairs)))
    sets = ActionSets(np.ones(len(pairs), dtype=int))
    return replace(dynamics, transitions=rows, rewards=dynamics.rewards.take(pairs), sets=sets, copies=copies)
