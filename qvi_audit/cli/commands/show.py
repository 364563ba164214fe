"""`qvi-audit show`: one claim, with its evidence and its repairs."""

import argparse
import json

from qvi_audit.results.auditing import Audit
from qvi_audit.results.writing import accounts, described, shown
from qvi_audit.verdicts.settings import read_assignments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a claim, such as lemma-3")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a constant or a parameter")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    (account,) = accounts([arguments.id], read_assignments(arguments.set))
    if arguments.json:
        (verdicts,) = Audit([account.verdict], {}).as_dict()["claims"]
        print(json.dumps(verdicts | described(account), indent=2))
    else:
        print(shown(account))
    return 0
