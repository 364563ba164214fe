"""`qvi-audit audit`: a verdict on every claim."""

import argparse
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from textwrap import fill, indent
from typing import Any

from sympy import Basic

from qvi_audit.output.tables import aligned
from qvi_audit.render.documents.findings import findings
from qvi_audit.render.documents.prose import KINDS
from qvi_audit.render.documents.terminal import prose
from qvi_audit.results.auditing import audit
from qvi_audit.verdicts.sections import for_each_claim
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


@dataclass(frozen=True)
class _Row:
    """What is printed of one verdict."""

    fields: dict[str, Any]  # as in the JSON
    details: list[str]
    passed: bool


def run(arguments: argparse.Namespace) -> int:
    whole = not arguments.ids and not arguments.set
    if whole:
        rows = [row for rows in for_each_claim(partial(_rows, arguments.certificates, {})) for row in rows]
    else:
        rows = _rows(arguments.certificates, read_assignments(arguments.set), *arguments.ids)
    passed = all(row.passed for row in rows)
    if arguments.json:
        print(json.dumps({"claims": [row.fields for row in rows], "passed": passed}, indent=2))
    else:
        print("\n".join(_lines(rows)))
        if whole and passed:
            for paragraph in findings({row.fields["id"]: row.fields["statement"] for row in rows}):
                print("\n" + fill(prose(paragraph), _COLUMNS))
    return 0 if passed else 1


def _rows(certificates: Path | None, constants: dict[str, str], *ids: str) -> list[_Row]:
    result = audit(*ids, **constants)
    if certificates:
        result.export(certificates)
    described = zip(result, result.as_dict()["claims"], strict=True)
    return [_Row(fields, list(_details(verdict, result.changes)), result.passed) for verdict, fields in described]


def _lines(rows: list[_Row]) -> Iterator[str]:
    for kind, heading in (KINDS | {"general": "General facts", "own": "Your claims"}).items():
        if group := [row for row in rows if row.fields["kind"] == kind]:
            columns = [heading, "statement", "its proof" if kind == "printed" else "", ""]
            header, *lines = aligned([columns, *(_cells(row.fields) for row in group)])
            yield header
            for row, line in zip(group, lines, strict=True):
                yield _coloured(line)
                yield from (indent(detail, "      ") for detail in row.details)
            yield ""
    counts = Counter(row.fields["statement"] for row in rows)
    tally = ", ".join(f"{number} {name}" for name, number in sorted(counts.items()))
    yield f"{tally}. `qvi-audit show ID` gives a claim's statement, with its proof or counterexample."


def _cells(fields: dict[str, Any]) -> list[str]:
    return [f"  {fields['id']}", fields["statement"], fields["printed_proof"] or "", prose(fields["title"])]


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
    if verdict.statement == "tested":
        yield "NOT PROVED, though a search found no counterexample:"
    if verdict.failure:
        yield verdict.failure


def _point(verdict: Verdict) -> str:
    point = verdict.refutation.point if verdict.refutation else {}
    return ", ".join(f"{name} = {_short(value)}" for name, value in point.items())


def _short(value: Basic) -> str:
    return str(value) if len(str(value)) < 30 else f"about {value.evalf(6)}"
