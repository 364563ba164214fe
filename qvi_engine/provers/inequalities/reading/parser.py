"""Read a claim as people type it, into a term that keeps every operation. The text is never executed."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple, NoReturn

from numeric.inputs import InputError, read_number
from qvi_engine.kernel.polynomials import normal
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term, eq, integer, log, make, num, sqrt, var
from qvi_engine.provers.inequalities.numerics.balls import Valuation

MAX_LENGTH = 5000  # characters of one claim or given
MAX_NESTING = 50  # brackets, signs and powers inside one another
MAX_OPERATIONS = 120  # applied one after another
MAX_EXPONENT = 10**6

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<raised>⁻?[{_RAISED[:-1]}]+)
    |(?P<name>[^\W\d{_RAISED}][^\W{_RAISED}]*)
    |(?P<sign>\*\*|<=|>=|==|!=|&&|\S)""",
    re.VERBOSE,
)
_SPELLINGS = {
    "^": "**",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "∗": "*",
    "÷": "/",
    "−": "-",
    "–": "-",
    "≤": "<=",
    "⩽": "<=",
    "≥": ">=",
    "⩾": ">=",
    "≠": "!=",
    "=": "==",
    "&": "and",
    "&&": "and",
    ",": ",",
}
RELATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "<": Term.__lt__,
    "<=": Term.__le__,
    ">": Term.__gt__,
    ">=": Term.__ge__,
    "==": eq,
    "!=": lambda left, right: ~eq(left, right),
}
_KEYWORDS = ("and", "or", "not", "if", "for")
_BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|", "⌊": "⌋", "⌈": "⌉"}
_BRACKET_MEANINGS = {"|": "abs", "⌊": "floor", "⌈": "ceiling"}
_UNARY: dict[str, Callable[[Term], Term]] = {
    "sqrt": sqrt,
    "ln": log,
    "log2": lambda x: log(x) / log(2),
    "log10": lambda x: log(x) / log(10),
    "ceil": lambda x: make("ceiling", x),
    **{name: partial(make, name) for name in ("log", "exp", "abs", "floor", "ceiling")},
}
FUNCTIONS = (*sorted(_UNARY), "max", "min")


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def power(base: Term, exponent: Term) -> Term:
    """The power, unless it is too large to work with."""
    if not exponent.free and abs(Valuation()[exponent]) > MAX_EXPONENT:
        raise KernelError(f"this exponent is too large: the limit is {MAX_EXPONENT}")
    if not base.free and not exponent.free:
        normal(base**exponent)  # refuses a number with too many digits
    return base**exponent


def spelled_out(name: str) -> str:
    """A name with its Greek letters in Latin ones, so that γ and gamma are one variable."""

    def spell(letter: str) -> str:
        words = unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").split()
        if len(words) != 4 or words[0] != "GREEK" or words[2] != "LETTER":
            return letter
        return words[3].lower() if words[1] == "SMALL" else words[3].title()

    return "".join(map(spell, name))


