"""How a piece of LaTeX mathematics reads: its parts, and how tightly they hold together.

Brackets are decided from the LaTeX itself, so a new symbol or template needs no table of precedences.
"""

import re
from enum import IntEnum
from functools import cache
from typing import TypeVar

Value = TypeVar("Value")


class Strength(IntEnum):
    OPEN = 0  # implications, quantifiers, lists
    CONNECTIVE = 1
    NEGATION = 2
    RELATION = 3
    SUM = 4
    APPLIED = 5  # PV or a sum over z: a factor that followed would seem to be inside
    QUOTIENT = 6
    PRODUCT = 7
    FACTOR = 8  # a power, a fraction or f(x)
    ATOM = 9


OPENERS = frozenset(["{", "(", "[", r"\{", r"\lVert", r"\lvert", r"\lfloor", r"\lceil", r"\langle"])
CLOSERS = frozenset(["}", ")", "]", r"\}", r"\rVert", r"\rvert", r"\rfloor", r"\rceil", r"\rangle"])
SCRIPTS = frozenset("^_")
FUNCTIONS = (r"\log", r"\exp", r"\max", r"\min", r"\operatorname", r"\mathbb", r"\mathrm", r"\mathbf")


def _each(commands: str, value: Value) -> dict[str, Value]:
    return dict.fromkeys(commands.split(), value)


_INFIX = {
    **_each(r"\Rightarrow \Leftrightarrow \implies \iff \mapsto \forall \exists \colon , ;", Strength.OPEN),
    **dict.fromkeys((r"\text{ and }", r"\text{ or }", r"\land", r"\lor"), Strength.CONNECTIVE),
    **dict.fromkeys((r"\text{not }", r"\neg"), Strength.NEGATION),
    **_each(r"= < > \le \ge \leq \geq \ne \neq \in \notin \sim \approx \to \mid", Strength.RELATION),
    **_each(r"+ - \pm \mp \cap \cup \oplus \triangle", Strength.SUM),
    "/": Strength.QUOTIENT,
    **_each(r"\cdot \times", Strength.PRODUCT),
}
_LARGE = (r"\sum", r"\prod", r"\int", r"\sup", r"\inf", r"\lim", r"\max", r"\min")
_ARGUMENTS = {
    **_each(r"\frac \tfrac \dfrac \binom", 2),
    **_each(r"\sqrt \hat \widehat \bar \overline \underline \tilde \widetilde \check \boldsymbol", 1),
    **_each(r"\operatorname \mathbb \mathrm \mathbf \mathcal \mathit \mathsf \mathfrak", 1),
}
_TOKEN = re.compile(r"#\[\d\]|#\d|\\text(?:tt|it|rm)?\{[^{}]*\}|\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\s+|.", re.DOTALL)
_INVISIBLE = re.compile(r"\s+|\\[,;:! ]|\\(q?quad|[bB]igg?[lr]?|left|right|(no)?limits|(text|display)style)")


def tokens(latex: str) -> list[str]:
    return _TOKEN.findall(latex)


def visible(token: str) -> bool:
    return not _INVISIBLE.fullmatch(token)


def infix(token: str) -> Strength | None:
    """How tightly a sign binds; words between formulas count as a relation. None for an operand."""
    if token in _INFIX:
        return _INFIX[token]
    return Strength.RELATION if token.startswith(r"\text{") and " " in token else None


@cache
def parts(latex: str) -> tuple[str, ...]:
    """The outermost visible parts: a bracketed group is one, and so is a command with its arguments."""
    found: list[str] = []
    depth = wanted = 0
    for token in tokens(latex):
        if depth:
            found[-1] += token
        elif not visible(token):
            continue
        elif wanted:
            found[-1] += token if token == "{" else f" {token}"
            wanted -= 1
        else:
            found.append(token)
            wanted = _ARGUMENTS.get(token, 0)
        depth = max(0, depth + (token in OPENERS) - (token in CLOSERS))
    return tuple(found)


def bases(latex: str) -> list[str]:
    """The outermost parts, without their scripts and primes."""
    every = parts(latex)
    return [
        part for before, part in zip(("", *every), every, strict=False) if not {before, part} & SCRIPTS and part != "'"
    ]


def strength(latex: str) -> Strength:
    outer = bases(latex)
    called = len(outer) == 2 and outer[0].startswith(FUNCTIONS) and outer[1].startswith(("(", "[", r"\{"))
    if called or (len(outer) == 1 and "frac" in tokens(outer[0])[0]):
        return Strength.FACTOR
    if len(outer) <= 1:
        return Strength.ATOM
    signs = [sign for sign in map(infix, outer) if sign is not None]
    return min([*signs, Strength.APPLIED if set(outer) & set(_LARGE) else Strength.PRODUCT])
