"""Theorems as JSON: a table of terms and a table of steps, which the reader replays through the rules.

Rows refer to earlier rows by number. The reader builds everything with the kernel's public functions, so whatever
a file holds, the result is a theorem. The digest only detects that a file was changed.
"""

import json
from collections.abc import Callable
from fractions import Fraction
from hashlib import sha256
from time import monotonic
from typing import Any, TypeVar

from .rules import RULES, Theorem, premises
from .signature import KernelError, Type
from .terms import Term, apply, domain, fresh, lam, make, num, var

FORMAT, VERSION = "qvi-audit certificate", 1
MAX_CHARACTERS = 20_000_000
MAX_ROWS = 500_000  # of each table
SECONDS = 60.0

Row = TypeVar("Row")


class CertificateError(ValueError):
    """The text is not a valid certificate; the message says why."""


def _digest(content: dict[str, Any]) -> str:
    return sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _numeral(value: int) -> str:
    return str(value) if value.bit_length() < 2000 else hex(value)  # Python limits long decimals


def write(theorem: Theorem, *others: Theorem) -> str:
    """The certificate of one or more theorems."""
    terms: list[list[Any]] = []
    steps: list[list[Any]] = []
    places: dict[Term | Theorem, int] = {}
    step_places: dict[str, int] = {}

    def place(node: Term) -> int:
        if node not in places:
            if node.op == "num":
                row: list[Any] = list(map(_numeral, node.data.as_integer_ratio()))
            elif node.op == "var":
                row = [node.data, node.type]
            elif node.op == "lam":
                point = fresh(domain(node), node)
                row = [place(point), place(node(point))]
            else:
                row = [place(argument) for argument in node.args]
            places[node] = len(terms)
            terms.append([node.op, *row])
        return places[node]

    def encode(argument: Any) -> Any:
        if isinstance(argument, Term):
            return place(argument)
        if isinstance(argument, tuple):
            return [encode(part) for part in argument]
        return {"step": places[argument]} if isinstance(argument, Theorem) else {"value": argument}

    pending = [*reversed(others), theorem]
    while pending:
        current = pending.pop()
        if current in places:
            continue
        if missing := [premise for premise in premises(current.arguments) if premise not in places]:
            pending += [current, *missing]
            continue
        step = [current.rule, *encode(current.arguments)]
        places[current] = step_places.setdefault(repr(step), len(steps))
        if places[current] == len(steps):
            steps.append(step)
    results = [[places[result], place(result.conclusion)] for result in (theorem, *others)]
    content = {"format": FORMAT, "version": VERSION, "terms": terms, "steps": steps, "theorems": results}
    return json.dumps({**content, "sha256": _digest(content)}, separators=(",", ":"))


def _at(table: list[Row], index: object) -> Row:
    if type(index) is not int or not 0 <= index < len(table):
        raise KernelError("it refers to a row that does not precede it")
    return table[index]


def _type(shape: Any) -> Type:
    return tuple(map(_type, shape)) if type(shape) is list else shape  # type: ignore[return-value]


def _content(text: str) -> dict[str, Any]:
    if len(text) > MAX_CHARACTERS:
        raise CertificateError(f"it is longer than {MAX_CHARACTERS} characters")
    try:
        content = json.loads(text)
        if type(content) is not dict or content.get("format") != FORMAT:
            raise ValueError(f"its format is not {FORMAT!r}")
        if content.get("version") != VERSION:
            raise ValueError(f"this release reads version {VERSION} only")
        if content.pop("sha256", None) != _digest(content):
            raise ValueError("its digest does not match, so it was changed after it was written")
    except json.JSONDecodeError as error:
        raise CertificateError(f"it is not complete JSON: {error}") from None
    except (ValueError, RecursionError) as error:
        raise CertificateError(str(error)) from None
    return content


def read(text: str, seconds: float = SECONDS) -> list[Theorem]:
    """Replay a certificate and return its theorems. The time is checked before each row."""
    deadline = monotonic() + seconds
    content = _content(text)
    terms: list[Term] = []
    steps: list[Theorem] = []
    theorems: list[Theorem] = []

    def build(op: str, *row: Any) -> Term:
        if op == "num":
            numerator, denominator = row
            if max(len(numerator), len(denominator)) > 60_000:
                raise KernelError("a number is too long")
            return num(Fraction(int(numerator, 0), int(denominator, 0)))
        if op == "var":
            name, shape = row
            return var(name, _type(shape))
        args = [_at(terms, index) for index in row]
        return lam(*args) if op == "lam" else apply(*args) if op == "app" else make(op, *args)

    def decode(argument: Any) -> Any:
        if type(argument) is list:
            return tuple(map(decode, argument))
        if type(argument) is dict:
            return _at(steps, argument["step"]) if "step" in argument else argument["value"]
        return _at(terms, argument)

    def result(step: int, conclusion: int) -> Theorem:
        if _at(steps, step).conclusion is not _at(terms, conclusion):
            raise KernelError("its proof ends in another statement")
        return steps[step]

    tables: list[tuple[str, list[Any], Callable[..., Term | Theorem]]] = [
        ("terms", terms, build),
        ("steps", steps, lambda rule, *arguments: RULES[rule](*map(decode, arguments))),
        ("theorems", theorems, result),
    ]
    for name, table, replay in tables:
        rows = content.get(name)
        if type(rows) is not list or not 1 <= len(rows) <= MAX_ROWS:
            raise CertificateError(f"it must have between 1 and {MAX_ROWS} {name}")
        for index, row in enumerate(rows):
            if monotonic() > deadline:
                raise CertificateError(f"replaying it takes more than {seconds:g} s")
            try:
                table.append(replay(*row))
            except KernelError as error:
                raise CertificateError(f"row {index} of its {name} is refused: {str(error)[:300]}") from None
            except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
                raise CertificateError(f"row {index} of its {name} is malformed") from None
    return theorems
