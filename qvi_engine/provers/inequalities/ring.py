"""Terms as rational functions of their atoms, for factoring and solving. Nothing here is a proof."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import lcm, prod
from operator import add, mul

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.polynomials import normal, whole_exponent
from qvi_engine.kernel.terms import Term, exp, log, make, num
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import ProofNotFound

MAX_ORDER = 24  # of a root that is treated algebraically
MAX_MONOMIALS = 1500
MAX_FACTORED_DEGREE = 60

ZERO, ONE = num(0), num(1)
Factors = tuple[tuple[Term, int], ...]
Quotient = tuple[fmpq_mpoly, fmpq_mpoly]


@remembered
def rank(node: Term) -> tuple[int, str]:
    """An order on terms that is the same in every process."""
    return node.depth, repr(node)


@remembered
def variables(node: Term) -> tuple[Term, ...]:
    return tuple(sorted(node.free, key=rank))


@remembered
def parts(node: Term) -> tuple[Term, ...]:
    """Each distinct subterm, inner ones first."""
    return tuple(subterms(node))


def constant(node: Term) -> Fraction | None:
    """The value of a term that is plainly a rational number."""
    if node.free:
        return None
    polynomial = normal(node)
    return polynomial.get((), Fraction(0)) if polynomial.keys() <= {()} else None


def root_exponent(node: Term) -> Fraction | None:
    value = constant(node.args[1]) if node.op == "pow" else None
    return value if value is not None and 1 < value.denominator <= MAX_ORDER else None


def is_atom(node: Term) -> bool:
    if node.op == "pow":
        return bool(node.args[1].free) or whole_exponent(node.args[1]) is None
    return node.op not in ("num", "add", "sum", "sub", "neg", "mul", "product", "div")


@remembered
def atoms(node: Term) -> tuple[Term, ...]:
    """The largest subterms that are not built by + - * / and whole powers."""
    return (node,) if is_atom(node) else tuple({atom: None for part in node.args for atom in atoms(part)})


@remembered
def denominators(node: Term) -> tuple[Term, ...]:
    """What is divided by, outside the atoms."""
    if is_atom(node):
        return ()
    found = [inner for part in node.args for inner in denominators(part)]
    if node.op == "div" or (node.op == "pow" and (constant(node.args[1]) or 0) < 0):
        found.append(node.args[node.op == "div"])
    return tuple(dict.fromkeys(found))


def replaced(root: Term, changes: dict[Term, Term], descend: Callable[[Term], bool] = lambda _: True) -> Term:
    """Replace subterms of a binder-free term, all at once."""
    done = dict(changes)

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = make(node.op, *map(visit, node.args)) if node.args and descend(node) else node
        return done[node]

    return visit(root)


def total(summands: Sequence[Term]) -> Term:
    if len(summands) > 24:  # keep the term shallow
        return total(summands[: len(summands) // 2]) + total(summands[len(summands) // 2 :])
    return reduce(Term.__add__, summands) if summands else ZERO


def multiplied(coefficient: Fraction | int, factors: Iterable[tuple[Term, int]]) -> Term:
    powers = [factor if count == 1 else factor**count for factor, count in factors]
    return reduce(mul, [num(coefficient)] * (coefficient != 1 or not powers) + powers)


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class Ring:
    """The polynomials in a term's atoms. All roots of one base are powers of one generator."""

    def __init__(self, term: Term) -> None:
        self.orders: dict[Term, int] = {}  # by base
        self.roots: list[Term] = []
        plain, pending = [], list(atoms(term))
        for atom in pending:
            if (exponent := root_exponent(atom)) is None:
                plain.append(atom)
                continue
            self.roots.append(atom)
            self.orders[atom.args[0]] = lcm(self.orders.get(atom.args[0], 1), exponent.denominator)
            pending += [inner for inner in atoms(atom.args[0]) if inner not in pending]
        self.generators = sorted([*plain, *map(self.root, self.orders)], key=rank)
        self.space = fmpq_mpoly_ctx.get(("g", max(1, len(self.generators))), "lex")
        self.symbols = dict(zip(self.generators, self.space.gens(), strict=False))
        self._one = self.space.constant(1)
        self._quotients: dict[Term, Quotient] = {}

    def root(self, base: Term) -> Term:
        return base ** Fraction(1, self.orders[base])

    def order(self, generator: Term) -> int:
        """The power of a generator that is its base; 1 if it is no root."""
        return 1 if root_exponent(generator) is None else self.orders[generator.args[0]]

    def quotient(self, node: Term) -> Quotient:
        """A numerator and a denominator without a common factor."""
        if node not in self._quotients:
            top, bottom = self._quotient(node)
            if bottom.is_zero() or len(top) + len(bottom) > MAX_MONOMIALS:
                raise ProofNotFound("a quotient is undefined or too large")
            if not bottom.is_one():
                common = top.gcd(bottom) * bottom.leading_coefficient()
                top, bottom = top / common, bottom / common
            self._quotients[node] = top, bottom
        return self._quotients[node]

    def _quotient(self, node: Term) -> Quotient:
        op, args = node.op, node.args
        if op == "num":
            return self.space.constant(fmpq(*node.data.as_integer_ratio())), self._one
        if (exponent := root_exponent(node)) is not None:
            return self._power((self.symbols[self.root(args[0])], self._one), int(exponent * self.orders[args[0]]))
        if is_atom(node):
            return self.symbols[node], self._one
        if op == "pow":
            return self._power(self.quotient(args[0]), whole_exponent(args[1]) or 0)
        values = [self.quotient(argument) for argument in args]
        if op in ("sub", "neg", "div"):
            values[-1] = values[-1][::-1] if op == "div" else (-values[-1][0], values[-1][1])
        if op in ("mul", "product", "div"):
            return prod((a for a, _ in values), start=self._one), prod((b for _, b in values), start=self._one)
        top, bottom = self._one * 0, self._one
        for a, b in values:
            top, bottom = (top + a, b) if b == bottom else (top * b + a * bottom, bottom * b)
        return top, bottom

    def _power(self, base: Quotient, exponent: int) -> Quotient:
        top, bottom = self._one, self._one
        for _ in range(abs(exponent)):
            top, bottom = top * base[exponent < 0], bottom * base[exponent >= 0]
            if len(top) + len(bottom) > MAX_MONOMIALS:
                raise ProofNotFound("a power is too large to multiply out")
        return top, bottom

    def coefficients(self, polynomial: fmpq_mpoly, generator: Term) -> dict[int, fmpq_mpoly]:
        """The non-zero coefficients of the generator's powers."""
        place = self.generators.index(generator)
        groups: dict[int, dict[tuple[int, ...], fmpq]] = {}
        for powers, coefficient in polynomial.terms():
            groups.setdefault(int(powers[place]), {})[*powers[:place], 0, *powers[place + 1 :]] = coefficient
        return {degree: self.space.from_dict(groups[degree]) for degree in sorted(groups)}

    def occurring(self, polynomial: fmpq_mpoly) -> list[Term]:
        return [
            generator for generator, degree in zip(self.generators, polynomial.degrees(), strict=False) if degree > 0
        ]

    def monomials(self, polynomial: fmpq_mpoly) -> Iterator[tuple[Fraction, Factors]]:
        for powers, coefficient in polynomial.terms():
            yield _fraction(coefficient), tuple((g, int(k)) for g, k in zip(self.generators, powers, strict=False) if k)

    def lowest(self, generator: Term, count: int) -> tuple[Term, int]:
        if (order := self.order(generator)) > 1 and count % order:
            return generator.args[0] ** Fraction(count, order), 1
        return generator, count

    def term(self, polynomial: fmpq_mpoly) -> Term:
        sides: tuple[list[Term], list[Term]] = [], []
        for coefficient, factors in self.monomials(polynomial):
            sides[coefficient < 0].append(multiplied(abs(coefficient), (self.lowest(*factor) for factor in factors)))
        added, taken = sides
        if len(taken) > 24:
            taken = [total(taken)]
        start = total(added) if added or not taken else -taken.pop(0)
        return reduce(Term.__sub__, taken, start)

    def reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """Replace whole powers of roots by their bases."""
        for generator in reversed(self.generators):
            if (order := self.order(generator)) > 1 and not polynomial.is_zero():
                symbol, base = self.symbols[generator], self.quotient(generator.args[0])[0]
                pieces = self.coefficients(polynomial, generator).items()
                polynomial = reduce(add, (c * base ** (k // order) * symbol ** (k % order) for k, c in pieces))
        return polynomial

    def _without_roots(self, polynomial: fmpq_mpoly) -> tuple[fmpq_mpoly, dict[Term, int]]:
        """Take out the roots that divide a reduced polynomial, as sqrt(x) divides x + sqrt(x)."""
        taken: dict[Term, int] = {}
        for generator in reversed(self.generators):
            while (order := self.order(generator)) > 1 and generator.free and generator in self.occurring(polynomial):
                symbol, base = self.symbols[generator], self.quotient(generator.args[0])[0]
                free = self.coefficients(polynomial, generator).get(0, self._one * 0)
                quotient, remainder = divmod(free, base)
                if not remainder.is_zero():
                    break
                polynomial = (polynomial - free) / symbol + quotient * symbol ** (order - 1)
                taken[generator] = taken.get(generator, 0) + 1
        return polynomial, taken

    def factored(self, node: Term) -> tuple[Fraction, list[tuple[fmpq_mpoly, int]]]:
        """A number times powers of irreducible polynomials. The bases of the roots must be polynomials."""
        top, bottom = self.quotient(node)
        top, taken = self._without_roots(self.reduced(top))
        if top.is_zero():
            return Fraction(0), []
        (above, upper), (below, lower) = factors_of(top), factors_of(bottom)
        counts: dict[str, tuple[fmpq_mpoly, int]] = {}

        def include(factor: fmpq_mpoly, count: int) -> None:
            counts[str(factor)] = factor, counts.get(str(factor), (factor, 0))[1] + count

        for factor, count in (*upper, *((f, -k) for f, k in lower), *((self.symbols[g], k) for g, k in taken.items())):
            include(factor, count)
        coefficient = above / below
        for generator in reversed(self.generators):
            order, count = self.order(generator), counts.get(str(self.symbols[generator]), (None, 0))[1]
            if order > 1 and (whole := int(count / order)):
                include(self.symbols[generator], -whole * order)
                unit, pieces = factors_of(self.quotient(generator.args[0])[0])
                coefficient *= unit**whole
                for factor, times in pieces:
                    include(factor, times * whole)
        return coefficient, [(factor, count) for factor, count in counts.values() if count]


def factors_of(polynomial: fmpq_mpoly) -> tuple[Fraction, list[tuple[fmpq_mpoly, int]]]:
    affordable = polynomial.total_degree() <= MAX_FACTORED_DEGREE
    unit, factors = polynomial.factor() if affordable else polynomial.factor_squarefree()
    return _fraction(unit), [(factor, int(count)) for factor, count in factors]


ring_of = remembered(Ring)


@remembered
def expanded(term: Term) -> Term:
    """A polynomial, multiplied out."""
    return ring_of(term).term(ring_of(term).quotient(term)[0])


@remembered
def factorisation(term: Term) -> tuple[Fraction, Factors]:
    ring = ring_of(term)
    coefficient, factors = ring.factored(term)
    return coefficient, tuple(sorted(((ring.term(f), k) for f, k in factors), key=lambda factor: rank(factor[0])))


def tidied(node: Term) -> Term:
    """A formula without variables, with its rational parts worked out."""
    if (value := constant(node)) is not None:
        return num(value)
    node = make(node.op, *map(tidied, node.args))
    return (
        node
        if is_atom(node) or any(map(atoms, denominators(node))) or any((root_exponent(a) or 0) < 0 for a in atoms(node))
        else expanded(node)
    )


@remembered
def coefficients(polynomial: Term, generator: Term) -> dict[int, Term]:
    ring = ring_of(polynomial)
    return {k: ring.term(c) for k, c in ring.coefficients(ring.quotient(polynomial)[0], generator).items()}


@remembered
def generators(polynomial: Term) -> list[Term]:
    ring = ring_of(polynomial)
    return ring.occurring(ring.quotient(polynomial)[0])


def is_polynomial_in(node: Term, generator: Term) -> bool:
    """Whether the generator occurs, but in no other atom."""
    return generator in atoms(node) and all(atom is generator or generator not in parts(atom) for atom in atoms(node))


@remembered
def solutions(node: Term, unknown: Term) -> tuple[Term, ...]:
    """Formulas for the values of a variable at which a term is 0. Some may be missing, and some spurious."""
    if node is unknown:
        return (ZERO,)
    ring = ring_of(node)
    try:
        top = ring.quotient(node)[0]
    except ProofNotFound:
        return ()
    if unknown in ring.orders:  # write the unknown as a power of its root
        power = ring.symbols[ring.root(unknown)] ** ring.orders[unknown]
        top = top.compose(*(power if generator is unknown else symbol for generator, symbol in ring.symbols.items()))
    found: list[Term] = []
    for factor, _ in factors_of(top)[1]:
        involved = [generator for generator in ring.occurring(factor) if unknown in generator.free]
        if len(involved) == 1:
            by_degree = {k: ring.term(c) for k, c in ring.coefficients(factor, involved[0]).items()}
            found += [answer for value in _zeros(by_degree) for answer in _undone(involved[0], value, unknown)]
    return tuple(dict.fromkeys(found))


def _zeros(by_degree: dict[int, Term]) -> list[Term]:
    degree = max(by_degree)
    if len(by_degree) == 1:
        return [ZERO]
    if len(by_degree) == 2:
        ratio = -by_degree[0] / by_degree[degree]
        if degree == 1:
            return [ratio]
        size = Fraction(1, degree)
        return [ratio**size, -((-ratio if degree % 2 else ratio) ** size)]
    if degree != 2:
        return []
    c, b, a = by_degree.values()
    spread = (b**2 - 4 * a * c) ** Fraction(1, 2)
    return [(spread - b) / (2 * a), -(spread + b) / (2 * a)]


def _undone(atom: Term, value: Term, unknown: Term) -> list[Term]:
    """The values of the unknown that give an atom this value."""
    if atom is unknown:
        return [value]
    op, args = atom.op, atom.args
    if op in ("exp", "log"):
        equations = [args[0] - (log if op == "exp" else exp)(value)]
    elif op == "pow" and unknown not in args[1].free:
        equations = [args[0] - value ** (1 / args[1])]
    elif op == "pow" and unknown not in args[0].free:
        equations = [args[1] - log(value) / log(args[0])]
    elif op == "abs":
        equations = [args[0] - value, args[0] + value]
    else:
        equations = [argument - value for argument in args if op in ("max", "min") and unknown in argument.free]
    return [answer for equation in equations for answer in solutions(equation, unknown)]


@remembered
def monomials(polynomial: Term) -> list[tuple[Fraction, Factors]]:
    ring = ring_of(polynomial)
    return [(c, tuple(ring.lowest(*f) for f in factors)) for c, factors in ring.monomials(ring.quotient(polynomial)[0])]


def summands(node: Term, sign: int = 1) -> list[tuple[int, Term]]:
    """The terms of a sum as it is written, each with its sign."""
    if node.op in ("add", "sum"):
        return [piece for argument in node.args for piece in summands(argument, sign)]
    if node.op in ("sub", "neg"):
        return [*(summands(node.args[0], sign) if node.op == "sub" else ()), *summands(node.args[-1], -sign)]
    return [] if node is ZERO else [(sign, node)]


@remembered
def binary(node: Term) -> Term:
    """The term without `sum` and `product`, whose order differs between processes."""
    args = [binary(argument) for argument in node.args]
    if node.op == "sum":
        return total(sorted((argument for argument in args if argument is not ZERO), key=rank))
    if node.op == "product":
        return multiplied(1, Counter(argument for argument in sorted(args, key=rank) if argument is not ONE).items())
    return make(node.op, *args) if args else node
