"""Coq accepts the translation of every schema and every rule, on cases chosen to be awkward and on random ones."""

import inspect
import shutil
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pytest

from qvi_audit import export_coq, prove
from qvi_audit.coq.building import AXIOMS
from qvi_audit.coq.library import declarations
from qvi_engine.kernel import certificates, rules
from qvi_engine.kernel.axioms import SCHEMAS
from qvi_engine.kernel.intervals import Intervals
from qvi_engine.kernel.polynomials import canonical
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
from qvi_engine.kernel.terms import FALSE, TRUE, eq, exp, forall, lam, log, make, num, sqrt, var

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="Coq is not installed")

a, b, c, t = map(var, "abct")
p, q = var("p", PROP), var("q", PROP)
y, z, f = var("y", STATE), var("z", PAIR), var("f", fn(STATE, REAL))
row = var("row", law(STATE))
RANDOM_TERMS = 40
BINARY = ["add", "sub", "mul", "div", "max", "min"]
UNARY = ["neg", "abs", "exp", "log", "floor", "ceiling"]
TENTH = Fraction(1, 10)

SUBSET = fn(PAIR, PROP)
POINTS = [STATE, PAIR, SUBSET]
FUNCTIONS = [fn(kind, REAL) for kind in (*POINTS, REAL, RUN, MODEL, TABLE)]
TYPES = [
    *(REAL, PROP, STATE, PAIR, RUN, MODEL, SUBSET, law(STATE)),
    *FUNCTIONS,
    *(fn(kind, PROP) for kind in (REAL, STATE, MODEL, TABLE)),
    *(fn(kind, function) for kind in (*POINTS, MODEL) for function in FUNCTIONS[:3]),
    fn(TABLE, TABLE),
    fn(MODEL, fn(law(STATE), REAL)),
]
USUAL_TYPES = {  # of parameters with these names; this only shortens the search
    **{name: [REAL] for name in ("n", "k", "p", "c", "rho", "gamma", "low", "high", "width", "level")},
    **{name: [REAL, PROP, *POINTS, MODEL, law(STATE)] for name in ("a", "b", "i", "x")},
    **{name: [MODEL] for name in ("model", "other")},
    "law": [law(kind) for kind in (STATE, MODEL, TABLE, RUN)],
    "policy": [POLICY],
    "z": [PAIR],
    "algorithm": [ALGORITHM],
}
INSPECTED = {  # these schemas look into an argument, so no instance at variables stands for the others
    "root": [(a, num(Fraction(2, 3))), (a, num(4))],
    "whole_number": [(num(-7),), (num(0),)],
    "nondecreasing": [(lam(t, exp(t) * t), a, b)],
    "increasing": [(lam(t, sqrt(t)), a, b)],
}


def instances(name):
    """The schema at variables, for each way to give them types from the list above."""
    if name in INSPECTED:
        return [rules.axiom(name, *arguments) for arguments in INSPECTED[name]]
    parameters = inspect.signature(SCHEMAS[name].instance).parameters
    choices = [[var(one, kind) for kind in USUAL_TYPES.get(one, TYPES)] for one in parameters]
    found = []
    for arguments in product(*choices):
        with suppress(KernelError):
            found.append(rules.axiom(name, *arguments))
    return found


def schemas():
    found = {name: instances(name) for name in SCHEMAS}
    assert [name for name in SCHEMAS if not found[name]] == [], "add the types of these schemas' arguments above"
    return [theorem for theorems in found.values() for theorem in theorems]


def restated(term):
    """That a term equals its normal form."""
    return rules.restate(eq(term, canonical(term)), rules.axiom("reflexive", term))


def normal_forms():
    def mean(value):
        return make("mean", row, lam(y, value))

    awkward = [
        *(a / 0, a / (b - b), 1 / (1 / a), 1 / (a * b / c), 1 / (2 * a + 0), 1 / (2 * a + 4 * b) - 1 / (b + a / 2)),
        *(a**0, num(0) ** 0, (a + b) ** -2, 1 / a**-3, a ** (b - b + 2), 1 / (a + 1) ** (1 + c - c), a**2001),
        *(make("sum"), make("product"), 1 / make("sum", (a + 1) * (b + 1)), make("product", c, a + b, b)),
        *(mean(0), mean(a), mean(2 * f(y) * a + 1), mean(1 / (2 * f(y) + a)), mean(mean(f(y) - a) * f(y))),
        *(make("total", lam(z, a + 2)), make("total", lam(y, 0)), f(make("argmax", lam(y, f(y) + 0)))),
        make("indicator", forall(y, (f(y) + a < 2 * a) | ~eq(a + a, b))),
        make("indicator", make("argmax", lam(var("u", SUBSET), a + a))(z)),
        num(Fraction(10**100 + 1, 3)) * (a + 1),
    ]
    random = Random(1)
    drawn = [random_term(random, [a, b, mean(f(y) * a + 1)], 4) for _ in range(RANDOM_TERMS)]
    return [restated(term) for term in (*awkward, *drawn)]


