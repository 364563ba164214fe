"""The choice p = (4 gamma - 1)/(3 gamma), which turns Lemma 8's exponent into one of order epsilon^2/beta^3.

The paper states the result with c1 = 8100, and leaves the arithmetic out.
"""

from proofs.prelude import *
from proofs.definitions.hard_class import *
from proofs.instances.hard_class import LEAST_GAMMA, rational_ends_of
from proofs.instances.trials import ACCURACY, DISCOUNT, GAP, HORIZON, LOW

claim = Claim(
    "choice-of-p",
    r"The choice of $p$ gives the exponent $c_1 \varepsilon^2/(6\beta^3)$",
    lambda: {"c1": Integer(8100), "gamma0": GAMMA_0},
    place="Section 4.2, after Lemma 8",
    section="lower bound",
    tunable=[Tunable("gamma0", r"\gamma_0", earned_in="choice-of-p", threshold=0.38913999)],
    expected=("proved", "valid"),
    reading=r"It is taken with $c_1' = 1$. At $\gamma_0 = 2/5$ it needs $c_1 \ge 64000/9$.",
    example=lambda: Instance({gamma: 1 - Fraction(1, 10**9), epsilon: Fraction(1, 10)}),
)


def exponent() -> Expr:
    """Of one draw, in Lemma 8."""
    return paper_alpha**2 / (paper_p * (1 - paper_p))


def _cubic(value: Expr) -> Expr:
    return value**2 * (4 * value - 1)


def _closed_exponent() -> Expr:
    return 1024 * epsilon**2 * (1 - gamma) ** 3 / (9 * _cubic(gamma))


@lemma(r"The paper's $p$ and $\alpha$")
def paper_choice(proof: Proof) -> Facts:
    r"""Put the value of $p_\gamma$ into each expression."""
    leaving = Eq(1 - paper_p, (1 - gamma) / (3 * gamma))
    gap = Eq(paper_alpha, 32 * (1 - gamma) ** 2 * epsilon / (9 * gamma**2))
    proof.assume(4 * gamma > 1, gamma < 1)
    proof.show(leaving, gap, between(paper_p, 0, 1), Eq(exponent(), _closed_exponent()))

    leaves = proof.step(leaving, why="First,")
    proof.note(proof.step(paper_p < 1, leaves, proof.step((1 - gamma) / (3 * gamma) > 0)), proof.step(paper_p > 0))
    proof.step(Eq(1 - gamma * paper_p, 4 * (1 - gamma) / 3), why=r"which is positive, as $p_\gamma$ is. Next,")
    width = proof.step(gap, why="and so")
    return leaves, width, proof.step(Eq(exponent(), _closed_exponent()), why="Finally,")


@claim.statement
def statement(c1: Expr, gamma0: Expr) -> Statement:
    return Statement(
        [gamma >= gamma0, gamma < 1, epsilon > 0],
        [between(paper_p, 0, 1), exponent() <= c1 * epsilon**2 / (6 * beta**3)],
    )


@lemma("A rising cubic", routine=True)
def _rising_cubic(proof: Proof) -> Facts:
    """Both of its factors are positive and increase."""
    proof.assume(4 * a > 1, a <= b)
    proof.show(_cubic(a) <= _cubic(b))
    return proof.step((b - a) * ((4 * a - 1) * (a + b) + 4 * b**2) >= 0)


@claim.derivation
def derivation(proof: Proof, c1: Expr, gamma0: Expr) -> Facts:
    r"""The exponent is a multiple of $\varepsilon^2/\beta^3$, and the multiple is largest at the least $\gamma$."""
    proof.note(proof.step(4 * gamma0 > 1))
    _, _, inside, closed = proof.use(paper_choice)
    at_least_gamma = proof.step(3 * c1 * _cubic(gamma0) >= 2048)
    rising = c1 * proof.use(_rising_cubic, at={a: gamma0, b: gamma})
    enough = proof.step(
        _cubic(gamma) >= 2048 / (3 * c1),
        1 / c1 * at_least_gamma,
        1 / c1 * rising,
        why=r"The following holds at the least $\gamma$, and its left side increases with $\gamma$:",
    )
    bounded = proof.calc(
        exponent(),
        equals(_closed_exponent(), closed, why=f"by {paper_choice}"),
        at_most(
            c1 * epsilon**2 / (6 * beta**3),
            c1 * epsilon**2 * (1 - gamma) ** 3 / _cubic(gamma) * enough,
            why=f"by {enough}",
        ),
        why="Therefore",
    )
    return inside, bounded


@claim.refutation
def least_discount(c1: Expr, gamma0: Expr) -> Witness | None:
    _, discount = rational_ends_of(gamma0)
    point = Instance({gamma: max(discount, Fraction(1, 4)), epsilon: Fraction(1, 100)})
    return first_witness(statement(c1, gamma0), [point], r"The exponent is largest at the least $\gamma$.")


claim.control(lambda: {"c1": Integer(7111)})


@claim.check
def at_one_point() -> Computed:
    return computed_at(
        Instance({gamma: DISCOUNT, epsilon: ACCURACY}),
        Sides(DISCOUNT, ">=", Fraction(2, 5)),
        Sides(0, "<", LOW),
        Sides(LOW, "<", 1),
        Sides(GAP**2 / (LOW * (1 - LOW)), "<=", 8100 * ACCURACY**2 / (6 * HORIZON**3)),
    )


claim.search(lambda: numbers(lambda some: {gamma: some.discounts(LEAST_GAMMA), epsilon: some.open_unit()}))
