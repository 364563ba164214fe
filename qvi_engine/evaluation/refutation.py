"""Checking that a statement's hypotheses can hold, and that a counterexample is one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property

from sympy import Rational

from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.sides import Comparison, deciding
from qvi_engine.evaluation.values import Undecided
from qvi_engine.evaluation.wellformed import IllFormed
from qvi_engine.kernel.signature import REAL
from qvi_engine.kernel.terms import Term
from qvi_engine.statements.mdp import gamma
from qvi_engine.statements.notation import Expr, Name
from qvi_engine.statements.statement import Certified, Statement, proves


class NotConfirmed(Exception):
    """A witness does not do what it is offered for."""


def require(condition: bool, what: str) -> None:
    """A check that `python -O` keeps."""
    if condition is not True:
        raise NotConfirmed(f"it is not true that {what}")


@dataclass(frozen=True)
class Witness:
    """A point at which a statement fails. By default, the statement itself is evaluated there in exact arithmetic.

    Where it cannot be (it ranges over all reals, or over too many outcomes), `disproof` is a derivation of the
    negated conclusion. Its own hypotheses are then evaluated at the point.
    """

    instance: Instance
    story: str = ""  # prose, with $...$ for mathematics
    disproof: Certified | None = None


@dataclass(frozen=True)
class Refutation:
    """A witness that was confirmed, with the numbers that a reader needs to confirm it again."""

    statement: Statement
    witness: Witness
    failed: Expr  # the conclusion that fails
    evaluator: Evaluator = field(repr=False, compare=False)

    @property
    def axioms(self) -> frozenset[str]:
        """Those behind the disproof, and behind the hypotheses that a theorem grants."""
        theorems = [self.witness.disproof, *self.evaluator.granted.values()]
        return frozenset(axiom for proved in theorems if proved is not None for axiom in proved.theorem.axioms)

    @property
    def point(self) -> dict[Name, Expr]:
        """The values of the statement's numerical variables."""
        values = self.evaluator.variables
        names = dict.fromkeys([gamma, *self.witness.instance.values])
        free = self.statement.term.free
        return {n: Rational(values[n.variable]) for n in names if n.variable in free and n.variable.type == REAL}

    @property
    def granted(self) -> list[Expr]:
        """The hypotheses that cannot be evaluated, and that a theorem of the kernel gives at this point."""
        hypotheses = zip(self.statement.given, self.statement.hypotheses, strict=True)
        return [written for written, hypothesis in hypotheses if hypothesis in self.evaluator.granted]

    @property
    def shown(self) -> list[Expr]:
        """A disproof's own conditions, which hold at the point."""
        if (disproof := self.witness.disproof) is None:
            return []
        conditions = zip(disproof.statement.given, disproof.statement.hypotheses, strict=True)
        return [written for written, condition in conditions if condition not in self.statement.hypotheses]

    @cached_property
    def failing(self) -> list[Comparison]:
        """The comparisons that make the conclusion fail. After a disproof there are none: see `conditions`."""
        return deciding(self.failed, self.evaluator) if self.witness.disproof is None else []

    @cached_property
    def conditions(self) -> list[Comparison]:
        """The comparisons that make a disproof's own conditions hold."""
        return self._evaluated(self.shown)

    @cached_property
    def hypotheses(self) -> list[Comparison]:
        """The comparisons that make the hypotheses hold, but for those that the point itself shows."""
        found = self._evaluated(written for written in self.statement.given if written not in self.granted)
        evident = self.point
        return [c for c in found if not all(side.is_Number or side in evident for side in c.formula.args)]

    @property
    def sides(self) -> tuple[str, str] | None:
        """The two sides of the conclusion, in short, if it compares two numbers."""
        if self.failed.is_Relational and self.failing and not self.failing[0].where:
            return self.failing[0].printed()
        return None

    def _evaluated(self, formulas: Iterable[Expr]) -> list[Comparison]:
        return [comparison for formula in formulas for comparison in deciding(formula, self.evaluator)]


@contextmanager
def _evaluating() -> Iterator[None]:
    try:
        yield
    except Undecided as error:
        raise NotConfirmed(f"exact arithmetic cannot decide it: {error}") from error
    except IllFormed as error:
        raise NotConfirmed(f"the point is not well formed: {error}") from error


def _holds(evaluator: Evaluator, claim: Term) -> bool:
    with _evaluating():
        holds: bool = evaluator(claim)
    require(evaluator.defined, "every term is defined")
    return holds


def _require_hypotheses(statement: Statement, evaluator: Evaluator) -> None:
    for written, hypothesis in zip(statement.given, statement.hypotheses, strict=True):
        if not _holds(evaluator, hypothesis):
            raise NotConfirmed(f"it is not true that the hypothesis {written} holds")


def confirm_hypotheses(statement: Statement, instance: Instance) -> Evaluator:
    with _evaluating():
        evaluator = Evaluator(instance)
    _require_hypotheses(statement, evaluator)
    return evaluator


def confirm(statement: Statement, witness: Witness) -> Refutation:
    """The one test behind every verdict of `refuted`. One evaluator does all of it, so each variable has one value."""
    evaluator = confirm_hypotheses(statement, witness.instance)
    if (disproof := witness.disproof) is not None:
        negated = disproof.statement.conclusions
        negations = [~claim for claim in statement.conclusions]
        require(proves(disproof.theorem, disproof.statement), "the kernel proves the disproof")
        require(len(negated) == 1 and negated[0] in negations, "the disproof negates a conclusion")
        _require_hypotheses(disproof.statement, evaluator)
        return Refutation(statement, witness, statement.then[negations.index(negated[0])], evaluator)
    for written, conclusion in zip(statement.then, statement.conclusions, strict=True):
        if not _holds(evaluator, conclusion):
            return Refutation(statement, witness, written, evaluator)
    raise NotConfirmed("the conclusion holds at the witness")


def first_witness(statement: Statement, candidates: Iterable[Instance], story: str = "") -> Witness | None:
    """The first of these points at which the statement fails."""
    for instance in candidates:
        with suppress(NotConfirmed):
            return confirm(statement, Witness(instance, story)).witness
    return None
