"""Terms as Coq text."""

import re
from collections.abc import Iterable
from fractions import Fraction
from operator import add, mul

from qvi_audit.coq.translation.syntax import balanced, bare, binders, coq_type, operation, safe_name
from qvi_engine.kernel.polynomials import Monomial, Polynomial
from qvi_engine.kernel.printing import type_name
from qvi_engine.kernel.signature import MODEL, PAIR, REAL, RUN, STATE
from qvi_engine.kernel.terms import Term, domain, fresh, lam, make, num
from qvi_engine.provers.limits import remembered

_POINT_LETTERS = {REAL: "s", STATE: "y", PAIR: "z", MODEL: "M", RUN: "h"}


@remembered
def _has_lists(term: Term) -> bool:
    return term.op in ("sum", "product") or any(map(_has_lists, term.args))


@remembered
def paired(term: Term) -> Term:
    """An equal term, with the same normal form, whose sums and products have two operands as Coq's do.

    The kernel sorts the operands of `sum` and `product`, so substitution does not commute with this.
    """
    if not _has_lists(term):
        return term
    if term.op == "lam":
        point = fresh(domain(term), term)
        return lam(point, paired(term(point)))
    operands = list(map(paired, term.args))
    if term.op in ("sum", "product"):
        join, neutral = (add, num(0)) if term.op == "sum" else (mul, num(1))
        return balanced(join, operands if len(operands) > 1 else [*operands, neutral])
    return operands[0](operands[1]) if term.op == "app" else make(term.op, *operands)


def monomial_term(monomial: Monomial, coefficient: Fraction = Fraction(1)) -> Term:
    factors = [paired(serial.atom) for serial in monomial]
    if coefficient != 1 or not factors:
        factors.append(num(coefficient))
    return balanced(mul, factors)


def polynomial_term(polynomial: Polynomial) -> Term:
    return balanced(add, [monomial_term(*summand) for summand in polynomial.items()] or [num(0)])


def free_variables(*terms: Term) -> list[Term]:
    """In the order of their names."""
    variables = frozenset[Term]().union(*(term.free for term in terms))
    return sorted(variables, key=lambda variable: (variable.data, type_name(variable.type)))


class TermWriter:
    """Writes paired terms in full. The variable gamma is v_gamma, which is no name of the library."""

    def __init__(self) -> None:
        self._texts: dict[Term, str] = {}
        self._taken: set[str] = set()

    def __call__(self, term: Term) -> str:
        if term not in self._texts:
            self._texts[term] = self._variable(term) if term.op == "var" else self._compound(term)
        return self._texts[term]

    def _variable(self, variable: Term) -> str:
        if numbered := re.fullmatch(r"_([0-9]+)", variable.data):  # as `fresh` names a bound variable
            name = safe_name(_POINT_LETTERS.get(variable.type, "u") + numbered[1], self._taken)
        else:
            name = safe_name(f"v_{variable.data}", self._taken)
        self._taken.add(name)
        return name

    def _compound(self, term: Term) -> str:
        if term.op == "lam":
            point = fresh(domain(term), term)
            return self.function(point, self(term(point)))
        if term.op == "forall":
            point = fresh(domain(term.args[0]), term)
            return f"(forall {self._typed(point)}, {bare(self(term.args[0](point)))})"
        return operation(term, list(map(self, term.args)))

    def _typed(self, variable: Term) -> str:
        return f"{self(variable)} : {bare(coq_type(variable.type))}"

    def function(self, variable: Term, body: str) -> str:
        return f"(fun {self._typed(variable)} => {bare(body)})"

    def binders(self, variables: Iterable[Term], scope: str) -> list[str]:
        return binders(((self(variable), variable.type) for variable in variables), scope)
