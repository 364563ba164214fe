"""Theorem 2 on the class for which the paper proves it: the two models M_0 and M_1."""

from proofs.prelude import *
from proofs.definitions.hard_class import GAMMA_0, T
from proofs.definitions.lower_bounds import lower_bound
from proofs.instances.hard_class import LEAST_GAMMA, paper_models, reliable_test
from proofs.lower_bound import pooling
from proofs.lower_bound.pooled_estimate import accuracy, pooled_estimate
from qvi_engine.statements.statement import proves

claim = Claim(
    "theorem-2-printed-class",
    "The lower bound, on the printed class",
    place="Section 4.2, end of the proof of Theorem 2",
    section="lower bound",
    rests_on=["lemma-11", "choice-of-c2"],
    expected=("refuted", "gap"),
    reading=r"The class is $\{M_0, M_1\}$, on which the proof claims the bound. The paper leaves $\varepsilon_0$ and "
    r"$\delta_0$ open; here $M_1$ must exist and $\delta_0 = 1$, and a second witness has far smaller values. "
    r"Nor does it help to admit every shared $p_M$: the numeric check has the kernel prove that "
    r"$\gamma^2\beta^4\log(2/\delta)/(2\varepsilon^2)$ draws from one loop suffice, whatever $N$ is.",
    finding=f"With $N = 72$, an algorithm is correct after $80$ draws where the bound demands $195$. {pooling.CREDIT}",
    example=lambda: pooling.eighty_draws().instance,
)


@claim.statement
def statement() -> Statement:
    needed = ceiling(lower_bound(N, gamma, epsilon, delta, 8100, 72))
    return pooling.errs_on_shared_class([delta < 1 / N, is_natural(T), needed > T])


claim.refutation(pooling.eighty_draws)


@claim.reading_too(r"$\varepsilon_0 = 1/100$ and $\delta_0 = 1/1000$")
def smaller_ranges() -> tuple[Statement, Witness]:
    fine, chance, printed = Fraction(1, 128), Fraction(1, 10**5), statement()
    test = reliable_test(*paper_models(LEAST_GAMMA, fine), chance)
    narrowed = Statement([*printed.given, 100 * epsilon < 1, 1000 * delta < 1 / N], printed.then)
    return narrowed, Witness(pooling.pooled(LEAST_GAMMA, fine, chance, test))


@claim.check
def any_shared_probability() -> None:
    """With level log(2/delta), the pooled estimate takes c log(2/delta)/epsilon^2 draws, for this coefficient c."""
    pooling.exact_errors()
    require(proves(pooled_estimate.derived().theorem, pooled_estimate.stated()), "the pooled estimate is accurate")
    coefficient = accuracy(GAMMA_0, Integer(1), Integer(1)) ** 2
    for pairs, c1 in ((1200, 8100), (150_000, 10**6)):
        demanded = pairs / (c1 * (1 - GAMMA_0) ** 3)  # the coefficient of log(N/(72 delta)), a larger logarithm
        require(bool(coefficient < demanded), f"at N = {pairs} it beats the bound with c1 = {c1}")


claim.search(pooling.pooled_tests)
