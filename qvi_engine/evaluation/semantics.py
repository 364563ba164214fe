"""The value of a kernel term in a finite model, computed with numeric/ and none of the kernel's rules.

States and pairs are indices, a function of one is a tuple, and a law is a tuple of (probability, outcome).
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from math import prod
from operator import add, mul
from typing import Any

from numeric.exact import values as solve
from numeric.exact.generative import all_empirical_models
from numeric.exact.mdp import MDP
from numeric.exact.quantiles import outcome_count, typical_empirical_models
from numeric.exact.variances import return_second_moment
from qvi_engine.evaluation import entropy, interaction, values
from qvi_engine.evaluation.values import Enclosure, Real, Undecided
from qvi_engine.evaluation.wellformed import Frame, IllFormed, UnknownRun, check_weights
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.intervals import pi_bounds
from qvi_engine.kernel.signature import PAIR, PROP, REAL, STATE, Type, fn, law
from qvi_engine.kernel.terms import Term, _reduce, domain
from qvi_engine.statements.mdp import P, P_hat, gamma, r
from qvi_engine.statements.notation import Expr, Name, to_term
from qvi_engine.statements.statement import Certified, proves

MAX_OUTCOMES = 64  # of an empirical model, to be enumerated
MAX_BOX = 4096  # points of a uniform law
MAX_REPEATS = 400  # terms of a series, or rounds of an iteration
_REMEMBERED_TERMS = 50_000

Law = tuple[tuple[Fraction, Any], ...]
_ONE_PAIR = MDP((0,), ((Fraction(1),),), (Fraction(0),), Fraction(0))


@dataclass(frozen=True)
class Instance:
    """Values for a statement's variables. `mdp` supplies the states, the pairs, P, r and gamma; `empirical`, P_hat."""

    values: dict[Name, Any] = field(default_factory=dict)
    mdp: MDP | None = None
    empirical: MDP | None = None
    max_outcomes: int = MAX_OUTCOMES
    candidates: tuple[Fraction, ...] = ()  # what a search tries for a quantifier over the reals
    theorems: tuple[Certified, ...] = field(default=(), repr=False)  # for hypotheses that cannot be evaluated


def laws(mdp: MDP) -> tuple[Law, ...]:
    return tuple(tuple((p, y) for y, p in enumerate(row) if p) for row in mdp.rows)


@lru_cache(maxsize=_REMEMBERED_TERMS)
def _outer_indices(term: Term) -> tuple[int, ...]:
    """The enclosing binders on which a term depends."""
    if not term.loose or term.op == "bound":
        return (term.data,) if term.loose else ()
    inner = {index - (term.op == "lam") for argument in term.args for index in _outer_indices(argument)}
    return tuple(sorted(inner - {-1}))


@lru_cache(maxsize=_REMEMBERED_TERMS)
def _maximised(term: Term) -> Term | None:
    """The function F of the pair, if the term is F(argmax F)."""
    points = (node for node in subterms(term) if node.op == "argmax" and node.type == PAIR)
    return next((point.args[0] for point in points if _reduce(point.args[0], point) is term), None)


