"""Writing a file so that a failure or Ctrl-C leaves the old one, or none."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from numeric.inputs import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that becomes `path` when the block ends well. Enter it before long work, so a bad path fails at once.

    An existing file keeps its mode, and a symbolic link keeps pointing to it.
    """
    target = Path(os.path.realpath(path))
    exists = os.path.lexists(target)
    if exists and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    if exists and not os.access(target, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")
    partial = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        file = partial.open("wb")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    try:
        with file:
            if exists:
                shutil.copymode(target, partial)
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
