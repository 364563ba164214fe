"""Two classical expansions. Their terms are positive, so every partial sum or product is below the limit."""

from ..signature import REAL
from ..terms import Term, exp, fresh, lam, log, make
from .reals import natural
from .registry import fact

_wallis = fact(
    "wallis", "The product of 4j²/(4j² − 1) over j = 1, 2, ... is π/2.", "Wallis's product; Mathlib, Real.Wallis.W_le"
)
_binomial = fact("binomial-series", "(1 − x)^(−a) is the sum of a(a + 1)...(a + j − 1) x^j/j!.", "the binomial series")


@_wallis
def wallis(k: Term) -> Term:
    j = fresh(REAL, k)
    logs = make("series", lam(j, log((2 * j + 2) ** 2 / ((2 * j + 1) * (2 * j + 3)))), k)
    return natural(k) >> (exp(logs) <= make("pi") / 2)


@_binomial
def binomial_series(a: Term, x: Term, k: Term) -> Term:
    j = fresh(REAL, a, x)
    coefficient = exp(make("series", lam(j, log((a + j) / (j + 1))), j))  # a(a + 1)...(a + j - 1)/j!
    partial = make("series", lam(j, coefficient * x**j), k)
    return make("and", a > 0, x > 0, x < 1, natural(k)) >> (partial <= (1 / (1 - x)) ** a)
