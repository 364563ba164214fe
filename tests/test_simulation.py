"""`simulate` and `measure_scaling`: the errors have the right law, and the bounds beside them are the proved ones."""

from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

import qvi_audit
from numeric.exact.generative import all_empirical_models
from numeric.exact.mdp import MDP, subtract, sup_norm
from numeric.exact.qvi import qvi
from numeric.exact.values import optimal_q
from numeric.floating.discount import Discount
from numeric.floating.policies import policy_losses
from qvi_audit import (
    InputError,
    from_arrays,
    hard_model,
    load_model,
    measure_scaling,
    save_scaling_figure,
    simulate,
    solve,
)
from qvi_audit.bounds import budgets
from qvi_audit.experiments import trials

TWO_STATES = [[[0.75, 0.25]], [[0.25, 0.75]]]
SMALL_SWEEP = {"gammas": [0.99, 0.999, 0.9999], "sample_sizes": ["1e8", "1e10", "1e12"], "trials": 400}


@pytest.mark.parametrize("iterations", [None, 4])
def test_errors_follow_their_exact_distribution(iterations):
    mdp = MDP.of([0, 0, 1], [["3/4", "1/4"], [0, 1], ["1/3", "2/3"]], ["1/2", 1, 0], "9/10")
    chances = {}
    for chance, empirical in all_empirical_models(mdp, 3):
        estimate = optimal_q(empirical) if iterations is None else qvi(empirical, iterations)
        error = sup_norm(subtract(optimal_q(mdp), estimate))
        chances[error] = chances.get(error, 0) + chance
    model = from_arrays(np.array(mdp.rows), np.array(mdp.rewards), state_of=mdp.state_of)
    simulation = simulate(model, mdp.gamma, samples=3, iterations=iterations, trials=20_000)
    observed = [np.count_nonzero(abs(simulation.errors - float(error)) <= simulation.resolution) for error in chances]
    assert sum(observed) == 20_000
    assert stats.chisquare(observed, [20_000 * float(chance) for chance in chances.values()]).pvalue > 1e-4


def test_the_policys_loss_follows_its_exact_distribution():
    # State 0 takes 0.3 and ends, or has a 3/4 chance of a state worth 1. One draw that misses makes it take the 0.3.
    rows = [[0, 0, 1], [0, 0.75, 0.25], [0, 0, 1], [0, 0, 1]]
    simulation = simulate(from_arrays(rows, [0.3, 0, 1, 0], state_of=[0, 0, 1, 2]), 0.8, samples=1, trials=4000)
    missed = simulation.errors > 0.4
    assert simulation.policy_losses == pytest.approx(np.where(missed, 0.3, 0), abs=simulation.resolution, rel=0)
    assert simulation.policy_failure_rate(0.1).low < 0.25 < simulation.policy_failure_rate(0.1).high


@pytest.mark.parametrize("states, copies", [(5, 1), (5, 30), (150, 1), (150, 4)])
def test_the_losses_of_many_policies_agree_with_linear_solves(states, copies):
    random = np.random.default_rng(0)
    P, R = random.multinomial(4, np.ones(states) / states, (states, 3)) / 4, random.normal(size=(states, 3))
    model, every = from_arrays(P, R), np.arange(states)
    optimal, actions = solve(model, 0.99).values, random.integers(3, size=(copies, states))[np.r_[:copies, 0]]
    losses, error = policy_losses(model.dynamics, Discount.of(F(99, 100)), 3 * every + actions, optimal, 1e-10)
    values = [np.linalg.solve(np.eye(states) - 0.99 * P[every, policy], R[every, policy]) for policy in actions]
    assert error < 1e-9 and losses == pytest.approx((optimal - values).max(axis=1), abs=1e-9, rel=0)


@pytest.mark.parametrize("gamma, samples", [(F(999, 1000), 10**20), (1 - F(1, 10**9), 10**24)])
def test_errors_at_huge_n_follow_the_delta_method(gamma, samples):
    p = (4 * gamma - 1) / (3 * gamma)
    deviation = float(gamma / (1 - gamma * p) ** 2) * float(p * (1 - p) / samples) ** 0.5
    simulation = simulate(hard_model(gamma), gamma, samples=samples, trials=4000)
    assert stats.kstest(simulation.errors / deviation, "halfnorm").pvalue > 1e-4
    assert simulation.resolution < deviation / 1000


def test_the_seed_alone_fixes_the_results(monkeypatch):
    monkeypatch.setattr(trials, "_BATCH_ENTRIES", 1000)
    model, finished = load_model("gym:FrozenLake-v1"), []
    runs = [
        simulate(model, 0.9, samples=1000, trials=40, seed=seed, jobs=jobs, progress=finished.append).errors
        for seed, jobs in ((5, 1), (5, 2), (6, 1))
    ]
    assert runs[0].tolist() == runs[1].tolist() and len({*runs[0], *runs[2]}) == 80
    assert sum(finished) == 120 and len(finished) > 3


