"""Sums of squares that add up to 0: found in floating point by semidefinite programming, then made exact.

Where a claim is tight, every solution is a singular matrix, and no rounding of it stays positive. So the bases are
first narrowed to the range of the solution, until it lies in the interior (facial reduction).
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import inf
from operator import add
from typing import NamedTuple

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly
from numpy.typing import NDArray
from scipy import linalg, sparse

from qvi_engine.kernel.limits import checkpoint
from qvi_engine.provers.inequalities.numerics.rounding import simplest
from qvi_engine.provers.logic import ProofNotFound

MAX_BASIS = 32
MAX_UNKNOWNS = 1400
NARROWINGS = 5
INTERIOR = 1e-7  # the least eigenvalue of a solution that can be rounded

Array = NDArray[np.float64]
Squares = list[tuple[fmpq, fmpq_mpoly]]  # each polynomial is squared, and has a positive weight
Column = dict[tuple[int, ...], fmpq]


class Cone(NamedTuple):
    """`factor` times any sum of squares of combinations of the basis."""

    factor: fmpq_mpoly
    basis: list[fmpq_mpoly]
    is_strict: bool  # whether its members, but for 0, are positive


def vanishing_squares(cones: Sequence[Cone], free: Sequence[fmpq_mpoly]) -> tuple[list[Squares], list[fmpq]] | None:
    """A member of each cone and a weight for each free polynomial, which add up to 0. Some strict cone takes part."""
    cones = _pruned(cones, free)
    for _ in range(NARROWINGS):
        sizes = [len(cone.basis) for cone in cones]
        if not any(cone.is_strict and cone.basis for cone in cones):
            return None
        if max(sizes) > MAX_BASIS or sum(size * (size + 1) // 2 for size in sizes) + len(free) > MAX_UNKNOWNS:
            return None
        program = _Program(cones, free)
        least, values = program.solve()
        if not least > -INTERIOR:
            return None
        if least > INTERIOR and (exact := program.rounded(values, least)) is not None:
            return exact
        cones = _pruned(_narrowed(cones, program.matrices(values)), free)
        if [len(cone.basis) for cone in cones] == sizes:
            return None
    return None


def _pairs(size: int) -> list[tuple[int, int]]:
    """The upper triangle of a matrix, in the solver's order."""
    return [(row, column) for column in range(size) for row in range(column + 1)]


def _pruned(cones: Sequence[Cone], free: Sequence[fmpq_mpoly]) -> list[Cone]:
    """Drop the members of a basis whose squares have a monomial that nothing can cancel."""
    users: dict[tuple[int, ...], list[tuple[int, int, int, bool]]] = defaultdict(list)
    for place, cone in enumerate(cones):
        for i, j in _pairs(len(cone.basis)):
            for monomial, coefficient in (cone.factor * cone.basis[i] * cone.basis[j]).terms():
                users[monomial].append((place, i, j, coefficient > 0))
        checkpoint()
    for polynomial in free:
        for monomial in polynomial.monoms():
            users.pop(monomial, None)
    dropped: set[tuple[int, int]] = set()
    count = -1
    while count < len(dropped):
        count = len(dropped)
        for entries in users.values():
            entries[:] = [e for e in entries if (e[0], e[1]) not in dropped and (e[0], e[2]) not in dropped]
            if all(i == j and positive == entries[0][3] for _, i, j, positive in entries):
                dropped.update((place, i) for place, i, _, _ in entries)
    return [
        cone._replace(basis=[member for i, member in enumerate(cone.basis) if (place, i) not in dropped])
        for place, cone in enumerate(cones)
    ]


