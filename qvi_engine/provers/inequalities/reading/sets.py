"""Intervals, sets of numbers and words such as "positive", as conditions on a member."""

import re
from collections.abc import Callable

from qvi_engine.kernel.terms import Term, integer, make, num
from qvi_engine.provers.inequalities.formulas.shapes import constant
from qvi_engine.provers.inequalities.reading.expressions import ExpressionParser
from qvi_engine.provers.inequalities.reading.names import Doubt
from qvi_engine.provers.inequalities.reading.tokens import CLOSE, OPEN
from qvi_engine.provers.inequalities.reading.vocabulary import COMPARISONS, CONDITIONS, QUALITIES

Condition = Callable[[Term], list[Term]]

_NUMBER_SETS = {"ℕ": "ℕ", "N": "ℕ", "ℤ": "ℤ", "Z": "ℤ", "ℝ": "ℝ", "R": "ℝ"}
_SIGN_WORDS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonzero": "!="}
_SIGN_MARKS = {">0": ">", "++": ">", "+*": ">", "*+": ">", ">=0": ">=", "0": ">=", "<0": "<", "<=0": "<="}


class SetParser(ExpressionParser):
    def qualities(self) -> Condition | None:
        """Words such as "is a positive integer"."""
        if self.take("is", "are") and self.peek().text in ("a", "an"):
            self.place += 1
        words = list(iter(lambda: self.take(*QUALITIES), None))
        if not words:
            return None

        def condition(member: Term) -> list[Term]:
            signs = [COMPARISONS[_SIGN_WORDS[word]](member, num(0)) for word in words if word in _SIGN_WORDS]
            return [integer(member), *signs] if {"integer", "integers"} & set(words) else signs

        return condition

    def membership(self) -> Condition:
        """What follows ∈."""
        if self.peek().text in _NUMBER_SETS or re.fullmatch("[NZR]_0", self.peek().text):
            return self.number_set()
        if self.take("{"):
            return self.integer_range()
        opening = self.take("(", "[")
        if opening is None:
            self.fail("expected an interval, ℕ, ℤ or ℝ")
        self.open.append(opening)
        low = self.end("-")
        if opening == "[" and low is not None and self.take("]"):
            self.open.pop()
            return lambda member: [integer(member), member >= 1, member <= low]
        self.expect(",")
        high = self.end("+")
        closing = self.take(")", "]")
        if closing is None:
            self.fail("expected ')' or ']'")
        self.open.pop()

        def condition(member: Term) -> list[Term]:
            above = [] if low is None else [make("le" if opening == "[" else "lt", low, member)]
            below = [] if high is None else [make("le" if closing == "]" else "lt", member, high)]
            return above + below

        return condition

    def end(self, sign: str) -> Term | None:
        """An expression, or None for the infinity of this sign."""
        if self.sees(sign, "∞"):
            self.place += 2
            return None
        return None if sign == "+" and self.take("∞") else self.expression()

    def integer_range(self) -> Condition:
        """{0, 1}, {1, ..., n} or {1, 2, ...}."""
        start = self.peek()
        self.open.append("{")
        listed = [self.expression()]
        while self.take(",") and not self.sees("..."):
            listed.append(self.expression())
        high: Term | None = listed[-1]
        if self.take("..."):
            self.take(",")
            high = None if self.sees("}") else self.expression()
        self.expect("}")
        self.open.pop()
        first = constant(listed[0])
        if first is None or first.denominator > 1 or any(constant(x) != first + i for i, x in enumerate(listed)):
            self.fail("a listed set must hold consecutive integers", start)
        return lambda member: [integer(member), listed[0] <= member, *([] if high is None else [member <= high])]

    def number_set(self) -> Condition:
        token = self.peek()
        self.place += 1
        name, marks = _NUMBER_SETS[token.text[0]], token.text[2:]
        while self.take("_", "**") or self.peek().text in ("+", "*", "₊", "_0", OPEN):
            marks += self.mark()
        if marks in (">=1", "1") or (name, marks) in (("ℕ", "+"), ("ℕ", "*")):
            sign = ">" if name != "ℝ" else self.fail("write this set as an interval", token)
        elif marks == "+" or (name == "ℕ" and not marks):
            question = f"{name}{marks} may or may not hold 0. Add a given such as > 0, or write {name}_0"
            self.reading.note(f"{name}{marks} is read as holding 0.")
            sign = ">" if self.reading.takes_second_way(Doubt(question, self.is_surely_given())) else ">="
        elif marks and marks not in _SIGN_MARKS:
            self.fail("write this set as an interval", token)
        else:
            sign = _SIGN_MARKS.get(marks, "")

        def condition(member: Term) -> list[Term]:
            signs = [COMPARISONS[sign](member, num(0))] if sign else []
            return signs if name == "ℝ" else [integer(member), *signs]

        return condition

    def is_surely_given(self) -> bool:
        """Whether this place is in a given, or after a word such as "for" that follows the claim."""
        earlier = (token.text for token in self.tokens[1 : self.place])
        return self.source is not self.reading.sources[0] or not CONDITIONS.isdisjoint(earlier)

    def mark(self) -> str:
        """A subscript or superscript of a set, as text."""
        start = self.place
        self.place += self.peek().kind != "end"
        while self.tokens[start].text == OPEN and self.peek(-1).text != CLOSE:
            self.place += 1
        texts = (token.text for token in self.tokens[start : self.place] if token.text not in (OPEN, CLOSE))
        return "".join(texts).replace("₊", "+").lstrip("_")
