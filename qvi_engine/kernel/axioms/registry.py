"""The list of textbook facts, and of the schemas that state each one."""

from collections.abc import Callable
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from ..signature import KernelError
from ..terms import Term

Instance = Callable[..., Term]
Entry = TypeVar("Entry")


class TextbookFact(NamedTuple):
    summary: str
    source: str


class Schema(NamedTuple):
    fact: str
    instance: Instance


_facts: dict[str, TextbookFact] = {}
_schemas: dict[str, Schema] = {}
FACTS, SCHEMAS = MappingProxyType(_facts), MappingProxyType(_schemas)
_sealed = False


def seal() -> None:
    """From now on no fact or schema can be added."""
    global _sealed
    _sealed = True


def _add(table: dict[str, Entry], name: str, entry: Entry) -> None:
    if _sealed or name in table:
        raise KernelError(f"the axiom {name!r} cannot be added or replaced")
    table[name] = entry


def fact(name: str, summary: str, source: str) -> Callable[[Instance], Instance]:
    """Name a fact; the result decorates its schemas."""
    _add(_facts, name, TextbookFact(summary, source))

    def register(instance: Instance) -> Instance:
        _add(_schemas, instance.__name__, Schema(name, instance))
        return instance

    return register
