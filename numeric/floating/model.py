"""A user's MDP, and the one place where its probabilities and rewards are checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from numeric.floating.action_sets import ActionSets, Array
from numeric.floating.dynamics import Dynamics, Matrix, sup_norm
from numeric.floating.row_sums import NOISE, unexplained
from numeric.inputs import InputError

MAX_REWARD = 1e100
MIN_REWARD_SCALE = 1e-100  # of the largest reward; error bounds would underflow far below it
MAX_EXACT_TRANSITIONS = 5000
_ALWAYS_DENSE = 20_000  # entries of a matrix that is quicker dense, however many are zero

Label = int | str
GivenTransition = tuple[
    int, int, Any, Any
]  # a pair, a next state, its probability and its reward, as the user gave them


@dataclass(frozen=True, eq=False)
class Labels:
    """The names of a model's states and actions. A sink that the reader added comes last and has no name."""

    states: Sequence[Label]
    actions: Sequence[Label]
    sets: ActionSets
    action_of: Array  # of each pair, as an index into `actions`

    def describe(self, pair: int) -> str:
        return f"state {self.states[self.sets.state_of[pair]]}, action {self.actions[self.action_of[pair]]}"


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A checked finite MDP without its discount factor."""

    labels: Labels
    dynamics: Dynamics
    reward_scale: float  # the largest |r|
    reward_error: float  # what cancellation can have cost an expected reward
    as_given: Sequence[GivenTransition] | None  # kept for exact arithmetic, if there are few
    notes: tuple[str, ...] = ()  # where the model is not quite what the user gave

    @property
    def states(self) -> Sequence[Label]:
        return self.labels.states

    @property
    def actions(self) -> Sequence[Label]:
        return self.labels.actions

    @property
    def pairs(self) -> int:
        """The paper's N. It counts the pair of an added sink."""
        return self.labels.sets.pairs

    def noting(self, *notes: str) -> "Model":
        return replace(self, notes=self.notes + notes)

    def __repr__(self) -> str:
        return f"<Model with {len(self.states)} states and {self.pairs} pairs>"


def build_model(
    labels: Labels,
    transitions: Matrix,
    rewards: Array,
    *,
    per_transition: bool,
    as_given: Sequence[GivenTransition] | None,
    locate: Callable[[int], str],
) -> Model:
    """Check and store a model, given as a dense or CSR matrix of floats with one row a pair, which is not changed.

    `rewards` has one entry a pair or, if `per_transition`, one for each stored entry of the matrix. A CSR row may
    name a next state twice. `locate` says where the user can find a pair.
    """
    sparse = issparse(transitions)
    entries = transitions.data if sparse else transitions
    width = int(np.diff(transitions.indptr).max()) if sparse else transitions.shape[1]

    def row_sums(values: Array) -> Array:
        matrix = csr_array((values, transitions.indices, transitions.indptr), transitions.shape) if sparse else values
        with np.errstate(all="ignore"):
            return np.asarray(matrix @ np.ones(transitions.shape[1]))

    def refuse(is_bad: Array, values: Array, cause: str, by_entry: bool) -> None:
        if is_bad.any():
            pair = np.argmax(row_sums(is_bad) > 0 if by_entry else is_bad)
            raise InputError(f"{locate(int(pair))}: {cause.format(values[is_bad][0])}")

    if not entries.min(initial=0) >= 0:
        refuse(~(entries >= 0), entries, "{:g} is not a probability", by_entry=True)
    sums = row_sums(entries)
    cause = "the probabilities sum to {:.14g}, not 1, and the rounding of their digits does not explain it"
    refuse(unexplained(transitions, sums), sums, cause, by_entry=False)
    rewards = np.where(entries > 0, rewards, 0.0) if per_transition else rewards.copy()
    cause = f"a reward must be a number of size at most {MAX_REWARD:g}, not {{:g}}"
    refuse(~(abs(rewards) <= MAX_REWARD), rewards, cause, by_entry=per_transition)
    if 0 < (largest := sup_norm(rewards)) < MIN_REWARD_SCALE:
        raise InputError(f"the largest reward has the size {largest:g}; scale it to at least {MIN_REWARD_SCALE:g}")
    cancelled = 0.0
    if per_transition:
        gains = row_sums(entries * np.maximum(rewards, 0)) / sums
        losses = row_sums(entries * np.maximum(-rewards, 0)) / sums
        rewards = gains - losses
        cancelled = 2 * float(np.minimum(gains, losses).max())
    dynamics = Dynamics(_stored(transitions, sums, width), rewards, labels.sets, width)
    model = Model(labels, dynamics, sup_norm(rewards), dynamics.precision * cancelled, as_given)
    if (deviation := sup_norm(sums - 1)) > NOISE:
        return model.noting(
            f"Rounded probabilities were rescaled to sum to 1, which they missed by up to {deviation:.1e}."
        )
    return model


def _stored(matrix: Matrix, sums: Array, width: int) -> Matrix:
    """The matrix with rows that sum to 1, in the form that multiplies fastest."""
    if not issparse(matrix):
        if sup_norm(sums - 1) > width * np.finfo(float).eps / 2:
            matrix = matrix / sums[:, None]
        return np.ascontiguousarray(matrix)
    index = np.int32 if max(matrix.nnz, *matrix.shape) < 2**31 else np.int64
    scaled = sums.repeat(np.diff(matrix.indptr))
    np.divide(matrix.data, scaled, out=scaled)
    matrix = csr_array((scaled, matrix.indices.astype(index), matrix.indptr.astype(index)), matrix.shape)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    cells = matrix.shape[0] * matrix.shape[1]
    return matrix.toarray() if cells <= max(_ALWAYS_DENSE, 2 * matrix.nnz) else matrix
