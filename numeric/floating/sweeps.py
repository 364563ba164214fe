"""Many Bellman sweeps of one sparse model, from a copy of it that is laid out for them."""

import numpy as np
from scipy.sparse import dia_array

from numeric.floating.action_sets import Array
from numeric.floating.dynamics import Dynamics, Matrix

_STATES_A_LAYER = 100  # with fewer, the calls for each layer cost more than the layout saves
_DIAGONAL_COST = 0.45  # of an entry stored by diagonals, which multiply as whole vectors, over one stored by rows


class Sweeper:
    """Holds γP with every state's first pair first, then every second pair, …, so that maxima run along memory."""

    def __init__(self, dynamics: Dynamics, gamma: float) -> None:
        layers, others, self._other_states = dynamics.sets.layers
        pairs = np.concatenate((layers.ravel(), others))
        matrix = dynamics.rows(pairs)
        matrix.data *= gamma
        self._matrix = _quickest_form(matrix)
        self._rewards = dynamics.rewards.take(pairs)
        self._depth = len(layers)
        self._row_of = np.empty(dynamics.sets.pairs, dtype=np.intp)
        self._row_of[pairs] = np.arange(len(pairs))
        by_diagonals = self._matrix is not matrix
        self.cost = _DIAGONAL_COST * self._matrix.data.size / matrix.nnz if by_diagonals else 1  # over one by rows

    @staticmethod
    def suits(dynamics: Dynamics) -> bool:
        return not dynamics.is_dense and dynamics.sets.states**2 >= _STATES_A_LAYER * dynamics.sets.pairs

    def run(self, v: Array, sweeps: int) -> tuple[Array, Array, Array]:
        """After that many more sweeps, at least one: the V before last, Q in the model's own order, and V."""
        q = np.empty(len(self._rewards))
        layered = self._depth * len(v)
        first, *layers = q[:layered].reshape(self._depth, -1)  # views, which each sweep refills
        others = q[layered:]
        for _ in range(sweeps):
            np.add(self._matrix @ v, self._rewards, out=q)
            previous = v
            v = np.maximum(first, layers[0]) if layers else first.copy()
            for layer in layers[1:]:
                np.maximum(v, layer, out=v)
            if len(others):
                np.maximum.at(v, self._other_states, others)
        return previous, q.take(self._row_of), v


def _quickest_form(matrix: Matrix) -> Matrix:
    """By diagonals where a few hold every entry, as in queues, stocks and grids; else by rows, as it is."""
    rows, columns = matrix.shape
    shifts = np.arange(rows, 0, -1).repeat(np.diff(matrix.indptr))
    shifts += matrix.indices  # each entry's offset, plus `rows`
    is_used = np.zeros(rows + columns, dtype=bool)
    is_used[shifts] = True
    used = np.flatnonzero(is_used)
    if _DIAGONAL_COST * len(used) * columns > matrix.nnz:
        return matrix
    diagonals = np.zeros((len(used), columns))
    first_cell = np.empty(len(is_used), dtype=np.intp)
    first_cell[used] = np.arange(0, diagonals.size, columns)
    cells = first_cell.take(shifts)
    cells += matrix.indices
    diagonals.ravel()[cells] = matrix.data  # `todia` sorts, which takes longer
    return dia_array((diagonals, used - rows), matrix.shape)
