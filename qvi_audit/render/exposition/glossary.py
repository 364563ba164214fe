"""The symbols that a text must introduce, each with what its declaration says that it means."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count

import sympy

from proofs.definitions import hard_class, symbols
from qvi_audit.render.documents.prose import formulas_in, listed
from qvi_engine.kernel.signature import MODEL, PAIR, PROP, REAL, RUN, STATE, TABLE, KernelError, Type, fn, law
from qvi_engine.kernel.terms import Term
from qvi_engine.statements import operators
from qvi_engine.statements.notation import (
    OPERATORS,
    Expr,
    Name,
    as_written,
    define,
    operator_of,
    to_term,
    unfolded_once,
)
from qvi_engine.typeset import Typesetter
from qvi_engine.typeset.spelling import PLACEHOLDER, appearance, is_numeral, usual
from qvi_engine.typeset.typesetter import defined_as, law_of, stands_for

_DECLARED = [value for module in (symbols, hard_class, operators) for value in vars(module).values()]
_STANDARD = {value for value in _DECLARED if isinstance(value, Name | sympy.FunctionClass)}
_NAMES = [value for module in (symbols, hard_class) for value in vars(module).values() if isinstance(value, Name)]
_VARIABLES = [name for name in dict.fromkeys(_NAMES) if name.variable is not None]
_OPERATORS = {value for value in vars(operators).values() if isinstance(value, sympy.FunctionClass)}
_AVERAGES = (operators.chance, operators.row_chance, operators.expected)
_ANY_NUMBER = "a real number"  # what a letter is unless the text says more
_NOUNS: dict[Type, str] = {
    REAL: "a number",
    PROP: "a condition",
    PAIR: "a pair",
    STATE: "a state",
    TABLE: "a function of the pair",
    fn(PAIR, PROP): "a set of pairs",
    law(STATE): "a law of the state",
    law(MODEL): r"a law of $\widehat{P}$",
    law(RUN): "a law of the run",
    law(TABLE): "a law of a function of the pair",
}
_POINTS: dict[Type, str] = {
    PAIR: "the state-action pair",
    STATE: "the state",
    MODEL: r"$\widehat{P}$",
    RUN: "the run",
    TABLE: "$u$",
}


@dataclass(frozen=True, eq=False)
class Sign:
    """A variable, an abbreviation, or an operator at its parameters."""

    use: Expr
    means: str  # words that follow "<use> is"
    title: str
    expansion: Expr | None  # as far as the text shows it
    is_condition: bool = False

    @cached_property
    def look(self) -> str:
        return look(self.use)

    @property
    def is_standard(self) -> bool:
        return is_standard(self.use)

    @property
    def is_variable(self) -> bool:
        return isinstance(self.use, Name) and self.use.variable is not None

    @property
    def is_generic(self) -> bool:
        """A variable of which nothing is said but its type."""
        return self.is_variable and (self.means == _sort(self.use) or self.means.startswith("a function of the"))

    def equation(self) -> Expr:
        with as_written():
            if isinstance(self.use, Name) and usual(self.use).isdigit():  # a law, named by its subscript
                return law_of(self.use, self.expansion)
            return (stands_for if self.is_condition else defined_as)(self.use, self.expansion)

    def words(self, setter: Typesetter) -> str:
        """`means`, with the parameters in the places of #1, #2 and so on."""

        def filled(text: str, template: str) -> str:
            return re.sub(r"#(\d)", lambda slot: template.format(setter(self.use.args[int(slot[1]) - 1])), text)

        pieces = self.means.split("$")
        return "$".join(filled(piece, " {} " if place % 2 else "${}$") for place, piece in enumerate(pieces))


