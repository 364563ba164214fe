"""Models given as NumPy arrays or SciPy sparse matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from numeric.floating.action_sets import ActionSets, Array
from numeric.floating.dynamics import Matrix
from numeric.floating.model import MAX_EXACT_TRANSITIONS, GivenTransition, Label, Labels, Model, build_model
from numeric.inputs import InputError
from numeric.readers.matrices import Stacked, read_array

LAYOUTS = ("SAS", "ASS")


@dataclass(frozen=True)
class _RowPairs:
    """The pair that each row of P belongs to."""

    state_of: Array
    action_of: Array  # as an index into `actions`
    actions: Sequence[Label]
    reward_shapes: dict[tuple[int, ...], str]  # what R is indexed by, for each shape that it may have


def from_arrays(P: Any, R: Any, layout: str | None = None, state_of: Any = None, action_of: Any = None) -> Model:
    """A model from transition probabilities and rewards.

    P is (S, A, S), (A, S, S), a list of A sparse matrices, or a matrix with one row a pair. `layout` is "SAS" or
    "ASS", and is needed where the shape allows both. Alternatively `state_of` gives the state of each row of a matrix,
    and `action_of` may give its action. R is (S,), (S, A), one reward a row, or shaped like P. A reward that is −inf
    or masked, or an empty row, marks a missing action.
    """
    if layout is not None and layout not in LAYOUTS:
        raise InputError(f"the layout must be SAS or ASS, not {layout!r}")
    P, R = read_array(P, "P", masked=0), read_array(R, "R", masked=-np.inf)
    matrix = P.entries
    if len(P.shape) not in (2, 3) or 0 in P.shape or matrix.shape[0] < matrix.shape[1]:
        raise InputError(f"P must have the shape (S, A, S), (A, S, S) or (pairs, S), not {P.shape}")
    if state_of is None and action_of is None:
        pairs = _pairs_by_layout(matrix, _layout(P, R, layout))
    else:
        pairs = _pairs_as_listed(P, state_of, action_of)
    rewards, indexed_by = _rewards(R, pairs)
    per_transition = indexed_by == "transition"

    is_forbidden, is_blank = _missing(matrix, rewards, indexed_by)
    present = np.flatnonzero(~(is_forbidden | is_blank))
    sizes = np.bincount(pairs.state_of[present], minlength=matrix.shape[1])
    if not sizes.all():
        raise InputError(f"state {sizes.argmin()} has no action: each of its rows is empty or has the reward -inf")
    order = present[np.argsort((pairs.state_of * len(pairs.actions) + pairs.action_of)[present], kind="stable")]
    if not np.array_equal(order, np.arange(matrix.shape[0])):
        matrix, rewards = matrix[order], rewards[order]
    labels = Labels(range(len(sizes)), pairs.actions, ActionSets(sizes), pairs.action_of[order])

    if not issparse(matrix) and _is_mostly_zero(matrix):
        matrix = csr_array(matrix)
    if per_transition and issparse(matrix):
        rewards = rewards[_entry_rows(matrix), matrix.indices]
    elif issparse(rewards):
        rewards = rewards.toarray()
    as_given = _as_given(matrix, rewards, per_transition)
    matrix, rewards = matrix.astype(float, copy=False), rewards.astype(float, copy=False)
    model = build_model(
        labels, matrix, rewards, per_transition=per_transition, as_given=as_given, locate=labels.describe
    )
    if blanks := np.count_nonzero(is_blank & ~is_forbidden):
        return model.noting(f"Each all-zero row of P ({blanks:,} in all) is an action that its state lacks.")
    return model


def _layout(P: Stacked, R: Stacked, layout: str | None) -> str:
    rows, states = P.entries.shape
    if len(P.shape) == 3:
        fitting = [name for name, size in zip(LAYOUTS, P.shape, strict=False) if size == states]
    else:
        fitting = [] if rows % states else list(LAYOUTS)
    if not fitting or (layout and layout not in fitting):
        wanted = {"SAS": "(S, A, S)", "ASS": "(A, S, S)", None: "(S, A, S) or (A, S, S)"}[layout]
        raise InputError(f"P has the shape {P.shape}, which is not {wanted}, nor such an array with its rows stacked")
    if layout or len(fitting) == 1:
        return layout or fitting[0]
    if len(P.shape) == 3 and issparse(P.entries):
        return "ASS"  # a sparse matrix an action
    if _reads_alike(P, R):
        return "SAS"
    raise InputError(
        f"P has the shape {P.shape}, so either the state or the action could come first: "
        'give the layout, SAS or ASS (`--layout`, or `layout="SAS"` in Python), or the state of each row (`state_of`)'
    )


def _reads_alike(P: Stacked, R: Stacked) -> bool:
    """Whether both layouts give the same model."""
    rows, states = P.entries.shape
    if states in (1, rows):
        return True
    if len(P.shape) == 2:
        return False
    swapped = np.arange(rows).reshape(states, states).T.ravel()
    by_row = [array for array in (P.entries, R.entries) if array.shape[:1] == (rows,)]
    return all((array != array[swapped]).sum() == 0 for array in by_row)


def _pairs_by_layout(matrix: Matrix, layout: str) -> _RowPairs:
    rows, states = matrix.shape
    actions = rows // states
    shapes: dict[tuple[int, ...], str]
    if layout == "SAS":
        state_of, action_of = np.divmod(np.arange(rows), actions)
        shapes = {(states, actions, states): "transition"}
    else:
        action_of, state_of = np.divmod(np.arange(rows), states)
        shapes = {(actions, states, states): "transition", (actions, states): "action and state"}
    shapes = shapes | _shapes_of_any_matrix(matrix) | {(states, actions): "state and action"}
    return _RowPairs(state_of, action_of, range(actions), shapes)


def _pairs_as_listed(P: Stacked, state_of: Any, action_of: Any) -> _RowPairs:
    """Without `action_of`, a row's action is the number of earlier rows of its state."""
    if state_of is None:
        raise InputError("action_of needs state_of")
    rows, states = P.entries.shape
    state_of = _one_index_a_row(state_of, "state_of", P)
    if state_of.min() < 0 or state_of.max() >= states:
        raise InputError(f"state_of must name states from 0 to {states - 1}")
    names_actions = action_of is not None
    if names_actions:
        names, action_of = np.unique(_one_index_a_row(action_of, "action_of", P), return_inverse=True)
        actions = names.tolist()
        if len(np.unique(state_of * len(actions) + action_of)) < rows:
            raise InputError("state_of and action_of give two rows the same state and action")
    else:
        order = np.argsort(state_of, kind="stable")
        action_of = np.empty_like(order)
        action_of[order] = np.arange(rows) - np.searchsorted(state_of[order], state_of[order])
        actions = range(action_of.max() + 1)
    shapes = _shapes_of_any_matrix(P.entries)
    if names_actions or rows == states * len(actions):  # otherwise nothing says which action a state lacks
        shapes[states, len(actions)] = "state and action"
    return _RowPairs(state_of, action_of, actions, shapes)