class Evaluator:
    """Results are rigorous while `exact` is true. `defined` turns false at 1/0 and the like, which count as 0."""

    def __init__(self, instance: Instance, estimate: bool = False) -> None:
        """With `estimate`, a law with too many outcomes is replaced by a few typical ones."""
        self.frame = instance.mdp or _ONE_PAIR
        self.estimate = estimate
        self.max_outcomes = instance.max_outcomes
        self.candidates = instance.candidates
        self.variables = _variables(instance, Frame(self.frame))
        self.exact = True
        self.defined = True
        self._done: dict[tuple[object, ...], tuple[Any, object]] = {}
        self.granted: dict[Term, Certified] = {}
        for offered in instance.theorems:
            with suppress(Undecided):
                if proves(offered.theorem, offered.statement) and all(map(self, offered.statement.hypotheses)):
                    self.granted |= dict.fromkeys(offered.statement.conclusions, offered)

    def everywhere(self, names: Sequence[Name]) -> Iterator[tuple[dict[Name, object], "Evaluator"]]:
        """For each value of these variables, an evaluator that differs from this one in them alone."""
        variables = [name.variable for name in names if name.variable is not None]
        for place in product(*(self.points(variable.type) for variable in variables)):
            moved = copy(self)
            moved.variables = self.variables | dict(zip(variables, place, strict=True))
            moved.granted = {}
            moved._done = {}
            yield dict(zip(names, place, strict=True)), moved

    def __call__(self, expression: Expr) -> Any:
        return self.value(to_term(expression), ())

    def value(self, term: Term, bound: tuple[Any, ...]) -> Any:
        """`bound` holds the values of the enclosing binders, innermost first."""
        if term.op == "num":
            return term.data
        if term.op == "bound":
            return bound[term.data]
        if term.op == "var":
            if term not in self.variables:
                raise IllFormed(f"the variable {term.data} has no value")
            return self.variables[term]
        key = (term, *(id(bound[index]) for index in _outer_indices(term)))
        if key not in self._done:
            self._done[key] = self._compute(term, bound), bound  # holding `bound` keeps those ids unique
        return self._done[key][0]

    def _compute(self, term: Term, bound: tuple[Any, ...]) -> Any:
        op, args = term.op, term.args
        if op == "forall" and term in self.granted:
            return True
        if op == "lam":
            if domain(term) in (STATE, PAIR):
                return tuple(self.value(args[0], (point, *bound)) for point in self.points(domain(term)))
            return lambda point: self.value(args[0], (point, *bound))
        lazily = (self.value(argument, bound) for argument in args)
        if op in ("and", "or"):
            return (all if op == "and" else any)(lazily)
        if op == "implies":
            return not next(lazily) or next(lazily)
        if op == "indicator":
            try:
                return Fraction(next(lazily))
            except UnknownRun:
                return values.ZERO_TO_ONE
        if op == "eq":
            return _equal(args[0].type, *lazily)
        if op in ("le", "lt"):
            return self.compare(term, bound, lazily)
        if op in ("forall", "total", "argmax"):
            function = next(lazily)
            return _AGGREGATES[op]({point: call(function, point) for point in self.points(domain(args[0]))})
        if op == "abs" and (size := _maximised(term)) is not None:  # a norm needs no choice between near ties
            return values.largest(list(self.value(size, bound)))
        result = OPERATIONS[op](self, *lazily)
        if term.type[0] == "law" and op != "app":  # a function's values were checked when they were made
            check_weights([p for p, _ in result])
        return result

    def points(self, kind: Type) -> Iterable[Any]:
        if kind == fn(PAIR, PROP):
            return product((False, True), repeat=self.frame.pairs)
        if kind == fn(STATE, PAIR):
            return product(range(self.frame.pairs), repeat=self.frame.states)
        if kind == REAL and self.estimate and self.candidates:
            self.exact = False
            return self.candidates
        if kind not in (STATE, PAIR):
            raise Undecided(f"the type {kind} is infinite")
        return range(self.frame.states if kind == STATE else self.frame.pairs)

    def compare(self, term: Term, bound: tuple[Any, ...], sides: Iterable[Real]) -> bool:
        small, large = sides
        return values.is_positive(large - small) if term.op == "lt" else values.is_nonnegative(large - small)

    def undefined(self) -> Fraction:
        self.defined = False
        return Fraction(0)

    def mdp(self, model: Sequence[Law], rewards: Sequence[Real] | None = None, discount: Real = Fraction(0)) -> MDP:
        paid = tuple(map(_rational, rewards or self.frame.rewards))
        if not 0 <= _rational(discount) < 1:
            raise Undecided("a discount must lie in [0, 1)")
        rows = [[Fraction(0)] * self.frame.states for _ in model]
        for row, outcomes in zip(rows, model, strict=True):
            for p, state in outcomes:
                row[state] += _rational(p)
        return MDP(self.frame.state_of, tuple(map(tuple, rows)), paid, _rational(discount))

    def once(self, compute: Callable[..., Any], *arguments: Any) -> Any:
        key = (compute, *map(id, arguments))
        if key not in self._done:
            self._done[key] = compute(self, *arguments), arguments
        return self._done[key][0]


