"""Numbers in a statement, rounded to the side on which it stays true, and the bounds that then say nothing."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import count
from math import ceil, floor

import sympy

from proofs.definitions import symbols
from qvi_audit.render.documents.prose import listed
from qvi_audit.render.exposition.counterexamples import valued
from qvi_audit.render.exposition.glossary import Glossary, walk
from qvi_audit.render.exposition.passages import conjuncts
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.evaluation.values import Real, Undecided, ends, rational_ends
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.signature import REAL
from qvi_engine.statements import operators
from qvi_engine.statements.notation import Expr, define, to_term, unfolded_once
from qvi_engine.statements.statement import Statement
from qvi_engine.typeset import latex

LOSS = Fraction(1, 100)  # the most that rounding changes a number, relative to its size

_SHORT = 12  # characters of an exact number that is left as it is
_CHANCES = (operators.chance, operators.row_chance)
_MONOTONE = (operators.all_of, operators.any_of, operators.everywhere)  # in each argument
_VALUES = (symbols.Q_star, symbols.Q_hat, symbols.V_star, symbols.V_hat, symbols.Q_pi)


def safely_rounded(formula: Expr, weaker: bool) -> Expr:
    """A formula that this one implies, if `weaker`, and otherwise one that implies it."""
    head, parts = formula.func, formula.args
    if head in (sympy.Le, sympy.Lt, sympy.Ge, sympy.Gt):
        rises = weaker == (head in (sympy.Le, sympy.Lt))
        return head(_bounded(parts[0], upward=not rises), _bounded(parts[1], upward=rises))
    if head in _MONOTONE:
        return head(*(safely_rounded(part, weaker) for part in parts))
    if head is operators.for_all:
        return head(parts[0], safely_rounded(parts[1], weaker))
    if head is operators.implies:
        return head(safely_rounded(parts[0], not weaker), safely_rounded(parts[1], weaker))
    if head is sympy.Eq:
        return head(*(_exact(side) for side in parts))
    return formula


def _bounded(quantity: Expr, upward: bool) -> Expr:
    """A quantity that is no smaller, if `upward`, and otherwise no larger."""
    if (value := _value(quantity)) is not None:
        with suppress(Undecided):
            return _exact(quantity) if _is_short(value) else _decimal(rational_ends(value)[upward], upward)
    head, parts = quantity.func, quantity.args
    if quantity.is_Add:
        return head(*(_bounded(term, upward) for term in parts))
    if quantity.is_Mul and len(parts) == 2 and parts[0] == -1:
        return head(-1, _bounded(parts[1], not upward))
    if _is_chance(quantity):
        return head(*parts[:-1], safely_rounded(parts[-1], weaker=upward))
    return quantity


def _is_chance(quantity: Expr) -> bool:
    """It is the probability of its last argument."""
    meaning = unfolded_once(quantity) if quantity.is_Function else quantity
    return meaning.func in _CHANCES and meaning.args[-1] == quantity.args[-1]


def _value(quantity: Expr) -> Real | None:
    term = to_term(quantity)
    if term.free or any(part.type != REAL for part in subterms(term)):
        return None
    evaluator = Evaluator(Instance())
    with suppress(Undecided):
        value: Real = evaluator(term)
        return value if evaluator.defined else None
    return None


def _is_short(value: Real) -> bool:
    if not isinstance(value, Fraction) or max(map(abs, value.as_integer_ratio())) > 10**30:
        return False
    return value.denominator == 1 or len(latex(value, False)) <= _SHORT


def _exact(quantity: Expr) -> Expr:
    value = _value(quantity)
    return sympy.Rational(value) if value is not None and _is_short(value) else quantity


def _decimal(value: Fraction, upward: bool) -> Expr:
    """With as few digits as `LOSS` allows, but two. Just under 1 it is the distance from 1 that matters."""
    size = min(abs(value), 1 - value) if 0 < value < 1 else abs(value)
    if value <= 0:
        return sympy.Mul(-1, _decimal(-value, not upward)) if value else sympy.S.Zero
    leading = ends(value)[0].adjusted()
    for digits in count(2):
        unit = Fraction(10) ** (leading - digits + 1)
        units = ceil(value / unit) if upward else floor(value / unit)
        if abs(units * unit - value) <= LOSS * size:
            break
    figures = str(units)
    leading += len(figures) - digits
    if -5 < leading < 0:
        written = f"0.{'0' * (-leading - 1)}{figures}".rstrip("0")
    elif 0 <= leading < 6:
        whole, rest = figures[: leading + 1].ljust(leading + 1, "0"), figures[leading + 1 :].rstrip("0")
        written = f"{whole}.{rest}" if rest else whole
    else:
        written = rf"{figures[0]}.{figures[1:]} \cdot 10^{{{leading}}}"
    return define("rounded", written, lambda: sympy.Rational(units * unit))


def worked_out(statement: Statement) -> list[str]:
    """A sentence with the values of the abbreviations that have become numbers, if there are any."""
    values = []
    for sign in Glossary([], complete=False).needed([*statement.given, *statement.then]):
        if sign.expansion is not None and not sign.use.args and (value := _value(sign.use)) is not None:
            whole = isinstance(value, Fraction) and _is_short(value)
            equals, digits = ("=", latex(value, False)) if whole else valued(value, 4)
            values.append(f"${sign.use.latex} {equals} {digits}$")
    return [f"Here {listed(values)}."] if values else []


def cautions(statement: Statement, horizon: Expr | None) -> list[str]:
    """`horizon` is the value of beta, if gamma has one."""
    given = {to_term(part) for part in conjuncts(statement.given)}
    bounded = horizon is not None and to_term(symbols.within(symbols.r, 0, 1)) in given
    found: list[str] = []
    for comparison in walk(statement.then):
        if isinstance(comparison, sympy.Le | sympy.Lt | sympy.Ge | sympy.Gt):
            known = bounded and _is_error(comparison.lts, to_term(symbols.within(symbols.Q_0, 0, horizon)) in given)
            found += _obvious(comparison.lts, comparison.gts, _value(horizon) if known else None)
    return list(dict.fromkeys(found))


def _obvious(small: Expr, large: Expr, horizon: Real | None) -> Iterator[str]:
    low, high = _value(small), _value(large)
    if _is_chance(large) and low is not None and ends(low)[1] <= 0:
        yield "**This says nothing**: every probability is at least $0$."
    if _is_chance(small) and high is not None and ends(high)[0] >= 1:
        yield "**This says nothing**: every probability is at most $1$."
    if isinstance(horizon, Fraction) and high is not None and ends(high)[0] >= horizon:
        yield (
            f"**This is weaker than the trivial bound** ${latex(small, False)} \\le \\beta = {latex(horizon, False)}$, "
            r"which holds because values lie between $0$ and $\beta$."
        )


def _is_error(quantity: Expr, starts_within: bool) -> bool:
    """It is the distance between two value functions. An iterate counts as one if it `starts_within` their range."""
    difference = quantity.args[0] if quantity.func is operators.norm else quantity
    term = to_term(difference)
    if not difference.is_Add or term.op != "sub":
        return False
    heads = {to_term(value).op for value in _VALUES}
    reward = to_term(symbols.Q_star).args[1]
    return all(
        starts_within if side.op == "iterate" else side.op in heads and reward in side.args for side in term.args
    )
