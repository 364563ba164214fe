"""Decide an inequality over the reals: `prove`, and its result."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import Any

from numeric.inputs import InputError, Number
from qvi_audit.output.atomic import replacing
from qvi_engine.kernel import certificates
from qvi_engine.kernel.terms import eq
from qvi_engine.provers.inequalities.decide import Outcome, decide
from qvi_engine.provers.inequalities.explain import OutlineLine, sentence
from qvi_engine.provers.inequalities.numerics.balls import own_precision
from qvi_engine.provers.inequalities.numerics.readout import exact_text, sides
from qvi_engine.provers.inequalities.reading.names import Doubt
from qvi_engine.provers.inequalities.reading.problem import Problem, read_problem
from qvi_engine.provers.inequalities.search.engine import Reason, listed
from qvi_engine.provers.limits import DEFAULT_SECONDS, leaving_nothing, read_seconds

_ALIKE = {"proved": ("proved",), "refuted": ("refuted", "undefined"), "undefined": ("refuted", "undefined")}


class Decision:
    """The verdict on a claim. It is true in an `if` only when the claim is proved."""

    def __init__(self, problem: Problem, outcome: Outcome) -> None:
        self._problem, self._outcome = problem, outcome
        self.verdict = outcome.verdict
        self.notes = problem.notes

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def _point(self, *verdicts: str) -> dict[str, Fraction | str] | None:
        if self._outcome.point is None or self.verdict not in verdicts:
            return None
        values = {x.data: self._outcome.point[x] for x in self._problem.variables}
        return {name: value.data if value.op == "num" else repr(value) for name, value in values.items()}

    @property
    def witness(self) -> dict[str, Fraction | str] | None:
        """Where the claim is false or undefined. An irrational value is a formula."""
        return self._point("refuted", "undefined")

    @property
    def example(self) -> dict[str, Fraction | str] | None:
        """For a proved claim, a point where the givens hold."""
        return self._point("proved")

    @property
    def tightest(self) -> dict[str, Fraction | str] | None:
        """For an unknown claim, the point that came closest to refuting it."""
        return self._point("unknown")

    @property
    def theorem(self) -> str | None:
        """What the kernel checked."""
        return repr(self._outcome.theorems[0].conclusion) if self._outcome.theorems else None

    @property
    def axioms(self) -> list[str]:
        return sorted({name for theorem in self._outcome.theorems for name in theorem.axioms})

    @cached_property
    def sides(self) -> tuple[str, str] | None:
        """The two sides, smaller first, of the comparison that fails or is tightest."""
        point, culprit = self._outcome.point, self._outcome.culprit
        return None if point is None or culprit is None or self.verdict == "undefined" else sides(culprit, point)

    def certificate(self) -> str:
        """The JSON text that `check` replays."""
        if not self:
            raise InputError(f"only a proved claim has a certificate, and this one is {self.verdict}")
        return certificates.write(*self._outcome.theorems)

    def save_certificate(self, path: str | PathLike[str]) -> None:
        _save(path, self.certificate())

    def save_counterexample(self, path: str | PathLike[str]) -> None:
        """The certificate that, at the witness, the givens hold and the claim is defined and false."""
        if self.verdict != "refuted":
            raise InputError(f"only a refuted claim has a counterexample, and this one is {self.verdict}")
        _save(path, certificates.write(*self._outcome.theorems))

    def as_json(self) -> dict[str, Any]:
        points = {"witness": self.witness, "example": self.example, "tightest": self.tightest}
        culprit = None if self._outcome.culprit is None else repr(self._outcome.culprit)
        return {
            "verdict": self.verdict,
            "claim": repr(self._problem.claim),
            "given": [repr(given) for given in self._problem.givens],
            **{key: point and {name: exact_text(x) for name, x in point.items()} for key, point in points.items()},
            "subterm" if self.verdict == "undefined" else "comparison": culprit,
            "sides": self.sides,
            "theorem": self.theorem,
            "axioms": self.axioms,
            "notes": [*self.notes, *filter(None, [self._outcome.remark])],
        }

    def _summary(self) -> list[OutlineLine]:
        lines = list(self._findings())
        if self.sides is not None:
            lines.append((f"Its left side is {self.sides[0]}, and its right side is {self.sides[1]}.",))
        if self.verdict != "proved":
            givens = (", given", *listed(self._problem.givens)) if self._problem.givens else ()
            lines.append(("The claim was read as", *listed(self._problem.claims), *givens, "."))
        lines += [(note,) for note in self.notes]
        return [OutlineLine(0, words) for words in lines]

    def _findings(self) -> Iterator[Reason]:
        outcome, problem = self._outcome, self._problem
        at = listed(eq(x, outcome.point[x]) for x in problem.variables) if outcome.point else ()
        if self.verdict == "proved":
            opening = ("Given", *listed(problem.givens), ", the claim") if problem.givens else ("The claim",)
            yield *opening, *listed(problem.claims), "is defined and true."
            if at and problem.givens:
                yield "The givens hold at", *at, ", for example."
        elif self.verdict == "vacuous":
            yield "No point satisfies", *listed(problem.givens), "."
        elif self.verdict == "unknown":
            yield (outcome.remark,)
            if at and outcome.culprit is not None:
                yield "The tightest point found for", outcome.culprit, "is", *at, "."
        elif outcome.culprit is not None:
            where = ("At", *at, ",") if at else ("Here",)
            yield *where, outcome.culprit, "is false." if self.verdict == "refuted" else "is undefined."

    def explain(self, latex: bool = False) -> str:
        """The verdict with an outline of its proof, as text or as LaTeX that needs only amsmath and amssymb."""
        from qvi_audit.inequalities.outlines import as_latex, as_text

        return (as_latex if latex else as_text)(self.verdict, self._summary(), self._outcome.steps)

    def __repr__(self) -> str:
        return "\n".join([self.verdict, *(f"  {sentence(line.words, repr)}" for line in self._summary())])

    def _repr_latex_(self) -> str:
        from qvi_audit.inequalities.outlines import as_formula

        return as_formula(self.verdict, self._summary())


def _save(path: str | PathLike[str], certificate: str) -> None:
    with replacing(Path(path)) as file:
        file.write(f"{certificate}\n".encode())


def prove(claim: Any, given: Any = (), *, timeout: Number = DEFAULT_SECONDS) -> Decision:
    """Decide a claim for all real values that satisfy the givens, within `timeout` seconds.

    The claim and each given is a text or a SymPy relation.

    >>> prove("log(1/gamma) >= 1 - gamma", ["0 < gamma < 1"]).verdict
    'proved'
    """
    seconds = read_seconds(timeout)
    givens = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    with own_precision(), leaving_nothing():
        deadline = monotonic() + seconds
        problem = read_problem(claim, givens)
        outcome = decide(problem, deadline - monotonic())
        for doubts in _other_readings(problem, outcome.verdict):
            other = decide(read_problem(claim, givens, doubts), deadline - monotonic()).verdict
            if other != "vacuous" and other not in _ALIKE[outcome.verdict]:
                raise InputError(f"the input is ambiguous, and the verdict may depend on it: {doubts[0].question}")
        return Decision(problem, outcome)


def _other_readings(problem: Problem, verdict: str) -> list[tuple[Doubt, ...]]:
    """The doubts to read in their second way, singly and all at once, before the verdict can stand."""
    if verdict not in _ALIKE or (verdict == "proved" and all(doubt.is_special_case for doubt in problem.doubts)):
        return []
    choices = [problem.doubts, *((doubt,) for doubt in problem.doubts)]
    return [choice for choice in dict.fromkeys(choices) if choice]
