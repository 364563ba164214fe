"""Finding the header and the columns of a CSV model. No row or column that might matter is passed over."""

import csv
import re
from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TextIO

from numeric.inputs import InputError

_HEADER_LINES = 20  # searched for the header, so that a title may stand above it

# The headings of each column, in lower case and with letters, digits and primes only.
_HEADINGS = {
    "state": ("state", "s", "from", "fromstate", "statefrom", "idstatefrom", "currentstate"),
    "action": ("action", "a", "idaction"),
    "next_state": ("nextstate", "next", "to", "tostate", "stateto", "idstateto", "s'", "snext", "nexts"),
    "probability": ("probability", "prob", "p"),
    "reward": ("reward", "r"),
    "terminated": ("terminated", "terminal", "done", "isterminated", "isterminal", "isdone"),
}
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks", "description", "id", "index", "row")
_INDEX_HEADINGS = ("", "unnamed0")  # of a first column, as pandas and R write it
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_REQUIRED = list(_HEADINGS)[:5]
_NUMERAL = re.compile(r"[\d.,/%\s]*\d[\d.,/%\seE+-]*")


@dataclass(frozen=True)
class Cells:
    columns: dict[str, list[str]]  # by their names in _HEADINGS
    lines: Sequence[int]  # on which each row starts
    delimiter: str


@dataclass(frozen=True)
class _Header:
    line: int
    delimiter: str
    headings: list[str]  # as typed
    places: dict[str, int]  # of the known columns


def read_cells(file: TextIO, ignore: Collection[str]) -> Cells:
    """A column that is not known must be empty, be headed as a remark, or be named in `ignore`."""
    header = _find_header(file, {_plain(heading) for heading in ignore})
    flat, lines = _read_rows(file, header)
    width = len(header.headings)
    harmless = {*_REMARKS, *map(_plain, ignore)}
    for place, heading in enumerate(header.headings):
        is_index = place == 0 and _plain(heading) in _INDEX_HEADINGS
        if place in header.places.values() or is_index or _plain(heading) in harmless:
            continue
        if any(cell.strip() for cell in flat[place::width]):
            if not heading:
                raise InputError(f"column {place + 1} has no heading; head it `note` if it changes nothing")
            raise InputError(
                f"the column {heading!r} is not understood. If it marks the end of an episode, head it `terminated`; "
                f"if it changes nothing, use `--ignore {heading!r}`"
            )
    return Cells({column: flat[place::width] for column, place in header.places.items()}, lines, header.delimiter)


def _read_rows(file: TextIO, header: _Header) -> tuple[list[str], Sequence[int]]:
    """All cells in one list, with as many for each row as the header has; and the line of each row."""
    width, needed = len(header.headings), max(header.places.values()) + 1
    flat: list[str] = []
    lines = array("q")
    rows = csv.reader(file, delimiter=header.delimiter, skipinitialspace=True)
    last_line = header.line
    try:
        for row in rows:
            line = last_line + 1
            last_line = header.line + rows.line_num
            if last_line > line and any(_holds_a_row(cell, header.delimiter) for cell in row):
                raise InputError(f"line {line} opens a quote that swallows the rows below it; close or remove it")
            if len(row) != width or not row[0].strip():
                if not "".join(row).strip():
                    continue
                if len(row) < needed or "".join(row[width:]).strip():
                    raise InputError(f"line {line} has {len(row)} cells, but the header has {width}")
                row = row[:width] + [""] * (width - len(row))
            flat += row
            lines.append(line)
    except csv.Error as error:
        raise InputError(f"line {last_line + 1} is not valid CSV, and may leave a quote open: {error}") from None
    if not lines:
        raise InputError("it has no transitions below its header")
    return flat, lines


def _holds_a_row(cell: str, delimiter: str) -> bool:
    """A remark may run over several lines, unless it has the delimiters of a transition."""
    return len(cell.splitlines()) > 1 and cell.count(delimiter) >= len(_REQUIRED) - 1


def _find_header(file: TextIO, ignored: Collection[str]) -> _Header:
    missing = _REQUIRED
    above: list[str] = []
    for line in islice(file, _HEADER_LINES):
        for delimiter in ",;\t|":
            headings = _split(line, delimiter)
            columns = [None if plain in ignored else _COLUMN_OF.get(plain) for plain in map(_plain, headings)]
            missing = min(missing, [column for column in _REQUIRED if column not in columns], key=len)
            if missing:
                continue
            for column in _HEADINGS:
                if columns.count(column) > 1:
                    raise InputError(f"line {len(above) + 1}: two columns could be the {column}")
            places = {column: place for place, column in enumerate(columns) if column}
            header = _Header(len(above) + 1, delimiter, headings, places)
            _refuse_transitions(above, header)
            return header
        above.append(line)
    raise InputError(f"no column is headed {', '.join(missing)}; the header must name {','.join(_REQUIRED)}")


def _refuse_transitions(titles: list[str], header: _Header) -> None:
    """Sorting a file can move its header below some rows."""
    for number, line in enumerate(titles, start=1):
        cells = _split(line, header.delimiter)
        if len(cells) >= len(_REQUIRED) and _NUMERAL.fullmatch(
            dict(enumerate(cells)).get(header.places["probability"], "")
        ):
            raise InputError(
                f"line {number} looks like a transition, but stands above the header on line {header.line}"
            )


def _split(line: str, delimiter: str) -> list[str]:
    """The cells of one line, without the empty ones at its end."""
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _plain(heading: str) -> str:
    return re.sub(r"[^\w']|_", "", heading.lower().replace("’", "'").replace("′", "'"))