class Glossary:
    """The signs of one document. Unless it is `complete`, the standard notions are explained in words alone."""

    def __init__(self, results: Iterable[Sequence[Expr]], complete: bool) -> None:
        """For each result, all the formulas that it shows."""
        self.complete = complete
        self._by_head: dict[object, Sign | None] = {}
        self._by_meaning: dict[tuple[object, ...], Sign] = {}
        self._ingredients: dict[Sign, list[Sign]] = {}
        uses = Counter(sign for formulas in results for sign in self.needed(formulas))
        lasting = [sign for sign, results in uses.items() if _lasts(sign, results)]
        self.shared = {needed for sign in lasting for needed in (*self.ingredients(sign), sign)}
        self.signs = list(uses)
        self.has_policy_pi = any(getattr(part, "latex", "") == r"\pi" for part in walk(sign.use for sign in uses))

    def needed(self, expressions: Iterable[Expr]) -> list[Sign]:
        """The signs in these expressions, each after those that explain it."""
        found: dict[Sign, None] = {}
        for part in walk(expressions):
            if (sign := self.sign(part)) is not None and sign not in found:
                found |= dict.fromkeys([*self.ingredients(sign), sign])
        return list(found)

    def ingredients(self, sign: Sign) -> list[Sign]:
        if sign not in self._ingredients:
            self._ingredients[sign] = []  # the words for two signs may mention each other
            parameters = sign.use.args if sign.is_standard else ()  # any other sign's are introduced before it
            own = {self.sign(argument) for argument in parameters if not _is_model(argument)}
            mentioned = (
                mentioned_in(sign.words(Typesetter([])), variables=True) if sign.is_standard and _declared(sign) else []
            )
            found = self.needed([*sign.use.args, *mentioned, sign.expansion])
            covered = {other.use.variable for other in found if other.is_variable}
            hidden = [name for name in variables_behind([sign.use]) if name.variable not in covered]
            found += self.needed(name for name in hidden if len(name.latex) > 1 and name.latex in _template(sign.use))
            self._ingredients[sign] = [other for other in found if other not in (sign, *own)]
        return self._ingredients[sign]

    def sign(self, part: Expr) -> Sign | None:
        """None if it needs no introduction."""
        head = part if isinstance(part, Name) else part.func
        if head not in self._by_head:
            sign = self._named(part) if isinstance(part, Name) else self._applied(part)
            self._by_head[head] = sign and self._by_meaning.setdefault(_identity(sign), sign)
        return self._by_head[head]

    def _named(self, name: Name) -> Sign | None:
        if name.variable is not None:
            means = name.means or _sort(name)
            return (
                None if means == _ANY_NUMBER or name is symbols.z or name is symbols.x else Sign(name, means, "", None)
            )
        if name.name == PLACEHOLDER or _is_spelled_out(name):
            return None
        expansion = self._expansion(name, bool(name.means and not name.title))
        return Sign(name, name.means, name.title, expansion, to_term(name).type == PROP)

    def _applied(self, use: Expr) -> Sign | None:
        operator = operator_of(use)
        if operator is None or not (operator.means or operator.title or _needs_definition(use)):
            return None
        with as_written():
            general = use.func(*operator.parameters()) if operator.parameters else _typical(use)
        expansion = (
            self._expansion(general, bool(operator.means and not operator.title)) if operator.shorthand_for else None
        )
        is_condition = isinstance(meaning := _meaning(use), Term) and meaning.type == PROP
        return Sign(general, operator.means, operator.title, expansion, is_condition)

    def _expansion(self, use: Expr, explained: bool) -> Expr | None:
        expansion = unfolded_once(use)
        expansion = expansion if isinstance(expansion, sympy.Basic) else sympy.Rational(expansion)
        if explained and (not self.complete or use.func in _OPERATORS):
            inner = expansion
            while inner.is_Function and (deeper := unfolded_once(inner)) is not inner:
                inner = deeper
            if inner.is_Function and (is_standard(use) or (use.is_Function and inner.func in _AVERAGES)):
                return None
            expansion = inner if is_standard(use) and not self.complete else expansion
        return expansion


def walk(expressions: Iterable[Expr]) -> Iterator[Expr]:
    """Every subexpression, in the order of writing."""
    pending = list(expressions)[::-1]
    while pending:
        expression = pending.pop()
        if isinstance(expression, sympy.Basic):
            yield expression
            spelled_out = isinstance(expression, Name) and _is_spelled_out(expression)
            pending += [expression.definition] if spelled_out else expression.args[::-1]


@cache
def look(expression: Expr) -> str:
    """Equal for expressions that print alike."""
    return appearance(Typesetter([expression])(expression))


def is_standard(part: Expr) -> bool:
    """It belongs to the paper's notation, which a document introduces at its start."""
    return (part if isinstance(part, Name) else part.func) in _STANDARD


