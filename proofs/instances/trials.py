"""One test between two models, with all that the checks of Section 4.2 need, computed from numeric/ and mpmath."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

from mpmath import mp

from numeric.exact import binomial
from numeric.exact.algorithms import Round
from numeric.exact.generative import from_counts
from numeric.exact.hard_class import shared_hard_mdp
from numeric.exact.mdp import subtract, sup_norm
from numeric.exact.values import optimal_q
from proofs.definitions.hard_class import T, estimate
from proofs.definitions.symbols import delta, epsilon, omega, t
from proofs.instances.hard_class import Test, on_class
from proofs.instances.mdps import computed_at
from proofs.instances.measured import real
from qvi_engine.claims.comparing import Computed, Quantity, Sides
from qvi_engine.evaluation.semantics import Instance
from qvi_engine.statements.notation import Name

Relation = Literal["<=", ">"]

# A point with no coincidences, at the paper's p and alpha
DISCOUNT, ACCURACY, FAILURE = Fraction(7, 10), Fraction(3, 23), Fraction(1, 17)
LOW = (4 * DISCOUNT - 1) / (3 * DISCOUNT)
GAP = 2 * (1 - DISCOUNT * LOW) ** 2 * ACCURACY / DISCOUNT**2
HIGH = LOW + GAP
HORIZON = 1 / (1 - DISCOUNT)
CHAINS, PAIRS = 2, 6
DRAWS = 19
BIAS = ACCURACY / 7  # of every estimate, so that no error is exactly 0
STAYS = 14  # in the one sample at which events are evaluated


def start_value(staying: Fraction) -> Fraction:
    return optimal_q(shared_hard_mdp(DISCOUNT, staying))[0]


def values_apart(first: Fraction, second: Fraction) -> Fraction:
    """The distance in the sup norm between the optimal values at two probabilities of staying."""
    return sup_norm(subtract(*(optimal_q(shared_hard_mdp(DISCOUNT, staying)) for staying in (first, second))))


def theorem_2_bound(pairs: int, c1: Fraction | int = 8100, c2: Fraction | int = 72) -> Any:
    return real(HORIZON**3 * pairs / (c1 * ACCURACY**2)) * mp.log(real(pairs / (c2 * FAILURE)))


def paper_theta() -> Any:
    return mp.exp(-real(GAP**2 * DRAWS / (LOW * (1 - LOW))))


def paper_xi(confidence: Fraction) -> Any:
    return real(6 * HORIZON**3 / (8100 * ACCURACY**2)) * mp.log(real(1 / (6 * confidence)))


def two_models_exist() -> list[Sides]:
    return [Sides(LOW, ">", 0), Sides(HIGH, "<=", 1)]


def in_printed_ranges() -> list[Sides]:
    return [Sides(DISCOUNT, ">=", Fraction(2, 5)), Sides(ACCURACY, "<=", 3), Sides(HIGH, "<=", 1)]


@dataclass(frozen=True)
class Trial:
    """Draw from one loop. Up to `most_low` stays answer M_0, from `least_high` on M_1, and between them draw again.

    So its number of draws depends on the model. Events are evaluated at a run that answers M_1 without a further draw.
    """

    most_low: int = 15
    least_high: int = 18

    def says_low_at_once(self, staying: Fraction) -> Fraction:
        return binomial.chance_at_most(DRAWS, staying, self.most_low)

    def says_high_at_once(self, staying: Fraction) -> Fraction:
        return binomial.chance_at_least(DRAWS, staying, self.least_high)

    def stops_at_once(self, staying: Fraction) -> Fraction:
        return self.says_low_at_once(staying) + self.says_high_at_once(staying)

    def mean_draws(self, staying: Fraction) -> Fraction:
        return DRAWS + 1 - self.stops_at_once(staying)

    def says_high(self, staying: Fraction) -> Fraction:
        return self.says_high_at_once(staying) + (1 - self.stops_at_once(staying)) * staying

    def wrong(self, staying: Fraction) -> Fraction:
        return self.says_high(LOW) if staying == LOW else 1 - self.says_high(HIGH)

    def error_at_entry(self, staying: Fraction, relation: Relation = ">") -> Sides:
        return Sides(abs(start_value(staying) - start_value(HIGH) - BIAS), relation, ACCURACY)

    def error_in_norm(self, staying: Fraction, relation: Relation = ">") -> Sides:
        return Sides(values_apart(staying, HIGH) + BIAS, relation, ACCURACY)

    def errs_on_either(self, chance: Any) -> list[Sides]:
        often = [Sides(self.wrong(staying), ">", chance) for staying in (LOW, HIGH)]
        return [*often, self.error_at_entry(LOW), self.error_at_entry(HIGH)]

    def within_budget(self) -> list[Sides]:
        """That the draws never exceed T, which is DRAWS."""
        return [Sides(DRAWS, "<=", DRAWS), *(Sides(self.stops_at_once(staying), "==", 1) for staying in (LOW, HIGH))]

    def instance(self, values: dict[Name, Any] | None = None) -> Instance:
        test = Test(LOW, HIGH, DRAWS, self.most_low, self.least_high)
        numbers = {epsilon: ACCURACY, delta: FAILURE, t: DRAWS, T: DRAWS, omega: (Round(CHAINS, DRAWS, True),)}
        algorithm = test.algorithm(DISCOUNT, CHAINS, pooled=True)
        biased = {estimate: lambda run: [value + BIAS for value in algorithm[estimate](run)]}
        return on_class(DISCOUNT, algorithm | biased | numbers | (values or {}), CHAINS)

    def computed(self, *found: Sides | Quantity) -> Computed:
        return computed_at(self.instance(), *found)


TRIAL = Trial()


def computed_on_draws(*found: Sides | Quantity, values: dict[Name, Any] | None = None) -> Computed:
    """For a claim about DRAWS draws from M_0. Events are evaluated at a sample in which STAYS of them stay."""
    point = TRIAL.instance(values)
    mdp = shared_hard_mdp(DISCOUNT, LOW, CHAINS)
    counts = [[STAYS if chance == LOW else DRAWS - STAYS if chance else 0 for chance in row] for row in mdp.rows]
    return computed_at(replace(point, empirical=from_counts(mdp, counts), max_outcomes=500), *found)


def shortfall_within(radius: Any) -> tuple[Sides, Fraction]:
    """The event pt - k <= radius, and its probability."""
    chance = binomial.probability(DRAWS, LOW, lambda stays: bool(real(LOW * DRAWS - stays) <= radius))
    return Sides(LOW * DRAWS - STAYS, "<=", radius), chance


def printed_radius() -> Any:
    """That of the event E_2, with c1' = 1 and c2' = 6."""
    return mp.sqrt(real(2 * LOW * (1 - LOW) * DRAWS) * mp.log(6 / (2 * paper_theta())))
