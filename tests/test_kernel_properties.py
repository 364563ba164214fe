"""The kernel against independent evaluation, on random terms whose variables have the names that `fresh` picks."""

import re
from fractions import Fraction
from functools import partial
from itertools import product

import mpmath
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from numeric.exact.mdp import MDP
from qvi_engine.evaluation.semantics import Evaluator, Instance
from qvi_engine.kernel import rules
from qvi_engine.kernel.axioms import SCHEMAS
from qvi_engine.kernel.calculus import defined, derivative, regular
from qvi_engine.kernel.intervals import Intervals
from qvi_engine.kernel.polynomials import canonical
from qvi_engine.kernel.printing import show
from qvi_engine.kernel.signature import (
    ALGORITHM,
    MODEL,
    PAIR,
    POLICY,
    PROP,
    REAL,
    RUN,
    STATE,
    TABLE,
    KernelError,
    fn,
    law,
)
from qvi_engine.kernel.terms import FALSE, TRUE, eq, lam, make, num, substitute, var
from qvi_engine.provers.inequalities.formulas.shapes import binary as binary_form

SET, VALUES, CURVE = fn(PAIR, PROP), fn(STATE, REAL), fn(REAL, REAL)
X, Y = var("_0"), var("_1")
HERE, THERE = var("_0", STATE), var("_1", STATE)
V, ROWS = var("V", VALUES), var("rows", fn(STATE, law(STATE)))

NUMBERS = [Fraction(text) for text in ("0", "1", "-1", "2", "-2", "3", "1/2", "-1/2", "1/3", "7/3")]
PLACES = list(product([Fraction(0), Fraction(1), Fraction(-2), Fraction(3, 7)], repeat=2))
FRAME = MDP.of([0, 1], [[1, 0], [0, 1]], [0, 0], 0)
TOLERANCE = mpmath.mpf(10) ** -45

# Each example is a batch of terms, since one small term seldom meets an edge case.
randoms = st.randoms(use_true_random=True)
BATCH = 12


def tree(random, depth, leaves, builders):
    if depth == 0 or random.random() < 0.15:
        return random.choice(leaves)
    return random.choice(builders)(random, lambda: tree(random, depth - 1, leaves, builders))


def unary(*symbols):
    return [lambda _, part, symbol=symbol: make(symbol, part()) for symbol in symbols]


def binary(*symbols):
    return [lambda _, part, symbol=symbol: make(symbol, part(), part()) for symbol in symbols]


def variadic(*symbols):
    return [lambda r, part, symbol=symbol: make(symbol, *(part() for _ in range(r.randrange(4)))) for symbol in symbols]


LEAVES = [*map(num, NUMBERS), *[X, Y] * 5]
FIELD = [
    *binary("add", "sub", "mul", "div", "div"),
    *unary("neg"),
    *variadic("sum", "product"),
    lambda r, part: part() ** r.randint(-2, 2),
]
SMOOTH = [*FIELD, *unary("exp", "log"), *binary("pow"), lambda r, part: part() ** r.choice(NUMBERS)]
CORNERS = [*unary("abs", "floor", "ceiling"), *binary("max", "min")]
BINDERS = [
    lambda r, part: make("total", lam(r.choice([HERE, THERE]), part())),
    lambda r, part: make("mean", ROWS(r.choice([HERE, THERE])), lam(r.choice([HERE, THERE]), part())),
    lambda r, part: make("series", lam(r.choice([X, Y]), part()), 2),
    lambda r, part: make("indicator", make(r.choice(["le", "lt", "eq"]), part(), part())),
]


def with_binders(random, depth=4):
    return tree(random, depth, [*LEAVES, *[V(HERE), V(THERE)] * 6], [*FIELD, *CORNERS[:2], *BINDERS * 3])


def exactly(term, place):
    evaluator = Evaluator(Instance(mdp=FRAME))
    rows = tuple(((p, 0), (1 - p, 1)) for p in (Fraction(1, 3), Fraction(4, 5)))
    evaluator.variables |= {X: place[0], Y: place[1], HERE: 0, THERE: 1, V: (Fraction(5), Fraction(-1, 2)), ROWS: rows}
    return evaluator(term)


class Unclear(Exception):
    """Rounding could decide the value."""


def real(value):
    return mpmath.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def sign(value):
    if not isinstance(value, Fraction) and abs(value) < 1e-25:
        raise Unclear
    return (value > 0) - (value < 0)


