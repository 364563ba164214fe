"""Models given as a long table, with one row a transition."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array

from numeric.floating.action_sets import ActionSets, Array
from numeric.floating.model import MAX_EXACT_TRANSITIONS, Label, Labels, Model, build_model
from numeric.inputs import InputError

_LINES_SHOWN = 6


@dataclass(frozen=True)
class Table:
    """Columns of equal length. States and actions are indices into their names."""

    state: Sequence[int]
    action: Sequence[int]
    next_state: Sequence[int]
    probability: Sequence[float | Fraction]
    reward: Sequence[float | Fraction]
    terminated: Sequence[bool] = ()  # such a transition pays, and then leads to an added sink that pays 0
    lines: Sequence[int] = ()  # where each row stands in its file


def from_table(table: Table, states: Sequence[Label], actions: Sequence[Label], absorbing: bool = False) -> Model:
    """Rows that repeat a next state add up. With `absorbing`, a state without rows stays put and pays 0."""
    state, action, next_state = (np.array(column) for column in (table.state, table.action, table.next_state))
    ends = np.flatnonzero(table.terminated)
    total = len(states) + (len(ends) > 0)
    idle = np.flatnonzero(np.bincount(state, minlength=total) == 0)
    next_state[ends] = len(states)
    row = np.flatnonzero(np.isin(next_state, idle[idle < len(states)]))[:1]
    if len(row) and not absorbing:
        raise InputError(
            f"state {states[next_state[row[0]]]}{_where(table, row)} is reached but has no "
            "action; give it one, or use `--absorbing` to let such states stay put with reward 0"
        )
    keys = np.concatenate((state * len(actions) + action, idle * len(actions)))
    next_state = np.concatenate((next_state, idle))
    probability, reward = [*table.probability, *[1] * len(idle)], [*table.reward, *[0] * len(idle)]

    order = np.argsort(keys, kind="stable")
    starts = np.diff(keys[order], prepend=-1) > 0
    first_entry = np.append(np.flatnonzero(starts), len(keys))
    state_of, action_of = np.divmod(keys[order][starts], len(actions))
    labels = Labels(states, actions, ActionSets(np.bincount(state_of)), action_of)
    matrix = csr_array((np.array(probability, float)[order], next_state[order], first_entry), (len(state_of), total))
    outcomes = None
    if len(keys) <= MAX_EXACT_TRANSITIONS:
        rows = zip((np.cumsum(starts) - 1).tolist(), order.tolist(), strict=True)
        outcomes = [(pair, int(next_state[row]), probability[row], reward[row]) for pair, row in rows]

    def locate(pair: int) -> str:
        return labels.describe(pair) + _where(table, order[first_entry[pair] : first_entry[pair + 1]])

    return build_model(labels, matrix, np.array(reward, float)[order], True, outcomes, locate)


def _where(table: Table, rows: Array) -> str:
    if not table.lines:
        return ""
    shown = ", ".join(str(table.lines[row]) for row in rows[:_LINES_SHOWN])
    return f" (line{'s' * (len(rows) > 1)} {shown}{', …' * (len(rows) > _LINES_SHOWN)})"
