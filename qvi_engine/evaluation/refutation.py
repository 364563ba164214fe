"""Checking that a statement's hypotheses can hold, and that a counterexample is one."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from sympy import Rational

from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Undecided, approximately
from qvi_engine.kernel.signature import REAL
from qvi_engine.kernel.terms import Term
from qvi_engine.statements.mdp import gamma
from qvi_engine.statements.notation import Expr, Name, to_term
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
    statement: Statement
    witness: Witness
    axioms: frozenset[str]
    failed: Expr | None = None  # the conclusion that fails, if it was evaluated
    sides: tuple[str, str] | None = None  # the values of its two sides, if they are numbers
    shown: list[Expr] = field(default_factory=list)  # a disproof's conditions, which hold at the point

    @property
    def point(self) -> dict[Name, Expr]:
        """The values of the statement's numerical variables."""
        values = Evaluator(self.witness.instance).variables
        names = dict.fromkeys([gamma, *self.witness.instance.values])
        free = self.statement.term.free
        return {n: Rational(values[n.variable]) for n in names if n.variable in free and n.variable.type == REAL}


def confirm_hypotheses(statement: Statement, instance: Instance) -> Evaluator:
    evaluator = Evaluator(instance)
    for written, hypothesis in zip(statement.given, statement.hypotheses, strict=True):
        require(_decide(evaluator, hypothesis), f"the hypothesis {written} holds")
    return evaluator


def _decide(evaluator: Evaluator, claim: Term) -> bool:
    try:
        holds: bool = evaluator(claim)
    except Undecided as error:
        raise NotConfirmed(f"exact arithmetic cannot decide it: {error}") from error
    require(evaluator.defined, "every term is defined")
    return holds


def confirm(statement: Statement, witness: Witness) -> Refutation:
    """The one test behind every verdict of `refuted`."""
    evaluator = confirm_hypotheses(statement, witness.instance)
    if (disproof := witness.disproof) is not None:
        negated, negations = disproof.statement.conclusions, [~claim for claim in statement.conclusions]
        require(proves(disproof.theorem, disproof.statement), "the kernel proves the disproof")
        require(len(negated) == 1 and negated[0] in negations, "the disproof negates a conclusion")
        confirm_hypotheses(disproof.statement, witness.instance)
        conditions = zip(disproof.statement.given, disproof.statement.hypotheses, strict=True)
        shown = [written for written, condition in conditions if condition not in statement.hypotheses]
        failed = statement.then[negations.index(negated[0])]
        return Refutation(statement, witness, disproof.theorem.axioms, failed, shown=shown)
    for written, conclusion in zip(statement.then, statement.conclusions, strict=True):
        if not _decide(evaluator, conclusion):
            sides = None
            if written.is_Relational and to_term(written) is conclusion:
                sides = approximately(evaluator(written.lhs)), approximately(evaluator(written.rhs))
            return Refutation(statement, witness, frozenset(), written, sides)
    raise NotConfirmed("the conclusion holds at the witness")


def first_witness(statement: Statement, candidates: Iterable[Instance], story: str = "") -> Witness | None:
    """The first of these points at which the statement fails."""
    for instance in candidates:
        with suppress(NotConfirmed):
            return confirm(statement, Witness(instance, story)).witness
    return None
