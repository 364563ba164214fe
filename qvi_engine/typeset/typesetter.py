"""SymPy expressions as formulas, in the order in which they were written and with every bracket that they need."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from inspect import signature
from itertools import chain, pairwise

import sympy
from sympy.logic.boolalg import BooleanAtom

from qvi_engine.kernel.signature import PROP
from qvi_engine.statements.mdp import x, z
from qvi_engine.statements.notation import Expr, Name, Operator, as_written, operator_of, to_term
from qvi_engine.statements.operators import for_all
from qvi_engine.typeset import spelling, to_latex
from qvi_engine.typeset.formula import Formula
from qvi_engine.typeset.glyphs import GLYPHS, Role, Strength
from qvi_engine.typeset.layout import width
from qvi_engine.typeset.parsing import parse
from qvi_engine.typeset.templates import Box, filled
from qvi_engine.typeset.tree import Fenced, Group, Node, Quotient, Root, Row, Scripted, Words, base_of, role_of

RELATIONS = {"<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "=", "!=": r"\ne"}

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
    "defined as": ("#1 = #2", ""),
    "stands for": (r"#1 \iff #2", ""),
    "law of": (r"\mathbb{P}_{#1} = #2", ""),
    "at every": (r"\forall #1\colon #2", ""),
}
defined_as, stands_for, law_of, _at_every = map(sympy.Function, ("defined as", "stands for", "law of", "at every"))
_CONSTANTS = {sympy.E: "e", sympy.oo: r"\infty"}
_SHORT = 9  # ems of an argument of log that still reads well with a slash


def symbols_in(expressions: Iterable[Expr]) -> Iterator[Expr]:
    for expression in expressions:
        if isinstance(expression, sympy.Symbol) or expression is sympy.pi:
            yield expression
        elif isinstance(expression, sympy.Basic):
            yield from symbols_in(expression.args)


class Typesetter:
    """Typesets expressions that are read together: no two of their symbols print alike."""

    def __init__(self, expressions: Iterable[Expr], bold_pi: bool = False) -> None:
        """With `bold_pi`, the number is marked even if no policy is among the expressions."""
        self.spellings = spelling.spellings(symbols_in(expressions)) | ({sympy.pi: spelling.CIRCLE} if bold_pi else {})
        self._dotted = _could_spell_a_word(self.spellings)
        self._boxes: dict[tuple[Expr, bool], Box] = {}

    def __call__(self, expression: Expr) -> str:
        """LaTeX for prose, where it stands between dollar signs."""
        return to_latex.write(self.box(expression, False).row)

    def formula(self, expression: Expr) -> Formula:
        return Formula(lambda stacked: self.box(expression, stacked))

    def continuation(self, relation: Expr) -> Formula:
        """A relation without its left side."""
        return self.templated(f"{RELATIONS[relation.rel_op]} #1", [relation.rhs])

    def chained(self, first: Expr, second: Expr) -> Formula:
        """Two relations that share their middle."""
        template = f"#1 {RELATIONS[first.rel_op]} #2 {RELATIONS[second.rel_op]} #3"
        return self.templated(template, [first.lhs, *second.args])

    def templated(self, template: str, arguments: Sequence[Expr]) -> Formula:
        """A template, as an operator has one, at these arguments."""
        return Formula(lambda stacked: self._filled(template, arguments, stacked))

    def box(self, expression: Expr, stacked: bool) -> Box:
        if type(expression) in (int, Fraction):
            expression = sympy.Rational(expression)
        if not isinstance(expression, sympy.Basic):
            return Box((Words(str(expression), typewriter=True),), Strength.OPEN)
        if (expression, stacked) not in self._boxes:
            self._boxes[expression, stacked] = self._box(expression, stacked)
        return self._boxes[expression, stacked]

    def _box(self, expression: Expr, stacked: bool) -> Box:
        if expression.is_Symbol or expression is sympy.pi:
            return Box.of(parse(self.spellings.get(expression) or spelling.usual(expression)))
        if expression.is_Rational or expression.is_Mul or _inverted(expression) is not None:
            return self._signed(expression, stacked)
        if expression.is_Add:
            return self._sum(expression, stacked)
        if expression.is_Pow:
            return self._power(expression.base, expression.exp, stacked)
        if expression.is_Relational:
            return self._filled(f"#1 {RELATIONS[expression.rel_op]} #2", expression.args, stacked)
        if isinstance(expression, BooleanAtom):
            return Box.of((Words(str(expression).lower()),))
        if expression.is_Atom:
            return Box.of(parse(_CONSTANTS.get(expression) or sympy.latex(expression)))
        return self._applied(expression.func.__name__, operator_of(expression), _quantified(expression), stacked)

    def _applied(self, name: str, operator: Operator | None, arguments: Sequence[Expr], stacked: bool) -> Box:
        if operator is not None:
            template, separator = operator.latex + _unshown(operator, arguments), operator.separator
        else:
            template, separator = _TEMPLATES.get(name, (to_latex.verbatim(name) + "(#*)", ", "))
        if name in ("all_of", "any_of"):
            inner = [part.args if part.func.__name__ == name and part.args else [part] for part in arguments]
            if list(chain(*inner)) != list(arguments):
                return self._applied(name, operator, list(chain(*inner)), stacked)
            if len(arguments) <= 1:
                return self.box(arguments[0] if arguments else sympy.sympify(name == "all_of"), stacked)
        if operator is None and name == "log" and len(arguments) == 2:
            template = r"\log_{#2}(#1)"
        if name == "log" and width(self.box(arguments[0], False).row) <= _SHORT:
            stacked = False
        if "#*" in template:
            return self._listed(template, separator, arguments, stacked)
        return self._filled(template, arguments, stacked)

    def _listed(self, template: str, separator: str, arguments: Sequence[Expr], stacked: bool) -> Box:
        slots = separator.join(f"#{{{place}}}" for place in range(1, len(arguments) + 1))
        return self._filled(template.replace("#*", slots), arguments, stacked)

    def _filled(self, template: str, arguments: Sequence[Expr], stacked: bool) -> Box:
        return filled(template, partial(self._argument, arguments, stacked))

    def _argument(self, arguments: Sequence[Expr], stacked: bool, index: int, small: bool, enclosed: bool) -> Box:
        """A fraction has a slash in a script, and so has a number in an argument list."""
        slashed = small or (enclosed and getattr(arguments[index], "is_Rational", False))
        return self.box(arguments[index], stacked and not slashed)

    def _sum(self, expression: Expr, stacked: bool) -> Box:
        row: list[Node] = []
        for term in _terms(expression):
            negative, box = self._product(term, stacked)
            if negative or row:
                row.append(GLYPHS["-" if negative else "+"])
                box = box.needing(Strength.APPLIED)
            row += box.needing(Strength.SUM).row
        return Box(tuple(row), Strength.SUM)

    def _signed(self, expression: Expr, stacked: bool) -> Box:
        negative, box = self._product(expression, stacked)
        return Box((GLYPHS["-"], *box.needing(Strength.APPLIED).row), Strength.SUM) if negative else box

    def _product(self, expression: Expr, stacked: bool) -> tuple[bool, Box]:
        """Whether there is a minus sign in front, and the rest."""
        factors = list(_multiplied(expression, everywhere=not stacked))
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
            return negative, self._juxtaposed(self._factors(after, stacked))
        denominator = self._juxtaposed(self._factors(below, False))
        if stacked:
            numerator = self._juxtaposed(self._factors(above, False))
            fraction = Box((Quotient(numerator.row, denominator.row),), Strength.FACTOR)
            return negative, self._juxtaposed([fraction, *self._factors(after, True)])
        numerator = self._juxtaposed(self._factors([*above, *after], False)).needing(Strength.PRODUCT)
        return negative, Box(
            (*numerator.row, GLYPHS["/"], *denominator.needing(Strength.FACTOR).row), Strength.QUOTIENT
        )

    def _juxtaposed(self, factors: list[Box]) -> Box:
        if len(factors) <= 1:
            return factors[0] if factors else Box.of(parse("1"))
        last = factors[-1] if factors[-1].strength == Strength.APPLIED else factors[-1].needing(Strength.PRODUCT)
        rows = [*(factor.needing(Strength.PRODUCT).row for factor in factors[:-1]), last.row]
        row = rows[0]
        for left, right in pairwise(rows):
            row += parse(r"\cdot" if self._dotted else _between(left, right)) + right
        return Box(row, min(last.strength, Strength.PRODUCT))

    def _factors(self, factors: list[Expr], stacked: bool) -> list[Box]:
        return [self._factor(factor, stacked) for factor in factors if factor != 1]

    def _factor(self, factor: Expr, stacked: bool) -> Box:
        if factor.is_Integer and factor.p >= 0:
            digits = spelling.whole(factor.p)
            return Box.of(parse(digits), Strength.FACTOR if "^" in digits else Strength.ATOM)
        decimal = spelling.decimal(factor) if factor.is_Rational and factor.p > 0 else None
        return Box.of(parse(decimal)) if decimal else self.box(factor, stacked)

    def _power(self, base: Expr, exponent: Expr, stacked: bool) -> Box:
        if exponent == sympy.S.Half:
            return Box((Root(self.box(base, stacked).row),), Strength.ATOM)
        script = ("^", Group(self.box(exponent, False).row))
        box = self.box(base, stacked and not base.is_Rational)
        if box.is_call:
            return Box((*box.row[:-1], Scripted(box.row[-1], (script,))), Strength.FACTOR)
        return Box((box.with_scripts((script,)),), Strength.FACTOR)


def _could_spell_a_word(spellings: dict[Expr, str]) -> bool:
    """Beside a symbol `ab`, the product of a and b needs its dot."""
    looks = {symbol: spelling.appearance(latex) for symbol, latex in spellings.items()}
    words = [symbol for symbol, latex in spellings.items() if _is_word(parse(latex))]
    return any(not isinstance(word, Name) or set(looks[word]) <= set(looks.values()) for word in words)


def _unshown(operator: Operator, arguments: Sequence[Expr]) -> str:
    """A template for the arguments that the operator's own leaves out, by name, unless they are its parameters."""
    hidden = [place for place in range(len(arguments)) if not re.search(rf"#(\*|\[?{place + 1})", operator.latex)]
    if not hidden:
        return ""
    names = [name.replace("_", " ") for name in signature(operator.shorthand_for or operator.meaning).parameters]
    names += ["with"] * (len(arguments) - len(names))
    with as_written():
        usual = operator.parameters() if operator.parameters else [None] * len(arguments)
    unusual = [rf"\text{{{names[place]} }} #{place + 1}" for place in hidden if arguments[place] != usual[place]]
    return f"[{', '.join(unusual)}]" if unusual else ""


