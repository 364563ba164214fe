"""The links of a chain of (in)equalities, for `proof.calc`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sympy import Eq, Ge, Gt, Le, Lt

from qvi_engine.provers.goals import establish
from qvi_engine.statements.notation import Expr
from qvi_engine.tactics.facts import Facts
from qvi_engine.tactics.methods import Method

Relation = Callable[[Expr, Expr], Expr]


@dataclass(frozen=True)
class Move:
    """From the chain's last term to `value`."""

    relation: Relation
    value: Expr
    facts: Facts
    why: str
    by: Method


def equals(value: Expr, *facts: Facts, why: str = "", by: Method = establish) -> Move:
    return Move(Eq, value, facts, why, by)


def at_most(value: Expr, *facts: Facts, why: str = "", by: Method = establish) -> Move:
    return Move(Le, value, facts, why, by)


def less_than(value: Expr, *facts: Facts, why: str = "", by: Method = establish) -> Move:
    return Move(Lt, value, facts, why, by)


def at_least(value: Expr, *facts: Facts, why: str = "", by: Method = establish) -> Move:
    return Move(Ge, value, facts, why, by)


def greater_than(value: Expr, *facts: Facts, why: str = "", by: Method = establish) -> Move:
    return Move(Gt, value, facts, why, by)


def overall(moves: Sequence[Move]) -> Relation:
    """The relation between the two ends of a chain."""
    relations = {move.relation for move in moves}
    if relations & {Le, Lt} and relations & {Ge, Gt}:
        raise TypeError("a chain cannot both rise and fall")
    strongest: Relation = next((relation for relation in (Lt, Gt, Le, Ge) if relation in relations), Eq)
    return strongest