def rounded_down(value):
    whole = value // 1 if isinstance(value, Fraction) else int(mpmath.floor(value))
    for neighbour in (whole, whole + 1):
        sign(value - neighbour)
    return Fraction(whole)


def numerically(term, place, undefined=None):
    """A fraction while the value is rational, then an mpmath number. `undefined` collects 1/0 and the like."""
    if term.op in ("num", "var"):
        return term.data if term.op == "num" else place[term is Y]
    args = [numerically(argument, place, undefined) for argument in term.args]
    if any(abs(argument) > 10**8 for argument in args) or (term.op in ("exp", "pow") and abs(args[-1]) > 50):
        raise Unclear
    whole = term.op == "pow" and rounded_down(args[1]) == args[1]
    if (
        (term.op == "div" and not sign(args[1]))
        or (term.op == "log" and sign(args[0]) <= 0)
        or (term.op == "pow" and ((sign(args[0]) < 0 and not whole) or (sign(args[0]) == 0 and args[1] < 0)))
    ):
        if undefined is not None:
            undefined.append(term)
        return Fraction(0)
    if whole:
        return args[0] ** int(args[1])
    if not all(isinstance(argument, Fraction) for argument in args):
        args = list(map(real, args))
    return MEANINGS[term.op](*args)


MEANINGS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "sum": lambda *terms: sum(terms[1:], terms[0]) if terms else Fraction(0),
    "product": lambda *factors: factors[0] * MEANINGS["product"](*factors[1:]) if factors else Fraction(1),
    "pow": lambda a, b: real(a) ** real(b) if a else Fraction(0),
    "exp": lambda a: mpmath.exp(real(a)),
    "log": lambda a: mpmath.log(real(a)),
    "abs": abs,
    "max": max,
    "min": min,
    "floor": rounded_down,
    "ceiling": lambda a: -rounded_down(-a),
}


def holds(claim, place):
    if claim.op in ("and", "or"):
        return (all if claim.op == "and" else any)(holds(part, place) for part in claim.args)
    if claim.op == "not":
        return not holds(claim.args[0], place)
    if claim.op == "integer":
        return rounded_down(value := numerically(claim.args[0], place)) == value
    room = sign(numerically(claim.args[1] - claim.args[0], place))
    return {"le": room >= 0, "lt": room > 0, "eq": room == 0}[claim.op]


def compare(random, builders, places, check):
    """Run `check(term, place)` on a batch of terms, wherever mpmath is clear about the values."""
    decided = 0
    with mpmath.workdps(90):
        for term in (tree(random, random.randint(1, 3), LEAVES, builders) for _ in range(BATCH)):
            for place in places:
                try:
                    check(term, place)
                except Unclear:
                    continue
                decided += 1
    assume(decided)


@given(randoms)
def test_the_normal_form_has_the_same_value(random):
    for term in (with_binders(random) for _ in range(BATCH)):
        for place in random.sample(PLACES, 2):
            assert exactly(canonical(term), place) == exactly(term, place), (term, place)


@given(randoms)
def test_substitution_and_application_capture_nothing(random):
    for _ in range(BATCH):
        term, value, place = with_binders(random, 3), with_binders(random, 2), random.choice(PLACES)
        expected = exactly(term, (exactly(value, place), place[1]))
        assert exactly(substitute(term, {X: value}), place) == expected, (term, value)
        assert exactly(lam(X, lam(Y, term))(value, Y), place) == expected, (term, value)


@given(randoms)
def test_a_function_applies_under_a_binder(random):
    unknown, point = var("g", CURVE), var("y", STATE)
    for function in (lam(X, with_binders(random, 3)) for _ in range(BATCH)):
        assert substitute(lam(point, unknown(V(point))), {unknown: function}) is lam(point, function(V(point)))


@given(randoms, st.sampled_from([1, 2, 3, 25]))
def test_an_enclosure_holds_the_value(random, digits):
    intervals = Intervals(digits)

    def check(term, place):
        known = {}
        for variable, centre in zip((X, Y), place, strict=True):
            below, above = (random.choice([0, 0, 0, abs(centre), Fraction(1, 9), 3]) for _ in range(2))
            known[variable] = intervals.number(centre - below)[0], intervals.number(centre + above)[1]
        if random.random() < 0.1:
            del known[X]
        value = real(numerically(term, place))
        low, high = (mpmath.mpf(str(end).replace("Infinity", "inf")) for end in intervals.enclose(term, known))
        assert low <= value + abs(value) * TOLERANCE + TOLERANCE, (term, place, known)
        assert high >= value - abs(value) * TOLERANCE - TOLERANCE, (term, place, known)

    compare(random, [*SMOOTH, *CORNERS], PLACES, check)