def _variables(instance: Instance, frame: Frame) -> dict[Term | None, Any]:
    given: dict[Name, Any] = {}
    if (mdp := instance.mdp) is not None:
        given = {P: laws(mdp), r: mdp.rewards, gamma: mdp.gamma}
    if instance.empirical is not None:
        if Frame(instance.empirical).state_of != frame.state_of:
            raise IllFormed("the empirical model does not have the states and pairs of the MDP")
        given[P_hat] = laws(instance.empirical)
    variables = ((name.variable, value) for name, value in (given | instance.values).items())
    return {variable: frame.checked(value, variable.type) for variable, value in variables if variable is not None}


def _rational(value: Real) -> Fraction:
    if not isinstance(value, Fraction):
        raise Undecided("an MDP needs rational probabilities, rewards and discount")
    return value


def call(function: Any, point: Any) -> Any:
    return function[point] if isinstance(function, tuple) else function(point)


def _whole(value: Real, least: int, most: float = MAX_REPEATS) -> int:
    if not isinstance(value, Fraction) or value.denominator != 1 or not least <= value <= most:
        raise Undecided(f"{values.approximately(value)} is not a count between {least} and {most}")
    return int(value)


def _argmax(table: dict[Any, Real]) -> Any:
    best, *others = table
    for point in others:
        if values.sign(table[point] - table[best]) > 0:
            best = point
    return best


def _power(run: Evaluator, base: Real, exponent: Real) -> Real:
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return values.power(base, exponent) if exponent >= 0 or values.sign(base) else run.undefined()
    if values.sign(base) > 0:
        return values.power(base, exponent)
    if values.sign(base) < 0 and isinstance(exponent, Enclosure):
        raise Undecided("the exponent may be whole")
    return Fraction(0) if values.sign(base) == 0 and values.sign(exponent) > 0 else run.undefined()


def _equal(kind: Type, left: Any, right: Any) -> bool:
    if kind == REAL:
        return values.sign(left - right) == 0
    if kind in (STATE, PAIR, PROP):
        return bool(left == right)
    if kind == law(STATE):
        differences: dict[int, Real] = {}
        for p, outcome in (*left, *((-p, outcome) for p, outcome in right)):
            differences[outcome] = p + differences.get(outcome, 0)
        return not any(map(values.sign, differences.values()))
    if not isinstance(left, tuple) or not isinstance(right, tuple) or kind[0] != "fn":
        raise Undecided(f"values of the type {kind} cannot be compared")
    return all(_equal(kind[-1], a, b) for a, b in zip(left, right, strict=True))


def _iterates(_: Evaluator, start: Any, update: Any, count: Real) -> Any:
    table = start
    for _round in range(_whole(count, 0)):
        table = update(table)
    return table


def _mean(run: Evaluator, outcomes: Sequence[tuple[Real, Any]], f: Any) -> Real:
    terms = [(p, call(f, outcome)) for p, outcome in outcomes if p != 0]
    if not any(isinstance(p, Enclosure) for p, _ in terms):
        return sum((p * value for p, value in terms), Fraction(0))
    (_, first), *others = terms  # the weights add up to 1, which their enclosures alone would not show
    differences = ((p, value - first) for p, value in others)
    mean: Real = sum((p * difference for p, difference in differences if difference != 0), first)
    return mean


def _coin(run: Evaluator, p: Real, heads: Any, tails: Any) -> Any:
    if values.sign(p) < 0 or values.sign(1 - p) < 0:
        raise Undecided("a coin needs a probability")
    return (p, heads), (1 - p, tails)


