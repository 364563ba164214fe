"""Long CSV files, as programs write them and as spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from numeric.floating.model import MAX_EXACT_TRANSITIONS, MAX_REWARD, Label, Model
from numeric.inputs import InputError, read_number
from numeric.readers.csv_cells import Cells, read_cells
from numeric.readers.transitions import Transitions, from_transitions, numbered

MAX_BYTES = 200 * 10**6
_SMALLEST = Fraction(1, 10**320)

_TRUTH = dict.fromkeys(("true", "yes", "1", "1.0"), True) | dict.fromkeys(("false", "no", "0", "0.0", ""), False)
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")  # those that print as they were typed
_WHOLE_AS_FLOAT = re.compile(r"(0|-?[1-9][0-9]{0,14})\.0")
_NUMERIC_NAME = re.compile(r"[-+]?[0-9]{1,30}(\.[0-9]{0,30})?")
_COMMA_DECIMAL = re.compile(r"[-+−]?\d*,\d+([eE][-+]?\d+)?\s*%?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")

Meaning = TypeVar("Meaning")


def from_csv(path: Path, absorbing: bool = False, ignore: Collection[str] = ()) -> Model:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"a CSV model may have at most {MAX_BYTES // 10**6} MB; save a larger one as a sparse .npz")
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = read_cells(file, ignore)
    except UnicodeDecodeError:
        raise InputError('it is not UTF-8 text; save it as "CSV UTF-8"') from None
    except csv.Error as error:
        raise InputError(f"it is not valid CSV: {error}") from None

    state_names, next_names = _state_names(cells)
    notes = _compare_spellings(cells, state_names, next_names)
    states, state_index = _indexed(state_names | next_names)
    actions, action_index = _indexed(_meanings(cells, "action", _label))
    commas = _has_decimal_comma(cells.columns["probability"] + cells.columns["reward"], cells.delimiter)
    transitions = Transitions(
        _decoded(cells, "state", state_index),
        _decoded(cells, "action", action_index),
        _decoded(cells, "next_state", state_index),
        _numbers(cells, "probability", commas),
        _numbers(cells, "reward", commas),
        _decoded(cells, "terminated", _meanings(cells, "terminated", _truth)),
        cells.lines,
    )
    return from_transitions(transitions, states, actions, absorbing).noting(*notes)


def _meanings(cells: Cells, column: str, read: Callable[[str], Meaning]) -> dict[str, Meaning]:
    """What each distinct cell of a column means."""
    meanings = {}
    for cell in dict.fromkeys(cells.columns.get(column, ())):
        try:
            meanings[cell] = read(cell.strip())
        except InputError as error:
            raise InputError(f"{_where(cells, column, cell)}: {error}") from None
    return meanings


def _where(cells: Cells, column: str, cell: str) -> str:
    return f"line {cells.lines[cells.columns[column].index(cell)]}, {column}"


def _decoded(cells: Cells, column: str, meanings: dict[str, Meaning]) -> list[Meaning]:
    return list(map(meanings.__getitem__, cells.columns.get(column, ())))


def _label(text: str) -> Label:
    if not text:
        raise InputError("the cell is empty")
    return int(text) if _WHOLE.fullmatch(text) else normalize("NFC", text)


def _state_names(cells: Cells) -> tuple[dict[str, Label], dict[str, Label]]:
    """Names as typed, but for a whole column of `0.0, 1.0, …` beside one of `0, 1, …`, which pandas may write."""
    state_names, next_names = _meanings(cells, "state", _label), _meanings(cells, "next_state", _label)
    for floats, wholes in ((state_names, next_names), (next_names, state_names)):
        are_floats = all(_WHOLE_AS_FLOAT.fullmatch(str(name)) for name in floats.values())
        if are_floats and all(isinstance(name, int) for name in wholes.values()):
            floats.update({cell: int(float(name)) for cell, name in floats.items()})
    return state_names, next_names


def _compare_spellings(cells: Cells, state_names: dict[str, Label], next_names: dict[str, Label]) -> list[str]:
    """`1.0` and `1`, or `Low` and `low`, are two states if both have rows. Otherwise they may be one."""
    with_rows = set(state_names.values())
    first_spelling: dict[Fraction | int | str, Label] = {}
    notes = []
    for cell, name in (state_names | next_names).items():
        first = first_spelling.setdefault(_loosely(name), name)
        if first == name or first not in with_rows:
            continue
        if name not in with_rows:
            raise InputError(
                f"{_where(cells, 'next_state', cell)}: {str(name)!r} has no rows, and may be the state "
                f"{str(first)!r}; spell the two alike, or give it a row"
            )
        notes.append(f"Names are kept as typed, so {str(first)!r} and {str(name)!r} are different states.")
    return notes[:1]


def _loosely(name: Label) -> Fraction | int | str:
    if isinstance(name, int):
        return name
    if _NUMERIC_NAME.fullmatch(name):
        return Fraction(name)
    return "".join(name.casefold().split())


def _indexed(label_of: dict[str, Label]) -> tuple[list[Label], dict[str, int]]:
    """The labels in order, and the index of each cell."""
    index = numbered(label_of.values())
    return list(index), {cell: index[label] for cell, label in label_of.items()}


def _numbers(cells: Cells, column: str, commas: bool) -> Sequence[float | Fraction]:
    if len(cells.lines) > MAX_EXACT_TRANSITIONS and not commas:
        try:
            numbers = list(map(float, cells.columns[column]))
            zeros = {cell for cell, number in zip(cells.columns[column], numbers, strict=True) if not number}
            if not any(map(Fraction, zeros)):
                return numbers
        except ValueError:
            pass  # fractions, percentages or a fault: the careful reading below tells which
    return _decoded(cells, column, _meanings(cells, column, lambda text: _number(text, commas)))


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
    if 0 < abs(number) < _SMALLEST:
        raise InputError(f"{text} is too small for floating point, where it would count as 0")
    return number / 100 if text.endswith("%") else number


def _truth(text: str) -> bool:
    if text.lower() not in _TRUTH:
        raise InputError(f"it must be true or false, not {text!r}")
    return _TRUTH[text.lower()]
