"""Gymnasium's tabular environments. Whatever would make one differ from its table P is refused."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from inspect import signature
from numbers import Integral, Real
from typing import Any

import numpy as np

from numeric.floating.model import MAX_REWARD, Label, Model
from numeric.inputs import InputError
from numeric.readers.transitions import Transitions, from_transitions, numbered

# These change no state, action or reward.
_PASSIVE_WRAPPERS = (
    "HumanRendering",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "TimeLimit",
)
_WAY_OUT = "to solve the table as it stands, pass `environment.unwrapped.P`"


def from_gym(environment: Any, /, **options: Any) -> Model:
    """The model of an environment, of its table P, or of what `gymnasium.make` builds from an id and `options`."""
    if isinstance(environment, str):
        environment = _make(environment, options)
    elif options:
        raise InputError(f"{', '.join(options)}: options apply only to an id, not to an environment already made")
    if isinstance(environment, Mapping | list):
        return _from_table(environment)
    wrappers = []
    while environment is not getattr(environment, "unwrapped", environment):
        wrappers.append(type(environment).__name__)
        environment = getattr(environment, "env", environment.unwrapped)
    _require_faithful_table(environment, wrappers)
    model = _from_table(environment.P)
    if "TimeLimit" in wrappers:
        return model.noting("The environment's time limit is no part of the discounted model.")
    return model


def _make(name: str, options: dict[str, Any]) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError('gymnasium is not installed: run `pip install ".[gym]"` in the project\'s folder') from None
    if ":" in name:  # gymnasium would import the module named before it
        raise InputError(f"{name!r} must be the id of a registered environment, such as FrozenLake-v1")
    if "max_episode_steps" in options:
        raise InputError("max_episode_steps cannot be honoured: a discounted model has no time limit")
    try:
        environment = gymnasium.make(name, **options)
    except Exception as error:  # an environment may raise anything for an option that it dislikes
        given = "".join(f", with {option}={value!r}" for option, value in options.items())
        raise InputError(f"gymnasium cannot make {name}{given}: {type(error).__name__}: {error}") from None
    for option, parameter in signature(type(environment.unwrapped)).parameters.items():
        if option in options:
            _require_kind_of_default(option, options[option], parameter.default)
    return environment


def _require_kind_of_default(option: str, value: Any, default: Any) -> None:
    """An environment would take the text "no" for true."""
    if isinstance(default, bool) and not _is_truth(value):
        raise InputError(f"{option} must be true or false, not {value!r}")
    if isinstance(default, Real | tuple) and isinstance(value, str):
        raise InputError(f"{option} must be a value such as {default!r}, not the text {value!r}")


def _require_faithful_table(environment: Any, wrappers: list[str]) -> None:
    if not hasattr(environment, "P"):
        raise InputError("this environment has no table P of transitions, as FrozenLake, Taxi and CliffWalking have")
    for wrapper in wrappers:
        if wrapper not in _PASSIVE_WRAPPERS:
            raise InputError(f"the table P leaves out what the wrapper {wrapper} does; {_WAY_OUT}")
    if getattr(environment, "fickle_passenger", False):
        raise InputError("the table P leaves out the fickle passenger, so it does not describe this environment")
    kind: Any = type(environment)
    for parent in kind.__mro__:
        if parent.__module__.startswith("gymnasium.envs.") and kind.step is not parent.step:
            raise InputError(f"the table P may leave out how {kind.__name__} changes `step`; {_WAY_OUT}")


def _from_table(table: Any) -> Model:
    """`table[state][action]` lists the outcomes (probability, next state, reward, terminated)."""
    choices = {state: _keyed(actions, f"P[{state!r}]") for state, actions in _keyed(table, "P").items()}
    state_index = numbered(choices)
    action_index = numbered(action for actions in choices.values() for action in actions)
    rows = []
    for state, actions in choices.items():
        for action, outcomes in actions.items():
            where = f"state {state}, action {action}"
            if not isinstance(outcomes, list | tuple) or not outcomes:
                raise InputError(f"{where}: P must give a list of at least one outcome, not {outcomes!r}")
            for outcome in outcomes:
                if not _is_outcome(outcome):
                    raise InputError(f"{where}: {outcome!r} is not (probability, next state, reward, terminated)")
                probability, next_state, reward, terminated = outcome
                if next_state not in state_index:
                    raise InputError(f"{where}: the next state {next_state!r} is not a state of the table P")
                indices = state_index[state], action_index[action], state_index[next_state]
                rows.append((*indices, probability, reward, terminated))
    if not rows:
        raise InputError("the table P has no transitions")
    transitions = Transitions(*zip(*rows, strict=True))
    return from_transitions(transitions, list(map(_label, state_index)), list(map(_label, action_index)))


def _keyed(part: Any, name: str) -> Mapping[Hashable, Any]:
    if isinstance(part, list | tuple):
        return dict(enumerate(part))
    if not isinstance(part, Mapping):
        raise InputError(f"{name} must be a dict or a list, not {type(part).__name__}; `from_arrays` reads arrays")
    return part


def _label(key: Hashable) -> Label:
    return int(key) if isinstance(key, Integral) else str(key)


def _is_outcome(outcome: Any) -> bool:
    if not isinstance(outcome, list | tuple) or len(outcome) != 4:
        return False
    probability, next_state, reward, terminated = outcome
    return _is_number(probability) and isinstance(next_state, Hashable) and _is_number(reward) and _is_truth(terminated)


def _is_number(value: Any) -> bool:
    """A NaN or an infinite float passes here, and is refused with the other models' message."""
    if isinstance(value, int | Fraction):
        return -MAX_REWARD <= value <= MAX_REWARD
    return isinstance(value, float | np.floating | np.integer)


def _is_truth(value: Any) -> bool:
    return isinstance(value, Real | np.bool_) and value in (0, 1)
