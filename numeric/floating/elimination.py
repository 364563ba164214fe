"""Solving (I − γP^π)x = f for a sparse model by Gaussian elimination, and what that costs."""

from math import inf
from typing import Any

import numpy as np
from scipy.linalg.lapack import dgbsv
from scipy.sparse import identity
from scipy.sparse.linalg import splu

from numeric.floating.action_sets import Array
from numeric.floating.dynamics import Dynamics, Matrix, sup_norm
from numeric.floating.graphs import survey

_MAX_ENTRIES = 2 * 10**7  # states × bandwidth, which bounds the memory
_MAX_UPDATE = 12  # changed states, each of which costs about a thirtieth of new factors


class Elimination:
    """Within a band, as suits queues and stocks; or in an order of least degree, as suits grids and trees."""

    def __init__(self, dynamics: Dynamics, gamma: float) -> None:
        self._dynamics, self._gamma = dynamics, gamma
        self._place, self._reach, hubs, degree, neighbours = survey(dynamics)
        self._factored: tuple[Array, Any] | None = None  # a policy and its factors
        states, reach = dynamics.sets.states, self._reach
        cut = 1 if dynamics.width == 1 else reach + hubs  # a deterministic chain is made of trees and cycles
        banded = inf if hubs or states * reach > _MAX_ENTRIES else 100 + 5 * reach + reach**2 / 7
        ordering = degree * states / dynamics.sets.pairs  # is slow around a hub
        general = 300 + ordering + neighbours**2 * cut / 2 + 3 * cut**3 * dynamics.copies / states
        self.cost = min(banded, inf if states * cut > _MAX_ENTRIES else general)  # roughly, in nanoseconds a state
        self._is_banded = self.cost == banded

    def solve(self, policy: Array, matrix: Matrix, f: Array, target: float) -> Array:
        """`matrix` is P^π. Earlier factors are reused if they leave a residual of at most `target`."""
        if self._is_banded:
            return self._banded(matrix, f)
        x = self._updated(policy, f)
        if x is not None and sup_norm(f - x + self._gamma * (matrix @ x)) <= target:
            return x
        self._factored = None  # frees the old factors first
        system = identity(len(f), format="csr") - self._gamma * matrix  # diagonally dominant, so it needs no pivoting
        factors = splu(system.T, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=1)
        self._factored = policy, factors
        return np.asarray(factors.solve(f, trans="T"))

    def _updated(self, policy: Array, f: Array) -> Array | None:
        """The solution from the factors of a policy that differs in few states, by Woodbury's identity."""
        if self._factored is None:
            return None
        earlier, factors = self._factored
        changed = np.flatnonzero(policy != earlier)
        if len(changed) > _MAX_UPDATE:
            return None
        sides = np.zeros((len(f), len(changed) + 1), order="F")
        sides[changed, np.arange(len(changed))] = 1
        sides[:, -1] = f
        solved = factors.solve(sides, trans="T")
        moved = self._gamma * ((self._dynamics.rows(policy[changed]) - self._dynamics.rows(earlier[changed])) @ solved)
        weights = np.linalg.lstsq(np.eye(len(changed)) - moved[:, :-1], moved[:, -1], rcond=None)[0]
        return np.asarray(solved[:, -1] + solved[:, :-1] @ weights)

    def _banded(self, matrix: Matrix, f: Array) -> Array:
        place, reach = self._place, self._reach
        rows, columns = place.repeat(np.diff(matrix.indptr)), place.take(matrix.indices)
        height = 3 * reach + 1  # LAPACK's band storage, with room for pivoting
        band = np.zeros((len(f), height))
        band.ravel()[columns * (height - 1) + rows + 2 * reach] = -self._gamma * matrix.data
        band[:, 2 * reach] += 1
        ordered = np.empty_like(f)
        ordered[place] = f
        solution: Array = dgbsv(reach, reach, band.T, ordered, overwrite_ab=True, overwrite_b=True)[2]
        return solution.take(place)
