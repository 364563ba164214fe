"""Theorem 2: every correct algorithm needs of order N beta^3 log(N/delta)/epsilon^2 draws.

The theorem says that some class of MDPs needs this many. It is false of the class in the paper's proof, whose loops all
share one probability (`theorem-2-printed-class`). Here it is proved, with the printed constants, of another class on
the same chains: each loop has one of two probabilities of its own.

The printed constants leave room for the short argument, which changes one loop at a time. Smaller ones, which `--set`
can ask for, take the sharper arguments and narrower classes of arguments/families.py.
"""

from typing import Any

from proofs.prelude import *
from numeric.exact.minimax import two_point_error
from proofs.arguments.families import GRID, NARROW, WIDE, Family, fewer_draws_suffice, weakened
from proofs.arguments.hypercube import one_corner_bound
from proofs.arguments.misses import *
from proofs.arguments.places import cube_step
from proofs.arguments.theorem_2_general import ALGORITHMS
from proofs.definitions.hard_class import *
from proofs.definitions.lower_bounds import *
from proofs.instances.estimators import computed_on_cube, cube_probabilities, joined
from proofs.instances.hard_class import LEAST_GAMMA, exact
from proofs.theory.divergence import J

claim = Claim(
    "theorem-2",
    "The lower bound, on a repaired class",
    lambda: {"c1": Integer(8100), "c2": Integer(72)},
    place="Section 3, Theorem 2; proved in Section 4.2",
    section="lower bound",
    main=True,
    tunable=[
        Tunable(
            "c1",
            "c_1",
            earned_in="choice-of-p",
            threshold=64000 / 9,
            best_proved=Setting("theorem-2-66"),
            best_refuted=Setting("theorem-2-66", Integer(55)),
            main=True,
        ),
        Tunable(
            "c2",
            "c_2",
            earned_in="choice-of-c2",
            threshold=72,
            best_proved=Setting("theorem-2-226"),
            best_refuted=Setting("theorem-2-226", Integer(6)),
            main=True,
        ),
    ],
    rests_on=["lemma-11", "theorem-2-printed-class", "choice-of-p", "choice-of-c2"],
    expected=("proved", "gap"),
    expected_axioms=frozenset(
        {"bellman-optimality", "change-of-measure", "exp-log", "expectation", "finite-sums", "greedy-action"}
        | {"integers", "mean-value", "real-numbers", "reordering"}
    ),
    reading=r"The theorem leaves the class, $\varepsilon_0$ and $\delta_0$ to be chosen. This class is not the one in "
    r"the paper's proof. It has the same chains and rewards, but each loop has its own probability of staying, those "
    r"probabilities are not the paper's, and two models' values are separated at the loops, not at the pairs that "
    r"lead to them. As in the paper's proof, $\gamma \ge 0.4$. A $c_1$ below $512$ takes another such class, with a "
    r"smaller $\varepsilon_0$, and a refutation of it concerns that class alone. " + ALGORITHMS,
    finding=r"It holds for $\gamma \ge 0.4$ on a class in which each loop has its own probability; on the class in the "
    r"paper's proof the bound is false. For small $\varepsilon$ and $\delta$, $c_1 = 8100$ falls to $66.2$.",
    example=lambda: _everywhere_correct(),
    search_budget=15,
)


def _family(c1: Expr) -> Family:
    """The class with the widest range of epsilon on which this constant is proved, or else the sharpest."""
    if c1.free_symbols:  # the table of constants shows the statement with a letter for it
        return WIDE
    return next((cube for cube in (WIDE, NARROW) if exact(c1) >= cube.least_c1), GRID)


def _everywhere_correct() -> Instance:
    """An algorithm that is correct on all three classes, so that it is an example whatever the constants."""
    grid, narrow, wide = (family.estimator(LEAST_GAMMA, Fraction(1, 5000)) for family in (GRID, NARROW, WIDE))
    return joined(joined(grid, narrow), wide).reliable(digits=4).point()


@claim.statement
def statement(c1: Expr, c2: Expr) -> Statement:
    return _family(c1).statement(c1, c2)


