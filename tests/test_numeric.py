"""The exact computations of numeric/, each against a definition that it does not use."""

from fractions import Fraction as F
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from numeric import strategies
from numeric.exact import binomial
from numeric.exact.generative import all_empirical_models, from_counts, sample_model
from numeric.exact.hard_class import hard_mdp, shared_hard_mdp
from numeric.exact.mdp import MDP, subtract, sup_norm
from numeric.exact.minimax import two_point_error
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q, optimal_v, policy_q, resolvent
from numeric.exact.variances import optimal_step_variance, return_variance, step_variance
from numeric.inputs import InputError

TWO_STATES = MDP.of([0, 1], [["3/4", "1/4"], ["1/4", "3/4"]], [1, 0], "0.99")
few = settings(max_examples=30, deadline=None)


def test_known_values():
    assert optimal_v(TWO_STATES) == (F(5150, 101), F(4950, 101))
    assert qvi(TWO_STATES, 2) == (1 + F(297, 400), F(99, 400))
    assert optimal_step_variance(TWO_STATES) == (F(99, 100) ** 2 * F(3, 16) * F(200, 101) ** 2,) * 2


@pytest.mark.parametrize(
    "state_of, rows, gamma",
    [([0], [[1]], 1), ([0], [["0.9"]], 0), ([0, 1], [[2, -1], [0, 1]], 0), ([0, 0], [[1, 0], [0, 1]], 0)],
)
def test_invalid_models_are_refused(state_of, rows, gamma):
    with pytest.raises(InputError):
        MDP.of(state_of, rows, [0] * len(rows), gamma)


@few
@given(strategies.mdps(max_states=3))
def test_optimal_q_is_the_best_policy_and_a_fixed_point(mdp):
    q = optimal_q(mdp)
    assert q == tuple(map(max, zip(*(policy_q(mdp, policy) for policy in mdp.policies()), strict=True)))
    assert qvi(mdp, 1, start=q) == q


@few
@given(strategies.mdps(), strategies.open_unit(), st.data())
def test_resolvent_inverts(mdp, factor, data):
    policy, f = data.draw(strategies.policies(mdp)), data.draw(strategies.functions(mdp.pairs))
    x = resolvent(mdp, policy, factor, f)
    assert subtract(x, [factor * value for value in mdp.step(policy, x)]) == f


def test_return_variance_matches_a_sum_over_paths():
    gamma, p = F(1, 2), F(1, 3)
    paths = [(p ** (t - 1) * (1 - p), (1 - gamma**t) / (1 - gamma)) for t in range(1, 80)]
    mean = sum(chance * total for chance, total in paths)
    variance = sum(chance * (total - mean) ** 2 for chance, total in paths)
    mdp = shared_hard_mdp(gamma, p)
    assert abs(return_variance(mdp, (0, 1, 2))[1] - variance) < F(1, 10**30)
    assert step_variance(mdp, (0, 1, 2)) == (0, gamma**2 * p * (1 - p) / (1 - gamma * p) ** 2, 0)


def test_hard_class_has_the_closed_form():
    gamma, stay = F(9, 10), [F(0), F(1, 2), F(26, 27), F(1)]
    mdp = hard_mdp(gamma, stay, actions=2)
    assert (mdp.pairs, mdp.states) == (12, 10)
    assert optimal_q(mdp)[:4] == tuple(gamma / (1 - gamma * p) for p in stay)


def test_empirical_models_are_unbiased():
    outcomes = list(all_empirical_models(TWO_STATES, 3))
    assert sum(chance for chance, _ in outcomes) == 1
    assert sum(chance * model.rows[0][0] for chance, model in outcomes) == F(3, 4)
    assert sup_norm(subtract(sample_model(TWO_STATES, 4000, Random(0)).rows[1], TWO_STATES.rows[1])) < F(1, 40)
    with pytest.raises(InputError, match="at least one sample"):
        from_counts(TWO_STATES, [[1, 0], [0, 0]])


@few
@given(strategies.mdps(), st.none() | strategies.sample_sizes(), st.data())
def test_drawn_empirical_models_keep_the_support(mdp, samples, data):
    empirical = data.draw(strategies.empirical_models(mdp, samples))
    for row, estimate in zip(mdp.rows, empirical.rows, strict=True):
        assert all(p or not share for p, share in zip(row, estimate, strict=True))
        assert samples is None or all((share * samples).denominator == 1 for share in estimate)


@pytest.mark.parametrize("n, p", list(product([0, 1, 7], [F(0), F(2, 7), F(1)])))
def test_binomial_tails_sum_the_mass_function(n, p):
    for bound in range(-1, n + 2):
        assert binomial.chance_at_most(n, p, bound) == sum(binomial.pmf(n, p, k) for k in range(bound + 1))
        assert binomial.chance_at_least(n, p, bound) == 1 - binomial.chance_at_most(n, p, bound - 1)


@pytest.mark.parametrize("n, p0, p1", list(product([0, 1, 9], [F(0), F(1, 2), F(4, 5)], [F(1, 2), F(1)])))
def test_two_point_error_matches_a_linear_programme(n, p0, p1):
    mass0, mass1 = ([float(binomial.pmf(n, p, k)) for k in range(n + 1)] for p in (p0, p1))
    best = linprog([0] * (n + 1) + [1], [[*mass0, -1], [*(-m for m in mass1), -1]], [0, -1], bounds=(0, 1))
    assert two_point_error(n, p0, p1) == pytest.approx(best.fun, abs=1e-9)
