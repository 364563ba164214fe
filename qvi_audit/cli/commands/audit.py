"""`qvi-audit audit`: a verdict on every claim."""

import argparse
import json
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from textwrap import indent

from sympy import Basic

from qvi_audit.output.tables import aligned
from qvi_audit.render.documents.prose import KINDS
from qvi_audit.render.documents.terminal import prose
from qvi_audit.results.auditing import Audit, audit
from qvi_audit.verdicts.settings import read_assignments
from qvi_audit.verdicts.verdict import Verdict
from qvi_engine.typeset import text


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
            printed = kind == "printed"
            rows = [[f"  {v.id}", v.statement, *[v.printed_proof] * printed, prose(v.title)] for v in group]
            header, *lines = aligned([[heading, "statement", *["its proof"] * printed, ""], *rows])
            yield header
            for verdict, line in zip(group, lines, strict=True):
                yield line
                yield from (indent(detail, "      ") for detail in _details(verdict, result.changes))
            yield ""
    counts = Counter(verdict.statement for verdict in result)
    tally = ", ".join(f"{number} {name}" for name, number in sorted(counts.items()))
    yield f"{tally}. `qvi-audit show ID` gives a claim's statement, evidence and axioms."


def _details(verdict: Verdict, changed: Collection[str]) -> Iterator[str]:
    if verdict.failed_steps:
        yield f"the printed proof breaks at {', '.join(step.id for step in verdict.failed_steps)}"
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
            yield f"the printed argument {answer} this value: {step.id} is {step.statement}{where}"
    elif not verdict.as_expected:
        yield f"UNEXPECTED: the module expects {verdict.claim.hoped}, with the axioms that it pins"
    if verdict.refutation is not None:
        return
    if verdict.failure:
        yield verdict.failure


def _point(verdict: Verdict) -> str:
    point = verdict.refutation.point if verdict.refutation else {}
    return ", ".join(f"{name} = {_short(value)}" for name, value in point.items())


def _short(value: Basic) -> str:
    return str(value) if len(str(value)) < 30 else f"about {value.evalf(6)}"
