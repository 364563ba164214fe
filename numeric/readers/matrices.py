"""The many forms of a user's array, brought to one: a NumPy array or a checked CSR matrix."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse, vstack

from numeric.floating.dynamics import Matrix
from numeric.inputs import InputError


class Stacked(NamedTuple):
    """An array of three axes has its first two merged in `entries`, and apart in `shape`."""

    entries: Matrix
    shape: tuple[int, ...]


def read_array(value: Any, name: str, masked: float) -> Stacked:
    """A masked entry becomes `masked`. Fractions stay as they are, for exact arithmetic."""
    try:
        array, shape = _stacked(value, masked)
        if array.dtype == object:
            (array * 1.0).astype(float)  # fails on text, which astype alone would parse
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.dtype.kind not in "biufO":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}")
    return Stacked(array.astype(array.dtype.newbyteorder("="), copy=False), shape)


def _stacked(value: Any, masked: float) -> Stacked:
    if issparse(value) and value.ndim == 2:
        return Stacked(_checked_csr(value), value.shape)
    if issparse(value) and value.ndim == 3:
        return Stacked(_checked_csr(value.reshape((-1, value.shape[-1]))), value.shape)
    if _is_list(value) and any(map(issparse, value)):
        parts = [_checked_csr(part if issparse(part) else csr_array(_unmasked(part, masked))) for part in value]
        if len({part.shape for part in parts}) > 1:
            raise ValueError("its matrices differ in shape")
        return Stacked(csr_array(vstack(parts)), (len(parts), *parts[0].shape))
    array = value.toarray() if issparse(value) else np.asarray(_unmasked(value, masked))
    return Stacked(array.reshape(-1, array.shape[-1]) if array.ndim == 3 and array.size else array, array.shape)


def _is_list(value: Any) -> bool:
    """pymdptoolbox keeps its matrices in a NumPy array of objects."""
    return isinstance(value, list | tuple) or (type(value) is np.ndarray and value.dtype == object and value.ndim == 1)


def _unmasked(value: Any, masked: float) -> Any:
    if isinstance(value, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(value), masked, value.data)
    if _is_list(value) and len(value) and not np.isscalar(value[0]):
        return [_unmasked(part, masked) for part in value]
    return value


def _checked_csr(matrix: Matrix) -> Matrix:
    """SciPy's compiled code trusts a matrix's indices, and a wrong one can crash the process."""
    if matrix.format not in ("csr", "csc", "bsr"):
        entries = matrix.tocoo()
        return csr_array(coo_array((entries.data, (entries.row, entries.col)), entries.shape))  # this checks them
    matrix = type(matrix)(matrix)  # shares the arrays, which checking may replace
    matrix.check_format(full_check=True)
    if (np.diff(matrix.indptr) < 0).any():  # SciPy passes this where the last pointer is 0
        raise ValueError("its index pointers must not decrease")
    return csr_array(matrix)
