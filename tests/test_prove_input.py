"""Reading claims: as text, and as SymPy objects."""

import re
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from qvi_audit import InputError, prove
from qvi_engine.kernel.terms import num, substitute, var
from qvi_engine.provers.inequalities.formulas.shapes import constant
from qvi_engine.provers.inequalities.reading.problem import read_problem

WORDS = [
    "x",
    "γ",
    "lambda",
    "1",
    "0.5",
    "1e9",
    "99",
    "+",
    "-",
    "*",
    "/",
    "**",
    "^",
    "(",
    ")",
    "[",
    "]",
    "|",
    ",",
    "<",
    "<=",
    "==",
    "≠",
    "and",
    "sqrt",
    "log",
    "max",
    "integer",
    "pi",
    "e",
    "√",
    "²",
    "⌊",
    "⌋",
    ".",
    "_",
    "'",
    "\\",
]


def parse(text):
    return read_problem(text, []).claims


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("x^2 ≤ ln(y)", "x**2 <= log(y)"),
        ("−x × y ÷ 2 ≥ √z", "sqrt(z) <= (-x)*y/2"),
        ("min(a, b, c) = Abs(d)", "min(min(a, b), c) == abs(d)"),
        ("||a| - |b|| ≠ ⌈c⌉ + ⌊d⌋", "abs(abs(a) - abs(b)) != ceiling(c) + floor(d)"),
        ("0 < gamma <= 1", "0 < gamma, gamma <= 1"),
        ("2x + 3(y + 1)(z) > y²", "2*x + 3*(y + 1)*z > y**2"),
        ("-x**2 < 2**-y**z", "-(x**2) < 2**(-(y**z))"),
        ("log(x, 2) < log10(y)", "log(x)/log(2) < log(y)/log(10)"),
        ("[a + {b}] < 1e-3", "a + b < 0.001"),
        ("gamma + lambda < γ + λ", "gamma + lambda < gamma + lambda"),
    ],
)
def test_spellings(typed, meant):
    assert parse(typed) == parse(meant)


def test_nothing_is_simplified_or_taken_for_a_built_in():
    problem = read_problem("x/x + 0*log(N) + sqrt(E)**2 >= beta + gamma + lambda + S + I + e", [])
    assert list(map(repr, problem.conditions)) == ["not(x == 0)", "0 < N", "0 <= E"]
    assert {x.data for x in problem.variables} == {"x", "N", "E", "beta", "gamma", "lambda", "S", "I", "e"}


@pytest.mark.parametrize(
    ("claim", "givens", "names"),
    [("pi > 3", [], ""), ("pi < 3", ["0 < pi < 1"], "pi"), ("e^x > 0", [], "x"), ("e^x > 0", ["e > 0"], "e x")],
)
def test_pi_and_e_are_numbers_only_where_nothing_makes_them_variables(claim, givens, names):
    problem = read_problem(claim, givens)
    assert [x.data for x in problem.variables] == names.split()
    assert "is read as" in problem.notes[0]


@pytest.mark.parametrize(
    ("text", "cause", "column"),
    [
        ("x + * 2 > 1", "expected a number", 5),
        ("(x + 1 > 2", "expected ')'", 8),
        ("x + 1", "comparison", 6),
        ("", "expected a number", 1),
        ("sin(x) < 1", "unknown function sin", 1),
        ("x 2 < 1", "comparison", 3),
        ("1/2x < 1", "ambiguous", 4),
        ("e^2x < 1", "ambiguous", 4),
        ("log < 1", "round brackets", 1),
        ("max(x) < 1", "two or more", 1),
        ("x < oo", "not a real number", 5),
        ("x < 1 or x > 0", "unexpected 'or'", 7),
        ("9**9**9 > 1", "exponent is too large", 7),
        ("(10**1000)**1000 > 1", "too large", 13),
        ("__import__('os').system('true') > 0", "unknown function", 1),
        ("(" * 60 + "x" + ")" * 60 + " > 0", "nested too deeply", 51),
        ("-" * 4000 + "x > 0", "nested too deeply", 51),
        ("x" + "+x" * 200 + " > 0", "too many operations", 242),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_points_at_its_place(text, cause, column):
    with pytest.raises(InputError, match=f"{re.escape(cause)}.*column {column}:"):
        parse(text)


@pytest.mark.parametrize(
    ("claim", "givens"),
    [
        ("x" * 5001, []),
        ("x < 1e99999", []),
        ("x > 0", ["x > 0"] * 61),
        ("+".join(f"x{i}" for i in range(31)) + "> 0", []),
    ],
    ids=["length", "digits", "givens", "variables"],
)
def test_limits_of_size(claim, givens):
    with pytest.raises(InputError, match="limit"):
        prove(claim, givens)


@settings(max_examples=600)
@given(
    st.text(max_size=30) | st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), st.sampled_from(["", " < 1"])
)
def test_any_text_is_read_or_refused(text, ending):
    try:
        problem = read_problem(text + ending, [])
    except InputError as error:
        assert str(error)
    else:
        assert problem.statement.type == "prop"


def _joined(inner):
    return (
        st.tuples(inner, st.sampled_from("+-*/"), inner).map("".join)
        | inner.map("({})".format)
        | inner.map("-{}".format)
        | inner.map("({})**2".format)
        | inner.map("({})**-1".format)
    )


@settings(max_examples=200)
@given(st.recursive(st.sampled_from("xy"), _joined, max_leaves=10))
def test_precedence_is_pythons(text):
    values = {"x": Fraction(3, 7), "y": Fraction(-11, 5)}
    try:
        expected = eval(text, dict(values))
    except ZeroDivisionError:
        return
    side = parse(f"{text} < 0")[0].args[0]
    assert constant(substitute(side, {var(name): num(value) for name, value in values.items()})) == expected


def test_sympy_relations_and_their_symbols_assumptions():
    x, k = sympy.Symbol("x", positive=True), sympy.Symbol("k", integer=True)
    decision = prove(sympy.log(x) + 0.1 <= sympy.Max(x, sympy.E) + k - 1, ["k > 1/2"], timeout=100)
    assert decision.verdict == "proved"
    assert all(piece in decision.theorem for piece in ("0 < x", "integer(k)", "1/10"))
    assert any("0 < x is given" in note for note in decision.notes)


def test_an_unevaluated_sympy_expression_keeps_its_domain():
    x = sympy.Symbol("x")
    assert prove(sympy.Ge(sympy.Mul(x, 1 / x, evaluate=False), 1, evaluate=False), timeout=100).witness == {"x": 0}


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda x: sympy.Ge(x / x, 1), "already evaluated"),
        (lambda x: x + 1, "comparison"),
        (lambda x: None, "comparison"),
        (lambda x: sympy.sin(x) <= 1, "sin is not in the language"),
        (lambda x: sympy.Lt(x, sympy.oo, evaluate=False), "not in the language"),
        (lambda x: x <= sympy.Symbol("x", real=True) + 1, "two different symbols"),
        (lambda x: x <= sympy.Symbol("n", even=True), "assumption"),
        (lambda x: x <= sympy.Symbol("a b"), "name"),
    ],
)
def test_sympy_input_that_is_refused(build, cause):
    with pytest.raises(InputError, match=cause):
        prove(build(sympy.Symbol("x")))
