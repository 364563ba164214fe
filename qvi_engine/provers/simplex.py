"""Exact linear programming: a non-negative combination of polynomials that vanishes."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from qvi_engine.kernel.polynomials import Monomial, Polynomial

EXACT_COLUMNS = 30  # larger problems are narrowed in floating point first
MAX_PIVOTS = 2000

_NORMALISATION: Monomial = (-1,)  # the row that makes the strict weights add up to 1


def vanishing_combination(columns: Sequence[Polynomial], kinds: Sequence[str]) -> dict[int, Fraction] | None:
    """Weights, by column, whose sum is the zero polynomial; None if none are found.

    A column of kind "eq" takes any weight, the others a non-negative one, and some "lt" column a positive one.
    """
    signed: list[tuple[int, int]] = []
    for index in _usable(columns, kinds):
        signed += [(index, 1), (index, -1)] if kinds[index] == "eq" else [(index, 1)]
    if not any(kinds[index] == "lt" for index, _ in signed):
        return None
    matrix = []
    for index, sign in signed:
        column = columns[index] if sign > 0 else {row: -entry for row, entry in columns[index].items()}
        matrix.append({**column, _NORMALISATION: Fraction(1)} if kinds[index] == "lt" else column)
    chosen = list(range(len(matrix))) if len(matrix) <= EXACT_COLUMNS else _support(matrix)
    weights = _solve([matrix[place] for place in chosen]) if chosen else None
    if weights is None:
        return None
    result: dict[int, Fraction] = defaultdict(Fraction)
    for place, weight in weights.items():
        index, sign = signed[chosen[place]]
        result[index] += sign * weight
    return {index: weight for index, weight in result.items() if weight}


def _usable(columns: Sequence[Polynomial], kinds: Sequence[str]) -> list[int]:
    """Drop the columns with a monomial that nothing can cancel."""
    rows: dict[Monomial, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    for index, column in enumerate(columns):
        for monomial, entry in column.items():
            for side in (0, 1) if kinds[index] == "eq" else (entry.numerator > 0,):
                rows[monomial][side].add(index)
    alive, pending = set(range(len(columns))), list(rows)
    while pending:
        negative, positive = rows[pending.pop()]
        if not negative or not positive or (len(negative) == 1 and negative == positive):
            for index in negative | positive:
                alive.discard(index)
                for monomial in columns[index]:
                    rows[monomial][0].discard(index)
                    rows[monomial][1].discard(index)
                    pending.append(monomial)
    return sorted(alive)


def _support(matrix: list[Polynomial]) -> list[int]:
    """The columns that a floating-point solution uses."""
    import highspy

    rows: dict[Monomial, int] = {_NORMALISATION: 0}
    starts, indices, values = [0], [], []
    for column in matrix:
        try:
            entries = {row: entry.numerator / entry.denominator for row, entry in column.items()}
        except OverflowError:
            entries = {}
        scale = max((abs(entry) for row, entry in entries.items() if row != _NORMALISATION), default=1.0) or 1.0
        for row, entry in entries.items():
            indices.append(rows.setdefault(row, len(rows)))
            values.append(entry if row == _NORMALISATION else entry / scale)
        starts.append(len(values))
    problem = highspy.HighsLp()
    problem.num_col_, problem.num_row_ = len(matrix), len(rows)
    problem.col_cost_, problem.col_lower_ = [1.0] * len(matrix), [0.0] * len(matrix)
    problem.col_upper_ = [highspy.kHighsInf] * len(matrix)
    problem.row_lower_ = problem.row_upper_ = [1.0] + [0.0] * (len(rows) - 1)
    problem.a_matrix_.start_, problem.a_matrix_.index_, problem.a_matrix_.value_ = starts, indices, values
    solver = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "presolve": "off", "simplex_iteration_limit": 10 * MAX_PIVOTS}
    for option, value in options.items():
        solver.setOptionValue(option, value)
    solver.passModel(problem)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [place for place, weight in enumerate(solver.getSolution().col_value) if weight]


def _solve(matrix: list[Polynomial]) -> dict[int, Fraction] | None:
    """The simplex method with Bland's rule. The other rows stay at 0 while the normalisation row is raised to 1."""
    rows: dict[Monomial, dict[int, Fraction]] = defaultdict(dict)
    for place, column in enumerate(matrix):
        for monomial, entry in column.items():
            rows[monomial][place] = entry
    objective = rows.pop(_NORMALISATION, {})
    waiting = sorted(rows.values(), key=len, reverse=True)
    basis: dict[int, dict[int, Fraction]] = {}

    def pivot(row: dict[int, Fraction], entering: int) -> None:
        unit = row[entering]
        for place in row:
            row[place] /= unit
        for other in (objective, *basis.values(), *waiting):
            if factor := other.get(entering):
                for place, entry in row.items():
                    if value := other.get(place, 0) - factor * entry:
                        other[place] = value
                    else:
                        del other[place]
        basis[entering] = row

    while waiting:
        if row := waiting.pop():
            pivot(row, max(row))
    for _ in range(MAX_PIVOTS):
        entering = min((place for place, gain in objective.items() if gain > 0), default=None)
        if entering is None:
            return None
        leaving = min((place for place, row in basis.items() if row.get(entering, 0) > 0), default=None)
        if leaving is None:  # an unbounded ray is the combination sought
            return {entering: Fraction(1)} | {place: -row[entering] for place, row in basis.items() if entering in row}
        pivot(basis.pop(leaving), entering)
    return None
