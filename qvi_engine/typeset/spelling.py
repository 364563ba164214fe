"""The LaTeX of symbols and numbers."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import count

import sympy

from qvi_engine.kernel.signature import REAL
from qvi_engine.statements.notation import Expr, Name, to_term
from qvi_engine.typeset import to_text
from qvi_engine.typeset.glyphs import GREEK, TYPED
from qvi_engine.typeset.parsing import parse
from qvi_engine.typeset.to_latex import verbatim

PLACEHOLDER = "placeholder"  # the name of an argument in a definition, whose letter is free again after it
CIRCLE = r"\boldsymbol{\pi}"  # the number, where a policy is called pi too

_NUMERAL = re.compile(r"(\d{1,200}(?:\.\d+)?)(?: \\cdot 10\^\{(-?\d{1,5})\})?")
_LETTERS = {name: "\\" + name for name in GREEK} | {"epsilon": r"\varepsilon"}
_LETTERS |= {letter: glyph.latex for letter, glyph in TYPED.items() if glyph.latex[1:] in GREEK}


def _letter(name: str) -> str | None:
    if name.isascii() and (name.isdigit() or (len(name) == 1 and name.isalpha())):
        return name
    return _LETTERS.get(name) or (rf"\mathrm{{{name}}}" if re.fullmatch("[A-Za-z]+", name) else None)


def is_numeral(latex: str) -> bool:
    return bool(_NUMERAL.fullmatch(latex))


def _misleads(name: Name) -> bool:
    """It would print as nothing, or as a number that it is not."""
    if not (numeral := _NUMERAL.fullmatch(name.latex)):
        return not parse(name.latex)
    value = Fraction(numeral[1]) * Fraction(10) ** int(numeral[2] or 0)
    return to_term(name).type == REAL and to_term(name) is not to_term(value)


def usual(symbol: Expr) -> str:
    if isinstance(symbol, Name) and not _misleads(symbol):
        return rf"\mathrm{{{symbol.latex}}}" if re.fullmatch("[A-Za-z]{2,}", symbol.latex) else symbol.latex
    if symbol is sympy.pi:
        return r"\pi"
    match = re.fullmatch(r"([^\W\d_]+)(?:_([^\W_]+)|(\d+))?", symbol.name)
    letters = [_letter(piece) for piece in match.groups() if piece] if match else [None]
    if None in letters:
        return verbatim(symbol.name)
    return "{}_{{{}}}".format(*letters) if len(letters) == 2 else str(letters[0])


def _candidates(symbol: Expr) -> Iterator[str]:
    yield (first := usual(symbol))
    if symbol is sympy.pi:
        yield CIRCLE
    elif not isinstance(symbol, Name):
        yield verbatim(symbol.name)
    yield from ((f"({first})" if "^" in first else first) + "'" * primes for primes in count(1))


@cache
def appearance(latex: str) -> str:
    """Equal for two symbols that print alike in any medium. A terminal tells the fewest apart."""
    return to_text.write(parse(latex)).replace(" ", "")


def spellings(symbols: Iterable[Expr]) -> dict[Expr, str]:
    """LaTeX for each symbol. Of two that differ in meaning and would look alike, the later one is marked."""
    taken: dict[str, Expr] = {}
    chosen = {}
    for symbol in sorted(dict.fromkeys(symbols), key=lambda symbol: symbol is sympy.pi):
        free = (latex for latex in _candidates(symbol) if _same(taken.setdefault(appearance(latex), symbol), symbol))
        chosen[symbol] = next(free)
    return chosen


def _same(one: Expr, other: Expr) -> bool:
    if isinstance(one, Name) and isinstance(other, Name):
        return one.name == other.name == PLACEHOLDER or to_term(one) is to_term(other)
    return bool(one == other)


def whole(value: int) -> str:
    """A natural number, exactly; a long run of zeros becomes a power of ten."""
    digits = f"{Decimal(value):f}"
    leading = digits.rstrip("0")
    if len(digits) - len(leading) < 6 + (leading != "1"):
        return digits
    return (rf"{leading} \cdot " if leading != "1" else "") + f"10^{{{len(digits) - len(leading)}}}"


def exact_decimal(value: Expr) -> str | None:
    """A non-negative fraction's digits, if they soon end."""
    units, rest = divmod(value.p * 10**15 // value.q, 10**15)
    return None if 10**15 % value.q else f"{units}.{rest:015}".rstrip("0").removesuffix(".")


def decimal(value: Expr) -> str | None:
    """A positive fraction such as 99/100 as a decimal; None where the fraction reads better."""
    return None if value.p == 1 or value.q % 5 or max(value.p, value.q) < 100 else exact_decimal(value)
