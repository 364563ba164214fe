"""The paper's Q-value iteration. This loop is the definition that every faster route is tested against."""

from collections.abc import Sequence
from fractions import Fraction

from numeric.exact.mdp import MDP, Vector


def backup(mdp: MDP, v: Sequence[Fraction]) -> Vector:
    """r + γPv."""
    return tuple(reward + mdp.gamma * future for reward, future in zip(mdp.rewards, mdp.expect(v), strict=True))


def qvi(mdp: MDP, iterations: int, start: Sequence[Fraction] | None = None) -> Vector:
    """Q_k, from Q_0 = `start` or 0. The paper runs this on the empirical model."""
    q = (Fraction(0),) * mdp.pairs if start is None else tuple(start)
    for _ in range(iterations):
        q = backup(mdp, mdp.maximum(q))
    return q
