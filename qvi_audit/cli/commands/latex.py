"""`qvi-audit latex`: statements, derivations, counterexamples and the constants, to paste into a paper."""

import argparse

from qvi_audit.render.documents.sources import BIBTEX
from qvi_audit.render.documents.tex import ROOM
from qvi_audit.results.writing import ALL_CONSTANTS, CONSTANTS, PARTS, latex_of
from qvi_audit.verdicts.settings import read_assignments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids",
        nargs="*",
        metavar="ID",
        help=f"claims, general facts, FILE.py, `{CONSTANTS}` for the main five, or `{ALL_CONSTANTS}` (default: all)",
    )
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a constant or a parameter")
    parser.add_argument("--only", choices=PARTS, help="one part of each claim; evidence is its proof or counterexample")
    parser.add_argument("--width", default=ROOM, metavar="EMS", help="of a line (default: %(default)s; a column is 23)")
    parser.add_argument("--self-contained", action="store_true", help="after all that it rests on, with every proof")
    parser.add_argument("--bibtex", action="store_true", help="print only the BibTeX entry that fragments cite")
    parser.add_argument("--standalone", action="store_true", help="print a whole document")


def run(arguments: argparse.Namespace) -> int:
    if arguments.bibtex:
        print(BIBTEX)
        return 0
    values = read_assignments(arguments.set)
    print(
        latex_of(arguments.ids, values, arguments.only, arguments.standalone, arguments.self_contained, arguments.width)
    )
    return 0
