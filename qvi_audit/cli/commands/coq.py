"""`qvi-audit coq`: write the proofs as a Coq project, and have Coq check them."""

import json
from argparse import ArgumentParser, Namespace

from qvi_audit.coq.exporting import MOST_JOBS, export_coq


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="where to write the project")
    parser.add_argument(
        "sources",
        nargs="*",
        default=[],
        metavar="ID",
        help="a claim's id, a FILE.py of claims or a FILE.json certificate",
    )
    parser.add_argument("--check", action="store_true", help="build it, and list what Coq checked and assumed")
    parser.add_argument("--coqchk", action="store_true", help="as --check, and then run Coq's independent checker")
    parser.add_argument("--jobs", metavar="N", help=f"files built at once (default: one a core, at most {MOST_JOBS})")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: Namespace) -> int:
    result = export_coq(
        arguments.directory,
        *arguments.sources,
        check=arguments.check,
        coqchk=arguments.coqchk,
        jobs=arguments.jobs,
        progress=True,
    )
    print(json.dumps(result.as_dict(), indent=2) if arguments.json else result)
    return 1 if (arguments.check or arguments.coqchk) and not result.passed else 0