def _between(left: Row, right: Row) -> str:
    """A dot or a space between two factors, where they would otherwise be misread."""
    end, start = base_of(left[-1]), base_of(right[0])
    digit = start.body[0] if isinstance(start, Group) and start.body and role_of(end) == Role.NUMBER else start
    numeric = role_of(digit) == Role.NUMBER or (isinstance(start, Quotient) and role_of(left[-1]) == Role.NUMBER)
    bars = isinstance(end, Fenced) and isinstance(start, Fenced) and end.closing.text + start.opening.text in "||‖‖|"
    if numeric or bars or _is_word(left) or _is_word(right):
        return r"\cdot"
    return r"\," if isinstance(left[0], Root) or role_of(left[0]) == Role.FUNCTION else ""


def _is_word(row: Row) -> bool:
    first = base_of(row[0])
    return isinstance(first, Words) or (isinstance(first, Group) and first.command == r"\mathrm")


@cache
def _quantified(application: Expr) -> list[Expr]:
    """Its arguments, with "for all z" on each event that the operator takes at every pair or state at once."""
    operator, arguments = operator_of(application), list(application.args)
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


def _multiplied(expression: Expr, everywhere: bool) -> Iterator[Expr]:
    """A product that was written in brackets, as in a*(b/c), stays one factor unless `everywhere`."""
    if not expression.is_Mul:
        yield expression
        return
    for place, factor in enumerate(expression.args):
        leading = place == 0 or (place == 1 and expression.args[0] == -1)
        inner = list(_multiplied(factor, everywhere))
        yield from inner if leading or (everywhere and not _is_negative(inner[0])) else [factor]


def _is_negative(factor: Expr) -> bool:
    return bool(factor.is_Rational and factor.p < 0)
