"""The generative model at any n: it draws how often each transition occurs, never single transitions."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from numeric.floating.action_sets import ActionSets, Array
from numeric.floating.dynamics import Dynamics

MAX_SAMPLES = 10**24  # beyond it, the noise of sampling nears the spacing of doubles
_DIRECT = 10**9  # NumPy's binomial works with 1 − p, so its error grows with n


def binomial(random: Generator, trials: Array, chance: Array) -> Array:
    """Binomial counts as floats, for `chance` ≤ 1/2 and any number of `trials`.

    A count is the number of uniform variables below p. The i-th smallest of them is Beta(i, n + 1 − i), and given
    it, only those on one side are in doubt. With i just above the mean, two or three such steps make n small.
    """
    large = trials > _DIRECT
    if not large.any():
        return random.binomial(trials.astype(np.int64), chance).astype(float)
    chance = np.broadcast_to(chance, trials.shape)
    counts = np.empty(trials.shape)
    counts[~large] = binomial(random, trials[~large], chance[~large])
    n, p = trials[large], chance[large]
    rank = np.minimum(np.ceil(n * p + 3 * np.sqrt(n * p) + 1), n)
    pivot = random.beta(rank, n + 1 - rank)
    above = pivot > p
    doubtful = np.where(above, rank - 1, n - rank)
    between = abs(pivot - p) / np.where(above, pivot, 1 - pivot)  # the chance that one lies between p and the pivot
    flipped = between > 0.5
    drawn = binomial(random, doubtful, np.where(flipped, p / pivot, between))
    counts[large] = np.where(flipped, drawn, np.where(above, doubtful - drawn, rank + drawn))
    return counts


@dataclass(frozen=True)
class _Split:
    """One level of a binary tree over each row's support. Two siblings share their parent's count."""

    parent: Array
    rarer: Array
    likelier: Array
    chance: Array  # of the rarer sibling, given the parent


class GenerativeModel:
    """Draws empirical models. Only possible transitions are drawn, and tiny probabilities keep all their digits."""

    def __init__(self, dynamics: Dynamics) -> None:
        self.dynamics = dynamics
        self.support = csr_array(dynamics.transitions)
        self._splits: list[_Split] = []
        mass, sizes = self.support.data, np.diff(self.support.indptr)
        while len(mass) > len(sizes):
            is_left = (np.arange(len(mass)) - (np.cumsum(sizes) - sizes).repeat(sizes)) % 2 == 0
            parent = np.cumsum(is_left) - 1
            right = np.flatnonzero(~is_left)
            left = right - 1
            left_is_rarer = mass[left] < mass[right]
            rarer = np.where(left_is_rarer, left, right)
            likelier = np.where(left_is_rarer, right, left)
            chance = mass[rarer] / (mass[rarer] + mass[likelier])
            self._splits.insert(0, _Split(parent, rarer, likelier, chance[:, None]))
            mass = np.bincount(parent, mass)
            sizes = (sizes + 1) // 2

    def counts(self, random: Generator, samples: int, copies: int) -> Array:
        """Multinomial counts: a row for each entry of `support`, and a column for each independent copy."""
        counts = np.full((self.dynamics.sets.pairs, copies), float(samples))
        for split in self._splits:
            counts = counts.take(split.parent, axis=0)
            drawn = binomial(random, counts[split.rarer], split.chance)
            counts[split.rarer] = drawn
            counts[split.likelier] -= drawn
        return counts

    def empirical(self, random: Generator, samples: int, copies: int) -> Dynamics:
        """`copies` independent empirical models, each from `samples` draws a pair."""
        support, sets = self.support, self.dynamics.sets
        frequencies = (self.counts(random, samples, copies).T / float(samples)).ravel()
        offsets = np.arange(copies, dtype=support.indices.dtype)[:, None]
        next_states = (support.indices + offsets * sets.states).ravel()
        first_entry = np.insert((support.indptr[1:] + offsets * support.nnz).ravel(), 0, 0)
        return replace(
            self.dynamics,
            transitions=csr_array((frequencies, next_states, first_entry), (copies * sets.pairs, copies * sets.states)),
            rewards=np.tile(self.dynamics.rewards, copies),
            sets=ActionSets(np.tile(sets.sizes, copies)),
            copies=copies,
        )
