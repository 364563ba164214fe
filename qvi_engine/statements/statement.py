"""A statement, and the test that a theorem of the kernel proves it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from qvi_engine.kernel.rules import Theorem
from qvi_engine.kernel.terms import Term, make
from qvi_engine.statements.notation import Expr, closed, to_term


@dataclass(frozen=True)
class Statement:
    """For all sizes and all values of its variables, `given` implies every part of `then`."""

    given: Sequence[Expr]
    then: Sequence[Expr]

    @cached_property
    def hypotheses(self) -> list[Term]:
        return [closed(to_term(hypothesis)) for hypothesis in self.given]

    @cached_property
    def conclusions(self) -> list[Term]:
        return [closed(to_term(conclusion)) for conclusion in self.then]

    @cached_property
    def term(self) -> Term:
        return make("and", *self.hypotheses) >> make("and", *self.conclusions)


@dataclass(frozen=True)
class Certified:
    """A statement, with the theorem that is offered as its proof."""

    statement: Statement
    theorem: Theorem


def proves(theorem: Theorem, statement: Statement) -> bool:
    """The one test behind every verdict of `proved`."""
    return type(theorem) is Theorem and not theorem.hypotheses and theorem.conclusion is statement.term
