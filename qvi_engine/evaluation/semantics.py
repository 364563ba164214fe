"""The value of a kernel term in a finite model, computed with numeric/ and none of the kernel's rules.

States and pairs are indices, a function of one is a tuple, and a law is a tuple of (probability, outcome).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, reduce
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
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.intervals import pi_bounds
from qvi_engine.kernel.signature import PAIR, PROP, REAL, STATE, Type, fn, law
from qvi_engine.kernel.terms import Term, _reduce, domain
from qvi_engine.statements.mdp import P, P_hat, gamma, r
from qvi_engine.statements.notation import Expr, Name, to_term

MAX_OUTCOMES = 64  # of an empirical model, to be enumerated
MAX_BOX = 4096  # points of a uniform law
MAX_REPEATS = 400  # terms of a series, or rounds of an iteration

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


def laws(mdp: MDP) -> tuple[Law, ...]:
    return tuple(tuple((p, y) for y, p in enumerate(row) if p) for row in mdp.rows)


@cache
def _outer_indices(term: Term) -> tuple[int, ...]:
    """The enclosing binders on which a term depends."""
    if not term.loose or term.op == "bound":
        return (term.data,) if term.loose else ()
    inner = {index - (term.op == "lam") for argument in term.args for index in _outer_indices(argument)}
    return tuple(sorted(inner - {-1}))


@cache
def _maximised(term: Term) -> Term | None:
    """The function F of the pair, if the term is F(argmax F)."""
    points = (node for node in subterms(term) if node.op == "argmax" and node.type == PAIR)
    return next((point.args[0] for point in points if _reduce(point.args[0], point) is term), None)


class Evaluator:
    """Results are rigorous while `exact` is true. `defined` turns false at 1/0 and the like, which count as 0."""

    def __init__(self, instance: Instance, estimate: bool = False) -> None:
        """With `estimate`, a law with too many outcomes is replaced by a few typical ones."""
        self.frame, self.estimate = instance.mdp or _ONE_PAIR, estimate
        self.max_outcomes, self.candidates = instance.max_outcomes, instance.candidates
        given: dict[Name, Any] = {}
        if (mdp := instance.mdp) is not None:
            given = {P: laws(mdp), r: mdp.rewards, gamma: mdp.gamma}
        if instance.empirical is not None:
            given[P_hat] = laws(instance.empirical)
        self.variables: dict[Term | None, Any] = {
            variable: self._checked(value, variable.type)
            for name, value in (given | instance.values).items()
            if (variable := name.variable) is not None
        }
        self.exact = self.defined = True
        self.rooms: dict[tuple[object, ...], list[tuple[Any, Any]]] = {}  # of each comparison, with its size
        self._comparisons = 0
        self._done: dict[tuple[object, ...], tuple[Any, object]] = {}

    def _checked(self, value: Any, kind: Type) -> Any:
        """The value in exact form. A float, an index out of range or a law whose mass is not 1 is refused."""
        if kind == REAL:
            if type(value) in (int, Fraction, Enclosure):
                return Fraction(value) if type(value) is int else value
        elif kind in (STATE, PAIR, PROP):
            if isinstance(value, int) and value in ((False, True) if kind == PROP else self.points(kind)):
                return value
        elif isinstance(kind, str):
            return value
        elif len(kind) == 2:
            outcomes = tuple((self._checked(p, REAL), self._checked(outcome, kind[1])) for p, outcome in value)
            if min(p for p, _ in outcomes) >= 0 and sum(p for p, _ in outcomes) == 1:
                return outcomes
        elif callable(value):
            return lambda point: self._checked(value(point), kind[2])
        elif kind[1] in (STATE, PAIR) and len(value) == len(list(self.points(kind[1]))):
            return tuple(self._checked(entry, kind[2]) for entry in value)
        raise TypeError(f"{value!r} is not an exact value of the type {kind}")

    def __call__(self, expression: Expr) -> Any:
        return self.value(to_term(expression), ())

    def value(self, term: Term, bound: tuple[Any, ...]) -> Any:
        """`bound` holds the values of the enclosing binders, innermost first."""
        if term.op == "num":
            return term.data
        if term.op in ("var", "bound"):
            return self.variables[term] if term.op == "var" else bound[term.data]
        key = (term, *(id(bound[index]) for index in _outer_indices(term)))
        if key not in self._done:
            self._done[key] = self._compute(term, bound), bound  # holding `bound` keeps those ids unique
        return self._done[key][0]

    def _compute(self, term: Term, bound: tuple[Any, ...]) -> Any:
        op, args = term.op, term.args
        if op == "lam":
            if domain(term) in (STATE, PAIR):
                return tuple(self.value(args[0], (point, *bound)) for point in self.points(domain(term)))
            return lambda point: self.value(args[0], (point, *bound))
        lazily = (self.value(argument, bound) for argument in args)
        if op in ("and", "or"):
            return (all if op == "and" else any)(lazily)
        if op == "implies":
            return not next(lazily) or next(lazily)
        if op == "eq":
            return _equal(args[0].type, *lazily)
        if op in ("le", "lt"):
            return self._compare(term, bound, lazily)
        if op in ("forall", "total", "argmax"):
            function = next(lazily)
            return _AGGREGATES[op]({point: call(function, point) for point in self.points(domain(args[0]))})
        if op == "abs" and (size := _maximised(term)) is not None:  # a norm needs no choice between near ties
            return values.largest(list(self.value(size, bound)))
        return OPERATIONS[op](self, *lazily)

    def points(self, kind: Type) -> Iterable[Any]:
        if kind == fn(PAIR, PROP):
            return product((False, True), repeat=self.frame.pairs)
        if kind == "real" and self.estimate and self.candidates:
            self.exact = False
            return self.candidates
        if kind not in (STATE, PAIR):
            raise Undecided(f"the type {kind} is infinite")
        return range(self.frame.states if kind == STATE else self.frame.pairs)

    def _compare(self, term: Term, bound: tuple[Any, ...], sides: Iterable[Any]) -> bool:
        before = self._comparisons
        small, large = sides
        room = large - small
        low = room.ends[0] if isinstance(room, Enclosure) else room
        holds = (term.op == "le" and low >= 0) or values.sign(room) >= (term.op == "lt")
        if self.estimate and low and (self._comparisons == before or not holds):  # the events say more than a chance
            place = (term, *(point for point in bound if type(point) is int))
            self.rooms.setdefault(place, []).append((room, abs(small) + abs(large)))
        self._comparisons += 1
        return holds

    def tightness(self) -> float | None:
        """The least relative room in the comparisons made: 0 at a tie, and 1 if nothing is near one.

        A comparison that was made at several outcomes is measured against its largest room, and otherwise against
        the size of its sides.
        """
        shares = []
        for found in self.rooms.values():
            scale = values.largest([abs(room) for room, _ in found]) if len(found) > 1 else found[0][1]
            shares += [float(room * values.inverse(scale)) for room, _ in found]
        return min(shares, default=None)

    def undefined(self) -> Fraction:
        self.defined = False
        return Fraction(0)

    def mdp(self, model: Sequence[Law], rewards: Sequence[Real] | None = None, discount: Real = Fraction(0)) -> MDP:
        rows = [[sum((p for p, y in row if y == x), Fraction(0)) for x in range(self.frame.states)] for row in model]
        numbers = (*(rewards or self.frame.rewards), discount)
        exact = [number for number in numbers if isinstance(number, Fraction)]
        if len(exact) < len(numbers) or not 0 <= exact[-1] < 1:
            raise Undecided("rewards and the discount must be rational, and the discount in [0, 1)")
        return MDP(self.frame.state_of, tuple(map(tuple, rows)), tuple(exact[:-1]), exact[-1])

    def once(self, compute: Callable[..., Any], *arguments: Any) -> Any:
        key = (compute, *map(id, arguments))
        if key not in self._done:
            self._done[key] = compute(self, *arguments), arguments
        return self._done[key][0]


def call(function: Any, point: Any) -> Any:
    return function[point] if isinstance(function, tuple) else function(point)


def _whole(value: Real, least: int, most: float = MAX_REPEATS) -> int:
    if not isinstance(value, Fraction) or value.denominator != 1 or not least <= value <= most:
        raise Undecided(f"{values.approximately(value)} is not a count between {least} and {most}")
    return int(value)


def _argmax(table: dict[Any, Real]) -> Any:
    return reduce(lambda best, point: point if values.sign(table[point] - table[best]) > 0 else best, table)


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


def _iterates(run: Evaluator, start: Any, update: Any, count: Real) -> Any:
    return reduce(lambda table, _: update(table), range(_whole(count, 0)), start)


def _coin(run: Evaluator, p: Real, heads: Any, tails: Any) -> Any:
    if values.sign(p) < 0 or values.sign(1 - p) < 0:
        raise Undecided("a coin needs a probability")
    return (p, heads), (1 - p, tails)


def _sampled(run: Evaluator, model: Sequence[Law], count: Real) -> Law:
    mdp, samples = run.mdp(model), _whole(count, 1, float("inf"))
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
    "indicator": lambda _, event: Fraction(event),
    "series": lambda _, f, count: sum((f(Fraction(t)) for t in range(_whole(count, 0))), Fraction(0)),
    "iterate": _at_pair(_iterates),
    "mean": lambda _, outcomes, f: sum((p * call(f, outcome) for p, outcome in outcomes if p != 0), Fraction(0)),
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