class _Parser:
    def __init__(self, text: str, names: dict[str, Term]) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"a claim or given has {len(text)} characters: the limit is {MAX_LENGTH}")
        self.text, self.names, self.place, self.nesting = text, names, 0, 0
        self.tokens = [
            _Token(match.lastgroup or "", _SPELLINGS.get(match[0], match[0]), match.start())
            for match in _TOKEN.finditer(text)
        ] + [_Token("end", "", len(text.rstrip()))]

    @property
    def next(self) -> _Token:
        return self.tokens[self.place]

    def take(self, *texts: str) -> str | None:
        if self.next.text not in texts:
            return None
        self.place += 1
        return self.tokens[self.place - 1].text

    def fail(self, problem: str, token: _Token | None = None) -> NoReturn:
        at = (token or self.next).start
        shown = "".join(c if c.isprintable() else " " for c in self.text[max(0, at - 60) : at + 20])
        raise InputError(f"{problem}, at column {at + 1}:\n  {shown}\n  {' ' * min(at, 60)}^")

    def expect(self, text: str) -> None:
        if self.take(text) is None:
            self.fail(f"expected {text!r}")

    def statement(self) -> list[Term]:
        try:
            claims = self.chain()
            while self.take("and", ","):
                claims += self.chain()
        except KernelError as error:
            self.fail(str(error), self.tokens[self.place - 1])
        if self.next.kind != "end":
            self.fail(f"unexpected {self.next.text!r}")
        return claims

    def chain(self) -> list[Term]:
        if self.next.text == "integer" and self.tokens[self.place + 1].text == "(":
            self.place += 1
            return [integer(self.primary())]
        left, claims = self.sum(), []
        while sign := self.take(*RELATIONS):
            right = self.sum()
            claims.append(RELATIONS[sign](left, right))
            left = right
        if not claims:
            self.fail("expected an operator or a comparison such as <=")
        return claims

    def checked(self, result: Term) -> Term:
        if result.depth > MAX_OPERATIONS:
            self.fail(f"too many operations in a row: the limit is {MAX_OPERATIONS}")
        return result

    def sum(self) -> Term:
        result = self.product()
        while sign := self.take("+", "-"):
            result = self.checked(make("add" if sign == "+" else "sub", result, self.product()))
        return result

    def product(self) -> Term:
        result, divided = self.signed(), False
        while True:
            before = self.tokens[self.place - 1]
            if sign := self.take("*", "/"):
                divided = sign == "/"
            elif (before.kind == "number" or before.text == ")") and (
                self.next.text in ("(", "√") or (self.next.kind == "name" and self.next.text not in _KEYWORDS)
            ):
                last = result.args[1] if result.op == "mul" else result
                last = last.args[0] if last.op == "neg" else last
                if divided or (last.op == "pow" and last.args[1] is not num(Fraction(1, 2))):
                    self.fail("this product is ambiguous: write * or add brackets")
            else:
                return result
            result = self.checked(make("div" if sign == "/" else "mul", result, self.signed()))

    def signed(self) -> Term:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            self.fail(f"nested too deeply: the limit is {MAX_NESTING} levels")
        if sign := self.take("-", "+", "√"):
            result = self.signed()
            result = -result if sign == "-" else sqrt(result) if sign == "√" else result
        else:
            result = self.primary()
            if self.next.kind == "raised":
                digits = unicodedata.normalize("NFKC", self.next.text)
                self.place += 1
                result = power(result, num(read_number(digits, "an exponent")))
            elif self.take("**"):
                result = power(result, self.signed())
        self.nesting -= 1
        return self.checked(result)

    def primary(self) -> Term:
        token = self.next
        if opening := self.take(*_BRACKETS):
            inner = self.sum()
            self.expect(_BRACKETS[opening])
            return make(_BRACKET_MEANINGS[opening], inner) if opening in _BRACKET_MEANINGS else inner
        if token.kind not in ("number", "name") or token.text in _KEYWORDS:
            self.fail("expected a number, a name or a bracket")
        self.place += 1
        if token.kind == "number":
            return num(read_number(token.text, "a number"))
        name = unicodedata.normalize("NFKC", token.text)
        if self.take("("):
            return self.call(name.lower(), token)
        if name in FUNCTIONS:
            self.fail(f"{name} is a function: put its argument in round brackets", token)
        if name in ("oo", "inf", "infinity", "nan") or not name.isidentifier():
            self.fail(f"{name} is not a real number or a variable", token)
        return self.names.setdefault(spelled_out(name), var(name))

    def call(self, name: str, token: _Token) -> Term:
        if name == "pi" and self.take(")"):
            return make("pi")
        if name not in FUNCTIONS:
            self.fail(f"unknown function {token.text} (write * for a product); known: {', '.join(FUNCTIONS)}", token)
        arguments = [self.sum()]
        while self.take(","):
            arguments.append(self.sum())
        self.expect(")")
        if name in ("max", "min") and len(arguments) > 1:
            return reduce(lambda left, right: self.checked(make(name, left, right)), arguments)
        if name == "log" and len(arguments) == 2:
            return log(arguments[0]) / log(arguments[1])
        if name not in _UNARY or len(arguments) != 1:
            self.fail(f"{token.text} takes {'one argument' if name in _UNARY else 'two or more arguments'}", token)
        return _UNARY[name](arguments[0])


def parse(text: str, names: dict[str, Term] | None = None) -> Sequence[Term]:
    """The comparisons in a text. `names` holds the variables met so far, by their Latin spelling."""
    return _Parser(text, {} if names is None else names).statement()
