"""A step that fails, told in the notation in which it was written."""

import inspect
from collections.abc import Sequence
from pathlib import Path

from qvi_engine.kernel.terms import Term
from qvi_engine.statements.notation import Expr


class StepFailed(Exception):
    def __init__(self, lemma: str, step: str, goal: Expr, known: Sequence[tuple[str, Expr]], cause: str = "") -> None:
        """`known` has the hypotheses and the facts that were at hand, each with a word for what it is."""
        super().__init__(lemma, step)
        self.lemma = lemma
        self.step = step
        self.goal = goal
        self.known = known
        self.cause = cause
        self.line = _line_of_derivation()

    def __str__(self) -> str:
        rows = [f"  {label}: {_readable(formula)}" for label, formula in (*self.known, ("goal", self.goal))]
        lines = [f"{self.lemma}: {self.step} fails{self.line}", *rows]
        return "\n".join([*lines, f"  {self.cause}"] if self.cause else lines)


def _readable(formula: Expr) -> str:
    from qvi_engine.typeset import text

    return str(formula)[:400] if isinstance(formula, Term | str) else text(formula)


def _line_of_derivation() -> str:
    """Where the running derivation is: the outermost frame under the last call of `Lemma.attempt`."""
    frame = inspect.currentframe()
    while frame is not None and frame.f_back is not None:
        if frame.f_back.f_code.co_qualname == "Lemma.attempt":
            if frame.f_code.co_qualname == "Proof.conclude":
                return ""
            return f" ({Path(frame.f_code.co_filename).name}, line {frame.f_lineno})"
        frame = frame.f_back
    return ""
