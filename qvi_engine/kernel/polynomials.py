"""The normal form of a real term: a polynomial over the rationals whose unknowns are the other subterms.

It uses only identities that hold for all values: the ring laws, 1/(ab) = (1/a)(1/b), 1/(1/a) = a, and the
linearity of means and finite sums. So x/x is not 1 here.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, reduce

from .limits import checkpoint
from .signature import REAL, KernelError
from .terms import MAX_BITS, Term, domain, fresh, lam, make, num

MAX_PRODUCTS = 500_000  # of monomials, in one multiplication
MAX_DEGREE = 2000


class Serial(int):
    """An atom's serial number. It holds the atom, which so lives as long as any polynomial in it."""

    atom: Term


Monomial = tuple[Serial, ...]  # sorted, with repeats
Polynomial = dict[Monomial, Fraction]  # no zero coefficients; never changed once built

UNIT = Fraction(1)
ONE: Polynomial = {(): UNIT}


def plus(polynomials: Iterable[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for polynomial in polynomials:
        checkpoint()
        for monomial, coefficient in polynomial.items():
            result[monomial] = result[monomial] + coefficient if monomial in result else coefficient
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def scaled(polynomial: Polynomial, factor: Fraction | int) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in polynomial.items()} if factor else {}


def negated(polynomial: Polynomial) -> Polynomial:
    return {monomial: -coefficient for monomial, coefficient in polynomial.items()}


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    if left is ONE or right is ONE:
        return right if left is ONE else left
    if len(left) * len(right) > MAX_PRODUCTS:
        raise KernelError("a polynomial is too large")
    result = plus(  # most coefficients are 1, and a product of fractions is slow
        {tuple(sorted(a + b)): d if c is UNIT else c if d is UNIT else c * d for b, d in right.items()}
        for a, c in left.items()
    )
    for monomial, coefficient in result.items():
        if len(monomial) > MAX_DEGREE or max(map(int.bit_length, coefficient.as_integer_ratio())) > MAX_BITS:
            raise KernelError("a polynomial's degree or coefficient is too large")
    return result


def power(base: Polynomial, exponent: int) -> Polynomial:
    if exponent < 2:
        return base if exponent else ONE
    half = power(base, exponent // 2)
    return times(times(half, half), base if exponent % 2 else ONE)


def whole_exponent(exponent: Term) -> int | None:
    """The exponent as an int, if it is a whole number small enough to multiply out."""
    polynomial = normal(exponent)
    value = polynomial.get((), Fraction(0))
    return int(value) if polynomial.keys() <= {()} and value.denominator == 1 and abs(value) <= MAX_DEGREE else None


def as_term(polynomial: Polynomial) -> Term:
    summands = []
    for monomial, coefficient in polynomial.items():
        factors = [serial.atom for serial in monomial]
        if coefficient != 1 or not factors:
            factors.append(num(coefficient))
        summands.append(factors[0] if len(factors) == 1 else make("product", *factors))
    return make("sum", *summands) if len(summands) > 1 else summands[0] if summands else num(0)


def _atom(atom: Term) -> Polynomial:
    serial = Serial(atom.serial)
    serial.atom = atom
    return {(serial,): UNIT}


@cache
def normal(term: Term) -> Polynomial:
    op, args = term.op, term.args
    if term.type != REAL:
        raise KernelError(f"{term} is not a number")
    if op == "num":
        return ONE if term.data == 1 else {(): term.data} if term.data else {}
    if op in ("add", "sum"):
        return plus(map(normal, args))
    if op == "sub":
        return plus([normal(args[0]), negated(normal(args[1]))])
    if op == "neg":
        return negated(normal(args[0]))
    if op in ("mul", "product"):
        return reduce(times, map(normal, args), ONE)
    if op == "div":
        return times(normal(args[0]), _inverse(args[1]))
    if op == "pow" and (exponent := whole_exponent(args[1])) is not None:
        return power(normal(args[0]) if exponent >= 0 else _inverse(args[0]), abs(exponent))
    if op in ("mean", "total"):
        return _linear(term)
    return _atom(_with_canonical_arguments(term))


@cache
def _inverse(term: Term) -> Polynomial:
    op, args = term.op, term.args
    if op in ("mul", "product"):
        return reduce(times, map(_inverse, args), ONE)
    if op == "div":
        return times(_inverse(args[0]), normal(args[1]))
    if op == "pow" and (exponent := whole_exponent(args[1])) is not None:
        return power(_inverse(args[0]) if exponent >= 0 else normal(args[0]), abs(exponent))
    polynomial = normal(term)
    if not polynomial:
        return {}
    leading = min(polynomial)
    unit = 1 / polynomial[leading]
    if len(polynomial) > 1:
        return scaled(_atom(1 / as_term(scaled(polynomial, unit))), unit)
    atoms = [serial.atom for serial in leading]
    return scaled(reduce(times, (normal(a.args[1]) if a.op == "div" else _atom(1 / a) for a in atoms), ONE), unit)


def _linear(term: Term) -> Polynomial:
    """Move sums, and the factors that do not depend on the point, out of a mean or a total."""
    *weights, function = term.args
    point = fresh(domain(function), term)
    pieces = []
    for monomial, coefficient in normal(function(point)).items():
        inside = tuple(serial for serial in monomial if point in serial.atom.free)
        piece = {tuple(serial for serial in monomial if serial not in inside): coefficient}
        if inside or term.op == "total":  # the mean of 1 is 1
            integrand = lam(point, as_term({inside: Fraction(1)}))
            piece = times(piece, _atom(make(term.op, *map(canonical, weights), integrand)))
        pieces.append(piece)
    return plus(pieces)


def _with_canonical_arguments(term: Term) -> Term:
    if term.op == "app":
        function, argument = term.args
        return _with_canonical_arguments(function)(canonical(argument))
    return make(term.op, *map(canonical, term.args)) if term.args else term


@cache
def canonical(term: Term) -> Term:
    """An equal term in which every number is in normal form."""
    if term.type == REAL:
        return as_term(normal(term))
    if term.op in ("le", "lt"):
        return make(term.op, 0, as_term(gap(term)))
    if term.op == "lam":
        point = fresh(domain(term), term)
        return lam(point, canonical(term(point)))
    return _with_canonical_arguments(term)


@cache
def gap(relation: Term) -> Polynomial:
    """The right side less the left side."""
    if relation.op not in ("le", "lt", "eq"):
        raise KernelError(f"{relation} does not compare two numbers")
    return plus([normal(relation.args[1]), negated(normal(relation.args[0]))])


def cleared(polynomial: Polynomial, denominator: Term, times_over: int = 0) -> Polynomial:
    """Multiply by a power of a non-zero denominator, at least `times_over`, that cancels the atom 1/denominator."""
    if len(terms := normal(denominator)) > 1:  # the multiple that `_inverse` picks differs between processes
        denominator = as_term(scaled(terms, 1 / terms[min(terms)]))
    atom = (1 / denominator).serial
    by_power: dict[int, Polynomial] = {}
    for monomial, coefficient in polynomial.items():
        by_power.setdefault(monomial.count(atom), {})[tuple(a for a in monomial if a != atom)] = coefficient
    highest = max([times_over, *by_power])
    return plus(times(part, power(normal(denominator), highest - degree)) for degree, part in by_power.items())


CACHED = (normal, _inverse, canonical, gap)  # emptying these caches changes no result
