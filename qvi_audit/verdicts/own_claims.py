"""A user's own claims: loading them from a Python file, and telling their mistakes in the user's notation."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from importlib import import_module
from pathlib import Path
from types import ModuleType

import proofs
from numeric.inputs import InputError
from qvi_audit.verdicts.misreadings import TOTAL_FUNCTIONS, may_be_undefined, require_plain
from qvi_engine.claims.claim import Claim, as_claim
from qvi_engine.evaluation.refutation import NotConfirmed
from qvi_engine.kernel.signature import PROP, KernelError
from qvi_engine.statements.notation import to_term
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.failure import StepFailed
from qvi_engine.tactics.lemma import Lemma, defined_by

_ROOT = Path(proofs.__file__).resolve().parents[1]
_OURS = tuple(str(_ROOT / package) for package in ("numeric", "proofs", "qvi_audit", "qvi_engine", "sympy"))
_ID = re.compile(r"[A-Za-z0-9]+([-_.][A-Za-z0-9]+)*")
_LONGEST_ID = 80

_ADVICE = {  # for what Python and SymPy say of the usual mistakes
    "cannot determine truth value": "Python's `and`, `or`, `not`, `max`, `min`, `if` and `a < b < c` do not work on "
    "formulas; write all_of, any_of, negation, Max, Min, within or between",
    "has no attribute 'binding'": "a key of `at` or `where` is not a variable; has its name been given to a fact?",
    "'str' object has no attribute 'derived'": "proof.use takes a lemma's Python name, such as optimal_range",
    "unsupported operand type(s) for ^": "write a power as a**b",
    "Cannot convert expression to float": "use the prelude's sqrt, log and exp, and not those of math or NumPy",
}


def in_file(path: Path) -> list[Claim]:
    """Run a Python file, and collect its claims and lemmas."""
    found = [vetted(as_claim(one)) for one in defined_by(_module_at(path))]
    if not found:
        raise InputError(f"{path} defines no claim; `qvi-audit new NAME` writes one to start from")
    return found


def _module_at(path: Path) -> ModuleType:
    where = path.resolve()
    if where.is_relative_to(_ROOT / "proofs") and where.is_file():
        return import_module(".".join(where.relative_to(_ROOT).with_suffix("").parts))
    if not where.is_file():
        raise InputError(f"there is no file {path}")
    module = ModuleType(f"claims in {where}".replace(".", "_"))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(where.parent))  # last, so that it may import its neighbours and none of them hides a library
    try:
        with mistakes_explained(str(path)), redirect_stdout(sys.stderr):
            exec(compile(where.read_bytes(), str(path), "exec"), vars(module))
    finally:
        sys.path.remove(str(where.parent))
    return module


def vetted(claim: Claim) -> Claim:
    """The claim, once its id and its statement are found to be well formed."""
    if claim.in_library:
        return claim
    if not isinstance(claim.id, str) or not _ID.fullmatch(claim.id) or len(claim.id) > _LONGEST_ID:
        raise InputError(f"an id is up to {_LONGEST_ID} letters and digits, joined by hyphens, not {claim.id!r}")
    with mistakes_explained(claim.id):
        statement = claim.stated()
        if not isinstance(statement, Statement):
            raise TypeError("its statement must return Statement([hypotheses], [conclusions])")
        if not all(isinstance(part, list | tuple) for part in (statement.given, statement.then)) or not statement.then:
            raise TypeError("a Statement takes a list of hypotheses, and a list of at least one conclusion")
        for formula in (*statement.given, *statement.then):
            if to_term(formula).type != PROP:
                raise TypeError(f"{formula} is not a condition: it compares nothing")
        require_plain(statement)
    claim.kind = "own"
    if may_be_undefined(statement) and TOTAL_FUNCTIONS not in claim.reading:
        claim.reading = f"{claim.reading} {TOTAL_FUNCTIONS}".strip()
    return claim


def mistakes_in(claim: Claim) -> AbstractContextManager[None]:
    return nullcontext() if claim.in_library else mistakes_explained(claim.id)


@contextmanager
def mistakes_explained(subject: str) -> Iterator[None]:
    """An error in a user's code becomes an InputError that names the line."""
    try:
        yield
    except (InputError, StepFailed, NotConfirmed):
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{_place(error) or subject}: {_cause(error)}") from error


def _place(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}"
    foreign = (*_OURS, sys.prefix, sys.base_prefix, "<frozen")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(foreign)]
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else ""


def _home_of(name: str | None) -> str | None:
    """The module of the library that has a lemma of this name."""
    from qvi_audit.verdicts.registry import citable

    homes = (lemma.defined_in for lemma in citable().values())
    return next((home for home in homes if isinstance(getattr(sys.modules[home], str(name), None), Lemma)), None)


def _cause(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    advice = next((advice for symptom, advice in _ADVICE.items() if symptom in message), None)
    if advice is not None:
        return advice
    if isinstance(error, NameError) and (home := _home_of(error.name)):
        return f"{error.name} is not in the prelude; write `from {home} import {error.name}`"
    return message if isinstance(error, TypeError | KernelError) else f"{type(error).__name__}: {message}"
