"""`qvi-audit prove`: decide an inequality over the reals."""

import gc
import json
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from time import monotonic

from numeric.inputs import InputError
from qvi_engine.provers.limits import DEFAULT_SECONDS, read_seconds

RESERVE = 0.4  # seconds of the limit that are kept for starting Python, printing and leaving


def add_arguments(parser: ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-[^-].*[<>=≤≥≠]")  # "-x<=1" is a claim, not an option
    parser.add_argument("claim", metavar="CLAIM", help='such as "log(1/gamma) >= 1 - gamma"')
    parser.add_argument(
        "--given", metavar="H", action="append", default=[], help='a hypothesis, such as "0 < gamma < 1"; repeatable'
    )
    parser.add_argument(
        "--timeout", metavar="S", default=DEFAULT_SECONDS, help=f"seconds allowed (default: {DEFAULT_SECONDS})"
    )
    parser.add_argument("--certificate", metavar="FILE", type=Path, help="if the claim is proved, save the proof")
    parser.add_argument("--counterexample", metavar="FILE", type=Path, help="if it is refuted, save the proof of that")
    parser.add_argument(
        "--explain", nargs="?", const="text", metavar="text|latex", help="outline the proof (default: as text)"
    )
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def run(arguments: Namespace) -> int:
    started, seconds, path = monotonic(), read_seconds(arguments.timeout), arguments.certificate
    if arguments.explain not in (None, "text", "latex"):
        raise InputError(f"--explain takes text or latex, not {arguments.explain!r}")
    from qvi_audit.inequalities.proving import prove

    left = seconds - min(RESERVE, seconds / 4) - (monotonic() - started)
    gc.disable()  # the search keeps nearly all that it makes, so collecting only costs time, now and at exit
    try:
        decision = prove(arguments.claim, arguments.given, timeout=max(left, 0.001))
    finally:
        gc.freeze()
        gc.enable()
    if path is not None and decision:
        decision.save_certificate(path)
    elif path is not None:
        print(f"qvi-audit: {path} is not written, because the claim is not proved", file=sys.stderr)
    if arguments.counterexample is not None and decision.verdict == "refuted":
        decision.save_counterexample(arguments.counterexample)
    elif arguments.counterexample is not None:
        print(f"qvi-audit: {arguments.counterexample} is not written, as the claim is not refuted", file=sys.stderr)
    explanation = arguments.explain and decision.explain(latex=arguments.explain == "latex")
    if arguments.json:
        print(json.dumps(decision.as_json() | ({"explanation": explanation} if explanation else {})))
    else:
        print(explanation or repr(decision))
    return 0 if decision else 1
