"""Formulas for the zeros of a term. They guide the search, and prove nothing."""

from fractions import Fraction

from qvi_engine.kernel.terms import Term, exp, log
from qvi_engine.provers.inequalities.formulas.ring import factors_of, ring_of
from qvi_engine.provers.inequalities.formulas.shapes import ZERO
from qvi_engine.provers.limits import remembered
from qvi_engine.provers.logic import ProofNotFound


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
