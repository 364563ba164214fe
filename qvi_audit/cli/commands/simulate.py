"""`qvi-audit simulate`: QVI on sampled models, beside the proved bounds."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from qvi_audit.cli.commands.model_options import add_model_options, read_model
from qvi_audit.cli.commands.results import add_output_options, deliver, error_bound_text, progress_bar, short
from qvi_audit.experiments.simulation import (
    BUDGETS,
    CONFIDENCE,
    DEFAULT_DELTA,
    DEFAULT_TRIALS,
    FailureRate,
    Simulation,
    read_trials,
    reward_range,
    simulate,
)
from qvi_audit.output.tables import aligned

_LEVELS = (0.5, 0.9, 0.95, 0.99, 1.0)
_TITLES = {
    "epsilon": "ε",
    "paper": "paper's bound (Lemma 7)",
    "sharp": "sharp bound",
    "crude": "crude β² bound",
    "policy": "bound on ‖V* − V^π‖",
}


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("--samples", metavar="n", help="samples a pair, up to 1e24")
    parser.add_argument("--epsilon", metavar="E", help="the accuracy wanted; without --samples, a budget gives n and k")
    parser.add_argument(
        "--delta", default=DEFAULT_DELTA, metavar="D", help="allowed failure rate (default: %(default)s)"
    )
    parser.add_argument("--budget", choices=BUDGETS, help="the row of `samples` that gives n and k (default: paper)")
    parser.add_argument("--iterations", metavar="K", help="iterations of QVI (default: the budget's, or to the limit)")
    parser.add_argument("--trials", default=DEFAULT_TRIALS, metavar="M", help="sampled models (default: %(default)s)")
    parser.add_argument("--seed", default=0, metavar="S", help="fixes the results (default: %(default)s)")
    parser.add_argument("--jobs", default=1, metavar="J", help="threads; they never change a result (default: 1)")
    add_output_options(parser)


def run(arguments: Namespace) -> int:
    def compute() -> Simulation:
        names = ("samples", "epsilon", "delta", "budget", "iterations", "trials", "seed", "jobs")
        options = {name: getattr(arguments, name) for name in names}
        model = read_model(arguments)
        with progress_bar(read_trials(arguments.trials)) as progress:
            return simulate(model, arguments.gamma, progress=progress, **options)

    return deliver(arguments, compute, _as_json, _as_text)


def _failure_rates(simulation: Simulation) -> dict[str, FailureRate]:
    target = {} if simulation.epsilon is None else {"epsilon": float(simulation.epsilon)}
    rates = {name: simulation.failure_rate(threshold) for name, threshold in (target | simulation.bounds).items()}
    if simulation.policy_bound is not None:
        rates["policy"] = simulation.policy_failure_rate(simulation.policy_bound)
    return rates


def _as_json(simulation: Simulation) -> dict[str, Any]:
    return {
        "pairs": simulation.model.pairs,
        "gamma": float(simulation.gamma),
        "samples": simulation.samples,
        "iterations": simulation.iterations,
        "delta": float(simulation.delta),
        "reward_range": [float(end) for end in reward_range(simulation.model)],
        "notes": simulation.model.notes,
        "resolution": simulation.resolution,
        "quantiles": {f"{level:g}": simulation.quantile(level) for level in _LEVELS},
        "policy_quantiles": {f"{level:g}": simulation.policy_quantile(level) for level in _LEVELS},
        "bounds": simulation.bounds,
        "policy_bound": simulation.policy_bound,
        "failure_rates": {name: asdict(rate) for name, rate in _failure_rates(simulation).items()},
        "errors": simulation.errors.tolist(),
        "policy_losses": simulation.policy_losses.tolist(),
    }


def _as_text(simulation: Simulation) -> Iterator[str]:
    low, high = map(float, reward_range(simulation.model))
    length = "to its limit" if simulation.iterations is None else f"for k = {simulation.iterations:,} iterations"
    yield f"N = {simulation.model.pairs:,} pairs, γ = {short(simulation.gamma)}, rewards in [{low:g}, {high:g}]."
    yield f"{len(simulation.errors):,} trials with n = {simulation.samples:,} samples a pair; QVI ran {length}."
    yield ""
    yield from aligned(
        [
            ["quantile", *(f"{level:.0%}" for level in _LEVELS)],
            ["‖Q* − Q_k‖", *(f"{simulation.quantile(level):.3g}" for level in _LEVELS)],
            ["‖V* − V^π‖", *(_loss_text(simulation, level) for level in _LEVELS)],
        ]
    )
    yield ""
    rates = _failure_rates(simulation)
    rows = [
        [
            _TITLES[name],
            f"{rate.threshold:.3g}",
            rate.failures,
            f"{rate.rate:.3g}",
            f"{rate.low:.3g} to {rate.high:.3g}",
        ]
        for name, rate in rates.items()
    ]
    if rows:
        yield from aligned([["threshold", "value", "exceeded", "rate", f"exact {CONFIDENCE:.0%} interval"], *rows])
        yield ""
    if simulation.bounds:
        yield "The last row counts the policy's losses, and the others the errors ‖Q* − Q_k‖."
        yield f"Each bound is proved to be exceeded with probability at most δ = {short(simulation.delta)}."
        widest = (high - low) / float(1 - simulation.gamma)
        if max(*simulation.bounds.values(), simulation.policy_bound or 0) > widest:
            yield f"A bound above {widest:.3g}, the width of the range of the values, says nothing."
    yield "π is the policy that is greedy for Q_k, and V^π its value in the true model."
    yield f"Floating point has moved no error or loss by more than {error_bound_text(simulation.resolution)}."
    if simulation.errors.max() <= simulation.resolution:
        yield "No error is larger than that, so all may be 0, as they are at the limit when no transition is random."
    for name, rate in rates.items():
        if rate.undecided:
            yield f"{rate.undecided:,} trials are within rounding of {_TITLES[name]}; only the interval counts them."
    yield from simulation.model.notes


def _loss_text(simulation: Simulation, level: float) -> str:
    """The policy is often optimal, and its computed loss is then mere rounding."""
    loss = simulation.policy_quantile(level)
    return f"{loss:.3g}" if loss > simulation.resolution else "0"
