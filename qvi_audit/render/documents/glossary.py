"""What the symbols of a statement mean: in words for the standard ones, and by their definitions for the rest."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, count

import sympy

from proofs.definitions import hard_class, symbols
from qvi_audit.render.documents.prose import listed
from qvi_engine.kernel.signature import MODEL, PAIR, PROP, REAL, RUN, STATE, Type, fn, law
from qvi_engine.kernel.terms import Term
from qvi_engine.statements.notation import OPERATORS, Expr, Name, as_written, define, to_term
from qvi_engine.typeset import latex
from qvi_engine.typeset.formulas import defined_as, law_of, means
from qvi_engine.typeset.spelling import PLACEHOLDER

# By the name of a symbol or an operator. "=" stands for the symbol's own definition.
MEANINGS = {
    "N": r"$N$ is the number of state-action pairs $z$",
    "r": r"$r$ is the reward",
    "P": r"$P$ is the transition model",
    "pi": r"$\pi$ gives each state a pair",
    "P_hat": r"$\widehat{P}$ is the empirical model",
    "beta": "=",
    "Q_star": r"$Q^*$ is the optimal action value",
    "V_star": "=",
    "pi_star": r"$\pi^*$ is greedy for $Q^*$",
    "Q_hat": r"$\widehat{Q}^*$ is the optimal action value under $\widehat{P}$",
    "V_hat": "=",
    "pi_hat": r"$\widehat{\pi}^*$ is greedy for $\widehat{Q}^*$",
    "Q_pi": "=",
    "Q_after": r"$Q_k$ is the $k$-th iterate of QVI from $Q_0$, under $\widehat{P}$",
    "return_variance": r"$\mathbb{V}^\pi$ is the variance of the discounted return under $\pi$",
    "Pr": r"$\mathbb{P}$ is over $\widehat{P}$, built from $n$ independent draws at each pair",
    "sampled": r"$P^{\otimes n}$ is the law of $\widehat{P}$, built from $n$ independent draws at each pair",
    "norm": r"$\lVert f \rVert$ is the largest $\lvert f(z) \rvert$",
    "under": r"$f_\pi(x)$ is $f(x, \pi(x))$",
    "greedy": r"$\pi_f$ is greedy for $f$",
    "ahead": r"$P^\pi f$ is the mean of $f$ at the next pair, under $\pi$",
    "optimal": r"$Q^*_M$ is the optimal action value under the model $M$, and $Q^*_M[f]$ that for the reward $f$",
    "coin": r"$\delta_x$ is the point mass at $x$",
    "Pr_with": r"$\mathbb{P}_n$ is over $\widehat{P}$, built from $n$ independent draws at each pair",
    "loop": r"$\mathrm{loop}$ holds at the pairs that pay $1$",
    "onward": r"$\mathrm{next}$ is the state to which a pair moves on",
    "model": r"in the model $M(p)$ each loop stays with probability $p$, and otherwise every pair moves on",
    "values_of": r"$Q^*_p$ is the optimal action value of $M(p)$",
    "A": r"$\mathfrak{A}$ is an algorithm, which may be adaptive and randomised, with boundedly many rounds",
    "interact": r"$\mathfrak{A} \text{ on } M$ is the law of its run $\omega$ on the model $M$",
    "visits": r"$T_z$ counts the run's draws from $z$",
    "Q_T": r"$Q_T^{\mathfrak{A}}$ is the run's estimate",
    "own_estimate": r"$k_z$ counts the run's draws from $z$ that stay",
    "neighbour": r"$u \triangle \{z\}$ is the set $u$ with $z$ added or removed",
    "state_of": r"$x(z)$ is the state of the pair $z$",
}
# Their templates say all that there is to say.
_PLAIN = frozenset(
    ("within", "between", "is_natural", "is_counting", "difference", "variance", "deviation", "best", "ahead")
)
_STANDARD = {value for module in (symbols, hard_class) for value in vars(module).values() if isinstance(value, Name)}
_NOUNS: dict[Type, str] = {
    REAL: "number",
    PROP: "condition",
    PAIR: "pair",
    STATE: "state",
    fn(PAIR, PROP): "set of pairs",
    law(STATE): "law of the state",
    law(MODEL): r"law of $\widehat{P}$",
}
_POINTS: dict[Type, str] = {PAIR: "$z$", STATE: "$x$", MODEL: r"$\widehat{P}$", RUN: "the run"}
_LETTERS = "ywabsmhl"


def walk(expressions: Iterable[Expr]) -> Iterator[Expr]:
    """Every subexpression, in the order of writing."""
    for expression in expressions:
        if isinstance(expression, sympy.Basic):
            yield expression
            yield from walk(expression.args)


def _key(expression: Expr) -> str:
    return expression.name if isinstance(expression, Name) else str(expression.func.__name__)


class Glossary:
    """Defines each abbreviation of a claim once, in the order in which they are met."""

    def __init__(self, written: Iterable[Expr]) -> None:
        """`written` is all that the claim shows; its letters are not used for placeholders."""
        self._seen: set[object] = set()
        self._meanings: dict[str, str] = {}
        taken = {name.latex for name in _names_under(written)}
        self._letters = [letter for letter in _LETTERS if letter not in taken]

    @property
    def meanings(self) -> dict[str, str]:
        """Prose for each standard symbol met so far."""
        return {key: self._meanings[key] for key in MEANINGS if key in self._meanings}

    def definition(self, name: Name) -> Expr:
        self._seen.add(_identity(name))
        build = _shorthand(name.definition)
        with as_written():
            return _equation(name, _abbreviated(build(*name.definition.args)) if build else name.definition)

    def definitions(self, expressions: Iterable[Expr]) -> list[Expr]:
        """Those that the expressions need, and that have not been given yet."""
        parts = list(walk(expressions))
        found = []
        for part in parts:
            key = _key(part)
            if is_standard(part):
                self._meanings[key] = self._meaning(part)
            elif isinstance(part, Name):
                if part.variable is None and key != PLACEHOLDER and _identity(part) not in self._seen:
                    equation = self.definition(part)
                    if latex(equation.args[1]) == part.latex:  # it spells out its own meaning
                        found += self.definitions([equation.args[1]])
                    else:
                        found.append(equation)
            elif (build := _shorthand(part)) and self._seen.isdisjoint((key, part)):
                use = self._typical({other: None for other in parts if other.func is part.func}, build)
                with as_written():
                    found.append(_equation(use, build(*use.args)))
        return found + self.definitions(equation.args[1] for equation in found) if found else []

    def _meaning(self, part: Expr) -> str:
        if MEANINGS[_key(part)] != "=":
            return MEANINGS[_key(part)]
        self.definitions([part.definition])
        return f"${latex(_equation(part, part.definition), display=False)}$"

    def _typical(self, uses: Collection[Expr], build: Callable[..., Expr]) -> Expr:
        """The use of a shorthand at which to define it: one whose arguments stand for any, or its only one."""
        first = next(iter(uses))
        letters = chain(self._letters, (f"w_{{{index}}}" for index in count(1)))
        placeholders = [_placeholder(letter, value) for value, letter in zip(first.args, letters, strict=False)]
        with as_written():
            general, implicit = first.func(*placeholders), set(walk([build(*placeholders)]))
        for use in uses:
            if len({name for name in use.args if getattr(name, "variable", None) is not None} - implicit) == len(
                use.args
            ):
                general = use
                break
        else:
            if len(uses) == 1 and all(argument.is_Integer for argument in first.args):
                self._seen.add(first)
                return first
        self._seen.add(_key(first))
        return general


def _placeholder(letter: str, typical: Expr) -> Name:
    """It has the type of the value that it stands for."""
    return define(PLACEHOLDER, letter, lambda: typical)


def _names_under(expressions: Iterable[Expr]) -> Iterator[Name]:
    for name in dict.fromkeys(part for part in walk(expressions) if isinstance(part, Name)):
        yield from (name, *_names_under([name.definition]))


def _shorthand(use: Expr) -> Callable[..., Expr] | None:
    """What builds the meaning of an operator that needs a definition."""
    key = _key(use) if isinstance(use, sympy.Function) else ""
    if key not in OPERATORS or key in _PLAIN or key in MEANINGS:
        return None
    return OPERATORS[key].shorthand_for


def _abbreviated(expression: Expr) -> Expr:
    return expression.xreplace({symbols.Q_pi.definition: symbols.Q_pi})


def sort_of(name: Name) -> str | None:
    """What a variable is, unless it is a plain number or is explained in words."""
    if name.variable is None or name.variable.type == REAL or is_standard(name) or name in (symbols.z, symbols.x):
        return None
    term = to_term(name)
    points: list[str] = []
    noun = _NOUNS.get(term.type, "function")
    while term.op == "app":
        term, point = term.args
        points.insert(0, _POINTS[point.type])
    if not points:
        return noun
    return f"function of {listed(points)}" if noun == "number" else f"{noun} for each {listed(points)}"


def _identity(name: Name) -> object:
    return name.latex, to_term(name).serial


def is_standard(part: Expr) -> bool:
    return _key(part) in MEANINGS and (not isinstance(part, Name) or part in _STANDARD)


def _equation(left: Expr, right: Expr) -> Expr:
    right = sympy.Symbol(str(right)) if isinstance(right, Term) else right
    with as_written():
        if isinstance(left, Name) and left.latex.isdigit():  # a law, named by its subscript
            return law_of(left, right)
        return (means if to_term(left).type == PROP else defined_as)(left, right)
