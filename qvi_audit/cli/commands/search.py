"""`qvi-audit search`: a deep search for a counterexample to one claim."""

import argparse
import json

from tqdm import tqdm

from numeric.inputs import read_integer
from qvi_audit.verdicts.deep_search import EXAMPLES, search
from qvi_audit.verdicts.settings import read_assignments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--examples", default=EXAMPLES, metavar="M", help=f"how many to try (default: {EXAMPLES})")
    parser.add_argument("--seed", default=0, metavar="S")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="try another constant")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    examples, constants = read_integer(arguments.examples, "examples", 1), read_assignments(arguments.set)
    with tqdm(total=examples, unit="example", disable=None, delay=0.5, leave=False) as bar:
        found = search(arguments.id, examples, arguments.seed, constants, bar.update)
    print(json.dumps(vars(found), indent=2) if arguments.json else found)
    return 0
