"""`qvi-audit solve`: the optimal values of a model, or the k-th iterate of QVI."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import pairwise
from math import floor, log10
from typing import Any

from qvi_audit.cli.commands.model_options import add_model_options, read_model
from qvi_audit.cli.commands.results import add_output_options, deliver, short
from qvi_audit.experiments.solving import Solution, solve
from qvi_audit.output.tables import aligned

_STATES_SHOWN, _ACTIONS_SHOWN, _DIGITS_SHOWN = 70, 6, 12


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


def _by_state(solution: Solution, states: int) -> tuple[list[list[Any]], list[list[Any]]]:
    """The actions of each of the first states, and their Q."""
    labels = solution.model.labels
    first_pair = labels.sets.first_pair[: states + 1].tolist()
    actions = [labels.actions[index] for index in labels.action_of[: first_pair[-1]].tolist()]
    q = solution.pair_values[: first_pair[-1]].tolist()
    return [actions[a:b] for a, b in pairwise(first_pair)], [q[a:b] for a, b in pairwise(first_pair)]


def _as_json(solution: Solution) -> dict[str, Any]:
    model = solution.model
    actions, q_values = _by_state(solution, len(model.states))
    return {
        "gamma": float(solution.gamma),
        "iterations": solution.iterations,
        "error_bound": solution.error_bound,
        "states": list(model.states),
        "values": solution.values.tolist(),
        "policy": [model.actions[index] for index in solution.policy.tolist()],
        "actions": actions,
        "q_values": q_values,
    }


def _as_text(solution: Solution) -> Iterator[str]:
    model, is_exact = solution.model, solution.values.dtype == object
    unit = 0 if is_exact else max(2 * solution.error_bound, min(abs(solution.values).max() / 10**_DIGITS_SHOWN, 1))
    decimals = floor(-log10(unit)) if unit else 0

    def shown(value: Any) -> str:
        if is_exact:
            return str(value)
        if 0 <= decimals <= 20 and abs(value) < 1e15:
            return f"{value:z.{decimals}f}"
        return f"{round(value, decimals):z.{_DIGITS_SHOWN}g}"

    name = "Q*" if solution.iterations is None else f"Iterate {solution.iterations} of QVI"
    yield f"{name} at γ = {short(solution.gamma)}, for {len(model.states):,} states and {model.pairs:,} pairs."
    yield "The values are exact." if is_exact else f"Error bound: {1.05 * solution.error_bound:.1e}, rounding included."
    yield ""
    rows: list[list[object]] = [["state", "value", "greedy", "Q by action"]]
    for state, (actions, q) in enumerate(zip(*_by_state(solution, min(len(model.states), _STATES_SHOWN)), strict=True)):
        listed = [f"{action}: {shown(value)}" for action, value in zip(actions[:_ACTIONS_SHOWN], q, strict=False)]
        by_action = "  ".join(listed + ["…"] * (len(q) > _ACTIONS_SHOWN))
        rows.append([model.states[state], shown(max(q)), model.actions[solution.policy[state]], by_action])
    yield from aligned(rows)
    if len(model.states) > _STATES_SHOWN:
        yield f"… and {len(model.states) - _STATES_SHOWN:,} more states; --json or --output gives all."
