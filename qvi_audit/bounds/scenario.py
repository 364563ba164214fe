"""A user's numbers, with the rewards scaled to the [0, 1] in which the theorems are stated."""

from collections.abc import Sized
from dataclasses import dataclass
from fractions import Fraction

from numeric.inputs import InputError, Number, read_integer, read_number, read_unit

ABOUT_Q_ONLY = "the proved lower bounds are about estimating Q, not about finding a policy"


@dataclass(frozen=True)
class Scenario:
    pairs: int
    gamma: Fraction
    delta: Fraction
    width: Fraction  # of the reward range; by the claim `reward-range`, every error and loss scales with it
    distance: Fraction  # the d of the claim `any-start` for a start at 0: over 1 if 0 is outside the reward range

    @property
    def horizon(self) -> Fraction:
        return 1 / (1 - self.gamma)

    @property
    def trivial_bound(self) -> Fraction:
        """The width of the range of the values. No table in that range errs by more, and no policy loses more."""
        return self.width * self.horizon


def read_scenario(pairs: Number, gamma: Number, delta: Number, reward_range: tuple[Number, Number]) -> Scenario:
    if isinstance(reward_range, str) or not isinstance(reward_range, Sized) or len(reward_range) != 2:
        raise InputError(f"the reward range must be two numbers, not {reward_range!r}")
    low, high = (read_number(end, "an end of the reward range") for end in reward_range)
    if low >= high:
        raise InputError(f"the reward range must run from a smaller number to a larger one, not from {low} to {high}")
    width = high - low
    distance = max(width, abs(low), abs(high)) / width
    return Scenario(
        read_integer(pairs, "pairs", 1), read_unit(gamma, "gamma"), read_unit(delta, "delta"), width, distance
    )


def why_no_lower_bound(scenario: Scenario, target: Fraction) -> str:
    """The reason, where none of the theorems gives one at this scaled accuracy."""
    if scenario.pairs < 2:
        return "the hard class needs at least 2 pairs"
    if 2 * target >= scenario.gamma * scenario.horizon * (1 - Fraction(1, 10**8)):
        return "epsilon must be below gamma/(2(1 - gamma)), times the width of the reward range"
    return "delta is too large for so few pairs"
