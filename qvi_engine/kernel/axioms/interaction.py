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
_moments = fact(
    "sample-moments",
    "The first four central moments of a mean of n draws, from those of one draw.",
    "Bienaymé's identity, and the same expansion of a third and a fourth power",
)
_adaptive = fact(
    "change-of-measure",
    "The divergence between an algorithm's runs on two models is the sum of those of its draws.",
    "Kaufmann, Cappé and Garivier, arXiv:1407.4443; in the form of Donsker and Varadhan",
)
_likelihood = fact(
    "likelihood-ratio",
    "The likelihood ratio of an algorithm's run on two models is the product of those of its draws.",
    "the product rule: the algorithm's own choices have the same chances on both",
)
_wald = fact(
    "wald",
    "The centred draws from a pair add up to a sum whose mean square is their variance times their mean number.",
    "Wald's second identity, for a bounded stopping time",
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


@_moments
def higher_sample_moments(model: Term, n: Term, z: Term, f: Term) -> Term:
    y, sample = fresh(STATE, model, z, f), fresh(MODEL, model, n, z, f)
    centre = make("mean", model(z), f)

    def of_one(order: int) -> Term:
        return mean(model(z), y, (f(y) - centre) ** order)

    def of_mean(order: int) -> Term:
        return mean(make("sampled", model, n), sample, (make("mean", sample(z), f) - centre) ** order)

    third = eq(n**2 * of_mean(3), of_one(3))
    fourth = eq(n**3 * of_mean(4), of_one(4) + 3 * (n - 1) * of_one(2) ** 2)
    return (integer(n) & (n >= 1)) >> (third & fourth)


@_adaptive
def visit_count(run: Term, z: Term) -> Term:
    return natural(make("visits", run, z))


def _dominated(model: Term, other: Term, ratio: Term) -> Term:
    """`ratio(z, x)` bounds the log of the likelihood ratio of a draw from above."""
    z, x = (fresh(kind, model, other, ratio) for kind in (PAIR, STATE))
    y = fresh(STATE, model, other, x)
    mass, other_mass = (chance(rows(z), y, eq(y, x)) for rows in (model, other))
    return forall(z, forall(x, mass <= exp(ratio(z, x)) * other_mass))


@_adaptive
def change_of_measure(algorithm: Term, model: Term, other: Term, ratio: Term, f: Term) -> Term:
    """E f <= KL + E' exp(f) - 1 for a function f of the run, where KL is the sum of E[visits] KL(row, other row).

    `ratio(z, x)` bounds the log of the likelihood ratio from above. That it exists is absolute continuity, and its
    mean bounds the row's divergence.
    """
    z, x, run = (fresh(kind, algorithm, model, other, ratio, f) for kind in (PAIR, STATE, RUN))
    dominated = _dominated(model, other, ratio)
    runs, other_runs = (make("interact", algorithm, rows) for rows in (model, other))
    divergence = total(z, mean(runs, run, make("visits", run, z)) * mean(model(z), x, ratio(z, x)))
    return dominated >> (mean(runs, run, f(run)) <= divergence + mean(other_runs, run, exp(f(run))) - 1)


@_likelihood
def transition_count(run: Term, z: Term) -> Term:
    x = fresh(STATE, run, z)
    return eq(total(x, make("transitions", run, z, x)), make("visits", run, z))


@_likelihood
def likelihood_ratio(algorithm: Term, model: Term, other: Term, ratio: Term, f: Term) -> Term:
    """E[exp(-L) f] <= E' f for a function f >= 0 of the run, where L adds up `ratio` over the run's draws."""
    z, x, run = (fresh(kind, algorithm, model, other, ratio, f) for kind in (PAIR, STATE, RUN))
    summed = total(z, total(x, make("transitions", run, z, x) * ratio(z, x)))
    runs, other_runs = (make("interact", algorithm, rows) for rows in (model, other))
    given = _dominated(model, other, ratio) & forall(run, f(run) >= 0)
    return given >> (mean(runs, run, exp(-summed) * f(run)) <= make("mean", other_runs, f))


@_wald
def wald(algorithm: Term, model: Term, z: Term, f: Term) -> Term:
    """For a function f of the next state whose mean at the pair z is 0."""
    x, run = (fresh(kind, algorithm, model, z, f) for kind in (STATE, RUN))
    runs = make("interact", algorithm, model)
    summed = total(x, make("transitions", run, z, x) * f(x))
    spread = mean(runs, run, make("visits", run, z)) * mean(model(z), x, f(x) ** 2)
    return eq(make("mean", model(z), f), 0) >> eq(mean(runs, run, summed**2), spread)
