"""Tokens as a real term that keeps every operation. A product whose extent is in doubt is refused."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import NoReturn

from numeric.inputs import read_number
from qvi_engine.kernel.polynomials import normal
from qvi_engine.kernel.signature import KernelError
from qvi_engine.kernel.terms import Term, log, make, num, var
from qvi_engine.provers.inequalities.numerics.balls import Valuation
from qvi_engine.provers.inequalities.reading.latex import MAX_NESTING
from qvi_engine.provers.inequalities.reading.names import Reading, may_be_prose
from qvi_engine.provers.inequalities.reading.tokens import CLOSE, OPEN, Source, Token, refuse
from qvi_engine.provers.inequalities.reading.vocabulary import (
    BRACKETS,
    COMPARISONS,
    CONDITIONS,
    FUNCTIONS,
    OTHER_LOGIC,
    UNARY,
    spelled_out,
)

MAX_OPERATIONS = 120  # applied one after another
MAX_EXPONENT = 10**6

_BRACKET_MEANINGS = {"|": "abs", "|(": "abs", "⌊": "floor", "⌈": "ceiling"}
_CLAUSE_ENDS = (",", "and", "quad", "=>", "then", *CONDITIONS)
_TYPED_GAP = re.compile(r"(?:\s\s|[\t\n])\Z")
_LATEX_GAP = re.compile(r"(?:[&$]|\\hspace\*?\{[^{}]*\}|(?:(?:~|\\[;: ])\s*){2})\s*\Z")
_ROOTS = {"√": 2, "∛": 3, "∜": 4}
_AMBIGUOUS = "this product is ambiguous: write * or add brackets"
_COMMA_IN_NUMBER = "this comma may be part of a number: write 1000 or 0.5, or put a space after it"
_NO_LOGIC = "is not in the language of claims: join comparisons with 'and', and prove each case or direction by itself"


def power(base: Term, exponent: Term) -> Term:
    """The power, unless it is too large to work with."""
    if not exponent.free and abs(Valuation()[exponent]) > MAX_EXPONENT:
        raise KernelError(f"this exponent is too large: the limit is {MAX_EXPONENT}")
    if not base.free and not exponent.free:
        normal(base**exponent)  # refuses a number with too many digits
    return base**exponent


def _is_item_label(tokens: Sequence[Token]) -> bool:
    """As (3), [2.1] or (ii) is before a formula."""
    return tokens[0].text in ("(", "[") and all(token.kind in ("number", "name") for token in tokens[1:-1])


class ExpressionParser:
    def __init__(self, source: Source, reading: Reading) -> None:
        self.source, self.reading = source, reading
        self.tokens = source.tokens
        self.place = self.nesting = 0
        self.open: list[str] = []  # the brackets around this place

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.place + ahead, len(self.tokens) - 1)]

    def sees(self, *signs: str) -> bool:
        """Whether these signs come next, in this order."""
        return all(self.peek(ahead).text == sign for ahead, sign in enumerate(signs))

    def take(self, *signs: str) -> str | None:
        """Pass one of the signs, if it comes next."""
        if self.peek().kind != "sign" or self.peek().text not in signs:
            return None
        self.place += 1
        return self.peek(-1).text

    def fail(self, problem: str, token: Token | None = None) -> NoReturn:
        if token is None and self.peek().text in OTHER_LOGIC:
            problem = f"unexpected {self.peek().text!r}, which {_NO_LOGIC}"
        refuse(problem, self.source.text, (token or self.peek()).start)

    def expect(self, sign: str) -> None:
        if self.take(sign) is None:
            self.fail("expected the end of this argument" if sign == CLOSE else f"expected {sign!r}")

    def checked(self, result: Term) -> Term:
        if result.depth > MAX_OPERATIONS:
            self.fail(f"too many operations in a row: the limit is {MAX_OPERATIONS}")
        return result

    def expression(self) -> Term:
        """A sum, or products joined by ∧ for the least or by ∨ for the greatest."""
        result = self.product()
        if self.open or sum(token.text in (*COMPARISONS, "in") for token in self.tokens) == 1:  # else they are logic
            for sign, symbol in (("∧", "min"), ("∨", "max")):
                if self.sees(sign):
                    while self.take(sign):
                        result = self.checked(make(symbol, result, self.product()))
                    return result
        while sign_taken := self.take("+", "-"):
            result = self.checked(make("add" if sign_taken == "+" else "sub", result, self.product()))
        return result

    def sees_factor(self) -> bool:
        token = self.peek()
        if token.text == "|":
            return self.open[-1:] != ["|"]
        return token.kind in ("number", "name", "function") or token.text in BRACKETS or token.text in _ROOTS

    def product(self) -> Term:
        starts = [self.place]  # of the factors that stand side by side
        result = self.signed()
        while True:
            if self.take("*"):
                starts = [self.place]
                result = result * self.signed()
            elif self.take("/"):
                result = result / self.joined_letters()
                if self.sees_factor():
                    self.fail(_AMBIGUOUS)
            elif self.sees_factor():
                self.check_juxtaposition([self.tokens[start] for start in starts], self.tokens[starts[-1] : self.place])
                starts.append(self.place)
                result = result * self.signed()
            else:
                return result
            self.checked(result)

    def joined_letters(self) -> Term:
        """One factor, or variables with nothing between them."""
        first = self.peek()
        result = self.signed()
        while first.kind == self.peek().kind == "name" and not self.peek().spaced:
            result = self.checked(result * self.signed())
        return result

    def check_juxtaposition(self, firsts: Sequence[Token], previous: Sequence[Token]) -> None:
        """Refuse what only looks like a product. `firsts` begin the factors so far, and `previous` is the last one."""
        token = self.peek()
        head = next(piece for piece in previous if piece.text not in ("-", "+"))
        if token.kind == "number" and not (self.sees(token.text, "**") and previous[-1].kind != "number"):
            self.fail("expected an operator or a comparison such as <=")
        if self.sees_label() or (token.spaced and previous[0] is self.tokens[0] and _is_item_label(previous)):
            self.fail("this may be an equation number or a remark: delete it, or write * for a product")
        if head.kind == "name" and token.text in ("(", "["):
            holds_one_name = self.peek(2).text in (")", "]", ",")
            if holds_one_name or not self.reading.is_surely_a_number(head.text):
                self.fail(f"unknown function {head.text} (write * for a product); known: {', '.join(FUNCTIONS)}", head)
        for word in (head, token) if token.spaced else ():
            if word.kind == "name" and may_be_prose(word.text) and not self.reading.is_surely_a_number(word.text):
                self.fail(f"{word.text} is no function or keyword here (write * for a product)", word)
        wide_gap = _LATEX_GAP if self.source.is_latex else _TYPED_GAP
        follows_bound = token.spaced and len(previous) == 1 and head.text in ("0", "1")  # as in x > 0 y > 0
        in_one_word = token.kind == previous[-1].kind == "name" and token.start == previous[-1].start
        has_gap = not in_one_word and wide_gap.search(self.source.text, max(0, token.start - 40), token.start)
        if follows_bound or has_gap:
            self.fail("this gap may end the formula: write * for a product, or a comma")
        if token.text == "|" and head.text != "|" and any(first.text == "|" for first in firsts):
            self.fail("these bars can be paired in two ways: write abs(...)")
        if head.kind == "number" and head is previous[-1] and token.text == OPEN and self.sees_numerical_fraction():
            self.fail("this may be a mixed number: write + or *")

    def sees_label(self) -> bool:
        """Whether the bracket here may be no factor: (3) or [2.1], or after a space and at the end, (ii) or (AM-GM)."""
        opening, *later = self.tokens[self.place + 1 if self.sees(OPEN, "(") else self.place :]
        if opening.text not in ("(", "[", "{"):
            return False
        length = next((place for place, token in enumerate(later) if token.text in (*BRACKETS, ")", "]", "}")), None)
        if length is None or later[length].text in BRACKETS:
            return False
        inside, after = later[:length], later[length + 1]
        if all(token.kind == "number" or token.text in ("-", ",") for token in inside):
            return after.text != "**"
        if not self.peek().spaced or not (after.kind == "end" or after.text in _CLAUSE_ENDS):
            return False
        everywhere = (token for source in self.reading.sources for token in source.tokens)
        outside = {spelled_out(token.text) for token in everywhere if token.kind == "name" and token not in inside}
        has_operator = any(token.kind in ("sign", "function") for token in inside)
        return not has_operator or outside.isdisjoint(spelled_out(token.text) for token in inside)

    def refuse_comma_in_number(self, place: int) -> None:
        """The token at the place separates two items, unless it may be the comma of 1,000 or 0,5."""
        before, comma, after = self.tokens[place - 1 : place + 2]
        if comma.text != "," or before.kind != "number" or after.kind != "number" or after.text == "0":
            return
        if not (comma.spaced or after.spaced):
            self.fail(_COMMA_IN_NUMBER, comma)

    def sees_numerical_fraction(self) -> bool:
        inside = [token for token in self.tokens[self.place : self.place + 8] if token.text not in (OPEN, CLOSE)]
        return [token.kind for token in inside[:3]] == ["number", "sign", "number"] and inside[1].text == "/"

    def signed(self) -> Term:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            self.fail(f"nested too deeply: the limit is {MAX_NESTING} levels")
        if sign := self.take("-", "+"):
            result = -self.signed() if sign == "-" else self.signed()
        elif root := self.take(*_ROOTS):
            is_bracketed = self.peek().text in BRACKETS
            result = self.signed() ** Fraction(1, _ROOTS[root])
            if not is_bracketed and self.peek().kind == "name" and not self.peek().spaced:
                self.fail("it is ambiguous how far this root reaches: add brackets")
        else:
            result = self.raised(self.primary())
        self.nesting -= 1
        return self.checked(result)

    def raised(self, base: Term) -> Term:
        for script in ("_", "**"):
            if self.peek(-1).text in (")", "]") and self.take_positive_part(script):
                return self.raised(make("max", base, 0))
        if not self.take("**"):
            return base
        start = self.place
        exponent = self.bracketed() if self.sees(OPEN) else self.signed()
        if self.sees_factor() and not self.ends_clearly(base, self.tokens[start : self.place]):
            self.fail(_AMBIGUOUS)
        return power(base, exponent)

    def take_positive_part(self, script: str) -> bool:
        for signs in ((script, OPEN, "+", CLOSE), ("₊",)):
            if self.sees(*signs):
                self.place += len(signs)
                return True
        return False

    def ends_clearly(self, base: Term, exponent: Sequence[Token]) -> bool:
        """Whether the factor that follows an exponent is plainly no part of it: x^2y, but not e^2x or x^2n."""
        following = self.peek()
        if exponent[-1].text in BRACKETS.values():
            return True
        is_numeral = len(exponent) == 1 and exponent[0].kind == "number"
        is_exponential = not base.free or base is var("e")
        if following.spaced:
            return is_numeral or following.kind != "name" or (len(exponent) == 1 and not is_exponential)
        return is_numeral and not is_exponential and following.text not in ("k", "m", "n", "t")

    def primary(self) -> Term:
        token = self.peek()
        if token.kind == "sign" and token.text in BRACKETS:
            return self.bracketed()
        if token.text == "∞":
            self.fail("infinity is not a real number")
        if token.kind not in ("number", "name", "function"):
            self.fail("expected a number, a name or a bracket")
        self.place += 1
        if token.text.startswith("_") and (self.peek(-2).kind == "number" or self.peek(-2).text in BRACKETS.values()):
            self.fail("only a name takes a subscript, and digits are grouped in threes, as in 10_000", token)
        if token.kind == "number":
            return self.number(token)
        if token.kind == "function":
            return self.application(token)
        if token.text.lower() == "pi" and self.sees("(", ")"):
            self.place += 2
            return make("pi")
        return self.reading.variable(token.text)

    def number(self, token: Token) -> Term:
        """The token has just been passed."""
        if token.text.endswith(".") and (self.sees_factor() or self.sees("**", OPEN)):
            self.fail("this full stop may end a sentence or a label: delete what is no part of the formula", token)
        if self.peek(-2).text == "," and re.match("0[0-9]", token.text):
            self.fail("this may be part of a number: write it without commas, as in 1000 or 0.05", token)
        return num(read_number(token.text, "a number"))

    def bracketed(self) -> Term:
        opening, before = self.peek(), self.peek(-1)
        inner, *others = self.arguments()
        if others and before.kind == "name":
            self.fail(f"unknown function {before.text}; known: {', '.join(FUNCTIONS)}", before)
        if others:
            self.fail("only a function takes several arguments", opening)
        return make(_BRACKET_MEANINGS[opening.text], inner) if opening.text in _BRACKET_MEANINGS else inner

    def arguments(self, fewest: int = 1) -> list[Term]:
        """What a bracket holds. With more than the fewest that will do, a comma might be part of a number."""
        self.open.append(self.peek().text)
        self.place += 1
        found = [self.expression()]
        commas = []
        while self.take(","):
            commas.append(self.place - 1)
            found.append(self.expression())
        if len(found) > fewest:
            for comma in commas:
                self.refuse_comma_in_number(comma)
        self.expect(BRACKETS[self.open.pop()])
        return found

    def application(self, function: Token) -> Term:
        """With a base or a power on the function, in either order: log_2^3 x."""
        base = exponent = None
        for _ in range(2):
            if base is None and function.text == "log" and self.take("_"):
                base = self.primary()
            elif exponent is None and self.take("**"):
                is_iterate = self.sees(OPEN, "(")
                exponent = self.bracketed() if self.peek().text in BRACKETS else self.plain_exponent()
                if is_iterate or (not exponent.free and not Valuation()[exponent] > 0):
                    self.fail(
                        "this may be a power, an inverse or an iterate: put the power after the argument", function
                    )
        if self.peek().text in ("(", "[", "{"):
            arguments = self.arguments(fewest=2 if function.text in ("max", "min") else 1)
            if self.source.is_latex and self.sees("**", OPEN) and self.peek(2).kind != "number":
                self.fail("this power may be of the function or of its argument: add brackets")
        else:
            arguments = [self.bare_argument(function)]
        result = self.applied(function, arguments if base is None else [*arguments, base])
        return result if exponent is None else power(result, exponent)

    def plain_exponent(self) -> Term:
        if self.peek().kind not in ("number", "name"):
            self.fail("expected a positive exponent")
        return self.primary()

    def bare_argument(self, function: Token) -> Term:
        """The argument in log x, log 2x or log 1/x. What follows must plainly be no part of it."""
        first = self.peek()
        if function.text in ("max", "min", "log2", "log10") or not self.sees_factor():
            self.fail(f"{function.text} is a function: put its argument in round brackets", function)
        argument = self.joined_letters()
        if first.kind == "number" and self.peek().kind == "name" and not self.peek().spaced:
            argument = argument * self.joined_letters()
        if argument is num(1) and function.text in ("log", "ln") and self.take("/"):
            argument = argument / self.joined_letters()
        divided = self.sees("/") and first.text not in BRACKETS
        if divided and self.peek(1).kind != "function" and self.peek(1).text != first.text:
            self.fail(f"it is ambiguous whether {function.text} takes the quotient: add brackets")
        if self.sees_factor() and self.peek().kind != "function":
            self.fail(f"it is ambiguous how far {function.text} reaches: add brackets")
        return argument

    def applied(self, function: Token, arguments: Sequence[Term]) -> Term:
        name = function.text
        if name in ("max", "min") and len(arguments) > 1:
            return reduce(lambda left, right: self.checked(make(name, left, right)), arguments)
        if name == "log" and len(arguments) == 2:
            return log(arguments[0]) / log(arguments[1])
        if name not in UNARY or len(arguments) != 1:
            self.fail(f"{name} takes {'one argument' if name in UNARY else 'two or more arguments'}", function)
        return UNARY[name](arguments[0])
