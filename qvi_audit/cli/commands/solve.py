"""`qvi-audit solve`: the optimal values of a model, or the k-th iterate of QVI."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from itertools import compress, islice, pairwise
from math import floor, log10
from typing import Any

import numpy as np

from numeric.floating.action_sets import Array
from numeric.floating.model import Label
from qvi_audit.cli.commands.model_options import add_model_options, read_model
from qvi_audit.cli.commands.results import add_output_options, deliver, error_bound_text, short
from qvi_audit.experiments.solving import Solution, solve
from qvi_audit.output.tables import aligned

_STATES_SHOWN = 70
_ACTIONS_SHOWN = 6
_DIGITS_SHOWN = 12


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("--iterations", metavar="K", help="give the K-th iterate from 0 in place of Q*")
    precision = parser.add_mutually_exclusive_group()
    precision.add_argument("--tolerance", metavar="T", help="the error bound to aim for (default: 1e-10)")
    precision.add_argument("--exact", action="store_true", help="compute with rational numbers; for small models")
    add_output_options(parser)


def run(arguments: Namespace) -> int:
    def compute() -> Solution:
        options = {name: getattr(arguments, name) for name in ("iterations", "tolerance", "exact")}
        return solve(read_model(arguments), arguments.gamma, **options)

    return deliver(arguments, compute, _as_json, _as_text)


def _by_state(solution: Solution, by_pair: Array, states: int) -> list[list[Any]]:
    """A function of the pair, as one list for each of the first states."""
    first_pair = solution.model.labels.sets.first_pair[: states + 1].tolist()
    entries = by_pair[: first_pair[-1]].tolist()
    return [entries[start:end] for start, end in pairwise(first_pair)]


def _actions_by_state(solution: Solution, states: int) -> list[list[Label]]:
    labels = solution.model.labels
    return _by_state(solution, np.array(labels.actions, dtype=object)[labels.action_of], states)


def _as_json(solution: Solution) -> dict[str, Any]:
    model = solution.model
    return {
        "gamma": float(solution.gamma),
        "iterations": solution.iterations,
        "error_bound": solution.error_bound,
        "notes": model.notes,
        "states": list(model.states),
        "values": solution.values.tolist(),
        "policy": [model.actions[index] for index in solution.policy.tolist()],
        "undecided": solution.undecided.tolist(),
        "actions": _actions_by_state(solution, len(model.states)),
        "q_values": _by_state(solution, solution.pair_values, len(model.states)),
    }


def _as_text(solution: Solution) -> Iterator[str]:
    model = solution.model
    name = "Q*" if solution.iterations is None else f"Iterate {solution.iterations} of QVI"
    yield f"{name} at γ = {short(solution.gamma)}, for {len(model.states):,} states and {model.pairs:,} pairs."
    if _is_exact(solution):
        yield "The values are exact."
    else:
        yield f"Error bound: {error_bound_text(solution.error_bound)}, rounding included."
    yield ""
    yield from aligned([["state", "value", "greedy", "Q by action"], *_rows(solution)])
    if len(model.states) > _STATES_SHOWN:
        yield f"… and {len(model.states) - _STATES_SHOWN:,} more states; --json or --output gives all."
    remarks = list(model.notes)
    if solution.undecided.any():
        remarks.append(
            f"Undecided in {solution.undecided.sum():,} of the states: the best actions tie, "
            "or differ by less than the error bound can tell."
        )
    if remarks:
        yield ""
        yield from remarks


def _rows(solution: Solution) -> Iterator[list[object]]:
    model, shown = solution.model, _formatter(solution)
    states = min(len(model.states), _STATES_SHOWN)
    actions = _actions_by_state(solution, states)
    q_values = _by_state(solution, solution.pair_values, states)
    may_be_greedy = _by_state(solution, solution.may_be_greedy, states)
    for state in range(states):
        greedy = model.actions[solution.policy[state]]
        if solution.undecided[state]:
            rivals = compress(actions[state], may_be_greedy[state])
            greedy = f"undecided: {', '.join(_first_few(map(str, rivals)))}"
        by_action = (f"{action}: {shown(q)}" for action, q in zip(actions[state], q_values[state], strict=True))
        yield [model.states[state], shown(solution.values[state]), greedy, "  ".join(_first_few(by_action))]


def _first_few(texts: Iterator[str]) -> list[str]:
    first = list(islice(texts, _ACTIONS_SHOWN + 1))
    return first if len(first) <= _ACTIONS_SHOWN else [*first[:-1], "…"]


def _is_exact(solution: Solution) -> bool:
    return bool(solution.values.dtype == object)


def _formatter(solution: Solution) -> Callable[[Any], str]:
    """Shows no more digits than the error bound supports."""
    if _is_exact(solution):
        return str
    finest = min(abs(solution.values).max() / 10**_DIGITS_SHOWN, 1)
    unit = max(2 * solution.error_bound, finest)
    decimals = floor(-log10(unit)) if unit else 0

    def shown(value: float) -> str:
        if 0 <= decimals <= 20 and abs(value) < 1e15:
            return f"{value:z.{decimals}f}"
        return f"{round(float(value), decimals):z.{_DIGITS_SHOWN}g}"

    return shown
