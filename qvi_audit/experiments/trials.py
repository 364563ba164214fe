"""Running QVI on many sampled models, in batches that depend on the seed and the model but not on the workers."""

from collections.abc import Callable, Iterable
from math import sqrt
from sys import float_info
from typing import NamedTuple

import numpy as np

from numeric.floating.action_sets import Array
from numeric.floating.discount import Discount
from numeric.floating.model import Model
from numeric.floating.policies import policy_losses
from numeric.floating.sampling import GenerativeModel
from qvi_audit.experiments.solving import default_tolerance, run_qvi

Progress = Callable[[int], object]  # called with the number of trials just finished

_BATCH_ENTRIES = 150_000  # enough to hide the cost of a call, and few enough to stay in the processor's cache


class Trials(NamedTuple):
    errors: Array  # ‖Q* − Q_k‖ in each trial
    policy_losses: Array  # max(V* − V^π) in each trial, where π is greedy for Q_k
    resolution: float  # floating point has moved none of these by more


def run_trials(
    model: Model,
    discount: Discount,
    samples: int,
    iterations: int | None,
    trials: int,
    seed: tuple[int, ...],
    jobs: int,
    progress: Progress | None,
) -> Trials:
    dynamics, sets = model.dynamics, model.dynamics.sets
    tolerance = min(default_tolerance(model), 1e-3 * model.reward_scale / sqrt(samples))
    truth = run_qvi(dynamics, discount, None, tolerance)
    true_values = sets.maximum(truth.q)
    generative = GenerativeModel(dynamics)
    size = max(1, _BATCH_ENTRIES // generative.support.nnz)

    def run_batch(first: int) -> Trials:
        copies = min(size, trials - first)
        empirical = generative.empirical(np.random.default_rng([first, *seed]), samples, copies)
        q, solver_error = run_qvi(empirical, discount, iterations, tolerance, np.tile(true_values, copies))
        errors = abs(q.reshape(copies, -1) - truth.q).max(axis=1)
        if sets.largest == 1:  # the only policy is optimal
            return Trials(errors, np.zeros(copies), solver_error)
        greedy = empirical.sets.greedy(q, empirical.sets.maximum(q))
        policies = greedy.reshape(copies, -1) % sets.pairs
        losses, loss_error = policy_losses(dynamics, discount, policies, true_values, tolerance)
        return Trials(errors, losses, max(solver_error, loss_error))

    batches = []
    for batch in _map(run_batch, range(0, trials, size), jobs):
        batches.append(batch)
        if progress:
            progress(len(batch.errors))
    errors, losses, resolutions = zip(*batches, strict=True)
    from_rewards = 2 * model.reward_error / discount.complement + 4 * float_info.epsilon * model.reward_scale
    return Trials(np.concatenate(errors), np.concatenate(losses), truth.error + max(resolutions) + from_rewards)


def _map(work: Callable[[int], Trials], inputs: range, jobs: int) -> Iterable[Trials]:
    if jobs == 1:
        return map(work, inputs)  # importing joblib takes as long as a thousand small trials
    from joblib import Parallel, cpu_count, delayed

    workers = Parallel(min(jobs, cpu_count()), prefer="threads", return_as="generator")
    results: Iterable[Trials] = workers(delayed(work)(first) for first in inputs)
    return results