def random_term(random, leaves, depth):
    if depth == 0 or random.random() < 0.15:
        return random.choice([*leaves, num(Fraction(random.randint(-3, 6), random.choice([1, 2, 10])))])
    left, right = (random_term(random, leaves, depth - 1) for _ in range(2))
    op = random.choice([*BINARY, *UNARY, "pow"])
    if op == "pow":
        return left ** random.choice([num(2), num(3), num(-1), num(Fraction(1, 2)), num(Fraction(2, 3)), leaves[0]])
    return make(op, left, right) if op in BINARY else make(op, left)


def enclosures():
    """Each bound is the kernel's own, so that Coq has no room to be looser."""
    ranges = {a: (7 * TENTH, 2), b: (-1, 3 * TENTH), c: (0, None)}
    bounds = [rules.assume(low <= name) for name, (low, _) in ranges.items()]
    bounds += [rules.assume(name <= high) for name, (_, high) in ranges.items() if high is not None]
    intervals = Intervals(12)
    known = {name: intervals.enclose(make("max", low, name), {}) for name, (low, _) in ranges.items()}
    known |= {name: (known[name][0], intervals.number(Fraction(ranges[name][1]))[1]) for name in (a, b)}
    awkward = [a**3, b**3, b**2, 1 / c, -1 / (c + 1), c * b * 0, sqrt(c), c**a, log(b), log(a / 2), make("pi") * a]
    awkward += [exp(-c), exp(b * 0), make("floor", 10 * a), make("ceiling", b), (1 - a / 10**6) ** 10**6]
    random = Random(2)
    theorems = [rules.enclose(exp(-(10**9) * a) <= TENTH**100, 12, *bounds)]
    theorems += [rules.enclose(log(c + 1) * 2 > 1, 12, rules.assume(log(c + 1) > 6 * TENTH))]
    for term in (*awkward, *(random_term(random, [a, b, c], 3) for _ in range(RANDOM_TERMS))):
        low, high = intervals.enclose(term, known)
        goals = [Fraction(low) <= term] if low.is_finite() else []
        goals += [term <= Fraction(high)] if high.is_finite() else []
        theorems += [rules.enclose(goal, 12, *bounds) for goal in goals]
    return theorems


def derivatives():
    functions = [
        *(num(3), t, -t - c, t / c, c / t, t**0, t**-2, (t + 1) ** (c - c + 3), t ** (t - t), log(exp(t) + c) * t),
        *(sqrt(1 - t**2), t ** Fraction(3, 2), t ** Fraction(-1, 2), t**c, 2**t, t**t, t**2001),
        t * make("sum", c, a, make("floor", b)),
    ]
    return [rules.axiom("nondecreasing", lam(t, function), make("sum", b, a), c) for function in functions]


def connectives():
    holes = range(3)
    seats = [[var(f"seat_{pigeon}_{hole}", PROP) for hole in holes] for pigeon in range(4)]
    crowded = [make("or", *choices) for choices in seats]
    crowded += [~(first[h] & second[h]) for place, first in enumerate(seats) for second in seats[:place] for h in holes]
    unused_state = rules.specialise(rules.generalise(y, rules.axiom("reflexive", f(y))), make("state", z))
    return [
        *(rules.logic(goal) for goal in (TRUE, ~FALSE, make("and", p | ~p), ((p >> q) >> p) >> p, (a < b) | (b <= a))),
        rules.logic(FALSE, *map(rules.assume, crowded)),
        rules.logic(p, rules.assume(make("or", FALSE, make("or", ~~p)))),
        rules.logic(eq(a, a), rules.logic(TRUE, unused_state), rules.axiom("reflexive", a)),
        rules.instantiate(rules.assume(make("sum", a, b) < c), ((a, exp(c)), (c, a))),
        rules.combine(eq(a * (1 / a), 1), (), (rules.assume(~eq(a, 0)),)),
        rules.combine(eq((a * a - 1) / (a * a - 1), 1), (), (rules.assume(~eq((a + 1) * (2 * a - 2), 0)),)),
    ]


def from_the_prover():
    problems = [
        ("log(1/gamma) >= 1 - gamma", ["0 < gamma < 1"]),
        ("sqrt(x + y) <= sqrt(x) + sqrt(y)", ["x >= 0", "y >= 0"]),
        ("floor(x) + max(x, 2) <= 2*x + 2", ["x >= 0"]),
    ]
    stored = sorted((Path(__file__).parent / "certificates").glob("*.json"))
    texts = [*(prove(*problem, timeout=60).certificate() for problem in problems), *map(Path.read_text, stored)]
    return [theorem for text in texts for theorem in certificates.read(text)]


def test_every_schema_has_a_lemma():
    assert {f"schema_{name}" for name in SCHEMAS} - dict(declarations(["schemas"])).keys() == set()


@needs_coq
def test_coq_proves_every_schema_as_python_states_it_and_replays_every_rule(tmp_path):
    groups = [schemas, normal_forms, enclosures, derivatives, connectives, from_the_prover]
    paths = [tmp_path / f"{group.__name__}.json" for group in groups]
    for group, path in zip(groups, paths, strict=True):
        path.write_text(certificates.write(*group()))
    result = export_coq(tmp_path / "project", *paths, check=True)
    assert result.failure is None, result.failure
    assert result.proved == list(map(str, paths))
    assert result.assumptions == sorted(AXIOMS)
