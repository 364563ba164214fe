"""Terms evaluated in ball arithmetic, which neither overflows nor hides cancellation. It only guides the search."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from threading import RLock

from flint import arb, ctx

from qvi_engine.kernel.terms import Term
from qvi_engine.provers.limits import remembered

PRECISION = 256  # bits

_HALF = arb(0.5)
_precision_lock = RLock()


def ball(value: Fraction) -> arb:
    return arb(value.numerator) / value.denominator


def middle(value: arb) -> Fraction:
    """The centre of a ball. Raises OverflowError if it is not finite, or too long to write down."""
    if not value.is_finite():
        raise OverflowError("not a finite number")
    mantissa, exponent = map(int, value.mid().man_exp())
    if abs(exponent) > 20_000:
        raise OverflowError("too many digits")
    return mantissa * Fraction(2) ** exponent


def _power(base: arb, exponent: arb) -> arb:
    if exponent.contains(0) and not exponent.is_zero() and base.contains(0) and abs(base) < 1:
        return arb(0.5, 0.5)  # 0**0 is 1, and any other power of 0 is 0
    if base > 0 or base < 0 or base.is_zero() or not base.is_finite():
        return base.sqrt() if exponent == _HALF else base**exponent
    if exponent > 0:  # the base may be 0
        return arb(0, (base.abs_upper() ** exponent).abs_upper())
    return arb(1) if exponent.is_zero() else arb.nan()


_OPERATIONS: dict[str, Callable[..., arb]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "abs": operator.abs,
    "pow": _power,
    "exp": arb.exp,
    "log": arb.log,
    "max": arb.max,
    "min": arb.min,
    "floor": arb.floor,
    "ceiling": arb.ceil,
    "pi": arb.pi,
    "sum": lambda *values: reduce(operator.add, values, arb(0)),
    "product": lambda *values: reduce(operator.mul, values, arb(1)),
}
ARITHMETIC = frozenset(_OPERATIONS) | {"num"}


@remembered
def _constant(node: Term, precision: int) -> arb:
    if node.op == "num":
        return ball(node.data)
    return _OPERATIONS[node.op](*(_constant(argument, precision) for argument in node.args))


class Valuation(dict[Term, arb]):
    """The values of variables. Looking up any other real term evaluates it; an undefined one is not finite."""

    def __missing__(self, node: Term) -> arb:
        args = node.args
        if not node.free:
            value = _constant(node, ctx.prec)
        elif len(args) == 2:
            value = _OPERATIONS[node.op](self[args[0]], self[args[1]])
        elif args:
            value = _OPERATIONS[node.op](*[self[argument] for argument in args])
        else:
            value = self.unassigned(node)
        self[node] = value
        return value

    def unassigned(self, variable: Term) -> arb:
        raise KeyError(variable)

    def allows(self, claim: Term) -> bool:
        """Whether a claim may hold here. A strict inequality must hold visibly; a tie gets the benefit of the doubt."""
        op, args = claim.op, claim.args
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.allows, args))
        if op == "not":
            return not self.allows(args[0])
        if op == "implies":
            return not self.allows(args[0]) or self.allows(args[1])
        if op == "integer":
            return bool(self[args[0]].contains_integer())
        gap = self[args[1]] - self[args[0]]
        if op == "lt":
            return bool(gap > 0)
        return bool(gap.is_finite() and not gap < 0 and (op == "le" or not gap > 0))


@contextmanager
def own_precision(bits: int = PRECISION) -> Iterator[None]:
    """FLINT has one precision for the whole process, so threads take turns, and each puts back what it found."""
    with _precision_lock, ctx.workprec(bits):
        yield
