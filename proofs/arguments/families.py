"""Theorem 2 in the paper's form, T >= N beta^3 log(N/(c2 delta))/(c1 epsilon^2), on three classes.

A smaller c1 needs a smaller range of epsilon. For gamma >= 0.4 and the paper's chains:

    class     c1       c2    epsilon     delta
    WIDE      512      9     < 1/6       < 1/N
    NARROW    225.69   9     < 1/150     < 1/N
    GRID      66.2     72    < 1/4000    < 1/1000
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from sympy import Ge

from proofs.prelude import *
from proofs.arguments import theorem_2_general
from proofs.arguments.grid_constants import GRID_C1, GRID_C2, grid_constants
from proofs.arguments.misses import *
from proofs.arguments.places import worst_discount
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.instances.estimators import Estimator, on_cube, on_grid
from proofs.instances.hard_class import LEAST_GAMMA

_c1, _c2 = variable("c1", "c_1", means="a constant"), variable("c2", "c_2", means="a constant")


@lemma("A whole number above a bound is above its ceiling", routine=True)
def rounded_up(proof: Proof) -> Facts:
    """Otherwise it would be at least $1$ below the ceiling."""
    proof.assume(is_integer(T))
    above = proof.assume(T >= c)
    proof.show(T >= ceiling(c))
    whole, _, near = proof.axiom("ceiling", c)
    with proof.suppose(T < ceiling(c)):
        never = proof.absurd(proof.apply(proof.axiom("integer_gap", T, ceiling(c)), whole), near, above)
    return proof.cases(proof.goal, never)


@lemma("Larger constants give a weaker bound", routine=True)
def larger_constants(proof: Proof) -> Facts:
    """The logarithm falls as $c_2$ grows, and $T$ is not negative."""
    proof.assume(between(gamma, 0, 1), epsilon > 0, delta > 0, size > 0, T >= 0, c > 0, d > 0)
    first, second = proof.assume(c <= _c1, d <= _c2)
    known = proof.assume(T >= lower_bound(size, gamma, epsilon, delta, c, d))
    proof.show(T >= lower_bound(size, gamma, epsilon, delta, _c1, _c2))

    scale = size / ((1 - gamma) ** 3 * epsilon**2)
    logs = proof.step(log(size / (_c2 * delta)) <= log(size / (d * delta)), size / (_c2 * d * delta) * second)
    return 1 / _c1 * proof.step(_c1 * T >= scale * log(size / (_c2 * delta)), c * known, T * first, scale * logs)


def weakened(proof: Proof, pairs: Expr, proved: tuple[Expr, Expr], wanted: tuple[Expr, Expr], *facts: Facts) -> Fact:
    """T >= the ceiling of the bound with the wanted c1 and c2, from facts that give the bound with the proved ones."""
    allowed = [proof.step(Ge(large, small), facts, by=by_adding) for small, large in zip(proved, wanted, strict=True)]
    constants = dict(zip((c, d, _c1, _c2), (*proved, *wanted), strict=True))
    weaker = proof.use(larger_constants, facts, allowed, at={size: pairs, **constants})
    bound = lower_bound(pairs, gamma, epsilon, delta, *wanted)
    why = (
        "Now pass to the constants of the claim, which are no smaller. If its logarithm is not positive, its ceiling "
        "is at most $0$, and so at most $T$. Otherwise its bound is at most the one just proved, and $T$ is a whole "
        "number. Either way,"
    )
    return proof.step(T >= ceiling(bound), proof.use(rounded_up, weaker, at={c: bound}), why=why)


@dataclass(frozen=True)
class Family(ABC):
    """A class for every gamma >= 0.4, and the evidence that its claims share."""

    epsilon_0: Fraction

    @abstractmethod
    def conditions(self) -> list[Expr]:
        """The ranges of the numbers, and that the algorithm is correct on the class."""

    @abstractmethod
    def estimator(self, discount: Fraction, accuracy: Fraction) -> Estimator: ...

    @abstractmethod
    def derive(self, proof: Proof, c1: Expr, c2: Expr) -> Fact:
        """The derivation of `statement`."""

    def statement(self, c1: Expr, c2: Expr) -> Statement:
        """Theorem 2 on the paper's chains."""
        return Statement([*hard_class(), *self.conditions()], [enough_draws(N, c1, c2)])

    def correct_point(self, digits: int = 4, shared_sink: bool = False) -> Instance:
        """One loop, and an algorithm that errs with a chance of about 10^-digits."""
        estimator = self.estimator(LEAST_GAMMA, self.epsilon_0 / 100)
        return replace(estimator, shared_sink=shared_sink).reliable(digits).point()

    def correct_points(self, shared_sink: bool = False) -> Iterator[Instance]:
        """The smaller the risk, the nearer these come to the bound."""
        return (self.correct_point(digits, shared_sink) for digits in (4, 30, 300))

    def correct_algorithms(self, shared_sink: bool = False) -> Instances:
        def build(draw: Callable[..., Any], some: Any) -> Instance:
            discount, accuracy = draw(some.discounts(LEAST_GAMMA)), self.epsilon_0 * draw(some.open_unit(2))
            estimator = replace(self.estimator(discount, accuracy), shared_sink=shared_sink)
            return estimator.reliable(draw(some.counts(4, 300))).point()

        return drawn(build)


