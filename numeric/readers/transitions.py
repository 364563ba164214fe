"""Models given as a long table, with one row a transition."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from numeric.floating.action_sets import ActionSets, Array
from numeric.floating.model import MAX_EXACT_TRANSITIONS, Label, Labels, Model, build_model
from numeric.inputs import InputError

_LINES_SHOWN = 6

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Transitions:
    """Columns of equal length. States and actions are indices into their names."""

    state: Sequence[int]
    action: Sequence[int]
    next_state: Sequence[int]
    probability: Sequence[float | Fraction]
    reward: Sequence[float | Fraction]
    terminated: Sequence[bool] = ()  # such a transition pays, and then leads to an added sink that pays 0
    lines: Sequence[int] = ()  # where each row stands in its file


def numbered(names: Iterable[Key]) -> dict[Key, int]:
    """An index for each distinct name: by size if all are whole numbers, and else as they first appear."""
    distinct: list[Any] = list(dict.fromkeys(names))
    if all(isinstance(name, int | np.integer) for name in distinct):
        distinct.sort()
    return {name: index for index, name in enumerate(distinct)}


def from_transitions(
    table: Transitions, states: Sequence[Label], actions: Sequence[Label], absorbing: bool = False
) -> Model:
    """Rows that repeat a next state add up. With `absorbing`, a state without rows stays put and pays 0."""
    state, action, next_state = (np.array(column) for column in (table.state, table.action, table.next_state))
    ends = np.flatnonzero(table.terminated)
    sink = len(states)
    next_state[ends] = sink
    total = sink + 1 if len(ends) else len(states)

    # Each state without rows, such as the sink, gets one that stays put.
    idle = np.flatnonzero(np.bincount(state, minlength=total) == 0)
    dead_ends = np.flatnonzero(np.isin(next_state, idle[idle != sink]))
    if len(dead_ends) and not absorbing:
        way_out = ", or use `--absorbing` to let such states stay put with reward 0" if table.lines else ""
        raise InputError(
            f"state {states[next_state[dead_ends[0]]]}{_where(table, dead_ends[:1])} is reached but has no action; "
            f"give it one{way_out}"
        )
    pair_keys = np.concatenate((state * len(actions) + action, idle * len(actions)))
    next_state = np.concatenate((next_state, idle))
    probability = list(table.probability) + [1] * len(idle)
    reward = list(table.reward) + [0] * len(idle)

    order = np.argsort(pair_keys, kind="stable")
    starts_pair = np.diff(pair_keys[order], prepend=-1) > 0
    first_entry = np.append(np.flatnonzero(starts_pair), len(order))
    state_of, action_of = np.divmod(pair_keys[order][starts_pair], len(actions))
    labels = Labels(states, actions, ActionSets(np.bincount(state_of)), action_of)
    matrix = csr_array((np.array(probability, float)[order], next_state[order], first_entry), (len(state_of), total))
    as_given = None
    if len(order) <= MAX_EXACT_TRANSITIONS:
        pairs = np.cumsum(starts_pair) - 1
        as_given = [
            (pair, int(next_state[row]), probability[row], reward[row])
            for pair, row in zip(pairs.tolist(), order.tolist(), strict=True)
        ]

    def locate(pair: int) -> str:
        return labels.describe(pair) + _where(table, order[first_entry[pair] : first_entry[pair + 1]])

    rewards = np.array(reward, float)[order]
    return build_model(labels, matrix, rewards, per_transition=True, as_given=as_given, locate=locate)


def _where(table: Transitions, rows: Array) -> str:
    if not table.lines:
        return ""
    shown = [str(table.lines[row]) for row in rows[:_LINES_SHOWN]]
    if len(rows) > _LINES_SHOWN:
        shown.append("…")
    return f" ({'line' if len(rows) == 1 else 'lines'} {', '.join(shown)})"
