"""Theorems, and the only functions that make them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce, wraps
from itertools import count
from typing import Any, NoReturn, ParamSpec

from .axioms import SCHEMAS
from .intervals import EVERYTHING, Interval, Intervals
from .limits import checkpoint
from .polynomials import canonical, cleared, gap, negated, normal, plus, times
from .signature import KernelError
from .terms import FALSE, Term, forall, num, proposition, substitute, term

MAX_BRANCHES = 20_000  # of one propositional step


class Theorem:
    """`conclusion` holds for all sets of states and pairs and all values of the variables that meet `hypotheses`."""

    __slots__ = ("arguments", "axioms", "conclusion", "hypotheses", "rule")
    hypotheses: frozenset[Term]
    conclusion: Term
    axioms: frozenset[str]  # the textbook facts that it rests on
    rule: str  # the last step of its proof
    arguments: tuple[Any, ...]

    def __init__(self) -> None:
        raise KernelError("only the kernel's rules make theorems")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise KernelError("theorems cannot be changed")

    def __bool__(self) -> NoReturn:
        raise KernelError("a theorem has no truth value")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} |- {self.conclusion}".strip()


Arguments = ParamSpec("Arguments")
Sequent = tuple[frozenset[Term], Term]
RULES: dict[str, Callable[..., Theorem]] = {}


def premises(arguments: tuple[Any, ...]) -> Iterator[Theorem]:
    """The theorems among a rule's arguments, which may only be theorems, terms, ints, names and tuples of those."""
    for argument in arguments:
        if type(argument) is Theorem:
            yield argument
        elif type(argument) is tuple:
            yield from premises(argument)
        elif type(argument) not in (int, str) and (type(argument) is not Term or argument.loose):
            raise KernelError(f"a rule cannot take a {type(argument).__name__} that is not a whole term")


def _rule(check: Callable[Arguments, Term | Sequent]) -> Callable[Arguments, Theorem]:
    """A check that returns only a conclusion keeps the hypotheses of all its premises."""

    @wraps(check)
    def infer(*arguments: Arguments.args, **named: Arguments.kwargs) -> Theorem:
        if named:
            raise KernelError("rules take their arguments by position")
        used = list(premises(arguments))
        result = check(*arguments, **named)
        if not isinstance(result, tuple):
            result = frozenset().union(*(premise.hypotheses for premise in used)), result
        axioms = frozenset[str]().union(*(premise.axioms for premise in used))
        if check.__name__ == "axiom":
            axioms |= {SCHEMAS[str(arguments[0])].fact}
        theorem = object.__new__(Theorem)
        values = (arguments, axioms, proposition(result[1]), result[0], check.__name__)
        for name, value in zip(Theorem.__slots__, values, strict=True):
            object.__setattr__(theorem, name, value)
        return theorem

    RULES[check.__name__] = infer
    return infer


@_rule
def axiom(name: str, *terms: Term) -> Term:
    """An instance of one of the schemas in axioms/."""
    if name not in SCHEMAS:
        raise KernelError(f"unknown axiom {name!r}")
    return SCHEMAS[name].instance(*map(term, terms))


@_rule
def assume(claim: Term) -> Sequent:
    return frozenset([claim]), claim


@_rule
def discharge(claim: Term, theorem: Theorem) -> Sequent:
    """From `claim |- p`, `|- claim => p`."""
    return theorem.hypotheses - {claim}, claim >> theorem.conclusion


@_rule
def generalise(variable: Term, theorem: Theorem) -> Term:
    if any(variable in hypothesis.free for hypothesis in theorem.hypotheses):
        raise KernelError(f"{variable} is not arbitrary: a hypothesis mentions it")
    return forall(variable, theorem.conclusion)


@_rule
def specialise(theorem: Theorem, value: Term) -> Term:
    if theorem.conclusion.op != "forall":
        raise KernelError(f"{theorem.conclusion} is not universal")
    return theorem.conclusion.args[0](value)


@_rule
def instantiate(theorem: Theorem, values: tuple[tuple[Term, Term], ...]) -> Sequent:
    """Replace variables by terms, in the hypotheses too."""
    mapping = dict(values)
    return frozenset(substitute(h, mapping) for h in theorem.hypotheses), substitute(theorem.conclusion, mapping)


