"""`qvi-audit lemmas`: the general facts and claims that a proof can cite."""

import argparse
import json

from qvi_audit.render.documents.terminal import prose
from qvi_audit.verdicts.library import lemmas


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="list only those with it in their id, title or module")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    found = lemmas(" ".join(arguments.words))
    if arguments.json:
        print(json.dumps({"lemmas": [vars(entry) for entry in found]}, indent=2))
        return 0
    for entry in found:
        print(f"{entry.id}: {prose(entry.title)}")
        print(f"    {entry.statement}")
        print(f"    from {entry.module} import {entry.name}; variables: {', '.join(entry.variables) or 'none'}\n")
    print(f"{len(found)} found. `qvi-audit show ID` gives the proof, and `proof.use(NAME, ...)` cites it.")
    return 0
