"""How `solve`, `simulate` and `scaling` hand over their results."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from numeric.inputs import InputError
from qvi_audit.output.atomic import replacing

Result = TypeVar("Result")


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print everything as one JSON object")
    parser.add_argument("--output", type=Path, metavar="FILE.json", help="also write that object to a file")


def deliver(
    arguments: Namespace,
    compute: Callable[[], Result],
    as_json: Callable[[Result], dict[str, Any]],
    as_text: Callable[[Result], Iterable[str]],
) -> int:
    """Compute a result, print it, and write it to the output file if one is asked for."""
    if arguments.output and arguments.output.suffix.lower() != ".json":
        raise InputError(f"--output writes JSON, so its name must end in .json, not {arguments.output}")
    with ExitStack() as stack:
        file = stack.enter_context(replacing(arguments.output)) if arguments.output else None
        result = compute()
        document = json.dumps(as_json(result), default=str, allow_nan=False) if file or arguments.json else ""
        if file:
            file.write(f"{document}\n".encode())
    print(document if arguments.json else "\n".join(as_text(result)))
    return 0


@contextmanager
def progress_bar(trials: int) -> Iterator[Callable[[int], object]]:
    """Shows on standard error, and only once a run has taken two seconds."""
    from tqdm import tqdm

    with tqdm(total=trials, unit="trial", delay=2, mininterval=0.5, leave=False) as bar:
        yield bar.update


def short(number: Fraction) -> str:
    """A decimal where that is exact, and else the fraction."""
    return repr(float(number)) if Fraction(repr(float(number))) == number else str(number)


def error_bound_text(bound: float) -> str:
    """Two digits. Adding 5% first keeps the rounding from lowering the bound."""
    return f"{1.05 * bound:.1e}"
