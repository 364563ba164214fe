"""A step that fails, told in the notation in which it was written."""

from collections.abc import Sequence

from qvi_engine.kernel.terms import Term
from qvi_engine.statements.notation import Expr


class StepFailed(Exception):
    def __init__(
        self, lemma: str, step: str, goal: Expr, known: Sequence[tuple[str, Expr]], wording: Sequence[Expr], cause: str
    ) -> None:
        """`known` has the hypotheses and facts at hand, each with a label; `wording`, what the author has written."""
        super().__init__(lemma, step)
        self.lemma = lemma
        self.step = step
        self.goal = goal
        self.known = known
        self.wording = wording
        self.cause = cause
        self.line = ""  # of the source, such as "lemma_05.py, line 28"

    def __str__(self) -> str:
        from qvi_engine.tactics.reading_back import Reader
        from qvi_engine.typeset import text

        rows = [*self.known, ("goal", self.goal)]
        read = Reader([*self.wording, *(formula for _, formula in rows)])
        lines = [f"{self.lemma}: {self.step} fails" + (f" ({self.line})" if self.line else "")]
        for label, formula in rows:
            written = read(formula)
            lines.append(f"  {label:<8} {str(written)[:400] if isinstance(written, Term) else text(written)}")
        return "\n".join([*lines, f"  {self.cause}"] if self.cause else lines)
