"""The upper and the lower bound share few lemmas, so a command can check them side by side."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from qvi_audit.verdicts import registry

Result = TypeVar("Result")


def for_each_claim(work: Callable[[str], Result]) -> list[Result]:
    """`work(id)` for every claim, in order. Half of it runs in a second process, so a result must be plain data."""
    claims = registry.claims()
    elsewhere = [identifier for identifier, claim in claims.items() if claim.section == "lower bound"]
    with ProcessPoolExecutor(max_workers=1) as pool:
        theirs = pool.map(work, elsewhere, chunksize=len(elsewhere))
        results = {identifier: work(identifier) for identifier in claims if identifier not in elsewhere}
        results |= zip(elsewhere, theirs, strict=True)
    return [results[identifier] for identifier in claims]
