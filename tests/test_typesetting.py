"""What the typesetter prints reads back as what it was given."""

import re
from xml.etree.ElementTree import fromstring

import mpmath
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Abs, Eq, Max, Rational, ceiling, exp, floor, log, sqrt

from proofs.definitions import symbols as s
from qvi_engine.statements import operators as o
from qvi_engine.statements.notation import as_written, define, variable
from qvi_engine.typeset import Formula, Typesetter, latex, text, to_latex, to_mathml
from qvi_engine.typeset.layout import fits
from qvi_engine.typeset.parsing import parse

POINT = {s.a: "0.7", s.b: "1.3", s.c: "2.1", s.gamma: "0.45"}
LETTERS = {"a": "0.7", "b": "1.3", "c": "2.1", "γ": "0.45"}
BRACKETS = {"(": ")", "{": "}", "⌊": "⌋", "⌈": "⌉", "|": "|", "⟦": "⟧"}
ENCLOSED = {"⌊": mpmath.floor, "⌈": mpmath.ceil, "|": abs, "⟦": abs}
COMMANDS = {
    "gamma": "γ",
    "cdot": "·",
    "sqrt": "√",
    "frac": "÷",
    "lvert": "⟦",
    "rvert": "⟧",
    "lfloor": "⌊",
    "rfloor": "⌋",
    "lceil": "⌈",
    "rceil": "⌉",
    "log": "log",
    "exp": "exp",
    "max": "max",
}

COMMANDS_TO_MISUSE = [r"\input", r"\def", r"\frac", r"\sqrt", r"\text{", r"\hat", "\\\\", "^^M"]


class Reader:
    """Reads a formula by the usual conventions, and refuses what they leave ambiguous, such as a/bc and a^b^c."""

    def __init__(self, written):
        plain = re.sub(r"\\[bB]igg?[lr]|\\,|\\(?=[{}])", " ", written).replace("−", "-")
        plain = re.sub(r"\\([a-z]+)", lambda match: f" {COMMANDS[match[1]]} ", plain)
        raised = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
        plain = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda match: f"^({match[0].translate(raised)})", plain)
        self.tokens = [*re.findall(r"[\d.]+|log|exp|max|\S", plain), "end"]
        self.bars = [False]

    def value(self):
        result = self.sum()
        assert self.tokens == ["end"]
        return result

    def took(self, token):
        return self.tokens[0] == token and bool(self.tokens.pop(0))

    def sum(self):
        result = -self.term() if self.took("-") else self.term()
        while self.tokens[0] in "+-":
            result += (1 if self.tokens.pop(0) == "+" else -1) * self.term()
        return result

    def term(self):
        result = self.power()
        while self.took("·") or self.factor_follows():
            result *= self.power()
        if self.took("/"):
            result /= self.power()
            assert not self.factor_follows() and self.tokens[0] not in "/·"
        return result

    def factor_follows(self):
        token = self.tokens[0]
        return not self.bars[-1] if token == "|" else token in [*LETTERS, *BRACKETS, "√", "÷", "log", "exp", "max"]

    def power(self):
        bare = self.tokens[0] in ("√", "÷", "log", "exp", "max")
        result = self.atom()
        if self.took("^"):
            assert not bare
            return result ** self.atom()
        return result

    def atom(self):
        token = self.tokens.pop(0)
        if token in BRACKETS:
            self.bars.append(token == "|")
            values = [self.sum()]
            while self.took(","):
                values.append(self.sum())
            self.bars.pop()
            assert self.took(BRACKETS[token])
            return values if len(values) > 1 else ENCLOSED.get(token, lambda same: same)(values[0])
        if token == "÷":
            return self.atom() / self.atom()
        functions = {
            "√": mpmath.sqrt,
            "log": mpmath.log,
            "exp": mpmath.exp,
            "max": lambda both: max(mpmath.matrix([both] if not isinstance(both, list) else both)),
        }
        return functions[token](self.atom()) if token in functions else mpmath.mpf(LETTERS.get(token, token))


