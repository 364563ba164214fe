"""Long CSV files, as programs write them and as spreadsheets save them."""

import csv
import re
from array import array
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import TextIO, TypeVar
from unicodedata import normalize

from numeric.floating.model import MAX_EXACT_TRANSITIONS, MAX_REWARD, Label, Model
from numeric.inputs import InputError, read_number
from numeric.readers.table import Table, from_table

MAX_BYTES = 200 * 10**6
_HEADER_LINES = 20  # searched for the header, so that a title may stand above it

# The headings of each column, in lower case and with letters and primes only.
_HEADINGS = {
    "state": ("state", "s", "from", "fromstate", "statefrom", "idstatefrom", "currentstate"),
    "action": ("action", "a", "idaction"),
    "next_state": ("nextstate", "next", "to", "tostate", "stateto", "idstateto", "s'", "snext", "nexts"),
    "probability": ("probability", "prob", "p"),
    "reward": ("reward", "r"),
    "terminated": ("terminated", "terminal", "done"),
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_REQUIRED = list(_HEADINGS)[:5]
_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False, "": False}
_WHOLE = re.compile(r"[-+]?(0|[1-9]\d{0,17})([.,]0{1,2})?")
_COMMA_DECIMAL = re.compile(r"[-+−]?\d*,\d+([eE][-+]?\d+)?\s*%?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")

Value = TypeVar("Value")


def from_csv(path: Path, absorbing: bool = False) -> Model:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"a CSV model may have at most {MAX_BYTES // 10**6} MB; save a larger one as a sparse .npz")
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells, lines, delimiter = _read_cells(file)
    except UnicodeDecodeError:
        raise InputError('it is not UTF-8 text; save it as "CSV UTF-8"') from None
    except csv.Error as error:
        raise InputError(f"it is not valid CSV: {error}") from None

    def convert(column: str, read: Callable[[str], Value]) -> dict[str, Value]:
        """What each distinct cell of a column means."""
        meanings = {}
        for cell in dict.fromkeys(cells.get(column, ())):
            try:
                meanings[cell] = read(cell.strip())
            except InputError as error:
                raise InputError(f"line {lines[cells[column].index(cell)]}, {column}: {error}") from None
        return meanings

    def decode(column: str, meanings: dict[str, Value]) -> list[Value]:
        return list(map(meanings.__getitem__, cells.get(column, ())))

    def numbers(column: str) -> Sequence[float | Fraction]:
        if len(lines) > MAX_EXACT_TRANSITIONS and not commas:
            try:
                return list(map(float, cells[column]))
            except ValueError:
                pass  # fractions, percentages or a fault: the careful reading below tells which
        return decode(column, convert(column, lambda text: _number(text, commas)))

    commas = _has_decimal_comma(cells["probability"] + cells["reward"], delimiter)
    states, state_index = _indexed(convert("state", _label) | convert("next_state", _label))
    actions, action_index = _indexed(convert("action", _label))
    table = Table(
        decode("state", state_index),
        decode("action", action_index),
        decode("next_state", state_index),
        numbers("probability"),
        numbers("reward"),
        decode("terminated", convert("terminated", _truth)),
        lines,
    )
    return from_table(table, states, actions, absorbing)


def _read_cells(file: TextIO) -> tuple[dict[str, list[str]], Sequence[int], str]:
    """The cells of each known column, the line of each row, and the delimiter."""
    header_line, delimiter, header = _find_header(file)
    places = {column: place for place, column in enumerate(header) if column in _HEADINGS}
    pick, needed = itemgetter(*places.values()), max(places.values()) + 1
    while not header[-1]:
        header.pop()
    flat: list[str] = []
    lines, rows = array("q"), csv.reader(file, delimiter=delimiter, skipinitialspace=True)
    for row in rows:
        if len(row) != len(header) or not row[0].strip():
            if not "".join(row).strip():
                continue
            if len(row) < needed or "".join(row[len(header) :]).strip():
                raise InputError(
                    f"line {header_line + rows.line_num} has {len(row)} cells, but the header has {len(header)}"
                )
        flat += pick(row)
        lines.append(header_line + rows.line_num)
    if not lines:
        raise InputError("it has no transitions below its header")
    return {column: flat[place :: len(places)] for place, column in enumerate(places)}, lines, delimiter


def _find_header(file: TextIO) -> tuple[int, str, list[str]]:
    missing = _REQUIRED
    for number, line in enumerate(islice(file, _HEADER_LINES), start=1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = [_COLUMN_OF.get(re.sub(r"[^\w']|_", "", cell.lower()), cell.strip()) for cell in cells]
            missing = min(missing, [column for column in _REQUIRED if column not in header], key=len)
            if not missing:
                for column in _HEADINGS:
                    if header.count(column) > 1:
                        raise InputError(f"line {number}: two columns could be the {column}")
                return number, delimiter, header
    raise InputError(f"no column is headed {', '.join(missing)}; the header must name {','.join(_REQUIRED)}")


def _label(text: str) -> Label:
    if not text:
        raise InputError("the cell is empty")
    return int(re.split("[.,]", text)[0]) if _WHOLE.fullmatch(text) else normalize("NFC", text)


def _indexed(label_of: dict[str, Label]) -> tuple[list[Label], dict[str, int]]:
    """The labels, by size if all are whole numbers and else as they first appear; and the index of each cell."""
    labels = list(dict.fromkeys(label_of.values()))
    if all(isinstance(label, int) for label in labels):
        labels.sort()
    index = {label: position for position, label in enumerate(labels)}
    return labels, {cell: index[label] for cell, label in label_of.items()}


def _has_decimal_comma(cells: Sequence[str], delimiter: str) -> bool:
    """Whether a cell such as 0,25 shows it, or semicolons suggest it and each point could mark thousands."""
    with_comma = {cell.strip() for cell in cells if "," in cell}
    if delimiter == ";" and not with_comma:
        return all(_THOUSANDS.fullmatch(cell.strip()) for cell in cells if "." in cell)
    return any(_COMMA_DECIMAL.fullmatch(cell) and not _THOUSANDS.fullmatch(cell) for cell in with_comma)


def _number(text: str, commas: bool) -> Fraction:
    """`commas` says that the file's decimal mark is a comma."""
    if ("." if commas else ",") in text:
        mark = "comma" if commas else "point"
        raise InputError(f"{text!r} is ambiguous: write every number with a decimal {mark} and no thousands separator")
    number = read_number(text.replace(",", ".").removesuffix("%"), "it")
    if abs(number) > MAX_REWARD:
        raise InputError(f"{text} is larger than the limit of {MAX_REWARD:g}")
    return number / 100 if text.endswith("%") else number


def _truth(text: str) -> bool:
    if text.lower() not in _TRUTH:
        raise InputError(f"it must be true or false, not {text!r}")
    return _TRUTH[text.lower()]
