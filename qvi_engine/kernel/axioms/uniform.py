"""The uniform law on a box of whole numbers, and events of probability 1.

Under `uniform(sizes)` the coordinates u(z) are independent, and each is uniform on 0, 1, ..., sizes(z) - 1.
"""

from ..signature import PAIR, TABLE
from ..terms import Term, domain, eq, forall, fresh, integer, lam, make
from .probability import _means, chance, mean
from .reals import natural
from .registry import fact

_uniform = fact(
    "uniform-law",
    "The points of a box of whole numbers are equally likely, so a step along one axis keeps their probabilities.",
    "counting, and a shift of the index of summation",
)


@_means
def almost_surely(law: Term, event: Term, f: Term) -> Term:
    """A mean ignores what happens outside an event of probability 1."""
    y = fresh(domain(f), law, event, f)
    inside = mean(law, y, make("indicator", event(y)) * f(y))
    return eq(chance(law, y, event(y)), 1) >> eq(make("mean", law, f), inside)


def _is_box(sizes: Term) -> Term:
    z = fresh(PAIR, sizes)
    return forall(z, integer(sizes(z)) & (sizes(z) >= 1))


@_uniform
def uniform_range(sizes: Term) -> Term:
    u, z = fresh(TABLE, sizes), fresh(PAIR, sizes)
    inside = forall(z, (u(z) >= 0) & (u(z) <= sizes(z) - 1))
    return _is_box(sizes) >> eq(chance(make("uniform", sizes), u, inside), 1)


@_uniform
def uniform_marginal(sizes: Term, i: Term, k: Term) -> Term:
    u = fresh(TABLE, i, k)
    given = make("and", _is_box(sizes), natural(k), k <= sizes(i))
    return given >> eq(chance(make("uniform", sizes), u, u(i) < k), k / sizes(i))


@_uniform
def uniform_shift(sizes: Term, i: Term, f: Term) -> Term:
    """Adding 1 to the coordinate i maps the points where it is not largest onto those where it is not least."""
    u, z = fresh(TABLE, sizes, i, f), fresh(PAIR, i)
    raised = lam(z, u(z) + make("indicator", eq(z, i)))
    before = mean(make("uniform", sizes), u, make("indicator", u(i) <= sizes(i) - 2) * f(raised))
    after = mean(make("uniform", sizes), u, make("indicator", u(i) >= 1) * f(u))
    return _is_box(sizes) >> eq(before, after)