def _one_index_a_row(indices: Any, name: str, P: Stacked) -> Array:
    array: Array = read_array(indices, name, masked=np.nan).entries
    if len(P.shape) != 2 or array.shape != P.shape[:1] or array.dtype.kind not in "iu":
        raise InputError(f"{name} needs a P with one row a pair, and one whole number for each row")
    return array.astype(np.intp)


def _shapes_of_any_matrix(matrix: Matrix) -> dict[tuple[int, ...], str]:
    """Where two shapes coincide, here or in the callers, the later meaning holds."""
    rows, states = matrix.shape
    return {(states,): "state", (rows,): "row", (rows, states): "transition"}


def _rewards(R: Stacked, pairs: _RowPairs) -> tuple[Matrix, str]:
    """One reward for each row of P, or one for each transition; and what R was indexed by."""
    indexed_by = pairs.reward_shapes.get(R.shape)
    if indexed_by is None:
        raise InputError(
            f"R has the shape {R.shape}; it must be {' or '.join(map(str, sorted(pairs.reward_shapes, key=len)))}"
        )
    if indexed_by in ("row", "transition"):
        return R.entries, indexed_by
    dense = R.entries.toarray() if issparse(R.entries) else R.entries
    if indexed_by == "state":
        return dense[pairs.state_of], indexed_by
    by_state = dense if indexed_by == "state and action" else dense.T
    return by_state[pairs.state_of, pairs.action_of], indexed_by


def _missing(matrix: Matrix, rewards: Matrix, indexed_by: str) -> tuple[Array, Array]:
    """The rows whose reward is −inf, and the empty ones. One with a reward of its own stays, to be refused."""
    is_blank = np.zeros(matrix.shape[0], dtype=bool)
    with np.errstate(all="ignore"):
        suspects = np.flatnonzero(matrix @ np.ones(matrix.shape[1]) == 0)
    is_blank[suspects] = abs(matrix[suspects]).sum(axis=1) == 0
    if indexed_by == "transition":
        return (rewards == -np.inf).sum(axis=1) == matrix.shape[1], is_blank
    if indexed_by != "state":
        is_blank &= (rewards == 0) | np.isnan(rewards.astype(float))
    return rewards == -np.inf, is_blank


def _is_mostly_zero(matrix: Array) -> bool:
    """Judged from about a hundred rows, since it only decides how the matrix is stored."""
    rows = matrix[:: 1 + len(matrix) // 97]
    return matrix.dtype not in (object, np.float16) and bool(4 * np.count_nonzero(rows) < rows.size)


def _entry_rows(matrix: Matrix) -> Array:
    return np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))


def _as_given(matrix: Matrix, rewards: Array, per_transition: bool) -> list[GivenTransition] | None:
    if matrix.size > MAX_EXACT_TRANSITIONS:
        return None
    if issparse(matrix):
        pairs, next_states = _entry_rows(matrix), matrix.indices
        probabilities = matrix.data
        paid = rewards if per_transition else rewards[pairs]
    else:
        pairs, next_states = np.nonzero(matrix)
        probabilities = matrix[pairs, next_states]
        paid = rewards[pairs, next_states] if per_transition else rewards[pairs]
    return list(zip(*(column.tolist() for column in (pairs, next_states, probabilities, paid)), strict=True))
