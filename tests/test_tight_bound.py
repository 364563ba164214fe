"""The lower bound that budgets quote is near the upper bound, and covers what the theorems cover."""

from fractions import Fraction

import pytest
from mpmath import mp

import qvi_audit
from qvi_audit.bounds.lower import best_lower_bound


def bound(pairs, *numbers):
    return best_lower_bound(pairs, *map(Fraction, numbers))


@pytest.mark.parametrize(
    "numbers",
    [
        (300, "0.99", "0.05", "0.001"),
        (256, "0.99", "0.05", "0.05"),
        (1000, "0.9", "0.01", "1e-4"),
        (10**6, "0.999", "0.01", "1e-9"),
    ],
)
def test_the_two_bounds_are_within_a_factor_of_four(numbers):
    lower = bound(*numbers)
    assert lower.theorem == "theorem-2-tight"
    assert lower.total < qvi_audit.samples(*numbers).longer.total <= 4 * lower.total


def test_it_tends_to_what_counting_stays_needs():
    """At gamma near 1 the hardest loop has y = 3/4, where a draw has the variance (27/256) beta^3."""
    limit = 2 * mp.mpf(27) / 256 * mp.mpf(10) ** (18 + 800) * mp.log(mp.mpf(10) ** 5000)
    assert 0.98 < bound(2, "0.999999", "1e-400", "1e-5000").total / limit < 1


def test_two_values_a_loop_win_where_a_grid_hardly_fits():
    assert bound(3, "0.5", "0.3", "0.01").theorem == "theorem-2-general"


@pytest.mark.parametrize("numbers", [(1, "0.9", "0.1", "0.1"), (9, "0.9", "4.5", "0.1"), (2, "0.9", "0.1", "0.5")])
def test_outside_the_theorems_there_is_no_bound(numbers):
    assert bound(*numbers) is None
