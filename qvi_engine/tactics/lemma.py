"""A statement with its derivation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from qvi_engine.kernel.terms import Term
from qvi_engine.statements.notation import Expr, as_written, to_term
from qvi_engine.statements.statement import Statement

if TYPE_CHECKING:
    from qvi_engine.tactics.proof import Derivation

Function = TypeVar("Function", bound=Callable[..., object])


@dataclass(eq=False)
class Lemma:
    """The statement and the derivation take the lemma's constants as keyword arguments."""

    id: str
    title: str
    constants: Callable[[], dict[str, Expr]] = dict
    _statement: Callable[..., Statement] | None = field(default=None, init=False)
    _derivation: Callable[..., object] | None = field(default=None, init=False)
    _derived: dict[frozenset[tuple[str, Term]], "Derivation"] = field(default_factory=dict, init=False)

    def statement(self, write: Function) -> Function:
        self._statement = write  # type: ignore[assignment]
        return write

    def derivation(self, derive: Function) -> Function:
        """`derive(proof, **constants)` returns the facts from which the conclusions follow."""
        self._derivation = derive
        return derive

    @property
    def derivable(self) -> bool:
        return self._derivation is not None

    def settings(self, changes: dict[str, Expr] | None = None) -> dict[str, Expr]:
        """Its constants, with those of the changes that concern it."""
        with as_written():
            return {name: (changes or {}).get(name, value) for name, value in self.constants().items()}

    def stated(self, changes: dict[str, Expr] | None = None) -> Statement:
        if self._statement is None:
            raise TypeError(f"{self.id} has no statement")
        with as_written():
            return self._statement(**self.settings(changes))

    def derived(self, changes: dict[str, Expr] | None = None) -> "Derivation":
        """Raises StepFailed unless the kernel accepts the derivation."""
        key = frozenset((name, to_term(value)) for name, value in self.settings(changes).items())
        if key not in self._derived:
            self._derived[key] = self.attempt(self.stated(changes), changes)
        return self._derived[key]

    def attempt(self, statement: Statement, changes: dict[str, Expr] | None = None) -> "Derivation":
        """Run the derivation against any statement."""
        from qvi_engine.tactics.proof import Proof

        if self._derivation is None:
            raise TypeError(f"{self.id} has no derivation")
        with as_written():
            proof = Proof(self.id, statement)
            return proof.conclude(self._derivation(proof, **self.settings(changes)))


def lemma(title: str, write: Callable[[], Statement]) -> Callable[[Callable[..., object]], Lemma]:
    """Turn a derivation into a general lemma with this statement."""

    def declare(derive: Callable[..., object]) -> Lemma:
        result = Lemma(derive.__name__, title)
        result.statement(write)
        result.derivation(derive)
        return result

    return declare
