"""`qvi-audit check`: replay a certificate with the kernel alone."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from numeric.inputs import InputError
from qvi_audit.inequalities.checking import check
from qvi_engine.kernel.certificates import SECONDS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a certificate")
    parser.add_argument("--timeout", metavar="S", default=SECONDS, help=f"seconds allowed (default: {SECONDS:g})")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def run(arguments: Namespace) -> int:
    try:
        checked = check(arguments.file, timeout=arguments.timeout)
    except InputError as error:
        if arguments.json:
            print(json.dumps({"valid": False, "error": str(error), "theorems": [], "axioms": []}))
        raise
    print(json.dumps({"valid": True, **asdict(checked)}) if arguments.json else checked)
    return 0
