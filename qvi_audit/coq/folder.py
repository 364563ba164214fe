"""Writing a project into a folder that may hold an earlier export, and a user's own files.

The last line of each file is a seal: a digest of its path and its text. Only a file whose seal holds is replaced or
removed, so nothing that a user wrote or edited is lost.
"""

import os
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path

from numeric.inputs import InputError
from qvi_audit.output.atomic import replacing

_COMPILED = (".vo", ".vos", ".vok", ".glob")
_SEAL = "Written by qvi-audit, which never replaces an edited copy."


def sealed(path: str, content: bytes) -> bytes:
    seal = f"{_SEAL} {sha256(path.encode() + content).hexdigest()[:16]}"
    return content + (f"(* {seal} *)\n" if path.endswith(".v") else f"# {seal}\n").encode()


def _is_ours(folder: Path, path: str) -> bool:
    file = folder / path
    if file.is_symlink() or not file.is_file():
        return False
    content = file.read_bytes()
    return content == sealed(path, b"".join(content.splitlines(keepends=True)[:-1]))


def _earlier_files(folder: Path) -> Iterator[str]:
    """The files of an earlier export, which its _CoqProject lists."""
    if _is_ours(folder, "_CoqProject"):
        listed = (folder / "_CoqProject").read_text("utf-8").splitlines()
        yield from (path for path in listed if path.endswith(".v") and _is_ours(folder, path))


def write(folder: Path, files: Mapping[str, str]) -> None:
    for path in files:
        if os.path.lexists(folder / path) and not _is_ours(folder, path):
            raise InputError(
                f"{folder / path} is your own file, or you edited it, so nothing was written. "
                "Move it away, or choose another folder"
            )
    earlier = set(_earlier_files(folder))
    for path in earlier - files.keys():
        (folder / path).unlink()
    for path in earlier | files.keys():  # else `make` might take them for current
        for suffix in _COMPILED if path.endswith(".v") else ():
            (folder / path).with_suffix(suffix).unlink(missing_ok=True)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / path) as file:
            file.write(sealed(path, text.encode()))
