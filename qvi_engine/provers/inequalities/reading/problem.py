"""A claim with its givens, and the statement that `proved` stands for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from numeric.inputs import InputError
from qvi_engine.kernel.calculus import defined
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term, exp, make, substitute, var
from qvi_engine.provers.inequalities.formulas.shapes import parts, variables
from qvi_engine.provers.inequalities.reading.latex import tokenised
from qvi_engine.provers.inequalities.reading.names import Doubt, Reading
from qvi_engine.provers.inequalities.reading.sentences import Sentence, read_sentence
from qvi_engine.provers.inequalities.reading.symbols import possible_instances, possible_twins, refuse_clashes

MAX_COMPARISONS = 60
MAX_VARIABLES = 30


def joined(claims: Sequence[Term]) -> Term:
    return claims[0] if len(claims) == 1 else make("and", *claims)


@dataclass(frozen=True)
class Problem:
    claims: tuple[Term, ...]
    givens: tuple[Term, ...]
    notes: tuple[str, ...] = ()  # on how the input was read
    doubts: tuple[Doubt, ...] = ()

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


def read_problem(claim: object, givens: Sequence[object], otherwise: Collection[Doubt] = ()) -> Problem:
    """Each is a text or a SymPy relation. The doubts in `otherwise` are read in their second way."""
    pieces = [claim, *givens]
    reading = Reading([tokenised(piece) for piece in pieces if isinstance(piece, str)], otherwise)
    refuse_clashes(reading.sources)
    sources = iter(reading.sources)
    symbolic = None
    sentences = []
    try:
        for place, piece in enumerate(pieces):
            if isinstance(piece, str):
                sentences.append(read_sentence(next(sources), reading, is_claim=place == 0))
            else:
                from qvi_engine.provers.inequalities.reading.symbolic import SympyReader

                symbolic = symbolic or SympyReader(reading.variables)
                sentences.append(Sentence([], symbolic.relations(piece)))
        implied = [] if symbolic is None else symbolic.implied
        (conditions, claims), *others = sentences
        stated = [*implied, *conditions, *(given for other in others for group in other for given in group)]
        if len(claims) + len(stated) > MAX_COMPARISONS or len(reading.variables) > MAX_VARIABLES:
            raise InputError(f"the limits are {MAX_COMPARISONS} comparisons and {MAX_VARIABLES} variables")
        if not claims:
            raise InputError("the claim compares nothing")
        values = _constants(reading, claims, stated, {} if symbolic is None else symbolic.symbols)
    except KernelError as error:
        raise InputError(str(error)[:200]) from None
    _doubt_free_variables(reading, stated)
    for given in implied:
        reading.note(f"{given} is given, because its symbol assumes it.")
    return Problem(
        tuple(substitute(piece, values) for piece in claims),
        tuple(substitute(piece, values) for piece in stated),
        tuple(reading.notes),
        tuple(reading.doubts),
    )


def _doubt_free_variables(reading: Reading, givens: Sequence[Term]) -> None:
    """Where a name may tie its variable to another, a counterexample that ignores the tie is none."""
    for first, second in possible_twins(reading.variables):
        if {first, second} != {"eps", "epsilon"}:  # for these, both readings are tried
            reading.allow_only_a_proof(f"{first} and {second} may be one variable or two. Use one, or rename one")
    given = [name for name, variable in reading.variables.items() if any(variable in known.free for known in givens)]
    for general, other in possible_instances(given, reading.variables):
        reading.allow_only_a_proof(f"what is given of {general} may hold for every index. Rename it, or {other}")
    for name in reading.variables:
        if name.endswith(("_plus", "_minus")):
            reading.allow_only_a_proof(f"{name} may be a positive or negative part. Write it with max, or rename it")


def _constants(
    reading: Reading, claims: Sequence[Term], givens: Sequence[Term], symbols: Collection[Term]
) -> dict[Term, Term]:
    """The values of `pi` and `e`. A given that compares one with a number makes it a variable."""
    values = {}
    comparisons = [node for given in givens for node in parts(given) if node.op in ("le", "lt", "eq")]
    for name, value, spelling in (("pi", make("pi"), "pi()"), ("e", exp(1), "exp(1)")):
        variable = reading.variables.get(name)
        if variable is None or variable in symbols:
            continue
        ranged = any(
            variable in node.args and len(node.free) == 1 and not all(side.free for side in node.args)
            for node in comparisons
        )
        if not ranged and (name == "pi" or _is_eulers_number(reading, make("and", *claims, *givens))):
            values[variable] = value
            reading.note(
                f"{variable} is read as the number {spelling}. A given such as {variable} > 0 makes it a variable."
            )
        else:
            reading.note(f"{variable} is read as a variable. The number is {spelling}.")
    return values


def _is_eulers_number(reading: Reading, whole: Term) -> bool:
    exponents = [node.args[1] for node in parts(whole) if node.op == "pow" and node.args[0] is var("e")]
    if any(exponent.free or exponent.op == "neg" for exponent in exponents):
        return True
    if any(source.is_latex for source in reading.sources) and not reading.variables.keys() >= set("abcd"):
        return True
    question = "e may be the number or a variable. Write exp(1) for the number, or give the variable another name"
    return reading.takes_second_way(Doubt(question, True))
