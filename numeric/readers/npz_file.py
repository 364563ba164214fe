"""Models saved with `numpy.savez`. Nothing is ever unpickled."""

import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from numpy.lib.npyio import NpzFile
from scipy.sparse import csr_array

from numeric.floating.model import Model
from numeric.inputs import InputError
from numeric.readers.arrays import from_arrays

MAX_BYTES = 8 * 10**9  # unpacked
_CSR_PARTS = ("P_data", "P_indices", "P_indptr", "P_shape")
_KEYS = ("P", "R", "layout", "state_of", *_CSR_PARTS)


def from_npz(path: Path, layout: str | None = None) -> Model:
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES // 10**9} GB")
        with path.open("rb") as file, NpzFile(file, allow_pickle=False) as saved:
            names, arrays = saved.files, {key: saved[key] for key in _KEYS if key in saved.files}
        if all(part in arrays for part in _CSR_PARTS):
            *parts, shape = (arrays[part] for part in _CSR_PARTS)
            arrays["P"] = matrix = csr_array(tuple(parts), shape=tuple(shape))
            matrix.check_format(full_check=True)
    except (BadZipFile, EOFError, MemoryError, TypeError, ValueError, zlib.error) as error:
        raise InputError(f"it cannot be read as an .npz of plain numeric arrays: {error}") from None
    if "P" not in arrays or "R" not in arrays:
        raise InputError(f"it must hold R, and P or {', '.join(_CSR_PARTS)}; it holds {', '.join(names) or 'nothing'}")
    if layout is None and "layout" in arrays:
        layout = str(arrays["layout"])
    return from_arrays(arrays["P"], arrays["R"], layout, arrays.get("state_of"))