class _Program:
    """The unknowns are the upper triangles of the cones' matrices, then the free weights."""

    def __init__(self, cones: Sequence[Cone], free: Sequence[fmpq_mpoly]) -> None:
        self.cones = cones
        self.entries = [(place, i, j) for place, cone in enumerate(cones) for i, j in _pairs(len(cone.basis))]
        products = [
            cones[p].factor * cones[p].basis[i] * cones[p].basis[j] * (1 if i == j else 2) for p, i, j in self.entries
        ]
        self.columns: list[Column] = [polynomial.to_dict() for polynomial in (*products, *free)]
        self.rows = {monomial: row for row, monomial in enumerate({m: None for column in self.columns for m in column})}
        self.equations = np.zeros((len(self.rows), len(self.columns)))
        for place, column in enumerate(self.columns):
            for monomial, coefficient in column.items():
                self.equations[self.rows[monomial], place] = float(coefficient)
        self.equations /= np.abs(self.equations).max(axis=1, keepdims=True, initial=1e-300)

    def solve(self) -> tuple[float, Array]:
        """Maximise the least eigenvalue, with the traces adding up to 1. Returns it and the unknowns."""
        count, width = len(self.entries), len(self.columns)
        diagonal = np.array([i == j for _, i, j in self.entries], dtype=float)
        trace = np.concatenate([diagonal, np.zeros(width - count)])
        triangles = sparse.diags(np.where(diagonal, -1.0, -np.sqrt(2)), shape=(count, width))
        constraints = sparse.bmat(
            [[sparse.csr_matrix(np.vstack([self.equations, trace])), None], [triangles, diagonal[:, None]]], "csc"
        )
        targets = np.zeros(constraints.shape[0])
        targets[len(self.rows)] = 1
        sizes = [len(cone.basis) for cone in self.cones if cone.basis]
        shapes = [clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sizes]
        settings = clarabel.DefaultSettings()
        settings.verbose = settings.chordal_decomposition_enable = False
        settings.max_iter, settings.max_threads = 40, 1
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-12
        objective = np.append(np.zeros(width), -1.0)
        quadratic = sparse.csc_matrix((width + 1, width + 1))
        zeros = clarabel.ZeroConeT(len(self.rows) + 1)
        checkpoint()
        solver = clarabel.DefaultSolver(quadratic, objective, constraints, targets, [zeros, *shapes], settings)
        try:
            solution = solver.solve()
        except BaseException as error:
            if type(error).__name__ == "PanicException":  # a numerical failure in Rust, whose class cannot be imported
                raise ProofNotFound("the semidefinite program failed") from None
            raise
        values = np.array(solution.x[:-1])
        is_solution = abs(trace @ values - 1) < 1e-4 and np.abs(self.equations @ values).max(initial=0) < 1e-5
        return solution.x[-1] if is_solution else -inf, values

    def matrices(self, values: Array) -> list[Array]:
        found = [np.zeros((len(cone.basis),) * 2) for cone in self.cones]
        for (place, i, j), value in zip(self.entries, values, strict=False):
            found[place][i, j] = found[place][j, i] = value
        return found

    def rounded(self, values: Array, least: float) -> tuple[list[Squares], list[fmpq]] | None:
        """Round most unknowns, and solve the equations exactly for the others, which are well conditioned."""
        order = [int(place) for place in linalg.qr(self.equations, mode="r", pivoting=True)[1]]
        system = fmpq_mat(len(self.rows), len(order))
        for position, place in enumerate(order):
            for monomial, coefficient in self.columns[place].items():
                system[self.rows[monomial], position] = coefficient
        reduced, rank = system.rref()
        pivots: list[int] = []
        for row in range(rank):
            pivots.append(next(p for p in range(pivots[-1] + 1 if pivots else 0, len(order)) if reduced[row, p]))
        for fineness in (2, 30, 1000):
            checkpoint()
            guess = [fmpq(round(values[place] / least * fineness)) for place in order]
            excess = reduced * fmpq_mat(len(order), 1, guess)
            for row, pivot in enumerate(pivots):
                guess[pivot] -= excess[row, 0]
            exact = [value for _, value in sorted(zip(order, guess, strict=True))]
            entries = iter(exact)
            squares = [
                _as_squares(cone.basis, {pair: next(entries) for pair in _pairs(len(cone.basis))})
                for cone in self.cones
            ]
            if None not in squares:
                return [members or [] for members in squares], list(entries)
        return None


def _as_squares(basis: Sequence[fmpq_mpoly], matrix: dict[tuple[int, int], fmpq]) -> Squares | None:
    """Complete the squares of a quadratic form; None unless it is positive definite."""
    squares = []
    for k, member in enumerate(basis):
        pivot = matrix[k, k]
        if not pivot > 0:
            return None
        for j in range(k + 1, len(basis)):
            ratio = matrix[k, j] / pivot
            member = member + ratio * basis[j]
            for i in range(k + 1, j + 1):
                matrix[i, j] -= ratio * matrix[k, i]
        squares.append((pivot, member))
    return squares


def _narrowed(cones: Sequence[Cone], matrices: Sequence[Array]) -> list[Cone]:
    """The cones, with bases that span only the ranges of the matrices. The widest gap tells which eigenvalues are 0."""
    spectra = [np.linalg.eigh(matrix) for matrix in matrices]
    sizes = np.sort(np.concatenate([np.abs(values) for values, _ in spectra])).clip(min=1e-11)
    gaps = np.where(sizes[:-1] < 1e-5, sizes[1:] / sizes[:-1], 0)
    if not gaps.any():
        return list(cones)
    small, large = sizes[gaps.argmax() :][:2]
    tolerance = min(2e-2, max(1e-6, 3 * np.sqrt(small / large)))
    narrowed = []
    for cone, (values, vectors) in zip(cones, spectra, strict=True):
        rows = _rational_rows(vectors[:, values > np.sqrt(small * large)].T, Fraction(tolerance))
        basis = [
            reduce(add, (fmpq(*c.as_integer_ratio()) * b for c, b in zip(row, cone.basis, strict=True))) for row in rows
        ]
        narrowed.append(cone._replace(basis=basis))
    return narrowed


def _rational_rows(rows: Array, tolerance: Fraction) -> list[list[Fraction]]:
    """Simple rows with about the same span."""
    if not len(rows):
        return []
    pivots = linalg.qr(rows, mode="r", pivoting=True)[1][: len(rows)]
    echelon = np.linalg.solve(rows[:, pivots], rows)
    return [[simplest(Fraction(entry) - tolerance, Fraction(entry) + tolerance) for entry in row] for row in echelon]