def value(expression):
    """None where it is not a moderate real number, or sits on the edge of a rounding."""
    if expression in POINT:
        return mpmath.mpf(POINT[expression])
    if expression.is_Rational:
        return mpmath.mpf(expression.p) / expression.q
    arguments = [value(argument) for argument in expression.args]
    if None in arguments or (expression.func in (floor, ceiling) and abs(arguments[0] - round(arguments[0])) < 1e-6):
        return None
    if expression.func in (log, sympy.Pow) and (abs(arguments[0]) < 1e-6 or abs(arguments[-1]) > 30):
        return None
    if expression.is_Pow and arguments[0] < 0 and not expression.exp.is_Integer:
        return None
    functions = {
        sympy.Add: lambda *terms: sum(terms),
        sympy.Mul: lambda *factors: mpmath.fprod(factors),
        Max: lambda *all: max(all),
        sympy.Pow: mpmath.power,
        log: mpmath.log,
        exp: mpmath.exp,
        Abs: abs,
        floor: mpmath.floor,
        ceiling: mpmath.ceil,
    }
    result = functions[expression.func](*arguments)
    return result if isinstance(result, mpmath.mpf) and abs(result) < 1e12 else None


def written(build):
    with as_written():
        return build()


UNARY = [lambda u: -u, lambda u: 1 / u, lambda u: u**2, sqrt, log, exp, Abs, floor, ceiling]
BINARY = [lambda u, v: u + v, lambda u, v: u - v, *[lambda u, v: u * v, lambda u, v: u / v] * 2, lambda u, v: u**v, Max]
NUMBERS = [Rational(number) for number in ("1", "2", "-1", "-3", "2/3", "-1/2", "3/2", "99/100", "3000000", "1000000")]
expressions = st.recursive(
    st.sampled_from([*POINT, *POINT, *NUMBERS]),
    lambda inner: (
        st.builds(lambda f, u, v: written(lambda: f(u, v)), st.sampled_from(BINARY), inner, inner)
        | st.builds(lambda f, u: written(lambda: f(u)), st.sampled_from(UNARY), inner)
    ),
    max_leaves=14,
)


@settings(max_examples=max(600, settings().max_examples))
@given(expressions)
def test_every_form_reads_back_with_the_same_value(expression):
    with mpmath.workdps(60):
        expected = value(expression)
        assume(expected is not None)
        formula = Typesetter([expression]).formula(expression)
        forms = [latex(expression), latex(expression, display=False), text(expression)]
        for form in (*forms, " ".join(map(to_latex.write, formula.lines(7))), " ".join(formula.text_lines(12))):
            assert abs(Reader(form).value() - expected) < 1e-25, form


@pytest.mark.parametrize("ambiguous", ["a/bc", "a/b/c", "a^b^c", "log(a)^2", "a--b", "2 3"])
def test_the_reader_refuses_ambiguity(ambiguous):
    with pytest.raises((AssertionError, ValueError)):
        Reader(ambiguous).value()


@pytest.mark.parametrize(
    ("build", "as_latex", "as_text"),
    [
        (lambda: s.beta ** Rational(3, 2), r"\beta^{3/2}", "β^(3/2)"),
        (lambda: log(12 * s.N / s.delta), r"\log(12N/\delta)", "log(12N/δ)"),
        (lambda: s.Q_star - s.Q_hat, r"Q^* - \widehat{Q}^*", "Q* − Q̂*"),
        (lambda: s.c + s.a + 1 + s.b, "c + a + 1 + b", "c + a + 1 + b"),
        (lambda: s.gamma / (1 - s.gamma * s.a), r"\frac{\gamma}{1 - \gamma a}", "γ/(1 − γa)"),
        (lambda: Abs(s.a * Abs(s.b)), r"\lvert (a\lvert b \rvert) \rvert", "|(a|b|)|"),
        (lambda: o.optimal(s.P, s.f, s.gamma), r"Q^*_{P}[\text{reward } f]", "Q*_P[reward f]"),
        (lambda: o.norm((s.f + 1) ** 2 * sqrt(s.g)), r"\lVert (f + 1)^{2}\sqrt{g} \rVert", "‖(f + 1)²√g‖"),
        (lambda: s.Q_star**2, "(Q^*)^{2}", "(Q*)²"),
        (lambda: s.P(s.V) * s.r, "(PV)r", "(PV)r"),
        (lambda: s.P(s.V * s.W), "P(VW)", "P(VW)"),
        (lambda: s.P(s.V) ** 2, "(PV)^{2}", "(PV)²"),
        (lambda: o.total(s.f) * s.g, r"\biggl(\sum_{z} f\biggr)g", "(∑_z f)g"),
        (lambda: o.resolvent(s.P, s.pi, 1 - s.a, s.f), r"(I - (1 - a)P^{\pi})^{-1}f", "(I − (1 − a)P^π)⁻¹f"),
        (lambda: s.Pr(s.r <= 1), r"\mathbb{P}(\forall z\colon r \le 1)", "ℙ(∀z: r ≤ 1)"),
        (lambda: s.Pr(o.norm(s.r) <= 1), r"\mathbb{P}(\lVert r \rVert \le 1)", "ℙ(‖r‖ ≤ 1)"),
    ],
)
def test_the_papers_notation(build, as_latex, as_text):
    assert (latex(written(build)), text(written(build))) == (as_latex, as_text)


