"""Which pairs belong to which state, and maxima over them."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# NumPy's reductions cost about 20 ns a state. Past this many states an action, elementwise passes are quicker.
_STATES_PER_PASS = 30


class ActionSets:
    """The pairs of state x are `first_pair[x]` up to `first_pair[x + 1]`, and there is at least one."""

    def __init__(self, sizes: Array) -> None:
        self.sizes = sizes
        self.first_pair = np.concatenate(([0], np.cumsum(sizes)))
        self.states, self.pairs = len(sizes), int(self.first_pair[-1])
        self._starts = self.first_pair[:-1]
        self.largest = int(sizes.max())
        self._uniform = self.pairs == self.states * self.largest
        self._reduces = self.states < _STATES_PER_PASS * self.largest or self.pairs > 12 * self.states

    @cached_property
    def state_of(self) -> Array:
        return np.repeat(np.arange(self.states), self.sizes)

    @cached_property
    def layers(self) -> tuple[Array, Array, Array]:
        """Mostly full rows of each state's first, second, … pair, or its last again; the other pairs; their states."""
        if self._uniform:
            return self._starts + np.arange(self.largest)[:, None], self._starts[:0], self._starts[:0]
        depth = int(np.searchsorted(np.cumsum(np.bincount(self.sizes)), 0.7 * self.states))
        others = np.flatnonzero(np.arange(self.pairs) - self._starts.take(self.state_of) >= depth)
        layers = self._starts + np.minimum(np.arange(depth)[:, None], self.sizes - 1)
        return layers, others, self.state_of.take(others)

    def maximum(self, q: Array) -> Array:
        """The largest value of q in each state."""
        if self.largest == 1:
            return q
        if self._reduces:
            return np.maximum.reduceat(q, self._starts)
        if self._uniform:
            best: Array = np.maximum(q[:: self.largest], q[1 :: self.largest])
            for action in range(2, self.largest):
                np.maximum(best, q[action :: self.largest], out=best)
            return best
        layers, others, states = self.layers
        best = q.take(layers, mode="wrap").max(axis=0) if len(layers) > 1 else q.take(self._starts)
        if len(others):
            np.maximum.at(best, states, q.take(others))
        return best

    def greedy(self, q: Array, best: Array) -> Array:
        """In each state, the first pair at which q reaches its maximum `best`."""
        policy: Array
        if self._uniform and self._reduces:
            policy = q.reshape(self.states, -1).argmax(axis=1) + self._starts
        elif self._uniform:
            policy = self._starts.copy()
            searching = np.ones(self.states, dtype=bool)
            for action in range(self.largest - 1):
                searching &= q[action :: self.largest] != best
                policy += searching
        else:
            policy = np.flatnonzero(q == best.take(self.state_of))
            if len(policy) > self.states:
                policy = policy[np.diff(self.state_of.take(policy), prepend=-1) > 0]
        return policy

    def spread(self, v: Array) -> Array:
        """A function of the state, as a function of the pair."""
        return v.repeat(self.largest) if self._uniform else v.take(self.state_of)
