"""The two probabilities of the repaired class, chosen to make the lower bound large.

A loop that stays with probability p(y) = y/(1 - gamma + gamma y) is worth 1 + gamma beta y. The higher probability
is p(y). The lower one moves from there to p(y - 2 e0) in step with epsilon, as epsilon goes up to e0 gamma beta.
"""

from dataclasses import dataclass
from typing import Any

from proofs.prelude import *
from numeric.exact.minimax import two_point_error
from proofs.arguments.hypercube import errs_somewhere, within_budget
from proofs.definitions.hard_class import GAMMA_0, T, hard_class
from proofs.definitions.lower_bounds import lower_bound
from proofs.instances.hard_class import (
    LEAST_GAMMA,
    Draw,
    budget_below,
    each_loop,
    exact,
    halfway_test,
    reliable_test,
    some_size,
)

y, e0 = variable("y"), variable("e0", "e_0")

READING = (
    r"It is stated in the contrapositive: with fewer draws, the algorithm is not $(\varepsilon, \delta)$-correct. "
    r"The class is the paper's (loops pay $1$, other pairs $0$), except that each loop stays with its own probability, "
    r"$p^-$ or $p^+$ as the set $u$ says. "
    r"The algorithm may be adaptive and randomised and may draw from any pair, and $T$ bounds its mean number of "
    r"draws. It stops within some fixed number of rounds, however large, and has finitely many random choices in each."
)


@shorthand(r"p^+(#1)")
def upper_chance(place: Expr) -> Expr:
    return place / (1 - gamma + gamma * place)


@shorthand(r"p^-(#1, #2)")
def lower_chance(place: Expr, width: Expr) -> Expr:
    return upper_chance(place) - epsilon / (width * gamma * beta) * (
        upper_chance(place) - upper_chance(place - 2 * width)
    )


def chances(discount: Fraction, accuracy: Fraction, place: Expr, width: Expr) -> tuple[Fraction, Fraction]:
    values = {gamma: discount, epsilon: accuracy}
    return exact(lower_chance(place, width), values), exact(upper_chance(place), values)


@dataclass(frozen=True)
class Family:
    """Values of y and e0 for all gamma >= 0.4. `plain` is an epsilon at which the probabilities are simple."""

    place: Expr
    width: Expr
    plain: Fraction

    @property
    def epsilon_0(self) -> Expr:
        """The least value of e0 gamma beta."""
        return Rational(2 * self.width.p, 3 * self.width.q)

    def statement(self, c1: Expr, c2: Expr) -> Statement:
        """Theorem 2 on this family."""
        models = lower_chance(self.place, self.width), upper_chance(self.place)
        ranges = [gamma >= GAMMA_0, epsilon > 0, epsilon < self.epsilon_0, delta > 0, delta < 1 / N]
        too_few = [is_natural(T), ceiling(lower_bound(N, gamma, epsilon, delta, c1, c2)) > T]
        return Statement([*hard_class(), *ranges, *too_few, within_budget(*models)], [errs_somewhere(*models)])

    def _chances(self, discount: Fraction, accuracy: Fraction) -> tuple[Fraction, Fraction]:
        return chances(discount, accuracy, self.place, self.width)

    def example(self) -> Instance:
        """Its accuracy and confidence are so high that two draws are too few, whatever the constants."""
        accuracy = Fraction(1, 10**12)
        return each_loop(
            LEAST_GAMMA, accuracy, Fraction(1, 10**30), halfway_test(*self._chances(LEAST_GAMMA, accuracy), 2)
        )

    def correct_algorithm(self, chance: Fraction = Fraction(1, 100)) -> Witness:
        test = reliable_test(*self._chances(LEAST_GAMMA, self.plain), chance)
        story = r"With $N = 3$, a threshold on the count of stays is correct on these models after $T$ draws."
        return Witness(each_loop(LEAST_GAMMA, self.plain, chance, test), story)

    def check_best_test(self, c1: int, c2: int, chance: Fraction) -> None:
        draws = budget_below(lower_bound, 1, LEAST_GAMMA, self.plain, chance, c1, c2, most=2000)
        best = two_point_error(draws, *self._chances(LEAST_GAMMA, self.plain))
        require(1 < draws < 2000 and best > chance, "for N = 3 the best test within the budget errs too often")

    def tests_within_budget(self, c1: int, c2: int) -> Instances:
        def build(draw: Draw, some: Any) -> Instance:
            discount, accuracy = draw(some.discounts(LEAST_GAMMA)), exact(self.epsilon_0) * draw(some.open_unit(2))
            chains, chance = some_size(draw, some), draw(some.open_unit()) / c2
            draws = budget_below(lower_bound, chains, discount, accuracy, chance, c1, c2) // chains
            return each_loop(
                discount, accuracy, chance, halfway_test(*self._chances(discount, accuracy), draws), chains
            )

        return drawn(build)


WIDE = Family(Rational(3, 4), Rational(1, 4), Fraction(1, 12))
NARROW = Family(Rational(5, 8), Rational(1, 100), Fraction(421, 72000))
