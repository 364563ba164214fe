"""Reading from the transition graph whether Gaussian elimination would be cheap."""

from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from numeric.floating.action_sets import Array
from numeric.floating.dynamics import Dynamics, Matrix

_MAX_SEPARATOR = 2000  # elimination makes a dense block of about this size
_NARROW = 8  # a reach of the model's own order that no other is worth seeking to improve
_HUB = 1000  # neighbours; SciPy's ordering takes time quadratic in them


class Survey(NamedTuple):
    """The graph of all actions together, of which every policy's is a part."""

    place: Array  # an order of the states that keeps transitions near the diagonal, except those of hubs
    reach: int  # how near
    hubs: int  # in each copy
    degree: int  # the most transitions to and from one state
    neighbours: float  # of an average state, without hubs


def survey(dynamics: Dynamics) -> Survey:
    matrix, sets = dynamics.transitions, dynamics.sets
    first_entry = matrix.indptr[sets.first_pair]
    degrees = np.diff(first_entry) + np.bincount(matrix.indices, minlength=sets.states)
    reach = int(abs(np.arange(sets.states).repeat(np.diff(first_entry)) - matrix.indices).max())
    if reach <= _NARROW:
        return Survey(np.arange(sets.states), reach, 0, int(degrees.max()), 2 * reach + 1)
    is_hub = degrees > min(_HUB, 10 * degrees.mean())
    graph = csr_array((np.ones(matrix.nnz, dtype=bool), matrix.indices, first_entry), (sets.states,) * 2)
    if is_hub.any():
        rows, columns = graph.nonzero()
        graph = _subgraph(rows, columns, ~is_hub[rows] & ~is_hub[columns], sets.states)
    graph = graph + graph.T
    hubs = ceil(is_hub.sum() / dynamics.copies)
    return Survey(*_ordering(graph), hubs, int(degrees.max()), graph.nnz / sets.states)


def has_small_separators(matrix: Matrix) -> bool:
    """Whether few states cut the chain apart, not counting hubs and one-way passages, which add little fill."""
    rows, columns = matrix.nonzero()
    component = connected_components(matrix, connection="strong")[1]
    is_hub = np.bincount(rows) + np.bincount(columns, minlength=len(component)) > _HUB
    keep = (component[rows] == component[columns]) & ~is_hub[rows] & ~is_hub[columns]
    graph = _subgraph(rows, columns, keep, len(component))
    return _ordering(graph + graph.T)[1] <= _MAX_SEPARATOR


def _subgraph(rows: Array, columns: Array, keep: Array, states: int) -> Matrix:
    return csr_array((keep[keep], (rows[keep], columns[keep])), (states, states))


def _ordering(graph: Matrix) -> tuple[Array, int]:
    """A place for each state of a symmetric graph, and the furthest that an edge then reaches."""
    place = np.empty(graph.shape[0], dtype=np.intp)
    place[reverse_cuthill_mckee(graph, symmetric_mode=True)] = np.arange(len(place))
    return place, int(abs(place.repeat(np.diff(graph.indptr)) - place.take(graph.indices)).max(initial=0))
