"""The laws q with KL(q || p) <= rho. They form a compact set, so a mean has a largest value on it.

`extremal(p, f, rho)` is a law of that set at which the mean of f is largest; for rho < 0 it is any law.
No schema writes out a divergence, so the conventions for log 0 and x/0 play no part.
"""

from ..signature import MODEL
from ..terms import Term, domain, exp, fresh, integer, log, make
from .probability import chance, mean
from .registry import fact

_ball = fact(
    "entropy-ball",
    "On the laws q with KL(q‖p) ≤ ρ, a mean has a maximum, and every mean obeys q·g ≤ log p·exp(g) + ρ.",
    "the extreme value theorem, and the inequality of Donsker and Varadhan",
)
_chernoff = fact(
    "chernoff-kl",
    "A mean of n draws exceeds every mean within divergence ρ with probability at most exp(−nρ).",
    "the Cramér-Chernoff bound",
)


@_ball
def extremal_is_best(law: Term, f: Term, g: Term, rho: Term) -> Term:
    best, other = (make("mean", make("extremal", law, aim, rho), f) for aim in (f, g))
    return (rho >= 0) >> (other <= best)


@_ball
def extremal_is_near(law: Term, f: Term, g: Term, rho: Term) -> Term:
    y = fresh(domain(g), g)
    return (rho >= 0) >> (make("mean", make("extremal", law, f, rho), g) <= log(mean(law, y, exp(g(y)))) + rho)


@_chernoff
def chernoff_kl(model: Term, n: Term, z: Term, f: Term, level: Term) -> Term:
    sample = fresh(MODEL, model, n, z, f, level)
    close = make("mean", sample(z), f) <= make("mean", make("extremal", model(z), f, level / n), f)
    likely = chance(make("sampled", model, n), sample, close) >= 1 - exp(-level)
    return make("and", integer(n), n >= 1, level > 0) >> likely
