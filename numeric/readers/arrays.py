"""Models given as NumPy arrays or SciPy sparse matrices."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from numeric.floating.action_sets import ActionSets, Array
from numeric.floating.dynamics import Matrix
from numeric.floating.model import MAX_EXACT_TRANSITIONS, Labels, Model, Outcome, build_model
from numeric.inputs import InputError

LAYOUTS = ("SAS", "ASS")


def from_arrays(P: Any, R: Any, layout: str | None = None, state_of: Any = None) -> Model:
    """A model from transition probabilities and rewards.

    P is (S, A, S), (A, S, S), a list of A sparse matrices, or a matrix with one row a pair. `layout` is "SAS" or
    "ASS", and is needed where the shape allows both. Alternatively `state_of` gives the state of each row of a matrix.
    R is (S,), (S, A), one reward a row, or shaped like P. A reward of −inf or an empty row marks a missing action.
    """
    if layout is not None and layout not in LAYOUTS:
        raise InputError(f"the layout must be SAS or ASS, not {layout!r}")
    if _is_sparse_list(P):
        layout = "ASS"
    P, R = _numbers(P, "P"), _numbers(R, "R")
    if P.ndim not in (2, 3) or 0 in P.shape:
        raise InputError(f"P must have the shape (S, A, S), (A, S, S) or (pairs, S), not {P.shape}")
    states = P.shape[-1]
    matrix = P.reshape(-1, states) if P.ndim == 3 else P
    if state_of is None:
        layout = _layout(P, R, layout)
        actions, rows = matrix.shape[0] // states, np.arange(matrix.shape[0])
        state_of, action_of = np.divmod(rows, actions) if layout == "SAS" else np.divmod(rows, states)[::-1]
    else:
        state_of, action_of = _row_states(state_of, P)
    rewards, per_transition = _rewards(R, P, state_of, action_of, layout)

    present = _present(matrix, rewards, per_transition, by_state=R.shape == (states,))
    sizes = np.bincount(state_of[present], minlength=states)
    if not sizes.all():
        raise InputError(f"state {sizes.argmin()} has no action: each of its rows is empty or has the reward -inf")
    order = np.flatnonzero(present)[np.argsort(state_of[present], kind="stable")]
    if not np.array_equal(order, np.arange(len(present))):
        matrix, rewards = matrix[order], rewards[order]
    labels = Labels(range(states), range(action_of.max() + 1), ActionSets(sizes), action_of[order])
    if not issparse(matrix) and _is_mostly_zero(matrix):
        matrix = csr_array(matrix)
    if per_transition and issparse(matrix):
        rewards = rewards[_entry_rows(matrix), matrix.indices]
    elif issparse(rewards):
        rewards = rewards.toarray()
    outcomes = _outcomes(matrix, rewards, per_transition)
    matrix, rewards = matrix.astype(float, copy=False), rewards.astype(float, copy=False)
    return build_model(labels, matrix, rewards, per_transition, outcomes, labels.describe)


def _is_sparse_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) > 0 and all(issparse(part) for part in value)


def _numbers(value: Any, name: str) -> Matrix:
    """A real array or a CSR matrix. Fractions stay as they are, for exact arithmetic."""
    try:
        value = vstack(value) if _is_sparse_list(value) else value
        array = csr_array(value) if issparse(value) else np.asarray(value)
        if array.dtype == object:
            (array * 1.0).astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.dtype.kind not in "biufO":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}")
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def _layout(P: Matrix, R: Matrix, layout: str | None) -> str:
    states, rows = P.shape[-1], P.shape[0]
    if P.ndim == 3:
        fitting = [name for name, size in zip(LAYOUTS, P.shape, strict=False) if size == states]
    else:
        fitting = [] if rows % states else list(LAYOUTS)
    if not fitting or (layout and layout not in fitting):
        wanted = {"SAS": "(S, A, S)", "ASS": "(A, S, S)", None: "(S, A, S) or (A, S, S)"}[layout]
        raise InputError(f"P has the shape {P.shape}, which is not {wanted}, nor such an array with its rows stacked")
    if layout or len(fitting) == 1:
        return layout or fitting[0]
    if states in (1, rows) if P.ndim == 2 else all(_is_symmetric(array) for array in (P, R) if array.ndim == 3):
        return "SAS"  # both readings give the same model
    raise InputError(
        f"P has the shape {P.shape}, so either the state or the action could come first: "
        'give the layout, SAS or ASS (`--layout`, or `layout="SAS"` in Python)'
    )


def _is_symmetric(array: Array) -> bool:
    return np.array_equal(array, array.swapaxes(0, 1))


def _row_states(state_of: Any, P: Matrix) -> tuple[Array, Array]:
    """The state of each row, and its action: the number of earlier rows of that state."""
    state_of = np.asarray(state_of)
    if P.ndim != 2 or state_of.shape != P.shape[:1] or state_of.dtype.kind not in "iu":
        raise InputError("state_of needs a P with one row a pair, and one whole number for each row")
    if state_of.min() < 0 or state_of.max() >= P.shape[1]:
        raise InputError(f"state_of must name states from 0 to {P.shape[1] - 1}")
    order = np.argsort(state_of, kind="stable")
    action_of = np.empty_like(order)
    action_of[order] = np.arange(len(order)) - np.searchsorted(state_of[order], state_of[order])
    return state_of.astype(np.intp), action_of


def _rewards(R: Matrix, P: Matrix, state_of: Array, action_of: Array, layout: str | None) -> tuple[Matrix, bool]:
    """One reward for each row of P, or one for each transition; and whether it is the latter."""
    states, actions, rows = P.shape[-1], int(action_of.max()) + 1, len(state_of)
    if R.shape != (states, actions) and R.shape in (P.shape, (rows, states)):
        return (R.reshape(rows, states) if R.ndim == 3 else R), True
    if R.shape not in [(rows,), (states,), (states, actions)] + [(actions, states)] * (layout == "ASS"):
        raise InputError(f"R has the shape {R.shape}; it must be ({states},), ({states}, {actions}) or {P.shape}")
    R = R.toarray() if issparse(R) else R
    if R.ndim == 1:
        return (R if len(R) == rows else R[state_of]), False
    return (R if R.shape == (states, actions) else R.T)[state_of, action_of], False


def _present(matrix: Matrix, rewards: Matrix, per_transition: bool, by_state: bool) -> Array:
    """Which rows are actions. An empty row with a reward of its own stays, and is refused for its sum."""
    empty = np.zeros(matrix.shape[0], dtype=bool)
    with np.errstate(all="ignore"):
        suspects = np.flatnonzero(matrix @ np.ones(matrix.shape[1]) == 0)
    empty[suspects] = abs(matrix[suspects]).sum(axis=1) == 0
    if per_transition:
        return ~empty
    present: Array = (rewards != -np.inf) & ~(empty & (by_state | (rewards == 0) | np.isnan(rewards.astype(float))))
    return present


def _is_mostly_zero(matrix: Array) -> bool:
    """Judged from about a hundred rows, since it only decides how the matrix is stored."""
    rows = matrix[:: 1 + len(matrix) // 97]
    return matrix.dtype not in (object, np.float16) and bool(4 * np.count_nonzero(rows) < rows.size)


def _entry_rows(matrix: Matrix) -> Array:
    return np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))


def _outcomes(matrix: Matrix, rewards: Array, per_transition: bool) -> list[Outcome] | None:
    if matrix.size > MAX_EXACT_TRANSITIONS:
        return None
    if issparse(matrix):
        pairs, next_states = _entry_rows(matrix), matrix.indices
        probabilities, paid = matrix.data, rewards if per_transition else rewards[pairs]
    else:
        pairs, next_states = np.nonzero(matrix)
        probabilities, paid = matrix[pairs, next_states], rewards[(pairs, next_states) if per_transition else pairs]
    return list(zip(*(column.tolist() for column in (pairs, next_states, probabilities, paid)), strict=True))
