"""The hand-written Coq files, and what a Coq file declares and requires."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

ROOT = "QVI"  # the logical name of an exported folder

Files = Mapping[str, str]  # the text of each module, by a name such as schemas.Mdp

_IN_A_WHEEL = Path(__file__).parent / "sources"
FOLDER = (_IN_A_WHEEL if _IN_A_WHEEL.is_dir() else Path(__file__).parents[2] / "coq").resolve()


@cache
def library() -> Files:
    paths = sorted(FOLDER.rglob("*.v"))
    return {".".join(path.relative_to(FOLDER).with_suffix("").parts): path.read_text("utf-8") for path in paths}


def source_path(module: str) -> str:
    return f"{module.replace('.', '/')}.v"


def without_comments(text: str) -> str:
    return re.sub(r"\(\*.*?\*\)", "", text, flags=re.DOTALL)


def requirements(text: str) -> list[str]:
    """The project's modules that a file loads."""
    sentences = re.findall(rf"^From {ROOT} Require(?: Import| Export)?\s(.*?)\.\s", text, re.MULTILINE | re.DOTALL)
    return [module for sentence in sentences for module in sentence.split()]


def with_requirements(modules: Iterable[str], files: Files) -> list[str]:
    """Those of these modules that are among the files, and of all that they load."""
    found: dict[str, None] = {}
    pending = list(modules)
    while pending:
        if (module := pending.pop()) in files and module not in found:
            found[module] = None
            pending += requirements(files[module])
    return sorted(found)


def declarations(folders: Iterable[str], keywords: str = "Theorem|Lemma|Definition|Ltac") -> list[tuple[str, str]]:
    """The names that the library's files in these folders declare, each with its module."""
    prefixes = tuple(f"{folder}." for folder in folders)
    return [
        (name, module)
        for module, text in library().items()
        if module.startswith(prefixes)
        for name in re.findall(rf"^\s*(?:{keywords}) ([\w']+)", without_comments(text), re.MULTILINE)
    ]
