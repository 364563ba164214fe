"""Reading a model from a file or from `gym:ID`."""

from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any

from numeric.floating.model import Model
from numeric.inputs import InputError
from numeric.readers.csv_file import from_csv
from numeric.readers.gym import from_gym
from numeric.readers.npz_file import from_npz

ModelSource = Model | str | PathLike[str]


def load_model(
    source: ModelSource,
    *,
    layout: str | None = None,
    absorbing: bool = False,
    ignore: str | Collection[str] = (),
    **gym_options: Any,
) -> Model:
    """Read `FILE.npz` (with its `layout`), `FILE.csv` (whose dead ends may be `absorbing`) or `gym:ID`.

    `ignore` names columns or arrays of a file that are no part of the model.
    """
    kind = _kind(source)
    if layout is not None and kind != ".npz":
        raise InputError("layout applies only to .npz files")
    if absorbing and kind != ".csv":
        raise InputError("absorbing applies only to .csv files")
    if ignore and kind not in (".csv", ".npz"):
        raise InputError("ignore applies only to files")
    if gym_options and kind != "gym":
        raise InputError(f"{', '.join(gym_options)}: such options apply only to gym:ID")
    if isinstance(source, Model):
        return source
    if kind == "gym":
        return from_gym(str(source).removeprefix("gym:"), **gym_options)
    ignored = [ignore] if isinstance(ignore, str) else ignore
    try:
        return from_csv(Path(source), absorbing, ignored) if kind == ".csv" else from_npz(Path(source), layout, ignored)
    except (InputError, OSError) as error:
        raise InputError(f"{source}: {getattr(error, 'strerror', error)}") from None


def _kind(source: ModelSource) -> str:
    if isinstance(source, Model):
        return "model"
    if not isinstance(source, str | PathLike):
        raise InputError("a model must be a Model, a path or gym:ID; `from_arrays` and `from_gym` make a Model")
    if str(source).startswith("gym:"):
        return "gym"
    suffix = Path(source).suffix.lower()
    if suffix not in (".csv", ".tsv", ".npz"):
        raise InputError(f"{source}: a model must be a .csv, a .tsv, an .npz, gym:ID or, in the command, hard")
    return ".csv" if suffix == ".tsv" else suffix
