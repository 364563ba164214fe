"""A search strategy from a statement alone: each variable is drawn by its type, within what the hypotheses allow."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import ceil, floor
from typing import Any

from hypothesis import strategies as st

from numeric import strategies as some
from numeric.exact.mdp import MDP
from qvi_engine.evaluation.refutation import NotConfirmed
from qvi_engine.evaluation.semantics import Evaluator, Instance, laws
from qvi_engine.evaluation.values import Undecided, rational_ends
from qvi_engine.kernel.calculus import subterms
from qvi_engine.kernel.polynomials import as_term, gap, normal
from qvi_engine.kernel.signature import MODEL, PAIR, POLICY, PROP, REAL, STATE, Type, fn, law
from qvi_engine.kernel.terms import Term, domain, make
from qvi_engine.statements.mdp import P, P_hat, gamma, r, x, z
from qvi_engine.statements.notation import POINTS, Name, to_term
from qvi_engine.statements.statement import Statement
from qvi_engine.tactics.reading_back import variables_in

_SCALAR_TYPES = (REAL, PROP)
_NUMERICAL_TYPES = (REAL, fn(PAIR, REAL), fn(STATE, REAL))
_SHARES = st.sampled_from([Fraction(hundredths, 100) for hundredths in (50, 90, 99, 10, 1)]) | some.open_unit()
_MODELS = some.deterministic_mdps() | some.mdps(max_states=3, max_actions=2)
_CANDIDATES = tuple(Fraction(tenths, 10) for tenths in (-100, -10, 0, 1, 5, 10, 20, 30, 100))  # for a quantifier


@dataclass(frozen=True)
class _Bound:
    """A hypothesis, solved for one variable."""

    value: Term
    above: bool  # the variable is at most the value
    below: bool
    strict: bool


def inferred(statement: Statement) -> st.SearchStrategy[Instance]:
    """Raises NotConfirmed if the statement has a variable that cannot be drawn, such as an algorithm."""
    names = [name for name in variables_in([*statement.given, *statement.then]) if name.variable in statement.term.free]
    for name in names:
        if not _drawable(_type_of(name)):
            raise NotConfirmed(f"no values can be inferred for {name}; give the claim a search of its own")
    conditions = [part for hypothesis in statement.hypotheses for part in _conjuncts(hypothesis)]
    conditions = [part for claim in conditions for part in _without_norm(claim)]
    plan = _plan([name for name in names if _type_of(name) in _NUMERICAL_TYPES], conditions)
    has_model = any(node.type not in _SCALAR_TYPES for node in subterms(statement.term))

    models = _MODELS if has_model else st.just(MDP.of([0], [[1]], [0], 0))

    @st.composite
    def instances(draw: st.DrawFn) -> Instance:
        mdp = draw(models)
        values: dict[Name, Any] = {}
        instance = Instance(values, mdp if has_model else None, candidates=_CANDIDATES)
        for name in names:
            if name.variable is P_hat.variable:
                instance = replace(instance, empirical=draw(_other_model(mdp)))
            elif _type_of(name) == MODEL and name.variable is not P.variable:
                values[name] = laws(draw(_other_model(mdp)))
            elif name.variable is not P.variable and name not in plan:
                values[name] = draw(_by_type(_type_of(name), mdp))
        for name, bounds in plan.items():
            whole = any(claim.op == "integer" and claim.args[0] is to_term(name) for claim in conditions)
            entries = [draw(_number(at_point, bounds, whole)) for at_point in _at_each_point(name, instance)]
            values[name] = entries[0] if _type_of(name) == REAL else tuple(entries)
        return _with_own_numbers(instance)

    return instances()


def _type_of(name: Name) -> Type:
    return name.binding(name)[0].type


def _drawable(kind: Type) -> bool:
    if isinstance(kind, str):
        return kind in (REAL, PROP, PAIR, STATE)
    return kind == law(STATE) or (kind[0] == "fn" and kind[1] in (PAIR, STATE) and _drawable(kind[-1]))


def _by_type(kind: Type, mdp: MDP) -> st.SearchStrategy[Any]:
    sizes: dict[Type, int] = {PAIR: mdp.pairs, STATE: mdp.states}
    if kind == POLICY:
        return some.policies(mdp) | st.tuples(*[_by_type(PAIR, mdp)] * mdp.states)
    if kind == law(STATE):
        return some.distributions(mdp.states).map(lambda row: tuple((p, y) for y, p in enumerate(row) if p))
    if kind in sizes:
        return st.integers(0, sizes[kind] - 1)
    if kind in _SCALAR_TYPES:
        return st.booleans() if kind == PROP else _between(None, None)
    return st.tuples(*[_by_type(kind[-1], mdp)] * sizes[kind[1]])


@st.composite
def _other_model(draw: st.DrawFn, mdp: MDP) -> MDP:
    """Each row moves the same share of its mass, which is often small, to some other law."""
    share = draw(st.sampled_from([Fraction(1, size) for size in (100, 10, 1000, 2, 1)]))
    common = draw(some.distributions(mdp.states))
    targets = (draw(st.just(common) | some.distributions(mdp.states)) for _ in mdp.rows)
    rows = tuple(
        tuple((1 - share) * own + share * other for own, other in zip(row, target, strict=True))
        for row, target in zip(mdp.rows, targets, strict=True)
    )
    return replace(mdp, rows=rows)


def _without_norm(claim: Term) -> list[Term]:
    """A bound on a norm or an absolute value, as bounds on both sides."""
    if claim.op not in ("le", "lt") or claim.args[0].op != "abs":
        return [claim]
    size, bound = claim.args
    for node in subterms(size):
        if node.op == "argmax" and node.type == PAIR and not node.loose and node.args[0](node) is size:
            size = node.args[0](POINTS[PAIR])
            break
    (value,) = size.args
    return [make(claim.op, value, bound), make(claim.op, -bound, value)]


def _conjuncts(claim: Term) -> Iterator[Term]:
    """At the current pair and state."""
    if claim.op == "forall" and domain(claim.args[0]) in (PAIR, STATE):
        yield from _conjuncts(claim.args[0](POINTS[domain(claim.args[0])]))
    elif claim.op == "and":
        for part in claim.args:
            yield from _conjuncts(part)
    else:
        yield claim


def _solved_for(name: Name, claim: Term) -> _Bound | None:
    """The bound that a relation puts on a variable, if it is linear in it."""
    if claim.op not in ("le", "lt", "eq") or claim.args[0].type != REAL:
        return None
    (monomial,) = normal(to_term(name))
    rest = dict(gap(claim))
    slope = rest.pop(monomial, 0)
    if not slope or name.variable in as_term(rest).free:
        return None
    equation = claim.op == "eq"
    return _Bound(as_term(rest) / -slope, equation or slope < 0, equation or slope > 0, claim.op == "lt")


def _plan(names: list[Name], conditions: list[Term]) -> dict[Name, list[_Bound]]:
    """The order in which to draw the numbers. Last comes one for which the conditions can be solved, if possible
    a function, so that a tolerance is drawn before the error that it bounds."""
    remaining = list(names)
    relations = [claim for claim in conditions if claim.op != "integer"]
    backwards = {}
    while remaining:
        solved = {
            name: [_solved_for(name, claim) for claim in relations if name.variable in claim.free] for name in remaining
        }
        last = min(reversed(remaining), key=lambda name: (solved[name].count(None), _type_of(name) == REAL))
        backwards[last] = [bound for bound in solved[last] if bound is not None]
        remaining.remove(last)
        relations = [claim for claim in relations if last.variable not in claim.free]
    return dict(reversed(backwards.items()))


def _at_each_point(name: Name, instance: Instance) -> list[list[Instance]]:
    """For each entry of the variable, the instance at every pair and state that bears on that entry."""
    pairs, states = (instance.mdp.pairs, instance.mdp.states) if instance.mdp else (1, 1)
    groups: dict[int, list[Instance]] = {}
    for pair, state in product(range(pairs), range(states)):
        entry = {REAL: 0, fn(PAIR, REAL): pair, fn(STATE, REAL): state}[_type_of(name)]
        groups.setdefault(entry, []).append(replace(instance, values={**instance.values, z: pair, x: state}))
    return list(groups.values())


def _number(points: list[Instance], bounds: list[_Bound], whole: bool) -> st.SearchStrategy[Fraction]:
    lows, highs = [], []
    for bound in bounds:
        varies = not bound.value.free.isdisjoint((POINTS[PAIR], POINTS[STATE]))
        for point in points if varies else points[:1]:
            with suppress(Undecided):
                low, high = rational_ends(Evaluator(point)(bound.value))
                if bound.below:
                    lows.append(Fraction(floor(high) + 1 if bound.strict else ceil(high)) if whole else high)
                if bound.above:
                    highs.append(Fraction(ceil(low) - 1 if bound.strict else floor(low)) if whole else low)
    least, most = max(lows, default=None), min(highs, default=None)
    if whole:
        return (
            _between(least, most, sizes=st.integers(0, 1) | st.integers(0, 8) | some.sample_sizes())
            .map(floor)
            .map(Fraction)
        )
    strict = any(bound.strict for bound in bounds)
    ends = [end for end in (least, most) if end is not None]
    inside = _between(least, most)
    if strict or not ends:
        return inside
    is_tolerance = len(ends) == 1 and any(bound.value.free for bound in bounds)  # it says most where it is tight
    tight = st.sampled_from([True, True, True, False] if is_tolerance else [False, True])
    return tight.flatmap(lambda at_an_end: st.sampled_from(ends) if at_an_end else inside)


def _between(
    least: Fraction | None, most: Fraction | None, sizes: st.SearchStrategy[Any] | None = None
) -> st.SearchStrategy[Fraction]:
    """Numbers at every scale, and near each end."""
    if least is not None and most is not None:
        return _SHARES.map(lambda share: least + (most - least) * share)
    if sizes is None:
        sizes = _SHARES.map(lambda share: share / (1 - share))
    if least is not None:
        return sizes.map(lambda size: least + size)
    if most is not None:
        return sizes.map(lambda size: most - size)
    return st.builds(lambda sign, size: Fraction(sign * size), st.sampled_from([1, 1, 1, -1, 0]), sizes)


def _with_own_numbers(instance: Instance) -> Instance:
    """The rewards and the discount that were drawn go into the MDP, so that a counterexample shows them."""
    if instance.mdp is None:
        return instance
    values = dict(instance.values)
    changes = {"rewards": values.pop(r, instance.mdp.rewards)}
    if 0 <= values.get(gamma, -1) < 1:
        changes["gamma"] = values.pop(gamma)
    empirical = instance.empirical and replace(instance.empirical, **changes)
    return replace(instance, values=values, mdp=replace(instance.mdp, **changes), empirical=empirical)
