"""A small Nelder-Mead search. SciPy's would take longer to import than most proofs take to find."""

from collections.abc import Callable, Sequence
from math import inf
from operator import itemgetter

Vector = list[float]


def minimise(
    function: Callable[[Vector], float], start: Sequence[float], evaluations: int, target: float
) -> tuple[float, Vector]:
    """The least value found and its place. Stops early below `target`."""
    corners = [list(start)]
    for index, z in enumerate(start):
        stride = 0.5 + abs(z) / 4
        corners.append([*start[:index], z - stride if z > 0 else z + stride, *start[index + 1 :]])
    simplex = sorted((function(corner), corner) for corner in corners)

    def towards(origin: Vector, goal: Vector, share: float) -> tuple[float, Vector]:
        nonlocal evaluations
        evaluations -= 1
        place = [a + share * (b - a) for a, b in zip(origin, goal, strict=True)]
        return function(place), place

    while start and evaluations > 0 and target <= simplex[0][0] < simplex[-1][0]:
        best, worst = simplex[0], simplex[-1]
        centre = [sum(column) / len(start) for column in zip(*(corner for _, corner in simplex[:-1]), strict=True)]
        trial = towards(centre, worst[1], -1)
        if trial < best:
            trial = min(trial, towards(centre, worst[1], -2))
        elif trial >= simplex[-2]:
            trial = min(trial, towards(centre, worst[1], -0.5 if trial < worst else 0.5))
        if trial < worst:
            simplex[-1] = trial
        else:
            simplex[1:] = [towards(best[1], corner, 0.5) for _, corner in simplex[1:]]
        simplex.sort()
    return simplex[0]


def leap(function: Callable[[Vector], float], start: Sequence[float], sweeps: int) -> Vector:
    """Move one coordinate at a time, by long strides or to an end, which crosses plateaus where a simplex stalls."""
    least, place = function(list(start)), list(start)
    for _ in range(sweeps):
        for index, z in enumerate(place):
            near = max(-12.0, min(12.0, z))
            trials = [[*place[:index], other, *place[index + 1 :]] for other in (-inf, inf, near - 4, near + 4)]
            least, place = min((least, place), *((function(trial), trial) for trial in trials), key=itemgetter(0))
    return place