@_rule
def restate(goal: Term, theorem: Theorem) -> Term:
    """The same proposition up to the normal form of the numbers in it."""
    if canonical(term(goal)) is not canonical(theorem.conclusion):
        raise KernelError(f"{goal} is not a form of {theorem.conclusion}")
    return goal


@_rule
def logic(goal: Term, *facts: Theorem) -> Term:
    """A propositional consequence, checked by a tableau. `a < b` counts as `not b <= a`."""
    branches = count()
    Signed = tuple[Term, bool]

    def impossible(pending: list[Signed], known: dict[Term, bool], choices: list[list[Signed]]) -> bool:
        checkpoint()
        if next(branches) > MAX_BRANCHES:
            raise KernelError("a propositional step is too large")
        while pending:
            claim, holds = pending.pop()
            if claim.op in ("not", "lt"):
                pending.append((claim.args[0] if claim.op == "not" else claim.args[1] <= claim.args[0], not holds))
            elif claim in known:
                if known[claim] != holds:
                    return True
            else:
                known[claim] = holds
                if claim.op in ("and", "or", "implies"):
                    parts = [(p, holds != (claim.op == "implies" and i == 0)) for i, p in enumerate(claim.args)]
                    if holds == (claim.op == "and"):
                        pending += parts
                    else:
                        choices = [*choices, parts]
        remaining = [
            [(claim, holds) for claim, holds in choice if claim not in known]
            for choice in choices
            if all(known.get(claim) != holds for claim, holds in choice)
        ]
        if not remaining:
            return False
        first, *others = sorted(remaining, key=len)
        return all(impossible([option], dict(known), others) for option in first)

    if not impossible([(proposition(goal), False), *((fact.conclusion, True) for fact in facts)], {}, []):
        raise KernelError(f"{goal} does not follow by propositional logic")
    return goal


@_rule
def combine(goal: Term, parts: tuple[tuple[Term, tuple[Theorem, ...]], ...], nonzero: tuple[Theorem, ...]) -> Term:
    """The goal's gap is a sum of parts, each a weight times a product of the gaps of known relations.

    A weight is a non-negative number, or any term if the product has an equation in it. The goal may be false,
    which counts as 0 < 0. Denominators d are cleared, in order, for the theorems `not d == 0` in `nonzero`.
    """
    relation = num(0) < 0 if goal is FALSE else goal
    summands, positive = [negated(gap(relation))], False
    for weight, facts in parts:
        kinds = {fact.conclusion.op for fact in facts}
        if "eq" not in kinds:
            if relation.op == "eq" or weight.op != "num" or weight.data < 0:
                raise KernelError("an inequality needs a non-negative number as its weight, and gives no equation")
            positive = positive or (weight.data > 0 and kinds <= {"lt"})
        summands.append(reduce(times, (gap(fact.conclusion) for fact in facts), normal(weight)))
    remainder = plus(summands)
    for fact in nonzero:
        equation = fact.conclusion.args[0] if fact.conclusion.op == "not" else FALSE
        if equation.op != "eq" or equation.args[1] is not num(0):
            raise KernelError(f"{fact.conclusion} does not say that a denominator is not 0")
        remainder = cleared(remainder, equation.args[0])
    if remainder or (relation.op == "lt" and not positive):
        raise KernelError(f"the parts do not add up to {goal}")
    return goal


@_rule
def enclose(goal: Term, digits: int, *bounds: Theorem) -> Term:
    """An inequality by interval arithmetic, from bounds `number <= term` and `term <= number` on its subterms."""
    if any(claim.op not in ("le", "lt") for claim in (goal, *(bound.conclusion for bound in bounds))):
        raise KernelError("interval arithmetic relates inequalities only")
    intervals = Intervals(digits)
    known: dict[Term, Interval] = {}
    for bound in bounds:
        small, large = bound.conclusion.args
        if small.op == "num":
            low, high = known.get(large, EVERYTHING)
            known[large] = max(low, intervals.number(small.data)[0]), high
        elif large.op == "num":
            low, high = known.get(small, EVERYTHING)
            known[small] = low, min(high, intervals.number(large.data)[1])
        else:
            raise KernelError(f"{bound.conclusion} does not compare a term with a number")
    least = intervals.enclose(goal.args[1] - goal.args[0], known)[0]
    if least < 0 or (least == 0 and goal.op == "lt"):
        raise KernelError(f"interval arithmetic does not show {goal}")
    return goal
