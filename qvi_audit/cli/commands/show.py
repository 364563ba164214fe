"""`qvi-audit show`: one claim, with its evidence and its repairs."""

import argparse
import json

from qvi_audit.results.describing import described
from qvi_audit.results.writing import accounts, briefly, shown
from qvi_audit.verdicts.settings import read_assignments
from qvi_audit.verdicts.verdict import verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a claim such as lemma-3, a general fact, or FILE.py")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a constant or a parameter")
    parser.add_argument("--self-contained", action="store_true", help="after all that it rests on, with every proof")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    chosen = accounts([arguments.id], read_assignments(arguments.set), verdict if arguments.json else briefly)
    if arguments.json:
        first, *others = descriptions = [described(account) for account in chosen]
        print(json.dumps({"claims": descriptions} if others else first, indent=2))
    else:
        print(shown(chosen, arguments.self_contained))
    return 0
