"""The functions, brackets and words that a claim may use."""

import unicodedata
from collections.abc import Callable
from functools import partial

from qvi_engine.kernel.terms import Term, eq, exp, log, make, sqrt
from qvi_engine.provers.inequalities.reading.tokens import CLOSE, OPEN

UNARY: dict[str, Callable[[Term], Term]] = {
    "sqrt": sqrt,
    "ln": log,
    "log2": lambda x: log(x) / log(2),
    "log10": lambda x: log(x) / log(10),
    "ceil": lambda x: make("ceiling", x),
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "tanh": lambda x: (exp(x) - exp(-x)) / (exp(x) + exp(-x)),
    **{name: partial(make, name) for name in ("log", "exp", "abs", "floor", "ceiling")},
}
FUNCTIONS = (*sorted(UNARY), "max", "min")
COMPARISONS: dict[str, Callable[[Term, Term], Term]] = {
    "<": Term.__lt__,
    "<=": Term.__le__,
    ">": Term.__gt__,
    ">=": Term.__ge__,
    "==": eq,
    "!=": lambda left, right: ~eq(left, right),
}
BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|", "|(": ")|", "⌊": "⌋", "⌈": "⌉", OPEN: CLOSE}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SMALL_GREEK = _words(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi "
    "psi omega"
)
GREEK = _SMALL_GREEK | {name.title() for name in _SMALL_GREEK}
KNOWN_NAMES = GREEK | _words("eps ell lam var std err gap reg tol dim")  # these are no products of letters
OTHER_FUNCTIONS = _words("sin cos tan cot arcsin arccos arctan asin acos atan erf erfc lg sgn")
CONDITIONS = _words("for if when whenever where with given provided assuming")  # what follows one is a given
QUALITIES = _words("integer integers real reals positive negative nonnegative nonzero")
OTHER_LOGIC = _words("or not some exists exist unless except iff only otherwise else either neither nor")
KEYWORDS = CONDITIONS | QUALITIES | OTHER_LOGIC | _words("and in then implies all any every each is are")


def is_function(word: str) -> bool:
    return word.lower() in FUNCTIONS


def spelled_out(name: str) -> str:
    """A name with its Greek letters in Latin ones, so that γ and gamma are one variable."""

    def spell(letter: str) -> str:
        words = unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").split()
        if len(words) != 4 or words[0] != "GREEK" or words[2] != "LETTER":
            return letter
        return words[3].lower() if words[1] == "SMALL" else words[3].title()

    return "".join(map(spell, name)).replace("ℓ", "ell")
