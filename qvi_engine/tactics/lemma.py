"""A statement with its derivation."""

import sys
import traceback
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from inspect import getdoc
from pathlib import Path
from types import ModuleType
from typing import NoReturn, TypeVar

from qvi_engine.kernel import rules
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term
from qvi_engine.statements.notation import Expr, as_written, to_term
from qvi_engine.statements.operators import all_of
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.facts import Fact, Facts
from qvi_engine.tactics.failure import StepFailed
from qvi_engine.tactics.proof import Proof
from qvi_engine.tactics.record import Derivation

Stating = TypeVar("Stating", bound=Callable[..., Statement])
Deriving = TypeVar("Deriving", bound=Callable[..., Facts])


@dataclass(eq=False)
class Lemma:
    """The statement and the derivation take the lemma's constants as keyword arguments.

    In an f-string, a lemma becomes a reference to it.
    """

    id: str
    title: str
    constants: Callable[[], dict[str, Expr]] = dict
    _: KW_ONLY
    routine: bool = False  # a reader takes it for granted, so a printed proof uses it without a word
    source: str = ""  # where a textbook fact, which the kernel assumes and Coq proves, can be read
    defined_in: str = field(default_factory=lambda: _running_module(), init=False)
    _statement: Callable[..., Statement] | None = field(default=None, init=False)
    _derivation: Callable[..., Facts] | None = field(default=None, init=False)
    _derived: dict[frozenset[tuple[str, Term]], Derivation] = field(default_factory=dict, init=False)

    def __format__(self, _: str) -> str:
        return f"[[{self.id}]]"

    def statement(self, write: Stating) -> Stating:
        self._statement = write
        self._derived.clear()
        return write

    def derivation(self, derive: Deriving) -> Deriving:
        """`derive(proof, **constants)` returns the facts that give the conclusions. Its docstring is the idea."""
        self._derivation = derive
        self._derived.clear()
        return derive

    @property
    def module(self) -> str:
        """The path of its source file: in the repository, or as its user gave it."""
        if self.in_library:
            return self.defined_in.replace(".", "/") + ".py"
        return str(getattr(sys.modules.get(self.defined_in), "__file__", self.defined_in))

    @property
    def in_library(self) -> bool:
        return self.defined_in.startswith("proofs.")

    @property
    def derivable(self) -> bool:
        return self._derivation is not None

    def settings(self, changes: dict[str, Expr] | None = None) -> dict[str, Expr]:
        """Its constants, with those of the changes that concern it."""
        with as_written():
            return {name: (changes or {}).get(name, value) for name, value in self.constants().items()}

    def stated(self, changes: dict[str, Expr] | None = None) -> Statement:
        if self._statement is None:
            raise TypeError(f"{self.id} has no statement; write one under @claim.statement")
        with as_written():
            return self._statement(**self.settings(changes))

    def derived(self, changes: dict[str, Expr] | None = None) -> Derivation:
        """Raises StepFailed unless the kernel accepts the derivation."""
        key = frozenset((name, to_term(value)) for name, value in self.settings(changes).items())
        if key not in self._derived:
            self._derived[key] = self.attempt(self.stated(changes), changes)
        return self._derived[key]

    def attempt(self, statement: Statement, changes: dict[str, Expr] | None = None) -> Derivation:
        """Run the derivation against any statement."""
        if self._derivation is None:
            raise TypeError(f"{self.id} has no derivation")
        idea = " ".join((getdoc(self._derivation) or "").split())
        with as_written():
            proof = Proof(self.id, statement)
            try:
                return proof.conclude(self._derivation(proof, **self.settings(changes)), idea)
            except StepFailed as failure:
                failure.line = failure.line or _line_under(failure)
                raise
            except KernelError as error:
                refusal = proof.failure("a step", proof.goal, cause=f"The kernel says: {error}")
                refusal.line = _line_under(error)
                raise refusal from error


def _running_module() -> str:
    """The name of the module, script or notebook whose top level is being run."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()) if frame.f_code.co_name == "<module>")
    return next((str(frame.f_globals.get("__name__")) for frame in frames), "")


def _line_under(error: Exception) -> str:
    """Where the derivation was when it failed, unless it had ended."""
    frame = traceback.extract_tb(error.__traceback__)[1]
    return "" if frame.name == "conclude" else f"{Path(frame.filename).name}, line {frame.lineno}"


def defined_by(module: ModuleType) -> list[Lemma]:
    """The lemmas and claims of a module, without those that it imports."""
    lemmas = (value for value in vars(module).values() if isinstance(value, Lemma))
    return [found for found in dict.fromkeys(lemmas) if found.defined_in == module.__name__]


def lemma(title: str, *, routine: bool = False, source: str = "") -> Callable[[Callable[[Proof], Facts]], Lemma]:
    """A general fact, from a function that states it with `proof.assume` and `proof.show`, and then derives it."""

    def declare(derive: Callable[[Proof], Facts]) -> Lemma:
        result = Lemma(derive.__name__.strip("_").replace("_", "-"), title, routine=routine, source=source)
        result.statement(lambda: _opening_of(derive))
        result.derivation(derive)
        return result

    return declare


class _Stated(Exception):
    def __init__(self, statement: Statement) -> None:
        self.statement = statement


class _Opening(Proof):
    """It collects what a general lemma assumes, and stops the derivation at `show`."""

    def __init__(self) -> None:
        super().__init__("", Statement([], []))
        self.assumed: list[Expr] = []

    def assume(self, *formulas: Expr) -> Fact:
        self.assumed += formulas
        return Fact(rules.assume(to_term(formulas[0] if len(formulas) == 1 else all_of(*formulas))))

    def show(self, *formulas: Expr) -> NoReturn:
        raise _Stated(Statement(self.assumed, formulas))


def _opening_of(derive: Callable[[Proof], Facts]) -> Statement:
    try:
        derive(_Opening())
    except _Stated as stop:
        return stop.statement
    raise TypeError(f"{derive.__name__} does not say what it proves: call proof.show(...)")
