"""Finite sums, expectations, and independent draws from the rows of a model.

The function given to a schema is a whole term, so it cannot mention the sample that the schema binds. That is why
no concentration inequality applies to a function built from the empirical model, unless `independent_rows` can hold
fixed all the rows that it depends on.
"""

from ..signature import MODEL, PAIR, STATE
from ..terms import Term, domain, eq, exp, forall, fresh, integer, lam, log, make, sqrt
from .registry import fact

_sums = fact(
    "finite-sums",
    "Sums over a finite set are monotone, and a function on it has a maximum.",
    "induction on the size of the set",
)
_means = fact(
    "expectation",
    "Expectations are monotone and commute with finite sums.",
    "the definition of a mean on a finite support",
)
_independence = fact(
    "independence",
    "The mean of a product of independent draws factorises.",
    "the product rule; Mathlib, iIndepFun.mgf_sum",
)
_rows = fact(
    "independent-rows",
    "Drawing one row of the sample afresh leaves the law of the sample unchanged.",
    "Fubini's theorem for a product of finite laws",
)
_hoeffding = fact(
    "hoeffding-lemma",
    "A variable with range w is sub-Gaussian with variance w²/4.",
    "Hoeffding's lemma; Mathlib, hasSubgaussianMGF_of_mem_Icc",
)
_bernstein = fact(
    "bernstein",
    "Bernstein's inequality for a mean of bounded draws.",
    "Bernstein's inequality; Mathematical Analysis of Machine Learning, Theorem 2.23",
)
_tosses = fact("tosses", "Tosses of a coin give only its two outcomes.", "a draw lies in the support of its law")


def mean(law: Term, point: Term, value: Term) -> Term:
    return make("mean", law, lam(point, value))


def total(point: Term, value: Term | int) -> Term:
    return make("total", lam(point, value))


def chance(law: Term, point: Term, event: Term) -> Term:
    return mean(law, point, make("indicator", event))


@_sums
def largest(f: Term, i: Term) -> Term:
    return f(i) <= f(make("argmax", f))


@_sums
def summand(f: Term, i: Term) -> Term:
    j = fresh(domain(f), f)
    return forall(j, f(j) >= 0) >> (f(i) <= make("total", f))


@_sums
def cardinality(i: Term) -> Term:
    return integer(total(fresh(i.type), 1))


@_means
def indicator(event: Term) -> Term:
    return (event >> eq(make("indicator", event), 1)) & (~event >> eq(make("indicator", event), 0))


@_means
def mean_monotone(law: Term, f: Term, g: Term) -> Term:
    y = fresh(domain(f), f, g)
    return forall(y, f(y) <= g(y)) >> (make("mean", law, f) <= make("mean", law, g))


@_means
def mean_of_total(law: Term, f: Term) -> Term:
    y = fresh(domain(f), law, f)
    i = fresh(domain(f(y)), law, f, y)
    return eq(mean(law, y, total(i, f(y, i))), total(i, mean(law, y, f(y, i))))


@_means
def coin(p: Term, a: Term, b: Term, f: Term) -> Term:
    return ((p >= 0) & (p <= 1)) >> eq(make("mean", make("coin", p, a, b), f), p * f(a) + (1 - p) * f(b))


@_independence
def independent_draws(model: Term, n: Term, z: Term, f: Term) -> Term:
    y, sample = fresh(STATE, f), fresh(MODEL, n, z, f)
    joint = mean(make("sampled", model, n), sample, exp(n * make("mean", sample(z), f)))
    return (integer(n) & (n >= 1)) >> eq(joint, exp(n * log(mean(model(z), y, exp(f(y))))))


@_rows
def independent_rows(model: Term, n: Term, z: Term, f: Term, g: Term) -> Term:
    """g takes a model and a row. It is at most f at that model with its row z replaced by that row."""
    kept = fresh(MODEL, model, n, z, f, g)
    redrawn = fresh(MODEL, model, n, z, f, g, kept)
    other = fresh(PAIR, z)
    same_elsewhere = forall(other, ~eq(other, z) >> eq(kept(other), redrawn(other)))
    below = forall(kept, forall(redrawn, same_elsewhere >> (g(kept, redrawn(z)) <= f(redrawn))))
    samples = make("sampled", model, n)
    apart = mean(samples, kept, mean(samples, redrawn, g(kept, redrawn(z))))
    return make("and", integer(n), n >= 1, below) >> (apart <= make("mean", samples, f))


@_hoeffding
def hoeffding_lemma(law: Term, f: Term, low: Term, high: Term) -> Term:
    y = fresh(domain(f), f, low, high)
    bounded = forall(y, (low <= f(y)) & (f(y) <= high))
    return bounded >> (log(mean(law, y, exp(f(y)))) <= make("mean", law, f) + (high - low) ** 2 / 8)


@_bernstein
def bernstein(model: Term, n: Term, z: Term, f: Term, width: Term, level: Term) -> Term:
    y, sample = fresh(STATE, model, z, f, width), fresh(MODEL, model, n, z, f, width, level)
    centre = make("mean", model(z), f)
    variance = mean(model(z), y, (f(y) - centre) ** 2)
    bounded = forall(y, (-width <= f(y) - centre) & (f(y) - centre <= width))
    close = make("mean", sample(z), f) - centre <= sqrt(2 * variance * level / n) + width * level / (3 * n)
    likely = chance(make("sampled", model, n), sample, close) >= 1 - exp(-level)
    return make("and", integer(n), n >= 1, level > 0, bounded) >> likely


@_tosses
def tosses(model: Term, n: Term, z: Term, p: Term, a: Term, b: Term) -> Term:
    sample, y = fresh(MODEL, z, a, b), fresh(STATE, a)
    same_support = eq(sample(z), make("coin", chance(sample(z), y, eq(y, a)), a, b))
    tossed = make("and", integer(n), n >= 1, p >= 0, p <= 1, eq(model(z), make("coin", p, a, b)))
    return tossed >> (chance(make("sampled", model, n), sample, same_support) >= 1)
