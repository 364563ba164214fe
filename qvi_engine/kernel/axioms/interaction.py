"""What the lower bound needs: adaptive sampling, the reordering of sums, and two moments of a sample mean."""

from ..signature import MODEL, PAIR, RUN, STATE
from ..terms import Term, domain, eq, exp, forall, fresh, integer, lam, make
from .probability import chance, mean, total
from .reals import natural
from .registry import fact

_reordering = fact(
    "reordering",
    "A finite sum may be taken in any order, and without its zero terms.",
    "the commutative law",
)
_moments = fact("sample-moments", "A mean of n draws is unbiased, with 1/n of the variance.", "Bienaymé's identity")
_adaptive = fact(
    "change-of-measure",
    "The divergence between an algorithm's runs on two models is the sum of those of its draws.",
    "Kaufmann, Cappé and Garivier, arXiv:1407.4443; in the form of Donsker and Varadhan",
)


@_reordering
def single_term(f: Term, i: Term) -> Term:
    j = fresh(domain(f), f, i)
    return eq(total(j, make("indicator", eq(j, i)) * f(j)), f(i))


@_reordering
def exchange_sums(f: Term) -> Term:
    i = fresh(domain(f), f)
    j = fresh(domain(f(i)), f, i)
    return eq(total(i, total(j, f(i, j))), total(j, total(i, f(i, j))))


def toggled(subset: Term, i: Term) -> Term:
    """A set of pairs, with i added if it is absent and removed if it is present."""
    z = fresh(PAIR, subset, i)
    return lam(z, (eq(z, i) & ~subset(z)) | (~eq(z, i) & subset(z)))


@_reordering
def toggle_sum(f: Term, i: Term) -> Term:
    """Toggling a pair twice restores a set, so it permutes the sets."""
    u = fresh(domain(f), f, i)
    return eq(total(u, f(u, toggled(u, i))), total(u, f(toggled(u, i), u)))


@_moments
def sample_moments(model: Term, n: Term, z: Term, f: Term) -> Term:
    y, sample = fresh(STATE, model, z, f), fresh(MODEL, model, n, z, f)
    centre = make("mean", model(z), f)
    first, second = (
        mean(make("sampled", model, n), sample, (make("mean", sample(z), f) - centre) ** k) for k in (1, 2)
    )
    return (integer(n) & (n >= 1)) >> (eq(first, 0) & eq(n * second, mean(model(z), y, (f(y) - centre) ** 2)))


@_adaptive
def visit_count(run: Term, z: Term) -> Term:
    return natural(make("visits", run, z))


@_adaptive
def change_of_measure(algorithm: Term, model: Term, other: Term, ratio: Term, f: Term) -> Term:
    """E f <= KL + E' exp(f) - 1 for a function f of the run, where KL is the sum of E[visits] KL(row, other row).

    `ratio(z, x)` bounds the log of the likelihood ratio from above. That it exists is absolute continuity, and its
    mean bounds the row's divergence.
    """
    z, x, run = (fresh(kind, algorithm, model, other, ratio, f) for kind in (PAIR, STATE, RUN))
    y = fresh(STATE, model, other, x)
    mass, other_mass = (chance(rows(z), y, eq(y, x)) for rows in (model, other))
    dominated = forall(z, forall(x, mass <= exp(ratio(z, x)) * other_mass))
    runs, other_runs = (make("interact", algorithm, rows) for rows in (model, other))
    divergence = total(z, mean(runs, run, make("visits", run, z)) * mean(model(z), x, ratio(z, x)))
    return dominated >> (mean(runs, run, f(run)) <= divergence + mean(other_runs, run, exp(f(run))) - 1)
