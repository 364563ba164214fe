"""The provers depend on nothing else in the process, and leave nothing behind."""

import gc
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from qvi_audit import prove
from qvi_engine.kernel import terms
from qvi_engine.kernel.polynomials import as_term, normal, plus, scaled
from qvi_engine.kernel.terms import exp, var
from qvi_engine.provers import limits
from qvi_engine.provers.simplex import vanishing_combination

AMPLE = 200  # seconds, so that a busy machine changes no verdict
HARD = "a/sqrt(a^2 + 8*b*c) + b/sqrt(b^2 + 8*c*a) + c/sqrt(c^2 + 8*a*b) >= 1"
COLUMNS = st.tuples(st.lists(st.integers(-2, 2), min_size=4, max_size=4), st.sampled_from(["le", "le", "lt", "eq"]))


@settings(max_examples=200)
@given(st.lists(COLUMNS, min_size=1, max_size=9))
def test_the_simplex_method_finds_a_combination_just_when_scipy_does(columns):
    entries, kinds = zip(*columns, strict=True)
    polynomials = [{(row,): Fraction(entry) for row, entry in enumerate(column) if entry} for column in entries]
    weights = vanishing_combination(polynomials, kinds)
    equations = [*zip(*entries, strict=True), [kind == "lt" for kind in kinds]]
    bounds = [(None if kind == "eq" else 0, None) for kind in kinds]
    assert (weights is not None) == linprog(
        [0] * len(kinds), A_eq=equations, b_eq=[0, 0, 0, 0, 1], bounds=bounds
    ).success
    if weights is not None:
        assert not plus(scaled(polynomials[index], weight) for index, weight in weights.items())
        assert all(weight > 0 or kinds[index] == "eq" for index, weight in weights.items())
        assert any(kinds[index] == "lt" for index in weights)


def test_flints_precision_leaks_neither_in_nor_out_even_with_threads():
    claims = ["exp(x) >= 1 + x + x^2/2", "exp(x) >= 1 + x", "log(2) < 0.6931471805599453094173", "x^2 != 2"] * 2
    expected = [repr(prove(claim, timeout=AMPLE)) for claim in claims]
    with flint.ctx.workprec(7), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda claim: repr(prove(claim, timeout=AMPLE)), claims)) == expected
        assert flint.ctx.prec == 7


def test_finished_problems_leave_no_terms_behind():
    def terms_after(numbers):
        for number in numbers:
            assert prove(f"log(1 + x{number}) <= {number}*x{number}", f"x{number} >= 0", timeout=AMPLE)
        terms.num.cache_clear()
        while gc.collect():
            pass
        return len(terms._interned)

    assert terms_after(range(1, 4)) >= terms_after(range(4, 12))


def test_a_polynomial_keeps_its_atoms_and_so_their_identity():
    with limits.leaving_nothing():
        polynomial = normal(exp(var("lonely") + 1))
    gc.collect()
    assert normal(exp(1 + var("lonely"))) == polynomial
    assert normal(as_term(polynomial)) == polynomial


@pytest.mark.parametrize("limit", ["MAX_BLOCKS", "MAX_BYTES"])
def test_a_search_that_needs_too_much_memory_ends_in_unknown(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 20_000)
    decision = prove(HARD, "a, b, c > 0", timeout=AMPLE)
    assert decision.verdict == "unknown"
    assert "limit of memory" in repr(decision)


def test_the_time_limit_stops_the_kernel_in_its_own_thread_only():
    def expand(exponent):
        return len(normal((var("a") + var("b") + var("c")) ** exponent))

    with ThreadPoolExecutor(1) as pool, limits.limited(0):
        assert pool.submit(expand, 3).result() == 10
        with pytest.raises(limits.OutOfTime):
            expand(500)
