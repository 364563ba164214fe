"""The numbers of a model, and the Bellman backup on them."""

from dataclasses import dataclass, replace
from sys import float_info
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from numeric.floating.action_sets import ActionSets, Array

Matrix = Any  # a NumPy array or a SciPy CSR array
Level = Any  # a float, or a column with one for each copy


class Estimate(NamedTuple):
    """Q, and a bound on the error of its maxima. Any entry is within that bound plus the rounding of its reward."""

    q: Array
    error: float


@dataclass(frozen=True, eq=False)
class Dynamics:
    """One row of `transitions` a pair. It may hold `copies` unconnected models of one shape, one after another."""

    transitions: Matrix
    rewards: Array
    sets: ActionSets
    width: int  # no row has, or was summed from, more entries than this
    copies: int = 1

    @property
    def precision(self) -> float:
        """Bounds the relative error of one backup, counting the rounding of γ, the rewards and the rows themselves."""
        return (2 * self.width + 4) * float_info.epsilon

    @property
    def is_dense(self) -> bool:
        return isinstance(self.transitions, np.ndarray)

    def backup(self, gamma: float, v: Array) -> Array:
        """r + γPv."""
        q: Array = self.transitions.dot(v * gamma) if self.is_dense else self.transitions @ (v * gamma)
        q += self.rewards
        return q

    def rows(self, pairs: Array) -> Matrix:
        matrix = self.transitions
        if self.is_dense:
            return matrix.take(pairs, axis=0)
        if matrix.nnz != self.width * self.sets.pairs:
            return matrix[pairs]
        data, indices = (part.reshape(-1, self.width).take(pairs, 0).ravel() for part in (matrix.data, matrix.indices))
        first_entry = np.arange(0, len(data) + 1, self.width, dtype=indices.dtype)  # pairs may repeat
        return csr_array((data, indices, first_entry), shape=(len(pairs), self.sets.states))

    def overwrite(self, chain: Matrix, states: Array, pairs: Array) -> bool:
        """Put these pairs' rows in place of those states' rows of `chain`, if each fits; and say whether they did."""
        matrix = self.transitions
        if self.is_dense:
            chain[states] = matrix[pairs]
            return True
        source, target = matrix.indptr.take(pairs), chain.indptr.take(states)
        lengths = matrix.indptr.take(pairs + 1) - source
        if (lengths != chain.indptr.take(states + 1) - target).any():
            return False
        within = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
        source, target = source.repeat(lengths) + within, target.repeat(lengths) + within
        chain.data[target], chain.indices[target] = matrix.data.take(source), matrix.indices.take(source)
        return True

    def restricted(self, pairs: Array) -> "Dynamics":
        """The model with only these pairs, which come in order."""
        sets = ActionSets(np.bincount(self.sets.state_of.take(pairs)))
        return replace(self, transitions=self.rows(pairs), rewards=self.rewards.take(pairs), sets=sets)

    def extremes(self, f: Array) -> tuple[Level, Level]:
        """The least and greatest value of f in each copy."""
        if self.copies == 1:
            return f.item(f.argmin()), f.item(f.argmax())
        starts = np.arange(0, len(f), len(f) // self.copies)
        return np.minimum.reduceat(f, starts)[:, None], np.maximum.reduceat(f, starts)[:, None]

    def centre(self, f: Array) -> tuple[Level, float, float]:
        """The midpoint of f in each copy, the largest distance from it, and ‖f‖."""
        low, high = self.extremes(f)
        if self.copies == 1:
            return (low + high) / 2, (high - low) / 2, max(high, -low)
        return (low + high) / 2, float((high - low).max()) / 2, float(max(high.max(), -low.min()))

    def shifted(self, f: Array, level: Level) -> Array:
        """f plus a constant in each copy."""
        moved: Array = f + level if self.copies == 1 else (f.reshape(self.copies, -1) + level).ravel()
        return moved


def sup_norm(f: Array) -> float:
    return float(max(f.item(f.argmax()), -f.item(f.argmin())))
