"""Every claim, in the order of the paper. A module of these packages joins by defining a Claim."""

import re
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from numeric.inputs import InputError
from qvi_engine.claims.claim import Claim

PACKAGES = ("upper_bound", "lower_bound", "sharper")


@cache
def claims() -> dict[str, Claim]:
    """A package's ORDER lists module names; modules that it leaves out come after those."""
    found: dict[str, Claim] = {}
    for name in PACKAGES:
        package = import_module(f"proofs.{name}")
        for module in dict.fromkeys([*package.ORDER, *(info.name for info in iter_modules(package.__path__))]):
            path = f"proofs/{name}/{module}.py"
            for value in vars(import_module(f"{package.__name__}.{module}")).values():
                if isinstance(value, Claim) and value.module == path and found.setdefault(value.id, value) is not value:
                    raise ValueError(f"two claims have the id {value.id}")
    return found


def claim(identifier: str) -> Claim:
    """Letter case and the separator do not matter: `Lemma 06` is lemma-6."""
    if not isinstance(identifier, str):
        raise InputError(f"a claim's id is one text, such as 'lemma-6', not {identifier!r}")
    words = (
        re.sub(r"^\s*(lemma|theorem|eq)(?=\d)", r"\1 ", identifier.lower()).replace("_", " ").replace("-", " ").split()
    )
    key = "-".join(word.lstrip("0") or word if word.isdigit() else word for word in words)[:200]
    if key not in claims():
        nearest = get_close_matches(key, claims(), n=3, cutoff=0.4)
        hint = f"did you mean {' or '.join(nearest)}?" if nearest else "`qvi-audit audit` lists the ids"
        raise InputError(f"there is no claim {identifier[:200]!r}; {hint}")
    return claims()[key]