@claim.derivation
def derivation(proof: Proof, c1: Expr, c2: Expr) -> Facts:
    r"""One draw tells little about a loop's probability, and a correct algorithm has to learn that of every loop. The
    repair is that each loop has a probability of staying of its own, where the paper's loops all share one. (MDPs that
    meet the hypotheses exist: for example, $N/3$ copies of a start state that leads to a loop, which leads to an
    absorbing state.)"""
    if exact(c1) < 1536 or exact(c2) < 8:
        return _family(c1).derive(proof, c1, c2)

    place, width = Rational(3, 4), Rational(1, 4)
    low, high = staying_below(place, width), staying_at(place)
    covered = WIDE.in_range(proof)
    steep = WIDE.steep_enough(proof)
    price = proof.let("price", "J", 1024 * epsilon**2 * (1 - gamma) ** 3 / 3, why="Put")
    variance_at_place = Rational(3, 16)
    cheap = proof.calc(
        price * variance_at_place * (gamma * denominator(width)) ** 2,
        at_least(
            price * variance_at_place * width**2,
            price * (gamma * denominator(width) + width) * steep,
            why=f"by {steep}",
        ),
        equals(4 * epsilon**2 * (1 - gamma) ** 3),
        why="At the place $y = 3/4$, the product $y(1 - y)$ is $3/16$, and",
    )
    separated = proof.step(
        apart(low, high, 2 * epsilon, price),
        proof.use(cube_step, covered, cheap, at={y: place, e0: width, J: price}),
        why=f"By {covered} and {cheap} the hypotheses of {cube_step} hold, so",
    )

    thirds, rare = proof.given(Eq(3 * loop_count, N), delta < 1 / N)
    three_pairs = proof.step(N >= 3, thirds, proof.use(at_least_one, thirds, at={marked: loop}))
    small = proof.step(
        delta < Rational(1, 3),
        rare,
        1 / N * three_pairs,
        why=r"As $N$ is positive there is a loop, so $N \ge 3$ and therefore",
    )
    evidence = log(1 / delta) - 1
    logs = proof.step(log(3) <= log(1 / delta), 1 / delta * small), proof.step(log(3) >= 1)
    proof.note(proof.step(evidence >= 0, logs, why="In particular,"))
    squared = proof.calc(
        log(N / (8 * delta)),
        at_most(log(1 / (8 * delta**2)), N / delta**2 * rare, why=f"by {rare}"),
        at_most(2 * evidence, _log_of_square(proof), why=r"as $\log 8 > 2$"),
        why="Also,",
    )
    needed = proof.calc(
        price * T / 2,
        at_least(
            N / 3 * (1 - delta) * evidence,
            proof.use(one_corner_bound, separated, small, at={p_0: low, p_1: high, J: price}),
            (1 - delta) * evidence * thirds,
            why=f"by {one_corner_bound}",
        ),
        at_least(
            N / 9 * log(N / (8 * delta)),
            N * evidence * small,
            N * squared,
            why=f"by {small} and {squared}",
        ),
        why="There are $N/3$ loops, so",
    )
    divided = proof.step(T >= lower_bound(N, gamma, epsilon, delta, 1536, 8), 1 / price * needed, why="That is,")
    return weakened(proof, N, (1536, 8), (c1, c2), divided)


def _log_of_square(proof: Proof) -> Facts:
    """log(1/(8 delta^2)) = 2 log(1/delta) - log(8), and log(8) >= 2."""
    inverse = 1 / delta
    eighth = log_product(proof, 8, inverse**2 / 8)
    return eighth, log_product(proof, inverse, inverse), proof.step(log(8) >= 2)


@claim.refutation
def counting_stays(c1: Expr, c2: Expr) -> Witness | None:
    return fewer_draws_suffice(statement(c1, c2), _family(c1).correct_points())


@claim.control
def constant_90() -> tuple[Statement, Witness]:
    return WIDE.statement(Integer(90), Integer(72)), Witness(WIDE.correct_point(digits=300))


@claim.check
def both_sides() -> Computed:
    """And with N = 3, the best test on one draw fewer than the bound errs too often."""
    discount, accuracy, risk = Fraction(2, 5), Fraction(1, 12), Fraction(1, 10**6)
    bound = 3 * mp.log(3 / real(72 * risk)) / real(8100 * (1 - discount) ** 3 * accuracy**2)
    staying = cube_probabilities(discount, accuracy, Fraction(3, 4), Fraction(1, 4))
    require(
        bound > 2 and two_point_error(int(bound), *staying) > risk, "the best test within the budget errs too often"
    )
    return computed_on_cube(Fraction(3, 4), Fraction(1, 4), Fraction(1, 6), 8100, 72)


@claim.search
def correct_algorithms() -> Instances:
    """Now and then it takes the example, which also serves the classes that `--set` can choose."""

    def build(draw: Callable[..., Any], some: Any) -> Instance:
        return _everywhere_correct() if draw(some.counts(0, 15)) == 5 else draw(WIDE.correct_algorithms())

    return drawn(build)
