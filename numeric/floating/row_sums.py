"""Whether rounding explains why a pair's probabilities do not sum to 1. If it does not, a transition may be missing."""

import numpy as np
from scipy.sparse import csr_array

from numeric.floating.action_sets import Array
from numeric.floating.dynamics import Matrix

NOISE = 1e-13  # what computing a row in double precision may leave
MAX_DEVIATION = 1e-5
_FEWEST_DECIMALS = 6  # 0.12345 may be 0.123450, but is not taken for a rounding to five places
_SAMPLE = 1000  # entries, which are enough to tell how a model was written


def unexplained(transitions: Matrix, sums: Array) -> Array:
    """Which rows miss 1 by more than the digits of their entries can account for."""
    deviation = abs(sums - 1)
    is_wrong: Array = ~(deviation <= MAX_DEVIATION)
    doubtful = np.flatnonzero(deviation > NOISE)
    if len(doubtful) and not is_wrong.any():
        rows = csr_array(transitions[doubtful])
        rows.eliminate_zeros()
        coarsest = np.maximum.reduceat(_rounding_errors(rows.data), rows.indptr[:-1])
        entries = np.diff(rows.indptr)
        allowance = np.where(entries > 1, entries * coarsest, 0)  # no rounding turns a lone 1 into anything else
        # Reaching the allowance would need a tie in every entry, so 0.5 and 0.499999 are refused.
        is_wrong[doubtful] = deviation[doubtful] > 0.99 * allowance
    return is_wrong


def _rounding_errors(entries: Array) -> Array:
    """Half a unit in the last decimal place of each entry. One of at most four significant digits is exact."""
    if _is_single_precision(entries[:_SAMPLE]):
        return np.full(len(entries), np.finfo(np.float32).eps, dtype=float)
    errors = np.full(len(entries), np.finfo(float).eps)
    for decimals in range(15, 0, -1):
        ends_here = entries.round(decimals) == entries
        is_short = entries[ends_here] * 10**decimals < 10**4
        errors[ends_here] = np.where(is_short, 0, 0.5 / 10 ** max(decimals, _FEWEST_DECIMALS))
    return errors


def _is_single_precision(entries: Array) -> bool:
    """Whether these are float32 numbers, as they are stored or as they print, and too long to have been typed."""
    singles = entries.astype(np.float32)
    are_singles = (singles == entries).all() or (singles.astype(str).astype(float) == entries).all()
    return bool(are_singles) and any(float(f"{entry:.7g}") != entry for entry in entries)
