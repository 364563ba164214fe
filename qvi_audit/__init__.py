"""A machine-checked audit of Azar, Munos and Kappen (ICML 2012). __init__.pyi lists the API, and docs/ describes it."""

from importlib.util import find_spec
from pathlib import Path

import lazy_loader

__version__ = "0.1.0"


_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name in __all__:
        _refuse_namesake("proofs")
        _refuse_namesake("numeric")
    return _load(name)


def _refuse_namesake(package: str) -> None:
    """A script's own `proofs` or `numeric` comes first on Python's path, and would be imported in place of ours."""
    found = find_spec(package)
    if found and found.origin and Path(found.origin).resolve().parents[1] != Path(__file__).resolve().parents[1]:
        raise ImportError(
            f"{found.origin} hides qvi-audit's package `{package}`. Rename it, run Python with -P, "
            "or use the qvi-audit command, which is not affected."
        )
