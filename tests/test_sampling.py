"""The sampler has the right distribution at any n. Seeds are fixed, and each test would reject at the 10⁻⁴ level."""

from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

from numeric.floating import sampling
from numeric.floating.discount import Discount
from numeric.floating.sampling import GenerativeModel, binomial
from qvi_audit import from_arrays, load_model
from qvi_audit.experiments.solving import run_qvi

LEVEL, DRAWS = 1e-4, 40_000


def draw(n, p):
    return binomial(np.random.default_rng(0), np.full(DRAWS, float(n)), np.array(p))


def fits(counts, distribution):
    """Pearson's test on up to twenty cells of about equal probability."""
    edges = np.unique(distribution.ppf(np.linspace(0.02, 0.98, 19)))
    observed = np.bincount(np.searchsorted(edges, counts), minlength=len(edges) + 1)
    expected = np.diff(distribution.cdf(edges), prepend=0, append=1)
    return stats.chisquare(observed, len(counts) * expected).pvalue > LEVEL


@pytest.mark.parametrize("n, p", [(12, 0.5), (40, 0.02), (300, 0.3), (5000, 0.5)])
def test_splitting_is_exact_where_it_can_be_seen(monkeypatch, n, p):
    monkeypatch.setattr(sampling, "_DIRECT", 8)
    assert fits(draw(n, p), stats.binom(n, p))


@pytest.mark.parametrize("n", [10**9, 10**12, 10**15, 10**20, 10**24])
@pytest.mark.parametrize("mean", [0.05, 3, 1000])
def test_rare_transitions_are_poisson(n, mean):
    assert fits(draw(n, mean / n), stats.poisson(mean))


@pytest.mark.parametrize("n", [10**10, 10**15, 10**18, 10**20, 10**24])
@pytest.mark.parametrize("p", [0.5, 1 / 3, 2e-5])
def test_common_transitions_are_normal(n, p):
    assert stats.kstest((draw(n, p) - n * p) / (n * p * (1 - p)) ** 0.5, "norm").pvalue > LEVEL


@pytest.mark.parametrize("n", [7, 10**20])
def test_counts_are_multinomial_on_the_support(n):
    row = np.array([0.3, 0, 0.05, 0.4, 0.15, 0.1, 0])
    P = np.eye(7)
    P[0] = row
    generative = GenerativeModel(from_arrays(P, np.zeros(7)).dynamics)
    counts = generative.counts(np.random.default_rng(0), n, DRAWS)
    assert generative.support.indices.tolist() == [0, 2, 3, 4, 5, 1, 2, 3, 4, 5, 6] and (counts[5:] == float(n)).all()
    p = row[row > 0]
    deviations = (counts[:5] - float(n) * p[:, None]) / n**0.5
    assert abs(deviations.sum(axis=0)).max() < 1e-4 and abs(deviations.mean(axis=1)).max() < 0.01
    assert np.cov(deviations) == pytest.approx(np.diag(p) - np.outer(p, p), abs=0.007)


@pytest.mark.parametrize("samples", [3, 1000])
@pytest.mark.parametrize("gamma, iterations", [(F(9, 10), 83), (F(99, 100), 600), (F(9, 10), None)])
def test_a_batch_matches_the_plain_loop_on_each_sampled_model(samples, gamma, iterations):
    dynamics = load_model("gym:FrozenLake-v1").dynamics
    batch = GenerativeModel(dynamics).empirical(np.random.default_rng(0), samples, 30)
    estimate = run_qvi(batch, Discount.of(gamma), iterations, 1e-10)
    q = np.zeros(batch.sets.pairs)
    for _ in range(iterations or 400):
        q = batch.rewards + float(gamma) * (batch.transitions @ np.maximum.reduceat(q, batch.sets.first_pair[:-1]))
    assert abs(estimate.q - q).max() <= estimate.error <= 1e-10


def test_near_ties_at_a_huge_horizon_end_with_a_tight_bound():
    batch = GenerativeModel(load_model("gym:FrozenLake8x8-v1").dynamics).empirical(np.random.default_rng(0), 3, 30)
    estimate = run_qvi(batch, Discount.of(1 - F(1, 10**9)), None, 1e-10)
    assert estimate.error < 1e-13 * estimate.q.max()