@given(randoms)
def test_defined_says_whether_a_convention_is_used(random):
    def check(term, place):
        undefined = []
        numerically(term, place, undefined)
        assert holds(defined(term), place) == (not undefined), (term, place)

    compare(random, [*SMOOTH, *CORNERS], PLACES, check)


@given(randoms)
def test_a_regular_term_has_its_derivative(random):
    step = Fraction(1, 10**20)

    def check(term, place):
        if holds(regular(binary_form(term), X, differentiable=True), place):
            slope = real(numerically(derivative(term, X), place))
            for side in (step, -step):
                rise = real(numerically(term, (place[0] + side, place[1]))) - real(numerically(term, place))
                assert abs(rise / real(side) - slope) <= 1e-6 * (1 + abs(slope)), (term, place)

    compare(random, SMOOTH, random.sample(PLACES, 6), check)


@given(randoms)
def test_the_tableau_agrees_with_truth_tables(random):
    p, q = var("p", PROP), var("q", PROP)
    atoms = [p, q, X <= Y]
    draw = partial(
        tree, random, 3, [*atoms, Y < X, TRUE, FALSE], [*unary("not"), *binary("implies"), *variadic("and", "or")]
    )

    def true(claim, row):
        if claim in row or claim.op == "lt":
            return row[claim] if claim in row else not row[X <= Y]
        parts = [true(part, row) for part in claim.args]
        if claim.op in ("not", "implies"):
            return not parts[0] or any(parts[1:])
        return (all if claim.op == "and" else any)(parts)

    rows = [dict(zip(atoms, values, strict=True)) for values in product((False, True), repeat=3)]
    for goal, fact in ((draw(), draw()) for _ in range(BATCH)):
        follows = all(true(goal, row) for row in rows if true(fact, row))
        assert accepted(rules.logic, goal, rules.assume(fact)) == follows, (fact, goal)


def accepted(rule, *arguments):
    try:
        rule(*arguments)
    except KernelError:
        return False
    return True


@given(randoms)
def test_a_combination_holds_where_its_facts_do(random):
    """Each goal is the sum of its parts, so only the signs and the strictness can refuse it."""
    relations = ["le", "lt", "eq"]
    for _ in range(BATCH):
        facts = [make(random.choice(relations), 0, variable) for variable in (X, Y)]
        weights = [*map(num, (0, 1, 1, 2, -1)), Y]
        parts = [
            (random.choice(weights), random.sample(facts, random.randrange(3))) for _ in range(random.randrange(3))
        ]
        summed = make("sum", *(make("product", weight, *(fact.args[1] for fact in used)) for weight, used in parts))
        goal = make(random.choice(relations), 0, summed)
        if accepted(rules.combine, goal, tuple((w, tuple(map(rules.assume, used))) for w, used in parts), ()):
            assert all(holds(goal, place) for place in PLACES if holds(make("and", *facts), place)), (facts, goal)


@given(randoms)
def test_only_a_non_zero_denominator_cancels(random):
    for _ in range(BATCH):
        top, bottom, other = (tree(random, 2, LEAVES, FIELD) for _ in range(3))
        goal, nonzero = eq(top / bottom * bottom, top), ~eq(random.choice([bottom, 2 * bottom, other]), 0)
        if accepted(rules.combine, goal, (), (rules.assume(nonzero),)):
            assert all(exactly(nonzero >> goal, place) for place in PLACES), (nonzero, goal)


@given(randoms)
def test_printed_arithmetic_reads_back_as_the_same_number(random):
    place = Fraction(13, 11), Fraction(-17, 19)
    for term in (tree(random, 3, LEAVES, FIELD) for _ in range(BATCH)):
        text = re.sub(r"\b\d+", r"Fraction(\g<0>)", show(term))
        try:
            value = eval(text, {"Fraction": Fraction, "_0": place[0], "_1": place[1]})
        except ZeroDivisionError:
            continue
        assert value == exactly(term, place), term


