"""The choice p = (4 gamma - 1)/(3 gamma), which turns Lemma 8's exponent into one of order epsilon^2/beta^3."""

from proofs.prelude import *
from proofs.definitions.hard_class import GAMMA_0, paper_alpha, paper_p
from proofs.instances.hard_class import LEAST_GAMMA, paper_models, rational_ends_of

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
    return paper_alpha**2 / (paper_p * (1 - paper_p))


def _closed_exponent() -> Expr:
    return 1024 * epsilon**2 * (1 - gamma) ** 3 / (9 * gamma**2 * (4 * gamma - 1))


@lemma(
    r"the paper's $p$ and $\alpha$",
    lambda: Statement(
        [4 * gamma > 1, gamma < 1],
        [
            Eq(1 - paper_p, (1 - gamma) / (3 * gamma)),
            Eq(paper_alpha, 32 * (1 - gamma) ** 2 * epsilon / (9 * gamma**2)),
            between(paper_p, 0, 1),
            Eq(exponent(), _closed_exponent()),
        ],
    ),
)
def paper_choice(proof: Proof) -> Facts:
    leave = proof.step(proof.statement.then[0])
    proof.note(proof.step(paper_p < 1, leave, proof.step((1 - gamma) / (3 * gamma) > 0)), proof.step(paper_p > 0))
    return leave


@claim.statement
def statement(c1: Expr, gamma0: Expr) -> Statement:
    return Statement(
        [gamma >= gamma0, gamma < 1, epsilon > 0],
        [between(paper_p, 0, 1), exponent() <= c1 * epsilon**2 / (6 * beta**3)],
    )


@lemma("a rising cubic", lambda: Statement([4 * a > 1, a <= b], [a**2 * (4 * a - 1) <= b**2 * (4 * b - 1)]))
def _rising(proof: Proof) -> Facts:
    return proof.step((b - a) * ((4 * a - 1) * (a + b) + 4 * b**2) >= 0)


@claim.derivation
def derivation(proof: Proof, c1: Expr, gamma0: Expr) -> Facts:
    proof.note(proof.step(4 * gamma0 > 1))
    _, _, inside, closed = proof.use(paper_choice)
    closed = proof.step(Eq(exponent(), _closed_exponent()), closed, why=r"$1 - \gamma p = 4(1-\gamma)/3$")
    cubic = gamma**2 * (4 * gamma - 1)
    least = proof.step(3 * c1 * gamma0**2 * (4 * gamma0 - 1) >= 2048, why=r"arithmetic at $\gamma_0$")
    rising = c1 * proof.use(_rising, at={a: gamma0, b: gamma})
    enough = proof.step(3 * c1 * cubic >= 2048, least, rising, why=r"$\gamma^2(4\gamma-1)$ increases")
    return inside, closed, epsilon**2 * (1 - gamma) ** 3 / cubic * enough


@claim.refutation
def least_discount(c1: Expr, gamma0: Expr) -> Witness | None:
    point = Instance({gamma: max(rational_ends_of(gamma0)[1], Fraction(1, 4)), epsilon: Fraction(1, 100)})
    return first_witness(statement(c1, gamma0), [point], r"The exponent is largest at the least $\gamma$.")


claim.control(lambda: {"c1": Integer(7111)})


@claim.check
def needed_constant() -> None:
    accuracy = Fraction(1, 32)
    low, high = paper_models(LEAST_GAMMA, accuracy)
    needed = 6 * (high - low) ** 2 / (low * (1 - low) * accuracy**2 * (1 - LEAST_GAMMA) ** 3)
    require(needed == Fraction(64000, 9), "gamma = 2/5 needs c1 = 64000/9")


@claim.search
def discounts() -> Instances:
    return numbers(lambda some: {gamma: some.discounts(LEAST_GAMMA), epsilon: some.open_unit()})