@pytest.mark.parametrize("budget", ["paper", "sharp", "longer"])
def test_a_budget_gives_the_proved_n_and_k_and_meets_epsilon(budget):
    simulation = simulate("gym:FrozenLake-v1", "0.99", epsilon="0.01", delta="0.1", budget=budget, trials=20)
    plan = getattr(budgets.samples(65, F(99, 100), F(1, 100), F(1, 10)), budget)
    assert (simulation.samples, simulation.iterations) == (plan.per_pair, plan.iterations)
    assert simulation.errors.min() > 0 and simulation.errors.max() < 0.01


def test_the_policys_bound_is_the_proved_one():
    model = qvi_audit.from_arrays([[[0.5, 0.5]], [[0, 1]]], [[3], [0]], layout="SAS")
    proved = float(qvi_audit.accuracy(2, 0.9, 10**6, 0.05, (0, 3), policy=True).sharp)
    assert qvi_audit.simulate(model, 0.9, samples=10**6, trials=2).policy_bound == proved
    stopped = qvi_audit.simulate(model, 0.9, samples=10**6, iterations=50, trials=2)
    assert stopped.policy_bound == pytest.approx(proved + 3 * 2 * 0.9**50 * 10**2)
    assert qvi_audit.simulate(model, 0, samples=10, trials=2).policy_bound is None


def test_bounds_are_the_proved_ones_and_scale_with_the_rewards():
    proved = qvi_audit.accuracy(2, F(9, 10), 10**6, F(1, 20))
    for rewards, scale in (([1, 0], 1), ([0.5, 0.25], 1), ([-3, 7], 10), ([-2, -1], 2)):
        bounds = simulate(from_arrays(TWO_STATES, rewards), 0.9, samples=10**6, trials=1).bounds
        assert bounds == pytest.approx({name: scale * getattr(proved, name) for name in ("paper", "sharp", "crude")})


def test_bounds_allow_for_stopping_early():
    simulation = simulate(from_arrays(TWO_STATES, [-5, -5]), 0.9, samples="1e20", iterations=3, trials=2)
    assert simulation.errors == pytest.approx(50 * 0.9**3)
    assert simulation.errors.max() <= simulation.bounds["sharp"] < simulation.errors.max() + 1e-6


@pytest.mark.parametrize("level", [-1, 0.01, 0.5, 0.9, 2])
def test_failure_rates_have_clopper_pearson_intervals(level):
    simulation = simulate(hard_model(0.9), 0.9, samples="1e15", trials=100)
    rate = simulation.failure_rate(simulation.quantile(level) + 2 * simulation.resolution if 0 < level < 1 else level)
    assert rate.failures == min(max(round(100 * (1 - level)), 0), 100)
    assert (rate.low, rate.high) == pytest.approx(tuple(stats.binomtest(rate.failures, 100).proportion_ci()))


@pytest.mark.parametrize(
    "options, cause",
    [
        ({}, "give the samples"),
        ({"samples": 0}, "at least 1"),
        ({"samples": "1e25"}, "at most 1e24"),
        ({"epsilon": "1e-15"}, "at most 1e24"),
        ({"epsilon": 0}, "positive"),
        ({"epsilon": 1}, "below 1, the width"),
        ({"epsilon": 0.1, "budget": "best"}, "paper, sharp, longer"),
        ({"samples": 5, "budget": "sharp"}, "only one"),
        ({"samples": 5, "delta": 1}, "between 0 and 1"),
        ({"samples": 5, "trials": "1e9"}, "at most 10,000,000"),
        ({"samples": 5, "seed": -1}, "seed"),
    ],
)
def test_impossible_simulations_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        simulate(hard_model(0.9), 0.9, **options)


@pytest.fixture(scope="module")
def scaling():
    return measure_scaling(**SMALL_SWEEP)


def test_the_measured_error_has_the_theorems_exponents_and_lies_between_the_bounds(scaling):
    assert (scaling.by_horizon.exponent, scaling.by_samples.exponent) == pytest.approx((1.5, -0.5), abs=0.04)
    for point in scaling.by_horizon.points + scaling.by_samples.points:
        assert point.lower < point.error < point.sharp < min(point.paper, point.crude)


def test_a_sweep_is_reproducible(scaling):
    assert measure_scaling(**SMALL_SWEEP) == scaling


def test_the_fit_is_least_squares_with_students_interval(scaling):
    sweep = scaling.by_horizon
    fit = stats.linregress(*np.log([(point.beta, point.error) for point in sweep.points]).T)
    margin = stats.t.ppf(0.975, 1) * fit.stderr
    assert (sweep.low, sweep.exponent, sweep.high) == pytest.approx((fit.slope - margin, fit.slope, fit.slope + margin))


@pytest.mark.parametrize("suffix", ["svg", "pdf"])
def test_the_figure_is_reproducible(scaling, tmp_path, suffix):
    first, second = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"
    save_scaling_figure(scaling, first)
    save_scaling_figure(scaling, second)
    assert first.read_bytes() == second.read_bytes()
    assert {"pdf": b"%PDF", "svg": b"<svg"}[suffix] in first.read_bytes()[:500]


@pytest.mark.parametrize(
    "options, cause", [({"gammas": [0.9, 0.9, 0.99]}, "three different"), ({"trials": 5}, "at least 20")]
)
def test_a_sweep_too_small_to_fit_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        measure_scaling(**options)
