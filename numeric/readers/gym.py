"""Gymnasium's tabular environments."""

from typing import Any

from numeric.floating.model import Model
from numeric.inputs import InputError
from numeric.readers.table import Table, from_table


def from_gym(environment: Any, /, **options: Any) -> Model:
    """The model of an environment, or of the one that `gymnasium.make` builds from an id and `options`."""
    if isinstance(environment, str):
        environment = _make(environment, options)
    environment = getattr(environment, "unwrapped", environment)
    if not hasattr(environment, "P"):
        raise InputError("this environment has no table P of transitions, as FrozenLake, Taxi and CliffWalking have")
    if getattr(environment, "fickle_passenger", False):
        raise InputError("the table P leaves out the fickle passenger, so it does not describe this environment")
    states, actions = range(len(environment.P)), range(len(environment.P[0]))
    rows = [(x, a, *outcome) for x in states for a in actions for outcome in environment.P[x][a]]
    state, action, probability, next_state, reward, terminated = zip(*rows, strict=True)
    return from_table(Table(state, action, next_state, probability, reward, terminated), states, actions)


def _make(name: str, options: dict[str, Any]) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError('gymnasium is not installed: run `pip install ".[gym]"` in the project\'s folder') from None
    if ":" in name:  # gymnasium would import the module named before it
        raise InputError(f"{name!r} must be the id of a registered environment, such as FrozenLake-v1")
    try:
        return gymnasium.make(name, **options)
    except Exception as error:  # an environment may raise anything for an option that it dislikes
        raise InputError(f"gymnasium cannot make {name}: {error}") from None
