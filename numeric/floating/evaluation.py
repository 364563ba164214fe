"""Policy evaluation: solving (I − γP^π)x = f by the cheapest method that makes headway.

The caller checks every result with a Bellman backup, so a poor answer here costs time and never accuracy.
"""

from functools import cached_property
from math import log
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import diags, identity

from numeric.floating.action_sets import Array
from numeric.floating.dynamics import Dynamics, Matrix, sup_norm
from numeric.inputs import InputError

if TYPE_CHECKING:
    from numeric.floating.elimination import Elimination

_SMALL = 100  # states that a dense solve handles faster than a series
_WORTH_REUSING = 20_000  # entries of a model from which copying a policy's rows is dear
_TERMS_A_LOOK = 4
_FAST_RATE = 0.75  # a series whose terms shrink like this beats every other method
_CHEAP_ELIMINATION = 400  # terms of the series; BiCGSTAB is tried before a dearer one
_DEAR_ELIMINATION = 5000  # the most, once BiCGSTAB has failed
_KRYLOV_STEPS = 100
_KRYLOV_FAILURES = 7  # each doubles its steps and the fill of its preconditioner
_MAX_FACTOR_ENTRIES = 8 * 10**7


class PolicyEvaluator:
    """Evaluates the policies of one model, and remembers how slowly it mixes."""

    def __init__(self, dynamics: Dynamics, gamma: float) -> None:
        self.dynamics, self.gamma = dynamics, gamma
        self.rate = 0.0  # at which the terms of the last series flattened
        self.effort = 0.0  # of the last evaluation of a slowly mixing chain, in terms of the series
        self.failures = 0  # of BiCGSTAB
        self._last: tuple[Array, Matrix] | None = None  # a policy and its transitions

    def solve(self, policy: Array, f: Array, radius: float, target: float, goal: float) -> Array:
        """An x whose residual lies within about `target` of a constant, or within `goal` where that is cheap.

        `radius` is that distance for f itself.
        """
        matrix = self._chain(policy)
        is_small = self.dynamics.is_dense and len(f) <= _SMALL
        if not is_small and self._is_worth_summing(radius, target):
            total = self._series(matrix, f, radius, target, goal)
            if total is not None:
                return total
        self.effort = self._terms_a_solve
        if self.dynamics.is_dense:
            system = matrix * -self.gamma
            system.ravel()[:: len(f) + 1] += 1
            return np.linalg.solve(system, f)
        while not self._eliminates:
            if (x := self._krylov(matrix, f, target)) is not None:
                return x
            self.failures += 1
        return self._elimination.solve(policy, matrix, f, target)

    def _chain(self, policy: Array) -> Matrix:
        """P^π. Late policies differ in few states, whose rows are written over the last one's."""
        if self._last is not None and self.dynamics.transitions.size > _WORTH_REUSING:
            last, matrix = self._last
            changed = np.flatnonzero(policy != last)
            if 8 * len(changed) < len(policy) and self.dynamics.overwrite(matrix, changed, policy.take(changed)):
                self._last = policy, matrix
                return matrix
        self._last = policy, self.dynamics.rows(policy)
        return self._last[1]

    def _series(self, matrix: Matrix, f: Array, radius: float, target: float, goal: float) -> Array | None:
        """f + γP^πf + …, or None as soon as another method looks quicker."""
        sets = self.dynamics.sets
        term = f
        total = f.copy()
        summed = 0
        first_radius = radius
        while radius > goal and (radius > target or 3 * summed * sets.states < sets.pairs):
            terms = _TERMS_A_LOOK if summed >= _TERMS_A_LOOK and self.rate > _FAST_RATE else 1
            for _ in range(terms):
                term = matrix @ term
                term *= self.gamma
                total += term
            before = radius
            middle, radius, size = self.dynamics.centre(term)
            summed += terms
            if summed >= 2 * _TERMS_A_LOOK:  # single terms are too erratic to judge by
                rate = (radius / before) ** (1 / terms) if terms > 1 else (radius / first_radius) ** (1 / summed)
                self.rate = min(rate, self.gamma)
                if not self._is_worth_summing(radius, target):
                    return None
            if size > 1000 * radius:  # rounding would soon keep the terms from flattening
                term = self.dynamics.shifted(term, -middle)
        self.effort = summed if self.rate > _FAST_RATE else 0
        return total

    def _is_worth_summing(self, radius: float, target: float) -> bool:
        if self.rate <= _FAST_RATE or radius <= target:
            return True
        return log(target / radius) / log(self.rate) <= self._terms_a_solve

    @property
    def _terms_a_solve(self) -> float:
        """Roughly how many terms of the series cost as much as solving by another method."""
        sets = self.dynamics.sets
        if self.dynamics.is_dense:
            return 20 + sets.states / 10
        return self._terms_an_elimination if self._eliminates else 2 * _KRYLOV_STEPS

    @property
    def _eliminates(self) -> bool:
        return self._terms_an_elimination <= (_DEAR_ELIMINATION if self.failures else _CHEAP_ELIMINATION)

    @cached_property
    def _terms_an_elimination(self) -> float:
        sets = self.dynamics.sets
        a_term = 2 + self.dynamics.transitions.nnz / sets.pairs + 5000 / sets.states  # nanoseconds a state
        return float(self._elimination.cost / a_term)

    @cached_property
    def _elimination(self) -> "Elimination":
        from numeric.floating.elimination import Elimination

        return Elimination(self.dynamics, self.gamma)

    def _krylov(self, matrix: Matrix, f: Array, target: float) -> Array | None:
        """BiCGSTAB, or None if it fails. It then gets an LU preconditioner of bounded fill, or else more steps."""
        from scipy.sparse.linalg import LinearOperator, bicgstab, spilu

        from numeric.floating.graphs import has_small_separators

        system = identity(len(f), format="csr") - self.gamma * matrix
        steps = _KRYLOV_STEPS * 2**self.failures
        if self.failures and has_small_separators(matrix):
            fill = min(10 * 2**self.failures, max(_MAX_FACTOR_ENTRIES / system.nnz, 1))
            factors = spilu(system.tocsc(), drop_tol=1e-14, fill_factor=fill, diag_pivot_thresh=0, panel_size=1)
            preconditioner = LinearOperator(system.shape, factors.solve, dtype=float)
            steps //= 10
        else:
            preconditioner = diags(1 / system.diagonal())
        scale = sup_norm(f)  # SciPy's tests for breakdown are absolute
        with np.errstate(all="ignore"):
            x, status = bicgstab(system, f / scale, rtol=1e-6, atol=target / scale, maxiter=steps, M=preconditioner)
            residual = sup_norm(system @ x - f / scale)
        if not status or residual < max(target / scale, 1e-3):
            return np.asarray(scale * x)
        if self.failures < _KRYLOV_FAILURES:
            return None
        if residual < 0.5:
            return np.asarray(scale * x)
        raise InputError("this large model mixes too slowly for this gamma; try a smaller gamma or a larger tolerance")
