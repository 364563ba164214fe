"""`qvi-audit audit`: a verdict on every claim."""

import argparse
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from textwrap import fill, indent

from sympy import Basic

from qvi_audit.output.tables import aligned
from qvi_audit.render.documents.prose import KINDS
from qvi_audit.render.documents.terminal import prose
from qvi_audit.results.auditing import Audit, audit
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.findings import findings
from qvi_audit.verdicts.settings import read_assignments
from qvi_audit.verdicts.verdict import Verdict
from qvi_engine.claims.claim import UNPINNED
from qvi_engine.typeset import text

_COLUMNS = 110
_COLOURS = {"proved": 32, "valid": 32, "refuted": 31, "gap": 33, "tested": 33, "open": 33}  # green, red and yellow
_VERDICT = re.compile(f"(?<=  )({'|'.join(_COLOURS)})(?=  )")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="the claims to check, or FILE.py with your own (default: all)"
    )
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="try another constant")
    parser.add_argument("--certificates", type=Path, metavar="DIR", help="write DIR/ID.json for each proved claim")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    result = audit(*arguments.ids, **read_assignments(arguments.set))
    if arguments.certificates:
        result.export(arguments.certificates)
    print(json.dumps(result.as_dict(), indent=2) if arguments.json else "\n".join(_lines(result)))
    return 0 if result.passed else 1


def _lines(result: Audit) -> Iterator[str]:
    for kind, heading in (KINDS | {"general": "General facts", "own": "Your claims"}).items():
        if group := [verdict for verdict in result if verdict.claim.kind == kind]:
            columns = [heading, "statement", "its proof" if kind == "printed" else "", ""]
            rows = [[f"  {one.id}", one.statement, one.printed_proof or "", prose(one.title)] for one in group]
            header, *lines = aligned([columns, *rows])
            yield header
            for verdict, line in zip(group, lines, strict=True):
                yield _coloured(line)
                yield from (indent(detail, "      ") for detail in _details(verdict, result.changes))
            yield ""
    counts = Counter(verdict.statement for verdict in result)
    tally = ", ".join(f"{number} {name}" for name, number in sorted(counts.items()))
    yield f"{tally}. `qvi-audit show ID` gives a claim's statement, with its proof or counterexample."
    if result.passed and not result.changes and [one.id for one in result] == list(registry.claims()):
        yield from ("\n" + fill(prose(paragraph), _COLUMNS) for paragraph in findings(result.verdicts))


def _coloured(row: str) -> str:
    """Only on a terminal, and not if the user has set NO_COLOR."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return row
    return _VERDICT.sub(lambda word: f"\x1b[{_COLOURS[word[0]]}m{word[0]}\x1b[0m", row)


def _details(verdict: Verdict, changed: Collection[str]) -> Iterator[str]:
    if verdict.failed_steps:
        yield f"the printed proof breaks at {', '.join(step.id for step in verdict.failed_steps)}"
    if verdict.refutation is not None and not changed and verdict.claim.kind == "own":
        yield "`qvi-audit show` gives the counterexample"
    if changed:
        if verdict.changed:
            yield "with " + ", ".join(f"{name} = {value}" for name, value in verdict.constants.items())
        own = verdict.claim.stated().hypotheses
        given = zip(verdict.checked.given, verdict.checked.hypotheses, strict=True)
        if new := [text(written) for written, hypothesis in given if hypothesis not in own]:
            yield f"its hypotheses now include {'; '.join(new)}"
        if verdict.refutation is not None:
            yield f"counterexample: {_point(verdict)}; `show` with the same arguments gives all of it"
        for step in (step for step in verdict.constant_steps if step.constants.keys() & changed):
            answer = {"proved": "gives", "refuted": "does not give"}.get(step.statement, "is not shown to give")
            where = f" at {_point(step)}" if step.refutation is not None else ""
            granted = ", if its false steps are granted" if step.statement == "proved" and verdict.failed_steps else ""
            yield f"the printed argument {answer} this value{granted}: {step.id} is {step.statement}{where}"
    elif not verdict.as_expected and verdict.claim.expected != UNPINNED:
        yield f"UNEXPECTED: the module expects {verdict.claim.expected}, with the axioms that it pins"
    if verdict.refutation is not None:
        return
    if verdict.failure:
        yield verdict.failure


def _point(verdict: Verdict) -> str:
    point = verdict.refutation.point if verdict.refutation else {}
    return ", ".join(f"{name} = {_short(value)}" for name, value in point.items())


def _short(value: Basic) -> str:
    return str(value) if len(str(value)) < 30 else f"about {value.evalf(6)}"
