"""Models saved with `numpy.savez`. Nothing is ever unpickled."""

import zlib
from collections.abc import Collection
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from numpy.lib.npyio import NpzFile
from scipy.sparse import csr_array

from numeric.floating.action_sets import Array
from numeric.floating.dynamics import Matrix
from numeric.floating.model import Model
from numeric.inputs import InputError
from numeric.readers.arrays import from_arrays

MAX_BYTES = 8 * 10**9  # unpacked
_CSR_PARTS = ("P_data", "P_indices", "P_indptr", "P_shape")
_QUANTECON_NAMES = {"s_indices": "state_of", "a_indices": "action_of"}
_DISCOUNTS = ("gamma", "beta", "discount")  # the caller always gives gamma


def from_npz(path: Path, layout: str | None = None, ignore: Collection[str] = ()) -> Model:
    """Every array in the file is used or refused, except those named in `ignore`."""
    arrays = _read(path, ignore)
    held = ", ".join(arrays) or "nothing"
    if "P" not in arrays and all(part in arrays for part in _CSR_PARTS):
        arrays["P"] = _sparse(*(arrays.pop(part) for part in _CSR_PARTS))
    if "P" not in arrays or "R" not in arrays:
        raise InputError(f"it must hold R, and P or {', '.join(_CSR_PARTS)}; it holds {held}")
    for theirs, ours in _QUANTECON_NAMES.items():
        if theirs in arrays and ours not in arrays:
            arrays[ours] = arrays.pop(theirs)
    if "layout" in arrays:
        saved_layout = str(arrays.pop("layout"))
        if layout not in (None, saved_layout):
            raise InputError(f"it gives its own layout as {saved_layout}, not {layout}")
        layout = saved_layout
    notes = [f"The file's {name} is not used." for name in arrays if name in _DISCOUNTS]
    for name in arrays:
        if name not in ("P", "R", "state_of", "action_of", *_DISCOUNTS):
            raise InputError(f"the array {name} is not understood; if it changes nothing, use `--ignore {name}`")
    return from_arrays(arrays["P"], arrays["R"], layout, arrays.get("state_of"), arrays.get("action_of")).noting(*notes)


def _read(path: Path, ignore: Collection[str]) -> dict[str, Array]:
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES // 10**9} GB")
        with path.open("rb") as file, NpzFile(file, allow_pickle=False) as saved:
            return {name: saved[name] for name in saved.files if name not in ignore}
    except (BadZipFile, EOFError, MemoryError, TypeError, ValueError, zlib.error) as error:
        raise InputError(f"it cannot be read as an .npz of plain numeric arrays: {error}") from None


def _sparse(data: Array, indices: Array, pointers: Array, shape: Array) -> Matrix:
    """`from_arrays` checks the range of the indices."""
    if any(part.dtype.kind not in "iu" for part in (indices, pointers, shape)):  # SciPy would round them down
        raise InputError("P_indices, P_indptr and P_shape must be arrays of integers")
    try:
        matrix = csr_array((data, indices, pointers), shape=tuple(shape))
    except (OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{', '.join(_CSR_PARTS)} do not make a CSR matrix: {error}") from None
    if matrix.nnz != len(data):
        raise InputError(f"P_data has {len(data)} entries, but P_indptr ends at {matrix.nnz}")
    return matrix
