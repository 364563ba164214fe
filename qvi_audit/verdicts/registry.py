"""Finding claims: the audit's own by their ids, the general facts under them, and those in a user's file."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from pkgutil import iter_modules
from typing import TypeAlias

from numeric.inputs import InputError
from qvi_audit.verdicts import own_claims
from qvi_engine.claims.claim import Claim, as_claim
from qvi_engine.tactics.lemma import Lemma, defined_by

WITH_CLAIMS = ("upper_bound", "lower_bound", "arguments", "sharper")
WITH_FACTS = ("theory", *WITH_CLAIMS)

Subject: TypeAlias = str | PathLike[str] | Lemma  # an id, a Python file, or a claim itself


def _defined_in(folders: Iterable[str]) -> Iterator[Lemma]:
    """A folder's ORDER lists module names; modules that it leaves out come after those."""
    for folder in folders:
        package = import_module(f"proofs.{folder}")
        names = [*getattr(package, "ORDER", ()), *(info.name for info in iter_modules(package.__path__))]
        for name in dict.fromkeys(names):
            yield from defined_by(import_module(f"{package.__name__}.{name}"))


def _by_id(found: Iterable[Claim]) -> dict[str, Claim]:
    table: dict[str, Claim] = {}
    for one in found:
        if table.setdefault(one.id, one) is not one:
            raise ValueError(f"{table[one.id].module} and {one.module} both use the id {one.id}")
    return table


@cache
def claims() -> dict[str, Claim]:
    """The claims of the audit, in the order of the paper."""
    return _by_id(one for one in _defined_in(WITH_CLAIMS) if isinstance(one, Claim))


@cache
def citable() -> dict[str, Claim]:
    """The general facts, and then the claims."""
    facts = (as_claim(one) for one in _defined_in(WITH_FACTS) if not isinstance(one, Claim))
    return _by_id([*facts, *claims().values()])


def resolve(subjects: Iterable[Subject]) -> list[Claim]:
    """The claims that these ids, files and objects stand for, each once."""
    found: list[Claim] = []
    for subject in subjects:
        if isinstance(subject, Lemma):
            found.append(own_claims.vetted(as_claim(subject)))
        elif isinstance(subject, PathLike) or (isinstance(subject, str) and subject.lower().endswith(".py")):
            found += own_claims.in_file(Path(fspath(subject)))
        else:
            found.append(_named(subject))
    chosen = list(dict.fromkeys(found))
    for place, one in enumerate(chosen):
        if any(other.id == one.id for other in chosen[:place]):
            raise InputError(f"two of these claims have the id {one.id}")
        if not one.in_library:
            require_free(one.id)
    return chosen


def require_free(identifier: str) -> None:
    """A user's claim must not pass for one of the audit's."""
    if normalised(identifier) in claims():
        raise InputError(f"{identifier} is a claim of the audit; give yours another id, such as my-{identifier}")


def claim(subject: Subject) -> Claim:
    """The one claim that an id, a file or an object stands for."""
    first, *others = resolve([subject])
    if others:
        raise InputError(f"{subject} has several claims: {', '.join(one.id for one in (first, *others))}")
    return first


def normalised(identifier: str) -> str:
    """Letter case and the separator do not matter: `Lemma 06` is lemma-6."""
    spaced = re.sub(r"^\s*(lemma|theorem|eq)(?=\d)", r"\1 ", identifier.lower())
    words = spaced.replace("_", " ").replace("-", " ").split()
    return "-".join(word.lstrip("0") or word if word.isdigit() else word for word in words)[:200]


def _named(identifier: str) -> Claim:
    if not isinstance(identifier, str):
        raise InputError(f"a claim's id is one text, such as 'lemma-6', not {identifier!r}")
    key = normalised(identifier)
    if key in claims():
        return claims()[key]
    known = {normalised(name): one for name, one in citable().items()}
    if key in known:
        return known[key]
    nearest = get_close_matches(key, claims(), n=3, cutoff=0.6) or get_close_matches(key, citable(), n=3, cutoff=0.4)
    hint = f"did you mean {' or '.join(nearest)}?" if nearest else "`qvi-audit lemmas` lists the ids"
    raise InputError(f"there is no claim {identifier[:200]!r}; {hint}")
