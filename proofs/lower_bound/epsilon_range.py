"""The paper lets epsilon range over (0, 3], but M_1 exists only while p + alpha is a probability."""

from sympy import Le

from proofs.prelude import *
from numeric.exact.hard_class import shared_hard_mdp
from numeric.inputs import InputError
from proofs.definitions.hard_class import GAMMA_0, paper_alpha, paper_p
from proofs.instances.hard_class import HALF, LEAST_GAMMA, exact, paper_models
from proofs.lower_bound.separation import both_ways


def _tiny_accuracy() -> Instance:
    return Instance({gamma: LEAST_GAMMA, epsilon: Fraction(1, 10**30)})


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
    reading=r"The paper uses $M_1$ for all $\varepsilon \le 3$ and $\gamma \ge 0.4$, so it needs $p + \alpha \le 1$.",
    finding=r"At $\gamma = 0.4$ and $\varepsilon = 3$ the probability $p + \alpha$ would be $49/2$.",
    example=_tiny_accuracy,
)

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


def _discounts() -> list[Expr]:
    return [gamma >= GAMMA_0, gamma < 1, epsilon > 0]


@claim.statement
def statement(epsilon_max: Expr) -> Statement:
    return Statement([*_discounts(), epsilon <= epsilon_max], [paper_p + paper_alpha <= 1])


@claim.derivation
def derivation(proof: Proof, epsilon_max: Expr) -> Facts:
    narrow = proof.step(
        Le(epsilon_max, Rational(1, 16)), why=r"the limit $3\gamma\beta/32$ is $1/16$ at $\gamma = 2/5$"
    )
    least = proof.step(3 * gamma * beta / 32 >= Rational(1, 16), beta * proof.hypotheses[0])
    return proof.apply(proof.use(repair)[0], narrow, least, proof.hypotheses[-1])


@claim.refutation
def largest_accuracy(epsilon_max: Expr) -> Witness | None:
    point = Instance({gamma: LEAST_GAMMA, epsilon: exact(epsilon_max)})
    return first_witness(statement(epsilon_max), [point], r"$M_1$ would stay with a probability above $1$.")


@claim.reading_too(r"$\varepsilon$ also meets the condition of Lemma 10")
def under_lemma_10() -> tuple[Statement, Witness]:
    condition = epsilon <= (1 - paper_p) / (4 * gamma**2 * (1 - gamma * paper_p) ** 2)
    printed = statement(3)
    return Statement([*printed.given, condition], printed.then), Witness(Instance({gamma: HALF, epsilon: HALF}))


@claim.check
def no_such_model() -> None:
    try:
        shared_hard_mdp(LEAST_GAMMA, paper_models(LEAST_GAMMA, Fraction(3))[1])
    except InputError as refusal:
        require("49/2" in str(refusal), "the probability would be 49/2")
    else:
        require(False, "M_1 cannot be built")


@claim.search
def accuracies() -> Instances:
    return numbers(lambda some: {gamma: some.discounts(LEAST_GAMMA), epsilon: some.open_unit(3).map(lambda s: 3 * s)})


def _exists_exactly_up_to(limit: Expr) -> Statement:
    small, exists = epsilon <= limit, paper_p + paper_alpha <= 1
    return Statement(_discounts(), [implies(small, exists), implies(exists, small)])


@repair.statement
def repaired() -> Statement:
    return _exists_exactly_up_to(3 * gamma * beta / 32)


@repair.derivation
def repair_derivation(proof: Proof) -> Facts:
    rate = 32 * (1 - gamma) ** 2 / (9 * gamma**2)
    factored = proof.step(
        Eq(1 - paper_p - paper_alpha, rate * (3 * gamma * beta / 32 - epsilon)), why=r"$1 - \gamma p = 4(1-\gamma)/3$"
    )
    return both_ways(proof, factored, rate)


@repair.control
def wider() -> Statement:
    return _exists_exactly_up_to(gamma * beta / 8)


@repair.check
def at_the_limit() -> None:
    for discount in (LEAST_GAMMA, Fraction(9, 10), 1 - Fraction(1, 10**9)):
        require(paper_models(discount, 3 * discount / (32 * (1 - discount)))[1] == 1, "p + alpha is 1 at the limit")


repair.search(accuracies)