def test_logic_keeps_its_brackets():
    with as_written():
        p, q, r = s.a < 1, s.b < 1, s.c < 1
        assert text(o.all_of(p, o.any_of(q, r))) == "a < 1 and (b < 1 or c < 1)"
        assert text(o.implies(o.implies(p, q), r)) == "(a < 1 ⇒ b < 1) ⇒ c < 1"
        assert text(o.all_of(o.for_all(s.a, p), q)) == "(∀a: a < 1) and b < 1"
        assert text(o.negation(o.all_of(p, q))) == "not (a < 1 and b < 1)"
        assert text(o.implies(o.everywhere(s.r < 1), q)) == "(∀z: r < 1) ⇒ b < 1"


def test_different_symbols_never_print_alike():
    with as_written():
        assert text(s.a + variable("other", "a")) == "a + a′"
        assert text(s.beta - define("same", r"\beta", lambda: 1 / (1 - s.gamma))) == "β − β"
        assert text(sympy.Symbol("x_1") - sympy.Symbol("x1")) == "x₁ − x1"
        assert text(sympy.Symbol("ab") + sympy.Symbol("a") * sympy.Symbol("b")).count("ab") == 1
        assert len(set(re.findall(r"\w", text(sympy.pi * o.under(s.pi, s.f))))) == 4


def test_a_users_symbol_stays_text():
    name = r"</math><script>\input{x}$%&#"
    symbol = sympy.Symbol(name)
    assert text(symbol) == name
    assert re.fullmatch(r"\\texttt\{([a-z]|\\char\d+ )+\}", latex(symbol))
    assert "".join(fromstring(to_mathml.write(parse(latex(symbol)))).itertext()) == name


def test_a_long_formula_breaks_at_its_outermost_signs():
    with as_written():
        term = sqrt(17 * s.beta**3 * log(4 * s.N / s.delta) / (s.n + 1))
        formula = Eq(s.a, term + term + (s.a + s.b) * term + term)
    rows = Typesetter([formula]).formula(formula).lines(25)
    lines = [to_latex.write(row) for row in rows]
    assert len(lines) > 1 and fits(rows, 25) and " ".join(lines) == latex(formula)
    assert all(line.startswith((r"+ \sqrt", "+ (a")) for line in lines[1:])


def test_a_line_does_not_end_inside_an_argument_list():
    formula = Formula.of(r"T \ge \frac{N}{c} + M(p^-(3/4 - y, 1/4 + y), p(3/4)) + \log(1 - \delta)")
    for room in range(20, 30):
        lines = [re.sub(r"\\big[lr]", "", to_latex.write(row)) for row in formula.lines(room + 3)]
        assert any("M(p^-(3/4 - y, 1/4 + y), p(3/4))" in line for line in lines)
    assert to_latex.write(parse("p(1 - y, 2) + 1"), running=True) == "p({1 - y, 2}) + 1"


@given(st.lists(st.sampled_from([*COMMANDS_TO_MISUSE, *"{}^_'#%&$~()<x1é"])))
def test_any_latex_is_written_back_harmless(pieces):
    formula = Formula.of(" ".join(pieces))
    written = formula.latex()
    assert not re.search(r"\\(input|def|\\)|\^\^|[#%&$]|[^ -~]", written)
    assert written.count("{") == written.count("}")
    assert fromstring(to_mathml.write(formula.stacked)).tag == "math" and isinstance(formula.text(), str)
