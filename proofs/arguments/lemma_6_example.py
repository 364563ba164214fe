"""An MDP on which Lemma 6 needs a constant above 0.439.

A state is a level and a sign, and pays 1 if the sign is plus. The chain climbs the levels at random times, and its
sign changes ever more seldom. So a little more of the return is settled at every step, which is the worst case.
"""

from math import isqrt
from typing import Any

from proofs.prelude import *
from proofs.definitions.upper_bounds import summed_deviations
from qvi_engine.evaluation.semantics import Evaluator
from qvi_engine.evaluation.values import rational_ends

NEEDED = Rational(439, 1000)
HORIZON = 10**7  # beta
DEPTHS = (1, 2, 4, 8, 12, 20, 32, 64)  # tried as witnesses; the last needs more than 0.4417

claim = Claim(
    "lemma-6-with-0.439",
    "Lemma 6 with the constant $0.439$",
    place="Section 4.1, Lemma 6, (10)",
    section="upper bound",
    kind="sharper",
    replaces=["lemma-6"],
    expected=("refuted", None),
    finding=r"The constant $\sqrt{\pi}/4 = 0.4431\ldots$ cannot be lowered by as much as one part in a hundred.",
    example=small_instance,
)


@claim.statement
def statement() -> Statement:
    return Statement([*mdp(), is_policy(pi)], [norm(summed_deviations()) <= NEEDED * beta ** Rational(3, 2)])


def _chances(depth: int, speed: int) -> list[tuple[Fraction, Fraction]]:
    """At each level, the chances of climbing and of changing sign: whole numbers over the horizon."""
    return [
        (
            Fraction(2 * speed * (depth - level) * 100 // (3 * level - 1), 100 * HORIZON),
            Fraction(speed * (6 * depth - 5 * level) * 20 // (level * (3 * level - 1)), 100 * HORIZON),
        )
        for level in range(1, depth + 1)
    ]


def ladder(depth: int, speed: int) -> Instance:
    """States 2i and 2i + 1 are the two signs of a level. Each has one action."""
    states = range(2 * depth)
    rows = []
    for level, (climb, change) in enumerate(_chances(depth, speed)):
        for state in (2 * level, 2 * level + 1):
            other_sign = 4 * level + 1 - state
            moves = {state: 1 - climb - change, other_sign: change, state + 2: climb}
            rows.append(tuple(moves.get(other, Fraction(0)) for other in states))
    rewards = tuple(Fraction(state % 2) for state in states)
    return Instance({pi: tuple(states)}, MDP(tuple(states), tuple(rows), rewards, 1 - Fraction(1, HORIZON)))


def _needed_by(depth: int, speed: int) -> Any:
    """The left side of (10) over beta^1.5, down the levels in mpmath. A level's values are beta/2 +- lead."""
    discount = 1 - mp.mpf(1) / HORIZON
    lead = total = largest = mp.zero
    for climb, change in ((real(up), real(across)) for up, across in reversed(_chances(depth, speed))):
        above = lead
        lead = (mp.mpf(1) / 2 + discount * climb * above) / (1 - discount * (1 - climb - 2 * change))
        drift = climb * (above - lead) - 2 * change * lead
        variance = climb * (above - lead) ** 2 + 4 * change * lead**2 - drift**2
        total = discount * (mp.sqrt(variance) + climb * total) / (1 - discount * (1 - climb))
        largest = max(largest, total)
    return largest / mp.mpf(HORIZON) ** 1.5


def _speed(depth: int) -> int:
    return isqrt(36 * depth)


def needs_more_than(kappa: Expr) -> Witness | None:
    """The shallowest ladder that seems to break (10) with this constant. Confirming the witness is what shows it."""
    constant = real(rational_ends(Evaluator(Instance())(kappa))[1])
    for depth in DEPTHS:
        if _needed_by(depth, _speed(depth)) > constant:
            story = (
                f"A state is a sign and a level, from 1 to {depth}, and pays 1 if the sign is plus. "
                rf"With $D = {depth}$ and $s = {_speed(depth)}$, level $j$ climbs with probability "
                r"$\lfloor 200s(D - j)/(3j - 1) \rfloor/(100\beta)$ and changes its sign with probability "
                r"$\lfloor 20s(6D - 5j)/(j(3j - 1)) \rfloor/(100\beta)$; otherwise it stays."
            )
            return Witness(ladder(depth, _speed(depth)), story)
    return None


@claim.refutation
def refutation() -> Witness | None:
    return needs_more_than(NEEDED)


@claim.check
def a_recursion_down_the_levels() -> Computed:
    needed = [_needed_by(depth, _speed(depth)) for depth in DEPTHS]
    require(needed == sorted(needed) and 0.4417 < needed[-1] < mp.sqrt(mp.pi) / 4, "it rises towards sqrt(pi)/4")
    scale = mp.mpf(HORIZON) ** 1.5
    return computed_at(ladder(4, _speed(4)), Sides(_needed_by(4, _speed(4)) * scale, "<=", mp.mpf("0.439") * scale))


@claim.search
def ladders() -> Instances:
    return drawn(lambda draw, some: ladder(4 * draw(some.counts(1, 7)), 10 * draw(some.counts(1, 5))))