def mentioned_in(prose: str, variables: bool = False) -> list[Expr]:
    """The standard abbreviations that some words name. A variable's letter may stand for something else there."""
    names = (_standard_looks().get(appearance(formula)) for formula in formulas_in(prose))
    return [
        name for name in names if name and (getattr(name, "variable", None) is None or (variables and _is_model(name)))
    ]


@cache
def rank(name: Name) -> int:
    """The paper's variables come in the order in which they are declared, and any others after them."""
    return next((place for place, declared in enumerate(_DECLARED) if declared is name), len(_DECLARED))


@cache
def _standard_looks() -> dict[str, Expr]:
    with as_written():
        model = hard_class.model(hard_class.stay)
    return {look(use): use for use in (model, *reversed(_DECLARED)) if use is model or isinstance(use, Name)}


def variables_behind(expressions: Iterable[Expr]) -> list[Name]:
    """The paper's variables on which these depend, even where an abbreviation hides them."""
    terms = (_meaning(expression) for expression in expressions if isinstance(expression, sympy.Basic))
    free = {variable for term in terms if isinstance(term, Term) for variable in term.free}
    return [name for name in _VARIABLES if name.variable in free]


def _template(use: Expr) -> str:
    return operator.latex if (operator := operator_of(use)) else ""


def _is_model(name: Expr) -> bool:
    """It is part of the MDP or its sample, and so never just a parameter of a definition."""
    return name in (symbols.P, symbols.P_hat, symbols.gamma, symbols.r, symbols.n, symbols.Q_0)


def _declared(sign: Sign) -> str:
    """Its words, unless they only tell its type."""
    return sign.use.means if isinstance(sign.use, Name) else sign.means


def _identity(sign: Sign) -> tuple[object, ...]:
    """Equal for two declarations of one thing."""
    return sign.look, _meaning(sign.use), bool(_declared(sign))


def _meaning(use: Expr) -> object:
    """Its term. The letters that explain an operator need not have the types of its arguments."""
    try:
        return to_term(use)
    except (TypeError, KernelError):
        return use.func


def _lasts(sign: Sign, results: int) -> bool:
    """It is introduced once, for all the results that follow."""
    particular = _declared(sign) and not sign.is_generic
    return bool(sign.title or (particular and (sign.is_standard or results > 1)))


@cache
def _is_spelled_out(name: Name) -> bool:
    """An abbreviation that prints as what it stands for, or a number that prints as its digits."""
    if name.variable is not None or name.name == PLACEHOLDER:
        return False
    if is_numeral(usual(name)) and to_term(name).type == REAL:
        return True
    return not name.title and look(name.definition) == look(name)


def _needs_definition(use: Expr) -> bool:
    """A shorthand does, unless its template is itself a formula, such as a ≤ x ≤ b."""
    operator = OPERATORS[use.func.__name__]
    is_formula = re.match(r"[^{]*(=|<|\\le\b|\\in\b)", operator.latex) and r"\text" not in operator.latex
    return operator.shorthand_for is not None and not is_formula and use.func is not symbols.difference


def _typical(use: Expr) -> Expr:
    """A use of an operator whose arguments stand for any: this one, or else one with letters in their places."""
    letters = chain("ywms", (f"w_{{{index}}}" for index in count(1)))
    general = use.func(*(_placeholder(letter, value) for value, letter in zip(use.args, letters, strict=False)))
    variables = {name for name in use.args if isinstance(name, Name) and name.variable is not None}
    implicit = set(walk([unfolded_once(general)]))
    return use if len(variables - implicit) == len(use.args) else general


def _placeholder(letter: str, typical: Expr) -> Name:
    """It has the type of the value that it stands for."""
    return define(PLACEHOLDER, letter, lambda: typical)


def _sort(name: Name) -> str:
    """What a variable is, by its type alone."""
    term = to_term(name)
    noun = _NOUNS.get(term.type, "a function")
    points: list[str] = []
    while term.op == "app":
        term, point = term.args
        points.insert(0, _POINTS[point.type])
    if term.type == fn(STATE, PAIR):
        return "a function from states to pairs"
    if not points:
        return _ANY_NUMBER if term.type == REAL else noun
    return f"a function of {listed(points)}" if noun == "a number" else f"{noun} that depends on {listed(points)}"
