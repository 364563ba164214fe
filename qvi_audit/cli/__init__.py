"""The `qvi-audit` command. It imports only the module of the subcommand that it runs."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from numeric.inputs import InputError
from qvi_audit import __version__

# Each is a module of qvi_audit.cli.commands with `add_arguments(parser)` and `run(arguments) -> exit code`.
COMMANDS = {
    "audit": "check the paper's claims (the default)",
    "show": "one claim: its statement, derivation or witness, and repair",
    "search": "search deeply for a counterexample to one claim",
    "lemmas": "the general facts and claims that a proof can cite",
    "new": "write a small working claim, to start from",
    "constants": "each printed constant beside what its proof needs and the best proved",
    "samples": "proved sample budgets, or the accuracy that a budget guarantees",
    "prove": "decide an inequality over the reals",
    "check": "replay a certificate with the kernel alone",
    "coq": "write the proofs as a Coq project, and have Coq check them",
    "solve": "the optimal values of an MDP, or the k-th iterate",
    "simulate": "run QVI on sampled models",
    "scaling": "measure how the error grows with the horizon and falls with the samples",
    "latex": "LaTeX for statements, derivations and tables",
    "report": "write the audit as a LaTeX note and a web page",
}


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(500_000)  # terms and theorems live long; frequent collections cost a sixth of an audit
    atexit.register(gc.freeze)  # and the last collection a tenth of a second
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        try:
            return _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            print(end="", flush=True)  # a closed pipe shows here, and not as Python exits
    except BrokenPipeError:
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)  # so that the flush at exit stays quiet
        return 141


def _run(words: list[str]) -> int:
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "audit")
    parser = argparse.ArgumentParser(
        prog="qvi-audit", description="A machine-checked audit of Azar, Munos and Kappen (ICML 2012)."
    )
    parser.add_argument("--version", action="version", version=f"qvi-audit {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == words[0]:
            command = import_module(f"qvi_audit.cli.commands.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    if words[0] == "coq":  # argparse would find no ids in `coq DIR --check ID`
        arguments = subparsers.choices["coq"].parse_intermixed_args(words[1:])
    else:
        arguments = parser.parse_args(words)
    try:
        return int(arguments.run(arguments))
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        print(f"qvi-audit: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("qvi-audit: interrupted", file=sys.stderr)
        return 130
