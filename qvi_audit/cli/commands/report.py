"""`qvi-audit report`: the audit as a LaTeX note and a web page."""

import argparse

from qvi_audit.reporting.report import write_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="where to write index.html, audit.tex and the figures")


def run(arguments: argparse.Namespace) -> int:
    page, note, *figures = write_report(arguments.directory)
    print(f"{page}: open it in a browser\n{note}: compile it with pdflatex\n{len(figures)} files of figures")
    return 0