def _sampled(run: Evaluator, model: Sequence[Law], count: Real) -> Law:
    mdp = run.mdp(model)
    samples = _whole(count, 1, float("inf"))
    if outcome_count(mdp, samples) <= run.max_outcomes:
        return tuple((weight, laws(outcome)) for weight, outcome in all_empirical_models(mdp, samples))
    if not run.estimate:
        raise Undecided("the empirical model has too many outcomes")
    run.exact = False
    return tuple((weight, laws(outcome)) for weight, outcome in typical_empirical_models(mdp, samples))


def _uniform(run: Evaluator, sizes: Sequence[Real]) -> Law:
    counts = [_whole(size, 1) for size in sizes]
    if prod(counts) > MAX_BOX:
        raise Undecided("the box has too many points")
    points = product(*(map(Fraction, range(count)) for count in counts))
    return tuple((Fraction(1, prod(counts)), point) for point in points)


def _optimal(run: Evaluator, model: Sequence[Law], rewards: Sequence[Real], discount: Real) -> Any:
    return solve.optimal_q(run.mdp(model, rewards, discount))


def _discounted(run: Evaluator, model: Sequence[Law], policy: Any, f: Sequence[Real], factor: Real) -> Any:
    mdp = run.mdp(model, discount=factor)
    lows, highs = zip(*map(values.rational_ends, f), strict=True)  # a resolvent is monotone
    low = solve.resolvent(mdp, policy, mdp.gamma, lows)
    return low if lows == highs else tuple(map(values.hull, low, solve.resolvent(mdp, policy, mdp.gamma, highs)))


def _second_moment(run: Evaluator, model: Sequence[Law], policy: Any, f: Sequence[Real], factor: Real) -> Any:
    return return_second_moment(run.mdp(model, f, factor), policy)


def _at_pair(table: Callable[..., Any]) -> Callable[..., Any]:
    return lambda run, *arguments: run.once(table, *arguments[:-1])[arguments[-1]]


_AGGREGATES: dict[str, Callable[[dict[Any, Any]], Any]] = {
    "forall": lambda table: all(table.values()),
    "total": lambda table: sum(table.values(), Fraction(0)),
    "argmax": _argmax,
}

# Each takes the evaluator, then the values of the symbol's arguments.
OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda _, a, b: a + b,
    "sub": lambda _, a, b: a - b,
    "mul": lambda _, a, b: a * b,
    "sum": lambda _, *terms: reduce(add, terms, Fraction(0)),
    "product": lambda _, *factors: reduce(mul, factors, Fraction(1)),
    "div": lambda run, a, b: a * values.inverse(b) if values.sign(b) else run.undefined(),
    "pow": _power,
    "neg": lambda _, a: -a,
    "abs": lambda _, a: abs(a),
    "max": lambda _, a, b: values.largest([a, b]),
    "min": lambda _, a, b: -values.largest([-a, -b]),
    "exp": lambda _, a: values.exp(a),
    "log": lambda run, a: values.log(a) if values.sign(a) > 0 else run.undefined(),
    "floor": lambda _, a: values.rounded_down(a),
    "ceiling": lambda _, a: -values.rounded_down(-a),
    "pi": lambda _: values.hull(*pi_bounds(values.DIGITS)),
    "integer": lambda _, a: values.sign(a - values.rounded_down(a)) == 0,
    "not": lambda _, claim: not claim,
    "app": lambda _, function, point: call(function, point),
    "series": lambda _, f, count: sum((f(Fraction(t)) for t in range(_whole(count, 0))), Fraction(0)),
    "iterate": _at_pair(_iterates),
    "mean": _mean,
    "coin": _coin,
    "sampled": _sampled,
    "uniform": _uniform,
    "state": lambda run, pair: run.frame.state_of[pair],
    "greedy": lambda run, q, state: _argmax({pair: q[pair] for pair in run.frame.actions[state]}),
    "optimal": _at_pair(_optimal),
    "discounted": _at_pair(_discounted),
    "second_moment": _at_pair(_second_moment),
    **entropy.OPERATIONS,
    **interaction.OPERATIONS,
}
