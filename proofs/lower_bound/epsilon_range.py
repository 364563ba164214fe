"""The paper lets epsilon range over (0, 3], but M_1 exists only while p + alpha is a probability."""

from sympy import Le

from proofs.prelude import *
from proofs.definitions.hard_class import *
from proofs.instances.hard_class import HALF, LEAST_GAMMA, exact
from proofs.instances.trials import ACCURACY, DISCOUNT, HIGH, HORIZON, in_printed_ranges
from proofs.lower_bound.choice_of_p import paper_choice
from proofs.lower_bound.separation import same_sign


def _tiny_accuracy() -> Instance:
    return Instance({gamma: LEAST_GAMMA, epsilon: Fraction(1, 10**30)})


def _discounts() -> list[Expr]:
    return [gamma >= GAMMA_0, gamma < 1, epsilon > 0]


def _exists() -> Expr:
    return paper_p + paper_alpha <= 1


def _limit() -> Expr:
    return 3 * gamma * beta / 32


claim = Claim(
    "epsilon-range",
    r"$M_1$ exists for every $\varepsilon$ up to 3",
    lambda: {"epsilon_max": Integer(3)},
    place="Section 4.2, after Lemma 8",
    section="lower bound",
    tunable=[
        Tunable("epsilon_max", r"\varepsilon_{\max}", earned_in="epsilon-range", threshold=1 / 16, larger_is_safe=False)
    ],
    rests_on=OMITTED,
    expected=("refuted", "omitted"),
    reading=r"The paper does not state this. It requires $p + \alpha \le 1$, and then uses $M_1$ for every "
    r"$\varepsilon \le 3$ and $\gamma \ge 0.4$.",
    finding=r"At $\gamma = \varepsilon = 1/2$ the probability $p + \alpha$ would be $22/9$. Theorem 2 is free to "
    r"choose a smaller range, so this does it no harm.",
    example=_tiny_accuracy,
)


@claim.statement
def statement(epsilon_max: Expr) -> Statement:
    return Statement([*_discounts(), epsilon <= epsilon_max], [_exists()])


@claim.derivation
def derivation(proof: Proof, epsilon_max: Expr) -> Facts:
    r"""The exact limit on $\varepsilon$ is least at the least $\gamma$."""
    narrow = proof.step(Le(epsilon_max, Rational(1, 16)))
    small = proof.calc(
        epsilon,
        at_most(Rational(1, 16), narrow, proof.given(epsilon <= epsilon_max)),
        at_most(_limit(), beta * proof.given(gamma >= GAMMA_0), why=r"as $\gamma$ is at least $2/5$"),
        why="Indeed",
    )
    return proof.apply(proof.use(repair)[0], small)


@claim.refutation
def too_coarse(epsilon_max: Expr) -> Witness | None:
    inside = Instance({gamma: HALF, epsilon: HALF})
    corner = Instance({gamma: LEAST_GAMMA, epsilon: exact(epsilon_max)})
    return first_witness(statement(epsilon_max), [inside, corner], r"$M_1$ would stay with a probability above $1$.")


@claim.reading_too(r"$\varepsilon$ also meets the condition of Lemma 10, as it is printed")
def under_lemma_10() -> tuple[Statement, Witness]:
    condition = epsilon <= (1 - paper_p) / (4 * gamma**2 * (1 - gamma * paper_p) ** 2)
    printed = statement(3)
    story = r"With $\gamma^2$ in its numerator, that condition would say $\alpha \le (1 - p)/2$, which is enough."
    return Statement([*printed.given, condition], printed.then), Witness(Instance({gamma: HALF, epsilon: HALF}), story)


@claim.check
def at_one_point() -> Computed:
    return computed_at(Instance({gamma: DISCOUNT, epsilon: ACCURACY}), *in_printed_ranges())


@claim.search
def accuracies() -> Instances:
    return numbers(lambda some: {gamma: some.discounts(LEAST_GAMMA), epsilon: some.open_unit(3).map(lambda s: 3 * s)})


repair = Claim(
    "epsilon-range-repaired",
    r"$M_1$ exists exactly for $\varepsilon \le 3\gamma\beta/32$",
    place="Section 4.2, after Lemma 8",
    section="lower bound",
    kind="repair",
    replaces=["epsilon-range"],
    expected=("proved", None),
    example=_tiny_accuracy,
)


def _exists_exactly_up_to(limit: Expr) -> Statement:
    return Statement(_discounts(), [implies(epsilon <= limit, _exists()), implies(_exists(), epsilon <= limit)])


@repair.statement
def repaired() -> Statement:
    return _exists_exactly_up_to(_limit())


@repair.derivation
def repair_derivation(proof: Proof) -> Facts:
    r"""The gap $\alpha_\gamma$ is linear in $\varepsilon$."""
    leaving, gap, _, _ = proof.use(paper_choice)
    rate = 32 * (1 - gamma) ** 2 / (9 * gamma**2)
    factored = proof.calc(
        1 - paper_p - paper_alpha,
        equals((1 - gamma) / (3 * gamma) - rate * epsilon, leaving, gap, why=f"by {paper_choice}"),
        equals(rate * (_limit() - epsilon)),
        why="So",
    )
    return same_sign(proof, epsilon <= _limit(), _exists(), factored, rate)


@repair.control
def wider() -> Statement:
    return _exists_exactly_up_to(gamma * beta / 8)


@repair.check
def both_conditions() -> Computed:
    return computed_at(
        Instance({gamma: DISCOUNT, epsilon: ACCURACY}),
        Sides(DISCOUNT, ">=", Fraction(2, 5)),
        Sides(ACCURACY, "<=", 3 * DISCOUNT * HORIZON / 32),
        Sides(HIGH, "<=", 1),
    )


repair.search(accuracies)
