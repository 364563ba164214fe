"""A claim with its givens, and the statement that `proved` stands for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from numeric.inputs import InputError
from qvi_engine.kernel.calculus import defined
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term, exp, make, substitute, var
from qvi_engine.provers.inequalities.formulas.shapes import parts, variables
from qvi_engine.provers.inequalities.reading.parser import parse

MAX_COMPARISONS = 60
MAX_VARIABLES = 30


def joined(claims: Sequence[Term]) -> Term:
    return claims[0] if len(claims) == 1 else make("and", *claims)


@dataclass(frozen=True)
class Problem:
    claims: tuple[Term, ...]
    givens: tuple[Term, ...]
    notes: tuple[str, ...] = ()  # on how the input was read

    @cached_property
    def claim(self) -> Term:
        return joined(self.claims)

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        return variables(make("and", *self.claims, *self.givens))

    @cached_property
    def assumptions(self) -> list[Term]:
        """A given counts as true only where it is defined."""
        return list(dict.fromkeys(piece for given in self.givens for piece in (*defined(given).args, given)))

    @cached_property
    def conditions(self) -> list[Term]:
        """What the claim needs in order to be defined, for inner terms first."""
        return list(dict.fromkeys(defined(self.claim).args))

    @cached_property
    def conclusion(self) -> Term:
        return joined([*self.conditions, *self.claims])

    @cached_property
    def statement(self) -> Term:
        return joined(self.assumptions) >> self.conclusion if self.assumptions else self.conclusion

    def with_e_as_a_number(self) -> "Problem | None":
        """The other reading, where the claim has a variable e on which no given bears."""
        e = var("e")
        if e not in self.claim.free or any(e in given.free for given in self.givens):
            return None
        return Problem(tuple(substitute(claim, {e: exp(1)}) for claim in self.claims), self.givens)


def read_problem(claim: object, givens: Sequence[object]) -> Problem:
    """Each is a text or a SymPy relation."""
    names: dict[str, Term] = {}
    implied: list[Term] = []
    symbols: dict[Term, object] = {}
    symbolic: Callable[[object], Sequence[Term]]
    if not all(isinstance(piece, str) for piece in (claim, *givens)):
        from qvi_engine.provers.inequalities.reading.symbolic import Reader

        reader = Reader(names)
        symbolic, implied, symbols = reader.relations, reader.implied, reader.symbols
    try:
        claims, *groups = [parse(x, names) if isinstance(x, str) else symbolic(x) for x in (claim, *givens)]
        stated = [*implied, *(given for group in groups for given in group)]
        if len(claims) + len(stated) > MAX_COMPARISONS or len(names) > MAX_VARIABLES:
            raise InputError(f"the limits are {MAX_COMPARISONS} comparisons and {MAX_VARIABLES} variables")
        values, notes = _constants({name: x for name, x in names.items() if x not in symbols}, claims, stated)
    except KernelError as error:
        raise InputError(str(error)[:200]) from None
    notes += [f"{given} is given, because its symbol assumes it." for given in implied]
    return Problem(
        tuple(substitute(c, values) for c in claims), tuple(substitute(c, values) for c in stated), tuple(notes)
    )


def _constants(
    names: dict[str, Term], claims: Sequence[Term], givens: Sequence[Term]
) -> tuple[dict[Term, Term], list[str]]:
    """`pi`, and `e` where it is raised to a variable power, are numbers unless a given compares them with one."""
    values, notes = {}, []
    nodes = parts(make("and", *claims, *givens))
    comparisons = [node for given in givens for node in parts(given) if node.op in ("le", "lt", "eq")]
    for name, value, spelling in (("pi", make("pi"), "pi()"), ("e", exp(1), "exp(1)")):
        if (variable := names.get(name)) is None:
            continue
        ranged = any(
            variable in node.args and len(node.free) == 1 and not all(a.free for a in node.args) for node in comparisons
        )
        raised = any(node.op == "pow" and node.args[0] is variable and node.args[1].free for node in nodes)
        if not ranged and (name == "pi" or raised):
            values[variable] = value
            notes.append(
                f"{variable} is read as the number {spelling}. A given such as {variable} > 0 makes it a variable."
            )
        else:
            notes.append(f"{variable} is read as a variable. The number is {spelling}.")
    return values, notes
