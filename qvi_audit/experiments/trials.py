"""Running QVI on many sampled models, in batches that depend on the seed and the model but not on the workers."""

from collections.abc import Callable, Iterable
from math import sqrt
from sys import float_info

import numpy as np

from numeric.floating.action_sets import Array
from numeric.floating.discount import Discount
from numeric.floating.model import Model
from numeric.floating.sampling import GenerativeModel
from qvi_audit.experiments.solving import default_tolerance, run_qvi

Progress = Callable[[int], object]  # called with the number of trials just finished

_BATCH_ENTRIES = 150_000  # enough to hide the cost of a call, and few enough to stay in the processor's cache


def run_trials(
    model: Model,
    discount: Discount,
    samples: int,
    iterations: int | None,
    trials: int,
    seed: tuple[int, ...],
    jobs: int,
    progress: Progress | None,
) -> tuple[Array, float]:
    """‖Q* − Q_k‖ in each trial, and a bound on how far floating point can have moved any of them."""
    tolerance = min(default_tolerance(model), 1e-3 * model.reward_scale / sqrt(samples))
    truth = run_qvi(model.dynamics, discount, None, tolerance)
    true_values = model.dynamics.sets.maximum(truth.q)
    generative = GenerativeModel(model.dynamics)
    size = max(1, _BATCH_ENTRIES // generative.support.nnz)

    def run_batch(first: int) -> tuple[Array, float]:
        copies = min(size, trials - first)
        empirical = generative.empirical(np.random.default_rng([first, *seed]), samples, copies)
        q, error = run_qvi(empirical, discount, iterations, tolerance, np.tile(true_values, copies))
        return abs(q.reshape(copies, -1) - truth.q).max(axis=1), error

    errors, worst, firsts = np.empty(trials), 0.0, range(0, trials, size)
    for first, (batch, error) in zip(firsts, _map(run_batch, firsts, jobs), strict=True):
        errors[first : first + len(batch)], worst = batch, max(worst, error)
        if progress:
            progress(len(batch))
    from_rewards = 2 * model.reward_error / discount.complement + 4 * float_info.epsilon * model.reward_scale
    return errors, truth.error + worst + from_rewards


def _map(work: Callable[[int], tuple[Array, float]], inputs: range, jobs: int) -> Iterable[tuple[Array, float]]:
    if jobs == 1:
        return map(work, inputs)  # importing joblib takes as long as a thousand small trials
    from joblib import Parallel, cpu_count, delayed

    workers = Parallel(min(jobs, cpu_count()), prefer="threads", return_as="generator")
    results: Iterable[tuple[Array, float]] = workers(delayed(work)(first) for first in inputs)
    return results
