"""The step after Lemma 9: under (15), P_0(E_1 and E_2) > 1/2.

The paper takes it from Lemma 9 and the choice c2' = 6. Cantelli's inequality gives it without that lemma.
"""

from dataclasses import replace
from typing import Any

from proofs.prelude import *
from proofs.definitions.hard_class import *
from proofs.definitions.two_models import *
from proofs.instances import trials
from proofs.instances.hard_class import HALF, Draw, counted, listing_draws
from proofs.lower_bound.stay_count import cantelli_for_stays, paper_level

constant = Claim(
    "choice-of-c2-prime",
    "Two events this likely meet with chance 1/2",
    lambda: {"c2_prime": Integer(6)},
    place="Section 4.2, after Lemma 9",
    section="lower bound",
    tunable=[Tunable("c2_prime", "c_2'", earned_in="choice-of-c2-prime", threshold=6)],
    expected=("proved", "valid"),
    reading="The two terms that are subtracted are the paper's bounds on the chances that its two events fail.",
    example=lambda: Instance({theta: 1}),
)


@constant.statement
def constant_statement(c2_prime: Expr) -> Statement:
    return Statement([theta > 0, theta <= 1], [1 - theta / c2_prime - 2 * theta / c2_prime >= Rational(1, 2)])


@constant.derivation
def constant_derivation(proof: Proof, c2_prime: Expr) -> Facts:
    r"""The largest $\theta$ is the worst."""
    small = 1 / c2_prime * proof.given(theta <= 1)
    return proof.step(
        3 * theta / c2_prime <= Rational(1, 2), small, why="So the two terms that are subtracted add up to"
    )


@constant.refutation
def no_samples(c2_prime: Expr) -> Witness | None:
    story = r"$\theta$ is near $1$ when $\alpha^2 t$ is small."
    return first_witness(constant_statement(c2_prime), [Instance({theta: 1})], story)


constant.control(lambda: {"c2_prime": Rational(59, 10)})
constant.search(lambda: numbers(lambda some: {theta: some.closed_unit()}))


@constant.check
def at_two_sevenths() -> Computed:
    value = Fraction(2, 7)
    both = Sides(1 - value / 2, ">=", Fraction(1, 2))
    return computed_at(Instance({theta: value}), Sides(value, ">", 0), Sides(value, "<=", 1), both)


accuracy_given_draws = variable(
    "phi",
    r"\varphi",
    on=MODEL,
    means=r"the chance, given the draws, of the event $\mathcal{E}_1$ of an accurate estimate",
)

claim = Claim(
    "typical-event",
    "The estimate is accurate and the count typical with chance above 1/2",
    place="Section 4.2, after Lemma 9, under (15)",
    section="lower bound",
    rests_on=["lemma-9", "choice-of-c2-prime"],
    expected=("proved", "gap"),
    reading=r"With $\varphi$ in place of $\mathcal{E}_1$, the algorithm may be randomised. The cap at $1$ only records "
    r"that $\varphi$ is a chance. Here $c_1' = 1$ and $c_2' = 6$.",
    finding="The paper takes this from Lemma 9, which is false with these constants. Cantelli's inequality gives it.",
    example=lambda: listing_draws(
        HALF, {p: Fraction(2, 3), epsilon: Fraction(3, 80), t: 3, accuracy_given_draws: lambda _: 1}
    ),
)


def _capped() -> Expr:
    return Min(1, accuracy_given_draws)


def _usually_accurate() -> Expr:
    return mean_of_draws(_capped()) >= 1 - theta_for(1) / 6


def _likelier_than(chance: Expr) -> Statement:
    both = mean_of_draws(_capped() * indicator(typical(1, 6)))
    return Statement([*two_models(), is_counting(t), _usually_accurate()], [both > chance])


@claim.statement
def statement() -> Statement:
    return _likelier_than(Rational(1, 2))


@lemma("Cantelli's bound above the level 1", routine=True)
def _above_two_thirds(proof: Proof) -> Facts:
    """The denominator exceeds $3$."""
    high = proof.assume(L > 1)
    proof.show(Rational(2, 3) < 1 - 1 / (1 + 2 * L))
    return 1 / (1 + 2 * L) * high


@claim.derivation
def derivation(proof: Proof) -> Facts:
    """The count is typical with chance above $2/3$, and the estimate is accurate with chance at least $5/6$."""
    level, small, high = paper_level(proof)
    usual = p * t - stay_count <= gaussian_radius(level)
    mostly = proof.calc(
        chance_of_draws(usual),
        at_least(
            1 - 1 / (1 + 2 * level), proof.use(cantelli_for_stays, high, at={L: level}), why=f"by {cantelli_for_stays}"
        ),
        greater_than(Rational(2, 3), proof.use(_above_two_thirds, high, at={L: level}), why=f"by {high}"),
        why="Hence",
    )
    at_most_one, _ = proof.use(min_below, at={a: 1, b: accuracy_given_draws})
    union = proof.step(
        _capped() * indicator(usual) >= _capped() + indicator(usual) - 1,
        at_most_one,
        by=by_indicators,
        why="Whether or not the count is typical,",
    )
    accurate = proof.step(
        mean_of_draws(_capped()) >= Rational(5, 6),
        proof.given(_usually_accurate()),
        small,
        why=f"By the hypothesis and {small},",
    )
    return proof.step(
        proof.goal,
        union.averaged(fixed_draws()),
        mostly,
        accurate,
        why=f"Take the mean of {union}, and put in {mostly} and {accurate}:",
    )


@claim.control
def nine_tenths() -> Statement:
    return _likelier_than(Rational(9, 10))


@claim.check
def a_chance_that_is_capped() -> Computed:
    event, chance = trials.shortfall_within(trials.printed_radius())
    return trials.computed_on_draws(
        *trials.two_models_exist(),
        Sides(trials.DRAWS, ">=", 1),
        Sides(1, ">=", 1 - trials.paper_theta() / 6),
        event,
        Sides(chance, ">", Fraction(1, 2)),
        values={accuracy_given_draws: lambda _: Fraction(7, 5)},
    )


@claim.search
def estimates() -> Instances:
    def build(draw: Draw, some: Any) -> Instance:
        chance = 1 - draw(some.closed_unit()) / 6
        point = counted(draw, some, most=20)
        return replace(point, values=point.values | {accuracy_given_draws: lambda _: chance})

    return drawn(build)
