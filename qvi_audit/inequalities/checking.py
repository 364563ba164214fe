"""Replay a certificate with the kernel alone: `check`, and its result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from typing import Any

from numeric.inputs import InputError, Number
from qvi_engine.kernel import certificates
from qvi_engine.kernel.axioms import FACTS
from qvi_engine.kernel.printing import labels, show, type_name
from qvi_engine.kernel.rules import Theorem
from qvi_engine.provers.limits import OutOfMemory, OutOfTime, leaving_nothing, limited, read_seconds


def _described(theorem: Theorem) -> dict[str, Any]:
    names = labels(theorem.conclusion, *theorem.hypotheses)
    return {
        "variables": sorted(f"{name}: {type_name(variable.type)}" for variable, name in names.items()),
        "hypotheses": sorted(show(hypothesis, names) for hypothesis in theorem.hypotheses),
        "statement": show(theorem.conclusion, names),
    }


@dataclass(frozen=True, repr=False)
class Checked:
    """What a valid certificate proves. All of it is read from the replayed theorems, not from the file."""

    theorems: list[dict[str, Any]]  # each with its variables, hypotheses and statement
    axioms: list[str]

    def __repr__(self) -> str:
        lines = ["valid"]
        for theorem in self.theorems:
            lines += [f"For all {', '.join(theorem['variables'])}," if theorem["variables"] else "Theorem:"]
            lines += [f"  assuming {hypothesis}," for hypothesis in theorem["hypotheses"]]
            lines += [f"  {theorem['statement']}"]
        lines += ["Here x/0, the log of x <= 0 and a power that is not real stand for 0."]
        if any('"' in name for theorem in self.theorems for name in theorem["variables"]):
            lines += ["A name in quotes is a variable."]
        lines += ["Axioms:" if self.axioms else "Axioms: none"]
        return "\n".join([*lines, *(f"  {name}: {FACTS[name].summary}" for name in self.axioms)])

    def _repr_latex_(self) -> str:
        from qvi_engine.typeset.to_latex import verbatim

        rows = (r"\;".join(map(verbatim, line.split())) for line in repr(self).splitlines())
        return "$$\\begin{array}{l}" + r" \\ ".join(rows) + "\\end{array}$$"


def check(path: str | PathLike[str], *, timeout: Number = int(certificates.SECONDS)) -> Checked:
    """Replay the certificate in a file. Raises InputError unless it is valid."""
    with leaving_nothing(), replayed(path, read_seconds(timeout)) as theorems:
        return Checked(list(map(_described, theorems)), sorted({name for t in theorems for name in t.axioms}))


@contextmanager
def replayed(path: str | PathLike[str], seconds: float = certificates.SECONDS) -> Iterator[list[Theorem]]:
    """The theorems of a certificate. The limits on time and memory hold until the block ends."""
    try:
        with open(path, encoding="utf-8") as file:
            text = file.read(certificates.MAX_CHARACTERS + 1)
        with limited(seconds):
            yield certificates.read(text, seconds)
    except OSError as error:
        raise InputError(f"cannot read {str(path)[:200]}: {error.strerror}") from None
    except (certificates.CertificateError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is rejected: {error}") from None
    except RecursionError:
        raise InputError(f"{path} is rejected: it is nested too deeply") from None
    except OutOfMemory:
        raise InputError(f"{path} is rejected: replaying it takes too much memory") from None
    except OutOfTime:
        raise InputError(f"{path} is rejected: replaying it takes more than {seconds:g} s") from None
