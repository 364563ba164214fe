"""SymPy expressions as LaTeX, in the order in which they were written and with every bracket that they need."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from itertools import chain, pairwise
from math import inf
from typing import NamedTuple

import sympy
from sympy.logic.boolalg import BooleanAtom

from qvi_engine.kernel.signature import PROP
from qvi_engine.statements.mdp import gamma, r, x, z
from qvi_engine.statements.notation import OPERATORS, Expr, Name, as_written, to_term
from qvi_engine.statements.operators import for_all
from qvi_engine.typeset import spelling
from qvi_engine.typeset.lines import INDENT, broken, fits, sized, width
from qvi_engine.typeset.plain import NEW_LINE, unicode
from qvi_engine.typeset.structure import (
    CLOSERS,
    OPENERS,
    SCRIPTS,
    Strength,
    infix,
    parts,
    strength,
    tokens,
    visible,
)

_RELATIONS = {"<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "=", "!=": r"\ne"}

# name: (template, separator), as in OPERATORS
_TEMPLATES = {
    "log": (r"\log(#*)", ", "),
    "exp": (r"\exp(#1)", ""),
    "Abs": (r"\lvert #1 \rvert", ""),
    "floor": (r"\lfloor #1 \rfloor", ""),
    "ceiling": (r"\lceil #1 \rceil", ""),
    "Max": (r"\max\{#*\}", ", "),
    "Min": (r"\min\{#*\}", ", "),
    "And": ("#*", r" \text{ and } "),
    "Or": ("#*", r" \text{ or } "),
    "Not": (r"\text{not } #1", ""),
    "Implies": (r"#1 \Rightarrow #2", ""),
    "defined_as": ("#1 = #2", ""),
    "means": (r"#1 \iff #2", ""),
    "law_of": (r"\mathbb{P}_{#1} = #2", ""),
    "at_every": (r"\forall #1\colon #2", ""),
}
defined_as, means, law_of, _at_every = map(sympy.Function, ("defined_as", "means", "law_of", "at_every"))
_SHORT = 24  # tokens in an argument of log that still reads well with a slash


class Box(NamedTuple):
    latex: str
    strength: Strength

    @classmethod
    def of(cls, latex: str, at_most: Strength = Strength.ATOM) -> "Box":
        return cls(latex, min(strength(latex), at_most))

    def needing(self, needed: Strength) -> "Box":
        return self if self.strength >= needed else Box(f"({self.latex})", Strength.ATOM)

    def before(self, script: str) -> "Box":
        """Fit to carry a superscript or a subscript."""
        crowded = script in parts(self.latex) or self.latex.startswith(r"\sqrt") or self.latex.endswith("'")
        return Box(self.latex, Strength.OPEN if crowded else self.strength).needing(Strength.ATOM)


def symbols_in(expressions: Iterable[Expr]) -> Iterator[Expr]:
    for expression in expressions:
        if isinstance(expression, sympy.Symbol) or expression is sympy.pi:
            yield expression
        elif isinstance(expression, sympy.Basic):
            yield from symbols_in(expression.args)


class Typesetter:
    """Typesets expressions that are read together: no two of their symbols print alike."""

    def __init__(self, expressions: Iterable[Expr]) -> None:
        self.spellings = spelling.spellings(symbols_in(expressions))
        self.widest_root = inf  # a wider one becomes a power, inside which a line can end

    def latex(self, expression: Expr, display: bool = True) -> str:
        """A display has stacked fractions; running text has slashes."""
        return sized(self(expression, display), display)

    def text(self, expression: Expr) -> str:
        return unicode(self(expression))

    def text_lines(self, expression: Expr, columns: int) -> list[str]:
        """Text, broken where a display would be."""
        pieces = broken(self(expression), columns, 4, lambda piece: len(unicode(piece)) + 2)
        return unicode(NEW_LINE.join(pieces)).splitlines()

    def lines(self, expression: Expr, room: float) -> list[str]:
        """A display, broken into lines of at most `room` ems."""
        narrow = copy(self)
        narrow.widest_root = room - INDENT - 3
        for setter, stacked in ((self, True), (narrow, True), (narrow, False)):
            attempt = broken(sized(setter(expression, stacked)), room)
            if fits(attempt, room):
                return attempt
        return attempt

    def __call__(self, expression: Expr, stacked: bool = False) -> str:
        return self.box(expression, stacked).latex

    def box(self, expression: Expr, stacked: bool) -> Box:
        if type(expression) in (int, Fraction):
            expression = sympy.Rational(expression)
        if not isinstance(expression, sympy.Basic):
            return Box(spelling.verbatim(str(expression)), Strength.OPEN)
        if expression.is_Symbol or expression is sympy.pi:
            return Box.of(self.spellings.get(expression) or spelling.usual(expression))
        if expression.is_Rational or expression.is_Mul or _inverted(expression) is not None:
            return self._signed(expression, stacked)
        if expression.is_Add:
            return self._sum(expression, stacked)
        if expression.is_Pow:
            return self._power(expression.base, expression.exp, stacked)
        if expression.is_Relational:
            return self.filled(f"#1 {_RELATIONS[expression.rel_op]} #2", expression.args, stacked)
        if isinstance(expression, BooleanAtom):
            return Box.of(rf"\text{{{str(expression).lower()}}}")
        if expression.is_Atom:
            return Box.of(sympy.latex(expression))
        return self._applied(expression.func.__name__, _quantified(expression), stacked)

    def _applied(self, name: str, arguments: Sequence[Expr], stacked: bool) -> Box:
        if name in OPERATORS:
            template, separator = OPERATORS[name].latex, OPERATORS[name].separator
        else:
            template, separator = _TEMPLATES.get(name, (spelling.verbatim(name) + "(#*)", ", "))
        if name in ("all_of", "any_of") and any(
            argument.func.__name__ == name and argument.args for argument in arguments
        ):
            inner = [argument.args if argument.func.__name__ == name else [argument] for argument in arguments]
            return self._applied(name, list(chain(*inner)), stacked)
        if name in ("all_of", "any_of") and not arguments:
            return self.box(sympy.true if name == "all_of" else sympy.false, stacked)
        if name == "log" and len(arguments) == 2:
            template = r"\log_{#2}(#1)"
        if name == "log" and len(tokens(self(arguments[0]))) <= _SHORT:
            stacked = False
        unshown = [place for place in range(1, len(arguments) + 1) if not re.search(rf"#(\*|\[?{place})", template)]
        if unusual := [f"#{place}" for place in unshown if arguments[place - 1] not in (r, gamma)]:
            template += f"[{', '.join(unusual)}]"
        slots = separator.join(f"#{place + 1}" for place in range(len(arguments)))
        return self.filled(template.replace("#*", slots), arguments, stacked)

    def filled(self, template: str, arguments: Sequence[Expr], stacked: bool) -> Box:
        """Each argument gets the brackets that its neighbours in the template call for."""
        pieces = tokens(template)
        shown = ["", *filter(visible, pieces), ""]
        small: list[bool] = []  # for each open group, whether it is a script or part of a fraction
        output, place = [], 0
        for piece in pieces:
            place += visible(piece)
            left, right = shown[place - 1], shown[place + 1]
            if piece in OPENERS:
                small.append(piece == "{" and (left in SCRIPTS or left == "}" or "frac" in left))
            elif piece in CLOSERS:
                small = small[:-1]
            if not piece.startswith("#"):
                output.append(piece)
                continue
            argument = arguments[int(piece.strip("#[]")) - 1]
            slashed = any(small) or left in SCRIPTS or (bool(small) and getattr(argument, "is_Rational", False))
            box = self.box(argument, stacked and not slashed)
            if template == piece:
                return box
            output.append(_fitted(box, left, right, "[" in piece))
        applied = shown[-2].startswith("#") and shown[-3] not in SCRIPTS
        return Box.of(_joined(output), Strength.APPLIED if applied else Strength.ATOM)

    def _sum(self, expression: Expr, stacked: bool) -> Box:
        output = ""
        for term in _terms(expression):
            negative, box = self._product(term, stacked)
            if negative or output:
                output += (" - " if negative else " + ") if output else "-"
                box = box.needing(Strength.APPLIED)
            output += box.needing(Strength.SUM).latex
        return Box(output, Strength.SUM)

    def _signed(self, expression: Expr, stacked: bool) -> Box:
        negative, box = self._product(expression, stacked)
        return Box("-" + box.needing(Strength.APPLIED).latex, Strength.SUM) if negative else box

    def _product(self, expression: Expr, stacked: bool) -> tuple[bool, Box]:
        """Whether there is a minus sign in front, and the rest."""
        factors = list(_factors(expression, everywhere=not stacked))
        negative = False
        for place, factor in enumerate(factors):
            if _is_negative(factor):
                negative, factors[place] = not negative, sympy.Rational(-factor.p, factor.q)
        above: list[Expr] = []
        below: list[Expr] = []
        after: list[Expr] = []
        for factor in factors:
            top, bottom = factor, _inverted(factor)
            if bottom is not None:
                top = sympy.S.One
            elif factor.is_Rational and factor.p > 0 and factor.q > 1 and spelling.decimal(factor) is None:
                top, bottom = sympy.Integer(factor.p), sympy.Integer(factor.q)
            after.append(top)
            if bottom is not None:
                above, below, after = [*above, *after], [*below, bottom], []
        if not below:
            return negative, self._juxtaposed(self._boxes(after, stacked))
        denominator = self._juxtaposed(self._boxes(below, False))
        if stacked:
            numerator = self._juxtaposed(self._boxes(above, False))
            fraction = Box(rf"\frac{{{numerator.latex}}}{{{denominator.latex}}}", Strength.FACTOR)
            return negative, self._juxtaposed([fraction, *self._boxes(after, True)])
        numerator = self._juxtaposed(self._boxes([*above, *after], False)).needing(Strength.PRODUCT)
        return negative, Box(f"{numerator.latex}/{denominator.needing(Strength.FACTOR).latex}", Strength.QUOTIENT)

    def _juxtaposed(self, factors: list[Box]) -> Box:
        """Beside a symbol named `ab`, the product of a and b needs its dot."""
        plain = (latex for symbol, latex in self.spellings.items() if not isinstance(symbol, Name))
        return _juxtaposed(factors, any(map(spelling.is_word, plain)))

    def _boxes(self, factors: list[Expr], stacked: bool) -> list[Box]:
        return [self._factor(factor, stacked) for factor in factors if factor != 1]

    def _factor(self, factor: Expr, stacked: bool) -> Box:
        if factor.is_Integer and factor.p >= 0:
            digits = spelling.whole(factor.p)
            return Box.of(digits, Strength.FACTOR if "^" in digits else Strength.ATOM)
        digits_or_none = spelling.decimal(factor) if factor.is_Rational and factor.p > 0 else None
        return Box.of(digits_or_none) if digits_or_none else self.box(factor, stacked)

    def _power(self, base: Expr, exponent: Expr, stacked: bool) -> Box:
        if exponent == sympy.S.Half and (self.widest_root == inf or width(self(base, stacked)) <= self.widest_root):
            return Box(rf"\sqrt{{{self(base, stacked)}}}", Strength.ATOM)
        box = self.box(base, stacked and not base.is_Rational)
        return Box(f"{box.before('^').latex}^{{{self(exponent)}}}", Strength.FACTOR)


def _quantified(application: Expr) -> list[Expr]:
    """Its arguments, with "for all z" on each event that the operator takes at every pair or state at once."""
    operator, arguments = OPERATORS.get(application.func.__name__), list(application.args)
    if operator is None or re.search(r"\\(forall|exists)", operator.latex):
        return arguments
    with suppress(TypeError), as_written():  # plain SymPy symbols have no kernel term
        for place, term in enumerate(map(to_term, application.args)):
            for point in (x, z):
                if term.type == PROP and point.variable in term.free and _closes(application, place, point):
                    arguments[place] = _at_every(point, arguments[place])
    return arguments


def _closes(application: Expr, place: int, point: Name) -> bool:
    arguments = [*application.args]
    arguments[place] = for_all(point, arguments[place])
    return to_term(application.func(*arguments)) is to_term(application)


def _inverted(factor: Expr) -> Expr | None:
    return factor.args[0] if factor.is_Pow and factor.args[1] == -1 else None


def _terms(expression: Expr) -> Iterator[Expr]:
    for term in expression.args:
        yield from _terms(term) if term.is_Add else [term]


def _factors(expression: Expr, everywhere: bool) -> Iterator[Expr]:
    """A product that was written in brackets, as in a*(b/c), stays one factor unless `everywhere`."""
    if not expression.is_Mul:
        yield expression
        return
    for place, factor in enumerate(expression.args):
        leading = place == 0 or (place == 1 and expression.args[0] == -1)
        inner = list(_factors(factor, everywhere))
        yield from inner if leading or (everywhere and not _is_negative(inner[0])) else [factor]


def _is_negative(factor: Expr) -> bool:
    return bool(factor.is_Rational and factor.p < 0)


def _juxtaposed(factors: list[Box], dotted: bool) -> Box:
    if len(factors) <= 1:
        return factors[0] if factors else Box("1", Strength.ATOM)
    last = factors[-1].needing(Strength.APPLIED if factors[-1].strength == Strength.APPLIED else Strength.PRODUCT)
    written = [*(factor.needing(Strength.PRODUCT).latex for factor in factors[:-1]), last.latex]
    output = [written[0]]
    for left, right in pairwise(written):
        numeric = right[0].isdigit() or (right.startswith(r"\frac") and re.search(r"(^|\s)[\d.]+$", left))
        wordy = dotted or spelling.is_word(left) or spelling.is_word(right)
        wordy |= left.lower().endswith("vert") and right.lower().startswith(r"\lvert")
        output += [
            r" \cdot " if numeric or wordy else r"\," if left.startswith((r"\sqrt", r"\log", r"\exp")) else "",
            right,
        ]
    return Box(_joined(output), min(last.strength, Strength.PRODUCT))


def _joined(pieces: list[str]) -> str:
    output = ""
    for piece in pieces:
        output += " " * bool(re.search(r"\\[A-Za-z]+$", output) and piece[:1].isalnum()) + piece
    return output


def _fitted(box: Box, left: str, right: str, alone: bool) -> str:
    """An argument between two tokens of a template."""
    if left in SCRIPTS:
        return f"{{{box.latex}}}"
    if left.lower() == r"\lvert" and left in box.latex:  # bars do not show which way they face
        return f"({box.latex})"
    if right in SCRIPTS:
        return box.before(right).latex
    if alone and not box.latex[0].isdigit():
        return box.needing(Strength.ATOM).latex
    for neighbour, enclosing in ((left, OPENERS), (right, CLOSERS)):
        if neighbour in ("", ",", ";", r"\colon", r"\mapsto") or neighbour in enclosing:
            continue
        sign = infix(neighbour)
        if sign is None and enclosing is OPENERS and box.latex[0].isdigit():
            return f"({box.latex})"
        if sign is None:
            box = box if enclosing is OPENERS and box.strength == Strength.APPLIED else box.needing(Strength.PRODUCT)
        elif sign == Strength.NEGATION:
            box = box.needing(Strength.SUM)
        else:
            box = box.needing(sign if sign == Strength.SUM and enclosing is CLOSERS else Strength(sign + 1))
    return box.latex
