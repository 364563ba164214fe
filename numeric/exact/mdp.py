"""A finite discounted MDP in exact rational arithmetic, with one row a state-action pair."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

from numeric.inputs import InputError, Number, read_number

Vector = tuple[Fraction, ...]  # a function of the state, or of the pair
Policy = tuple[int, ...]  # the pair chosen in each state


@dataclass(frozen=True)
class MDP:
    """Pair z belongs to the state `state_of[z]`, pays `rewards[z]` and leads to y with probability `rows[z][y]`."""

    state_of: tuple[int, ...]
    rows: tuple[Vector, ...]
    rewards: Vector
    gamma: Fraction

    def __post_init__(self) -> None:
        if not 0 <= self.gamma < 1:
            raise InputError(f"gamma must lie in [0, 1), not {self.gamma}")
        if not 0 < len(self.rows) == len(self.rewards) == len(self.state_of):
            raise InputError("each pair needs one state, one row and one reward")
        if set(self.state_of) != set(range(self.states)):
            raise InputError(f"each of the {self.states} states needs an action, and each pair one of these states")
        for pair, row in enumerate(self.rows):
            support = [probability for probability in row if probability]
            if len(row) != self.states or sum(support) != 1 or min(support) < 0:
                raise InputError(f"the row of pair {pair} is not a distribution on {self.states} states")

    @classmethod
    def of(
        cls, state_of: Iterable[int], rows: Iterable[Iterable[Number]], rewards: Iterable[Number], gamma: Number
    ) -> "MDP":
        """Build a model from integers, fractions or text such as "3/4"."""
        return cls(
            tuple(state_of),
            tuple(tuple(read_number(entry, "a probability") for entry in row) for row in rows),
            tuple(read_number(reward, "a reward") for reward in rewards),
            read_number(gamma, "gamma"),
        )

    @property
    def states(self) -> int:
        return len(self.rows[0])

    @property
    def pairs(self) -> int:
        """The paper's N."""
        return len(self.rows)

    @property
    def beta(self) -> Fraction:
        return 1 / (1 - self.gamma)

    @cached_property
    def actions(self) -> tuple[tuple[int, ...], ...]:
        """The pairs of each state."""
        return tuple(tuple(z for z, x in enumerate(self.state_of) if x == state) for state in range(self.states))

    @cached_property
    def support(self) -> tuple[tuple[tuple[int, Fraction], ...], ...]:
        """The possible next states of each pair, with their probabilities."""
        return tuple(tuple((y, p) for y, p in enumerate(row) if p) for row in self.rows)

    def policies(self) -> Iterator[Policy]:
        return product(*self.actions)

    def expect(self, v: Sequence[Fraction]) -> Vector:
        """Pv: from a function of the state to one of the pair."""
        if len(v) != self.states:
            raise ValueError(f"P applies to a function of the {self.states} states, not to {len(v)} values")
        return tuple(sum((p * v[y] for y, p in row), Fraction(0)) for row in self.support)

    def maximum(self, q: Sequence[Fraction]) -> Vector:
        """The largest value of q in each state."""
        return tuple(max(q[pair] for pair in pairs) for pairs in self.actions)

    def step(self, policy: Policy, f: Sequence[Fraction]) -> Vector:
        """P^π f, for a function f of the pair."""
        return self.expect(under(policy, f))


def under(policy: Policy, f: Sequence[Fraction]) -> Vector:
    """The function x ↦ f(x, π(x)) of the state."""
    return tuple(f[pair] for pair in policy)


def subtract(f: Sequence[Fraction], g: Sequence[Fraction]) -> Vector:
    return tuple(a - b for a, b in zip(f, g, strict=True))


def sup_norm(f: Iterable[Fraction]) -> Fraction:
    return max(abs(value) for value in f)
