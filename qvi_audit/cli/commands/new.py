"""`qvi-audit new`: a small working claim, to start from."""

import argparse
import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from numeric.inputs import InputError
from qvi_audit.verdicts import registry

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{0,39}([-_][A-Za-z0-9]{1,39}){0,9}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the claim's id, such as my-lemma; the file is my_lemma.py")


def run(arguments: argparse.Namespace) -> int:
    name = arguments.name.removesuffix(".py")
    path = Path(name.replace("-", "_") + ".py")
    if not _NAME.fullmatch(name):
        raise InputError(f"a name is words of letters and digits, joined by hyphens, such as my-lemma, not {name!r}")
    registry.require_free(name)
    if path.exists():
        raise InputError(f"{path} exists already")
    if find_spec(path.stem) is not None:
        raise InputError(f"{path} would hide the Python module {path.stem}; choose another name")
    template = files("qvi_audit.cli").joinpath("new_claim.py.txt").read_text(encoding="utf-8")
    with path.open("x", encoding="utf-8") as file:
        file.write(Template(template).safe_substitute(NAME=name, FILE=path.name))
    print(f"Wrote {path}. Check it with `qvi-audit audit {path}` or `pytest {path}`, and then make it your own.")
    return 0
