"""Theorem 2 in the paper's form, with far smaller constants. Each constant belongs to its class and its ranges."""

from dataclasses import replace

from proofs.prelude import *
from proofs.arguments.families import GRID, NARROW, WIDE, fewer_draws_suffice
from proofs.arguments.theorem_2_general import ALGORITHMS
from proofs.definitions.hard_class import chains, loop_count
from proofs.definitions.lower_bounds import enough_draws, grid_conditions
from proofs.instances.estimators import computed_in_papers_form, computed_on_cube, on_grid
from proofs.instances.hard_class import LEAST_GAMMA


def _sharper(identifier: str, title: str, c1: Expr, c2: int, on: str, example: Callable[[], Instance]) -> Claim:
    return Claim(
        identifier,
        title,
        lambda: {"c1": c1, "c2": Integer(c2)},
        place="Section 3, Theorem 2",
        section="lower bound",
        kind="sharper",
        replaces=["theorem-2"],
        expected=("proved", None),
        reading=f"The class has {on}. {ALGORITHMS}",
        example=example,
        search_budget=4,
    )


_TWO = "the paper's chains, and each loop has one of two probabilities of its own"

# On the cube of `theorem-2`

wide = _sharper(
    "theorem-2-512",
    r"The lower bound with $c_1 = 512$, for $\varepsilon < 1/6$",
    Integer(512),
    9,
    _TWO,
    WIDE.correct_point,
)
wide.statement(lambda c1, c2: WIDE.statement(c1, c2))
wide.derivation(WIDE.derive)
wide.refutation(lambda c1, c2: fewer_draws_suffice(WIDE.statement(c1, c2), WIDE.correct_points()))
wide.control(lambda: ({"c1": Integer(90)}, Witness(WIDE.correct_point(digits=300))))
wide.check(lambda: computed_on_cube(Fraction(3, 4), Fraction(1, 4), Fraction(1, 6), 512, 9))
wide.search(WIDE.correct_algorithms)

# On a narrower cube

narrow = _sharper(
    "theorem-2-226",
    r"The lower bound with $c_1 = 226$, for $\varepsilon < 1/150$",
    Integer(226),
    9,
    _TWO,
    NARROW.correct_point,
)
narrow.statement(lambda c1, c2: NARROW.statement(c1, c2))
narrow.derivation(NARROW.derive)
narrow.control(lambda: ({"c1": Integer(55)}, Witness(NARROW.correct_point(digits=300))))
narrow.check(lambda: computed_on_cube(Fraction(5, 8), Fraction(1, 100), Fraction(1, 150), 226, 9))
narrow.search(NARROW.correct_algorithms)


@narrow.refutation
def counting_stays(c1: Expr, c2: Expr) -> Witness | None:
    """A risk near 1/3 tests c2 best, and a tiny one c1."""
    careless = replace(NARROW.estimator(LEAST_GAMMA, Fraction(1, 151)), draws=537, risk=Fraction(333, 1000))
    return fewer_draws_suffice(NARROW.statement(c1, c2), [careless.point(), *NARROW.correct_points()])


# On a grid


def _computed_on_grid(c1: Fraction, c2: int, shared_sink: bool, *more: Sides) -> Computed:
    """With so few draws, the algorithm is right only at the levels near a share of stays that can occur."""
    discount, accuracy = Fraction(4, 9), Fraction(3, 701)
    step = Fraction(1001, 1000) * accuracy * (1 - discount) / discount / 2
    estimator = on_grid(discount, accuracy / 2, Fraction(3, 5), step, 80)
    estimator = replace(estimator, draws=7, risk=Fraction(9, 10), shared_sink=shared_sink)
    return computed_in_papers_form(
        estimator, Fraction(1, 4000), Fraction(1, 1000), c1, c2, estimator.correct_share(), *more
    )


on_chains = _sharper(
    "theorem-2-66",
    r"The lower bound with $c_1 = 66.2$, on the paper's chains",
    Rational(662, 10),
    72,
    "the paper's chains, so one pair in three is a loop, and each loop has one of $80$ probabilities of its own",
    GRID.correct_point,
)
on_chains.statement(lambda c1, c2: GRID.statement(c1, c2))
on_chains.derivation(GRID.derive)
on_chains.refutation(lambda c1, c2: fewer_draws_suffice(GRID.statement(c1, c2), GRID.correct_points()))
on_chains.control(lambda: ({"c1": Integer(55)}, Witness(GRID.correct_point(digits=300))))
on_chains.check(lambda: _computed_on_grid(Fraction("66.2"), 72, False))
on_chains.search(GRID.correct_algorithms)

with_sink = _sharper(
    "theorem-2-22",
    r"The lower bound with $c_1 = 22.1$, with one shared sink",
    Rational(221, 10),
    24,
    "$N - 1$ loops that all move on to one absorbing state, and each loop has one of $80$ probabilities of its own",
    lambda: GRID.correct_point(shared_sink=True),
)


@with_sink.statement
def statement(c1: Expr, c2: Expr) -> Statement:
    return Statement([*chains(), Eq(loop_count, N - 1), N >= 2, *grid_conditions()], [enough_draws(N - 1, c1, c2)])


@with_sink.derivation
def derivation(proof: Proof, c1: Expr, c2: Expr) -> Facts:
    """The bound on a grid counts only loops, and here every pair but one is a loop."""
    proof.note(proof.step(N - 1 > 0, proof.given(N >= 2)))
    return GRID.derive_for(proof, N - 1, 1, proof.given(Eq(loop_count, N - 1)), c1, c2)


with_sink.refutation(lambda c1, c2: fewer_draws_suffice(statement(c1, c2), GRID.correct_points(shared_sink=True)))
with_sink.control(lambda: ({"c1": Rational(183, 10)}, Witness(GRID.correct_point(300, shared_sink=True))))
with_sink.check(lambda: _computed_on_grid(Fraction("22.1"), 24, True, Sides(2, ">=", 2)))
with_sink.search(lambda: GRID.correct_algorithms(shared_sink=True))