# The types of the arguments of each schema that takes any terms of those types.
ARGUMENTS = {
    **dict.fromkeys(("reflexive", "square", "absolute", "floor", "ceiling"), (REAL,)),
    **dict.fromkeys(("exp_tangent", "exp_log", "wallis"), (REAL,)),
    **dict.fromkeys(("trichotomy", "maximum", "minimum", "exp_sum", "power"), (REAL, REAL)),
    **dict.fromkeys(("integer_ring", "integer_gap"), (REAL, REAL)),
    **dict.fromkeys(("largest", "summand", "single_term"), (TABLE, PAIR)),
    **dict.fromkeys(("independent_draws", "sample_moments", "higher_sample_moments"), (MODEL, REAL, PAIR, VALUES)),
    **dict.fromkeys(("extremal_is_best", "extremal_is_near"), (law(STATE), VALUES, VALUES, REAL)),
    "congruence": (CURVE, REAL, REAL),
    "induction": (fn(REAL, PROP), REAL),
    "series": (CURVE, REAL),
    "binomial_series": (REAL, REAL, REAL),
    "cardinality": (PAIR,),
    "indicator": (PROP,),
    "mean_monotone": (law(STATE), VALUES, VALUES),
    "mean_of_total": (law(STATE), fn(STATE, VALUES)),
    "coin": (REAL, STATE, STATE, VALUES),
    "hoeffding_lemma": (law(STATE), VALUES, REAL, REAL),
    "bernstein": (MODEL, REAL, PAIR, VALUES, REAL, REAL),
    "tosses": (MODEL, REAL, PAIR, REAL, STATE, STATE),
    "chernoff_kl": (MODEL, REAL, PAIR, VALUES, REAL),
    "independent_rows": (MODEL, REAL, PAIR, fn(MODEL, REAL), fn(MODEL, fn(law(STATE), REAL))),
    "exchange_sums": (fn(PAIR, TABLE),),
    "toggle_sum": (fn(SET, fn(SET, REAL)), PAIR),
    "visit_count": (RUN, PAIR),
    "change_of_measure": (ALGORITHM, MODEL, MODEL, fn(PAIR, VALUES), fn(RUN, REAL)),
    "transition_count": (RUN, PAIR),
    "likelihood_ratio": (ALGORITHM, MODEL, MODEL, fn(PAIR, VALUES), fn(RUN, REAL)),
    "wald": (ALGORITHM, MODEL, PAIR, VALUES),
    "almost_surely": (law(STATE), fn(STATE, PROP), VALUES),
    "uniform_range": (TABLE,),
    "uniform_marginal": (TABLE, PAIR, REAL),
    "uniform_shift": (TABLE, PAIR, fn(TABLE, REAL)),
    "greedy": (TABLE, STATE, PAIR),
    "iterate": (TABLE, fn(TABLE, TABLE), REAL, PAIR),
    "bellman": (MODEL, TABLE, REAL, PAIR),
    "first_step": (MODEL, POLICY, TABLE, REAL, PAIR),
}
READ_THEIR_ARGUMENTS = {"root", "whole_number", "nondecreasing", "increasing"}


def test_every_schema_is_listed():
    assert ARGUMENTS.keys() | READ_THEIR_ARGUMENTS == SCHEMAS.keys()


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_schema_captures_no_variable(name):
    """An instance at terms that mention `_0` or `_1` is the instance at plain variables, with those terms put in."""
    plain = [var(f"v{place}", kind) for place, kind in enumerate(ARGUMENTS[name])]
    general = rules.axiom(name, *plain).conclusion
    for old, bait, kind in product(plain, ("_0", "_1"), (REAL, STATE, PAIR, SET, MODEL, RUN, TABLE)):
        new = var("h", fn(kind, old.type))(var(bait, kind))
        instance = rules.axiom(name, *(new if argument is old else argument for argument in plain)).conclusion
        assert instance is substitute(general, {old: new}), (old, new)


@pytest.mark.parametrize("name", ["nondecreasing", "increasing"])
def test_the_mean_value_theorem_captures_no_variable(name):
    t, plain = var("t"), [var(letter) for letter in "abc"]
    arguments = [lam(t, plain[2] * t**2), *plain[:2]]
    for old in plain:
        instance = rules.axiom(name, *(substitute(argument, {old: X}) for argument in arguments)).conclusion
        assert instance is substitute(rules.axiom(name, *arguments).conclusion, {old: X})
