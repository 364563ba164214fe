"""Reading a model from a file or from `gym:ID`."""

from os import PathLike
from pathlib import Path
from typing import Any

from numeric.floating.model import Model
from numeric.inputs import InputError
from numeric.readers.csv_file import from_csv
from numeric.readers.gym import from_gym
from numeric.readers.npz_file import from_npz

Source = Model | str | PathLike[str]


def load_model(source: Source, *, layout: str | None = None, absorbing: bool = False, **gym_options: Any) -> Model:
    """Read `FILE.npz` (with its `layout`), `FILE.csv` (whose dead ends may be `absorbing`) or `gym:ID`."""
    if isinstance(source, Model):
        return source
    if not isinstance(source, str | PathLike):
        raise InputError("a model must be a Model, a path or gym:ID; `from_arrays` and `from_gym` make a Model")
    path = Path(source)
    kind = "gym" if str(source).startswith("gym:") else path.suffix.lower().replace(".tsv", ".csv")
    if kind not in ("gym", ".csv", ".npz"):
        raise InputError(f"{source}: a model must be a .csv, a .tsv, an .npz, gym:ID or, in the command, hard")
    for given, option, owner in ((layout, "layout", ".npz"), (absorbing, "absorbing", ".csv")):
        if given and kind != owner:
            raise InputError(f"{option} applies only to {owner} files")
    if kind == "gym":
        return from_gym(str(source).removeprefix("gym:"), **gym_options)
    if gym_options:
        raise InputError(f"{', '.join(gym_options)}: such options apply only to gym:ID")
    try:
        return from_csv(path, absorbing) if kind == ".csv" else from_npz(path, layout)
    except (InputError, OSError) as error:
        raise InputError(f"{source}: {getattr(error, 'strerror', error)}") from None