def fewer_draws_suffice(statement: Statement, points: Iterable[Instance]) -> Witness | None:
    """The first of these correct algorithms that is below the bound. Its correctness costs most, so it comes last."""
    (conclusion,) = statement.then
    below = (point for point in points if holds_at(point, negation(conclusion)))
    story = (
        "The algorithm draws $T$ times from the one loop, and answers by the share of stays. Its chance of an error on "
        "each model is a binomial tail, which is summed exactly or, for a large $T$, bounded by Chernoff's inequality."
    )
    return first_witness(statement, below, story)


@dataclass(frozen=True)
class Cube(Family):
    """The cube at the place y, with the width e0. Its epsilon_0 is e0 gamma beta at gamma = 0.4."""

    place: Fraction
    width: Fraction

    def conditions(self) -> list[Expr]:
        return cube_conditions(Rational(self.place), Rational(self.width))

    def estimator(self, discount: Fraction, accuracy: Fraction) -> Estimator:
        return on_cube(discount, accuracy, self.place, self.width)

    @property
    def least_slope(self) -> Fraction:
        """The least value of gamma d(y - 2 e0)."""
        far = self.place - 2 * self.width
        return min(far, LEAST_GAMMA * (1 - LEAST_GAMMA + LEAST_GAMMA * far))

    @property
    def least_c1(self) -> Fraction:
        return 6 / (self.place * (1 - self.place) * self.least_slope**2)

    def in_range(self, proof: Proof) -> Fact:
        """epsilon < e0 gamma beta."""
        return proof.step(
            epsilon < Rational(self.width) * gamma / (1 - gamma),
            beta * proof.given(gamma >= GAMMA_0),
            proof.given(epsilon < Rational(self.epsilon_0)),
            why=r"Since $\gamma\beta \ge 2/3$, we have",
        )

    def steep_enough(self, proof: Proof) -> Fact:
        """gamma d(y - 2 e0) is at least its least value."""
        far, least = Rational(self.place - 2 * self.width), Rational(self.least_slope)
        steep = proof.use(worst_discount, at={y: far, c: least})
        return proof.step(gamma * denominator(far) >= least, steep, why=f"By {worst_discount},")

    def derive(self, proof: Proof, c1: Expr, c2: Expr) -> Fact:
        r"""Take the general bound on this cube, at the worst $\gamma$."""
        place, width, least = map(Rational, (self.place, self.width, self.least_slope))
        slope = gamma * denominator(Rational(self.place - 2 * self.width))
        constant = proof.let("c", "c", Rational(6 / (self.place * (1 - self.place))) / slope**2)
        covered = self.in_range(proof)
        general = proof.step(
            T >= lower_bound(N, gamma, epsilon, delta, constant, 9),
            proof.use(theorem_2_general.claim, covered, at={y: place, e0: width, used: N}),
            why=f"So {theorem_2_general.claim} gives",
        )
        steep = self.steep_enough(proof)
        small = proof.step(constant <= Rational(self.least_c1), (slope + least) / slope**2 * steep, why="and so")
        return weakened(proof, N, (constant, 9), (c1, c2), general, small)


WIDE = Cube(Fraction(1, 6), Fraction(3, 4), Fraction(1, 4))
NARROW = Cube(Fraction(1, 150), Fraction(5, 8), Fraction(1, 100))


@dataclass(frozen=True)
class Grid(Family):
    def conditions(self) -> list[Expr]:
        return grid_conditions()

    def estimator(self, discount: Fraction, accuracy: Fraction) -> Estimator:
        return on_grid(discount, accuracy, Fraction(3, 5), accuracy * (1 - discount) / discount * 1001 / 1000, 80)

    def derive(self, proof: Proof, c1: Expr, c2: Expr) -> Fact:
        """The bound on a grid counts only loops, and one pair in three is a loop."""
        return self.derive_for(proof, N, 3, proof.given(Eq(3 * loop_count, N)), c1, c2)

    def derive_for(self, proof: Proof, pairs: Expr, per_loop: int, counted: Fact, c1: Expr, c2: Expr) -> Fact:
        """The bound in terms of `pairs`, which by `counted` is `per_loop` times the number of loops."""
        proof.note(proof.step(loop_count > 0, counted))
        least_c1, least_c2 = Rational(per_loop * GRID_C1), Integer(per_loop * GRID_C2)
        known = proof.step(
            T >= lower_bound(pairs, gamma, epsilon, delta, least_c1, least_c2),
            proof.use(grid_constants),
            rewritten(proof, s, lower_bound(s, gamma, epsilon, delta, least_c1, least_c2), counted),
            why=f"With that number of loops, {grid_constants} reads",
        )
        return weakened(proof, pairs, (least_c1, least_c2), (c1, c2), known, counted)


GRID = Grid(Fraction(1, 4000))
