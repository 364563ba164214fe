"""Taking terms apart and putting them together, as they are written."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import mul

from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.polynomials import normal, whole_exponent
from qvi_engine.kernel.terms import Term, make, num
from qvi_engine.provers.limits import remembered

PIECEWISE = ("abs", "max", "min")
MAX_ORDER = 24  # of a root that is treated algebraically

ZERO, ONE = num(0), num(1)

Factors = tuple[tuple[Term, int], ...]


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
        found.append(node.args[1] if node.op == "div" else node.args[0])
    return tuple(dict.fromkeys(found))


def is_polynomial_in(node: Term, generator: Term) -> bool:
    """Whether the generator occurs, but in no other atom."""
    return generator in atoms(node) and all(atom is generator or generator not in parts(atom) for atom in atoms(node))


def summands(node: Term, sign: int = 1) -> list[tuple[int, Term]]:
    """The terms of a sum as it is written, each with its sign."""
    if node.op in ("add", "sum"):
        return [piece for argument in node.args for piece in summands(argument, sign)]
    if node.op in ("sub", "neg"):
        return [*(summands(node.args[0], sign) if node.op == "sub" else ()), *summands(node.args[-1], -sign)]
    return [] if node is ZERO else [(sign, node)]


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
    return reduce(mul, powers if powers and coefficient == 1 else [num(coefficient), *powers])


@remembered
def binary(node: Term) -> Term:
    """The term without `sum` and `product`, whose order differs between processes."""
    args = [binary(argument) for argument in node.args]
    if node.op == "sum":
        return total(sorted((argument for argument in args if argument is not ZERO), key=rank))
    if node.op == "product":
        return multiplied(1, Counter(argument for argument in sorted(args, key=rank) if argument is not ONE).items())
    return make(node.op, *args) if args else node


def in_order(first: Term, second: Term, side: int) -> tuple[Term, Term]:
    """As they are if `side` is 1, and swapped if it is -1."""
    return (first, second) if side > 0 else (second, first)
